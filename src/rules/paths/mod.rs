//! Paths and links that lead nowhere.

mod declared;
mod misplaced;
mod renumbered;

use std::collections::HashMap;

use super::{Context, Need, Outcome, Rule};
use crate::base::path::RepoPath;
use crate::model::AnyBoard;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;

pub const STALE_PATH: Rule = Rule {
    info: RuleInfo {
        name: "stale-path",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "A path or a link leads nowhere",
        explanation: "An agent that follows the path finds nothing, or makes the file again. The fix \
            changes the path alone.\n\n\
            It is checked in open tasks and in an index's links. Where git traces the file through a rename, \
            the fix is safe, unless the rename is uncommitted, in doubt, or older than a path that may be planned. \
            Where it was deleted, the finding names the commit. A path that was never \
            tracked may be planned, and is reported only if it leads into the board, or is a link or a reference and one file of that name exists.\n\n\
            In Spec Kit it runs at level 1, and finds a feature's folder under a number that it no longer has. \
            That includes .specify/feature.json, README.md and the agents' instruction files. The fix is safe in the \
            feature's own files, and for a link or the pointer if the rename is committed. A path in a sentence elsewhere \
            needs review. Where only the name matches there is no fix, unless `--rewrite` asks for it.\n\n\
            In an agent's instruction file it is a path, an import or a rule's glob that once led somewhere. On a line that \
            is newer than the move it is a note.",
        example: "references:\n  - src/lamp.c\n(and that file is now src/light/lamp.c)",
        repair: Some(Repair { proof: Proof::Moved, subject: "Make paths lead to what has moved" }),
    },
    needs: &[Need::Paths],
    check: stale_path,
};

fn stale_path(context: &Context<'_>, out: &mut Outcome) {
    declared::check(context, out);
    let first = out.faults.len();
    renumbered::check(context, out);
    lighten_finished(context.board, &mut out.faults[first..]);
    misplaced::check(context, out);
}

/// A stale path in a folder whose tasks are all ticked is a note.
fn lighten_finished(board: &dyn AnyBoard, faults: &mut [Fault]) {
    if faults.is_empty() {
        return;
    }
    let mut is_finished = HashMap::new();
    for task in board.items().filter(|item| item.part.is_some()) {
        *is_finished.entry(task.path.parent()).or_insert(true) &= !task.is_open();
    }
    for fault in faults {
        let mut folders = fault.location.path.iter().flat_map(RepoPath::ancestors);
        if folders.any(|folder| is_finished.get(&folder) == Some(&true)) {
            fault.max_severity = Some(Severity::Note);
        }
    }
}
