//! The places where a text names an id or a path, and how they follow when that changes.

mod follow;
pub mod mentions;
mod moves;
mod path;

pub use follow::{Reference, Scene};
pub use moves::Moves;
pub use path::{WrittenPath, decode};
