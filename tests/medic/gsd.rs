//! GSD plans.

use serde_json::Value;

use crate::cases::Case;
use crate::support::{Ran, Repo, column, items, text};

pub const ROADMAP: &str = ".planning/ROADMAP.md";
const REQUIREMENTS: &str = ".planning/REQUIREMENTS.md";
pub const PLAN: &str = ".planning/phases/02-night-log/02-02-PLAN.md";
pub const SUMMARY: &str = ".planning/phases/02-night-log/02-02-SUMMARY.md";
pub const VERIFICATION: &str = ".planning/phases/02-night-log/02-VERIFICATION.md";
const ROW: &str = "| 2. Night Log | v1.0 | 1/2 | In progress | - |";

fn with_status(repo: &Repo, path: &str, status: &str) {
    repo.write(path, format!("---\nstatus: {status}\n---\n"));
}

/// A second phase 2, as a parallel branch would have added it.
fn add_rival(repo: &Repo) {
    repo.write(
        ".planning/phases/02-storm-bell/02-01-PLAN.md",
        "---\nphase: 02-storm-bell\n---\n\nPhase 2 needs 2-3 bells by 2026-02-01.\n",
    );
    repo.write(".planning/phases/02-storm-bell/02-02-PLAN.md", "---\nphase: 2\ndepends_on: [\"02-01\"]\n---\n\n@.planning/phases/02-storm-bell/02-01-PLAN.md, or 02-01 for short\n");
    repo.edit(ROADMAP, "## Progress", "### Phase 2: Storm Bell\n**Depends on**: Phase 1\n**Requirements**: BELL-01\n\n- [ ] 02-01-PLAN.md - Cast it\n\n## Progress");
    repo.append(ROADMAP, "| 2. Storm Bell | v1.0 | 0/2 | Not started | - |\n");
    repo.append(REQUIREMENTS, "| BELL-01 | Phase 2 | Pending |\n");
}

/// The roadmap's lines that the default repair changes, as they are afterwards.
fn repaired(repo: &Repo) -> Vec<String> {
    repo.commit_on("2026-02-20");
    let before = repo.read(ROADMAP);
    repo.json("--apply");
    assert_eq!(repo.json("-n")["patches"], Value::Array(Vec::new()));
    let after = repo.read(ROADMAP);
    before
        .lines()
        .zip(after.lines())
        .filter(|(old, new)| old != new)
        .map(|(_, new)| new.into())
        .collect()
}

pub const STATE: &str = ".planning/STATE.md";
const DECISIONS: &str = "\n### Decisions\n\n- The log is plain text.\n";

fn third_plan(repo: &Repo, wave: usize) {
    repo.write(PLAN, "---\nwave: 1\nfiles_modified: [log.c]\n---\n");
    repo.write(
        &PLAN.replace("02-02", "02-03"),
        format!("---\nwave: {wave}\nfiles_modified: [log.c]\n---\n"),
    );
}

fn todo_for(repo: &Repo, phase: usize) {
    repo.write(".planning/todos/pending/dim.md", format!("---\nresolves_phase: {phase}\n---\n"));
}

pub const CASES: &[Case] = &[
    Case {
        rule: "stale-state",
        fires: |repo| {
            repo.append(STATE, "\nPhase: 2\nStatus: Executing\n");
            repo.write(SUMMARY, "# Done\n");
            with_status(repo, VERIFICATION, "passed");
        },
        quiet: |repo| repo.append(STATE, "\nPhase: 2\nStatus: Executing\n"),
    },
    Case {
        rule: "repeated-section",
        fires: |repo| repo.append(STATE, &DECISIONS.repeat(4)),
        quiet: |repo| {
            repo.append(STATE, &format!("\n## Now\n{DECISIONS}\n## Earlier\n{DECISIONS}"))
        },
    },
    Case {
        rule: "wave-conflict",
        fires: |repo| third_plan(repo, 1),
        quiet: |repo| third_plan(repo, 2),
    },
    Case {
        rule: "shipped-but-open",
        fires: |repo| todo_for(repo, 1),
        quiet: |repo| todo_for(repo, 2),
    },
    Case {
        rule: "missing-default",
        fires: |repo| repo.write(".planning/quick/1-oil/1-SUMMARY.md", "---\nplan: 1\n---\n"),
        quiet: |repo| with_status(repo, ".planning/quick/1-oil/1-SUMMARY.md", "partial"),
    },
    Case {
        rule: "stale-row",
        fires: |repo| repo.edit(REQUIREMENTS, "Phase 2", "Phase 3"),
        quiet: |repo| repo.edit(REQUIREMENTS, "Phase 2", "Phase 2, Phase 3"),
    },
    Case {
        rule: "stale-row",
        fires: |repo| repo.append(REQUIREMENTS, "| LOG-02 | Phase 2 | Pending |\n"),
        quiet: |repo| {
            repo.append(REQUIREMENTS, "| LOG-02 | Phase 2 | Pending |\n\nLOG-02 is deferred.\n")
        },
    },
    Case {
        rule: "status-mismatch",
        fires: |repo| repo.write(SUMMARY, "# Done\n"),
        quiet: |repo| with_status(repo, SUMMARY, "halted"),
    },
    Case {
        rule: "wrong-count",
        fires: |repo| repo.write(SUMMARY, "# Done\n"),
        quiet: |repo| {
            with_status(repo, ".planning/phases/02-night-log/02-03-PLAN.md", "superseded")
        },
    },
    Case {
        rule: "shifted-row",
        fires: |repo| repo.edit(ROADMAP, ROW, "| 2. Night Log | 1/2 | In Progress|  | - |"),
        quiet: |repo| repo.edit(ROADMAP, ROW, "| 2. Night Log | | 1/2 | 🚧 In Progress|  |"),
    },
    Case {
        rule: "unknown-reference",
        fires: |repo| repo.edit(ROADMAP, "LOG-01", "[LOG-01, LOG-07]"),
        quiet: |repo| {
            repo.edit(ROADMAP, "LOG-01", "LOG-1, OLD-02 (in UTF-8)");
            repo.write(".planning/milestones/v0.9-REQUIREMENTS.md", "- [x] **OLD-02**: Oil\n");
        },
    },
    Case {
        rule: "duplicate-id",
        fires: add_rival,
        quiet: |repo| repo.write(".planning/phases/02.1-fix/02.1-01-PLAN.md", "Fix it.\n"),
    },
    Case {
        rule: "duplicate-row",
        fires: |repo| repo.append(ROADMAP, "\n### Phase 03: Bell\n"),
        quiet: |repo| {
            repo.append(
                ROADMAP,
                "\n### Phase 3.1: Bell\n\n### Phase 3.10: Gong\n\n#### Phase 3 risks\n",
            )
        },
    },
    Case {
        rule: "orphan",
        fires: |repo| repo.write(".planning/phases/09-bell/09-CONTEXT.md", "A bell.\n"),
        quiet: |repo| {
            repo.write(".planning/phases/09-bell/09-CONTEXT.md", "A bell.\n");
            repo.write(".planning/phases/999.1-idea/.gitkeep", "");
            repo.append(ROADMAP, "\n- v0.9: Phases 7-9, shipped\n");
        },
    },
    Case {
        rule: "missing-dependency",
        fires: |repo| repo.edit(PLAN, "[02-01]", "[02-07]"),
        quiet: |repo| repo.edit(PLAN, "[02-01]", "[1, '2-1', 02-01-write, 03-01, 01-01-PLAN.md]"),
    },
    Case {
        rule: "missing-dependency",
        fires: |repo| repo.edit(ROADMAP, "on:** Phase 2", "on:** Phase 2 (the log), Phase 8"),
        quiet: |repo| repo.edit(ROADMAP, "on:** Phase 2", "on:** Phases 1-2 (but not Phase 8)"),
    },
    Case {
        rule: "malformed-frontmatter",
        fires: |repo| {
            repo.write(
                SUMMARY,
                "---\nlinks:\n  - from: a\n    via: the relay: closed\ntags: [log, %s]\n---\n",
            )
        },
        quiet: |repo| {
            repo.write(
                ".planning/milestones/v0.9-phases/01-oil/01-01-SUMMARY.md",
                "---\na: b: c\n---\n",
            )
        },
    },
    Case {
        rule: "malformed-frontmatter",
        fires: |repo| repo.write(SUMMARY, "---\ntags: [log, a ?? b]\n---\n"),
        quiet: |repo| repo.write(SUMMARY, "---\nopen: why not?\ntags: ['a?']\n---\n"),
    },
];

#[test]
fn a_phase_is_complete_only_once_it_is_verified() {
    let repo = Repo::gsd();
    repo.write(SUMMARY, "# Done\n");
    with_status(&repo, VERIFICATION, "gaps_found");
    assert_eq!(
        repaired(&repo),
        ["- [x] 02-02-PLAN.md - Rotate it", "| 2. Night Log | v1.0 | 2/2 | In progress | - |"]
    );

    with_status(&repo, VERIFICATION, "passed");
    assert_eq!(
        repaired(&repo),
        [
            "- [x] **Phase 2: Night Log** - Each night is on record",
            "| 2. Night Log | v1.0 | 2/2 | Complete | 2026-02-20 |"
        ]
    );
    let requirement = repo.finding("status-mismatch");
    assert_eq!(
        ["kind", "id", "fix"].map(|key| text(&requirement[key])),
        ["requirement", "log-1", "review"]
    );
    repo.json("--fix status-mismatch --apply");
    assert!(
        repo.read(REQUIREMENTS).contains("[x] **LOG-01**")
            && !repo.read(REQUIREMENTS).contains("Pending")
    );
}

#[test]
fn a_plan_that_the_roadmap_still_expects_keeps_its_phase_open() {
    let repo = Repo::gsd();
    repo.remove(PLAN);
    with_status(&repo, VERIFICATION, "passed");
    assert_eq!(repaired(&repo), [""; 0]);
}

#[test]
fn nothing_is_reopened() {
    let repo = Repo::gsd();
    repo.edit(ROADMAP, ROW, "| 2. Night Log | v1.0 | 2/2 | Complete | 2026-02-09 |");
    repo.edit(ROADMAP, "[ ] 02-02", "[x] 02-02");
    repo.edit(".planning/STATE.md", "completed_plans: 2", "completed_plans: 4");
    with_status(&repo, SUMMARY, "blocked");
    assert_eq!(column(&repo.json("check")["findings"], "severity"), ["note", "note"]);
    assert_eq!(repaired(&repo), [""; 0]);
}

#[test]
fn an_old_folder_does_not_tick_the_phase_that_has_its_number_now() {
    let restart = |title: &str| {
        let repo = Repo::gsd();
        repo.rename(ROADMAP, ".planning/milestones/v1.0-ROADMAP.md");
        repo.remove(REQUIREMENTS);
        repo.write(
            ROADMAP,
            format!("- [ ] Phase 1: {title}\n\n### Phase 1: {title}\n\n- [ ] 01-01-PLAN.md\n"),
        );
        assert_eq!(repaired(&repo), [""; 0]);
        repo.findings("check --skip lost-work")
    };
    assert_eq!(restart("Radio Link"), [""; 0]);
    assert_eq!(restart("Dusk Switch"), ["status-mismatch 1", "status-mismatch 1-1"]);
}

#[test]
fn lag_blocks_no_commit() {
    let repo = Repo::gsd().with("drifted/gsd");
    repo.git("add -A");
    assert_eq!(Ran::of(&mut repo.medic_command("hook pre-commit")).status, Some(0));
    assert_eq!(
        repo.findings("check --staged"),
        [
            "malformed-frontmatter 2",
            "status-mismatch 2",
            "status-mismatch 2-2",
            "status-mismatch log-1",
            "wrong-count 2"
        ]
    );
}

#[test]
fn a_shifted_row_gets_its_milestone_back() {
    let repo = Repo::gsd();
    let healthy = repo.read(ROADMAP);
    repo.edit(ROADMAP, ROW, "| 2. Night Log | 1/2 | In progress|  | - |");
    repo.commit("Update the row");
    repo.json("--fix shifted-row --apply");
    assert_eq!(repo.read(ROADMAP), healthy);
}

#[test]
fn a_phase_is_renumbered_with_its_files_entries_and_requirements() {
    let repo = Repo::gsd();
    let [roadmap, requirements] = [ROADMAP, REQUIREMENTS].map(|path| repo.read(path));
    add_rival(&repo);
    repo.commit("Add the bell");
    repo.json("--fix duplicate-id --apply");
    assert_eq!(
        repo.read(".planning/phases/04-storm-bell/04-01-PLAN.md"),
        "---\nphase: 04-storm-bell\n---\n\nPhase 4 needs 2-3 bells by 2026-02-01.\n"
    );
    assert_eq!(
        repo.read(".planning/phases/04-storm-bell/04-02-PLAN.md"),
        "---\nphase: 4\ndepends_on: [\"04-01\"]\n---\n\n@.planning/phases/04-storm-bell/04-01-PLAN.md, or 04-01 for short\n"
    );
    let section = "### Phase 4: Storm Bell\n**Depends on**: Phase 1\n**Requirements**: BELL-01\n\n- [ ] 04-01-PLAN.md - Cast it\n\n## Progress";
    assert_eq!(
        repo.read(ROADMAP),
        roadmap.replace("## Progress", section)
            + "| 4. Storm Bell | v1.0 | 0/2 | Not started | - |\n"
    );
    assert_eq!(repo.read(REQUIREMENTS), requirements + "| BELL-01 | Phase 4 | Pending |\n");
    // The rival came without a line for its second plan, and without a box for its requirement.
    assert_eq!(repo.findings("check"), ["orphan 4", "stale-row"]);
}

#[test]
fn a_dependency_that_may_mean_either_phase_is_asked_about() {
    let repo = Repo::empty(&[]).with("gsd");
    add_rival(&repo);
    repo.commit("Plan it all at once");
    let question = repo.finding("duplicate-id")["questions"][0].take();
    assert_eq!(text(&question["path"]), ROADMAP);
    repo.json(&format!(
        "--fix duplicate-id --apply --means {ROADMAP}:{}=.planning/phases/02-storm-bell",
        question["line"]
    ));
    assert!(repo.read(ROADMAP).contains("### Phase 3: Fog Horn\n**Depends on:** Phase 4\n"));
}

#[test]
fn a_shipped_phase_is_archived_and_not_renumbered() {
    let repo = Repo::gsd();
    let history = "- [x] Phase 2: Oil Lamp (1/1 plans)\n";
    repo.write(".planning/milestones/v0.9-ROADMAP.md", history);
    repo.write(
        ".planning/phases/02-oil-lamp/02-01-PLAN.md",
        "See [the project](../../PROJECT.md).\n",
    );
    repo.write(".planning/phases/02-oil-lamp/02-01-SUMMARY.md", "# Done\n");
    repo.write("README.md", "See .planning/phases/02-oil-lamp/.\n");
    let foreign = "cd ../harbour && ls .planning/phases/02-oil-lamp\n";
    repo.write("look.sh", foreign);
    repo.commit("Bring back the past");
    assert!(repo.medic("--fix duplicate-id --apply").stdout.contains("look.sh:1"));
    assert_eq!(repo.read("look.sh"), foreign);
    assert_eq!(
        repo.read(".planning/milestones/v0.9-phases/02-oil-lamp/02-01-PLAN.md"),
        "See [the project](../../../PROJECT.md).\n"
    );
    assert_eq!(repo.read("README.md"), "See .planning/milestones/v0.9-phases/02-oil-lamp/.\n");
    assert_eq!(repo.read(".planning/milestones/v0.9-ROADMAP.md"), history);
    assert!(!repo.path(".planning/phases/02-oil-lamp").exists());
}

#[test]
fn two_folders_of_one_phase_are_brought_together() {
    let repo = Repo::gsd();
    repo.write(".planning/phases/02-night-log-files/02-RESEARCH.md", "Formats.\n");
    repo.commit("Research");
    assert!(text(&repo.finding("duplicate-id")["message"]).contains("copies of one phase"));
    repo.json("--fix duplicate-id --apply");
    assert_eq!(repo.read(".planning/phases/02-night-log/02-RESEARCH.md"), "Formats.\n");
    assert!(!repo.path(".planning/phases/02-night-log-files").exists());
}

#[test]
fn unknown_forms_are_not_checked() {
    let changes: [fn(&Repo); 2] = [
        |repo| {
            repo.write(".planning/config.json", r#"{"phase_id_convention": "milestone-prefixed"}"#)
        },
        |repo| repo.write(ROADMAP, "### Fase 2: Registro\n**Depende de**: Fase 9\n"),
    ];
    for change in changes {
        let repo = Repo::gsd();
        repo.write(SUMMARY, "# Done\n");
        change(&repo);
        let report = repo.json("check --skip lost-work");
        assert!(
            items(&report["findings"]).is_empty()
                && column(&report["not_checked"], "rule").contains(&"status-mismatch"),
            "{report:#}"
        );
    }
}

#[test]
fn a_workstream_is_a_board_of_its_own() {
    let repo = Repo::gsd();
    repo.write(
        ".planning/workstreams/radio/ROADMAP.md",
        "### Phase 1: Mast\n\n- [ ] 01-01: Raise it\n",
    );
    for name in ["PLAN", "SUMMARY"] {
        repo.write(&format!(".planning/workstreams/radio/phases/01-mast/01-01-{name}.md"), "Up.\n");
    }
    let report = repo.json("check");
    assert_eq!(column(&report["boards"], "path"), [".planning", ".planning/workstreams/radio"]);
    assert_eq!(column(&report["findings"], "path"), [".planning/workstreams/radio/ROADMAP.md"]);
}

#[test]
fn an_ignored_board_is_repaired_in_the_worktree() {
    let repo = Repo::empty(&[]).with("gsd").with("drifted/gsd");
    repo.write(".gitignore", ".planning/\n");
    repo.commit("Start");
    let (head, before) = (repo.head(), repo.files());
    repo.json("--apply");
    assert!(repo.read(ROADMAP).contains("| 2/2 | Complete | - |") && repo.head() == head);
    repo.json("undo");
    assert!(repo.files() == before);
}

#[test]
fn what_may_mean_something_else_is_left_as_it_is() {
    let ticks = "- [x] 02-02-PLAN.md - Rotate it";
    for (old, new, changed) in [
        ("In progress", "❌", vec![ticks, "| 2. Night Log | v1.0 | 2/2 | ❌ | - |"]),
        ("In progress", "Deferred", vec![ticks, "| 2. Night Log | v1.0 | 2/2 | Deferred | - |"]),
        (
            "LOG-01\n",
            "LOG-01\n**Plans**: 4 plans\n",
            vec![ticks, "| 2. Night Log | v1.0 | 2/2 | In progress | - |"],
        ),
        (
            "Rotate it\n",
            "Rotate it\n  - [ ] 02-01 follow-up\n- [ ] 02-01-PLAN-CHECK.md\n- [ ] Plan 3: Pack it\n",
            vec![ticks, "| 2. Night Log | v1.0 | 2/2 | In progress | - |"],
        ),
    ] {
        let repo = Repo::gsd();
        repo.write(SUMMARY, "# Done\n");
        with_status(&repo, VERIFICATION, "passed");
        repo.edit(ROADMAP, old, new);
        assert_eq!(repaired(&repo), changed, "{new}");
    }
    for status in [
        "[blocked]",
        "\n  state: blocked",
        "—",
        "complete\nstatus: blocked",
        "not_started",
        "skipped",
        "阻塞",
        "done except task 3",
        "complete-with-failures",
        "50% complete",
        "'?'",
        "'complete?'",
        "'-'",
        "❌",
    ] {
        let repo = Repo::gsd();
        with_status(&repo, SUMMARY, status);
        assert_eq!(repaired(&repo), [""; 0], "{status}");
    }
}

#[test]
fn a_number_in_prose_is_no_dependency() {
    for more in ["2026-03-01 launch", "10% rollout"] {
        let repo = Repo::gsd();
        repo.edit(ROADMAP, "on:** Phase 2", &format!("on:** Phase 2, {more}"));
        assert_eq!(repo.findings("check --level 2"), [""; 0]);
    }
}

#[test]
fn a_tick_without_its_summaries_is_a_note_and_a_strict_hook_sees_lag() {
    let repo = Repo::gsd();
    repo.edit(ROADMAP, "[ ] **Phase 2", "[x] **Phase 2");
    assert_eq!(repo.finding("wrong-count")["severity"], "note");
    repo.write(SUMMARY, "# Done\n");
    repo.edit(ROADMAP, "[ ] 02-02", "[x] 02-02");
    repo.git("add -A");
    assert_eq!(repo.medic("hook pre-commit --fail-on warning").status, Some(1));
}

#[test]
fn a_phase_stays_open_while_anything_expects_more_of_it() {
    let ticks = |verification: &str, old: &str, new: &str| {
        let repo = Repo::gsd();
        repo.write(SUMMARY, "# Done\n");
        with_status(&repo, &VERIFICATION.replace("VERIFICATION", verification), "passed");
        repo.edit(ROADMAP, old, new);
        repaired(&repo).into_iter().filter(|line| line.starts_with("- [x]")).collect::<Vec<_>>()
    };
    let plan = "- [x] 02-02-PLAN.md - Rotate it";
    assert_eq!(ticks("UI-VERIFICATION", "Rotate", "Rotate"), [plan]);
    assert_eq!(
        ticks("VERIFICATION", "Rotate it\n", "Rotate it\n- [ ] 02-03 add the export\n"),
        [plan]
    );
    assert_eq!(ticks("VERIFICATION", "In progress", "In progress (on hold)"), [plan]);
    for count in
        ["3", "3 Plans", "2/3 complete", "2 of 3 plans", "~3 plans", "3-4 plans", "TBD (3 plans)"]
    {
        assert_eq!(
            ticks("VERIFICATION", "LOG-01\n", &format!("LOG-01\n**Plans**: {count}\n")),
            [plan]
        );
    }
    let ticked =
        ticks("VERIFICATION", "LOG-01\n", "LOG-01\n- [ ] Plan 2: review with the customer\n");
    assert_eq!(ticked[1..], [plan]);
}

#[test]
fn a_title_that_is_unrelated_to_its_folder_gets_no_safe_fix() {
    let repo = Repo::gsd();
    repo.write(SUMMARY, "# Done\n");
    repo.write(ROADMAP, repo.read(ROADMAP).replace("Night Log", "Billing Export"));
    assert_eq!(repo.finding("status-mismatch")["fix"], "review");
    assert_eq!(repaired(&repo), [""; 0]);
}

#[test]
fn a_requirement_follows_only_a_phase_that_takes_it_on() {
    let moved = "\n### Phase 4: Archive\n**Requirements**: LOG-01";
    for (field, is_planned, is_delivered) in [
        ("**Requirements**: LOG-01", false, true),
        ("**Requirements**: LOG-00 to LOG-03", false, true),
        ("**Requirements**: LOG-00..03", false, true),
        ("", true, true),
        ("", false, false),
        ("**Requirements**: LOG-00, LOG-03", false, false),
        (moved, true, false),
        ("**Requirements**: LOG-00 (daily); LOG-01 (monthly)", false, true),
        ("**Requirements**: LOG-00 (LOG-01 is deferred)", false, false),
    ] {
        let repo = Repo::gsd();
        repo.edit(ROADMAP, "**Requirements**: LOG-01", field);
        repo.write(PLAN, if is_planned { "---\nrequirements: [LOG-01]\n---\n" } else { "" });
        repo.write(SUMMARY, "# Done\n\nLOG-01 has to wait.\n");
        with_status(&repo, VERIFICATION, "passed");
        repo.commit("Finish the log");
        let ran = repo.medic("--fix status-mismatch --apply");
        let requirements = repo.read(REQUIREMENTS);
        assert_eq!(requirements.contains("[x] **LOG-01"), is_delivered, "{field}");
        assert_eq!(requirements.contains("Pending"), !is_delivered, "{field}");
        assert_eq!(ran.stdout.contains("do not give it"), !is_delivered, "{ran}");
    }
}

#[test]
fn the_state_follows_the_tick_of_the_phase_that_it_has_in_hand() {
    for (before, after) in [
        (
            "## Current Position\n\nPhase: 2 of 3 (Night Log)\nStatus: Executing\n",
            "## Current Position\n\nPhase: 3 of 3 (Fog Horn)\nStatus: Ready to plan\n",
        ),
        (
            "---\ncurrent_phase: 02\nstatus: verifying\n---\n",
            "---\ncurrent_phase: 3\nstatus: planning\n---\n",
        ),
        ("**Current Phase:** 2\n**Status:** Phase 2 complete\n", ""),
        ("Phase: 2\n\n## Current Position\n\nPhase: 3 of 3\nStatus: Planning\n", ""),
    ] {
        let repo = Repo::gsd();
        repo.write(SUMMARY, "# Done\n");
        with_status(&repo, VERIFICATION, "passed");
        repo.write(".planning/STATE.md", before);
        assert_eq!(repaired(&repo).len(), 3, "{before}");
        assert_eq!(repo.read(".planning/STATE.md"), if after.is_empty() { before } else { after });
    }
}

#[test]
fn evidence_that_cannot_be_counted_is_named_and_ticks_nothing() {
    type Change = fn(&Repo);
    let cases: [(&str, Change); 7] = [
        ("may be a copy", |repo| repo.write(&PLAN.replace("02-PLAN", "PLAN-02"), "")),
        ("not in its frontmatter", |repo| repo.write(SUMMARY, "**Status:** BLOCKED\n")),
        ("may not be a plan's", |repo| repo.edit(ROADMAP, "02-02-PLAN.md - Rot", "02-02 rot")),
        ("VERIFICATION.md is not a known", |repo| with_status(repo, VERIFICATION, "aprovado")),
        ("REQUIREMENTS.md:9 is not a known", |repo| repo.edit(REQUIREMENTS, "Pending", "Offen")),
        ("no `Phase` and `Status`", |repo| repo.edit(REQUIREMENTS, "Status", "Estado")),
        ("may not be the one in", |repo| {
            repo.edit(ROADMAP, "1/2 | In progress", "1/1 | Complete");
            repo.write(ROADMAP, repo.read(ROADMAP).replace("Night Log", "Billing"));
        }),
    ];
    for (n, (reason, change)) in cases.into_iter().enumerate() {
        let repo = Repo::gsd();
        repo.write(SUMMARY, "# Done\n");
        with_status(&repo, VERIFICATION, "passed");
        change(&repo);
        let reasons = column(&repo.json("check")["not_checked"], "reason").join("\n");
        assert!(reasons.contains(reason), "{reason}: {reasons}");
        let is_ticked = repaired(&repo).iter().any(|line| line.starts_with("- [x] 02-02"));
        assert_eq!(is_ticked, (3..6).contains(&n), "{reason}");
    }
}

#[test]
fn a_folder_that_the_roadmap_lacks_gets_a_heading_unless_it_may_have_shipped() {
    let repo = Repo::gsd();
    for slug in ["oil-lamp", "storm-bell"] {
        repo.write(&format!(".planning/phases/02-{slug}/02-01-PLAN.md"), "# Plan\n");
        repo.write(&format!(".planning/phases/02-{slug}/02-01-SUMMARY.md"), "# Done\n");
    }
    repo.commit("Add two phases");
    let (shipped, before) = (repo.copy(), repo.read(ROADMAP));
    repo.json("--fix duplicate-id --apply");
    assert_eq!(repo.read(ROADMAP), before + "\n### Phase 4: oil-lamp\n\n### Phase 5: storm-bell\n");
    assert_eq!(repo.findings("check"), [""; 0]);

    let withheld = |arguments: &str| {
        let report = shipped.json(&format!("-n --fix duplicate-id {arguments}"));
        column(&report["findings"], "withheld").join(" ")
    };
    assert!(withheld("--keep .planning/phases/02-oil-lamp").contains("has no heading"));
    shipped.edit(ROADMAP, "## Progress", "## v2.0 Later");
    assert!(withheld("").contains("under its milestone"));
    shipped.write(".planning/MILESTONES.md", "# Milestones\n");
    assert!(withheld("").contains("if it has shipped"));
}

#[test]
fn two_branches_that_plan_different_phases_under_one_heading_collide() {
    let repo = Repo::gsd();
    for (branch, folder) in [("-b bell", "03-storm-bell"), ("main", "03-fog-horn")] {
        repo.git(&format!("checkout -q {branch}"));
        repo.write(&format!(".planning/phases/{folder}/03-01-PLAN.md"), format!("# {folder}\n"));
        repo.commit("Plan a phase");
    }
    repo.git("checkout -q bell");
    let report = repo.json("-n --fix duplicate-id --merge main");
    assert_eq!(column(&report["findings"], "rule"), ["duplicate-id"]);
    assert!(text(&report["findings"][0]["withheld"]).contains("may be one phase"));
}

#[test]
fn a_title_in_another_language_has_to_name_its_folder_before_a_renumbering() {
    let repo = Repo::gsd();
    repo.write(ROADMAP, repo.read(ROADMAP).replace("Night Log", "夜間記録 v2"));
    repo.edit(ROADMAP, "**Depends on:** Phase 2", "");
    repo.commit("Translate");
    repo.write(".planning/phases/02-storm-bell/02-01-PLAN.md", "# Plan\n");
    repo.commit("Add a bell");
    let finding = repo.finding("duplicate-id");
    assert!(text(&finding["withheld"]).contains("add that folder's name"));
    repo.write(ROADMAP, repo.read(ROADMAP).replace("夜間記録", "夜間記録 night-log"));
    repo.commit("Name the folder");
    repo.json("--fix duplicate-id --apply");
    assert!(repo.read(ROADMAP).ends_with("### Phase 4: storm-bell\n"));
}
