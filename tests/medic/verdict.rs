//! The verdict follows the findings, and says how much it covers.

use serde_json::json;

use crate::backlog::DAWN;
use crate::support::{Repo, TASK_3, TASKS, task};

#[test]
fn it_is_drawn_from_the_heaviest_finding() {
    let repo = Repo::backlog();
    for (old, new, verdict) in
        [("", "", "sound"), ("To Do", "Soon", "drifting"), ("LAMP-1", "LAMP-9", "broken")]
    {
        repo.edit(DAWN, old, new);
        let (report, ran) = (repo.json("check --level 2"), repo.medic("check --level 2"));
        assert_eq!(
            json!([report["verdict"], report["boards"][0]["verdict"]]),
            json!([verdict, verdict])
        );
        assert!(ran.stdout.contains(&format!("\nVerdict: {verdict}. ")), "{ran}");
        assert!(!ran.stdout.contains("critical") && !ran.stdout.contains("task lamp-"), "{ran}");
    }
    repo.commit("Break");
    let ran = repo.medic("check --level 2 --since HEAD");
    assert!(ran.stdout.contains("Verdict: broken. Found nothing new."), "{ran}");
}

#[test]
fn a_part_is_never_an_all_clear() {
    for repo in [Repo::backlog(), Repo::healthy()] {
        for part in ["--level 1", "--only duplicate-id", "--skip missing-dependency"] {
            let ran = repo.medic(&format!("check {part}"));
            assert!(
                ran.stdout.contains("in the part that was examined")
                    && !ran.stdout.contains("nothing wrong"),
                "{ran}"
            );
            assert_eq!(repo.json(&format!("check {part}"))["examined"]["complete"], false);
        }
        let text = repo.medic("check").stdout;
        assert_ne!(text.contains("Found nothing wrong."), text.contains("Not checked"), "{text}");
        assert!(!repo.medic("check --level 4 -v").stdout.contains("PCAC"));
    }
}

#[test]
fn a_broken_board_is_not_called_healthy() {
    let repo = Repo::healthy();
    for id in 10..30 {
        repo.write(
            &format!(".gald3r/tasks/task0{id}_a.md"),
            task(&id.to_string(), "A", "completed"),
        );
    }
    assert!(repo.medic("check").stdout.contains("healthy"));
    repo.append(TASKS, "- [📋] **Task 005**: Horn\n");
    for format in ["text", "markdown"] {
        let ran = repo.medic(&format!("check --format {format}"));
        assert!(ran.stdout.contains("/100") && !ran.stdout.contains("healthy"), "{ran}");
    }
    assert_eq!(repo.json("check")["boards"][0]["health"]["grade"], "healthy");
}

#[test]
fn it_fits_100_columns() {
    let repo = Repo::sick();
    let title = "A very long title that goes on and on ".repeat(4);
    for name in ["one", "other"] {
        let text = task("7", &format!("{name} {title}"), "pending") + &format!("{name} ").repeat(9);
        repo.write(&format!(".gald3r/tasks/task007_{name}.md"), text);
    }
    repo.edit(TASK_3, "type:", &format!("dependencies: [9] # {title}\ntype:"));
    let ran = repo.committed().medic("check --level 2");
    assert!(ran.stdout.lines().all(|line| line.chars().count() <= 100), "{ran}");
    for words in ["task 7 → 8 for", "| dependencies: [9]", "Next: `git medic"] {
        assert!(ran.unwrapped().contains(words), "{words}: {ran}");
    }
}
