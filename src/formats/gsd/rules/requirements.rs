//! Requirements that lag behind their phase, and those that a phase cites in vain.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::rows::{self, Spelling};
use super::traceability::is_planned_in;
use super::{Context, Listed, roadmap};
use crate::formats::gsd::REQUIREMENTS;
use crate::formats::gsd::board::Board;
use crate::formats::gsd::frontmatter;
use crate::formats::gsd::phases::{PHASE, Progress};
use crate::formats::gsd::progress::Stage;
use crate::formats::gsd::requirements::{self, Lists, Requirement, Requirements, Trace};
use crate::formats::gsd::roadmap::Roadmap;
use crate::model::edit::Edit;
use crate::model::entry::REQUIREMENT;
use crate::model::finding::{BlindSpot, Fault};
use crate::model::{ItemId, Location};
use crate::rules::Outcome;
use crate::rules::restatements::direction::{Direction, Lag, Statement, Step, Value};
use crate::syntax::{Document, Piece};

/// A phase can pass without meeting each requirement, so a fix is safe only if a summary lists it as completed.
pub fn statuses<'a>(
    context @ &Context { board, .. }: &Context<'a>,
    listed: &[Listed<'a>],
    out: &mut Outcome,
) {
    let Some(file) = board.requirements.as_ref().and_then(|file| out.need(file)) else { return };
    let source = file.document.source();
    let mut current = HashMap::<_, Vec<_>>::new();
    for one in listed.iter().filter(|one| !one.entry.is_folded) {
        current.entry(&one.phase.id).or_default().push(one);
    }
    let all_are = |trace: &Trace, test: &dyn Fn(&Listed<'a>) -> bool| {
        let passes =
            |id| current.get(id).is_some_and(|all| all.iter().all(|one| one.is_sure && test(one)));
        !trace.phases.is_empty()
            && trace.phases.iter().all(|run| run.last.is_none() && passes(&run.first.id))
    };
    // It asks history and may read files, so once is enough.
    let complete = LazyCell::new(|| {
        let complete = listed.iter().filter(|one| one.is_complete(context));
        complete.map(|one| one.position).collect::<HashSet<_>>()
    });
    let is_delivered = |trace: &Trace| all_are(trace, &|one| complete.contains(&one.position));
    let completed = LazyCell::new(|| {
        let plans = listed.iter().flat_map(|one| &one.phase.plans);
        let summaries = plans.filter_map(|plan| plan.summary.as_ref());
        Lists::owned(summaries.flat_map(|path| {
            completed_in(board.snapshot.document(path)).map(move |text| (path, text))
        }))
    });
    let summaries = |trace: &Trace, id: &ItemId| {
        let completing = completed.owners(id);
        let phases = trace.phases.iter().filter_map(|run| current.get(&run.first.id)?.first());
        let summaries =
            phases.flat_map(|one| &one.phase.plans).filter_map(|plan| plan.summary.as_ref());
        summaries.filter(|path| completing.contains(path)).collect::<Vec<_>>()
    };
    let is_built = |trace: &Trace, id: &ItemId| {
        let has_work_left = |one: &Listed<'_>| {
            let mut open = one
                .phase
                .plans
                .iter()
                .filter(|plan| !matches!(plan.progress, Progress::Done | Progress::Superseded));
            one.phase.has_gaps || one.phase.has_blocker || open.any(|plan| plan.takes_on(id))
        };
        all_are(trace, &|one| !has_work_left(one)) && !summaries(trace, id).is_empty()
    };
    let is_ticked_off = |trace: &Trace| {
        all_are(trace, &|one| {
            one.phase.is_executed() && one.phase.verifications.is_empty() && one.is_finished()
        })
    };
    let mut lags = Vec::new();
    let status = |trace: &Trace| trace.row.cell(source, trace.row.columns.status);
    let spelling = Spelling::of(
        file.by_id.values().flat_map(|one| &one.rows).filter_map(|trace| Some(status(trace)?.text)),
    );
    let assigned = board.legible_roadmap().and_then(assignments);
    if let Some(line) = file.unknown_row
        && file.by_id.values().all(|one| one.rows.is_empty())
    {
        out.skip(format!("the table at {}:{line} has no `Phase` and `Status` columns", file.path));
    }
    for (id, requirement) in &file.by_id {
        let ([trace], [] | [_]) = (&requirement.rows[..], &requirement.boxes[..]) else {
            if requirement.rows.len() > 1 || requirement.boxes.len() > 1 {
                out.skip(format!("{} lists {} several times", file.path, REQUIREMENT.subject(id)));
            }
            continue;
        };
        let Some(cell) = status(trace) else { continue };
        let (stage, checkbox) = (Stage::of(cell.text), requirement.boxes.first());
        let is_ticked = checkbox.and_then(|(checkbox, _)| checkbox.is_ticked);
        let what = match (stage, is_ticked) {
            (Stage::Complete, Some(false)) => "its box is open",
            (Stage::NotStarted | Stage::Started | Stage::Held, Some(true)) => "its box is ticked",
            (Stage::NotStarted | Stage::Started, _) if is_delivered(trace) => {
                "its phase is complete"
            }
            (Stage::NotStarted | Stage::Started, _) if is_built(trace, id) => {
                "a summary lists it as completed"
            }
            (Stage::NotStarted | Stage::Started, _) if is_ticked_off(trace) => {
                "its phase is executed, and complete in the roadmap"
            }
            (Stage::Unknown, _) if is_ticked != Some(true) && is_delivered(trace) => {
                out.skip(format!("the status at {}:{} is not a known word", file.path, trace.line));
                continue;
            }
            _ => continue,
        };
        let subject = REQUIREMENT.subject(id);
        let location = Location::span_on_line(&file.path, &file.document, &cell.span(), trace.line);
        let fault =
            Fault::new(location, format!("the row of {subject} says `{}`, and {what}", cell.text))
                .about(subject);
        let fault = fault.related(checkbox.map(|(_, line)| Location::line(&file.path, *line)));
        let mut splices = Vec::from_iter(
            checkbox
                .filter(|(checkbox, _)| checkbox.is_open())
                .map(|(checkbox, _)| checkbox.tick()),
        );
        if stage.is_under_way() {
            splices.push(rows::set(source, cell, spelling.complete));
        }
        let rests_on_phase = stage != Stage::Complete && is_ticked != Some(true);
        let stranger = trace.phases.iter().map(|run| &run.first.id).find(|phase| {
            rests_on_phase && !takes_on(board, assigned.as_ref(), phase, (id, trace))
        });
        let edit = match stranger {
            Some(phase) => Err(format!(
                "the roadmap's `Requirements` lines do not give it to {} alone, so the row may be out of date; \
                 correct the row or those lines",
                PHASE.subject(phase)
            )),
            None => Edit::splice(&file.path, &file.document, splices).map(|edit| vec![edit]),
        };
        if stage == Stage::Held {
            out.add(fault);
            continue;
        }
        let records = summaries(trace, id);
        lags.push(Lag {
            fault,
            statements: vec![statement(source, id, requirement)],
            is_same_item: is_delivered(trace) && !records.is_empty(),
            records,
            step: Step::Forward,
            edits: edit,
        });
    }
    let statements = |version: &Arc<Document>| {
        let file = Requirements::read(&file.path, version);
        file.by_id
            .iter()
            .map(|(id, requirement)| statement(version.source(), id, requirement))
            .collect()
    };
    let status = |version: &Document| frontmatter::status(version).unwrap_or_default();
    let direction = Direction {
        env: context.env,
        snapshot: &board.snapshot,
        index: &file.path,
        statements: &statements,
        status: &status,
    };
    out.faults.extend(direction.settle(lags));
}

fn statement(source: &str, id: &ItemId, requirement: &Requirement) -> Statement {
    let ticks = requirement.boxes.iter().filter(|(checkbox, _)| !checkbox.is_open()).count();
    let rows = requirement
        .rows
        .iter()
        .filter(|trace| trace.row.stage(source) == Some(Stage::Complete))
        .count();
    let value = Value { done: ticks + rows, word: String::new() };
    Statement { id: id.clone(), title: String::new(), slot: String::new(), value }
}

fn completed_in(summary: Option<&Document>) -> impl Iterator<Item = &str> {
    let lists = summary.and_then(Document::fields).into_iter().flat_map(|fields| {
        ["requirements-completed", "requirements_completed"].map(|key| fields.texts(key))
    });
    // A remark, as in `LOG-01 (partial)`, may take it back.
    lists.flatten().filter(|text| !text.contains(' '))
}

/// Whether the requirement is this phase's, and of no phase outside its row: by the roadmap, or else by
/// the plans' frontmatter. Where the roadmap assigns none, the row is all there is to go by.
fn takes_on(
    board: &Board,
    assigned: Option<&Lists<&ItemId>>,
    phase: &ItemId,
    (requirement, trace): (&ItemId, &Trace),
) -> bool {
    let Some(assigned) = assigned else { return true };
    let owners = assigned.owners(requirement);
    if owners.iter().any(|id| trace.phases.iter().all(|run| run.first.id != **id)) {
        return false;
    }
    owners.contains(phase) || is_planned_in(board, phase, requirement)
}

/// The `Requirements` lines of the present milestone's phases, if there are any.
pub fn assignments(roadmap: &Roadmap) -> Option<Lists<&ItemId>> {
    let current = roadmap.entries.iter().filter(|entry| !entry.is_folded);
    let lines = current.filter_map(|entry| {
        let field = entry.fields()?.requirements.as_ref()?;
        // A remark in brackets assigns nothing: `LOG-01 (LOG-02 is deferred)`.
        let parts = roadmap.piece(&field.value).text.split(')');
        Some((&entry.number.id, String::from_iter(parts.filter_map(|part| part.split('(').next()))))
    });
    let lines: Vec<_> = lines.collect();
    (!lines.is_empty()).then(|| Lists::owned(lines))
}

pub fn unknown_reference(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(roadmap) = roadmap(board, out) else { return };
    let current = board.file(REQUIREMENTS);
    let mut known = HashSet::new();
    for path in
        board.requirements.as_ref().map(|_| &current).into_iter().chain(&board.history.requirements)
    {
        let trusted = board.snapshot.trusted(path);
        let Some(document) = out.need(&trusted) else { return };
        known.extend(
            requirements::ids_in(Piece { text: document.source(), start: 0 }).map(|(id, _)| id),
        );
    }
    for entry in roadmap.entries.iter().filter(|entry| !entry.is_folded) {
        let Some(field) = entry.fields().and_then(|fields| fields.requirements.as_ref()) else {
            continue;
        };
        // What follows the list explains it.
        let value = roadmap.piece(&field.value);
        let list = value.prefix(value.text.split(['(', '—', ';']).next().unwrap_or_default());
        for (id, span) in requirements::ids_in(list).filter(|(id, _)| !known.contains(id)) {
            // `REQ-49-001` is of a form that is not known.
            let after = roadmap.source()[span.end..].strip_prefix('-');
            if after.is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
                out.skip(format!(
                    "an id at {}:{} is not in the form AUTH-01",
                    roadmap.path, field.line
                ));
                break;
            }
            if board.requirements.is_none() {
                out.blind_spots.push(BlindSpot::Everywhere);
                return out.skip(format!("there is no {current}"));
            }
            let subject = PHASE.subject(&entry.number.id);
            let message = format!(
                "{subject} cites {}, which no requirements file has",
                &roadmap.source()[span.clone()]
            );
            out.add(
                Fault::new(roadmap.location(&span, field.line), message)
                    .about(subject)
                    .aspect(id.as_str()),
            );
        }
    }
}
