//! Records that findings are known, and forgets those that are gone.

pub mod file;

use std::collections::{HashMap, HashSet};

use self::file::{AcceptFile, Acceptance};
use super::boards::LoadedBoards;
use super::places::read_early;
use super::{Examination, Request, Source, load};
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::count;
use crate::model::finding::{BlindSpot, Finding};
use crate::model::snapshot::File;
use crate::series::{Change, Series};
use crate::syntax::Text;

/// The name of its patch.
pub const PATCH: &str = "accept";

pub struct Accepted {
    pub finding: Finding,
    pub reason: String,
    /// Its entry's position in the file.
    pub entry: usize,
}

/// What is to change in the file.
#[derive(Default)]
pub struct Amendment {
    /// By fingerprint.
    pub reasons: HashMap<String, String>,
    /// The positions of the entries to take out.
    pub withdrawn: HashSet<usize>,
    pub prunes: bool,
}

impl Request<'_> {
    /// Adds a patch to `series`, unless there is nothing to change.
    pub fn amend_accepted(&self, amendment: &Amendment, series: &mut Series) -> Result<()> {
        if !self.settings.honours_waivers {
            return Err(Error::refused(
                "`medic.allowIgnore` is false, so an accepted finding would still count",
            ));
        }
        load::to_examine(self, |boards| {
            let boards = boards.require_usable()?;
            let file = boards.accept_file.as_ref().as_ref().map_err(|fault| {
                Error::input(format!("{}: {}", fault.location, fault.message))
                    .hint("mend that line, or delete it")
            })?;
            let examination = boards.findings();
            let added = self.acceptances(&boards, &examination, &amendment.reasons)?;
            let matched: HashSet<_> = examination.accepted.iter().map(|one| one.entry).collect();
            let mut lines = Vec::new();
            for (n, (line, entry)) in file.entries.iter().enumerate() {
                let is_gone = !matched.contains(&n)
                    && ((amendment.prunes && self.has_looked_for(entry, &boards, &examination))
                        || added.iter().any(|new| new.signature.overlaps(&entry.signature)));
                if !is_gone && !amendment.withdrawn.contains(&n) {
                    lines.push(line.clone());
                }
            }
            let subject = match (added.len(), file.entries.len() - lines.len()) {
                (0, 0) => return Ok(()),
                (0, pruned) => format!("Forget {}", count(pruned, "accepted finding")),
                (n, _) => format!("Accept {}", count(n, "known finding")),
            };
            for entry in &added {
                lines.push(serde_json::to_string(entry).context("cannot write JSON")?);
            }
            let changes = self.changes(file, lines, series)?;
            series.push_files(
                [
                    PATCH,
                    &subject,
                    "An accepted finding gets no fix and fails nothing, unless it gets worse.",
                ],
                changes,
            );
            Ok(())
        })
    }

    fn acceptances(
        &self,
        boards: &LoadedBoards<'_>,
        examination: &Examination,
        reasons: &HashMap<String, String>,
    ) -> Result<Vec<Acceptance>> {
        let known = examination.accepted.iter().map(|one| &one.finding);
        let all = Vec::from_iter(examination.findings.iter().chain(known));
        let mut added = Vec::new();
        for (finding, signature) in examination.findings.iter().zip(boards.signatures(&all)) {
            let Some(reason) = reasons.get(&finding.fingerprint()) else { continue };
            let (subject, path) = (&finding.fault.subject, &finding.fault.location.path);
            let about = subject
                .as_ref()
                .map(ToString::to_string)
                .or(path.as_ref().map(ToString::to_string));
            let is_private = finding.fault.sources().any(boards.env().is_ignored);
            added.push(Acceptance {
                signature,
                about: about.filter(|_| !is_private),
                reason: reason.clone(),
            });
        }
        Ok(added)
    }

    /// Whether this examination would have found the entry's fault, if it were still there.
    fn has_looked_for(
        &self,
        entry: &Acceptance,
        boards: &LoadedBoards<'_>,
        examination: &Examination,
    ) -> bool {
        let (rule, board) = (&*entry.signature.rule, entry.signature.board.as_ref());
        let is_absent = |folder: &RepoPath| {
            self.repository.root().is_ok_and(|root| !folder.on_disk(root).exists())
        };
        match board {
            Some(folder) if !boards.folders().contains(folder) => is_absent(folder),
            _ if examination.not_checked.iter().all(|one| one.rule != rule) => boards.runs(rule),
            // A rule that passed over some records has still looked at the others.
            _ => {
                let mut spots =
                    examination.blind_spots.iter().filter(|(_, name, _)| *name == rule).peekable();
                let is_other =
                    |name: String| entry.about.as_ref().is_some_and(|about| *about != name);
                spots.peek().is_some()
                    && spots.all(|(.., spot)| matches!(spot, BlindSpot::Subject(subject) if is_other(subject.to_string())))
            }
        }
    }

    /// With the file comes the attribute by which git merges it.
    fn changes(
        &self,
        file: &AcceptFile,
        lines: Vec<String>,
        series: &Series,
    ) -> Result<Vec<Change>> {
        let after = file.with_lines(lines).ok_or_else(|| {
            Error::input(format!("{} cannot hold this reason in its encoding", file::NAME))
                .hint("save it as UTF-8")
        })?;
        let before = file.text.as_ref().and_then(Text::encode);
        let mut changes = vec![Change {
            path: file::path(),
            before: before.map(Into::into),
            after: Some(after.into()),
        }];
        let path = RepoPath::root().join(".gitattributes");
        let old = read_early(self.repository, &Source::Worktree, &path);
        let before = old.as_ref().and_then(File::bytes);
        let is_free =
            before.is_some() || path.on_disk(self.repository.root()?).symlink_metadata().is_err();
        let text = String::from_utf8_lossy(before.as_deref().unwrap_or_default()).into_owned();
        if file.text.is_none() && is_free && !text.contains(file::NAME) && !series.touches(&path) {
            let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { end };
            let line = format!("{gap}/{} merge=union{end}", file::NAME);
            let after = [before.as_deref().unwrap_or_default(), line.as_bytes()].concat();
            changes.push(Change { path, before, after: Some(after.into()) });
        }
        Ok(changes)
    }
}
