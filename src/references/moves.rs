//! Where some edits take files and folders.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use regex::{Regex, RegexBuilder};

use crate::base::path::RepoPath;
use crate::model::edit::{Action, Edit};

#[derive(Default)]
pub struct Moves {
    /// The files that move, and the copies that are dropped for another.
    files: BTreeMap<RepoPath, RepoPath>,
    dropped: BTreeSet<RepoPath>,
    folders: BTreeMap<RepoPath, RepoPath>,
}

impl Moves {
    pub fn of<'a>(edits: impl IntoIterator<Item = &'a Edit>) -> Self {
        let mut moves = Self::default();
        for Edit { path, action, .. } in edits {
            match action {
                Action::MoveTo(to) => moves.files.insert(path.clone(), to.clone()),
                Action::FolderTo(to) => moves.folders.insert(path.clone(), to.clone()),
                Action::DropFor(original) => {
                    moves.dropped.insert(path.clone());
                    moves.files.insert(path.clone(), original.clone())
                }
                _ => None,
            };
        }
        // The file that stays may move too.
        for copy in &moves.dropped {
            if let Some(last) = moves.files.get(&moves.files[copy]).cloned() {
                moves.files.insert(copy.clone(), last);
            }
        }
        moves
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Each file that leaves its path, with the file that paths to it then lead to.
    pub fn files(&self) -> impl Iterator<Item = (&RepoPath, &RepoPath)> {
        self.files.iter()
    }

    pub fn folders(&self) -> impl Iterator<Item = &RepoPath> {
        self.folders.keys()
    }

    pub fn is_dropped(&self, path: &RepoPath) -> bool {
        self.dropped.contains(path)
    }

    /// What moves as a whole: the folders, and the files that are in none of them.
    pub fn units(&self) -> impl Iterator<Item = &RepoPath> {
        self.folders().chain(self.files.keys().filter(|path| self.unit_of(path) == Some(*path)))
    }

    /// The one of [`Self::units`] that takes this path along.
    pub fn unit_of(&self, path: &RepoPath) -> Option<&RepoPath> {
        let folder = path.with_ancestors().find_map(|folder| self.folders.get_key_value(&folder));
        folder.or_else(|| self.files.get_key_value(path)).map(|(from, _)| from)
    }

    /// Where the path leads afterwards. It need not exist.
    pub fn destination(&self, path: &RepoPath) -> RepoPath {
        if let Some(new) = self.files.get(path).or_else(|| self.folders.get(path)) {
            return new.clone();
        }
        let moved = || {
            let folder = self.unit_of(path)?;
            let rest = path.below(folder)?;
            let (way, name) = rest.split_at(rest.len() - path.file_name().len());
            let renamed = self
                .renamed_prefix(folder)
                .and_then(|(old, new)| Some(format!("{new}{}", name.strip_prefix(old)?)));
            self.folders
                .get(folder)?
                .child(&format!("{way}{}", renamed.as_deref().unwrap_or(name)))
                .ok()
        };
        moved().unwrap_or_else(|| path.clone())
    }

    /// `05-` and `08-`, where the folder's files are named after its number.
    ///
    /// A plan names its summary before that exists, and the name has to follow as well.
    fn renamed_prefix(&self, folder: &RepoPath) -> Option<(&str, &str)> {
        let inside = self.files.range(folder.clone()..).filter(|(from, _)| from.is_within(folder));
        let mut names = inside.map(|(from, to)| (from.file_name(), to.file_name()));
        let (old, new) = names.find(|(old, new)| old != new)?;
        let same = old.rsplit('-').zip(new.rsplit('-')).take_while(|(old, new)| old == new);
        let kept = same.map(|(part, _)| part.len() + 1).sum::<usize>().checked_sub(1)?;
        Some((&old[..old.len() - kept], &new[..new.len() - kept]))
    }

    /// Matches each of these names as text, as a link spells it, and with escapes.
    pub fn pattern<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Regex> {
        let spelled = |c: char| match c.to_string() {
            text if c.is_ascii_alphanumeric() || "-.".contains(c) => regex::escape(&text),
            text => {
                let encoded = utf8_percent_encode(&text, NON_ALPHANUMERIC);
                format!(r"(?:\\?{}|(?i:{encoded}))", regex::escape(&text))
            }
        };
        let mut names = Vec::from_iter(names);
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        let names: Vec<String> =
            names.iter().map(|name| name.chars().map(spelled).collect()).collect();
        let pattern = RegexBuilder::new(&names.join("|")).size_limit(usize::MAX).build();
        pattern.ok().filter(|_| !names.is_empty())
    }
}
