//! What the companions share: choosing rules, and showing findings beside a series.

use clap::Args;
use serde::Serialize;

use super::args::{Action, FailOn, parse_rule_name};
use super::examine::Delivery;
use super::origin::Origin;
use super::{App, Verdict};
use crate::config::Settings;
use crate::error::Result;
use crate::finding::{Observations, RuleInfo, Severity};
use crate::report::{Page, findings, json, markdown};
use crate::run::Examination;
use crate::series::Series;

#[derive(Args, Default)]
pub struct Judging {
    /// Report only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = parse_rule_name)]
    only: Vec<&'static RuleInfo>,
    /// Leave out these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = parse_rule_name)]
    skip: Vec<&'static RuleInfo>,
    /// The lightest finding that gives exit status 1 [default: error]
    #[arg(long, value_enum, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
}

impl Judging {
    fn severity(&self, settings: Option<&Settings>, rule: &RuleInfo) -> Option<Severity> {
        let is_in = |rules: &[&RuleInfo]| rules.iter().any(|listed| listed.name == rule.name);
        let is_wanted = !is_in(&self.skip) && (self.only.is_empty() || is_in(&self.only));
        settings
            .map_or(Some(rule.severity), |settings| settings.severity(rule))
            .or(is_in(&self.only).then_some(rule.severity))
            .filter(|_| is_wanted)
    }

    /// Outside a repository there are no settings.
    pub fn examination(
        &self,
        settings: Option<&Settings>,
        observations: Observations,
    ) -> Result<Examination> {
        settings.map_or(Ok(()), Settings::require_valid)?;
        Ok(Examination::of(observations, |rule| self.severity(settings, rule)))
    }

    pub fn verdict(&self, settings: Option<&Settings>, found: &Examination) -> Verdict {
        let usual = settings.map_or(Some(Severity::Error), |settings| settings.fail_on);
        if found.fails(self.fail_on.map_or(usual, FailOn::severity)) {
            Verdict::Findings
        } else {
            Verdict::Pass
        }
    }

    /// Prints what `header` writes, the findings and the series. JSON gets the keys of `facts` too.
    pub fn report(
        &self,
        app: &App<'_>,
        (observations, repair): (Observations, Option<(Series, &Action)>),
        facts: &impl Serialize,
        header: impl FnOnce(&mut Page),
    ) -> Result<Verdict> {
        let settings = Some(&app.settings);
        let mut found = self.examination(settings, observations)?;
        let repair = repair.map(|(mut series, action)| {
            series.patches.retain(|patch| {
                crate::catalogue::find(&patch.rule)
                    .is_none_or(|rule| self.severity(settings, rule).is_some())
            });
            (series, action)
        });
        let delivery = repair
            .as_ref()
            .map(|(series, action)| Delivery::of(app, series, action, action.apply, &Origin::Other))
            .transpose()?;
        let is_applied = delivery.as_ref().is_some_and(|delivery| delivery.run.is_some());
        let remaining: Vec<_> = found
            .findings
            .iter()
            .filter(|finding| !is_applied || finding.fault.offered_fix().is_none())
            .cloned()
            .collect();
        let body = || {
            let report = json::Report {
                remaining: is_applied.then(|| json::findings(&remaining)),
                ..json::Report::of(&found)
            };
            json::Beside {
                facts,
                report: delivery.iter().fold(report, |report, delivery| delivery.json(report)),
            }
        };
        let page = || {
            markdown::report(&found, None, app.now)
                + &repair.as_ref().map(|(series, _)| markdown::series(series)).unwrap_or_default()
        };
        app.console.findings((&found, &[]), page, body, |page| {
            if !app.console.is_quiet() {
                header(page);
            }
            findings::examination(page, &found, app.console.detail);
            delivery.iter().for_each(|delivery| delivery.text(page, ""));
        })?;
        delivery.iter().zip(&repair).for_each(|(delivery, (_, action))| delivery.hint(app, action));
        found.findings = remaining;
        Ok(self.verdict(settings, &found))
    }
}

/// For a series that comes without findings.
pub fn propose(app: &App<'_>, series: &Series, action: &Action, if_empty: &str) -> Result<()> {
    let delivery = Delivery::of(app, series, action, action.apply, &Origin::Other)?;
    app.console.result(
        || json::Delivered::from(delivery.json(json::Report::default())),
        |page| delivery.text(page, if_empty),
    )?;
    delivery.hint(app, action);
    Ok(())
}
