//! One examination from start to end: load, check, plan. Never prints.

mod case;
mod init;
mod load;
pub mod reports;
mod summary;

use chrono::{DateTime, Utc};
pub use init::init;
pub use summary::{BoardSummary, Counts, McpSummary};

use self::case::Case;
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::finding::{Finding, NotChecked, RuleInfo, Safety, Severity};
use crate::git::Repository;
use crate::path::RepoPath;
use crate::rules::{Rule, Side};
use crate::series::{self, Series};

const HIGHEST_LEVEL: u8 = 1;

#[derive(Debug, Clone)]
pub enum Source {
    Worktree,
    Index,
    Revision(String),
}

pub struct Request<'a> {
    pub repository: &'a Repository,
    pub settings: &'a Settings,
    pub source: Source,
    pub level: u8,
    pub board: Option<RepoPath>,
    pub now: DateTime<Utc>,
    pub only: Vec<&'static Rule>,
    pub skip: Vec<&'static Rule>,
    /// The rules whose `review` fixes are wanted too.
    pub fix: Vec<&'static Rule>,
    pub prefer: Option<Side>,
}

pub struct Examination {
    pub level: u8,
    pub boards: Vec<BoardSummary>,
    /// Heaviest first, then by rule.
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
}

impl Examination {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Whether some finding, of `rule` if one is given, offers such a fix.
    pub fn has_fix(&self, rule: Option<&str>, safety: Safety) -> bool {
        let findings = self
            .findings
            .iter()
            .filter(|finding| rule.is_none_or(|rule| rule == finding.rule.name));
        findings.filter_map(|finding| finding.fault.offered_fix()).any(|fix| fix.safety == safety)
    }

    pub fn fails(&self, threshold: Option<Severity>) -> bool {
        threshold.is_some_and(|threshold| {
            self.findings.iter().any(|finding| finding.severity >= threshold)
        })
    }
}

impl Request<'_> {
    pub fn check(&self) -> Result<Examination> {
        self.validate()?;
        load::with_case(self, |case| Ok(case.require_boards()?.examine()))
    }

    pub fn plan(&self) -> Result<(Examination, Series)> {
        self.validate()?;
        load::with_case(self, |case| {
            let case = case.require_boards()?;
            let mut examination = case.examine();
            let rules: Vec<_> = crate::rules::ALL
                .iter()
                .map(|rule| &rule.info)
                .filter(|rule| self.severity(rule).is_some())
                .collect();
            let roots = case.roots();
            let plan = series::plan::<Case<'_>>(case, &rules, roots)?;
            plan.revise_offers(&mut examination.findings);
            tracing::info!(patches = plan.series.patches.len(), "planned the series");
            Ok((examination, plan.series))
        })
    }

    /// `None` for a rule that is left out.
    fn severity(&self, rule: &RuleInfo) -> Option<Severity> {
        let is_in = |rules: &[&Rule]| rules.iter().any(|listed| listed.info.name == rule.name);
        if is_in(&self.skip) || !(self.only.is_empty() || is_in(&self.only)) {
            return None;
        }
        // Naming a rule on the command line outranks a setting that turns it off.
        self.settings
            .severity(rule)
            .or((is_in(&self.only) || is_in(&self.fix)).then_some(rule.severity))
    }

    /// Neither a wrong setting nor a level that does not run may look like a pass.
    fn validate(&self) -> Result<()> {
        self.settings.invalid.clone().map_or(Ok(()), Err)?;
        if self.level <= HIGHEST_LEVEL {
            return Ok(());
        }
        Err(Error::new(format!("this release has no level {} checks", self.level))
            .hint("`--level 1` runs all that it has"))
    }
}
