//! Reads gald3r boards, under their present name and their earlier ones. Never judges them.

pub mod capabilities;
pub mod constraints;
pub mod harness;
pub mod identity;
pub mod inbox;
mod layout;
pub mod links;
pub mod manifest;
pub mod new_row;
pub mod plan;
pub mod platforms;
mod records;
mod rows;
pub mod schemas;
pub mod skeleton;
pub mod stubs;
pub mod subsystems;
mod vocabulary;

pub use layout::{LINKING, Layout, NAMES, RULE_FOLDERS, is_report};

use std::sync::Arc;

use self::identity::Identity;
use self::schemas::Schemas;
use self::subsystems::Subsystems;
use super::Index;
use super::{Board, Format, Kind, trusted};
use crate::path::RepoPath;
use crate::snapshot::Snapshot;
use crate::syntax::Document;

pub fn read(layout: Layout, snapshot: Snapshot) -> Board {
    let identity = match layout.has_structure() {
        true => trusted(&snapshot, &layout.identity()).map(|document| Identity::parse(document)),
        false => Err("only .gald3r/ has an identity and required files".into()),
    };
    let [tasks, bugs, features] = Kind::ALL.map(|kind| records::ledger(kind, &layout, &snapshot));
    let peers = links::peers(&layout, &snapshot);
    Board {
        format: Format::Gald3r,
        project_files: Ok(()),
        config: None,
        framework_version: framework_version(&layout, &snapshot),
        identity,
        tasks,
        bugs,
        features,
        subsystems: Subsystems::read(&layout, &snapshot),
        schemas: Schemas::read(&layout, &snapshot),
        inbox: inbox::read(&layout, &snapshot, &peers),
        peers,
        layout,
        snapshot,
    }
}

/// The rows of some other version of an index, read without a board.
pub fn read_index(kind: Kind, path: &RepoPath, document: &Arc<Document>) -> Index {
    let vocabulary = vocabulary::read(kind, &Layout::new(path.parent()), &Snapshot::default());
    rows::parse(kind, &vocabulary, path, document)
}

/// From the template's identity. `.gald3r_sys/VERSION` is not kept up to date.
pub fn framework_version(layout: &Layout, snapshot: &Snapshot) -> Option<semver::Version> {
    Identity::parse(snapshot.document(&layout.template().join(".identity"))?).version()
}
