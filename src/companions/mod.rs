//! The four commands that check what agents do, which need no board, and the hook that speaks to an
//! agent. They share findings, series and the transaction with the boards' rules.

pub mod context;
pub mod grid;
pub mod harden;
mod judging;
pub mod scope;

pub use judging::{Judge, Judgement};

use crate::model::finding::RuleInfo;

pub fn rules() -> impl Iterator<Item = &'static RuleInfo> {
    [&harden::RULES[..], &scope::RULES, &grid::RULES, &context::RULES]
        .into_iter()
        .flatten()
        .copied()
}
