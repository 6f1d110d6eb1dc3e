//! gald3r's own rules, in a folder for each level of its medic skill.

mod diagnosis;
pub mod ecosystem;
pub mod penalties;
mod surgery;
pub mod triage;

use super::Board;
use crate::rules::{self, AnyRule};

pub type Rule = rules::Rule<Board>;
pub type Context<'a> = rules::Context<'a, Board>;

pub const ALL: &[&[&dyn AnyRule]] =
    &[triage::RULES, diagnosis::RULES, surgery::RULES, ecosystem::RULES];
