//! A fix that moves a file keeps the links to it and from it.

use crate::support::{Repo, TASK_2, TASKS, column, task, text};

const CLAIMED: &str = ".gald3r/tasks/in-progress/task002_dawn.md";
const RELEASED: &str = ".gald3r/tasks/open/task002_dawn.md";
const LATER: &str = "--now 2026-06-01T09:00:00Z --only expired-claim";

#[test]
fn a_released_claim_takes_its_folder_its_history_and_its_links_along() {
    let repo = Repo::healthy();
    repo.rename(TASK_2, CLAIMED);
    let history = "\n## Status History\n\n| Timestamp | From | To | Agent | Message |\n|---|---|---|---|---|\n\
        | 2026-02-16 | pending | in-progress | a | Taken |\n";
    repo.append(
        CLAIMED,
        &format!(
            "\nSee [the sketch](sketch.png).\n{history}\n| Sign | Means |\n|---|---|\n| a | b |\n"
        ),
    );
    let others = [
        (
            "README.md",
            "[Dawn](.gald3r/tasks/FOLDER/task002_dawn.md#top) and other/tasks/in-progress/task002_dawn.md\n",
        ),
        (
            ".gald3r/notes/a.md",
            "[Dawn](../tasks/FOLDER/task002_dawn.md), `tasks/FOLDER/task002_dawn.md`\n",
        ),
    ];
    others.iter().for_each(|(path, text)| repo.write(path, text.replace("FOLDER", "in-progress")));
    repo.write(".gald3r/tasks/in-progress/sketch.png", "");
    repo.commit("Claim");
    let before = repo.files();

    // A path in a sentence may be meant to stay.
    assert_eq!(column(&repo.json(&format!("check {LATER}"))["findings"], "fix"), ["review"]);
    repo.json(&format!("{LATER} --fix expired-claim --apply"));
    let released = repo.read(RELEASED);
    let row = "| 2026-06-01 | in-progress | pending | git medic | The claim expired |\n";
    assert!(released.contains(&format!("{history}{row}")), "{released}");
    assert!(
        released.contains("(../in-progress/sketch.png)") && !repo.path(CLAIMED).exists(),
        "{released}"
    );
    for (path, text) in others {
        assert_eq!(repo.read(path), text.replace("FOLDER", "open"));
    }
    assert_eq!(repo.status(), "");
    repo.json("undo");
    assert!(repo.files() == before);

    repo.append(".gald3r/notes/a.md", "<<<<<<< ours\n");
    let found = repo.json(&format!("{LATER} --dry-run"));
    assert_eq!(found["findings"][0]["leftovers"][0]["path"], ".gald3r/notes/a.md");
}

#[test]
fn a_bugs_row_gets_the_marker_of_its_own_severity() {
    let repo = Repo::healthy();
    for (id, severity) in [(2, "high"), (3, "medium"), (4, "low")] {
        let text =
            format!("---\nid: BUG-00{id}\ntitle: Rust\nseverity: {severity}\nstatus: open\n---\n");
        repo.write(&format!(".gald3r/bugs/bug00{id}_rust.md"), text);
    }
    repo.append(".gald3r/BUGS.md", "| [🟠] | BUG-002 | Rust | high |\n");
    repo.commit("Bugs");
    repo.json("--apply --only orphan");
    let index = repo.read(".gald3r/BUGS.md");
    assert!(index.contains("| [🟡] | BUG-003") && index.contains("| [⚪] | BUG-004"), "{index}");
    assert_eq!(repo.findings("check --only unknown-marker,status-mismatch"), [""; 0]);
}

#[test]
fn a_row_behind_a_stray_fence_is_not_added_again() {
    for after in ["```sh\nmake\n```\n", "```\nmake\n```\n", "```\n"] {
        let repo = Repo::healthy();
        repo.write(".gald3r/tasks/task005_horn.md", task("5", "Horn", "pending"));
        repo.append(TASKS, &format!("\n```\n\n- [📋] **Task 005**: Horn\n\n{after}"));
        assert!(text(&repo.finding("orphan")["withheld"]).contains("code fence"), "{after}");
    }
}
