//! Backlog.md boards, under the same rules, hooks and undo.

use serde_json::json;

use crate::cases::Case;
use crate::gate::Team;
use crate::support::{Ran, Repo, column};

const CONFIG: &str = "backlog/config.yml";
const DUSK: &str = "backlog/completed/lamp-1 - Switch-on-at-dusk.md";
pub const DAWN: &str = "backlog/tasks/lamp-2 - Switch-off-at-dawn.md";
const CLOCK: &str = "backlog/tasks/lamp-2.1 - Read-the-clock.md";

fn change(repo: &Repo, path: &str, old: &str, new: &str) {
    repo.clone().with("backlog").edit(path, old, new);
}

fn two_tasks(repo: &Repo, second: &str) {
    for (id, text) in [(7, POLISH), (8, second)] {
        let fields =
            format!("id: LAMP-{id}\ntitle: Polish\nstatus: To Do\ncreated_date: '2026-02-01'");
        repo.write(
            &format!("backlog/tasks/lamp-{id} - Polish.md"),
            format!("---\n{fields}\n---\n\n## Description\n\n{text}\n"),
        );
    }
}

const POLISH: &str = "Take the lens out and polish both of its faces with a dry cloth.";

pub const CASES: &[Case] = &[
    Case {
        rule: "duplicate-task",
        fires: |repo| two_tasks(repo, POLISH),
        quiet: |repo| two_tasks(repo, "Take the bell down and polish its rim with a little oil."),
    },
    Case {
        rule: "hidden-description",
        fires: |repo| change(repo, DAWN, "## Acceptance", "# Dawn\n\nPut it out.\n\n## Acceptance"),
        quiet: |repo| change(repo, DAWN, "## Acceptance", "# Dawn\n\n## Acceptance"),
    },
    Case {
        rule: "malformed-config",
        fires: |repo| change(repo, CONFIG, "\"Done\"]", "\"Done\""),
        quiet: |repo| change(repo, CONFIG, "task_prefix", "default_reporter: @me\ntask_prefix"),
    },
    Case {
        rule: "unknown-status",
        fires: |repo| change(repo, DAWN, "To Do", "✅ Done"),
        quiet: |repo| change(repo, DAWN, "To Do", "in progress"),
    },
    Case {
        rule: "done-not-last",
        fires: |repo| change(repo, CONFIG, "\"Done\"]", "\"Done\", \"Icebox\"]"),
        quiet: |repo| change(repo, CONFIG, "\"Done\"]", "\"Icebox\", \"Done\"]"),
    },
    Case {
        rule: "hidden-record",
        fires: |repo| repo.clone().with("backlog").rename(DAWN, "backlog/tasks/dawn.md"),
        quiet: |repo| repo.clone().with("backlog").write("backlog/tasks/README.md", "# Tasks\n"),
    },
    Case {
        rule: "rejected-frontmatter",
        fires: |repo| change(repo, DAWN, "status:", "due_date: 2026/05/01\nstatus:"),
        quiet: |repo| change(repo, DAWN, "status:", "due_date: 2026-05-01 09:30\nstatus:"),
    },
    Case {
        rule: "ambiguous-reference",
        fires: |repo| {
            repo.clone().with("backlog").write("backlog/archive/tasks/lamp-1 - Old.md", "")
        },
        quiet: |repo| {
            repo.clone().with("backlog").write("backlog/archive/tasks/lamp-2.1 - Old.md", "")
        },
    },
    Case {
        rule: "unportable-name",
        fires: |repo| {
            repo.clone().with("backlog").rename(DAWN, "backlog/tasks/lamp-2 - Dawn: off?.md")
        },
        quiet: |repo| {
            repo.clone().with("backlog").rename(DAWN, "backlog/tasks/lamp-2 - Dawn (off), con.md")
        },
    },
    Case {
        rule: "misread-form",
        fires: |repo| {
            change(repo, DAWN, "dependencies:\n  - LAMP-1", "Dependencies: LAMP-1, LAMP-2.1")
        },
        quiet: |repo| change(repo, DAWN, "\n  - LAMP-1", ""),
    },
    Case {
        rule: "unbalanced-section",
        fires: |repo| change(repo, DAWN, "<!-- AC:END -->\n", ""),
        quiet: |repo| {
            change(repo, DAWN, "It works", "Keep `<!-- AC:END -->`\n```\n<!-- AC:BEGIN -->\n```")
        },
    },
    Case {
        rule: "stale-prefix",
        fires: |repo| change(repo, DAWN, "LAMP-1", "task-001"),
        quiet: |repo| change(repo, DAWN, "LAMP-1", "DRAFT-2"),
    },
    Case {
        rule: "missing-parent",
        fires: |repo| change(repo, CLOCK, "id: LAMP-2\n", "id: LAMP-9\n"),
        quiet: |repo| change(repo, CLOCK, "id: LAMP-2\n", "id: '02'\n"),
    },
    Case {
        rule: "archived-reference",
        fires: |repo| change(repo, DAWN, "LAMP-1", "LAMP-3"),
        quiet: |repo| change(repo, CLOCK, "dependencies: []", "dependencies: [LAMP-2, DRAFT-1]"),
    },
];

#[test]
fn a_bare_handle_and_a_reused_archived_id_are_no_faults() {
    let report = Repo::backlog().json("check --level 4");
    assert_eq!(report["findings"], json!([]));
    let board = &report["boards"][0];
    assert_eq!(
        json!([board["format"], board["path"], board["counts"]["tasks"], board["score"]]),
        json!(["backlog", "backlog", 3, 33])
    );
}

#[test]
fn the_shared_rules_read_it() {
    for (path, old, new, expected) in [
        (
            DAWN,
            "id: LAMP-2",
            "id: lamp-02.1",
            &["duplicate-id lamp-2.1", "id-mismatch lamp-2.1", "archived-reference lamp-2.1"][..],
        ),
        (DAWN, "title: Switch", "title: Fix: switch", &["malformed-frontmatter lamp-2"]),
        (DAWN, "---\n", "", &["malformed-frontmatter lamp-2"]),
        (DAWN, "## Acc", "<<<<<<< HEAD\n## Acc", &["conflict-markers lamp-2"]),
        (DAWN, "To Do", "Soon", &["unknown-status lamp-2"]),
        (DAWN, "LAMP-1", "LAMP-2.10", &["missing-dependency lamp-2"]),
        (
            DUSK,
            "dependencies: []",
            "dependencies: [2]",
            &["dependency-cycle lamp-1", "ambiguous-reference lamp-1"],
        ),
        (DUSK, "Done", "to do", &["wrong-folder lamp-1"]),
    ] {
        let repo = Repo::backlog();
        repo.edit(path, old, new);
        let mut found = repo.findings("check --level 2");
        found.sort_by_key(|finding| expected.iter().position(|one| one == finding));
        assert_eq!(found, expected);
    }
}

#[test]
fn fixes_change_their_own_bytes_beside_a_bare_handle() {
    let repo = Repo::backlog();
    let clean = repo.read(DAWN);
    repo.write(
        DAWN,
        clean.replace("LAMP-1", "task-1").replace("title: Switch", "title: Fix: switch"),
    );
    repo.edit(DUSK, "Done", "To Do");
    repo.commit("Drift");
    repo.json("--apply --fix wrong-folder");
    assert_eq!(repo.read(DAWN), clean.replace("Switch off at dawn", "\"Fix: switch off at dawn\""));
    assert!(repo.path(&DUSK.replace("completed", "tasks")).exists());
    assert_eq!((repo.status(), repo.findings("check --level 2")), (String::new(), Vec::new()));
    repo.edit(DAWN, "LAMP-1", "JIRA-1");
    assert_eq!(repo.finding("stale-prefix")["fix"], "review");
    repo.refuses("heal all", &["nothing to work on"]);
}

#[test]
fn a_root_config_names_the_folder_and_a_folder_without_one_is_no_board() {
    let repo = Repo::backlog();
    let config = repo.read(CONFIG);
    repo.remove(CONFIG);
    repo.refuses("check", &["there is no board"]);
    repo.write("backlog.config.yml", config + "backlog_directory: ./docs/plan/\n");
    repo.write("docs/x", "");
    std::fs::rename(repo.path("backlog"), repo.path("docs/plan")).unwrap();
    repo.commit("Move");
    for source in ["", "--rev HEAD", "--staged"] {
        assert_eq!(column(&repo.json(&format!("check {source}"))["boards"], "path"), ["docs/plan"]);
    }
    let Team { client, server } = Team::ungated(repo);
    server.json("install");
    client.edit(&DAWN.replace("backlog", "docs/plan"), "LAMP-1", "LAMP-9");
    client.commit("Break it");
    let ran = Ran::of(client.command("git").args(["push", "origin", "main"]));
    assert!(ran.status != Some(0) && ran.stderr.contains("missing-dependency"), "{ran}");
}

#[test]
fn keys_in_another_case_are_lowered_in_tasks_and_in_the_config() {
    let repo = Repo::backlog();
    let clean = repo.files();
    repo.edit(CONFIG, "task_prefix", "Task_Prefix");
    repo.edit(DAWN, "assignee", "Assignee");
    assert_eq!(
        repo.findings("--apply --no-commit --no-report-files"),
        ["misread-form", "misread-form lamp-2"]
    );
    assert!(repo.files() == clean);
}

fn severities(repo: &Repo) -> Vec<String> {
    let findings = repo.json("check --level 2")["findings"].take();
    let pairs = column(&findings, "severity").into_iter().zip(column(&findings, "rule"));
    pairs.map(|(severity, rule)| format!("{severity} {rule}")).collect()
}

#[test]
fn other_kinds_have_ids_of_their_own_and_are_never_tasks() {
    let repo = Repo::backlog();
    for (folder, id) in
        [("docs/deep", "doc"), ("decisions", "decision"), ("drafts", "draft"), ("milestones", "m")]
    {
        for (number, title) in [("7", "Red"), ("07", "Blue")] {
            let text = format!("---\nid: {id}-{number}\ntitle: {title}\n---\n");
            repo.write(&format!("backlog/{folder}/{id}-7 - {title}.md"), text);
        }
    }
    repo.write("backlog/completed/doc-1 - A.md", "---\nid: doc-1\ntitle: A\n---\n");
    let report = repo.json("--dry-run --fix duplicate-id");
    assert_eq!(column(&report["findings"], "id"), ["doc-7", "decision-7", "draft-7", "m-7", ""]);
    assert_eq!(report["findings"][4]["severity"], "note");
    assert_eq!(json!([report["boards"][0]["counts"]["tasks"], report["patches"]]), json!([3, []]));
}

#[test]
fn a_free_form_id_is_a_task_and_no_old_name_of_another() {
    let repo = Repo::backlog();
    let write = |id: &str, more: &str| {
        let text = format!(
            "---\nid: lamp-{id}\ntitle: A\nstatus: To Do\ncreated_date: 2026-02-01\n{more}---\n"
        );
        repo.write(&format!("backlog/tasks/lamp-{id} - A.md"), text);
    };
    write("high.02", "");
    write("11", "dependencies: [LAMP-HIGH.02]\n");
    write("epic-11.1", "parent_task_id: epic-11\n");
    assert_eq!(repo.findings("check --level 2"), ["missing-parent lamp-epic-11.1"]);
    assert_eq!(repo.json("check")["boards"][0]["counts"]["tasks"], 6);
}

#[test]
fn what_is_wrong_with_finished_work_is_a_note_until_it_is_reopened() {
    let repo = Repo::backlog();
    repo.edit(CONFIG, "\"Done\"]", "\"Done\", \"Icebox\"]");
    repo.edit(DUSK, "dependencies: []", "dependencies: [LAMP-9]\nparent_task_id: LAMP-8");
    repo.commit("Drift");
    assert_eq!(
        severities(&repo),
        ["note done-not-last", "note missing-dependency", "note missing-parent"]
    );
    repo.edit(DUSK, "Done", "To Do");
    assert_eq!(repo.medic("check --level 2 --since HEAD").status, Some(1));
}

#[test]
fn history_says_whether_the_folder_or_the_status_lags() {
    let filed = DAWN.replace("tasks", "completed");
    let repo = Repo::backlog();
    repo.rename(DAWN, &filed);
    repo.commit("Ship");
    let moved_back = repo.copy();
    moved_back.json("--apply --fix wrong-folder --prefer file");
    assert!(moved_back.read(DAWN).contains("status: To Do"));

    repo.git(&format!("clone -q --depth 1 file://{} ../shallow", repo.root.display()));
    assert!(repo.at(repo.beside("shallow")).finding("wrong-folder")["withheld"].is_string());

    repo.json("--apply --fix wrong-folder");
    assert!(repo.read(&filed).contains("status: Done"));
    repo.edit(&filed, "Done", "In Progress");
    repo.commit("Reopen");
    repo.json("--apply --fix wrong-folder");
    assert!(repo.read(DAWN).contains("status: In Progress"));
}

#[test]
fn frontmatter_is_made_from_the_name_and_the_text_for_review() {
    let (repo, path) = (Repo::backlog(), "backlog/tasks/lamp-07 - Horn.md");
    let body = "# Task 7: Sound the horn\r\n\r\n**Status:** Completed\r\n";
    repo.write(path, body);
    repo.commit_on("2026-02-10");
    assert_eq!(repo.json("--dry-run")["patches"], json!([]));
    repo.json("--apply --fix malformed-frontmatter");
    let keys =
        "id: LAMP-07\r\ntitle: Sound the horn\r\nstatus: Done\r\ncreated_date: 2026-02-10\r\n";
    assert_eq!(repo.read(path), format!("---\r\n{keys}---\r\n\r\n{body}"));
}

#[test]
fn a_rename_by_letter_case_waits_where_the_file_system_would_lose_the_file() {
    let repo = Repo::backlog();
    repo.rename(DAWN, &DAWN.replace("lamp-", "LAMP-"));
    repo.git("config core.ignoreCase true");
    assert!(repo.finding("hidden-record")["withheld"].is_string());
}

#[test]
fn the_board_is_found_as_its_tool_finds_it() {
    let repo = Repo::backlog();
    repo.write("backlog/TASKS.md", "# Overview\n");
    assert_eq!(column(&repo.json("check")["boards"], "format"), ["backlog"]);
    repo.write("backlog.config.yml", repo.read(CONFIG) + "backlogDirectory: plan\n");
    std::fs::rename(repo.path("backlog"), repo.path("plan")).unwrap();
    repo.remove("plan/config.yml");
    assert_eq!(repo.json("check")["boards"][0]["counts"]["tasks"], 3);
}

#[test]
fn what_could_be_misread_gets_no_fix() {
    let status = "status: To Do";
    for (old, new, rule) in [
        (status, "status: '[ ] Done'", "unknown-status"),
        (status, "status: ✗ Done", "unknown-status"),
        (status, "status: To Do\nreferences:\n  -ui\n  -api", "misread-form"),
        (status, "status: To Do\nreferences: {ui, api}", "misread-form"),
        (status, "status: To Do\ndue_date: 2026-08-10 23:30 -0800", "rejected-frontmatter"),
        (
            "## Acc",
            "## Description\n<!-- SECTION:DESCRIPTION:BEGIN -->\nText\n## Mine\nKeep this.\n## Acc",
            "unbalanced-section",
        ),
    ] {
        let repo = Repo::backlog();
        repo.edit(DAWN, old, new);
        assert!(repo.finding(rule)["fix"].is_null(), "{new}");
    }
    for statuses in ["['To Do' 'Done']", "To Do | In Progress | Done"] {
        let repo = Repo::backlog();
        repo.write("backlog/config.yml", format!("task_prefix: lamp\nstatuses: {statuses}\n"));
        assert!(repo.finding("malformed-config")["fix"].is_null(), "{statuses}");
    }
}

#[test]
fn utf_16_that_the_tool_cannot_read_is_an_error() {
    for (path, rule) in [(DAWN, "rejected-frontmatter"), ("backlog/config.yml", "malformed-config")]
    {
        let repo = Repo::backlog();
        let text = repo.read(path);
        repo.write(
            path,
            Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes)),
        );
        repo.commit("Save it otherwise");
        assert_eq!(repo.finding(rule)["severity"], "error");
        repo.json("--apply");
        assert_eq!(repo.read(path), text);
    }
}

#[test]
fn a_link_follows_however_it_is_encoded() {
    let repo = Repo::backlog();
    repo.rename(DAWN, "backlog/tasks/lamp-2 - Dawn: off.md");
    repo.write("README.md", "[x](backlog/tasks/lamp-2%20-%20Dawn%3a%20off.md)\n");
    repo.commit("Rename it");
    repo.json("--apply");
    assert_eq!(repo.read("README.md"), "[x](backlog/tasks/lamp-2%20-%20Dawn%20off.md)\n");
}

#[test]
fn undo_does_not_take_a_later_edit_for_formatting() {
    let repo = Repo::backlog();
    repo.edit(DAWN, "title: Switch off at dawn", "title: Fix: offset 5 in user id");
    repo.commit("Retitle it");
    repo.json("--apply");
    repo.edit(DAWN, "offset 5 in user id", "offset -5 in user_id");
    repo.commit("Correct it");
    repo.refuses("undo", &["later edits conflict"]);
}
