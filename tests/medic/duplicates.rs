//! Ids that two branches minted, copies, and gaps.

use crate::backlog::DAWN;
use crate::support::{Repo, TASK_3, TASKS, column, items, task, text};

const FIX: &str = "--fix duplicate-id --apply --no-report-files";
const HORN: &str = ".gald3r/tasks/task005_horn.md";
const BELL: &str = ".gald3r/tasks/task005_bell.md";

fn add(repo: &Repo, id: &str, title: &str, extra: &str) {
    let body = task(id.trim_start_matches('0'), title, "pending")
        .replace("\n---\n", &format!("\n{extra}---\n\n# Task {id}: {title}\n"));
    repo.write(&format!(".gald3r/tasks/task{id}_{}.md", title.to_lowercase()), body);
    repo.append(TASKS, &format!("- [📋] **Task {id}**: {title}\n"));
}

/// Main and `topic` each do their work, and `topic` is merged.
pub fn diverge(repo: &Repo, ours: impl Fn(), theirs: impl Fn()) {
    repo.git("checkout -q -b topic");
    theirs();
    repo.commit("Theirs");
    repo.git("checkout -q main");
    ours();
    repo.commit("Ours");
}

fn merged(repo: Repo, ours: impl Fn(&Repo), theirs: impl Fn(&Repo)) -> Repo {
    repo.json("install --merge-driver");
    diverge(&repo, || ours(&repo), || theirs(&repo));
    repo.git("merge -q --no-edit topic");
    repo
}

fn horn_and_bell() -> Repo {
    let work = |repo: &Repo, title: &str, dependent: &str, user: &str| {
        add(repo, "005", title, "");
        add(repo, "005-1", &format!("{title}part"), "parent_task: 5\n");
        add(repo, dependent, user, "dependencies: [1, 5]\n");
        repo.write(
            &format!(".gald3r/{title}.md"),
            format!(
                "See Tasks 001, 005 and T005-1.\n[It](tasks/task005_{}.md)\n",
                title.to_lowercase()
            ),
        );
    };
    merged(
        Repo::healthy(),
        |repo| work(repo, "Horn", "006", "Blow"),
        |repo| work(repo, "Bell", "007", "Ring"),
    )
}

#[test]
fn each_dependent_ends_up_with_the_task_that_its_author_meant() {
    let repo = horn_and_bell();
    repo.edit(".gald3r/tasks/task007_ring.md", "[1, 5]", "[5, 2]");
    repo.append(TASK_3, "After Task 5.\n");
    repo.commit("Later");
    let before = repo.files();
    let applied = repo.json(FIX);

    assert_eq!(items(&applied["patches"]).len(), 1);
    assert!(
        text(&applied["findings"][0]["message"])
            .contains("`Horn` keeps the id, as it reached this branch first")
    );
    assert_eq!(column(&applied["findings"][0]["renumbered"][0]["mentions"], "path"), [TASK_3]);
    assert!(repo.read(TASK_3).ends_with("After Task 5.\n"));
    let read = |name: &str| repo.read(&format!(".gald3r/{name}.md"));
    assert!(
        read("tasks/task006_blow").contains("[1, 5]")
            && read("tasks/task007_ring").contains("[8, 2]")
    );
    assert!(
        read("tasks/task008_bell").contains("id: 8\n")
            && read("tasks/task008_bell").contains("# Task 008: Bell")
    );
    assert!(
        read("tasks/task008-1_bellpart").contains("id: 8-1\n")
            && read("tasks/task008-1_bellpart").contains("parent_task: 8\n")
    );
    assert_eq!(read("Bell"), "See Tasks 001, 008 and T008-1.\n[It](tasks/task008_bell.md)\n");
    assert_eq!(read("Horn"), "See Tasks 001, 005 and T005-1.\n[It](tasks/task005_horn.md)\n");
    for row in ["005**: Horn\n", "005-1**: Hornpart\n", "008**: Bell\n", "008-1**: Bellpart\n"] {
        assert!(read("TASKS").contains(row), "{row}");
    }
    assert_eq!(repo.findings("check --level 2 --skip id-order,long-blocked"), [""; 0]);
    repo.json("undo");
    assert!(repo.files() == before);
}

#[test]
fn so_does_each_on_a_backlog_board() {
    let work = |repo: &Repo, title: &str, dependent: &str| {
        let model = repo.read(DAWN);
        repo.write(
            &format!("backlog/tasks/lamp-4 - {title}.md"),
            model.replace("LAMP-2", "LAMP-4").replace("Switch off at dawn", title),
        );
        repo.write(
            &format!("backlog/tasks/lamp-{dependent} - Use.md"),
            model
                .replace("LAMP-2", &format!("LAMP-{dependent}"))
                .replace("LAMP-1", "LAMP-4")
                .replace("Switch off", title),
        );
    };
    // Both mint the dependent's id too.
    let repo = merged(
        Repo::backlog(),
        |repo| work(repo, "Horn", "5"),
        |repo| {
            work(repo, "Bell", "5");
            repo.rename("backlog/tasks/lamp-5 - Use.md", "backlog/tasks/lamp-5 - Ring.md");
        },
    );
    repo.json(FIX);
    assert!(repo.read("backlog/tasks/lamp-6 - Bell.md").contains("id: LAMP-6\n"));
    assert!(repo.read("backlog/tasks/lamp-5 - Use.md").contains("  - LAMP-4\n"));
    assert!(repo.read("backlog/tasks/lamp-7 - Ring.md").contains("  - LAMP-6\n"));
    assert_eq!(repo.findings("check --level 2"), [""; 0]);
}

#[test]
fn bugs_are_repaired_likewise() {
    let work = |repo: &Repo, title: &str| {
        repo.write(
            &format!(".gald3r/bugs/bug002_{title}.md"),
            format!("---\nid: BUG-002\ntitle: {title}\nseverity: low\nstatus: open\n---\n"),
        );
        repo.write(&format!(".gald3r/{title}.md"), "BUG-002, not Task 2\n");
    };
    let repo = merged(Repo::healthy(), |repo| work(repo, "drip"), |repo| work(repo, "rust"));
    repo.json(FIX);
    assert!(repo.read(".gald3r/bugs/bug003_rust.md").contains("id: BUG-003\n"));
    assert_eq!(
        repo.read(".gald3r/drip.md") + &repo.read(".gald3r/rust.md"),
        "BUG-002, not Task 2\nBUG-003, not Task 2\n"
    );
}

#[test]
fn keep_overrides_and_the_new_id_is_free_everywhere() {
    let repo = horn_and_bell();
    let message =
        || text(&repo.json(&format!("-n --keep {BELL}"))["findings"][0]["message"]).to_owned();
    repo.git("checkout -q -b other");
    repo.append(TASKS, "- [ ] **Task 008**: Planned\n");
    repo.commit("Plan");
    repo.git("update-ref refs/remotes/origin/other other");
    repo.git("checkout -q main");
    repo.git("branch -D other");
    assert!(message().starts_with("task 5 → 9 for `Horn`"), "{}", message());
    repo.git("worktree add -q --detach ../linked");
    repo.write("../linked/.gald3r/tasks/task009_new.md", "");
    assert!(message().starts_with("task 5 → 10 for `Horn`"));
    repo.refuses(&format!("--keep {TASK_3}"), &["holds no duplicated id"]);
    repo.json(&format!("{FIX} --keep {BELL}"));
    assert!(
        repo.read(".gald3r/tasks/task006_blow.md").contains("[1, 10]") && !repo.path(HORN).exists()
    );
}

#[test]
fn without_history_it_says_what_is_unknown() {
    let repo = horn_and_bell();
    repo.git(&format!("clone -q --depth 1 file://{} ../shallow", repo.root.display()));
    let shallow = repo.at(repo.beside("shallow"));
    assert!(text(&shallow.json("check")["findings"][0]["withheld"]).contains("shallow"));
    let asked = shallow.json(&format!("{FIX} --keep {HORN}"));
    let mut answers = String::new();
    for question in items(&asked["findings"][0]["questions"]) {
        let path = text(&question["path"]);
        let holder = if path.contains("ring") || path.contains("bell") { BELL } else { HORN };
        answers += &format!(" --means {path}:{}={holder}", question["line"]);
    }
    assert_eq!(answers.matches("--means").count(), 4);
    shallow.json(&format!("{FIX} --keep {HORN}{answers}"));
    assert!(shallow.read(".gald3r/tasks/task007_ring.md").contains("[1, 8]"));
    assert!(shallow.read(TASKS).contains("008-1**: Bellpart\n"));

    let untracked = Repo::empty(&[]).committed().with("healthy");
    untracked.write(".gald3r/tasks/task003_other.md", task("3", "Other", "pending"));
    assert!(
        text(&untracked.finding("duplicate-id")["withheld"])
            .contains("none of the files is committed")
    );
}

#[test]
fn copies_are_never_renumbered() {
    let repo = Repo::healthy();
    let (copy, text_of_3) = (".gald3r/tasks/task003_night.md", repo.read(TASK_3));
    repo.write(copy, &text_of_3);
    repo.commit("Copy");
    repo.json(FIX);
    assert!(repo.read(TASK_3) == text_of_3 && !repo.path(copy).exists());

    // A rename with a new title, merged as an addition.
    repo.remove(TASK_3);
    repo.write(copy, text_of_3.replace("Log each night", "Night log"));
    repo.commit("Retitle");
    repo.write(TASK_3, &text_of_3);
    repo.commit("Bring it back");
    let finding = repo.finding("duplicate-id");
    assert!(text(&finding["message"]).contains("copies of one task, descended from one file"));
    assert_eq!(finding["fix"], "review");
    assert!(repo.medic("check").stdout.contains("It alone has 1 line:\n      title: Night log\n"));
}

#[test]
fn closing_a_gap_takes_the_references_along() {
    let repo = Repo::healthy();
    add(&repo, "007", "Horn", "");
    add(&repo, "008", "Blow", "dependencies: [T7, 5]\n");
    add(&repo, "100", "Later", "dependencies: [8]\n");
    repo.commit("Gap");
    assert!(repo.medic("-n --fix id-gap -v").stdout.contains("task 5 is still referred to"));
    repo.edit(".gald3r/tasks/task008_blow.md", ", 5]", "]");
    repo.commit("Mend");
    repo.json("--fix id-gap --apply");
    assert!(
        repo.read(".gald3r/tasks/task006_blow.md").contains("[T5]")
            && repo.read(".gald3r/tasks/task100_later.md").contains("[6]")
    );
    assert_eq!(repo.findings("check --level 1"), [""; 0]);
}

#[test]
fn what_may_be_no_reference_is_listed_and_not_rewritten() {
    let notes = |id| {
        format!(
            "Task 00{id}\n**Depends on**: #{id}\n'TASK-{id}'\nhttps://x.test/?q=task5\nmake task5\ntask-5-bell\nTasks 5-7\ndepends on 5 servers\n"
        )
    };
    let repo = merged(
        Repo::healthy(),
        |repo| add(repo, "005", "Horn", ""),
        |repo| {
            add(repo, "005", "Bell", "");
            repo.write(".gald3r/NOTES.md", notes(5));
        },
    );
    let later = |id| format!("Task 5 has nothing to do with task00{id}_bell.md\n");
    repo.append(".gald3r/NOTES.md", &later(5));
    repo.commit("Later");
    assert_eq!(items(&repo.json(FIX)["patches"][0]["renumbered"][0]["mentions"]).len(), 6);
    assert_eq!(repo.read(".gald3r/NOTES.md"), notes(6) + &later(6));
}

#[test]
fn a_reference_under_the_old_prefix_follows_too() {
    let mint = |repo: &Repo, title: &str| {
        repo.write(
            &format!("backlog/tasks/lamp-4 - {title}.md"),
            repo.read(DAWN).replace("LAMP-2", "LAMP-4").replace("Switch off", title),
        )
    };
    let repo = merged(
        Repo::backlog(),
        |repo| mint(repo, "Horn"),
        |repo| {
            mint(repo, "Bell");
            repo.edit(DAWN, "LAMP-1", "task-4");
        },
    );
    repo.json(FIX);
    assert!(repo.read(DAWN).contains("  - LAMP-5\n"));
}

#[test]
fn so_are_features() {
    let work = |repo: &Repo, title: &str, user: &str| {
        repo.write(
            &format!(".gald3r/features/feat002_{title}.md"),
            format!("---\nid: feat-002\ntitle: {title}\nstatus: staging\n---\n"),
        );
        repo.edit(user, "title:", "features: [feat-002]\ntitle:");
    };
    let repo = merged(
        Repo::healthy(),
        |repo| work(repo, "horn", crate::support::TASK_2),
        |repo| work(repo, "bell", TASK_3),
    );
    repo.json(FIX);
    assert!(repo.read(".gald3r/features/feat003_bell.md").contains("id: feat-003\n"));
    assert!(
        repo.read(TASK_3).contains("[feat-003]")
            && repo.read(crate::support::TASK_2).contains("[feat-002]")
    );
}
