//! The changes that lead to the examined board: some commits, and then what is not committed.

use std::sync::Arc;

use super::AnyBoard;
use super::commits::CommitId;
use super::history::Unknown;
use crate::base::path::RepoPath;
use crate::syntax::Document;

/// One commit against one of its parents, or the uncommitted work against one of its own.
pub struct Step {
    /// `None` for what is not committed.
    pub commit: Option<CommitId>,
    /// The version that it starts from, and then any that it merges.
    pub parents: Vec<CommitId>,
    pub message: String,
    /// Whether a rebase or an amend has written it anew.
    pub is_replayed: bool,
    /// Whether it is part of the change under examination, and not only recent history.
    pub is_examined: bool,
    pub files: Vec<StepFile>,
}

pub struct StepFile {
    pub path: RepoPath,
    pub was_there: bool,
    pub is_there: bool,
}

impl Step {
    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    pub fn is_squash(&self) -> bool {
        super::commits::is_squash(&self.message)
    }

    /// As a message names it.
    pub fn name(&self) -> String {
        self.commit.map_or("an uncommitted change".into(), |id| id.to_hex_with_len(7).to_string())
    }
}

#[derive(Clone, Copy)]
pub enum Version {
    Before,
    After,
    /// Of a merge: the parent at this position.
    Side(usize),
    /// Of a merge: where its sides parted.
    Fork,
}

pub trait Changes: Sync {
    /// Oldest first.
    fn steps(&self) -> Result<&[Step], Unknown>;

    /// A board of only those files of `board` that the step changed.
    fn changed_part(
        &self,
        board: &dyn AnyBoard,
        step: &Step,
        version: Version,
    ) -> Option<Box<dyn AnyBoard>>;

    /// Any file as it was before the step.
    fn before(&self, step: &Step, path: &RepoPath) -> Option<Arc<Document>>;
}

/// For an examination that judges no change.
pub struct NoChanges;

impl Changes for NoChanges {
    fn steps(&self) -> Result<&[Step], Unknown> {
        Ok(&[])
    }

    fn changed_part(&self, _: &dyn AnyBoard, _: &Step, _: Version) -> Option<Box<dyn AnyBoard>> {
        None
    }

    fn before(&self, _: &Step, _: &RepoPath) -> Option<Arc<Document>> {
        None
    }
}
