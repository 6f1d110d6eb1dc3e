//! From fixes to a series of patches, and from a patch to its diff.
//!
//! All of it happens in memory, and none of it knows a board format.

mod batch;
pub mod diff;
pub mod merge;
mod plan;
pub mod revert;
mod select;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use plan::{Repairable, make, plan};
use serde::{Deserialize, Serialize};

use crate::base::mode::Mode;
use crate::base::path::RepoPath;
use crate::model::edit::Move;
use crate::model::renumbering::{Leftover, Renumbered};

/// A file's bytes as they stand in the worktree, or `None` where there is no file.
pub type Content = Option<Arc<[u8]>>;

#[derive(Debug, Clone)]
pub struct Change {
    pub path: RepoPath,
    pub before: Content,
    pub after: Content,
}

/// One future commit.
#[derive(Debug, Clone, Default)]
pub struct Patch {
    pub rule: String,
    pub subject: String,
    /// The commit's body.
    pub reason: String,
    /// In path order. A move is here as a deletion and a creation.
    pub changes: Vec<Change>,
    pub moves: Vec<Move>,
    pub renumbered: Vec<Renumbered>,
    /// With their paths from before the patch.
    pub leftovers: Vec<Leftover>,
    /// The rules of earlier patches without which this one would not be what it is.
    pub needs: Vec<String>,
    /// For a patch that a person has written or reviewed as a commit.
    pub authorship: Option<Authorship>,
}

#[derive(Debug, Clone)]
pub struct Authorship {
    pub name: String,
    pub email: String,
    pub date: String,
    pub message: String,
}

/// Patches in order, each computed on the result of the one before.
#[derive(Debug, Clone, Default)]
pub struct Series {
    /// No patch may write outside these folders.
    pub roots: Vec<RepoPath>,
    pub target: Target,
    pub patches: Vec<Patch>,
    /// The permissions of the files that are not to keep those that they have.
    pub modes: BTreeMap<RepoPath, Mode>,
    /// Folders to remove if it leaves them empty, parents first.
    pub vacated: Vec<RepoPath>,
    /// The command that plans it again with the leftovers rewritten.
    pub rewrite_command: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// Wherever git tracks the files.
    #[default]
    Commits,
    /// Nothing is ever staged or committed.
    Worktree,
}

impl Series {
    pub fn new(roots: Vec<RepoPath>) -> Self {
        Self { roots, ..Self::default() }
    }

    pub fn for_worktree() -> Self {
        Self { target: Target::Worktree, ..Self::default() }
    }

    /// Adds a patch of whole files, which alone it may write.
    pub fn push_files(&mut self, words: [&str; 3], mut changes: Vec<Change>) {
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        self.roots.extend(changes.iter().map(|change| change.path.clone()));
        self.push(words, Patch { changes, ..Patch::default() });
    }

    /// Adds a patch under these words, unless it changes nothing.
    pub fn push(&mut self, [rule, subject, reason]: [&str; 3], patch: Patch) {
        if !patch.changes.is_empty() {
            self.patches.push(Patch {
                rule: rule.into(),
                subject: subject.into(),
                reason: reason.into(),
                ..patch
            });
        }
    }

    /// A patch that moves or drops files rewrites the paths to them, and may write those files alone.
    pub fn allow_followed_paths(&mut self) {
        let patches =
            self.patches.iter().filter(|patch| patch.changes.iter().any(|one| one.after.is_none()));
        for Change { path, .. } in patches.flat_map(|patch| &patch.changes) {
            if !self.roots.iter().any(|root| path.is_within(root)) {
                self.roots.push(path.clone());
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patches.is_empty()
    }

    /// What the whole series does to each file, in path order.
    pub fn net_changes(&self) -> Vec<Change> {
        let mut net = BTreeMap::<&RepoPath, Change>::new();
        for change in self.patches.iter().flat_map(|patch| &patch.changes) {
            net.entry(&change.path)
                .or_insert_with(|| change.clone())
                .after
                .clone_from(&change.after);
        }
        net.into_values()
            .filter(|change| change.before != change.after || self.modes.contains_key(&change.path))
            .collect()
    }

    pub fn touches(&self, folder: &RepoPath) -> bool {
        self.patches
            .iter()
            .flat_map(|patch| &patch.changes)
            .any(|change| change.path.is_within(folder))
    }

    pub fn leftovers(&self) -> impl Iterator<Item = &Leftover> {
        self.patches.iter().flat_map(|patch| &patch.leftovers)
    }

    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        self.patches.iter().flat_map(|patch| &patch.moves)
    }
}
