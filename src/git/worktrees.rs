//! Linked worktrees of our own. It never creates a branch, and never runs a checkout hook.

use std::path::{Path, PathBuf};

use super::{Git, ObjectId, Repository, split_records};
use crate::base::error::{Context, Result};

const PACKAGE_FOLDERS: [&str; 6] =
    ["node_modules", ".husky", ".yarn", "vendor", ".bundle", ".tools"];
/// Every Python environment has one of these, whatever it is called.
const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

#[cfg(unix)]
fn link(target: &Path, name: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(target, name)
}

#[cfg(windows)]
fn link(target: &Path, name: &Path) -> std::io::Result<()> {
    match target.is_dir() {
        true => std::os::windows::fs::symlink_dir(target, name),
        false => std::os::windows::fs::symlink_file(target, name),
    }
}

impl Repository {
    /// The folder of each worktree, this one too. Our own reviews and scratch trees are left out.
    pub fn worktrees(&self) -> Result<Vec<PathBuf>> {
        Ok(self.worktree_list()?.into_iter().map(|(root, _)| root).collect())
    }

    /// Those that have a commit, with that.
    pub fn worktree_heads(&self) -> Result<Vec<(PathBuf, ObjectId)>> {
        Ok(self
            .worktree_list()?
            .into_iter()
            .filter_map(|(root, head)| Some((root, head?)))
            .collect())
    }

    fn worktree_list(&self) -> Result<Vec<(PathBuf, Option<ObjectId>)>> {
        let listing = self.git.call(&["worktree", "list", "--porcelain", "-z"]).text()?;
        let mut all = Vec::<(PathBuf, _)>::new();
        for record in split_records(&listing) {
            match (record.split_once(' '), all.last_mut()) {
                (Some(("worktree", root)), _) => all.push((root.into(), None)),
                (Some(("HEAD", id)), Some((_, head))) => {
                    *head = id.parse().ok().filter(|id: &ObjectId| !id.is_null())
                }
                _ => {}
            }
        }
        let ours = self.common_dir.join("medic");
        all.retain(|(root, _)| !root.starts_with(&ours));
        Ok(all)
    }

    /// A detached worktree at `head`, with `tree` staged and checked out.
    pub fn add_worktree(
        &self,
        folder: &Path,
        head: Option<ObjectId>,
        tree: ObjectId,
    ) -> Result<Git> {
        let main = Git::isolated(self.root()?);
        let head = match head {
            Some(head) => head.to_string(),
            // A worktree needs a commit, so an empty one stands in for the unborn branch.
            None => main
                .call(&["commit-tree", "-m", "empty"])
                .arg(self.hash.empty_tree().to_string())
                .text()?,
        };
        // Forced, because the folder may have been deleted by hand while git still lists it.
        main.call(&["worktree", "add", "--quiet", "--force", "--detach", "--no-checkout"])
            .arg(folder)
            .arg(head)
            .run()?;
        let git = Git::isolated(folder);
        git.call(&["read-tree", "-u", "--reset", "--no-recurse-submodules"])
            .arg(tree.to_string())
            .run()?;
        Ok(git)
    }

    /// Makes the tools that the user has installed beside the code reachable from a scratch worktree.
    ///
    /// Each becomes a folder of links, which ignore rules such as `node_modules/` still match.
    /// Removing the worktree removes the links and never follows them. Builds write to `bin/`, so
    /// its programs are copied.
    pub fn link_ignored_tools(&self, folder: &Path) -> Result<()> {
        let root = self.root()?;
        for place in self.git.ignored_places()? {
            let (real, stand_in) = (place.on_disk(root), place.on_disk(folder));
            let is_installed =
                place.with_ancestors().any(|part| PACKAGE_FOLDERS.contains(&part.file_name()))
                    || [".venv", "venv"].contains(&place.file_name())
                    || ENVIRONMENT_MARKS.iter().any(|mark| real.join(mark).exists());
            let is_reachable =
                place.with_ancestors().all(|part| !part.on_disk(folder).is_symlink());
            if !(is_installed || place.file_name() == "bin") || !is_reachable || stand_in.exists() {
                continue;
            }
            let Ok(entries) = real.read_dir() else { continue };
            std::fs::create_dir_all(&stand_in).cannot("create", &stand_in)?;
            for entry in entries.flatten() {
                let (from, to) = (entry.path(), stand_in.join(entry.file_name()));
                // A tool that cannot be provided fails in the hook, which then says so.
                if is_installed || (from.is_symlink() && from.is_file()) {
                    if let Err(error) = link(&from, &to) {
                        tracing::warn!(%error, "cannot link the tools in {place} for your hooks");
                        break;
                    }
                } else if from.is_file() {
                    std::fs::copy(&from, &to).ok();
                }
            }
        }
        Ok(())
    }

    /// Removes a scratch worktree with whatever is in it. Git prunes what this fails to remove.
    pub fn discard_worktree(&self, folder: &Path) {
        if folder.exists() {
            let remove = self.git.call(&["worktree", "remove", "--force", "--force"]);
            if let Err(error) = remove.arg(folder).run() {
                tracing::warn!(%error, "the scratch worktree stays");
            }
        }
    }
}
