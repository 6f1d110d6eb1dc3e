//! Walks every rule that the binary lists.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::cases::{CASES, Case};
use crate::support::{Repo, column, items, text};
use crate::{backlog, diagnosis, ecosystem, surgery};

const LEVEL: &str = "--level 4 --platform claude";

#[test]
fn every_rule_is_explained_fires_stays_quiet_converges_and_is_undone() {
    let cases: Vec<_> = [CASES, backlog::CASES, diagnosis::CASES, surgery::CASES, ecosystem::CASES]
        .into_iter()
        .flatten()
        .collect();
    let catalogue = Repo::empty(&[]).json("rules");
    let mut names: BTreeSet<_> = column(&catalogue["rules"], "name").into_iter().collect();
    assert_eq!(names.len(), items(&catalogue["rules"]).len(), "a name is used twice");
    // A companion's rules are tested with its commands.
    for rule in items(&catalogue["rules"]).iter().filter(|rule| rule["level"] == 0) {
        names.remove(text(&rule["name"]));
    }
    assert_eq!(names, cases.iter().map(|case| case.rule).collect(), "each rule needs a case");

    std::thread::scope(|scope| {
        for half in cases.chunks(cases.len().div_ceil(2)) {
            scope.spawn(|| half.iter().copied().for_each(walk));
        }
    });
}

fn walk(case: &Case) {
    let rule = case.rule;
    let repo = Repo::healthy();
    let explained = repo.json(&format!("explain {rule}"));
    for key in ["summary", "explanation", "example"] {
        assert!(text(&explained[key]).len() > 10, "{rule} has no {key}");
    }

    (case.quiet)(&repo);
    assert_eq!(
        repo.findings(&format!("check {LEVEL} --only {rule}")),
        [""; 0],
        "{rule} fires on its near miss"
    );

    let repo = Repo::healthy();
    (case.fires)(&repo);
    repo.commit("Drift");
    let found = repo.json(&format!("check {LEVEL} --only {rule}"))["findings"].take();
    assert!(!items(&found).is_empty(), "{rule} does not fire");
    assert_eq!(found[0]["fix"], explained["fix"], "{rule} offers another fix than it declares");
    // A commit has no folder name to compare with, and no folders beside it.
    if rule != "project-name" && !rule.contains("member") {
        assert_eq!(
            repo.json(&format!("check {LEVEL} --only {rule} --rev HEAD"))["findings"],
            found,
            "{rule} on a commit"
        );
        assert_eq!(
            repo.json(&format!("check {LEVEL} --only {rule} --staged"))["findings"],
            found,
            "{rule} on the index"
        );
    }
    if explained["fix"] != Value::Null {
        fix_and_undo(&repo, rule);
    }
}

fn fix_and_undo(repo: &Repo, rule: &str) {
    let (files, tree) = (repo.files(), repo.git("rev-parse HEAD^{tree}"));
    let options = format!("{LEVEL} --fix {rule} --no-report-files");
    let applied = repo.json(&format!("--apply {options}"));
    let patches = column(&applied["patches"], "rule");
    assert!(patches.contains(&rule), "{rule} made no patch");
    assert_eq!(
        patches.iter().collect::<BTreeSet<_>>().len(),
        patches.len(),
        "{rule}: a rule has two commits"
    );
    assert!(repo.files() != files, "{rule} changed nothing");
    assert_eq!(repo.status(), "", "{rule} left dirt");
    // A comment only points at what a person has to do.
    assert_eq!(
        column(&applied["remaining"], "rule").contains(&rule),
        ["missing-field", "interface-mismatch"].contains(&rule),
        "{rule} remains"
    );
    assert_eq!(
        repo.json(&format!("--dry-run {options}"))["patches"],
        Value::Array(Vec::new()),
        "{rule} does not converge"
    );

    repo.json("undo");
    assert!(repo.files() == files, "{rule} is not undone byte for byte");
    assert_eq!((repo.git("rev-parse HEAD^{tree}"), repo.status()), (tree, String::new()), "{rule}");
}

#[test]
fn the_healthy_fixture_has_no_finding() {
    assert_eq!(Repo::healthy().findings("check --level 4"), [""; 0]);
}
