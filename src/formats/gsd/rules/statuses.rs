//! Boxes and rows that are still open, though the files show the work done.

use super::rows::Spelling;
use super::{Context, Listed, Rule, Slot, listed, marks, requirements, settle, state};
use crate::formats::gsd::phases::{PHASE, PLAN, Progress};
use crate::formats::gsd::progress::Stage;
use crate::formats::gsd::roadmap::{Form, PlanBox};
use crate::formats::gsd::state::State;
use crate::formats::gsd::{STATE, ids, verification};
use crate::model::ItemId;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Severity};
use crate::rules::restatements::direction::Lag;
use crate::rules::{Outcome, restatements};
use crate::syntax::{Place, Splice, markdown};

pub const STATUS_MISMATCH: Rule =
    Rule { info: restatements::STATUS_MISMATCH.info, needs: &[], check: status_mismatch };

fn status_mismatch(context @ &Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let (all, spelling) = (listed(board, out), Spelling::in_roadmap(board));
    let state = board.snapshot.document(&board.file(STATE));
    let in_hand = state.and_then(|document| State::read(document).phase_in_hand());
    let mut lags = marks::disagreements(context, &all);
    for listed @ &Listed { roadmap, entry, phase, position, .. } in &all {
        lags.extend(plans(listed, out));
        let source = roadmap.source();
        if let Some(path) = &phase.unclear_verification
            && phase.is_executed()
            && entry.is_open(source)
        {
            out.skip(format!("the status in {path} is not a known word"));
        }
        let is_unread = entry.row().is_some_and(|row| row.stage(source) == Some(Stage::Unknown));
        if is_unread && phase.is_executed() && phase.has_passed {
            out.skip(format!(
                "{} is executed and verified, and its row's status is not understood",
                PHASE.subject(&phase.id)
            ));
        }
        if entry.is_done(source) || !board.is_complete(position) {
            continue;
        }
        let subject = PHASE.subject(&phase.id);
        let fault = |span, what: &str| {
            let message =
                format!("{subject} is executed and verified, and its {what} is still open");
            Fault::new(roadmap.location(span, entry.line), message)
                .about(subject.clone())
                .aspect(what)
        };
        let mut lag = match &entry.form {
            Form::Box(checkbox) if checkbox.is_open() => {
                listed.lag(fault(&checkbox.span, "box"), Slot::Phase, vec![checkbox.tick()])
            }
            Form::Row(row) if !row.is_shifted(source) => {
                let Some(cell) = row.cell(source, row.columns.status) else { continue };
                // A row whose count lags is a wrong count.
                let lags =
                    row.count(source).is_some_and(|count| count.done < phase.count(Progress::Done));
                let stage = Stage::of(cell.text);
                if stage == Stage::Unknown {
                    out.skip(format!(
                        "the status at {}:{} is not a known word",
                        roadmap.path, entry.line
                    ));
                }
                if lags || !stage.is_under_way() {
                    continue;
                }
                listed.lag(
                    fault(&cell.span(), "row"),
                    Slot::Phase,
                    spelling.advance(listed, row, true, env),
                )
            }
            _ => continue,
        };
        if let Some(why) = verification::staleness(board, env, phase) {
            lag.fault.max_severity = Some(Severity::Note);
            lag.edits = Err(format!("{why}, so GSD wants the phase verified again"));
        }
        lags.push(lag);
    }
    if let Some(id) = in_hand {
        take_state_along(context, &all, &id, &mut lags);
    }
    settle(context, lags, out);
    requirements::statuses(context, &all, out);
}

fn plans<'a>(
    listed @ &Listed { roadmap, entry, phase, .. }: &Listed<'a>,
    out: &mut Outcome,
) -> Vec<Lag<'a>> {
    let mut found = Vec::new();
    let lags = |listed: &&PlanBox| {
        let mut plans =
            phase.plans_with(&listed.name.key).filter(|plan| plan.progress != Progress::Superseded);
        listed.checkbox.is_open()
            && plans.clone().next().is_some()
            && plans.all(|plan| plan.progress == Progress::Done)
    };
    for open in entry.plans.iter().filter(lags) {
        let subject = PLAN.subject(&open.name.id_in(&phase.id));
        let message = format!("{subject} has its summary, and its box is still open");
        let fault = Fault::new(roadmap.location(&open.checkbox.span, open.line), message);
        found.push(listed.lag(fault.about(subject), Slot::Plan(open), vec![open.checkbox.tick()]));
    }
    for open in entry.doubtful_plans.iter().filter(lags) {
        if entry.plans.iter().all(|plan| plan.name.key != open.name.key) {
            out.skip(format!("the box at {}:{} may not be a plan's", roadmap.path, open.line));
        }
    }
    found
}

/// GSD's health check reports a ticked box that names the phase in hand, even if it is a plan's.
fn take_state_along(
    context: &Context<'_>,
    all: &[Listed<'_>],
    in_hand: &ItemId,
    lags: &mut [Lag<'_>],
) {
    let Some(roadmap) = context.board.legible_roadmap() else { return };
    let names_it = |splice: &Splice| {
        let line = markdown::lines(roadmap.source(), splice.span.end).next();
        let first = line.and_then(|line| ids::runs_in(line.piece()).into_iter().next());
        roadmap.document.place_at(splice.span.start) == Place::Box
            && first.is_some_and(|run| run.first.id == *in_hand)
    };
    for lag in lags {
        let Ok(edits) = &mut lag.edits else { continue };
        if !edits.iter().flat_map(Edit::splices).any(names_it) {
            continue;
        }
        let state = state::lag(context, all, true).filter(|fault| fault.subject.is_some());
        match state.as_ref().and_then(Fault::offered_fix) {
            Some(fix) => {
                edits.extend_from_slice(fix.edits());
                lag.is_same_item &= fix.is_safe();
                lag.fault.message += &format!("; {STATE} follows the tick");
            }
            None => {
                lag.edits = Err(format!(
                    "{STATE} still has {} in hand, and would disagree with the tick; \
                     move its phase on, or set its status to Complete (in the frontmatter, if that has one)",
                    PHASE.subject(in_hand)
                ));
            }
        }
    }
}
