//! Ends a run at exactly before or exactly after, whether it finished, failed or was killed.
//!
//! Never deletes content that is neither the run's before nor its after: that is rescued.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::journal::{Commits, Journal, Stage, checkpoint};
use super::shelf::{Id, Shelf};
use super::swap::Swap;
use super::{Session, disk, index, runs};
use crate::error::{Context, Result};
use crate::git::{Hooks, RefUpdate, parse_id};
use crate::path::RepoPath;

/// How long displaced files are watched for a writer that still holds one open.
const GRACE: Duration = Duration::from_secs(60 * 60);

impl Session<'_> {
    pub(super) fn recover(&self) -> Result<()> {
        for stage in Stage::all(self.repository) {
            let interrupted = stage.journal()?.filter(|_| stage.is_unfinished());
            let landed = self.conclude(&stage).map_err(|error| {
                error
                    .hint(format!("an interrupted run left its files in {}", stage.files.display()))
            })?;
            if let Some(Journal { run, .. }) = interrupted {
                let ending = if landed { "completed" } else { "rolled back" };
                self.notify(format!("run {run} was interrupted, and has now been {ending}"));
            }
        }
        index::unlock(self.repository)
    }

    /// Settles the stage if it is still open, and says whether that found its commits landed.
    pub(super) fn conclude(&self, stage: &Stage) -> Result<bool> {
        Hooks::new(self.repository, &stage.folder).remove_worktree();
        let Some(journal) = stage.journal()? else {
            stage.remove();
            return self.unlock_if_idle().map(|()| false);
        };
        let swap = self.swap(stage, &journal)?;
        let mut landed = false;
        if stage.is_unfinished() {
            landed = journal
                .commits
                .as_ref()
                .map_or(Ok(false), |commits| self.finish(&journal.run, commits))?;
            if !landed {
                self.roll_back(&swap)?;
            }
            checkpoint();
            stage.settle()?;
            checkpoint();
            self.unlock_if_idle()?;
        }
        self.rescue(&journal.run, swap.strays()?)?;
        let age = stage
            .folder
            .metadata()
            .and_then(|folder| folder.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        // A stage beside the worktree would be litter, so it gets no grace.
        if stage.files != stage.folder || age.is_some_and(|age| age > GRACE) {
            stage.remove();
        }
        Ok(landed)
    }

    fn unlock_if_idle(&self) -> Result<()> {
        if Stage::all(self.repository).iter().any(Stage::is_unfinished) {
            Ok(())
        } else {
            index::unlock(self.repository)
        }
    }

    pub(super) fn swap<'s>(&'s self, stage: &'s Stage, journal: &'s Journal) -> Result<Swap<'s>> {
        Ok(Swap { root: self.repository.root()?, stage, journal, mover: self.mover })
    }

    /// Completes a run whose branch has moved. `false` if it has not.
    fn finish(&self, run: &Id, commits: &Commits) -> Result<bool> {
        let repository = self.repository;
        let name = runs::ref_name(run);
        let Some(head) = repository.head()? else { return Ok(false) };
        if Some(head.to_string()) == commits.base {
            return Ok(false);
        }
        // The ref outlives a rebase; the ancestry covers a git that died between its two updates.
        if repository.commit(&name)?.is_some() {
            return Ok(true);
        }
        let tip = repository.commit(&commits.tip)?;
        let landed = tip.map_or(Ok(false), |tip| repository.git.is_ancestor(tip, head))?;
        if landed {
            Shelf::public(repository)?
                .update(RefUpdate::Set { name, to: parse_id(&commits.record)? }, &self.lock)?;
        }
        Ok(landed)
    }

    fn roll_back(&self, swap: &Swap<'_>) -> Result<()> {
        let (repository, journal) = (self.repository, swap.journal);
        if let Some(commits) = &journal.commits {
            index::restore(repository, swap.stage, commits)?;
        }
        self.rescue(&journal.run, swap.backward()?)?;
        let name = runs::ref_name(&journal.run);
        if repository.commit(&name)?.is_some() {
            Shelf::public(repository)?
                .update(RefUpdate::Delete { name: name.clone() }, &self.lock)?;
        }
        Shelf::private(repository)?
            .map_or(Ok(()), |shelf| shelf.update(RefUpdate::Delete { name }, &self.lock))
    }

    fn rescue(&self, run: &Id, files: Vec<(RepoPath, PathBuf)>) -> Result<()> {
        let folder = self.repository.common_dir.join("medic/rescue").join(run.to_string());
        for (path, slot) in files {
            let mut place = path.on_disk(&folder);
            while place.symlink_metadata().is_ok() {
                place.add_extension("more");
            }
            disk::create_parent(&place)?;
            let moved = fs::rename(&slot, &place)
                .or_else(|_| fs::copy(&slot, &place).and_then(|_| fs::remove_file(&slot)));
            moved.cannot("rescue", &slot)?;
            self.notify(format!(
                "{path} was written to during run {run}; its other version is kept as {}",
                place.display()
            ));
        }
        Ok(())
    }
}
