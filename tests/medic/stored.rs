//! What the releases left on disk, opened by this build. See `tests/released/README.md`.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::support::{Ran, Repo, column, items, read_tree, text};

/// The repository as each release left it.
fn from_each_release(name: &str) -> [Repo; 2] {
    ["2abaa7e", "7231387"].map(|release| unpack(release, name))
}

/// The repository, with the rest of the archive beside it.
fn unpack(release: &str, name: &str) -> Repo {
    let repo = Repo::empty(&[]);
    repo.remove(".git");
    let archive = format!("{}/tests/released/{release}/{name}.tar.gz", env!("CARGO_MANIFEST_DIR"));
    // GNU tar would take a drive letter for a host.
    std::fs::copy(archive, repo.beside("stored.tar.gz")).unwrap();
    let ran = Ran::of(repo.command("tar").args([
        "-C",
        "..",
        "--no-same-owner",
        "-xzf",
        "../stored.tar.gz",
    ]));
    assert_eq!(ran.status, Some(0), "{ran}");
    repo
}

fn expected(repo: &Repo, name: &str) -> String {
    repo.read(&format!("../expected/{name}")).trim_end().to_owned()
}

#[track_caller]
fn assert_expected_files(repo: &Repo) {
    let (found, wanted) = (repo.files(), read_tree(&repo.beside("expected/files")));
    assert_eq!(found.keys().collect::<Vec<_>>(), wanted.keys().collect::<Vec<_>>());
    for (path, bytes) in &wanted {
        assert!(found[path] == *bytes, "{path} is\n{}", String::from_utf8_lossy(&found[path]));
    }
    assert_eq!(repo.git("ls-files --stage"), expected(repo, "index"));
    assert_eq!(repo.status(), expected(repo, "status"));
    assert!(!repo.path(".git/index.lock").exists(), "the index is still locked");
    repo.git("fsck --strict");
}

#[track_caller]
fn assert_expected_files_and_commits(repo: &Repo) {
    assert_expected_files(repo);
    assert_eq!(repo.git_with(&["log", "--format=%T %an %s"]), expected(repo, "log"));
}

#[test]
fn a_proposal_is_applied() {
    for repo in from_each_release("proposal") {
        let id = repo.json("show")["proposal"].take();
        let applied = repo.json("apply");
        assert_expected_files_and_commits(&repo);
        assert_eq!(text(&applied["run"]["proposal"]), id);
        // Only the proposal knows at which level it was planned.
        assert!(text(&applied["reports"][0]).ends_with("_MEDIC_L2.md"), "{applied}");
    }
}

#[test]
fn a_proposal_for_the_worktree_is_applied_without_a_commit() {
    for repo in from_each_release("worktree-proposal") {
        repo.json("apply");
        assert_expected_files_and_commits(&repo);
    }
}

#[test]
fn a_committed_run_is_undone() {
    for repo in from_each_release("committed-run") {
        let id = repo.json("log")["runs"][0]["id"].take();
        assert_eq!(text(&repo.json("undo")["run"]["undoes"]), id);
        assert_expected_files(&repo);
    }
}

#[test]
fn a_committed_run_is_undone_from_its_ref_alone() {
    for repo in from_each_release("committed-run") {
        repo.remove(".git/medic");
        repo.json("undo");
        assert_expected_files(&repo);
    }
}

#[test]
fn a_worktree_only_run_is_undone() {
    for repo in from_each_release("worktree-run") {
        repo.json("undo --no-commit");
        assert_expected_files_and_commits(&repo);
    }
}

#[test]
fn an_open_review_is_applied_as_it_was_amended() {
    for repo in from_each_release("review") {
        let id = repo.git("-C .git/medic/store for-each-ref --format=%(refname:lstrip=-1)");
        let worktree = format!(".git/medic/review/{id}");
        let scratch = repo.root.parent().unwrap().to_str().unwrap();
        for link in [format!("{worktree}/.git"), format!(".git/worktrees/{id}/gitdir")] {
            repo.edit(&link, "@SCRATCH@", scratch);
        }
        repo.json("apply");
        assert_expected_files_and_commits(&repo);
        assert!(!repo.path(&worktree).exists());
        assert_eq!(repo.git("worktree list").lines().count(), 1);
    }
}

#[test]
fn an_open_scope_puts_back_what_was_there_at_its_start() {
    for repo in from_each_release("scope") {
        let report = repo.json("scope check");
        assert_eq!(report["surfaces"], json!(["src/lamp.c"]));
        assert_eq!(
            column(&report["findings"], "path"),
            [".gald3r/BUGS.md", "README.md", "notes.txt", "stray.txt"]
        );
        repo.json("apply");
        assert_expected_files_and_commits(&repo);
        assert_eq!(repo.findings("scope finish"), [""; 0]);
        repo.refuses("scope check", &["no scope is open"]);
    }
}

#[test]
fn an_apply_that_died_before_its_commit_point_is_rolled_back() {
    for repo in from_each_release("interrupted-before-commit") {
        let ran = repo.medic("log");
        assert!(ran.status == Some(0) && ran.stderr.contains("has now been rolled back"), "{ran}");
        assert_expected_files_and_commits(&repo);
        assert_eq!(repo.json("log")["runs"], json!([]));
    }
}

#[test]
fn an_apply_that_died_after_its_commit_point_is_completed_and_can_be_undone() {
    for repo in from_each_release("interrupted-after-commit") {
        let ran = repo.medic("log");
        assert!(ran.status == Some(0) && ran.stderr.contains("has now been completed"), "{ran}");
        assert_expected_files_and_commits(&repo);
        assert_eq!(items(&repo.json("log")["runs"]).len(), 1);

        repo.json("undo");
        let first = repo.git("rev-list --max-parents=0 HEAD");
        assert_eq!(
            (repo.git(&format!("diff {first}")), repo.status()),
            (String::new(), String::new())
        );
    }
}

#[test]
fn hardens_last_tally_is_recounted_with_its_declines() {
    for repo in from_each_release("harden") {
        // `status` reads no pull requests, so only the cache can tell it of the three classes.
        let status = repo.json("harden status");
        assert_eq!(
            json!([status["candidate_count"], status["tallied_at"]]),
            json!([2, "2026-03-01T09:00:00Z"])
        );
        repo.remove(".gaia");
        assert_eq!(repo.json("harden status")["candidate_count"], 3);
    }
}

#[test]
fn a_decline_in_hardens_ledger_holds_and_outlives_the_next() {
    for repo in from_each_release("harden") {
        repo.json("harden decline rule/c --from ../prs.json");
        let tally = repo.json("harden list --from ../prs.json");
        assert_eq!(column(&tally["candidates"], "finding_class"), ["rule/a"]);
        let declined = repo.json("harden why rule/b --from ../prs.json");
        assert_eq!(json!([declined["standing"], declined["lapses_after"]]), json!(["declined", 3]));
        assert_eq!(repo.status(), "");
    }
}

/// What the hook adds to the conversation, or nothing.
fn brief(repo: &Repo) -> String {
    let event = File::open(repo.beside("event.json")).unwrap();
    let ran = Ran::of(repo.medic_command("context --hook").stdin(event));
    assert!(ran.status == Some(0) && ran.stderr.is_empty(), "{ran}");
    if ran.stdout.is_empty() {
        return ran.stdout;
    }
    let output: Value = serde_json::from_str(&ran.stdout).unwrap();
    output["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned()
}

#[test]
fn the_context_hook_goes_on_from_its_memory() {
    for repo in from_each_release("context") {
        // A hook that read the transcript again would quote this spelling.
        repo.edit("../talk.jsonl", "the tax", "the TAX");
        assert_eq!(brief(&repo), "", "the first brief was given again");

        // The last of these calls repeats one that only the memory holds.
        repo.append("../talk.jsonl", &repo.read("../later.jsonl"));
        let second = brief(&repo);
        assert!(second.contains("L2") && second.contains("the tax"), "{second}");

        fs::remove_dir_all(repo.home().join(".local")).unwrap();
        let afresh = brief(&repo);
        assert!(afresh.contains("L1") && afresh.contains("the TAX"), "{afresh}");
    }
}

#[test]
fn a_proposed_renumbering_is_applied() {
    let repo = unpack("7231387", "renumbering-proposal");
    let shown = repo.json("show");
    assert_eq!(shown["patches"][0]["renumbered"][0]["mentions"][0]["path"], "NOTES.md");
    repo.json("apply");
    assert_expected_files_and_commits(&repo);
}

#[test]
fn a_renumbering_is_undone() {
    let repo = unpack("7231387", "renumbering-run");
    let run = repo.json("log")["runs"][0].take();
    assert_eq!(run["patches"][0]["renumbered"][0]["old_path"], "specs/001-bell");
    repo.json("undo");
    assert_expected_files(&repo);
}

#[test]
fn reserved_ids_stay_taken_until_they_are_pruned() {
    let repo = unpack("7231387", "reservations");
    let next =
        || ["task", "bug"].map(|kind| repo.json(&format!("next-id --kind {kind}"))["key"].take());
    assert_eq!(next(), ["7", "3"]);
    assert_eq!(repo.json("next-id --prune=2")["pruned"], json!([]));
    assert_eq!(items(&repo.json("next-id --prune=1")["pruned"]).len(), 2);
    assert_eq!(next(), ["6", "2"]);
}

#[test]
fn the_agent_hook_does_not_repeat_what_its_memory_has_told() {
    let repo = unpack("7231387", "agent");
    let told = || {
        let event = File::open(repo.beside("event.json")).unwrap();
        Ran::of(repo.medic_command("hook agent").stdin(event)).stdout
    };
    assert!(told().contains("orphan"));
    // That call has shown where the memory belongs. An empty one there forgets, and the stored one does not.
    let folder = repo.home().join(".local/state/git-medic/agent");
    let mut files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let memory = files.find(|path| path.extension().unwrap() == "json").unwrap();
    fs::write(&memory, "").unwrap();
    assert!(told().contains("orphan"));
    fs::copy(repo.beside("memory.json"), &memory).unwrap();
    assert_eq!(told(), "");
}
