//! Finding a board, its mode, `init`, schemas, the inbox and the score.

use serde_json::json;

use crate::cases::{await_verification, link_to_parent, platforms, servers};
use crate::support::{IDENTITY, Repo, TASK_1, TASK_2, TASK_3, TASKS, column, items, task, text};

#[test]
fn no_board_or_no_identity_points_at_init() {
    Repo::empty(&[]).refuses("check", &["no board", "git medic init"]);
    let repo = Repo::healthy();
    repo.remove(IDENTITY);
    repo.refuses("--apply", &[IDENTITY, "git medic init"]);
    let others = repo.files();
    repo.json("init --apply --no-commit");
    repo.remove(IDENTITY);
    assert!(repo.files() == others, "init touched another file");
}

#[test]
fn init_makes_a_healthy_board_through_the_same_engine() {
    let repo = Repo::empty(&[]);
    repo.hook("pre-commit", "git medic check --staged --fail-on warning");
    repo.json("init");
    assert!(repo.files().is_empty());
    repo.json("apply");
    let report = repo.json("check");
    assert_eq!(
        (&report["findings"], &report["boards"][0]["score"], repo.status()),
        (&json!([]), &json!(100), String::new())
    );
    assert_eq!(repo.json("init")["patches"], json!([]));
    repo.json("undo --no-verify");
    assert!(repo.files().is_empty());
}

#[test]
fn earlier_names_need_no_identity_and_any_folder_can_be_named() {
    for (folder, args) in
        [(".trent", "check"), (".galdr", "check"), ("docs/board", "check --board docs/board/")]
    {
        let repo = Repo::empty(&[]);
        repo.write(&format!("{folder}/TASKS.md"), "- [📋] Task 1: Gone\n");
        assert_eq!(repo.findings(args), ["phantom 1"]);
        assert_eq!(repo.json(args)["boards"][0]["path"], folder);
    }
}

#[test]
fn an_untouched_template_has_only_notes() {
    let repo = Repo::empty(&[]).with("framework");
    for (path, bytes) in repo.files().into_iter().filter(|(path, _)| !path.ends_with('/')) {
        path.split_once("template_verification/").inspect(|(_, path)| repo.write(path, &bytes));
    }
    let repo = repo.with("healthy");
    for name in [
        "tasks",
        "bugs",
        "features",
        "subsystems",
        "FEATURES.md",
        "SUBSYSTEMS.md",
        "BUGS.md",
        "TASKS.md",
        "PLAN.md",
    ] {
        repo.remove(&format!(".gald3r/{name}"));
    }
    repo.json("--apply --only missing-file");
    assert!(repo.read(TASKS).starts_with('\u{feff}'), "only the bom rule removes a mark");
    assert_eq!(repo.medic("check --fail-on warning").status, Some(0));
    repo.json("--apply");
    assert!(
        repo.read(".gald3r/PLAN.md")
            .contains("project: \"lighthouse\"\n---\n# Plan for lighthouse\n")
    );
    assert_eq!(repo.findings("check"), ["placeholder"]);
}

#[test]
fn the_mode_follows_the_version_and_the_structure() {
    let repo = Repo::healthy().with("framework");
    let mode = || repo.json("check --only phantom")["boards"][0]["mode"].take();
    assert_eq!(mode(), "MAINTAIN");
    repo.remove(".gald3r/PLAN.md");
    assert_eq!(mode(), "REPAIR");
    repo.edit(IDENTITY, "2.0.0", "1.10.0");
    assert_eq!(mode(), "UPGRADE");

    repo.commit("Fall behind");
    repo.json("--apply --only outdated-version");
    assert_eq!(
        repo.git("show --name-only --format="),
        format!("{IDENTITY}\n.gald3r/reports/UPGRADE_LOG.md")
    );
    assert!(
        repo.read(".gald3r/reports/UPGRADE_LOG.md")
            .ends_with("- 2026-03-02: gald3r 1.10.0 to 2.0.0\n")
    );
}

#[test]
fn a_marker_only_board_is_never_written_to() {
    let repo = Repo::empty(&[]);
    repo.write(IDENTITY, Repo::healthy().read(IDENTITY) + "member_gald3r_marker_only=true\n");
    repo.write(".gald3r/PROJECT.md", "\u{feff}# {project_name}\n");
    let before = repo.everything();
    assert_eq!(repo.findings("--apply"), ["bom", "unfilled-project-name"]);
    repo.json("init --apply");
    assert!(repo.everything() == before);
}

#[test]
fn records_generated_from_a_database_are_reported_and_not_edited() {
    let repo = Repo::sick();
    let expected = repo.findings("check");
    repo.write(".gald3r/gald3r.db", b"SQLite\0");
    assert_eq!(repo.findings("check"), expected);
    assert_eq!(repo.json("--dry-run")["patches"], json!([]));
}

#[test]
fn schema_validation_maps_populates_migrates_and_leaves_the_rest() {
    let repo = Repo::healthy().with("framework");
    repo.edit(TASK_1, "completed", "done\ngald3r_rel_version: 2.4.0");
    repo.edit(TASK_2, "id: 2", "id: 2\nschema_version: task-file-v2");
    repo.edit(TASK_2, "medium", "urgent");
    repo.write(
        TASK_3,
        "---\nid: 3\nstatus: WIP\nrelease_hold: urgent\ncreated_date: 03/04/2026\n---\n## Goal\nLog.\n",
    );
    let repo = repo.committed();
    let newer = repo.read(TASK_2);

    let finding = repo.finding("missing-field");
    assert_eq!(
        (&finding["schema_error"], &finding["affected_fields"]),
        (&json!(true), &json!(["title", "type"]))
    );
    let applied = repo.json("--apply");
    assert!(
        repo.read(TASK_1).contains("status: completed\ngald3r_rel_version: 2.4.0\n"),
        "the mapping's own target is not in this schema"
    );
    assert_eq!(repo.read(TASK_2), newer);
    assert_eq!(
        repo.read(TASK_3),
        "---\nid: 3\nstatus: in-progress\nrelease_hold: urgent\ncreated_date: 03/04/2026\npriority: medium\n\
         # TODO: set `title`\n# TODO: set `type` to one of feature, bug_fix, chore\n\
         schema_version: task-file-v1\ngald3r_rel_version: \"2.0.0\"\n---\n## Goal\nLog.\n"
    );
    assert_eq!(
        column(&applied["remaining"], "rule"),
        ["ambiguous-date", "missing-field", "invalid-value", "newer-schema"]
    );
    assert!(
        text(&applied["remaining"][0]["message"]).contains("may mean 2026-04-03 or 2026-03-04")
    );
}

#[test]
fn a_claim_is_reset_only_when_that_is_provably_right() {
    let expiry = "claim_expires_at: 2026-03-02T12:00:00Z";
    for (claim, fix) in [
        ("claimed_at: 2026-03-02T07:00:00Z\nclaim_ttl_minutes: 90", Some("safe")),
        ("claim_expires_at: 2026-02-28", Some("safe")),
        ("claim_expires_at: 2026-03-02 08:00", Some("review")),
        ("claim_expires_at: 2026-03-02", None),
        ("claim_expires_at: null", None),
        (
            "claim_expires_at: 2026-03-01T00:00:00Z\nagent_heartbeat_expires: 2026-03-02T09:10:00Z",
            None,
        ),
    ] {
        let repo = Repo::healthy();
        repo.edit(TASK_2, expiry, claim);
        assert_eq!(column(&repo.json("check")["findings"], "fix"), Vec::from_iter(fix), "{claim}");
    }
    let repo = Repo::healthy();
    repo.edit(TASK_2, "2026-03-02T", "2026-03-01T");
    repo.edit(TASKS, "[🔄] **", "[✅] **");
    assert_eq!(repo.finding("expired-claim")["fix"], "review");
    assert_eq!(repo.json("--dry-run")["patches"], json!([]));
}

#[test]
fn the_inbox_is_read_in_its_three_forms_and_only_when_linked() {
    let inbox = "## [CONFLICT] — Blocking\n- [ ] 2026-03-01 | harbour | One\n\
        ## [CONFLICT] ORD-3 — from: harbour — 2026-03-01\n- [ ] a step, not an item\n\
        ## ⚠️ [CONFLICT] ORD-4 — from: harbour\n## [CONFLICT] ORD-5 — from: harbour\n**Status**: resolved\n\
        ## [CONFLICT]\n- [ ] _none_\n### Harbour\n- [ ] Under a subheading\n\
        ## [REQUEST]\n- [ ] 2026-03-01 | harbour | Advisory\n## Table\n\
        | Status | ID | Type | Source | Subject |\n|-|-|-|-|-|\n| [OPEN] | M-1 | CONFLICT | harbour | Three |\n\
        | [✅] | M-2 | CONFLICT | harbour | Settled |\n## [RESOLVED]\n### [CONFLICT] ORD-1 — from: harbour\n";
    let repo = Repo::healthy();
    let state = || repo.json("check")["boards"][0]["inbox"].take();
    repo.write(".gald3r/linking/INBOX.md", inbox);
    repo.append(
        ".gald3r/PROJECT.md",
        "\n## Project Linking\n\n**Role**: {root | child}\n**Parent**: none\n",
    );
    assert_eq!(state()["active"], false);
    repo.edit(".gald3r/PROJECT.md", "none", "harbour");
    assert_eq!(state(), json!({"active": true, "conflicts": 5, "other_items": 1}));
}

#[test]
fn the_score_itemises_every_penalty() {
    let repo = Repo::healthy();
    for id in 5..100 {
        repo.write(
            &format!(".gald3r/tasks/task{id}_a.md"),
            task(&id.to_string(), "Done", if id < 97 { "done" } else { "cancelled" }),
        );
    }
    repo.edit(TASK_2, "2026-03-02T", "2026-03-01T");
    repo.edit(
        TASK_1,
        "type:",
        "failure_history: [{attempt: 1}, {attempt: 2}, {attempt: 3}]\ntype:",
    );
    await_verification(&repo, "2026-03-02 04:00");
    repo.append(".gald3r/SUBSYSTEMS.md", "| horn | planned | — | — |\n");
    link_to_parent(&repo, "## [CONFLICT]\n- [ ] Who owns the horn?\n");
    platforms(&repo, "never");
    servers(&repo, 12);
    repo.edit(".mcp.json", "\"s0\"", "\"desktop-commander\"");

    let health = repo.json("check --only phantom")["boards"][0]["health"].take();
    let points: Vec<_> =
        items(&health["penalties"]).iter().map(|penalty| penalty["points"].clone()).collect();
    assert_eq!(points, [5, 3, 10, 15, 20, 6, 1, 10]);
    assert_eq!(
        (&health["completed"], &health["counted"], &health["score"]),
        (&json!(93), &json!(96), &json!(97 - 70))
    );
}

#[test]
fn mcp_secrets_are_never_printed_and_the_home_config_serves_only_the_worktree() {
    let repo = Repo::healthy();
    let config = r#"{"mcpServers": {"files": {"command": "npx", "args": ["server-filesystem", "--key=SECRET"], "env": {"A": "SECRET"}},
        "web": {"url": "https://example.com/?SECRET", "headers": {"Authorization": "SECRET"}}}}"#;
    repo.write("../home/.cursor/mcp.json", config);
    let outputs =
        ["check -vv", "check --json", "--report"].map(|args| repo.medic(args).to_string()).concat();
    let all = outputs + &repo.read(".gald3r/reports/20260302_090000_MEDIC_L2.md");
    assert!(all.contains("[ELEVATED]") && !all.contains("SECRET"), "{all}");
    assert_eq!(repo.findings("check --rev HEAD"), [""; 0]);

    repo.write(".cursor/mcp.json", r#"{"mcpServers": "SECRET"}"#);
    let ran = repo.medic("check");
    assert!(ran.status == Some(1) && !ran.stdout.contains("SECRET"), "{ran}");
}

#[test]
fn archival_inventory_is_listed_apart_with_its_origin() {
    let repo = Repo::healthy();
    repo.write(".gald3r/tasks/adopted/task900_a.md", "---\nadopted_from: harbour\n---\n");
    repo.append(TASKS, "- [✅] **Task 005**: Long ago\n");
    repo.write(".gald3r/archive/archive_tasks_0001.md", "| [✅] | T5 | Long ago |\n");
    let report = repo.json("check");
    assert_eq!(report["findings"], json!([]));
    assert_eq!(report["boards"][0]["archive"][0]["origin"], json!({"adopted_from": "harbour"}));
}

#[test]
fn an_ambiguous_date_is_reported_under_any_key_that_the_schema_calls_a_date() {
    let repo = Repo::healthy().with("framework");
    let schema = ".gald3r_sys/schemas/task_file.v1.schema.yaml";
    repo.edit(schema, "optional:\n", "optional:\n  due: {type: date}\n");
    repo.edit(TASK_3, "\nstatus:", "\ndue: 03/04/2026\nstatus:");
    let finding = repo.finding("invalid-value");
    assert!(text(&finding["message"]).contains("ambiguous"), "{finding}");
}

#[test]
fn each_of_a_projects_mcp_configs_is_examined_as_its_editor_reads_it() {
    let repo = Repo::healthy();
    let servers: String = (0..14)
        .map(|n| format!(r#""s{n}": {{"command": "powershell", "args": ["s{n}"]}},"#))
        .collect();
    repo.write("../home/.cursor/mcp.json", "{}");
    repo.write(".mcp.json", format!(r#"{{"mcpServers": {{{servers} "last": {{}}}}}}"#));
    repo.write(".vscode/mcp.json", format!("{{\n// Ours\n\"servers\": {{{servers}}}}}"));
    let report = repo.json("check");
    assert_eq!(column(&report["findings"], "rule"), ["mcp-count", "mcp-count"]);
    assert_eq!(column(&report["findings"], "path"), [".mcp.json", ".vscode/mcp.json"]);
}
