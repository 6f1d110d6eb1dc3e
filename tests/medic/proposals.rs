//! Nothing changes before apply; what is stored, reused, pruned and refused.

use crate::support::{Repo, TASK_1, TASK_3, TASKS, column, text};

fn stored(repo: &Repo) -> usize {
    repo.git("--git-dir .git/medic/store for-each-ref refs/medic/proposals").lines().count()
}

#[test]
fn dry_run_and_check_write_nothing_at_all() {
    let repo = Repo::sick();
    // Stale stat data would tempt `git status` to rewrite the index.
    repo.write(TASKS, repo.read(TASKS));
    repo.edit(TASK_1, "created_date: 2026-02-01\n", "");
    let before = repo.everything();
    for args in [
        "--dry-run",
        "-n --json",
        "check",
        "check --staged",
        "check --rev HEAD",
        "init -n",
        "log",
        "show",
        "rules",
    ] {
        repo.medic(args);
        assert!(repo.everything() == before, "`{args}` wrote something");
    }
    let [dry, wet] = ["--dry-run", ""].map(|args| repo.json(args));
    assert_eq!((&dry["findings"], &dry["patches"]), (&wet["findings"], &wet["patches"]));
}

#[test]
fn proposing_leaves_worktree_index_and_refs_alone() {
    let repo = Repo::sick();
    let mut before = repo.everything();
    let proposed = repo.json("");
    let mut after = repo.everything();
    for files in [&mut before, &mut after] {
        files.retain(|path, _| !path.starts_with(".git/medic/"));
    }
    assert!(after == before);
    let shown = repo.json("show");
    assert_eq!(
        (&shown["proposal"], &shown["patches"]),
        (&proposed["proposal"], &proposed["patches"])
    );
}

#[test]
fn an_empty_series_stores_nothing() {
    let repo = Repo::healthy();
    let before = repo.everything();
    assert!(repo.json("")["proposal"].is_null());
    assert!(repo.everything() == before);
    repo.refuses("apply", &["no proposal"]);
}

#[test]
fn an_identical_series_reuses_its_proposal_and_becomes_the_latest() {
    let repo = Repo::sick();
    let [first, other, again] =
        ["", "--skip orphan", "--now 2026-03-03"].map(|args| repo.json(args)["proposal"].take());
    assert!(first == again && first != other);
    assert_eq!(stored(&repo), 2);
    assert_eq!(repo.json("drop")["dropped"], first);
    assert_eq!(repo.json("show")["proposal"], other);
    repo.refuses(&format!("show {}", text(&first)), &["no proposal"]);
}

#[test]
fn twenty_proposals_are_kept_and_every_run() {
    let repo = Repo::sick();
    let run = repo.json("--apply --only expired-claim")["run"]["id"].take();
    let ids: Vec<_> = (0..22)
        .map(|n| {
            repo.append(TASKS, &format!("{n}\n"));
            repo.json("")["proposal"].take()
        })
        .collect();
    assert_eq!(stored(&repo), 20);
    repo.refuses(&format!("show {}", text(&ids[1])), &["no proposal"]);
    assert_eq!(repo.json(&format!("show {}", &text(&ids[2])[..6]))["proposal"], ids[2]);
    assert_eq!(column(&repo.json("log")["runs"], "id"), [text(&run)]);
}

#[test]
fn a_proposal_applies_on_a_newer_head_until_its_own_files_change() {
    let repo = Repo::sick();
    repo.json("");
    repo.append(TASK_3, "More.\n");
    repo.commit("Touch a file of the proposal");
    repo.refuses("apply", &["stale", TASK_3]);

    repo.git("revert --no-edit HEAD");
    repo.append(TASK_1, "More.\n");
    repo.commit("Touch another");
    repo.json("apply");
    assert!(repo.read(TASK_1).ends_with("More.\n"));
    repo.refuses("apply", &["applied it already"]);
}

#[test]
fn apply_commits_what_was_shown_whatever_the_time_is_now() {
    let repo = Repo::sick();
    repo.json("--now 2026-02-16T12:00:00Z");
    let run = repo.json("apply")["run"].take();
    assert_eq!(
        column(&run["patches"], "rule"),
        ["malformed-frontmatter", "status-mismatch", "orphan"]
    );
}

/// Replaces text in the latest proposal's manifest, as a damaged or hostile store might have it.
fn tamper(repo: &Repo, old: &str, new: &str) {
    let name = format!("refs/medic/proposals/{}", text(&repo.json("")["proposal"]));
    let store = repo.at(repo.beside("store"));
    repo.git(&format!(
        "--git-dir .git/medic/store worktree add -q --detach {} {name}",
        store.root.display()
    ));
    store.edit("manifest.json", old, new);
    store.commit("Tamper");
    store.git(&format!("update-ref {name} HEAD"));
}

#[test]
fn a_stored_proposal_is_not_trusted() {
    for (old, new, words) in [
        ("\"version\": 1", "\"version\": 2", "upgrade git medic"),
        ("\".gald3r/TASKS.md\"", "\".gald3r/../../x\"", "not a path inside"),
        ("\".gald3r/TASKS.md\"", "\".gald3r/PLAN.md\"", "damaged"),
        ("\".gald3r\"", "\".gald3r/bugs\"", "outside the folders"),
    ] {
        let repo = Repo::sick();
        tamper(&repo, old, new);
        repo.refuses("apply", &[words]);
    }
}
