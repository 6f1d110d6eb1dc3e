//! Folders in `phases/` that share a number. A shipped one is archived, and any other renumbered.

use std::collections::{BTreeSet, HashMap};

use super::{Context, Rule};
use crate::base::path::RepoPath;
use crate::base::words::list;
use crate::formats::common::folder_paths::{Lead, Paths, starts_with_name};
use crate::formats::common::folders;
use crate::formats::gsd::board::Board;
use crate::formats::gsd::pairing::Fit;
use crate::formats::gsd::phases::{PHASE, Phase};
use crate::formats::gsd::{MILESTONES, PHASES, unlisted};
use crate::model::edit::{Edit, Safety, Withheld};
use crate::model::finding::{Fault, Remedy};
use crate::model::renumbering::FileLine;
use crate::model::{Board as _, ItemId, Location};
use crate::rules::{self, Environment, Outcome, ids};
use crate::syntax::Splice;
use crate::syntax::path_starts::way_in;

pub const DUPLICATE_ID: Rule =
    Rule { info: ids::DUPLICATE_ID.info, needs: ids::DUPLICATE_ID.needs, check: duplicate_id };

fn duplicate_id(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    if out.need(&board.scheme).is_none() {
        return;
    }
    ids::duplicates_in(&rules::Context { board, env }, board.phase_items(), out);
    for fault in &mut out.faults {
        let Some(subject) = fault.subject.clone() else { continue };
        let id = ItemId::new(&subject.id);
        let holders = board.folders_of(&id);
        if let Some(split) = planned_twice(board, env, &id) {
            *fault = Fault { parts: std::mem::take(&mut fault.parts), ..split };
            continue;
        }
        let mut shipped: Vec<_> = holders
            .iter()
            .filter_map(|&n| Some((shipped_with(board, n, &holders)?, &board.phases[n])))
            .collect();
        shipped.retain(|(_, phase)| !env.keep.iter().any(|path| path.is_within(&phase.folder)));
        shipped.sort_by_cached_key(|(version, _)| ItemId::new(version));
        shipped.truncate(holders.len().saturating_sub(1));
        if shipped.is_empty() {
            // No answer to the questions would help then.
            if !fault.questions.is_empty()
                && let Err(reason) = unlisted::require_clear_titles(board, &id)
            {
                (fault.questions, fault.advice) = Default::default();
                fault.remedy = Remedy::Withheld(reason);
            }
            continue;
        }
        // History knows a shipped phase by its number, so that has to stay.
        let names =
            list(holders.iter().map(|&n| format!("`{}`", board.phases[n].folder.file_name())));
        let moves = list(shipped.iter().map(|(version, phase)| {
            format!("{} shipped with {version}", phase.folder.file_name())
        }));
        let mut message = format!(
            "{subject} is held by {} folders: {names}; {moves}, and belongs in {MILESTONES}/",
            holders.len()
        );
        let mut left = BTreeSet::new();
        let edits = shipped
            .iter()
            .map(|(version, phase)| archive(board, phase, version, &mut left))
            .collect::<Result<Vec<_>, _>>();
        if !left.is_empty() {
            let lines = list(left.iter().map(|place| format!("{}:{}", place.path, place.line)));
            message += &format!("; paths that may be another project's stay, at {lines}");
        }
        let mut places = holders.iter().map(|&n| Location::line(&board.phases[n].anchor.0, 1));
        let archived = Fault::new(places.next().unwrap_or_default(), message)
            .about(subject)
            .aspect("shipped")
            .related(places);
        *fault = Fault { parts: std::mem::take(&mut fault.parts), ..archived }
            .fix(Safety::Review, edits.map(|edits| edits.concat()));
    }
}

/// Before a merge, both sides have a folder under the same heading, which a renumbering would take from one.
fn planned_twice(board: &Board, env: &Environment<'_>, id: &ItemId) -> Option<Fault> {
    let (incoming, ours) = (env.incoming?, board.phase_items().group(id)?.sole_item()?);
    let theirs = incoming.boards.iter().find(|other| *other.id() == board.id)?;
    let mut rivals = theirs.collection(PHASE)?.group(id)?.items();
    let rival = rivals.find(|rival| rival.title == ours.title)?;
    let [own, other] = [ours, rival].map(|item| item.home().file_name());
    let message = format!(
        "{} has the folder `{own}` here, and `{other}` on {}, under one title",
        ours.subject(),
        incoming.name
    );
    let reason =
        format!("they may be one phase; rename {own} to {other}, or give it a heading of its own");
    let fault = Fault::new(Location::line(&ours.path, 1), message).about(ours.subject());
    Some(fault.fix(Safety::Review, Err(reason)))
}

/// The version with which the phase at this position shipped, if an archived roadmap shows that.
fn shipped_with<'a>(board: &'a Board, n: usize, holders: &[usize]) -> Option<&'a str> {
    let (phase, source) =
        (&board.phases[n], board.legible_roadmap().map_or("", |roadmap| roadmap.source()));
    let key = |n: usize| {
        Some(
            &board.phase_items().items
                [board.phase_items().position_at(&board.phases[n].anchor.0)?]
            .folder
            .as_ref()?
            .key,
        )
    };
    let others = || holders.iter().copied().filter(|other| *other != n);
    let is_current = board.entries(n).any(|entry| !entry.is_folded && !entry.is_done(source));
    if is_current || others().any(|other| key(other) == key(n)) {
        return None;
    }
    let mut entries = board.history.entries(&phase.id);
    entries.retain(|(milestone, entry)| {
        let fit = Fit::of(&entry.title, &phase.slug);
        let is_best = others().all(|other| Fit::of(&entry.title, &board.phases[other].slug) < fit);
        fit.is_close()
            && is_best
            && (phase.is_executed() || entry.is_done(milestone.roadmap.source()))
    });
    let done = entries.iter().find(|(milestone, entry)| entry.is_done(milestone.roadmap.source()));
    Some(&done.or(entries.first())?.0.version)
}

/// Paths to the folder follow. `left` gets the lines of those that may lead to a namesake.
fn archive(
    board: &Board,
    phase: &Phase,
    version: &str,
    left: &mut BTreeSet<FileLine>,
) -> Result<Vec<Edit>, Withheld> {
    let (name, archive) = (phase.folder.file_name(), format!("{MILESTONES}/{version}-{PHASES}"));
    let new =
        board.id.folder.child(&format!("{archive}/{name}")).map_err(|error| error.message())?;
    let mut edits = folders::moved(&board.snapshot, &phase.folder, &new, str::to_owned)?;
    let mut splices = HashMap::<&RepoPath, Vec<Splice>>::new();
    for (path, file) in board.snapshot.files().filter(|(path, _)| board.protection(path).is_none())
    {
        let Some(document) = file.document() else { continue };
        let source = document.source();
        let paths = Paths::new(&board.snapshot, &board.phase_items().folder, path, document);
        for (at, _) in source.match_indices(&format!("{PHASES}/{name}")) {
            let end = at + PHASES.len() + 1;
            let way = way_in(&source[..end]);
            let is_whole = starts_with_name(&source[end..], name)
                && (way == "phases/" || way.ends_with("/phases/"));
            if !is_whole {
                continue;
            }
            match paths.lead_at(end, name) {
                Lead::Here => {
                    splices.entry(path).or_default().push(Splice::replace(at..end - 1, &archive));
                }
                Lead::OtherProject | Lead::Unknown => {
                    let line = Location::span(path, document, &(at..end)).line.unwrap_or(1);
                    left.insert(FileLine { path: path.clone(), line });
                }
                Lead::Elsewhere => {}
            }
        }
    }
    for (path, splices) in splices {
        edits.push(folders::rewritten(path, board.snapshot.trusted(path)?, splices)?);
    }
    Ok(edits)
}
