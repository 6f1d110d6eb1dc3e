//! What becomes of a series: it is previewed, stored as a proposal, or applied.

use super::Workspace;
use super::origin::Origin;
use super::workspace::READ_ONLY_HINT;
use crate::base::error::{Error, Result};
use crate::formats::is_report;
use crate::series::{Series, Target};
use crate::transaction::{
    ApplyOptions, Checks, Id, Manifest, Placement, Proposal, Proposals, Session,
};

/// With neither flag set, a series becomes a proposal.
#[derive(Clone, Copy, Default)]
pub struct Action<'a> {
    pub dry_run: bool,
    pub apply: bool,
    pub flags: ApplyFlags<'a>,
}

#[derive(Clone, Copy, Default)]
pub struct ApplyFlags<'a> {
    pub no_commit: bool,
    pub allow_dirty: bool,
    /// Skips the repository's hooks.
    pub no_verify: bool,
    /// A shell command that has to pass on the result.
    pub verify: Option<&'a str>,
}

pub struct Delivery {
    pub series: Series,
    pub proposal: Option<Id>,
    pub run: Option<Manifest>,
}

/// What applying a series would meet on this tree. Apply itself has the last word.
pub enum Readiness {
    /// The series never commits.
    WorktreeOnly,
    Untracked,
    DirtyInside,
    DirtyOutside,
    Clean,
}

impl Workspace<'_> {
    /// For a series whose apply has nothing to write afterwards.
    pub fn deliver(&self, series: Series, action: Action<'_>) -> Result<Delivery> {
        let origin = match series.target {
            Target::Worktree => {
                Origin::Worktree { head: self.repository.head()?.map(|id| id.to_string()) }
            }
            Target::Commits => Origin::Other,
        };
        self.deliver_from(&origin, series, action)
    }

    pub fn deliver_from(
        &self,
        origin: &Origin,
        series: Series,
        action: Action<'_>,
    ) -> Result<Delivery> {
        if action.flags.verify.is_some() && !action.apply {
            return Err(
                Error::usage("`--verify` runs only when a series is applied").hint("add `--apply`")
            );
        }
        let mut delivery = Delivery { series, proposal: None, run: None };
        if action.dry_run {
            return Ok(delivery);
        }
        if delivery.series.is_empty() {
            let is_examination = matches!(origin, Origin::Examine { .. });
            let outcome =
                self.supersede_proposal((!is_examination).then_some(delivery.series.target));
            if outcome.is_err() && !Session::is_read_only(&self.repository) {
                outcome?;
            }
        } else if action.apply {
            self.mention_reviews(None);
            let options = self.apply_options(action.flags);
            delivery.run =
                Some(self.locked(|session| session.apply(&delivery.series, None, options))?);
            self.warn_of_old_ids(&delivery.series);
        } else if Session::is_read_only(&self.repository) {
            self.listener.warn(".git is read-only, so this repair is not stored");
            self.listener.hint(READ_ONLY_HINT);
        } else {
            delivery.proposal = Some(self.store_proposal(origin, &delivery.series)?);
        }
        Ok(delivery)
    }

    /// So that a bare `apply` does not take an older proposal, or one for this target, as the latest word.
    pub fn supersede_proposal(&self, target: Option<Target>) -> Result<()> {
        let Ok(latest) = Proposals::load(&self.repository)?.open(None) else { return Ok(()) };
        if latest.is_superseded
            || target.is_some_and(|target| target != latest.series.target)
            || Proposal::is_stale(&self.repository, &latest.series)
        {
            return Ok(());
        }
        self.locked(|session| session.supersede_proposal())
    }

    pub(super) fn store_proposal(&self, origin: &Origin, series: &Series) -> Result<Id> {
        self.locked(|session| session.propose(series, is_report, &origin.stored(), self.now))
    }

    pub(super) fn apply_options<'f>(&'f self, flags: ApplyFlags<'f>) -> ApplyOptions<'f> {
        ApplyOptions {
            no_commit: flags.no_commit,
            allow_dirty: flags.allow_dirty,
            checks: self.checks(flags.no_verify, flags.verify),
            now: self.now,
            is_report,
        }
    }

    pub fn checks<'c>(&'c self, no_verify: bool, verify: Option<&'c str>) -> Checks<'c> {
        Checks { run_hooks: !no_verify, verify, commit_prefix: &self.settings.commit_prefix }
    }

    pub fn readiness(&self, series: &Series) -> Readiness {
        if series.target == Target::Worktree {
            return Readiness::WorktreeOnly;
        }
        let placement = Placement::of(&self.repository, series).unwrap_or_default();
        if placement.committed.is_empty() {
            return Readiness::Untracked;
        }
        let dirt = placement.dirt(&self.repository, series, is_report).unwrap_or_default();
        if !dirt.inside.is_empty() {
            Readiness::DirtyInside
        } else if !dirt.outside.is_empty() {
            Readiness::DirtyOutside
        } else {
            Readiness::Clean
        }
    }
}
