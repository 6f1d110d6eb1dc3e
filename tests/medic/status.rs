//! `git medic status`.

use serde_json::Value;

use crate::support::{Repo, column, items};

fn task(repo: &Repo, id: &str, status: &str, more: &str) {
    repo.write(
        &format!("backlog/tasks/task-{id} - Job-{id}.md"),
        format!("---\nid: TASK-{id}\ntitle: Job {id}\nstatus: {status}\ncreated_date: '2026-01-01'\n{more}---\n"),
    );
}

fn backlog() -> Repo {
    let repo = Repo::empty(&[]);
    repo.write("backlog/config.yml", "project_name: x\nstatuses: [To Do, In Progress, Done]\n");
    task(&repo, "1", "Done", "milestone: Beta\n");
    task(&repo, "2", "To Do", "milestone: Beta\ndependencies: [TASK-1]\n");
    task(&repo, "3", "To Do", "dependencies: [TASK-2]\n");
    task(&repo, "4", "To Do", "priority: high\n");
    task(&repo, "5", "To Do", "");
    task(&repo, "5.1", "To Do", "priority: low\n");
    repo.commit_on("2026-01-01");
    task(&repo, "6", "In Progress", "");
    repo.commit_on("2026-01-20");
    repo
}

fn feature(repo: &Repo, name: &str, boxes: &[&str]) {
    let lines = boxes
        .iter()
        .zip(1..)
        .map(|(text, n)| format!("- [{}] T00{n} {}\n", &text[..1], &text[1..]));
    repo.write(&format!("specs/{name}/spec.md"), format!("# {name}\n"));
    repo.write(&format!("specs/{name}/tasks.md"), String::from_iter(lines));
}

fn board(repo: &Repo) -> Value {
    repo.json("status")["boards"][0].clone()
}

#[test]
fn it_sorts_the_open_work_and_writes_nothing() {
    let repo = backlog();
    let (before, board) = (repo.everything(), board(&repo));
    assert_eq!(column(&board["ready"], "name"), ["TASK-4", "TASK-2", "TASK-5.1"]);
    assert_eq!(column(&board["in_hand"], "since"), ["2026-01-20"]);
    let blocked =
        items(&board["blocked"]).iter().map(|one| format!("{} {}", one["name"], one["blocked_by"]));
    assert_eq!(Vec::from_iter(blocked), [r#""TASK-3" ["TASK-2"]"#, r#""TASK-5" ["TASK-5.1"]"#]);
    insta::assert_snapshot!(repo.medic("status").stdout);
    assert_eq!(
        repo.medic("status --ready").stdout,
        "TASK-4  Job 4\nTASK-2  Job 2\nTASK-5.1  Job 5.1\n"
    );
    assert!(
        repo.medic("status --format markdown").stdout.contains("| TASK-3 | Job 3 | by TASK-2 |")
    );
    assert!(before == repo.everything());
}

#[test]
fn an_item_has_its_neighbours_commits_and_findings() {
    let repo = backlog();
    task(&repo, "2", "To Do", "dependencies: [TASK-1, TASK-9]\n");
    repo.commit("Wait for more");
    repo.write("src/a.rs", "");
    repo.commit("Prepare for TASK-2, somewhat");
    for name in ["task-2", "TASK-002", "2"] {
        let item = &repo.json(&format!("status {name}"))["items"][0];
        assert_eq!(column(&item["dependencies"], "name"), ["TASK-1", "TASK-9"]);
        assert_eq!(column(&item["dependants"], "name"), ["TASK-3"]);
        assert_eq!(
            column(&item["commits"], "subject")[..2],
            ["Prepare for TASK-2, somewhat", "Wait for more"]
        );
        assert_eq!(column(&item["findings"], "rule"), ["missing-dependency"]);
    }
    repo.refuses("status task-5.2", &["no item has the id", "nearest are TASK-5"]);
}

#[test]
fn a_list_is_worked_in_order_and_leftovers_are_dormant() {
    let repo = Repo::empty(&[]);
    feature(&repo, "001-old", &["xa", "xb", "xc", " d"]);
    repo.commit_on("2025-10-01");
    repo.git("mv specs/001-old specs/001-older");
    feature(&repo, "002-new", &["xa", " [P] b", " [P] c", " d", " [P] e"]);
    repo.commit_on("2026-01-01");
    let found = board(&repo);
    assert_eq!(column(&found["ready"], "name"), ["2/T002", "2/T003"]);
    assert_eq!(column(&found["dormant"], "name"), ["1/T004"]);
    assert_eq!(column(&found["groups"], "state"), ["in_hand", "dormant"]);
    assert_eq!(column(&repo.json("status 002/T-003")["items"], "state"), ["ready"]);

    repo.write("specs/003-built/spec.md", "# Built\n");
    repo.write("src/built.rs", "");
    repo.commit("Build it");
    assert_eq!(column(&board(&repo)["shipped"], "name"), ["feature 3"]);

    repo.append("specs/001-older/tasks.md", "- [ ] T005 e\n");
    assert!(column(&board(&repo)["ready"], "name").contains(&"1/T004"));
}

#[test]
fn progress_says_what_it_counts_and_does_not_believe_the_index() {
    let repo = Repo::gsd();
    assert!(
        repo.medic("status").stdout.starts_with(".planning/  Done: 2 of 3 plans, 1 of 3 phases\n")
    );
    repo.edit(".planning/ROADMAP.md", "- [ ] **Phase 2", "- [x] **Phase 2");
    assert!(repo.medic("check").stdout.contains("Done: 2 of 3 plans, 1 of 3 phases."));
    let board = board(&repo);
    assert_eq!(
        (column(&board["ready"], "name"), column(&board["blocked"], "name")),
        (vec!["plan 2-2"], vec!["phase 3"])
    );
}

#[test]
fn a_phase_that_the_roadmap_has_set_aside_is_not_ready() {
    let repo = Repo::empty(&[]);
    let rows = "| Phase | Plans Complete | Status |\n|---|---|---|\n| 1. Lamp | 0/0 | Superseded |\n| 2. Horn | 0/0 | Not started |\n";
    repo.write(
        ".planning/ROADMAP.md",
        format!("### Phase 1: Lamp\n\n### Phase 2: Horn\n\n## Progress\n\n{rows}"),
    );
    assert_eq!(repo.medic("status --ready").stdout, "phase 2  Horn (to plan)\n");
}

#[test]
fn other_branches_and_worktrees_show_what_they_added_finished_and_would_collide_on() {
    let repo = backlog();
    repo.git("switch -qc topic");
    task(&repo, "4", "Done", "priority: high\n");
    task(&repo, "7", "To Do", "");
    repo.commit("Finish one, add one");
    repo.git("switch -q main");
    let folder = repo.beside("second");
    repo.git_with(&["worktree", "add", "-q", "-b", "second", folder.to_str().unwrap()]);
    let second = repo.at(folder);
    second.write(
        "backlog/tasks/task-7 - Other.md",
        "---\nid: TASK-7\ntitle: Other\nstatus: To Do\n---\n",
    );
    task(&second, "2", "In Progress", "");

    let found = board(&repo);
    assert_eq!(column(&found["elsewhere"], "place"), ["worktree second", "branch topic"]);
    assert_eq!(column(&found["elsewhere"][0]["started"], "name"), ["TASK-2"]);
    assert_eq!(column(&found["elsewhere"][1]["finished"], "name"), ["TASK-4"]);
    assert_eq!(column(&found["collisions"][0]["holders"], "title"), ["Other", "Job 7"]);
    assert_eq!(column(&found["ready"], "name"), ["TASK-5.1"]);
    assert!(repo.medic("status").stdout.ends_with("A merge would duplicate 1 id.\n"));

    repo.git("merge -q --squash topic");
    repo.commit("Land it");
    let found = board(&repo);
    assert_eq!(column(&found["elsewhere"], "place"), ["worktree second"]);
    assert_eq!(column(&found["collisions"][0]["holders"], "place"), ["here", "worktree second"]);
}

#[test]
fn a_large_and_damaged_board_fits_one_screen() {
    let repo = backlog();
    for n in 10..1500 {
        let status = ["To Do", "In Progress", "Done", "todo", "Odd"][n % 5];
        let more = [
            format!("dependencies: [TASK-{}]\n", n + 1),
            format!("dependencies: [TASK-{}]\n", n + 5000),
            format!("milestone: M{}\n", n % 40),
        ];
        task(&repo, &n.to_string(), status, &more[n % 3]);
    }
    for command in ["check", "status"] {
        let text = repo.medic(command).stdout;
        assert!(
            text.lines().count() <= 60 && text.lines().all(|line| line.chars().count() <= 100),
            "{text}"
        );
    }
}
