//! The questions that a rule may ask about the code beside a board.

use std::collections::HashMap;
use std::time::SystemTime;

use globset::GlobMatcher;

use super::commits::{CommitId, Commits};
use super::history::Unknown;
use crate::base::digest::Digest;
use crate::base::path::RepoPath;

pub trait CodeTree: Sync {
    /// Whether the examined tree has a file or a folder there.
    fn exists(&self, path: &RepoPath) -> bool;

    /// Of a plain file in the examined tree.
    fn digest(&self, path: &RepoPath) -> Option<Digest>;

    /// When a file of the worktree was last written, if the worktree is examined.
    fn modified(&self, path: &RepoPath) -> Option<SystemTime>;

    /// What became of paths that do not exist. One that was never tracked, or is ignored now, is left out.
    fn fates(&self, paths: &[RepoPath]) -> Result<HashMap<RepoPath, Fate>, Unknown>;

    /// The one tracked file with this name, if there is only one.
    fn sole_file_named(&self, name: &str) -> Option<RepoPath>;

    /// Whether the path of a tracked file ends with these whole names.
    fn has_file_ending(&self, names: &str) -> bool;

    /// Whether HEAD has it, where the index or the worktree is examined.
    fn is_in_head(&self, _: &RepoPath) -> bool {
        false
    }

    /// Whether a tracked file matches.
    fn has_match(&self, _: &GlobMatcher) -> bool {
        false
    }

    /// The newest commit that took away a file which matches. All such files are in `folder`.
    fn last_match_removed(
        &self,
        _: &GlobMatcher,
        _folder: &RepoPath,
    ) -> Result<Option<CommitId>, Unknown> {
        Ok(None)
    }

    /// Those of the paths that git ignores.
    fn ignored(&self, paths: &[RepoPath]) -> Vec<RepoPath>;

    /// Whether no commit's id starts so. In a shallow clone that is not known.
    fn lacks_commit(&self, hex: &str) -> bool;

    /// Whether the file has this text in the examined commit, or in HEAD.
    fn contains(&self, file: &RepoPath, text: &str) -> bool;

    /// Whether the file had this text before that commit.
    fn had(&self, commit: CommitId, file: &RepoPath, text: &str) -> bool;

    /// Those that lead to the examined one.
    fn commits(&self) -> Result<&Commits, Unknown>;

    /// The files in which each commit differs from its first parent.
    fn changed_files(
        &self,
        commits: &[CommitId],
    ) -> Result<HashMap<CommitId, Vec<ChangedFile>>, Unknown>;
}

#[derive(Clone)]
pub struct ChangedFile {
    pub path: RepoPath,
    pub is_new: bool,
}

#[derive(Debug, Clone)]
pub struct Fate {
    /// What first took the path away. `None` for a change that is not committed.
    pub commit: Option<CommitId>,
    /// The path that it has now, unless it was deleted.
    pub successor: Option<RepoPath>,
    /// Whether every step is committed, and history has no other reading.
    pub is_certain: bool,
}

/// For a board that has nothing around it.
#[cfg(any(test, fuzzing))]
pub struct NoCode;

#[cfg(any(test, fuzzing))]
impl CodeTree for NoCode {
    fn exists(&self, _: &RepoPath) -> bool {
        false
    }

    fn digest(&self, _: &RepoPath) -> Option<Digest> {
        None
    }

    fn modified(&self, _: &RepoPath) -> Option<SystemTime> {
        None
    }

    fn fates(&self, _: &[RepoPath]) -> Result<HashMap<RepoPath, Fate>, Unknown> {
        Ok(HashMap::new())
    }

    fn commits(&self) -> Result<&Commits, Unknown> {
        Err("there are no commits yet".into())
    }

    fn sole_file_named(&self, _: &str) -> Option<RepoPath> {
        None
    }

    fn contains(&self, _: &RepoPath, _: &str) -> bool {
        false
    }

    fn has_file_ending(&self, _: &str) -> bool {
        false
    }

    fn ignored(&self, _: &[RepoPath]) -> Vec<RepoPath> {
        Vec::new()
    }

    fn lacks_commit(&self, _: &str) -> bool {
        false
    }

    fn had(&self, _: CommitId, _: &RepoPath, _: &str) -> bool {
        false
    }

    fn changed_files(
        &self,
        _: &[CommitId],
    ) -> Result<HashMap<CommitId, Vec<ChangedFile>>, Unknown> {
        Ok(HashMap::new())
    }
}
