//! Sorts the files under `tasks/`, `bugs/` and `features/` into live records and archival ones.
//!
//! A draft, a README or a file in a historical folder is never a live record.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Layout, rows, vocabulary};
use crate::board::{Archived, Dialect, Kind, Ledger, Record, RecordId, Vocabulary, trusted};
use crate::path::RepoPath;
use crate::snapshot::{File, Snapshot};
use crate::syntax::markdown::Piece;
use crate::words::fold;

/// Folders whose files are copies or guests, whatever ids they carry.
const COPIES: [&str; 7] =
    ["backup", "backups", "bkup", "quarantine", "adopted", "imports", "imported"];
const WORK: [&str; 9] =
    ["active", "backlog", "blocked", "current", "doing", "planned", "review", "todo", "wip"];
const ARCHIVES: [&str; 3] = ["archive", "archived", "_archive"];

fn dialect(kind: Kind) -> Dialect {
    let required: &[_] = match kind {
        Kind::Task => &["id", "title", "type", "status", "priority", "created_date"],
        Kind::Bug => &["id", "title", "severity", "status"],
        Kind::Feature => &["id", "title", "status"],
    };
    Dialect {
        kind,
        prefix: None,
        required,
        parent_key: None,
        section_markers: &[],
        is_strict: false,
        archive_discards: false,
    }
}

#[derive(PartialEq)]
enum Place {
    Live,
    Drafts,
    Archive,
    Copies,
}

pub fn ledger(kind: Kind, layout: &Layout, snapshot: &Snapshot) -> Ledger {
    let vocabulary = vocabulary::read(kind, layout, snapshot);
    let dialect = Arc::new(dialect(kind));
    let (folder, index_path) = layout.places(kind);
    let archive = layout.folder.join("archive");

    let inside = snapshot
        .below(&folder)
        .map(|(path, file)| (path, file, place(kind, &vocabulary, &folder, path)));
    let outside = snapshot.below(&archive).map(|(path, file)| (path, file, Place::Archive));
    let files: Vec<_> = inside
        .chain(outside)
        .filter(|(path, _, place)| *place != Place::Drafts && path.has_extension("md"))
        .collect();
    let read_records = || -> Vec<_> {
        files
            .into_par_iter()
            .filter_map(|(path, file, place)| {
                Some((record(&dialect, &vocabulary, path, file)?, place))
            })
            .collect()
    };
    let read_index = || {
        trusted(snapshot, &index_path)
            .map(|document| rows::parse(kind, &vocabulary, &index_path, document))
    };
    let (index, found) = rayon::join(read_index, read_records);

    let (live, archived): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|(_, place)| *place == Place::Live);
    let records = live.into_iter().map(|(record, _)| record).collect();
    let mut ledger = Ledger::new(dialect, vocabulary, folder, (index_path, index), records);
    ledger.archived = archived
        .into_iter()
        .map(|(record, place)| Archived { record, is_copy: place == Place::Copies })
        .collect();
    ledger.retired = listed_in_archive(kind, snapshot, &archive);
    ledger
        .retired
        .extend(ledger.archived.iter().filter(|old| !old.is_copy).map(|old| old.record.id.clone()));
    ledger.is_in_use = snapshot.exists(&ledger.index_path) || !ledger.records.is_empty();
    ledger.blind_spot = snapshot.blind_spot(&ledger.folder);
    ledger
}

fn record(
    dialect: &Arc<Dialect>,
    vocabulary: &Vocabulary,
    path: &RepoPath,
    file: &File,
) -> Option<Record> {
    let kind = dialect.kind;
    let declared = || {
        let is_sample = ["readme", "template", "example"]
            .iter()
            .any(|word| fold(path.file_stem()).contains(word));
        let is_other_kind = Kind::ALL
            .into_iter()
            .any(|other| RecordId::in_file_name(other, path.file_name()).is_some());
        let is_beside_its_kind =
            path.ancestors().any(|folder| folder.file_name().starts_with(kind.name()));
        let id = file
            .document()
            .filter(|_| !is_sample && !is_other_kind && is_beside_its_kind)?
            .fields()?
            .text("id")?;
        RecordId::parse(kind, id)
    };
    let id = RecordId::in_file_name(kind, path.file_name()).or_else(declared)?;
    Some(Record::new(dialect, vocabulary, id, path, file))
}

fn place(kind: Kind, vocabulary: &Vocabulary, folder: &RepoPath, path: &RepoPath) -> Place {
    let Some((between, _)) = path.below(folder).and_then(|inside| inside.rsplit_once('/')) else {
        return Place::Live;
    };
    let is_any = |names: &[&str]| {
        between.split('/').any(|part| names.iter().any(|name| part.eq_ignore_ascii_case(name)))
    };
    // Some boards number their status folders: `65_qa_complete`.
    let first = between
        .split('/')
        .next()
        .unwrap_or_default()
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
    let is_status = WORK.contains(&first)
        || vocabulary.by_word(first).is_some()
        || vocabulary.terms.iter().any(|term| term.folders.iter().any(|name| name == first));
    match () {
        () if first == "inbox" => Place::Drafts,
        () if is_any(&COPIES) => Place::Copies,
        () if is_any(&ARCHIVES) => Place::Archive,
        // Features are grouped by area, under any name.
        () if is_status || kind == Kind::Feature => Place::Live,
        () => Place::Archive,
    }
}

/// The ids that open a cell or a bullet in `archive/archive_tasks_*.md` and its kin.
fn listed_in_archive(kind: Kind, snapshot: &Snapshot, archive: &RepoPath) -> HashSet<RecordId> {
    let prefix = format!("archive_{}", kind.name());
    let lists = snapshot.below(archive).filter(|(path, _)| path.file_name().starts_with(&prefix));
    let lines = lists.filter_map(|(_, file)| file.document()).flat_map(|document| document.prose());
    let id = |piece: Piece<'_>| {
        let text = piece.text.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        RecordId::leading(kind, piece.suffix(text)).map(|spelled| spelled.id)
    };
    lines
        .filter_map(|line| {
            line.cells().into_iter().flatten().take(2).chain(line.list_item()).find_map(id)
        })
        .collect()
}
