//! Level 2: a firing case and a near miss for each rule, stubs, and the graph.

use crate::cases::{Case, depend};
use crate::support::{Repo, TASK_1, TASK_2, TASK_3, TASKS, column, task, text};

pub const LAMP: &str = ".gald3r/subsystems/lamp.md";
pub const FEATURE: &str = ".gald3r/features/feat001_lamp.md";

fn plan(repo: &Repo, rows: &str) {
    repo.append(".gald3r/PLAN.md", &format!("\n| Milestone | Status | Tasks |\n|-|-|-|\n{rows}"));
}

pub fn set(repo: &Repo, path: &str, line: &str) {
    repo.edit(path, "type:", &format!("{line}\ntype:"));
}

fn criteria(repo: &Repo, count: usize) {
    let boxes: String =
        (1..=count).map(|n| format!("- [ ] Step {n}\n  - [ ] A detail\n")).collect();
    repo.append(
        TASK_3,
        &format!("\n## Acceptance Criteria\n\n{boxes}\n## Notes\n\n- [ ] Not a criterion\n"),
    );
}

fn formats(repo: &Repo, input: &str) {
    set(repo, TASK_1, "output_format: JSON-Lines");
    set(repo, TASK_3, &format!("dependencies: [1]\ninput_format: {input}"));
}

fn peers(repo: &Repo) {
    repo.write(".gald3r/linking/capabilities.md", "| Name | Status |\n|-|-|\n| lamp | ready |\n");
    repo.write(
        ".gald3r/linking/_peers/harbour_capabilities.md",
        "| Name | Status |\n|-|-|\n| radio | planned |\n",
    );
    repo.edit(TASK_3, "[lamp]", "[lamp, Radio]");
}

fn specs(repo: &Repo, count: usize, lines: &str) {
    (0..count).for_each(|n| {
        repo.write(&format!(".gald3r/subsystems/s{n}.md"), format!("---\nname: s{n}\n{lines}---\n"))
    });
}

fn platforms(repo: &Repo, hooks: &str) {
    let header = "| Platform | Status | Last Doc Scan | Hooks |\n|-|-|-|-|\n| cursor | ✅ | 2026-03-01 | ✅ |\n";
    repo.write(
        ".gald3r/PLATFORM_STATUS.md",
        format!("{header}| Claude | ✅ | 2026-03-01 | {hooks} |\n"),
    );
}

pub fn skill(repo: &Repo, name: &str, text: &str) {
    repo.write(
        ".gald3r/config/AGENT_CONFIG.md",
        "Set `harness_age_threshold` below.\nharness_age_threshold: 2\n",
    );
    repo.write(&format!(".claude/skills/{name}/SKILL.md"), text);
}

pub const CASES: &[Case] = &[
    Case {
        rule: "incomplete-milestone",
        fires: |repo| plan(repo, "| M-01: Light | complete | 1, `Task 3` |\n"),
        quiet: |repo| plan(repo, "| M-01: Light | complete | 1 |\n| M-02 | incomplete | 2 |\n"),
    },
    Case {
        rule: "empty-milestone",
        fires: |repo| plan(repo, "| M-01 | pending | 1 |\n| M-02 | pending | |\n"),
        quiet: |repo| {
            plan(
                repo,
                "| M-01 | pending | 1 |\n| M-02 | pending | |\n| M-03: {Name} | pending | |\n",
            );
            set(repo, TASK_3, "milestone: M2");
        },
    },
    Case {
        rule: "unplanned-task",
        fires: |repo| {
            plan(repo, "| M-01 | pending | 2 |\n");
            repo.edit(TASK_3, "2026-02-03", "2026-01-03");
        },
        quiet: |repo| {
            repo.append(".gald3r/PLAN.md", "\n### Phase 1: Light\n\nTasks 2 and 3.\n");
            repo.edit(TASK_3, "2026-02-03", "2026-01-03");
        },
    },
    Case {
        rule: "dead-dependency",
        fires: |repo| {
            repo.edit(TASK_1, "completed", "cancelled");
            depend(repo, TASK_3, "1");
        },
        quiet: |repo| {
            repo.edit(TASK_3, "pending", "cancelled");
            depend(repo, TASK_1, "3");
        },
    },
    Case {
        rule: "long-blocked",
        fires: |repo| depend(repo, TASK_3, "2"),
        quiet: |repo| set(repo, TASK_3, "dependencies: [2]\nstatus_changed: 2026-02-20"),
    },
    Case {
        rule: "format-mismatch",
        fires: |repo| formats(repo, "csv"),
        quiet: |repo| formats(repo, "[csv, json lines]"),
    },
    Case { rule: "complex-task", fires: |repo| criteria(repo, 9), quiet: |repo| criteria(repo, 8) },
    Case {
        rule: "missing-cross-project-ref",
        fires: peers,
        quiet: |repo| {
            peers(repo);
            set(repo, TASK_3, "cross_project_ref: {slug: radio}");
        },
    },
    Case {
        rule: "unlinked-feature",
        fires: |repo| repo.edit(FEATURE, "[1, 2]", "[]"),
        quiet: |repo| {
            repo.edit(FEATURE, "[1, 2]", "[]");
            set(repo, TASK_3, "feature: Automatic Lamp");
        },
    },
    Case {
        rule: "task-without-feature",
        fires: |repo| criteria(repo, 3),
        quiet: |repo| {
            criteria(repo, 3);
            repo.append(FEATURE, "Built in Task 003.\n");
        },
    },
    Case {
        rule: "subsystem-without-spec",
        fires: |repo| repo.append(".gald3r/SUBSYSTEMS.md", "| ../Fog: Horn | planned | — | — |\n"),
        quiet: |repo| {
            repo.write(".gald3r/SUBSYSTEMS.md", "## Subsystems\n\n### horn\n\nSounds in fog.\n")
        },
    },
    Case {
        rule: "subsystem-without-locations",
        fires: |repo| repo.edit(LAMP, "[src/lamp]", "{code: []}"),
        quiet: |repo| repo.edit(LAMP, "[src/lamp]", "{code: [src/lamp]}"),
    },
    Case {
        rule: "subsystem-sprawl",
        fires: |repo| specs(repo, 20, ""),
        quiet: |repo| specs(repo, 19, ""),
    },
    Case {
        rule: "ungrouped-subsystems",
        fires: |repo| specs(repo, 1, ""),
        quiet: |repo| {
            specs(repo, 3, "parent_system: LIGHT\n");
            repo.edit(LAMP, "parent_system", "parent");
        },
    },
    Case {
        rule: "stub-product-systems",
        fires: |repo| repo.write(".gald3r/PRODUCT_SYSTEMS.md", "---\ngenerated_by: stub\n---\n"),
        quiet: |repo| repo.write(".gald3r/PRODUCT_SYSTEMS.md", "generated_by: stub\n"),
    },
    Case {
        rule: "platform-health",
        fires: |repo| platforms(repo, "❌"),
        quiet: |repo| platforms(repo, "✅"),
    },
    Case {
        rule: "unused-harness",
        fires: |repo| {
            skill(repo, "fog-horn", "Sounds it.");
            repo.append(TASK_1, "Too old to count: fog-horn.\n");
        },
        quiet: |repo| {
            skill(repo, "fog-horn", "Sounds it.");
            repo.commit("Use fog-horn for T3");
        },
    },
];

#[test]
fn a_stub_takes_its_title_status_and_place_from_its_row_at_level_2_only() {
    let repo = Repo::healthy().with("framework");
    repo.append(TASKS, "- [❌] **Task 005**: ~~Fix: ../horn~~ (CANCELLED)\n- [🔄] [T6](tasks/task6_mine.md): Polish the lens\n");
    repo.edit(".gald3r/FEATURES.md", "### Staging\n", "### Staging\n\n- **feat-002** Fog horn\n");
    let repo = repo.committed();
    assert_eq!(column(&repo.json("--level 1 --apply")["remaining"], "rule"), ["phantom"; 3]);

    let applied = repo.json("--apply --level 2");
    assert_eq!(
        ["patches", "remaining"].map(|key| column(&applied[key], "rule")),
        [["phantom"], ["empty-stub"]]
    );
    assert!(text(&applied["reports"][0]).ends_with("_MEDIC_L2.md"));
    assert!(
        repo.read(".gald3r/tasks/task005_fix_horn_cancelled.md")
            .starts_with("---\nid: 5\ntitle: \"Fix: ../horn (CANCELLED)\"\nstatus: cancelled\n")
    );
    assert!(
        repo.read(".gald3r/tasks/task6_mine.md")
            .contains("title: Polish the lens\nstatus: in-progress\n")
    );
    assert!(
        repo.read(".gald3r/features/feat002_fog_horn.md")
            .starts_with("---\nid: feat-002\ntitle: Fog horn\nstatus: staging\n---\n")
    );
}

#[test]
fn a_split_is_proposed_in_the_report_and_never_made() {
    let repo = Repo::healthy();
    criteria(&repo, 9);
    let report = repo.medic("--level 2 --dry-run --format markdown").stdout;
    assert!(
        report.contains("task 3-2: Step 6; Step 7; Step 8; Step 9")
            && !report.contains("## Patches"),
        "{report}"
    );
}

#[test]
fn the_harness_audit_advises_only_on_parts_that_nothing_starts() {
    let repo = Repo::healthy();
    for (name, body) in [
        ("used", "Calls helper to sound the horn twice in any fog."),
        ("helper", "Helps."),
        ("called", "Is called."),
        ("idle", "Calls leftover."),
        ("leftover", "12345678"),
        ("twin", "Sound the horn twice in any fog."),
    ] {
        skill(&repo, name, body);
    }
    repo.append(TASK_3, "Needs the _used_ skill and g-rl-01.\n");
    repo.write(".cursor/rules/g-rl-01-docs.mdc", "Write docs.");
    repo.write(".cursor/rules/always.mdc", "---\nalwaysApply: true\n---\n");
    repo.write(".claude/commands/go.md", "Use the called skill.");
    repo.write(".claude/hooks/guard.py", "");
    repo.write(".claude/settings.json", r#"{"command": "python .claude/hooks/guard.py"}"#);
    let found = repo.json("check --only unused-harness")["findings"].take();
    assert_eq!(column(&found, "id"), ["idle", "leftover", "twin"]);
    let advice: Vec<_> = column(&found, "message")
        .iter()
        .map(|message| message.rsplit_once("): ").unwrap().1.split(',').next().unwrap())
        .collect();
    assert_eq!(advice, ["PRUNE", "PRUNE", "CONSOLIDATE with used"]);
    assert!(text(&found[1]["message"]).starts_with("about 2 tokens"));

    (0..6).for_each(|n| skill(&repo, &format!("spare-{n}x"), "Spare."));
    let found = repo.json("check --only unused-harness")["findings"].take();
    assert!(matches!(column(&found, "message")[..], [one] if one.contains("too little evidence")));
}

#[test]
fn a_task_whose_row_is_finished_is_neither_blocked_nor_complex() {
    let repo = Repo::healthy();
    criteria(&repo, 9);
    depend(&repo, TASK_3, "2");
    let found = || repo.findings("check --only long-blocked,complex-task").len();
    assert_eq!(found(), 2);
    let index = repo.read(crate::support::TASKS);
    let row = index.lines().find(|line| line.contains("003")).unwrap();
    repo.edit(crate::support::TASKS, row, &row.replace("📋", "✅"));
    assert_eq!(found(), 0);
}

#[test]
fn a_hierarchy_may_name_only_what_exists() {
    let repo = Repo::healthy();
    specs(&repo, 2, "parent_subsystem: s0\nchildren: []\ndependencies: [S1]\n");
    repo.write(".gald3r/features/feat007_a.md", "---\nid: feat-007\ntitle: A\nstatus: staging\nparent_feature: ''\nchildren: [feat-007]\n---\n");
    assert_eq!(repo.findings("check --only unknown-reference"), [""; 0]);
    specs(&repo, 1, "parent_subsystem: roof\nchildren: [door]\ndependencies: [s1, cellar]\n");
    repo.edit(
        ".gald3r/features/feat007_a.md",
        "''\nchildren: [feat-007]",
        "feat-008\nchildren: [feat-009]",
    );
    assert_eq!(repo.findings("check --only unknown-reference").len(), 5);
}

#[test]
fn the_graph_marks_each_fault_and_keeps_titles_as_text() {
    let repo = Repo::healthy();
    repo.edit(TASK_1, "completed", "failed");
    repo.edit(TASK_2, "Switch off at dawn", r#"'Say "hi"] <b> \ #1'"#);
    depend(&repo, TASK_2, "1, 3");
    depend(&repo, TASK_3, "2, task004_horn, T9 (schema), 2 servers");
    insta::assert_snapshot!(
        ["graph", "graph --format dot"].map(|args| repo.medic(args).stdout).join("\n")
    );
    assert_eq!(
        column(&repo.json("graph")["edges"], "fault"),
        ["failed", "cycle", "cycle", "", "missing"]
    );
}

#[test]
fn a_long_cycle_needs_no_stack() {
    const LENGTH: usize = 3000;
    let repo = Repo::empty(&[]);
    for id in 1..=LENGTH {
        let file = task(&id.to_string(), "Link", "pending")
            .replace("type:", &format!("dependencies: [{}]\ntype:", id % LENGTH + 1));
        repo.write(&format!(".trent/tasks/task{id}_a.md"), file);
    }
    // With so little stack, even a short recursion for each task would overflow.
    let ran = crate::support::Ran::of(
        repo.medic_command("check -q --only dependency-cycle").env("RUST_MIN_STACK", "262144"),
    );
    assert!(ran.status == Some(1) && ran.unwrapped().contains("2999 → 3000 → 1"), "{}", ran.stderr);
}

#[test]
fn a_stub_never_stands_in_unasked_for_a_file_that_history_has() {
    let repo = Repo::healthy();
    let before = repo.files();
    repo.remove(TASK_3);
    repo.commit("Lose it");
    let finding = repo.json("--level 2 --apply")["findings"][0].take();
    assert_eq!(finding["fix"], "review");
    repo.git(text(&finding["message"]).split('`').nth(1).unwrap().strip_prefix("git ").unwrap());
    assert!(repo.files() == before);
}

#[test]
fn milestones_as_people_write_them() {
    for (section, open) in [
        ("## Phase 2a ✅\nTask 1\n## Phase 2b\nTask 3\n", None),
        ("## M1\nStatus: in progress (design ✅)\nTask 3\n", None),
        ("## M1 ✅\nTasks 1, 3 weeks of work\n", None),
        ("## M6 - Complete\nTasks 1–3\n", Some("2, 3")),
        ("## Milestone 1\n**Status**: Complete (2026-03-01)\nT1-T3\n", Some("2, 3")),
        ("## Completed Phases\n### Phase 1: Light\nTasks 1 to 2 and 4\n", Some("2, 4")),
    ] {
        let repo = Repo::healthy();
        repo.append(".gald3r/PLAN.md", section);
        let found = repo.json("check --only incomplete-milestone")["findings"].take();
        assert_eq!(
            text(&found[0]["message"]).split_once(": ").map(|(_, ids)| ids),
            open,
            "{section}"
        );
    }
}
