//! A folder for each format: its reader, its edits, and the rules and commands that only it has.

pub mod adr;
pub mod backlog;
mod common;
mod format;
pub mod gald3r;
pub mod gsd;
pub mod instructions;
pub mod speckit;
mod summary;

use std::sync::LazyLock;

pub use format::{Claim, FormatBoard, FormatSpec};
pub use gald3r::Keys;
pub use summary::{BoardSummary, Counts, Mode, Score, Section};

use crate::base::path::RepoPath;
use crate::model::BoardId;
use crate::rules::{AnyRule, NEUTRAL};

/// Boards are listed in this order.
pub static FORMATS: &[&FormatSpec] = &[
    &gald3r::GALD3R,
    &backlog::BACKLOG,
    &speckit::SPEC_KIT,
    &gsd::GSD,
    &adr::ADR,
    &instructions::INSTRUCTIONS,
];

/// Fingerprints on these boards were released without a folder, and have to stay as they are.
pub const UNSCOPED_FOLDERS: [&str; 2] = [".gald3r", "backlog"];

/// Every rule of any board, in the order of repair.
pub fn rules() -> &'static [&'static dyn AnyRule] {
    static ALL: LazyLock<Vec<&dyn AnyRule>> = LazyLock::new(|| {
        let mut all = NEUTRAL.to_vec();
        for format in FORMATS {
            let mut next = 0;
            for rule in format.own_rules() {
                match all.iter().position(|known| known.info().name == rule.info().name) {
                    Some(position) => next = position,
                    None => all.insert(next, rule),
                }
                next += 1;
            }
        }
        all
    });
    &ALL
}

pub fn is_auxiliary(board: &BoardId) -> bool {
    FORMATS.iter().any(|format| format.name == board.format && format.is_auxiliary)
}

pub fn rule(name: &str) -> Option<&'static dyn AnyRule> {
    rules().iter().copied().find(|rule| rule.info().name == name)
}

/// Whether git medic writes this file as a report, which is never examined, committed or dirt.
pub fn is_report(path: &RepoPath) -> bool {
    (path.file_name().contains("_MEDIC_L") && path.parent().file_name() == "reports")
        || FORMATS.iter().any(|format| (format.is_report)(path))
}
