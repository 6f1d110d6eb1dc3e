//! A phase's box, heading and row against each other.

use std::collections::BTreeMap;

use super::rows::{self, Spelling};
use super::{Context, Listed, Slot, statement};
use crate::base::words::quote;
use crate::formats::gsd::board::Board;
use crate::formats::gsd::pairing::Fit;
use crate::formats::gsd::phases::{PHASE, Progress};
use crate::formats::gsd::progress::Stage;
use crate::formats::gsd::roadmap::{Form, PhaseEntry, Roadmap};
use crate::model::ItemId;
use crate::model::edit::Edit;
use crate::model::finding::Fault;
use crate::rules::Outcome;
use crate::rules::restatements::direction::{Lag, Step};
use crate::syntax::Splice;

/// More entries of one number than this are not compared.
const MAX_COMPARED: usize = 20;

/// The entries that are not folded away, each with its position.
fn by_number(roadmap: &Roadmap) -> BTreeMap<&ItemId, Vec<(usize, &PhaseEntry)>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (n, entry) in roadmap.entries.iter().enumerate().filter(|(_, entry)| !entry.is_folded) {
        all.entry(&entry.number.id).or_default().push((n, entry));
    }
    all
}

fn are_unrelated(one: &PhaseEntry, other: &PhaseEntry) -> bool {
    !one.title.is_empty()
        && !other.title.is_empty()
        && Fit::of(&one.title, &other.title) == Fit::NONE
}

/// Boxes and headings that give one number to phases whose titles share no word.
pub fn shared_numbers(board: &Board, roadmap: &Roadmap, out: &mut Outcome) {
    for (id, entries) in by_number(roadmap) {
        let declares = |entry: &&PhaseEntry| {
            entry.fields().map_or(entry.row().is_none(), |fields| fields.has_colon)
                && !board.history.has_shipped(entry)
        };
        let entries: Vec<_> = entries
            .into_iter()
            .map(|(_, entry)| entry)
            .filter(declares)
            .take(MAX_COMPARED)
            .collect();
        // Two headings, or two folders, have a finding already.
        if entries.iter().filter(|entry| entry.fields().is_some()).count() > 1
            || board.folders_of(id).len() > 1
        {
            continue;
        }
        let Some((first, others)) = entries.split_first() else { continue };
        let Some(other) = others.iter().find(|other| are_unrelated(first, other)) else { continue };
        let subject = PHASE.subject(id);
        let message = format!(
            "{subject} is {} on line {}, and {} here",
            quote(&first.title),
            first.line,
            quote(&other.title)
        );
        let fault = Fault::new(roadmap.location(&other.number.span, other.line), message);
        out.add(fault.about(subject).related([roadmap.location(&first.number.span, first.line)]));
    }
}

/// An open row under a ticked box, or the reverse, where no verification settles it.
pub fn disagreements<'a>(
    &Context { board, env }: &Context<'a>,
    all: &[Listed<'a>],
) -> Vec<Lag<'a>> {
    let Some(roadmap) = board.legible_roadmap() else { return Vec::new() };
    let (source, spelling, mut lags) = (roadmap.source(), Spelling::in_roadmap(board), Vec::new());
    let listed: BTreeMap<_, _> = all.iter().map(|one| (one.entry.line, one)).collect();
    for (id, entries) in by_number(roadmap) {
        let marks: Vec<_> =
            entries.into_iter().filter(|(_, entry)| entry.fields().is_none()).collect();
        let [(m, one), (n, other)] = marks[..] else { continue };
        let ((n, open), done) =
            if one.is_done(source) { ((n, other), one) } else { ((m, one), other) };
        let (listed, has_folder) = (listed.get(&open.line), board.pairings[n].folder().is_some());
        // The files speak for themselves where they show open work, or a complete phase.
        let is_settled = listed.map_or(has_folder, |Listed { phase, position, .. }| {
            board.is_complete(*position)
                || phase.count(Progress::Done) < phase.total()
                || phase.has_gaps
        });
        if !done.is_done(source) || open.is_done(source) || is_settled || are_unrelated(one, other)
        {
            continue;
        }
        let (span, what, splices) = match (&open.form, &done.form) {
            (Form::Box(checkbox), Form::Row(_)) if checkbox.is_open() => (
                checkbox.span.clone(),
                "its row is complete, and its box is still open",
                vec![checkbox.tick()],
            ),
            (Form::Row(row), Form::Box(_)) if !row.is_shifted(source) => {
                let Some(cell) = row.cell(source, row.columns.status) else { continue };
                let count = row.count(source);
                let lags = listed
                    .zip(count.as_ref())
                    .is_some_and(|(one, count)| count.done < one.phase.count(Progress::Done));
                if lags || !Stage::of(cell.text).is_under_way() {
                    continue;
                }
                let mut splices = match listed {
                    Some(listed) => spelling.advance(listed, row, true, env),
                    None => vec![rows::set(source, cell, spelling.complete)],
                };
                // A phase that was built without plans has only its summaries to count.
                let summaries = listed
                    .filter(|one| one.phase.plans.is_empty())
                    .map_or(0, |one| one.phase.stray_summaries.len());
                if let Some(count) = count.filter(|count| count.total.is_none() && summaries > 0) {
                    splices.push(Splice::replace(
                        count.done_span.start..count.total_span.end,
                        format!("{summaries}/{summaries}"),
                    ));
                }
                (cell.span(), "its box is ticked, and its row is still open", splices)
            }
            _ => continue,
        };
        let subject = PHASE.subject(id);
        let fault = Fault::new(roadmap.location(&span, open.line), format!("{subject}: {what}"));
        let aspect = if open.row().is_some() { "row" } else { "box" };
        lags.push(Lag {
            fault: fault
                .about(subject)
                .aspect(aspect)
                .related([roadmap.location(&done.number.span, done.line)]),
            statements: vec![statement(roadmap, open, Slot::Phase)],
            records: listed.into_iter().flat_map(|one| one.phase.records()).collect(),
            step: Step::Forward,
            is_same_item: false,
            edits: Edit::splice(&roadmap.path, &roadmap.document, splices).map(|edit| vec![edit]),
        });
    }
    lags
}
