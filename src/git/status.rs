//! What differs between HEAD, the index and the worktree. It never refreshes the index.

use std::collections::BTreeSet;

use super::command::split_records;
use super::{Git, ObjectId, Repository};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;

impl Git {
    /// Tracked files with staged or unstaged changes, anywhere.
    pub fn changed_files(&self) -> Result<BTreeSet<RepoPath>> {
        let options = ["--untracked-files=no", "--no-renames", "--ignore-submodules=untracked"];
        let status = self.call(&["status", "--porcelain=v1", "-z"]).args(options).text()?;
        Ok(paths(split_records(&status).filter_map(|record| record.get(3..))))
    }

    pub fn staged_files(&self, base: ObjectId, roots: &[RepoPath]) -> Result<BTreeSet<RepoPath>> {
        let call =
            self.call(&["diff-index", "--cached", "--name-only", "-z"]).arg(base.to_string());
        Ok(paths(split_records(&call.paths(roots).text()?)))
    }

    /// The tracked files that the worktree has otherwise. It may also name one that was only touched.
    pub fn files_changed_since(
        &self,
        commit: ObjectId,
        roots: &[RepoPath],
    ) -> Result<BTreeSet<RepoPath>> {
        let call = self.call(&["diff-index", "--name-only", "-z"]).arg(commit.to_string());
        Ok(paths(split_records(&call.paths(roots).text()?)))
    }

    /// Those of two commits that differ in content or mode.
    pub fn differing_files(&self, one: ObjectId, other: ObjectId) -> Result<BTreeSet<RepoPath>> {
        let call = self
            .call(&["diff-tree", "-r", "--name-only", "-z"])
            .args([one, other].map(|id| id.to_string()));
        Ok(paths(split_records(&call.arg("--").text()?)))
    }

    /// Files within `roots` that are ignored and not tracked.
    pub fn ignored_files(&self, roots: &[RepoPath]) -> Result<BTreeSet<RepoPath>> {
        let call = self.call(&["ls-files", "--others", "--ignored", "--exclude-standard", "-z"]);
        Ok(paths(split_records(&call.paths(roots).text()?)))
    }

    /// What git ignores, with a wholly ignored folder as one path.
    pub fn ignored_places(&self) -> Result<BTreeSet<RepoPath>> {
        let listing = self
            .call(&[
                "status",
                "--porcelain=v1",
                "-z",
                "--no-renames",
                "--ignored=matching",
                "--untracked-files=all",
            ])
            .text()?;
        Ok(paths(
            split_records(&listing)
                .filter_map(|record| Some(record.strip_prefix("!! ")?.trim_end_matches('/'))),
        ))
    }

    /// Every tracked file, and every untracked one that is not ignored.
    pub fn visible_files(&self) -> Result<BTreeSet<RepoPath>> {
        Ok(paths(split_records(
            &self.call(&["ls-files", "--cached", "--others", "--exclude-standard", "-z"]).text()?,
        )))
    }

    /// Files within `roots` that are neither tracked nor ignored.
    pub fn untracked_files(&self, roots: &[RepoPath]) -> Result<BTreeSet<RepoPath>> {
        let call = self.call(&["ls-files", "--others", "--exclude-standard", "-z"]);
        let listing = call.paths(roots).text()?;
        Ok(paths(split_records(&listing).map(|path| path.trim_end_matches('/'))))
    }

    /// Those of `candidates`, existing or not, that git ignores.
    pub fn ignored(&self, candidates: &[&RepoPath]) -> Result<BTreeSet<RepoPath>> {
        if candidates.is_empty() {
            return Ok(BTreeSet::new());
        }
        // `./` keeps a leading colon from being read as pathspec magic.
        let call = self.call(&["check-ignore", "--no-index", "-z", "--stdin"]);
        let listing = call.records(candidates.iter().map(|path| format!("./{path}"))).answer()?;
        Ok(paths(split_records(&listing.unwrap_or_default()).filter_map(|path| path.get(2..))))
    }
}

impl Repository {
    /// The files, tracked or not, that a pathspec from the current folder matches. None is an error.
    pub fn matching_files(&self, pathspec: &str) -> Result<BTreeSet<RepoPath>> {
        let git = self.git.clone().in_directory(&self.current_folder().on_disk(self.root()?));
        let call =
            git.call(&["ls-files", "--cached", "--others", "--full-name", "-z", "--", pathspec]);
        let files = paths(split_records(&call.text()?));
        if files.is_empty() {
            return Err(Error::usage(format!("`{pathspec}` matches no file")));
        }
        Ok(files)
    }
}

fn paths<'a>(names: impl Iterator<Item = &'a str>) -> BTreeSet<RepoPath> {
    names.filter_map(|name| RepoPath::new(name).ok()).collect()
}
