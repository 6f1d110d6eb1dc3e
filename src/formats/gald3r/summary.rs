//! What there is to say about a gald3r board besides its findings.

use serde::Serialize;

use super::Board;
use super::layout::BACKLOG;
use super::project::links::NOT_LINKED;
use super::project::mcp;
use super::records::Ledger;
use super::rules::ecosystem::score::{self, Ecosystem};
use super::rules::{Context, penalties, triage};
use crate::base::words::{count, list};
use crate::formats::{BoardSummary, Counts, FormatBoard, Mode, Section};
use crate::model::Says;
use crate::model::Status;
use crate::rules::{AnyRule, Environment};

/// The keys that say where an archived or imported record came from.
const ORIGIN_KEYS: [&str; 5] =
    ["source_harvest", "adopted_from", "workspace_repos", "delegated_to", "source_quarantine"];

/// A board's JSON keys that only gald3r fills in.
#[derive(Default, Serialize)]
pub struct Keys {
    version: Option<String>,
    framework_version: Option<String>,
    /// At level 4.
    ecosystem: Option<Ecosystem>,
    inbox: Inbox,
    mcp: Option<mcp::Summary>,
    /// It stands among the counts.
    #[serde(skip)]
    pub subsystems: usize,
}

#[derive(Default, Serialize)]
struct Inbox {
    /// Whether the project is linked to others, even if its inbox cannot be read.
    active: bool,
    conflicts: Option<usize>,
    other_items: Option<usize>,
}

impl FormatBoard for Board {
    fn summary(&self, env: &Environment<'_>) -> BoardSummary {
        let context = Context { board: self, env };
        let mut summary = BoardSummary::of(self, env, penalties::penalties(&context));
        let fires = |rule: &dyn AnyRule| !rule.run(self, env).faults.is_empty();
        if fires(&triage::OUTDATED_VERSION) {
            summary.mode = Mode::Upgrade;
        } else if triage::STRUCTURAL.into_iter().any(|rule| fires(rule)) {
            summary.mode = Mode::Repair;
        }
        for (counts, ledger) in summary.counts.iter_mut().zip(self.ledgers()) {
            counts.planned = planned(ledger);
        }
        let archived = self.ledgers().into_iter().flat_map(|ledger| &ledger.archived);
        for (file, record) in summary.archive.iter_mut().zip(archived) {
            let Some(fields) = record.fields() else { continue };
            let values = ORIGIN_KEYS.map(|key| (key, fields.texts(key).join(", ")));
            file.origin = values.into_iter().filter(|(_, value)| !value.is_empty()).collect();
        }
        let keys = Keys::of(&context);
        summary.project = self
            .identity
            .as_ref()
            .ok()
            .and_then(|identity| identity.get("project_name"))
            .map(str::to_owned);
        summary.release = self.recorded_version().map(|version| match &self.framework_version {
            Some(installed) if *installed > version => format!("gald3r {version} → {installed}"),
            _ => format!("gald3r {version}"),
        });
        summary.facts = facts(self, &summary.counts, &keys);
        summary.is_read_only = self.is_marker_only();
        summary.sections.extend(keys.mcp.as_ref().map(mcp::Summary::section));
        summary.sections.extend(keys.ecosystem.as_ref().map(Ecosystem::section));
        summary.overview = Some((BACKLOG, open_tasks(&self.tasks)));
        BoardSummary { keys, keeps_reports: true, is_scored: true, ..summary }
    }
}

impl Keys {
    fn of(context @ Context { board, env }: &Context<'_>) -> Self {
        let is_blocked = env.honours_blocks && board.block.is_some();
        let config = mcp::Config::find(&board.snapshot, &board.layout.project, env.surroundings);
        let inbox = board.inbox.as_ref().ok();
        Self {
            version: board.recorded_version().as_ref().map(ToString::to_string),
            framework_version: board.framework_version.as_ref().map(ToString::to_string),
            ecosystem: (env.level >= 4 && !is_blocked).then(|| score::assess(context)),
            subsystems: board
                .subsystems
                .registry
                .as_ref()
                .map_or(0, |registry| registry.entries.len()),
            inbox: Inbox {
                active: board.inbox.as_ref().err().is_none_or(|reason| reason != NOT_LINKED),
                conflicts: inbox.map(|inbox| inbox.conflicts().count()),
                other_items: inbox.map(|inbox| inbox.items.len() - inbox.conflicts().count()),
            },
            mcp: config.ok().and_then(mcp::Summary::of),
        }
    }
}

fn facts(board: &Board, counts: &[Counts], keys: &Keys) -> Vec<String> {
    let mut facts = Vec::new();
    for &Counts { noun, files, rows, planned, archived } in counts {
        // Tasks are always counted, and the other kinds where there are any.
        if !facts.is_empty() && files + rows + archived == 0 {
            continue;
        }
        let mut parts = vec![count(files, "file"), count(rows, "row")];
        for (n, what) in [(planned, "without a file yet"), (archived, "archived")] {
            if n > 0 {
                parts.push(format!("{n} {what}"));
            }
        }
        facts.push(format!("{noun}s: {}", list(parts)));
    }
    if keys.subsystems > 0 {
        facts.push(count(keys.subsystems, "subsystem"));
    }
    if board.schemas.registry.is_ok() {
        let specs = board.subsystems.specs.iter().map(|spec| &spec.path);
        let paths = board.records().map(|record| &record.path).chain(specs);
        let covered = paths.filter_map(|path| board.schemas.registered(path)?.schema.as_ref());
        facts.push(format!("{} under a schema", count(covered.count(), "file")));
    }
    match keys.inbox.conflicts.zip(keys.inbox.other_items) {
        Some((conflicts, others)) => facts.push(format!(
            "inbox of linked projects: {}, {}",
            count(conflicts, "open conflict"),
            count(others, "other open item")
        )),
        None if keys.inbox.active => {
            facts.push("the inbox of linked projects cannot be read".into())
        }
        None => {}
    }
    if board.is_marker_only() {
        facts.push("marker only, so nothing is written".into());
    }
    if board.has_database() {
        facts.push("generated from gald3r.db, so tasks and bugs are not edited".into());
    }
    facts
}

/// The ids whose rows all say `[ ]`, and that have no file.
fn planned(ledger: &Ledger) -> usize {
    let unwritten = ledger.groups().filter(|group| group.records().len() == 0);
    unwritten.filter(|group| group.rows().all(|row| *row.says() == Says::NoFileYet)).count()
}

fn open_tasks(tasks: &Ledger) -> Section {
    let open = tasks.groups().filter(|group| !group.status().is_some_and(Status::is_finished));
    let described = open
        .filter(|group| group.records().len() > 0 || !tasks.retired.contains(group.id))
        .map(|group| {
            let field = |key| group.records().find_map(|record| record.text(key));
            let row_title = || Some(tasks.index.as_ref().ok()?.text(&group.rows().next()?.title));
            let without_status = if group.records().len() == 0 { "no file" } else { "unknown" };
            let (status, priority) =
                (field("status").unwrap_or(without_status), field("priority").unwrap_or_default());
            let title = field("title").or_else(row_title).unwrap_or_default();
            [group.id.as_str(), status, priority, title].map(str::to_owned).into()
        });
    Section {
        title: "Active Backlog".into(),
        columns: &["Task", "Status", "Priority", "Title"],
        rows: described.collect(),
        ..Section::default()
    }
}
