//! Level 3: a firing case and a near miss for each rule, and what its fixes write.

use crate::cases::{Case, link_to_parent};
use crate::diagnosis::{LAMP, set, skill};
use crate::support::{Repo, TASK_1, TASK_3, column, text};

const SKILL: &str = ".claude/skills/g-skl-horn/SKILL.md";
const CAPABILITIES: &str = ".gald3r/linking/capabilities.md";

fn horn_reads(repo: &Repo, format: &str) {
    repo.edit(LAMP, "status:", "output_format: CSV\nstatus:");
    repo.write(".gald3r/subsystems/horn.md", "---\nname: horn\ndependencies: [lamp]\n---\n");
    skill(
        repo,
        "g-skl-horn",
        &format!("---\nsubsystem_memberships: [HORN]\ninput_format: {format}\n---\nSound it.\n"),
    );
}

fn command(repo: &Repo, line: &str) {
    skill(repo, "g-skl-horn", "## Operation: SOUND\n\n## Dry run\n");
    repo.write(".claude/commands/g-horn.md", line);
    repo.write(".cursor/commands/g-horn.md", line);
}

fn capabilities(repo: &Repo, rows: &str) {
    repo.write(
        CAPABILITIES,
        format!("| Name | Status | Description | Last Updated |\n|-|-|-|-|\n{rows}\nFooter\n"),
    );
}

fn radio(repo: &Repo, status: &str) {
    capabilities(repo, &format!("| lamp | ready | | |\n| short-wave | {status} | | |\n"));
    set(repo, TASK_3, "requires_capabilities: [Short Wave]");
}

pub fn constraint(repo: &Repo, block: &str, work: &str) {
    repo.append(".gald3r/CONSTRAINTS.md", &format!("\n### C-001: {block}\n"));
    repo.append(TASK_3, work);
}

fn inline_subsystem(repo: &Repo, name: &str) {
    repo.write(".gald3r/SUBSYSTEMS.md", "## Subsystems\n\n### lamp\n\n### horn\n");
    repo.edit(TASK_3, "[lamp]", name);
}

const FORBIDS: &str = "Small\n**Status**: active\n**Forbids**: Docker, `vendor/**`, *.{exe,dll}";

pub const CASES: &[Case] = &[
    Case {
        rule: "interface-mismatch",
        fires: |r| horn_reads(r, "json"),
        quiet: |r| horn_reads(r, "[csv, json]"),
    },
    Case {
        rule: "dead-skill-reference",
        fires: |r| command(r, "Activates **g-skl-horn** → MUTE operation."),
        quiet: |r| {
            command(
                r,
                "Activates **g-skl-horn** → SOUND or DRY_RUN.\nReplaces g-skl-bell; use any g-skl-*.\n`g-skl-horn` → TASKS.md",
            )
        },
    },
    Case { rule: "capability-gap", fires: |r| radio(r, "planned"), quiet: |r| radio(r, "Ready") },
    Case {
        rule: "unlisted-capability",
        fires: |r| capabilities(r, ""),
        quiet: |r| capabilities(r, "| Lamp | planned |\n"),
    },
    Case {
        rule: "constraint-violation",
        fires: |r| constraint(r, FORBIDS, "Ship it as a docker image.\n"),
        quiet: |r| {
            constraint(
                r,
                FORBIDS,
                "Run without Docker. See Dockerless in src/vendor.rs.\n\n## Out of Scope\n\nDocker\n",
            )
        },
    },
    Case {
        rule: "possible-violation",
        fires: |r| {
            constraint(r, "Small\nWe must not use Docker in production.", "Add a Docker image.\n")
        },
        quiet: |r| {
            constraint(r, "No Docker\n**Status**: archived", "Add a Docker image.\n");
            r.append(".gald3r/CONSTRAINTS.md", "\n### C-002: No Spreadsheets\n");
        },
    },
    Case {
        rule: "unlogged-task",
        fires: |r| r.edit(LAMP, "TASK", "BUG"),
        quiet: |r| r.edit(LAMP, "| 001 |", "| T1 |"),
    },
    Case {
        rule: "undescribed-subsystem",
        fires: |r| inline_subsystem(r, "[horn]"),
        quiet: |r| inline_subsystem(r, "[LAMP]"),
    },
];

#[test]
fn an_annotation_is_written_once_and_keeps_the_line_ends() {
    let repo = Repo::healthy();
    horn_reads(&repo, "json");
    repo.write(SKILL, repo.read(SKILL).replace('\n', "\r\n"));
    let before = repo.read(SKILL);
    repo.commit("Horn");
    repo.json("--level 3");
    let applied = repo.json("apply");
    assert!(text(&applied["reports"][0]).ends_with("_MEDIC_L3.md"), "{applied}");
    let comment =
        "\r\n<!-- BUG[MEDIC-L3]: Interface mismatch — lamp outputs CSV; HORN expects json -->\r\n";
    assert_eq!(repo.read(SKILL), before + comment);
    assert_eq!(column(&repo.json("--level 3")["patches"], "rule"), [""; 0]);
}

#[test]
fn a_source_without_a_format_is_not_judged() {
    let repo = Repo::healthy();
    horn_reads(&repo, "json");
    repo.edit(".gald3r/subsystems/horn.md", "[lamp]", "[lamp, tide]");
    let report = repo.json("check --level 1 --only interface-mismatch");
    assert_eq!(column(&report["findings"], "rule"), [""; 0]);
    assert_eq!(
        column(&report["not_checked"], "reason").last(),
        Some(&"subsystem `tide` declares no output_format")
    );
}

#[test]
fn a_missing_skill_is_one_finding_for_all_platforms() {
    let repo = Repo::healthy();
    command(&repo, "Follow `.claude/skills/bell/SKILL.md`.");
    assert_eq!(
        repo.finding("dead-skill-reference")["message"],
        "command g-horn calls the skill `bell`, which does not exist"
    );
}

#[test]
fn constraints_match_paths_quote_their_evidence_and_admit_what_they_cannot_check() {
    let repo = Repo::healthy();
    constraint(&repo, FORBIDS, "Patch `vendor/relay/mod.rs`.\nKeep the keys in a spreadsheet.\n");
    repo.append(TASK_1, "Built with Docker.\n");
    repo.append(".gald3r/CONSTRAINTS.md", "\n### C-002: Be kind\n\n### C-003: No Spreadsheets\n");
    assert_eq!(
        repo.finding("constraint-violation")["message"],
        "task 3 names `vendor/relay/mod.rs`, against C-001 `Small`"
    );
    assert!(
        text(&repo.finding("possible-violation")["message"])
            .ends_with("(a heuristic, from `Keep the keys in a spreadsheet.`)")
    );
    assert!(
        column(&repo.json("check --level 3")["not_checked"], "reason")
            .contains(&"there is nothing to check in C-002")
    );
}

#[test]
fn a_capability_is_needed_by_wording_and_listed_as_planned() {
    let repo = Repo::healthy();
    capabilities(&repo, "| vector-search | planned | | |\n");
    repo.append(TASK_3, "Write about vector search.\n");
    assert_eq!(repo.findings("check --only capability-gap"), [""; 0]);
    repo.append(TASK_3, "This needs vector search.\n");
    assert!(text(&repo.finding("capability-gap")["message"]).contains("heuristic"));
    repo.json("--level 3 --apply --no-commit");
    assert!(
        repo.read(CAPABILITIES).ends_with("| | |\n| lamp | planned | — | 2026-03-02 |\n\nFooter\n")
    );
}

#[test]
fn an_open_conflict_blocks_levels_3_and_4() {
    let repo = Repo::healthy();
    radio(&repo, "planned");
    link_to_parent(&repo, "## [CONFLICT]\n- [ ] 2026-03-01 | harbour | Who owns the horn?\n");
    assert_eq!(repo.findings("check --ecosystem"), ["inbox-conflict"]);
    let output = repo.medic("check --ecosystem").stdout;
    assert!(output.contains("blocks") && !output.contains("checks ran"), "{output}");
}

#[test]
fn a_fresh_board_has_no_error_at_any_level() {
    let repo = Repo::empty(&[]).with("framework").committed();
    repo.json("init --apply");
    repo.write(
        ".gald3r/linking/workspace_manifest.yaml",
        "workspace: {}\nrepositories: []\ncontrolled_members:\n  repository_ids: []\n",
    );
    capabilities(&repo, "| {name} | planned | | |\n");
    assert_eq!(repo.medic("check --level 4 --fail-on warning").status, Some(0));
}

#[test]
fn a_constraint_is_matched_by_its_phrase_and_by_its_examples() {
    let block = "Secrets\nNever hardcode API keys.\n\n**Violation examples**:\n- Committing a `.env` file with a live token\n- Adding an endpoint without input validation\n";
    for (work, is_flagged) in [
        ("Run the API in Docker.", false),
        ("Hardcode the API key for now.", true),
        ("Do not hardcode the API key.", false),
        ("Commit the .env file with the live token.", true),
        ("Commit the lock file.", false),
        ("Fix hardcoded API keys.", false),
        ("Add an endpoint with input validation.", false),
        ("Add the endpoint without input validation.", true),
    ] {
        let repo = Repo::healthy();
        constraint(&repo, block, work);
        assert_eq!(
            repo.findings("check --only possible-violation").len(),
            usize::from(is_flagged),
            "{work}"
        );
    }
}
