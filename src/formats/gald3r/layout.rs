//! Where a gald3r board keeps things, and which files an examination needs.

use super::project::mcp;
use super::records::Kind;
use crate::base::path::RepoPath;
use crate::formats::common::records;
use crate::model::snapshot::{Interest, Snapshot};

/// The present name first.
pub const NAMES: [&str; 3] = [".gald3r", ".galdr", ".trent"];
/// The skills of 2.x and 3.0 use the second.
pub const LINKING: [&str; 2] = ["linking", "workspace"];
pub const MANIFESTS: [&str; 2] =
    ["linking/workspace_manifest.yaml", "workspace/workspace_manifest.yaml"];
pub const WORK_FOLDER: &str = "project";
const IN_WORK: [&str; 10] = [
    "TASKS.md",
    "tasks",
    "BUGS.md",
    "bugs",
    "PLAN.md",
    "FEATURES.md",
    "features",
    "SUBSYSTEMS.md",
    "subsystems",
    "IDEA_BOARD.md",
];
const GENERATED: [&str; 10] = [
    "TASKS.md",
    "tasks",
    "BUGS.md",
    "bugs",
    "IDEA_BOARD.md",
    "DECISIONS.md",
    "PRDS.md",
    "ADRS.md",
    "TODO.md",
    "TODOS.md",
];
const UPGRADE_LOG: &str = "reports/UPGRADE_LOG.md";
pub const BACKLOG: &str = "ACTIVE_BACKLOG.md";

#[derive(Debug, Clone)]
pub struct Layout {
    pub folder: RepoPath,
    /// The folder that holds the board, and the framework's and the agents' files beside it.
    pub project: RepoPath,
    /// Where the records, their indexes and the plan are: `folder`, or since version 5 its `project/`.
    pub work: RepoPath,
}

impl Layout {
    pub fn new(folder: RepoPath) -> Self {
        Self { project: folder.parent(), work: folder.clone(), folder }
    }

    /// As the board in `folder` is laid out. Where it has both layouts, the records decide.
    pub fn of(folder: RepoPath, snapshot: &Snapshot) -> Self {
        let flat = Self::new(folder);
        let nested = Self { work: flat.folder.join(WORK_FOLDER), ..flat.clone() };
        let has_any = IN_WORK.iter().any(|name| snapshot.exists(&nested.work.join(name)));
        let is_nested = has_any
            && (nested.first_record(snapshot).is_some() || flat.first_record(snapshot).is_none());
        if is_nested { nested } else { flat }
    }

    pub fn first_record<'a>(&self, snapshot: &'a Snapshot) -> Option<&'a RepoPath> {
        Kind::ALL.into_iter().find_map(|kind| {
            let mut paths = snapshot.below(&self.places(kind).0).map(|(path, _)| path);
            paths.find(|path| kind.id_in_file_name(path.file_name()).is_some())
        })
    }

    /// Also where the user has named `project/` itself as the board.
    pub fn is_version_5(&self) -> bool {
        self.work.file_name() == WORK_FOLDER && NAMES.contains(&self.work.parent().file_name())
    }

    /// Where this layout keeps one of the board's top-level files or folders.
    pub fn path(&self, name: &'static str) -> RepoPath {
        let top = name.split('/').next().unwrap_or(name);
        if IN_WORK.contains(&top) { self.work.join(name) } else { self.folder.join(name) }
    }

    /// For what version 5 may keep in either place.
    pub fn wherever(&self, snapshot: &Snapshot, name: &'static str) -> RepoPath {
        Some(self.work.join(name))
            .filter(|path| snapshot.exists(path))
            .unwrap_or(self.folder.join(name))
    }

    /// Whether gald3r 5 writes this file from its database.
    pub fn is_generated(&self, path: &RepoPath) -> bool {
        let inside = path.below(&self.work).or(path.below(&self.folder)).unwrap_or_default();
        path.has_extension("md") && GENERATED.contains(&inside.split('/').next().unwrap_or(inside))
    }

    /// Whether the identity, root files and folders are required.
    pub fn has_structure(&self) -> bool {
        self.folder.file_name() == NAMES[0]
    }

    /// Those of a file's alternative places that the board has. The template's stub may be beside the real one.
    pub fn each_of(&self, snapshot: &Snapshot, names: &[&'static str]) -> Vec<RepoPath> {
        names
            .iter()
            .map(|name| self.folder.join(name))
            .filter(|path| snapshot.exists(path))
            .collect()
    }

    pub fn identity(&self) -> RepoPath {
        self.folder.join(".identity")
    }

    pub fn constraints(&self) -> RepoPath {
        self.folder.join("CONSTRAINTS.md")
    }

    pub fn database(&self) -> RepoPath {
        self.folder.join("gald3r.db")
    }

    pub fn upgrade_log(&self) -> RepoPath {
        self.folder.join(UPGRADE_LOG)
    }

    /// The pristine board that the framework ships.
    pub fn template(&self) -> RepoPath {
        self.project.join(".gald3r_sys/template_verification/.gald3r")
    }

    /// Where some releases keep the pristine boards of earlier ones.
    pub fn release(&self, version: &semver::Version) -> crate::base::error::Result<RepoPath> {
        self.project.child(&format!(".gald3r_sys/snapshots/v{version}"))
    }

    pub fn version_file(&self) -> RepoPath {
        self.project.join(".gald3r_sys/VERSION")
    }

    pub fn schemas(&self) -> RepoPath {
        self.project.join(".gald3r_sys/schemas")
    }

    /// The folder of a kind's files, and its index.
    pub fn places(&self, kind: Kind) -> (RepoPath, RepoPath) {
        let (folder, index) = match kind {
            Kind::Task => ("tasks", "TASKS.md"),
            Kind::Bug => ("bugs", "BUGS.md"),
            Kind::Feature => ("features", "FEATURES.md"),
        };
        (self.work.join(folder), self.work.join(index))
    }

    /// Every folder and file that reading the board may need.
    pub fn roots(&self) -> Vec<RepoPath> {
        let configs = mcp::PROJECT_CONFIGS.map(|name| self.project.join(name));
        [self.folder.clone(), self.template(), self.schemas(), self.version_file()]
            .into_iter()
            .chain(configs)
            .collect()
    }

    pub fn is_examined(&self, path: &RepoPath) -> bool {
        records::is_examined(&self.folder, path) || path.below(&self.folder) == Some(".identity")
    }
}

pub fn interest(folder: &RepoPath, path: &RepoPath) -> Interest {
    let Some(inside) = path.below(folder) else {
        // A skill's folder may hold anything, and only its Markdown is ever read.
        let beside = path.below(&folder.parent());
        let is_read =
            beside.is_some_and(|name| !name.contains("/skills/") || path.has_extension("md"));
        return if is_read { Interest::Content } else { Interest::None };
    };
    let is_read = records::is_examined(folder, path)
        || [".identity", UPGRADE_LOG].contains(&inside)
        || MANIFESTS.contains(&inside)
        || inside.starts_with("config/workflow_profiles/");
    if is_read { Interest::Content } else { Interest::Existence }
}

/// Whether the backlog, a heal, a curation or an upgrade writes this file.
pub fn is_report(path: &RepoPath) -> bool {
    let mut names = path.as_str().rsplit('/');
    let name = names.next().unwrap_or_default();
    match names.next() {
        Some("logs") => {
            name.starts_with("medic_heal_")
                || (name.starts_with("upgrade_") && path.has_extension("log"))
        }
        Some("reports") => name.starts_with("medic_curate_"),
        _ => name == BACKLOG,
    }
}
