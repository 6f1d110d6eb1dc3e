//! Every rule's description, whether of a board or of a companion. Never runs one.

use crate::finding::RuleInfo;
use crate::{context, grid, harden, rules, scope};

pub fn all() -> impl Iterator<Item = &'static RuleInfo> {
    let companions = [&harden::RULES[..], &scope::RULES, &grid::RULES, &context::RULES];
    rules::all().map(|rule| &rule.info).chain(companions.into_iter().flatten().copied())
}

pub fn find(name: &str) -> Option<&'static RuleInfo> {
    all().find(|rule| rule.name == name)
}
