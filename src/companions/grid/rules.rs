//! What `git medic grid` can find.

use crate::model::finding::{Repair, RuleInfo, Severity};
use crate::model::proof::{Order, Proof};

pub static RULES: [&RuleInfo; 25] = [
    &GRID_UNREADABLE,
    &GRID_PROGRESS,
    &GRID_MISSING_SUMMARY,
    &GRID_LATE_HEARTBEAT,
    &GRID_STALE_EXECUTOR,
    &GRID_ENTRY_FORMAT,
    &GRID_SCRATCHPAD_FULL,
    &GRID_SCRATCHPAD_INDEX,
    &GRID_LEFTOVER_CHECKPOINT,
    &GRID_MALFORMED_CHECKPOINT,
    &GRID_MISSING_LESSONS,
    &GRID_MISSING_COMMIT,
    &GRID_THREAD_COMMIT,
    &GRID_COMMIT_SCOPE,
    &GRID_UNLISTED_FILE,
    &GRID_UNTOUCHED_FILE,
    &GRID_MISSING_FILE,
    &GRID_UNMET_ARTIFACT,
    &GRID_STUB,
    &GRID_TODO,
    &GRID_INVALID_DATA,
    &GRID_UNWIRED,
    &GRID_HOLLOW_TEST,
    &GRID_MISSING_TEST,
    &GRID_TESTS_FAILED,
];

pub static GRID_UNREADABLE: RuleInfo = RuleInfo {
    name: "grid-unreadable",
    check: "grid",
    level: 0,
    severity: Severity::Error,
    summary: "A file in .grid/ cannot be read",
    explanation: "It is not text, has conflict markers, or its frontmatter is not valid YAML. What \
            depends on it is not checked.",
    example: "commits: [3f2a1c9",
    repair: None,
};

pub static GRID_PROGRESS: RuleInfo = RuleInfo {
    name: "grid-progress",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "STATE.md's progress does not match the summaries",
    explanation: "A block is finished when it has a summary. The percentage may count blocks or the \
            current block's threads; the fix counts blocks. A fix that lowers a figure needs review, \
            since a summary may only be uncommitted.",
    example: "Progress: [███░░░░░] 37.5%\n(and two summaries)",
    repair: Some(Repair {
        proof: Proof::Record(Order::Forward),
        subject: "Correct the progress figures",
    }),
};

pub static GRID_MISSING_SUMMARY: RuleInfo = RuleInfo {
    name: "grid-missing-summary",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "STATE.md calls a block complete that has no summary",
    explanation: "The next executor will skip a block whose work nobody has recorded.",
    example: "Block: 03 of 08\nStatus: Block complete\n(and no 03-SUMMARY.md)",
    repair: None,
};

pub static GRID_LATE_HEARTBEAT: RuleInfo = RuleInfo {
    name: "grid-late-heartbeat",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "The last heartbeat is over 5 minutes old",
    explanation: "An executor writes one every 5 minutes while its work is in progress.",
    example: "status: in_progress, and a heartbeat from 7 minutes ago",
    repair: None,
};

pub static GRID_STALE_EXECUTOR: RuleInfo = RuleInfo {
    name: "grid-stale-executor",
    check: "grid",
    level: 0,
    severity: Severity::Error,
    summary: "The last heartbeat is over 10 minutes old",
    explanation: "The executor has probably died. Unless there is a checkpoint, the fix writes one \
            from STATE.md, that heartbeat and the block's commits.",
    example: "status: in_progress, and a heartbeat from an hour ago",
    repair: Some(Repair { proof: Proof::Missing, subject: "Write a recovery checkpoint" }),
};

pub static GRID_ENTRY_FORMAT: RuleInfo = RuleInfo {
    name: "grid-entry-format",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A scratchpad entry is not in the structured format",
    explanation: "Its heading needs a time, an agent, a known category and a topic, and its body a \
            relevance. Otherwise the index cannot lead to it.",
    example: "### [{TIMESTAMP}] executor-001 | idea | auth",
    repair: None,
};

pub static GRID_SCRATCHPAD_FULL: RuleInfo = RuleInfo {
    name: "grid-scratchpad-full",
    check: "grid",
    level: 0,
    severity: Severity::Note,
    summary: "The scratchpad has over 50 entries",
    explanation: "Every executor reads it. The fix moves the oldest 25 to \
            memory/scratchpad-archive.md, and keeps the last heartbeat.",
    example: "The scratchpad has 51 entries",
    repair: Some(Repair {
        proof: Proof::Missing,
        subject: "Archive the oldest scratchpad entries",
    }),
};

pub static GRID_SCRATCHPAD_INDEX: RuleInfo = RuleInfo {
    name: "grid-scratchpad-index",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "The scratchpad's index does not match its entries",
    explanation: "Executors look entries up by topic, agent and relevance. The fix rewrites the keys \
            that are wrong.",
    example: "entry_count: 3\n(and four entries)",
    repair: Some(Repair { proof: Proof::Missing, subject: "Rebuild the scratchpad index" }),
};

pub static GRID_LEFTOVER_CHECKPOINT: RuleInfo = RuleInfo {
    name: "grid-leftover-checkpoint",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A checkpoint outlived its block",
    explanation: "The block is finished, so a resumed executor would do work again. Delete the \
            checkpoint.",
    example: "CHECKPOINT.md is for block 2, and 02-SUMMARY.md exists",
    repair: None,
};

pub static GRID_MALFORMED_CHECKPOINT: RuleInfo = RuleInfo {
    name: "grid-malformed-checkpoint",
    check: "grid",
    level: 0,
    severity: Severity::Error,
    summary: "The checkpoint cannot be resumed from",
    explanation: "It needs frontmatter with a time, a known reason and a block.",
    example: "created_at: \"{TIMESTAMP}\"",
    repair: None,
};

pub static GRID_MISSING_LESSONS: RuleInfo = RuleInfo {
    name: "grid-missing-lessons",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A summary has no lessons_learned",
    explanation: "They are all that the next executor inherits.",
    example: "02-SUMMARY.md has commits and no lessons_learned",
    repair: None,
};

pub static GRID_MISSING_COMMIT: RuleInfo = RuleInfo {
    name: "grid-missing-commit",
    check: "grid",
    level: 0,
    severity: Severity::Error,
    summary: "A cited commit does not exist",
    explanation: "The work that it stands for may never have been committed.",
    example: "| 1 | Cart | 3f2a1c9 | src/cart.ts |\n(and no such commit)",
    repair: None,
};

pub static GRID_THREAD_COMMIT: RuleInfo = RuleInfo {
    name: "grid-thread-commit",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A thread does not have exactly one commit of its own",
    explanation: "One commit for each thread lets it be reviewed, resumed after and reverted alone.",
    example: "Threads 1 and 2 both cite 3f2a1c9",
    repair: None,
};

pub static GRID_COMMIT_SCOPE: RuleInfo = RuleInfo {
    name: "grid-commit-scope",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A cited commit's subject is not `type(block): text` for its block",
    explanation: "Parallel executors mix their work. The commit may belong to another block.",
    example: "Block 02 cites \"feat(03): Add tax\"",
    repair: None,
};

pub static GRID_UNLISTED_FILE: RuleInfo = RuleInfo {
    name: "grid-unlisted-file",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A commit touches a file that its thread does not list",
    explanation: "It may carry another executor's work. Files in .grid/ do not count.",
    example: "The thread lists src/cart.ts, and its commit has src/tax.ts too",
    repair: None,
};

pub static GRID_UNTOUCHED_FILE: RuleInfo = RuleInfo {
    name: "grid-untouched-file",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A thread lists a file that its commit does not touch",
    explanation: "The change to it may never have been committed.",
    example: "The thread lists src/tax.ts, and its commit has only src/cart.ts",
    repair: None,
};

pub static GRID_MISSING_FILE: RuleInfo = RuleInfo {
    name: "grid-missing-file",
    check: "grid",
    level: 0,
    severity: Severity::Error,
    summary: "A block's file does not exist at its last commit",
    explanation: "The summary or the plan names it, and the block did not delete it.",
    example: "key-files lists src/tax.ts, which was never committed",
    repair: None,
};

pub static GRID_UNMET_ARTIFACT: RuleInfo = RuleInfo {
    name: "grid-unmet-artifact",
    check: "grid",
    level: 0,
    severity: Severity::Error,
    summary: "A file lacks what the plan requires of it",
    explanation: "The plan's must_haves give its least length, a text that it contains, and its \
            exports.",
    example: "min_lines: 20\n(and the file has 4)",
    repair: None,
};

pub static GRID_STUB: RuleInfo = RuleInfo {
    name: "grid-stub",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A block added a stub",
    explanation: "As a heuristic: filler text, an ellipsis comment, \"not implemented\", or a function \
            whose whole body returns nothing.",
    example: "function total() { return null; }",
    repair: None,
};

pub static GRID_TODO: RuleInfo = RuleInfo {
    name: "grid-todo",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A block added a TODO",
    explanation: "So do FIXME, XXX, HACK and PLACEHOLDER count. Only the lines that the block added \
            are read.",
    example: "// TODO: round",
    repair: None,
};

pub static GRID_UNWIRED: RuleInfo = RuleInfo {
    name: "grid-unwired",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A block's new file is not imported and used",
    explanation: "As a heuristic, import statements are matched by path and their names looked for. \
            Routes, entry points, tests, config and docs are exempt. A key link of the plan has \
            to hold too.",
    example: "Nothing imports src/tax.ts",
    repair: None,
};

pub static GRID_HOLLOW_TEST: RuleInfo = RuleInfo {
    name: "grid-hollow-test",
    check: "grid",
    level: 0,
    severity: Severity::Warning,
    summary: "A block added a test that is skipped or asserts nothing",
    explanation: "As a heuristic, it goes by the usual spellings of both.",
    example: "it.skip('rounds', …)",
    repair: None,
};

pub static GRID_INVALID_DATA: RuleInfo = RuleInfo {
    name: "grid-invalid-data",
    check: "grid",
    level: 0,
    severity: Severity::Error,
    summary: "A JSON or YAML file of the block does not parse",
    explanation: "Files such as tsconfig.json may have comments. Templates and test data are left out.",
    example: "{\"port\": 80,, \"host\": \"a\"}",
    repair: None,
};

pub static GRID_MISSING_TEST: RuleInfo = RuleInfo {
    name: "grid-missing-test",
    check: "grid",
    level: 0,
    severity: Severity::Error,
    summary: "A test that the plan requires is missing, skipped or asserts nothing",
    explanation: "Grid calls each of these a blocker. As a heuristic, some line of a test must hold \
            most of the words of each <test>. A test that is only alike is listed as not checked.",
    example: "<test>rejects an empty cart</test>\n(and no test says so)",
    repair: None,
};

pub static GRID_TESTS_FAILED: RuleInfo = RuleInfo {
    name: "grid-tests-failed",
    check: "grid",
    level: 0,
    severity: Severity::Error,
    summary: "The test command fails at the block's last commit",
    explanation: "It ran in a scratch worktree, which has no ignored files.",
    example: "git medic grid verify --test 'npm ci && npm test'",
    repair: None,
};
