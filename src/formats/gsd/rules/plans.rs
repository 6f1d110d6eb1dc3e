//! A phase's plans against the roadmap's list of them, their summaries, and each other.

use std::collections::{BTreeMap, HashSet};

use super::{Context, Listed, Rule, listed};
use crate::base::words::{count, quote, some};
use crate::formats::gsd::board::Board;
use crate::formats::gsd::items;
use crate::formats::gsd::phases::{PHASE, PLAN, Phase, Plan, Progress};
use crate::formats::gsd::roadmap::PlanBox;
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::{Splice, markdown};

/// The phases whose list of plans is kept, each by the entry that has it.
fn lists(board: &Board) -> Vec<Listed<'_>> {
    let mut all = listed(board, &mut Outcome::default());
    all.retain(|one| {
        let has_list = !one.entry.plans.is_empty() || !one.entry.foreign_plans.is_empty();
        one.is_sure && has_list && !one.entry.is_folded && !one.phase.plans.is_empty()
    });
    all
}

impl<'a> Listed<'a> {
    fn unlisted_plans(&self) -> Vec<&'a Plan> {
        let entries = self.board.entries(self.position);
        let lines = entries.flat_map(|entry| entry.plans.iter().chain(&entry.doubtful_plans));
        let keys: HashSet<_> = lines.map(|line| &line.name.key).collect();
        let plans = self.phase.plans.iter().filter(|plan| plan.progress != Progress::Superseded);
        let numbered = plans.filter(|plan| plan.name.key.starts_with(|c: char| c.is_ascii_digit()));
        numbered.filter(|plan| !keys.contains(&plan.name.key)).collect()
    }

    /// The lines that name a plan's file which is nowhere.
    fn dead_lines(&self) -> Vec<&'a PlanBox> {
        let exists = |line: &PlanBox| {
            let folders = self.board.folders_of(line.name.phase.as_ref().unwrap_or(&self.phase.id));
            let mut plans =
                folders.into_iter().flat_map(|n| self.board.phases[n].plans_with(&line.name.key));
            plans.any(|plan| {
                line.name.phase.as_ref().is_none_or(|id| *id == self.phase.id) || line.names(plan)
            })
        };
        let lines = self.entry.plans.iter().chain(&self.entry.foreign_plans);
        lines.filter(|line| line.file.is_some() && !exists(line)).collect()
    }

    pub(super) fn is_finished(&self) -> bool {
        let mut marks = self.board.entries(self.position).filter(|entry| entry.fields().is_none());
        self.board.is_complete(self.position)
            || marks.any(|entry| entry.is_done(self.roadmap.source()))
    }
}

/// One fault for each phase with plans that its list lacks.
pub fn unlisted(board: &Board, out: &mut Outcome) {
    for listed @ Listed { roadmap, entry, phase, .. } in &lists(board) {
        let (plans, dead) = (listed.unlisted_plans(), listed.dead_lines());
        let Some(first) = plans.first() else { continue };
        let mut splices = Vec::new();
        for plan in &plans {
            let (name, lines) = (plan.path.file_name(), &entry.plans);
            let renumbered = dead.iter().find(|line| line.name.key == plan.name.key);
            if let Some(span) = renumbered.and_then(|line| line.file.as_ref()) {
                splices.push(Splice::replace(span.span.clone(), name));
                continue;
            }
            let id = plan.name.id_in(&phase.id);
            let later = lines.iter().find(|line| line.name.id_in(&phase.id) > id);
            let Some(model) = later.or(lines.last()).or(entry.foreign_plans.last()) else {
                continue;
            };
            let (source, line_end) =
                (roadmap.source(), roadmap.document.line_end_at(model.span.start));
            let mark = if plan.progress == Progress::Done { 'x' } else { ' ' };
            let line = format!(
                "{}{mark}] {}",
                &source[model.span.start..model.checkbox.span.start],
                markdown::inline(name, false)
            );
            splices.push(match later {
                Some(_) => Splice::insert(model.span.start, line + line_end),
                None => Splice::insert(model.span.end, format!("{line_end}{line}")),
            });
        }
        let (subject, names) =
            (PHASE.subject(&phase.id), some(plans.iter().map(|plan| plan.path.file_name())));
        let fault = Fault::new(
            roadmap.location(&entry.number.span, entry.line),
            format!("the plans of {subject} lack {names}"),
        );
        let fault = fault.about(subject).aspect("plans").related([Location::file(&first.path)]);
        let edit = Edit::splice(&roadmap.path, &roadmap.document, splices).map(|edit| vec![edit]);
        let is_past =
            listed.is_finished() || plans.iter().all(|plan| plan.progress == Progress::Done);
        out.add(fault.at_most(is_past.then_some(Severity::Note)).fix(Proof::Heuristic, edit));
    }
}

/// A line whose plan only has another number now is `unlisted`'s fault.
pub fn without_file(board: &Board, out: &mut Outcome) {
    for listed @ Listed { roadmap, phase, .. } in &lists(board) {
        let (plans, mut dead) = (listed.unlisted_plans(), listed.dead_lines());
        dead.retain(|line| plans.iter().all(|plan| plan.name.key != line.name.key));
        let Some(first) = dead.first() else { continue };
        let (subject, names) = (
            PHASE.subject(&phase.id),
            some(dead.iter().filter_map(|line| Some(&line.file.as_ref()?.value))),
        );
        let message = format!("{subject} lists {names}, which its folder lacks");
        let fault = Fault::new(Location::line(&roadmap.path, first.line), message)
            .about(subject)
            .aspect("plans");
        out.add(fault.at_most(listed.is_finished().then_some(Severity::Note)));
    }
}

/// GSD counts a summary only beside its plan.
pub fn stray_summaries(board: &Board, out: &mut Outcome) {
    for phase in &board.phases {
        let Some((first, others)) = phase.stray_summaries.split_first() else { continue };
        let (subject, names) = (
            PHASE.subject(&phase.id),
            some(phase.stray_summaries.iter().map(|path| path.file_name())),
        );
        let fault =
            Fault::new(Location::line(first, 1), format!("{subject} has no plan for {names}"));
        out.add(
            fault
                .about(subject)
                .aspect("summaries")
                .related(others.iter().map(Location::file))
                .at_most(Severity::Note),
        );
    }
}

pub const WAVE_CONFLICT: Rule = Rule {
    info: RuleInfo {
        name: "wave-conflict",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "Two open plans of one wave change the same file",
        explanation: "The plans of a wave run side by side, so one may overwrite the other's work. Let one \
            depend on the other, and give it a later wave.",
        example: "wave: 1\nfiles_modified: [src/valve.c]\n(in both 02-01-PLAN.md and 02-02-PLAN.md)",
        repair: None,
    },
    needs: &[],
    check: wave_conflict,
};

fn wave_conflict(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (n, phase) in board.phases.iter().enumerate() {
        let source = board.legible_roadmap().map_or("", |roadmap| roadmap.source());
        if board.entries(n).any(|entry| entry.is_folded || entry.is_done(source))
            || board.entries_of[n].is_empty()
        {
            continue;
        }
        let (mut writers, mut shared) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for (own, plan) in
            phase.plans.iter().enumerate().filter(|(_, plan)| plan.progress == Progress::Open)
        {
            let Some(fields) = plan.file.document().and_then(|text| text.fields()) else {
                continue;
            };
            let Some(wave) = fields.text("wave") else { continue };
            for file in fields.texts("files_modified") {
                let first = *writers.entry((wave, file)).or_insert(own);
                if first != own && !file.ends_with('/') {
                    shared.entry((first, own, wave)).or_default().push(file);
                }
            }
        }
        for ((one, other, wave), files) in shared {
            let [one, other] = [one, other].map(|n| &phase.plans[n]);
            if waits_for(phase, one, other) || waits_for(phase, other, one) {
                continue;
            }
            let [first, second] =
                [one, other].map(|plan| PLAN.subject(&plan.name.id_in(&phase.id)));
            let place = |plan: &Plan| {
                plan.file.document().map(|text| Location::field(&plan.path, text, "wave"))
            };
            let what = match &files[..] {
                [file] => quote(file),
                files => format!("{}: {}", count(files.len(), "file"), some(files)),
            };
            let message =
                format!("{first} and {second} are both in wave {wave}, and both change {what}");
            let fault = Fault::new(place(other).unwrap_or_default(), message);
            out.add(fault.about(second).aspect(first.key()).related(place(one)));
        }
    }
}

fn waits_for(phase: &Phase, plan: &Plan, other: &Plan) -> bool {
    let mut targets = items::dependencies(phase, plan).into_iter().filter_map(|one| one.target);
    targets.any(|(id, name)| id == phase.id && name.key == other.name.key)
}
