//! Reads a snapshot from disk, tracked or not. It never follows a link or enters another
//! repository.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::model::snapshot::{File, Interest, MAX_FILE_BYTES, Opaque, Scope, Snapshot};
use crate::syntax::Document;

/// Everything within `roots`.
pub fn folders(root: &Path, roots: Vec<RepoPath>) -> Snapshot {
    worktree(root, &Scope { roots, interest: &|_| Interest::Content })
}

/// The paths within `roots`. It uses no other thread, so the thread pool may be waiting for it.
pub fn paths(root: &Path, roots: Vec<RepoPath>) -> Vec<RepoPath> {
    let scope = Scope { roots, interest: &|_| Interest::Existence };
    Walk::over(root, &scope).found.into_iter().map(|(path, _)| path).collect()
}

pub fn worktree(root: &Path, scope: &Scope<'_>) -> Snapshot {
    let mut walk = Walk::over(root, scope);
    // A map is built much sooner from keys that are in order.
    walk.found.par_sort_by(|one, other| one.0.cmp(&other.0));
    let files = walk.found.into_par_iter().map(|(path, opaque)| {
        let file = opaque.map_or_else(|| read_file(&path.on_disk(root)), File::Opaque);
        (path, file)
    });
    Snapshot::new(files.collect::<Vec<_>>().into_iter().collect(), walk.empty_folders)
}

pub fn is_plain_file(root: &Path, path: &RepoPath) -> bool {
    path.on_disk(root).symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}

pub fn read_file(path: &Path) -> File {
    let read = || -> io::Result<File> {
        let file = fs::File::open(path)?;
        let length = file.metadata()?.len();
        if length > MAX_FILE_BYTES {
            return Ok(File::Opaque(Opaque::TooLarge));
        }
        let mut bytes = Vec::with_capacity(length as usize + 1);
        file.take(u64::MAX).read_to_end(&mut bytes)?;
        Ok(File::from_bytes(bytes))
    };
    read().unwrap_or_else(|error| File::Opaque(failed(error)))
}

/// For a file that the user has named.
pub fn read_document(path: &Path) -> Result<Arc<Document>> {
    match read_file(path) {
        File::Text(document) => Ok(document),
        File::Opaque(why) => Err(Error::input(format!("{} {why}", path.display()))),
    }
}

fn failed(cause: impl ToString) -> Opaque {
    Opaque::Failed(cause.to_string().into())
}

struct Walk<'a> {
    root: &'a Path,
    scope: &'a Scope<'a>,
    /// Each path, and why it is not to be read.
    found: Vec<(RepoPath, Option<Opaque>)>,
    empty_folders: BTreeSet<RepoPath>,
}

impl<'a> Walk<'a> {
    fn over(root: &'a Path, scope: &'a Scope<'a>) -> Self {
        let mut walk = Self { root, scope, found: Vec::new(), empty_folders: BTreeSet::new() };
        for path in &scope.roots {
            let is_link = |folder: &RepoPath| folder.on_disk(root).is_symlink();
            if let Some(link) = path.ancestors().find(is_link) {
                walk.found.push((link.clone(), Some(walk.link(&link))));
            } else if let Ok(metadata) = path.on_disk(root).symlink_metadata() {
                walk.visit(path.clone(), metadata.file_type());
            }
        }
        walk
    }

    fn visit(&mut self, path: RepoPath, kind: fs::FileType) {
        let opaque = if kind.is_dir() {
            match self.enter(&path) {
                Ok(()) => return,
                Err(opaque) => Some(opaque),
            }
        } else {
            match (self.scope.interest)(&path) {
                Interest::None => return,
                _ if kind.is_symlink() => Some(self.link(&path)),
                Interest::Existence => Some(Opaque::NotNeeded),
                Interest::Content if kind.is_file() => None,
                Interest::Content => Some(failed("not a regular file")),
            }
        };
        self.found.push((path, opaque));
    }

    fn link(&self, path: &RepoPath) -> Opaque {
        let target = path.on_disk(self.root).read_link().unwrap_or_default();
        Opaque::Symlink(target.to_string_lossy().into())
    }

    fn enter(&mut self, folder: &RepoPath) -> Result<(), Opaque> {
        let entries: Vec<_> = fs::read_dir(folder.on_disk(self.root))
            .and_then(|entries| {
                entries
                    .map(|entry| entry.and_then(|e| Ok((e.file_name(), e.file_type()?))))
                    .collect()
            })
            .map_err(failed)?;
        if entries.is_empty() {
            self.empty_folders.insert(folder.clone());
        }
        if entries.iter().any(|(name, _)| name == ".git") && !self.scope.roots.contains(folder) {
            return Err(Opaque::Repository);
        }
        for (name, kind) in entries {
            let Ok(path) = folder.child(&name.to_string_lossy()) else { continue };
            match name.to_str() {
                Some(_) => self.visit(path, kind),
                None => self.found.push((path, Some(failed("its name is not UTF-8")))),
            }
        }
        Ok(())
    }
}
