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
const MOVED_FILES: usize = 20;
const BACKLOG_CONFIG: &str = "mkdir backlog; printf 'project_name: bench\\nremote_operations: false\\ncheck_active_branches: false\\n' >backlog/config.yml; git add -A; git commit -qm Config";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Gald3r,
    Backlog,
    SpecKit,
    Gsd,
    /// gald3r, with a status to respell in every file.
    Misspelt,
    /// gald3r without `created_date`, and with a commit for every two tasks.
    Undated,
}

pub fn words(random: &mut fastrand::Rng, count: usize) -> String {
    (0..count).map(|_| WORDS[random.usize(..WORDS.len())]).collect::<Vec<_>>().join(" ")
}

pub fn board(kind: Kind, tasks: usize) -> Result<PathBuf> {
    repository(kind, &format!("{kind:?}-{tasks}"), |out, index| {
        tasks_in_turn(out, index, kind, tasks)
    })
}

/// 600 tasks without dates over 5,000 commits, of which every other one edits a task. Each
/// duplicate comes as a squashed branch does, with a task that depends on it and a mention in code.
///
/// As in real projects, the code lies deep, some of it comes by merges, and it moves after the instructions have named it.
pub fn collided(kind: Kind, duplicates: usize) -> Result<PathBuf> {
    const COMMITS: usize = 5_000;
    const TASKS: usize = 600;
    repository(kind, &format!("{kind:?}-collided-{duplicates}"), |out, mut index| {
        let (mut random, mut tasks) = (fastrand::Rng::with_seed(1), Vec::new());
        let (mut minted, mut collided) = (0, 0);
        for n in 1..=COMMITS {
            let mut added = Vec::new();
            commit(out, n)?;
            if minted * COMMITS < n * TASKS {
                minted += 1;
                added.push(task(kind, minted, 0, &mut random));
            } else if (collided + 1) * COMMITS <= n * duplicates && n > 100 {
                collided += 1;
                let id = collided * TASKS / duplicates - 1;
                let (path, text, row) = task(kind, id, 0, &mut random);
                added.push((path.replace("ork.md", "ork-too.md"), text, row));
                added.push(task(kind, TASKS + collided, id, &mut random));
                write_file(
                    out,
                    &format!("src/part{}.rs", collided % 50),
                    &format!("// TASK-{id}\n"),
                )?;
            } else if n % 2 == 0 {
                let (path, text): &mut (String, String) =
                    random.choice(&mut tasks).ok_or("no task")?;
                *text += &format!("\n{}\n", words(&mut random, 12));
                write_file(out, path, text)?;
            } else {
                write_code(out, n, &mut random)?;
            }
            for (path, text, row) in added {
                let text: String = text
                    .split_inclusive('\n')
                    .filter(|line| !line.starts_with("created_date"))
                    .collect();
                write_file(out, &path, &text)?;
                tasks.push((path, text));
                if kind != Kind::Backlog {
                    index += &row;
                    write_file(out, ".gald3r/TASKS.md", &index)?;
                }
            }
        }
        let named = (0..MOVED_FILES).map(|n| format!("- See `{}`.\n", moved_file(n, 0)));
        write_file(out, "AGENTS.md", &String::from_iter(named))
    })
}

fn moved_file(n: usize, version: usize) -> String {
    format!("area{n}/place{version}/moved{n}.rs")
}

/// Three files of the open commit. Now and then it also moves one, or a branch of it is merged.
fn write_code(out: &mut dyn Write, n: usize, random: &mut fastrand::Rng) -> Result {
    let mut write_any = |out: &mut dyn Write| {
        let [area, part, file] = [30, 10, 8].map(|limit| random.usize(..limit));
        let (path, text) = (
            format!("area{area}/src/part{part}/code{file}.rs"),
            format!("// → {}", words(random, 400)),
        );
        write_file(out, &path, &text).map(|()| (path, text))
    };
    for _ in 0..3 {
        write_any(out)?;
    }
    let (file, version) = (n / 80 % MOVED_FILES, n / 80 / MOVED_FILES);
    if n % 80 == 3 && version < 3 {
        if let Some(earlier) = version.checked_sub(1) {
            writeln!(out, "D {}", moved_file(file, earlier))?;
        }
        write_file(out, &moved_file(file, version), &format!("// File {file}\n"))?;
    }
    if n % 10 == 5 {
        writeln!(out, "{}from refs/heads/main", header("side", n))?;
        let (path, text) = write_any(out)?;
        writeln!(out, "{}merge refs/heads/side", header("main", n))?;
        write_file(out, &path, &text)?;
    }
    Ok(())
}

/// `import` writes a stream for `git fast-import`, and is given the index to begin with.
pub fn repository(
    kind: Kind,
    name: &str,
    import: impl Fn(&mut dyn Write, String) -> Result,
) -> Result<PathBuf> {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name.to_lowercase());
    if root.join(".git/ready").exists() {
        return Ok(root);
    }
    fs::remove_dir_all(&root).ok();
    fs::create_dir_all(&root)?;
    shell(
        &root,
        "git init -qb main; git config user.name Bench; git config user.email bench@example.com; git config gc.auto 0",
    )?;
    let setup = match kind {
        Kind::Backlog => BACKLOG_CONFIG,
        Kind::SpecKit | Kind::Gsd => "git commit -q --allow-empty -m Start",
        _ => "\"$MEDIC\" init --apply",
    };
    shell(&root, setup)?;
    let mut git =
        command(&root, "git").args(["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn()?;
    let index = fs::read_to_string(root.join(".gald3r/TASKS.md")).unwrap_or_default();
    import(&mut BufWriter::new(git.stdin.take().ok_or("no input")?), index)?;
    if !git.wait()?.success() {
        return Err("git fast-import failed".into());
    }
    // Git reads again each file that is as young as its index, until a command writes that anew.
    shell(
        &root,
        "git repack -adfq; git reset -q --hard; sleep 1; git status; git tag start; \"$MEDIC\" check --level 2 --skip duplicate-id --skip stale-path; touch .git/ready",
    )?;
    Ok(root)
}

pub fn commit(out: &mut dyn Write, n: usize) -> Result {
    let from = if n == 1 { "from refs/heads/main^0\n" } else { "" };
    Ok(write!(out, "{}{from}", header("main", n))?)
}

fn header(branch: &str, n: usize) -> String {
    let time = 1_767_225_600 + n;
    format!(
        "commit refs/heads/{branch}\ncommitter Bench <bench@example.com> {time} +0000\ndata 5\nTasks\n"
    )
}

pub fn write_file(out: &mut dyn Write, path: &str, text: &str) -> Result {
    Ok(write!(out, "M 644 inline {path}\ndata {}\n{text}\n", text.len())?)
}

fn tasks_in_turn(out: &mut dyn Write, mut index: String, kind: Kind, tasks: usize) -> Result {
    let mut random = fastrand::Rng::with_seed(1);
    let per_commit = if kind == Kind::Undated { 2 } else { tasks / 50 };
    for id in 1..=tasks {
        if (id - 1) % per_commit == 0 {
            commit(out, id)?;
        }
        // An open task depends on a finished one.
        let dependency = if id > 1 { id / 6 * 3 + 1 } else { 0 };
        let (path, text, row) = task(kind, id, dependency, &mut random);
        index += &row;
        write_file(out, &path, &text)?;
    }
    if kind == Kind::Backlog { Ok(()) } else { write_file(out, ".gald3r/TASKS.md", &index) }
}

/// The path, the text and the row. A `dependency` of 0 is none.
fn task(
    kind: Kind,
    id: usize,
    dependency: usize,
    random: &mut fastrand::Rng,
) -> (String, String, String) {
    let [title, goal, first, second] = [5, 130, 15, 15].map(|count| words(random, count));
    let is_open = id.is_multiple_of(3);
    let earlier = if dependency > 0 { dependency.to_string() } else { String::new() };
    if kind == Kind::Backlog {
        let (status, dependency) =
            (if is_open { "To Do" } else { "Done" }, if dependency > 0 { "TASK-" } else { "" });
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
