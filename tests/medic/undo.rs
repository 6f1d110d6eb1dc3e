//! Undo by content: after later work, a rewrite of history, or a clean-up.

use crate::support::{Repo, TASK_3, TASKS, column, text};

#[test]
fn keeps_later_work_even_on_the_next_line() {
    let repo = Repo::sick();
    let later = |repo: &Repo| {
        repo.edit(TASKS, "Switch on at dusk", "Switch on at sunset");
        repo.edit(TASK_3, "priority: medium", "priority: high");
        repo.commit("Later work");
    };
    let expected = Repo::sick();
    later(&expected);

    repo.json("--apply");
    later(&repo);
    let tip = repo.head();
    repo.json("undo");
    assert!(repo.files() == expected.files());
    assert_eq!((repo.git("rev-parse HEAD^"), repo.status()), (tip, String::new()));
}

#[test]
fn survives_a_squash_a_gc_and_the_loss_of_the_private_store() {
    let repo = Repo::sick();
    let before = repo.files();
    repo.json("--apply");
    repo.git("reset -q --soft HEAD~4");
    repo.commit("Squashed");
    repo.git("reflog expire --expire=now --all");
    repo.git("gc --quiet --prune=now");
    repo.remove(".git/medic");
    repo.json("undo");
    assert!(repo.files() == before);
}

#[test]
fn refuses_a_conflict_or_an_absent_change_naming_the_files() {
    let repo = Repo::sick();
    let base = repo.head();
    repo.json("--apply");
    repo.edit(TASK_3, "status: pending", "status: completed");
    repo.commit("Finish it");
    repo.refuses("undo", &[&format!("{TASK_3}: later edits conflict")]);
    repo.git(&format!("reset -q --hard {base}"));
    repo.refuses("undo", &[&format!("{TASKS}: the change is absent")]);
}

#[test]
fn repeating_it_goes_further_back_and_an_undo_can_be_undone() {
    let repo = Repo::sick();
    let start = repo.files();
    let first = repo.json("--apply --only expired-claim")["run"]["id"].take();
    let middle = repo.files();
    repo.json("--apply");

    repo.json("undo");
    assert!(repo.files() == middle);
    let undo = repo.json("undo")["run"].take();
    assert!(repo.files() == start && undo["undoes"] == first);
    repo.refuses("undo", &["no run to undo"]);
    repo.refuses(&format!("undo {}", text(&first)), &["already undone"]);
    assert_eq!(column(&repo.json("log")["runs"], "undone_by")[3], text(&undo["id"]));

    repo.json(&format!("undo {}", text(&undo["id"])));
    assert!(repo.files() == middle);
    assert_eq!(repo.json("undo")["run"]["undoes"], first);
}

#[test]
fn a_dirty_board_needs_no_commit_and_keeps_its_dirt() {
    let repo = Repo::sick();
    let before = repo.read(TASK_3);
    repo.json("--apply");
    repo.append(TASK_3, "Unsaved thought.\n");
    repo.refuses("undo", &[TASK_3, "--no-commit"]);
    repo.json("undo --no-commit");
    assert_eq!(repo.read(TASK_3), before + "Unsaved thought.\n");
}

#[test]
fn never_deletes_a_created_file_that_was_since_written_in() {
    let repo = Repo::healthy();
    repo.remove(".gald3r/PLAN.md");
    let repo = repo.committed();
    repo.json("--apply");
    repo.append(".gald3r/PLAN.md", "My plan.\n");
    repo.commit("Plan");
    repo.refuses("undo", &["PLAN.md: later edits conflict"]);
}

#[test]
fn works_on_each_branch_after_a_move_and_with_broken_settings() {
    let repo = Repo::sick();
    let before = repo.read(TASK_3);
    let run = repo.json("--apply")["run"]["id"].take();
    repo.git("switch -qc trial");
    repo.json("undo");
    assert!(repo.read(".gald3r/ACTIVE_BACKLOG.md").contains("| 3 | in-progress |"));
    repo.git("switch -q main");
    let moved = ".gald3r/tasks/open/task003_log.md";
    repo.rename(TASK_3, moved);
    repo.write(".gitmedic", "[medic]\nfailOn = often\n");
    repo.commit("Move it");
    repo.json(&format!("undo {}", text(&run)));
    assert_eq!((repo.read(moved), repo.status()), (before, String::new()));
}
