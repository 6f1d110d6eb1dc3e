//! For each rule, a change to the healthy fixture that sets it off, and a near miss that must not.

use crate::support::{IDENTITY, Repo, TASK_1, TASK_2, TASK_3, TASKS, task};

pub struct Case {
    pub rule: &'static str,
    pub fires: fn(&Repo),
    pub quiet: fn(&Repo),
}

/// A companion's rule. Each side builds its own repository, in which `command` is run.
pub struct CompanionCase {
    pub rule: &'static str,
    pub command: &'static str,
    pub fires: fn() -> Repo,
    pub quiet: fn() -> Repo,
}

const ROW_3: &str = "- [📋] **Task 003**: Log each night\n";
const TASK_5: &str = ".gald3r/tasks/task005_horn.md";
const PLAN: &str = ".gald3r/PLAN.md";
const REGISTRY: &str = ".gald3r_sys/schemas/_registry.yaml";

fn install_framework(repo: &Repo) {
    repo.clone().with("framework");
}

/// Installs the framework, and changes task 3.
fn under_schema(repo: &Repo, old: &str, new: &str) {
    install_framework(repo);
    repo.edit(TASK_3, old, new);
}

pub fn link_to_parent(repo: &Repo, inbox: &str) {
    repo.write(
        ".gald3r/linking/link_topology.md",
        "---\nrole: child\nparent: {project_name: harbour}\n---\n",
    );
    repo.write(".gald3r/linking/INBOX.md", inbox);
}

pub fn await_verification(repo: &Repo, since: &str) {
    repo.edit(TASK_3, "pending", "awaiting-verification");
    repo.edit(TASKS, "[📋] **Task 003", "[🔍] **Task 003");
    let history = "\n## Status History\n\n| Timestamp | From | To | Message |\n|---|---|---|---|\n";
    repo.append(
        TASK_3,
        &format!("{history}| {since} | in-progress | awaiting-verification | Done |\n"),
    );
}

pub fn platforms(repo: &Repo, scan: &str) {
    let table = "| Platform | Status | Last Doc Scan |\n|---|---|---|\n";
    repo.write(
        ".gald3r/PLATFORM_STATUS.md",
        format!("{table}| cursor | ✅ | {scan} |\n| claude | ✅ | {scan} |\n"),
    );
}

pub fn servers(repo: &Repo, active: usize) {
    let entries: Vec<_> =
        (0..active).map(|n| format!(r#""s{n:02}": {{"command": "s{n}"}}"#)).collect();
    repo.write(
        ".mcp.json",
        format!(r#"{{"mcpServers": {{{}, "off": {{"disabled": true}}}}}}"#, entries.join(",")),
    );
}

pub fn depend(repo: &Repo, path: &str, on: &str) {
    repo.edit(path, "type:", &format!("dependencies: [{on}]\ntype:"));
}

pub const CASES: &[Case] = &[
    Case {
        rule: "missing-dependency",
        fires: |repo| depend(repo, TASK_3, "1, T9"),
        quiet: |repo| depend(repo, TASK_3, "001, Task 4, BUG-001, the new server"),
    },
    Case {
        rule: "dependency-cycle",
        fires: |repo| {
            [(TASK_2, "3"), (TASK_3, "2")].iter().for_each(|(path, on)| depend(repo, path, on))
        },
        quiet: |repo| {
            [(TASK_2, "1"), (TASK_3, "1, 2")].iter().for_each(|(path, on)| depend(repo, path, on))
        },
    },
    Case {
        rule: "missing-folder",
        fires: |repo| repo.remove(".gald3r/bugs"),
        quiet: |repo| repo.remove(".gald3r/linking/.gitkeep"),
    },
    Case {
        rule: "missing-file",
        fires: |repo| repo.remove(TASKS),
        quiet: |repo| repo.write(TASKS, ""),
    },
    Case {
        rule: "mixed-layout",
        fires: |repo| {
            repo.write(".gald3r/project/tasks/task001_new.md", task("1", "New", "pending"))
        },
        quiet: |repo| repo.write(".gald3r/project/tasks/.gitkeep", ""),
    },
    Case {
        rule: "missing-section",
        fires: |repo| repo.edit(PLAN, "Current Focus", "Notes"),
        quiet: |repo| repo.edit(PLAN, "Current Focus", "current phase"),
    },
    Case {
        rule: "unreadable-file",
        fires: |repo| repo.write(TASK_3, b"\0\x01\x02"),
        quiet: |repo| repo.write(".gald3r/specifications_collection/sketch.png", b"\0\x01\x02"),
    },
    Case {
        rule: "conflict-markers",
        fires: |repo| repo.append(TASK_3, "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n"),
        quiet: |repo| repo.append(TASK_3, "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n"),
    },
    Case {
        rule: "bom",
        fires: |repo| repo.edit(TASK_3, "---", "\u{feff}---"),
        quiet: |repo| repo.append(TASK_3, "\u{feff}"),
    },
    Case {
        rule: "encoding",
        fires: |repo| repo.write(PLAN, b"# Caf\xe9\n\n## Current Focus\n"),
        quiet: |repo| repo.append(PLAN, "Café\n"),
    },
    Case {
        rule: "malformed-frontmatter",
        fires: |repo| repo.edit(TASK_3, "Log each", "Fix: log each"),
        quiet: |repo| repo.append(TASK_3, "\n---\ntitle: Fix: a sample\n---\n"),
    },
    Case {
        rule: "missing-project-id",
        fires: |repo| repo.append(IDENTITY, "project_id={project_id}\n"),
        quiet: |repo| repo.edit(IDENTITY, "project_id=", "PROJECT_ID = "),
    },
    Case {
        rule: "incomplete-identity",
        fires: |repo| {
            repo.edit(IDENTITY, "user_id=unknown\nuser_name=unknown", "user_id={USER_ID}")
        },
        quiet: |repo| repo.edit(IDENTITY, "{LOCAL}", "LOCAL"),
    },
    Case {
        rule: "invalid-identity",
        fires: |repo| repo.edit(IDENTITY, "2.0.0", "latest"),
        quiet: |repo| repo.edit(IDENTITY, "gald3r_version", "galdr_version"),
    },
    Case {
        rule: "project-name",
        fires: |repo| repo.edit(IDENTITY, "lighthouse", "harbour"),
        quiet: |repo| repo.edit(IDENTITY, "lighthouse", "Light_House"),
    },
    Case {
        rule: "outdated-version",
        fires: |repo| {
            install_framework(repo);
            repo.edit(IDENTITY, "2.0.0", "1.10.0");
        },
        quiet: |repo| {
            install_framework(repo);
            repo.edit(IDENTITY, "2.0.0", "10.0.0");
        },
    },
    Case {
        rule: "unfilled-project-name",
        fires: |repo| {
            repo.edit(PLAN, "# Plan", "---\nproject: {project_name}\n---\n# {PROJECT_NAME}")
        },
        quiet: |repo| {
            repo.append(PLAN, "`{project_name}` <!-- {project_name} --> ${project_name}\n")
        },
    },
    Case {
        rule: "placeholder",
        fires: |repo| repo.append(PLAN, "**Last Updated**: {YYYY-MM-DD}\n"),
        quiet: |repo| repo.append(PLAN, "Write dates as YYYY-MM-DD, please.\n"),
    },
    Case {
        rule: "malformed-schema",
        fires: |repo| repo.write(REGISTRY, "schemas: [\n"),
        quiet: install_framework,
    },
    Case {
        rule: "newer-schema",
        fires: |repo| under_schema(repo, "id: 3", "id: 3\nschema_version: task-file-v2"),
        quiet: |repo| under_schema(repo, "id: 3", "id: 3\nschema_version: 1"),
    },
    Case {
        rule: "status-spelling",
        fires: |repo| repo.edit(TASK_2, "in-progress", "in_progress"),
        quiet: |repo| repo.edit(TASK_2, "in-progress", "In-Progress"),
    },
    Case {
        rule: "value-alias",
        fires: |repo| under_schema(repo, "medium", "Urgent"),
        // The mappings rewrite `completed`, but the schema accepts it.
        quiet: install_framework,
    },
    Case {
        rule: "invalid-value",
        fires: |repo| under_schema(repo, "feature", "errand"),
        quiet: |repo| under_schema(repo, "id: 3", "id: T003"),
    },
    Case {
        rule: "missing-default",
        fires: |repo| repo.edit(TASK_3, "status: pending\npriority: medium\n", "priority:\n"),
        quiet: |repo| repo.edit(TASK_3, "priority", "Priority"),
    },
    Case {
        rule: "missing-created-date",
        fires: |repo| repo.edit(TASK_3, "created_date: 2026-02-03\n", ""),
        quiet: |repo| repo.edit(TASK_3, "created_date", "created_at"),
    },
    Case {
        rule: "missing-field",
        fires: |repo| under_schema(repo, "type: feature\n", ""),
        quiet: |repo| {
            install_framework(repo);
            repo.write(".gald3r/tasks/inbox/idea.md", "---\ntitle: A draft\n---\n");
            repo.write(".gald3r/tasks/README.md", "---\nid: 1\n---\n");
        },
    },
    Case {
        rule: "old-schema",
        fires: install_framework,
        quiet: |repo| {
            install_framework(repo);
            [TASK_1, TASK_2, TASK_3]
                .iter()
                .for_each(|path| repo.edit(path, "type:", "schema_version: v1\ntype:"));
        },
    },
    Case {
        rule: "empty-stub",
        fires: |repo| repo.edit(TASK_3, "## Objective", "## Objective\n\n## Notes"),
        quiet: |repo| repo.edit(TASK_3, "## Objective", "## Goal"),
    },
    Case {
        rule: "duplicate-id",
        fires: |repo| {
            repo.write(".gald3r/tasks/open/task3_other.md", task("3", "Other", "pending"))
        },
        quiet: |repo| repo.write(".gald3r/tasks/backup/task003_log.md", repo.read(TASK_3)),
    },
    Case {
        rule: "ambiguous-date",
        fires: |repo| repo.edit(TASK_3, "priority:", "due_date: 03/04/2026\npriority:"),
        quiet: |repo| repo.edit(TASK_3, "priority:", "due_date: 23/04/2026\npriority:"),
    },
    Case {
        rule: "id-mismatch",
        fires: |repo| repo.edit(TASK_3, "id: 3", "id: 2"),
        quiet: |repo| repo.edit(TASK_3, "id: 3", "id: '003'"),
    },
    Case {
        rule: "expired-claim",
        fires: |repo| repo.edit(TASK_2, "12:00:00Z", "08:59:00Z"),
        quiet: |repo| repo.edit(TASK_2, "12:00:00Z", "08:00:00-02:00"),
    },
    Case {
        rule: "verification-timeout",
        fires: |repo| await_verification(repo, "2026-03-02 00:30"),
        quiet: |repo| await_verification(repo, "2026-03-02"),
    },
    Case {
        rule: "conflicting-rows",
        fires: |repo| {
            repo.append(TASKS, &ROW_3.replace("📋", "🔄"));
            repo.edit(TASK_3, "pending", "in-progress");
        },
        quiet: |repo| repo.append(TASKS, ROW_3),
    },
    Case {
        rule: "duplicate-row",
        fires: |repo| repo.append(TASKS, ROW_3),
        quiet: |repo| {
            repo.append(".gald3r/FEATURES.md", "\n## Hierarchy\n\n- **feat-001** Automatic lamp\n")
        },
    },
    Case {
        rule: "unknown-marker",
        fires: |repo| repo.edit(TASKS, "[📋] **Task 003", "[🧭] **Task 003"),
        quiet: |repo| repo.edit(TASKS, "[📋] **Task 003", "[WPAC][📋\u{fe0f}] **Task 003"),
    },
    Case {
        rule: "status-mismatch",
        fires: |repo| repo.edit(TASK_3, "pending", "completed"),
        quiet: |repo| repo.edit(TASKS, "[📋] **Task 003", "[ ] **Task 003"),
    },
    Case {
        rule: "wrong-folder",
        fires: |repo| repo.rename(TASK_1, ".gald3r/tasks/open/task001_dusk.md"),
        quiet: |repo| repo.rename(TASK_1, ".gald3r/tasks/completed/2026/02/task001_dusk.md"),
    },
    Case {
        rule: "phantom",
        fires: |repo| repo.edit(TASKS, "[ ] **Task 004", "[✅] **Task 004"),
        quiet: |repo| repo.rename(TASK_1, ".gald3r/archive/tasks/2026/task001_dusk.md"),
    },
    Case {
        rule: "archived-but-open",
        fires: |repo| repo.rename(TASK_3, ".gald3r/tasks/2025/task003_log.md"),
        quiet: |repo| repo.rename(TASK_3, ".gald3r/tasks/todo/task003_log.md"),
    },
    Case {
        rule: "orphan",
        fires: |repo| repo.write(TASK_5, task("5", "Sound the horn", "pending")),
        quiet: |repo| {
            repo.write(
                ".gald3r/tasks/imports/task005_horn.md",
                task("5", "Sound the horn", "pending"),
            )
        },
    },
    Case {
        rule: "id-gap",
        fires: |repo| repo.append(TASKS, "- [ ] **Task 007**: Later\n"),
        quiet: |repo| repo.append(TASKS, "- [ ] **Task 100**: A new block\n"),
    },
    Case {
        rule: "id-order",
        fires: |repo| repo.edit(TASKS, ROW_3, &format!("- [ ] **Task 005**: Later\n{ROW_3}")),
        quiet: |repo| {
            repo.edit(TASKS, ROW_3, &format!("- [ ] **Task 005**: Later\n\n## Next\n\n{ROW_3}"))
        },
    },
    Case {
        rule: "unregistered-subsystem",
        fires: |repo| repo.edit(TASK_3, "[lamp]", "[lamp, log-book]"),
        quiet: |repo| repo.edit(TASK_3, "[lamp]", "[Lamp]"),
    },
    Case {
        rule: "missing-subsystem-spec",
        fires: |repo| repo.remove(".gald3r/subsystems/lamp.md"),
        quiet: |repo| repo.rename(".gald3r/subsystems/lamp.md", ".gald3r/subsystems/light/lamp.md"),
    },
    Case {
        rule: "inbox-conflict",
        fires: |repo| {
            link_to_parent(
                repo,
                "## [CONFLICT]\n\n- [ ] 2026-03-01 | harbour | Who owns the horn?\n",
            )
        },
        quiet: |repo| {
            link_to_parent(
                repo,
                "## [CONFLICT] — Blocking\n\n- [x] 2026-03-01 | harbour | Settled\n",
            )
        },
    },
    Case {
        rule: "stale-platform-docs",
        fires: |repo| platforms(repo, "2026-02-22"),
        quiet: |repo| platforms(repo, "2026-02-23"),
    },
    Case {
        rule: "parity",
        fires: |repo| {
            [".cursor/rules/a.mdc", ".claude/rules/b.md"]
                .iter()
                .for_each(|path| repo.write(path, "x"))
        },
        quiet: |repo| {
            [".cursor/rules/a.mdc", ".claude/rules/a.md", ".cursor/rules/b.mdc"]
                .iter()
                .for_each(|path| repo.write(path, "x"));
            repo.write(
                ".claude/skills/g-skl-medic/PARITY_EXCLUDES.md",
                "- `rules/b.mdc` is Cursor's own\n",
            );
        },
    },
    Case {
        rule: "malformed-mcp-config",
        fires: |repo| repo.write(".mcp.json", "{\"a\": 1,}"),
        quiet: |repo| repo.write(".mcp.json", "{}"),
    },
    Case { rule: "mcp-count", fires: |repo| servers(repo, 11), quiet: |repo| servers(repo, 10) },
    Case {
        rule: "mcp-elevated",
        fires: |repo| {
            repo.write(
                ".mcp.json",
                r#"{"mcpServers": {"a": {"command": "mcp-server-filesystem"}}}"#,
            )
        },
        quiet: |repo| {
            repo.write(
                ".mcp.json",
                r#"{"mcpServers": {"a": {"command": "python", "env": {"SHELL": "bash"}}}}"#,
            )
        },
    },
];
