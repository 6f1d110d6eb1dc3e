//! Creation dates, and which side of a mismatch changed last.

use crate::support::{Repo, TASK_1, TASK_3, TASKS, task, text};

fn undated(id: &str, title: &str) -> String {
    task(id, title, "pending").replace("created_date: 2026-02-01\n", "")
}

#[test]
fn the_creation_date_follows_every_kind_of_rename() {
    let repo = Repo::empty(&[]);
    repo.write(".trent/tasks/task003_old.md", undated("3", "First title"));
    repo.commit_on("2025-05-01");
    repo.rename(".trent/tasks/task003_old.md", ".gald3r/tasks/open/task003_old.md");
    repo.commit_on("2025-06-01");
    // Rewritten and renamed at once, which git's rename detection cannot see.
    repo.remove(".gald3r/tasks/open");
    let repo = repo.with("healthy");
    repo.write(TASK_3, undated("3", "Log each night") + &"Another text altogether.\n".repeat(40));
    repo.commit_on("2025-07-01");
    repo.write(".gald3r/tasks/task004_new.md", undated("4", "Sound the horn"));
    repo.commit_on("2025-08-01");

    let ran = repo.medic("--level 1 --skip lost-work --dry-run -vv");
    assert_eq!(ran.stderr.matches("\"log\"").count(), 1, "one walk serves every file");
    repo.json("--apply");
    assert!(repo.read(TASK_3).contains("\ncreated_date: 2025-05-01\n"));
    assert!(repo.read(".gald3r/tasks/task004_new.md").contains("\ncreated_date: 2025-08-01\n"));
}

#[test]
fn without_history_the_date_is_withheld() {
    let repo = Repo::healthy();
    repo.write(".gald3r/tasks/task004_new.md", undated("4", "Sound the horn"));
    let withheld = |repo: &Repo| {
        let finding = repo.finding("missing-created-date");
        assert!(finding["fix"].is_null());
        text(&finding["withheld"]).to_owned()
    };
    assert!(withheld(&repo).contains("never committed"));
    repo.commit("Add it");
    repo.git(&format!("clone -q --depth 1 file://{} ../shallow/lighthouse", repo.root.display()));
    let shallow = repo.at(repo.beside("shallow/lighthouse"));
    assert!(withheld(&shallow).contains("shallow"));

    shallow.edit(TASK_3, "pending", "completed");
    shallow.commit("Finish");
    shallow.json("--apply");
    assert_eq!(shallow.findings("check"), ["missing-created-date 4"]);
}

#[test]
fn a_disputed_status_says_which_side_changed_last() {
    let repo = Repo::healthy();
    let says = |words: &str| {
        let finding = repo.finding("status-mismatch");
        assert!(
            text(&finding["message"]).contains(words) && finding["fix"] == "review",
            "{finding:#}"
        );
    };
    repo.edit(TASKS, "[📋] **Task 003", "[✅] **Task 003");
    says("TASKS.md changed last (uncommitted)");
    repo.commit_on("2026-02-20");
    // Neither an edit elsewhere in the file nor another row's change counts.
    repo.append(TASK_3, "More words.\n");
    repo.edit(TASKS, "at dusk", "at sunset");
    repo.commit_on("2026-02-21");
    says(&format!("TASKS.md changed last ({}, 2026-02-20)", repo.git("rev-parse --short=7 HEAD^")));
    repo.edit(TASK_3, "pending", "paused");
    says("the file changed last (uncommitted)");
    repo.commit_on("2026-02-22");
    says("the file changed last (");
}

#[test]
fn a_finished_row_is_reopened_only_on_request() {
    let repo = Repo::healthy();
    repo.edit(TASK_1, "completed", "pending");
    repo.edit(TASK_3, "pending", "paused");
    let repo = repo.committed();
    let after = |args: &str| {
        repo.json(&format!("--apply {args}"));
        let state = (
            repo.read(TASKS).contains("[✅] **Task 001"),
            repo.read(TASK_1).contains("status: completed"),
        );
        assert!(repo.read(TASKS).contains("[⏸️] **Task 003"), "an undisputed row follows its file");
        repo.json("undo");
        state
    };
    assert_eq!(after(""), (true, false));
    assert_eq!(after("--prefer index"), (true, true));
    assert_eq!(after("--prefer file"), (false, false));
}
