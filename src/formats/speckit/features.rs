//! One feature's folder, read.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::entries::{self, Definition, Opening};
use super::ids::{self, LocalId, Series, Written};
use super::tasks::Tasks;
use crate::base::path::RepoPath;
use crate::base::regex;
use crate::formats::common::checklist;
use crate::formats::common::folders::Files;
use crate::model::entry::{Entry, REQUIREMENT, Scope};
use crate::model::finding::{Fault, Subject};
use crate::model::ids::unpadded;
use crate::model::snapshot::{File, Snapshot};
use crate::model::{Folder, Item, ItemId, Kind, Location, Reference};
use crate::syntax::{Checkbox, Document, Line};

pub const FEATURE: Kind = Kind("feature");
pub const TASK: Kind = Kind("task");

pub const SPEC: &str = "spec.md";
pub const PLAN: &str = "plan.md";
pub const TASKS: &str = "tasks.md";

/// How far down a spec names the issue that it is for.
const OPENING_LINES: usize = 20;
/// A wider range of tasks is read as its two ends.
const MAX_RANGE: u32 = 200;

pub struct Feature {
    pub item: Arc<Item>,
    /// Each is `None` unless the file can be trusted.
    pub spec: Option<Part<Vec<Definition>>>,
    pub tasks: Option<Part<Tasks>>,
}

/// One of a feature's files, and what it holds.
pub struct Part<T> {
    pub path: RepoPath,
    pub document: Arc<Document>,
    pub content: T,
}

impl Feature {
    /// `None` for a folder of something else.
    pub fn read(snapshot: &Snapshot, folder: &RepoPath, files: &Files<'_>) -> Option<Self> {
        let named = |name| {
            let wanted = snapshot.named(folder, name);
            files.iter().copied().find(|(path, _)| **path == wanted)
        };
        let name = folder.file_name();
        let any = || {
            files
                .iter()
                .copied()
                .min_by_key(|(path, _)| !path.has_extension("md"))
                .filter(|_| ids::is_feature_name(name))
        };
        let (path, file) = [SPEC, PLAN, TASKS].into_iter().find_map(named).or_else(any)?;
        let spec = named(SPEC).and_then(|spec| Part::read(spec, requirements));
        let parts = ids::in_folder_name(name);
        let cites_issue = spec
            .as_ref()
            .zip(parts.as_ref())
            .is_some_and(|(spec, parts)| cites_issue(&spec.document, &parts.id));
        let item = Item {
            folder: Some(Box::new(Folder {
                path: folder.clone(),
                key: parts.as_ref().map_or(name, |parts| parts.slug).into(),
                may_share_id: cites_issue.then_some("it cites the issue of that number"),
                is_numbered_apart: cites_issue,
                listed_as: None,
            })),
            is_readable: true,
            ..Item::unread(
                FEATURE,
                parts.map_or_else(|| ItemId::new(name), |parts| parts.id),
                path,
                file,
            )
        };
        Some(Self {
            item: item.into(),
            spec,
            tasks: named(TASKS).and_then(|tasks| Part::read(tasks, Tasks::read)),
        })
    }

    pub fn folder(&self) -> &RepoPath {
        self.item.home()
    }

    /// Its name without the number.
    pub fn slug(&self) -> &str {
        self.item.folder.as_ref().map_or("", |folder| &folder.key)
    }

    pub fn subject(&self) -> Subject {
        Subject::named(FEATURE.name(), self.item.id.to_string())
    }

    pub fn subject_of(&self, id: &LocalId) -> Subject {
        let kind = if id.series == Series::Task { TASK } else { REQUIREMENT };
        Subject::named(kind.name(), format!("{}/{id}", self.item.id))
    }

    /// A fault of the feature or of one of its ids. It is the same fault once the feature has another number.
    pub fn fault(
        &self,
        id: Option<&LocalId>,
        aspect: &str,
        location: Location,
        message: String,
    ) -> Fault {
        let fault = self.item.folder_fault(aspect, location, message);
        let Some(id) = id else { return fault };
        Fault {
            parts: vec![format!("{} {id} {aspect}", self.slug())],
            ..fault.about(self.subject_of(id))
        }
    }

    pub fn requirement_entries(&self) -> Vec<Entry> {
        let Some(spec) = &self.spec else { return Vec::new() };
        let entry = |one: &Definition| Entry {
            name: spec.spelling(&one.written).into(),
            scope: Scope::of(&self.item),
            title: spec.document.piece(&one.text).text.into(),
            ..Entry::on_lines(
                REQUIREMENT,
                ItemId::new(&one.written.id.to_string()),
                (&spec.path, &spec.document),
                &one.text,
            )
        };
        spec.content.iter().filter(|one| one.counts()).map(entry).collect()
    }

    /// Its tasks as items, with ids that start with `scope`.
    pub fn task_items(&self, scope: &str) -> Vec<Arc<Item>> {
        let Some(Part { path, document, content: tasks }) = &self.tasks else { return Vec::new() };
        let (file, id) =
            (File::Text(document.clone()), |id: &LocalId| ItemId::new(&format!("{scope}/{id}")));
        let mut dependencies: Vec<_> = tasks
            .dependencies
            .iter()
            .filter_map(|one| Some((one.waiting.as_ref()?, one)))
            .collect();
        dependencies.sort_by_key(|(waiting, _)| waiting.number);
        let mut items = Vec::with_capacity(tasks.entries.len());
        for entry in tasks.entries.iter().filter(|entry| entry.counts()) {
            let own = &entry.written.id;
            let mut depends_on = Vec::<Reference>::new();
            let first = dependencies.partition_point(|(waiting, _)| waiting.number < own.number);
            let near = dependencies[first..]
                .iter()
                .take_while(|(waiting, _)| waiting.number == own.number);
            for (_, dependency) in near.filter(|(waiting, _)| *waiting == own) {
                let last = &dependency.target.id;
                let start = dependency
                    .range_start
                    .filter(|start| last.number.abs_diff(*start) <= MAX_RANGE);
                let between = (start.unwrap_or(last.number)..last.number)
                    .map(|number| LocalId { number, ..last.base() });
                let between =
                    between.filter(|id| tasks.entries.iter().any(|entry| entry.written.id == *id));
                for target in between
                    .chain([last.clone()])
                    .filter(|target| target != own)
                    .map(|target| id(&target))
                {
                    if depends_on.iter().all(|known| known.id != target) {
                        depends_on.push(Reference::new(
                            TASK,
                            target,
                            dependency.target.span.clone(),
                            "depends on",
                        ));
                    }
                }
            }
            let span = entry.checkbox.as_ref().map_or(0..0, |checkbox| checkbox.span.clone());
            let (status_word, term) = checklist::status(entry.is_done(), span);
            items.push(Arc::new(Item {
                part: Some(entry.written.span.start..entry.text.end),
                is_readable: true,
                id_span: Some(entry.written.span.clone()),
                title: Some(entry.title(document.source()).into()),
                status_word,
                term,
                depends_on,
                ..Item::unread(TASK, id(own), path, &file)
            }));
        }
        items
    }
}

impl<T> Part<T> {
    fn read((path, file): (&RepoPath, &File), read: impl Fn(&Document) -> T) -> Option<Self> {
        let document =
            file.clone().into_document().filter(|text| text.conflict_line().is_none())?;
        Some(Self { path: path.clone(), content: read(&document), document })
    }

    pub fn location(&self, written: &Written) -> Location {
        Location::span(&self.path, &self.document, &written.span)
    }

    /// Where its id stands. Its line is known, so the file's are not counted.
    pub fn definition(&self, entry: &Definition) -> Location {
        Location::span_on_line(&self.path, &self.document, &entry.written.span, entry.line)
    }

    /// An id as the file spells it.
    pub fn spelling(&self, written: &Written) -> &str {
        &self.document.source()[written.span.clone()]
    }
}

/// Where any are bold, the others only refer to them.
fn requirements(spec: &Document) -> Vec<Definition> {
    let bold = entries::read(spec, |line| requirement(line, true));
    if bold.is_empty() { entries::read(spec, |line| requirement(line, false)) } else { bold }
}

/// A bullet that opens with an id, perhaps a name, and a colon.
fn requirement(line: Line<'_>, is_bold: bool) -> Option<Opening<'_>> {
    let text = Checkbox::of(line).map(|(_, rest)| rest).or_else(|| line.list_item())?;
    let (ornaments, text) = (text, text.past_ornaments());
    let ornaments = ornaments.until(text.start).text;
    if (ornaments.contains("**") || ornaments.contains("__")) != is_bold {
        return None;
    }
    let written = Written::opening(text).filter(|written| written.id.series != Series::Task)?;
    let mut rest = text.from(written.span.end).skip(&['*', '_', '`', ' ']);
    if rest.text.starts_with('(') {
        rest = rest.split_once(')')?.1.skip(&['*', '_', ' ']);
    }
    let rest = rest.strip(":").or_else(|| rest.strip("："))?;
    Some((None, written, rest.skip(&['*']).trim()))
}

/// Some teams number a feature after its issue.
fn cites_issue(spec: &Document, number: &ItemId) -> bool {
    static ISSUE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i-u)(?:#|issues?[/ :*-]{1,5})([0-9]+)\b"));
    let opening = spec
        .source()
        .split(['\n', '\r'])
        .filter(|line| !line.trim().is_empty())
        .take(OPENING_LINES);
    let mut cited = opening
        .filter(|line| line.contains(number.as_str()))
        .flat_map(|line| ISSUE.captures_iter(line));
    // `#002` is the feature's own number.
    cited.any(|found| unpadded(&found[1]) == Some(&found[1]) && found[1] == *number.as_str())
}
