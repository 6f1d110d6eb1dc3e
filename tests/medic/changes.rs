//! Judging a change: what it lost, what it claims, and what it leaves stale.

use crate::backlog::DAWN;
use crate::cases::{Case, CompanionCase};
use crate::gate::Team;
use crate::gsd::{ROADMAP, SUMMARY};
use crate::renumbering::{self, add};
use crate::speckit::{SPEC, TASKS};
use crate::support::{Ran, Repo, column, items, text};

/// A list of six tasks, of which the first `done` are ticked.
fn list(done: usize) -> String {
    let line = |n| format!("- [{}] T00{n} Do step {n}\n", if n <= done { 'x' } else { ' ' });
    format!("# Tasks\n\n## Work\n\n{}", String::from_iter((1..=6).map(line)))
}

fn from_to(repo: &Repo, before: &str, after: &str) {
    repo.write(TASKS, before);
    repo.commit("Work");
    repo.write(TASKS, after);
}

fn insert_requirement(repo: &Repo) {
    let spec = repo.read(SPEC).replace("FR-002", "FR-003");
    repo.write(SPEC, spec.replace("- **FR-003", "- **FR-002**: A storm is noted.\n- **FR-003"));
}

pub const CASES: &[Case] = &[
    Case {
        rule: "lost-work",
        fires: |repo| from_to(repo, &list(3), &list(1)),
        quiet: |repo| from_to(repo, &list(3), &list(2)),
    },
    Case {
        rule: "changed-meaning",
        fires: insert_requirement,
        quiet: |repo| {
            insert_requirement(repo);
            repo.edit(TASKS, "FR-002", "FR-003");
        },
    },
];

fn ticking(path: &str) -> Repo {
    let repo = Repo::speckit();
    repo.write("web/src/log.c", "code\n");
    from_to(&repo, &format!("- [ ] T001 Add {path}\n"), &format!("- [x] T001 Add {path}\n"));
    repo
}

pub const CLAIMS: &[CompanionCase] = &[CompanionCase {
    rule: "unfounded-claim",
    command: "check",
    fires: || ticking("src/horn.c"),
    quiet: || ticking("src/log.c"),
}];

fn losses(repo: &Repo, options: &str) -> Vec<String> {
    let report = repo.json(&format!("check --only lost-work {options}"));
    column(&report["findings"], "severity").into_iter().map(Into::into).collect()
}

#[test]
fn only_what_nobody_meant_is_a_loss() {
    let cut = "# Tasks\n\n## Work\n\n- [ ] T006 Do step 6\n";
    let template = list(0).replace("Do step ", "Sample");
    let squash = "Work (#7)\n\n* Revert \"Typo\"\n\nThis reverts commit 1234567.";
    let renumbered = list(5).replace("T00", "T01");
    for (after, message, expected) in [
        (&*list(0), "Update", &["error"][..]),
        (cut, "Update", &["error"]),
        (&template, "Update", &["error"]),
        (&list(0), squash, &["error"]),
        (&list(3), "Update", &["warning"]),
        (&list(3), "Reopen T004 and T005", &[]),
        (&list(0), "Start again\n\nMedic-Loss: meant", &[]),
        (&list(0), "Revert \"Work\"", &[]),
        (&renumbered, "Update", &[]),
        ("- [x] T001-T005 All done\n- [ ] T006 Do step 6\n", "Update", &[]),
    ] {
        let repo = Repo::speckit();
        from_to(&repo, &list(5), after);
        repo.commit(message);
        assert_eq!(losses(&repo, "--since HEAD~"), expected, "{message}: {after}");
        assert_eq!(losses(&repo, ""), vec!["warning"; expected.len()], "{message}: {after}");
    }
}

#[test]
fn what_was_lost_comes_back_and_later_work_stays() {
    let repo = Repo::gsd();
    let whole = repo.read(ROADMAP);
    repo.edit(ROADMAP, "## Progress", "### Phase 4: Stairs\n\n## Progress");
    repo.commit("Add a phase");
    repo.write(ROADMAP, "### Phase 4: Stairs\n");
    repo.commit("Plan the stairs");
    let commit = repo.head()[..7].to_owned();
    repo.append(ROADMAP, "**Goal**: Nobody falls\n");
    let repo = repo.committed();
    assert!(text(&repo.finding("lost-work")["message"]).starts_with(&commit));
    repo.json("--only lost-work --fix lost-work --apply");
    let restored = repo.read(ROADMAP);
    assert!(
        restored.contains("Nobody falls") && whole.lines().all(|line| restored.contains(line)),
        "{restored}"
    );
}

#[test]
fn a_merge_that_takes_one_side_loses_the_others_work() {
    let repo = Repo::speckit();
    from_to(&repo, &list(1), &(list(2) + "- [ ] T007 Do step 7\n"));
    repo.git("switch -qc side");
    repo.commit("Go on");
    repo.git("switch -q main");
    repo.edit(TASKS, "step 6", "step six");
    repo.commit("Reword");
    repo.git("merge -q --no-edit -s ours side");
    assert!(
        text(&repo.finding("lost-work")["message"]).ends_with("removed T007, and reopened T002")
    );
    repo.json("--fix lost-work --apply");
    assert_eq!(repo.read(TASKS).replace("six", "6").lines().count(), list(2).lines().count() + 1);
    assert!(["[x] T002", "T007", "six"].iter().all(|part| repo.read(TASKS).contains(part)));
}

#[test]
fn a_merge_answers_for_what_it_took_from_every_side_but_not_for_what_one_side_took() {
    for (is_own_doing, expected) in [(true, &["error"][..]), (false, &[])] {
        let repo = Repo::speckit();
        repo.write(TASKS, list(6));
        repo.commit("Finish");
        repo.git("switch -qc side");
        repo.write(if is_own_doing { "side.c" } else { TASKS }, list(0));
        repo.commit("Start again\n\nMedic-Loss: meant");
        repo.git("switch -q main");
        repo.write("main.c", "code\n");
        repo.commit("Code");
        repo.git("merge -q --no-commit side");
        repo.write(TASKS, list(0));
        repo.commit("Merge");
        assert_eq!(losses(&repo, "--since HEAD~1"), expected);
    }
}

#[test]
fn a_record_that_goes_back_in_time_is_restored() {
    let repo = Repo::backlog();
    repo.edit(DAWN, "labels:", "updated_date: '2026-02-02 10:00'\nlabels:");
    let old = repo.read(DAWN);
    let new = old.replace("To Do", "Done").replace("02 10:00", "03 10:00").replace("[ ]", "[x]");
    for (version, message) in [(&new, "Finish it"), (&old, "Fix the lens")] {
        repo.write(DAWN, version);
        repo.commit(message);
    }
    repo.json("--only lost-work --fix lost-work --apply");
    assert_eq!(repo.read(DAWN), new);
}

#[test]
fn closing_a_milestone_is_no_loss_and_taking_its_record_away_is() {
    let (repo, record) = (Repo::gsd(), ".planning/milestones/v1.0-ROADMAP.md");
    let whole = repo.read(ROADMAP);
    repo.write(record, &whole);
    repo.rename(".planning/REQUIREMENTS.md", ".planning/milestones/v1.0-REQUIREMENTS.md");
    repo.write(ROADMAP, "# Roadmap\n\n### Phase 4: Stairs\n");
    assert_eq!(losses(&repo, ""), [""; 0]);
    repo.commit("Close v1.0");
    repo.remove(record);
    repo.write(ROADMAP, whole);
    assert_eq!(losses(&repo, ""), ["error"]);
}

#[test]
fn each_hook_stops_a_wholesale_loss_and_its_way_past_works() {
    let team = Team::of(Repo::speckit());
    let repo = &team.client;
    repo.json("install --hook pre-commit");
    let run = |ran: Ran| {
        let command = ran
            .stderr
            .lines()
            .find(|line| line.contains("--trailer"))
            .unwrap()
            .replace("remote:", "");
        let ran =
            Ran::of(repo.command("sh").args(["-c", &command]).env("GIT_EDITOR", "sed -i 1iAgain"));
        assert_eq!(ran.status, Some(0), "{command}: {ran}");
    };
    from_to(repo, &list(6), &list(0));
    repo.git("add -A");
    run(Ran::of(repo.command("git").args(["commit", "-qm", "Again"])));
    repo.git("push -q origin main");

    from_to(repo, &list(6), &list(1));
    repo.git("commit -qam Again --no-verify");
    run(Ran::of(repo.command("git").args(["push", "-q", "origin", "main"])));
    repo.git("push -q origin main");
}

#[test]
fn a_removed_board_passes_a_comparison() {
    let repo = Repo::backlog();
    repo.remove("backlog");
    assert_eq!(repo.committed().findings("check --since HEAD~"), [""; 0]);
}

#[test]
fn a_new_summary_is_held_to_its_files_and_commits() {
    let repo = Repo::gsd();
    repo.write("src/log.c", "code\n");
    repo.commit("Write the log");
    let summary = |file: &str, commit: &str| {
        let text = format!(
            "---\nkey-files:\n  created: [{file}]\n---\n\n## Task Commits\n\n1. Log - `{commit}`\n"
        );
        repo.write(SUMMARY, text);
        repo.findings("check --only unfounded-claim").len()
    };
    let commit = &repo.head()[..7];
    assert_eq!(
        [
            summary("src/log.c", commit),
            summary("src/turn.c", commit),
            summary("src/log.c", "1234abc")
        ],
        [0, 1, 1]
    );
    assert_eq!(repo.committed().findings("check --only unfounded-claim"), [""; 0]);
}

#[test]
fn a_dependency_is_not_captured_by_the_next_holder_of_its_id() {
    let repo = renumbering::board();
    add(&repo, "3", "Wick", "");
    add(&repo, "2", "Shade", "dependencies: [TASK-3]\n");
    repo.commit("Plan");
    repo.remove("backlog/tasks/task-3-Wick.md");
    repo.commit("Drop one");
    add(&repo, "3", "Doorbell", "");
    assert_eq!(repo.findings("check --only changed-meaning"), ["changed-meaning task-2"]);
}

#[test]
fn a_branch_hears_of_the_id_that_main_has_taken_since() {
    let team = Team::of(renumbering::board());
    let repo = &team.client;
    repo.git("branch topic");
    add(repo, "2", "Horn", "");
    repo.commit("Horn");
    repo.git("push -q origin main");
    repo.git("switch -q topic");
    add(repo, "2", "Bell", "");
    repo.commit("Bell");
    assert_eq!(repo.findings("check --since origin/main"), ["duplicate-id task-2"]);
    let pushed = Ran::of(repo.command("git").args(["push", "-q", "origin", "topic"]));
    assert!(pushed.status == Some(0) && pushed.stderr.contains("has given TASK-2"), "{pushed}");
}

#[test]
fn a_published_repair_is_taken_back_in_any_clone_and_under_the_hooks() {
    for merge in ["--ff-only", "--no-ff --no-edit", "--squash"] {
        let team = Team::of(renumbering::merged(|_| ()));
        let repo = &team.client;
        let before = repo.files();
        repo.json("propose --fix duplicate-id");
        repo.git(&format!("merge -q {merge} medic/main"));
        if merge == "--squash" {
            repo.git("commit -q --no-edit");
        }
        repo.git("push -q origin main");
        repo.json("install --hook pre-commit");
        assert_eq!(items(&repo.json("log")["runs"]).len(), 1, "{merge}");
        repo.json("undo");
        assert!(repo.files() == before, "{merge}");
        repo.git("push -q origin main");
        repo.refuses("undo", &["no run to undo"]);
    }
}

#[test]
fn diff_speaks_of_items() {
    let repo = renumbering::board();
    for (id, title) in [("2", "Horn"), ("3", "Bell"), ("4", "Lens")] {
        add(&repo, id, title, "");
    }
    repo.commit("Plan");
    repo.edit("backlog/tasks/task-1-Lamp.md", "To Do", "Done");
    repo.remove("backlog/tasks/task-2-Horn.md");
    repo.remove("backlog/tasks/task-3-Bell.md");
    add(&repo, "7", "Bell", "");
    add(&repo, "4", "Lens", "dependencies: [TASK-9]\n");
    add(&repo, "5", "Stairs <b>", "");
    let report = repo.json("diff");
    let changes =
        column(&report["items"], "change").into_iter().zip(column(&report["items"], "id"));
    assert_eq!(
        Vec::from_iter(changes.map(|(change, id)| format!("{change} {id}"))),
        [
            "added task-5",
            "finished task-1",
            "removed task-2",
            "renumbered task-7",
            "dependencies task-4"
        ]
    );
    assert!(column(&report["findings"], "rule").contains(&"missing-dependency"));
    assert!(repo.medic("diff").stdout.contains("TASK-3 → TASK-7"));
    assert!(repo.medic("diff --format markdown").stdout.contains("` Stairs <b> `"));
    assert_eq!(repo.committed().json("diff HEAD~ HEAD")["items"], report["items"]);
}

#[test]
fn a_scope_starts_from_the_id_of_an_item() {
    let [speckit, gsd, backlog] = [Repo::speckit(), Repo::gsd(), Repo::backlog()];
    speckit.write(TASKS, "- [ ] T001 Write it in `src/log.c`\n");
    gsd.write(crate::gsd::PLAN, "---\nfiles_modified: [src/log.c]\n---\n");
    backlog.append(DAWN, "\nChange src/log.c.\n");
    for (repo, id) in [(speckit, "002/T001"), (gsd, "02-02"), (backlog, "LAMP-2")] {
        repo.json(&format!("scope start {id}"));
        repo.write("src/log.c", "code\n");
        repo.write("src/horn.c", "code\n");
        assert_eq!(
            column(&repo.json("scope check -n")["findings"], "path"),
            ["src/horn.c"],
            "{id}"
        );
        repo.refuses("scope start 77", &["no item has that id"]);
    }
}

#[test]
fn conflict_markers_in_a_formats_json_are_found() {
    let markers = "{\n<<<<<<< ours\n\"a\": 1\n=======\n\"a\": 2\n>>>>>>> theirs\n}\n";
    for (repo, path) in
        [(Repo::speckit(), ".specify/feature.json"), (Repo::gsd(), ".planning/config.json")]
    {
        repo.write(path, markers);
        assert_eq!(repo.finding("conflict-markers")["path"], path);
    }
}

#[test]
fn a_roadmap_cut_to_any_one_section_comes_back_whole() {
    for kept in ["### Phase 1", "### Phase 2", "### Phase 3"] {
        let repo = Repo::gsd();
        let whole = repo.read(ROADMAP);
        let section = &whole[whole.find(kept).unwrap()..];
        repo.write(ROADMAP, &section[..=section.find("\n#").unwrap()]);
        assert_eq!(losses(&repo, ""), ["error"], "{kept}");
        let repo = repo.committed();
        repo.json("--only lost-work --fix lost-work --apply");
        assert_eq!(repo.read(ROADMAP), whole, "{kept}");
    }
}

#[test]
fn the_commit_hook_sees_a_merge_that_stages_nothing_and_passes_a_revert() {
    let repo = Repo::speckit();
    from_to(&repo, &list(0), &list(6));
    repo.git("switch -qc side");
    repo.commit("Go on");
    repo.json("install --hook pre-commit");
    repo.git("switch -q main");
    repo.git("merge -q --no-ff --no-commit -s ours side");
    let ran = Ran::of(repo.command("git").args(["commit", "-qm", "Merge"]));
    assert!(ran.status == Some(1) && ran.stderr.contains("reopened 6 items"), "{ran}");
    repo.git("merge --abort");
    repo.git("switch -q side");
    repo.git("revert --no-commit HEAD");
    repo.git("commit -qm Back");
}

#[test]
fn a_file_that_has_followed_a_renumbering_is_left_alone() {
    let repo = Repo::speckit();
    from_to(
        &repo,
        "| FR | In |\n|-|-|\n| FR-002 | US1 |\n",
        "| FR | In |\n|-|-|\n| FR-002 | US1 |\n| FR-003 | US1 |\n",
    );
    insert_requirement(&repo);
    assert_eq!(repo.findings("check --only changed-meaning"), [""; 0]);
}

#[test]
fn a_published_repair_with_other_work_in_it_is_not_undone() {
    let repo = renumbering::merged(|_| ());
    repo.json("propose --fix duplicate-id");
    repo.git("merge -q --squash medic/main");
    repo.write("src/log.c", "code\n");
    repo.git("add -A");
    repo.git("commit -q --no-edit");
    repo.refuses("undo", &["has other work", "git revert"]);
}
