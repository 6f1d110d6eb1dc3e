//! Turns approved moves into a series. One move that cannot be made refuses them all.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;

use serde::Deserialize;

use super::{FOLDERS, diagram};
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::project::subsystems::Subsystems;
use crate::model::edit::{Edit, Move};
use crate::model::snapshot::Snapshot;
use crate::references::{Moves, Scene};
use crate::series::{self, Series};

const MOVES: [&str; 3] = [
    "curate",
    "Move features and subsystem specs",
    "These are the moves that the curation proposal lists, with the references to them.",
];
const LINKS: [&str; 3] = [
    "curate-links",
    "Mend the links in the moved files",
    "A commit of its own leaves the moves as exact renames, which git can follow.",
];
const DIAGRAM: [&str; 3] = [
    "curate-diagram",
    "Regenerate the subsystem diagram",
    "It shows each spec in its folder, with its dependencies.",
];

/// The part of a proposal that a person has filled in.
#[derive(Deserialize)]
pub struct Approved {
    #[serde(rename = "schemaVersion")]
    schema_version: Option<u32>,
    #[serde(default, alias = "Moves")]
    moves: Vec<Written>,
}

#[derive(Deserialize)]
struct Written {
    #[serde(alias = "source", alias = "From")]
    from: String,
    #[serde(alias = "target", alias = "To")]
    to: String,
}

pub struct Curation {
    pub series: Series,
    /// Files that name a moved path, and are not ours to rewrite.
    pub unpatched: Vec<RepoPath>,
}

impl Approved {
    pub fn of<'a>(moves: impl Iterator<Item = &'a Move>) -> Self {
        let written =
            |step: &Move| Written { from: step.from.to_string(), to: step.to.to_string() };
        Self { schema_version: None, moves: moves.map(written).collect() }
    }

    /// `name` says which file it is.
    pub fn parse(json: &str, name: impl Display) -> Result<Self> {
        let approved: Self = serde_json::from_str(json)
            .invalid(format_args!("{name} is not a curation proposal"))?;
        if let Some(version @ 2..) = approved.schema_version {
            return Err(Error::input(format!(
                "{name} has schemaVersion {version}, and this git medic reads 1"
            )));
        }
        if approved.moves.is_empty() {
            return Err(Error::input(format!("`moves` is empty in {name}"))
                .hint("copy the entries of `suggested_moves` that you approve into `moves`"));
        }
        Ok(approved)
    }
}

pub fn plan(board: &Board, approved: &Approved) -> Result<Curation> {
    if board.is_marker_only() {
        return Err(Error::refused("this workspace member's board is only a marker")
            .hint("curate in the controlling project"));
    }
    let (moves, mut edits) = checked(board, approved)?;
    let withheld =
        |reason: String| Error::input(format!("the references cannot be rewritten: {reason}"));
    let unpatched = unpatched(board, &moves);
    let (scene, destinations) = (scene(board), Moves::of(&edits));
    let mut relinked = Vec::new();
    for reference in scene.references(&Vec::from_iter(&edits)) {
        let (path, new) = (&reference.place.path, destinations.destination(&reference.place.path));
        if new == *path && !is_patched(board, path) {
            continue;
        }
        let document = board.trusted(path).map_err(withheld)?;
        let Some(fix) = scene.fix(&reference).transpose().map_err(withheld)? else { continue };
        let splices = fix.edits().iter().flat_map(Edit::splices).cloned().collect();
        let edit = Edit::rewrite(&new, document, splices).map_err(withheld)?;
        if new == *path { &mut edits } else { &mut relinked }.push(edit);
    }
    let mut series = Series::new(vec![board.layout.folder.clone()]);
    let (patch, moved) = series::make(&board.snapshot, edits)?;
    series.push(MOVES, patch);
    let (patch, linked) = series::make(&moved, relinked)?;
    series.push(LINKS, patch);

    let edit = diagram::edit(&board.layout, &linked, &Subsystems::read(&board.layout, &linked));
    let (patch, _) = series::make(&linked, edit.map_err(Error::input)?.into_iter().collect())?;
    series.push(DIAGRAM, patch);
    series.patches.iter_mut().skip(1).for_each(|patch| patch.needs.push(MOVES[0].into()));
    Ok(Curation { series, unpatched })
}

fn is_patched(board: &Board, path: &RepoPath) -> bool {
    let is_task = path.is_within(&board.tasks.folder) && path.has_extension("md");
    *path == board.features.index_path
        || *path == board.subsystems.path
        || (is_task && !board.has_database())
}

fn scene(board: &Board) -> Scene<'_> {
    Scene { snapshot: &board.snapshot, boards: vec![board], opt_ins: &[] }
}

/// The board's other files that name a source of `moves`.
pub fn unpatched(board: &Board, moves: &[Move]) -> Vec<RepoPath> {
    let renames = moves
        .iter()
        .filter_map(|step| Edit::rename(&board.snapshot, &step.from, step.to.clone()).ok());
    let (scene, renames) = (scene(board), Vec::from_iter(renames));
    let mut references = scene.references(&Vec::from_iter(&renames));
    references.retain(|reference| {
        let path = &reference.place.path;
        let follows = is_patched(board, path) || moves.iter().any(|step| step.from == *path);
        board.layout.is_examined(path) && !follows
    });
    Vec::from_iter(
        references.into_iter().map(|reference| reference.place.path).collect::<BTreeSet<_>>(),
    )
}

/// Each move with its rename, or else an error that lists every one that is wrong.
fn checked(board: &Board, approved: &Approved) -> Result<(Vec<Move>, Vec<Edit>)> {
    let (mut moves, mut edits, mut wrong) = (Vec::<Move>::new(), Vec::new(), Vec::new());
    let mut named = HashSet::new();
    for Written { from, to } in &approved.moves {
        let mut check = || {
            let (from, to) = (allowed(board, from)?, allowed(board, to)?);
            board.trusted(&from).map_err(|reason| {
                if board.snapshot.exists(&from) && board.snapshot.file(&from).is_none() {
                    format!("{from} is a folder; list its files")
                } else {
                    reason
                }
            })?;
            if let Some(twin) = board.snapshot.twin_in_case(&to) {
                return Err(format!("{twin} exists already"));
            }
            if let Some(repeat) =
                [&from, &to].into_iter().find(|path| !named.insert(path.as_str().to_lowercase()))
            {
                return Err(format!("{repeat} is in two moves"));
            }
            if !to.has_extension("md")
                || moves.iter().any(|other| other.to.is_within(&to) || to.is_within(&other.to))
            {
                return Err(format!("{to} is not the name of a Markdown file"));
            }
            if !stays_on_board(board, &from, &to) {
                return Err(format!(
                    "at {to}, {} would no longer be on the live board",
                    from.file_name()
                ));
            }
            board.objection(&from).map_or(Ok(()), |reason| Err(format!("{from}: {reason}")))?;
            edits.push(Edit::rename(&board.snapshot, &from, to.clone())?);
            moves.push(Move { from, to });
            Ok(())
        };
        wrong.extend(check().err());
    }
    if wrong.is_empty() {
        Ok((moves, edits))
    } else {
        Err(Error::input("the proposal lists moves that cannot be made").details(wrong))
    }
}

/// Whether the file is the same record or spec at its new place.
pub fn stays_on_board(board: &Board, from: &RepoPath, to: &RepoPath) -> bool {
    let alone = Snapshot::default().with([(to.clone(), board.snapshot.file(from).cloned())]);
    let after = Board::read(board.layout.clone(), alone).subject_at(to);
    board.subject_at(from).is_none_or(|before| {
        after.is_some_and(|after| {
            after == before || (after.kind == before.kind && board.record_at(from).is_none())
        })
    })
}

fn allowed(board: &Board, written: &str) -> Result<RepoPath, String> {
    let folders = FOLDERS.map(|name| board.layout.path(name));
    let path = RepoPath::new(written.replace('\\', "/").trim_start_matches("./")).ok();
    path.filter(|path| {
        folders.iter().any(|folder| path.below(folder).is_some())
            && !written.contains(char::is_control)
    })
    .ok_or_else(|| format!("`{written}` is outside {}/ and {}/", folders[0], folders[1]))
}
