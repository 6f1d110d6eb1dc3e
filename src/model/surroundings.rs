//! What a rule may ask about the folders around the repository.

use std::sync::Arc;

use super::snapshot::{File, Scope, Snapshot};
use crate::base::path::RepoPath;

/// The default answers are those for a commit or the index, which have nothing around them.
pub trait Surroundings: Sync {
    /// The repository at `path`, which a file of the board spells from the folder `from`, with its files in `scope`.
    fn peer(&self, _from: &RepoPath, _path: &str, _scope: &Scope<'_>) -> Arc<PeerState> {
        Arc::new(PeerState::Unknown("other repositories are read only from a worktree".into()))
    }

    fn file_in_home(&self, _path: &str) -> Option<File> {
        None
    }

    /// The name of the repository's own folder.
    fn folder_name(&self) -> Option<&str> {
        None
    }
}

pub struct Nothing;

impl Surroundings for Nothing {}

pub enum PeerState {
    Absent,
    /// It is there, and this is why it is not the root of a git worktree.
    NoRepository(String),
    /// Why nothing can be said.
    Unknown(String),
    /// The repository under examination.
    Here,
    Found(Checkout),
}

pub struct Checkout {
    /// `None` on a detached HEAD.
    pub branch: Option<String>,
    pub upstream: Upstream,
    pub dirty_files: usize,
    /// As much of its board as a rule needs.
    pub board: Snapshot,
}

pub enum Upstream {
    Unset,
    Gone(String),
    /// As of the last fetch.
    Tracked {
        name: String,
        ahead: usize,
        behind: usize,
    },
}
