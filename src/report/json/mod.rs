//! The public JSON, in structs of its own so that no internal change can alter it.
//!
//! Keys are only ever added. `docs/json.md` lists them.

mod commands;

pub use commands::*;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::error::{Context, Result};
use crate::base::path::RepoPath;
use crate::engine::{Coverage, Standing, Verdict};
use crate::engine::{Delivery, Examination};
use crate::formats::{BoardSummary, Keys, Mode};
use crate::model::Location;
use crate::model::finding::{self, NotChecked, Remedy, Severity};
use crate::model::proof::Safety;
use crate::model::renumbering::{Leftover, Question, Renumbered};
use crate::rules::health::Health;
use crate::series::{Series, diff};
use crate::transaction::{Id, Manifest};

/// Every document starts with its schema's number.
#[derive(Serialize)]
pub struct Document<T> {
    schema: u32,
    #[serde(flatten)]
    body: T,
}

pub fn document<T>(body: T) -> Document<T> {
    Document { schema: 1, body }
}

/// For a file.
pub fn pretty(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value).context("cannot write JSON")? + "\n")
}

#[derive(Default, Serialize)]
pub struct Report<'a> {
    pub verdict: Option<Standing>,
    pub examined: Option<&'a Coverage>,
    pub boards: Vec<Board<'a>>,
    pub findings: Vec<Finding<'a>>,
    /// With `--since`, findings that could not be checked before, and do not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncovered: Option<Vec<Finding<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<Accepted<'a>>,
    pub not_checked: &'a [NotChecked],
    pub patches: Vec<Patch<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite_command: Option<&'a str>,
    pub proposal: Option<&'a Id>,
    pub run: Option<&'a Manifest>,
    /// After an apply, the findings that are left.
    pub remaining: Option<Vec<Finding<'a>>>,
    pub reports: &'a [RepoPath],
}

impl<'a> Report<'a> {
    pub fn of(examination: &'a Examination) -> Self {
        Self {
            verdict: examination.verdict.as_ref().map(Verdict::standing),
            examined: examination.verdict.as_ref().map(|verdict| &verdict.examined),
            boards: examination
                .standings()
                .map(|(board, standing)| Board::of(board, standing))
                .collect(),
            findings: findings(&examination.findings),
            accepted: accepted(examination),
            not_checked: &examination.not_checked,
            ..Self::default()
        }
    }

    pub fn with(self, delivery: &'a Delivery) -> Self {
        Self {
            patches: patches(&delivery.series),
            rewrite_command: delivery.series.rewrite_command.as_deref(),
            proposal: delivery.proposal.as_ref(),
            run: delivery.run.as_ref(),
            ..self
        }
    }
}

#[derive(Serialize)]
pub struct Board<'a> {
    format: &'static str,
    path: &'a RepoPath,
    verdict: Standing,
    mode: Mode,
    score: usize,
    counts: BTreeMap<String, usize>,
    project: Option<&'a str>,
    health: &'a Health,
    #[serde(flatten)]
    keys: &'a Keys,
    archive: Vec<Archived<'a>>,
}

#[derive(Serialize)]
struct Archived<'a> {
    kind: &'static str,
    id: &'a str,
    path: &'a RepoPath,
    origin: &'a BTreeMap<&'static str, String>,
}

impl<'a> Board<'a> {
    fn of(board: &'a BoardSummary, verdict: Standing) -> Self {
        let archive = board.archive.iter().map(|file| Archived {
            kind: file.subject.kind,
            id: &file.subject.id,
            path: &file.path,
            origin: &file.origin,
        });
        Self {
            format: board.id.format,
            path: &board.id.folder,
            verdict,
            mode: board.mode,
            score: board.health.score,
            counts: board.counts_by_key(),
            project: board.project.as_deref(),
            health: &board.health,
            keys: &board.keys,
            archive: archive.collect(),
        }
    }
}

#[derive(Serialize)]
struct Place<'a> {
    path: Option<&'a RepoPath>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
}

impl<'a> Place<'a> {
    fn of(Location { path, line, columns }: &'a Location) -> Self {
        Self {
            path: path.as_ref(),
            line: *line,
            column: columns.map(|columns| columns.start),
            end_line: columns.map(|columns| columns.end_line),
            end_column: columns.map(|columns| columns.end),
        }
    }
}

#[derive(Serialize)]
pub struct Finding<'a> {
    rule: &'static str,
    severity: Severity,
    kind: Option<&'static str>,
    id: Option<&'a str>,
    board: Option<&'a RepoPath>,
    #[serde(flatten)]
    place: Place<'a>,
    message: &'a str,
    fix: Option<Safety>,
    fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    handle: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    withheld: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    related: Vec<Place<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    schema_error: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    affected_fields: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    advice: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    renumbered: &'a [Renumbered],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    questions: &'a [Question],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    leftovers: &'a [Leftover],
}

#[derive(Serialize)]
pub struct Accepted<'a> {
    #[serde(flatten)]
    finding: Finding<'a>,
    reason: &'a str,
}

pub fn accepted(examination: &Examination) -> Vec<Accepted<'_>> {
    let all = findings(examination.accepted.iter().map(|one| &one.finding)).into_iter();
    all.zip(&examination.accepted)
        .map(|(finding, one)| Accepted { finding, reason: &one.reason })
        .collect()
}

pub fn findings<'a>(findings: impl IntoIterator<Item = &'a finding::Finding>) -> Vec<Finding<'a>> {
    let findings =
        findings.into_iter().map(|finding @ finding::Finding { rule, severity, fault, .. }| {
            Finding {
                rule: rule.name,
                severity: *severity,
                kind: fault.subject.as_ref().map(|subject| subject.kind),
                id: fault.subject.as_ref().map(|subject| subject.id.as_str()),
                board: finding.board.as_ref().map(|board| &board.folder),
                place: Place::of(&fault.location),
                message: &fault.message,
                fix: fault.offered_fix().map(|fix| fix.safety()),
                fingerprint: finding.fingerprint(),
                handle: super::findings::handle(finding),
                commit: finding.commit.as_deref(),
                withheld: if let Remedy::Withheld(reason) = &fault.remedy {
                    Some(reason)
                } else {
                    None
                },
                related: fault.related.iter().map(Place::of).collect(),
                schema_error: !fault.affected_fields.is_empty(),
                affected_fields: &fault.affected_fields,
                advice: &fault.advice,
                renumbered: &fault.renumbered,
                questions: &fault.questions,
                leftovers: &fault.leftovers,
            }
        });
    findings.collect()
}

#[derive(Serialize)]
pub struct Patch<'a> {
    rule: &'a str,
    subject: &'a str,
    files: Vec<&'a RepoPath>,
    diff: String,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    renumbered: &'a [Renumbered],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    leftovers: &'a [Leftover],
}

pub fn patches(series: &Series) -> Vec<Patch<'_>> {
    let patches = series.patches.iter().map(|patch| Patch {
        rule: &patch.rule,
        subject: &patch.subject,
        renumbered: &patch.renumbered,
        leftovers: &patch.leftovers,
        files: patch.changes.iter().map(|change| &change.path).collect(),
        diff: diff::lines(patch).into_iter().map(|(_, line)| line + "\n").collect(),
    });
    patches.collect()
}

/// For `--stat`.
pub fn without_diffs(document: &impl Serialize) -> Result<serde_json::Value> {
    fn strip(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::Object(object) => {
                object.remove("diff");
                object.values_mut().for_each(strip);
            }
            serde_json::Value::Array(array) => array.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(document).context("cannot write the output")?;
    strip(&mut value);
    Ok(value)
}
