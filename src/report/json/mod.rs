//! The public JSON, in structs of its own so that no internal change can alter it.
//!
//! Keys are only ever added. `docs/json.md` lists them.

mod commands;

pub use commands::*;

use std::collections::BTreeMap;

use serde::Serialize;

use super::findings::server_rows;
use crate::board::Format;
use crate::board::mcp::Access;
use crate::error::{Context, Result};
use crate::finding::{self, Location, NotChecked, Remedy, Safety, Severity};
use crate::path::RepoPath;
use crate::rules::health::Health;
use crate::rules::{Ecosystem, Mode};
use crate::run::{BoardSummary, Examination};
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
