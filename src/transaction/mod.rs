//! Proposals, apply, recovery and undo. `docs/safety.md` describes the protocol and the formats.
//!
//! Nothing here knows where a series came from.

mod apply;
mod checks;
mod commits;
mod disk;
mod export;
mod exposure;
mod index;
mod journal;
mod placement;
mod proposal;
mod protocol;
pub mod publish;
mod published;
mod recovery;
mod review;
mod runs;
mod seal;
mod session;
mod sharing;
mod store;
mod swap;
mod undo;
mod verify;
mod worktree_state;

pub use apply::ApplyOptions;
pub use checks::{require_allowed, require_no_twin};
pub use commits::Checks;
pub use disk::{read as read_bytes, require_no_links, write_atomically, write_in_worktree};
pub use export::{Export, Range};
pub use worktree_state::WorktreeState;

pub use placement::{Dirt, Placement};
pub use proposal::{Proposal, Proposals};
pub use review::Review;
pub use runs::{Manifest, Runs};
pub use session::Session;
pub use sharing::share;
pub use store::{FORMAT, Id, parse as parse_versioned, serialise};
