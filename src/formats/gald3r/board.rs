//! A gald3r board: its typed parts for its own rules, and its answers to the neutral ones.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::Layout;
use super::project::identity::{self, Identity};
use super::project::inbox::{self, Inbox};
use super::project::links::{self, Peer};
use super::project::schemas::Schemas;
use super::project::subsystems::Subsystems;
use super::project::validated::{self, Validated};
use super::project::verdicts::{self, Verdict};
use super::records::{Kind, Ledger, Record};
use crate::base::path::RepoPath;
use crate::formats::common::records;
use crate::model::edit::{Edit, Withheld};
use crate::model::fields::{FieldRules, Incomplete};
use crate::model::finding::Subject;
use crate::model::numbering::Numbering;
use crate::model::snapshot::{File, Snapshot};
use crate::model::{self, Item, ItemChange, Readable, Spelling};
use crate::syntax::Document;

pub struct Board {
    pub layout: Layout,
    common: model::Board,
    pub(super) identity: Readable<Identity>,
    /// The version of the installed framework, where one is known.
    pub(super) framework_version: Option<semver::Version>,
    pub(super) tasks: Ledger,
    pub(super) bugs: Ledger,
    pub(super) features: Ledger,
    pub(super) subsystems: Subsystems,
    pub(super) schemas: Schemas,
    pub(super) peers: Readable<Vec<Peer>>,
    pub(super) inbox: Readable<Inbox>,
    major_version: Option<u64>,
    incomplete: OnceLock<Vec<Incomplete>>,
}

impl Board {
    pub(super) fn read(layout: Layout, snapshot: Snapshot) -> Self {
        let identity = if layout.has_structure() {
            snapshot.trusted(&layout.identity()).map(|document| Identity::parse(document))
        } else {
            Err("only .gald3r/ has an identity and required files".into())
        };
        let [tasks, bugs, features] = Kind::ALL.map(|kind| Ledger::read(kind, &layout, &snapshot));
        let peers = links::peers(&layout, &snapshot);
        let inbox = inbox::read(&layout, &snapshot, &peers);
        let conflict = inbox.as_ref().ok().and_then(|inbox| inbox.conflicts().next());
        let common = model::Board {
            collections: [&tasks, &bugs, &features].map(|ledger| ledger.collection.clone()).into(),
            unexamined: records::UNEXAMINED,
            data_files: vec![layout.identity()],
            block: conflict
                .map(|one| format!("an open conflict in {} blocks every level above 1", one.path)),
            ..model::Board::new(super::GALD3R.name, &layout.folder, snapshot.clone())
        };
        Self {
            common,
            framework_version: framework_version(&layout, &snapshot),
            major_version: identity
                .as_ref()
                .ok()
                .and_then(Identity::version)
                .map(|version| version.major),
            identity,
            tasks,
            bugs,
            features,
            subsystems: Subsystems::read(&layout, &snapshot),
            schemas: Schemas::read(&layout, &snapshot),
            inbox,
            peers,
            layout,
            incomplete: OnceLock::new(),
        }
    }

    pub fn recorded_version(&self) -> Option<semver::Version> {
        self.identity.as_ref().ok()?.version()
    }

    pub fn is_marker_only(&self) -> bool {
        self.identity.as_ref().is_ok_and(Identity::is_marker_only)
    }

    /// Whether gald3r's database owns the tasks and bugs. A clone may lack the file itself.
    pub(super) fn has_database(&self) -> bool {
        self.layout.is_version_5()
            || self.snapshot.exists(&self.layout.database())
            || self.major_version.is_some_and(|major| major >= 5)
    }

    pub(super) fn ledgers(&self) -> [&Ledger; 3] {
        [&self.tasks, &self.bugs, &self.features]
    }

    pub(super) fn ledger(&self, kind: Kind) -> &Ledger {
        match kind {
            Kind::Task => &self.tasks,
            Kind::Bug => &self.bugs,
            Kind::Feature => &self.features,
        }
    }

    pub(super) fn trusted(&self, path: &RepoPath) -> Readable<&Arc<Document>> {
        self.snapshot.trusted(path)
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &Record> {
        self.ledgers().into_iter().flat_map(|ledger| &ledger.records)
    }

    /// The tasks and features, which are what the project means to do.
    pub(super) fn work(&self) -> impl Iterator<Item = &Record> {
        self.tasks.records.iter().chain(&self.features.records)
    }

    pub(super) fn record_at(&self, path: &RepoPath) -> Option<&Record> {
        self.ledgers().into_iter().find_map(|ledger| ledger.record_at(path))
    }

    /// The record or subsystem that a file describes.
    pub(super) fn subject_at(&self, path: &RepoPath) -> Option<Subject> {
        match self.record_at(path) {
            Some(record) => Some(record.subject()),
            None => Some(self.subsystems.spec_at(path)?.subject()),
        }
    }

    pub(super) fn objection(&self, path: &RepoPath) -> Option<&'static str> {
        <dyn model::AnyBoard>::objection(self, path)
    }
}

/// The highest that the framework's files give, since each release leaves some of them behind.
pub fn framework_version(layout: &Layout, snapshot: &Snapshot) -> Option<semver::Version> {
    let stated = snapshot
        .document(&layout.version_file())
        .and_then(|file| file.source().trim().parse().ok());
    stated.max(identity::release_version(snapshot, &layout.template()))
}

impl Deref for Board {
    type Target = model::Board;

    fn deref(&self) -> &model::Board {
        &self.common
    }
}

impl model::AnyBoard for Board {
    fn edit(&self, item: &Item, change: ItemChange<'_>) -> Result<Vec<Edit>, Withheld> {
        let ledger = self.ledger(Kind::of(item.kind));
        if matches!(change, ItemChange::MoveTo(_)) && self.snapshot.exists(&ledger.index_path) {
            ledger.rows_of(&item.id)?;
        }
        records::edit(self, item, change)
    }

    fn indexing(&self) -> Option<&dyn model::Indexing> {
        Some(self)
    }

    fn field_rules(&self) -> Option<&dyn FieldRules> {
        Some(self)
    }

    fn numbering(&self, kind: model::Kind) -> Option<&dyn Numbering> {
        Some(self.ledger(Kind::of(kind)))
    }

    fn spelling<'a>(&'a self, item: &'a Item, word: &str) -> Spelling<'a> {
        let file = Validated::of(self, &item.path, &item.file, Some(item));
        match file.and_then(|file| verdicts::judge_status(&file, word)) {
            Some(Verdict::Misspelt(right)) => Spelling::Misspelt(right),
            Some(Verdict::UnknownStatus) => Spelling::Unknown,
            Some(Verdict::Alias(_) | Verdict::Invalid(_)) | None => Spelling::Accepted,
        }
    }

    fn subject_at(&self, path: &RepoPath) -> Option<Subject> {
        self.subject_at(path)
    }

    fn protection(&self, path: &RepoPath) -> Option<&'static str> {
        let document = self.snapshot.document(path);
        if self.is_marker_only() {
            Some("this workspace member's board is only a marker")
        } else if self.layout.is_generated(path) && self.has_database() {
            Some(
                "gald3r.db generates this file; `gald3r task update` changes a task, and `gald3r db verify` \
                 and `gald3r db backfill` reconcile the files",
            )
        } else if document.is_some_and(|document| self.schemas.is_newer(path, document)) {
            Some("the file's schema is newer than the installed one")
        } else {
            None
        }
    }
}

impl FieldRules for Board {
    fn files(&self) -> Vec<(&RepoPath, &File)> {
        let specs = self.subsystems.specs.iter().map(|spec| (&spec.path, &spec.file));
        self.records().map(|record| (&record.path, &record.file)).chain(specs).collect()
    }

    fn is_mandatory(&self) -> bool {
        false
    }

    fn required(&self, kind: model::Kind) -> &'static [&'static str] {
        Kind::of(kind).required()
    }

    fn incomplete(&self) -> &[Incomplete] {
        self.incomplete
            .get_or_init(|| validated::files(self).filter_map(|file| file.incomplete()).collect())
    }
}
