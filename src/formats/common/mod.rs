//! What several formats have in common: records that are a file or a folder, and rules.

pub mod checklist;
pub mod folders;
pub mod records;
pub mod rules;
