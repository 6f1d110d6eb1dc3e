//! Finds the tracked files, anywhere in the repository, whose text matches a pattern.

use std::path::Path;

use rayon::prelude::*;
use regex::Regex;

use super::objects::{read_blob, read_link};
use super::{is_plain_file, read_file};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::git::{EntryKind, Repository, TreeEntry};
use crate::model::snapshot::{File, Opaque};

/// The `entries` that match, read from the worktree at `root`, or else from their blobs.
///
/// A file of which only the path matches comes without its content.
pub fn search(
    repository: &Repository,
    root: Option<&Path>,
    entries: Vec<TreeEntry>,
    pattern: &Regex,
) -> Result<Vec<(RepoPath, File)>> {
    let matches = |file: &File| file.document().is_some_and(|text| pattern.is_match(text.source()));
    let unreadable = |why: String| File::Opaque(Opaque::Failed(why.into()));
    let found = entries.into_par_iter().map_with(repository.objects()?, |objects, entry| {
        let stored =
            || read_blob(objects, &entry).unwrap_or_else(|error| unreadable(error.message()));
        let file = match (root, entry.kind) {
            (_, EntryKind::Submodule) => return None,
            (_, EntryKind::Symlink) => {
                let link = read_link(objects, &entry);
                let is_named = matches!(&link, Opaque::Symlink(target) if pattern.is_match(target));
                return is_named.then_some((entry.path, File::Opaque(link)));
            }
            (None, _) => stored(),
            (Some(root), _) if is_plain_file(root, &entry.path) => {
                read_file(&entry.path.on_disk(root))
            }
            (Some(_), _) if entry.overlooked && matches(&stored()) => {
                unreadable("it is outside the sparse checkout".into())
            }
            (Some(_), _) => return None,
        };
        if matches(&file) || matches!(file, File::Opaque(Opaque::Failed(_))) {
            Some((entry.path, file))
        } else {
            let is_named = pattern.is_match(entry.path.as_str());
            is_named.then_some((entry.path, File::Opaque(Opaque::NotNeeded)))
        }
    });
    let mut found: Vec<_> = found.flatten().collect();
    if let Some(root) = root {
        found.retain(|(path, _)| !path.ancestors().any(|folder| folder.on_disk(root).is_symlink()));
    }
    Ok(found)
}
