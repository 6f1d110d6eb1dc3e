//! What a renumbering rewrites, lists and asks, and which record it moves.

use std::io::Write;

use serde_json::{Value, json};

use crate::duplicates::diverge;
use crate::gate::{Team, ready_hook};
use crate::support::{Ran, Repo, TASK_3, TASKS, column, items, task, text};
#[cfg(unix)]
use crate::terminal::terminal;

const FIX: &str = "--only duplicate-id --fix duplicate-id --apply --no-report-files";
pub const HORN: &str = "backlog/tasks/task-2-Horn.md";
pub const BELL: &str = "backlog/tasks/task-2-Bell.md";

pub fn add(repo: &Repo, id: &str, title: &str, more: &str) {
    let text = format!(
        "---\nid: TASK-{id}\ntitle: {title}\nstatus: To Do\ncreated_date: '2026-02-01'\n{more}---\n\n## Description\n\n{title} it.\n"
    );
    repo.write(&format!("backlog/tasks/task-{id}-{title}.md"), text);
}

pub fn board() -> Repo {
    let repo = Repo::empty(&[]);
    repo.write("backlog/config.yml", "project_name: lighthouse\n");
    add(&repo, "1", "Lamp", "");
    repo.committed()
}

/// Main has Horn and `topic` has Bell, both as task 2, and `topic` has done `more`.
fn diverged(more: impl Fn(&Repo)) -> Repo {
    let repo = board();
    let theirs = || {
        add(&repo, "2", "Bell", "");
        more(&repo);
    };
    diverge(&repo, || add(&repo, "2", "Horn", ""), theirs);
    repo
}

pub fn merged(more: impl Fn(&Repo)) -> Repo {
    let repo = diverged(more);
    repo.git("merge -q --no-edit topic");
    repo.git("branch -D topic");
    repo
}

pub fn id_of(repo: &Repo, title: &str) -> String {
    let path =
        repo.files().into_keys().find(|path| path.ends_with(&format!("-{title}.md"))).unwrap();
    repo.read(&path).lines().nth(1).unwrap().replace("id: TASK-", "")
}

fn dependencies_of(repo: &Repo, title: &str) -> String {
    let source = repo.read(&format!("backlog/tasks/task-{}-{title}.md", id_of(repo, title)));
    source.lines().find_map(|line| line.strip_prefix("dependencies: ")).unwrap().to_owned()
}

fn listed(output: &Value) -> Vec<String> {
    let mentions = items(&output["patches"][0]["renumbered"][0]["mentions"]).iter();
    mentions.map(|place| format!("{}:{}", text(&place["path"]), place["line"])).collect()
}

/// The clock stands still, as it nearly does in a script.
#[test]
fn each_branch_keeps_its_own_dependency_without_dates_to_go_by() {
    for method in ["squash", "rebase", "cherry-pick"] {
        let repo = board();
        for name in ["Horn", "Bell", "Gong"] {
            repo.git(&format!("checkout -q -b {name} main"));
            add(&repo, "2", name, "");
            repo.commit("Api");
            add(&repo, "3", &format!("{name}ui"), "dependencies: [TASK-2]\n");
            repo.commit("Ui");
        }
        repo.git("checkout -q main");
        for name in ["Horn", "Bell", "Gong"] {
            match method {
                "squash" => {
                    drop((repo.git(&format!("merge -q --squash {name}")), repo.commit(name)))
                }
                "cherry-pick" => drop(repo.git(&format!("cherry-pick main..{name}"))),
                _ => {
                    repo.git(&format!("rebase -q main {name}"));
                    repo.git("checkout -q -B main");
                }
            }
            repo.git(&format!("branch -D {name}"));
        }
        repo.json(FIX);
        for name in ["Horn", "Bell", "Gong"] {
            let expected = format!("[TASK-{}]", id_of(&repo, name));
            assert_eq!(dependencies_of(&repo, &format!("{name}ui")), expected, "{method}");
        }
        assert_eq!(repo.findings("check --level 2"), [""; 0]);
    }
}

#[test]
fn a_stacked_branch_that_lands_in_two_squashes_is_asked_about() {
    let repo = diverged(|_| ());
    let commit_on = |day: &str| {
        repo.git("add -A");
        let (mut git, date) = (repo.command("git"), format!("2026-02-{day}T12:00:00Z"));
        git.env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", &date);
        assert_eq!(Ran::of(git.args(["commit", "-qm", "Work"])).status, Some(0));
    };
    add(&repo, "3", "Gong", "");
    commit_on("17");
    repo.git("checkout -q -b stacked topic");
    add(&repo, "3", "Chime", "dependencies: [TASK-2]\n");
    repo.commit("On top");
    repo.git("checkout -q main");
    for (branch, day) in [("topic", "20"), ("stacked", "21")] {
        repo.git(&format!("merge -q --squash {branch}"));
        commit_on(day);
    }
    let findings = &repo.json("check --only duplicate-id")["findings"];
    assert_eq!(column(&findings[0]["questions"], "path"), ["backlog/tasks/task-3-Chime.md"]);
}

#[test]
fn before_a_merge_what_came_from_the_other_side_is_not_claimed() {
    let repo = diverged(|_| ());
    add(&repo, "1", "Lamp", "dependencies: [TASK-2]\n");
    repo.commit("Depend");
    repo.git("checkout -q topic");
    repo.git("cherry-pick main");
    let finding = &repo.json("-n --fix duplicate-id --merge main")["findings"][0];
    assert_eq!(column(&finding["questions"], "path"), ["backlog/tasks/task-1-Lamp.md"]);

    // The branch's own record, which main has taken and given another title.
    let repo = board();
    diverge(&repo, || add(&repo, "2", "Bell", ""), || add(&repo, "2", "Bell", "labels: []\n"));
    repo.remove(BELL);
    add(&repo, "2", "Gong", "");
    repo.commit("Retitle");
    repo.git("checkout -q topic");
    let output = repo.json("-n --fix duplicate-id --merge main");
    assert!(text(&output["findings"][0]["message"]).ends_with("so do the same here"));
    assert_eq!(output["patches"], json!([]));
}

#[test]
#[cfg(unix)]
fn likeness_alone_makes_no_copy_and_a_link_is_not_left_dangling() {
    let repo = merged(|repo| add(repo, "2.1", "Tests", "labels: [bell]\n"));
    repo.link("current.md", BELL);
    repo.commit("Link");
    assert!(
        text(&repo.finding("duplicate-id")["withheld"]).contains("current.md is a symbolic link")
    );

    let repo = merged(|_| ());
    add(&repo, "7", "Bell", "");
    repo.append(BELL, "A b c d e f g h i j k l m brass\n");
    repo.append("backlog/tasks/task-7-Bell.md", "A b c d e f g h i j k l m steel\n");
    repo.commit("A namesake");
    assert_eq!(repo.finding("duplicate-id")["fix"], "review");
}

fn ambiguous() -> Repo {
    let repo = merged(|_| ());
    add(&repo, "3", "Chime", "dependencies: [TASK-2]\n");
    repo.committed()
}

#[test]
fn an_open_question_withholds_the_fix_and_the_printed_command_settles_it() {
    let repo = ambiguous();
    // An earlier patch moves the line.
    repo.edit("backlog/tasks/task-3-Chime.md", "created_date: '2026-02-01'\n", "");
    repo.commit("Undate");
    let before = repo.head();
    let output = repo.json(FIX);
    assert_eq!((repo.head(), column(&output["remaining"], "rule")), (before, vec!["duplicate-id"]));
    let question =
        json!([{"path": "backlog/tasks/task-3-Chime.md", "line": 5, "holders": [BELL, HORN]}]);
    assert_eq!(output["findings"][0]["questions"], question);

    repo.refuses(
        &format!("--means backlog/tasks/task-3-Chime.md:4={BELL}"),
        &["does not name TASK-2"],
    );
    repo.refuses("--means backlog/tasks/task-3-Chime.md:5=HOLDER", &["no record"]);
    let both =
        [BELL, HORN].map(|holder| format!("--means backlog/tasks/task-3-Chime.md:5={holder}"));
    repo.refuses(&both.join(" "), &["two holders"]);
    let stdout = repo.medic("check").stdout;
    let command = stdout.lines().find(|line| line.contains("git medic --fix")).unwrap();
    let script = format!("cd backlog && {} --apply", command.replace("HOLDER", BELL));
    let ran = Ran::of(repo.command("sh").args(["-c", &script]));
    assert_eq!(dependencies_of(&repo, "Chime"), "[TASK-4]", "{ran}");
    assert_eq!(id_of(&repo, "Bell"), "4");
}

#[test]
fn one_thread_is_enough() {
    let ran = Ran::of(merged(|_| ()).medic_command(FIX).env("RAYON_NUM_THREADS", "1"));
    assert!(ran.stdout.contains("TASK-2 → TASK-3"), "{ran}");
}

#[test]
#[cfg(unix)]
fn a_terminal_is_offered_the_questions() {
    let repo = ambiguous();
    let (mut keyboard, screen) = terminal();
    keyboard.write_all(b"y\n7\n1\n").unwrap();
    Ran::of(repo.medic_command(FIX).stdin(screen.try_clone().unwrap()).stderr(screen));
    assert_eq!(dependencies_of(&repo, "Chime"), "[TASK-4]");
}

#[test]
fn the_record_on_main_keeps_its_id() {
    let on_topic = || {
        let repo = diverged(|_| ());
        repo.git("checkout -q topic");
        repo.git("merge -q -m Update main");
        repo
    };
    let reason = |repo: &Repo| text(&repo.finding("duplicate-id")["message"]).to_owned();
    let repo = on_topic();
    assert!(reason(&repo).contains("`Horn` keeps the id, as it alone is on main"));
    repo.git("branch -m main trunk");
    assert!(reason(&repo).contains("`Bell` keeps the id"));
    repo.git("config medic.mainBranch trunk");
    assert!(reason(&repo).contains("`Horn` keeps the id, as it alone is on trunk"));
    repo.git("config medic.mainBranch nowhere");
    assert!(text(&repo.finding("duplicate-id")["withheld"]).contains("no branch"));

    let repo = on_topic();
    repo.git("update-ref refs/remotes/origin/live main");
    repo.git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/live");
    repo.git("branch -f main HEAD");
    assert!(reason(&repo).contains("`Horn` keeps the id, as it alone is on origin/live"));
}

#[test]
fn on_main_the_record_that_code_names_keeps_its_id() {
    let repo = merged(|repo| repo.write("src/bell.rs", "// TASK-2 asks for this.\n"));
    repo.git("mv src lib");
    repo.commit("Move the code");
    let output = repo.json(FIX);
    assert!(
        text(&output["findings"][0]["message"]).contains("1 mention in code and commit messages")
    );
    assert!(output["findings"][0]["advice"].to_string().contains("--keep"));
    assert_eq!([id_of(&repo, "Bell"), id_of(&repo, "Horn")], ["2", "3"]);

    let repo = diverged(|_| ());
    repo.git("checkout -q topic");
    repo.commit("Finish TASK-2");
    repo.git("checkout -q main");
    repo.git("merge -q --no-edit topic");
    repo.json(FIX);
    assert_eq!(id_of(&repo, "Bell"), "2");
}

#[test]
#[cfg(unix)]
fn paths_follow_in_markdown_and_other_mentions_are_listed_in_every_output() {
    let paths = |id| {
        format!(
            "[a](../backlog/tasks/task-{id}-Bell.md#top) `backlog\\tasks\\task-{id}-Bell.md` task-2-Bell.md\n\
             backlog/tasks/task-2-Horn.md and fixture/task-2-Bell.md\n\
             https://example.com/blob/1a2b/backlog/tasks/task-2-Bell.md\n\
             TASK-2 in UTF-2\n"
        )
    };
    let repo = merged(|repo| {
        repo.write("docs/a.md", paths(2));
        repo.write("docs/fixture/task-2-Bell.md", "");
        repo.write("run.sh", format!("cat {BELL}\r\n"));
        repo.chmod("run.sh", 0o755);
    });
    let before = repo.git("rev-parse HEAD^{tree}");
    let keep = format!("--fix duplicate-id --keep {HORN}");
    assert!(repo.medic(&keep).stdout.contains("docs/a.md:4"));
    assert_eq!(
        listed(&repo.json("show")),
        ["docs/a.md:1", "docs/a.md:3", "docs/a.md:4", "run.sh:1"]
    );
    let run = &repo.json("apply")["run"];
    let moved = &run["patches"][0]["renumbered"][0];
    assert_eq!([&moved["old_id"], &moved["new_id"]], ["task-2", "task-3"]);
    let message = repo.git("log -1 --format=%B");
    assert!(message.contains("TASK-2 is now TASK-3") && message.contains("docs/a.md:4"));
    assert_eq!(repo.read("docs/a.md"), paths(3));
    assert_eq!(repo.read("run.sh"), format!("cat {BELL}\r\n"));
    repo.json("undo");
    repo.json(&format!("{keep} --rewrite run.sh --apply"));
    assert_eq!(repo.read("run.sh"), "cat backlog/tasks/task-3-Bell.md\r\n");
    assert!(repo.git("ls-files -s run.sh").starts_with("100755") && repo.status().is_empty());
    repo.json("undo");
    assert!(repo.git("rev-parse HEAD^{tree}") == before && repo.status().is_empty());
}

#[test]
fn the_new_id_was_never_used_and_an_undone_run_does_not_count() {
    let repo = merged(|_| ());
    add(&repo, "3", "Gone", "");
    repo.commit("Add");
    repo.remove("backlog/tasks/task-3-Gone.md");
    repo.commit("Delete");
    for _ in 0..2 {
        repo.json(FIX);
        assert_eq!(id_of(&repo, "Bell"), "4");
        repo.json("undo");
    }
}

#[test]
fn a_subtask_goes_with_the_parent_that_it_is_spelled_like() {
    let repo = board();
    add(&repo, "001", "Bell", "");
    repo.commit("Import");
    add(&repo, "001.01", "Clapper", "parent_task_id: TASK-001\n");
    repo.commit("Divide");
    repo.json(FIX);
    assert_eq!(id_of(&repo, "Bell"), "002");
    assert!(
        repo.read("backlog/tasks/task-002.01-Clapper.md").contains("parent_task_id: TASK-002\n")
    );
}

#[test]
fn a_stale_copy_of_a_renumbered_record_gets_no_third_id() {
    let repo = merged(|_| ());
    let stale = repo.read(BELL);
    repo.json(FIX);
    repo.write(BELL, stale);
    repo.commit("An old branch");
    assert!(text(&repo.finding("duplicate-id")["message"]).contains("is left over from TASK-3"));
    repo.json(FIX);
    assert_eq!((id_of(&repo, "Bell"), repo.path(BELL).exists()), ("3".into(), false));
}

#[test]
fn a_branch_makes_room_before_it_is_merged() {
    let repo = diverged(|repo| add(repo, "3", "Chime", "dependencies: [TASK-1, TASK-2]\n"));
    let team = Team::ungated(repo);
    let repo = &team.client;
    repo.git("checkout -q topic");
    ready_hook(repo, ".git/hooks", "pre-push");
    let push = || {
        repo.commit("More");
        let ran = Ran::of(repo.command("git").args(["push", "origin", "topic"]));
        assert_eq!(ran.status, Some(0), "{ran}");
        ran.stdout + &ran.stderr
    };
    assert!(push().contains("git medic --fix duplicate-id --merge origin/main"));
    assert!(repo.medic("check --merge main").stdout.contains("--fix duplicate-id --merge main"));

    repo.json(&format!("{FIX} --merge main"));
    assert_eq!(dependencies_of(repo, "Chime"), "[TASK-1, TASK-4]");
    assert_eq!(repo.findings("check --merge main"), [""; 0]);
    assert!(!push().contains("notice"));
}

#[test]
fn the_guard_withholds_what_the_search_for_references_has_missed() {
    let repo = Repo::healthy();
    repo.write(".gald3r/tasks/task007_horn.md", task("7", "Horn", "pending"));
    repo.append(TASKS, "- [📋] **Task 007**: Horn\n");
    // The reader sees the 7 through the escape, and no splice can.
    repo.edit(TASK_3, "type:", "dependencies: [\"\\x37\"]\ntype:");
    repo.commit("Gap");
    let output = repo.json("--only id-gap --fix id-gap");
    assert!(text(&output["findings"][0]["withheld"]).contains("would lead to another record"));
    assert_eq!(output["patches"], json!([]));
}

#[test]
fn of_a_boards_own_prose_only_the_unmistakable_is_rewritten() {
    let certain = [
        "Task 007.",
        "TASK-7",
        "T007",
        "Tasks 001, 007 and 002",
        "**Blocked by**: 7",
        "`TASK-7`",
        "| Type | ID |\n|---|---|\n| TASK | 007 |",
        "---\nblocked_by_tasks: [7]\nspec_task_reqs: [7]\n---",
    ];
    let doubtful = [
        "Task 7.",
        "task #7,",
        "Tasks 1, 7 and 2",
        "the T7 model",
        "Total dependencies: 7",
        "Tasks 002-009",
        "see task007",
        "fix/task-7",
        "`git checkout task-7`",
        "    TASK-7",
        "<!-- TASK-7 -->",
        "[TASK-7][elsewhere]",
        "../vendor/other/tasks/task007_horn.md",
        "other:TASK-7",
        "https://example.com/a#T7",
        "| Task |\n|---|\n| 7 |",
        "```\nTASK-7\n```",
    ];
    let unrelated = ["UTF-7 and ADR-007", "7 tasks", "Bug 7", "multitask 7", "Task 77"];
    let repo = Repo::healthy();
    repo.write(".gald3r/tasks/task007_horn.md", task("7", "Horn", "pending"));
    repo.append(TASKS, "- [📋] **Task 007**: Horn\n");
    let all = || certain.iter().chain(&doubtful).chain(&unrelated).enumerate();
    for (n, sample) in all() {
        repo.write(&format!(".gald3r/notes/{n}.md"), format!("{sample}\n"));
    }
    repo.commit("Gap");
    let listed = listed(&repo.json("--only id-gap --fix id-gap --apply"));
    for (n, sample) in all() {
        let path = format!(".gald3r/notes/{n}.md");
        let expected =
            if certain.contains(sample) { sample.replace('7', "5") } else { sample.to_string() };
        assert_eq!(repo.read(&path).trim_end(), expected);
        let is_listed = listed.iter().any(|place| place.starts_with(&path));
        assert_eq!(is_listed, doubtful.contains(sample), "{sample}");
    }
}

/// Runs a script in which `add ID TITLE [DEPENDENCY]` writes a task and `ci` commits, an hour later each time.
fn history(script: &str) -> Repo {
    const WORDS: &str = r#"
        t=1770000000
        tick() { t=$((t + 3600)); export GIT_COMMITTER_DATE="$t +0000" GIT_AUTHOR_DATE="$t +0000"; }
        ci() { tick; git add -A; git commit -qm work; }
        on() { git checkout -q "$@"; }
        by() { export GIT_AUTHOR_EMAIL=$1@example.com; }
        squash() { git merge -q --squash $1; ci; }
        land() { tick; git rebase -q --onto main ${2:-main} $1; on -B main; }
        add() {
            printf -- "---\nid: TASK-$1\ntitle: $2\nstatus: To Do\ncreated_date: '2026-02-01'\ndependencies: [$3]\n---\n\n${4:-$2 it.}\n" \
                >backlog/tasks/task-$1-$2.md
        }
    "#;
    let repo = board();
    let ran = Ran::of(repo.command("sh").args(["-ec", &format!("{WORDS}{script}")]));
    assert_eq!(ran.status, Some(0), "{ran}");
    repo
}

#[test]
fn where_history_could_mislead_it_asks() {
    let bell_and_horn = "on -b bell; add 2 Bell; ci; on main; add 2 Horn; ci";
    let caught_up = format!("{bell_and_horn}; on bell; git merge -q --no-edit main");
    for script in [
        // Stacked on a branch that was squashed, and rebased after someone else's.
        "on -b a; add 2 Horn; ci; by cy; on -b c main; add 2 Bell; ci; by al; on -b b a
         add 3 Valve TASK-2; ci; on main; squash a; land c; land b a"
            .to_owned(),
        "on -b a; add 2 Bell; ci; by bo; on -b b; add 3 Valve TASK-2; ci; by cy; on main; add 2 Horn
         ci; add 3 Gong; ci; by al; squash a; by bo; squash b"
            .to_owned(),
        format!("{bell_and_horn}; add 3 Valve TASK-2; git merge -q --squash bell"),
        "on -b up; add 2 Horn; ci; on main; add 3 Valve TASK-2; ci; add 2 Bell; tick; git rebase -q up"
            .to_owned(),
        // The same by one author, who may as well have picked Bell and Valve from one branch.
        "on -b a; add 2 Horn; ci; on -b c main; add 2 Bell; ci; on -b b a
         add 3 Valve TASK-2; ci; on main; squash a; land c; land b a"
            .to_owned(),
        // The branch took main in, as its squash says, or as its edit of Horn shows.
        format!("{caught_up}; add 3 Valve TASK-2; ci; on main; git merge -q --squash bell; tick; git commit -q --no-edit"),
        format!(
            "{caught_up}; add 3 Valve TASK-2; ci; on main; squash bell
             git commit -q --amend -m 'Ring (#7)' -m '* Bell' -m \"* Merge branch 'main' into bell\" -m '* Valve'"
        ),
        format!("{caught_up}; add 2 Horn '' 'Horn it well.'; add 3 Valve TASK-2; ci; on main; squash bell"),
        format!("{bell_and_horn}; add 3 Valve; ci; on bell; git merge -q --no-edit main; add 3 Valve TASK-2; ci; on main; squash bell"),
        format!(
            "{caught_up}; add 3 Valve TASK-2; ci; on main; squash bell
             git commit -q --amend -m 'Ring (#7)' -m '* Bell' -m '* Merge origin/main' -m '* Merge the valves'"
        ),
        // It writes of Horn, or of what came after Horn.
        format!("{caught_up}; add 3 Valve TASK-2 'Needs [TASK-2](task-2-Horn.md).'; ci; on main; squash bell"),
        format!("{caught_up}; add 3 Valve TASK-2 'Needs TASK-2 (Horn).'; ci; on main; squash bell"),
        format!("{bell_and_horn}; add 7 Gong; ci; on bell; git merge -q --no-edit main; add 3 Valve 'TASK-2, TASK-7'; ci; on main; squash bell"),
        format!("{caught_up}; add 3 Valve TASK-2 'Needs the horn (TASK-2).'; ci; on main; squash bell"),
        "on -b a; add 2 API; ci; on main; add 2 API-docs; ci; on a; git merge -q --no-edit main
         add 3 Valve TASK-2 'Needs TASK-2 (API docs).'; ci; on main; squash a"
            .to_owned(),
        // It does so outside the board, in a file that is gone since, or in its message.
        format!("{caught_up}; add 3 Valve TASK-2; echo 'TASK-2 (Horn) is first' >NOTES.md; ci; on main; squash bell"),
        format!(
            "{caught_up}; add 3 Valve TASK-2; mkdir -p a/b; echo '// TASK-2: Horn' >a/b/c.rs; ci
             on main; squash bell; rm -r a; ci"
        ),
        format!("{caught_up}; add 3 Valve TASK-2; ci; on main; squash bell; git commit -q --amend -m 'Build on TASK-2 (Horn)'"),
        format!(
            "{bell_and_horn}; add 7 Gong; ci; tick; git rebase -q main bell; add 3 Valve TASK-2; ci
             echo '// See TASK-7.' >c.rs; ci; on main; add 1 Lamp '' Later; ci; land bell"
        ),
        format!("{caught_up}; add 3 Valve TASK-2; echo 'After T002 Horn' >NOTES.md; ci; on main; squash bell"),
        format!("{caught_up}; add 3 Valve TASK-2; ci; on main; squash bell; git commit -q --amend -m 'Needs #2 (Horn)'"),
        // What it wrote there cannot be read.
        format!(
            "{caught_up}; add 3 Valve TASK-2; echo Lost >NOTES.md; ci; on main; squash bell
             blob=$(git rev-parse HEAD:NOTES.md); rm NOTES.md; ci; rm -f .git/objects/$(echo $blob | sed 's,..,&/,')"
        ),
        // The board has moved since.
        format!(
            "mkdir old; git mv backlog old; ci; cd old; {caught_up}; add 3 Valve TASK-2 'Needs TASK-2 (Horn).'
             ci; on main; squash bell; cd ..; git mv old/backlog .; ci"
        ),
        // The work is not committed yet.
        format!("{caught_up}; add 3 Valve TASK-2 'Needs TASK-2 (Horn).'; ci; on main; git merge -q --squash bell"),
        format!("{caught_up}; add 3 Valve TASK-2; echo 'TASK-2 (Horn)' >NOTES.md; ci; on main; git merge -q --squash bell"),
        format!("{caught_up}; add 3 Valve TASK-2; ci; on main; git merge -q --squash bell"),
        "add 2 Horn; ci; add 2 Bell; add 3 Valve TASK-2; echo '// TASK-2 Horn' >new.js".to_owned(),
        "add 2 Horn; ci; add 2 Bell; add 3 Valve TASK-2; add 2 Horn '' 'Horn it well.'".to_owned(),
        "add 2 Horn; ci; add 7 Gong; ci; add 2 Bell; add 3 Valve 'TASK-2, TASK-7'".to_owned(),
        // It edits Horn only afterwards.
        format!(
            "{bell_and_horn}; tick; git rebase -q main bell; add 3 Valve TASK-2; ci
             add 2 Horn '' 'Horn it well.'; ci; on main; add 1 Lamp '' Later; ci; land bell"
        ),
        // What it meant is gone.
        format!(
            "on -b gong; add 2 Gong; ci; on main; {bell_and_horn}; add 3 Valve TASK-2; ci
             git rm -q backlog/tasks/task-2-Horn.md; ci; git merge -q --no-edit gong; squash bell"
        ),
        // Main's Chime is renamed beyond recognition inside a squash that brings another task 3.
        "on -b b; add 2 Bell; add 3 Rope; ci; on main; add 2 Horn; add 3 Chime TASK-2; ci; on b
         git merge -q --no-edit main; rm backlog/tasks/task-3-Chime.md; add 3 Valve TASK-2; ci; on main; squash b"
            .to_owned(),
    ] {
        let output = history(&script).json("check --only duplicate-id");
        let asked = column(&output["findings"][0]["questions"], "path");
        assert_eq!(asked, ["backlog/tasks/task-3-Valve.md"], "{script}");
    }
}

#[test]
fn a_branch_that_mints_above_mains_ids_has_seen_mains_holder() {
    for landing in ["squash", "land"] {
        let repo = history(&format!(
            "on -b bell; add 2 Bell; ci; on main; add 2 Horn; ci; add 3 Gong; ci; tick; git rebase -q main bell
             add 4 Valve TASK-2; ci; on main; add 1 Lamp '' Later; ci; {landing} bell"
        ));
        let output = repo.json("check --only duplicate-id");
        assert_eq!(
            column(&output["findings"][0]["questions"], "path"),
            ["backlog/tasks/task-4-Valve.md"]
        );
    }
}

#[test]
fn what_shows_no_work_after_main_was_taken_in_needs_no_question() {
    let branches = "on -b bell; add 2 Bell; ci; add 3 Valve TASK-2; ci; on main; add 2 Horn; ci";
    for landing in [
        "on bell; git merge -q --no-edit main; on main; git merge -q --squash bell; tick; git commit -q --no-edit",
        "add 3 Gong; ci; tick; git cherry-pick bell~; tick; git cherry-pick bell",
        "on bell; echo '2. Horn first' >README; ci; on main; squash bell",
        // Main wrote of its Horn, and the branch of its Bell and of an older task.
        "echo 'TASK-2 (Horn)' >NOTES.md; ci; on bell; echo 'TASK-2 (Bell), TASK-3, TASK-1' >TODO; ci; on main; squash bell",
        "echo 'TASK-2 (Horn)' >NOTES.md; ci; on bell; echo 'TASK-2 (Bell), TASK-3, TASK-1' >TODO; ci; on main
         add 3 Gong; ci; git merge -q --squash bell",
    ] {
        let repo = history(&format!("{branches}; {landing}"));
        repo.json(&format!("{FIX} --no-commit"));
        assert_ne!(id_of(&repo, "Bell"), "2", "{landing}");
        assert_eq!(dependencies_of(&repo, "Valve"), format!("[TASK-{}]", id_of(&repo, "Bell")));
    }
}

#[test]
fn saved_output_and_an_abandoned_squash_are_not_uncommitted_work() {
    let repo = history(
        "on -b x; echo x >x; ci; git commit -q --amend -m 'TASK-2: Horn'; on main; add 2 Horn; ci
         git merge -q --squash x; git restore --staged --worktree .; add 2 Bell; add 3 Valve TASK-2",
    );
    repo.write("log.txt", repo.medic("check").stdout);
    repo.json(&format!("{FIX} --no-commit"));
    assert_eq!(dependencies_of(&repo, "Valve"), "[TASK-4]");
}

#[test]
fn a_squash_that_retitles_or_moves_mains_text_does_not_make_it_its_own() {
    let repo = history(
        "on -b b; add 2 Bell; ci; on main; add 2 Horn '' 'Sound whenever there is thick mist.'
         add 3 Valve TASK-2 'It feeds the work of\\nTASK-2 with air.\\nSee TASK-2 for the noise.'; ci
         on b; git merge -q --no-edit main; rm backlog/tasks/task-2-Horn.md
         add 2 Siren '' 'Sound whenever there is thick mist or snow.'
         add 3 Valve TASK-2 'It feeds the work of TASK-2\\nwith air.'; add 1 Lamp '' 'See TASK-2 for the noise.'
         ci; on main; squash b",
    );
    let output = repo.json(FIX);
    assert_eq!([id_of(&repo, "Siren"), id_of(&repo, "Bell")], ["2", "4"]);
    assert_eq!(items(&output["patches"][0]["files"]).len(), 2, "{output:#}");
}

#[test]
fn before_a_merge_a_file_that_main_has_had_and_moved_is_named() {
    let landed = "on -b a; add 2 Horn '' 'Sound it in fog.'; ci; on main; add 2 Bell; ci; squash a";
    for (afterwards, cure) in [
        ("add 3 Horn '' 'Sound it in fog.'", "is a stale copy of TASK-3"),
        ("true", "main had this file and has renamed or removed it"),
    ] {
        let repo =
            history(&format!("{landed}; rm backlog/tasks/task-2-Horn.md; {afterwards}; ci; on a"));
        let output = repo.json("-n --only duplicate-id --fix duplicate-id --merge main");
        assert!(text(&output["findings"][0]["message"]).contains(cure), "{output:#}");
        assert_eq!(output["patches"], json!([]));
    }
}

#[test]
fn in_a_clone_without_trees_each_refusal_names_the_fetch_that_ends_it() {
    let repo = history(
        "on -b bell; add 2 Bell; ci; on main; add 2 Horn; ci; squash bell; git config uploadpack.allowFilter true
         git clone -q --filter=tree:0 \"file://$PWD\" partial",
    );
    const FETCH: &str = "fetch --refetch --no-filter";
    let commands =
        ["next-id", "check --rev origin/bell --only duplicate-id", "-n --fix duplicate-id"];
    let names_fetch = |command: &str| {
        let ran = Ran::of(repo.medic_command(command).current_dir(repo.path("partial")));
        Vec::from_iter(ran.to_string().split_whitespace()).join(" ").contains(FETCH)
    };
    assert_eq!(commands.map(names_fetch), [true; 3]);
    repo.git(&format!("-C partial {FETCH}"));
    assert_eq!(commands.map(names_fetch), [false; 3]);
}

#[test]
fn a_look_alike_or_an_announcement_is_no_sign_of_having_seen_main() {
    for landing in ["squash", "land"] {
        let repo = history(&format!(
            "on -b bell; add 2 Bell '' 'The rope follows in TASK-3.'; ci; add 3 Rope; ci
             add 4 Valve TASK-2 '- [ ] #2 Horn is mute. Needs TASK-2, and no horn.'; ci
             on main; add 2 Horn; add 3 Gong; ci; {landing} bell"
        ));
        repo.json(FIX);
        assert_ne!(id_of(&repo, "Bell"), "2", "{landing}");
        assert_eq!(dependencies_of(&repo, "Valve"), format!("[TASK-{}]", id_of(&repo, "Bell")));
    }
}

#[test]
fn an_annotation_stands_on_the_record_that_has_to_move() {
    let repo = history("add 2 Bell; ci; on -b horn; add 2 Horn; ci");
    let ran = repo.medic("check --since main --format github");
    assert!(ran.stdout.starts_with("::error file=backlog/tasks/task-2-Horn.md"), "{ran}");
    assert!(ran.stdout.contains("`git medic --fix duplicate-id`"), "{ran}");
}

#[test]
fn before_a_merge_mains_record_never_makes_room() {
    let repo = diverged(|_| {});
    assert!(repo.medic("check --merge topic").stdout.contains("On topic,"));
    let output = repo.json("--fix duplicate-id --merge topic");
    assert!(text(&output["findings"][0]["withheld"]).contains("--merge main"));
    assert_eq!(output["patches"], json!([]));
}

#[test]
fn a_drafts_dependency_follows_too() {
    let draft = "backlog/drafts/draft-1 - Rope.md";
    let repo = merged(|repo| repo.write(draft, "---\nid: DRAFT-1\ndependencies: [TASK-2]\n---\n"));
    repo.json(FIX);
    assert!(repo.read(draft).contains("[TASK-3]"));
}
