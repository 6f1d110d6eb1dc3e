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

#[test]
fn a_hostile_title_stays_text_everywhere() {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    let title = r#"x\e[2J\u202e <img src=a> [a](b) ![c](d) \" ] --> y; `z` | **b**\n# Head"#;
    let repo = Repo::backlog();
    let task = format!(
        "---\nid: LAMP-9\ntitle: \"{title}\"\nstatus: To Do\ndependencies: [LAMP-1]\n---\n"
    );
    repo.write("backlog/tasks/lamp-9 - X.md", &task);
    repo.write("backlog/tasks/lamp-8 - X.md", task.replace("LAMP-9", "LAMP-8"));
    repo.write("backlog/tasks/lamp-8 - Y.md", crate::support::task("LAMP-8", "Other", "To Do"));
    let shown = |args: &str| {
        let ran = repo.medic(&format!("{args} --color=never"));
        assert!(ran.stdout.contains("img src"), "{args}: {ran}");
        assert!(!ran.stdout.contains(['\x1b', '\u{202e}']), "{args}: {ran}");
        assert!(!ran.stdout.contains("\n# Head"), "{args}: {ran}");
        ran.stdout
    };
    for args in ["status", "status --ready", "status LAMP-9", "diff", "check"] {
        shown(args);
    }
    // The second is the job's summary, and the last a pull request's text.
    for args in ["status", "diff", "--dry-run --fix duplicate-id"] {
        let page = shown(&format!("{args} --format markdown"));
        for event in Parser::new_ext(&page, Options::all()) {
            let is_markup = match &event {
                Event::Html(html) | Event::InlineHtml(html) => html.contains("img"),
                event => matches!(event, Event::Start(Tag::Link { .. } | Tag::Image { .. })),
            };
            assert!(!is_markup, "{args}: {event:?} in {page}");
        }
    }
    // A label is one quoted string.
    for (args, forbidden) in [("graph", "<"), ("graph --format dot", "\n")] {
        let graph = shown(args).replace("\\\\", "").replace("\\\"", "");
        let (_, rest) = graph.split_once("img src").unwrap();
        let (before, label) =
            (graph.split("img src").next().unwrap(), rest.split('"').next().unwrap());
        assert!(label.contains("Head") && !before.ends_with(forbidden), "{args}: {graph}");
    }
}
