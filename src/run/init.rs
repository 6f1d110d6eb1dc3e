//! The series that starts a board, or completes one that was never set up.
//!
//! Never replaces a file, or a value of the identity that is filled in.

use super::{Request, load};
use crate::board::gald3r::identity::Identity;
use crate::board::gald3r::{self, Layout};
use crate::error::{Error, Result};
use crate::rules::SKELETON;
use crate::series::{self, Change, Patch, Patient, Series};
use crate::snapshot::{File, Snapshot};
use crate::syntax::{Document, Text, apply_splices, markdown};

pub fn init(request: &Request<'_>) -> Result<Series> {
    load::with_case(request, |case| {
        let layout =
            load::candidates(request).into_iter().find(Layout::has_structure).ok_or_else(|| {
                Error::new(format!("a new board's folder must be named {}", gald3r::NAMES[0]))
            })?;
        let snapshot = case.snapshot();
        if let Some(other) = case.boards.first().filter(|_| !snapshot.exists(&layout.folder)) {
            return Err(Error::new(format!(
                "there is a board already, in {}/",
                other.layout.folder
            ))
            .hint(format!(
                "`git medic` examines it; `git medic init --board {}` starts a second",
                layout.folder
            )));
        }
        let path = layout.identity();
        let old = snapshot.document(&path);
        if let Some(obstacle) = snapshot
            .obstacle(&path)
            .or((old.is_none() && snapshot.exists(&path)).then(|| path.clone()))
        {
            return Err(Error::new(format!("{obstacle} is in the way")));
        }
        let new = identity(request, &layout, snapshot, old)?;
        let change = Change {
            path: path.clone(),
            before: old.and_then(|old| old.text().encode()).map(Into::into),
            after: new.encode().map(Into::into),
        };

        let roots = vec![layout.folder.clone()];
        let case =
            case.with_boards(vec![layout], snapshot.with([(path, Some(File::from_text(new)))]));
        let mut series = series::plan(case, &SKELETON.map(|rule| &rule.info), roots)?.series;
        if change.before != change.after {
            let reason =
                "The identity says whose board this is, and which gald3r it follows.".into();
            let patch = Patch {
                rule: "init".into(),
                subject: "Give the board an identity".into(),
                reason,
                changes: vec![change],
                ..Patch::default()
            };
            series.patches.iter_mut().for_each(|later| later.needs.push(patch.rule.clone()));
            series.patches.insert(0, patch);
        }
        Ok(series)
    })
}

fn identity(
    request: &Request<'_>,
    layout: &Layout,
    snapshot: &Snapshot,
    old: Option<&Document>,
) -> Result<Text> {
    let empty = Document::new(Text::plain(""));
    let old = old.unwrap_or(&empty);
    let repository = request.repository;
    let folder = Some(layout.project.file_name())
        .filter(|name| !name.is_empty())
        .or(repository.folder_name());
    let user = repository.git.call(&["config", "user.name"]).answer()?;
    let values = [
        ("project_id", uuid::Uuid::new_v4().to_string()),
        ("project_name", folder.unwrap_or("project").to_owned()),
        ("user_id", "unknown".into()),
        ("user_name", user.unwrap_or_else(|| "unknown".into())),
        // Any framework that is installed later counts as newer than this.
        (
            Identity::VERSION_KEY,
            gald3r::framework_version(layout, snapshot)
                .map_or("0.0.0".into(), |version| version.to_string()),
        ),
        ("vault_location", "{LOCAL}".into()),
    ];
    let identity = Identity::parse(old);
    let unfilled = values.iter().filter(|(key, _)| identity.get(key).is_none());
    let splices: Vec<_> = unfilled
        .map(|(key, value)| identity.set(old, key, &markdown::inline(value, false)))
        .collect();
    let text = apply_splices(old.source(), &splices)
        .map(|string| Text { string, encoding: old.encoding() });
    let text = text.filter(|text| text.encode().is_some() && old.conflict_line().is_none());
    text.ok_or_else(|| {
        Error::new(format!("{} cannot be edited as it is", layout.identity()))
            .hint("`git medic check` says why")
    })
}
