//! Lists what a tree or the index holds.

use std::collections::{BTreeSet, HashMap};

use super::command::split_records;
use super::difference::{Difference, within};
use super::{Git, ObjectId, Objects, parse_id};
use crate::base::error::Result;
use crate::base::path::RepoPath;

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

impl TreeEntry {
    /// `None` for a file that was deleted.
    pub(super) fn of(file: &Difference) -> Option<Self> {
        let kind = if file.mode.is_link() {
            EntryKind::Symlink
        } else if file.mode.is_commit() {
            EntryKind::Submodule
        } else {
            EntryKind::File
        };
        let is_executable = file.mode.is_executable();
        Some(Self {
            path: file.path.clone(),
            id: file.new?,
            kind,
            is_executable,
            overlooked: false,
        })
    }
}

impl Objects {
    /// The files of a commit or a tree within `roots`, or all of them if there are no roots.
    pub fn tree_entries(&self, top: ObjectId, roots: &[RepoPath]) -> Result<Vec<TreeEntry>> {
        let mut entries = Vec::new();
        self.each_difference(top, &[], &within(roots), |file| entries.extend(TreeEntry::of(file)))?;
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(entries)
    }

    /// The files within `roots` whose content is not the same in two commits.
    pub fn rewritten(
        &self,
        one: ObjectId,
        other: ObjectId,
        roots: &[RepoPath],
    ) -> Result<BTreeSet<RepoPath>> {
        let mut paths = BTreeSet::new();
        self.each_difference(one, &[other], &within(roots), |file| {
            paths.insert(file.path.clone());
        })?;
        Ok(paths)
    }

    /// The files within `roots` that `top` has added or changed since `base`.
    pub fn written_since(
        &self,
        base: ObjectId,
        top: ObjectId,
        roots: &[RepoPath],
    ) -> Result<Vec<RepoPath>> {
        let mut paths = Vec::new();
        self.each_difference(top, &[base], &within(roots), |file| {
            paths.extend(file.new.map(|_| file.path.clone()))
        })?;
        Ok(paths)
    }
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
