//! What a rule is, and the rules that hold for any format.
//!
//! A rule never touches the disk, the clock or git: what it needs of them is handed in.

pub mod changes;
pub mod cycles;
pub mod dependencies;
mod environment;
pub mod fields;
pub mod files;
pub mod folders;
pub mod frontmatter;
pub mod graph;
pub mod health;
pub mod ids;
pub mod names;
mod outcome;
pub mod paths;
pub mod restatements;
mod rule;
pub mod shipped;
pub mod statuses;
pub mod subtasks;
#[cfg(test)]
mod tests;

pub use self::environment::{Choices, Environment, NewId, Purpose, Setting, Side};
pub use self::outcome::Outcome;
pub use self::rule::{AnyRule, Context, Need, Rule};

/// In the order of repair: a fix may uncover work for a later rule, never for an earlier one.
pub const NEUTRAL: &[&dyn AnyRule] = &[
    &files::UNREADABLE_FILE,
    &files::CONFLICT_MARKERS,
    &files::ENCODING,
    &frontmatter::MALFORMED_FRONTMATTER,
    &statuses::STATUS_SPELLING,
    &statuses::UNKNOWN_STATUS,
    &fields::AMBIGUOUS_DATE,
    &fields::MISSING_DEFAULT,
    &fields::MISSING_CREATED_DATE,
    &fields::MISSING_FIELD,
    &changes::LOST_WORK,
    &changes::CHANGED_MEANING,
    &ids::DUPLICATE_ID,
    &ids::CHANGED_TARGET,
    &ids::ID_MISMATCH,
    &ids::DUPLICATE_TASK,
    &names::UNPORTABLE_NAME,
    &shipped::SHIPPED_BUT_OPEN,
    &restatements::CONFLICTING_ROWS,
    &restatements::DUPLICATE_ROW,
    &restatements::STATUS_MISMATCH,
    &folders::WRONG_FOLDER,
    &restatements::ORPHAN,
    &ids::ID_GAP,
    &dependencies::MISSING_DEPENDENCY,
    &dependencies::MISSING_PARENT,
    &dependencies::ARCHIVED_REFERENCE,
    &dependencies::AMBIGUOUS_REFERENCE,
    &dependencies::DEPENDENCY_CYCLE,
    &dependencies::DEAD_DEPENDENCY,
    &paths::STALE_PATH,
    &shipped::FINISHED_UNTICKED,
    &changes::UNFOUNDED_CLAIM,
    &subtasks::OPEN_SUBTASK,
    &subtasks::OWN_PARENT,
];
