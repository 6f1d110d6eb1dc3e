//! Lists the commits of a change, and the uncommitted work, with the files that each touches in some folders.

use std::collections::HashSet;

use super::difference::{Difference, within};
use super::{EntryKind, ObjectId, Objects, Past, Repository, Tree, TreeEntry, load, split_records};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::model::change::{Step, StepFile};
use crate::model::snapshot::File;

impl Past {
    /// The newest `limit` commits that change `folders`, oldest first. A merge is a step from each parent.
    pub fn steps(
        &self,
        folders: &[RepoPath],
        limit: usize,
        is_examined: bool,
    ) -> Result<Vec<Step>> {
        let (objects, trees) = &mut *self.trees();
        // A handle of its own, so that the trees that it caches are freed on return.
        let objects = &objects.clone();
        let (filter, mut steps, mut taken) = (within(folders), Vec::new(), 0);
        let files = |tree: &mut Difference| {
            let mut files = Vec::new();
            tree.each_file(objects, &filter, |file| {
                let (was_there, is_there) = (!file.is_addition(), file.new.is_some());
                files.push(StepFile { path: file.path.clone(), was_there, is_there });
            })
            .map(|()| files)
        };
        for (commit, tree) in self.commits.as_slice().iter().zip(trees).rev() {
            let mut sides = Vec::new();
            if tree.old.len() == 1 {
                sides.push(files(tree)?);
            } else {
                for mut side in tree.sides() {
                    sides.push(files(&mut side)?);
                }
            }
            if sides.iter().all(Vec::is_empty) {
                continue;
            }
            let parents = objects.parents(commit.id)?;
            for (n, files) in (0..parents.len()).zip(sides) {
                let mut parents = parents.clone();
                parents.swap(0, n);
                steps.push(Step {
                    commit: Some(commit.id),
                    parents,
                    message: commit.message.to_string(),
                    is_replayed: commit.authored != commit.committed,
                    is_examined,
                    files,
                });
            }
            taken += 1;
            if taken >= limit {
                break;
            }
        }
        steps.reverse();
        Ok(steps)
    }
}

impl Repository {
    /// From `head`, and from each commit that is being merged.
    pub fn uncommitted_steps(
        &self,
        head: ObjectId,
        tree: Tree,
        folders: &[RepoPath],
    ) -> Result<Vec<Step>> {
        let is_staged = match tree {
            Tree::Commit(_) => return Ok(Vec::new()),
            Tree::Index => true,
            Tree::Worktree => false,
        };
        let heads: Vec<_> = [head].into_iter().chain(self.merge_heads()?).collect();
        let (is_revert, mut steps) = (self.operation_in_progress()? == Some("revert"), Vec::new());
        for n in 0..heads.len() {
            let call = self.git.call(&["diff-index", "--no-renames", "--name-status", "-z"]);
            let call = call.args(is_staged.then_some("--cached")).arg(heads[n].to_string());
            let mut files = files(&call.paths(folders).text()?);
            if !is_staged {
                let untracked = self.git.untracked_files(folders)?.into_iter();
                files.extend(untracked.map(|path| StepFile {
                    path,
                    was_there: false,
                    is_there: true,
                }));
            }
            let mut parents = heads.clone();
            parents.swap(0, n);
            steps.push(Step {
                commit: None,
                parents,
                message: if is_revert { "Revert".into() } else { String::new() },
                is_replayed: false,
                is_examined: true,
                files,
            });
        }
        Ok(steps)
    }
}

/// Reads `--name-status -z`.
fn files(output: &str) -> Vec<StepFile> {
    let (mut records, mut files) = (split_records(output), Vec::new());
    while let Some((status, path)) = records.next().zip(records.next()) {
        let (was_there, is_there) = (!status.ends_with('A'), !status.ends_with('D'));
        files.extend(RepoPath::new(path).ok().map(|path| StepFile { path, was_there, is_there }));
    }
    files
}

impl Objects {
    /// Those of `paths` that are plain files of the commit, read. Each tree is read once.
    pub fn files_among(
        &self,
        commit: ObjectId,
        paths: &[RepoPath],
    ) -> Result<Vec<(RepoPath, File)>> {
        let wanted: HashSet<_> = paths.iter().flat_map(RepoPath::with_ancestors).collect();
        let mut entries = Vec::new();
        self.each_difference(commit, &[], &|one| wanted.contains(&one.path), |file| {
            entries.extend(TreeEntry::of(file).filter(|entry| entry.kind == EntryKind::File))
        })?;
        entries
            .into_iter()
            .map(|entry| Ok((entry.path.clone(), load::read_blob(self, &entry)?)))
            .collect()
    }
}
