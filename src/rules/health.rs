//! The health score: the share of completed tasks, less the penalties that a format itemises.
//!
//! It is read off the board itself, so that skipping or waiving a rule does not raise it.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::base::words::count;
use crate::model::{AnyBoard, Item, Kind, Status};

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

#[derive(Debug, Clone, Serialize)]
pub struct Penalty {
    pub reason: &'static str,
    pub points: usize,
    pub items: Vec<String>,
}

impl Health {
    pub fn of(board: &dyn AnyBoard, penalties: Vec<Penalty>) -> Self {
        let (mut counted, mut completed) = (0_usize, 0);
        for group in board.collections.iter().take(1).flat_map(|tasks| tasks.groups()) {
            let status = group.status();
            counted += usize::from(!matches!(status, Some(Status::Cancelled | Status::Paused)));
            completed += usize::from(status == Some(Status::Completed));
        }
        let base = (completed * 100 + counted / 2).checked_div(counted).unwrap_or(100);
        let score = base.saturating_sub(penalties.iter().map(|penalty| penalty.points).sum());
        Self { score, grade: grade(score), base, completed, counted, penalties }
    }
}

pub fn grade(score: usize) -> &'static str {
    match score {
        80.. => "healthy",
        50.. => "degraded",
        _ => "critical",
    }
}

/// How many of one kind are done, by the records. What was cancelled does not count.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Progress {
    pub kind: &'static str,
    pub done: usize,
    pub total: usize,
}

impl Progress {
    /// For the board's work, and for each other kind that has statuses.
    pub fn of(board: &dyn AnyBoard) -> Vec<Self> {
        let work = board.collections.iter().take(1).flat_map(|work| &work.items);
        let busy: HashSet<_> =
            work.filter(|item| item.is_open()).map(|item| item.path.parent()).collect();
        // An index may tick a folder whose own records are still open.
        let status = |item: &Arc<Item>| match &item.folder {
            Some(folder) if busy.contains(&folder.path) => None,
            _ if board.has_left_index(item) => Some(Status::Completed),
            _ => item.status(),
        };
        let mut all = Vec::new();
        for (n, collection) in board.collections.iter().enumerate() {
            if n == 0 || collection.items.iter().any(|item| item.status().is_some()) {
                let items = collection.items.iter().filter(|item| !board.is_parked(item));
                all.push(Self::among(collection.kind, items.map(status)));
            }
        }
        if all.len() > 1 && all[0].total == 0 {
            all.remove(0);
        }
        all
    }

    pub fn among(kind: Kind, statuses: impl Iterator<Item = Option<Status>>) -> Self {
        let mut progress = Self { kind: kind.name(), done: 0, total: 0 };
        for status in statuses.filter(|status| *status != Some(Status::Cancelled)) {
            progress.done += usize::from(status == Some(Status::Completed));
            progress.total += 1;
        }
        progress
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.done, count(self.total, self.kind))
    }
}
