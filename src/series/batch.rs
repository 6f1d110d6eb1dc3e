//! Makes many fixes on one snapshot.
//!
//! A batch never makes half of a fix, and never lets two fixes touch the same bytes.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::path::RepoPath;
use crate::model::edit::{Action, Edit, Move};
use crate::model::snapshot::{File, Snapshot};
use crate::syntax::{Document, Splice, Text, apply_splices};

#[derive(Default)]
pub struct Batch<'a> {
    files: BTreeMap<&'a RepoPath, Pending<'a>>,
    /// By source. A file moves after its other edits.
    moves: BTreeMap<&'a RepoPath, &'a RepoPath>,
    /// The files for which a copy is dropped. They must not be dropped too.
    originals: BTreeSet<&'a RepoPath>,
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
    Dropped,
}

/// The edited files, and the moves among them.
pub type Outcome = (Vec<(RepoPath, Option<File>)>, Vec<Move>);

impl<'a> Batch<'a> {
    /// Takes all the edits, unless one collides with an earlier offer.
    pub fn offer(&mut self, edits: &'a [Edit]) -> bool {
        if edits.iter().any(|edit| self.collides(edit)) {
            return false;
        }
        for edit in edits {
            match &edit.action {
                Action::FolderTo(_) => continue,
                Action::DropFor(original) => {
                    self.files.insert(&edit.path, Pending::Dropped);
                    self.originals.insert(original);
                    continue;
                }
                _ => {}
            }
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
            (Some(Pending::Dropped), _) => true,
            (pending, Action::DropFor(original)) => {
                pending.is_some()
                    || self.moves.contains_key(&edit.path)
                    || self.originals.contains(&edit.path)
                    || matches!(self.files.get(original), Some(Pending::Dropped))
            }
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
                (Pending::Dropped, _) if snapshot.file(path).is_some_and(File::is_movable) => {
                    files.insert(path.clone(), None);
                    continue;
                }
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
            failed.extend((!file.as_ref().is_some_and(File::is_movable)).then(|| from.clone()));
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
