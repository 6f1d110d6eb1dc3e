//! One typed model of a board, and a reader for each format.
//!
//! A reader records what the files say and what it could not read. It never judges.

pub mod backlog;
mod claims;
mod dialect;
pub mod gald3r;
mod id;
mod index;
mod ledger;
pub mod mcp;
mod mentions;
mod record;
mod references;
mod status;

use std::sync::Arc;

pub use claims::Claim;
pub use dialect::Dialect;
pub use id::{Kind, RecordId, lineage_key};
pub use index::{Index, Mark, Notation, Row, Says, Section, Shape, Table};
pub use ledger::{Holding, Ledger};
pub use mentions::Mention;
pub use record::{Archived, CREATED_KEYS, Record, criteria};
pub use status::{Status, Term, Vocabulary};

use self::gald3r::Layout;
use self::gald3r::identity::Identity;
use self::gald3r::inbox::Inbox;
use self::gald3r::links::Peer;
use self::gald3r::schemas::Schemas;
use self::gald3r::subsystems::Subsystems;
use crate::finding::Subject;
use crate::path::RepoPath;
use crate::snapshot::{File, Snapshot};
use crate::syntax::Document;

/// A part of the board, or the reason that it is not there to be checked.
pub type Part<T> = Result<T, String>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Gald3r,
    Backlog,
}

/// Reads the folder with the reader that its files call for.
pub fn read(layout: Layout, snapshot: Snapshot) -> Board {
    match backlog::Config::find(&layout.folder, &snapshot) {
        Some(config) => backlog::read(layout, config, snapshot),
        None => gald3r::read(layout, snapshot),
    }
}

pub struct Board {
    /// For reports. A rule goes by the parts below.
    pub format: Format,
    /// Whether indexes, plans, subsystems and a framework's files are kept beside the records.
    pub project_files: Part<()>,
    pub config: Option<backlog::Config>,
    pub layout: Layout,
    pub snapshot: Snapshot,
    pub identity: Part<Identity>,
    /// The version of the installed framework, where one is known.
    pub framework_version: Option<semver::Version>,
    pub tasks: Ledger,
    pub bugs: Ledger,
    pub features: Ledger,
    pub subsystems: Subsystems,
    pub schemas: Schemas,
    pub peers: Part<Vec<Peer>>,
    pub inbox: Part<Inbox>,
}

impl Board {
    pub fn ledgers(&self) -> [&Ledger; 3] {
        [&self.tasks, &self.bugs, &self.features]
    }

    pub fn ledger(&self, kind: Kind) -> &Ledger {
        match kind {
            Kind::Task => &self.tasks,
            Kind::Bug => &self.bugs,
            Kind::Feature => &self.features,
        }
    }

    pub fn recorded_version(&self) -> Option<semver::Version> {
        self.identity.as_ref().ok()?.version()
    }

    pub fn trusted(&self, path: &RepoPath) -> Part<&Arc<Document>> {
        trusted(&self.snapshot, path)
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.ledgers().into_iter().flat_map(|ledger| &ledger.records)
    }

    /// The tasks and features, which are what the project means to do.
    pub fn work(&self) -> impl Iterator<Item = &Record> {
        self.tasks.records.iter().chain(&self.features.records)
    }

    pub fn record_at(&self, path: &RepoPath) -> Option<&Record> {
        self.ledgers().into_iter().find_map(|ledger| ledger.record_at(path))
    }

    /// The record or subsystem that a file describes.
    pub fn subject_at(&self, path: &RepoPath) -> Option<Subject> {
        self.record_at(path)
            .map(Record::subject)
            .or_else(|| Some(self.subsystems.spec_at(path)?.subject()))
    }

    /// The identity and every Markdown file, apart from reports and logs.
    pub fn files(&self) -> impl Iterator<Item = (&RepoPath, &File)> {
        self.snapshot.below(&self.layout.folder).filter(|(path, _)| self.layout.is_examined(path))
    }

    pub fn documents(&self) -> impl Iterator<Item = (&RepoPath, &Document)> {
        self.files().filter_map(|(path, file)| Some((path, file.document()?)))
    }

    /// Whether other rules depend on this file's content.
    pub fn relies_on(&self, path: &RepoPath) -> bool {
        path.parent() == self.layout.folder || self.subject_at(path).is_some()
    }

    /// Why no fix may touch this file, if that is so.
    pub fn protection(&self, path: &RepoPath) -> Option<&'static str> {
        let is_generated = || {
            self.record_at(path).is_some() || self.ledgers().iter().any(|l| l.index_path == *path)
        };
        let document = self.snapshot.document(path);
        if self.is_marker_only() {
            Some("this workspace member's board is only a marker")
        } else if self.snapshot.exists(&self.layout.database()) && is_generated() {
            Some("gald3r.db generates this file")
        } else if document.is_some_and(|document| document.conflict_line().is_some()) {
            Some("the file has conflict markers")
        } else if document.is_some_and(|document| self.schemas.is_newer(path, document)) {
            Some("the file's schema is newer than the installed one")
        } else {
            None
        }
    }

    pub fn is_marker_only(&self) -> bool {
        self.identity.as_ref().is_ok_and(Identity::is_marker_only)
    }
}

/// A file that can be trusted, or why checks that depend on it must wait.
fn trusted<'a>(snapshot: &'a Snapshot, path: &RepoPath) -> Part<&'a Arc<Document>> {
    match snapshot.file(path) {
        None => Err(format!("there is no {path}")),
        Some(File::Opaque(why)) => Err(format!("{path} {why}")),
        Some(File::Text(document)) if document.conflict_line().is_some() => {
            Err(format!("{path} has conflict markers"))
        }
        Some(File::Text(document)) => Ok(document),
    }
}
