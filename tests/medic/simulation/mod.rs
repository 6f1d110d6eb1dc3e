//! Seeded teams collide, and the repair is held against what each reference was meant to name.
//!
//! `MEDIC_RUNS=1000 cargo test --test medic simulation -- --nocapture` is the long run. `MEDIC_SEED`
//! picks the first seed, and `MEDIC_STILL_CLOCK=1` gives every commit the same date.

#![expect(clippy::print_stdout, reason = "the counts are the long run's result")]

mod board;
mod hazards;
mod team;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use serde_json::Value;

use self::board::{Entry, NOTES, Record, entries};
use self::team::Team;
use crate::support::{Files, NOW, TASKS, items, text};

type Counts = BTreeMap<String, usize>;

#[test]
fn a_repair_keeps_every_meaning() {
    let setting = |name, default| std::env::var(name).map_or(default, |n| n.parse().unwrap());
    let (first, runs) = (setting("MEDIC_SEED", 0), setting("MEDIC_RUNS", 24));
    let (seeds, total) = (Mutex::new(first..first + runs), Mutex::new(Counts::new()));
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(seed) = { seeds.lock().unwrap().next() } {
                    let failed = || Counts::from([(format!("FAILED seed {seed}"), 1)]);
                    let counts =
                        std::panic::catch_unwind(|| simulate(seed)).unwrap_or_else(|_| failed());
                    for (what, n) in counts {
                        *total.lock().unwrap().entry(what).or_default() += n;
                    }
                }
            });
        }
    });
    let total = total.into_inner().unwrap();
    println!("{runs} runs: {total:#?}");
    let count = |what| total.get(what).copied().unwrap_or_default() as u64;
    assert!(total.keys().all(|what| !what.starts_with("FAILED")));
    let has_dates = std::env::var_os("MEDIC_STILL_CLOCK").is_none();
    assert!(!has_dates || count("runs that needed --means") * 20 <= runs.max(20));
    assert!(runs < 20 || count("runs that renumbered") * 2 > runs);
}

fn simulate(seed: u64) -> Counts {
    let (mut team, mut counts) = (Team::new(seed), Counts::new());
    team.collaborate(|team| {
        repair(team, &["--merge", "main"], &mut counts);
        let merge = team.repo.json("check --merge main --only duplicate-id");
        let main = entries(&files_of_main(team));
        for (record, entry) in entries(&team.repo.files()) {
            let is_taken = main.iter().any(|(other, one)| *other != record && one.id == entry.id);
            assert!(main.contains_key(&record) || !is_taken, "{} collides: {merge:#}", entry.path);
        }
    });
    let before = team.repo.files();
    if repair(&mut team, &[], &mut counts) {
        assert_eq!(team.repo.findings("check --only duplicate-id"), [""; 0]);
        let after = team.repo.files();
        team.repo.json("undo");
        assert!(team.repo.files() == before, "undo did not restore the tree");
        repair(&mut team, &[], &mut Counts::new());
        assert!(team.repo.files() == after, "the second repair differs from the first");
    }
    hazards::strike(&mut team, &mut counts);
    let asked = usize::from(counts.contains_key("runs that needed --means"));
    for method in BTreeSet::from_iter(&team.used) {
        counts.insert(format!("runs with {method:?}"), 1);
        counts.insert(format!("runs with {method:?} that needed --means"), asked);
    }
    counts
}

fn files_of_main(team: &Team) -> Files {
    let listing = team.repo.git("ls-tree -r -z --name-only main");
    listing.split('\0').map(|path| (path.to_owned(), Vec::new())).collect()
}

/// Repairs, answers any question truthfully, and judges the result. Returns whether anything changed.
fn repair(team: &mut Team, options: &[&str], counts: &mut Counts) -> bool {
    let before = team.repo.files();
    let mut args: Vec<String> =
        "medic --only duplicate-id --fix duplicate-id --json".split(' ').map(Into::into).collect();
    args.extend(
        ["--no-report-files", "--now", NOW].iter().chain(options).map(|word| word.to_string()),
    );
    let mut run = |team: &mut Team, more: &str| -> Value {
        let ran = team.run("git", &Vec::from_iter(args.iter().map(String::as_str).chain([more])));
        let output: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran}"));
        for question in items(&output["findings"])
            .iter()
            .filter_map(|one| one["questions"].as_array())
            .flatten()
        {
            args.extend(["--means".into(), answer(team, &before, question)]);
            counts.insert("runs that needed --means".into(), 1);
        }
        output
    };
    run(team, "--dry-run");
    let output = run(team, "--apply");
    let after = team.repo.files();
    let (old, new) = (entries(&before), entries(&after));
    let renumbered = output["patches"].get(0).map_or(&[][..], |patch| items(&patch["renumbered"]));
    let mut listed = BTreeSet::new();
    for place in renumbered.iter().flat_map(|one| items(&one["mentions"])) {
        listed.insert((text(&place["path"]), place["line"].as_u64().unwrap() as usize));
    }
    Judge { team, old: &old, new: &new, listed, counts }.files(&before, &after);

    if team.repo.git("branch --show-current") != "main" {
        let main = entries(&files_of_main(team));
        for (record, entry) in main.iter().filter(|(record, _)| old.contains_key(record)) {
            let root = |entry: &Entry| entry.id.split('.').next().unwrap().to_owned();
            let is_contested =
                |other: &Entry| main.values().filter(|one| one.id == other.id).count() > 1;
            let is_mains_own = main.values().any(|other| {
                is_contested(other) && (other.id == entry.id || other.id == root(entry))
            });
            assert!(
                new[record].id == old[record].id || is_mains_own,
                "{} moved for a branch",
                entry.path
            );
        }
    }
    if !renumbered.is_empty() {
        counts.insert("runs that renumbered".into(), 1);
        *counts.entry("records renumbered".into()).or_default() += renumbered.len();
    }
    !renumbered.is_empty()
}

fn answer(team: &Team, files: &Files, question: &Value) -> String {
    let (path, entries) = (text(&question["path"]), entries(files));
    let (&record, _) = entries.iter().find(|(_, entry)| entry.path == path).unwrap();
    let line = question["line"].as_u64().unwrap() as usize;
    let is_dependency =
        team.repo.read(path).lines().nth(line - 1).unwrap().starts_with("dependencies");
    let meant = if is_dependency { &team.truth.dependencies[record][..] } else { &[record] };
    let parents = meant.iter().filter_map(|one| team.truth.parents.get(one));
    let mut paths = meant.iter().chain(parents).map(|one| &entries[one].path);
    let holder = paths.find(|path| items(&question["holders"]).iter().any(|one| one == *path));
    format!("{path}:{line}={}", holder.unwrap())
}

struct Judge<'a> {
    team: &'a Team,
    old: &'a BTreeMap<Record, Entry>,
    new: &'a BTreeMap<Record, Entry>,
    listed: BTreeSet<(&'a str, usize)>,
    counts: &'a mut Counts,
}

impl Judge<'_> {
    /// Every line of every file is as the truth says that it must be.
    fn files(&mut self, before: &Files, after: &Files) {
        assert!(self.old.keys().eq(self.new.keys()) && before.len() == after.len());
        for (record, parent) in
            self.team.truth.parents.iter().filter(|(one, _)| self.new.contains_key(one))
        {
            let (own, parent) = (&self.new[record], &self.new[parent]);
            assert!(
                own.id.starts_with(&format!("{}.", parent.id)),
                "{} left {}",
                own.path,
                parent.path
            );
        }
        for (path, bytes) in before.iter().filter(|(path, _)| !path.ends_with('/')) {
            let record =
                self.old.iter().find(|(_, entry)| entry.path == *path).map(|(record, _)| *record);
            let plan = |entry: &Entry| entry.path.replace("/spec.md", "/plan.md");
            let planned = self.old.iter().find(|(_, entry)| plan(entry) == *path);
            let new_path = &match (record, planned) {
                (Some(record), _) => self.new[&record].path.clone(),
                (None, Some((record, _))) => plan(&self.new[record]),
                (None, None) => path.clone(),
            };
            let [old, new] = [bytes, &after[new_path]].map(|bytes| str::from_utf8(bytes).unwrap());
            assert_eq!(old.lines().count(), new.lines().count(), "{path}");
            for (n, (old, new)) in old.lines().zip(new.lines()).enumerate() {
                let expected = self.expected(path, record, old);
                let is_sentence = old.starts_with("This builds");
                if is_sentence
                    && new != expected
                    && new == old
                    && self.listed.contains(&(new_path.as_str(), n + 1))
                {
                    *self.counts.entry("sentences listed".into()).or_default() += 1;
                    continue;
                }
                assert_eq!(new, expected, "{path}:{} was {old}", n + 1);
                if new != old {
                    let what =
                        if is_sentence { "sentences rewritten" } else { "other lines rewritten" };
                    *self.counts.entry(what.into()).or_default() += 1;
                }
            }
        }
    }

    fn expected(&self, path: &str, record: Option<Record>, line: &str) -> String {
        let (Team { format, truth, .. }, id) =
            (self.team, |record: Record| self.new[&record].id.clone());
        if let Some((_, mark)) = line.split_once(" [m") {
            let mark: usize = mark.trim_end_matches(']').parse().unwrap();
            let [old, new] = [self.old, self.new].map(|entries| &entries[&truth.marks[mark]]);
            let name = |entry: &Entry| entry.path.rsplit('/').next().unwrap().replace(' ', "%20");
            return match path {
                _ if line.contains("specs/") => line.replace(&old.path, &new.path),
                NOTES => line.replace(&name(old), &name(new)),
                _ if old.id == new.id => line.to_owned(),
                _ => format.sentence(&new.id, mark),
            };
        }
        if let Some((_, record)) =
            line.split_once(": Part").filter(|_| path == TASKS || line.starts_with("# "))
        {
            let record = record.parse().unwrap();
            return line.replace(&format.label(&self.old[&record].id), &format.label(&id(record)));
        }
        match (record, line.split(':').next().unwrap()) {
            (Some(record), "id") => format!("id: {}", format.value(&id(record))),
            (Some(record), "parent_task_id") => {
                format!("parent_task_id: {}", format.value(&id(truth.parents[&record])))
            }
            (Some(record), "dependencies") => {
                // An edit on a branch that has not landed is not in this tree.
                let (all, count) = (
                    &truth.dependencies[record],
                    line.matches(", ").count() + usize::from(!line.ends_with("[]")),
                );
                format.dependencies(all[all.len() - count..].iter().map(|other| id(*other)))
            }
            _ => line.to_owned(),
        }
    }
}
