//! Folders in `phases/` that share a number. A shipped one is archived, and any other renumbered.

use super::{Context, Rule};
use crate::base::words::list;
use crate::formats::common::folders;
use crate::formats::gsd::board::Board;
use crate::formats::gsd::pairing::Fit;
use crate::formats::gsd::phases::{PHASE, Phase};
use crate::formats::gsd::{MILESTONES, PHASES, unlisted};
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Remedy};
use crate::model::proof::Proof;
use crate::model::{ItemId, Location};
use crate::rules::{self, Environment, Outcome, ids};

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
        let mut items = board.phase_items().group(&id).into_iter().flat_map(|group| group.items());
        if items.any(|item| item.listed_as().is_some()) {
            continue;
        }
        let mut shipped: Vec<_> = holders
            .iter()
            .filter_map(|&n| Some((shipped_with(board, n, &holders)?, &board.phases[n])))
            .collect();
        shipped.retain(|(_, phase)| {
            !env.choices.keep.iter().any(|path| path.is_within(&phase.folder))
        });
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
        let message = format!(
            "{subject} is held by {} folders: {names}; {moves}, and belongs in {MILESTONES}/",
            holders.len()
        );
        let edits = shipped
            .iter()
            .map(|(version, phase)| archive(board, phase, version))
            .collect::<Result<Vec<_>, _>>();
        let mut places = holders.iter().map(|&n| Location::line(&board.phases[n].anchor.0, 1));
        let archived = Fault::new(places.next().unwrap_or_default(), message)
            .about(subject)
            .aspect("shipped")
            .related(places);
        *fault = Fault { parts: std::mem::take(&mut fault.parts), ..archived }
            .fix(Proof::Heuristic, edits.map(|edits| edits.concat()));
    }
}

/// Before a merge, both sides have a folder under the same heading, which a renumbering would take from one.
fn planned_twice(board: &Board, env: &Environment<'_>, id: &ItemId) -> Option<Fault> {
    let (incoming, ours) = (env.incoming?, board.phase_items().group(id)?.sole_item()?);
    let theirs = incoming.boards.iter().find(|other| other.id == board.id)?;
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
    Some(fault.withheld(reason))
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

fn archive(board: &Board, phase: &Phase, version: &str) -> Result<Vec<Edit>, Withheld> {
    let new = format!("{MILESTONES}/{version}-{PHASES}/{}", phase.folder.file_name());
    let new = board.id.folder.child(&new).map_err(|error| error.message())?;
    folders::moved(&board.snapshot, &phase.folder, &new, str::to_owned, false)
}
