//! Sorts the files under `tasks/`, `bugs/` and `features/` into live records and archival ones.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{Kind, Ledger, Record, vocabulary};
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::formats::common::records;
use crate::formats::gald3r::Layout;
use crate::formats::gald3r::index::{self, Index};
use crate::model::snapshot::{File, Snapshot};
use crate::model::{self, Collection, ItemId, Vocabulary};
use crate::syntax::Piece;

/// Folders whose files are copies or guests, whatever ids they carry.
const COPIES: [&str; 7] =
    ["backup", "backups", "bkup", "quarantine", "adopted", "imports", "imported"];
const WORK: [&str; 9] =
    ["active", "backlog", "blocked", "current", "doing", "planned", "review", "todo", "wip"];
const ARCHIVES: [&str; 3] = ["archive", "archived", "_archive"];

#[derive(PartialEq)]
enum Place {
    Live,
    Drafts,
    Archive,
    Copies,
}

impl Ledger {
    pub fn read(kind: Kind, layout: &Layout, snapshot: &Snapshot) -> Self {
        let vocabulary = vocabulary::read(kind, layout, snapshot);
        let (folder, index_path) = layout.places(kind);
        let archive = layout.wherever(snapshot, "archive");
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
                    Some((record(kind, &vocabulary, path, file)?, place))
                })
                .collect()
        };
        let read_index = || {
            snapshot
                .trusted(&index_path)
                .map(|document| index::parse(kind, &vocabulary, &index_path, document))
        };
        let (index, found) = rayon::join(read_index, read_records);

        let (mut records, mut archived) = (Vec::new(), Vec::new());
        let mut retired = listed_in_archive(kind, snapshot, &archive);
        for (record, place) in found {
            // A backup or an import is not the record that a row with its id means.
            if place == Place::Archive {
                retired.insert(record.id.clone());
            }
            if place == Place::Live { records.push(record) } else { archived.push(record) }
        }

        let items = |records: &[Record]| records.iter().map(|record| record.item.clone()).collect();
        let listed = model::Index {
            path: index_path.clone(),
            exists: snapshot.exists(&index_path),
            listings: index.as_ref().map(Index::listings).map_err(Clone::clone),
            mentioned: index.iter().flat_map(|index| &index.mentions).cloned().collect(),
        };
        let mut collection = Collection::new(
            kind.into(),
            folder,
            Ok(vocabulary.clone()),
            items(&records),
            Some(listed),
        );
        collection.archived = items(&archived);
        collection.retired = retired;
        collection.blind_spot = snapshot.blind_spot(&collection.folder);
        collection.has_dependencies = kind == Kind::Task;
        Self {
            kind,
            vocabulary,
            index_path,
            index,
            records,
            archived,
            scheme: kind.scheme(),
            collection: collection.into(),
        }
    }
}

/// Its name gives the id where it can, so that a broken file never loses that.
fn record(kind: Kind, vocabulary: &Vocabulary, path: &RepoPath, file: &File) -> Option<Record> {
    let declared = || {
        let is_sample = ["readme", "template", "example"]
            .iter()
            .any(|word| fold(path.file_stem()).contains(word));
        let is_other_kind =
            Kind::ALL.into_iter().any(|other| other.id_in_file_name(path.file_name()).is_some());
        let is_beside_its_kind =
            path.ancestors().any(|folder| folder.file_name().starts_with(kind.name()));
        let id = file
            .document()
            .filter(|_| !is_sample && !is_other_kind && is_beside_its_kind)?
            .fields()?
            .text("id")?;
        kind.parse_id(id)
    };
    let named = kind.id_in_file_name(path.file_name());
    let mut item =
        records::read(kind.into(), named.clone().or_else(declared)?, path, file, vocabulary);
    item.different_ids =
        named.and_then(|id| records::different_ids(file, &id, |text| kind.parse_id(text)));
    if let (Kind::Task, Some(document)) = (kind, file.document()) {
        item.depends_on = records::references(document, "dependencies", dependency);
    }
    Some(Record { kind, item: item.into() })
}

/// `T98 (schema)` and `task099_export` open with an id; `2 servers` does not.
fn dependency(text: &str) -> Option<(Kind, ItemId)> {
    Kind::ALL.into_iter().find_map(|kind| {
        let spelled = kind.leading_id(Piece { text, start: 0 })?;
        let is_id = spelled.rest.text.is_empty()
            || (spelled.has_prefix && spelled.rest.skip(&[' ']).text.starts_with(['(', '_', ':']));
        is_id.then_some((kind, spelled.id))
    })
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
fn listed_in_archive(kind: Kind, snapshot: &Snapshot, archive: &RepoPath) -> HashSet<ItemId> {
    let prefix = format!("archive_{}", kind.name());
    let lists = snapshot.below(archive).filter(|(path, _)| path.file_name().starts_with(&prefix));
    let lines = lists.filter_map(|(_, file)| file.document()).flat_map(|document| document.prose());
    let id = |piece: Piece<'_>| {
        let text = piece.text.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        kind.leading_id(piece.suffix(text)).map(|spelled| spelled.id)
    };
    lines
        .filter_map(|line| {
            line.row()
                .into_iter()
                .flat_map(|row| row.cells)
                .take(2)
                .chain(line.list_item())
                .find_map(id)
        })
        .collect()
}
