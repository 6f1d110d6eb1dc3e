//! L2-A: PLAN.md against the tasks.

use std::collections::HashSet;

use chrono::TimeDelta;

use crate::base::words::list;
use crate::formats::gald3r::project::plan::{self, Milestone, Plan};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::finding::{Fault, RuleInfo, Severity, Subject};
use crate::model::ids;
use crate::model::{Location, Status};
use crate::rules::{Need, Outcome};

const GRACE: TimeDelta = TimeDelta::days(30);

fn fault(plan: &Plan, milestone: &Milestone, predicate: &str) -> Fault {
    let fault = Fault::new(
        Location::line(&plan.path, milestone.line),
        format!("{} {predicate}", milestone.label),
    );
    fault.about(Subject::named("milestone", milestone.label.clone()))
}

pub const INCOMPLETE_MILESTONE: Rule = Rule {
    info: RuleInfo {
        name: "incomplete-milestone",
        check: "L2-A",
        level: 2,
        severity: Severity::Warning,
        summary: "A milestone is marked complete while one of its tasks is not",
        explanation: "A milestone is a table row or a heading that starts like M-01, Milestone 1 or \
            Phase 1. Its tasks are those that it names (\"Task 7\", \"Tasks 4-9\", a Tasks \
            column) and those whose `milestone:` names it. Cancelled tasks do not count.",
        example: "| M-01: Export | complete | Task 4 |\n\
            (and task 4 is pending)",
        repair: None,
    },
    needs: &[],
    check: incomplete_milestone,
};

fn incomplete_milestone(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let plan = plan::read(board);
    let Some(plan) = out.need(&plan) else { return };
    for milestone in plan.milestones.iter().filter(|milestone| milestone.is_complete) {
        let status = |id| board.tasks.group(id).and_then(|group| group.status());
        let open = list(
            milestone
                .tasks
                .iter()
                .filter(|id| status(id).is_some_and(|status: Status| !status.is_finished())),
        );
        if !open.is_empty() {
            out.add(fault(plan, milestone, &format!("is complete, but has open tasks: {open}")));
        }
    }
}

pub const EMPTY_MILESTONE: Rule = Rule {
    info: RuleInfo {
        name: "empty-milestone",
        check: "L2-A",
        level: 2,
        severity: Severity::Note,
        summary: "A milestone has no task, though others have",
        explanation: "Nobody is working towards it. Name its tasks in PLAN.md, or give them a \
            `milestone:`.",
        example: "| M-02: Import | pending | |",
        repair: None,
    },
    needs: &[],
    check: empty_milestone,
};

fn empty_milestone(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let plan = plan::read(board);
    let Some(plan) = out.need(&plan) else { return };
    let empty = plan
        .milestones
        .iter()
        .filter(|milestone| milestone.tasks.is_empty() && !milestone.is_complete);
    out.faults.extend(empty.map(|milestone| fault(plan, milestone, "has no task")));
}

pub const UNPLANNED_TASK: Rule = Rule {
    info: RuleInfo {
        name: "unplanned-task",
        check: "L2-A",
        level: 2,
        severity: Severity::Note,
        summary: "An open task is over 30 days old and in no milestone",
        explanation: "Old work that the plan does not mention is easily forgotten. Put it in a \
            milestone, or cancel it.",
        example: "A pending task from last quarter that PLAN.md does not name",
        repair: None,
    },
    needs: &[Need::Clock],
    check: unplanned_task,
};

fn unplanned_task(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let plan = plan::read(board);
    let Some(plan) = out.need(&plan) else { return };
    let planned: HashSet<_> = plan
        .milestones
        .iter()
        .flat_map(|milestone| &milestone.tasks)
        .filter_map(ids::number)
        .collect();
    for (task, ..) in out.with_fields(&board.tasks.records) {
        // A subtask is planned with its parent.
        let is_unplanned = task.is_open()
            && ids::number(&task.id).is_some_and(|number| !planned.contains(&number));
        if let Some(age) =
            task.created().map(|day| day.age(env.now)).filter(|age| is_unplanned && *age > GRACE)
        {
            let message =
                format!("{} is {} days old and in no milestone", task.subject(), age.num_days());
            out.add(Fault::new(Location::line(&task.path, 1), message).about(task.subject()));
        }
    }
}
