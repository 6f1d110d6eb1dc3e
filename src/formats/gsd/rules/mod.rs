//! GSD's own rules, and its versions of shared ones.

mod counts;
mod dependencies;
mod duplicates;
mod frontmatter;
mod marks;
mod plans;
mod repeats;
mod requirements;
mod rows;
mod state;
mod statuses;
mod todos;
mod traceability;

use std::sync::Arc;

use super::board::Board;
use super::pairing::Pairing;
use super::phases::{PHASE, Phase, Progress};
use super::roadmap::{Form, PhaseEntry, PlanBox, Roadmap};
use super::verification;
use crate::base::words::fold;
use crate::formats::common::rules as shared;
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{BlindSpot, Fault, RuleInfo, Severity};
use crate::rules::restatements::direction::{Direction, Lag, Statement, Step, Value};
use crate::rules::{AnyRule, Outcome, restatements};
use crate::syntax::{Document, Splice};

type Rule = crate::rules::Rule<Board>;
type Context<'a> = crate::rules::Context<'a, Board>;

pub const RULES: &[&dyn AnyRule] = &[
    &frontmatter::MALFORMED_FRONTMATTER,
    &duplicates::DUPLICATE_ID,
    &rows::SHIFTED_ROW,
    &repeats::REPEATED_SECTION,
    &todos::MISSING_DEFAULT,
    &todos::SHIPPED_BUT_OPEN,
    &traceability::STALE_ROW,
    &state::STALE_STATE,
    &counts::WRONG_COUNT,
    &UNKNOWN_REFERENCE,
    &DUPLICATE_ROW,
    &ORPHAN,
    &statuses::STATUS_MISMATCH,
    &plans::WAVE_CONFLICT,
    &dependencies::MISSING_DEPENDENCY,
    &dependencies::DEPENDENCY_CYCLE,
];

const DUPLICATE_ROW: Rule = Rule {
    info: RuleInfo { severity: Severity::Warning, ..restatements::DUPLICATE_ROW.info },
    needs: &[],
    check: |&Context { board, env }, out| {
        if let Some(roadmap) = roadmap(board, out) {
            out.absorb(AnyRule::check(&restatements::DUPLICATE_ROW, board, env));
            marks::shared_numbers(board, roadmap, out);
        }
    },
};

const ORPHAN: Rule = Rule {
    info: restatements::ORPHAN.info,
    needs: &[],
    check: |&Context { board, env }, out| {
        if roadmap(board, out).is_some() {
            out.absorb(AnyRule::check(&restatements::ORPHAN, board, env));
            out.faults.iter_mut().for_each(|fault| fault.max_severity = Some(Severity::Note));
            plans::unlisted(board, out);
            plans::stray_summaries(board, out);
            traceability::without_row(board, out);
        }
    },
};

const UNKNOWN_REFERENCE: Rule = Rule {
    info: shared::UNKNOWN_REFERENCE,
    needs: &[],
    check: |context, out| {
        requirements::unknown_reference(context, out);
        out.faults.iter_mut().for_each(|fault| fault.max_severity = Some(Severity::Note));
        plans::without_file(context.board, out);
    },
};

/// The roadmap, or `None` after noting why it is not checked. To have none is no fault.
fn roadmap<'a>(board: &'a Board, out: &mut Outcome) -> Option<&'a Roadmap> {
    out.need(&board.scheme)?;
    let roadmap = out.need(board.roadmap.as_ref()?)?;
    if roadmap.entries.is_empty() && roadmap.mentioned.ranges.is_empty() && !board.phases.is_empty()
    {
        out.skip(format!(
            "{} lists no phase in a known form, such as `Phase 1: name`",
            roadmap.path
        ));
        out.blind_spots.push(BlindSpot::Everywhere);
        return None;
    }
    Some(roadmap)
}

/// An entry of the roadmap, with the folder that it restates.
struct Listed<'a> {
    board: &'a Board,
    roadmap: &'a Roadmap,
    entry: &'a PhaseEntry,
    phase: &'a Phase,
    /// The phase's position on the board.
    position: usize,
    is_sure: bool,
}

/// The entries that can be held against a folder. Those that cannot, and may lag, are noted.
fn listed<'a>(board: &'a Board, out: &mut Outcome) -> Vec<Listed<'a>> {
    let Some(roadmap) = roadmap(board, out) else { return Vec::new() };
    out.sees_all(board.phase_items());
    for folder in &board.unnumbered {
        out.skip(format!("{folder} has no phase number"));
    }
    if let Some(line) = roadmap.unknown_row {
        out.skip(format!(
            "the table at {}:{line} has no `Phase` and `Plans Complete` columns",
            roadmap.path
        ));
    }
    let unclear = board
        .phases
        .iter()
        .flat_map(|phase| &phase.plans)
        .filter(|plan| plan.progress == Progress::Unclear);
    for summary in unclear.filter_map(|plan| plan.summary.as_ref()) {
        out.skip(format!(
            "the status in {summary} is not a known word, or is not in its frontmatter"
        ));
    }
    let mut listed = Vec::new();
    for (entry, &pairing) in roadmap.entries.iter().zip(&board.pairings) {
        let subject = || PHASE.subject(&entry.number.id);
        let Some(position) = pairing.folder() else {
            if pairing == Pairing::Unclear && !entry.is_done(roadmap.source()) {
                out.skip(format!(
                    "it is not clear which folder the roadmap means by {}",
                    subject()
                ));
                out.blind_spots.push(BlindSpot::Subject(subject()));
            }
            continue;
        };
        let phase = &board.phases[position];
        match (&phase.illegible, &phase.twin) {
            (None, Some(path)) => {
                out.skip(format!("{path} may be a copy of another plan"));
                out.blind_spots.push(BlindSpot::Subject(subject()));
            }
            (Some(path), _) => {
                out.pass_over(&board.snapshot, path);
                out.blind_spots.push(BlindSpot::Subject(subject()));
            }
            (None, None) => listed.push(Listed {
                board,
                roadmap,
                entry,
                phase,
                position,
                is_sure: pairing == Pairing::Sure(position),
            }),
        }
    }
    listed
}

impl<'a> Listed<'a> {
    /// Whether GSD would call the phase complete.
    fn is_complete(&self, Context { board, env }: &Context<'_>) -> bool {
        board.is_complete(self.position)
            && verification::staleness(board, env, self.phase).is_none()
    }

    /// The fault, with a fix in the roadmap that history has yet to allow.
    fn lag(&self, mut fault: Fault, slot: Slot<'_>, splices: Vec<Splice>) -> Lag<'a> {
        let Self { roadmap, entry, phase, .. } = *self;
        if !self.is_sure {
            fault.message += &format!(
                " (if {} is not left over from a shipped milestone)",
                phase.folder.file_name()
            );
        }
        if matches!(slot, Slot::Count) && self.board.history.has_shipped(entry) {
            fault.max_severity = Some(Severity::Note);
        }
        let plans = phase.plans.iter().filter(|plan| match slot {
            Slot::Plan(listed) => plan.name.key == listed.name.key,
            _ => plan.progress == Progress::Done,
        });
        let verifications = phase.verifications.iter().filter(|_| matches!(slot, Slot::Phase));
        let mut statements = vec![statement(roadmap, entry, slot)];
        if !matches!(slot, Slot::Plan(_)) {
            let marks = self.board.entries(self.position).filter(|other| other.fields().is_none());
            statements.extend(marks.map(|other| statement(roadmap, other, Slot::Phase)));
        }
        Lag {
            fault: fault.related([Location::file(&phase.anchor.0)]),
            statements,
            records: plans.filter_map(|plan| plan.summary.as_ref()).chain(verifications).collect(),
            step: Step::Forward,
            is_same_item: self.is_sure,
            edits: Edit::splice(&roadmap.path, &roadmap.document, splices).map(|edit| vec![edit]),
        }
    }
}

/// What an entry of the roadmap says.
#[derive(Clone, Copy)]
enum Slot<'a> {
    Phase,
    Count,
    Plan(&'a PlanBox),
}

fn statement(roadmap: &Roadmap, entry: &PhaseEntry, slot: Slot<'_>) -> Statement {
    let source = roadmap.source();
    let (name, done) = match (slot, &entry.form) {
        (Slot::Plan(plan), _) => (&*plan.name.key, usize::from(!plan.checkbox.is_open())),
        (Slot::Count, Form::Heading(_)) => {
            ("plans", entry.plans_count(source).map_or(0, |count| count.done))
        }
        (Slot::Count, _) => {
            ("count", entry.row().and_then(|row| row.count(source)).map_or(0, |count| count.done))
        }
        (Slot::Phase, Form::Row(_)) => ("row", entry.is_done(source).into()),
        (Slot::Phase, _) => ("box", entry.is_done(source).into()),
    };
    let value = Value { done, ..Value::default() };
    Statement { id: entry.number.id.clone(), title: fold(&entry.title), slot: name.into(), value }
}

/// Gives each fault the fix that history allows.
fn settle(&Context { board, env }: &Context<'_>, lags: Vec<Lag<'_>>, out: &mut Outcome) {
    let Some(Roadmap { path, .. }) = board.legible_roadmap() else { return };
    let statements = |version: &Arc<Document>| {
        let (roadmap, mut all) = (Roadmap::read(path, version), Vec::new());
        for entry in &roadmap.entries {
            let own = match entry.form {
                Form::Box(_) => &[Slot::Phase][..],
                Form::Row(_) => &[Slot::Phase, Slot::Count],
                Form::Heading(_) => &[Slot::Count],
            };
            let slots = own.iter().copied().chain(entry.plans.iter().map(Slot::Plan));
            all.extend(slots.map(|slot| statement(&roadmap, entry, slot)));
        }
        all
    };
    let status = |version: &Document| super::frontmatter::status(version).unwrap_or_default();
    let direction = Direction {
        env,
        snapshot: &board.snapshot,
        index: path,
        statements: &statements,
        status: &status,
    };
    out.faults.extend(direction.settle(lags));
}
