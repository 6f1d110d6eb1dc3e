//! Level 2: whether the plan holds together. Only reports: no fix here changes the plan.

mod dependencies;

use super::Rule;

pub const RULES: &[&Rule] = &[&dependencies::MISSING_DEPENDENCY, &dependencies::DEPENDENCY_CYCLE];
