//! Reads a snapshot from git's objects: a commit's tree or the index.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::git::{Entry, EntryKind, ObjectId, Objects, Repository};
use crate::model::snapshot::{File, Interest, MAX_FILE_BYTES, Opaque, Scope, Snapshot};

/// The files read so far, so that a blob that several commits share is read and parsed once.
#[derive(Clone, Default)]
pub struct Blobs(Arc<Mutex<HashMap<ObjectId, File>>>);

impl Blobs {
    /// Takes the worktree's files for the blobs of `head` that they are unchanged from.
    pub fn learn(
        &self,
        repository: &Repository,
        head: ObjectId,
        roots: &[RepoPath],
        worktree: &Snapshot,
    ) -> Result<()> {
        let git = &repository.git;
        let (changed, (entries, overlooked)) = rayon::join(
            || git.files_changed_since(head, roots),
            || {
                let entries =
                    repository.objects().and_then(|objects| objects.tree_entries(head, roots));
                (entries, git.overlooked_files(roots))
            },
        );
        let (changed, overlooked) = (changed?, overlooked?);
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for Entry { path, id, kind, .. } in entries? {
            if kind == EntryKind::File
                && !changed.contains(&path)
                && !overlooked.contains(&path)
                && let Some(file) = worktree.file(&path).filter(|file| file.document().is_some())
            {
                known.insert(id, file.clone());
            }
        }
        Ok(())
    }
}

pub fn commit(
    repository: &Repository,
    commit: ObjectId,
    scope: &Scope<'_>,
    blobs: &Blobs,
) -> Result<Snapshot> {
    of_entries(repository, repository.objects()?.tree_entries(commit, &scope.roots)?, scope, blobs)
}

pub fn index(repository: &Repository, scope: &Scope<'_>, blobs: &Blobs) -> Result<Snapshot> {
    of_entries(repository, repository.git.index_entries(&scope.roots)?, scope, blobs)
}

fn of_entries(
    repository: &Repository,
    entries: Vec<Entry>,
    scope: &Scope<'_>,
    blobs: &Blobs,
) -> Result<Snapshot> {
    let mut known = blobs.0.lock().unwrap_or_else(PoisonError::into_inner);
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
                    let file =
                        known.get(&entry.id).cloned().map_or_else(|| read_blob(objects, entry), Ok);
                    return Some(file.map(|file| (entry, file)));
                }
            };
            Some(Ok((entry, File::Opaque(opaque))))
        })
        .flatten();
    let files = files.collect::<Result<Vec<_>>>()?;
    known.extend(
        files
            .iter()
            .filter(|(_, file)| file.document().is_some())
            .map(|(entry, file)| (entry.id, file.clone())),
    );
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
