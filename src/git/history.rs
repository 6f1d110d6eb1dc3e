//! Answers [`History`] from one [`Past`], which is read on first use and serves every rule.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

use chrono::NaiveDate;

use super::renames::{Renames, SameFile};
use super::{ObjectId, Objects, Past, Repository};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::model::commits::Commit;
use crate::model::file_log::{BlobId, FileChange, FileLog, Version};
use crate::model::history::{
    Age, Branch, FileHistory, History, Log, NamesElsewhere, PastCommit, Unknown,
};
use crate::syntax::Document;

const RECENT_COMMITS: usize = 1000;

pub(super) type Answer<T> = Result<T, Unknown>;

/// What to walk.
pub struct Walk<'a> {
    /// `None` for HEAD.
    pub tip: Option<ObjectId>,
    /// The boards' folders. A rename from outside them counts as an addition, unless a board began so.
    pub folders: Vec<RepoPath>,
    /// Other folders in which the boards may once have been.
    pub former_folders: Vec<RepoPath>,
    pub same_file: SameFile<'a>,
    /// `medic.mainBranch`
    pub main_branch: Option<&'a str>,
    /// A commit that is about to be merged, and may be on no branch.
    pub incoming: Option<ObjectId>,
}

pub struct GitHistory<'a> {
    pub(super) repository: &'a Repository,
    pub(super) walk: Walk<'a>,
    pub(super) known: Known,
}

#[derive(Default)]
pub(super) struct Known {
    tip: OnceLock<Answer<Option<ObjectId>>>,
    pub objects: OnceLock<Answer<Mutex<Objects>>>,
    pub squash_message: OnceLock<String>,
    past: OnceLock<Answer<Past>>,
    pub log: OnceLock<Answer<Log>>,
    pub committed: OnceLock<Answer<BTreeMap<RepoPath, BlobId>>>,
    pub staged: OnceLock<Answer<BTreeMap<RepoPath, BlobId>>>,
    pub main_branches: OnceLock<Answer<Vec<Branch>>>,
    pub names_elsewhere: OnceLock<Answer<NamesElsewhere>>,
    pub versions: Mutex<HashMap<RepoPath, Answer<Vec<Arc<Document>>>>>,
    /// Each log of other files, with those files.
    pub outside: Mutex<Vec<(BTreeSet<RepoPath>, Arc<FileLog>)>>,
    /// The last change that wrote a file, by its subject.
    last_files: OnceLock<HashMap<String, usize>>,
}

pub(super) fn once<T>(cell: &OnceLock<Answer<T>>, find: impl FnOnce() -> Answer<T>) -> Answer<&T> {
    cell.get_or_init(find).as_ref().map_err(Clone::clone)
}

impl<'a> GitHistory<'a> {
    pub fn new(repository: &'a Repository, walk: Walk<'a>) -> Self {
        Self { repository, walk, known: Known::default() }
    }

    /// `None` before the first commit.
    pub fn tip(&self) -> Answer<Option<ObjectId>> {
        let find = || match self.walk.tip {
            Some(tip) => Ok(Some(tip)),
            None => self.repository.head().map_err(unknown),
        };
        once(&self.known.tip, find).copied()
    }

    pub(super) fn complete_tip(&self) -> Answer<ObjectId> {
        if self.repository.is_shallow {
            return Err("the clone is shallow (`git fetch --unshallow` completes it)".into());
        }
        self.tip()?.ok_or_else(|| "there are no commits yet".into())
    }

    pub(super) fn renames(&self) -> Result<Renames<'_>> {
        Ok(Renames { same_file: self.walk.same_file, objects: self.repository.objects()? })
    }

    /// In a shallow clone, as much of it as there is.
    pub fn past(&self) -> Answer<&Past> {
        once(&self.known.past, || {
            let tip = self.tip()?.ok_or("there are no commits yet")?;
            Past::between(self.repository, &[], tip).map_err(unknown)
        })
    }

    pub(super) fn complete_past(&self) -> Answer<&Past> {
        self.complete_tip()?;
        self.past()
    }

    /// The former folders are walked only if one was there when the board began.
    pub(super) fn read_log(&self, past: &Past) -> Result<Log> {
        let renames = self.renames()?;
        let mut folders = self.walk.folders.clone();
        loop {
            let files = past.file_log(&folders, &renames)?;
            let mut earlier = self.earlier_folders(past, &files, &folders, &renames.objects)?;
            earlier.retain(|folder| !folders.contains(folder));
            if earlier.is_empty() {
                return Ok(Log {
                    commits: past.commits.clone(),
                    files,
                    seen_records: Mutex::default(),
                });
            }
            folders.extend(earlier);
        }
    }

    /// Where the boards' files may have been before the log's first change.
    fn earlier_folders(
        &self,
        past: &Past,
        files: &FileLog,
        folders: &[RepoPath],
        objects: &Objects,
    ) -> Result<Vec<RepoPath>> {
        let (commits, first) = (&past.commits, files.changes().first().map(|change| change.commit));
        let before = match first {
            Some(first) => commits[first].parents.first().copied(),
            None => commits.iter().next_back().map(|(tip, _)| tip),
        };
        let Some(before) = before.map(|commit| commits[commit].id) else { return Ok(Vec::new()) };
        for folder in &self.walk.former_folders {
            if objects.entry(before, folder.as_str())?.is_some() {
                return Ok(self.walk.former_folders.clone());
            }
        }
        // A board that was moved: the same commit deleted a file with the same path below another folder.
        let Some(first) = first else { return Ok(Vec::new()) };
        let added =
            files.changes_in(first).iter().filter_map(|change| Some(&change.new.as_ref()?.path));
        let below =
            |path: &'_ str, folder: &RepoPath| Some(path.strip_prefix(folder.as_str())?.to_owned());
        let tails = added.filter_map(|path| folders.iter().find_map(|folder| below(path, folder)));
        let tails: Vec<_> =
            tails.filter(|tail| (self.walk.same_file)(tail).is_some()).take(20).collect();
        let deleted = past.deletions(|commit| commit == first, &[])?;
        let folder = deleted.iter().find_map(|(_, path)| {
            tails.iter().find_map(|tail| path.as_str().strip_suffix(&**tail))
        });
        Ok(folder.and_then(|folder| RepoPath::new(folder).ok()).into_iter().collect())
    }

    fn committed_text(&self, path: &RepoPath) -> Answer<Option<Arc<Document>>> {
        self.committed()?.get(path).map_or(Ok(None), |blob| self.read(*blob))
    }

    /// The file after the change, and as each parent had it.
    fn sides(&self, change: &FileChange) -> Answer<(String, Vec<String>)> {
        let text = |blob| Ok(self.read(blob)?.map(|text| text.source().into()).unwrap_or_default());
        let new = change.new.as_ref().map_or(Ok(String::new()), |new| text(new.blob))?;
        Ok((new, change.old_blobs().map(text).collect::<Answer<_>>()?))
    }
}

impl History for GitHistory<'_> {
    fn last_file(&self, subject: &str) -> Option<(String, String)> {
        let Log { commits, files, .. } = self.log().ok()?;
        let last_files = self.known.last_files.get_or_init(|| {
            let subject = |change: &FileChange| (self.walk.same_file)(&change.new.as_ref()?.path);
            let changes = files.changes().iter().enumerate();
            changes.filter_map(|(n, change)| Some((subject(change)?, n))).collect()
        });
        let change = &files.changes()[*last_files.get(subject)?];
        let commit = commits[change.commit].id.to_hex_with_len(10).to_string();
        Some((commit, change.new.as_ref()?.path.to_string()))
    }

    fn recent_commits(&self) -> Answer<Vec<PastCommit>> {
        let past = self.complete_past()?;
        let recent = past.commits.iter().rev().take(RECENT_COMMITS);
        let empty =
            |commit: &Commit| PastCommit { message: commit.message.to_string(), paths: Vec::new() };
        let mut recent = BTreeMap::from_iter(recent.map(|(n, commit)| (n, empty(commit))));
        let files = past.gather(
            |commit| recent.contains_key(&commit),
            &|_| true,
            |commit, file| Some((commit, file.path.to_string())),
        );
        for (commit, path) in files.map_err(unknown)? {
            recent.entry(commit).and_modify(|commit| commit.paths.push(path));
        }
        Ok(recent.into_values().rev().collect())
    }

    fn added(&self, path: &RepoPath) -> Answer<NaiveDate> {
        let Log { commits, files, .. } = self.log()?;
        let additions = files.revisions(path.as_str()).into_iter().filter(|one| one.old.is_none());
        additions.map(|change| commits[change.commit].day).min().ok_or_else(not_committed)
    }

    fn status_changed(&self, path: &RepoPath, line: &str) -> Answer<Age> {
        let log = self.log()?;
        // Only the first counts: bodies quote samples with status lines of their own.
        let key = line.split(':').next();
        let has_it = |text: &str| {
            let first = text.lines().find(|other| other.split(':').next() == key);
            first.map(str::trim) == Some(line.trim())
        };
        if !self.committed_text(path)?.is_some_and(|text| has_it(text.source())) {
            return Ok(Age::Uncommitted);
        }
        for change in log.files.revisions(path.as_str()).into_iter().rev() {
            let (new, olds) = self.sides(change)?;
            if has_it(&new) && !olds.iter().any(|old| has_it(old)) {
                return Ok(Age::Committed(change.commit));
            }
        }
        Err(no_trace())
    }

    fn was_filed_last(&self, path: &RepoPath, folder: &str, line: &str) -> Answer<bool> {
        let committed = self.committed()?;
        if !committed.contains_key(path) {
            let is_moved = committed.keys().any(|old| old.file_name() == path.file_name());
            return if is_moved { Ok(true) } else { Err(not_committed()) };
        }
        let is_inside =
            |version: &Version| version.path.rsplit('/').skip(1).any(|name| name == folder);
        let mut revisions = self.log()?.files.revisions(path.as_str()).into_iter().rev();
        let filing = revisions.find(|change| !change.old.as_ref().is_some_and(is_inside));
        Ok(Age::Committed(filing.ok_or_else(no_trace)?.commit)
            >= self.status_changed(path, line)?)
    }
}

pub(super) fn unknown(error: Error) -> Unknown {
    let hint = error.hints.first().map(|hint| format!("; {hint}")).unwrap_or_default();
    format!("history cannot be read ({error}{hint})")
}

fn not_committed() -> Unknown {
    "the file was never committed".into()
}

fn no_trace() -> Unknown {
    "history does not show the change".into()
}
