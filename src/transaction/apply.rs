//! Applies a series, all or nothing: checks, then commits, then the protocol.
//!
//! Everything that can be refused happens before the first file moves.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};

use super::commits::{Chain, Checks, Draft};
use super::journal::Stage;
use super::placement::Placement;
use super::proposal::Proposal;
use super::protocol::CommitProtocol;
use super::recovery::Ending;
use super::runs::{FileRecord, Manifest, PatchRecord, Runs};
use super::store::{self, FORMAT, Id};
use super::{Session, checks, exposure};
use crate::base::digest::Digest;
use crate::base::error::Result;
use crate::base::interrupts::allow_interrupts;
use crate::base::mode::Mode;
use crate::base::path::RepoPath;
use crate::git::load;
use crate::series::{Change, Series};

#[derive(Clone, Copy)]
pub struct ApplyOptions<'a> {
    pub no_commit: bool,
    pub allow_dirty: bool,
    pub checks: Checks<'a>,
    pub now: DateTime<Utc>,
    /// Picks out the files that are never dirt.
    pub is_report: fn(&RepoPath) -> bool,
}

#[derive(Clone, Copy)]
pub(super) enum RunKind<'a> {
    Repair(Option<&'a Proposal>),
    Undo(&'a Manifest),
}

impl Session<'_> {
    /// `proposal` is where the series comes from, if it was stored.
    pub fn apply(
        &self,
        series: &Series,
        proposal: Option<&Proposal>,
        options: ApplyOptions<'_>,
    ) -> Result<Manifest> {
        self.transact(series, RunKind::Repair(proposal), options)
    }

    pub(super) fn transact(
        &self,
        series: &Series,
        purpose: RunKind<'_>,
        options: ApplyOptions<'_>,
    ) -> Result<Manifest> {
        let repository = self.repository;
        let root = repository.root()?;
        checks::require_idle_unless(repository, series, options.no_commit)?;
        checks::require_allowed(root, series)?;
        let (base, branch) = (repository.head()?, repository.branch()?);
        let (changes, runs) = (series.net_changes(), Runs::load(repository)?);
        let mut manifest = self.manifest(series, &changes, &runs, purpose, options.now)?;
        checks::require_fresh(root, &changes, manifest.proposal.as_ref(), &runs)?;
        let uncommitted = if let RunKind::Undo(run) = purpose { &run.uncommitted[..] } else { &[] };
        exposure::require_none(repository, series, uncommitted)?;
        let placement = self.placement(series, purpose, options)?;
        checks::require_writable(root, &changes)?;

        crate::base::progress::step("Staging the changes");
        let stage = Stage::create(repository)?;
        let draft = Draft {
            repository,
            stage: &stage,
            series,
            placement: &placement,
            run: &manifest.id,
            checks: options.checks,
            is_undo: matches!(purpose, RunKind::Undo(_)),
            is_sealed: false,
        };
        let outcome = draft.build(base).and_then(|chain| {
            crate::base::progress::step("Updating files");
            record_commits(&mut manifest, chain.as_ref(), &placement);
            CommitProtocol {
                session: self,
                stage: &stage,
                manifest: &manifest,
                vacated: &series.vacated,
                branch,
            }
            .run(&changes, chain.as_ref())
        });
        // Success and failure end the way a crash does, so that path is the best trodden.
        let ending = self.conclude(&stage);
        allow_interrupts(true);
        if outcome.is_ok() {
            self.name_stragglers(series)?;
        }
        match (outcome, ending) {
            (Ok(()), Ok(_)) | (Err(_), Ok(Ending::Completed)) => Ok(manifest),
            (Err(error), Ok(_)) => Err(error),
            (Err(error), Err(cause)) => Err(error
                .details([format!("and rolling back failed: {cause}")])
                .hint("once that is resolved, `git medic` completes the rollback")),
            (Ok(()), Err(cause)) => {
                self.notify(format!(
                    "the run was applied, but the next one has to tidy up: {cause}"
                ));
                Ok(manifest)
            }
        }
    }

    /// Someone may save a file into a folder while the run moves that folder's other files.
    fn name_stragglers(&self, series: &Series) -> Result<()> {
        let root = self.repository.root()?;
        let mut named = BTreeSet::new();
        for folder in series.vacated.iter().filter(|folder| folder.on_disk(root).exists()) {
            let Some(step) = series.moves().find(|step| step.from.is_within(folder)) else {
                continue;
            };
            let depth = step.from.below(folder).map_or(0, |rest| rest.split('/').count());
            let new = step
                .to
                .ancestors()
                .collect::<Vec<_>>()
                .into_iter()
                .nth_back(depth - 1)
                .unwrap_or_default();
            for path in load::paths(root, vec![folder.clone()]) {
                if new != folder.parent() && named.insert(path.clone()) {
                    self.notify(format!(
                        "{path} stays behind, since this run did not know of it; move it to {new}/"
                    ));
                }
            }
        }
        Ok(())
    }

    fn manifest(
        &self,
        series: &Series,
        changes: &[Change],
        runs: &Runs,
        purpose: RunKind<'_>,
        time: DateTime<Utc>,
    ) -> Result<Manifest> {
        let root = self.repository.root()?;
        let (proposal, undoes) = match purpose {
            RunKind::Repair(proposal) => (proposal.map(|proposal| proposal.id.clone()), None),
            RunKind::Undo(run) => (None, Some(run.id.clone())),
        };
        let files: Vec<_> = changes.iter().map(FileRecord::of).collect();
        let sequence = runs.manifests().next().map_or(1, |last| last.sequence.saturating_add(1));
        let folders = changes
            .iter()
            .filter(|change| change.before.is_none())
            .flat_map(|change| change.path.ancestors());
        let created_folders: BTreeSet<_> =
            folders.filter(|folder| !folder.on_disk(root).exists()).collect();
        let moved: BTreeSet<_> = series.moves().map(|step| &step.from).collect();
        let mut modes = BTreeMap::new();
        for Change { path, after, .. } in changes {
            if ((after.is_none() && !moved.contains(path)) || series.modes.contains_key(path))
                && let Ok(metadata) = path.on_disk(root).metadata()
            {
                modes.insert(path.clone(), Mode::of(&metadata));
            }
        }
        let patches = series.patches.iter().map(|patch| PatchRecord {
            rule: patch.rule.clone(),
            subject: patch.subject.clone(),
            commit: None,
            renumbered: patch.renumbered.clone(),
            files: patch.changes.iter().map(|change| change.path.clone()).collect(),
        });
        Ok(Manifest {
            version: FORMAT,
            id: Id::new(&Digest::of(&store::serialise(&(sequence, time, &files))?)),
            sequence,
            time,
            worktree: self.repository.worktree_name(),
            proposal,
            undoes,
            roots: series.roots.clone(),
            patches: patches.collect(),
            files,
            uncommitted: Vec::new(),
            modes,
            moves: series.moves().cloned().collect(),
            created_folders: created_folders.into_iter().collect(),
        })
    }

    /// Also refuses a tree that is too dirty for the commits.
    fn placement(
        &self,
        series: &Series,
        purpose: RunKind<'_>,
        options: ApplyOptions<'_>,
    ) -> Result<Placement> {
        if options.no_commit
            || matches!(purpose, RunKind::Undo(run) if run.commits().next().is_none())
        {
            return Ok(Placement::default());
        }
        let mut placement = Placement::of(self.repository, series)?;
        if let RunKind::Undo(run) = purpose {
            placement.committed.retain(|path| run.uncommitted.binary_search(path).is_err());
        }
        if !placement.committed.is_empty() {
            placement
                .dirt(self.repository, series, options.is_report)?
                .require_clean(options.allow_dirty)?;
            if let RunKind::Repair(Some(proposal)) = purpose {
                proposal.require_sources_committed(self.repository)?;
            }
        }
        Ok(placement)
    }
}

fn record_commits(manifest: &mut Manifest, chain: Option<&Chain>, placement: &Placement) {
    for (patch, commit) in
        manifest.patches.iter_mut().zip(chain.iter().flat_map(|chain| &chain.commits))
    {
        patch.commit = commit.map(|id| id.to_string());
    }
    let paths = manifest.files.iter().map(|file| &file.path);
    manifest.uncommitted = paths
        .filter(|path| chain.is_none() || !placement.committed.contains(*path))
        .cloned()
        .collect();
}
