//! What the tools around us write, and what they expect.

use crate::support::{Ran, Repo, column, items, text};

fn phase(repo: &Repo, board: &str, folder: &str, number: u32, waits_for: u32) {
    let roadmap = format!("{board}/ROADMAP.md");
    let earlier = std::fs::read_to_string(repo.path(&roadmap)).unwrap_or_default();
    let name = folder.rsplit('-').next().unwrap();
    repo.write(
        &roadmap,
        format!("{earlier}\n### Phase {number}: {name}\n\n**Depends on:** Phase {waits_for}\n"),
    );
    repo.write(&format!("{board}/phases/{folder}/.gitkeep"), "");
}

#[test]
fn what_gsd_writes_is_at_most_a_warning() {
    let repo = Repo::empty(&[]);
    for (folder, number, waits_for) in
        [("ck-01-lamp", 1, 0), ("MY_APP-03-horn", 3, 2), ("04-bell", 4, 4), ("09-mast", 9, 7)]
    {
        phase(&repo, ".planning", folder, number, waits_for);
    }
    let report = repo.json("check --only missing-dependency");
    assert_eq!(column(&report["findings"], "id"), ["9", "1", "3", "4"]);
    assert_eq!(column(&report["findings"], "severity"), ["error", "warning", "warning", "warning"]);
    assert!(!report["not_checked"].to_string().contains("no phase number"));
}

#[test]
fn a_project_folder_is_a_board_unless_it_lies_beside_a_roadmap() {
    let repo = Repo::empty(&[]);
    phase(&repo, ".planning/web", "01-lamp", 1, 0);
    assert_eq!(column(&repo.json("check")["boards"], "path"), [".planning/web"]);
    phase(&repo, ".planning", "01-horn", 1, 0);
    assert_eq!(column(&repo.json("check")["boards"], "path"), [".planning"]);
}

#[test]
fn a_promoted_drafts_old_id_is_a_warning() {
    let repo = Repo::backlog();
    repo.edit(crate::backlog::DAWN, "LAMP-1", "DRAFT-7");
    assert_eq!(repo.finding("missing-dependency")["severity"], "warning");
}

#[test]
fn a_spec_kit_project_has_a_board_before_its_first_feature() {
    let repo = Repo::empty(&[]);
    repo.write(".specify/init-options.json", "{}");
    repo.commit("Set up");
    assert_eq!(
        (repo.medic("next-id").stdout, repo.medic("check").status),
        ("001\n".into(), Some(0))
    );
    repo.git("branch 001-lamp");
    assert_eq!(repo.medic("next-id").stdout, "002\n");
    repo.write(".specify/init-options.json", r#"{"feature_numbering": "timestamp"}"#);
    let reserve = || repo.medic("next-id --reserve --now 2026-01-05T10:00:00Z").stdout;
    assert_eq!([reserve(), reserve()], ["20260105-100000\n", "20260105-100001\n"]);
}

#[test]
fn odd_settings_of_git_change_nothing() {
    let repo = Repo::sick();
    let expected = repo.json("check --blame");
    repo.git("config i18n.logOutputEncoding UTF-16");
    repo.git_with(&["config", "core.hooksPath", ""]);
    assert_eq!(repo.json("check --blame"), expected);
    repo.json("--apply");
}

#[test]
fn a_hook_in_gits_config_stops_an_apply_if_it_stops_a_commit() {
    let repo = Repo::sick();
    repo.git("config hook.gate.event pre-commit");
    repo.git("config hook.gate.command false");
    let commit = Ran::of(repo.command("git").args(["commit", "--allow-empty", "-m", "Probe"]));
    assert_eq!(repo.medic("--apply").status == Some(2), commit.status != Some(0));
}

#[test]
fn a_dry_run_is_a_patch_for_a_sandbox() {
    let (repo, applied) = (Repo::sick(), Repo::sick());
    let ran = Ran::of(repo.command("sh").args(["-c", "git medic --dry-run | git apply"]));
    assert_eq!(ran.status, Some(0), "{ran}");
    assert_eq!(repo.findings("check"), {
        applied.json("--apply --no-commit");
        applied.findings("check")
    });
}

#[test]
fn github_gets_no_more_than_it_shows_or_takes() {
    let repo = Repo::backlog();
    repo.write("backlog/milestones/m-1 - A.md", "---\nid: m-1\ntitle: A\n---\n");
    for n in 10..130 {
        let text = format!(
            "---\nid: LAMP-{n}\ntitle: T{n}\nstatus: To Do\nmilestone: m-9\ndependencies: [LAMP-999]\n---\n"
        );
        repo.write(&format!("backlog/tasks/lamp-{n} - T.md"), text);
    }
    let log = repo.medic("check --format github --skip duplicate-task").stdout;
    let errors = Vec::from_iter(log.lines().filter(|line| line.starts_with("::error")));
    assert!(!errors[9].contains("::backlog/") && errors[10].contains("::backlog/tasks/"), "{log}");
    assert!(
        log.contains("\ngit medic: 120 errors;") && log.contains("\ngit medic: not checked"),
        "{log}"
    );
    let sarif: serde_json::Value =
        serde_json::from_str(&repo.medic("check --format sarif").stdout).unwrap();
    let grouped = items(&sarif["runs"][0]["results"])
        .iter()
        .find(|one| text(&one["ruleId"]) == "unknown-reference");
    assert_eq!(items(&grouped.unwrap()["relatedLocations"]).len(), 100);
}
