//! Proposals, apply, recovery and undo. `docs/safety.md` describes the protocol and the formats.
//!
//! Nothing here knows where a series came from.

mod apply;
mod checks;
mod commits;
mod disk;
mod index;
mod journal;
mod landing;
mod placement;
mod proposal;
mod recovery;
mod runs;
mod session;
mod shelf;
mod swap;
mod undo;

pub use apply::ApplyOptions;
pub use disk::{require_no_links, write_atomically};
pub use placement::{Dirt, Placement};
pub use proposal::Proposals;
pub use runs::{Manifest, Runs};
pub use session::Session;
pub use shelf::Id;
