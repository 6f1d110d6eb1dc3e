//! The places where a text names an id or a path, and how they follow when that changes.

mod declared;
mod follow;
pub mod lists;
pub mod mentions;
mod moves;
mod path;

pub use declared::{CHANGED_KEYS, Declared, code_paths, declared};
pub use follow::{Reference, Scene};
pub use moves::Moves;
pub use path::{WrittenPath, decode};
