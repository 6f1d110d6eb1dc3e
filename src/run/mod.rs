//! One examination from start to end: load, check, plan. Never prints.

mod blame;
mod case;
mod compare;
mod init;
mod load;
pub mod reports;
mod summary;
mod visits;

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, Utc};
pub use compare::Comparison;
pub use init::init;
pub use summary::{BoardSummary, Counts, McpSummary};

use self::case::Case;
use crate::board::Board;
use crate::board::gald3r::harness;
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::finding::{
    BlindSpot, Fault, Finding, NotChecked, Observations, RuleInfo, Safety, Severity,
};
use crate::git::Repository;

use crate::path::RepoPath;

use crate::rules::{Rule, Side};
use crate::series::{self, Series};
use crate::snapshot::Blobs;

#[derive(Debug, Clone)]
pub enum Source {
    Worktree,
    Index,
    Revision(String),
}

#[derive(Clone)]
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
    pub blobs: Blobs,
    pub keep: Vec<RepoPath>,
    pub occasion: Occasion,
    pub platform: Option<String>,
    /// Files beside the board that the snapshot is to hold as well.
    pub also_reads: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Examination,
    /// Judges a change, so the inbox gate is ignored: a conflict must not switch level 2 off.
    Comparison,
    /// A comparison that also leaves out the rules that need the clock.
    Hook,
}

pub struct Examination {
    pub level: u8,
    pub boards: Vec<BoardSummary>,
    /// Heaviest first, then by rule.
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
    /// By rule.
    blind_spots: HashSet<(&'static str, BlindSpot)>,
}

impl Examination {
    /// A companion's findings. `severity` is `None` for a rule that is left out.
    pub fn of(
        observations: Observations,
        severity: impl Fn(&RuleInfo) -> Option<Severity>,
    ) -> Self {
        let weighed = observations
            .faults
            .into_iter()
            .filter_map(|(rule, fault)| Some((rule, severity(rule)?, fault)));
        let (boards, blind_spots) = Default::default();
        Self {
            level: 0,
            boards,
            findings: ranked(weighed),
            not_checked: observations.not_checked,
            blind_spots,
        }
    }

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
        self.settings.require_valid()?;
        load::with_case(self, |case| Ok(case.require_boards()?.examine()))
    }

    pub fn plan(&self) -> Result<(Examination, Series)> {
        self.settings.require_valid()?;
        load::with_case(self, |case| {
            let case = case.require_boards()?;
            let mut examination = case.examine();
            self.require_contested(&examination)?;
            let rules: Vec<_> = crate::rules::all()
                .map(|rule| &rule.info)
                .filter(|rule| self.reaches(rule) && self.severity(rule).is_some())
                .collect();
            crate::progress::step("Planning the repair");
            let roots = case.roots();
            let mut skills: Vec<_> = case
                .boards
                .iter()
                .flat_map(|board| harness::skill_folders(&board.layout.project))
                .collect();
            let mut plan = series::plan::<Case<'_>>(case, &rules, roots)?;
            // Only a folder that is written to has to be clean.
            skills.retain(|folder| {
                !plan.series.roots.contains(folder) && plan.series.touches(folder)
            });
            skills.dedup();
            plan.series.roots.extend(skills);
            plan.revise_offers(&mut examination.findings);
            tracing::info!(patches = plan.series.patches.len(), "planned the series");
            Ok((examination, plan.series))
        })
    }

    /// For the commands that work on one board: the first.
    pub fn with_board<T>(&self, work: impl FnOnce(&Board) -> Result<T>) -> Result<T> {
        self.settings.require_valid()?;
        load::with_case(self, |case| work(&case.require_boards()?.boards[0]))
    }

    /// Likewise for those that work on a project's files, which only some formats have.
    pub fn with_project<T>(&self, work: impl FnOnce(&Board) -> Result<T>) -> Result<T> {
        self.with_board(|board| {
            board
                .project_files
                .clone()
                .map_err(|reason| Error::new(format!("there is nothing to work on: {reason}")))?;
            work(board)
        })
    }

    /// The folders and files that an examination reads.
    pub fn scope(&self) -> Vec<RepoPath> {
        load::scope_roots(self, &load::candidates(self))
    }

    fn named_board(&self) -> Option<&RepoPath> {
        self.board.as_ref().or(self.settings.board.as_ref())
    }

    /// Whether the rule is part of this kind of examination at all.
    fn reaches(&self, rule: &RuleInfo) -> bool {
        (rule.level <= self.level || is_in(rule, &self.only))
            && !(self.occasion == Occasion::Hook && is_in(rule, &crate::rules::CLOCKED))
    }

    /// `None` for a rule that is left out.
    fn severity(&self, rule: &RuleInfo) -> Option<Severity> {
        if is_in(rule, &self.skip) || !(self.only.is_empty() || is_in(rule, &self.only)) {
            return None;
        }
        // Naming a rule on the command line outranks a setting that turns it off.
        self.settings
            .severity(rule)
            .or((is_in(rule, &self.only) || is_in(rule, &self.fix)).then_some(rule.severity))
    }

    /// For an earlier commit, which matters only to the rules that have found something.
    fn narrowed_to(&self, findings: &[Finding]) -> Self {
        let mut only: Vec<_> =
            findings.iter().filter_map(|finding| crate::rules::find(finding.rule.name)).collect();
        only.dedup_by_key(|rule| rule.info.name);
        Self { only, ..self.clone() }
    }

    /// A mistyped `--keep` must not leave the choice to history.
    fn require_contested(&self, examination: &Examination) -> Result<()> {
        let duplicates =
            || examination.findings.iter().filter(|finding| finding.rule.name == "duplicate-id");
        let kept = |finding: &Finding| {
            self.keep
                .iter()
                .filter(|path| finding.fault.sources().any(|source| source == *path))
                .count()
        };
        if duplicates().map(kept).any(|n| n > 1) {
            return Err(Error::new("`--keep` names two holders of one id"));
        }
        let stray = self.keep.iter().find(|path| {
            !duplicates().any(|finding| finding.fault.sources().any(|source| source == *path))
        });
        stray.map_or(Ok(()), |path| {
            Err(Error::new(format!("`--keep` names {path}, which holds no duplicated id")))
        })
    }
}

/// Heaviest first, then by rule.
fn ranked(faults: impl Iterator<Item = (&'static RuleInfo, Severity, Fault)>) -> Vec<Finding> {
    let mut occurrences = HashMap::<_, usize>::new();
    let findings = faults.map(|(rule, severity, fault)| {
        let occurrence =
            *occurrences.entry((rule.name, fault.identity())).and_modify(|n| *n += 1).or_default();
        Finding { rule, severity, fault, occurrence, commit: None }
    });
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.rule.name));
    findings
}

fn is_in(rule: &RuleInfo, rules: &[&Rule]) -> bool {
    rules.iter().any(|listed| listed.info.name == rule.name)
}
