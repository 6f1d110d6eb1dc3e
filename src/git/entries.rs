//! Lists what a tree or the index holds.

use std::collections::HashMap;

use gix::objs::TreeRefIter;
use gix::objs::tree::EntryRef;

use super::command::split_records;
use super::{Git, ObjectId, Objects, parse_id};
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;

/// Git's own limit.
const MAX_DEPTH: usize = 2048;

#[derive(Debug)]
pub struct TreeEntry {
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
    pub fn tree_entries(&self, top: ObjectId, roots: &[RepoPath]) -> Result<Vec<TreeEntry>> {
        let is_wanted = |path: &RepoPath, is_folder: bool| {
            let meets = |root| path.is_within(root) || (is_folder && root.is_within(path));
            roots.is_empty() || roots.iter().any(meets)
        };
        let mut entries = Vec::new();
        self.walk(top, &[], is_wanted, |entry, _| entries.push(entry))?;
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(entries)
    }

    /// The files within `roots` that `top` has added or changed since `base`.
    pub fn written_since(
        &self,
        base: ObjectId,
        top: ObjectId,
        roots: &[RepoPath],
    ) -> Result<Vec<RepoPath>> {
        let is_wanted = |path: &RepoPath, is_folder: bool| {
            roots.iter().any(|root| path.is_within(root) || (is_folder && root.is_within(path)))
        };
        let mut paths = Vec::new();
        self.walk(top, &[base], is_wanted, |entry, _| paths.push(entry.path))?;
        Ok(paths)
    }

    /// Visits each wanted file of `top` that none of `bases` has as it is, with their versions of it.
    ///
    /// gix's walks cannot leave a folder out, and the board's is the costly one.
    pub(super) fn walk(
        &self,
        top: ObjectId,
        bases: &[ObjectId],
        is_wanted: impl Fn(&RepoPath, bool) -> bool,
        mut visit: impl FnMut(TreeEntry, Vec<ObjectId>),
    ) -> Result<()> {
        let bases = bases.iter().map(|base| self.tree_of(*base)).collect::<Result<Vec<_>>>()?;
        let mut pending = vec![(RepoPath::root(), self.tree_of(top)?, bases)];
        while let Some((folder, tree, bases)) = pending.pop() {
            if folder.as_str().matches('/').count() > MAX_DEPTH {
                return Err(Error::input(format!("the folders of {top} are nested too deeply")));
            }
            let bytes = self.read_tree(tree)?;
            let base_bytes =
                bases.iter().map(|base| self.read_tree(*base)).collect::<Result<Vec<_>>>()?;
            let mut base_entries = Vec::new();
            for (base, bytes) in bases.iter().zip(&base_bytes) {
                base_entries.push(parse_tree(*base, bytes)?);
            }
            for entry in parse_tree(tree, &bytes)? {
                let EntryRef { mode, filename, oid } = entry;
                let mut versions = Vec::new();
                for entries in &base_entries {
                    let found = entries.binary_search(&entry).ok().map(|at| entries[at]);
                    let found = found.filter(|old| old.mode.is_commit() == mode.is_commit());
                    versions.extend(found.map(|old| old.oid.to_owned()));
                }
                let id = oid.to_owned();
                if versions.contains(&id) {
                    continue;
                }
                // Git itself would refuse to check such a path out.
                let Ok(path) = folder.child(&String::from_utf8_lossy(filename)) else { continue };
                if !is_wanted(&path, mode.is_tree()) {
                    continue;
                }
                let kind = if mode.is_tree() {
                    pending.push((path, id, versions));
                    continue;
                } else if mode.is_link() {
                    EntryKind::Symlink
                } else if mode.is_commit() {
                    EntryKind::Submodule
                } else {
                    EntryKind::File
                };
                let is_executable = mode.is_executable();
                visit(TreeEntry { path, id, kind, is_executable, overlooked: false }, versions);
            }
        }
        Ok(())
    }

    /// Git knows the empty tree without storing it.
    fn read_tree(&self, tree: ObjectId) -> Result<Vec<u8>> {
        if tree.is_empty_tree() { Ok(Vec::new()) } else { self.read(tree) }
    }
}

fn parse_tree(tree: ObjectId, bytes: &[u8]) -> Result<Vec<EntryRef<'_>>> {
    let entries = TreeRefIter::from_bytes(bytes, tree.kind()).entries();
    entries.context(format_args!("object {tree} is damaged"))
}

impl Git {
    /// Drops the paths that git itself would refuse to check out.
    pub fn index_entries(&self, roots: &[RepoPath]) -> Result<Vec<TreeEntry>> {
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
            Some(parse_id(id).map(|id| TreeEntry { path, id, kind, is_executable, overlooked }))
        });
        entries.collect()
    }

    /// For each tracked file, whether it is overlooked. It is quicker than the whole index.
    pub fn tracked_files(&self, roots: &[RepoPath]) -> Result<HashMap<RepoPath, bool>> {
        let listing = self.call(&["ls-files", "-v", "-z"]).paths(roots).text()?;
        let files = split_records(&listing).filter_map(|record| {
            let (tag, path) = record.split_once(' ')?;
            Some((RepoPath::new(path).ok()?, matches!(tag, "S" | "s" | "h")))
        });
        Ok(files.collect())
    }
}
