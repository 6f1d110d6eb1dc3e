//! Packed repositories with boards of tasks of about 1.3 kB. They stay in `target/tmp` for profiling.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::Result;
use crate::timing::{command, shell};

const WORDS: [&str; 12] = [
    "lamp", "relay", "sensor", "night", "keeper", "signal", "harbour", "battery", "timer", "fog",
    "lens", "record",
];
const BACKLOG_CONFIG: &str = "mkdir backlog; printf 'project_name: bench\\nremote_operations: false\\ncheck_active_branches: false\\n' >backlog/config.yml; git add -A; git commit -qm Config";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Gald3r,
    Backlog,
    /// gald3r, with a status to respell in every file.
    Misspelt,
    /// gald3r without `created_date`, and with a commit for every two tasks.
    Undated,
}

pub fn words(random: &mut fastrand::Rng, count: usize) -> String {
    (0..count).map(|_| WORDS[random.usize(..WORDS.len())]).collect::<Vec<_>>().join(" ")
}

pub fn board(kind: Kind, tasks: usize) -> Result<PathBuf> {
    let root =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{kind:?}-{tasks}").to_lowercase());
    if root.join(".git/ready").exists() {
        return Ok(root);
    }
    fs::remove_dir_all(&root).ok();
    fs::create_dir_all(&root)?;
    shell(
        &root,
        "git init -qb main; git config user.name Bench; git config user.email bench@example.com; git config gc.auto 0",
    )?;
    shell(&root, if kind == Kind::Backlog { BACKLOG_CONFIG } else { "\"$MEDIC\" init --apply" })?;
    import(&root, kind, tasks)?;
    shell(
        &root,
        "git repack -adfq; git reset -q --hard; git tag start; \"$MEDIC\" check --level 2; touch .git/ready",
    )?;
    Ok(root)
}

fn import(root: &Path, kind: Kind, tasks: usize) -> Result {
    let mut git =
        command(root, "git").args(["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn()?;
    let mut out = BufWriter::new(git.stdin.take().ok_or("no input")?);
    let mut index = fs::read_to_string(root.join(".gald3r/TASKS.md")).unwrap_or_default();
    let (mut random, per_commit) =
        (fastrand::Rng::with_seed(1), if kind == Kind::Undated { 2 } else { tasks / 50 });
    for id in 1..=tasks {
        if (id - 1) % per_commit == 0 {
            let from = if id == 1 { "from refs/heads/main^0\n" } else { "" };
            write!(
                out,
                "commit refs/heads/main\ncommitter Bench <bench@example.com> {} +0000\ndata 5\nTasks\n{from}",
                1_767_225_600 + id
            )?;
        }
        let (path, text, row) = task(kind, id, &mut random);
        index += &row;
        write!(out, "M 644 inline {path}\ndata {}\n{text}\n", text.len())?;
    }
    if kind != Kind::Backlog {
        write!(out, "M 644 inline .gald3r/TASKS.md\ndata {}\n{index}\n", index.len())?;
    }
    drop(out);
    if git.wait()?.success() { Ok(()) } else { Err("git fast-import failed".into()) }
}

/// The path, the text and the row.
fn task(kind: Kind, id: usize, random: &mut fastrand::Rng) -> (String, String, String) {
    let [title, goal, first, second] = [5, 130, 15, 15].map(|count| words(random, count));
    // An open task depends on a finished one.
    let (is_open, earlier) = (id.is_multiple_of(3), id / 6 * 3 + 1);
    let earlier = if id > 1 { earlier.to_string() } else { String::new() };
    if kind == Kind::Backlog {
        let (status, dependency) =
            (if is_open { "To Do" } else { "Done" }, if id > 1 { "TASK-" } else { "" });
        let text = format!(
            "---\nid: TASK-{id}\ntitle: {title}\nstatus: {status}\nassignee: []\ncreated_date: '2026-01-05 10:00'\n\
             labels: []\ndependencies: [{dependency}{earlier}]\npriority: medium\n---\n\n## Description\n\n\
             <!-- SECTION:DESCRIPTION:BEGIN -->\n{goal}\n<!-- SECTION:DESCRIPTION:END -->\n\n\
             ## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 {first}\n- [ ] #2 {second}\n<!-- AC:END -->\n"
        );
        return (format!("backlog/tasks/task-{id} - Work.md"), text, String::new());
    }
    let (status, marker) = match kind {
        Kind::Misspelt => ("in_progress", "🔄"),
        _ if is_open => ("pending", "📋"),
        _ => ("completed", "✅"),
    };
    let created = if kind == Kind::Undated { "" } else { "created_date: 2026-01-05\n" };
    let text = format!(
        "---\nid: {id}\ntitle: '{title}'\ntype: feature\nstatus: {status}\npriority: medium\nphase: 1\n\
         {created}dependencies: [{earlier}]\nai_safe: true\nblast_radius: low\nclaimed_by: null\n\
         claim_expires_at: null\n---\n\n## Objective\n\n{goal}\n\n## Acceptance Criteria\n\n- [ ] {first}\n- [ ] {second}\n"
    );
    (
        format!(".gald3r/tasks/task{id:03}_work.md"),
        text,
        format!("- [{marker}] **Task {id:03}**: {title}\n"),
    )
}
