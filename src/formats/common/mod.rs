//! What several formats have in common: numbered ids, records that are a file or a folder, and rules.

pub mod checklist;
pub mod folders;
pub mod ids;
pub mod mentions;
mod numbering;
pub mod records;
pub mod rules;
