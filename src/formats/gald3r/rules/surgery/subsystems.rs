//! L3-E and L3-F: what the subsystems' specs record of the tasks.

use std::collections::HashSet;

use crate::base::words::{fold, quote};
use crate::formats::gald3r::project::subsystems::{Spec, is_placeholder, subject};
use crate::formats::gald3r::records::Kind;
use crate::formats::gald3r::rules::triage::spec_stub;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Status;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::{Line, markdown};

pub const UNDESCRIBED_SUBSYSTEM: Rule = Rule {
    info: RuleInfo {
        name: "undescribed-subsystem",
        check: "L3-F",
        level: 3,
        severity: Severity::Note,
        summary: "A subsystem that tasks name has no spec file",
        explanation: "Agents are told to read a subsystem's spec before they change it. The fix makes a \
            stub. Where SUBSYSTEMS.md has an index table, levels 1 and 2 add the row and the \
            stub already.",
        example: "A task has `subsystems: [export]`, and there is no subsystems/export.md",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Create stubs for the tasks' subsystems",
        }),
    },
    needs: &[],
    check: undescribed_subsystem,
};

fn undescribed_subsystem(context @ Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(registry) = out.need(&board.subsystems.registry) else { return };
    let entry = |name: &String| registry.entries.iter().find(|entry| entry.keys.contains(name));
    let mut known: HashSet<_> = board.subsystems.specs.iter().flat_map(Spec::keys).collect();
    for task in &board.tasks.records {
        for name in
            task.subsystems().filter(|name| !is_placeholder(name) && known.insert(fold(name)))
        {
            let key = fold(name);
            if registry.table().is_some()
                && (entry(&key).is_some() || !registry.known.contains(&key))
            {
                continue;
            }
            let fault = Fault::new(
                task.location_of("subsystems"),
                format!("subsystem {} has no spec file", quote(name)),
            );
            out.add(fault.about(subject(name)).fix(Proof::Missing, spec_stub(context, name, None)));
        }
    }
}

pub const UNLOGGED_TASK: Rule = Rule {
    info: RuleInfo {
        name: "unlogged-task",
        check: "L3-E",
        level: 3,
        severity: Severity::Note,
        summary: "A completed task is in no subsystem's Activity Log",
        explanation: "The log tells the next agent what has changed a subsystem. While no spec keeps a \
            log, only tasks that name a subsystem with a spec are expected in one.",
        example: "Task 7 is completed, and no spec has `| 2026-01-05 | TASK | 007 | Export |`",
        repair: None,
    },
    needs: &[],
    check: unlogged_task,
};

fn unlogged_task(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let specs = &board.subsystems.specs;
    if specs.is_empty() {
        return out.skip("there is no subsystem spec to read");
    }
    if let Some(reason) = specs.iter().find_map(|spec| board.trusted(&spec.path).err()) {
        return out.skip(reason);
    }
    let entries = |line: Line<'_>| {
        let row = match line.row().map(|row| row.cells).unwrap_or_default()[..] {
            [_, kind, id, ..] if fold(kind.text) == "task" => {
                Kind::Task.parse_id(markdown::label(id.text))
            }
            _ => None,
        };
        row.map_or_else(|| board.tasks.references(line), |id| vec![id])
    };
    let logged: HashSet<_> = specs.iter().flat_map(Spec::activity).flat_map(entries).collect();
    let keeps_logs = specs.iter().any(|spec| spec.activity().next().is_some());
    let described: HashSet<_> = specs.iter().flat_map(Spec::keys).collect();
    for (task, ..) in out.with_fields(&board.tasks.records) {
        let is_expected =
            keeps_logs || task.subsystems().any(|name| described.contains(&fold(name)));
        if task.status() == Some(Status::Completed) && is_expected && !logged.contains(&task.id) {
            let message = format!("{} is completed, but in no Activity Log", task.subject());
            out.add(Fault::new(task.location_of("status"), message).about(task.subject()));
        }
    }
}
