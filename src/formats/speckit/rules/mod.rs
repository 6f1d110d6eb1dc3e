//! Spec Kit's own rules, and its versions of shared ones.

mod documents;
mod duplicates;
mod references;
mod tables;

use rayon::prelude::*;

use super::board::Board;
use super::features::Feature;
use crate::model::finding::RuleInfo;
use crate::rules::{self, AnyRule, Need, Outcome, paths};

type Rule = crate::rules::Rule<Board>;
type Context<'a> = crate::rules::Context<'a, Board>;

pub const RULES: &[&dyn AnyRule] = &[
    &duplicates::DUPLICATE_ID,
    &documents::WRONG_COUNT,
    &tables::STALE_ROW,
    &documents::MISSING_SPEC,
    &documents::SPLIT_BOARD,
    &references::UNKNOWN_REFERENCE,
    &documents::PLACEHOLDER,
    &references::MISSING_DEPENDENCY,
    &references::DEPENDENCY_CYCLE,
    &STALE_PATH,
];

const STALE_PATH: rules::Rule = rules::Rule {
    info: RuleInfo { level: 1, ..paths::STALE_PATH.info },
    needs: &[Need::Edits(super::SIGNPOSTS)],
    ..paths::STALE_PATH
};

/// Features have nothing to do with each other, so they are checked side by side.
fn each_feature(board: &Board, out: &mut Outcome, check: impl Fn(&Feature, &mut Outcome) + Sync) {
    let outcome = |feature| {
        let mut outcome = Outcome::default();
        check(feature, &mut outcome);
        outcome
    };
    for outcome in board.features.par_iter().map(outcome).collect::<Vec<_>>() {
        out.absorb(outcome);
    }
}
