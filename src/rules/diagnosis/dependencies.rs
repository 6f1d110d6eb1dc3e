//! L2-B: the dependency graph of tasks. Never removes a dependency, and never recurses.

use std::collections::{BTreeSet, HashMap, VecDeque};

use petgraph::graph::{DiGraph, NodeIndex};

use crate::board::{Board, Kind, Record, RecordId};
use crate::finding::{BlindSpot, Fault, RuleInfo, Severity};
use crate::rules::{Context, Outcome, Rule};

pub const KEY: &str = "dependencies";

pub const MISSING_DEPENDENCY: Rule = Rule {
    info: RuleInfo {
        name: "missing-dependency",
        check: "L2-B",
        level: 2,
        severity: Severity::Error,
        summary: "A task depends on a record that does not exist",
        explanation: "The task waits for something that will never be finished. A record exists if it \
            has a file, a row or a place in the archive; a row without a file is a phantom, and is \
            reported as that alone.\n\n\
            Correct the id under `dependencies`, or take it out.",
        example: "dependencies: [9]\n(and no task 9 anywhere)",
        repair: None,
    },
    check: missing_dependency,
};

fn missing_dependency(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    // An index that is there but cannot be trusted may hold the row.
    let ledgers = board.ledgers().map(|ledger| {
        let is_whole = !board.snapshot.exists(&ledger.index_path) && ledger.blind_spot.is_none();
        (is_whole || out.index_in_full_view(ledger).is_some()).then_some(ledger)
    });
    for (task, ..) in out.readable(&board.tasks.records) {
        for (kind, id) in task.dependencies() {
            let Some(ledger) = ledgers.into_iter().flatten().find(|ledger| ledger.kind == kind)
            else {
                out.blind_spots.push(BlindSpot::Subject(task.subject()));
                continue;
            };
            if ledger.lacks(&id) {
                let target = kind.subject(&id);
                let message =
                    format!("{} depends on {target}, which does not exist", task.subject());
                out.add(
                    Fault::new(task.location_of(KEY), message)
                        .about(task.subject())
                        .aspect(target.to_string()),
                );
            }
        }
    }
}

pub const MISSING_PARENT: Rule = Rule {
    info: RuleInfo {
        name: "missing-parent",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "A subtask's parent does not exist",
        explanation: "The subtask is shown under no task. Correct its parent_task_id, or take it out.",
        example: "parent_task_id: TASK-9\n(and no task 9 anywhere)",
        repair: None,
    },
    check: missing_parent,
};

fn missing_parent(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let ledger = &board.tasks;
    let Some(key) = ledger.dialect.parent_key.filter(|_| ledger.blind_spot.is_none()) else {
        return;
    };
    for (task, ..) in out.readable(&ledger.records) {
        if let Some(id) = task.parent().filter(|id| ledger.lacks(id)) {
            let message = format!("the parent of {} is {id}, which does not exist", task.subject());
            out.add(Fault::new(task.location_of(key), message).about(task.subject()));
        }
    }
}

pub const ARCHIVED_REFERENCE: Rule = Rule {
    info: RuleInfo {
        name: "archived-reference",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "An open task's dependency or parent was archived",
        explanation: "On a Backlog.md board the archive holds discarded work, so it will never be \
            finished. An id that a live task has taken again means that task.",
        example: "dependencies: [TASK-9]\n(and only archive/tasks/ has task 9)",
        repair: None,
    },
    check: archived_reference,
};

fn archived_reference(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let ledger = &board.tasks;
    if !ledger.dialect.archive_discards {
        return;
    }
    for (task, ..) in out.readable(&ledger.records).into_iter().filter(|(task, ..)| task.is_open())
    {
        let references = task
            .dependencies()
            .into_iter()
            .map(|(_, id)| (KEY, id))
            .chain(ledger.dialect.parent_key.zip(task.parent()));
        for (key, id) in
            references.filter(|(_, id)| ledger.retired.contains(id) && !ledger.is_current(id))
        {
            let message = format!("{} has {id} under `{key}`, which is archived", task.subject());
            out.add(
                Fault::new(task.location_of(key), message)
                    .about(task.subject())
                    .aspect(format!("{key} {id}")),
            );
        }
    }
}

pub const DEPENDENCY_CYCLE: Rule = Rule {
    info: RuleInfo {
        name: "dependency-cycle",
        check: "L2-B",
        level: 2,
        severity: Severity::Error,
        summary: "Tasks depend on each other in a circle",
        explanation: "No order satisfies them all. Cycles that share a task are one finding, which \
            shows the shortest path through the lowest id and names the other tasks caught in it.\n\n\
            Take one of the path's steps out of its task's `dependencies`.",
        example: "task 4 has `dependencies: [5]`\ntask 5 has `dependencies: [4]`",
        repair: None,
    },
    check: dependency_cycle,
};

type Graph<'a> = DiGraph<&'a Record, ()>;

fn dependency_cycle(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    // An id that several files hold could close a circle that nobody meant.
    out.pass_over_duplicates(&board.tasks);
    out.readable(&board.tasks.records);
    let (graph, groups) = components(board);
    out.faults.extend(groups.iter().filter_map(|group| describe(&graph, group)));
}

/// For each task on a cycle, a number that it shares with the others there.
pub fn cycle_numbers(board: &Board) -> HashMap<&RecordId, usize> {
    let (graph, groups) = components(board);
    let cycles = groups.iter().filter(|group| {
        group.len() > 1 || group.iter().any(|&node| graph.contains_edge(node, node))
    });
    let members =
        cycles.enumerate().flat_map(|(n, group)| group.iter().map(move |&node| (node, n)));
    members.map(|(node, n)| (&graph[node].id, n)).collect()
}

/// The graph of tasks, and the groups in it whose members all reach each other.
fn components(board: &Board) -> (Graph<'_>, BTreeSet<BTreeSet<NodeIndex>>) {
    let mut graph = Graph::new();
    let tasks = board.tasks.holdings().filter_map(|holding| holding.sole_record());
    let nodes: HashMap<_, _> = tasks.map(|task| (&task.id, graph.add_node(task))).collect();
    for from in graph.node_indices() {
        let targets =
            graph[from].dependencies().into_iter().filter(|(kind, _)| *kind == Kind::Task);
        for &to in targets.filter_map(|(_, id)| nodes.get(&id)) {
            graph.add_edge(from, to, ());
        }
    }
    // Nodes were added in id order, so the order of indices is that of ids.
    let groups: BTreeSet<BTreeSet<_>> =
        petgraph::algo::kosaraju_scc(&graph).into_iter().map(BTreeSet::from_iter).collect();
    (graph, groups)
}

/// `None` for a lone task that does not depend on itself.
fn describe(graph: &Graph<'_>, group: &BTreeSet<NodeIndex>) -> Option<Fault> {
    let start = *group.first()?;
    let path = shortest_cycle(graph, group, start)?;
    let ids: Vec<_> = path.iter().chain([&start]).map(|&node| graph[node].id.to_string()).collect();
    let on_path: BTreeSet<_> = path.iter().copied().collect();
    let others = crate::words::list(group.difference(&on_path).map(|&node| &graph[node].id));
    let also = if others.is_empty() { others } else { format!("; also caught in it: {others}") };
    let edges = group.iter().flat_map(|&from| {
        graph.neighbors(from).filter(|to| group.contains(to)).map(move |to| (from, to))
    });
    let fault =
        Fault::new(graph[start].location_of(KEY), format!("task {}{also}", ids.join(" → ")));
    Some(Fault {
        involved: group.iter().map(|&node| graph[node].subject()).collect(),
        parts: edges.map(|(from, to)| format!("{} {}", graph[from].id, graph[to].id)).collect(),
        ..fault
            .about(graph[start].subject())
            .related(path.iter().skip(1).map(|&node| graph[node].location_of(KEY)))
    })
}

fn shortest_cycle(
    graph: &Graph<'_>,
    group: &BTreeSet<NodeIndex>,
    start: NodeIndex,
) -> Option<Vec<NodeIndex>> {
    let mut came_from = HashMap::new();
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for next in graph.neighbors(node).filter(|next| group.contains(next)) {
            if next == start {
                let mut path: Vec<_> =
                    std::iter::successors(Some(node), |node| came_from.get(node).copied())
                        .collect();
                path.reverse();
                return Some(path);
            }
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                node
            });
        }
    }
    None
}
