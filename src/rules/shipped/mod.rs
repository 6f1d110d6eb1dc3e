//! Open tasks that seem to have shipped.

mod checklists;
mod claims;
mod criteria;
mod main_line;
mod records;
mod untouched;

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

pub use self::criteria::FINISHED_UNTICKED;
use super::{Context, Need, Outcome, Purpose, Rule};
use crate::base::words::quote;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Collection, Item, ItemChange, Status};
use crate::syntax::Checkbox;

pub const SHIPPED_BUT_OPEN: Rule = Rule {
    info: RuleInfo {
        name: "shipped-but-open",
        check: "L2-D",
        level: 2,
        severity: Severity::Warning,
        summary: "A task is open, and seems to have shipped",
        explanation: "An agent that picks it up builds it again. This is a heuristic, so the fix, which \
            finishes the task and ticks its criteria, needs review.\n\n\
            The evidence is a later commit on the main branch that changes code and names the task: as its scope, \
            at the start of its subject, alone in brackets, in a squash's list, in a trailer, with \"closes\", or in a merged \
            branch's name. A task in progress also needs that commit to be merged, to close it or to be a week old. \
            It also fires for a task with every criterion ticked.\n\n\
            For Spec Kit the commit names the feature and the task, or names the task and makes its file. A feature \
            counts too if no box is ticked, and the files that its tasks name came with it or soon after. \
            For GSD it is a pending todo whose `resolves_phase` is complete.",
        example: "status: To Do\n(and main has the commit \"feat: add the export (TASK-4)\")",
        repair: Some(Repair { proof: Proof::Heuristic, subject: "Finish tasks that have shipped" }),
    },
    needs: &[Need::Tasks],
    check: shipped_but_open,
};

fn shipped_but_open(context @ &Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let Some(tasks) = board.collections.first() else { return };
    let unfinished = tasks.items.iter().filter(|item| item.is_open());
    let parents: HashSet<_> = unfinished
        .filter_map(|item| Some(board.resolve(item.kind, &item.parent.as_ref()?.id)))
        .collect();
    let (mut lines, mut files) = (Vec::new(), Vec::new());
    for item in tasks.groups().filter_map(|group| group.sole_item()) {
        if !matches!(item.status(), Some(Status::Pending | Status::InProgress)) {
            continue;
        } else if item.part.is_some() {
            // A mark such as `~` is a team's own.
            let mark = item.document().zip(item.status_word.as_ref());
            if mark.is_some_and(|(text, status)| text.piece(&status.span).text.trim().is_empty()) {
                lines.push(item);
            }
        } else if !parents.contains(&item.id) && !has_open_subtask(board, tasks, item) {
            files.push(item);
        }
    }
    let mut shipped = BTreeMap::new();
    let mut ticked: Vec<_> =
        files.par_iter().copied().filter(|item| criteria::are_met(item)).collect();
    match env.purpose {
        // What is on the main branch is no part of a change.
        Purpose::Examination => {
            match checklists::shipped(context, tasks, &lines) {
                Ok(faults) => out.faults.extend(faults),
                Err(reason) => out.skip(reason),
            }
            // A commit that names a parent has often built only one of its subtasks.
            let parents = tasks.items.iter().filter_map(|item| {
                let named = item.parent.as_ref().map(|parent| board.resolve(item.kind, &parent.id));
                named.or_else(|| board.numbering(item.kind)?.parent(&item.id))
            });
            let parents: HashSet<_> = parents.collect();
            files.retain(|item| !parents.contains(&item.id));
            match records::shipped(context, &files) {
                Ok(found) => shipped = found,
                Err(reason) => out.skip(reason),
            }
            ticked.retain(|item| !criteria::was_finished(context, tasks, item));
        }
        // A change that reopens a task has not made this finding.
        Purpose::Baseline => {
            let all = tasks.items.iter().map(|item| &**item);
            ticked.extend(
                all.filter(|item| item.part.is_none() && item.status() == Some(Status::Completed)),
            );
        }
        Purpose::Comparison | Purpose::Hook => {}
    }
    for item in ticked {
        let evidence = || format!("its criteria, {0} of {0} ticked", criteria::boxes(item).len());
        shipped.entry(&item.id).or_insert_with(|| (item, evidence()));
    }
    for (item, evidence) in shipped.into_values() {
        let (subject, status) = (item.subject(), quote(item.written_status().unwrap_or_default()));
        let message = format!(
            "{subject} is {status}, and seems to have shipped (a heuristic, from {evidence})"
        );
        let fault = Fault::new(item.status_location(), message).about(subject);
        out.add(fault.fix(Proof::Heuristic, finish(board, tasks, item)));
    }
}

fn finish(board: &dyn AnyBoard, tasks: &Collection, item: &Item) -> Result<Vec<Edit>, Withheld> {
    let done = tasks.vocabulary.as_ref().ok().and_then(|words| words.by_status(Status::Completed));
    let done = done.ok_or("the board has no status for finished work")?;
    let mut edits = board.edit(item, ItemChange::SetStatus(done.word()))?;
    let boxes = criteria::boxes(item);
    // Where some are ticked, somebody has left the others open.
    if !boxes.is_empty() && boxes.iter().all(Checkbox::is_open) {
        let ticks = boxes.iter().map(Checkbox::tick).collect();
        edits.push(Edit::splice(&item.path, board.snapshot.trusted(&item.path)?, ticks)?);
    }
    Ok(edits)
}

fn has_open_subtask(board: &dyn AnyBoard, tasks: &Collection, item: &Item) -> bool {
    let Some(numbering) = board.numbering(tasks.kind) else { return false };
    let mut below =
        tasks.ids_from(&item.id).skip(1).take_while(|id| numbering.is_within(id, &item.id));
    below.any(|id| {
        tasks.group(id).and_then(|group| group.status()).is_some_and(|status| !status.is_finished())
    })
}
