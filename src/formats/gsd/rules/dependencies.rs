//! Phases and plans that wait for one that exists nowhere.

use std::collections::HashSet;

use super::{Context, Rule};
use crate::formats::gsd::board::Board;
use crate::formats::gsd::phases::{PHASE, PLAN, Progress};
use crate::formats::gsd::roadmap::Roadmap;
use crate::formats::gsd::{ids, items};
use crate::model::finding::{BlindSpot, Fault, RuleInfo, Severity};
use crate::model::{IdGroup, ItemId, Location, Status};
use crate::rules::{self, Outcome, dependencies};
use crate::syntax::Line;

pub const MISSING_DEPENDENCY: Rule =
    Rule { info: dependencies::MISSING_DEPENDENCY.info, needs: &[], check: missing_dependency };

/// A phase's dependencies are read from prose, so a circle of them is no error.
pub const DEPENDENCY_CYCLE: rules::Rule = rules::Rule {
    info: RuleInfo { severity: Severity::Warning, ..dependencies::DEPENDENCY_CYCLE.info },
    ..dependencies::DEPENDENCY_CYCLE
};

fn missing_dependency(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if out.need(&board.scheme).is_none()
        || !out.sees_all(board.phase_items())
        || out.need(&board.history.gap.clone().map_or(Ok(()), Err)).is_none()
    {
        return;
    }
    if let Some(folder) = board.unnumbered.first() {
        out.skip(format!("{folder} has no phase number"));
    }
    if let Some(roadmap) = board.legible_roadmap() {
        phases(board, roadmap, out);
    }
    plans(board, out);
}

/// Whether a milestone has had the phase, or may have had it and left no archive.
fn is_shipped(board: &Board, id: &ItemId) -> bool {
    let is_before_all = || board.phase_items().groups().next().is_none_or(|first| id < first.id);
    board.history.phases.has(id) || (board.history.exists && is_before_all())
}

fn exists(board: &Board, id: &ItemId) -> bool {
    let is_in_range =
        || board.legible_roadmap().is_some_and(|roadmap| roadmap.mentioned.has_in_range(id));
    board.phase_items().is_current(id) || is_shipped(board, id) || is_in_range()
}

fn phases(board: &Board, roadmap: &Roadmap, out: &mut Outcome) {
    for entry in &roadmap.entries {
        let Some((runs, line, rest)) = roadmap.dependencies(entry) else { continue };
        let subject = PHASE.subject(&entry.number.id);
        let mut unclear = ids::runs_in(rest);
        let is_done = entry.is_folded
            || board.phase_items().group(&entry.number.id).and_then(IdGroup::status)
                == Some(Status::Completed);
        let own = &entry.number.id;
        // `phase remove` renumbers the next phase, and leaves its dependency as it was.
        if let [only] = &runs[..]
            && only.last.is_none()
            && only.first.id == *own
        {
            let fault = Fault::new(
                roadmap.location(&only.first.span, line),
                format!("{subject} depends on itself"),
            );
            out.add(fault.about(subject.clone()).aspect(subject.key()).at_most(if is_done {
                Severity::Note
            } else {
                Severity::Warning
            }));
        }
        for run in runs {
            if run.last.is_some() || exists(board, &run.first.id) {
                continue;
            }
            // `Phase 3 of the backend` is another project's, and a line of another form may list it.
            let after = roadmap.source()[run.first.span.end..].trim_start_matches([' ', '*']);
            if after.starts_with("of ")
                || after.starts_with("in ")
                || after.starts_with("from ")
                || is_listed_otherwise(roadmap, &run.first.id)
            {
                unclear.push(run);
                continue;
            }
            let target = PHASE.subject(&run.first.id);
            let message = format!("{subject} depends on {target}, which does not exist");
            let fault =
                Fault::new(roadmap.location(&run.first.span, line), message).about(subject.clone());
            // `phase add` writes a dependency on the number before, whether or not this branch has that.
            let is_by_tool = ids::whole(&run.first.id) + 1 == ids::whole(own);
            let max_severity =
                is_done.then_some(Severity::Note).or(is_by_tool.then_some(Severity::Warning));
            out.add(fault.aspect(target.key()).at_most(max_severity));
        }
        if unclear.iter().any(|run| !exists(board, &run.first.id)) {
            out.skip(format!("it is not clear what {}:{line} waits for", roadmap.path));
        }
    }
}

/// Whether a heading, a list item or a row that is no entry starts with the phase.
fn is_listed_otherwise(roadmap: &Roadmap, id: &ItemId) -> bool {
    let starts_with_it = |line: Line<'_>| {
        let text = line
            .piece()
            .suffix(line.text.trim_start_matches(|c: char| !c.is_alphanumeric() || c == 'x'));
        let number =
            ids::after_word(text).or(line.is_in_table().then_some(text)).and_then(ids::number);
        number.is_some_and(|(number, _)| number.id == *id)
    };
    roadmap.mentioned.single.contains(id) && roadmap.document.prose().any(starts_with_it)
}

fn plans(board: &Board, out: &mut Outcome) {
    let entries = board.legible_roadmap().into_iter().flat_map(|roadmap| &roadmap.entries);
    let listed: HashSet<_> = entries
        .flat_map(|entry| entry.plans.iter().map(|plan| plan.name.id_in(&entry.number.id)))
        .collect();
    for phase in &board.phases {
        for plan in phase.plans.iter().filter(|plan| plan.progress != Progress::Superseded) {
            let subject = PLAN.subject(&plan.name.id_in(&phase.id));
            let Some(document) = plan
                .file
                .document()
                .filter(|text| text.fields().is_some() || !text.source().contains("depends_on"))
            else {
                out.skip(format!("no readable frontmatter in {}", plan.path));
                out.blind_spots.push(BlindSpot::Subject(subject));
                continue;
            };
            for dependency in items::dependencies(phase, plan) {
                let Some((home, name)) = &dependency.target else {
                    if !ids::in_folder_name(dependency.written)
                        .is_some_and(|parts| exists(board, &parts.id))
                    {
                        out.skip(format!(
                            "`{}` in {} is no plan's id",
                            dependency.written, plan.path
                        ));
                    }
                    continue;
                };
                let id = name.id_in(home);
                if board.plan_items().knows(&id) || listed.contains(&id) {
                    continue;
                }
                // A phase without plans is not planned yet, or was cleared away.
                let folders = board.folders_of(home);
                let has_plans = folders.iter().any(|&n| !board.phases[n].plans.is_empty());
                let has_summary = |&n: &usize| {
                    board.phases[n]
                        .evidence
                        .iter()
                        .any(|path| ids::PlanName::parse(path.file_name(), home).key == name.key)
                };
                if (!has_plans && exists(board, home)) || folders.iter().any(has_summary) {
                    continue;
                }
                let message =
                    format!("{subject} depends on {}, which does not exist", PLAN.subject(&id));
                let fault =
                    Fault::new(Location::span(&plan.path, document, &dependency.span), message);
                // It is the same fault once the phase has another number.
                let parts = vec![format!(
                    "{} {} {}",
                    phase.slug,
                    plan.name.key,
                    if *home == phase.id { &name.key } else { id.as_str() }
                )];
                let fault = Fault { parts, ..fault.about(subject.clone()).aspect(id.as_str()) };
                out.add(fault.at_most((plan.progress == Progress::Done).then_some(Severity::Note)));
            }
        }
    }
}
