//! The dependency graph for drawing: every record with a dependency or a dependent.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::cycles::Dependencies;
use crate::model::{AnyBoard, IdGroup, Item, ItemId, Kind, Status};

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
    pub fn of(board: &dyn AnyBoard) -> Self {
        let mut graph = Self::default();
        let mut links = Vec::new();
        for collection in board.dependents() {
            let cycles = Dependencies::of(collection).cycle_numbers();
            for item in &collection.items {
                if !item.is_readable
                    || collection.group(&item.id).is_none_or(IdGroup::is_duplicated)
                {
                    graph.unreadable.push(item.path.to_string());
                    continue;
                }
                for reference in &item.depends_on {
                    let (Some(from), Some(to)) = (
                        End::of(board, item.kind, item.id.clone()),
                        End::of(
                            board,
                            reference.kind,
                            board.resolve(reference.kind, &reference.id),
                        ),
                    ) else {
                        continue;
                    };
                    let is_circular = reference.kind == item.kind
                        && cycles
                            .get(&to.id)
                            .is_some_and(|cycle| cycles.get(&item.id) == Some(cycle));
                    let fault = if is_circular { Some("cycle") } else { to.fault(board, item) };
                    links.push((from, to, fault));
                }
            }
        }
        let ends: BTreeSet<_> = links.iter().flat_map(|(from, to, _)| [from, to]).collect();
        let positions: BTreeMap<_, _> = ends.iter().copied().zip(0..).collect();
        graph.nodes = ends.iter().map(|end| end.node(board)).collect();
        for (from, to, fault) in &links {
            graph.edges.push(Edge { from: positions[from], to: positions[to], fault: *fault });
        }
        graph
    }
}

/// One end of an edge. Ends sort as the nodes are listed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct End {
    /// Its position among the board's collections.
    collection: usize,
    id: ItemId,
}

impl End {
    fn of(board: &dyn AnyBoard, kind: Kind, id: ItemId) -> Option<Self> {
        let collection = board.collections.iter().position(|one| one.kind == kind)?;
        Some(Self { collection, id })
    }

    /// What is wrong with `dependent` waiting for this.
    fn fault(&self, board: &dyn AnyBoard, dependent: &Item) -> Option<&'static str> {
        let collection = &board.collections[self.collection];
        match collection.group(&self.id).and_then(IdGroup::status) {
            _ if !collection.knows(&self.id) => Some("missing"),
            Some(Status::Cancelled) if dependent.is_open() => Some("cancelled"),
            Some(Status::Failed) if dependent.is_open() => Some("failed"),
            _ => None,
        }
    }

    fn node(&self, board: &dyn AnyBoard) -> Node {
        let collection = &board.collections[self.collection];
        let group = collection.group(&self.id);
        let items = || group.into_iter().flat_map(IdGroup::items);
        let without_status = match group {
            _ if items().next().is_some() => "unknown",
            _ if collection.retired.contains(&self.id) => "archived",
            Some(_) => "no file",
            None => "missing",
        };
        Node {
            kind: collection.kind.name(),
            id: self.id.to_string(),
            title: items().find_map(|item| item.title.as_deref()).map(str::to_owned),
            status: items().find_map(Item::written_status).unwrap_or(without_status).to_owned(),
        }
    }
}
