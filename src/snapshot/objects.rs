//! Reads a snapshot from git's objects: a commit's tree or the index. Never touches the worktree.

use std::sync::Arc;

use rayon::prelude::*;

use super::{File, Interest, MAX_FILE_BYTES, Opaque, Scope, Snapshot};
use crate::error::{Error, Result};
use crate::git::{Entry, EntryKind, ObjectId, Objects, Repository};

impl Snapshot {
    pub fn of_commit(repository: &Repository, commit: ObjectId, scope: &Scope<'_>) -> Result<Self> {
        Self::of_entries(repository, repository.git.tree_entries(commit, &scope.roots)?, scope)
    }

    pub fn of_index(repository: &Repository, scope: &Scope<'_>) -> Result<Self> {
        Self::of_entries(repository, repository.git.index_entries(&scope.roots)?, scope)
    }

    fn of_entries(repository: &Repository, entries: Vec<Entry>, scope: &Scope<'_>) -> Result<Self> {
        let files = entries
            .into_par_iter()
            .with_min_len(500)
            .map_with(repository.objects()?, |objects, entry| {
                let opaque = match ((scope.interest)(&entry.path), entry.kind) {
                    (Interest::None, _) => return None,
                    (_, EntryKind::Symlink) => Opaque::Symlink,
                    (_, EntryKind::Submodule) => Opaque::Repository,
                    (_, EntryKind::Unmerged) => Opaque::Unmerged,
                    (Interest::Existence, EntryKind::File) => Opaque::NotNeeded,
                    (Interest::Content, EntryKind::File) => {
                        return Some(read_blob(objects, &entry).map(|file| (entry.path, file)));
                    }
                };
                Some(Ok((entry.path, File::Opaque(opaque))))
            })
            .flatten();
        Ok(Self { files: Arc::new(files.collect::<Result<_>>()?), ..Self::default() })
    }
}

fn read_blob(objects: &Objects, entry: &Entry) -> Result<File> {
    let read = || {
        if objects.size(entry.id)? > MAX_FILE_BYTES {
            return Ok(File::Opaque(Opaque::TooLarge));
        }
        objects.read(entry.id).map(File::from_bytes)
    };
    read().map_err(|error: Error| {
        Error::new(format!("cannot read {}: {error}", entry.path))
            .hint("in a partial clone, check that revision out once so that git fetches its files")
    })
}
