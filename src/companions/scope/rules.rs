//! What `git medic scope` can find.

use crate::model::finding::{Repair, RuleInfo, Severity};
use crate::model::proof::Proof;

pub static RULES: [&RuleInfo; 18] = [
    &UNCLEAR_SURFACES,
    &LOOSE_SURFACE,
    &UNCLEAR_VERIFICATION,
    &MISSING_SKILL,
    &OUTSIDE_SCOPE,
    &PRIOR_WORK_ALTERED,
    &WORKER_COMMIT,
    &WORKER_STAGING,
    &LEFTOVER_CACHE,
    &SENSITIVE_FILE,
    &VERIFICATION_FAILED,
    &HANDOFF_SCHEMA,
    &HANDOFF_FILES,
    &HANDOFF_VALIDATION,
    &HANDOFF_EVIDENCE,
    &HANDOFF_SPECS,
    &FALSE_COMPLETION,
    &UNCONFIRMED_COMPLETION,
];

pub static UNCLEAR_SURFACES: RuleInfo = RuleInfo {
    name: "unclear-surfaces",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "The task does not say clearly what may be edited",
    explanation: "It needs an `## Allowed edit surfaces` section of paths inside the repository, none \
            with a wildcard in its first part. Nothing is guessed: the interaction_required \
            payload offers the paths that the task mentions.",
    example: "## Allowed edit surfaces\n- *.md",
    repair: None,
};

pub static LOOSE_SURFACE: RuleInfo = RuleInfo {
    name: "loose-surface",
    check: "scope",
    level: 0,
    severity: Severity::Note,
    summary: "A line of the allowed edit surfaces is more than a path",
    explanation: "Only the paths in it count, each from the repository's root. A stricter launcher may \
            reject the task.",
    example: "- `src/a.ts`, `b.ts` (new)",
    repair: None,
};

pub static UNCLEAR_VERIFICATION: RuleInfo = RuleInfo {
    name: "unclear-verification",
    check: "scope",
    level: 0,
    severity: Severity::Warning,
    summary: "A bullet under Verification is not run",
    explanation: "Prose is never given to a shell. Open the bullet with its command in backticks, or \
            check it by hand.",
    example: "## Verification\n- npm test",
    repair: None,
};

pub static MISSING_SKILL: RuleInfo = RuleInfo {
    name: "missing-skill",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "A skill that the task injects does not exist",
    explanation: "The worker has to stop as blocked when it cannot read one. Correct the path.",
    example: "## Skills to load before work\n- skills/tax/SKILL.md\n(and no such file)",
    repair: None,
};

pub static OUTSIDE_SCOPE: RuleInfo = RuleInfo {
    name: "outside-scope",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "A path outside the allowed edit surfaces was changed",
    explanation: "The fix puts the path back as it was when the scope started, in the worktree alone. \
            The worker's version is kept, and `git medic undo` returns it.",
    example: "The task allows src/cart.ts, and README.md was edited",
    repair: Some(Repair { proof: Proof::Asked, subject: "Put back the paths outside the scope" }),
};

pub static PRIOR_WORK_ALTERED: RuleInfo = RuleInfo {
    name: "prior-work-altered",
    check: "scope",
    level: 0,
    severity: Severity::Warning,
    summary: "Uncommitted work from before the task was altered",
    explanation: "Someone had changed an allowed file and not yet committed it, and that change is gone.",
    example: "An uncommitted function in src/cart.ts was overwritten",
    repair: None,
};

pub static WORKER_COMMIT: RuleInfo = RuleInfo {
    name: "worker-commit",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "HEAD moved while the worker had the tree",
    explanation: "Commits belong to whoever delegated the task. What they changed is checked like any \
            other change.",
    example: "The worker ran `git commit`",
    repair: None,
};

pub static WORKER_STAGING: RuleInfo = RuleInfo {
    name: "worker-staging",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "The index changed while the worker had the tree",
    explanation: "Staging belongs to whoever delegated the task.",
    example: "The worker ran `git add`",
    repair: None,
};

pub static LEFTOVER_CACHE: RuleInfo = RuleInfo {
    name: "leftover-cache",
    check: "scope",
    level: 0,
    severity: Severity::Warning,
    summary: "A tool's cache or scratch file was left behind",
    explanation: "It would end up in the next commit. It is named, and never removed.",
    example: "src/__pycache__/ is new and not ignored",
    repair: None,
};

pub static SENSITIVE_FILE: RuleInfo = RuleInfo {
    name: "sensitive-file",
    check: "scope",
    level: 0,
    severity: Severity::Warning,
    summary: "A file that may hold secrets was touched",
    explanation: "It is known by its name, ignored or not. Its content is never stored or shown, so it \
            cannot be put back.",
    example: ".env was edited",
    repair: None,
};

pub static VERIFICATION_FAILED: RuleInfo = RuleInfo {
    name: "verification-failed",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "A verification command fails",
    explanation: "Only a command that the task lists, exactly, under Known environmental failures is \
            excused. A test's name there cannot show that it was the only failure.",
    example: "`npm test` exits with status 1",
    repair: None,
};

pub static HANDOFF_SCHEMA: RuleInfo = RuleInfo {
    name: "handoff-schema",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "The handoff does not follow the return contract",
    explanation: "It needs every key and a known status. interaction_required goes with that status \
            alone, and paths-invalid forces blocked.",
    example: "status: done",
    repair: None,
};

pub static HANDOFF_FILES: RuleInfo = RuleInfo {
    name: "handoff-files",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "files_changed differs from the real change",
    explanation: "A reviewer goes by this list, so it has to name every changed file and no other.",
    example: "src/tax.ts was changed, and is not listed",
    repair: None,
};

pub static HANDOFF_VALIDATION: RuleInfo = RuleInfo {
    name: "handoff-validation",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "A verification command is not reported",
    explanation: "Each command of the task needs a `command: result` line under validation.",
    example: "The task lists `npm test`, and validation does not",
    repair: None,
};

pub static HANDOFF_EVIDENCE: RuleInfo = RuleInfo {
    name: "handoff-evidence",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "Completed work has neither RED and GREEN evidence nor an exception",
    explanation: "An exception has to give its reason, as in `RED: not applicable, documentation \
            only`.",
    example: "tdd_evidence has GREEN alone",
    repair: None,
};

pub static HANDOFF_SPECS: RuleInfo = RuleInfo {
    name: "handoff-specs",
    check: "scope",
    level: 0,
    severity: Severity::Warning,
    summary: "The summary does not mention a spec of the task",
    explanation: "It has to say of each S# that the task names outside its Log whether it is covered.",
    example: "The task names S2, and the summary only S1",
    repair: None,
};

pub static FALSE_COMPLETION: RuleInfo = RuleInfo {
    name: "false-completion",
    check: "scope",
    level: 0,
    severity: Severity::Error,
    summary: "The status is completed, although a check fails",
    explanation: "The handoff itself reports the failure, or `--run` saw it. The status has to be \
            partial.",
    example: "status: completed\nvalidation:\n  - npm test: 1 failed",
    repair: None,
};

pub static UNCONFIRMED_COMPLETION: RuleInfo = RuleInfo {
    name: "unconfirmed-completion",
    check: "scope",
    level: 0,
    severity: Severity::Warning,
    summary: "A person has to confirm that only known tests failed",
    explanation: "The task names tests that fail already, and the handoff puts a failure down to them. \
            That is allowed, but only the command's output can show that nothing else failed.",
    example: "status: completed\nvalidation:\n  - npm test: 1 failed (the known DNS test)",
    repair: None,
};
