//! Rows are written in the style of their neighbours, and rewritten only at their status.

use crate::support::{Repo, TASK_3, TASKS, task};

/// The index after an orphan task 7, which is pending, has been given its row.
fn with_orphan(index: &str, title: &str) -> String {
    let repo = Repo::empty(&[]);
    repo.write(".trent/TASKS.md", index);
    repo.write(".trent/tasks/open/task007_horn.md", task("7", title, "pending"));
    repo.json("--apply --only orphan");
    assert_eq!(repo.findings("check --only orphan,status-mismatch,id-order"), [""; 0], "{index}");
    repo.read(".trent/TASKS.md")
}

#[test]
fn a_new_row_looks_like_its_neighbour() {
    for (neighbour, row) in [
        ("- [🔄] **Task 005**: Old", "- [📋] **Task 007**: Horn"),
        ("* [WPAC][✅] **T5** `[full]` Old (high)", "* [📋] **T7** Horn"),
        ("- [❌] ~~Task 05: Old~~", "- [📋] Task 07: Horn"),
        ("- [x] **ID 005: Old** (Priority: high)", "- [📋] **ID 007: Horn**"),
        ("- ✅ [T5](tasks/task5.md) - Old", "- 📋 [T7](tasks/open/task007_horn.md) - Horn"),
        (
            "- [🔍] 5. Old (`.trent/tasks/task005_x.md`)",
            "- [📋] 7. Horn (`.trent/tasks/open/task007_horn.md`)",
        ),
        (
            "- [📋] [Task 005: Old](tasks/task005_x.md)",
            "- [📋] [Task 007: Horn](tasks/open/task007_horn.md)",
        ),
        ("- **[✅] Task 5**: Old, and\nwrapped", "- **[📋] Task 7**: Horn"),
        ("| [📋] | Task 005: Old | high |", "| [📋] | Task 007: Horn | — |"),
        (
            "| [📋] | [5](a.md) (blocked) | Old |",
            "| [📋] | [7](tasks/open/task007_horn.md) | Horn |",
        ),
        (
            "| ID | Priority | Name | Status |\n|-|-|-|-|\n| T5 | high | Old | 🔄 In Progress |",
            "| T7 | low | Horn | 📋 Pending |",
        ),
        ("| [done] | T5 | Old | x |", "| [pending] | T7 | Horn | — |"),
        (
            "| Status | ID | Title | Type |\n|---|---|---|---|\n| [✅] | [005](tasks/task005_x.md) | Old | chore |",
            "| [📋] | [007](tasks/open/task007_horn.md) | Horn | feature |",
        ),
        (
            "- [✅] **Task 005**: Old\n  - a note\n  - [✅] **Task 005-1**: Part\n  - [✅] **Task 009**: Part",
            "  - [📋] **Task 007**: Horn",
        ),
    ] {
        let index = with_orphan(&format!("{neighbour}\n"), "Horn");
        assert_eq!(index.replace(&format!("{row}\n"), ""), format!("{neighbour}\n"), "{index}");
        assert!(index.contains(row), "{index}");
    }
}

#[test]
fn a_new_row_goes_where_a_person_would_put_it() {
    let row = |id: u8, marker: &str| format!("- [{marker}] Task {id}: Horn");
    let (new, [three, nine]) = (row(7, "📋"), [3, 9].map(|id| row(id, "📋")));
    let done = row(6, "✅");
    for (before, after) in [
        (format!("{three}\n{nine}"), format!("{three}\n{new}\n{nine}")),
        (format!("{nine}\r\n{three}\r\n"), format!("{nine}\r\n{new}\r\n{three}\r\n")),
        (format!("{three}\n  more\n"), format!("{three}\n  more\n{new}\n")),
        (
            format!("## Active\n{nine}\n## Completed Tasks\n{done}\n"),
            format!("## Active\n{new}\n{nine}\n## Completed Tasks\n{done}\n"),
        ),
        (
            format!("## Backlog\n\n---\n## Done\n{done}\n"),
            format!("## Backlog\n\n{new}\n\n---\n## Done\n{done}\n"),
        ),
        (
            format!("## A\n{nine}\n## Recently Completed\n{done}\n"),
            format!("## A\n{new}\n{nine}\n## Recently Completed\n{done}\n"),
        ),
        (
            format!("{three}\n  ```\n  code\n  ```\n"),
            format!("{three}\n  ```\n  code\n  ```\n{new}\n"),
        ),
        (format!("## Done\n{done}\n"), format!("## Done\n{done}\n\n## Backlog\n\n{new}\n")),
    ] {
        assert_eq!(with_orphan(&before, "Horn"), after);
    }
}

#[test]
fn a_title_stays_text_in_a_row() {
    let title = r#""a | b\n| [✅] | T9 | $15 <!-- \e[31m""#;
    assert_eq!(
        with_orphan("| [📋] | T5 | Old |\n", title),
        "| [📋] | T5 | Old |\n| [📋] | T7 | a \\| b \\| [✅] \\| T9 \\| $15 &lt;!-- [31m |\n"
    );
}

#[test]
fn empty_indexes_of_each_kind_get_all_their_rows() {
    let repo = Repo::healthy();
    [TASKS, ".gald3r/BUGS.md", ".gald3r/FEATURES.md"].iter().for_each(|path| repo.remove(path));
    let repo = repo.committed();
    assert_eq!(repo.findings("--apply"), ["missing-file"; 3], "one cause gives one finding");
    assert!(repo.read(TASKS).ends_with(
        "## Backlog\n\n- [✅] **Task 001**: Switch on at dusk\n- [🔄] **Task 002**: Switch off at dawn\n\
         - [📋] **Task 003**: Log each night\n"
    ));
    assert!(
        repo.read(".gald3r/BUGS.md").ends_with(
            "| [📋] | [BUG-001](bugs/bug001_relay.md) | Relay chatters at dawn | high |\n"
        )
    );
    assert!(
        repo.read(".gald3r/FEATURES.md")
            .contains("### Committed\n\n- **feat-001** Automatic lamp\n\n### Specced")
    );
    assert_eq!(repo.findings("check"), [""; 0]);
}

#[test]
fn only_the_leading_status_is_rewritten() {
    let repo = Repo::healthy();
    repo.edit(TASKS, "Log each night", "Show [📋] for **Task 001** at $15");
    repo.edit(TASK_3, "pending", "completed");
    repo.edit(TASK_3, "Log each night", "Show it");
    repo.write(
        ".gald3r/BUGS.md",
        "| ID | Title | Status |\n|-|-|-|\n| BUG-001 | Open relay | Open, see notes |\n",
    );
    repo.edit(".gald3r/bugs/bug001_relay.md", "open", "fixed");
    repo.json("--apply --no-commit");
    assert!(repo.read(TASKS).contains("- [✅] **Task 003**: Show [📋] for **Task 001** at $15\n"));
    assert!(
        repo.read(".gald3r/BUGS.md").ends_with("| BUG-001 | Open relay | Resolved, see notes |\n")
    );
}

#[test]
fn a_quoted_id_is_no_row_and_an_unknown_form_gets_no_second_one() {
    let repo = Repo::healthy();
    repo.edit(
        TASKS,
        "- [📋] **Task 003**: Log each night\n",
        "- [📋] `Task 003` is a sample\n```\n- [✅] **Task 009**: So is this\n```\n",
    );
    assert_eq!(repo.findings("check"), ["orphan 3"]);
    assert_eq!(repo.finding("orphan")["fix"], "safe");
    repo.append(TASKS, "- Task 003 (ready): Log each night\n");
    assert_eq!(repo.finding("orphan")["fix"], "review");
}

#[test]
fn a_move_keeps_history_and_the_rows_link() {
    let repo = Repo::healthy();
    repo.rename(TASK_3, ".gald3r/tasks/paused/task003_log.md");
    repo.edit(TASKS, "**Task 003**", "[Task 003](tasks/paused/task003_log.md)");
    let repo = repo.committed();
    let run = repo.json("--apply --fix wrong-folder")["run"].take();
    assert_eq!(run["moves"][0]["to"], ".gald3r/tasks/open/task003_log.md");
    assert!(repo.read(TASKS).contains("[Task 003](tasks/open/task003_log.md)"));
    assert_eq!(
        repo.git("log --follow --oneline -- .gald3r/tasks/open/task003_log.md").lines().count(),
        3
    );
}

#[test]
fn an_inline_record_is_never_split() {
    let repo = Repo::healthy();
    let inline = "### BUG-000: Old\n- **Status**: Open\n\n#### Steps\n```\nrun\n```\n";
    repo.write(".gald3r/BUGS.md", inline);
    repo.json("--apply --no-commit");
    assert_eq!(
        repo.read(".gald3r/BUGS.md"),
        format!("{inline}\n### BUG-001: Relay chatters at dawn\n- **Status**: Open\n")
    );
}

#[test]
fn a_status_is_rewritten_whole_or_not_at_all() {
    for (cell, expected) in [
        ("🔄 In Progress", "📋 Pending"),
        ("[🔄] in-progress", "[📋] pending"),
        ("Waiting on a vendor", "Waiting on a vendor"),
    ] {
        let repo = Repo::healthy();
        let index = |cell| format!("| ID | Title | Status |\n|-|-|-|\n| T3 | Log | {cell} |\n");
        repo.write(TASKS, index(cell));
        assert_eq!(
            repo.findings("--apply --no-commit --only status-mismatch --fix status-mismatch"),
            ["status-mismatch 3"]
        );
        assert_eq!(repo.read(TASKS), index(expected));
    }
}
