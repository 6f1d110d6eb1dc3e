//! Proposals, apply, recovery and undo. `docs/safety.md` describes the protocol and the formats.
//!
//! Nothing here knows where a series came from.

mod apply;
mod checks;
mod commits;
mod disk;
mod export;
mod index;
mod journal;
mod keepsake;
mod landing;
mod placement;
mod proposal;
mod recovery;
mod review;
mod runs;
mod session;
mod shelf;
mod swap;
mod undo;
mod verify;

pub use apply::ApplyOptions;
pub use commits::{Checks, SEAL, seal};
pub use disk::{read as read_bytes, require_no_links, write_atomically};
pub use export::{Export, Range};
pub use keepsake::Keepsake;
pub use landing::allow_interrupts;
pub use placement::{Dirt, Placement};
pub use proposal::{Proposal, Proposals};
pub use review::Review;
pub use runs::{Manifest, Runs};
pub use session::Session;
pub use shelf::{FORMAT, Id, parse as parse_versioned, serialise};
