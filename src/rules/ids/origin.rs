//! Where an item's file came from: its names, and when it got and lost its id.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use regex::Regex;

use super::corpus;
use crate::base::path::RepoPath;
use crate::model::commits::{CommitNo, Commits};
use crate::model::file_log::{BlobId, FileChange, Version};
use crate::model::history::{FileHistory, Log, Unknown};
use crate::model::numbering::Numbering;
use crate::model::{AnyBoard, Collection, Item, ItemId, Kind};
use crate::syntax::line_changes;

#[derive(Default)]
pub struct Origin<'a> {
    /// Every path that the file has had under its present id.
    pub names: BTreeSet<&'a str>,
    /// The commits that gave it that id, oldest first. There are none if it is not committed.
    pub births: Vec<CommitNo>,
    /// Whether it is in git's index without being committed.
    pub is_staged: bool,
    /// The births, and the undoing of a renumbering.
    entries: Vec<CommitNo>,
    /// The commits that deleted it or gave it another id.
    exits: Vec<CommitNo>,
}

impl Origin<'_> {
    /// Whether the commit has the file under its present id.
    pub fn is_in(&self, commits: &Commits, commit: CommitNo) -> bool {
        let has_left_since = |entry: CommitNo| {
            let mut exits = self.exits.iter().filter(|exit| **exit != entry);
            exits.any(|&exit| commits.leads_to(entry, exit) && commits.leads_to(exit, commit))
        };
        self.entries.iter().any(|&entry| commits.leads_to(entry, commit) && !has_left_since(entry))
    }
}

/// The history of one board's files.
pub struct IdHistory<'a> {
    pub history: &'a dyn FileHistory,
    pub log: &'a Log,
    pub board: &'a dyn AnyBoard,
    pub kind: Kind,
    pub numbering: &'a dyn Numbering,
    /// The committed path of each file that has been moved or renumbered since.
    moved: HashMap<&'a RepoPath, &'a RepoPath>,
    /// The changes that gave a file an id.
    mintings: HashMap<ItemId, Vec<&'a FileChange>>,
    removed_lines: RefCell<HashMap<CommitNo, Rc<[String]>>>,
    pattern: OnceCell<Option<Regex>>,
}

impl<'a> IdHistory<'a> {
    pub fn new(
        history: &'a dyn FileHistory,
        board: &'a dyn AnyBoard,
        kind: Kind,
        numbering: &'a dyn Numbering,
    ) -> Result<Self, Unknown> {
        let (snapshot, folder) = (&board.snapshot, &board.id.folder);
        let (log, committed) = (history.log()?, history.committed()?);
        let is_gone = |path: &&RepoPath| path.is_within(folder) && snapshot.file(path).is_none();
        let mut gone: Vec<_> = committed.keys().filter(is_gone).collect();
        let paths = snapshot.below(folder).map(|(path, _)| path);
        let mut come: Vec<_> = paths.filter(|path| !committed.contains_key(*path)).collect();

        let parts = |path: &'a RepoPath| numbering.name_parts(path.as_str());
        let keys: [&dyn Fn(&'a RepoPath) -> Option<String>; 4] = [
            &|path| Some(format!("{}/{}", parts(path)?.slug, path.file_name())),
            &|path| Some(path.file_name().to_owned()),
            &|path| Some(parts(path)?.slug.to_owned()),
            &|path| Some(parts(path)?.id.to_string()),
        ];
        let mut moved = HashMap::new();
        for key in keys {
            let [old, new] = [&gone, &come].map(|paths| {
                let mut by_key = HashMap::<_, Vec<_>>::new();
                for &path in paths {
                    by_key.entry(key(path)).or_default().push(path);
                }
                by_key
            });
            let mut taken = BTreeSet::new();
            for (key, new) in new.iter().filter(|(key, _)| key.is_some()) {
                if let (Some(&[old]), &[new]) = (old.get(key).map(Vec::as_slice), &new[..]) {
                    moved.insert(new, old);
                    taken.insert(old);
                }
            }
            gone.retain(|path| !taken.contains(path));
            come.retain(|path| !moved.contains_key(path));
        }
        let is_inside = |version: &Version| version.path.starts_with(folder.as_str());
        // The board may have lain elsewhere.
        let mut former_names = BTreeSet::new();
        for change in log.files.changes() {
            if let (Some(old), Some(new)) = (&change.old, &change.new)
                && is_inside(new)
                && !is_inside(old)
            {
                former_names.extend(log.files.names(&old.path, |change| change.keeps_id));
            }
        }
        let mut mintings = HashMap::<_, Vec<_>>::new();
        for change in log.files.changes().iter().filter(|change| !change.keeps_id) {
            if let Some(new) = &change.new
                && (is_inside(new) || former_names.contains(&*new.path))
                && let Some(parts) = numbering.name_parts(&new.path)
            {
                mintings.entry(parts.id).or_default().push(change);
            }
        }
        Ok(Self {
            history,
            log,
            board,
            kind,
            numbering,
            moved,
            mintings,
            removed_lines: RefCell::default(),
            pattern: OnceCell::new(),
        })
    }

    /// A quick test for the word that the board's ids and file names start with.
    pub fn may_name_an_id(&self, text: &str) -> bool {
        let pattern = self.pattern.get_or_init(|| corpus::pattern([self.board].into_iter()));
        pattern.as_ref().is_none_or(|pattern| pattern.is_match(text))
    }

    /// What git's index has for a file of the boards.
    pub fn staged(&self, path: &RepoPath) -> Option<BlobId> {
        self.history.staged().ok()?.get(path).copied()
    }

    /// The lines with a digit that the commit took out of any of the boards' files.
    pub fn lines_removed_by(&self, commit: CommitNo) -> Result<Rc<[String]>, Unknown> {
        if let Some(known) = self.removed_lines.borrow().get(&commit) {
            return Ok(known.clone());
        }
        let mut removed = Vec::new();
        for change in self.log.files.changes_in(commit) {
            let read = |version: &Version| self.history.read(version.blob);
            let Some(old) = change.old.as_ref().map_or(Ok(None), read)? else { continue };
            let new = change.new.as_ref().map_or(Ok(None), read)?;
            let lines =
                line_changes::between(old.source(), new.as_ref().map_or("", |new| new.source()));
            let lines = lines.removed.into_iter();
            removed.extend(lines.filter(|line| line.contains(char::is_numeric)).map(str::to_owned));
        }
        Ok(self.removed_lines.borrow_mut().entry(commit).or_insert(removed.into()).clone())
    }

    /// The changes that gave a file this id.
    pub fn mintings(&self, id: &ItemId) -> &[&'a FileChange] {
        self.mintings.get(id).map_or(&[], Vec::as_slice)
    }

    /// Those of them that `commit` has.
    pub fn mintings_before(&self, id: &ItemId, commit: CommitNo) -> Vec<&'a FileChange> {
        let births = self.mintings(id).iter().copied();
        births.filter(|birth| self.log.commits.leads_to(birth.commit, commit)).collect()
    }

    /// The records that had the id until they were deleted, archived or renumbered.
    pub fn former_holders(
        &self,
        collection: &Collection,
        id: &ItemId,
        present: &[Origin<'_>],
    ) -> Vec<Origin<'a>> {
        let is_archived =
            |path: &str| collection.archived.iter().any(|one| one.path.as_str() == path);
        let mut former = Vec::new();
        for birth in self.mintings(id) {
            let Some(mut path) = birth.new.as_ref().map(|new| &*new.path) else { continue };
            // A file that has left a folder which is still there was never a record.
            let is_part = |item: &Item| {
                item.folder.is_some() && item.name_in(path) == item.home().file_name()
            };
            if present.iter().any(|holder| holder.names.contains(path))
                || is_archived(path)
                || collection.group(id).is_some_and(|group| group.items().any(is_part))
            {
                continue;
            }
            let (mut since, mut exits) = (birth.commit, Vec::new());
            while let Some(change) = self.log.files.departure(path, since) {
                match &change.new {
                    Some(new) if change.keeps_id && !is_archived(&new.path) => {
                        (path, since) = (&new.path, change.commit);
                    }
                    _ => {
                        exits.push(change.commit);
                        break;
                    }
                }
            }
            // Without an exit it is still there, under a name that does not give its id.
            if !exits.is_empty() && !self.log.commits.is_undone(birth.commit) {
                let births = vec![birth.commit];
                former.push(Origin { entries: births.clone(), births, exits, ..Origin::default() });
            }
        }
        former
    }

    pub fn committed_path(&self, path: &'a RepoPath) -> &'a RepoPath {
        self.moved.get(path).copied().unwrap_or(path)
    }

    pub fn origin(&self, path: &'a RepoPath) -> Origin<'a> {
        let (Log { commits, files, .. }, path) = (self.log, self.committed_path(path));
        let mut names = files.names(path.as_str(), |change| change.keeps_id);
        // Whoever saw a copy meant this record.
        for (copy, _) in self.board.snapshot.dropped.iter().filter(|(_, original)| original == path)
        {
            names.extend(files.names(copy.as_str(), |change| change.keeps_id));
        }
        let mut origin = Origin::default();
        // A deleted file of the same name says nothing about a new one.
        let is_committed = self.history.committed().is_ok_and(|files| files.contains_key(path));
        for change in files.touching(&names).into_iter().filter(|change| !change.keeps_id) {
            if change.old.as_ref().is_some_and(|old| names.contains(&*old.path)) {
                origin.exits.push(change.commit);
            }
            if is_committed && change.new.as_ref().is_some_and(|new| names.contains(&*new.path)) {
                origin.entries.push(change.commit);
            }
        }
        origin.births = origin.entries.iter().copied().filter(|n| !commits.is_undone(*n)).collect();
        if origin.births.is_empty() {
            origin.births.clone_from(&origin.entries);
        }
        let is_staged = !is_committed && self.staged(path).is_some();
        Origin { names, is_staged, ..origin }
    }
}
