//! What a repair must not make worse: reopened work, stale copies, forked branches and filtered files.
//!
//! Each starts from a board that the team has finished with, and knows the truth of what it does to it.

use super::Counts;
use super::board::{Format, Record, entries};
use super::team::Team;
use crate::gsd::{ROADMAP, SUMMARY};
use crate::proof::has_in_an_object;
use crate::support::{Repo, TASKS, column};

const REPAIR: &str = "--fix duplicate-id --fix missing-spec --only duplicate-id --only missing-spec --apply --no-report-files";

pub fn strike(team: &mut Team, counts: &mut Counts) {
    let outcome = match team.random.u8(..4) {
        0 => reopened_work(team),
        1 => stale_copy(team),
        2 => forked_branch(team),
        _ => filtered_folder(team),
    };
    counts.insert(format!("hazard: {outcome}"), 1);
}

/// A record and its statement change in any order, between repairs.
fn reopened_work(team: &mut Team) -> &'static str {
    let repo = if team.format == Format::Gald3r { team.repo.clone() } else { Repo::gsd() };
    let (index, file, open, done) = if team.format == Format::Gald3r {
        let record = team.mint();
        team.commit("Plan");
        let entry = entries(&repo.files()).remove(&record).unwrap();
        let row = format!("] **{}**", team.format.label(&entry.id));
        (TASKS, entry.path, format!("📋{row}"), format!("✅{row}"))
    } else {
        (ROADMAP, SUMMARY.into(), "[ ] 02-02".into(), "[x] 02-02".into())
    };
    if team.format == Format::Gald3r {
        repo.edit(&file, ": pending", ": completed");
    } else {
        repo.write(&file, "# Done\n");
    }
    let (mut is_reopened, mut outcome) = (false, "lagging work, ticked");
    for _ in 0..team.random.u8(2..7) {
        let is_ticked = repo.read(index).contains(&done);
        match team.random.u8(..4) {
            0 | 1 if is_ticked => {
                // A tick that was never committed leaves no trace of its reopening.
                repo.git("commit -qam Tick --allow-empty");
                repo.edit(index, &done, &open);
                (is_reopened, outcome) = (true, "reopened work, left open");
            }
            0 => {
                repo.edit(index, &open, &done);
                is_reopened = false;
            }
            1 => repo.append(index, "\nA remark.\n"),
            _ => repo.append(&file, "\nA remark.\n"),
        }
        if team.random.bool() {
            repo.git("add -A");
            repo.git("commit -qm Work --allow-empty");
        }
        repo.json("--only status-mismatch --apply --no-commit --no-report-files");
        assert_eq!(repo.read(index).contains(&open), is_reopened);
        repo.git("add -A");
    }
    outcome
}

/// No record is made or lost, and finished work stays finished.
fn stale_copy(team: &mut Team) -> &'static str {
    let record = team.mint();
    team.commit("Plan");
    let (repo, path) = (team.repo.clone(), entries(&team.repo.files())[&record].path.clone());
    let (ids, text) = (ids(&repo), repo.read(&path));
    let finished =
        text.replace(": pending", ": completed").replace("To Do", "Done") + "It is built.\n";
    let home = if team.format == Format::SpecKit {
        repo.write(&format!("specs/{:03}-part{record}/tasks.md", team.random.u8(1..40)), &finished);
        path.replace("spec.md", "tasks.md")
    } else {
        let home = path
            .replace("backlog/tasks/", "backlog/completed/")
            .replace("gald3r/tasks/", "gald3r/tasks/completed/");
        repo.write(&home, &finished);
        home
    };
    team.commit("Finish");
    repo.json(REPAIR);
    assert_eq!((self::ids(&repo), repo.read(&home)), (ids, finished));
    "stale copy, dropped"
}

fn ids(repo: &Repo) -> Vec<(Record, String)> {
    entries(&repo.files()).into_iter().map(|(record, entry)| (record, entry.id)).collect()
}

/// Two records take one id, on `side` and here. Returns the one of `side`, which is not merged yet.
fn collide(team: &mut Team, on_side: impl FnOnce(&mut Team, Record)) -> Record {
    team.git("checkout -q -B main");
    team.git("checkout -q -b side");
    let record = team.mint();
    on_side(team, record);
    team.commit("Plan");
    team.git("checkout -q main");
    team.mint();
    team.commit("Plan");
    record
}

/// A branch that goes on using an id hears of it exactly if its record has moved.
fn forked_branch(team: &mut Team) -> &'static str {
    let record = collide(team, |_, _| ());
    let (repo, format) = (team.repo.clone(), team.format);
    team.git("checkout -q -b late side");
    let mut all = entries(&repo.files());
    let (old, user) = (all.remove(&record).unwrap(), all.pop_first().unwrap().1);
    let line = if format == Format::SpecKit {
        format!("[it](/{})", old.path)
    } else {
        format.label(&old.id)
    };
    repo.append(&user.path, &format!("\nLater, {line} is needed.\n"));
    team.commit("Refer");
    team.git("checkout -q main");
    team.git("merge -q --no-edit side");
    let mut args: Vec<_> = ["medic"].into_iter().chain(REPAIR.split(' ')).collect();
    if team.random.bool() {
        args.extend(["--keep", &old.path]);
    }
    let warnings = team.run("git", &args).stderr;
    let has_moved = entries(&repo.files())[&record].id != old.id;
    assert_eq!(warnings.contains("branch late"), has_moved, "{warnings}");
    team.git("checkout -q late");
    let found =
        repo.json("check --merge main --only changed-target --only stale-path")["findings"].take();
    assert_eq!(column(&found, "path"), Vec::from_iter(has_moved.then_some(&*user.path)));
    if has_moved { "forked branch, warned" } else { "forked branch, unharmed" }
}

/// The filter goes by the record's whole name, or by the part that a new id leaves.
fn filtered_folder(team: &mut Team) -> &'static str {
    let (repo, survives) = (team.repo.clone(), team.random.bool());
    for step in ["clean", "smudge"] {
        repo.git_with(&["config", &format!("filter.crypt.{step}"), "sed y/qz/zq/"]);
    }
    let record = collide(team, |team, record| {
        let path = entries(&team.repo.files())[&record].path.replace(' ', "?");
        let tail = &path[path.find("part").unwrap()..];
        let pattern =
            if survives { format!("**/*{tail}") } else { path.replacen("part", "p?rt", 1) };
        let others =
            std::fs::read_to_string(team.repo.path(".git/info/attributes")).unwrap_or_default();
        team.repo.write(".git/info/attributes", format!("{others}{pattern} filter=crypt\n"));
        team.repo.append(&entries(&team.repo.files())[&record].path, "\nThe word is quartz.\n");
    });
    team.git("merge -q --no-edit side");
    let before = ids(&repo);
    repo.json(REPAIR);
    let has_moved = !before.contains(&(record, entries(&repo.files())[&record].id.clone()));
    assert!(!has_in_an_object(&repo, "quartz"));
    assert!(has_moved == survives || before != ids(&repo), "a filter that survives stops nothing");
    if has_moved { "filtered record, moved" } else { "filtered record, left" }
}
