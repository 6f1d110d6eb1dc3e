//! The board against the code.

use crate::backlog::DAWN;
use crate::cases::{Case, CompanionCase};
use crate::support::{Repo, TASK_3, TASKS, column, text};

const CLOCK: &str = "backlog/tasks/lamp-2.1 - Read-the-clock.md";

fn with_field(repo: &Repo, field: &str) {
    repo.edit(DAWN, "labels: []", &format!("labels: []\n{field}"));
}

fn code_commit(repo: &Repo, path: &str, message: &str) {
    repo.write(path, format!("{message}\nline two\nline three\n"));
    repo.commit(message);
}

/// With a task that waits, and has no subtask.
fn waiting() -> Repo {
    let repo = Repo::backlog();
    repo.remove(CLOCK);
    repo.committed()
}

pub const CASES: &[Case] = &[
    Case {
        rule: "stale-path",
        fires: |repo| {
            code_commit(repo, "src/lamp.c", "Light it");
            with_field(repo, "references:\n  - src/lamp.c");
            repo.git("mv src/lamp.c src/light.c");
        },
        quiet: |repo| {
            with_field(
                repo,
                "references: [src/planned.c, 'https://example.com/a.md', backlog/config.yml#L2, 'src/*.c']",
            )
        },
    },
    Case {
        rule: "shipped-but-open",
        fires: |repo| {
            repo.remove(CLOCK);
            repo.edit(DAWN, "[ ] #1", "[x] #1");
        },
        quiet: |repo| repo.edit(DAWN, "- [ ] #1", "- [x] #0 It compiles\n- [ ] #1"),
    },
    Case { rule: "open-subtask", fires: |repo| repo.edit(DAWN, "To Do", "Done"), quiet: |_| {} },
    Case {
        rule: "own-parent",
        fires: |repo| with_field(repo, "parent_task_id: lamp-02"),
        quiet: |repo| with_field(repo, "parent_task_id: LAMP-1"),
    },
    Case {
        rule: "unknown-reference",
        fires: |repo| with_field(repo, "milestone: m-3"),
        quiet: |repo| with_field(repo, "milestone: Spring"),
    },
];

pub const CHANGES: &[CompanionCase] = &[CompanionCase {
    rule: "finished-unticked",
    command: "check --since HEAD --level 2",
    fires: || {
        let repo = waiting();
        repo.edit(DAWN, "To Do", "Done");
        repo
    },
    quiet: || {
        let repo = waiting();
        repo.edit(DAWN, "To Do", "Done");
        repo.commit("Finish it");
        repo.edit(DAWN, "It works", "It works\n- [ ] #2 It dims");
        assert_eq!(repo.findings("check --level 2"), [""; 0]);
        repo
    },
}];

#[test]
fn a_path_follows_each_rename_and_a_deletion_names_its_commit() {
    let repo = waiting();
    for name in ["lamp.c", "horn.c", "old/relay.c"] {
        code_commit(&repo, &format!("src/{name}"), name);
    }
    with_field(
        &repo,
        "references:\n  - './src/lamp.c:12'\n  - src/horn.c\n  - src/old/\nmodified_files: [src/horn.c]",
    );
    repo.append(
        DAWN,
        "\nSee [it](../../src/lamp.c#L3) and [the first](lamp-1%20-%20Switch-on-at-dusk.md).\n",
    );
    repo.append(
        "backlog/completed/lamp-1 - Switch-on-at-dusk.md",
        "\nSee [it](../../src/lamp.c).\n",
    );
    repo.commit("Refer");
    for step in [
        "mv src/lamp.c src/light.c",
        "mv src/old src/new",
        "mv src/light.c src/new/light.c",
        "rm -q src/horn.c",
    ] {
        repo.git(step);
        repo.commit(step);
    }
    let deletion = format!("`src/horn.c` was deleted in {}", &repo.head()[..7]);
    // Git has not seen the first task under that name, so the link to it waits for a review.
    assert_eq!(column(&repo.json("--level 2 --apply")["remaining"], "fix"), ["", "review"]);
    let run = repo.json("--level 2 --fix stale-path --apply");
    assert_eq!(column(&run["remaining"], "message"), [deletion]);
    let task = repo.read(DAWN);
    assert!(task.contains("  - './src/new/light.c:12'\n  - src/horn.c\n  - src/new/\n"), "{task}");
    assert!(task.contains("(../../src/new/light.c#L3) and [the first](../completed/lamp-1%20-%20Switch-on-at-dusk.md)"), "{task}");
}

#[test]
fn a_dead_link_into_the_board_is_reported_in_a_task_and_in_an_index() {
    let repo = Repo::healthy();
    repo.append(TASK_3, "\n[Next](task009_bell.md), [planned](../../src/log.c)\n");
    repo.append(TASKS, "\n[The log](tasks/open/task003_log.md)\n");
    let found = repo.json("check --only stale-path")["findings"].take();
    assert_eq!(
        (column(&found, "path"), column(&found, "fix")),
        (vec![TASK_3, TASKS], vec!["", "review"])
    );
}

#[test]
fn a_change_that_deletes_a_file_has_made_its_path_stale_and_no_hook_rejects_it() {
    let repo = waiting();
    with_field(&repo, "references: [src/lamp.c]");
    code_commit(&repo, "src/lamp.c", "Light it");
    repo.git("rm -q src/lamp.c");
    repo.append(DAWN, "More.\n");
    repo.git("add -A");
    assert_eq!(repo.medic("hook pre-commit").status, Some(0));
    repo.commit("Put it out");
    assert_eq!(repo.findings("check --level 2 --since HEAD~"), ["stale-path lamp-2"]);
    assert_eq!(repo.findings("check --level 2 --since HEAD"), [""; 0]);
}

#[test]
fn only_a_claim_in_a_code_commit_of_the_main_branch_ships_a_task() {
    for (path, message, ships) in [
        ("a.c", "Dim it\n\nCloses LAMP-2", true),
        ("a.c", "feat(lamp-2): dim it", true),
        ("a.c", "LAMP-2 - Dim it", true),
        ("a.c", "[LAMP-02] Dim it", true),
        ("a.c", "Prepare for LAMP-2", false),
        ("a.c", "Dim it\n\nSee LAMP-2: it is next", false),
        ("a.c", "feat(lamp-2.1): read the clock", false),
        ("a.c", "feat(lamp-1.2): read the clock", false),
        ("a.c", "Dim it\n\nThis does not close LAMP-2", false),
        ("a.c", "Dim it\n\nA follow-up will resolve LAMP-2", false),
        ("a.c", "Dim it\n\nCloses LAMP-2-followup", false),
        ("a.c", "LAMP-2: WIP on the parser", false),
        ("a.c", "feat(lamp-2): part 2 of 3", false),
        ("a.c", "Export to CSV (closes LAMP-2)", true),
        ("a.c", "LAMP-2: Add WIP limits and partial refunds", true),
        ("a.c", "test(lamp-2): add a failing test", false),
        ("a.md", "feat(lamp-2): plan it", false),
        ("a.c", "feat(tower): dim it (LAMP-2) (#12)", true),
        ("a.c", "feat(tower): LAMP-2 dim it", true),
        ("a.c", "Dim it [LAMP-1, LAMP-2]", true),
        ("a.c", "Dim it\n\nTask: LAMP-2", true),
        ("a.c", "Lamps (#3)\n\n* feat: dim it (LAMP-2)\n\n* fix: typo", true),
        ("a.c", "Lamps (#3)\n\n* docs: plan it (LAMP-2)\n\n* fix: typo", false),
        ("a.c", "Lamps\n\n* next: dim it (LAMP-2)", false),
        ("a.c", "Add a clock (needed for LAMP-2)", false),
        ("a.c", "Add a clock\n\nRefs: LAMP-2", false),
    ] {
        let repo = waiting();
        code_commit(&repo, path, message);
        assert_eq!(
            repo.findings("check --only shipped-but-open").len(),
            usize::from(ships),
            "{message}"
        );
    }

    let repo = waiting();
    repo.git("switch -qc feature/lamp-2-dawn");
    code_commit(&repo, "a.c", "LAMP-2: dim it");
    assert_eq!(repo.findings("check --only shipped-but-open"), [""; 0]);
    repo.git("commit -q --amend -m Dim");
    repo.git("switch -q main");
    repo.git("merge -q --no-ff --no-edit feature/lamp-2-dawn");
    assert!(
        text(&repo.finding("shipped-but-open")["message"])
            .contains("`Merge branch 'feature/lamp-2-dawn'`")
    );
    repo.json("--level 2 --fix shipped-but-open --apply");
    assert!(repo.read(DAWN).contains("status: Done") && repo.read(DAWN).contains("[x] #1"));

    // Whoever reopens it knows of that commit.
    repo.edit(DAWN, "status: Done", "status: To Do");
    repo.commit("Reopen it");
    assert_eq!(repo.findings("check --only shipped-but-open"), [""; 0]);
}

#[test]
fn work_in_progress_has_shipped_once_it_is_merged_and_nobody_writes_to_it() {
    let found = |repo: &Repo| repo.findings("check --only shipped-but-open").len();
    let repo = waiting();
    repo.edit(DAWN, "To Do", "In Progress");
    code_commit(&repo, "a.c", "feat: start to dim it (LAMP-2)");
    assert_eq!(found(&repo), 0);
    code_commit(&repo, "a.c", "feat: dim it (LAMP-2) (#4)");
    assert_eq!(found(&repo), 1);
    repo.append(DAWN, "The horn is still to do.\n");
    assert_eq!(found(&repo.committed()), 0);
}

#[test]
fn a_path_that_never_existed_is_led_to_the_one_file_of_its_name() {
    let repo = Repo::backlog();
    repo.write("src/light/lamp.c", "");
    with_field(&repo, "references: [src/lamp.c]\nmodified_files: [test/lamp.c]");
    repo.commit("Refer to it");
    assert_eq!(repo.finding("stale-path")["fix"], "review");
    repo.write("old/lamp.c", "");
    assert_eq!(repo.committed().findings("check"), [""; 0]);
}

#[test]
fn a_shallow_clone_lists_them_as_not_checked() {
    let repo = waiting();
    with_field(&repo, "references: [src/lamp.c]");
    repo.commit("Refer");
    repo.git(&format!("clone -q --depth 1 file://{} ../shallow", repo.root.display()));
    let report = repo.at(repo.beside("shallow")).json("check --only stale-path,shipped-but-open");
    assert_eq!(
        column(&report["not_checked"], "rule")
            .iter()
            .filter(|rule| ["stale-path", "shipped-but-open"].contains(rule))
            .count(),
        2
    );
}

#[test]
fn a_gald3r_task_of_a_missing_feature_is_a_note() {
    let repo = Repo::healthy();
    repo.edit(TASK_3, "subsystems:", "features: [feat-001, feat-009]\nsubsystems:");
    assert!(text(&repo.finding("unknown-reference")["message"]).contains("feat-009"));
}

/// Each step is a git command, `+path` for a new file or `=field` for the task. `.` commits.
fn after(steps: &str) -> Repo {
    let repo = waiting();
    for (n, step) in steps.split("; ").enumerate() {
        match step.split_at(1) {
            ("+", path) => repo.write(path, format!("{n} {path}\n").repeat(5)),
            ("0", path) => repo.write(path, ""),
            ("=", field) => with_field(&repo, field),
            (".", _) => repo.commit("Step"),
            _ => drop(repo.git(step)),
        }
    }
    repo
}

#[test]
fn a_path_is_rewritten_safely_only_where_history_leaves_no_doubt() {
    for (steps, expected) in [
        ("+s/C/a; +s/C#/a; =references: [s/C#/a]; .; mv s/C s/native; .", None),
        (
            "+a.c; =references: [a.c]; .; mv a.c b.c; .; mv b.c c.c; .; +b.c; .",
            Some(("is now c.c", "review")),
        ),
        ("+a.c; .; mv a.c b.c; .; =references: [a.c]; .", Some(("is now b.c", "safe"))),
        ("+a.c; .; mv a.c b.c; .; =modified_files: [a.c]; .", Some(("is now b.c", "review"))),
        ("+a.c; =modified_files: [a.c]; .; mv a.c b.c; .", Some(("is now b.c", "safe"))),
        ("+a.c; =references: [a.c]; .; mv a.c b.c", Some(("is now b.c", "review"))),
        (
            "+a.c; =references: [a.c]; .; mv a.c b.c; .; mv b.c c.c; +b.c; .",
            Some(("is now b.c", "review")),
        ),
        ("+a/x; =references: [a]; .; mv a b; .; mv b c; .; +b/y; .", Some(("is now b", "review"))),
        (
            "+a.c; =modified_files: [a.cs]; .; mv a.c b.c; .; =files_modified: [a.c]; .",
            Some(("is now b.c", "review")),
        ),
        ("+a.c; =references: [a.c]; .; rm -q a.c", Some(("not committed", ""))),
        ("+a.c; =references: [a.c]; .; mv a.c true; .", Some(("is now true", ""))),
        ("0x/i.py; =references: [x/i.py]; .; mv x y; .", Some(("was deleted in", ""))),
        (
            "+o/a; +o/b; +o/c; +n/k; +z/k; =references: [o]; .; mv o/a o/b n; .; mv o/c z; .; clean -fdq",
            Some(("is now z", "review")),
        ),
        (
            "+a.c; =references: [a.c]; .; switch -qc side; +x.c; .; switch -q main; merge -q --no-ff --no-commit side; mv a.c b.c; .",
            Some(("is now b.c", "safe")),
        ),
    ] {
        let found = after(steps).json("check --only stale-path")["findings"].take();
        let found: Vec<_> =
            column(&found, "message").into_iter().zip(column(&found, "fix")).collect();
        let is_right = match (&found[..], expected) {
            ([(message, fix)], Some((words, safety))) => message.contains(words) && *fix == safety,
            (found, expected) => found.is_empty() && expected.is_none(),
        };
        assert!(is_right, "{steps}: {found:?}");
    }
    let repo = after("+env.json; =references: [env.json]; .; mv env.json example.json; .");
    repo.write(".gitignore", "env.json\n");
    assert_eq!(repo.findings("check --only stale-path"), [""; 0]);
}

#[test]
fn a_link_does_not_follow_a_deleted_task_to_one_that_looks_like_it() {
    let repo = Repo::backlog();
    repo.append(DAWN, "\n[Clock](lamp-2.1%20-%20Read-the-clock.md)\n");
    repo.commit("Link");
    repo.write("backlog/tasks/lamp-7 - Ring.md", repo.read(CLOCK).replace("2.1", "7"));
    repo.remove(CLOCK);
    repo.commit("Replace it");
    assert!(text(&repo.finding("stale-path")["message"]).contains("was deleted in"));
}

#[test]
fn work_that_was_taken_back_or_reopened_has_not_shipped() {
    let branch = "switch -qc side; +a.c; .; commit -q --amend -m feat(lamp-2):dim; switch -q main";
    let found = |repo: &Repo| repo.findings("check --only shipped-but-open").len();
    let merged = after(&format!("{branch}; merge -q --no-ff --no-edit side"));
    assert_eq!(found(&merged), 1);
    merged.git("revert --no-edit -m1 HEAD");
    let reverted = after(&format!("{branch}; merge -q side; rm -q a.c"));
    reverted.commit("Revert \"feat(lamp-2):dim\" (#2)");
    let dropped = after(&format!("{branch}; merge -q --no-ff --no-edit -s ours side"));
    assert_eq!([&merged, &reverted, &dropped].map(found), [0, 0, 0]);

    let repo = waiting();
    repo.edit(DAWN, "[ ] #1", "[x] #0 It compiles\n- [~] #1");
    assert_eq!(found(&repo), 0);
    repo.edit(DAWN, "[~]", "[x]");
    repo.edit(DAWN, "To Do", "Done");
    repo.commit("Finish it");
    repo.edit(DAWN, "status: Done", "status: To Do");
    assert_eq!(found(&repo), 0);
}
