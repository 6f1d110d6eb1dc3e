//! What a renumbering did, what it took each reference to mean, and what it has to ask.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::commits::CommitId;
use super::{AnyBoard, ItemId};
use crate::base::path::RepoPath;
use crate::model::finding::Subject;

/// One item with a new id. It is stored with proposals and runs, and is their JSON too.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Renumbered {
    pub kind: String,
    pub old_id: String,
    pub new_id: String,
    pub old_path: RepoPath,
    pub new_path: RepoPath,
    /// The lines that may mean it, and that keep the old id.
    pub mentions: Vec<FileLine>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileLine {
    pub path: RepoPath,
    pub line: usize,
}

/// A line that names a path which a fix moves, and that the fix leaves as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leftover {
    #[serde(flatten)]
    pub place: FileLine,
    /// The start of the line.
    pub text: String,
    /// Whether `--rewrite` can take it in.
    pub rewritable: bool,
}

/// A file, or one line of it, in which the user wants paths rewritten without a proof.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OptIn {
    pub path: RepoPath,
    pub line: Option<usize>,
}

impl OptIn {
    pub fn covers(&self, path: &RepoPath, line: usize) -> bool {
        self.path == *path && self.line.is_none_or(|own| own == line)
    }
}

/// The references to `id` on this line mean the item in the file `holder`.
#[derive(Debug, Clone)]
pub struct Meaning {
    pub place: FileLine,
    pub id: ItemId,
    pub holder: RepoPath,
    /// The frontmatter key, if the line is under one.
    pub key: Option<Box<str>>,
}

/// A reference that may mean any of `holders`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Question {
    #[serde(flatten)]
    pub place: FileLine,
    pub holders: Vec<RepoPath>,
    /// The line itself.
    #[serde(skip)]
    pub text: String,
}

/// What the user says that a line means.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Answer {
    pub place: FileLine,
    pub holder: RepoPath,
}

/// A commit that is about to be merged.
pub struct Incoming {
    /// As the user typed it.
    pub name: String,
    pub boards: Vec<Box<dyn AnyBoard>>,
    /// The merge bases.
    pub forks: Vec<CommitId>,
    /// The boards' files there.
    pub shared: Vec<RepoPath>,
    /// Those that it has added since, even if they are gone again.
    pub added: Vec<RepoPath>,
}

impl Meaning {
    /// Stands for the line where a subtask names its parent by its own id alone.
    pub const IMPLIED: usize = 0;
}

impl Renumbered {
    pub fn new_subject(&self) -> String {
        Subject::shown(&format!("{} {}", self.kind, self.new_id))
    }

    pub fn summary(&self) -> String {
        let old = Subject::shown(&format!("{} {}", self.kind, self.old_id));
        format!("{old} is now {}: {}", self.new_subject(), self.new_path)
    }

    /// What happened and what was left, for a commit message or a page.
    pub fn lines(&self) -> Vec<String> {
        let Self { old_id, mentions, .. } = self;
        let mut lines = vec![self.summary()];
        if !mentions.is_empty() {
            lines.push(format!("  These may mean it, and still say {old_id}:"));
            lines.extend(mentions.iter().map(|place| format!("    {place}")));
        }
        lines
    }
}

impl fmt::Display for FileLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}
