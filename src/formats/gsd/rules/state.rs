//! A `STATE.md` whose position or counters are behind the files.

use std::sync::Arc;

use super::{Context, Listed, Rule, Slot, listed, settle, todos};
use crate::base::words::{list, quote};
use crate::formats::gsd::board::Board;
use crate::formats::gsd::current::{self, Member, Milestone};
use crate::formats::gsd::phases::{PHASE, Phase, Progress};
use crate::formats::gsd::roadmap::Roadmap;
use crate::formats::gsd::state::{Counters, State};
use crate::formats::gsd::state_edits::StateEdits;
use crate::formats::gsd::{STATE, frontmatter};
use crate::model::edit::{Edit, Fix};
use crate::model::finding::{Fault, Remedy, Repair, RuleInfo, Severity};
use crate::model::proof::{Order, Proof};
use crate::model::{ItemId, Location};
use crate::rules::Outcome;
use crate::rules::restatements::direction::{Direction, Lag, Statement, Step, Value};
use crate::syntax::{Document, fields};

pub const STALE_STATE: Rule = Rule {
    info: RuleInfo {
        name: "stale-state",
        check: "L1-D",
        level: 1,
        severity: Severity::Warning,
        summary: "GSD's STATE.md is behind the files",
        explanation: "Every agent reads this file first, and takes up the phase that it names. The fix \
            moves the position on to the next open phase and counts again, as GSD's `phase complete` does.\n\n\
            It is safe if the phase is verified and the position is no newer than that. Where only the roadmap \
            calls the phase complete, it needs review. Counters that lag by themselves are a note. \
            A wrong number of pending todos has a fix to review.",
        example: "current_phase: 2\nstatus: executing\n(and phase 2 is executed and verified)",
        repair: Some(Repair {
            proof: Proof::Record(Order::RecordLast),
            subject: "Bring the state up to date",
        }),
    },
    needs: &[],
    check: stale_state,
};

fn stale_state(context @ &Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let path = board.file(STATE);
    out.pass_over(&board.snapshot, &path);
    let Ok(document) = board.snapshot.trusted(&path) else { return };
    out.faults.extend(todos::count_in_state(board, &path, document));
    let state = State::read(document);
    out.faults.extend(shipped_milestone(board, &state).or_else(|| shipped_phase(board, &state)));
    // The roadmap's own rules say what cannot be read there.
    let all = listed(board, &mut Outcome::default());
    out.faults.extend(lag(context, &all, false));
}

/// The fault, if the state is at work in a milestone, and a later one has shipped.
fn shipped_milestone(board: &Board, state: &State<'_>) -> Option<Fault> {
    let (version, roadmap) = (state.milestone()?, board.legible_roadmap()?);
    let later = board.history.shipped_after(version)?;
    let open = roadmap.entries.iter().rfind(|entry| {
        !entry.is_folded && entry.row().is_none() && entry.is_open(roadmap.source())
    })?;
    let above =
        roadmap.document.headings().take_while(|(_, title)| title.start < open.number.span.start);
    let current = above.filter_map(|(_, title)| current::version_in(title.text)).last();
    // Versions need not ship in their order.
    let (new, name) = current.filter(|(new, _)| ItemId::new(new) > ItemId::new(later))?;
    let path = board.file(STATE);
    let message = format!(
        "the state's milestone is {}, and the roadmap's open phases are {}'s",
        quote(version),
        quote(new)
    );
    let fault = Fault::new(Location::field(&path, state.document, "milestone"), message)
        .aspect("milestone");
    let mut values = vec![("milestone", fields::Value::text(new))];
    if !name.is_empty() && state.document.span_of("milestone_name").is_some() {
        values.push(("milestone_name", fields::Value::text(name)));
    }
    Some(fault.fix(
        Proof::Heuristic,
        Edit::set_fields(&path, state.document, &values).map(|edit| vec![edit]),
    ))
}

/// The fault, if the state is at work on a phase that has shipped with its milestone.
fn shipped_phase(board: &Board, state: &State<'_>) -> Option<Fault> {
    let (id, roadmap) =
        (state.phase_in_hand().filter(|_| state.is_working())?, board.legible_roadmap()?);
    let mut entries = roadmap.entries.iter().filter(|entry| entry.number.id == id);
    let is_current = Milestone::of(board, roadmap, state.milestone()).phases.contains_key(&id);
    if is_current || entries.clone().any(|entry| entry.is_open(roadmap.source())) {
        return None;
    }
    let entry = entries.find(|entry| entry.is_done(roadmap.source()))?;
    let message = format!(
        "the state is {} at {}, which has shipped",
        quote(&state.status()),
        PHASE.subject(&id)
    );
    let fault = Fault::new(
        Location::span(&board.file(STATE), state.document, &state.phase_span()?),
        message,
    );
    let fault = fault.aspect("shipped").related([roadmap.location(&entry.number.span, entry.line)]);
    Some(fault.withheld(
        "it is not known what comes next; start a milestone, or set the status to completed",
    ))
}

/// The state's one fault, with the fix that history allows.
///
/// `is_ticking` says that the phase's box is about to be ticked, so that even a harmless status must follow.
pub fn lag(
    context @ &Context { board, env }: &Context<'_>,
    all: &[Listed<'_>],
    is_ticking: bool,
) -> Option<Fault> {
    let path = board.file(STATE);
    let (document, roadmap) = (board.snapshot.trusted(&path).ok()?, board.legible_roadmap()?);
    let state = State::read(document);
    let milestone = Milestone::of(board, roadmap, state.milestone());
    let mut comparison = Comparison {
        state: &state,
        roadmap,
        milestone: &milestone,
        edits: StateEdits { state: &state, roadmap, splices: Vec::new(), replaces_remarks: false },
    };
    let mut lag = comparison
        .position(context, all, is_ticking)
        .or_else(|| comparison.lagging_counters(context))?;
    lag.is_same_item &= !comparison.has_old_counters();
    lag.edits = lag
        .edits
        .and_then(|_| {
            comparison.right_counters().map_or(Ok(()), |right| comparison.edits.set_counters(right))
        })
        .and_then(|()| Ok(vec![Edit::rewrite(&path, document, comparison.edits.splices)?]));
    let read = |version: &Arc<Document>| statements(&State::read(version)).into();
    let status = |version: &Document| frontmatter::status(version).unwrap_or_default();
    let direction = Direction {
        env,
        snapshot: &board.snapshot,
        index: &path,
        statements: &read,
        status: &status,
    };
    direction.settle(vec![lag]).pop()
}

/// Its position, and its count of plans.
fn statements(state: &State<'_>) -> [Statement; 2] {
    let phase = state.phase_in_hand().map(|id| id.to_string()).unwrap_or_default();
    let position = Value { done: 0, word: format!("{phase} {}", state.status()) };
    let done = state.counter("completed_plans").unwrap_or_default();
    [("position", position), ("plans", Value { done, word: String::new() })].map(|(slot, value)| {
        Statement { id: ItemId::new(STATE), title: String::new(), slot: slot.into(), value }
    })
}

/// The state against the milestone's phases.
struct Comparison<'a> {
    state: &'a State<'a>,
    roadmap: &'a Roadmap,
    milestone: &'a Milestone<'a>,
    edits: StateEdits<'a>,
}

impl<'a> Comparison<'a> {
    /// The fault, if the phase in hand is complete.
    fn position(
        &mut self,
        context: &Context<'_>,
        all: &[Listed<'_>],
        is_ticking: bool,
    ) -> Option<Lag<'a>> {
        let (id, status) = (self.state.phase()?, self.state.status());
        let (member, next) = (self.milestone.phases.get(&id)?, self.milestone.next_after(&id));
        let ends_early = status.replace('_', " ").ends_with("milestone complete")
            && next.is_some_and(|next| self.is_in_milestone(member, next));
        if self.state.phase_in_hand().is_none() && !ends_early {
            return None;
        }
        // Free text after the last phase speaks of the milestone.
        let is_over = !self.state.is_working()
            && !ends_early
            && (next.is_none() || status.contains("complete"));
        if is_over && !is_ticking {
            return None;
        }
        let entries: Vec<_> =
            all.iter().filter(|one| one.phase.id == id && !one.entry.is_folded).collect();
        let is_verified = !entries.is_empty() && entries.iter().all(|one| one.is_complete(context));
        let (what, is_proved) = match is_verified {
            true => ("is executed and verified", may_be_ticked(context, &entries)?),
            false if member.is_ticked => ("is complete in the roadmap", false),
            false => return None,
        };
        let (path, subject) = (context.board.file(STATE), PHASE.subject(&id));
        let message = format!("the state is {} at {subject}, which {what}", quote(&status));
        let message = match next.filter(|_| ends_early) {
            Some(next) => format!(
                "the state says {}, and {} is still open",
                quote(&status),
                PHASE.subject(&next.entry.number.id)
            ),
            None => message,
        };
        let document = self.state.document;
        let place = self.state.phase_span()?;
        let fault = Fault::new(Location::span(&path, document, &place), message).aspect("position");
        let edits = if member.folder.is_some_and(|phase| phase.count(Progress::Open) > 0) {
            Err("a plan of it has no summary, so the roadmap may be wrong; correct one of the two"
                .into())
        } else if is_over
            && status.replace('_', " ").ends_with("complete")
            && document.fields().is_some_and(|fields| fields.has("status"))
        {
            self.edits.set_field(&["status"], fields::Value::text("completed"))
        } else {
            self.edits.move_on(&id, member, next)
        };
        // A status such as `paused` is somebody's decision.
        let is_routine = (self.state.is_working() || is_over || status.starts_with("planning"))
            && next.is_none_or(|next| self.is_in_milestone(member, next));
        let [position, _] = statements(self.state);
        Some(Lag {
            fault: fault
                .about(subject)
                .related([self.roadmap.location(&member.entry.number.span, member.entry.line)]),
            statements: vec![position],
            records: member.folder.into_iter().flat_map(Phase::records).collect(),
            step: Step::Forward,
            is_same_item: is_proved && is_routine && !ends_early && !self.edits.replaces_remarks,
            edits: edits.map(|()| Vec::new()),
        })
    }

    /// Whether `next` is known to belong to the milestone of `done`.
    fn is_in_milestone(&self, done: &Member<'_>, next: &Member<'_>) -> bool {
        let between = done.entry.number.span.start..next.entry.number.span.start;
        let mut headings =
            self.roadmap.document.headings().filter(|(_, title)| between.contains(&title.start));
        !between.is_empty() && headings.all(|(_, title)| current::version_in(title.text).is_none())
    }

    /// Whether the counters are about the same phases as the roadmap has unfolded.
    fn knows_milestone(&self) -> bool {
        self.state.counter("total_phases") == Some(self.milestone.phases.len())
    }

    /// What the counters should be, if they are known to be wrong.
    fn right_counters(&self) -> Option<Counters> {
        let (stated, counted) = (self.state.counters()?, self.milestone.counters());
        let right = if self.knows_milestone() {
            // More may be planned, or done without a summary.
            Counters {
                total_phases: stated.total_phases,
                completed_phases: stated.completed_phases.max(counted.completed_phases),
                total_plans: stated.total_plans.max(counted.total_plans),
                completed_plans: stated.completed_plans.max(counted.completed_plans),
            }
        } else if self.has_old_counters() {
            counted
        } else {
            stated
        };
        (right != stated).then_some(right)
    }

    /// Whether they count a finished milestone, while the state is at work on a phase of another.
    fn has_old_counters(&self) -> bool {
        let is_at_work =
            self.state.phase_in_hand().is_some_and(|id| self.milestone.phases.contains_key(&id));
        let is_open = |member: &Member<'_>| {
            !member.is_done() && member.folder.is_none_or(|phase| !phase.is_executed())
        };
        self.state.counters().is_some_and(|stated| {
            stated.total_phases > self.milestone.phases.len()
                && stated.completed_phases == stated.total_phases
        }) && is_at_work
            && self.milestone.phases.values().any(is_open)
    }

    fn lagging_counters(&self, context: &Context<'_>) -> Option<Lag<'a>> {
        let (stated, right) = (self.state.counters()?, self.right_counters()?);
        let pairs = stated.entries().into_iter().zip(right.entries());
        let wrong: Vec<_> = pairs.filter(|(old, new)| old != new).collect();
        let words =
            wrong.iter().map(|((key, old), (_, new))| format!("`{key}` is {old} for {new}"));
        let message = format!("the counters differ from this milestone's files: {}", list(words));
        let (document, ((key, _), _)) = (self.state.document, wrong.first()?);
        let place = &document.fields()?.nested(&["progress", key])?.key_span;
        let fault =
            Fault::new(Location::span(&context.board.file(STATE), document, place), message);
        let [_, plans] = statements(self.state);
        let folders = self.milestone.phases.values().filter_map(|member| member.folder);
        Some(Lag {
            fault: fault.aspect("counters").at_most(Severity::Note),
            statements: vec![plans],
            records: folders.flat_map(Phase::records).collect(),
            step: Step::Forward,
            is_same_item: self.knows_milestone(),
            edits: Ok(Vec::new()),
        })
    }
}

/// Whether the roadmap safely follows this complete phase, or `None` if someone has reopened it there.
fn may_be_ticked(context: &Context<'_>, entries: &[&Listed<'_>]) -> Option<bool> {
    let open = entries
        .iter()
        .filter(|one| one.entry.fields().is_none() && !one.entry.is_done(one.roadmap.source()));
    let mut outcome = Outcome::default();
    settle(
        context,
        open.map(|one| one.lag(Fault::default(), Slot::Phase, Vec::new())).collect(),
        &mut outcome,
    );
    if outcome.faults.iter().any(|fault| matches!(fault.remedy, Remedy::Withheld(_))) {
        return None;
    }
    Some(
        entries.iter().all(|one| one.is_sure)
            && outcome.faults.iter().all(|fault| fault.offered_fix().is_some_and(Fix::is_safe)),
    )
}
