//! Registers the commands that only one format has.

pub use crate::formats::gald3r::commands::{Command, FOLLOW_UPS, HELP_GROUP, respelled};
