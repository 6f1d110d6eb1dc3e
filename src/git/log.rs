//! Runs `git log --raw` and reads its output.

use std::collections::HashMap;

use super::command::split_records;
use super::renames::Renames;
use super::{ObjectId, Repository, parse_id};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::model::commits::{Commit, CommitNo, Commits};
use crate::model::file_log::{FileChange, FileLog, Version};

/// One commit of the output.
pub struct LoggedCommit<'a> {
    header: &'a str,
    files: Vec<(&'a str, &'a str)>,
}

/// How much is wanted of each commit, besides its files.
pub enum Detail {
    Ids,
    Commits,
}

/// Every commit that `revisions` select, with what it did below `paths`.
///
/// No side of a merge is simplified away, and a merge shows what it wrote itself.
pub fn run(
    repository: &Repository,
    revisions: &[String],
    paths: &[RepoPath],
    detail: Detail,
) -> Result<String> {
    // Into a pipe, git would write each commit on its own.
    let git = repository.git.clone().with_setting("log.follow=false").with_env("GIT_FLUSH", "0");
    git.call(&["log", "--date-order", "--full-history", "--root", "--diff-merges=combined"])
        .args(["--no-show-signature", "--no-color", "--no-textconv", "--encoding=UTF-8"])
        .args(["--no-renames", "--raw", "--no-abbrev", "-z"])
        .arg(match detail {
            Detail::Ids => "--format=%x01%H",
            Detail::Commits => "--format=%x01%H%n%P%n%at %ct %as %ae%n%B",
        })
        // `--sparse` spares git a first comparison of every commit, just to leave some out.
        .arg("--sparse")
        .args(revisions)
        .paths(paths)
        .text()
}

/// Oldest first.
pub fn entries(output: &str) -> Vec<LoggedCommit<'_>> {
    let mut entries = Vec::<LoggedCommit<'_>>::new();
    let mut records = split_records(output);
    while let Some(record) = records.next() {
        let record = record.trim_start_matches('\n');
        if let Some(header) = record.strip_prefix('\x01') {
            entries.push(LoggedCommit { header, files: Vec::new() });
        } else if record.starts_with(':')
            && let Some((entry, path)) = entries.last_mut().zip(records.next())
        {
            entry.files.push((record, path));
        }
    }
    entries.reverse();
    entries
}

pub fn commits(entries: &[LoggedCommit<'_>]) -> Result<Commits> {
    let mut numbers = HashMap::new();
    let mut commits = Vec::new();
    for entry in entries {
        let commit = entry.commit(|id| numbers.get(id).copied())?;
        numbers.insert(entry.id(), CommitNo(commits.len()));
        commits.push(commit);
    }
    Ok(Commits::new(commits))
}

pub fn files(
    entries: &[LoggedCommit<'_>],
    commits: &Commits,
    renames: &Renames<'_>,
) -> Result<FileLog> {
    let mut changes = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.files.is_empty()) {
        if let Some(commit) = commits.number(parse_id(entry.id())?) {
            changes.extend(renames.paired(entry.changes(commit)?));
        }
    }
    Ok(FileLog::new(changes))
}

impl<'a> LoggedCommit<'a> {
    fn id(&self) -> &'a str {
        self.header.lines().next().unwrap_or_default()
    }

    pub fn commit(&self, number_of: impl Fn(&str) -> Option<CommitNo>) -> Result<Commit> {
        let mut lines = self.header.splitn(4, '\n');
        let [id, parents, facts, message] = std::array::from_fn(|_| lines.next().unwrap_or(""));
        let mut facts = facts.splitn(4, ' ');
        let [authored, committed, day, author] =
            std::array::from_fn(|_| facts.next().unwrap_or(""));
        Ok(Commit {
            id: parse_id(id)?,
            parents: parents.split(' ').filter_map(number_of).collect(),
            author: author.into(),
            authored: authored.parse().unwrap_or_default(),
            committed: committed.parse().unwrap_or_default(),
            day: day.parse().unwrap_or_default(),
            message: message.into(),
        })
    }

    /// The paths that it adds.
    pub fn additions(&self) -> impl Iterator<Item = &'a str> {
        let is_added = |record: &str| {
            record.rsplit(' ').next().is_some_and(|status| status.bytes().all(|side| side == b'A'))
        };
        self.files.iter().filter(move |(record, _)| is_added(record)).map(|(_, path)| *path)
    }

    /// A record has a colon for each parent, a mode and then a blob for each side, and a status.
    fn changes(&self, commit: CommitNo) -> Result<Vec<FileChange>> {
        let mut changes = Vec::new();
        for &(record, path) in &self.files {
            let sides = record.bytes().take_while(|byte| *byte == b':').count() + 1;
            let blobs = record.split(' ').skip(sides).take(sides).map(parse_id);
            let mut blobs = blobs.collect::<Result<Vec<ObjectId>>>()?;
            let version = |blob| Version { path: path.into(), blob };
            let new = blobs.pop().filter(|blob| !blob.is_null()).map(version);
            blobs.retain(|blob| !blob.is_null());
            let old = blobs.pop().map(version);
            let keeps_id = old.is_some() && new.is_some();
            changes.push(FileChange { commit, old, merged: blobs, new, keeps_id });
        }
        Ok(changes)
    }
}
