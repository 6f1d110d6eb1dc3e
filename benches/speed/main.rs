//! Times git medic beside the programs that set its targets: `cargo bench [-- GROUP]`.

#![expect(clippy::print_stdout, reason = "the table is the result")]

mod boards;
mod plans;
mod timing;
mod transcript;

use std::path::PathBuf;

use self::boards::{Kind, board, collided};
use self::timing::{Cost, Job, race, shell};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Group = (&'static str, fn() -> Result);

const GROUPS: [Group; 12] = [
    ("check", check),
    ("plans", plans),
    ("documents", documents),
    ("status", status),
    ("rivals", rivals),
    ("hook", hook),
    ("agent", agent),
    ("apply", apply),
    ("dates", dates),
    ("duplicates", duplicates),
    ("real", real),
    ("context", context),
];
const CHECK: &str = "git-medic check --level 2";
const GREP: &str = "git grep -c status HEAD";

fn main() -> Result {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    println!("| Work | git medic | Beside | Ratio | Target | |\n|---|---|---|---|---|---|");
    GROUPS
        .iter()
        .filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name))
        .try_for_each(|(_, run)| run())
}

fn row(work: &str, (own, other): (String, String), ratio: f64, target: Option<f64>) {
    let verdict = target.map_or("| ".into(), |limit| {
        format!("{limit} | {}", if ratio <= limit { "met" } else { "**missed**" })
    });
    println!(
        "| {work} | {own} | {other} | {ratio:.digits$} | {verdict} |",
        digits = if ratio < 0.1 { 3 } else { 1 }
    );
}

fn time(work: &str, own: Cost, (name, other): (&str, Cost), target: Option<f64>) {
    let [a, b] = [own, other].map(|cost| {
        format!(
            "{:.digits$} ms",
            cost.time.as_secs_f64() * 1e3,
            digits = usize::from(cost.time.as_millis() < 10)
        )
    });
    row(work, (a, format!("{name}: {b}")), own.time.div_duration_f64(other.time), target);
}

fn memory(work: &str, own: Cost, (name, other): (&str, f64), target: f64) {
    row(
        work,
        (format!("{:.0} MiB", own.mebibytes), format!("{name}: {other:.0} MiB")),
        own.mebibytes / other,
        Some(target),
    );
}

fn check() -> Result {
    for (name, kind) in [("gald3r", Kind::Gald3r), ("Backlog.md", Kind::Backlog)] {
        let [small, medium, large] =
            [board(kind, 1_000)?, board(kind, 10_000)?, board(kind, 100_000)?];
        let [own, grep] = race(11, [Job::new(&small, CHECK), Job::new(&small, GREP)])?;
        time(&format!("Check 1,000 {name} tasks"), own, ("`git grep`", grep), None);
        let [own, grep, most] =
            race(7, [Job::new(&medium, CHECK), Job::new(&medium, GREP), Job::new(&large, CHECK)])?;
        time("10,000", own, ("`git grep`", grep), Some(1.5));
        memory("", own, ("the limit", 100.0), 1.0);
        time("100,000", most, ("10,000", own), Some(12.0));
        memory("", most, ("10,000", own.mebibytes), 12.0);
    }
    Ok(())
}

fn plans() -> Result {
    for (name, kind) in [("Spec Kit features", Kind::SpecKit), ("GSD phases", Kind::Gsd)] {
        let [small, large] = [plans::plans(kind, 1_000)?, plans::plans(kind, 10_000)?];
        let [own, grep, most] =
            race(7, [Job::new(&small, CHECK), Job::new(&small, GREP), Job::new(&large, CHECK)])?;
        time(&format!("Check 1,000 {name}"), own, ("`git grep`", grep), Some(3.0));
        time("10,000", most, ("1,000", own), Some(12.0));
    }
    Ok(())
}

fn documents() -> Result {
    for (name, are_decisions) in [("decision records", true), ("instruction files", false)] {
        let root = plans::documents(are_decisions, 5_000)?;
        let [own, grep] = race(7, [Job::new(&root, CHECK), Job::new(&root, GREP)])?;
        time(&format!("Check 5,000 {name}"), own, ("`git grep`", grep), Some(2.0));
    }
    Ok(())
}

fn status() -> Result {
    let [small, large] = [board(Kind::Backlog, 1_000)?, board(Kind::Backlog, 10_000)?];
    for (name, line) in [("status", "git-medic status"), ("diff", "git-medic diff HEAD~1")] {
        let [own, most, check] =
            race(5, [Job::new(&small, line), Job::new(&large, line), Job::new(&large, CHECK)])?;
        time(
            &format!("`{name}` of 10,000 Backlog.md tasks"),
            most,
            ("`check`", check),
            (name == "status").then_some(1.5),
        );
        time("", most, ("1,000", own), Some(12.0));
        memory("", most, ("1,000", own.mebibytes), 12.0);
    }
    Ok(())
}

fn rivals() -> Result {
    let (tasks, phases) = ("1,000 Backlog.md tasks", "1,000 GSD phases");
    for (kind, name, program, line, target) in [
        (Kind::Backlog, tasks, "backlog", "backlog doctor", Some(0.02)),
        (Kind::Backlog, tasks, "rumdl", "rumdl check --no-cache --silent backlog", Some(1.0)),
        (Kind::Gsd, phases, "gsd-tools", "gsd-tools validate health", None),
    ] {
        let root = if matches!(kind, Kind::Gsd) {
            plans::plans(kind, 1_000)?
        } else {
            board(kind, 1_000)?
        };
        if shell(&root, &format!("command -v {program}")).is_err() {
            println!("| Not measured: `{program}` is not on the PATH | | | | | |");
            continue;
        }
        let [own, other] = race(3, [Job::new(&root, CHECK), Job::new(&root, line)])?;
        time(&format!("Check {name}"), own, (&format!("`{program}`"), other), target);
    }
    Ok(())
}

fn hook() -> Result {
    let root = board(Kind::Gald3r, 10_000)?;
    let start = shell(&root, "git rev-parse start")?;
    let commit = |change: &str| {
        shell(
            &root,
            &format!(
                "{change}; git add -A; git commit -qm Change; git rev-parse HEAD; git reset -q --hard start"
            ),
        )
    };
    let push = |tip: &str| {
        Job::new(&root.join(".git"), "git-medic hook pre-receive")
            .input(format!("{start} {tip} refs/heads/main\n"))
    };
    // A finding, so that the old tree has to be examined too.
    let touched = commit(
        "sed -i.old 's/^status: pending/status: completed/' .gald3r/tasks/task003_work.md; rm .gald3r/tasks/*.old",
    )?;
    let [own, grep] = race(11, [push(&touched), Job::new(&root, GREP)])?;
    time("Pre-receive, 1 changed task among 10,000", own, ("`git grep`", grep), Some(2.0));
    let untouched = commit("echo text >README.md")?;
    let [own, diff] = race(
        51,
        [push(&untouched), Job::new(&root, &format!("git diff-tree -r {start} {untouched}"))],
    )?;
    time("Pre-receive, board untouched", own, ("`git diff-tree`", diff), Some(3.0));
    Ok(())
}

fn agent() -> Result {
    let root = board(Kind::Gald3r, 10_000)?;
    let write = |path: &str| {
        let input = serde_json::json!({"session_id": "one", "hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": root.join(path)}});
        Job::new(&root, "git-medic hook agent").input(input.to_string())
    };
    let [own, parse] = race(101, [write("docs/notes.md"), Job::new(&root, "git rev-parse HEAD")])?;
    time("Agent hook, a write outside the board", own, ("`git rev-parse`", parse), Some(2.0));
    let task = ".gald3r/tasks/task003_work.md";
    shell(
        &root,
        &format!("sed -i.old 's/^status: pending/status: completed/' {task}; rm {task}.old"),
    )?;
    // Without its memory it compares with HEAD each time.
    let forget = "rm -rf \"$HOME/.local/state/git-medic\"";
    let [own, grep] = race(51, [write(task).after(forget), Job::new(&root, GREP)])?;
    shell(&root, "git checkout -q .")?;
    time("A write with a new finding, among 10,000 tasks", own, ("`git grep`", grep), Some(3.0));
    Ok(())
}

fn apply() -> Result {
    let root = board(Kind::Misspelt, 10_000)?;
    shell(&root, "git checkout -qf --detach start; \"$MEDIC\" --apply -q; git tag -f fixed")?;
    // Each round starts without the objects of the one before, apart from the commit to check out.
    let reset = "git checkout -qf --detach start; rm -rf .git/medic; git for-each-ref --format='delete %(refname)' refs/medic | git update-ref --stdin; sync";
    let unfixed = format!(
        "{reset}; git tag -d fixed; git reflog expire --expire=all --all; git gc -q --prune=now; sync"
    );
    let fixed = format!("git tag fixed; {reset}");
    let [own, checkout] = race(
        3,
        [
            Job::new(&root, "git-medic --apply -q").after(&unfixed),
            Job::new(&root, "git checkout -q fixed").after(&fixed),
        ],
    )?;
    time("Plan and apply a fix to 10,000 files", own, ("`git checkout`", checkout), Some(6.0));
    Ok(())
}

fn dates() -> Result {
    let root = board(Kind::Undated, 10_000)?;
    let [own, log] = race(
        3,
        [
            Job::new(&root, "git-medic check --only missing-created-date"),
            Job::new(&root, "git log -M --name-status"),
        ],
    )?;
    time("`created_date` for 10,000 files over 5,000 commits", own, ("`git log`", log), Some(2.0));
    Ok(())
}

fn duplicates() -> Result {
    for (name, kind, folder) in
        [("gald3r", Kind::Gald3r, ".gald3r"), ("Backlog.md", Kind::Backlog, "backlog")]
    {
        let [few, many] = [collided(kind, 30)?, collided(kind, 300)?];
        let log = format!("git log --name-status -- {folder}");
        for (work, line) in
            [("Check", "git-medic check"), ("Plan", "git-medic -n --fix duplicate-id")]
        {
            let jobs = [(&few, line), (&few, &log), (&many, line), (&many, &log)];
            let [own, log, most, longer] = race(7, jobs.map(|(root, line)| Job::new(root, line)))?;
            time(
                &format!("{work} 30 {name} duplicates over 5,000 commits"),
                own,
                ("`git log`", log),
                Some(3.0),
            );
            time("300", most, ("`git log`", longer), Some(3.0));
            time("", most, ("30", own), Some(12.0));
        }
    }
    Ok(())
}

/// `MEDIC_BOARDS` lists board folders of real clones, separated as in the PATH.
fn real() -> Result {
    for board in std::env::var_os("MEDIC_BOARDS").iter().flat_map(std::env::split_paths) {
        let root = PathBuf::from(shell(&board, "git rev-parse --show-toplevel")?);
        let log = format!("git log --name-status -- {}", board.strip_prefix(&root)?.display());
        let lines = ["git-medic check", "git-medic -n --fix duplicate-id", &log];
        let [check, plan, log] = race(7, lines.map(|line| Job::new(&root, line)))?;
        let name = root.file_name().unwrap_or_default().display();
        time(&format!("Check {name}"), check, ("`git log`", log), Some(3.0));
        time("Plan", plan, ("`git log`", log), Some(3.0));
    }
    Ok(())
}

fn context() -> Result {
    let folder = transcript::write()?;
    let input = serde_json::json!({"transcript_path": folder.join("talk.jsonl"), "hook_event_name": "PostToolUse"});
    let hook = Job::new(&folder, "git-medic context --hook").input(input.to_string());
    // The program itself, without any launcher in front of it.
    let python = shell(&folder, "python3 -c 'import sys; print(sys.executable)'")?;
    let [own, python, again] = race(
        5,
        [
            Job::new(&folder, "git-medic context talk.jsonl"),
            Job::new(&folder, &format!("{python} parse.py")),
            hook,
        ],
    )?;
    time("Grade a 100 MB transcript", own, ("Python parsing it", python), Some(1.5));
    memory("", own, ("the limit", 64.0), 1.0);
    time("A further hook call on it", again, ("grading it", own), Some(0.05));
    Ok(())
}
