//! L2-B and L2-C: open tasks that have waited long for a dependency, or expect another format from it.

use chrono::TimeDelta;

use crate::base::words::{count, fold, list, quote};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::records::{IdGroup, Record};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Status;
use crate::model::finding::{Fault, RuleInfo, Severity, Subject};
use crate::rules::cycles::Dependencies;
use crate::rules::{Need, Outcome};

const KEY: &str = "dependencies";
pub const PATIENCE: TimeDelta = TimeDelta::days(14);

fn targets<'a>(
    board: &'a Board,
    task: &'a Record,
) -> impl Iterator<Item = (Subject, IdGroup<'a>)> + use<'a> {
    task.dependencies()
        .filter_map(|(kind, id)| Some((kind.subject(id), board.ledger(kind).group(id)?)))
}

pub const LONG_BLOCKED: Rule = Rule {
    info: RuleInfo {
        name: "long-blocked",
        check: "L2-B",
        level: 2,
        severity: Severity::Note,
        summary: "A task has waited for its dependencies for over 14 days",
        explanation: "A task that has not started and has an unfinished dependency is blocked. The \
            wait counts from the latest of its creation date, status_changed and its last \
            Status History entry.",
        example: "A pending task from last month depends on one that is still pending",
        repair: None,
    },
    needs: &[Need::Clock],
    check: long_blocked,
};

fn long_blocked(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let mut undated = 0;
    // A cycle is the one cause of its members' wait.
    let cycles = Dependencies::of(&board.tasks).cycle_numbers();
    for (task, ..) in out.with_fields(&board.tasks.records) {
        if !matches!(task.status(), Some(Status::Pending | Status::Waiting))
            || cycles.contains_key(&task.id)
            || board.tasks.is_listed_as_finished(&task.id)
        {
            continue;
        }
        let open = targets(board, task)
            .filter(|(_, group)| group.status().is_some_and(|status| !status.is_finished()));
        let blockers = list(open.map(|(target, _)| target));
        if blockers.is_empty() {
            continue;
        }
        match task.unchanged_for(env.now) {
            Some(age) if age > PATIENCE => {
                let message =
                    format!("{} has waited {} days for {blockers}", task.subject(), age.num_days());
                out.add(Fault::new(task.location_of(KEY), message).about(task.subject()));
            }
            Some(_) => {}
            None => undated += 1,
        }
    }
    if undated > 0 {
        out.skip(format!("there is no date to count from in {}", count(undated, "blocked task")));
    }
}

pub const FORMAT_MISMATCH: Rule = Rule {
    info: RuleInfo {
        name: "format-mismatch",
        check: "L2-C",
        level: 2,
        severity: Severity::Warning,
        summary: "A task expects another format than its dependency produces",
        explanation: "The task's input_format is compared with the output_format of each task that \
            it depends on. Either may be a list, and they fit if they share one entry, \
            whatever its letter case or punctuation.",
        example: "task 4 has `output_format: csv`\n\
            task 5 depends on it, and has `input_format: json`",
        repair: None,
    },
    needs: &[],
    check: format_mismatch,
};

fn format_mismatch(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let mut compared = false;
    for (task, _, fields) in
        out.with_fields(&board.tasks.records).into_iter().filter(|(task, ..)| task.is_open())
    {
        let inputs = fields.texts("input_format");
        if inputs.is_empty() {
            continue;
        }
        for source in targets(board, task).filter_map(|(_, group)| group.sole_record()) {
            let outputs =
                source.fields().map(|fields| fields.texts("output_format")).unwrap_or_default();
            compared |= !outputs.is_empty();
            if !outputs.is_empty()
                && !outputs
                    .iter()
                    .any(|output| inputs.iter().any(|input| fold(input) == fold(output)))
            {
                let message = format!(
                    "{} expects {}, but {} produces {}",
                    task.subject(),
                    quote(&list(&inputs)),
                    source.subject(),
                    quote(&list(outputs))
                );
                let fault =
                    Fault::new(task.location_of("input_format"), message).about(task.subject());
                out.add(
                    fault
                        .aspect(source.subject().key())
                        .related([source.location_of("output_format")]),
                );
            }
        }
    }
    if !compared {
        out.skip("no open task and its dependency both declare a format");
    }
}
