//! One item, with all that bears on it.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use serde::Serialize;

use super::work::Survey;
use super::{BoardStatus, Work};
use crate::base::error::Error;
use crate::base::words::{list, nearest, quote};
use crate::engine::boards::Loaded;
use crate::engine::{Examination, Request};
use crate::model::finding::Finding;
use crate::model::{Item, ItemId, ids, lookup};

#[derive(Serialize)]
pub struct Details {
    #[serde(flatten)]
    pub work: Work,
    /// The list of the overview that has it, if one does.
    pub state: Option<&'static str>,
    pub dependencies: Vec<Work>,
    pub dependants: Vec<Work>,
    /// Its subtasks, or the work of a feature, a phase or a milestone.
    pub parts: Vec<Work>,
    /// Those that changed or name it, newest first.
    pub commits: Vec<Commit>,
    #[serde(skip)]
    pub findings: Vec<Finding>,
    /// How many more findings it has that are accepted.
    pub accepted: usize,
}

#[derive(Serialize)]
pub struct Commit {
    pub id: String,
    pub day: NaiveDate,
    pub subject: String,
}

impl Details {
    pub(super) fn of_named(
        request: &Request<'_>,
        survey: &Survey<'_>,
        status: &BoardStatus,
        name: &str,
        examination: &Examination,
    ) -> Vec<Self> {
        let mut items = lookup::items_named(survey.board, name);
        if items.is_empty() {
            items.extend(
                request
                    .repository
                    .resolve(name.as_ref())
                    .ok()
                    .and_then(|path| survey.board.holder_at(&path)),
            );
        }
        items.into_iter().map(|item| Self::of(survey, status, item, examination)).collect()
    }

    fn of(
        survey: &Survey<'_>,
        status: &BoardStatus,
        item: &Item,
        examination: &Examination,
    ) -> Self {
        let (board, mut work) = (survey.board, Work::of(item));
        let is_it = |other: &Item| std::ptr::eq(other, item);
        work.group = survey
            .groups
            .iter()
            .find(|group| group.items.iter().any(|one| is_it(one)))
            .map(|group| group.name.clone());
        let lists = [
            ("in_hand", &status.in_hand),
            ("ready", &status.ready),
            ("blocked", &status.blocked),
            ("shipped", &status.shipped),
            ("dormant", &status.dormant),
        ];
        let listed = lists.into_iter().find_map(|(state, all)| {
            Some((state, all.iter().find(|one| (&one.id, &one.path) == (&work.id, &work.path))?))
        });

        let mut dependencies = Vec::new();
        for reference in &item.depends_on {
            let id = board.resolve(reference.kind, &reference.id);
            let target =
                board.collection(reference.kind).and_then(|all| all.group(&id)?.items().next());
            let absent = || Work {
                id: id.to_string(),
                name: reference.subject().to_string(),
                title: "not on the board".into(),
                status: None,
                ..work.clone()
            };
            dependencies.push(target.map_or_else(absent, Work::of));
        }
        let waits = |other: &&std::sync::Arc<Item>| {
            other
                .depends_on
                .iter()
                .any(|one| one.kind == item.kind && board.resolve(one.kind, &one.id) == item.id)
        };
        let owned = survey
            .groups
            .iter()
            .filter(|group| group.owner.is_some_and(is_it))
            .flat_map(|group| &group.items);
        let is_about = |finding: &&Finding| {
            let (fault, subject) = (&finding.fault, item.subject());
            let mut places = fault.related.iter().chain([&fault.location]);
            fault.subject.as_ref() == Some(&subject)
                || fault.involved.contains(&subject)
                || places.any(|place| {
                    place.path.as_ref().is_some_and(|path| {
                        item.is_at(path) || (*path == item.path && place.line == work.line)
                    })
                })
        };
        Self {
            state: listed.map(|(state, _)| state),
            dependencies,
            accepted: examination.accepted.iter().map(|one| &one.finding).filter(is_about).count(),
            dependants: board.items().filter(waits).map(|other| Work::of(other)).collect(),
            parts: owned.chain(survey.subtasks(item)).map(|part| Work::of(part)).collect(),
            commits: commits(survey, item).unwrap_or_default(),
            findings: examination
                .findings
                .iter()
                .filter(|one| one.board.as_ref() == Some(&board.id))
                .filter(is_about)
                .cloned()
                .collect(),
            work: listed.map_or(work, |(_, work)| work.clone()),
        }
    }
}

fn commits(Survey { board, env, .. }: &Survey<'_>, item: &Item) -> Option<Vec<Commit>> {
    let history = env.file_history?;
    let log = history.log().ok()?;
    let mut found = BTreeSet::new();
    if let Some(folder) = &item.folder {
        let prefix = format!("{}/", folder.path);
        let changes = log.files.changes().iter();
        found.extend(
            changes
                .filter(|one| one.new.as_ref().is_some_and(|new| new.path.starts_with(&prefix)))
                .map(|one| one.commit),
        );
    }
    // Of a list's commits, only those count that changed the item's own line.
    let own_line = |blob| {
        let (document, text) = (history.read(blob).ok()??, item.source()?.lines().next()?);
        document.source().lines().find(|line| line.contains(text)).map(str::to_owned)
    };
    for change in log.files.revisions(item.path.as_str()) {
        let [old, new] =
            [&change.old, &change.new].map(|side| side.as_ref().map(|version| version.blob));
        if item.part.is_none() || old.and_then(own_line) != new.and_then(own_line) {
            found.insert(change.commit);
        }
    }
    let local = item.id.as_str().rsplit_once('/').map(|(_, id)| ItemId::new(id));
    let born = found.first().copied();
    for (commit, later) in log.commits.iter().filter(|(n, _)| Some(*n) >= born) {
        let message = &*later.message;
        let names_it = match &local {
            // Every list has these ids, so the commit must also have written to this one.
            Some(local) => {
                board.local_ids(message).iter().any(|range| range.contains(local))
                    && log.files.changes_in(commit).iter().any(|one| {
                        one.new.as_ref().is_some_and(|new| *new.path == *item.path.as_str())
                    })
            }
            None if let Some(all) = board.numbering(item.kind) => {
                all.ids_in_message(message).contains(&item.id)
            }
            None => {
                let subject = message.lines().next().unwrap_or_default();
                subject
                    .split(['(', ')', ':', ' '])
                    .any(|word| lookup::normalised(word) == item.id.as_str())
            }
        };
        found.extend(names_it.then_some(commit));
    }
    let described = |commit: &crate::model::commits::Commit| Commit {
        id: commit.id.to_string(),
        day: commit.day,
        subject: commit.message.lines().next().unwrap_or_default().into(),
    };
    Some(found.into_iter().rev().map(|commit| described(&log.commits[commit])).collect())
}

pub fn unknown(boards: &[Loaded], statuses: &[BoardStatus], id: &str) -> Error {
    let wanted = lookup::normalised(id);
    let is_it = |work: &&Work| {
        [&*work.name, &work.id, ids::numbers(&work.key().1)]
            .into_iter()
            .any(|name| lookup::normalised(name) == wanted)
    };
    for other in statuses.iter().flat_map(|status| &status.elsewhere) {
        if let Some(work) = other.added.iter().find(is_it) {
            return Error::usage(format!(
                "{} is not here, but in {}: {}",
                work.name, other.place, work.title
            ));
        }
    }
    let names = Vec::from_iter(
        boards.iter().flat_map(|loaded| loaded.board.items()).map(|item| Work::of(item).name),
    );
    let error = Error::usage(format!("no item has the id {}", quote(id)));
    match &nearest(id, &Vec::from_iter(names.iter().map(String::as_str)))[..] {
        [] => error,
        near => error.hint(format!("the nearest are {}", list(near))),
    }
}
