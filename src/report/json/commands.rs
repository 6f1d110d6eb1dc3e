//! The JSON of the commands that do not examine a board.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{Finding, Patch, Report, findings, patches};
use crate::base::path::RepoPath;
use crate::engine::{Delivery, Publication, gate};
use crate::model::finding::{RuleInfo, Severity};
use crate::report::catalogue::{fix_name, patch_explanation};
use crate::report::names::PatchName;
use crate::transaction::publish::Movement;
use crate::transaction::{Id, Manifest};

#[derive(Serialize)]
pub struct Rulings<'a> {
    rulings: Vec<Ruling<'a>>,
}

#[derive(Serialize)]
struct Ruling<'a> {
    #[serde(rename = "ref")]
    name: Option<&'a str>,
    rejected: bool,
    findings: Vec<Finding<'a>>,
    uncovered: Vec<Finding<'a>>,
    notices: &'a [String],
}

pub fn rulings(rulings: &[gate::Ruling]) -> Rulings<'_> {
    let rulings = rulings.iter().map(|gate::Ruling { name, comparison, blocks }| Ruling {
        name: name.as_deref(),
        rejected: *blocks,
        findings: findings(&comparison.examination.findings),
        uncovered: findings(&comparison.uncovered),
        notices: &comparison.notices,
    });
    Rulings { rulings: rulings.collect() }
}

#[derive(Serialize)]
pub struct Shown<'a> {
    pub proposal: &'a Id,
    pub time: DateTime<Utc>,
    pub patches: Vec<Patch<'a>>,
}

#[derive(Serialize)]
pub struct Reviewed<'a> {
    pub proposal: &'a Id,
    pub worktree: &'a Path,
    pub base: &'a str,
}

#[derive(Default, Serialize)]
pub struct Published<'a> {
    pub proposal: Option<&'a Id>,
    pub patches: Vec<Patch<'a>>,
    pub branch: Option<Moved<'a>>,
    pub commit: Option<String>,
    pub remote: Option<Moved<'a>>,
    pub pull_request: Option<PullRequest<'a>>,
    pub files: &'a [PathBuf],
}

impl<'a> Published<'a> {
    pub fn of(publication: &'a Publication) -> Self {
        let moved = |(action, name): &'a (Movement, String)| Moved { name, action: *action };
        Self {
            proposal: Some(&publication.proposal),
            patches: patches(&publication.series),
            branch: Some(moved(&publication.branch)),
            commit: Some(publication.commit.to_string()),
            remote: publication.remote.as_ref().map(moved),
            pull_request: publication
                .pull_request
                .as_ref()
                .map(|(action, url)| PullRequest { url, action: *action }),
            files: &publication.files,
        }
    }
}

#[derive(Serialize)]
pub struct Moved<'a> {
    pub name: &'a str,
    pub action: Movement,
}

#[derive(Serialize)]
pub struct PullRequest<'a> {
    pub url: &'a str,
    pub action: Movement,
}

#[derive(Serialize)]
pub struct Delivered<'a> {
    patches: Vec<Patch<'a>>,
    proposal: Option<&'a Id>,
    run: Option<&'a Manifest>,
}

impl<'a> Delivered<'a> {
    pub fn of(Delivery { series, proposal, run }: &'a Delivery) -> Self {
        Self { patches: patches(series), proposal: proposal.as_ref(), run: run.as_ref() }
    }
}

/// A companion's own facts beside its findings.
#[derive(Serialize)]
pub struct Beside<'a, T> {
    #[serde(flatten)]
    pub facts: &'a T,
    #[serde(flatten)]
    pub report: Report<'a>,
}

/// A command's own plan beside what became of its series.
#[derive(Serialize)]
pub struct Planned<'a, T> {
    #[serde(flatten)]
    pub plan: &'a T,
    #[serde(flatten)]
    pub series: Delivered<'a>,
    pub reports: &'a [RepoPath],
}

#[derive(Serialize)]
pub struct Dropped<'a> {
    pub dropped: &'a Id,
}

#[derive(Serialize)]
pub struct Applied<'a> {
    pub run: &'a Manifest,
    pub reports: &'a [RepoPath],
}

#[derive(Serialize)]
pub struct Log<'a> {
    pub runs: Vec<LoggedRun<'a>>,
}

#[derive(Serialize)]
pub struct LoggedRun<'a> {
    #[serde(flatten)]
    pub manifest: &'a Manifest,
    pub undone_by: Option<&'a Id>,
}

#[derive(Serialize)]
pub struct Catalogue {
    pub rules: Vec<Rule>,
}

#[derive(Serialize)]
pub struct Rule {
    name: &'static str,
    level: u8,
    check: &'static str,
    severity: Option<&'static str>,
    fix: Option<&'static str>,
    summary: &'static str,
    explanation: String,
    example: String,
}

pub fn rule(rule: &RuleInfo, severity: Option<Severity>) -> Rule {
    let RuleInfo { name, check, level, summary, explanation, example, .. } = *rule;
    Rule {
        name,
        level,
        check,
        severity: Some(severity.map_or("off", Severity::name)),
        fix: fix_name(rule),
        summary,
        explanation: explanation.into(),
        example: example.into(),
    }
}

/// With the keys of a rule, and no severity.
pub fn patch_name(patch: &PatchName) -> Rule {
    Rule {
        name: patch.name,
        level: 0,
        check: patch.command.split(' ').next().unwrap_or_default(),
        severity: None,
        fix: None,
        summary: patch.summary,
        explanation: patch_explanation(patch),
        example: format!("git medic {}", patch.command),
    }
}
