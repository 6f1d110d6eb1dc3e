//! Times `git medic check` against `git grep` on generated, packed boards: `cargo bench`.

#![expect(clippy::print_stdout, reason = "the table is the result")]

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const SIZES: [usize; 3] = [1_000, 10_000, 40_000];
const ROUNDS: usize = 11;
const COMMANDS: [&str; 3] =
    ["git grep -c status HEAD", "git-medic check", "git-medic check --rev HEAD"];
const WORDS: [&str; 12] = [
    "lamp", "relay", "sensor", "night", "keeper", "signal", "harbour", "battery", "timer", "fog",
    "lens", "record",
];

fn main() -> Result {
    println!(
        "| Tasks | {} |\n|---|---|---|---|",
        COMMANDS.map(|line| format!("`{line}`")).join(" | ")
    );
    for tasks in SIZES {
        let folder = tempfile::tempdir()?;
        generate(folder.path(), tasks)?;
        // Interleaved, so that a busy moment weighs on every command alike.
        let mut times = COMMANDS.map(|_| Vec::new());
        for _ in 0..ROUNDS {
            for (line, times) in COMMANDS.iter().zip(&mut times) {
                let start = Instant::now();
                run(folder.path(), line)?;
                times.push(start.elapsed());
            }
        }
        let medians = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
        let cells = medians.map(|time| {
            format!("{} ms ({:.1}×)", time.as_millis(), time.div_duration_f64(medians[0]))
        });
        println!("| {tasks} | {} |", cells.join(" | "));
    }
    Ok(())
}

/// A healthy board whose tasks have about 1.3 kB each.
fn generate(root: &Path, tasks: usize) -> Result {
    for line in [
        "git init -q",
        "git config user.name Bench",
        "git config user.email bench@example.com",
        "git config gc.auto 0",
    ] {
        run(root, line)?;
    }
    run(root, "git-medic init --apply")?;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut words =
        |count| (0..count).map(|_| WORDS[rng.usize(..WORDS.len())]).collect::<Vec<_>>().join(" ");
    let mut index = fs::read_to_string(root.join(".gald3r/TASKS.md"))?;
    for id in 1..=tasks {
        let (status, marker) = if id % 3 == 0 { ("pending", "📋") } else { ("completed", "✅") };
        let title = words(5);
        let task = format!(
            "---\nid: {id}\ntitle: '{title}'\ntype: feature\nstatus: {status}\npriority: medium\nphase: 1\n\
             created_date: 2026-01-05\ndependencies: [{}]\nai_safe: true\nblast_radius: low\nclaimed_by: null\n\
             claim_expires_at: null\n---\n\n## Objective\n\n{}\n\n## Acceptance Criteria\n\n- [ ] {}\n- [ ] {}\n",
            id.div_ceil(2),
            words(130),
            words(15),
            words(15),
        );
        fs::write(root.join(format!(".gald3r/tasks/task{id:03}_work.md")), task)?;
        index += &format!("- [{marker}] **Task {id:03}**: {title}\n");
    }
    fs::write(root.join(".gald3r/TASKS.md"), index)?;
    ["git add -A", "git commit -qm Tasks", "git repack -adq", "git-medic check --fail-on note"]
        .iter()
        .try_for_each(|line| run(root, line))
}

fn run(root: &Path, line: &str) -> Result {
    let mut words = line.split(' ');
    let program = if words.next() == Some("git") { "git" } else { env!("CARGO_BIN_EXE_git-medic") };
    let mut command = Command::new(program);
    command
        .args(words)
        .current_dir(root)
        .env("HOME", root.join(".git"))
        .env("GIT_ADVICE", "0")
        .stdout(Stdio::null());
    if command.status()?.success() { Ok(()) } else { Err(format!("`{line}` failed").into()) }
}
