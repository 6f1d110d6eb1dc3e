//! The questions that a rule may ask about the past.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use chrono::NaiveDate;

use super::commits::{CommitId, CommitNo, Commits};
use super::file_log::{BlobId, FileChange, FileLog};
use super::{ItemId, Kind};
use crate::base::path::RepoPath;
use crate::syntax::Document;

/// Why history has no answer, in words for the user.
pub type Unknown = String;

pub trait History: Sync {
    /// The day on which the file was first added, under any of its names.
    fn added(&self, path: &RepoPath) -> Result<NaiveDate, Unknown>;

    /// The last commit that wrote a file for this subject, such as `task 3`, and that file's path.
    fn last_file(&self, subject: &str) -> Option<(String, String)>;

    /// The latest commits, newest first.
    fn recent_commits(&self) -> Result<Vec<PastCommit>, Unknown>;

    /// When the file's `status:` line, which now reads `line`, last changed.
    fn status_changed(&self, path: &RepoPath, line: &str) -> Result<Age, Unknown>;

    /// Whether the file came into a folder of this name with or after that change.
    fn was_filed_last(&self, path: &RepoPath, folder: &str, line: &str) -> Result<bool, Unknown>;
}

/// What the repair of ids needs: the log itself, and what other branches hold.
pub trait FileHistory: Sync {
    fn log(&self) -> Result<&Log, Unknown>;

    /// The same, but in a shallow clone as much of it as there is. Its first commit seems to add every file.
    fn partial_log(&self) -> Result<&Log, Unknown> {
        self.log()
    }

    /// The log of files outside the boards.
    fn log_outside(&self, paths: &[RepoPath]) -> Result<Arc<FileLog>, Unknown>;

    /// The files outside the boards that one commit wrote.
    fn written_outside(&self, commit: CommitNo) -> Result<Vec<FileChange>, Unknown>;

    /// Hands over each text outside the boards that git neither tracks nor ignores.
    fn each_untracked(&self, visit: &mut dyn FnMut(&Document)) -> Result<(), Unknown>;

    /// What `git merge --squash` has prepared for the next commit. It is empty otherwise.
    fn squash_message(&self) -> &str;

    /// Any one file in the examined commit, or in HEAD.
    fn committed_file(&self, path: &RepoPath) -> Result<Option<BlobId>, Unknown>;

    /// The boards' files in the examined commit, or in HEAD.
    fn committed(&self) -> Result<&BTreeMap<RepoPath, BlobId>, Unknown>;

    /// The same in git's index. It is empty where a commit is examined.
    fn staged(&self) -> Result<&BTreeMap<RepoPath, BlobId>, Unknown>;

    /// `None` for a blob that is no text.
    fn read(&self, blob: BlobId) -> Result<Option<Arc<Document>>, Unknown>;

    /// The main branch as published, and then as it is here. Either may be missing.
    fn main_branches(&self) -> Result<&[Branch], Unknown>;

    /// What other branches and worktrees have in the boards' folders.
    fn names_elsewhere(&self) -> Result<&NamesElsewhere, Unknown>;

    /// The ids that `next-id --reserve` holds.
    fn reserved(&self, board: &RepoPath, kind: Kind) -> Result<Vec<ItemId>, Unknown>;

    /// The file as each branch and worktree has it.
    fn versions_elsewhere(&self, path: &RepoPath) -> Result<Vec<Arc<Document>>, Unknown>;
}

/// The one walk through history that serves every rule.
pub struct Log {
    pub commits: Arc<Commits>,
    /// The files in the boards' folders.
    pub files: FileLog,
    /// Planning asks for them again after each patch.
    pub seen_records: Mutex<HashMap<Work, SeenRecords>>,
}

/// A board, a kind and a commit, or `None` for what is not committed yet.
type Work = (RepoPath, Kind, Option<CommitNo>);

/// For each record that an author has seen, the commits that may have brought it.
pub type SeenRecords = Result<Arc<[Vec<CommitNo>]>, Unknown>;

pub struct Branch {
    /// Such as `origin/main`.
    pub name: String,
    /// The newest commit that it shares with the examined one.
    pub fork: Option<CommitId>,
    /// Those in the boards' folders.
    pub files: Vec<RepoPath>,
}

#[derive(Default)]
pub struct NamesElsewhere {
    pub files: BTreeSet<RepoPath>,
    /// Those that git medic's own renumbering made there.
    pub renumbered: BTreeSet<RepoPath>,
    /// The last part of each branch's name.
    pub branches: BTreeSet<String>,
}

pub struct PastCommit {
    pub message: String,
    pub paths: Vec<String>,
}

/// Later changes compare greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    Committed(CommitNo),
    Uncommitted,
}

/// For an examination that has no use for the answers.
pub struct Unread;

impl Unread {
    fn unknown<T>() -> Result<T, Unknown> {
        Err("history was not read".into())
    }
}

impl History for Unread {
    fn last_file(&self, _: &str) -> Option<(String, String)> {
        None
    }

    fn recent_commits(&self) -> Result<Vec<PastCommit>, Unknown> {
        Self::unknown()
    }

    fn added(&self, _: &RepoPath) -> Result<NaiveDate, Unknown> {
        Self::unknown()
    }

    fn was_filed_last(&self, _: &RepoPath, _: &str, _: &str) -> Result<bool, Unknown> {
        Self::unknown()
    }

    fn status_changed(&self, _: &RepoPath, _: &str) -> Result<Age, Unknown> {
        Self::unknown()
    }
}
