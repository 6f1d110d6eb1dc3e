//! What people mend by hand: work that has shipped, and the restatements that lag behind it.

use crate::gsd::{PLAN, ROADMAP, STATE, SUMMARY, VERIFICATION};
use crate::speckit::{TASKS, feature};
use crate::support::{Repo, column, text};

const REQUIREMENTS: &str = ".planning/REQUIREMENTS.md";
const PASSED: &str = "---\nstatus: passed\n---\n";
const LIST: &str = "# Tasks\n\n- [ ] T001 Write it in src/log.c\n- [ ] T002 Rotate it in src/turn.c\n\
    - [ ] T003 Read it back\n";

fn with_list() -> Repo {
    let repo = Repo::speckit();
    repo.write(TASKS, LIST);
    repo.committed()
}

/// The ticked tasks, once every fix of `shipped-but-open` is made.
fn shipped(repo: &Repo) -> String {
    repo.json("--only shipped-but-open --fix shipped-but-open --apply");
    assert_eq!(repo.findings("check --only shipped-but-open"), [""; 0]);
    let tasks = repo.read(TASKS);
    Vec::from_iter(tasks.lines().filter_map(|line| line.strip_prefix("- [x] ")?.get(..4))).join(" ")
}

#[test]
fn a_commit_ships_a_task_if_it_shows_which_list_it_means() {
    for (files, message, ticked) in [
        ("a.c", "feat(002): write it (T001)", "T001"),
        ("a.c", "feat(spec/002): all of it (T001-T003) (#7)", "T001 T002 T003"),
        ("a.c", "feat(night-log): T002, T003 read it", "T002 T003"),
        ("src/log.c", "Do T001 and T002", "T001"),
        ("a.c", "feat: write it (T001)", ""),
        ("a.c", "feat(001): write it (T001)", ""),
        ("a.c", "feat(002): prepare for T003", ""),
        ("a.md", "feat(002): plan it (T001)", ""),
        ("src/log.c src/turn.c", "Implementation progress", "T001 T002"),
        ("src/log.c", "Something else", ""),
    ] {
        let repo = with_list();
        files.split(' ').for_each(|file| repo.write(file, "code\n"));
        repo.commit(message);
        assert_eq!(shipped(&repo), ticked, "{message}");
    }
}

#[test]
fn a_task_that_somebody_left_open_or_reopened_stays_open() {
    for later in [&["[x] T001"][..], &["[x] T002", "[ ] T002", "[x] T001"]] {
        let repo = with_list();
        repo.write("a.c", "code\n");
        repo.commit("feat(002): both (T001, T002)");
        for new in later {
            let old = if new.starts_with("[x") {
                new.replace("[x", "[ ")
            } else {
                new.replace("[ ", "[x")
            };
            repo.edit(TASKS, &old, new);
            repo.commit("Update the list");
        }
        assert_eq!(shipped(&repo), "T001");
    }
}

#[test]
fn a_feature_that_landed_with_its_code_is_one_finding() {
    let repo = Repo::speckit();
    feature(&repo, "003-fog-horn", "");
    repo.write("specs/003-fog-horn/tasks.md", LIST);
    repo.write("src/log.c", "code\n");
    repo.write("src/turn.c", "code\n");
    repo.commit("Add the horn (#3)");
    assert!(
        text(&repo.finding("shipped-but-open")["message"]).starts_with("2 tasks of 003-fog-horn")
    );
}

#[test]
fn a_list_is_held_against_itself() {
    for (list, expected) in [
        ("- [x] 1.1 Write\n- [ ] 1.2 Rotate\n- [ ] 1.2 Read back\n", &["duplicate-id 2/t1.2"][..]),
        ("- [ ] Task 1.1: Write\n- [ ] **Task 1.2**: Rotate\n- [ ] 99.9% uptime\n", &[]),
        ("- [ ] T001 Write it\n- [ ] T001 Write it\n", &["duplicate-id 2/t1"]),
        ("- [ ] T001 Write\n- [ ] T002 Rotate\n\nCore: T001-T004\n", &["unknown-reference 2"]),
        ("- [ ] T001 Write\n- [ ] T003 Rotate\n\nCore: T001-T003\n", &[]),
        ("- [ ] T001 Write, which depends on\n  T099\n", &["missing-dependency 2/t1"]),
    ] {
        let repo = Repo::speckit();
        repo.write(TASKS, format!("# Tasks\n\n{list}"));
        assert_eq!(repo.findings("check --skip lost-work"), expected, "{list}");
    }
}

#[test]
fn a_number_from_the_other_specs_folder_is_taken() {
    let repo = Repo::speckit();
    repo.write(".specify/specs/003-horn/spec.md", "# Horn\n");
    assert_eq!(repo.medic("next-id").stdout.trim(), "004");
}

#[test]
fn a_feature_that_is_numbered_after_its_issue_makes_no_error() {
    let repo = Repo::speckit();
    feature(&repo, "002-storm-horn", "For issue #2.");
    assert_eq!(repo.finding("duplicate-id")["severity"], "note");
}

#[test]
fn the_roadmap_is_held_against_its_folders_and_itself() {
    type Change = fn(&Repo);
    let cases: [(Change, &[&str]); 9] = [
        (|repo| repo.edit(ROADMAP, "- [ ] 02-02-PLAN.md - Rotate it\n", ""), &["orphan 2"]),
        (|repo| repo.edit(ROADMAP, "02-02-PLAN.md", "03-02-PLAN.md"), &["orphan 2"]),
        (
            |repo| repo.edit(ROADMAP, "Rotate it\n", "Rotate it\n- [ ] 02-03-PLAN.md\n"),
            &["unknown-reference 2"],
        ),
        (|repo| repo.edit(ROADMAP, "Rotate it\n", "Rotate it\n- [ ] 02-03: TBD\n"), &[]),
        (|repo| repo.write(&SUMMARY.replace("02-02", "02-07"), "# Done\n"), &["orphan 2"]),
        (
            |repo| repo.edit(ROADMAP, "**Phase 3: Fog Horn**", "**Phase 3: Bird Count**"),
            &["duplicate-row 3"],
        ),
        (
            |repo| repo.edit(ROADMAP, "LOG-01\n", "LOG-01\n**Plans**: 0/2 plans executed\n"),
            &["wrong-count 2"],
        ),
        (|repo| repo.edit(ROADMAP, "[ ] **Phase 3", "[x] **Phase 3"), &["status-mismatch 3"]),
        (|repo| repo.edit(REQUIREMENTS, "| LOG-01 | Phase 2 | Pending |\n", ""), &["orphan"]),
    ];
    for (n, (change, expected)) in cases.into_iter().enumerate() {
        let repo = Repo::gsd();
        change(&repo);
        assert_eq!(repo.findings("check"), expected, "case {n}");
        let report = repo.committed().json("--fix orphan,status-mismatch --apply");
        let stays = expected.iter().filter(|_| [2, 4, 5].contains(&n)).count();
        assert_eq!(column(&report["remaining"], "rule").len(), stays, "case {n}");
    }
}

#[test]
fn a_row_follows_a_ticked_box_only_for_review_where_nothing_is_verified() {
    let repo = Repo::gsd();
    repo.write(SUMMARY, "# Done\n");
    repo.edit(ROADMAP, "[ ] **Phase 2", "[x] **Phase 2");
    let repo = repo.committed();
    repo.json("--apply");
    assert!(repo.read(ROADMAP).contains("| 2/2 | In progress |"));
    repo.json("--fix status-mismatch --apply");
    assert!(repo.read(ROADMAP).contains("| 2/2 | Complete |"));
    assert!(repo.read(REQUIREMENTS).contains("| LOG-01 | Phase 2 | Complete |"));
}

#[test]
fn the_state_does_not_leave_a_phase_that_somebody_reopened_or_went_back_to() {
    let at_work = "---\ncurrent_phase: 2\nstatus: executing\n---\n";
    let finished = || {
        let repo = Repo::gsd();
        repo.write(SUMMARY, "# Done\n");
        repo.write(VERIFICATION, PASSED);
        repo.edit(ROADMAP, "[ ] **Phase 2", "[x] **Phase 2");
        repo
    };
    let reopened = finished();
    reopened.write(STATE, at_work);
    reopened.commit("Finish it");
    reopened.edit(ROADMAP, "[x] **Phase 2", "[ ] **Phase 2");
    assert_eq!(reopened.committed().findings("check --only stale-state"), [""; 0]);

    let resumed = finished().committed();
    resumed.write(STATE, at_work);
    assert_eq!(resumed.committed().finding("stale-state")["fix"], "review");
}

#[test]
fn the_state_loses_no_remark_and_ends_no_milestone_early() {
    let notes =
        format!("Status: Executing. {}\n", "Ask the keeper before the horn is tried. ".repeat(4));
    for (state, fix) in [
        ("Status: Ready to execute\nPlan: 2 of 2\n", Some("safe")),
        ("Status: Executing, but wait for the keeper\n", Some("review")),
        ("Status: Paused\n", Some("review")),
        ("Status: Executing, but wait\nfor the keeper\n", None),
        (&notes, None),
    ] {
        let repo = Repo::gsd();
        repo.write(SUMMARY, "# Done\n");
        repo.write(VERIFICATION, PASSED);
        repo.write(STATE, format!("---\nprogress:\n  total_phases: 9\n---\n\nPhase: 2\n{state}"));
        let repo = repo.committed();
        assert_eq!(repo.finding("stale-state")["fix"].as_str(), fix, "{state}");
        repo.json("--fix stale-state --apply");
        assert_eq!(repo.read(STATE).contains("Phase: 3 (Fog Horn)"), fix.is_some(), "{state}");
    }
}

#[test]
fn the_rest_of_the_state_is_checked() {
    for (before, after) in [
        (
            "### Pending Todos\n\n3 pending:\n- oil-door\n- trim-wick\n",
            "### Pending Todos\n\n1 pending:\n- trim-wick\n",
        ),
        ("---\nmilestone: v0.8\n---\n", "---\nmilestone: v1.0\n---\n"),
        (
            "Phase: 1 of 3\nStatus: Milestone complete\n",
            "Phase: 2 of 3 (Night Log)\nStatus: In progress\n",
        ),
    ] {
        let repo = Repo::gsd();
        repo.write(".planning/todos/pending/2026-02-01-trim-wick.md", "# Trim it\n");
        repo.write(".planning/todos/done/2026-01-05-oil-door.md", "# Oil it\n");
        repo.write(".planning/milestones/v0.9-ROADMAP.md", "# Shipped\n");
        repo.edit(ROADMAP, "## Phases", "## v1.0 First Light");
        repo.write(STATE, before);
        repo.commit("Drift");
        assert_eq!(repo.finding("stale-state")["fix"], "review", "{before}");
        repo.json("--fix stale-state --apply");
        assert_eq!(repo.read(STATE), after);
    }
    let repo = Repo::gsd();
    repo.append(STATE, "\n---\ngsd_state_version: 1.0\nstatus: unknown\n---\n");
    assert_eq!(repo.findings("check"), ["repeated-section"]);
}

#[test]
fn text_that_only_looks_like_structure_hides_nothing_and_is_not_written() {
    const OPEN: &str = "- [ ] 02-02-PLAN.md - Rotate it\n";
    let links = String::from_iter((0..60).map(|n| format!("- <https://example.com/{n}>\n")));
    for above in [
        "日本語\n\u{3000}\n".to_owned(),
        "A note.\n---\n".into(),
        format!("Once: <!--\n{OPEN}-->\n"),
        format!("<pre>\n{OPEN}</pre>\n"),
        format!("{links}\n```\n{OPEN}```\n"),
    ] {
        let repo = Repo::gsd();
        repo.write(SUMMARY, "# Done\n");
        repo.write(PLAN, "# Rotate it\n");
        repo.edit(ROADMAP, OPEN, &format!("\n{above}\n{OPEN}"));
        repo.edit(ROADMAP, "| 3. Fog", "| - | - | - | - | - |\n| 3. Fog");
        let repo = repo.committed();
        repo.json("--apply");
        let roadmap = repo.read(ROADMAP);
        assert!(
            roadmap.contains(&format!("{above}\n- [x] 02-02")) && roadmap.contains("| 2/2 |"),
            "{roadmap}"
        );
    }
}
