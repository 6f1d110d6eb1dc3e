//! Lists what a tree or the index holds.

use std::collections::BTreeSet;

use gix::objs::TreeRefIter;
use gix::objs::tree::EntryRef;

use super::command::split_records;
use super::{Git, ObjectId, Objects, parse_id};
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;

/// Git's own limit.
const MAX_DEPTH: usize = 2048;

#[derive(Debug)]
pub struct Entry {
    pub path: RepoPath,
    pub id: ObjectId,
    pub kind: EntryKind,
    pub is_executable: bool,
    /// Marked `skip-worktree` or `assume-unchanged`: status says nothing true about it.
    pub overlooked: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Symlink,
    Submodule,
    Unmerged,
}

impl Objects {
    /// The files of a commit or a tree within `roots`, or all of them if there are no roots.
    pub fn tree_entries(&self, top: ObjectId, roots: &[RepoPath]) -> Result<Vec<Entry>> {
        let is_wanted =
            |path: &RepoPath| roots.is_empty() || roots.iter().any(|root| path.is_within(root));
        let (mut entries, mut pending) = (Vec::new(), vec![(RepoPath::root(), self.tree_of(top)?)]);
        while let Some((folder, tree)) = pending.pop() {
            if tree.is_empty_tree() {
                continue;
            }
            if folder.as_str().matches('/').count() > MAX_DEPTH {
                return Err(Error::input(format!("the folders of {top} are nested too deeply")));
            }
            let bytes = self.read(tree)?;
            for entry in TreeRefIter::from_bytes(&bytes, tree.kind()) {
                let EntryRef { mode, filename, oid } =
                    entry.context(format_args!("object {tree} is damaged"))?;
                // Git itself would refuse to check such a path out.
                let Ok(path) = folder.child(&String::from_utf8_lossy(filename)) else { continue };
                let id = oid.to_owned();
                if mode.is_tree() {
                    if is_wanted(&path) || roots.iter().any(|root| root.is_within(&path)) {
                        pending.push((path, id));
                    }
                } else if is_wanted(&path) {
                    let kind = match (mode.is_link(), mode.is_commit()) {
                        (true, _) => EntryKind::Symlink,
                        (_, true) => EntryKind::Submodule,
                        _ => EntryKind::File,
                    };
                    let is_executable = mode.is_executable();
                    entries.push(Entry { path, id, kind, is_executable, overlooked: false });
                }
            }
        }
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(entries)
    }
}

impl Git {
    /// Drops the paths that git itself would refuse to check out.
    pub fn index_entries(&self, roots: &[RepoPath]) -> Result<Vec<Entry>> {
        let listing = self.call(&["ls-files", "--stage", "-v", "-z"]).paths(roots).text()?;
        let entries = split_records(&listing).filter_map(|record| {
            let (fields, path) = record.split_once('\t')?;
            let [tag, mode, id, stage] = fields.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let path = RepoPath::new(path).ok()?;
            let kind = match (stage, mode) {
                ("0", "120000") => EntryKind::Symlink,
                ("0", "160000") => EntryKind::Submodule,
                ("0", _) => EntryKind::File,
                _ => EntryKind::Unmerged,
            };
            let is_merged = kind != EntryKind::Unmerged;
            let (is_executable, overlooked) =
                (is_merged && mode == "100755", is_merged && tag != "H");
            Some(parse_id(id).map(|id| Entry { path, id, kind, is_executable, overlooked }))
        });
        entries.collect()
    }

    /// The files that are marked `skip-worktree` or `assume-unchanged`. It is quicker than the whole index.
    pub fn overlooked_files(&self, roots: &[RepoPath]) -> Result<BTreeSet<RepoPath>> {
        let listing = self.call(&["ls-files", "-v", "-z"]).paths(roots).text()?;
        let marked =
            split_records(&listing).filter_map(|record| record.strip_prefix(['S', 's', 'h']));
        Ok(marked.filter_map(|path| RepoPath::new(path.strip_prefix(' ')?).ok()).collect())
    }
}
