//! Status words that the board does not know.

use super::{Context, Need, Outcome, Rule};
use crate::base::words::{fold, quote};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Item, ItemChange, Spelling};

/// Each item that has a status, with the board's view of the word.
fn spellings<'a>(
    board: &'a dyn AnyBoard,
    out: &mut Outcome,
) -> impl Iterator<Item = (&'a Item, Spelling<'a>)> + use<'a> {
    let items = out.readable(board.items()).into_iter();
    items
        .filter_map(|item| Some((&**item, board.spelling(item, &item.status_word.as_ref()?.value))))
}

fn fault(item: &Item, predicate: &str) -> Fault {
    let message = match item.written_status() {
        Some(word) => format!("status {} {predicate}", quote(word)),
        None => format!("status {predicate}"),
    };
    Fault::new(item.status_location(), message).about(item.subject()).aspect("status")
}

pub const STATUS_SPELLING: Rule = Rule {
    info: RuleInfo {
        name: "status-spelling",
        check: "L1-F",
        level: 1,
        severity: Severity::Warning,
        summary: "A status is written with the wrong separator",
        explanation: "Tools that compare statuses as text do not find in_progress when they look for \
            in-progress. Letter case is not a fault.",
        example: "status: in_progress",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Spell statuses the standard way",
        }),
    },
    needs: &[Need::StatusWords],
    check: status_spelling,
};

fn status_spelling(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (item, spelling) in spellings(board, out) {
        if let Spelling::Misspelt(word) = spelling {
            let edits = board.edit(item, ItemChange::SetStatus(word));
            out.add(fault(item, &format!("is spelled `{word}`")).fix(Proof::SameValue, edits));
        }
    }
}

pub const UNKNOWN_STATUS: Rule = Rule {
    info: RuleInfo {
        name: "unknown-status",
        check: "L1-F",
        level: 1,
        severity: Severity::Warning,
        summary: "A record's status is not one that the board knows",
        explanation: "Nothing that depends on the status can be checked, and the board's own tool may \
                      not show the record. Correct the word, or add it to the board's statuses: under \
                      `statuses` in its config, or under `task_statuses` in config/workflow_profiles/.\n\n\
                      A status with an ornament, such as `✅ Done`, loses it. Another word for one, as Completed is \
                      for Done, is replaced for review.",
        example: "status: nearly",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Use the board's own words for statuses",
        }),
    },
    needs: &[Need::StatusWords],
    check: unknown_status,
};

fn unknown_status(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if board.collections.iter().any(|one| out.need(&one.vocabulary).is_none()) {
        return;
    }
    for (item, spelling) in spellings(board, out) {
        match spelling {
            Spelling::Unknown => out.add(fault(item, "is not a known status")),
            Spelling::Synonym(word) => {
                let fault = fault(item, &format!("is not a known status, and means `{word}`"));
                let is_same =
                    item.written_status().is_some_and(|written| fold(written) == fold(word));
                let proof = if is_same { Proof::SameValue } else { Proof::Heuristic };
                out.add(fault.fix(proof, board.edit(item, ItemChange::SetStatus(word))));
            }
            Spelling::Accepted | Spelling::Misspelt(_) => {}
        }
    }
}
