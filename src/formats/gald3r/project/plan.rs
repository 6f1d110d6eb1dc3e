//! The milestones of PLAN.md, and the tasks that each one names.

use std::collections::{BTreeSet, HashMap};

use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::formats::gald3r::Board;
use crate::model::{ItemId, Readable};
use crate::syntax::{Line, markdown};

pub struct Plan {
    pub path: RepoPath,
    pub milestones: Vec<Milestone>,
    positions: HashMap<(bool, String), usize>,
}

pub struct Milestone {
    /// Such as `M-01` or `Phase 2`.
    pub label: String,
    pub line: usize,
    pub is_complete: bool,
    pub tasks: BTreeSet<ItemId>,
}

/// An error unless some milestone has a task: the templates define no such link.
pub fn read(board: &Board) -> Readable<Plan> {
    let mut plan = Plan {
        path: board.layout.path("PLAN.md"),
        milestones: Vec::new(),
        positions: HashMap::new(),
    };
    // The depth of the milestone's heading that this line stands under, and its position.
    let mut section = None::<(usize, usize)>;
    let mut under_completed = None;
    for line in board.trusted(&plan.path)?.prose() {
        let mut current = section.map(|(_, n)| n);
        if let Some((depth, title)) = line.heading() {
            let is_group = fold(title.text).starts_with("completed");
            under_completed =
                under_completed.filter(|outer| *outer < depth).or(is_group.then_some(depth));
            let opened = plan.entry(title.text, line).map(|n| (depth, n));
            section = opened.or(section.filter(|(outer, _)| *outer < depth));
            current = section.map(|(_, n)| n);
            if let Some((_, n)) = opened {
                let remark = title
                    .text
                    .rsplit_once(['(', '[', '—'])
                    .or(title.text.rsplit_once(" - "))
                    .map(|(_, remark)| remark);
                plan.milestones[n].is_complete |= under_completed.is_some()
                    || title.text.starts_with('✅')
                    || title.text.ends_with('✅')
                    || remark.is_some_and(says_complete);
            }
        } else if let Some(row) = line.row()
            && let Some(n) = row.cells.first().and_then(|cell| plan.entry(cell.text, line))
        {
            let milestone = &mut plan.milestones[n];
            milestone.is_complete |=
                row.cell("status").is_some_and(|cell| says_complete(cell.text));
            milestone
                .tasks
                .extend(row.cell("tasks").into_iter().flat_map(|cell| board.tasks.listed(cell)));
            current = Some(n);
        } else if let Some((n, status)) = current.zip(line.field("status")) {
            plan.milestones[n].is_complete |= says_complete(status.text);
        }
        current
            .into_iter()
            .for_each(|n| plan.milestones[n].tasks.extend(board.tasks.references(line)));
    }
    for task in &board.tasks.records {
        let named = task.text("milestone").and_then(label).map(key);
        if let Some(&n) = named.and_then(|key| plan.positions.get(&key)) {
            plan.milestones[n].tasks.insert(task.id.clone());
        }
    }
    if plan.milestones.iter().all(|milestone| milestone.tasks.is_empty()) {
        return Err(format!("no milestone in {} is linked to a task", plan.path));
    }
    Ok(plan)
}

impl Plan {
    /// A table's row and a section may describe the same milestone.
    fn entry(&mut self, text: &str, line: Line<'_>) -> Option<usize> {
        let label = label(text)?;
        if text.contains('{') {
            return None;
        }
        Some(*self.positions.entry(key(label)).or_insert_with(|| {
            self.milestones.push(Milestone {
                label: label.to_owned(),
                line: line.number,
                is_complete: false,
                tasks: BTreeSet::new(),
            });
            self.milestones.len() - 1
        }))
    }
}

fn label(text: &str) -> Option<&str> {
    let text = markdown::label(text).trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let number = ["milestone", "phase", "m"]
        .iter()
        .find_map(|word| crate::syntax::strip_prefix_ignoring_case(text, word))?
        .trim_start_matches([' ', '-']);
    let rest = number.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.');
    number
        .starts_with(|c: char| c.is_ascii_digit())
        .then(|| text[..text.len() - rest.len()].trim_end_matches('.'))
}

/// `M-01`, `M1` and `Milestone 1` are one; `Phase 1` is another.
fn key(label: &str) -> (bool, String) {
    (
        label.starts_with(['p', 'P']),
        label.trim_start_matches(|c: char| !c.is_ascii_digit() || c == '0').to_lowercase(),
    )
}

/// `Complete (2026-03-01)` does; `in progress (design ✅)` does not.
fn says_complete(text: &str) -> bool {
    let phrase = text.split(['(', ',', '—']).next().unwrap_or_default();
    let words = fold(phrase);
    ["complete", "completed", "done", "shipped"].contains(&words.as_str())
        || (words.is_empty() && phrase.contains('✅'))
}
