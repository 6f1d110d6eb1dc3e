//! The rules of which several formats have a version of their own.

use crate::model::finding::{Repair, RuleInfo, Severity};
use crate::model::proof::{Order, Proof};

pub const DUPLICATE_ROW: RuleInfo = RuleInfo {
    name: "duplicate-row",
    check: "L1-D",
    level: 1,
    severity: Severity::Note,
    summary: "An index lists one id several times",
    explanation: "The rows agree today, but the next update will change only one of them. The id \
        is counted once.\n\n\
        The fix removes a row only if it repeats an earlier one byte for byte. The \
        repeat may be deliberate, so it needs review.\n\n\
        In a GSD roadmap it is two headings for one phase. That is a warning, and has no fix.",
    example: "- [📋] **Task 004**: Export\n\
        - [📋] **Task 004**: Export",
    repair: Some(Repair { proof: Proof::Copy, subject: "Remove repeated rows" }),
};

pub const ORPHAN: RuleInfo = RuleInfo {
    name: "orphan",
    check: "L1-D",
    level: 1,
    severity: Severity::Warning,
    summary: "A record has no row in its index",
    explanation: "Agents pick work from the index, so nobody will see this record. The fix adds \
        a row beside the nearest id, in that row's style.\n\n\
        It needs review if some other line of the index starts with the id, since that \
        may be a row in a form that git medic does not know.\n\n\
        A GSD phase folder that no roadmap mentions is a note, and has no fix.",
    example: "tasks/task005_import.md exists, and TASKS.md does not list task 5",
    repair: Some(Repair { proof: Proof::Missing, subject: "Add rows for unlisted records" }),
};

pub const STATUS_MISMATCH: RuleInfo = RuleInfo {
    name: "status-mismatch",
    check: "L1-D",
    level: 1,
    severity: Severity::Warning,
    summary: "A row and its file give different statuses",
    explanation: "Agents pick work from the index and update the file, so a stale row has work \
        done twice or not at all. The fix changes the row's status and nothing else.\n\n\
        It is safe if the file changed no earlier than the row, and needs review if it did, if the titles \
        differ, or if it would reopen finished work. A row that someone reopened stays open. \
        `--prefer file` makes every row follow its file, and `--prefer index` finishes the files of finished gald3r rows.\n\n\
        In GSD the fix ticks the box of a plan that has its summary, and of a phase whose plans \
        are done and verified. It completes a requirement only for review, and never reopens anything.",
    example: "- [📋] **Task 004**: Export\n\
        status: completed",
    repair: Some(Repair {
        proof: Proof::Record(Order::RecordLast),
        subject: "Bring rows and files to the same status",
    }),
};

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
