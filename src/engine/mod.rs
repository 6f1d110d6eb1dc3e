//! Each operation from start to end, and the settings. It returns values, and never prints.

pub mod agent;
mod apply;
mod blame;
pub mod boards;
mod command;
mod compare;
mod delivery;
mod discovery;
mod elsewhere;
mod examination;
mod freshness;
pub mod gate;
pub mod load;
pub mod next_id;
mod origin;
pub mod places;
mod propose;
mod repair;
mod reports;
mod request;
pub mod settings;
mod succession;
mod surroundings;
mod verdict;
mod workspace;

pub use apply::Applied;
pub use compare::{Comparison, REMOVED_IDENTITY};
pub use delivery::{Action, ApplyFlags, Delivery, Readiness};
pub use examination::Examination;
pub use origin::{FollowUp, Origin, OwnOrigin};
pub use propose::{Publication, Publishing};
pub use repair::{Repair, RepairOptions};
pub use reports::{Renderer, STAMP};
pub use request::{Request, Source};
pub use verdict::{Coverage, Standing, Verdict};
pub use workspace::{Listener, Workspace};
