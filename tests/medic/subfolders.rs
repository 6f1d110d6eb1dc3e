//! Boards below the repository's root.

use crate::backlog::DAWN;
use crate::support::{Ran, Repo, column};

/// A Backlog.md board in apps/web, and gald3r ones in apps/api and in a fixture.
fn monorepo() -> Repo {
    let repo = Repo::empty(&[]);
    for (folder, fixture) in
        [("apps/web", "backlog"), ("apps/api", "healthy"), ("tests/fixture", "sick")]
    {
        repo.at(repo.path(folder)).with(fixture);
    }
    repo.write("apps/web/src/main.ts", "");
    repo.committed()
}

fn boards(repo: &Repo, args: &str) -> Vec<String> {
    column(&repo.json(&format!("check {args}"))["boards"], "path")
        .into_iter()
        .map(Into::into)
        .collect()
}

#[test]
fn those_between_here_and_the_root_are_found_and_no_others() {
    let repo = monorepo();
    repo.refuses(
        "check",
        &["no board", "git config --add medic.board apps/web/backlog", "tests/fixture/.gald3r"],
    );
    repo.refuses("check --board apps", &["no board"]);
    assert_eq!(boards(&repo, "--board apps/web"), ["apps/web/backlog"]);
    let inside = repo.at(repo.path("apps/web/src"));
    assert_eq!(boards(&inside, ""), ["apps/web/backlog"]);

    let repo = repo.with("healthy").committed();
    assert_eq!(boards(&repo, ""), [".gald3r"]);
    assert_eq!(boards(&inside, "--rev HEAD"), [".gald3r", "apps/web/backlog"]);

    // A proposal remembers where it was made.
    repo.edit(&format!("apps/web/{DAWN}"), "To Do", "Todo");
    repo.commit("Drift");
    inside.json("");
    assert_eq!(column(&repo.json("apply")["run"]["patches"], "rule"), ["unknown-status"]);
}

#[test]
fn several_are_named_by_repeating_or_by_a_glob() {
    let (repo, both) = (monorepo(), ["apps/api/.gald3r", "apps/web/backlog"]);
    for named in
        ["--board apps/api/.gald3r --board apps/web/backlog", "--board apps/*", "--board apps/*/*"]
    {
        for source in ["", "--staged", "--rev HEAD"] {
            assert_eq!(boards(&repo, &format!("{named} {source}")), both, "{named} {source}");
        }
    }
    assert_eq!(boards(&repo, "--board **/backlog"), both[1..]);
    repo.refuses("check --board apps/web/backlog --board libs/*", &["looked for libs/*"]);

    repo.write(".gitmedic", "[medic]\n\tboard = apps/api/.gald3r\n\tboard = apps/*/backlog\n");
    assert_eq!(boards(&repo, ""), both);
    repo.git("config medic.board apps/web/backlog");
    assert_eq!(boards(&repo, ""), both[1..]);
}

#[test]
fn install_warns_of_a_hook_that_guards_nothing() {
    let repo = monorepo();
    let install = || repo.at(repo.path("apps/web")).medic("install --hook pre-commit").stderr;
    assert!(install().contains("guard nothing"));
    repo.git("config medic.board apps/*");
    repo.git("config medic.level 2");
    assert!(!install().contains("guard nothing"));
    repo.edit(&format!("apps/web/{DAWN}"), "LAMP-1", "LAMP-9");
    assert_eq!(Ran::of(repo.command("git").args(["commit", "-qam", "Break"])).status, Some(1));
}

#[test]
fn a_moved_board_keeps_its_past() {
    let repo = Repo::empty(&[]).with("backlog");
    repo.edit(DAWN, "LAMP-1", "LAMP-9");
    repo.edit(DAWN, "created_date", "started");
    repo.commit_on("2026-01-05");
    repo.json("install --hook pre-commit");
    repo.write("apps/web/keep", "");
    repo.git("mv backlog apps/web/backlog");
    repo.write(".gitmedic", "[medic]\n\tboard = apps/web/backlog\n");
    repo.commit("Move");
    assert_eq!(repo.findings("check --level 2 --since HEAD^"), [""; 0]);

    repo.json("--apply");
    assert!(repo.read(&format!("apps/web/{DAWN}")).contains("created_date: 2026-01-05"));
    repo.edit(&format!("apps/web/{DAWN}"), "LAMP-9", "LAMP-8");
    assert_eq!(repo.findings("check --level 2 --since HEAD~2"), ["missing-dependency lamp-2"]);
}

#[test]
fn install_names_a_board_that_its_hook_will_not_guard() {
    let repo = monorepo().with("healthy").committed();
    let ran = repo.at(repo.path("apps/web/src")).medic("install --hook pre-commit");
    assert!(ran.stderr.contains("will not guard apps/web/backlog"), "{ran}");
}
