//! Decision records, as adr-tools and MADR write them: a numbered file for each, and perhaps an index.

mod board;
mod index;
mod numbering;
mod records;
mod supersession;

use include_dir::{Dir, include_dir};

use self::board::Board;
use self::records::DECISION;
use super::common::folders;
use super::{Claim, FormatSpec};
use crate::base::path::RepoPath;
use crate::model::snapshot::Snapshot;
use crate::rules::{Rule, ids, paths, restatements};

const FOLDERS: [&str; 9] = [
    "docs/adr",
    "doc/adr",
    "docs/adrs",
    "docs/decisions",
    "doc/decisions",
    "docs/architecture/decisions",
    "doc/architecture/decisions",
    "adr",
    "backlog/decisions",
];

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/adr");
static DRIFT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/drifted/adr");

pub static ADR: FormatSpec = FormatSpec {
    is_auxiliary: true,
    rules: &[&[
        &Rule { needs: &[], ..ids::ID_MISMATCH },
        &Rule { needs: &[], ..restatements::STATUS_MISMATCH },
        &Rule { needs: &[], ..restatements::ORPHAN },
        &Rule { needs: &[], ..paths::STALE_PATH },
        &supersession::BROKEN_SUPERSESSION,
    ]],
    folders: &FOLDERS,
    config: Some((".adr-dir", |project, file| {
        project.resolve(file.source().trim()).filter(|folder| folder != project)
    })),
    has_common_name: true,
    claim,
    inner_boards: |folder, snapshot| match is_usual(folder) {
        true => folders::subfolders(snapshot, folder)
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| records::in_name(&format!("{}.md", path.file_name())).is_none())
            .collect(),
        false => Vec::new(),
    },
    item_named: |name| Some(DECISION.subject(&records::in_name(name)?.id).key()),
    demo: (&[&SAMPLE, &DRIFT], "--fix duplicate-id"),
    ..FormatSpec::new("adr", "Decision records", |folder, snapshot| {
        Box::new(Board::read(folder, snapshot))
    })
};

fn is_usual(folder: &RepoPath) -> bool {
    FOLDERS.iter().any(|usual| format!("/{folder}").ends_with(&format!("/{usual}")))
}

/// Any folder may have numbered files, so one with another name needs a record that has a status.
fn claim(folder: &RepoPath, snapshot: &Snapshot) -> Option<Claim> {
    let mut files = records::files_in(folder, snapshot);
    let is_ours = match is_usual(folder) {
        // Backlog.md names its own decisions in another way.
        true if folder.parent().file_name() != "backlog" => {
            files.any(|(path, _)| path.file_name().contains(char::is_numeric))
        }
        true => files.any(|(path, _)| records::in_name(path.file_name()).is_some()),
        false => files.any(|(path, file)| {
            records::in_name(path.file_name()).is_some()
                && file.document().and_then(records::status).is_some()
        }),
    };
    is_ours.then_some(Claim::Possible)
}
