//! Backlog.md's `config.yml`. Its `onStatusChange` command is never read, let alone run.
//!
//! The tool reads each key alone, takes the last of a repeated one, and parses only its lists as YAML.

use crate::base::path::RepoPath;
use crate::model::Readable;
use crate::model::snapshot::Snapshot;
use crate::syntax::yaml::{self, Node};
use crate::syntax::{Document, Line, Piece, Span, markdown};

pub const FOLDERS: [&str; 2] = ["backlog", ".backlog"];
pub const CONFIGS: [&str; 2] = ["config.yml", "config.yaml"];
/// In the project's folder, where it may name the board's.
pub const ROOT_CONFIG: &str = "backlog.config.yml";
/// Also the prefix that a board had before it chose its own.
pub const DEFAULT_PREFIX: &str = "task";
const DEFAULT_STATUSES: [&str; 3] = ["To Do", "In Progress", "Done"];
/// The keys that we read in any letter case, and the tool only in lower case.
pub const KEYS: [&str; 4] = ["project_name", "statuses", "task_prefix", "backlog_directory"];

pub struct Config {
    pub path: RepoPath,
    pub project: Option<String>,
    /// In lower case.
    pub prefix: Readable<String>,
    pub statuses: Readable<Vec<String>>,
}

/// One key's line.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub key: Piece<'a>,
    /// The rest of the line.
    pub value: Piece<'a>,
    line: Line<'a>,
    source: &'a str,
}

impl<'a> Setting<'a> {
    pub fn all(document: &'a Document) -> impl Iterator<Item = Self> {
        let source = document.source();
        markdown::lines(source, 0).filter_map(move |line| {
            let (key, value) = line.piece().split_once(':')?;
            let is_key = !key.text.trim_start().starts_with(['#', '-']);
            is_key.then(|| Self { key: key.trim(), value: value.trim(), line, source })
        })
    }

    /// The one that the tool takes, or else one that differs from it in letter case.
    pub fn find(document: &'a Document, key: &str) -> Option<Self> {
        let named = Self::all(document).filter(|one| one.key.text.eq_ignore_ascii_case(key));
        named.max_by_key(|one| (one.key.text == key, one.line.indent() == 0))
    }

    /// Without quotes and without a comment.
    pub fn text(self) -> Option<String> {
        let text = self.value.text.split(" #").next().unwrap_or_default();
        Some(text.replace(['"', '\''], "").trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The key's line and those that continue its value.
    pub fn block(self) -> Span {
        let mut later = markdown::lines(self.source, self.line.start).skip(1);
        let next = later.find(|line| {
            let is_key = line.text.contains(':') && !line.text.trim_start().starts_with(['#', '-']);
            (is_key && line.indent() <= self.line.indent()) || line.text.starts_with("---")
        });
        self.line.start..next.map_or(self.source.len(), |line| line.start)
    }

    /// The value as YAML, or why it is none.
    pub fn node(self) -> Result<Option<Node>, String> {
        let text = self.source[self.block()].replace('\t', " ");
        // An alias needs the rest of the file.
        let root = yaml::parse(&text, 0..text.len())
            .or_else(|error| yaml::parse(self.source, 0..self.source.len()).or(Err(error)))
            .map_err(|error| format!("`{}` is invalid YAML: {}", self.key.text, error.cause))?;
        Ok(root.and_then(|root| root.get(self.key.text).cloned()))
    }
}

/// The folder that the root config in `project` names.
pub fn named_folder(project: &RepoPath, root_config: &Document) -> Option<RepoPath> {
    let keys = ["backlog_directory", "backlogDirectory"];
    let folder = keys.iter().find_map(|key| Setting::find(root_config, key))?.text()?;
    project.resolve(&folder.replace('\\', "/")).filter(|folder| folder.below(project).is_some())
}

/// Where a root config that names the board in `folder` can be, nearest first.
pub fn root_configs(folder: &RepoPath) -> Vec<RepoPath> {
    let projects = [RepoPath::root()].into_iter().chain(folder.ancestors());
    Vec::from_iter(projects).iter().rev().map(|project| project.join(ROOT_CONFIG)).collect()
}

impl Config {
    /// The config of the board in `folder`, if there is one.
    pub fn find(folder: &RepoPath, snapshot: &Snapshot) -> Option<RepoPath> {
        let own = CONFIGS
            .into_iter()
            .map(|name| folder.join(name))
            .find(|path| snapshot.file(path).is_some());
        let names_it = |path: &RepoPath| {
            let (project, document) = (path.parent(), snapshot.document(path));
            let is_usual = folder.parent() == project && FOLDERS.contains(&folder.file_name());
            // The tool passes over a root config without a project's name.
            let has_name = |document| {
                ["project_name", "projectName"]
                    .iter()
                    .any(|key| Setting::find(document, key).is_some())
            };
            let named = document.and_then(|document| named_folder(&project, document));
            named.map_or(is_usual && snapshot.exists(path), |named| named == *folder)
                && (own.is_none() || document.is_none_or(has_name))
        };
        root_configs(folder).into_iter().find(names_it).or(own)
    }

    pub fn read(folder: &RepoPath, snapshot: &Snapshot) -> Self {
        let path = Self::find(folder, snapshot).unwrap_or_else(|| folder.join(CONFIGS[0]));
        let setting = |key| Ok::<_, String>(Setting::find(snapshot.trusted(&path)?, key));
        let statuses = setting("statuses").and_then(|setting| {
            let node = setting
                .map_or(Ok(None), Setting::node)
                .map_err(|cause| format!("{path}: {cause}"))?;
            let listed = node.as_ref().map(Node::texts).filter(|words| !words.is_empty());
            Ok(listed.unwrap_or(DEFAULT_STATUSES.into()).into_iter().map(str::to_owned).collect())
        });
        let prefix = setting("task_prefix").map(|setting| {
            let prefix = setting.and_then(Setting::text).unwrap_or(DEFAULT_PREFIX.into());
            prefix.trim_end_matches('-').to_lowercase()
        });
        let project = setting("project_name").ok().flatten().and_then(|name| match name.node() {
            Ok(Some(node)) => node.text().map(str::to_owned),
            _ => name.text(),
        });
        Self { project, prefix, statuses, path }
    }
}
