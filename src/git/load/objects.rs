//! Reads a snapshot from git's objects: a commit's tree or the index.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::git::{Entry, EntryKind, Git, ObjectId, Objects, Repository};
use crate::model::snapshot::{File, Interest, MAX_FILE_BYTES, Opaque, Scope, Snapshot};

/// The files read so far, so that a blob that several commits share is read and parsed once.
#[derive(Clone, Default)]
pub struct Blobs {
    by_id: Arc<Mutex<HashMap<ObjectId, File>>>,
    checkout: Arc<OnceLock<Checkout>>,
}

/// The worktree's files within `roots`. All but the changed ones stand in for those of `head`.
struct Checkout {
    head: ObjectId,
    roots: Vec<RepoPath>,
    files: Snapshot,
    changed: BTreeSet<RepoPath>,
}

impl Checkout {
    fn unchanged(&self, path: &RepoPath) -> Option<&File> {
        let is_unchanged =
            self.roots.iter().any(|root| path.is_within(root)) && !self.changed.contains(path);
        self.files.file(path).filter(|file| is_unchanged && file.document().is_some())
    }
}

impl Blobs {
    /// Spares reading and parsing the files of `head` that the worktree has unchanged.
    pub fn learn(
        &self,
        git: &Git,
        head: ObjectId,
        roots: Vec<RepoPath>,
        worktree: &Snapshot,
    ) -> Result<()> {
        let (changed, overlooked) =
            rayon::join(|| git.files_changed_since(head, &roots), || git.overlooked_files(&roots));
        let changed = &changed? | &overlooked?;
        self.checkout.get_or_init(|| Checkout { head, roots, files: worktree.clone(), changed });
        Ok(())
    }
}

pub fn commit(
    repository: &Repository,
    commit: ObjectId,
    scope: &Scope<'_>,
    blobs: &Blobs,
) -> Result<Snapshot> {
    let entries = repository.objects()?.tree_entries(commit, &scope.roots)?;
    let checkout = blobs.checkout.get().filter(|checkout| checkout.head == commit);
    of_entries(repository, entries, scope, blobs, checkout)
}

pub fn index(repository: &Repository, scope: &Scope<'_>, blobs: &Blobs) -> Result<Snapshot> {
    of_entries(repository, repository.git.index_entries(&scope.roots)?, scope, blobs, None)
}

fn of_entries(
    repository: &Repository,
    entries: Vec<Entry>,
    scope: &Scope<'_>,
    blobs: &Blobs,
    checkout: Option<&Checkout>,
) -> Result<Snapshot> {
    let mut known = blobs.by_id.lock().unwrap_or_else(PoisonError::into_inner);
    let files = entries
        .par_iter()
        .with_min_len(500)
        .map_with(repository.objects()?, |objects, entry| {
            let opaque = match ((scope.interest)(&entry.path), entry.kind) {
                (Interest::None, _) => return None,
                (_, EntryKind::Symlink) => Opaque::Symlink,
                (_, EntryKind::Submodule) => Opaque::Repository,
                (_, EntryKind::Unmerged) => Opaque::Unmerged,
                (Interest::Existence, EntryKind::File) => Opaque::NotNeeded,
                (Interest::Content, EntryKind::File) => {
                    let unchanged = checkout.and_then(|checkout| checkout.unchanged(&entry.path));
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

pub(super) fn read_blob(objects: &Objects, entry: &Entry) -> Result<File> {
    let read = || {
        if objects.size(entry.id)? > MAX_FILE_BYTES {
            return Ok(File::Opaque(Opaque::TooLarge));
        }
        objects.read(entry.id).map(File::from_bytes)
    };
    read().map_err(|error: Error| error.within(format_args!("cannot read {}", entry.path)))
}
