//! Where a gald3r board keeps things, and which files an examination needs. Never reads one.

use chrono::{DateTime, Utc};

use crate::board::{Kind, backlog, mcp};
use crate::path::RepoPath;
use crate::snapshot::{Interest, Snapshot};

/// The present name first.
pub const NAMES: [&str; 3] = [".gald3r", ".galdr", ".trent"];
pub const RULE_FOLDERS: [&str; 3] = [".cursor/rules", ".claude/rules", ".agent/rules"];
const PARITY_EXCLUDES: [&str; 2] = [
    ".claude/skills/g-skl-medic/PARITY_EXCLUDES.md",
    ".cursor/skills/g-skl-medic/PARITY_EXCLUDES.md",
];
/// Some 2.x boards use the second.
pub const LINKING: [&str; 2] = ["linking", "workspace"];
pub const MANIFESTS: [&str; 2] =
    ["linking/workspace_manifest.yaml", "workspace/workspace_manifest.yaml"];
const BACKLOG: &str = "ACTIVE_BACKLOG.md";

#[derive(Debug, Clone)]
pub struct Layout {
    pub folder: RepoPath,
    /// The folder that holds the board, and the framework's and the agents' files beside it.
    pub project: RepoPath,
}

impl Layout {
    pub fn new(folder: RepoPath) -> Self {
        Self { project: folder.parent(), folder }
    }

    /// Whether the identity, root files and folders are required.
    pub fn has_structure(&self) -> bool {
        self.folder.file_name() == NAMES[0]
    }

    /// The first of a file's alternative places that the board has.
    pub fn first_of(&self, snapshot: &Snapshot, names: [&'static str; 2]) -> Option<RepoPath> {
        names.map(|name| self.folder.join(name)).into_iter().find(|path| snapshot.exists(path))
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
        self.folder.join("reports/UPGRADE_LOG.md")
    }

    /// The pristine board that the framework ships.
    pub fn template(&self) -> RepoPath {
        self.project.join(".gald3r_sys/template_verification/.gald3r")
    }

    /// Where some releases keep the pristine boards of earlier ones.
    pub fn release(&self, version: &semver::Version) -> crate::error::Result<RepoPath> {
        self.project.child(&format!(".gald3r_sys/snapshots/v{version}"))
    }

    pub fn schemas(&self) -> RepoPath {
        self.project.join(".gald3r_sys/schemas")
    }

    pub fn parity_excludes(&self) -> [RepoPath; 2] {
        PARITY_EXCLUDES.map(|name| self.project.join(name))
    }

    /// The folder of a kind's files, and its index.
    pub fn places(&self, kind: Kind) -> (RepoPath, RepoPath) {
        let (folder, index) = match kind {
            Kind::Task => ("tasks", "TASKS.md"),
            Kind::Bug => ("bugs", "BUGS.md"),
            Kind::Feature => ("features", "FEATURES.md"),
        };
        (self.folder.join(folder), self.folder.join(index))
    }

    pub fn backlog(&self) -> RepoPath {
        self.folder.join(BACKLOG)
    }

    pub fn report(&self, level: u8, time: DateTime<Utc>) -> crate::error::Result<RepoPath> {
        self.folder.child(&format!("reports/{}_MEDIC_L{level}.md", time.format("%Y%m%d_%H%M%S")))
    }

    /// Every folder and file that reading the board may need.
    pub fn roots(&self) -> Vec<RepoPath> {
        let beside =
            RULE_FOLDERS.iter().chain(&mcp::PROJECT_CONFIGS).map(|name| self.project.join(name));
        [self.folder.clone(), self.template(), self.schemas()]
            .into_iter()
            .chain(beside)
            .chain(self.parity_excludes())
            .collect()
    }

    /// The folders in which this board's files have ever lived.
    pub fn historic_roots(&self) -> Vec<RepoPath> {
        let names = NAMES.into_iter().chain([".fstrent_tasks", ".fstrent_spec_tasks"]);
        names.map(|name| self.project.join(name)).chain([self.folder.clone()]).collect()
    }

    /// `None` for a path that is not this board's concern.
    pub fn interest(&self, path: &RepoPath) -> Option<Interest> {
        if let Some(inside) = path.below(&self.folder) {
            let is_yaml_of_ours = inside.starts_with("config/workflow_profiles/")
                || MANIFESTS.contains(&inside)
                || backlog::CONFIGS.contains(&inside);
            return Some(match () {
                () if is_report(path) => Interest::None,
                () if self.is_examined(path) || is_yaml_of_ours || *path == self.upgrade_log() => {
                    Interest::Content
                }
                () => Interest::Existence,
            });
        }
        let inside = path.below(&self.project)?;
        // A skill's folder may hold anything, and only its Markdown is ever read.
        Some(if inside.contains("/skills/") && !path.has_extension("md") {
            Interest::None
        } else {
            Interest::Content
        })
    }

    pub fn is_examined(&self, path: &RepoPath) -> bool {
        path.below(&self.folder).is_some_and(|inside| {
            let is_output = inside.starts_with("reports/") || inside.starts_with("logs/");
            inside == ".identity" || (path.has_extension("md") && !is_output)
        })
    }
}

/// Whether git medic writes this file as a report, which is never examined, committed or dirt.
pub fn is_report(path: &RepoPath) -> bool {
    let name = path.file_name();
    match path.parent().file_name() {
        "logs" => {
            name.starts_with("medic_heal_")
                || (name.starts_with("upgrade_") && path.has_extension("log"))
        }
        "reports" => name.contains("_MEDIC_L") || name.starts_with("medic_curate_"),
        _ => name == BACKLOG,
    }
}
