//! Gives a companion's faults their severities, and previews or applies its series.

use crate::base::error::Result;
use crate::engine::settings::Settings;
use crate::engine::{Action, Delivery, Examination, Workspace};
use crate::model::finding::{Finding, Observations, RuleInfo, Severity};
use crate::series::Series;

/// The user's choice of rules.
pub struct Judge<'a> {
    /// Outside a repository there are none.
    pub settings: Option<&'a Settings>,
    pub only: &'a [&'static RuleInfo],
    pub skip: &'a [&'static RuleInfo],
}

pub struct Judgement {
    pub found: Examination,
    pub delivery: Option<Delivery>,
    /// After a run, the findings that had no fix.
    pub remaining: Option<Vec<Finding>>,
}

impl Judge<'_> {
    /// `None` for a rule that is left out.
    fn severity(&self, rule: &RuleInfo) -> Option<Severity> {
        if rule.is_in(self.skip) || !(self.only.is_empty() || rule.is_in(self.only)) {
            return None;
        }
        let set = self.settings.map_or(Some(rule.severity), |settings| settings.severity(rule));
        set.or(rule.is_in(self.only).then_some(rule.severity))
    }

    pub fn examination(&self, observations: Observations) -> Result<Examination> {
        self.settings.map_or(Ok(()), Settings::require_valid)?;
        Ok(Examination::of(observations, |rule| self.severity(rule)))
    }

    pub fn judge(
        &self,
        workspace: &Workspace<'_>,
        observations: Observations,
        repair: Option<(Series, Action<'_>)>,
    ) -> Result<Judgement> {
        let mut judgement =
            Judgement { found: self.examination(observations)?, delivery: None, remaining: None };
        let Some((mut series, action)) = repair else { return Ok(judgement) };
        let is_left_out = |name: &str| {
            super::rules().any(|rule| rule.name == name && self.severity(rule).is_none())
        };
        series.patches.retain(|patch| !is_left_out(&patch.rule));
        let delivery = workspace.deliver(series, action)?;
        if delivery.run.is_some() {
            let unfixed = judgement
                .found
                .findings
                .iter()
                .filter(|finding| finding.fault.offered_fix().is_none());
            judgement.remaining = Some(unfixed.cloned().collect());
        }
        judgement.delivery = Some(delivery);
        Ok(judgement)
    }
}
