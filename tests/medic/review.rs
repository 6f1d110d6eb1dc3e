//! Reviewing a proposal, choosing among its patches, and verifying the result.

use crate::support::{Ran, Repo, TASK_1, TASK_3, TASKS, column, text};

fn under_review(repo: &Repo) -> Repo {
    repo.json("");
    repo.at(repo.medic("review").stdout.trim_end().into())
}

#[test]
fn apply_takes_what_the_reviewer_amended_dropped_and_added() {
    let repo = Repo::sick();
    let before = repo.state();
    let review = under_review(&repo);
    assert!(repo.state() == before);
    assert_eq!(text(&repo.json("review")["worktree"]), review.root.to_str().unwrap());

    review.git("reset -q --hard HEAD^");
    review.edit(TASKS, "off at dawn", "off at sunrise");
    review.git("commit -qa --amend --no-edit");
    review.append("README.md", "Reviewed.\n");
    review.rename(TASK_1, ".gald3r/tasks/completed/task001_dusk.md");
    review.git("add -A");
    review.git_with(&[
        "commit",
        "-qm",
        "Tidy up\n\n---\nMy reason.",
        "--author",
        "Other <other@example.com>",
    ]);
    let tree = review.git("rev-parse HEAD^{tree}");
    let rules = ["malformed-frontmatter", "expired-claim", "status-mismatch", "review"];
    assert_eq!(column(&repo.json("show")["patches"], "rule"), rules);

    let run = repo.json("apply")["run"].take();
    assert_eq!((repo.git("rev-parse HEAD^{tree}"), repo.status()), (tree, String::new()));
    assert_eq!(
        repo.git("log -1 --format=%an%n%B"),
        format!(
            "Other\nTidy up\n\n---\nMy reason.\n\nMedic-Rule: review\nMedic-Run: {}",
            text(&run["id"])
        )
    );
    assert_eq!(repo.git("log -4 --format=%B").matches("Medic-Run").count(), 4);
    assert!(!review.root.exists() && repo.git("worktree list").lines().count() == 1);
    repo.json("undo");
    assert!(repo.files() == before.0);
}

#[test]
fn uncommitted_work_in_a_review_is_never_lost() {
    let repo = Repo::sick();
    let review = under_review(&repo);
    review.write("notes.txt", "Half a thought");
    repo.refuses("apply", &["uncommitted work", "notes.txt"]);
    repo.refuses("drop", &["uncommitted work"]);
    review.refuses("apply", &["this is a review"]);

    repo.write(".git/info/exclude", "notes.txt\n");
    repo.refuses("drop", &["ignored files"]);
    assert!(repo.medic("apply").stderr.contains("stays"));
    assert_eq!(
        (review.read("notes.txt"), repo.findings("check")),
        ("Half a thought".into(), vec!["phantom 5".into()])
    );
}

#[test]
fn a_review_goes_stale_and_is_dropped_with_its_commits_kept() {
    let repo = Repo::sick();
    let review = under_review(&repo);
    review.append("README.md", "Theirs.\n");
    review.commit("Add a line");
    repo.append("README.md", "Mine, and unsaved.\n");
    repo.refuses("apply --no-commit", &["stale", "README.md"]);
    review.git("rebase -q --exec true HEAD~2");
    assert!(
        Ran::of(review.command("git").args(["rebase", "--exec", "false", "HEAD~2"])).status
            != Some(0)
    );
    repo.refuses("apply", &["`git rebase` is in progress in the review"]);
    review.git("rebase --abort");
    let tip = review.head();
    review.git("switch -q --detach HEAD~2");
    let id = repo.json("drop")["dropped"].take();
    assert!(!review.root.exists());
    assert_eq!(repo.git(&format!("rev-parse refs/medic/reviews/{}", text(&id))), tip);
}

#[test]
fn a_series_planned_on_uncommitted_content_is_neither_reviewed_nor_proposed() {
    let dirty = Repo::sick();
    dirty.append(TASK_1, "Private.\n");
    let untracked = Repo::empty(&[]).committed().with("sick");
    for repo in [dirty, untracked] {
        repo.json("");
        repo.refuses("review", &["uncommitted content"]);
        repo.refuses("propose", &["uncommitted content"]);
    }
}

#[test]
fn leaving_patches_out_equals_planning_without_them() {
    for choice in
        ["--skip expired-claim", "--skip status-mismatch,orphan", "--only status-mismatch"]
    {
        let [repo, twin] = [Repo::sick(), Repo::sick()];
        repo.json("");
        repo.json(&format!("apply {choice}"));
        twin.json(&format!("--apply {choice}"));
        assert!(repo.files() == twin.files(), "{choice}");
    }
}

#[test]
fn a_patch_is_refused_without_one_that_it_needs() {
    let repo = Repo::sick();
    repo.json("");
    // The two share no file, but the row quotes the title that the first makes readable.
    repo.refuses(
        "apply --skip malformed-frontmatter",
        &["the orphan patch needs malformed-frontmatter"],
    );
    repo.refuses("apply --only bom", &["no patch is left"]);
    repo.refuses("apply --skip orfan", &["did you mean `orphan`"]);
    repo.refuses("apply -i", &["needs a terminal"]);

    let repo = Repo::healthy();
    repo.remove(TASKS);
    repo.commit("Lose the index");
    repo.json("");
    repo.refuses("apply --only orphan", &["needs missing-file"]);
}

#[test]
fn verify_sees_the_result_in_a_scratch_worktree_and_decides() {
    for (args, is_dirty) in [("--apply", false), ("--apply --no-commit", true)] {
        let repo = Repo::sick();
        if is_dirty {
            repo.append(TASK_1, "Private.\n");
        }
        let verify =
            |command: &str| Ran::of(repo.medic_command(args).args(["--json", "--verify", command]));
        let before = repo.state();
        let ran = verify("echo not yet; touch litter; git medic check");
        assert!(
            ran.status == Some(2) && ran.stderr.contains("not yet") && ran.stdout.is_empty(),
            "{ran}"
        );
        assert!(repo.state() == before);

        let private = usize::from(is_dirty);
        let ran = verify(&format!(
            "git medic check --skip phantom --fail-on note && test $(grep -c Private {TASK_1}) = {private}"
        ));
        assert!(
            serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["run"].is_object(),
            "{ran}"
        );
        assert!(
            repo.read(TASK_3).contains("pending") && repo.git("worktree list").lines().count() == 1
        );
        assert!(!repo.git("cat-file --batch-all-objects --batch").contains("Private"));
    }
}

#[test]
fn a_review_is_never_passed_over_in_silence() {
    let repo = Repo::sick();
    let review = under_review(&repo);
    assert!(
        repo.medic("--apply --only expired-claim").stderr.contains("the open review of proposal")
    );
    repo.refuses("apply", &["stale", "rebase it"]);
    repo.json("undo");
    std::fs::remove_dir_all(&review.root).unwrap();
    repo.refuses("apply", &["no worktree any more"]);
    repo.json("drop");

    let review = under_review(&repo);
    let late = format!("git -C '{}' commit -q --allow-empty -m Late", review.root.display());
    let ran = Ran::of(repo.medic_command("apply").args(["--verify", &late]));
    assert!(
        ran.stderr.contains("moved on meanwhile") && review.git("log -1 --format=%s") == "Late",
        "{ran}"
    );
}
