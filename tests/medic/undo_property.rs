//! Any fixes, then unrelated edits, then undo, leave what the edits alone would have left.

use fastrand::Rng;

use crate::support::{Repo, TASKS, task};

const RULES: [&str; 7] = [
    "duplicate-id",
    "wrong-folder",
    "orphan",
    "status-mismatch",
    "status-spelling",
    "duplicate-row",
    "missing-created-date",
];

/// Record `n` has `_r{n}.md` at the end of its name, wherever it moves.
fn damaged(random: &mut Rng) -> Repo {
    let repo = Repo::healthy();
    for n in 0..8 {
        let (id, title) = (5 + random.usize(..5), format!("Record{n}"));
        let status = random.choice(["pending", "completed", "in_progress"]).unwrap();
        let folder = random.choice(["", "open/", "completed/"]).unwrap();
        let mut text =
            task(&id.to_string(), &title, status).replace("Do it.", &format!("Make part{n}"));
        if random.bool() {
            text = text.replace("created_date: 2026-02-01\n", "");
        }
        let path = format!(".gald3r/tasks/{folder}task00{id}_r{n}.md");
        repo.write(&path, text);
        repo.chmod(&path, random.choice([0o644, 0o755, 0o600]).unwrap());
        repo.append(TASKS, &format!("- [📋] **Task 00{id}**: {title}\n").repeat(random.usize(..3)));
        repo.commit("Add a record");
    }
    repo
}

fn edit(repo: &Repo, seed: u64) {
    let mut random = Rng::with_seed(seed);
    for step in 0..random.usize(1..6) {
        let suffix = format!("_r{}.md", random.usize(..8));
        let path = repo.files().into_keys().find(|path| path.ends_with(&suffix)).unwrap();
        match random.u8(..5) {
            0 => repo.append(&path, &format!("Note {step}\n")),
            1 => repo.edit(&path, "title:", &format!("key{step}: value\ntitle:")),
            2 => repo.chmod(&path, 0o755),
            3 => repo.edit(TASKS, "\n", &format!("\nRemark {step}\n")),
            _ => repo.write(&format!("other{step}.txt"), "Text\n"),
        }
    }
}

/// The files with their modes, the index and the status.
fn state(repo: &Repo) -> (Vec<(String, String, u32)>, String, String) {
    let files = repo
        .files()
        .into_iter()
        .map(|(path, bytes)| (path.clone(), String::from_utf8(bytes).unwrap(), repo.mode(&path)));
    (files.collect(), repo.git("ls-files --stage"), repo.status())
}

#[test]
fn undo_leaves_the_later_edits_alone() {
    let mut moved_twice = 0;
    for seed in 0..std::env::var("MEDIC_RUNS").map_or(12, |runs| runs.parse().unwrap()) {
        let mut random = Rng::with_seed(seed);
        let repo = damaged(&mut random);
        let (twin, commits) = (repo.copy(), random.u8(..4) > 0);
        let rules = Vec::from_iter(RULES.into_iter().filter(|_| random.u8(..4) > 0)).join(",");
        let flag = if commits { "" } else { "--no-commit" };
        let output =
            repo.json(&format!("--only {rules} --fix {rules} --apply --no-report-files {flag}"));
        let Some(moves) = output["run"]["moves"].as_array() else { continue };
        moved_twice +=
            moves.iter().filter(|one| moves.iter().any(|next| next["from"] == one["to"])).count();
        for repo in [&repo, &twin] {
            edit(repo, seed);
            if commits {
                repo.commit("Later");
            }
        }
        repo.json("undo");
        assert_eq!(state(&repo), state(&twin), "seed {seed}");
    }
    assert!(moved_twice > 0);
}

#[test]
fn a_row_that_has_gained_notes_is_not_taken_from_under_them() {
    let repo = Repo::healthy();
    repo.write(".gald3r/tasks/task005_horn.md", task("5", "Horn", "pending"));
    repo.commit("Orphan");
    repo.json("--apply --no-report-files");
    repo.edit(TASKS, "Horn\n", "Horn\n  - a note\n");
    repo.commit("Note");
    repo.refuses("undo", &["later lines stand under"]);
}
