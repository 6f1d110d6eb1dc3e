//! `--verify`: the user's command, run on the result in a scratch worktree.
//!
//! That worktree is thrown away, and uncommitted content never becomes an object.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use super::commits::Draft;
use super::disk;
use super::placement::Dirt;
use crate::base::error::{Context, Error, Result};
use crate::git::{Hooks, ObjectId};

pub fn run(draft: &Draft<'_>, head: Option<ObjectId>, command: &str) -> Result<()> {
    let (repository, folder) = (draft.repository, draft.stage.worktree());
    let outcome = repository
        .add_worktree(&folder, head, head.unwrap_or(repository.hash.empty_tree()))
        .and_then(|git| {
            lay_uncommitted(draft, &folder)?;
            repository.link_ignored_tools(&folder)?;
            let mut shell = git.with_env(Hooks::MARK, "1").shell(command);
            // Standard output is ours, and may be JSON.
            let status = shell
                .stdin(Stdio::null())
                .stdout(std::io::stderr())
                .status()
                .context("cannot run sh")?;
            if status.success() {
                return Ok(());
            }
            Err(Error::refused(format!("`{command}` failed on the repaired tree ({status})"))
                .hint("the repair was not applied"))
        });
    repository.discard_worktree(&folder);
    outcome
}

/// Makes the series' folders what they will be, where no commit says so.
fn lay_uncommitted(draft: &Draft<'_>, folder: &Path) -> Result<()> {
    let (repository, series) = (draft.repository, draft.series);
    let root = repository.root()?;
    let mut dirty = repository.git.ignored_files(&series.roots)?;
    dirty.extend(Dirt::find(repository, &series.roots, |_| false)?.inside);
    let present =
        dirty.into_iter().filter_map(|path| Some((disk::read(&path.on_disk(root)).ok()?, path)));
    let repaired = series
        .net_changes()
        .into_iter()
        .filter(|change| !draft.placement.committed.contains(&change.path));
    for (content, path) in present.chain(repaired.map(|change| (change.after, change.path))) {
        disk::require_no_links(folder, &path)?;
        let file = path.on_disk(folder);
        disk::create_parent(&file)?;
        match content {
            Some(bytes) => fs::write(&file, bytes).cannot("write", &file)?,
            None => drop(fs::remove_file(&file)),
        }
    }
    Ok(())
}
