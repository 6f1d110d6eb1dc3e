//! Holds a worker to its task's contract: where it may write, what must pass, and what it reports.
//!
//! It never runs a command of the task's unasked, and never stores or shows a sensitive file's
//! content.

mod baseline;
mod changes;
mod commands;
mod contract;
mod handoff;
mod inventory;
mod item;
mod kinds;
mod restoration;
mod rules;
mod surfaces;
mod task_text;
mod verification;

pub use baseline::{Baseline, State};
pub use changes::{Touch, judge, touches};
pub use commands::{Checked, Facts, check, finish, fork, start};
pub use contract::{Contract, Interaction};
pub use handoff::Handoff;
pub use rules::RULES;
pub use verification::{Verified, verify};
