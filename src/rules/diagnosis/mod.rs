//! Level 2: whether the plan holds together. Never runs while the inbox has an open conflict,
//! except in a hook.

mod dependencies;

use super::Rule;

pub const RULES: &[&Rule] = &[&dependencies::MISSING_DEPENDENCY, &dependencies::DEPENDENCY_CYCLE];
