//! Decides which files of a series are committed, and whether the tree is clean enough for that.
//!
//! Only reads. Content that git does not track, or is told to overlook, is never committed.

use std::collections::{BTreeSet, HashMap};

use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::git::Repository;
use crate::series::{Series, Target};

#[derive(Debug, Default)]
pub struct Placement {
    /// Every other file of the series is written to the worktree alone.
    pub committed: BTreeSet<RepoPath>,
}

impl Placement {
    pub fn of(repository: &Repository, series: &Series) -> Result<Self> {
        if series.target == Target::Worktree {
            return Ok(Self::default());
        }
        let root = repository.root()?;
        let entries = repository.git.index_entries(&series.roots)?;
        let overlooked: HashMap<_, _> =
            entries.iter().map(|entry| (&entry.path, entry.overlooked)).collect();
        // A folder that the series creates has no habit yet, and is committed.
        let is_untracked = |folder: &&RepoPath| {
            folder.on_disk(root).read_dir().is_ok_and(|mut files| files.next().is_some())
                && !entries.iter().any(|entry| entry.path.below(folder).is_some())
        };
        let untracked: Vec<_> = series.roots.iter().filter(is_untracked).collect();

        let paths =
            series.patches.iter().flat_map(|patch| &patch.changes).map(|change| &change.path);
        let mut committed: BTreeSet<_> = paths
            .filter(|path| !untracked.iter().any(|folder| path.is_within(folder)))
            .filter(|path| overlooked.get(path) != Some(&true))
            .cloned()
            .collect();
        let unknown: Vec<_> =
            committed.iter().filter(|path| !overlooked.contains_key(path)).collect();
        for path in repository.git.ignored(&unknown)? {
            committed.remove(&path);
        }
        for step in series.moves() {
            // As with `git mv`, a tracked file stays tracked under a name that is ignored.
            if committed.contains(&step.from) {
                committed.insert(step.to.clone());
            } else {
                committed.remove(&step.to);
            }
        }
        Ok(Self { committed })
    }

    /// The dirt that matters to the commits. A folder that gets none of them may be untracked.
    pub fn dirt(
        &self,
        repository: &Repository,
        series: &Series,
        is_report: fn(&RepoPath) -> bool,
    ) -> Result<Dirt> {
        let roots = series
            .roots
            .iter()
            .filter(|root| self.committed.iter().any(|path| path.is_within(root)));
        Dirt::find(repository, &roots.cloned().collect::<Vec<_>>(), is_report)
    }
}

/// Tracked changes anywhere, and untracked files inside the series' folders.
#[derive(Debug, Default)]
pub struct Dirt {
    pub inside: Vec<RepoPath>,
    pub outside: Vec<RepoPath>,
}

impl Dirt {
    pub fn find(
        repository: &Repository,
        roots: &[RepoPath],
        is_report: fn(&RepoPath) -> bool,
    ) -> Result<Self> {
        let mut paths = repository.git.changed_files()?;
        paths.extend(repository.git.untracked_files(roots)?);
        let dirt = paths.into_iter().filter(|path| !is_report(path));
        let (inside, outside) =
            dirt.partition(|path| roots.iter().any(|root| path.is_within(root)));
        Ok(Self { inside, outside })
    }

    pub fn is_empty(&self) -> bool {
        self.inside.is_empty() && self.outside.is_empty()
    }

    pub(super) fn require_clean(self, allow_outside: bool) -> Result<()> {
        if !self.inside.is_empty() {
            return Err(Error::refused(
                "the board has uncommitted changes, which a commit would mix with the repair",
            )
            .details(self.inside)
            .hint(
                "commit or stash them, or add `--no-commit` to change the files without committing",
            ));
        }
        if !self.outside.is_empty() && !allow_outside {
            return Err(Error::refused("the working tree has uncommitted changes")
                .details(self.outside)
                .hint("commit or stash them, or add `--allow-dirty` to leave them as they are"));
        }
        Ok(())
    }
}
