//! Before and during a merge, and who is to blame afterwards.

use crate::duplicates::diverge;
use crate::support::{Ran, Repo, TASK_2, TASK_3, TASKS, task, text};

#[test]
fn a_trial_merge_reports_what_is_new_and_writes_nothing() {
    let repo = Repo::healthy();
    let mint = |title: &str| {
        repo.write(&format!(".gald3r/tasks/task005_{title}.md"), task("5", title, "pending"))
    };
    diverge(
        &repo,
        || {
            mint("horn");
            repo.remove(TASK_2);
            repo.edit(TASK_3, "pending", "paused")
        },
        || {
            mint("bell");
            repo.edit(TASK_3, "pending", "failed")
        },
    );
    let before = repo.everything();
    assert_eq!(repo.findings("check --merge topic"), ["conflict-markers 3", "duplicate-id 5"]);
    assert!(repo.everything() == before);
    repo.refuses("check --merge nowhere", &["`nowhere` is not a commit"]);
}

#[test]
fn the_driver_merges_neighbouring_rows_and_keeps_a_real_conflict() {
    let repo = Repo::healthy();
    repo.json("install --merge-driver");
    let base = repo.read(TASKS);
    let side = |task: &str, new: &str, added: &str| {
        repo.edit(TASKS, task, new);
        repo.append(TASKS, added)
    };
    diverge(
        &repo,
        || side("[🔄] **Task 002", "[✅] **Task 002", "- [ ] **Task 005**: Horn\n"),
        || side("[📋] **Task 003", "[🔄] **Task 003", "- [ ] **Task 005**: Bell\n"),
    );
    repo.git("merge -q --no-edit topic");
    let expected = base
        .replace("[🔄] **Task 002", "[✅] **Task 002")
        .replace("[📋] **Task 003", "[🔄] **Task 003");
    assert_eq!(repo.read(TASKS), expected + "- [ ] **Task 005**: Horn\n- [ ] **Task 005**: Bell\n");

    repo.git("branch -d topic");
    diverge(
        &repo,
        || side("[🔄] **Task 003", "[✅] **Task 003", ""),
        || side("[🔄] **Task 003", "[❌] **Task 003", ""),
    );
    assert_eq!(Ran::of(repo.command("git").args(["merge", "topic"])).status, Some(1));
    assert!(
        repo.read(TASKS)
            .contains("<<<<<<< ours\n- [✅] **Task 003**: Log each night\n=======\n- [❌]")
    );

    repo.json("install --merge-driver --uninstall");
    assert!(!(repo.read(".git/config") + &repo.read(".git/info/attributes")).contains("medic"));
}

#[test]
fn blame_names_the_commit_on_the_side_that_caused_it() {
    let repo = Repo::healthy();
    diverge(&repo, || repo.append(TASK_2, "More\n"), || repo.remove(TASK_3));
    repo.git("merge -q --no-edit topic");
    for _ in 0..3 {
        repo.append(TASK_2, "More\n");
        repo.commit("Unrelated");
    }
    repo.edit(TASK_2, "in-progress", "nearly");
    let findings = repo.json("check --blame")["findings"].take();
    assert_eq!(text(&findings[0]["commit"]), repo.git("rev-parse topic"));
    assert!(text(&findings[0]["message"]).ends_with("Test: Theirs)"));
    assert!(text(&findings[1]["message"]).ends_with("(no commit has this)"));
}
