//! Level 1: whether the board is whole, readable and in step with itself.

mod bom;
mod claims;
mod goals;
mod identity;
mod inbox;
mod mcp;
mod order;
mod placeholders;
mod platforms;
mod schema;
mod structure;
mod subsystems;
mod sync;
mod values;

pub use claims::{has_expired, is_kept_waiting};
pub use identity::OUTDATED_VERSION;
pub use subsystems::spec_stub;

use super::Rule;
use crate::rules::{AnyRule, fields, files, folders, frontmatter, ids, restatements, statuses};

pub const RULES: &[&dyn AnyRule] = &[
    &structure::MISSING_FOLDER,
    &structure::MISSING_FILE,
    &files::UNREADABLE_FILE,
    &files::CONFLICT_MARKERS,
    &bom::BOM,
    &files::ENCODING,
    &frontmatter::MALFORMED_FRONTMATTER,
    &structure::MISSING_SECTION,
    &structure::MIXED_LAYOUT,
    &identity::MISSING_PROJECT_ID,
    &identity::INCOMPLETE_IDENTITY,
    &identity::INVALID_IDENTITY,
    &identity::PROJECT_NAME,
    &identity::OUTDATED_VERSION,
    &placeholders::UNFILLED_PROJECT_NAME,
    &placeholders::PLACEHOLDER,
    &schema::MALFORMED_SCHEMA,
    &schema::NEWER_SCHEMA,
    &statuses::STATUS_SPELLING,
    &values::VALUE_ALIAS,
    &statuses::UNKNOWN_STATUS,
    &fields::AMBIGUOUS_DATE,
    &values::INVALID_VALUE,
    &fields::MISSING_DEFAULT,
    &fields::MISSING_CREATED_DATE,
    &fields::MISSING_FIELD,
    &schema::OLD_SCHEMA,
    &goals::EMPTY_STUB,
    &ids::DUPLICATE_ID,
    &ids::ID_MISMATCH,
    &claims::EXPIRED_CLAIM,
    &claims::VERIFICATION_TIMEOUT,
    &restatements::CONFLICTING_ROWS,
    &restatements::DUPLICATE_ROW,
    &sync::UNKNOWN_MARKER,
    &restatements::STATUS_MISMATCH,
    &folders::WRONG_FOLDER,
    &sync::PHANTOM,
    &sync::ARCHIVED_BUT_OPEN,
    &restatements::ORPHAN,
    &ids::ID_GAP,
    &order::ID_ORDER,
    &subsystems::UNREGISTERED_SUBSYSTEM,
    &subsystems::MISSING_SUBSYSTEM_SPEC,
    &inbox::INBOX_CONFLICT,
    &platforms::STALE_PLATFORM_DOCS,
    &platforms::PARITY,
    &mcp::MALFORMED_MCP_CONFIG,
    &mcp::MCP_COUNT,
    &mcp::MCP_ELEVATED,
];

/// The rules whose fixes make a whole board out of an identity alone.
pub const SKELETON: [&Rule; 4] = [
    &structure::MISSING_FOLDER,
    &structure::MISSING_FILE,
    &bom::BOM,
    &placeholders::UNFILLED_PROJECT_NAME,
];

/// The rules whose findings mean that the board is not whole.
pub const STRUCTURAL: [&Rule; 3] =
    [&structure::MISSING_FOLDER, &structure::MISSING_FILE, &identity::MISSING_PROJECT_ID];
