//! Stages a series' files, and turns its patches into commits that no ref points at yet.
//!
//! Never touches the worktree, the real index or a branch.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::disk;
use super::journal::Stage;
use super::placement::Placement;
use super::shelf::Id;
use crate::error::{Context, Result};
use crate::git::{CommitBuilder, Hooks, ObjectId, Repository};
use crate::path::RepoPath;
use crate::series::{Patch, Series};

/// The commits of a run, ready to land.
pub struct Chain {
    pub base: Option<ObjectId>,
    pub tip: ObjectId,
    /// For each patch, its commit unless all its files are uncommitted.
    pub commits: Vec<Option<ObjectId>>,
    pub index_entries: Vec<String>,
}

pub struct Draft<'a> {
    pub repository: &'a Repository,
    pub stage: &'a Stage,
    pub series: &'a Series,
    pub placement: &'a Placement,
    pub run: &'a Id,
    pub run_hooks: bool,
}

impl Draft<'_> {
    /// Leaves every file's final content in the stage. `None` if nothing is to be committed.
    pub fn build(&self, base: Option<ObjectId>) -> Result<Option<Chain>> {
        let (repository, incoming) = (self.repository, self.stage.incoming());
        fs::create_dir_all(&incoming).cannot("create", &incoming)?;
        if self.placement.committed.is_empty() {
            return self
                .series
                .patches
                .iter()
                .try_for_each(|patch| self.write(patch, &incoming))
                .map(|()| None);
        }
        let builder = CommitBuilder::new(
            repository,
            base,
            &incoming,
            &self.stage.folder.join("index.commits"),
        )?;
        let mut tree = builder.update(&[])?;
        let mut trees = Vec::new();
        for patch in &self.series.patches {
            self.write(patch, &incoming)?;
            let paths = patch.changes.iter().map(|change| &change.path);
            let next = builder.update(
                &paths.filter(|path| self.placement.committed.contains(*path)).collect::<Vec<_>>(),
            )?;
            trees.push((next != tree).then_some(next));
            tree = next;
        }

        let hooks = self.run_hooks.then(|| Hooks::new(repository, &self.stage.folder));
        if let Some(hooks) = &hooks {
            hooks.pre_commit(base, tree)?;
        }
        let mut commits = Vec::new();
        let mut tip = None;
        for (patch, tree) in self.series.patches.iter().zip(trees) {
            let commit = |tree| {
                let message = match &hooks {
                    Some(hooks) => hooks.commit_msg(self.message(patch))?,
                    None => self.message(patch).into_bytes(),
                };
                builder.commit(tree, tip.or(base), &message)
            };
            let commit = tree.map(commit).transpose()?;
            tip = commit.or(tip);
            commits.push(commit);
        }
        let paths: Vec<_> = self.placement.committed.iter().collect();
        let index_entries =
            builder.index_info(&paths, &self.series.roots, repository.hash.null())?;
        Ok(tip.map(|tip| Chain { base, tip, commits, index_entries }))
    }

    fn message(&self, patch: &Patch) -> String {
        let Patch { rule, subject, reason, .. } = patch;
        format!(
            "{subject}\n\n{}\n\nMedic-Rule: {rule}\nMedic-Run: {}\n",
            textwrap::fill(reason, 72),
            self.run
        )
    }

    fn write(&self, patch: &Patch, incoming: &Path) -> Result<()> {
        let root = self.repository.root()?;
        let sources: HashMap<&RepoPath, _> =
            patch.moves.iter().map(|step| (&step.to, &step.from)).collect();
        for change in &patch.changes {
            let staged = change.path.on_disk(incoming);
            let Some(bytes) = &change.after else {
                if staged.exists() {
                    fs::remove_file(&staged).cannot("remove", &staged)?;
                }
                continue;
            };
            disk::create_parent(&staged)?;
            fs::write(&staged, bytes).cannot("write", &staged)?;
            if let Ok(original) =
                sources.get(&change.path).unwrap_or(&&change.path).on_disk(root).metadata()
            {
                // Only root can give a file away; everyone else's files are theirs already.
                #[cfg(unix)]
                {
                    use std::os::unix::fs::MetadataExt;
                    std::os::unix::fs::chown(&staged, Some(original.uid()), Some(original.gid()))
                        .ok();
                }
                fs::set_permissions(&staged, original.permissions()).cannot("write", &staged)?;
            }
        }
        Ok(())
    }
}
