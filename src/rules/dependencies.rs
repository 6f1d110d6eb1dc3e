//! References to what is missing, abandoned or circular. No fix removes a dependency.

use super::cycles::Dependencies;
use super::{Context, Need, Outcome, Rule};
use crate::base::words::list;
use crate::model::finding::{BlindSpot, Fault, RuleInfo, Severity};
use crate::model::{AnyBoard, Collection, Item, Reference, Status, ids};

fn fault(item: &Item, reference: &Reference, message: String) -> Fault {
    Fault::new(item.location_of(reference), message)
        .about(item.subject())
        .at_most(item.max_severity())
}

/// Whether the reference reaches nothing, even by an older form of the id.
fn is_dangling(board: &dyn AnyBoard, targets: &Collection, reference: &Reference) -> bool {
    !targets.knows(&reference.id) && !targets.knows(&board.resolve(reference.kind, &reference.id))
}

fn dependents<'a>(
    board: &'a dyn AnyBoard,
    out: &mut Outcome,
) -> impl Iterator<Item = &'a Item> + use<'a> {
    let items = out.readable(board.dependents().flat_map(|collection| &collection.items));
    items.into_iter().map(|item| &**item)
}

pub const MISSING_DEPENDENCY: Rule = Rule {
    info: RuleInfo {
        name: "missing-dependency",
        check: "L2-B",
        level: 2,
        severity: Severity::Error,
        summary: "A task depends on a record that does not exist",
        explanation: "The task waits for something that will never be finished. A record exists if it \
            has a file, a row or a place in the archive; a row without a file is a phantom, and is \
            reported as that alone.\n\n\
            Correct the id, or take it out. On finished work it is a note. In Spec Kit, where \
            dependencies are read from prose, it is a warning.",
        example: "dependencies: [9]\n(and no task 9 anywhere)",
        repair: None,
    },
    needs: &[Need::Dependencies],
    check: missing_dependency,
};

fn missing_dependency(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let mut in_view = Vec::new();
    for collection in &board.collections {
        // An index that is there but cannot be trusted may list the target.
        let has_index = collection.index.as_ref().is_some_and(|index| index.exists);
        if (!has_index && collection.blind_spot.is_none()) || out.sees_all(collection) {
            in_view.push(collection);
        }
    }
    for item in dependents(board, out) {
        for reference in &item.depends_on {
            let Some(targets) = in_view.iter().find(|one| one.kind == reference.kind) else {
                out.blind_spots.push(BlindSpot::Subject(item.subject()));
                continue;
            };
            if is_dangling(board, targets, reference) {
                let target = reference.subject();
                let message =
                    format!("{} depends on {target}, which does not exist", item.subject());
                let mut fault = fault(item, reference, message).aspect(target.key());
                // The board's tool promotes a draft to a task, and leaves the draft's id where it was named.
                let prefix = ids::prefix(&reference.id).trim_end_matches('-');
                if let Some((kind, _)) =
                    board.other_series.iter().find(|(_, other)| *other == prefix)
                {
                    fault.max_severity.get_or_insert(Severity::Warning);
                    fault.message +=
                        &format!("; if that {} became a task, name the task", kind.name());
                }
                out.add(fault);
            }
        }
    }
}

pub const MISSING_PARENT: Rule = Rule {
    info: RuleInfo {
        name: "missing-parent",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "A subtask's parent does not exist",
        explanation: "The subtask is shown under no task. Correct its parent_task_id, or take it out. \
            On a finished task it is a note.",
        example: "parent_task_id: TASK-9\n(and no task 9 anywhere)",
        repair: None,
    },
    needs: &[Need::Parents],
    check: missing_parent,
};

fn missing_parent(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for item in out.readable(board.items()) {
        let Some(parent) = &item.parent else { continue };
        let Some(targets) = board.collection(parent.kind) else { continue };
        if !is_dangling(board, targets, parent) {
            continue;
        }
        if let Some(path) = &targets.blind_spot {
            out.skip(format!("{path} cannot be looked into"));
            out.blind_spots.push(BlindSpot::Subject(item.subject()));
            continue;
        }
        let message = format!(
            "the parent of {} is {}, which does not exist",
            item.subject(),
            parent.subject()
        );
        out.add(fault(item, parent, message));
    }
}

pub const ARCHIVED_REFERENCE: Rule = Rule {
    info: RuleInfo {
        name: "archived-reference",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "An open task's dependency or parent was archived",
        explanation: "Where the archive holds discarded work, that work will never be \
            finished. It is a note if the archived task was finished already.",
        example: "dependencies: [TASK-9]\n(and only archive/tasks/ has task 9)",
        repair: None,
    },
    needs: &[Need::Dependencies, Need::DiscardingArchive],
    check: archived_reference,
};

fn archived_reference(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for item in dependents(board, out).filter(|item| item.is_open()) {
        for reference @ Reference { id, label, .. } in item.depends_on.iter().chain(&item.parent) {
            let Some(targets) = board.collection(reference.kind) else { continue };
            if targets.retired.contains(id) && !targets.is_current(id) {
                let target = reference.subject();
                let message =
                    format!("{} has {target} under `{label}`, which is archived", item.subject());
                let mut copies = targets.archived.iter().filter(|copy| copy.id == *id);
                let was_finished = copies.any(|copy| copy.status() == Some(Status::Completed));
                let fault = fault(item, reference, message).aspect(format!("{label} {id}"));
                out.add(fault.at_most(was_finished.then_some(Severity::Note)));
            }
        }
    }
}

pub const AMBIGUOUS_REFERENCE: Rule = Rule {
    info: RuleInfo {
        name: "ambiguous-reference",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "A dependency names an id that a live and an archived task both have",
        explanation: "An archived id may be issued again, and the board's tool then refuses to set a \
            dependency on it. git medic takes it to mean the live task.\n\n\
            If that is right, delete the archived file or give it another id. On a finished task it is a note.",
        example: "dependencies: [TASK-9]\n(and both tasks/ and archive/tasks/ have a task 9)",
        repair: None,
    },
    needs: &[Need::Dependencies, Need::DiscardingArchive],
    check: ambiguous_reference,
};

fn ambiguous_reference(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for item in dependents(board, out) {
        for reference @ Reference { id, .. } in &item.depends_on {
            let targets = board.collection(reference.kind).filter(|all| all.retired.contains(id));
            let Some(targets) = targets else { continue };
            let live = targets.group(id).and_then(|group| group.sole_item());
            let archived = targets.archived.iter().find(|other| other.id == *id);
            let Some((live, archived)) = live.zip(archived) else { continue };
            let message = format!(
                "{} depends on {}, which is {} on the board and {} in the archive",
                item.subject(),
                reference.subject(),
                live.shown(),
                archived.shown()
            );
            let fault = fault(item, reference, message).aspect(id.as_str());
            out.add(fault.related([archived.id_location()]));
        }
    }
}

pub const DEPENDENCY_CYCLE: Rule = Rule {
    info: RuleInfo {
        name: "dependency-cycle",
        check: "L2-B",
        level: 2,
        severity: Severity::Error,
        summary: "Tasks depend on each other in a circle",
        explanation: "No order satisfies them all. Cycles that share a task are one finding, which \
            shows the shortest path through the lowest id and names the other tasks caught in it.\n\n\
            Take one of the path's steps out of its task's `dependencies`. Among finished tasks alone it is a note. \
            In Spec Kit and GSD it is a warning.",
        example: "task 4 has `dependencies: [5]`\ntask 5 has `dependencies: [4]`",
        repair: None,
    },
    needs: &[Need::Dependencies],
    check: dependency_cycle,
};

fn dependency_cycle(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for collection in board.dependents() {
        // An id that several files hold could close a circle that nobody meant.
        out.pass_over_duplicates(collection);
        out.readable(&collection.items);
        for cycle in Dependencies::of(collection).cycles() {
            let Some(&start) = cycle.path.first() else { continue };
            let ids: Vec<_> = cycle
                .path
                .iter()
                .skip(1)
                .chain([&start])
                .map(|item| item.subject().short())
                .collect();
            let mut message = format!("{} → {}", start.subject(), ids.join(" → "));
            if !cycle.others.is_empty() {
                let others = list(cycle.others.iter().map(|item| item.subject().short()));
                message += &format!("; also caught in it: {others}");
            }
            let next = cycle.path.iter().skip(1).chain([&start]);
            let mut steps = cycle.path.iter().zip(next).filter_map(|(from, to)| {
                let is_step = |step: &&Reference| step.kind == to.kind && step.id == to.id;
                Some(from.location_of(from.depends_on.iter().find(is_step)?))
            });
            let Some(location) = steps.next() else { continue };
            let is_past =
                cycle.path.iter().chain(&cycle.others).all(|item| item.max_severity().is_some());
            out.add(Fault {
                max_severity: is_past.then_some(Severity::Note),
                involved: cycle
                    .path
                    .iter()
                    .chain(&cycle.others)
                    .map(|item| item.subject())
                    .collect(),
                parts: cycle.edges.iter().map(|(from, to)| format!("{from} {to}")).collect(),
                ..Fault::new(location, message).about(start.subject()).related(steps)
            });
        }
    }
}

pub const DEAD_DEPENDENCY: Rule = Rule {
    info: RuleInfo {
        name: "dead-dependency",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "An open task depends on one that was cancelled or failed",
        explanation: "The dependency will never be met, so an agent that respects it never starts. \
            Take it out, point it at the replacement, or cancel the task too.",
        example: "task 5 has `dependencies: [4]`\n\
            task 4 has `status: cancelled`",
        repair: None,
    },
    needs: &[Need::Dependencies, Need::Cancellation],
    check: dead_dependency,
};

fn dead_dependency(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for item in dependents(board, out).filter(|item| item.is_open()) {
        for reference in &item.depends_on {
            let group = board.collection(reference.kind).and_then(|one| one.group(&reference.id));
            let Some(group) = group.filter(|group| !group.is_duplicated()) else { continue };
            let ending = match group.status() {
                Some(Status::Cancelled) => "was cancelled",
                // An index may have one marker for both.
                Some(Status::Failed) if group.sole_item().is_none() => {
                    "has failed or was cancelled"
                }
                Some(Status::Failed) => "has failed",
                _ => continue,
            };
            let target = reference.subject();
            let message = format!("{} depends on {target}, which {ending}", item.subject());
            out.add(fault(item, reference, message).aspect(target.key()));
        }
    }
}
