//! Repositories as people have them.

use std::io::Write;

use crate::support::{Ran, Repo, TASK_3, TASKS, column, text};

/// Proposes, applies, converges and undoes.
#[track_caller]
fn round_trip(repo: &Repo) {
    let (files, tree) = (repo.files(), repo.git("rev-parse HEAD^{tree}"));
    repo.json("");
    repo.json("apply");
    assert_eq!(repo.findings("check --rev HEAD"), ["phantom 5"]);
    assert_eq!((repo.findings("check"), repo.status()), (vec!["phantom 5".into()], String::new()));
    repo.json("undo");
    assert!(repo.files() == files);
    assert_eq!((repo.git("rev-parse HEAD^{tree}"), repo.status()), (tree, String::new()));
    repo.git("fsck --strict");
}

#[test]
fn sha256() {
    round_trip(&Repo::empty(&["--object-format=sha256"]).with("sick").committed());
}

#[test]
fn reftable() {
    let probe = Repo::empty(&[]);
    // Git has had it since 2.45.
    let usage = Ran::of(probe.command("git").args(["init", "-h"]));
    assert!(usage.stdout.contains("--template"), "{usage}");
    if !usage.stdout.contains("ref-format") {
        // The test harness would capture `eprintln!`, and hide it for a test that passes.
        let notice = format!("SKIPPED repositories::reftable: {} lacks it\n", probe.git("version"));
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
        return;
    }
    let repo = Repo::empty(&["--ref-format=reftable"]).with("sick").committed();
    assert!(repo.path(".git/reftable").is_dir());
    round_trip(&repo);
}

#[test]
fn detached_head() {
    let repo = Repo::sick();
    let main = repo.head();
    repo.git("switch -q --detach");
    round_trip(&repo);
    assert_eq!(repo.git("rev-parse main"), main);
}

#[test]
fn split_index_and_sparse_checkout() {
    let repo = Repo::sick();
    repo.git("update-index --split-index");
    round_trip(&repo);
    repo.write("far/away.txt", "x");
    repo.commit("Add a folder");
    repo.git("sparse-checkout set --cone --sparse-index .gald3r");
    round_trip(&repo);
    repo.git("sparse-checkout set far");
    repo.refuses("--apply", &["sparse checkout", "git sparse-checkout add .gald3r"]);
}

#[test]
fn unborn_head() {
    let repo = Repo::empty(&[]).with("sick");
    let before = repo.state();
    repo.json("--apply");
    assert_eq!(repo.findings("check"), ["phantom 5"]);
    repo.json("undo");
    assert!(repo.state() == before);
    repo.git("add -A");
    repo.refuses("--apply", &["--no-commit"]);
    repo.refuses("check --rev HEAD", &["not a commit"]);
}

#[test]
fn a_subfolder_and_git_dash_c() {
    let repo = Repo::sick();
    let inside = repo.at(repo.path(".gald3r/tasks"));
    assert_eq!(inside.json("check --board .."), repo.json("check"));
    inside.refuses("check --board ../../..", &["not inside"]);
    inside.json("");
    let args = ["-C", "lighthouse/.gald3r", "-c", "user.useConfigOnly=true", "medic", "apply"];
    assert_eq!(Ran::of(repo.at(repo.beside("")).command("git").args(args)).status, Some(0));
    assert_eq!(repo.findings("check --rev HEAD"), ["phantom 5"]);
}

#[test]
fn each_linked_worktree_has_its_own_latest() {
    let repo = Repo::sick();
    repo.git("worktree add -q ../other");
    let other = repo.at(repo.beside("other"));
    repo.json("--apply --only expired-claim");
    repo.json("");
    other.refuses("apply", &["no proposal in this worktree"]);
    other.refuses("undo", &["no run to undo in this worktree"]);
    let main = repo.head();
    round_trip(&other);
    assert_eq!(
        column(&repo.json("log")["runs"], "worktree"),
        ["worktrees/other", "worktrees/other", "main"]
    );
    assert_eq!(repo.head(), main);
}

#[test]
fn autocrlf_keeps_crlf_in_the_worktree_and_lf_in_commits() {
    let repo = Repo::sick();
    repo.git("config core.autocrlf true");
    repo.remove(".gald3r");
    repo.git("checkout -- .");
    round_trip(&repo);
    repo.json("--apply");
    assert_eq!(repo.read(TASKS).matches('\n').count(), repo.read(TASKS).matches("\r\n").count());
    assert!(!repo.git(&format!("show HEAD:{TASKS}")).contains('\r'));
}

#[test]
fn a_clean_filter_guards_the_backup_too() {
    let repo = Repo::empty(&[]).with("sick");
    repo.write(".gitattributes", "task003* filter=rot\n");
    // A relative command is found only from the real worktree.
    repo.write("rot", "#!/bin/sh\ntr a-z n-za-m\n");
    repo.make_executable("rot");
    for direction in ["clean", "smudge"] {
        repo.git_with(&["config", &format!("filter.rot.{direction}"), "./rot"]);
    }
    let repo = repo.committed();
    let before = repo.read(TASK_3);
    repo.json("--apply");
    assert!(!repo.git("cat-file --batch-all-objects --batch").contains("when the lamp burned"));
    repo.json("undo");
    assert_eq!((repo.read(TASK_3), repo.status()), (before, String::new()));
}

#[test]
fn commits_are_signed_if_git_would_sign() {
    let repo = Repo::sick();
    let key = repo.beside("key");
    repo.git("config gpg.format ssh");
    repo.git("config commit.gpgSign true");
    repo.git(&format!("config user.signingKey {}", key.display()));
    repo.refuses("--apply", &["could not make the commit"]);

    assert_eq!(
        Ran::of(repo.command("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(&key))
            .status,
        Some(0)
    );
    repo.write("../signers", format!("test@example.com {}", repo.read("../key.pub")));
    repo.git(&format!("config gpg.ssh.allowedSignersFile {}", repo.beside("signers").display()));
    repo.json("--apply");
    repo.json("undo");
    assert_eq!(repo.git("log -5 --format=%G?"), "G\nG\nG\nG\nG");
}

#[test]
fn the_three_sources_are_told_apart() {
    let repo = Repo::healthy();
    repo.append(TASKS, "- [📋] **Task 005**: Staged\n");
    repo.git("add -A");
    repo.edit(TASKS, "Task 005**: Staged", "Task 010**: Unstaged");
    assert_eq!(repo.findings("check --rev HEAD"), [""; 0]);
    assert_eq!(repo.findings("check --staged"), ["phantom 5"]);
    assert_eq!(repo.findings("check"), ["phantom 10"]);
}

#[test]
fn a_bare_repository_can_be_checked_by_revision() {
    let repo = Repo::sick();
    repo.git("clone -q --bare . ../bare.git");
    let bare = repo.at(repo.beside("bare.git"));
    assert_eq!(bare.findings("check --rev main"), repo.findings("check"));
    assert!(bare.medic("check").stderr.contains("--rev HEAD"));
}

#[test]
fn outside_a_repository_it_says_so() {
    let repo = Repo::empty(&[]);
    let outside = repo.at(repo.home());
    let ran =
        Ran::of(outside.medic_command("check").env("GIT_CEILING_DIRECTORIES", repo.beside("")));
    assert!(ran.status == Some(2) && ran.stderr.contains("git medic demo"), "{ran:#?}");
    assert_eq!(text(&outside.json("explain phantom")["severity"]), "error");
}

#[test]
fn a_replaced_object_is_read_as_it_is_stored() {
    let repo = Repo::healthy();
    let healthy = repo.head();
    repo.append(crate::support::TASKS, "- [📋] **Task 005**: Gone\n");
    repo.commit("Drift");
    repo.git(&format!("replace HEAD {healthy}"));
    assert_eq!(repo.findings("check --rev HEAD"), ["phantom 5"]);
}

#[test]
fn no_folder_is_made_beside_one_that_differs_in_case() {
    let repo = Repo::healthy();
    repo.git("mv .gald3r/tasks .gald3r/Tasks");
    repo.commit("Capital");
    let finding = repo.finding("missing-folder");
    assert!(finding["withheld"].to_string().contains("letter case"), "{finding}");
}

#[test]
#[cfg(unix)]
fn a_shared_repository_stays_writable_for_the_group() {
    let repo = Repo::sick();
    repo.git("config core.sharedRepository group");
    for command in ["", "apply", "undo"] {
        repo.json(command);
    }
    let own = repo.everything().into_keys().filter(|path| path.starts_with(".git/medic/"));
    // Objects are never written again, and a stage's files are the worktree's own.
    for path in own.filter(|path| {
        path.ends_with('/') || !(path.contains("/objects/") || path.contains("/stages/"))
    }) {
        let mode = repo.mode(&path);
        assert_eq!(mode & 0o060, 0o060, "{path}");
    }
}
