//! Turns a series into commits on top of HEAD for others to see, leaving the checkout alone.
//!
//! It never exports a series that was planned on anything uncommitted.

use super::commits::{Checks, Draft};
use super::journal::Stage;
use super::placement::{Dirt, Placement};
use super::proposal::Proposal;
use super::runs::Runs;
use super::{Session, checks, exposure};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::git::ObjectId;
use crate::series::{Series, Target};

pub struct Export<'a> {
    pub proposal: &'a Proposal,
    /// The proposal's own, or what a review has made of it.
    pub series: &'a Series,
    pub checks: Checks<'a>,
    pub is_sealed: bool,
    pub is_report: fn(&RepoPath) -> bool,
}

/// The commits after `base`, up to `tip`.
#[derive(Clone, Copy)]
pub struct Range {
    pub base: ObjectId,
    pub tip: ObjectId,
}

impl Session<'_> {
    pub fn export(&self, export: &Export<'_>) -> Result<Range> {
        let (repository, Export { proposal, series, .. }) = (self.repository, export);
        let root = repository.root()?;
        checks::require_allowed(root, series)?;
        let changes = series.net_changes();
        checks::require_fresh(root, &changes, Some(&proposal.id), &Runs::load(repository)?)?;
        if series.target == Target::Worktree {
            return Err(Error::refused(format!(
                "proposal {} only writes the worktree, so it has no commits to review or publish",
                proposal.id
            ))
            .hint(format!("`git medic apply {}` writes its files", proposal.id)));
        }
        exposure::require_none(repository, series, &[])?;
        let placement = Placement::of(repository, series)?;
        let mut uncommitted = Dirt::find(repository, &series.roots, export.is_report)?.inside;
        uncommitted.extend(
            changes
                .into_iter()
                .map(|change| change.path)
                .filter(|path| !placement.committed.contains(path)),
        );
        uncommitted.sort();
        uncommitted.dedup();
        let base = repository.head()?.filter(|_| uncommitted.is_empty()).ok_or_else(|| {
            Error::refused("the repair was planned on uncommitted content, which must not be published")
                .details(uncommitted)
                .hint("commit the board first, or repair it in place with `git medic --apply --no-commit`")
        })?;
        proposal.require_sources_committed(repository)?;

        let stage = Stage::create(repository)?;
        let draft = Draft {
            is_undo: false,
            repository,
            stage: &stage,
            series,
            placement: &placement,
            run: &proposal.id,
            checks: export.checks,
            is_sealed: export.is_sealed,
        };
        let chain = draft.build(Some(base));
        stage.remove();
        let chain = chain?.ok_or_else(|| {
            Error::refused("git sees no change in this series, so there is nothing to commit")
        })?;
        Ok(Range { base, tip: chain.tip })
    }
}
