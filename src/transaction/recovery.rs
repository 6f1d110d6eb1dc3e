//! Ends a run at exactly before or exactly after, whether it finished, failed or was killed.
//!
//! It never deletes content that is neither the run's before nor its after: that is rescued.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::journal::{Commits, Journal, Stage, checkpoint};
use super::store::{Id, Store};
use super::swap::Swap;
use super::{Session, disk, index, runs};
use crate::base::error::{Context, Result};
use crate::base::path::RepoPath;
use crate::git::{RefUpdate, parse_id};

/// How long displaced files are watched for a writer that still holds one open.
const GRACE: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Completed,
    RolledBack,
    /// The stage was settled already, or never got as far as a journal.
    NotOpen,
}

impl Session<'_> {
    /// Returns whether that took something back: a repair rolled back, or an undo completed.
    pub(super) fn recover(&self) -> Result<bool> {
        super::store::clear_draft(self.repository);
        disk::sweep_scratch(self.repository);
        let mut took_back = false;
        for stage in Stage::all(self.repository) {
            let Some(Journal { run, undoes, .. }) = stage.journal()? else {
                self.conclude(&stage)?;
                continue;
            };
            let hint = || format!("an interrupted run left its files in {}", stage.files.display());
            let ending = self.conclude(&stage).map_err(|error| error.hint(hint()))?;
            let word = match ending {
                Ending::Completed => "completed",
                Ending::RolledBack => "rolled back",
                Ending::NotOpen => continue,
            };
            took_back |= undoes.is_some() == (ending == Ending::Completed);
            self.notify(format!("run {run} was interrupted, and has now been {word}"));
        }
        index::unlock(self.repository).map(|()| took_back)
    }

    /// Settles the stage if it is still open, and sweeps it.
    pub(super) fn conclude(&self, stage: &Stage) -> Result<Ending> {
        self.repository.discard_worktree(&stage.worktree());
        let Some(journal) = stage.journal()? else {
            stage.remove();
            return self.unlock_if_idle().map(|()| Ending::NotOpen);
        };
        let swap = self.swap(stage, &journal)?;
        let mut ending = Ending::NotOpen;
        if stage.is_unfinished() {
            let landed = journal
                .commits
                .as_ref()
                .map_or(Ok(false), |commits| self.finish(&journal.run, commits))?;
            ending = if landed { Ending::Completed } else { Ending::RolledBack };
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
        Ok(ending)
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
            Store::public(repository)?
                .update(RefUpdate::Set { name, to: parse_id(&commits.record)? }, &self.lock)?;
        }
        Ok(landed)
    }

    fn roll_back(&self, swap: &Swap<'_>) -> Result<()> {
        let (repository, journal) = (self.repository, swap.journal);
        let mut adopted = BTreeSet::new();
        if let Some(commits) = &journal.commits {
            adopted = self.adopted(commits)?;
            if !adopted.is_empty() {
                // The old index would undo what that commit took.
                index::unlock(repository)?;
            }
            index::restore(repository, swap.stage, commits)?;
        }
        let stranded = swap.backward(&adopted)?;
        for (path, _) in &stranded {
            self.notify(format!(
                "{path} was edited after its repair, so it keeps both; `git medic` checks it again"
            ));
        }
        self.rescue(&journal.run, stranded)?;
        let name = runs::ref_name(&journal.run);
        if repository.commit(&name)?.is_some() {
            Store::public(repository)?
                .update(RefUpdate::Delete { name: name.clone() }, &self.lock)?;
        }
        Store::private(repository)?
            .map_or(Ok(()), |store| store.update(RefUpdate::Delete { name }, &self.lock))
    }

    /// The repaired files that someone committed after the run was interrupted. They stay.
    fn adopted(&self, commits: &Commits) -> Result<BTreeSet<RepoPath>> {
        let (Some(head), Some(tip)) =
            (self.repository.head()?, self.repository.commit(&commits.tip)?)
        else {
            return Ok(BTreeSet::new());
        };
        let different = self.repository.git.differing_files(head, tip)?;
        Ok(commits.paths.iter().filter(|path| !different.contains(*path)).cloned().collect())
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
