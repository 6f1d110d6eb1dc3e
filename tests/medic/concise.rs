//! Short output.

use crate::support::{Repo, TASK_2, TASKS, column, items, task};

#[test]
fn each_finding_is_one_line_with_its_place() {
    let repo = Repo::sick();
    let found = repo.json("check")["findings"].take();
    for command in ["check", "-n"] {
        let ran = repo.medic(&format!("{command} --format concise"));
        assert_eq!((ran.status, ran.stdout.lines().count()), (Some(1), items(&found).len()));
        let first = &found[0];
        assert!(
            ran.stdout.starts_with(&format!(
                "{}:{}:{}: error[",
                column(&found, "path")[0],
                first["line"],
                first["column"]
            )),
            "{ran}"
        );
    }
}

#[test]
fn quietly_any_board_fits_in_5_kb_and_every_finding_is_counted() {
    let repo = Repo::healthy();
    for id in 10..610 {
        let title = if id % 2 == 0 { "A: b" } else { "A" };
        repo.write(
            &format!(".gald3r/tasks/task{id:03}_a.md"),
            task(&id.to_string(), title, "pending"),
        );
    }
    let all = repo.json("check");
    let weighty =
        column(&all["findings"], "severity").iter().filter(|severity| **severity != "note").count();
    let output = repo.medic("check --format concise -q").stdout;
    let (lines, counts) = output.split_once("and more: ").unwrap();
    let more: usize = counts.split_whitespace().filter_map(|word| word.parse::<usize>().ok()).sum();
    assert!(output.len() < 5_000 && lines.contains("[orphan]"), "{output}");
    assert_eq!(lines.lines().count() + more, weighty);
}

#[test]
fn paths_keep_the_findings_about_those_files() {
    let repo = Repo::sick();
    assert_eq!(repo.findings(&format!("check {TASK_2}")), ["status-mismatch 2"]);
    assert_eq!(repo.medic(&format!("check {TASK_2}")).status, Some(0));
    assert_eq!(repo.medic(&format!("check {TASKS}")).status, Some(1));
    assert_eq!(repo.at(repo.path(".gald3r")).findings("check ."), repo.findings("check"));
    repo.refuses("check nowhere.md", &["there is no nowhere.md"]);
}

#[test]
fn stat_leaves_out_the_diffs() {
    let repo = Repo::sick();
    let (full, stat) = (repo.json("-n"), repo.json("-n --stat"));
    assert_eq!(column(&stat["patches"], "rule"), column(&full["patches"], "rule"));
    assert!(
        items(&stat["patches"])
            .iter()
            .all(|patch| patch.get("diff").is_none() && patch["files"].is_array())
    );
    for command in ["--stat", "show --stat"] {
        let text = repo.medic(command).stdout;
        assert!(text.contains("  M .gald3r/TASKS.md") && !text.contains("@@"), "{text}");
    }
}

#[test]
fn a_path_does_not_pass_where_it_could_not_be_examined() {
    let repo = Repo::backlog();
    repo.write("apps/a/backlog/config.yml", repo.read("backlog/config.yml"));
    repo.write("apps/a/backlog/tasks/lamp-1 - A.md", "");
    for path in ["apps/a/backlog/tasks", "apps"] {
        repo.refuses(&format!("check {path}"), &["--board apps/a/backlog"]);
    }
    assert_eq!(repo.findings("check ."), repo.findings("check"));
    repo.write("backlog/config.yml", b"statuses: [\0\xff");
    assert_eq!(repo.medic("check backlog/tasks").status, Some(1));
}

#[test]
#[cfg(unix)]
fn an_absolute_path_may_lead_through_a_link_to_a_deleted_file() {
    let repo = Repo::healthy();
    repo.link("../alias", &repo.root);
    repo.remove(crate::support::TASK_3);
    let path = repo.beside("alias").join(crate::support::TASK_3);
    let ran = repo.medic(&format!("check {}", path.display()));
    assert!(ran.status != Some(2) && ran.stdout.contains("Examined"), "{ran}");
}
