//! A folder that the roadmap lacks hides behind its rival's entry, until one of them is renumbered.

use super::board::Board;
use super::pairing::Pairing;
use super::phases::Progress;
use super::roadmap::Roadmap;
use super::{MILESTONES, ROADMAP};
use crate::model::edit::{Edit, Withheld};
use crate::model::{Item, ItemId};
use crate::syntax::{Splice, markdown};

/// The heading that the phase needs under its new id, or why it cannot move yet.
pub fn heading(board: &Board, item: &Item, id: &ItemId) -> Result<Option<Edit>, Withheld> {
    let Some(n) = board.phase_at(&item.path) else { return Ok(None) };
    let (phase, roadmap) = (&board.phases[n], board.legible_roadmap());
    let lacks_heading = |n: usize| {
        let name = board.phases[n].folder.file_name();
        format!("{name} has no heading in {ROADMAP}; give it one")
    };
    require_clear_titles(board, &phase.id)?;
    if may_be_listed(board, n) {
        let mut rivals = board.folders_of(&phase.id).into_iter();
        let unlisted = rivals.find(|&rival| !may_be_listed(board, rival));
        return unlisted.map_or(Ok(None), |rival| Err(lacks_heading(rival)));
    }
    let has_shipped = board.history.exists
        || roadmap.is_some_and(|roadmap| roadmap.mentioned.has_in_range(&phase.id));
    if phase.plans.is_empty() {
        return Err(format!("{}, or merge the folders, as it has no plan", lacks_heading(n)));
    }
    if has_shipped && phase.count(Progress::Done) > 0 {
        return Err(format!("{}, or move it to {MILESTONES}/ if it has shipped", lacks_heading(n)));
    }
    let Some(roadmap @ Roadmap { path, document, .. }) = roadmap else { return Ok(None) };
    if has_milestones(roadmap) {
        return Err(format!("{}, under its milestone", lacks_heading(n)));
    }
    let blank = document.line_end_at(document.source().len());
    let heading = format!("{blank}### Phase {id}: {}", markdown::inline(&phase.slug, false));
    Edit::splice(path, document, vec![Splice::append_line(document, &heading)]).map(Some)
}

/// Refuses an entry that fits no one folder, if a folder could lose its heading or dependencies by that.
pub fn require_clear_titles(board: &Board, id: &ItemId) -> Result<(), Withheld> {
    let Some(roadmap) = board.legible_roadmap() else { return Ok(()) };
    let all = roadmap.entries.iter().zip(&board.pairings);
    let all = all.filter(|(entry, _)| entry.number.id == *id && entry.row().is_none());
    let headings = all.clone().filter(|(entry, _)| entry.fields().is_some()).count();
    let is_short = headings.max(all.clone().count() - headings) < board.folders_of(id).len();
    let waits = |entry| roadmap.dependencies(entry).is_some_and(|(runs, ..)| !runs.is_empty());
    let mut unclear = all.filter(|(_, pairing)| **pairing == Pairing::Unclear);
    match unclear.find(|(entry, _)| is_short || waits(entry)) {
        Some((entry, _)) => Err(format!(
            "it is not clear which folder {ROADMAP}:{} means; add that folder's name to the phase's titles",
            entry.line
        )),
        None => Ok(()),
    }
}

/// To GSD, a row alone declares no phase.
fn may_be_listed(board: &Board, n: usize) -> bool {
    let entries = board.legible_roadmap().into_iter().flat_map(|roadmap| &roadmap.entries);
    entries.zip(&board.pairings).any(|(entry, pairing)| {
        entry.number.id == board.phases[n].id
            && entry.row().is_none()
            && (*pairing == Pairing::Unclear || pairing.folder() == Some(n))
    })
}

/// Then the roadmap's end may belong to another milestone than the phase.
fn has_milestones(roadmap: &Roadmap) -> bool {
    let is_phase =
        |line: usize| roadmap.entries.binary_search_by_key(&line, |entry| entry.line).is_ok();
    let sections = roadmap
        .document
        .prose()
        .filter_map(|line| line.heading().filter(|_| !is_phase(line.number)));
    let mut words = sections
        .filter(|(depth, _)| *depth > 1)
        .flat_map(|(_, title)| title.text.split([' ', '(', '*']));
    words.any(|word| word.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric)))
}
