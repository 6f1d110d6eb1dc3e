//! A record's `## Status History` table.

use chrono::NaiveDate;

use super::Record;
use crate::model::Term;
use crate::syntax::dates::Moment;
use crate::syntax::{Line, Role, Splice, Table};

pub struct Transition<'a> {
    pub time: &'a str,
    pub to: &'a str,
    pub message: &'a str,
}

impl Record {
    /// The first table under `Status History`, and its rows.
    fn history_table(&self) -> Option<(&Table, Vec<Line<'_>>)> {
        let section =
            self.document()?.section(|title| title.eq_ignore_ascii_case("status history"));
        let mut lines = section
            .skip(1)
            .take_while(|line| line.heading().is_none())
            .filter(|line| line.is_in_table())
            .peekable();
        let (Role::Header(table) | Role::Row(table)) = lines.peek()?.role else { return None };
        lines.next_if(|line| matches!(line.role, Role::Header(_)));
        Some((table, lines.take_while(|line| matches!(line.role, Role::Row(_))).collect()))
    }

    pub fn transitions(&self) -> Vec<Transition<'_>> {
        let lines = self.history_table().into_iter().flat_map(|(_, rows)| rows);
        let rows = lines.filter_map(|line| match line.row()?.cells[..] {
            [time, _, to, ref rest @ ..] => Some(Transition {
                time: time.text,
                to: to.text,
                message: rest.last().map_or("", |cell| cell.text),
            }),
            _ => None,
        });
        rows.collect()
    }

    /// A row for a change to this status, if there is such a table. It has a day and no time, so
    /// that planning twice gives one patch.
    pub fn history_row(
        &self,
        day: NaiveDate,
        (term, word): (&Term, &str),
        why: &str,
    ) -> Option<Splice> {
        let (table, rows) = self.history_table().filter(|(table, _)| !table.columns.is_empty())?;
        let transitions = self.transitions();
        let times: Vec<_> =
            transitions.iter().filter_map(|row| Moment::parse(row.time).ok()).collect();
        let is_newest_first =
            times.first().map(|time| time.start()) > times.last().map(|time| time.start());

        let model = transitions.last().map(|row| row.to);
        let is_marker = model.is_some_and(|to| {
            !to.is_empty() && !to.contains(char::is_alphabetic) && !to.is_ascii()
        });
        let spell =
            |term: Option<&Term>, word: &str| match term.and_then(|term| term.markers.first()) {
                Some(marker) if is_marker && model.is_some_and(|to| to.starts_with('[')) => {
                    format!("[{marker}]")
                }
                Some(marker) if is_marker => marker.clone(),
                _ => word.to_owned(),
            };
        let cells = table.columns.iter().enumerate().map(|(n, column)| match column.as_str() {
            "from" => spell(self.term.as_deref(), self.written_status().unwrap_or_default()),
            "to" | "status" => spell(Some(term), word),
            "agent" | "by" | "actor" => "git medic".into(),
            _ if n == 0 => day.to_string(),
            _ if n + 1 == table.columns.len() => why.into(),
            _ => "—".into(),
        });
        let end = match rows.last() {
            Some(last) if !is_newest_first => last.end(),
            _ => table.header.end,
        };
        Some(Splice::insert_row(self.document()?, end, cells))
    }
}
