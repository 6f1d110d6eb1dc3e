//! Git: gix for objects and what commits changed, git's own plumbing for refs, the index and status.
//!
//! Nothing here knows a rule, and nothing reaches the network.

pub mod attributes;
mod branches;
mod code;
mod command;
mod commits;
mod difference;
mod entries;
mod exclude;
mod fates;
mod file_history;
mod foreign;
mod history;
mod hooks;
pub mod load;
mod main_branch;
mod merge;
mod objects;
mod past;
mod renames;
mod repairs;
mod repository;
pub mod reservations;
pub mod shell;
mod status;
mod steps;
mod worktrees;

pub use code::{GitCode, Tree};
pub use command::{Git, split_records};
pub use commits::{CommitBuilder, RefUpdate};
pub use entries::{EntryKind, TreeEntry};
pub use exclude::exclude;
pub use foreign::{Foreign, ForeignStatus};
pub use gix::ObjectId;
pub use history::{GitHistory, Walk};
pub use hooks::Hooks;
pub use merge::{TrialMerge, merge_text};
pub use objects::{Objects, Pack};
pub use past::Past;
pub use repairs::RepairCommit;
pub use repository::Repository;

use crate::base::error::{Context, Result};

pub fn parse_id(hex: &str) -> Result<ObjectId> {
    ObjectId::from_hex(hex.trim().as_bytes()).invalid(format_args!("`{hex}` is not an object id"))
}
