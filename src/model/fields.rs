//! What a format expects of the frontmatter in its files.

use super::Kind;
use super::finding::Severity;
use super::snapshot::File;
use crate::base::path::RepoPath;
use crate::syntax::fields::Value;

pub trait FieldRules: Sync {
    /// Every file whose frontmatter has to parse: the items', and any others.
    fn files(&self) -> Vec<(&RepoPath, &File)>;

    /// Whether the board's own tool loses a file that has no frontmatter.
    fn is_mandatory(&self) -> bool;

    /// The frontmatter that the rest of the file suggests, for one that has none.
    fn suggested(&self, _: &RepoPath) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// The most that a fault in this file's frontmatter weighs.
    fn max_severity(&self, _: &RepoPath) -> Option<Severity> {
        None
    }

    /// The keys that an item of this kind needs, unless the board says otherwise.
    fn required(&self, kind: Kind) -> &'static [&'static str];

    /// The readable files that lack a required field.
    fn incomplete(&self) -> &[Incomplete];
}

pub struct Incomplete {
    pub path: RepoPath,
    pub missing: Vec<(String, Source)>,
}

/// Where a missing field's value can come from.
pub enum Source {
    Known(Value),
    /// The day on which the file was first committed.
    History,
    /// `choices` is what a schema allows, perhaps anything; `None` where no schema asks for it.
    Person {
        choices: Option<Vec<String>>,
    },
}
