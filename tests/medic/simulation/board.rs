//! An author's work on a board, and the truth about each reference that it writes.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::support::{Files, Repo, TASKS};

/// A record, by the number in its title. Unlike its id, that never changes.
pub type Record = usize;

pub const NOTES: &str = "docs/notes.md";

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Format {
    Gald3r,
    Backlog,
    SpecKit,
}

#[derive(Default)]
pub struct Truth {
    /// Of each record.
    pub dependencies: Vec<Vec<Record>>,
    pub parents: BTreeMap<Record, Record>,
    /// What each sentence or link means. It ends with its position here, as `[m7]`.
    pub marks: Vec<Record>,
}

/// A record's file as some tree has it.
#[derive(Clone)]
pub struct Entry {
    pub path: String,
    /// `7` or `7.1`
    pub id: String,
}

pub fn entries(files: &Files) -> BTreeMap<Record, Entry> {
    let mut entries = BTreeMap::new();
    for path in files.keys() {
        let feature = path.strip_prefix("specs/").and_then(|rest| rest.strip_suffix("/spec.md"));
        let name =
            feature.map_or(path.rsplit('/').next().unwrap().into(), |name| format!("task{name}"));
        let Some((id, record)) = name.strip_prefix("task").and_then(|rest| rest.split_once("part"))
        else {
            continue;
        };
        let numbers = id.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
        let id = Vec::from_iter(numbers.map(|part| part.trim_start_matches('0'))).join(".");
        let record = record.trim_end_matches(".md").parse().unwrap();
        assert!(entries.insert(record, Entry { path: path.clone(), id }).is_none(), "{path} twice");
    }
    entries
}

impl Format {
    pub fn start(self, repo: &Repo) {
        repo.write(NOTES, "# Notes\n");
        repo.write(".gitattributes", format!("{NOTES} merge=union\n"));
        if self == Self::SpecKit {
            return repo.write(".specify/init-options.json", "{}\n");
        }
        if self == Self::Backlog {
            return repo.write("backlog/config.yml", "project_name: lighthouse\n");
        }
        repo.write(
            ".gald3r/.identity",
            "project_id=3f2b8c1e-5a47-4d09-9e63-0c1d2e3f4a5b\nproject_name=lighthouse\n",
        );
        repo.write(TASKS, "# Tasks\n\n");
        repo.json("install --merge-driver");
    }

    /// As a dependency or a parent.
    pub fn value(self, id: &str) -> String {
        match self {
            Self::Gald3r => id.replace('.', "-"),
            Self::Backlog => format!("TASK-{id}"),
            Self::SpecKit => Self::padded(id),
        }
    }

    fn padded(id: &str) -> String {
        let (number, rest) = id.split_at(id.find('.').unwrap_or(id.len()));
        format!("{number:0>3}{}", rest.replace('.', "-"))
    }

    pub fn label(self, id: &str) -> String {
        match self {
            Self::Gald3r => format!("Task {}", Self::padded(id)),
            Self::Backlog => self.value(id),
            Self::SpecKit => format!("spec {}", self.value(id)),
        }
    }

    pub fn sentence(self, id: &str, mark: usize) -> String {
        format!("This builds on {} here [m{mark}]", self.label(id))
    }

    pub fn dependencies(self, ids: impl Iterator<Item = String>) -> String {
        format!("dependencies: [{}]", Vec::from_iter(ids.map(|id| self.value(&id))).join(", "))
    }

    fn path(self, id: &str, record: Record) -> String {
        match self {
            Self::Gald3r => format!(".gald3r/tasks/task{}_part{record}.md", Self::padded(id)),
            Self::Backlog => format!("backlog/tasks/task-{id} - part{record}.md"),
            Self::SpecKit => format!("specs/{}-part{record}/spec.md", Self::padded(id)),
        }
    }
}

/// Finishing a record may move it to another folder, which is not the renumbering's concern.
pub fn link(entry: &Entry, mark: usize) -> String {
    format!("[the plan](../{}) [m{mark}]", entry.path.replace(' ', "%20"))
}

fn look_alike(random: &mut Rng, n: &str) -> String {
    const FORMS: [&str; 12] = [
        "Write UTF-{n} and check it with SHA-{n}.",
        "As ADR-00{n} and doc-{n} say, it belongs to m-{n}.",
        "Fine-tune the T{n} model.",
        "Total tasks: {n}",
        "It depends on {n}% of the users.",
        "We closed tasks {n} weeks ago.",
        "Retry the task {n} times.",
        "See https://example.com/task-{n}?ref=TASK-{n}&T{n}.",
        "The branch is feature/task-{n}-lamp.",
        "Port {n}, step {n} and version {n}.0.",
        "### Task {n}: Write the tests",
        "```\ntest TASK-{n} Task {n}\n```",
    ];
    random.choice(FORMS).unwrap().replace("{n}", n)
}

pub struct Author<'a> {
    pub repo: &'a Repo,
    pub format: Format,
    pub truth: &'a mut Truth,
    pub random: &'a mut Rng,
    /// The records that no other branch edits, so that git has no conflict to report.
    pub owns: &'a mut Vec<Record>,
}

impl Author<'_> {
    /// One change to the board. Returns a commit's subject.
    pub fn work(&mut self) -> String {
        let entries = entries(&self.repo.files());
        let own = self.random.choice(self.owns.iter().copied());
        let own = own.filter(|record| entries.contains_key(record));
        match (self.random.u8(..10), own) {
            (0, Some(record)) => self.finish(record, &entries),
            (1 | 2, Some(record)) => self.edit(record, &entries),
            (3, _) => self.note(&entries),
            (4 | 5, _) if self.format != Format::SpecKit => {
                let parent = self.pick(&entries).filter(|parent| !entries[parent].id.contains('.'));
                self.mint(parent, &entries)
            }
            _ => self.mint(None, &entries),
        }
    }

    /// A record whose id is unambiguous to this author, and mostly a recent one.
    fn pick(&mut self, entries: &BTreeMap<Record, Entry>) -> Option<Record> {
        let root = |entry: &Entry| entry.id.split('.').next().unwrap().to_owned();
        let is_sole = |id: &str| entries.values().filter(|other| other.id == id).count() == 1;
        let clear = entries.iter().filter(|(_, entry)| is_sole(&entry.id) && is_sole(&root(entry)));
        let clear: Vec<_> = clear.map(|(record, _)| *record).collect();
        let recent = if self.random.u8(..4) == 0 { 0 } else { clear.len().saturating_sub(2) };
        self.random.choice(&clear[recent..]).copied()
    }

    pub fn mint(&mut self, parent: Option<Record>, entries: &BTreeMap<Record, Entry>) -> String {
        let stem = parent.map(|parent| format!("{}.", entries[&parent].id)).unwrap_or_default();
        let numbers =
            entries.values().filter_map(|entry| entry.id.strip_prefix(&stem)?.parse().ok());
        let id = format!("{stem}{}", numbers.max().unwrap_or(0usize) + 1);
        let (record, format) = (self.truth.dependencies.len(), self.format);
        if format == Format::SpecKit {
            return self.specify(&id, entries);
        }
        let mut dependencies = Vec::new();
        for _ in 0..self.random.u8(..3) {
            let other = self.pick(entries).filter(|other| !dependencies.contains(other));
            dependencies.extend(other);
        }
        let mut text = format!("---\nid: {}\ntitle: Part{record}\n", format.value(&id));
        text += match format {
            Format::Gald3r => "type: feature\nstatus: pending\npriority: low\n",
            _ => "status: To Do\n",
        };
        text += &format!("created_date: '2026-02-01'\nmilestone: m-{id}\n");
        text += &format.dependencies(dependencies.iter().map(|other| entries[other].id.clone()));
        if let Some(parent) = parent {
            text += &format!("\nparent_task_id: {}", format.value(&entries[&parent].id));
            self.truth.parents.insert(record, parent);
        }
        text += &format!("\n---\n\n# {}: Part{record}\n\n## Objective\n\n", format.label(&id));
        text += &self.prose(entries);
        self.repo.write(&format.path(&id, record), text);
        if format == Format::Gald3r {
            self.repo.append(TASKS, &format!("- [📋] **{}**: Part{record}\n", format.label(&id)));
        }
        self.truth.dependencies.push(dependencies);
        self.owns.push(record);
        if self.random.bool() { format!("Add {}", format.label(&id)) } else { "Plan more".into() }
    }

    /// A feature, whose plan names its branch and its folder.
    fn specify(&mut self, id: &str, entries: &BTreeMap<Record, Entry>) -> String {
        let record = self.truth.dependencies.len();
        let spec = self.format.path(id, record);
        let folder = spec.trim_end_matches("/spec.md");
        let mut plan = format!("**Branch**: `{}`\n", &folder["specs/".len()..]);
        let cited = self.pick(entries).map(|other| (other, entries[&other].path.as_str()));
        for (other, path) in [(record, spec.as_str())].into_iter().chain(cited) {
            plan += &format!("From `/{path}` [m{}]\n", self.truth.marks.len());
            self.truth.marks.push(other);
        }
        let prose = self.prose(entries);
        self.repo.write(&spec, format!("# Part{record}\n\n{prose}"));
        self.repo.write(&format!("{folder}/plan.md"), plan);
        self.truth.dependencies.push(Vec::new());
        self.owns.push(record);
        format!("Add {}", self.format.label(id))
    }

    fn prose(&mut self, entries: &BTreeMap<Record, Entry>) -> String {
        let near = (entries.len() + self.random.usize(..3)).saturating_sub(1).to_string();
        let mut text = look_alike(self.random, &near) + "\n";
        if let Some(other) = self.pick(entries) {
            text += &(self.format.sentence(&entries[&other].id, self.truth.marks.len()) + "\n");
            self.truth.marks.push(other);
        }
        text
    }

    fn edit(&mut self, record: Record, entries: &BTreeMap<Record, Entry>) -> String {
        let path = &entries[&record].path;
        let is_new = |other: &Record| {
            // The same id twice in one list would be one dependency to any reader.
            let mut known = self.truth.dependencies[record].iter().chain([&record]);
            known.all(|known| entries[known].id != entries[other].id)
        };
        let candidate =
            self.random.choice(entries.keys().rev().take(3).collect::<Vec<_>>()).copied();
        let is_clear = |other: &Record| {
            entries.values().filter(|one| one.id == entries[other].id).count() == 1
        };
        if let Some(other) = candidate.filter(is_new).filter(is_clear)
            && self.format != Format::SpecKit
        {
            let comma = if self.truth.dependencies[record].is_empty() { "" } else { ", " };
            let value = self.format.value(&entries[&other].id);
            self.repo.edit(path, "dependencies: [", &format!("dependencies: [{value}{comma}"));
            self.truth.dependencies[record].insert(0, other);
        }
        let prose = self.prose(entries);
        self.repo.append(path, &prose);
        "Refine the plan".into()
    }

    fn finish(&mut self, record: Record, entries: &BTreeMap<Record, Entry>) -> String {
        let path = &entries[&record].path;
        let text =
            self.repo.read(path).replace(": pending", ": completed").replace("To Do", "Done");
        self.repo.remove(path);
        self.repo.write(&path.replace("backlog/tasks", "backlog/completed"), text);
        if self.format == Format::Gald3r {
            let row = format!("] **{}**: Part{record}\n", self.format.label(&entries[&record].id));
            let index = self.repo.read(TASKS).replace(&format!("📋{row}"), &format!("✅{row}"));
            self.repo.write(TASKS, index);
        }
        "Finish a part".into()
    }

    fn note(&mut self, entries: &BTreeMap<Record, Entry>) -> String {
        if let Some(other) = self.pick(entries).filter(|other| self.owns.contains(other)) {
            self.repo.append(NOTES, &(link(&entries[&other], self.truth.marks.len()) + "\n"));
            self.truth.marks.push(other);
        }
        "Take a note".into()
    }
}
