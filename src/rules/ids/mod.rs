//! Ids that are held twice or not at all, and the renumbering that mends both.
//!
//! `docs/parallel-work.md` describes the evidence and the guarantee.

mod attribution;
pub mod copies;
mod corpus;
mod duplicates;
mod evidence;
mod fresh;
mod gaps;
mod guard;
mod incoming;
mod keeper;
mod merged;
mod mismatch;
mod origin;
mod renumbering;
mod repair;
mod repeated;
mod seen;
mod unused;
mod writers;

pub use attribution::check_answer;
pub use corpus::pattern;
pub use duplicates::{DUPLICATE_ID, duplicates_in};
pub use gaps::ID_GAP;
pub use guard::changed_meanings;
pub use merged::CHANGED_TARGET;
pub use mismatch::ID_MISMATCH;
pub use repeated::DUPLICATE_TASK;

pub use unused::unused;
