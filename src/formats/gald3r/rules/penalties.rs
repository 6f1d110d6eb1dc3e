//! What gald3r's medic skill takes off the health score.

use std::collections::HashSet;

use super::Context;
use super::triage::{has_expired, is_kept_waiting};
use crate::base::words::fold;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::CRAWL_MAX_AGE;
use crate::formats::gald3r::project::mcp::{self, RECOMMENDED_SERVERS};
use crate::formats::gald3r::project::platforms;
use crate::formats::gald3r::records::Record;
use crate::model::Status;
use crate::rules::health::Penalty;

pub fn penalties(Context { board, env }: &Context<'_>) -> Vec<Penalty> {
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
            && matches!(task.claim(), Some(Ok(claim)) if has_expired(&claim, env.now))
    };
    let is_waiting = |task: &Record| matches!(task.awaiting_since(&board.tasks.vocabulary), Some(Ok(since)) if is_kept_waiting(since, env.now));
    let conflicts =
        board.inbox.iter().flat_map(|inbox| inbox.conflicts()).map(|item| item.text.clone());
    let config = mcp::Config::find(&board.snapshot, &board.layout.project, env.surroundings);
    let surplus = config.iter().flat_map(|config| config.active().skip(RECOMMENDED_SERVERS));
    let elevated = config.iter().flat_map(|config| config.elevated());
    let platforms = platforms::read(board).into_iter().flatten();
    let overdue =
        platforms.filter(|platform| platform.is_overdue(env.now, env.setting(&CRAWL_MAX_AGE)));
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
    let tasks = board.tasks.records.iter().chain(board.tasks.archived.iter());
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
