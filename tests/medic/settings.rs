//! Which source may set what, and which wins.

use crate::support::{Ran, Repo, TASK_2, TASK_3, TASKS, items};

#[test]
fn the_nearer_source_wins() {
    let repo = Repo::sick();
    let severity = || repo.finding("phantom")["severity"].take();
    repo.git("config --global medic.phantom.severity note");
    assert_eq!(severity(), "note");
    repo.write(".gitmedic", "[medic \"phantom\"]\nseverity = warning\n[medic]\nfailOn = warning\n");
    assert_eq!(severity(), "warning");
    assert_eq!(repo.medic("check --only phantom").status, Some(1));
    assert_eq!(repo.medic("check --only phantom --fail-on error").status, Some(0));
    repo.git("config medic.phantom.severity error");
    assert_eq!(severity(), "error");
    let ran = Ran::of(repo.command("git").args(["-c", "medic.failOn=never", "medic", "check"]));
    assert_eq!(ran.status, Some(0));
}

#[test]
fn a_rule_that_is_off_is_listed_as_not_checked_and_fixes_nothing() {
    let repo = Repo::sick();
    repo.git("config medic.orphan.severity off");
    let report = repo.json("--dry-run");
    let mentions = |key: &str| items(&report[key]).iter().any(|entry| entry["rule"] == "orphan");
    assert_eq!(["findings", "patches", "not_checked"].map(mentions), [false, false, true]);
}

#[test]
fn auto_apply_needs_your_own_config_and_a_clean_tree() {
    let repo = Repo::sick();
    repo.write("included", "[medic]\nautoApply = true\n");
    repo.write(".gitmedic", "[medic]\nautoApply = true\n[include]\npath = included\n");
    let repo = repo.committed();
    let head = repo.head();
    assert!(repo.medic("").stderr.contains("medic.autoapply in .gitmedic is ignored"));

    repo.git("config medic.autoApply true");
    repo.json("--dry-run");
    repo.json("--no-apply");
    repo.append("README.md", "dirt");
    assert!(repo.json("")["proposal"].is_string());
    assert_eq!(repo.head(), head);
    repo.git("checkout README.md");
    assert!(repo.json("")["run"].is_object());
}

#[test]
fn a_bad_setting_names_its_file() {
    let repo = Repo::healthy();
    for (content, words) in [
        ("[medic]\nfailOn = often\n", "error, warning, note or never"),
        ("[medic]\nboard = ../elsewhere\n", "a folder in the repository"),
        ("[medic\n", "line 1"),
    ] {
        repo.write(".gitmedic", content);
        repo.refuses("check", &[".gitmedic", words]);
    }
}

#[test]
fn a_level_that_does_not_exist_yet_does_not_pass() {
    Repo::healthy().refuses("check --level 5", &["1..=4"]);
}

#[test]
fn a_record_can_waive_a_rule_for_itself_alone() {
    let repo = Repo::healthy();
    repo.edit(TASKS, "[🔄] **", "[📋] **");
    repo.edit(TASK_3, "status: pending", "status: paused\nmedic_ignore: [status-mismatch]");
    assert_eq!(repo.findings("check"), ["status-mismatch 2"]);
    repo.edit(TASK_2, "type:", "medic_ignore: bom, status-mismatch\ntype:");
    assert_eq!(repo.findings("check"), [""; 0]);
}
