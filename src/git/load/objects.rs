//! Reads a snapshot from git's objects: a commit's tree or the index.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::git::{EntryKind, ObjectId, Objects, Repository, TreeEntry};
use crate::model::snapshot::{File, Interest, MAX_FILE_BYTES, Opaque, Scope, Snapshot};

/// The files read so far, so that a blob that several commits share is read and parsed once.
#[derive(Clone, Default)]
pub struct Blobs {
    by_id: Arc<Mutex<HashMap<ObjectId, File>>>,
    checkout: Arc<OnceLock<Checkout>>,
}

/// The worktree's files within `roots`. All but the changed ones stand in for those of `head`.
pub struct Checkout {
    pub head: ObjectId,
    pub roots: Vec<RepoPath>,
    pub files: Snapshot,
    /// The files of which git would not say that they have changed.
    pub overlooked: BTreeSet<RepoPath>,
}

impl Checkout {
    fn unchanged(&self, path: &RepoPath, changed: &BTreeSet<RepoPath>) -> Option<&File> {
        let is_unchanged = self.roots.iter().any(|root| path.is_within(root))
            && !changed.contains(path)
            && !self.overlooked.contains(path);
        self.files.file(path).filter(|file| is_unchanged && file.document().is_some())
    }
}

impl Blobs {
    /// Spares reading and parsing the files of a commit that the worktree has unchanged.
    pub fn learn(&self, checkout: Checkout) {
        self.checkout.get_or_init(|| checkout);
    }
}

pub fn commit(
    repository: &Repository,
    commit: ObjectId,
    scope: &Scope<'_>,
    blobs: &Blobs,
) -> Result<Snapshot> {
    let list = || repository.objects()?.tree_entries(commit, &scope.roots);
    let Some(checkout) = blobs.checkout.get().filter(|checkout| checkout.head == commit) else {
        return of_entries(repository, list()?, scope, blobs, None);
    };
    let (changed, entries) =
        rayon::join(|| repository.git.files_changed_since(commit, &checkout.roots), list);
    of_entries(repository, entries?, scope, blobs, Some((checkout, &changed?)))
}

pub fn index(repository: &Repository, scope: &Scope<'_>, blobs: &Blobs) -> Result<Snapshot> {
    of_entries(repository, repository.git.index_entries(&scope.roots)?, scope, blobs, None)
}

fn of_entries(
    repository: &Repository,
    entries: Vec<TreeEntry>,
    scope: &Scope<'_>,
    blobs: &Blobs,
    checkout: Option<(&Checkout, &BTreeSet<RepoPath>)>,
) -> Result<Snapshot> {
    let mut known = blobs.by_id.lock().unwrap_or_else(PoisonError::into_inner);
    let files = entries
        .par_iter()
        .with_min_len(500)
        .map_with(repository.objects()?, |objects, entry| {
            let opaque = match ((scope.interest)(&entry.path), entry.kind) {
                (Interest::None, _) => return None,
                (_, EntryKind::Symlink) => read_link(objects, entry),
                (_, EntryKind::Submodule) => Opaque::Repository,
                (_, EntryKind::Unmerged) => Opaque::Unmerged,
                (Interest::Existence, EntryKind::File) => Opaque::NotNeeded,
                (Interest::Content, EntryKind::File) => {
                    let unchanged = checkout
                        .and_then(|(checkout, changed)| checkout.unchanged(&entry.path, changed));
                    let file = unchanged
                        .or_else(|| known.get(&entry.id))
                        .cloned()
                        .map_or_else(|| read_blob(objects, entry), Ok);
                    return Some(file.map(|file| (entry, file)));
                }
            };
            Some(Ok((entry, File::Opaque(opaque))))
        })
        .flatten();
    let files = files.collect::<Result<Vec<_>>>()?;
    if checkout.is_none() {
        known.extend(
            files
                .iter()
                .filter(|(_, file)| file.document().is_some())
                .map(|(entry, file)| (entry.id, file.clone())),
        );
    }
    let files = files.into_iter().map(|(entry, file)| (entry.path.clone(), file));
    Ok(Snapshot::new(files.collect(), BTreeSet::new()))
}

pub(in crate::git) fn read_blob(objects: &Objects, entry: &TreeEntry) -> Result<File> {
    let read = || {
        if objects.size(entry.id)? > MAX_FILE_BYTES {
            return Ok(File::Opaque(Opaque::TooLarge));
        }
        objects.read(entry.id).map(File::from_bytes)
    };
    read().map_err(|error: Error| error.within(format_args!("cannot read {}", entry.path)))
}

pub(super) fn read_link(objects: &Objects, entry: &TreeEntry) -> Opaque {
    Opaque::Symlink(String::from_utf8_lossy(&objects.read(entry.id).unwrap_or_default()).into())
}
