//! Loads snapshots from the worktree, the index or a commit.

mod objects;
mod search;
mod worktree;

pub(super) use objects::read_blob;
pub use objects::{Blobs, Checkout, commit, index};
pub use search::search;
pub use worktree::{folders, is_plain_file, paths, read_document, read_file, worktree};
