//! Answers [`History`] from `git log` and `git blame`.
//!
//! Each walk runs on first use and serves every file; none runs per record.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, OnceLock, PoisonError};

use chrono::NaiveDate;

use super::command::split_records;
use super::{ObjectId, Objects, Repository};
use crate::error::Error;
use crate::history::{Age, History, PastCommit, Unknown};
use crate::path::RepoPath;
use crate::syntax::Text;

type Answer<T> = Result<T, Unknown>;

pub struct GitHistory<'a> {
    repository: &'a Repository,
    revision: String,
    /// The folders to walk. A rename from outside them counts as an addition.
    roots: Vec<RepoPath>,
    /// Pairs a deletion with an addition where a rewrite hides the rename from git.
    same_file: fn(&str) -> Option<String>,
    lineage: OnceLock<Answer<Lineage>>,
    statuses: OnceLock<Answer<Statuses>>,
    blames: Mutex<HashMap<RepoPath, Answer<HashMap<String, String>>>>,
}

#[derive(Default)]
struct Lineage {
    ages: HashMap<String, Age>,
    added: HashMap<String, NaiveDate>,
    earlier_names: HashMap<String, Vec<String>>,
    last_files: HashMap<String, (String, String)>,
}

struct Statuses {
    /// The newest commit that changed a status line, by path.
    commits: HashMap<String, String>,
    blobs: HashMap<RepoPath, ObjectId>,
    objects: Mutex<Objects>,
}

struct Commit<'a> {
    id: &'a str,
    day: NaiveDate,
    /// The status letter, the path, and for a rename the new path.
    changes: Vec<(char, &'a str, Option<&'a str>)>,
}

impl<'a> GitHistory<'a> {
    pub fn new(
        repository: &'a Repository,
        tip: Option<ObjectId>,
        roots: Vec<RepoPath>,
        same_file: fn(&str) -> Option<String>,
    ) -> Self {
        let revision = tip.map_or("HEAD".into(), |id| id.to_string());
        let (lineage, statuses, blames) = Default::default();
        Self { repository, revision, roots, same_file, lineage, statuses, blames }
    }

    fn tip(&self) -> Answer<ObjectId> {
        if self.repository.is_shallow {
            return Err("the clone is shallow (`git fetch --unshallow` completes it)".into());
        }
        let tip = self.repository.commit(&self.revision).map_err(unknown)?;
        tip.ok_or_else(|| "there are no commits yet".into())
    }

    fn log(&self, options: &[&str]) -> Answer<String> {
        let git = self.repository.git.clone().with_setting("log.follow=false");
        git.call(&[
            "log",
            "--date-order",
            "--root",
            "--no-show-signature",
            "--no-color",
            "--no-textconv",
        ])
        .args(["--encoding=UTF-8", "--find-renames", "--name-status", "-z", "--format=%x01%H %as"])
        .args(options)
        .arg(self.tip()?.to_string())
        .paths(&self.roots)
        .text()
        .map_err(unknown)
    }

    fn lineage(&self) -> Answer<&Lineage> {
        let walk = || Ok(Lineage::new(&parse_log(&self.log(&[])?), self.same_file));
        self.lineage.get_or_init(walk).as_ref().map_err(Clone::clone)
    }

    fn statuses(&self) -> Answer<&Statuses> {
        let walk = || {
            let log = self.log(&["-G^[Ss][Tt][Aa][Tt][Uu][Ss] *:"])?;
            let mut commits = HashMap::new();
            for commit in parse_log(&log).iter().rev() {
                let paths = commit.changes.iter().map(|(_, path, renamed)| renamed.unwrap_or(path));
                commits.extend(paths.map(|path| (path.to_owned(), commit.id.to_owned())));
            }
            let entries =
                self.repository.git.tree_entries(self.tip()?, &self.roots).map_err(unknown)?;
            let blobs = entries.into_iter().map(|entry| (entry.path, entry.id)).collect();
            Ok(Statuses {
                commits,
                blobs,
                objects: self.repository.objects().map_err(unknown)?.into(),
            })
        };
        self.statuses.get_or_init(walk).as_ref().map_err(Clone::clone)
    }

    /// The commit that wrote each line, by the line's text.
    fn blame(&self, path: &RepoPath) -> Answer<HashMap<String, String>> {
        let call = self.repository.git.call(&[
            "blame",
            "--porcelain",
            "--no-textconv",
            "--ignore-revs-file=",
        ]);
        let output = call.args([&self.tip()?.to_string(), "--", path.as_str()]).text();
        let output = output.map_err(|_| not_committed())?;
        if output.contains('\0') {
            return Err("git cannot tell the lines of a UTF-16 file apart".into());
        }
        let mut lines = HashMap::new();
        let mut commit = None;
        for line in output.lines() {
            match line.strip_prefix('\t') {
                Some(text) => {
                    lines.extend(commit.take().map(|id: &str| (bare(text), id.to_owned())))
                }
                None => commit = commit.or(line.split(' ').next()),
            }
        }
        Ok(lines)
    }
}

impl History for GitHistory<'_> {
    fn last_file(&self, subject: &str) -> Option<(String, String)> {
        self.lineage().ok()?.last_files.get(subject).cloned()
    }

    fn recent_commits(&self) -> Answer<Vec<PastCommit>> {
        let call = self.repository.git.call(&[
            "log",
            "--max-count=1000",
            "--no-show-signature",
            "--encoding=UTF-8",
            "--no-renames",
        ]);
        let log = call
            .args(["--name-only", "-z", "--format=%x01%B", &self.tip()?.to_string()])
            .text()
            .map_err(unknown)?;
        let commits = log.split('\x01').filter_map(|commit| commit.split_once('\0'));
        let paths = |list| {
            split_records(list).map(|path| path.trim_start_matches('\n').to_owned()).collect()
        };
        Ok(commits
            .map(|(message, list)| PastCommit { message: message.to_owned(), paths: paths(list) })
            .collect())
    }

    fn added(&self, path: &RepoPath) -> Answer<NaiveDate> {
        let lineage = self.lineage()?;
        let days = lineage.names(path).into_iter().filter_map(|name| lineage.added.get(name));
        days.min().copied().ok_or_else(not_committed)
    }

    fn line_changed(&self, path: &RepoPath, line: &str) -> Answer<Age> {
        let mut blames = self.blames.lock().unwrap_or_else(PoisonError::into_inner);
        let blame = blames.entry(path.clone()).or_insert_with(|| self.blame(path));
        match blame.as_ref().map_err(Clone::clone)?.get(&bare(line)) {
            Some(commit) => self.lineage()?.ages.get(commit).cloned().ok_or_else(no_trace),
            None => Ok(Age::Uncommitted),
        }
    }

    fn status_changed(&self, path: &RepoPath, line: &str) -> Answer<Age> {
        let (lineage, statuses) = (self.lineage()?, self.statuses()?);
        let Some(&blob) = statuses.blobs.get(path) else { return Ok(Age::Uncommitted) };
        let objects = statuses.objects.lock().unwrap_or_else(PoisonError::into_inner);
        let committed = Text::decode(objects.read(blob).map_err(unknown)?).ok_or_else(no_trace)?;
        // Only the first counts: bodies quote samples with status lines of their own.
        let key = line.split(':').next().unwrap_or_default();
        let first = committed.string.lines().find(|old| old.split(':').next() == Some(key));
        if first.map(bare) != Some(bare(line)) {
            return Ok(Age::Uncommitted);
        }
        let commits = lineage.names(path).into_iter().filter_map(|name| statuses.commits.get(name));
        commits.filter_map(|commit| lineage.ages.get(commit)).max().cloned().ok_or_else(no_trace)
    }
}

impl Lineage {
    fn new(commits: &[Commit<'_>], same_file: fn(&str) -> Option<String>) -> Self {
        let mut lineage = Self::default();
        for (order, commit) in commits.iter().rev().enumerate() {
            let short = commit.id.chars().take(7).collect();
            lineage.ages.insert(
                commit.id.to_owned(),
                Age::Committed { order, commit: short, day: commit.day },
            );
            let deleted: HashMap<_, _> = (commit.changes.iter())
                .filter(|(letter, ..)| *letter == 'D')
                .filter_map(|(_, path, _)| Some((same_file(path)?, *path)))
                .collect();
            for &(letter, path, renamed) in &commit.changes {
                let written = renamed.unwrap_or(path);
                if let Some(key) = same_file(written).filter(|_| letter != 'D') {
                    lineage
                        .last_files
                        .insert(key, (commit.id.chars().take(10).collect(), written.to_owned()));
                }
                let rename = match (letter, renamed) {
                    ('R', Some(new)) => Some((path, new)),
                    ('A', _) => {
                        let day = lineage.added.entry(path.to_owned()).or_insert(commit.day);
                        *day = commit.day.min(*day);
                        same_file(path).and_then(|key| Some((*deleted.get(&key)?, path)))
                    }
                    _ => None,
                };
                if let Some((old, new)) = rename {
                    lineage.earlier_names.entry(new.to_owned()).or_default().push(old.to_owned());
                }
            }
        }
        lineage
    }

    fn names<'a>(&'a self, path: &'a RepoPath) -> HashSet<&'a str> {
        let mut names = HashSet::new();
        let mut pending = vec![path.as_str()];
        while let Some(name) = pending.pop() {
            if names.insert(name) {
                pending
                    .extend(self.earlier_names.get(name).into_iter().flatten().map(String::as_str));
            }
        }
        names
    }
}

/// Newest first.
fn parse_log(log: &str) -> Vec<Commit<'_>> {
    let mut commits = Vec::<Commit<'_>>::new();
    let mut records = split_records(log);
    while let Some(record) = records.next().map(|record| record.trim_start_matches('\n')) {
        if let Some((id, day)) =
            record.strip_prefix('\x01').and_then(|header| header.split_once(' '))
        {
            commits.push(Commit { id, day: day.parse().unwrap_or_default(), changes: Vec::new() });
        } else if let Some(letter) = record.chars().next() {
            let path = records.next().unwrap_or_default();
            let renamed = if letter == 'R' { records.next() } else { None };
            if let Some(commit) = commits.last_mut() {
                commit.changes.push((letter, path, renamed));
            }
        }
    }
    commits
}

fn bare(line: &str) -> String {
    line.trim_start_matches('\u{feff}').trim_end().to_owned()
}

fn unknown(error: Error) -> Unknown {
    format!("history cannot be read ({error})")
}

fn not_committed() -> Unknown {
    "the file was never committed".into()
}

fn no_trace() -> Unknown {
    "history does not show the change".into()
}
