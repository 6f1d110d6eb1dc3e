//! The rules of which several formats have a version of their own.

use crate::model::finding::{Repair, RuleInfo, Severity};
use crate::model::proof::{Order, Proof};

pub const PLACEHOLDER: RuleInfo = RuleInfo {
    name: "placeholder",
    check: "L1-J",
    level: 1,
    severity: Severity::Note,
    summary: "A file still holds the template's goal, title or date",
    explanation: "Only you know these values. YYYY-MM-DD counts where it stands for a value, and \
        not where a sentence explains the format.",
    example: "**Last Updated**: {YYYY-MM-DD}",
    repair: None,
};

pub const WRONG_COUNT: RuleInfo = RuleInfo {
    name: "wrong-count",
    check: "L1-D",
    level: 1,
    severity: Severity::Warning,
    summary: "A stated count differs from what the files hold",
    explanation: "Agents take a count for the state of the work. The fix counts again.\n\n\
        A GSD progress row only moves forward. It becomes Complete once the phase is verified, with \
        the day from history. A row that claims more than the files show is a note, and has no fix.\n\n\
        The total of a Spec Kit task list is a note, and its fix needs review.",
    example: "| 5. Export | 0/2 | Not started | - |\n(and both plans have a summary)",
    repair: Some(Repair {
        proof: Proof::Record(Order::RecordLast),
        subject: "Correct stated counts",
    }),
};

pub const UNKNOWN_REFERENCE: RuleInfo = RuleInfo {
    name: "unknown-reference",
    check: "L1-D",
    level: 1,
    severity: Severity::Warning,
    summary: "A record cites a story, requirement, milestone, feature or the like that does not exist",
    explanation: "Whoever does the work cannot look up what it is for. Correct the id, or add what \
        is missing to the spec.\n\n\
        It is a warning on an open Spec Kit task, and otherwise a note. The milestone of an open Backlog.md task \
        is checked at level 2. So are an open gald3r task's features and workspace_repos, and the parents, \
        children and dependencies of gald3r's features and subsystems.",
    example: "- [ ] T012 [US4] Add the export (FR-031)\n(and spec.md has three stories)",
    repair: None,
};

pub const STALE_ROW: RuleInfo = RuleInfo {
    name: "stale-row",
    check: "L1-D",
    level: 1,
    severity: Severity::Warning,
    summary: "A table's row is about a requirement that is gone, or has moved to another phase",
    explanation: "Whoever checks coverage by the table counts work that nobody wants, or looks for it in the \
        wrong phase. The fix deletes the row, or gives it the phase that the roadmap names. Either side may \
        be the stale one, so it needs review.\n\n\
        In Spec Kit it is a note, and also finds the torn-off end of a row in specs/README.md.",
    example: "| LOG-03 | Phase 2 | Pending |\n(and no requirement is LOG-03)",
    repair: Some(Repair {
        proof: Proof::Heuristic,
        subject: "Bring tables in line with the requirements",
    }),
};
