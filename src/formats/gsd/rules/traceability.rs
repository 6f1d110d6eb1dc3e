//! The traceability table against the requirements above it, and against the roadmap.

use std::collections::{BTreeMap, HashSet};

use super::requirements::assignments;
use super::{Context, Rule};
use crate::base::words::some;
use crate::formats::common::rules as shared;
use crate::formats::gsd::board::Board;
use crate::formats::gsd::ids::Run;
use crate::formats::gsd::phases::PHASE;
use crate::formats::gsd::requirements::{self, Lists, Requirements, Trace};
use crate::formats::gsd::roadmap::Roadmap;
use crate::model::edit::Edit;
use crate::model::finding::Fault;
use crate::model::proof::Proof;
use crate::model::{ItemId, Location};
use crate::rules::Outcome;
use crate::syntax::Splice;

pub const STALE_ROW: Rule = Rule { info: shared::STALE_ROW, needs: &[], check: stale_row };

fn stale_row(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(file) = board.requirements.as_ref().and_then(|file| out.need(file)) else { return };
    without_requirement(file, out);
    if let Some(roadmap) = board.legible_roadmap() {
        under_other_phase(board, roadmap, file, out);
    }
}

fn without_requirement(file: &Requirements, out: &mut Outcome) {
    let outside = file.document.prose().filter(|line| !line.is_in_table());
    let known: HashSet<_> =
        outside.flat_map(|line| requirements::ids_in(line.piece())).map(|(id, _)| id).collect();
    // Where few have a box, the table itself declares them.
    let boxes =
        file.by_id.values().filter(|one| !one.boxes.is_empty() && !one.rows.is_empty()).count();
    let gone: Vec<_> = file
        .by_id
        .iter()
        .filter(|(id, one)| !known.contains(id) && one.rows.len() == 1 && one.bare_rows.is_empty())
        .collect();
    if gone.is_empty() || gone.len() >= boxes {
        return;
    }
    let rows: Vec<_> = gone.iter().map(|(_, one)| &one.rows[0]).collect();
    let ids = some(gone.iter().map(|(id, _)| id.as_str().to_uppercase()));
    let fault = Fault::new(
        Location::line(&file.path, rows[0].line),
        format!("the table has {ids}, which the file defines nowhere"),
    );
    let line_end = |row: &Trace| file.document.line_end_at(row.span.start.saturating_sub(1)).len();
    let removals = rows
        .iter()
        .map(|row| Splice::replace(row.span.start.saturating_sub(line_end(row))..row.span.end, ""));
    let edit = Edit::splice(&file.path, &file.document, removals.collect()).map(|edit| vec![edit]);
    out.add(fault.aspect("gone").fix(Proof::Heuristic, edit));
}

/// One fault for each pair of phases.
fn under_other_phase(board: &Board, roadmap: &Roadmap, file: &Requirements, out: &mut Outcome) {
    let Some(assigned) = assignments(roadmap) else { return };
    let mut moved = BTreeMap::<_, Vec<_>>::new();
    for (id, requirement) in &file.by_id {
        let rows =
            if requirement.rows.is_empty() { &requirement.bare_rows } else { &requirement.rows };
        let [Trace { phases, line, .. }] = &rows[..] else { continue };
        let [Run { first: stated, last: None }] = &phases[..] else { continue };
        let mut owners = Vec::from_iter(assigned.owners(id));
        if owners.contains(&&stated.id) || is_planned_in(board, &stated.id, id) {
            continue;
        }
        if owners.len() > 1 {
            owners.retain(|phase| is_planned_in(board, phase, id));
        }
        if let [owner] = owners[..] {
            moved.entry((&stated.id, owner)).or_default().push((id, *line, stated.span.clone()));
        }
    }
    for ((old, new), rows) in moved {
        let (ids, [old, subject]) = (
            some(rows.iter().map(|(id, ..)| id.as_str().to_uppercase())),
            [old, new].map(|id| PHASE.subject(id)),
        );
        let message = format!("the table gives {ids} to {old}, and the roadmap to {subject}");
        let (_, line, span) = &rows[0];
        let fault =
            Fault::new(Location::span_on_line(&file.path, &file.document, span, *line), message);
        let splices = rows
            .iter()
            .map(|(.., span)| Splice::replace(span.clone(), written_number(roadmap, new)));
        let edit =
            Edit::splice(&file.path, &file.document, splices.collect()).map(|edit| vec![edit]);
        out.add(fault.about(subject).aspect(old.key()).fix(Proof::Heuristic, edit));
    }
}

pub fn is_planned_in(board: &Board, phase: &ItemId, requirement: &ItemId) -> bool {
    let mut plans = board.folders_of(phase).into_iter().flat_map(|n| &board.phases[n].plans);
    plans.any(|plan| plan.takes_on(requirement))
}

fn written_number<'a>(roadmap: &'a Roadmap, id: &ItemId) -> &'a str {
    let entry = roadmap.entries.iter().find(|entry| entry.number.id == *id);
    entry.map_or("", |entry| roadmap.piece(&entry.number.span).text)
}

/// Requirements that the roadmap gives to a phase, and that the table lacks.
pub fn without_row(board: &Board, out: &mut Outcome) {
    let (Some(Ok(file)), Some(roadmap)) = (&board.requirements, board.legible_roadmap()) else {
        return;
    };
    let Some(last) = file.by_id.values().flat_map(|one| &one.rows).max_by_key(|trace| trace.line)
    else {
        return;
    };
    let Some(assigned) = assignments(roadmap) else { return };
    let columns = last.row.columns;
    // A row may stand for several.
    let table = Lists::of(file.document.rows().map(|(line, _)| line.text));
    let (mut missing, mut splices) = (Vec::new(), Vec::new());
    for (id, requirement) in
        file.by_id.iter().filter(|(_, one)| one.rows.is_empty() && one.bare_rows.is_empty())
    {
        let [(checkbox, line)] = &requirement.boxes[..] else { continue };
        let Some(phase) = assigned.owners(id).pop_first() else { continue };
        if table.has(id) {
            continue;
        }
        let rest = file.document.piece(&(checkbox.span.end..file.document.source().len()));
        let written = requirements::ids_in(rest)
            .next()
            .map_or("", |(_, span)| file.document.piece(&span).text);
        let cell = |n| match Some(n) {
            Some(0) => written.to_owned(),
            column if column == columns.phase => {
                format!("Phase {}", written_number(roadmap, phase))
            }
            column if column == columns.status => {
                if checkbox.is_open() { "Pending" } else { "Complete" }.into()
            }
            _ => "-".into(),
        };
        splices.push(Splice::insert_row(
            &file.document,
            last.span.end,
            (0..columns.width).map(cell),
        ));
        missing.push((written, *line));
    }
    let Some((_, line)) = missing.first() else { return };
    let message = format!(
        "the traceability table has no row for {}",
        some(missing.iter().map(|(name, _)| name))
    );
    let edit = Edit::splice(&file.path, &file.document, splices).map(|edit| vec![edit]);
    out.add(
        Fault::new(Location::line(&file.path, *line), message)
            .aspect("rows")
            .fix(Proof::Heuristic, edit),
    );
}
