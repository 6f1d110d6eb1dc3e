//! What there is to say about a board besides its findings. Holds no reference to the board.

use std::collections::BTreeMap;

use crate::board::gald3r::Layout;
use crate::board::gald3r::links::NOT_LINKED;
use crate::board::mcp::{self, Access, Server};
use crate::board::{Board, Format, Ledger, Says, Status};
use crate::finding::Subject;
use crate::path::RepoPath;
use crate::rules::health::{self, Health};
use crate::rules::{Context, Ecosystem, Mode};

/// The keys that say where an archived or imported record came from.
const ORIGIN_KEYS: [&str; 5] =
    ["source_harvest", "adopted_from", "workspace_repos", "delegated_to", "source_quarantine"];

pub struct BoardSummary {
    pub format: Format,
    pub layout: Layout,
    pub project: Option<String>,
    pub mode: Mode,
    pub version: Option<semver::Version>,
    pub framework_version: Option<semver::Version>,
    pub health: Health,
    /// At level 4.
    pub ecosystem: Option<Ecosystem>,
    /// For tasks, bugs and features.
    pub counts: [Counts; 3],
    pub subsystems: usize,
    /// Whether the project is linked to others, even if its inbox cannot be read.
    pub is_linked: bool,
    /// Open conflicts and other open items.
    pub inbox: Option<(usize, usize)>,
    pub mcp: Option<McpSummary>,
    /// How many files an installed schema covers.
    pub schema_files: Option<usize>,
    pub archive: Vec<ArchivedFile>,
    pub backlog: Vec<OpenTask>,
    pub is_marker_only: bool,
    pub is_generated: bool,
}

#[derive(Clone, Copy)]
pub struct Counts {
    pub noun: &'static str,
    pub files: usize,
    /// Each id counts once.
    pub rows: usize,
    /// `[ ]` rows, which have no file yet.
    pub planned: usize,
    pub archived: usize,
}

pub struct McpSummary {
    pub config: String,
    pub servers: Vec<Server>,
}

impl McpSummary {
    pub fn active(&self) -> usize {
        self.servers.iter().filter(|server| server.access != Access::Disabled).count()
    }

    pub fn elevated(&self) -> usize {
        self.servers.iter().filter(|server| server.access == Access::Elevated).count()
    }
}

pub struct ArchivedFile {
    pub subject: Subject,
    pub path: RepoPath,
    pub origin: BTreeMap<&'static str, String>,
}

pub struct OpenTask {
    pub id: String,
    pub status: String,
    pub priority: String,
    pub title: String,
}

impl BoardSummary {
    pub(super) fn of(context: &Context<'_>) -> Self {
        let board = context.board;
        let config = mcp::Config::find(
            &board.snapshot,
            &board.layout.project,
            context.around.home_mcp_config.as_ref(),
        );
        let has_schema = |path: &&RepoPath| {
            board.schemas.registered(path).is_some_and(|entry| entry.schema.is_some())
        };
        let validated = board
            .records()
            .map(|record| &record.path)
            .chain(board.subsystems.specs.iter().map(|spec| &spec.path));
        Self {
            format: board.format,
            layout: board.layout.clone(),
            project: board
                .identity
                .as_ref()
                .ok()
                .and_then(|identity| identity.get("project_name"))
                .map(str::to_owned)
                .or_else(|| board.config.as_ref()?.project.clone()),
            mode: Mode::of(context),
            version: board.recorded_version(),
            framework_version: board.framework_version.clone(),
            health: health::assess(context),
            ecosystem: None,
            counts: board.ledgers().map(counts),
            subsystems: board
                .subsystems
                .registry
                .as_ref()
                .map_or(0, |registry| registry.entries.len()),
            is_linked: board.inbox.as_ref().err().is_none_or(|reason| reason != NOT_LINKED),
            inbox: board.inbox.as_ref().ok().map(|inbox| {
                let conflicts = inbox.conflicts().count();
                (conflicts, inbox.items.len() - conflicts)
            }),
            mcp: board.project_files.clone().and(config).ok().and_then(|config| {
                Some(McpSummary { config: config.name().to_owned(), servers: config.servers.ok()? })
            }),
            schema_files: board
                .schemas
                .registry
                .is_ok()
                .then(|| validated.filter(has_schema).count()),
            archive: archive(board),
            backlog: backlog(&board.tasks),
            is_marker_only: board.is_marker_only(),
            is_generated: board.snapshot.exists(&board.layout.database()),
        }
    }
}

fn counts(ledger: &Ledger) -> Counts {
    let listed = || ledger.holdings().filter(|holding| holding.rows().next().is_some());
    let planned = listed().filter(|holding| {
        holding.records().len() == 0 && holding.rows().all(|row| *row.says() == Says::NoFileYet)
    });
    Counts {
        noun: ledger.kind.name(),
        files: ledger.records.len(),
        rows: listed().count(),
        planned: planned.count(),
        archived: ledger.archived.len(),
    }
}

fn archive(board: &Board) -> Vec<ArchivedFile> {
    let records =
        board.ledgers().into_iter().flat_map(|ledger| &ledger.archived).map(|old| &old.record);
    let files = records.map(|record| {
        let origin = ORIGIN_KEYS.map(|key| {
            (key, record.fields().map(|fields| fields.texts(key).join(", ")).unwrap_or_default())
        });
        let origin = origin.into_iter().filter(|(_, value)| !value.is_empty()).collect();
        ArchivedFile { subject: record.subject(), path: record.path.clone(), origin }
    });
    files.collect()
}

fn backlog(tasks: &Ledger) -> Vec<OpenTask> {
    let open =
        tasks.holdings().filter(|holding| !holding.status().is_some_and(Status::is_finished));
    let described = open
        .filter(|holding| holding.records().len() > 0 || !tasks.retired.contains(holding.id))
        .map(|holding| {
            let field = |key| holding.records().find_map(|record| record.text(key));
            let row_title = || Some(tasks.index.as_ref().ok()?.text(&holding.rows().next()?.title));
            let without_status = if holding.records().len() == 0 { "no file" } else { "unknown" };
            OpenTask {
                id: holding.id.to_string(),
                status: field("status").unwrap_or(without_status).to_owned(),
                priority: field("priority").unwrap_or_default().to_owned(),
                title: field("title").or_else(row_title).unwrap_or_default().to_owned(),
            }
        });
    described.collect()
}
