//! The health score: the share of completed tasks, less the penalties that a format itemises.
//!
//! It is read off the board itself, so that skipping or waiving a rule does not raise it.

use serde::Serialize;

use crate::model::{AnyBoard, Status};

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
