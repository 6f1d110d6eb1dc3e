//! The formats for CI, in which a board's text has to stay text.

use crate::support::{Repo, TASK_3, column, items};

fn hostile() -> Repo {
    let repo = Repo::healthy();
    repo.edit(TASK_3, "status: pending", "status: \"50%\\n::error::x | [a](b) @all ``` <b>\"");
    repo.rename(TASK_3, ".gald3r/tasks/task003_a, b: é.md");
    repo
}

#[test]
fn sarif_has_rule_help_places_and_the_same_fingerprints() {
    let repo = hostile();
    let ran = repo.medic("check --format sarif --fail-on warning");
    assert_eq!((ran.status, &*ran.stderr), (Some(1), ""));
    let log: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let run = &log["runs"][0];
    insta::assert_snapshot!(format!("{:#}", run["results"]));
    assert_eq!(
        run["results"][0]["partialFingerprints"]["gitMedic/v1"],
        repo.finding("unknown-status")["fingerprint"]
    );
    let rules = &run["tool"]["driver"]["rules"];
    assert_eq!(items(rules).len(), items(&repo.json("rules")["rules"]).len());
    assert!(
        column(rules, "id").contains(&"unknown-status")
            && items(rules).iter().all(|rule| rule["help"]["text"].is_string())
    );
}

#[test]
fn an_annotation_is_one_line() {
    let stdout = hostile().medic("check --format github --skip unportable-name").stdout;
    assert_eq!(
        stdout
            .lines()
            .filter(|line| !line.starts_with("git medic: not checked"))
            .collect::<Vec<_>>(),
        ["::warning file=.gald3r/tasks/task003_a%2C b%3A é.md,line=5,col=9,endColumn=48,\
          title=git medic (unknown-status)::\
          status `50%25\\n::error::x | [a](b) @all ''' <b>` is not a known status"]
    );
}

#[test]
fn markdown_keeps_a_boards_text_in_code() {
    let repo = hostile();
    repo.append(".gald3r/PLAN.md", "{project_name}\n````\n");
    let stdout = repo.medic("--dry-run --format markdown --skip unportable-name").stdout;
    assert!(
        stdout.contains(
            "| `` status `50% ::error::x \\| [a](b) @all ''' <b>` is not a known status `` |"
        ),
        "{stdout}"
    );
    assert!(stdout.contains("\n`````diff\n") && stdout.ends_with("\n`````\n"), "{stdout}");
    repo.refuses("undo --format sarif", &["no such format"]);
}

#[test]
fn every_sarif_result_has_a_location() {
    let repo = Repo::healthy();
    repo.write("TASK.md", "## Allowed edit surfaces\n- README.md\n");
    repo.json("scope start TASK.md");
    repo.commit("The worker commits");
    let sarif: serde_json::Value =
        serde_json::from_str(&repo.medic("scope check --format sarif").stdout).unwrap();
    let results = crate::support::items(&sarif["runs"][0]["results"]);
    assert_eq!(results[0]["ruleId"], "worker-commit");
    assert!(results.iter().all(|result| result["locations"][0]["physicalLocation"].is_object()));
}

#[test]
fn a_titles_underscores_stay_text() {
    let repo = Repo::healthy();
    repo.edit(crate::support::TASK_3, "title: Log each night", "title: __init__");
    repo.json("--report");
    assert!(repo.read(".gald3r/ACTIVE_BACKLOG.md").contains("| ` __init__ ` |"));
}
