//! Edits as data, and a batch that makes many of them on one snapshot.
//!
//! A batch never makes half of a fix, and never lets two fixes touch the same bytes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Move;
use crate::finding::{Fix, Withheld};
use crate::path::RepoPath;
use crate::snapshot::{File, Snapshot};
use crate::syntax::fields::{self, Value};
use crate::syntax::{Document, Encoding, Splice, Text, apply_splices, links};

#[derive(Debug, Clone)]
pub struct Edit {
    pub path: RepoPath,
    action: Action,
}

#[derive(Debug, Clone)]
enum Action {
    /// `keys` names the frontmatter values that the splices are meant to change.
    Splice {
        splices: Vec<Splice>,
        keys: Vec<String>,
    },
    Create(Arc<Text>),
    Replace(Arc<Text>),
    Reencode(Encoding),
    MoveTo(RepoPath),
}

impl Edit {
    /// Splices that leave every frontmatter value as it is.
    pub fn splice(
        path: &RepoPath,
        document: &Document,
        splices: Vec<Splice>,
    ) -> Result<Self, Withheld> {
        Self::checked(path, document, splices, Vec::new())
    }

    /// Splices that may change the frontmatter values under `keys`, and no others.
    pub fn splice_fields(
        path: &RepoPath,
        document: &Document,
        splices: Vec<Splice>,
        keys: &[&str],
    ) -> Result<Self, Withheld> {
        Self::checked(path, document, splices, keys.iter().map(|&key| key.to_owned()).collect())
    }

    /// Rewrites the paths of moved files, in the body and in the frontmatter.
    pub fn repath(
        path: &RepoPath,
        document: &Document,
        board: &RepoPath,
        moves: &[Move],
    ) -> Result<Option<Self>, Withheld> {
        let bases = [RepoPath::root(), board.clone(), path.parent()];
        let splices: Vec<_> = moves
            .iter()
            .flat_map(|step| links::whole_paths(document.source(), &bases, &step.from, &step.to))
            .collect();
        let keys = links::keys_under(document, &splices);
        (!splices.is_empty())
            .then(|| Self::splice_fields(path, document, splices, &keys))
            .transpose()
    }

    pub fn set_fields(
        path: &RepoPath,
        document: &Document,
        values: &[(&str, Value)],
    ) -> Result<Self, Withheld> {
        let edit = fields::set(document, values)?;
        Self::checked(path, document, edit.splices, edit.keys)
    }

    fn checked(
        path: &RepoPath,
        document: &Document,
        splices: Vec<Splice>,
        keys: Vec<String>,
    ) -> Result<Self, Withheld> {
        let encoding = document.encoding();
        if splices.iter().any(|splice| encoding.encode(&splice.text).is_none()) {
            return Err(format!(
                "{} is {encoding}, which cannot hold the new text",
                path.file_name()
            ));
        }
        Ok(Self { path: path.clone(), action: Action::Splice { splices, keys } })
    }

    pub fn create(snapshot: &Snapshot, path: RepoPath, text: Text) -> Result<Self, Withheld> {
        require_free(snapshot, &path)?;
        // The two would be one file on macOS and Windows.
        if let Some(twin) = snapshot.twin_in_case(&path) {
            return Err(format!("{twin} differs from it only in letter case"));
        }
        Ok(Self { path, action: Action::Create(text.into()) })
    }

    /// Nothing is checked, so the caller vouches that `text` loses nothing of the user's.
    pub fn replace(path: &RepoPath, text: Text) -> Self {
        Self { path: path.clone(), action: Action::Replace(text.into()) }
    }

    pub fn reencode(path: &RepoPath, encoding: Encoding) -> Self {
        Self { path: path.clone(), action: Action::Reencode(encoding) }
    }

    pub fn rename(snapshot: &Snapshot, from: &RepoPath, to: RepoPath) -> Result<Self, Withheld> {
        require_free(snapshot, &to)?;
        Ok(Self { path: from.clone(), action: Action::MoveTo(to) })
    }

    /// What the edit writes, wherever it goes.
    pub(super) fn new_texts(&self) -> Vec<String> {
        match &self.action {
            Action::Splice { splices, .. } => {
                splices.iter().map(|splice| splice.text.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    fn destination(&self) -> Option<&RepoPath> {
        match &self.action {
            Action::MoveTo(to) => Some(to),
            _ => None,
        }
    }
}

fn require_free(snapshot: &Snapshot, path: &RepoPath) -> Result<(), Withheld> {
    match snapshot.obstacle(path).or_else(|| snapshot.exists(path).then(|| path.clone())) {
        Some(obstacle) => Err(format!("{obstacle} is in the way")),
        None => Ok(()),
    }
}

#[derive(Default)]
pub struct Batch<'a> {
    files: BTreeMap<&'a RepoPath, Pending<'a>>,
    /// By source. A file moves after its other edits.
    moves: BTreeMap<&'a RepoPath, &'a RepoPath>,
}

enum Pending<'a> {
    Spliced {
        splices: Vec<&'a Splice>,
        keys: Vec<String>,
        /// The spans taken so far: the furthest end, by start.
        taken: BTreeMap<usize, usize>,
    },
    Whole(&'a Action),
    Destination,
}

/// The edited files, and the moves among them.
pub type Outcome = (Vec<(RepoPath, Option<File>)>, Vec<Move>);

impl<'a> Batch<'a> {
    /// Takes the fix, unless it collides with one already taken.
    pub fn offer(&mut self, fix: &'a Fix) -> bool {
        if fix.edits.iter().any(|edit| self.collides(edit)) {
            return false;
        }
        for edit in &fix.edits {
            if let Some(to) = edit.destination() {
                self.files.insert(to, Pending::Destination);
                self.moves.insert(&edit.path, to);
                continue;
            }
            let pending = self.files.entry(&edit.path).or_insert_with(|| match edit.action {
                Action::Splice { .. } => Pending::Spliced {
                    splices: Vec::new(),
                    keys: Vec::new(),
                    taken: BTreeMap::new(),
                },
                _ => Pending::Whole(&edit.action),
            });
            if let (
                Pending::Spliced { splices, keys, taken },
                Action::Splice { splices: new, keys: named },
            ) = (pending, &edit.action)
            {
                splices.extend(new);
                keys.extend_from_slice(named);
                for splice in new {
                    let end = taken.entry(splice.span.start).or_default();
                    *end = splice.span.end.max(*end);
                }
            }
        }
        true
    }

    fn collides(&self, edit: &Edit) -> bool {
        match (self.files.get(&edit.path), &edit.action) {
            (_, Action::MoveTo(to)) => {
                self.moves.contains_key(&edit.path) || self.files.contains_key(to)
            }
            (None, _) => false,
            (Some(Pending::Spliced { taken, .. }), Action::Splice { splices, .. }) => {
                splices.iter().any(|splice| {
                    taken
                        .range(..splice.span.end)
                        .next_back()
                        .is_some_and(|(_, &end)| end > splice.span.start)
                })
            }
            _ => true,
        }
    }

    /// Makes the edits, or names the files whose result failed its second reading.
    pub fn finish(self, snapshot: &Snapshot) -> Result<Outcome, Vec<RepoPath>> {
        let (mut files, mut failed) = (BTreeMap::new(), Vec::new());
        for (path, pending) in self.files {
            let file = match (pending, snapshot.document(path)) {
                (Pending::Destination, _) => continue,
                (Pending::Whole(Action::Create(text)), None)
                | (Pending::Whole(Action::Replace(text)), Some(_)) => {
                    Some(File::from_text(Text::clone(text)))
                }
                (Pending::Whole(&Action::Reencode(encoding)), Some(old)) => {
                    Some(File::from_text(Text { string: old.source().to_owned(), encoding }))
                }
                (Pending::Spliced { splices, keys, .. }, Some(old)) => spliced(old, splices, &keys),
                _ => None,
            };
            match file
                .filter(|file| file.document().is_some_and(|new| new.text().encode().is_some()))
            {
                Some(file) => drop(files.insert(path.clone(), Some(file))),
                None => failed.push(path.clone()),
            }
        }
        let mut moves = Vec::new();
        for (from, to) in self.moves {
            let file =
                files.insert(from.clone(), None).unwrap_or_else(|| snapshot.file(from).cloned());
            failed.extend(file.as_ref().and_then(File::document).is_none().then(|| from.clone()));
            files.insert(to.clone(), file);
            moves.push(Move { from: from.clone(), to: to.clone() });
        }
        if failed.is_empty() { Ok((files.into_iter().collect(), moves)) } else { Err(failed) }
    }
}

fn spliced(old: &Document, splices: Vec<&Splice>, keys: &[String]) -> Option<File> {
    let new = old.revised(apply_splices(old.source(), splices)?);
    old.frontmatter().survives_in(new.frontmatter(), keys).then(|| File::Text(new.into()))
}
