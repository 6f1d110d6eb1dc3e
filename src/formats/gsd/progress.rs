//! Tables with a status column: the roadmap's progress, and the requirements' traceability.

use crate::syntax::{self, Line, Piece, Span};

/// What a status cell says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    NotStarted,
    Started,
    Complete,
    /// Deferred or blocked, which no fix overrules.
    Held,
    Unknown,
}

impl Stage {
    pub fn of(cell: &str) -> Self {
        let words: Vec<_> = cell
            .split('(')
            .next()
            .unwrap_or(cell)
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect();
        match &*words.join(" ").to_lowercase() {
            "" if cell.contains(['✅', '✓', '✔']) => Self::Complete,
            "complete" | "completed" | "done" | "shipped" | "verified" => Self::Complete,
            // A remark, or a sign such as a cross, may say more than the word.
            _ if cell.contains(['(', '❌', '🚫', '⛔', '⏸', '~']) => Self::Unknown,
            "" if cell.contains(['🚧', '🔄']) => Self::Started,
            "" if !is_empty_cell(cell) && !cell.contains(['⬜', '○', '📋', '⏳']) => {
                Self::Unknown
            }
            "" | "not started" | "pending" | "todo" | "to do" | "planned" | "planning"
            | "planning complete" | "ready" | "ready to plan" | "ready to execute" | "next" => {
                Self::NotStarted
            }
            "in progress" | "executing" | "executed" | "verifying" | "active" | "started" => {
                Self::Started
            }
            "deferred" | "blocked" | "gaps found" | "cancelled" | "skipped" | "paused" => {
                Self::Held
            }
            _ => Self::Unknown,
        }
    }

    pub fn is_under_way(self) -> bool {
        matches!(self, Self::NotStarted | Self::Started)
    }
}

/// Where a table has each column.
#[derive(Debug, Clone, Copy)]
pub struct Columns {
    pub width: usize,
    pub phase: Option<usize>,
    pub name: Option<usize>,
    pub milestone: Option<usize>,
    pub plans: Option<usize>,
    pub status: Option<usize>,
    pub completed: Option<usize>,
}

pub struct Row {
    pub columns: Columns,
    pub cells: Vec<Span>,
}

/// The `2/3` of a row.
pub struct Count {
    pub done: usize,
    pub done_span: Span,
    /// `None` for `TBD` or `?`.
    pub total: Option<usize>,
    pub total_span: Span,
}

impl Count {
    pub fn of(cell: Piece<'_>) -> Option<Self> {
        let (done, rest) = cell.skip(&['*', '`']).split_once('/')?;
        let (done, rest) = (done.trim(), rest.trim());
        let total = rest.prefix(rest.text.split([' ', '*', '`']).next()?);
        let is_open = matches!(total.text, "?" | "TBD" | "tbd" | "-" | "—");
        Some(Self {
            done: done.text.parse().ok()?,
            done_span: done.span(),
            total: if is_open { None } else { Some(total.text.parse().ok()?) },
            total_span: total.span(),
        })
    }
}

pub fn is_empty_cell(cell: &str) -> bool {
    matches!(cell, "" | "-" | "--" | "–" | "—")
}

pub fn is_date(cell: &str) -> bool {
    cell.get(..10).is_some_and(|day| day.parse::<chrono::NaiveDate>().is_ok())
}

impl Row {
    /// `None` unless the line is a row under a header.
    pub fn of(line: Line<'_>) -> Option<Self> {
        let syntax::Row { table, cells } =
            line.row().filter(|row| !row.table.columns.is_empty())?;
        let columns = Columns {
            width: table.columns.len(),
            phase: table.column(&["phase", "phases"]),
            name: table.column(&["name"]),
            milestone: table.column(&["milestone"]),
            plans: table.column(&["plans", "planscomplete", "planscompleted", "plansdone"]),
            status: table.column(&["status"]),
            completed: table.column(&["completed"]),
        };
        Some(Self { columns, cells: cells.iter().map(|cell| cell.span()).collect() })
    }

    pub fn cell<'s>(&self, source: &'s str, column: Option<usize>) -> Option<Piece<'s>> {
        Some(Piece::of(source, self.cells.get(column?)?))
    }

    pub fn stage(&self, source: &str) -> Option<Stage> {
        self.cell(source, self.columns.status).map(|cell| Stage::of(cell.text))
    }

    pub fn count(&self, source: &str) -> Option<Count> {
        Count::of(self.cell(source, self.columns.plans)?)
    }

    /// Whether a count, a status or a date stands in the column of another.
    pub fn is_shifted(&self, source: &str) -> bool {
        let Columns { milestone, plans, status, completed, .. } = self.columns;
        let holds =
            |column, test: fn(Piece<'_>) -> bool| self.cell(source, column).is_some_and(test);
        let is_count =
            |cell: Piece<'_>| Count::of(cell).is_some() && cell.text.matches('/').count() == 1;
        let is_stage = |cell: Piece<'_>| {
            cell.text.contains(char::is_alphabetic)
                && matches!(Stage::of(cell.text), Stage::Started | Stage::Complete)
        };
        holds(milestone, is_count)
            || (plans.is_some() && holds(status, is_count))
            || (holds(plans, is_stage) && !holds(status, is_stage))
            || holds(status, |cell| is_date(cell.text))
            || (holds(completed, is_stage) && !holds(status, is_stage))
    }
}
