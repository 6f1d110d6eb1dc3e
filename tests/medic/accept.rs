//! `git medic accept`, and fixing one finding at a time.

use crate::support::{Ran, Repo, column, items, text};

const FILE: &str = ".gitmedic-accepted";

fn task(repo: &Repo, id: u32, name: &str, rest: &str) -> String {
    let path = format!("backlog/tasks/task-{id} - {name}.md");
    repo.write(
        &path,
        format!("---\nid: TASK-{id}\ntitle: {name}\ncreated_date: '2026-01-01'\n{rest}---\n"),
    );
    path
}

/// Two tasks with a safe fix, and two with a dependency that leads nowhere.
pub fn damaged() -> Repo {
    let repo = Repo::empty(&[]);
    repo.write("backlog/config.yml", "project_name: x\nstatuses: [To Do, In Progress, Done]\n");
    task(&repo, 1, "One", "status: todo\n");
    task(&repo, 2, "Two", "status: todo\n");
    task(&repo, 3, "Three", "status: To Do\ndependencies: [TASK-90]\n");
    task(&repo, 9, "Nine", "status: To Do\ndependencies: [TASK-91]\n");
    repo.committed()
}

fn handle(repo: &Repo, id: &str) -> String {
    let report = repo.json("check");
    let handle =
        text(&items(&report["findings"]).iter().find(|one| one["id"] == id).unwrap()["handle"]);
    assert!(repo.medic("check").stdout.contains(&format!("[{handle}]")));
    handle.into()
}

fn ids(repo: &Repo, args: &str) -> Vec<String> {
    column(&repo.json(args)["findings"], "id").into_iter().map(Into::into).collect()
}

#[test]
fn an_accepted_finding_gets_no_fix_fails_nothing_and_is_undone() {
    let repo = damaged();
    repo.json(&format!("accept {} -m legacy", handle(&repo, "task-1")));
    assert_eq!(ids(&repo, "check").len(), 4, "a proposal changes nothing");
    repo.json("apply");
    repo.json("accept missing-dependency -m elsewhere --apply");
    let ran = repo.medic("check");
    assert!(ran.status == Some(0) && ran.stdout.contains("; 3 accepted."), "{ran}");
    assert_eq!(
        column(&repo.json("accept --list")["accepted"], "reason"),
        ["elsewhere", "elsewhere", "legacy"]
    );
    assert_eq!(
        repo.json("--dry-run")["patches"][0]["files"],
        serde_json::json!(["backlog/tasks/task-2 - Two.md"])
    );
    assert_eq!(ids(&repo, "check --rev HEAD~1").len(), 3);
    repo.json("undo");
    assert_eq!((ids(&repo, "check").len(), repo.status()), (3, String::new()));
}

#[test]
fn it_stays_accepted_through_edits_and_returns_when_it_gets_worse() {
    let repo = damaged();
    task(&repo, 4, "Four", "status: Done\ndependencies: [TASK-92]\n");
    task(&repo, 9, "Another", "status: To Do\n");
    repo.commit("More");
    repo.json("accept --all -m baseline --apply");
    repo.remove("backlog/tasks/task-3 - Three.md");
    task(&repo, 3, "Renamed", "labels: []\nstatus: To Do\ndependencies: [TASK-1, TASK-90]\n");
    assert_eq!(repo.findings("check"), [""; 0]);

    task(&repo, 4, "Four", "status: To Do\ndependencies: [TASK-92]\n");
    task(&repo, 9, "Third", "status: To Do\n");
    assert_eq!(repo.findings("check"), ["duplicate-id task-9", "missing-dependency task-4"]);
}

#[test]
fn another_fault_in_the_same_place_is_new() {
    let repo = damaged();
    task(&repo, 4, "Four", "status: To Do\nassignee: a: b\n");
    let second = task(&repo, 9, "Another", "status: To Do\n");
    repo.commit("More");
    repo.json("accept --all -m baseline --apply");
    task(&repo, 1, "One", "status: Other\n");
    task(&repo, 4, "Four", "status: To Do\nlabels: [a, [\n");
    repo.remove(&second);
    task(&repo, 9, "Wholly new", "status: To Do\n");
    assert_eq!(
        repo.findings("check"),
        ["duplicate-id task-9", "malformed-frontmatter task-4", "unknown-status task-1"]
    );

    // The duplicate keeps the rule from some records, and not from this one.
    task(&repo, 3, "Three", "status: To Do\n");
    repo.commit("Mend one");
    repo.json("accept --prune --apply");
    assert!(!repo.read(FILE).contains("TASK-3"));
    repo.json("accept --withdraw unknown-status --apply");
    assert!(repo.findings("check").contains(&"unknown-status task-2".into()));
}

#[test]
fn pruning_forgets_only_what_was_looked_for_and_is_gone() {
    let repo = damaged();
    repo.json("accept --all -m baseline --apply");
    task(&repo, 3, "Three", "status: To Do\n");
    task(&repo, 1, "One", "status: To Do\n");
    repo.commit("Mend two");
    repo.git("config medic.skip missing-dependency");
    repo.json("accept --prune --apply");
    assert_eq!(repo.read(FILE).lines().count(), 4);
    repo.git("config --unset medic.skip");
    repo.json("accept --prune --apply");
    assert_eq!((repo.read(FILE).lines().count(), repo.findings("check").len()), (3, 0));
}

#[test]
fn two_branches_that_each_start_the_file_merge() {
    let repo = damaged();
    repo.git("switch -qc topic");
    repo.json(&format!("accept {} -m one --apply", handle(&repo, "task-3")));
    repo.git("switch -q main");
    repo.json(&format!("accept {} -m other --apply", handle(&repo, "task-9")));
    repo.git("merge -q --no-edit topic");
    assert_eq!(ids(&repo, "check"), ["task-1", "task-2"]);
}

#[test]
fn a_damaged_file_names_its_line_and_accepts_nothing() {
    let repo = damaged();
    repo.json("accept --all -m baseline --apply");
    let good = repo.read(FILE);
    for (text, line) in [
        (good.clone() + "{\"at\":\n", 6),
        (good.replace(":1}", ":2}"), 1),
        (good.replacen('\n', "\n<<<<<<< a\n=======\n>>>>>>> b\n", 1), 2),
    ] {
        repo.write(FILE, text);
        let finding = repo.finding("unreadable-file");
        assert_eq!((&finding["path"], &finding["line"]), (&FILE.into(), &line.into()));
        assert_eq!(repo.findings("check").len(), 5);
        assert_eq!(items(&repo.json("--dry-run")["patches"]).len(), 0);
        repo.refuses("accept --prune", &[&format!("{FILE}:{line}")]);
    }
    repo.write(FILE, format!("\u{feff}{}\r\n", good.replace('\n', "\r\n")));
    assert_eq!(repo.findings("check"), [""; 0]);
}

#[test]
fn hooks_read_the_file_that_is_committed_and_a_server_only_if_it_is_told_to() {
    let repo = damaged();
    repo.git("init -q --bare ../server.git");
    repo.git("push -q ../server.git main");
    let server = repo.at(repo.beside("server.git"));
    server.json("install --hook pre-receive");
    task(&repo, 10, "Ten", "status: To Do\ndependencies: [TASK-93]\n");
    repo.git("add -A");
    repo.json(&format!("accept {} -m later --apply --no-commit", handle(&repo, "task-10")));
    assert_eq!(repo.medic("hook pre-commit").status, Some(1));
    repo.git("add -A");
    assert_eq!(repo.medic("hook pre-commit").status, Some(0));
    repo.commit("Add a task");
    let push = || Ran::of(repo.command("git").args(["push", "../server.git", "main"])).status;
    assert_eq!(push(), Some(1));
    server.git("config medic.allowIgnore true");
    assert_eq!(push(), Some(0));
}

#[test]
fn the_file_says_nothing_of_an_ignored_board() {
    let repo = damaged();
    repo.git("rm -rq --cached backlog");
    repo.write(".gitignore", "/backlog\n");
    repo.commit("Keep it private");
    repo.json("accept --all -m baseline --apply");
    assert!(!repo.read(FILE).to_lowercase().contains("task-"));
    assert_eq!(repo.findings("check"), [""; 0]);
}

#[test]
fn a_handle_or_a_path_limits_the_repair() {
    for by_handle in [true, false] {
        let repo = damaged();
        let mut command = repo.medic_command("");
        match by_handle {
            true => command.args(["--fix", &handle(&repo, "task-2")]),
            false => command.arg("backlog/tasks/task-2 - Two.md"),
        };
        Ran::of(&mut command);
        repo.json("apply");
        assert_eq!(repo.git("diff --name-only HEAD~1"), "backlog/tasks/task-2 - Two.md");
    }
    let repo = damaged();
    let near = handle(&repo, "task-2");
    for command in ["--fix", "accept -m why"] {
        repo.refuses(&format!("{command} {}z", &near[..6]), &["no finding has the handle", &near]);
    }
    repo.refuses(&format!("--fix {}", handle(&repo, "task-3")), &["has no fix"]);
    repo.refuses("chekc", &["did you mean `git medic check`"]);
    repo.refuses("backlog/nothing.md", &["there is no"]);
}

#[test]
fn of_findings_that_are_alike_each_is_picked_and_accepted_alone() {
    for n in 0..2 {
        let repo = Repo::speckit();
        let plan = "specs/001-dusk-switch/plan.md";
        repo.write(
            plan,
            "See specs/007-dusk-switch/spec.md\n\nSee specs/007-dusk-switch/spec.md\n",
        );
        repo.write("specs/001-dusk-switch/research.md", "See specs/007-dusk-switch/spec.md\n");
        repo.commit("Copy");
        let report = repo.json("check");
        let findings = items(&report["findings"]);
        let (one, others) = (&findings[n], findings.len() - 1);
        let accepting = repo.copy();
        repo.json(&format!("--fix {} --apply", text(&one["handle"])));
        assert_eq!(repo.findings("check").len(), others);
        accepting.json(&format!("accept {} -m quoted --apply", text(&one["handle"])));
        accepting.json("--apply");
        let left = &accepting.json("check")["accepted"];
        assert_eq!(
            (items(left).len(), &left[0]["path"], &left[0]["line"]),
            (1, &one["path"], &one["line"])
        );
    }
}

#[test]
fn a_renumbering_takes_the_id_that_it_is_given() {
    let repo = damaged();
    task(&repo, 9, "Later", "status: To Do\n");
    repo.commit("Take it again");
    repo.refuses("--to 3", &["TASK-3 is taken"]);
    repo.refuses("--to nine", &["is no task id"]);
    repo.refuses("--to 90", &["cannot be done"]);
    repo.json("--to TASK-5");
    repo.json("apply");
    assert!(repo.read("backlog/tasks/task-5 - Later.md").contains("id: TASK-5\n"));
    repo.refuses("--to 6", &["needs a duplicated id"]);

    let repo = Repo::speckit();
    repo.write("specs/002-storm-horn/spec.md", "# Horn\n");
    repo.commit("Add the horn");
    repo.json("--fix duplicate-id --to 017 --apply");
    assert_eq!(repo.read("specs/017-storm-horn/spec.md"), "# Horn\n");
}
