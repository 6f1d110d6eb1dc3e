//! Turns review findings that keep coming back into a check, a rule or a skill that would stop them.
//!
//! It never stages, commits or activates anything.

mod audit;
mod commands;
mod draft;
mod form;
mod github;
mod ledger;
mod sightings;
mod tally;

pub use audit::{RULES, audit};
pub use commands::{kept_tally, tally};
pub use draft::{Approval, series};
pub use form::{Form, Harness, Judgement};
pub use ledger::Ledger;
pub use sightings::{Class, Sightings};
pub use tally::{Recurrence, Standing, Tally};
