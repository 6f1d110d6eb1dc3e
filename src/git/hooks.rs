//! Runs the user's commit hooks for commits that plumbing makes.
//!
//! `pre-commit` never sees the user's worktree, only a scratch one.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::{Git, ObjectId, Repository, parse_id};
use crate::base::error::{Context, Error, Result};

pub struct Hooks<'a> {
    repository: &'a Repository,
    /// A folder of ours that is cleared after the run.
    scratch: &'a Path,
    /// The value of [`Self::MARK`].
    mark: &'static str,
}

const EDITED_HINT: &str =
    "add `--no-commit`, and then commit the files yourself: the hook runs, and its edits go in";
const SKIP_HINT: &str = "`--no-verify` skips the pre-commit and commit-msg hooks";

impl<'a> Hooks<'a> {
    /// Set for hooks, so that a `git medic` inside one does not wait for its own caller.
    pub const MARK: &'static str = "GIT_MEDIC_APPLYING";

    const UNDOING: &'static str = "undo";

    pub fn new(repository: &'a Repository, scratch: &'a Path, is_undo: bool) -> Self {
        Self { repository, scratch, mark: if is_undo { Self::UNDOING } else { "1" } }
    }

    /// Whether this process is a hook of `git medic undo`, which brings old findings back on purpose.
    pub fn is_undoing() -> bool {
        std::env::var_os(Self::MARK).is_some_and(|mark| mark == Self::UNDOING)
    }

    /// From 2.54 on, git also takes hooks from its config. `git hook run` then decides which of them run.
    fn exists(&self, name: &str) -> Result<bool> {
        let call = self.repository.git.call(&["config", "--get-regexp", r"^hook\..*\.event$"]);
        Ok(self.has_file(name)
            || call.answer()?.is_some_and(|events| {
                events.lines().any(|line| line.rsplit(' ').next() == Some(name))
            }))
    }

    fn has_file(&self, name: &str) -> bool {
        self.repository.hooks_dir.join(name).metadata().is_ok_and(|metadata| {
            #[cfg(unix)]
            return std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0;
            #[cfg(not(unix))]
            return metadata.is_file();
        })
    }

    fn run(&self, git: Git, name: &str, argument: Option<&Path>) -> Result<()> {
        // A relative core.hooksPath would be looked up in the scratch worktree.
        let mut setting = OsString::from("core.hooksPath=");
        setting.push(&self.repository.hooks_dir);
        let git =
            git.with_setting(setting).with_env(Self::MARK, self.mark).with_env("GIT_EDITOR", ":");
        let outcome =
            git.call(&["hook", "run", "--ignore-missing", name, "--"]).args(argument).run();
        outcome.map_err(|error| error.retold(format!("the {name} hook refused")).hint(SKIP_HINT))
    }

    /// The message as the `commit-msg` hook leaves it.
    pub fn commit_msg(&self, message: String) -> Result<Vec<u8>> {
        if !self.exists("commit-msg")? {
            return Ok(message.into_bytes());
        }
        let file = self.scratch.join("COMMIT_EDITMSG");
        fs::write(&file, message).cannot("write", &file)?;
        self.run(Git::isolated(self.repository.root()?), "commit-msg", Some(&file))?;
        fs::read(&file).cannot("read", &file)
    }

    /// Runs `pre-commit` in a worktree at `folder`, where HEAD is `base` and `tree` is staged and checked out.
    pub fn pre_commit(&self, folder: &Path, base: Option<ObjectId>, tree: ObjectId) -> Result<()> {
        if !self.exists("pre-commit")? {
            return Ok(());
        }
        let outcome = self.repository.add_worktree(folder, base, tree).and_then(|git| {
            self.repository.link_ignored_tools(folder)?;
            self.run(git.clone(), "pre-commit", None)?;
            let edited =
                git.call(&["diff", "--name-only", "--no-renames"]).arg(tree.to_string()).text()?;
            if edited.is_empty() && parse_id(&git.call(&["write-tree"]).text()?)? == tree {
                return Ok(());
            }
            let error = Error::refused(
                "the pre-commit hook edited files, so the commits would not be what was shown",
            );
            Err(error.details(edited.lines()).hint(EDITED_HINT).hint(SKIP_HINT))
        });
        self.repository.discard_worktree(folder);
        outcome
    }
}
