//! The places where a text names a path, and how they follow when that path moves.

mod follow;
mod moves;
mod path;

pub use follow::{Reference, Scene};
pub use moves::Moves;
pub use path::{WrittenPath, decode};
