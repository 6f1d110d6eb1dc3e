//! gald3r boards, under their present name and their earlier ones.

mod board;
pub mod commands;
mod curate;
mod heal;
mod index;
mod indexing;
mod init;
mod layout;
mod project;
mod records;
mod rules;
mod summary;
mod upgrade;

use include_dir::{Dir, include_dir};

use self::board::Board;
use self::layout::{Layout, NAMES};
use self::records::Kind;
pub use self::summary::Keys;
use super::{Claim, FormatSpec};
use crate::base::path::RepoPath;
use crate::model::snapshot::Snapshot;
use crate::rules::{Need, Setting};

/// After this many days, a platform's docs are overdue.
const CRAWL_MAX_AGE: Setting = Setting { key: "crawlmaxagedays", default: 7 };
/// After this many days, a peer's snapshot is stale.
const PEER_MAX_AGE: Setting = Setting { key: "peermaxagedays", default: 7 };

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/sick");

pub static GALD3R: FormatSpec = FormatSpec {
    provides: &[
        Need::Paths,
        Need::Tasks,
        Need::Frontmatter,
        Need::StatusWords,
        Need::StatusFolders,
        Need::Cancellation,
        Need::Dependencies,
        Need::Index,
    ],
    rules: rules::ALL,
    settings: &[&CRAWL_MAX_AGE, &PEER_MAX_AGE],
    folders: &NAMES,
    former_folders: &[".fstrent_tasks", ".fstrent_spec_tasks"],
    markers: &[".identity", "TASKS.md"],
    claim,
    roots: |folder| Layout::new(folder.clone()).roots(),
    interest: layout::interest,
    item_named: records::file_key,
    identity: |folder| {
        Some(Layout::new(folder.clone()))
            .filter(Layout::has_structure)
            .map(|layout| layout.identity())
    },
    is_report: layout::is_report,
    overview: Some(layout::BACKLOG),
    demo: (&[&SAMPLE], ""),
    ..FormatSpec::new("gald3r", "gald3r", |folder, snapshot| {
        Box::new(Board::read(Layout::of(folder.clone(), &snapshot), snapshot))
    })
};

fn claim(folder: &RepoPath, snapshot: &Snapshot) -> Option<Claim> {
    if NAMES.contains(&folder.file_name()) {
        return Some(Claim::Certain);
    }
    let layout = Layout::of(folder.clone(), snapshot);
    let has_index = Kind::ALL.iter().any(|kind| snapshot.exists(&layout.places(*kind).1));
    let is_unreadable = snapshot.file(folder).is_some();
    (has_index || is_unreadable || layout.first_record(snapshot).is_some())
        .then_some(Claim::Possible)
}

/// Each line that the readers of indexes take for a row lies within the text.
#[cfg(any(test, fuzzing))]
pub fn exercise(document: &std::sync::Arc<crate::syntax::Document>) {
    for kind in Kind::ALL {
        for row in &index::read(kind, &RepoPath::root().join("TASKS.md"), document).rows {
            assert!([&row.digits, &row.title].iter().all(|span| {
                document.source().get((*span).clone()).is_some()
                    && span.start >= row.span.start
                    && span.end <= row.span.end
            }));
        }
    }
}
