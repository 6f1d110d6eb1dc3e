//! The deterministic half of Grid's executor protocol: keeps an executor's books, and checks its word.
//!
//! Never writes code, and never believes a claim that git can settle.

mod books;
mod checkpoint;
mod claims;
mod examine;
mod executor;
mod plan;
mod resume;
mod rules;
mod scratchpad;
mod state;
mod summary;
mod verify;

pub use books::Books;
pub use checkpoint::{Reason, Stop};
pub use examine::{Position, examine};
pub use executor::{Commit, Executor};
pub use resume::{Resume, resume};
pub use rules::RULES;
pub use scratchpad::{CATEGORIES, Note, RELEVANCES};
pub use summary::Block;
pub use verify::{Verification, verify};
