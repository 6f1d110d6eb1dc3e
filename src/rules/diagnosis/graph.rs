//! The dependency graph for drawing: every record with a dependency or a dependent. Never lays it out.

use std::collections::BTreeMap;

use serde::Serialize;

use super::dependencies::cycle_numbers;
use crate::board::{Board, Kind, Record, RecordId, Status};

#[derive(Default, Serialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Files whose dependencies are left out: they are broken, or share their id.
    pub unreadable: Vec<String>,
}

#[derive(Serialize)]
pub struct Node {
    pub kind: &'static str,
    pub id: String,
    pub title: Option<String>,
    pub status: String,
}

/// From a task to what it waits for, by position among the nodes.
#[derive(Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// `cycle`, `missing`, `cancelled` or `failed`.
    pub fault: Option<&'static str>,
}

impl Graph {
    pub fn of(board: &Board) -> Self {
        let group_of = cycle_numbers(board);
        let is_known = |task: &Record| {
            task.fields().is_some()
                && board
                    .tasks
                    .holding(&task.id)
                    .is_some_and(|holding| holding.sole_record().is_some())
        };
        let links: Vec<_> = board
            .tasks
            .records
            .iter()
            .filter(|task| is_known(task))
            .flat_map(|task| {
                task.dependencies()
                    .into_iter()
                    .map(move |(kind, id)| (task, (kind, board.ledger(kind).in_own_prefix(&id))))
            })
            .collect();

        let ends =
            links.iter().flat_map(|(task, target)| [(Kind::Task, task.id.clone()), target.clone()]);
        let mut positions: BTreeMap<_, _> = ends.map(|end| (end, 0)).collect();
        positions.values_mut().zip(0..).for_each(|(position, n)| *position = n);
        let edges = links.iter().map(|(task, target @ (kind, id))| {
            let ledger = board.ledger(*kind);
            let is_circular = *kind == Kind::Task
                && group_of.get(id).is_some_and(|group| group_of.get(&task.id) == Some(group));
            let fault = match ledger.holding(id).map(|holding| holding.status()) {
                _ if is_circular => Some("cycle"),
                None if !ledger.knows(id) => Some("missing"),
                Some(Some(Status::Cancelled)) if task.is_open() => Some("cancelled"),
                Some(Some(Status::Failed)) if task.is_open() => Some("failed"),
                _ => None,
            };
            Edge { from: positions[&(Kind::Task, task.id.clone())], to: positions[target], fault }
        });
        let unreadable = board
            .tasks
            .records
            .iter()
            .filter(|task| !is_known(task))
            .map(|task| task.path.to_string());
        Self {
            nodes: positions.keys().map(|(kind, id)| node(board, *kind, id)).collect(),
            edges: edges.collect(),
            unreadable: unreadable.collect(),
        }
    }
}

fn node(board: &Board, kind: Kind, id: &RecordId) -> Node {
    let ledger = board.ledger(kind);
    let holding = ledger.holding(id);
    let field = |key| holding?.records().find_map(|record| record.text(key));
    let without_status = match holding {
        Some(holding) if holding.records().len() > 0 => "unknown",
        _ if ledger.retired.contains(id) => "archived",
        Some(_) => "no file",
        None => "missing",
    };
    Node {
        kind: kind.name(),
        id: id.to_string(),
        title: field("title").map(str::to_owned),
        status: field("status").unwrap_or(without_status).to_owned(),
    }
}
