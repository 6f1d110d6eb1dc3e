//! A Backlog.md board, and what its tool expects of a task's frontmatter.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::config::Config;
use super::tasks::{TASK, Tasks};
use super::{dialect, others, suggestion};
use crate::base::path::RepoPath;
use crate::formats::common::records;
use crate::formats::{BoardSummary, FormatBoard};
use crate::model::edit::{Edit, Withheld};
use crate::model::fields::{FieldRules, Incomplete, Source};
use crate::model::finding::{Severity, Subject};
use crate::model::numbering::Numbering;
use crate::model::snapshot::{File, Snapshot};
use crate::model::{self, Item, ItemChange, Kind};
use crate::rules::Environment;
use crate::syntax::fields::Value;
use crate::syntax::frontmatter::Frontmatter;

const REQUIRED: [&str; 4] = ["id", "title", "status", "created_date"];
pub struct Board {
    common: model::Board,
    pub config: Config,
    pub tasks: Tasks,
    incomplete: OnceLock<Vec<Incomplete>>,
}

impl Board {
    pub fn read(folder: &RepoPath, snapshot: Snapshot) -> Self {
        let snapshot = in_dialect(folder, snapshot);
        let config = Config::read(folder, &snapshot);
        let tasks = Tasks::read(folder, &config, &snapshot);
        let others = others::ALL.iter().map(|other| Arc::new(other.read(folder, &snapshot)));
        let others = others.filter(|collection| !collection.items.is_empty());
        let common = model::Board {
            collections: [tasks.collection.clone()].into_iter().chain(others).collect(),
            unexamined: records::UNEXAMINED,
            other_series: others::ALL.iter().map(|other| (other.kind, other.prefix)).collect(),
            ..model::Board::new(super::BACKLOG.name, folder, snapshot.clone())
        };
        Self { common, tasks, config, incomplete: OnceLock::new() }
    }
}

/// Reads those files once more that the tool may parse in another way.
fn in_dialect(folder: &RepoPath, snapshot: Snapshot) -> Snapshot {
    let files: Vec<_> =
        snapshot.below(folder).filter(|(path, _)| path.has_extension("md")).collect();
    let reread = files.into_par_iter().filter_map(|(path, file)| {
        let document =
            file.document().filter(|one| one.dialect().is_none() && dialect::may_differ(one))?;
        Some((path.clone(), Some(File::Text(document.in_dialect(dialect::parse).into()))))
    });
    let reread: Vec<_> = reread.collect();
    if reread.is_empty() { snapshot } else { snapshot.with(reread) }
}

impl Deref for Board {
    type Target = model::Board;

    fn deref(&self) -> &model::Board {
        &self.common
    }
}

impl model::AnyBoard for Board {
    fn edit(&self, item: &Item, change: ItemChange<'_>) -> Result<Vec<Edit>, Withheld> {
        records::edit(self, item, change)
    }

    fn subject_at(&self, path: &RepoPath) -> Option<Subject> {
        self.item_at(path).filter(|item| item.kind == TASK).map(Item::subject)
    }

    fn field_rules(&self) -> Option<&dyn FieldRules> {
        Some(self)
    }

    fn numbering(&self, kind: Kind) -> Option<&dyn Numbering> {
        (kind == TASK).then_some(&self.tasks)
    }
}

impl FieldRules for Board {
    fn files(&self) -> Vec<(&RepoPath, &File)> {
        let tasks = &self.tasks.collection;
        let mut files: Vec<_> =
            tasks.items.iter().chain(&tasks.drafts).map(|task| (&task.path, &task.file)).collect();
        for other in others::ALL.iter().filter(|other| other.folder != "drafts") {
            let is_malformed = |file: &File| {
                file.document()
                    .is_some_and(|one| matches!(one.frontmatter(), Frontmatter::Malformed { .. }))
            };
            let all = other.files(&self.id.folder, &self.snapshot);
            files.extend(all.into_iter().filter(|(_, file)| is_malformed(file)));
        }
        files
    }

    fn suggested(&self, path: &RepoPath) -> Vec<(&'static str, Value)> {
        self.item_at(path).and_then(|task| suggestion::frontmatter(self, task)).unwrap_or_default()
    }

    /// Nobody picks work from the others.
    fn max_severity(&self, path: &RepoPath) -> Option<Severity> {
        (!path.is_within(&self.id.folder.join("tasks"))).then_some(Severity::Warning)
    }

    fn is_mandatory(&self) -> bool {
        true
    }

    fn required(&self, _: Kind) -> &'static [&'static str] {
        &REQUIRED
    }

    fn incomplete(&self) -> &[Incomplete] {
        self.incomplete.get_or_init(|| {
            self.tasks.collection.items.iter().filter_map(|task| incomplete(task)).collect()
        })
    }
}

fn incomplete(task: &Item) -> Option<Incomplete> {
    let fields = task.document()?.fields()?;
    let mut missing = Vec::new();
    for key in REQUIRED.into_iter().filter(|key| !records::has(fields, key)) {
        let source = match key {
            "id" => Source::Known(Value::Text(task.id.as_str().to_uppercase())),
            "created_date" => Source::History,
            _ => Source::Person { choices: None },
        };
        missing.push((key.to_owned(), source));
    }
    (!missing.is_empty()).then(|| Incomplete { path: task.path.clone(), missing })
}

impl FormatBoard for Board {
    fn summary(&self, env: &Environment<'_>) -> BoardSummary {
        let summary = BoardSummary::of(self, env, Vec::new());
        BoardSummary { project: self.config.project.clone(), keeps_reports: true, ..summary }
    }
}
