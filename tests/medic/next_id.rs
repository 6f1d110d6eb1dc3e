//! Free ids, and their reservation.

use std::collections::BTreeSet;
use std::process::Stdio;

use crate::speckit::feature;
use crate::support::{Repo, TASKS, column, items, task};

fn next(repo: &Repo, options: &str) -> String {
    let ran = repo.medic(format!("next-id {options}").trim());
    assert_eq!(ran.status, Some(0), "{ran}");
    ran.stdout.trim().into()
}

/// Starts them all before it waits for any.
fn race(callers: &[&Repo], options: &str) -> BTreeSet<String> {
    let start = |repo: &&Repo| {
        repo.medic_command(&format!("next-id {options}")).stdout(Stdio::piped()).spawn().unwrap()
    };
    let children: Vec<_> = callers.iter().map(start).collect();
    let outputs = children.into_iter().map(|child| child.wait_with_output().unwrap());
    outputs.map(|output| String::from_utf8(output.stdout).unwrap().trim().to_owned()).collect()
}

#[test]
fn each_board_spells_it_in_its_own_way() {
    let repo = Repo::healthy();
    assert_eq!(
        ["", "--kind bug", "--kind feature"].map(|kind| next(&repo, kind)),
        ["5", "BUG-002", "feat-002"]
    );
    repo.refuses("next-id --kind phase", &["bug, feature, task"]);
    let repo = Repo::backlog();
    assert_eq!(
        ["", "--kind draft", "--kind doc"].map(|kind| next(&repo, kind)),
        ["LAMP-4", "draft-2", "doc-1"]
    );
    assert_eq!([Repo::speckit(), Repo::gsd()].map(|repo| next(&repo, "")), ["003", "04"]);
}

#[test]
fn it_is_free_in_history_on_branches_and_in_worktrees() {
    let repo = Repo::healthy();
    repo.write(".gald3r/tasks/task004_gone.md", task("4", "Gone", "pending"));
    repo.commit("Add one");
    repo.git("rm -q .gald3r/tasks/task004_gone.md");
    repo.commit("Delete it");
    assert_eq!(next(&repo, ""), "5");
    repo.git("switch -qc topic");
    repo.append(TASKS, "- [ ] **Task 007**: Planned\n");
    repo.commit("Plan one");
    repo.git("switch -q main");
    assert_eq!(next(&repo, ""), "8");
    repo.git("worktree add -q --detach ../other");
    repo.write("../other/.gald3r/tasks/task011_new.md", task("11", "New", "pending"));
    let before = repo.everything();
    assert_eq!(next(&repo, ""), "12");
    assert!(repo.everything() == before);

    let repo = Repo::speckit();
    repo.git("branch 009-not-yet-written");
    assert_eq!(next(&repo, ""), "010");
}

#[test]
fn eight_callers_get_eight_ids() {
    let repo = Repo::backlog();
    repo.git("worktree add -q --detach ../other");
    let other = repo.at(repo.beside("other"));
    assert_eq!(
        race(&[&repo, &other].repeat(4), "--reserve"),
        (4..12).map(|n| format!("LAMP-{n}")).collect()
    );
    assert_eq!(repo.status(), "");
}

#[test]
fn eight_clones_get_eight_ids_from_one_remote() {
    let repo = Repo::backlog();
    repo.git("clone -q --bare . ../server.git");
    let clone = |n| {
        repo.git(&format!("clone -q ../server.git ../clone{n}"));
        repo.at(repo.beside(&format!("clone{n}")))
    };
    let clones: Vec<_> = (0..8).map(clone).collect();
    assert_eq!(
        race(&Vec::from_iter(&clones), "--reserve --remote origin"),
        (4..12).map(|n| format!("LAMP-{n}")).collect()
    );

    let pruned = |options| {
        items(&repo.json(&format!("next-id --remote ../server.git --prune{options}"))["pruned"])
            .len()
    };
    assert_eq!([pruned(""), pruned("=0"), pruned("=0")], [0, 8, 0]);
}

#[test]
fn a_remote_that_cannot_hold_it_is_an_error() {
    let repo = Repo::backlog();
    repo.git("remote add origin ../server.git");
    repo.refuses("next-id --reserve --remote origin", &["cannot reach the remote origin"]);
    repo.git("clone -q --bare . ../server.git");
    repo.write("../server.git/hooks/pre-receive", "#!/bin/sh\nexit 1\n");
    repo.make_executable("../server.git/hooks/pre-receive");
    repo.refuses("next-id --reserve --remote origin", &["origin did not take"]);
    assert_eq!(next(&repo, ""), "LAMP-4");
}

#[test]
fn a_renumbering_passes_over_reserved_ids_until_they_are_pruned() {
    let repo = Repo::speckit();
    assert_eq!(next(&repo, "--reserve"), "003");
    assert_eq!(
        repo.git("for-each-ref --format=%(refname) refs/medic"),
        "refs/medic/ids/v1/specs/feature/3"
    );
    feature(&repo, "002-storm-horn", "");
    repo.commit("Add the horn");
    let new_id = || {
        column(&repo.json("-n --fix duplicate-id")["patches"][0]["renumbered"], "new_id").concat()
    };
    assert_eq!(new_id(), "4");
    repo.json("next-id --prune --now 2026-06-01");
    assert_eq!(new_id(), "3");
}

#[test]
fn a_remote_is_asked_for_branches_that_were_never_fetched() {
    let repo = Repo::speckit();
    repo.git("clone -q . ../clone");
    feature(&repo, "003-storm-horn", "");
    repo.commit("Add the horn");
    let clone = repo.at(repo.beside("clone"));
    let refs = clone.git("for-each-ref");
    assert_eq!([next(&clone, ""), next(&clone, "--remote origin")], ["003", "004"]);
    repo.git("branch 009-new");
    assert_eq!(next(&clone, "--remote origin"), "010");
    assert_eq!(clone.git("for-each-ref"), refs);
}

#[test]
fn a_branch_takes_a_number_that_is_near_the_features() {
    let repo = Repo::speckit();
    feature(&repo, "100-storm-horn", "");
    for branch in ["101-next", "0815-hotfix", "4711-issue"] {
        repo.git(&format!("branch {branch}"));
    }
    assert_eq!(next(&repo, ""), "102");
}
