//! A format as data: where its boards are, which files they need, and their reader.

use include_dir::Dir;

use super::BoardSummary;
use crate::base::path::RepoPath;
use crate::model::AnyBoard;
use crate::model::snapshot::{File, Interest, Snapshot};
use crate::rules::{AnyRule, Environment, Need, Setting};
use crate::syntax::Document;

/// The board's folder, from a project's folder and its config.
type NamedFolder = fn(&RepoPath, &Document) -> Option<RepoPath>;

pub struct FormatSpec {
    /// As JSON gives it.
    pub name: &'static str,
    /// As people write it.
    pub title: &'static str,
    pub read: fn(&RepoPath, Snapshot) -> Box<dyn FormatBoard>,
    /// The neutral rules apply wherever this has all that they need.
    pub provides: &'static [Need],
    /// In the order of repair. One with the name of a neutral rule is this format's version of that.
    pub rules: &'static [&'static [&'static dyn AnyRule]],
    pub settings: &'static [&'static Setting],

    /// Whether its boards hold no work to pick, and so stand beside a project's own.
    pub is_auxiliary: bool,
    /// For a format whose files lie all over the repository: the names that count in any folder.
    /// Its one board has the root for a folder, and only the format's own rules.
    pub scattered_names: &'static [&'static str],

    /// Where a project keeps such a board.
    pub folders: &'static [&'static str],
    /// Where it may once have kept it.
    pub former_folders: &'static [&'static str],
    /// A file of the project that may name another folder, and its reader.
    pub config: Option<(&'static str, NamedFolder)>,
    /// Whether folders of those names are mostly something else.
    pub has_common_name: bool,
    /// The names of the files that mark a board, and the folder that such a file marks.
    pub markers: &'static [&'static str],
    pub marked: fn(&RepoPath) -> Option<RepoPath>,
    /// How sure it is that a folder, which exists, holds one of its boards.
    pub claim: fn(&RepoPath, &Snapshot) -> Option<Claim>,
    /// Whether its tool is set up to keep a board here, which has no item yet.
    pub is_promised: fn(&RepoPath, &Snapshot) -> bool,
    /// The folders in one of its usual folders that may be boards of their own.
    pub inner_boards: fn(&RepoPath, &Snapshot) -> Vec<RepoPath>,

    /// Every folder and file that reading a board in this folder may need.
    pub roots: fn(&RepoPath) -> Vec<RepoPath>,
    /// How much a board in this folder needs of a file below those roots.
    pub interest: fn(&RepoPath, &RepoPath) -> Interest,
    /// The item that a file or folder of this name is, such as `task 3`.
    pub item_named: fn(&str) -> Option<String>,
    /// Where items are folders: the folder of the board that holds them, or `""` for the board's own.
    pub item_folders: Option<&'static str>,
    /// The file without which a board in this folder was never set up.
    pub identity: fn(&RepoPath) -> Option<RepoPath>,
    /// Whether one of its commands writes this file as a report.
    pub is_report: fn(&RepoPath) -> bool,
    /// The name of the file that holds [`BoardSummary::overview`].
    pub overview: Option<&'static str>,
    /// The name of its server for agents, which the names of that server's tools contain.
    pub server_name: Option<&'static str>,
    /// The demo's files, each layer over the last, and its options.
    pub demo: (&'static [&'static Dir<'static>], &'static str),
    /// The git commands that follow the demo's first commit.
    pub demo_history: &'static [&'static [&'static str]],
}

impl FormatSpec {
    /// A folder of Markdown files. A format sets what differs.
    pub const fn new(
        name: &'static str,
        title: &'static str,
        read: fn(&RepoPath, Snapshot) -> Box<dyn FormatBoard>,
    ) -> Self {
        Self {
            name,
            title,
            read,
            provides: &[],
            rules: &[],
            settings: &[],
            is_auxiliary: false,
            scattered_names: &[],
            demo_history: &[],
            folders: &[],
            former_folders: &[],
            config: None,
            has_common_name: false,
            markers: &[],
            marked: |file| Some(file.parent()),
            claim: |_, _| None,
            is_promised: |_, _| false,
            inner_boards: |_, _| Vec::new(),
            roots: |folder| vec![folder.clone()],
            interest: |folder, path| match path.is_within(folder) {
                true if path.has_extension("md") => Interest::Content,
                true => Interest::Existence,
                false => Interest::None,
            },
            item_named: |_| None,
            item_folders: None,
            identity: |_| None,
            is_report: |_| false,
            overview: None,
            server_name: None,
            demo: (&[], ""),
        }
    }

    /// Where this project keeps such a board. `read` gives a file before any is loaded.
    pub fn usual_folders(
        &self,
        project: &RepoPath,
        read: &dyn Fn(&RepoPath) -> Option<File>,
    ) -> Vec<RepoPath> {
        let named = self
            .config
            .and_then(|(name, folder)| folder(project, read(&project.join(name))?.document()?));
        self.folders.iter().map(|name| project.join(name)).chain(named).collect()
    }

    /// The folder that this file marks, if it is a marker.
    pub fn marked_by(&self, file: &RepoPath) -> Option<RepoPath> {
        self.markers.contains(&file.file_name()).then(|| (self.marked)(file))?
    }

    /// The boards that lie inside one of its boards.
    pub fn boards_within(&self, folder: &RepoPath, snapshot: &Snapshot) -> Vec<RepoPath> {
        let mut inner = (self.inner_boards)(folder, snapshot);
        inner.retain(|inner| (self.claim)(inner, snapshot).is_some());
        inner
    }

    /// What stays the same when the file at `path` is renamed: its item, and its place in that.
    pub fn file_key(&self, path: &str) -> Option<String> {
        let Some(parent) = self.item_folders else {
            return (self.item_named)(path.rsplit('/').next()?);
        };
        let below =
            if parent.is_empty() { path } else { path.rsplit_once(&format!("{parent}/"))?.1 };
        let mut names = below.split('/').rev().skip(1);
        let (name, item) = names.find_map(|name| Some((name, (self.item_named)(name)?)))?;
        Some(format!("{item}{}", below.rsplit_once(&format!("{name}/"))?.1))
    }

    /// The item that a file in the board's `folder` is or belongs to, and that item's name.
    pub fn record<'p>(&self, folder: &RepoPath, path: &'p RepoPath) -> Option<(String, &'p str)> {
        let name = match self.item_folders {
            None => path.file_name(),
            Some(parent) => path.below(&folder.resolve(parent)?)?.split_once('/')?.0,
        };
        Some(((self.item_named)(name)?, name))
    }

    pub fn is_scattered(&self) -> bool {
        !self.scattered_names.is_empty()
    }

    pub fn own_rules(&self) -> impl Iterator<Item = &'static dyn AnyRule> {
        self.rules.iter().copied().flatten().copied()
    }

    /// The rule as it holds for this format, if it does.
    pub fn version_of(&self, rule: &'static dyn AnyRule) -> Option<&'static dyn AnyRule> {
        let own = self.own_rules().find(|own| own.info().name == rule.info().name);
        let is_provided = |need: &Need| !need.is_of_format() || self.provides.contains(need);
        own.or((rule.is_neutral() && !self.is_scattered() && rule.needs().iter().all(is_provided))
            .then_some(rule))
    }
}

/// The strongest claim on a folder decides its format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// The folder has something that it can read.
    Possible,
    /// The folder holds a file that its boards have, and other folders may have too.
    Likely,
    /// The folder has a name or a file that only its boards have.
    Certain,
    /// A config says so.
    Declared,
}

/// A board as its format's reader returns it.
pub trait FormatBoard: AnyBoard {
    fn summary(&self, env: &Environment<'_>) -> BoardSummary;
}
