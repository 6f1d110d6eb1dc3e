//! Level 1: whether the board is whole, readable and in step with itself.
//!
//! No safe fix here reopens finished work or rests on a guess.

mod claims;
mod encoding;
mod fields;
mod forms;
mod identity;
mod ids;
mod inbox;
mod mcp;
mod placeholders;
mod platforms;
mod readability;
mod rows;
mod schema;
mod status;
mod structure;
mod subsystems;
mod sync;
mod validated;
mod values;

pub use claims::{EXPIRED_CLAIM, VERIFICATION_TIMEOUT, has_expired, is_kept_waiting};
pub use platforms::STALE_PLATFORM_DOCS;
use serde::Serialize;
pub use subsystems::spec_stub;

use super::{Context, Rule, numbering};

pub const RULES: &[&Rule] = &[
    &structure::MISSING_FOLDER,
    &structure::MISSING_FILE,
    &readability::UNREADABLE_FILE,
    &readability::CONFLICT_MARKERS,
    &encoding::BOM,
    &encoding::ENCODING,
    &readability::MALFORMED_FRONTMATTER,
    &forms::MALFORMED_CONFIG,
    &forms::MISREAD_FORM,
    &forms::UNBALANCED_SECTION,
    &forms::STALE_PREFIX,
    &structure::MISSING_SECTION,
    &identity::MISSING_PROJECT_ID,
    &identity::INCOMPLETE_IDENTITY,
    &identity::INVALID_IDENTITY,
    &identity::PROJECT_NAME,
    &identity::OUTDATED_VERSION,
    &placeholders::UNFILLED_PROJECT_NAME,
    &placeholders::PLACEHOLDER,
    &schema::MALFORMED_SCHEMA,
    &schema::NEWER_SCHEMA,
    &values::STATUS_SPELLING,
    &values::VALUE_ALIAS,
    &values::UNKNOWN_STATUS,
    &values::AMBIGUOUS_DATE,
    &values::INVALID_VALUE,
    &fields::MISSING_DEFAULT,
    &fields::MISSING_CREATED_DATE,
    &fields::MISSING_FIELD,
    &schema::OLD_SCHEMA,
    &fields::EMPTY_STUB,
    &numbering::DUPLICATE_ID,
    &ids::ID_MISMATCH,
    &claims::EXPIRED_CLAIM,
    &claims::VERIFICATION_TIMEOUT,
    &rows::CONFLICTING_ROWS,
    &rows::DUPLICATE_ROW,
    &rows::UNKNOWN_MARKER,
    &status::STATUS_MISMATCH,
    &status::WRONG_FOLDER,
    &sync::PHANTOM,
    &sync::ARCHIVED_BUT_OPEN,
    &sync::ORPHAN,
    &numbering::ID_GAP,
    &ids::ID_ORDER,
    &subsystems::UNREGISTERED_SUBSYSTEM,
    &subsystems::MISSING_SUBSYSTEM_SPEC,
    &inbox::INBOX_CONFLICT,
    &platforms::STALE_PLATFORM_DOCS,
    &platforms::PARITY,
    &mcp::MALFORMED_MCP_CONFIG,
    &mcp::MCP_COUNT,
    &mcp::MCP_ELEVATED,
];

/// The rules that need nothing but records.
pub const ON_RECORDS: &[&Rule] = &[
    &readability::UNREADABLE_FILE,
    &readability::CONFLICT_MARKERS,
    &encoding::ENCODING,
    &readability::MALFORMED_FRONTMATTER,
    &forms::MALFORMED_CONFIG,
    &forms::MISREAD_FORM,
    &forms::UNBALANCED_SECTION,
    &forms::STALE_PREFIX,
    &values::STATUS_SPELLING,
    &values::UNKNOWN_STATUS,
    &values::AMBIGUOUS_DATE,
    &fields::MISSING_DEFAULT,
    &fields::MISSING_CREATED_DATE,
    &fields::MISSING_FIELD,
    &numbering::DUPLICATE_ID,
    &ids::ID_MISMATCH,
    &status::WRONG_FOLDER,
];

/// The rules whose fixes make a whole board out of an identity alone.
pub const SKELETON: [&Rule; 4] = [
    &structure::MISSING_FOLDER,
    &structure::MISSING_FILE,
    &encoding::BOM,
    &placeholders::UNFILLED_PROJECT_NAME,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Mode {
    /// A newer framework is installed.
    Upgrade,
    /// Something is missing or cannot be read.
    Repair,
    Maintain,
}

impl Mode {
    pub fn of(context: &Context<'_>) -> Self {
        let fires = |rule: &Rule| !rule.run(context).faults.is_empty();
        let structural = [
            &structure::MISSING_FOLDER,
            &structure::MISSING_FILE,
            &identity::MISSING_PROJECT_ID,
            &readability::UNREADABLE_FILE,
            &readability::CONFLICT_MARKERS,
            &readability::MALFORMED_FRONTMATTER,
        ];
        if fires(&identity::OUTDATED_VERSION) {
            Self::Upgrade
        } else if structural.into_iter().any(fires) {
            Self::Repair
        } else {
            Self::Maintain
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Upgrade => "UPGRADE",
            Self::Repair => "REPAIR",
            Self::Maintain => "MAINTAIN",
        }
    }
}
