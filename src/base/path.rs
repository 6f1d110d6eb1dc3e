//! Paths inside a repository.
//!
//! A [`RepoPath`] can never name anything above the root or inside `.git`, wherever its text came
//! from.

use std::borrow::Borrow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::{Error, Result};

/// A `/`-separated path from the repository root. The root itself is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RepoPath(Arc<str>);

impl RepoPath {
    pub fn new(text: &str) -> Result<Self> {
        if text.split('/').all(is_plain_component) {
            Ok(Self(text.into()))
        } else {
            Err(Error::input(format!("`{text}` is not a path inside the repository")))
        }
    }

    pub fn root() -> Self {
        Self::default()
    }

    /// Appends a name that the program spells out. Text from a file goes through [`Self::child`].
    pub fn join(&self, relative: &'static str) -> Self {
        Self(self.joined(relative).into())
    }

    pub fn child(&self, relative: &str) -> Result<Self> {
        Self::new(&self.joined(relative))
    }

    fn joined(&self, relative: &str) -> String {
        if self.0.is_empty() { relative.to_owned() } else { format!("{}/{relative}", self.0) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    pub fn file_stem(&self) -> &str {
        let name = self.file_name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.0.rsplit_once('.').is_some_and(|(_, actual)| actual.eq_ignore_ascii_case(extension))
    }

    pub fn is_markdown(&self) -> bool {
        ["md", "markdown", "mdc"].iter().any(|extension| self.has_extension(extension))
    }

    pub fn parent(&self) -> Self {
        Self(self.0.rsplit_once('/').map_or("", |(parent, _)| parent).into())
    }

    /// The folders that lead to this path, outermost first, without the root.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        self.0.match_indices('/').map(|(end, _)| Self(self.0[..end].into()))
    }

    /// The same, and then the path itself.
    pub fn with_ancestors(&self) -> impl Iterator<Item = Self> {
        self.ancestors().chain([self.clone()])
    }

    /// What follows `folder/`, if this path lies below it.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        if folder.0.is_empty() {
            return Some(&self.0);
        }
        self.0.strip_prefix(&*folder.0)?.strip_prefix('/')
    }

    pub fn is_within(&self, folder: &Self) -> bool {
        self == folder || self.below(folder).is_some()
    }

    /// Where a relative link in this folder leads, unless it leaves the repository.
    pub fn resolve(&self, link: &str) -> Option<Self> {
        let mut names: Vec<_> = self.0.split('/').filter(|name| !name.is_empty()).collect();
        for name in link.split('/').filter(|name| !matches!(*name, "" | ".")) {
            if name == ".." { names.pop().map(drop)? } else { names.push(name) }
        }
        Self::new(&names.join("/")).ok()
    }

    /// This path as a relative link in `folder` spells it.
    pub fn seen_from(&self, folder: &Self) -> String {
        let (mut base, mut up) = (folder.clone(), String::new());
        loop {
            match self.below(&base) {
                Some(rest) => return up + rest,
                None => (base, up) = (base.parent(), up + "../"),
            }
        }
    }

    pub fn on_disk(&self, root: &Path) -> PathBuf {
        root.join(&*self.0)
    }
}

/// The one spelling of a path on this machine, for comparing it. Its last parts need not exist.
pub fn real(path: &Path) -> PathBuf {
    let resolve = |start: &Path| {
        let mut real = dunce::canonicalize(start).ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}

fn is_plain_component(name: &str) -> bool {
    // Windows drops trailing dots and spaces, and knows `.git` as `git~1` too.
    let folded = name.trim_end_matches(['.', ' ']);
    !(folded.is_empty()
        || folded.eq_ignore_ascii_case(".git")
        || folded.eq_ignore_ascii_case("git~1")
        || name.contains('\0')
        || (cfg!(windows) && name.contains(['\\', ':'])))
}

impl TryFrom<String> for RepoPath {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::new(&text)
    }
}

impl Borrow<str> for RepoPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_every_way_out_of_the_repository() {
        for text in ["", "/etc", "a/../b", "..", "a//b", "./a", ".git/config", "a/.GIT./x", "a\0"] {
            assert!(RepoPath::new(text).is_err(), "{text:?}");
            assert!(serde_json::from_value::<RepoPath>(text.into()).is_err(), "{text:?}");
        }
    }

    #[test]
    fn a_shared_prefix_is_not_a_folder() {
        let board = RepoPath::new(".board").unwrap();
        assert!(!RepoPath::new(".board_sys/x").unwrap().is_within(&board));
        assert_eq!(board.join("tasks/a.md").below(&board), Some("tasks/a.md"));
    }
}
