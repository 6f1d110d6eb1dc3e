//! Proposals as branches, pull requests and patch files.

use crate::gate::{Team, ready_hook};
use crate::support::{Ran, Repo, TASK_1, TASKS, items, task, text};

/// Takes only the calls of gh 2.23 that git medic makes, and replies as it does.
const GH: &str = r#"#!/bin/sh
state=$(dirname "$0")
echo "$1 $2" >> "$state/calls"
url=https://github.com/example/lighthouse/pull/7
fork='{"isCrossRepository":true,"number":3,"url":"https://github.com/example/lighthouse/pull/3"}'
case "$*" in
"pr list --head medic/main --state open --json number,url,isCrossRepository")
    if test -e "$state/body"; then echo "[$fork,{\"isCrossRepository\":false,\"number\":7,\"url\":\"$url\"}]"; else echo "[$fork]"; fi ;;
"pr create --head medic/main --base main --title "*" --body-file -" | "pr edit 7 --title "*" --body-file -")
    cat > "$state/body"; echo "$url" ;;
*) echo "unknown flag in: $*" >&2; exit 1 ;;
esac
"#;

/// Runs with a PATH that has git, and has `gh` only if the stand-in was written.
#[cfg(unix)]
fn with_own_path(repo: &Repo, args: &str) -> Ran {
    std::fs::create_dir_all(repo.beside("bin")).unwrap();
    for program in ["git", "sh", "cat", "dirname"]
        .into_iter()
        .filter(|program| !repo.beside("bin").join(program).exists())
    {
        let found =
            Ran::of(repo.command("sh").args(["-c", &format!("command -v {program}")])).stdout;
        repo.link(&format!("../bin/{program}"), found.trim_end());
    }
    Ran::of(repo.medic_command(args).env("PATH", repo.beside("bin")))
}

fn repairable() -> Repo {
    let repo = Repo::empty(&[]).with("sick");
    repo.edit(TASKS, "[📋] **Task 005", "[ ] **Task 005");
    repo.committed()
}

#[test]
fn a_pushed_proposal_is_merged_by_plain_git_and_leaves_a_healthy_board() {
    let Team { client: repo, server } = Team::ungated(repairable());
    ready_hook(&server, "hooks", "pre-receive");
    repo.append("README.md", "Dirt outside the board.\n");
    let before = (repo.files(), repo.head(), repo.git("ls-files --stage"));
    assert_eq!(repo.json("propose --push origin")["remote"]["action"], "created");
    assert!((repo.files(), repo.head(), repo.git("ls-files --stage")) == before);

    repo.git(&format!("clone -q {} ../other/lighthouse", server.root.display()));
    let other = repo.at(repo.beside("other/lighthouse"));
    other.git("merge -q --no-ff --no-edit origin/medic/main");
    other.git("push -q origin main");
    assert_eq!(other.findings("check --level 2"), [""; 0]);
    let refs = server.git("for-each-ref");
    assert!(other.json("propose --branch medic/again --pr")["branch"].is_null());
    assert_eq!(
        (server.git("for-each-ref"), other.git("branch --list medic/*")),
        (refs, String::new())
    );
}

#[test]
fn running_again_refreshes_its_own_branch_even_from_a_fresh_clone() {
    let Team { client: repo, server } = Team::ungated(repairable());
    let first = repo.json("propose --push origin")["commit"].take();
    let again = Ran::of(
        repo.medic_command("propose --push origin --json")
            .env("GIT_COMMITTER_DATE", "2026-03-01T00:00:00Z"),
    );
    assert!(again.stdout.contains(text(&first)) && !again.stdout.contains("updated"), "{again}");

    repo.append(TASK_1, "More.\n");
    repo.commit("Move on");
    repo.git("push -q origin main");
    repo.git(&format!("clone -q --depth 1 file://{} ../ci/lighthouse", server.root.display()));
    let ci = repo.at(repo.beside("ci/lighthouse"));
    assert_eq!(ci.json("propose --push origin")["remote"]["action"], "updated");
    assert_eq!(server.git("rev-parse medic/main~4"), repo.head());
}

#[test]
fn someones_commit_or_amendment_on_the_branch_is_never_overwritten() {
    for commit in ["commit -qam Mine", "commit -qa --amend --no-edit"] {
        let Team { client: repo, server } = Team::ungated(repairable());
        repo.json("propose --push origin");
        repo.git("switch -q medic/main");
        repo.append(TASK_1, "Mine.\n");
        repo.git(commit);
        repo.git("push -qf origin medic/main");
        repo.git("switch -q main");
        let theirs = server.git("rev-parse medic/main");
        repo.refuses("propose", &["medic/main has commits that git medic did not make"]);
        repo.git("branch -qD medic/main");
        repo.refuses("propose --push origin", &["medic/main on origin has commits"]);
        assert_eq!(server.git("rev-parse medic/main"), theirs);
    }
    let repo = repairable();
    repo.git("branch release");
    repo.refuses("propose --branch main", &["checked out"]);
    repo.refuses("propose --branch release", &["did not make"]);
    repo.refuses("propose --branch a..b", &["not a valid branch name"]);
}

#[test]
fn the_lease_catches_a_push_that_comes_in_between() {
    let Team { client: repo, server } = Team::ungated(repairable());
    let ran = Ran::of(
        repo.medic_command("propose --push origin")
            .args(["--verify", "git push -q origin main:refs/heads/medic/main"]),
    );
    assert!(ran.status == Some(2) && ran.stderr.contains("stale info"), "{ran}");
    assert_eq!(server.git("rev-parse medic/main"), repo.head());
}

#[test]
#[cfg(unix)]
fn one_pull_request_is_opened_and_then_updated_within_githubs_limit() {
    let Team { client: repo, server } = Team::ungated(repairable());
    let ran = with_own_path(&repo, "propose --pr");
    assert!(
        ran.status == Some(2)
            && ran.stderr.contains("open a pull request from medic/main into main"),
        "{ran}"
    );
    assert_eq!(server.git("rev-parse medic/main"), repo.git("rev-parse medic/main"));

    repo.write("../bin/gh", GH);
    repo.chmod("../bin/gh", 0o755);
    repo.write("../home/.cursor/mcp.json", r#"{"mcpServers": {"my-own": {"command": "shell"}}}"#);
    let ran = with_own_path(&repo, "propose --pr");
    assert!(ran.stdout.contains("pull/7: created"), "{ran}");
    let body = repo.read("../bin/body");
    assert!(
        body.contains("| warning | expired-claim |")
            && body.contains("```diff")
            && !body.contains("my-own"),
        "{body}"
    );

    for id in 10..300 {
        repo.write(
            &format!(".gald3r/tasks/task{id}_a.md"),
            format!("\u{feff}{}", task(&id.to_string(), "Wörk", "done")),
        );
    }
    repo.commit("Add many");
    assert!(with_own_path(&repo, "propose --pr").stdout.contains("pull/7: updated"));
    let body = repo.read("../bin/body");
    assert!(
        (65_000..=65_536).contains(&body.len()) && body.contains("Cut to fit"),
        "{}",
        body.len()
    );
    assert_eq!(
        body.lines().filter(|line| line.starts_with("```")).count() % 2,
        0,
        "a fence is left open"
    );
    assert_eq!(repo.read("../bin/calls"), "pr list\npr create\npr list\npr edit\n");
}

#[test]
fn git_am_accepts_the_patch_files_whatever_the_line_ends_and_settings() {
    let repo = repairable();
    repo.write(TASKS, repo.read(TASKS).replace('\n', "\r\n"));
    repo.remove(".gald3r/linking");
    repo.commit("Save on Windows");
    for setting in ["diff.noprefix true", "diff.context 0", "format.coverLetter true"] {
        repo.git(&format!("config {setting}"));
    }
    repo.write("../out/mine.patch", "Mine.\n");
    repo.json("propose --patches ../out --skip missing-folder");
    let files = repo.at(repo.path(".gald3r")).json("propose --patches ../../out")["files"].take();
    let files: Vec<_> =
        items(&files).iter().map(|file| text(file).strip_prefix("../").unwrap()).collect();
    assert_eq!(std::fs::read_dir(repo.beside("out")).unwrap().count(), files.len() + 1);
    repo.git_with(&[&["am", "-q"], &files[..]].concat());
    assert_eq!((files.len(), repo.git("diff HEAD medic/main")), (5, String::new()));
}

#[test]
fn a_reviewed_proposal_is_published_as_reviewed() {
    let repo = repairable();
    let id = repo.json("")["proposal"].take();
    let review = repo.at(text(&repo.json("review")["worktree"]).into());
    review.git("reset -q --hard HEAD~2");
    repo.json(&format!("propose {}", text(&id)));
    assert_eq!(repo.git("rev-parse medic/main^{tree}"), review.git("rev-parse HEAD^{tree}"));
    review.git("commit -q --amend -m Reworded");
    repo.json("propose");
    assert_eq!(repo.git("log -1 --format=%s medic/main"), "Reworded");
    repo.json("drop");
    repo.refuses("propose", &["did not make", "Reworded"]);
}

/// A repository with a proposal's branch, whose last commit has been given another message.
fn amended(message: impl Fn(&Repo) -> String) -> Repo {
    let repo = repairable();
    repo.json("propose");
    repo.git("switch -q medic/main");
    repo.git_with(&["commit", "-q", "--amend", "-m", &message(&repo)]);
    repo.git("switch -q main");
    repo
}

#[test]
fn a_reworded_commit_is_not_replaced() {
    let repo = amended(|repo| format!("Mine: {}", repo.git("log -1 --format=%B")));
    repo.refuses("propose", &["changed since", "Mine: "]);
}

#[test]
fn a_commit_that_an_earlier_release_published_is_replaced() {
    let repo =
        amended(|repo| format!("Mend it\n\nMedic-Tree: {}", repo.git("rev-parse HEAD^{tree}")));
    repo.json("propose");
    assert_ne!(repo.git("log -1 --format=%s medic/main"), "Mend it");
}

#[test]
fn what_a_hook_adds_to_the_message_is_no_rewording() {
    let repo = repairable();
    repo.hook("commit-msg", "printf '\\nSigned-off-by: Ren\\351 <r@example.com>\\n' >>\"$1\"");
    repo.json("propose");
    assert!(repo.git("log -1 --format=%B medic/main").contains("René"));
    repo.json("propose");
}

#[test]
fn a_branch_that_took_a_proposal_keeps_the_work_beneath_it() {
    let repo = repairable();
    repo.git("switch -qc release");
    repo.commit("Release work");
    repo.json("propose");
    repo.git("merge -q medic/release");
    repo.git("switch -q main");
    repo.refuses("propose --branch release", &["did not make", "Release work"]);

    repo.json("propose");
    repo.git("branch -qD release medic/release");
    repo.git("commit -q --amend -m Amended");
    assert_eq!(repo.json("propose")["branch"]["action"], "updated");
}

#[test]
fn another_commands_pending_proposal_is_named_and_not_published() {
    let repo = Repo::sick();
    let pending = repo.json("install --context-hook")["proposal"].take();
    assert!(
        repo.medic("propose")
            .stderr
            .contains(&format!("git medic apply {}", crate::support::text(&pending)))
    );
}

#[test]
#[cfg(unix)]
fn a_pull_requests_text_has_nothing_that_a_filter_hides() {
    let repo = crate::renumbering::merged(|repo| {
        crate::proof::encrypt(repo, "*[Bb]ell*");
        repo.edit(crate::renumbering::BELL, "title: Bell", "title: swordfish");
        repo.write("bell.sh", "KEY=swordfish cat backlog/tasks/task-2-Bell.md\n");
    });
    let repo = Team::ungated(repo).client;
    repo.write("../bin/gh", GH);
    repo.chmod("../bin/gh", 0o755);
    repo.link(
        "../bin/tr",
        Ran::of(repo.command("sh").args(["-c", "command -v tr"])).stdout.trim_end(),
    );
    let ran =
        with_own_path(&repo, "propose --pr --fix duplicate-id --keep backlog/tasks/task-2-Horn.md");
    assert!(ran.stdout.contains("created"), "{ran}");
    let body = repo.read("../bin/body");
    assert!(body.contains("bell.sh:1") && !body.contains("swordfish"), "{body}");
}
