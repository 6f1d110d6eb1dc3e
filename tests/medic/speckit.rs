//! Spec Kit features.

use serde_json::{Value, json};

use crate::cases::Case;
use crate::support::{Ran, Repo, column, items, text};

pub const SPEC: &str = "specs/002-night-log/spec.md";
pub const TASKS: &str = "specs/002-night-log/tasks.md";
const RENUMBER: &str = "--fix duplicate-id --apply";
const LAST_TASK: &str = "- [ ] T003 [US1] Start a new file each month (FR-002)\n";

pub fn feature(repo: &Repo, name: &str, body: &str) {
    repo.write(
        &format!("specs/{name}/spec.md"),
        format!(
            "# Feature Specification: {}\n\n**Feature Branch**: `{name}`\n\n{body}\n",
            &name[4..]
        ),
    );
    repo.write(
        &format!("specs/{name}/plan.md"),
        format!("**Branch**: `{name}` | **Spec**: [it](/specs/{name}/spec.md)\n"),
    );
}

fn add_tasks(repo: &Repo, lines: &str) {
    repo.edit(TASKS, LAST_TASK, &format!("{LAST_TASK}{lines}\n"));
    repo.edit(TASKS, "**Total Tasks**: 3\n", "");
}

fn trace(repo: &Repo, last: &str) {
    let rows = format!(
        "| FR | Task |\n|---|---|\n| FR-001 | T001 |\n| FR-002 | T003 |\n| {last} | T002 |\n"
    );
    repo.write("specs/002-night-log/trace.md", rows);
}

pub const CASES: &[Case] = &[
    Case {
        rule: "stale-row",
        fires: |repo| trace(repo, "FR-009"),
        quiet: |repo| trace(repo, "FR-001"),
    },
    Case {
        rule: "stale-row",
        fires: |repo| {
            repo.write(
                "specs/README.md",
                "| A | B | C |\n|---|---|---|\n| Log | 2 | done |\nne |\n",
            )
        },
        quiet: |repo| {
            repo.write("specs/README.md", "| A | B | C |\n|---|---|---|\n| Log | 2 | done |\n")
        },
    },
    Case {
        rule: "split-board",
        fires: |repo| repo.write(".specify/specs/003-horn/spec.md", "# Horn\n"),
        quiet: |repo| repo.write(".specify/templates/spec.md", "# Template\n"),
    },
    Case {
        rule: "duplicate-id",
        fires: |repo| feature(repo, "002-storm-horn", ""),
        quiet: |repo| {
            feature(repo, "20260301-101500-horn", "");
            feature(repo, "20260301-101500-bell", "");
        },
    },
    Case {
        rule: "duplicate-id",
        fires: |repo| add_tasks(repo, "- [ ] **T02** Print the log"),
        quiet: |repo| {
            add_tasks(
                repo,
                "- [ ] T002a Print it\n- [ ] T002.1 Sign it\n- [ ] T002-MIN Trim it\n- [ ] T00X One\n- [ ] T00X Two\n- [ ] T001-T003 reviewed\n```\n- [ ] T001 A sample\n```",
            );
            repo.append(
                TASKS,
                "\n- [x] T001 Format chosen\n\n## Resumen\n\n- [ ] T002 Write a line\n",
            );
        },
    },
    Case {
        rule: "duplicate-id",
        fires: |repo| repo.append(SPEC, "- **FR-2:** The log can be printed.\n"),
        quiet: |repo| {
            repo.append(SPEC, "- **FR-002a**: Or a year.\n- **SC-002**: Nobody asks.\n\n### Traceability\n\n- **FR-001**: T002\n")
        },
    },
    Case {
        rule: "stale-path",
        fires: |repo| repo.append(TASKS, "See `/specs/007-night-log/spec.md`.\n"),
        quiet: |repo| {
            repo.append(TASKS, "See specs/007-unplanned/, vendor/specs/007-dusk-switch/ and https://example.com/specs/007-dusk-switch/.\n");
            repo.append(TASKS, "From specs/007-dusk-switch/ to 001-dusk-switch.\n<!-- specs/007-dusk-switch/ -->\n```\nspecs/007-dusk-switch/\n```\n");
        },
    },
    Case {
        rule: "stale-path",
        fires: |repo| drop(repo.git("mv specs/002-night-log specs/003-night-log")),
        quiet: |_| {},
    },
    Case {
        rule: "unknown-reference",
        fires: |repo| add_tasks(repo, "- [ ] T004 [P] [US-2] Print it"),
        quiet: |repo| {
            add_tasks(
                repo,
                "- [ ] T004 [P1] [US1] Print it as FR-009 of spec 001 says\n- [ ] T005 Match `FR-123` and NFR-007",
            )
        },
    },
    Case {
        rule: "missing-dependency",
        fires: |repo| repo.append(TASKS, "\n## Dependencies\n\n- T003 depends on T001 and T009\n"),
        quiet: |repo| {
            add_tasks(
                repo,
                "- [ ] T004 Print it (depends on T1-T003; does not depend on T009)\n- [ ] T005 Sign it (depends on T040 of spec 001)",
            )
        },
    },
    Case {
        rule: "dependency-cycle",
        fires: |repo| {
            repo.edit(
                TASKS,
                "[x] T001 Choose a file format",
                "[ ] T001 Choose a file format (depends on T002)",
            )
        },
        quiet: |repo| repo.edit(TASKS, "a file format", "a file format (T002 depends on T001)"),
    },
    Case {
        rule: "missing-spec",
        fires: |repo| repo.rename(TASKS, "specs/003-night-log/tasks.md"),
        quiet: |repo| repo.remove(TASKS),
    },
    Case {
        rule: "placeholder",
        fires: |repo| repo.edit(TASKS, "Night log", "[FEATURE NAME]"),
        quiet: |repo| repo.append(TASKS, "The template says [FEATURE NAME].\n"),
    },
    Case {
        rule: "wrong-count",
        fires: |repo| repo.edit(TASKS, "Tasks**: 3", "Tasks**: 5"),
        quiet: |repo| repo.append(TASKS, "\n### MVP\n\n- Total: 2 tasks\n"),
    },
    Case {
        rule: "conflict-markers",
        fires: |repo| repo.append(TASKS, "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n"),
        quiet: |repo| repo.append(TASKS, "```\n<<<<<<< HEAD\n```\n"),
    },
];

#[test]
fn findings_have_local_ids_and_their_formats_weight() {
    let repo = Repo::speckit();
    add_tasks(
        &repo,
        "- [ ] T003 Print it (FR-031)\n- [ ] T012 Sign it (depends on T020)\n- [x] T013 Seal it (depends on T020)",
    );
    repo.append(SPEC, "- **FR-001**: It can be printed.\n");
    let report = repo.json("check --level 2");
    let describe =
        |one: &Value| ["rule", "severity", "kind", "id"].map(|key| text(&one[key])).join(" ");
    assert_eq!(
        Vec::from_iter(items(&report["findings"]).iter().map(describe)),
        [
            "duplicate-id error requirement 2/fr-1",
            "duplicate-id error task 2/t3",
            "missing-dependency warning task 2/t12",
            "unknown-reference warning task 2/t3",
            "missing-dependency note task 2/t13",
        ]
    );
    assert_eq!(report["boards"][0]["format"], "speckit");
}

#[test]
fn only_a_specs_folder_with_features_is_a_board() {
    let repo = Repo::empty(&[]);
    repo.write("specs/001-http/spec.md", "# A protocol\n");
    repo.write("specs/models/plan.md", "# Tests\n");
    repo.refuses("check", &["there is no board"]);
    repo.write("specs/001-http/plan.md", "# Plan\n");
    assert_eq!(column(&repo.json("check")["boards"], "path"), ["specs"]);
}

#[test]
fn it_stands_after_the_older_formats_and_in_subfolders() {
    let repo = Repo::speckit().with("gsd").with("backlog").with("healthy").committed();
    assert_eq!(
        column(&repo.json("check")["boards"], "format"),
        ["gald3r", "backlog", "speckit", "gsd"]
    );

    let repo = Repo::speckit();
    repo.write("apps/web/README.md", "# Web\n");
    repo.git("mv specs apps/web/specs");
    repo.commit("Move");
    repo.refuses("check", &["medic.board apps/web/specs"]);
    for board in ["apps/web/specs", "apps/web", "apps/*"] {
        assert_eq!(
            column(&repo.json(&format!("check --board {board}"))["boards"], "path"),
            ["apps/web/specs"]
        );
    }
}

#[test]
#[cfg(unix)]
fn a_feature_moves_whole_and_every_path_follows() {
    let repo = Repo::speckit();
    feature(&repo, "002-storm-horn", "![Map](./map.png) and [the log](../002-night-log/spec.md)");
    repo.write(
        "specs/002-storm-horn/research.md",
        "**Input**: /srv/work/specs/002-storm-horn/spec.md\n",
    );
    repo.write("specs/002-storm-horn/map.png", b"\x89PNG\r\n\x1a\n\0\0\0\r\xff");
    repo.write("specs/002-storm-horn/contracts/try.sh", "cat specs/002-storm-horn/spec.md\n");
    repo.chmod("specs/002-storm-horn/contracts/try.sh", 0o755);
    let lines = [
        ("[002-storm-horn](specs/002-storm-horn/)", "[003-storm-horn](specs/003-storm-horn/)"),
        (
            "|https://example.com/a|specs/002-storm-horn|",
            "|https://example.com/a|specs/003-storm-horn|",
        ),
        (r"C:\work\specs\002-storm-horn\plan.md", ""),
        ("$ROOT/specs/002-storm-horn", ""),
        ("As spec 002 says", ""),
        ("https://example.com/blob/v1/specs/002-storm-horn/spec.md", ""),
        ("git switch origin/002-storm-horn", ""),
        ("cd tests && cat 002-storm-horn/a.txt", ""),
        ("specs/002-storm-horn-2/ and specs/002-night-log/ and FR-002", ""),
    ];
    repo.write("docs/notes.md", lines.map(|(old, _)| format!("{old}\n")).concat());
    repo.write("vendor/specs/002-storm-horn/spec.md", "specs/002-storm-horn/spec.md\n");
    repo.commit("Add the horn");
    let before = repo.state();

    let run = repo.json(RENUMBER);
    let [renumbered] = items(&run["patches"][0]["renumbered"]) else { panic!("{run:#}") };
    assert_eq!(
        (text(&renumbered["new_id"]), text(&renumbered["new_path"])),
        ("3", "specs/003-storm-horn")
    );
    assert_eq!(
        Vec::from_iter(items(&renumbered["mentions"]).iter().map(|place| &place["line"])),
        [3, 4, 5, 6, 7, 8, 1]
    );
    assert_eq!(
        repo.read("docs/notes.md"),
        lines.map(|(old, new)| format!("{}\n", if new.is_empty() { old } else { new })).concat()
    );
    assert_eq!(
        repo.read("specs/003-storm-horn/plan.md"),
        "**Branch**: `002-storm-horn` | **Spec**: [it](/specs/003-storm-horn/spec.md)\n"
    );
    assert_eq!(repo.read("vendor/specs/002-storm-horn/spec.md"), "specs/002-storm-horn/spec.md\n");
    assert_eq!(repo.bytes("specs/003-storm-horn/map.png").len(), 13);
    assert!(repo.git("ls-files -s specs/003-storm-horn/contracts/try.sh").starts_with("100755"));
    assert!(!repo.path("specs/002-storm-horn").exists() && repo.status().is_empty());

    repo.json("undo");
    assert!(repo.files() == before.0 && !repo.path("specs/003-storm-horn").exists());
}

#[test]
fn a_tracked_feature_stays_tracked_under_an_ignored_name() {
    let repo = Repo::speckit();
    feature(&repo, "002-storm-horn", "");
    repo.commit("Add the horn");
    repo.write(".gitignore", "[0-9]*\n");
    repo.commit("Ignore numbered folders");
    let tree = repo.git("rev-parse HEAD^{tree}");
    repo.json(RENUMBER);
    assert_eq!(repo.git("ls-files specs/003-storm-horn").lines().count(), 2);
    repo.json("undo");
    assert_eq!(repo.git("rev-parse HEAD^{tree}"), tree);
}

#[test]
#[cfg(unix)]
fn a_folder_with_a_link_in_it_is_not_split() {
    let repo = Repo::speckit();
    feature(&repo, "002-storm-horn", "");
    repo.link("specs/002-storm-horn/contracts", "../002-night-log");
    repo.commit("Add the horn");
    assert!(text(&repo.finding("duplicate-id")["withheld"]).contains("symbolic link"));
}

#[test]
fn the_issue_or_the_user_says_which_keeps_the_number() {
    let repo = Repo::speckit();
    feature(&repo, "044-bell", "");
    repo.commit("Add the bell");
    feature(&repo, "044-horn", "For https://example.com/lighthouse/issues/44");
    feature(&repo, "044-siren", "**Issue**: #44");
    repo.commit("Add more");
    let moved = |options: &str| {
        column(
            &repo.json(&format!("-n --fix duplicate-id {options}"))["patches"][0]["renumbered"],
            "new_path",
        )
        .join(" ")
    };
    assert_eq!(moved(""), "specs/045-bell");
    assert_eq!(moved("--keep specs/044-bell"), "specs/045-horn specs/046-siren");
    repo.json(RENUMBER);
    assert_eq!(repo.findings("check"), [""; 0]);
}

#[test]
fn a_branch_makes_room_before_it_is_merged() {
    let repo = Repo::speckit();
    repo.git("switch -qc 003-horn");
    feature(&repo, "003-horn", "");
    repo.commit("Add the horn");
    repo.git("switch -q main");
    feature(&repo, "003-bell", "");
    feature(&repo, "004-siren", "");
    repo.commit("Add the bell");
    repo.git("switch -q 003-horn");
    assert_eq!(repo.findings("check --merge main"), ["duplicate-id 3"]);
    repo.json(&format!("{RENUMBER} --merge main"));
    assert!(repo.read("specs/005-horn/spec.md").contains("`003-horn`"));
    assert_eq!(repo.findings("check --merge main"), [""; 0]);
}

#[test]
fn old_damage_is_not_new_under_another_number() {
    let repo = Repo::speckit();
    add_tasks(&repo, "- [ ] T003 Print it");
    repo.commit("Add a task");
    repo.git("mv specs/002-night-log specs/007-night-log");
    let hook = || Ran::of(&mut repo.medic_command("hook pre-commit")).status;
    assert_eq!(hook(), Some(0));
    feature(&repo, "007-horn", "");
    repo.git("add -A");
    assert_eq!(hook(), Some(1));
}

#[test]
fn a_task_keeps_its_id_while_a_dependency_could_mean_it() {
    let repo = Repo::speckit();
    add_tasks(&repo, "- [ ] T001 Print it");
    repo.commit("Add a task");
    assert!(
        text(&repo.finding("duplicate-id")["message"]).starts_with("T001 → T004 for `Print it`")
    );
    repo.edit(TASKS, "Print it\n", "Print it\n- [ ] T005 Sign it (depends on T001)\n");
    assert!(
        text(&repo.finding("duplicate-id")["withheld"]).contains("line 11 may wait for either")
    );
}

#[test]
fn tasks_without_ids_are_not_checked() {
    let repo = Repo::speckit();
    repo.write(TASKS, "# Tasks\n\n- [ ] One\n- [ ] 2.5x faster\n");
    repo.git("commit -qa --amend --no-edit");
    let report = repo.json("check --level 1");
    assert_eq!(
        (items(&report["findings"]).len(), column(&report["not_checked"], "rule")),
        (0, vec!["duplicate-id"])
    );
}

#[test]
fn the_graph_has_the_tasks_that_wait() {
    let graph = Repo::speckit().json("graph");
    assert_eq!(
        (column(&graph["nodes"], "id"), column(&graph["nodes"], "status")),
        (vec!["2/t1", "2/t2"], vec!["done", "open"])
    );
}

#[test]
fn each_demo_repairs_something() {
    for format in ["backlog", "speckit", "gsd"] {
        let ran = Repo::empty(&[]).medic(&format!("demo {format}"));
        assert!(ran.status == Some(0) && ran.stdout.contains("Undo git medic run"), "{ran}");
    }
}

#[test]
fn headings_and_words_tell_a_repeat_from_a_duplicate() {
    for (more, findings, not_checked) in [
        ("## Order Service\n- [ ] T001 Deploy it all\n- [ ] T009 Watch it", 1, 0),
        ("## Remaining Work\n- [ ] T001 Deploy to production", 0, 1),
        ("## Phase 1 Summary\n- [x] T001 Format done", 0, 0),
        ("\n**Summary**\n- [x] T001 Format done", 0, 0),
        (
            "- [ ] T004-ui One\n- [ ] T004-api Two\n- [ ] T005_a One\n- [ ] T005_b Two\n- [ ] T006(a) One\n- [ ] T006(b) Two",
            0,
            0,
        ),
    ] {
        let repo = Repo::speckit();
        add_tasks(&repo, more);
        let report = repo.json("check --level 1");
        assert_eq!(
            [&report["findings"], &report["not_checked"]].map(|all| items(all).len()),
            [findings, not_checked],
            "{more}"
        );
    }
}

#[test]
fn an_ignored_file_is_not_exposed_by_its_folders_new_name() {
    let repo = Repo::speckit();
    feature(&repo, "002-storm-horn", "");
    repo.write(".gitignore", "specs/002-*/local.env\n");
    repo.write("specs/002-storm-horn/local.env", "KEY=1\n");
    repo.commit("Add the horn");
    assert!(text(&repo.finding("duplicate-id")["withheld"]).contains("no longer ignore"));
    repo.write(".gitignore", "/specs/002-storm-horn/local.env\n");
    repo.commit("Name it");
    repo.json(&format!("{RENUMBER} --rewrite .gitignore"));
    assert!(repo.path("specs/003-storm-horn/local.env").exists() && repo.status().is_empty());
}

#[test]
fn a_parts_total_is_not_the_whole() {
    let repo = Repo::speckit();
    repo.append(
        TASKS,
        "\n## Phase A\n\n- [ ] T011 One\n\nTotal: 1 tasks\n\n## Phase B\n\n- [ ] T012 Two\n",
    );
    assert_eq!(repo.findings("check --only wrong-count"), [""; 0]);
}

#[test]
fn a_total_is_not_recounted_against_the_rest_of_its_line() {
    for (rest, expected) in [
        ("(6 + 3)", "9"),
        ("(7 done, 2 open)", "9"),
        ("(T001-T009)", "9"),
        ("(50% done)", "9"),
        ("(6 deferred)", "9"),
        ("tasks in 2 phases", "3"),
    ] {
        let repo = Repo::speckit();
        repo.edit(TASKS, "**Total Tasks**: 3", &format!("**Total Tasks**: 9 {rest}"));
        repo.commit("Count");
        repo.finding("wrong-count");
        repo.medic("--fix wrong-count --apply");
        assert!(repo.read(TASKS).contains(&format!(": {expected} {rest}")), "{rest}");
    }
}

#[test]
fn stories_are_read_in_any_language_or_not_at_all() {
    let unknown = |spec: &str| {
        let repo = Repo::speckit();
        repo.edit(SPEC, "### User Story 1 - The keeper reads last night", spec);
        add_tasks(&repo, "- [ ] T004 [US2] Print it\n- [ ] T005 [US3] Bind it");
        column(&repo.json("check --only unknown-reference")["findings"], "id").join(" ")
    };
    let aside = "**Grund**: US1 braucht das.";
    let headings = |form: &str| [1, 2].map(|n| form.replace('@', &n.to_string())).join("\n\n");
    for form in ["### 物語 @ - 記録（優先度: P1）", "### Historia @. Leer (P@)", "### 🎯 US@ Lesen"]
    {
        assert_eq!(unknown(&format!("{}\n\n{aside}", headings(form))), "2/t5", "{form}");
    }
    for form in ["### Geschichte @", "### Sign in within 5 seconds (Priority: P@)"] {
        assert_eq!(unknown(&format!("{}\n\n{aside}", headings(form))), "", "{form}");
    }
}

#[test]
fn tasks_in_another_form_or_in_other_words_are_not_checked() {
    for lines in [
        "### - [ ] T004 Print the log",
        "| T004 | Print the log |",
        "### Done\n\n- [x] T003: Start a new file\n- [x] T002: Each night has its line by now",
    ] {
        let repo = Repo::speckit();
        repo.edit(TASKS, LAST_TASK, &format!("{LAST_TASK}\n{lines}\n"));
        let report = repo.json("check");
        assert_eq!(report["findings"], json!([]), "{lines}");
        assert_eq!(column(&report["not_checked"], "rule"), ["duplicate-id"], "{lines}");
    }
}

#[test]
fn a_slug_may_open_with_a_digit_or_in_any_script() {
    for name in ["002-2fa-login", "002-1-horn", "002-登录"] {
        let repo = Repo::speckit();
        feature(&repo, name, "");
        repo.commit("Add a feature");
        let run = repo.json(&format!("{RENUMBER} --keep specs/002-night-log"));
        assert_eq!(run["patches"][0]["renumbered"][0]["mentions"], json!([]), "{name}");
    }
}

#[test]
fn a_pasted_task_with_no_break_spaces_is_a_task() {
    let repo = Repo::speckit();
    repo.edit(TASKS, "- [ ] T002 ", "-\u{a0}[\u{a0}]\u{a0}T002\u{a0}");
    assert_eq!(repo.findings("check --level 2"), [""; 0]);
}

#[test]
fn a_moved_script_stays_executable_where_files_have_no_modes() {
    let repo = Repo::speckit();
    repo.git("config core.fileMode false");
    feature(&repo, "002-storm-horn", "");
    repo.write("specs/002-storm-horn/try.sh", "true\n");
    repo.git("add --chmod=+x specs/002-storm-horn/try.sh");
    let tree = repo.clone().committed().git("rev-parse HEAD^{tree}");
    repo.json(RENUMBER);
    assert!(repo.git("ls-tree HEAD specs/003-storm-horn/try.sh").starts_with("100755"));
    repo.json("undo");
    assert!(repo.git("rev-parse HEAD^{tree}") == tree && repo.status().is_empty());
}

#[test]
fn a_whole_path_that_nothing_vouches_for_is_listed() {
    let repo = Repo::speckit();
    let others = "/a/harbour/specs/002-storm-horn/\ngit show v1:specs/002-storm-horn/spec.md\n$HARBOUR/specs/002-storm-horn/\n";
    let own = "Ported from /a/harbour/specs/002-storm-horn/plan.md";
    feature(&repo, "002-storm-horn", own);
    repo.write("notes.md", others);
    repo.commit("Add the horn");
    let run = repo.json(RENUMBER);
    let listed = column(&run["patches"][0]["renumbered"][0]["mentions"], "path");
    assert_eq!(listed, ["notes.md", "notes.md", "notes.md", "specs/003-storm-horn/spec.md"]);
    assert_eq!(repo.read("notes.md"), others);
    assert!(repo.read("specs/003-storm-horn/spec.md").contains(own));
}
