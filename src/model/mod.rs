//! What every format is read into, and what every rule reports. Nothing here does I/O.

mod board;
pub mod change;
pub mod code;
mod collection;
pub mod commits;
pub mod edit;
pub mod entry;
pub mod fields;
pub mod file_log;
pub mod finding;
pub mod history;
pub mod ids;
mod index;
mod item;
pub mod location;
pub mod lookup;
pub mod numbering;
pub mod proof;
pub mod renumbering;
pub mod signature;
pub mod snapshot;
mod status;
pub mod surroundings;

pub use board::{AnyBoard, Board, BoardId, Claims, ItemChange, Spelling};
pub use collection::{Collection, IdGroup};
pub use index::{Index, Indexing, Listing, Says};
pub use item::{DifferentIds, Folder, Item, ItemId, Kind, Located, Reference};
pub use location::{Columns, Location};
pub use status::{Status, Term, Vocabulary};

/// A part of a board, or the reason that it cannot be read. That is never the same as empty.
pub type Readable<T> = Result<T, String>;
