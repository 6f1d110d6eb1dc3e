//! A worker against its contract.

use serde_json::json;

use crate::cases::CompanionCase;
use crate::support::{Repo, column, items, text};

const TASK: &str = "Round the tax (S2).\n\n## Allowed edit surfaces\n\n- `src/cart.ts`\n- tests/*.ts\n\n## Verification (exact)\n\n- `test -f src/cart.ts` first\n```sh\n# slow\nexit 3\n```\n\n## Known environmental failures\n\n- `exit 3`\n";
const HANDOFF: &str = "```text\nstatus: completed\nsummary: Rounded\n  the tax (S2).\nfiles_changed:\n  - src/cart.ts: round half up\ntdd_evidence:\n  - RED: cart test failed\n  - GREEN: cart test passed\nvalidation:\n  - test -f src/cart.ts: 3 passed, 0 failed\n  - `exit 3`: failed\nrisks:\n  - none\nreview_focus:\n  - rounding\nskill_resolution: none\n```\n";

pub fn shop() -> Repo {
    let repo = Repo::empty(&[]);
    for (path, content) in [
        ("TASK.md", TASK),
        ("src/cart.ts", "cart\n"),
        ("src/tax.ts", "tax\n"),
        ("README.md", "Shop\n"),
        ("old.txt", "old\n"),
        (".gitignore", ".env\nbuild/\n"),
    ] {
        repo.write(path, content);
    }
    repo.committed()
}

pub fn started() -> Repo {
    let repo = shop();
    repo.json("scope start TASK.md");
    repo
}

fn found(repo: &Repo, args: &str) -> Vec<String> {
    items(&repo.json(args)["findings"])
        .iter()
        .map(|finding| {
            format!("{} {}", text(&finding["rule"]), text(&finding["path"])).trim().to_owned()
        })
        .collect()
}

/// A scope in which the worker has written one file.
fn wrote(path: &str) -> Repo {
    let repo = started();
    repo.write(path, "rounded\n");
    repo
}

fn ran_git(args: &str) -> Repo {
    let repo = wrote("src/cart.ts");
    repo.git(args);
    repo
}

/// A scope that began with uncommitted work in the cart, which now has `content`.
fn took_over(content: &str) -> Repo {
    let repo = shop();
    repo.append("src/cart.ts", "half done\n");
    repo.json("scope start TASK.md");
    repo.write("src/cart.ts", content);
    repo
}

fn with_task(old: &str, new: &str) -> Repo {
    let repo = shop();
    repo.edit("TASK.md", old, new);
    repo.committed()
}

fn handed_off(old: &str, new: &str) -> Repo {
    let repo = wrote("src/cart.ts");
    repo.write("../handoff.txt", HANDOFF);
    repo.edit("../handoff.txt", old, new);
    repo
}

const CHECK_TASK: &str = "scope check --task TASK.md --since HEAD";
const CHECK_HANDOFF: &str = "scope check --handoff ../handoff.txt";

pub const CASES: &[CompanionCase] = &[
    CompanionCase {
        rule: "unclear-surfaces",
        command: CHECK_TASK,
        fires: || with_task("tests/*.ts", "*.ts"),
        quiet: || with_task("tests/*.ts", "tests/**"),
    },
    CompanionCase {
        rule: "loose-surface",
        command: CHECK_TASK,
        fires: || with_task("`src/cart.ts`", "`src/cart.ts` (only the rounding)"),
        quiet: || with_task("- `src/cart.ts`", "* src/cart.ts"),
    },
    CompanionCase {
        rule: "outside-scope",
        command: "scope check",
        fires: || wrote("tests/unit/cart.ts"),
        quiet: || wrote("tests/cart.ts"),
    },
    CompanionCase {
        rule: "worker-commit",
        command: "scope check",
        fires: || ran_git("commit -qam Mine"),
        quiet: || ran_git("branch spare"),
    },
    CompanionCase {
        rule: "worker-staging",
        command: "scope check",
        fires: || ran_git("add src/cart.ts"),
        quiet: || ran_git("add src/tax.ts"),
    },
    CompanionCase {
        rule: "leftover-cache",
        command: "scope check",
        fires: || wrote("src/__pycache__/a.pyc"),
        quiet: || wrote("src/cache/a.py"),
    },
    CompanionCase {
        rule: "sensitive-file",
        command: "scope check",
        fires: || wrote(".env"),
        quiet: || wrote("src/env.ts"),
    },
    CompanionCase {
        rule: "prior-work-altered",
        command: "scope check",
        fires: || took_over("cart\nrounded\n"),
        quiet: || took_over("cart\nhalf done\nrounded\n"),
    },
    CompanionCase {
        rule: "verification-failed",
        command: "scope check --task TASK.md --since HEAD --run",
        fires: || with_task("exit 3", "exit 4"),
        // `exit 3` fails too, and the task says that it does.
        quiet: shop,
    },
    CompanionCase {
        rule: "handoff-schema",
        command: CHECK_HANDOFF,
        fires: || handed_off("completed", "done"),
        quiet: || handed_off("completed", "partial"),
    },
    CompanionCase {
        rule: "handoff-files",
        command: CHECK_HANDOFF,
        fires: || handed_off("src/cart.ts: round", "src/tax.ts: round"),
        quiet: || handed_off("src/cart.ts: round", "`src/cart.ts`: round"),
    },
    CompanionCase {
        rule: "handoff-validation",
        command: CHECK_HANDOFF,
        fires: || handed_off("src/cart.ts: 3", "src/cart.ts:unit: 3"),
        quiet: || handed_off("test -f src/cart.ts: 3", "`test -f src/cart.ts`: 3"),
    },
    CompanionCase {
        rule: "handoff-evidence",
        command: CHECK_HANDOFF,
        fires: || handed_off("RED: cart test failed", "RED: n/a"),
        quiet: || {
            handed_off(
                "RED: cart test failed\n  - GREEN: cart test passed",
                "RED: not applicable, documentation only",
            )
        },
    },
    CompanionCase {
        rule: "handoff-specs",
        command: CHECK_HANDOFF,
        fires: || handed_off("(S2)", "(S22)"),
        quiet: || handed_off("(S2)", "for S2 and S22"),
    },
    CompanionCase {
        rule: "unclear-verification",
        command: "scope start TASK.md",
        fires: || with_task("`test -f src/cart.ts` first", "npm test"),
        quiet: || with_task("`test -f src/cart.ts` first", "Run `npm test`"),
    },
    CompanionCase {
        rule: "missing-skill",
        command: "scope start TASK.md",
        fires: || {
            with_task("## Known", "## Skills to load before work\n- `src/SKILL.md`\n## Known")
        },
        quiet: || with_task("## Known", "## Skills to load before work\n- src/tax.ts\n## Known"),
    },
    CompanionCase {
        rule: "unconfirmed-completion",
        command: CHECK_HANDOFF,
        fires: || with_a_known_test("1 failed: resolves the host"),
        quiet: || with_a_known_test("1 failed: rounds half up"),
    },
    CompanionCase {
        rule: "false-completion",
        command: CHECK_HANDOFF,
        fires: || handed_off("0 failed", "1 failed"),
        quiet: || handed_off("3 passed, 0 failed", "10 passed, 0 failed"),
    },
];

#[test]
fn paths_outside_are_put_back_as_they_were_at_the_start() {
    let repo = shop();
    repo.append("README.md", "Mine, uncommitted\n");
    repo.write("notes.txt", "Mine, untracked\n");
    repo.write("build/out.js", "Ignored\n");
    repo.json("scope start TASK.md");
    let before = repo.files();
    assert_eq!(found(&repo, "scope check"), [""; 0]);
    repo.refuses("scope start TASK.md", &["open"]);

    repo.edit("TASK.md", "- tests", "- README.md\n- tests");
    repo.write("README.md", "Shop\n");
    repo.remove("notes.txt");
    repo.rename("old.txt", "docs/new.txt");
    repo.write(".gitignore", "");
    repo.write("logo.png", [0, 159, 146]);
    repo.write("src/cart.ts", "rounded\n");
    repo.write("tests/cart.ts", "test\n");
    let (worked, report) = (repo.files(), repo.json("scope check"));
    assert_eq!(
        column(&report["findings"], "path"),
        [".gitignore", "README.md", "TASK.md", "docs/new.txt", "logo.png", "notes.txt", "old.txt"]
    );
    assert_eq!(column(&report["findings"], "rule"), ["outside-scope"; 7]);
    assert_eq!(report["findings"][6]["message"], "was renamed to docs/new.txt");

    repo.json("apply");
    assert!(
        before.iter().all(|(path, bytes)| path == "src/cart.ts" || repo.files()[path] == *bytes)
            && !repo.path("logo.png").exists()
    );
    assert_eq!(
        (repo.read("src/cart.ts"), repo.git("diff --cached")),
        ("rounded\n".into(), String::new())
    );
    assert_eq!(repo.medic("scope finish").status, Some(0));
    repo.refuses("scope check", &["no scope is open"]);
    repo.json("undo");
    assert!(repo.files() == worked);
    assert!(!repo.git("cat-file --batch-all-objects --batch").contains("Mine"));
}

#[test]
fn commits_staging_caches_secrets_and_lost_work_are_named() {
    let repo = shop();
    repo.append("src/cart.ts", "half done\n");
    repo.write(".env", "KEY=old-secret\n");
    repo.json("scope start TASK.md");
    repo.write("src/tax.ts", "hidden in a commit\n");
    repo.git("commit -qm Mine src/tax.ts");
    repo.write("src/cart.ts", "cart\nrounded\n");
    repo.git("add src/cart.ts");
    repo.write("src/__pycache__/a.pyc", "");
    repo.write("build/out.js", "");
    repo.write(".env", "KEY=new-secret\n");
    assert_eq!(
        found(&repo, "scope check"),
        [
            "outside-scope .env",
            "outside-scope src/tax.ts",
            "worker-commit",
            "worker-staging src/cart.ts",
            "leftover-cache src/__pycache__",
            "prior-work-altered src/cart.ts",
            "sensitive-file .env"
        ]
    );
    assert!(!repo.medic("scope check").stdout.contains("-secret"));
    assert!(
        !repo.git("-C .git/medic/store cat-file --batch-all-objects --batch").contains("-secret")
    );
    assert!(repo.medic("scope check --format github").stdout.contains("::error file=src/tax.ts"));
}

#[test]
fn a_branch_is_checked_against_the_task_that_it_was_given() {
    let repo = shop();
    repo.git("checkout -qb work");
    repo.write("src/cart.ts", "rounded\n");
    repo.commit("Round");
    let check = "scope check --task TASK.md --since main -n";
    assert_eq!(found(&repo, check), [""; 0]);
    repo.edit("TASK.md", "- tests", "- src\n- tests");
    repo.write("src/tax.ts", "more\n");
    repo.commit("Widen");
    assert_eq!(found(&repo, check), ["outside-scope TASK.md", "outside-scope src/tax.ts"]);
}

#[test]
fn commands_run_only_when_asked_and_only_listed_failures_are_excused() {
    let repo = shop();
    repo.edit("TASK.md", "# slow\n", "touch ../ran\nsleep 30\nexit 3 \\\n && true\n");
    repo.json("scope start TASK.md");
    assert_eq!(found(&repo, "scope check"), [""; 0]);
    assert!(!repo.beside("ran").exists());
    let report = repo.json("scope check --run --timeout 2");
    assert_eq!(
        column(&report["verification"], "result"),
        ["passed", "passed", "timed_out", "failed", "failed"]
    );
    assert_eq!(
        column(&report["findings"], "message"),
        ["`sleep 30` timed out", "`exit 3 && true` failed"]
    );
}

#[test]
fn a_handoff_is_held_against_the_facts() {
    let repo = started();
    repo.write("src/cart.ts", "rounded\n");
    for (old, new, expected) in [
        ("", "", &[][..]),
        ("risks:", "dangers:", &["handoff-schema"]),
        ("resolution: none", "resolution: paths-invalid", &["handoff-schema"]),
        (
            "resolution: none",
            "resolution: none\ninteraction_required:\n  question: Why?",
            &["handoff-schema"],
        ),
        ("src/cart.ts: round", "src/tax.ts: round", &["handoff-files"; 2]),
    ] {
        repo.write("../handoff.txt", HANDOFF.replacen(old, new, 1));
        assert_eq!(found(&repo, "scope check --handoff ../handoff.txt"), expected, "{new}");
    }
    repo.remove("src/cart.ts");
    repo.write("../handoff.txt", HANDOFF);
    assert_eq!(
        found(&repo, "scope check --run --handoff ../handoff.txt"),
        ["false-completion", "verification-failed"]
    );
}

#[test]
fn unclear_surfaces_yield_a_question_with_the_paths_found() {
    let repo = shop();
    for surfaces in [
        "",
        "## Allowed edit surfaces\n- *.md\n",
        "## Allowed edit surfaces\nWhatever is needed.\n",
        "## Allowed edit surfaces\n- src/../..\n",
    ] {
        repo.write(
            "../task.md",
            format!("Change `src/cart.ts` and/or README.md, e.g. add src/round.ts.\n{surfaces}"),
        );
        let report = repo.json("scope start ../task.md");
        assert_eq!(
            json!([report["status"], report["interaction_required"]["options"]]),
            json!(["interaction_required", ["README.md", "src/cart.ts", "src/round.ts"]]),
            "{surfaces}"
        );
        repo.refuses("scope check", &["no scope is open"]);
    }
    repo.write("../task.md", "## allowed edit surfaces\n* `src/a.ts`, `b.ts` (new; not `c.ts`)\n\nLeave `src/tax.ts` alone.\n");
    assert_eq!(repo.json("scope start ../task.md")["surfaces"], json!(["src/a.ts", "b.ts"]));
}

#[test]
fn a_prohibition_never_widens_the_scope_or_runs() {
    let repo = shop();
    repo.write("../task.md", "## Allowed edit surfaces\n- src/cart.ts\n`README.md` must stay as it is.\nDo not touch:\n- `src/tax.ts`\n## Verification\n### Unit\n- Never run `exit 1`\n- Format: `echo x >>README.md`\n");
    assert_eq!(repo.json("scope start ../task.md")["surfaces"], json!(["src/cart.ts"]));
    assert_eq!(
        found(&repo, "scope check --run --skip loose-surface,unclear-verification"),
        ["outside-scope README.md"]
    );
}

#[test]
fn what_was_there_is_no_change_and_a_move_out_goes_back() {
    let repo = shop();
    repo.write(".git/info/exclude", "secrets/\n");
    repo.write("secrets/prod.txt", "Key\n");
    repo.git("init -q nested");
    repo.append("src/cart.ts", "half done\n");
    repo.json("scope start TASK.md");
    assert_eq!(found(&repo, "scope check"), [""; 0]);
    repo.rename("src/cart.ts", "lib/cart.ts");
    repo.json("scope check --apply");
    assert_eq!(repo.read("src/cart.ts"), "cart\nhalf done\n");
    repo.write("nested/new", "");
    repo.write("gen/.gitignore", "*\n");
    repo.write("secrets/prod.txt", "Other\n");
    assert_eq!(
        found(&repo, "scope check --only outside-scope"),
        ["outside-scope gen/.gitignore", "outside-scope nested", "outside-scope secrets/prod.txt"]
    );
}

fn with_a_known_test(result: &str) -> Repo {
    let repo = with_task(
        "- `exit 3`\n",
        "- `exit 3`\n- dns.test.ts › resolves the host\n\n## Log\n\nS1 was dropped.\n",
    );
    repo.json("scope start TASK.md");
    repo.write("src/cart.ts", "rounded\n");
    repo.write("../handoff.txt", HANDOFF.replace("3 passed, 0 failed", result));
    repo
}

#[test]
fn an_honest_handoff_is_not_false_and_owes_nothing_to_the_log() {
    let rules = |result| found(&with_a_known_test(result), CHECK_HANDOFF);
    assert_eq!(rules("1 failed (known)"), ["unconfirmed-completion"]);
    assert_eq!(rules("1 failed"), ["false-completion"]);
}

#[test]
fn no_break_spaces_read_as_spaces() {
    let repo = shop();
    repo.write("TASK.md", TASK.replace(' ', "\u{a0}"));
    let repo = repo.committed();
    assert_eq!(repo.json("scope start TASK.md"), shop().json("scope start TASK.md"));
    repo.write("src/cart.ts", "rounded\n");
    repo.write("../handoff.txt", HANDOFF.replace(' ', "\u{a0}"));
    assert_eq!(found(&repo, CHECK_HANDOFF), [""; 0]);
}

#[test]
fn every_command_and_skill_of_a_line_counts() {
    let start = |body: &str| {
        let repo = shop();
        repo.write("../task.md", format!("## Allowed edit surfaces\n- src\n{body}"));
        repo.json("scope start ../task.md")
    };
    let several = start(
        "## Verification\n- `a` and `b`, then `c`\n- `d` is forbidden\n- Do not run\n  `e`\n\nDo not run:\n- `f`\n### Lint\n- `g`\n",
    );
    assert_eq!(column(&several["verification"], "command"), ["a", "g"]);
    assert_eq!(column(&several["findings"], "rule"), ["unclear-verification"; 6]);
    for permitted in [
        "Don't forget to run:\n- `a`",
        "Never finish without running these:\n- `a`",
        "Run the following (do not use watch mode):\n- `a`",
        "### Skip link\n- `a`",
        "- `a` reports no banned imports when run",
        "- Do not run:\n  - `b`\n- Run:\n  - `a`",
    ] {
        let output = start(&format!("## Verification\n{permitted}\n"));
        assert_eq!(column(&output["verification"], "command"), ["a"], "{permitted}");
    }
    for banned in [
        "Do not execute:\n- `a`",
        "Avoid running:\n- `a`",
        "**Do not run**\n- `a`",
        "Do not run the following.\n```\na\n```",
        "- Do not run these:\n- `a`",
        "- `a` - never execute this, it deploys",
        "- `a` (skip: needs production keys)",
        "- `a` checks that guests get 403 Forbidden",
    ] {
        let output = start(&format!("## Verification\nDo not skip these:\n- `b`\n\n{banned}\n"));
        assert_eq!(column(&output["verification"], "command"), ["b"], "{banned}");
        assert_eq!(
            column(&output["findings"], "message"),
            ["`a` is not run, since the task may forbid it"]
        );
    }
    assert_eq!(
        column(&start("## Verification\n\n    npm test\n")["findings"], "rule"),
        ["unclear-verification"]
    );
    let skills = "## Skills to load before work\n- **src/tax.ts**: tax\n- Read `src` and `a/SKILL.md`\n- [b](b/SKILL.md)\n";
    assert_eq!(column(&start(skills)["findings"], "rule"), ["missing-skill"; 2]);
}
