//! What apply commits, and when it refuses.

use crate::support::{Ran, Repo, TASK_3, TASKS, column, items, read_tree, text};

const SECRET: &str = "not for anyone else";

/// Every object that the user's repository holds, reachable or not.
fn public_objects(repo: &Repo) -> String {
    repo.git("cat-file --batch-all-objects --batch")
}

#[test]
fn commits_one_patch_per_rule_with_trailers() {
    let repo = Repo::sick();
    let run = repo.json("--apply")["run"].take();
    let id = text(&run["id"]);
    let log = repo.git_with(&[
        "log",
        "-4",
        "--reverse",
        "--format=%an %(trailers:separator=%x20,valueonly)",
    ]);
    let rules = ["malformed-frontmatter", "expired-claim", "status-mismatch", "orphan"];
    assert_eq!(log, rules.map(|rule| format!("Test {rule} {id}")).join("\n"));
    assert_eq!((repo.status(), repo.git("diff-files")), Default::default());
    assert_eq!(repo.git("reflog -1 --format=%gs"), format!("medic: 4 patches in run {id}"));

    let record = format!("refs/medic/runs/{id}");
    assert_eq!(
        repo.git(&format!("diff {record}:before {record}:after")),
        repo.git("diff HEAD~4 HEAD")
    );
    let manifest: serde_json::Value =
        serde_json::from_str(&repo.git(&format!("show {record}:manifest.json"))).unwrap();
    assert_eq!(manifest, run);
    let digest = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(repo.bytes(TASKS)));
    assert_eq!(
        (text(&run["files"][0]["path"]), text(&run["files"][0]["after"])),
        (TASKS, &*digest)
    );
    repo.git("fsck --strict");
}

#[test]
fn the_printed_diff_is_what_gets_committed() {
    let [repo, twin] = [(); 2].map(|()| {
        let repo = Repo::sick();
        repo.write(
            TASKS,
            "\u{feff}".to_owned() + repo.read(TASKS).replace('\n', "\r\n").trim_end(),
        );
        repo.remove(".gald3r/PLAN.md");
        repo.remove(".gald3r/linking");
        repo.committed()
    });
    let shown = repo.medic("").stdout;
    for patch in shown.split("\n\n[").skip(1) {
        twin.write("../shown.patch", format!("{patch}\n"));
        twin.git("apply --index ../shown.patch");
    }
    repo.json("apply");
    assert_eq!(twin.git("write-tree"), repo.git("rev-parse HEAD^{tree}"));
}

#[test]
fn exit_status_says_what_remains() {
    let repo = Repo::sick();
    assert_eq!(repo.medic("--apply").status, Some(1), "the phantom remains");
    repo.json("undo");
    assert_eq!(repo.medic("--apply --skip phantom").status, Some(0), "the other error is repaired");
}

#[test]
fn dirt_outside_the_board_needs_allow_dirty_and_stays_as_it_is() {
    let repo = Repo::sick();
    repo.write("untracked.txt", "never dirt");
    repo.append("README.md", "staged\n");
    repo.git("add README.md");
    repo.append("README.md", "unstaged\n");
    assert!(repo.medic("").stderr.contains("git medic apply --allow-dirty"));
    repo.refuses("apply", &["README.md", "--allow-dirty"]);

    let dirt = || (repo.status(), repo.git("diff"), repo.git("diff --cached"));
    let before = dirt();
    repo.json("apply --allow-dirty");
    assert_eq!(dirt(), before);
    assert_eq!(repo.git("diff --name-only HEAD~4 HEAD -- README.md"), "");
}

#[test]
fn a_dirty_board_is_repaired_without_a_commit_and_without_publishing_it() {
    let repo = Repo::sick();
    repo.append(TASK_3, SECRET);
    let before = repo.state();
    assert!(repo.medic("").stderr.contains("git medic apply --no-commit"));
    repo.refuses("apply --allow-dirty", &[TASK_3, "--no-commit"]);

    repo.json("apply --no-commit");
    assert!(repo.read(TASK_3).contains("status: pending") && repo.read(TASK_3).ends_with(SECRET));
    assert_eq!((repo.state().1, repo.state().2), (before.1.clone(), before.2.clone()));
    assert!(!public_objects(&repo).contains(SECRET));
    repo.json("undo");
    assert!(repo.state() == before);
}

#[test]
fn an_untracked_file_in_the_board_is_dirt() {
    let repo = Repo::sick();
    repo.write(".gald3r/notes.md", "mine");
    repo.refuses("--apply", &[".gald3r/notes.md", "--no-commit"]);
}

#[test]
fn untracked_and_ignored_boards_are_repaired_in_the_worktree() {
    for ignore in ["", ".gald3r/\n"] {
        let repo = Repo::empty(&[]);
        repo.write(".gitignore", ignore);
        let repo = repo.committed().with("sick");
        repo.append(TASK_3, SECRET);
        let before = repo.state();

        let applied = repo.json("--apply");
        assert_eq!(column(&applied["remaining"], "rule"), ["phantom"]);
        assert_eq!(repo.state().1, before.1, "a ref changed");
        assert!(!public_objects(&repo).contains(SECRET));
        repo.git("gc --quiet --prune=now");
        repo.json("undo");
        assert!(repo.state() == before);
    }
}

#[test]
fn ignored_and_overlooked_files_in_a_tracked_board_stay_out_of_commits() {
    let repo = Repo::sick();
    repo.write(".gitignore", "diary.md\n");
    repo.write(".gald3r/diary.md", format!("\u{feff}{SECRET}"));
    repo.commit("Ignore the diary");
    repo.git(&format!("update-index --skip-worktree {TASK_3}"));
    repo.write(TASK_3, format!("\u{feff}{}", repo.read(TASK_3).replace("agent-a", SECRET)));
    repo.edit(TASKS, "- [🔄] **Task 003**: Log each night\n", "");
    repo.edit(TASK_3, "Log each night", SECRET);
    repo.commit("Unlist it");
    let before = repo.files();

    let run = repo.json("--apply")["run"].take();
    assert_eq!(run["uncommitted"], serde_json::json!([".gald3r/diary.md", TASK_3]));
    assert_eq!(repo.read(".gald3r/diary.md"), SECRET);
    let public = public_objects(&repo);
    assert!(!public.contains(SECRET) && !public.contains(".gald3r/diary.md"));
    repo.json("undo");
    assert!(repo.files() == before);
}

#[test]
fn refuses_during_a_merge_or_rebase() {
    for operation in ["merge", "rebase", "cherry-pick"] {
        let repo = Repo::sick();
        for step in ["switch -qc topic", "switch -q main"] {
            repo.git(step);
            repo.write("README.md", step);
            repo.commit("Differ");
        }
        assert_eq!(Ran::of(repo.command("git").args([operation, "topic"])).status, Some(1));
        repo.refuses("--apply", &[&format!("git {operation}"), "in progress", "--no-commit"]);
        assert!(repo.json("--apply --no-commit")["run"].is_object());
    }
}

#[test]
fn pre_commit_runs_once_on_the_final_tree_in_a_scratch_worktree() {
    let repo = Repo::sick();
    let log = repo.beside("hook.log");
    repo.hook(
        "pre-commit",
        &format!(
            "{{ pwd; git diff --cached --name-only; grep -c 'Task 004' {TASKS}; }} >> '{}'",
            log.display()
        ),
    );
    repo.hook("commit-msg", "echo 'Checked-by: hook' >> \"$1\"");
    repo.rename(".git/hooks/pre-commit", ".git/elsewhere/pre-commit");
    repo.rename(".git/hooks/commit-msg", ".git/elsewhere/commit-msg");
    ["pre-commit", "commit-msg"]
        .iter()
        .for_each(|name| repo.make_executable(&format!(".git/elsewhere/{name}")));
    repo.git("config core.hooksPath .git/elsewhere");

    repo.json("--apply");
    let log = std::fs::read_to_string(log).unwrap();
    let (folder, seen) = log.split_once('\n').unwrap();
    assert_ne!(folder, repo.root.to_str().unwrap());
    assert_eq!(seen, format!("{TASKS}\n{TASK_3}\n.gald3r/tasks/task004_bulb.md\n1\n"));
    assert_eq!(repo.git("log --format=%B").matches("Checked-by: hook").count(), 4);
    assert_eq!(repo.git("worktree list").lines().count(), 1);
}

#[test]
fn a_hook_that_fails_or_edits_stops_the_run_unless_no_verify() {
    for (name, script, words) in [
        ("pre-commit", "echo too long; exit 1", ["pre-commit hook refused", "too long"]),
        ("pre-commit", "echo tidy >> README.md", ["edited files", "README.md"]),
        ("pre-commit", "echo tidy >> README.md; git add README.md", ["edited files", "README.md"]),
        ("pre-commit", "git medic drop", ["pre-commit hook refused", "git medic check"]),
        ("commit-msg", "! grep -q orphan \"$1\"", ["commit-msg hook refused", "--no-verify"]),
    ] {
        let repo = Repo::sick();
        repo.hook(name, script);
        repo.refuses("--apply", &words);
        assert_eq!(repo.git("worktree list").lines().count(), 1);
        assert_eq!(items(&repo.json("--apply --no-verify")["run"]["patches"]).len(), 4);
    }
}

#[test]
#[cfg(unix)]
fn permissions_survive_and_a_read_only_file_is_respected() {
    let repo = Repo::sick();
    repo.chmod(TASK_3, 0o444);
    repo.refuses("--apply", &[TASK_3, "read-only"]);
    repo.chmod(TASK_3, 0o750);
    repo.commit("Make it executable");
    repo.json("--apply");
    assert_eq!(repo.mode(TASK_3), 0o750);
    assert_eq!(repo.status(), "");
}

#[test]
#[cfg(unix)]
fn nothing_is_written_through_a_link() {
    let repo = Repo::sick();
    repo.json("");
    let outside = repo.beside("outside");
    std::fs::rename(repo.path(".gald3r/tasks"), &outside).unwrap();
    repo.link(".gald3r/tasks", &outside);
    repo.remove(".gald3r/reports");
    repo.link(".gald3r/reports", &outside);
    let before = read_tree(&outside);

    repo.refuses("apply --no-commit", &[".gald3r/tasks is a symbolic link"]);
    assert_eq!(
        repo.findings("--apply --no-commit"),
        ["unreadable-file"],
        "rows behind a link are not phantoms"
    );
    assert!(read_tree(&outside) == before);
}

#[test]
fn reports_are_written_on_apply_and_are_never_dirt_or_findings() {
    let repo = Repo::sick();
    let applied = repo.json("--apply");
    let report = ".gald3r/reports/20260302_090000_MEDIC_L1.md";
    assert_eq!(applied["reports"], serde_json::json!([report, ".gald3r/ACTIVE_BACKLOG.md"]));
    insta::assert_snapshot!("report", repo.read(report));
    insta::assert_snapshot!("backlog", repo.read(".gald3r/ACTIVE_BACKLOG.md"));
    assert_eq!(repo.status(), "");

    repo.json("--report");
    assert_eq!(repo.read(".git/info/exclude").lines().count(), 2);
    repo.write(".git/info/exclude", "");
    repo.edit(report, "#", "\u{feff}#");
    assert_eq!(repo.findings("check"), ["phantom 5"]);
    repo.json("undo");
}

#[test]
fn someone_elses_backlog_is_left_alone() {
    let repo = Repo::sick();
    repo.write(".gald3r/ACTIVE_BACKLOG.md", "\u{feff}# Mine: {project_name}\n");
    let repo = repo.committed();
    repo.json("--apply");
    assert_eq!(repo.read(".gald3r/ACTIVE_BACKLOG.md"), "\u{feff}# Mine: {project_name}\n");
}

#[test]
fn what_an_ignored_or_stashed_file_says_is_never_committed() {
    let repo = Repo::sick();
    let private = ".gald3r/tasks/task006_private.md";
    repo.write(private, crate::support::task("6", SECRET, "pending"));
    repo.json("");
    repo.git("stash -qu");
    repo.refuses("apply", &["is stale", "orphan"]);
    repo.git("stash pop -q");
    repo.write(".git/info/exclude", "*private*\n");
    assert!(
        column(&repo.json("--apply")["remaining"], "withheld").concat().contains("git ignores")
    );
    assert!(!repo.read(TASKS).contains(SECRET));
}
