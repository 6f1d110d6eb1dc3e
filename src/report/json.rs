//! The public JSON, in structs of its own so that no internal change can alter it.
//!
//! Keys are only ever added. `docs/json.md` lists them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::catalogue::fix_name;
use super::findings::server_rows;
use crate::board::Format;
use crate::board::mcp::Access;
use crate::curate::Survey;
use crate::error::{Context, Result};
use crate::finding::{self, Location, NotChecked, Remedy, RuleInfo, Safety, Severity};
use crate::install::Effect;
use crate::path::RepoPath;
use crate::publish::Movement;
use crate::rules::health::Health;
use crate::rules::{Ecosystem, Mode};
use crate::run::{BoardSummary, Examination};
use crate::series::{Move, Series, diff};
use crate::transaction::{Id, Manifest};
use crate::{gate, heal};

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
    pub boards: Vec<Board<'a>>,
    pub findings: Vec<Finding<'a>>,
    /// With `--since`, findings that could not be checked before, and do not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncovered: Option<Vec<Finding<'a>>>,
    pub not_checked: &'a [NotChecked],
    pub patches: Vec<Patch<'a>>,
    pub proposal: Option<&'a Id>,
    pub run: Option<&'a Manifest>,
    /// After an apply, the findings that are left.
    pub remaining: Option<Vec<Finding<'a>>>,
    pub reports: &'a [RepoPath],
}

impl<'a> Report<'a> {
    pub fn of(examination: &'a Examination) -> Self {
        Self {
            boards: examination.boards.iter().map(Board::of).collect(),
            findings: findings(&examination.findings),
            not_checked: &examination.not_checked,
            ..Self::default()
        }
    }
}

#[derive(Serialize)]
pub struct Board<'a> {
    format: Format,
    path: &'a RepoPath,
    mode: Mode,
    score: usize,
    counts: BTreeMap<String, usize>,
    project: Option<&'a str>,
    version: Option<String>,
    framework_version: Option<String>,
    health: &'a Health,
    ecosystem: Option<&'a Ecosystem>,
    inbox: Inbox,
    mcp: Option<Mcp<'a>>,
    archive: Vec<Archived<'a>>,
}

#[derive(Serialize)]
struct Inbox {
    active: bool,
    conflicts: Option<usize>,
    other_items: Option<usize>,
}

#[derive(Serialize)]
struct Mcp<'a> {
    config: &'a str,
    active: usize,
    elevated: usize,
    servers: Vec<Server<'a>>,
}

#[derive(Serialize)]
struct Server<'a> {
    name: &'a str,
    access: Access,
    tools: Option<usize>,
    advice: String,
}

#[derive(Serialize)]
struct Archived<'a> {
    kind: &'static str,
    id: &'a str,
    path: &'a RepoPath,
    origin: &'a BTreeMap<&'static str, String>,
}

impl<'a> Board<'a> {
    fn of(board: &'a BoardSummary) -> Self {
        let counts = board.counts.iter().flat_map(|counts| {
            let noun = counts.noun;
            [
                (format!("{noun}s"), counts.files),
                (format!("{noun}_rows"), counts.rows),
                (format!("planned_{noun}s"), counts.planned),
                (format!("archived_{noun}s"), counts.archived),
            ]
        });
        let mcp = board.mcp.as_ref().map(|mcp| {
            let servers = mcp.servers.iter().zip(server_rows(mcp));
            let servers = servers.map(|(server, [.., advice])| Server {
                name: &server.name,
                access: server.access,
                tools: server.tools,
                advice,
            });
            Mcp {
                config: &mcp.config,
                active: mcp.active(),
                elevated: mcp.elevated(),
                servers: servers.collect(),
            }
        });
        let archive = board.archive.iter().map(|file| Archived {
            kind: file.subject.kind,
            id: &file.subject.id,
            path: &file.path,
            origin: &file.origin,
        });
        Self {
            format: board.format,
            path: &board.layout.folder,
            mode: board.mode,
            score: board.health.score,
            counts: counts.chain([("subsystems".into(), board.subsystems)]).collect(),
            project: board.project.as_deref(),
            version: board.version.as_ref().map(ToString::to_string),
            framework_version: board.framework_version.as_ref().map(ToString::to_string),
            health: &board.health,
            ecosystem: board.ecosystem.as_ref(),
            inbox: Inbox {
                active: board.is_linked,
                conflicts: board.inbox.map(|open| open.0),
                other_items: board.inbox.map(|open| open.1),
            },
            mcp,
            archive: archive.collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Finding<'a> {
    rule: &'static str,
    severity: Severity,
    kind: Option<&'static str>,
    id: Option<&'a str>,
    path: Option<&'a RepoPath>,
    line: Option<usize>,
    message: &'a str,
    fix: Option<Safety>,
    fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    withheld: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    related: &'a [Location],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    schema_error: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    affected_fields: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    advice: &'a [String],
}

pub fn findings(findings: &[finding::Finding]) -> Vec<Finding<'_>> {
    let findings =
        findings.iter().map(|finding @ finding::Finding { rule, severity, fault, .. }| Finding {
            rule: rule.name,
            severity: *severity,
            kind: fault.subject.as_ref().map(|subject| subject.kind),
            id: fault.subject.as_ref().map(|subject| subject.id.as_str()),
            path: fault.location.path.as_ref(),
            line: fault.location.line,
            message: &fault.message,
            fix: fault.offered_fix().map(|fix| fix.safety),
            fingerprint: finding.fingerprint(),
            commit: finding.commit.as_deref(),
            withheld: if let Remedy::Withheld(reason) = &fault.remedy {
                Some(reason)
            } else {
                None
            },
            related: &fault.related,
            schema_error: !fault.affected_fields.is_empty(),
            affected_fields: &fault.affected_fields,
            advice: &fault.advice,
        });
    findings.collect()
}

#[derive(Serialize)]
pub struct Patch<'a> {
    rule: &'a str,
    subject: &'a str,
    files: Vec<&'a RepoPath>,
    diff: String,
}

pub fn patches(series: &Series) -> Vec<Patch<'_>> {
    let patches = series.patches.iter().map(|patch| Patch {
        rule: &patch.rule,
        subject: &patch.subject,
        files: patch.changes.iter().map(|change| &change.path).collect(),
        diff: diff::lines(patch).into_iter().map(|(_, line)| line + "\n").collect(),
    });
    patches.collect()
}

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
pub struct Healed<'a> {
    pub mode: &'static str,
    pub heal: &'static str,
    pub root: PathBuf,
    pub results: &'a [heal::Report],
    #[serde(flatten)]
    pub series: Delivered<'a>,
}

#[derive(Serialize)]
pub struct Delivered<'a> {
    patches: Vec<Patch<'a>>,
    proposal: Option<&'a Id>,
    run: Option<&'a Manifest>,
}

impl<'a> From<Report<'a>> for Delivered<'a> {
    fn from(Report { patches, proposal, run, .. }: Report<'a>) -> Self {
        Self { patches, proposal, run }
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
pub struct Surveyed<'a> {
    #[serde(flatten)]
    pub survey: &'a Survey,
    pub reports: &'a [RepoPath],
}

#[derive(Serialize)]
pub struct Moves<'a> {
    pub moves: Vec<&'a Move>,
    pub unpatched: &'a [RepoPath],
}

#[derive(Serialize)]
pub struct CurationManifest<'a> {
    #[serde(rename = "schemaVersion")]
    schema_version: u32,
    applied: DateTime<Utc>,
    source_proposal: &'a str,
    moves: &'a [Move],
    /// The run's ref, which holds each file as it was.
    backup_directory: String,
    patched_files: Vec<&'a RepoPath>,
}

impl<'a> CurationManifest<'a> {
    pub fn of(run: &'a Manifest, source_proposal: &'a str) -> Self {
        let is_only_moved = |path: &RepoPath, after| {
            let source = run.moves.iter().find(|step| step.to == *path).map(|step| &step.from);
            run.files.iter().any(|file| Some(&file.path) == source && &file.before == after)
        };
        let patched = run
            .files
            .iter()
            .filter(|file| file.after.is_some() && !is_only_moved(&file.path, &file.after));
        Self {
            schema_version: 1,
            applied: run.time,
            source_proposal,
            moves: &run.moves,
            backup_directory: run.ref_name(),
            patched_files: patched.map(|file| &file.path).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Installed<'a> {
    pub files: &'a [Effect],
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
    severity: &'static str,
    fix: Option<&'static str>,
    summary: &'static str,
    explanation: &'static str,
    example: &'static str,
}

pub fn rule(rule: &RuleInfo, severity: Option<Severity>) -> Rule {
    let RuleInfo { name, check, level, summary, explanation, example, .. } = *rule;
    Rule {
        name,
        level,
        check,
        severity: severity.map_or("off", Severity::name),
        fix: fix_name(rule),
        summary,
        explanation,
        example,
    }
}
