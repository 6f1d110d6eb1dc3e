//! What the user sees: text, JSON, colour and the streams.

use std::process::Stdio;

use crate::support::{Ran, Repo, TASK_3, TASKS, column, task};

#[test]
fn the_main_job_as_text() {
    let repo = Repo::sick();
    let session = ["", "apply", "log -v --patch", "undo", "check -q"].map(|args| {
        let mut ran = repo.medic(args);
        ran.stderr = ran
            .stderr
            .lines()
            .filter(|line| !line.contains("INFO"))
            .map(|line| format!("{line}\n"))
            .collect();
        format!("$ git medic {args}\n{ran}")
    });
    insta::assert_snapshot!(session.join("\n"));
}

#[test]
fn the_public_json() {
    let ran = Repo::sick().medic("--only phantom,status-mismatch -Json");
    assert_eq!(ran.stderr, "");
    let mut report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    report["not_checked"].as_array_mut().unwrap().truncate(1);
    insta::assert_snapshot!(format!("{report:#}"));
}

#[test]
fn the_demo_runs_anywhere_and_leaves_nothing() {
    let repo = Repo::empty(&[]);
    repo.git("config --global commit.gpgSign true");
    let ran = Ran::of(repo.medic_command("demo").env("TMPDIR", &repo.root));
    assert_eq!(ran.status, Some(0), "{ran}");
    assert!(
        ["error[phantom]", "Applied run", "Undid run"]
            .iter()
            .all(|words| ran.stdout.contains(words)),
        "{ran}"
    );
    assert!(repo.files().is_empty());
}

#[test]
fn a_long_group_is_cut_unless_all_is_asked_for() {
    let repo = Repo::healthy();
    let ids = 101..174;
    for id in ids.clone() {
        repo.write(
            &format!(".gald3r/tasks/task{id}_a.md"),
            task(&id.to_string(), "Work", "pending"),
        );
        repo.append(TASKS, &format!("- [✅] **Task {id}**: Work\n"));
    }
    let repo = repo.committed();
    let (ran, whole) = (repo.medic(""), repo.medic("-v").stdout);
    assert!(ran.stdout.lines().count() <= 40 && ran.stdout.contains("and 70 more"), "{ran}");
    assert!(ids.into_iter().all(|id| whole.contains(&format!("task {id} is"))), "{whole}");
    assert!(ran.stderr.contains("--prefer index"), "{ran}");
}

#[test]
fn a_fingerprint_survives_shifted_lines_and_renamed_files() {
    let repo = Repo::sick();
    let fingerprints = || column(&repo.json("check")["findings"], "fingerprint").join(" ");
    let before = fingerprints();
    repo.edit(TASKS, "# Tasks\n", "# Tasks\n\nMore.\n");
    repo.rename(TASK_3, ".gald3r/tasks/in-progress/task3_renamed.md");
    assert_eq!(fingerprints(), before);
    assert_eq!(before.split(' ').collect::<std::collections::BTreeSet<_>>().len(), 5);
}

#[test]
fn colour_follows_the_flag_then_no_color_then_git() {
    let repo = Repo::sick();
    let coloured = |args: &str, no_color: &str| {
        Ran::of(repo.medic_command(args).env("NO_COLOR", no_color)).stdout.contains('\x1b')
    };
    assert!(!coloured("check", ""));
    repo.git("config color.ui always");
    assert!(coloured("check", "") && coloured("check --color", "1"));
    assert!(
        !coloured("check", "1")
            && !coloured("check --color=never", "")
            && !coloured("check --json --color", "")
    );
    repo.git("config color.medic never");
    assert!(!coloured("check", ""));
}

#[test]
fn a_board_cannot_steer_the_terminal() {
    let repo = Repo::healthy();
    repo.edit(TASK_3, "status: pending", "status: \"\\e[2J\\n::error\"");
    repo.write(".gald3r/tasks/task005_\x1b[1m\n.md", "\u{feff}---\n---\n\x1b]0;title\x07\rx\n");
    let ran = repo.medic("").to_string();
    assert!(ran.contains("\\u{1b}[2J\\n::error") && !ran.contains(['\x1b', '\x07', '\r']), "{ran}");
}

#[test]
fn hints_obey_git_advice() {
    let repo = Repo::sick();
    assert!(repo.medic("").stderr.starts_with("hint: "));
    assert_eq!(Ran::of(repo.medic_command("").env("GIT_ADVICE", "0")).stderr, "");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let repo = Repo::healthy();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::of(repo.medic_command("check").stdout(Stdio::from(writer)));
    assert_eq!((ran.status, ran.stderr), (Some(0), String::new()));
}

#[test]
fn usage_errors_change_nothing() {
    let repo = Repo::sick();
    repo.json("");
    repo.refuses("--dry-run apply", &["cannot come before"]);
    repo.refuses("--dry-run --apply", &["cannot be used with"]);
    repo.refuses("--only fantom", &["did you mean `phantom`"]);
}
