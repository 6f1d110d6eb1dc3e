//! Widens the snapshot to the files that a fix may have to move or rewrite.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, PoisonError};

use regex::Regex;

use super::LoadedBoards;
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::engine::{Request, Source, accepted};
use crate::formats;
use crate::git::load;
use crate::model::edit::{Edit, Withheld};
use crate::model::snapshot::{File, Opaque, Snapshot};
use crate::model::{AnyBoard, IdGroup};
use crate::references::Moves;
use crate::rules::{Need, ids};
use crate::series::Repairable;

/// What has been read of the repository beyond the boards.
#[derive(Default)]
pub struct Outside(Mutex<Searched>);

#[derive(Default)]
struct Searched {
    /// The first snapshot that was widened. A file of it that a later one lacks has been moved.
    loaded: Option<Snapshot>,
    /// Every file that matches this is in that snapshot.
    ids: Option<Regex>,
    names: HashSet<String>,
    /// The files that have one of those names in them.
    files: BTreeMap<RepoPath, File>,
}

impl LoadedBoards<'_> {
    /// Whether a rule may want to change ids, and so needs history and the rest of the repository.
    pub fn may_renumber(&self) -> bool {
        let collections = || self.boards.iter().flat_map(|loaded| &loaded.board.collections);
        let has_duplicates =
            || collections().any(|one| one.groups().any(|group| group.is_duplicated()));
        let mut rules =
            self.request.rules().filter(|rule| rule.needs().contains(&Need::TrackedFiles));
        self.env.file_history.is_some()
            && rules.any(|rule| {
                self.request.choices.fixes(rule.info())
                    || self.env.incoming.is_some()
                    || has_duplicates()
            })
    }

    /// The items' folders that may have to move, with all that is in them.
    pub fn contested_folders(&self) -> Vec<RepoPath> {
        let incoming = self.env.incoming.iter().flat_map(|incoming| &incoming.boards);
        let mut folders = Vec::new();
        for collection in self.boards.iter().flat_map(|loaded| &loaded.board.collections) {
            let theirs: Vec<_> =
                incoming.clone().filter_map(|board| board.collection(collection.kind)).collect();
            for group in collection.groups() {
                for folder in group.items().filter_map(|item| item.folder.as_ref()) {
                    let mut rivals = theirs
                        .iter()
                        .filter_map(|all| all.group(group.id))
                        .flat_map(IdGroup::items);
                    if group.is_duplicated() || rivals.any(|rival| *rival.home() != folder.path) {
                        folders.push(folder.path.clone());
                    }
                }
            }
        }
        folders
    }

    /// The same boards, with the content of those of `files` that were not read.
    pub fn with_unread(self, files: &Snapshot) -> Self {
        let unread = files.files().filter(|(path, _)| is_unread(&self.snapshot, path));
        let unread: Vec<_> =
            unread.map(|(path, file)| (path.clone(), Some(file.clone()))).collect();
        if unread.is_empty() { self } else { self.with_snapshot(self.snapshot.with(unread)) }
    }

    /// The same boards, in a snapshot that also has each tracked file that names one of their ids.
    pub fn with_tracked_files(self) -> Result<Self> {
        let boards = self.boards.iter().map(|loaded| &*loaded.board as &dyn AnyBoard);
        let Some(pattern) = ids::pattern(boards) else { return Ok(self) };
        let found = self.search(&self.snapshot, &pattern)?;
        self.outside.0.lock().unwrap_or_else(PoisonError::into_inner).ids = Some(pattern);
        if found.is_empty() {
            return Ok(self);
        }
        Ok(self.with_snapshot(
            self.snapshot.with(found.into_iter().map(|(path, file)| (path, Some(file)))),
        ))
    }

    /// Planning is about to derive other snapshots from this one.
    pub fn pin_loaded_files(&self) {
        self.outside.0.lock().unwrap_or_else(PoisonError::into_inner).loaded =
            Some(self.snapshot.clone());
    }

    /// The snapshot, with each tracked file that names something which `edits` move.
    pub(super) fn with_namers(&self, edits: &[&Edit]) -> Result<Snapshot, Withheld> {
        let moves = Moves::of(edits.iter().copied());
        if moves.is_empty() {
            return Ok(self.snapshot.clone());
        }
        let lock = || self.outside.0.lock().unwrap_or_else(PoisonError::into_inner);
        // The search uses the thread pool, whose other work may want the lock.
        let (names, loaded) = {
            let known = lock();
            let is_known = |name: &&str| {
                known.names.contains(*name)
                    || known.ids.as_ref().is_some_and(|ids| ids.is_match(name))
            };
            let names: HashSet<_> =
                moves.units().map(RepoPath::file_name).filter(|name| !is_known(name)).collect();
            (names, known.loaded.clone().unwrap_or_else(|| self.snapshot.clone()))
        };
        if let Some(pattern) = Moves::pattern(names.iter().copied()) {
            let found = self.search(&loaded, &pattern).map_err(|error| error.message())?;
            let mut known = lock();
            known.files.extend(found);
            known.names.extend(names.into_iter().map(str::to_owned));
        }
        let mut files = lock().files.clone();
        files.retain(|path, _| is_unread(&self.snapshot, path));
        Ok(self.snapshot.with(files.into_iter().map(|(path, file)| (path, Some(file)))))
    }

    /// The tracked files that match, and that `snapshot` lacks.
    fn search(&self, snapshot: &Snapshot, pattern: &Regex) -> Result<Vec<(RepoPath, File)>> {
        let Request { repository, source, .. } = self.request;
        let mut entries = match source {
            Source::Revision(name) => {
                repository.objects()?.tree_entries(repository.require_commit(name)?, &[])?
            }
            _ => repository.git.index_entries(&[])?,
        };
        let is_ours =
            |path: &RepoPath| formats::is_report(path) || path.as_str() == accepted::file::NAME;
        entries.retain(|entry| is_unread(snapshot, &entry.path) && !is_ours(&entry.path));
        let root = if let Source::Worktree = source { Some(repository.root()?) } else { None };
        let mut found = load::search(repository, root, entries, pattern)?;
        found.retain(|(path, file)| file.document().is_some() || snapshot.file(path).is_none());
        Ok(found)
    }
}

fn is_unread(snapshot: &Snapshot, path: &RepoPath) -> bool {
    matches!(snapshot.file(path), None | Some(File::Opaque(Opaque::NotNeeded)))
}
