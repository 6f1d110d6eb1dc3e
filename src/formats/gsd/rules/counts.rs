//! Progress rows and counters that differ from the files. A count is raised, and never lowered.

use super::rows::Spelling;
use super::{Context, Listed, Rule, Slot, listed, settle};
use crate::base::words::count;
use crate::formats::common::rules as shared;
use crate::formats::gsd::STATE;
use crate::formats::gsd::board::Board;
use crate::formats::gsd::pairing::Fit;
use crate::formats::gsd::phases::{PHASE, Progress};
use crate::formats::gsd::progress::{Count, is_empty_cell};
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::Splice;

pub const WRONG_COUNT: Rule = Rule { info: shared::WRONG_COUNT, needs: &[], check: wrong_count };

fn wrong_count(context @ &Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let spelling = Spelling::in_roadmap(board);
    let mut has_finding = vec![false; board.phases.len()];
    let (all, mut lags) = (listed(board, out), Vec::new());

    for listed @ &Listed { roadmap, entry, phase, position, .. } in &all {
        let source = roadmap.source();
        let (done, total, subject) =
            (phase.count(Progress::Done), phase.total(), PHASE.subject(&phase.id));
        let raised = |stated: &Count| {
            let mut splices = vec![Splice::replace(stated.done_span.clone(), done.to_string())];
            if stated.total.is_none_or(|stated| stated < total || stated == phase.plans.len()) {
                splices.push(Splice::replace(stated.total_span.clone(), total.to_string()));
            }
            splices
        };
        let files = format!(", and its folder has {done} of {} done", count(total, "plan"));
        if let Some(stated) = entry.plans_count(source)
            && stated.done < done
            && listed.is_sure
        {
            let span = stated.done_span.start..stated.total_span.end;
            let message =
                format!("the `Plans` line of {subject} says {}{files}", &source[span.clone()]);
            let fault =
                Fault::new(Location::span(&roadmap.path, &roadmap.document, &span), message);
            lags.push(listed.lag(
                fault.about(subject.clone()).aspect("line"),
                Slot::Count,
                raised(&stated),
            ));
        }
        out.faults.extend(too_few_plans(listed));
        let Some(row) = entry.row() else { continue };
        let Some(cell) = row.cell(source, row.columns.plans) else {
            continue;
        };
        if row.is_shifted(source) {
            continue;
        }
        let Some(stated) = Count::of(cell) else {
            if !is_empty_cell(cell.text)
                && !matches!(cell.text, "TBD" | "?")
                && cell.text.parse::<usize>().is_err()
            {
                out.skip(format!(
                    "the count at {}:{} is not in the form 2/3",
                    roadmap.path, entry.line
                ));
            }
            continue;
        };
        let fault = |files: &str| {
            let message = format!(
                "the row of {subject} says {}{files}",
                &source[stated.done_span.start..stated.total_span.end]
            );
            Fault::new(roadmap.location(&cell.span(), entry.line), message).about(subject.clone())
        };
        let is_unrelated = Fit::of(&entry.title, &phase.slug) == Fit::NONE;
        if stated.done < done && !listed.is_sure && is_unrelated && entry.is_done(source) {
            let folder = phase.folder.file_name();
            out.skip(format!("the finished {subject} may not be the one in {folder}"));
        } else if stated.done < done {
            let mut splices = raised(&stated);
            splices.extend(spelling.advance(listed, row, listed.is_complete(context), env));
            lags.push(listed.lag(fault(&files), Slot::Count, splices));
        } else if stated.total.is_some_and(|total| stated.done > total) {
            out.add(fault(", which is more than all").aspect("claim").at_most(Severity::Note));
        } else if total > 0
            && listed.is_sure
            && (stated.done > total - phase.count(Progress::Open)
                || stated.total.is_some_and(|stated| stated != total))
        {
            out.add(fault(&files).aspect("claim").at_most(Severity::Note));
        } else {
            continue;
        }
        has_finding[position] = true;
    }
    settle(context, lags, out);
    // A phase gets one finding, at its count if that is wrong.
    for listed in all.iter().filter(|listed| listed.is_sure) {
        if let Some(fault) = unearned(listed)
            && !std::mem::replace(&mut has_finding[listed.position], true)
        {
            out.add(
                fault
                    .about(PHASE.subject(&listed.phase.id))
                    .aspect("claim")
                    .at_most(Severity::Note),
            );
        }
    }
    counters(board, out);
}

/// A `**Plans**: 2 plans` above a longer list, which the folder bears out.
fn too_few_plans(&Listed { roadmap, entry, phase, is_sure, .. }: &Listed<'_>) -> Option<Fault> {
    let value = roadmap.piece(&entry.fields()?.plans.as_ref()?.value);
    let value = value.prefix(value.text.lines().next()?);
    let digits =
        value.prefix(value.text.strip_suffix(" plans").or(value.text.strip_suffix(" plan"))?);
    let (stated, total) = (digits.text.parse::<usize>().ok()?, phase.total());
    if !is_sure || entry.is_folded || stated >= total || entry.plans.len() != total {
        return None;
    }
    let subject = PHASE.subject(&phase.id);
    let message =
        format!("the `Plans` line of {subject} says {stated}, and it has {}", count(total, "plan"));
    let fault =
        Fault::new(Location::span(&roadmap.path, &roadmap.document, &value.span()), message);
    let edit = Edit::splice(
        &roadmap.path,
        &roadmap.document,
        vec![Splice::replace(value.span(), count(total, "plan"))],
    );
    let fault = fault.about(subject).aspect("total").at_most(Severity::Note);
    Some(fault.fix(Proof::Heuristic, edit.map(|edit| vec![edit])))
}

/// A tick or a Complete that the files do not bear out.
fn unearned(&Listed { roadmap, entry, phase, .. }: &Listed<'_>) -> Option<Fault> {
    let is_open = |key| phase.plans_with(key).any(|plan| plan.progress == Progress::Open);
    if let Some(plan) = entry
        .plans
        .iter()
        .find(|plan| plan.checkbox.is_ticked == Some(true) && is_open(&plan.name.key))
    {
        let message =
            format!("plan {} is ticked, and no summary shows it done", plan.name.id_in(&phase.id));
        return Some(Fault::new(roadmap.location(&plan.checkbox.span, plan.line), message));
    }
    let why = match phase.count(Progress::Open) {
        _ if entry.fields().is_some() || entry.is_folded || !entry.is_done(roadmap.source()) => {
            return None;
        }
        0 if phase.has_gaps => "its verification found gaps".into(),
        0 => return None,
        open => format!("no summary shows {} done", count(open, "plan")),
    };
    let message = format!("{} is marked complete, and {why}", PHASE.subject(&phase.id));
    Some(Fault::new(roadmap.location(&entry.number.span, entry.line), message))
}

/// They usually cover one milestone, so they are held only against each other.
fn counters(board: &Board, out: &mut Outcome) {
    let path = board.file(STATE);
    let Some(document) = board.snapshot.document(&path) else { return };
    let Some(fields) = document.fields() else { return };
    for [part, all] in [["completed_phases", "total_phases"], ["completed_plans", "total_plans"]] {
        let number = |key| fields.nested_text(&["progress", key])?.parse::<u64>().ok();
        if let (Some(done), Some(total), Some(entry)) =
            (number(part), number(all), fields.nested(&["progress", part]))
            && done > total
        {
            let location = Location::span(&path, document, &entry.key_span);
            out.add(
                Fault::new(location, format!("`{part}` is {done}, and `{all}` only {total}"))
                    .aspect(part)
                    .at_most(Severity::Note),
            );
        }
    }
}
