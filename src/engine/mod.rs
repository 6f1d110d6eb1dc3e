//! Each operation from start to end, and the settings. It returns values, and never prints.

mod apply;
mod blame;
mod boards;
mod command;
mod compare;
mod delivery;
mod discovery;
mod elsewhere;
mod examination;
mod freshness;
pub mod gate;
mod load;
pub mod maintenance;
pub mod merge;
pub mod next_id;
mod origin;
mod peers;
mod places;
mod propose;
mod repair;
mod reports;
mod request;
pub mod settings;
mod succession;
mod verdict;
mod workspace;

pub use apply::Applied;
pub use compare::{Comparison, REMOVED_IDENTITY};
pub use delivery::{Action, ApplyFlags, Delivery, Readiness};
pub use examination::Examination;
pub use propose::{Publication, Publishing};
pub use repair::{Repair, RepairOptions};
pub use reports::{BACKLOG_MARKER, Renderer};
pub use request::{Occasion, Request, Source};
pub use verdict::{Coverage, Standing, Verdict};
pub use workspace::{Listener, Workspace};
