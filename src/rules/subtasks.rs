//! Parents that disagree with their subtasks.

use std::collections::BTreeMap;

use super::{Context, Need, Outcome, Rule};
use crate::base::words::list;
use crate::model::Status;
use crate::model::finding::{Fault, RuleInfo, Severity};

pub const OPEN_SUBTASK: Rule = Rule {
    info: RuleInfo {
        name: "open-subtask",
        check: "L2-B",
        level: 2,
        severity: Severity::Note,
        summary: "A finished task has a subtask that is open",
        explanation: "Nobody looks under a finished parent, so the subtask is forgotten. Finish or \
            discard it, give it an id of its own, or reopen the parent.",
        example: "task 4 is done\ntask 4.2 is not started",
        repair: None,
    },
    needs: &[Need::Frontmatter, Need::StatusWords],
    check: open_subtask,
};

fn open_subtask(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(tasks) = board.collections.first() else { return };
    let mut open = BTreeMap::<_, Vec<_>>::new();
    for item in tasks.items.iter().filter(|item| item.is_open()) {
        let named = item.parent.as_ref().map(|parent| board.resolve(item.kind, &parent.id));
        let id = named.or_else(|| board.numbering(item.kind)?.parent(&item.id));
        let parent = id.and_then(|id| tasks.group(&id)?.sole_item());
        if let Some(parent) = parent.filter(|parent| parent.status() == Some(Status::Completed)) {
            open.entry(&parent.id).or_default().push((parent, item));
        }
    }
    for family in open.into_values() {
        let (parent, subtasks) = (family[0].0, family.iter().map(|(_, item)| item));
        let names = list(subtasks.clone().map(|item| item.subject().short()));
        let verb = if family.len() == 1 { "is" } else { "are" };
        let fault = Fault::new(
            parent.status_location(),
            format!("{} is finished, and {names} {verb} open", parent.subject()),
        );
        let parts = subtasks.clone().map(|item| item.subject().key()).collect();
        out.add(
            Fault { parts, ..fault }
                .about(parent.subject())
                .related(subtasks.map(|item| item.status_location())),
        );
    }
}

pub const OWN_PARENT: Rule = Rule {
    info: RuleInfo {
        name: "own-parent",
        check: "L2-B",
        level: 2,
        severity: Severity::Note,
        summary: "A task names itself as its parent",
        explanation: "It is shown under no task. Correct its parent_task_id, or take it out.",
        example: "id: TASK-4\nparent_task_id: TASK-4",
        repair: None,
    },
    needs: &[Need::Parents],
    check: own_parent,
};

fn own_parent(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for item in board.items() {
        if let Some(parent) =
            item.parent.as_ref().filter(|parent| board.resolve(item.kind, &parent.id) == item.id)
        {
            let message = format!("{} is its own parent", item.subject());
            out.add(Fault::new(item.location_of(parent), message).about(item.subject()));
        }
    }
}
