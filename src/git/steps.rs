//! Lists the commits of a change, and the uncommitted work, with the files that each touches in some folders.

use std::collections::HashSet;

use super::difference::within;
use super::{
    EntryKind, ObjectId, Objects, Repository, Tree, TreeEntry, load, parse_id, split_records,
};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::model::change::{Step, StepFile};
use crate::model::snapshot::File;

impl Repository {
    /// The newest `limit` commits of `tip` that `bases` lack, oldest first. A merge is a step from each parent.
    pub fn committed_steps(
        &self,
        tip: ObjectId,
        bases: &[ObjectId],
        limit: usize,
        folders: &[RepoPath],
    ) -> Result<Vec<Step>> {
        let git = self.git.clone().with_setting("log.follow=false").with_env("GIT_FLUSH", "0");
        let call = git.call(&[
            "log",
            "--full-history",
            "--date-order",
            "--no-show-signature",
            "--encoding=UTF-8",
        ]);
        let call = call.args([
            "--diff-merges=off",
            "--no-renames",
            "--name-status",
            "-z",
            "--format=%x01%H %P%n%at %ct%n%B",
        ]);
        let call = call
            .arg(format!("-n{limit}"))
            .arg(tip.to_string())
            .args(bases.iter().map(|base| format!("^{base}")));
        let (output, mut steps) = (call.paths(folders).text()?, Vec::new());
        for commit in output.split('\x01').skip(1) {
            let (header, records) = commit.split_once('\0').unwrap_or((commit, ""));
            let mut lines = header.splitn(3, '\n');
            let [ids, times, message] = std::array::from_fn(|_| lines.next().unwrap_or_default());
            let is_replayed =
                times.split_once(' ').is_some_and(|(authored, committed)| authored != committed);
            let Ok(ids) = ids.split_whitespace().map(parse_id).collect::<Result<Vec<_>>>() else {
                continue;
            };
            let Some((&commit, parents)) = ids.split_first() else { continue };
            for (n, &parent) in parents.iter().enumerate() {
                let files = match parents.len() {
                    1 => files(records),
                    _ => self.files_between(parent, commit, folders)?,
                };
                let mut parents = parents.to_vec();
                parents.swap(0, n);
                steps.push(Step {
                    commit: Some(commit),
                    parents,
                    message: message.into(),
                    is_replayed,
                    is_examined: !bases.is_empty(),
                    files,
                });
            }
        }
        steps.reverse();
        Ok(steps)
    }

    fn files_between(
        &self,
        old: ObjectId,
        new: ObjectId,
        folders: &[RepoPath],
    ) -> Result<Vec<StepFile>> {
        let mut files = Vec::new();
        self.objects()?.each_difference(new, &[old], &within(folders), |file| {
            let (was_there, is_there) = (!file.is_addition(), file.new.is_some());
            files.push(StepFile { path: file.path.clone(), was_there, is_there });
        })?;
        Ok(files)
    }

    /// From HEAD, and from each commit that is being merged.
    pub fn uncommitted_steps(&self, tree: Tree, folders: &[RepoPath]) -> Result<Vec<Step>> {
        let is_staged = match tree {
            Tree::Commit(_) => return Ok(Vec::new()),
            Tree::Index => true,
            Tree::Worktree => false,
        };
        let Some(head) = self.head()? else { return Ok(Vec::new()) };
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
