//! The health score: the share of completed tasks, less itemised penalties.
//!
//! It is read off the board itself, so skipping or waiving a rule never raises it.

use std::collections::HashSet;

use serde::Serialize;

use super::Context;
use super::triage::{has_expired, is_kept_waiting};
use crate::board::gald3r::platforms;
use crate::board::mcp::{self, RECOMMENDED_SERVERS};
use crate::board::{Board, Record, Status};
use crate::words::fold;

#[derive(Debug, Serialize)]
pub struct Health {
    pub score: usize,
    pub grade: &'static str,
    /// The percentage of `counted` tasks that are `completed`; 100 if there are none.
    pub base: usize,
    pub completed: usize,
    /// Tasks that are neither cancelled nor paused.
    pub counted: usize,
    pub penalties: Vec<Penalty>,
}

#[derive(Debug, Serialize)]
pub struct Penalty {
    pub reason: &'static str,
    pub points: usize,
    pub items: Vec<String>,
}

pub fn assess(context: &Context<'_>) -> Health {
    let statuses = context.board.tasks.holdings().map(|holding| holding.status());
    let counted: Vec<_> = statuses
        .filter(|status| !matches!(status, Some(Status::Cancelled | Status::Paused)))
        .collect();
    let completed = counted.iter().filter(|status| **status == Some(Status::Completed)).count();
    let base = (completed * 100 + counted.len() / 2).checked_div(counted.len()).unwrap_or(100);
    let penalties =
        if context.board.project_files.is_ok() { penalties(context) } else { Vec::new() };
    let score = base.saturating_sub(penalties.iter().map(|penalty| penalty.points).sum());
    Health { score, grade: grade(score), base, completed, counted: counted.len(), penalties }
}

pub fn grade(score: usize) -> &'static str {
    match score {
        80.. => "healthy",
        50.. => "degraded",
        _ => "critical",
    }
}

fn penalties(Context { board, around }: &Context<'_>) -> Vec<Penalty> {
    let each = |reason, points: usize, items: Vec<String>| Penalty {
        reason,
        points: points * items.len(),
        items,
    };
    let tasks = |is_hit: &dyn Fn(&Record) -> bool| {
        board
            .tasks
            .records
            .iter()
            .filter(|task| is_hit(task))
            .map(|task| task.subject().to_string())
            .collect()
    };
    let is_stale = |task: &Record| {
        task.status() == Some(Status::InProgress)
            && matches!(task.claim(), Some(Ok(claim)) if has_expired(&claim, around.now))
    };
    let is_waiting = |task: &Record| matches!(task.awaiting_since(&board.tasks.vocabulary), Some(Ok(since)) if is_kept_waiting(since, around.now));
    let conflicts =
        board.inbox.iter().flat_map(|inbox| inbox.conflicts()).map(|item| item.text.clone());
    let config =
        mcp::Config::find(&board.snapshot, &board.layout.project, around.home_mcp_config.as_ref());
    let surplus = config.iter().flat_map(|config| config.active().skip(RECOMMENDED_SERVERS));
    let elevated = config.iter().flat_map(|config| config.elevated());
    let platforms = platforms::read(board).into_iter().flatten();
    let overdue =
        platforms.filter(|platform| platform.is_overdue(around.now, around.crawl_max_age_days));
    let mut penalties = vec![
        each("expired claim", 5, tasks(&is_stale)),
        each("unverified for over 4 hours", 3, tasks(&is_waiting)),
        each("failed more than twice", 10, tasks(&|task| task.failures() > 2)),
        each("subsystem that never had a task", 15, idle_subsystems(board)),
        each("open inbox conflict", 20, conflicts.collect()),
        each("MCP server beyond the tenth", 3, surplus.map(|server| server.name.clone()).collect()),
        each("elevated MCP server", 1, elevated.map(|server| server.name.clone()).collect()),
        Penalty {
            reason: "overdue platform docs",
            points: 10,
            items: overdue.map(|platform| platform.name).collect(),
        },
    ];
    penalties.retain(|penalty| !penalty.items.is_empty());
    penalties
}

fn idle_subsystems(board: &Board) -> Vec<String> {
    let entries = board.subsystems.registry.as_ref().map_or(&[][..], |registry| &registry.entries);
    if entries.is_empty() {
        return Vec::new();
    }
    let tasks =
        board.tasks.records.iter().chain(board.tasks.archived.iter().map(|old| &old.record));
    let named: HashSet<_> = tasks.flat_map(Record::subsystems).collect();
    let mut worked_on: HashSet<_> = named.into_iter().map(fold).collect();
    for spec in &board.subsystems.specs {
        if spec.logs_a_task() || spec.keys().iter().any(|key| worked_on.contains(key)) {
            worked_on.extend(spec.keys());
        }
    }
    let idle = entries.iter().filter(|entry| !entry.keys.iter().any(|key| worked_on.contains(key)));
    idle.map(|entry| entry.name.clone()).collect()
}
