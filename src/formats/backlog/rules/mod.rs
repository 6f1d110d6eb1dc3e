//! What Backlog.md itself relies on: its config, file names, exact forms, markers and prefix.
//!
//! No safe fix here changes what a person would take the file to mean.

mod config;
mod description;
mod forms;
mod hidden;
mod milestones;
mod prefix;
mod rejected;
mod sections;

use super::board::Board;
use crate::rules::{self, AnyRule};

type Rule = rules::Rule<Board>;
type Context<'a> = rules::Context<'a, Board>;

pub const RULES: &[&dyn AnyRule] = &[
    &rules::frontmatter::MALFORMED_FRONTMATTER,
    &config::MALFORMED_CONFIG,
    &config::DONE_NOT_LAST,
    &forms::MISREAD_FORM,
    &rejected::REJECTED_FRONTMATTER,
    &sections::UNBALANCED_SECTION,
    &description::HIDDEN_DESCRIPTION,
    &prefix::STALE_PREFIX,
    &rules::ids::ID_MISMATCH,
    &hidden::HIDDEN_RECORD,
    &milestones::UNKNOWN_REFERENCE,
];
