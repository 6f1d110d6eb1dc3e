//! Examines the worktree, and then previews, proposes or applies the repair.

use super::accepted::Amendment;
use super::origin::Origin;
use super::{Action, Delivery, Examination, Request, Workspace};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::formats::is_report;
use crate::transaction::Dirt;

pub struct RepairOptions<'a> {
    pub action: Action<'a>,
    /// Overrides `medic.autoApply`.
    pub no_apply: bool,
    pub blame: bool,
    /// Whether to write the report files; by default, only with an apply.
    pub reports: Option<bool>,
    /// The findings to accept in the same series.
    pub amendment: Amendment,
}

pub struct Repair {
    pub found: Examination,
    pub delivery: Delivery,
    /// Whether the series was to be applied, even if it is empty.
    pub applies: bool,
    /// The examination after a run.
    pub after: Option<Examination>,
    pub reports: Vec<RepoPath>,
}

impl Repair {
    pub fn remaining(&self) -> &Examination {
        self.after.as_ref().unwrap_or(&self.found)
    }
}

impl Workspace<'_> {
    pub fn repair(&self, request: &Request<'_>, options: &RepairOptions<'_>) -> Result<Repair> {
        let action = options.action;
        self.settle(action.dry_run)?;
        let (mut found, mut series) = request.plan()?;
        if !options.amendment.reasons.is_empty() {
            request.amend_accepted(&options.amendment, &mut series)?;
        }
        let narrow = |examination: &mut Examination| {
            if !request.choices.paths.is_empty() {
                examination.narrow_to(&request.choices.paths);
            }
        };
        narrow(&mut found);
        if options.blame {
            request.blame(&mut found)?;
        }
        // Nothing is applied unasked on a dirty tree.
        let may_apply =
            self.settings.auto_apply && !options.no_apply && !action.dry_run && request.level == 1;
        let applies = action.apply
            || (may_apply && Dirt::find(&self.repository, &series.roots, is_report)?.is_empty());
        let delivery = self.deliver_from(
            &Origin::examine(request),
            series,
            Action { apply: applies, ..action },
        )?;
        let mut after = delivery.run.as_ref().and_then(|_| self.reexamine(request));
        after.iter_mut().for_each(narrow);
        let reports = if options.reports.unwrap_or(applies) {
            self.write_reports(
                &found,
                delivery.run.as_ref().zip(after.as_ref()),
                options.reports.is_some(),
            )
        } else {
            Vec::new()
        };
        Ok(Repair { found, delivery, applies, after, reports })
    }

    pub fn warn_of_inapplicable(&self, examination: &Examination) {
        for rule in &examination.inapplicable {
            self.listener.warn(&format!("`{rule}` does not apply to this kind of board"));
        }
    }

    /// After a run, which stands even if this fails.
    pub(super) fn reexamine(&self, request: &Request<'_>) -> Option<Examination> {
        let warn =
            |error| self.listener.warn(&format!("the board could not be examined again: {error}"));
        request.check().map_err(warn).ok()
    }
}
