//! Tables, with or without outer pipes.

use super::Piece;
use crate::base::words::fold;

#[derive(Debug, Default)]
pub struct Table {
    /// Each header, folded. Rows that stand under no header have none.
    pub columns: Vec<String>,
    /// From the start of the header to the end of the rule under it.
    pub header: super::Span,
    /// Where its last row ends. Rows after a blank line do not count, as they render apart.
    pub end: usize,
}

pub struct Row<'a> {
    pub table: &'a Table,
    pub cells: Vec<Piece<'a>>,
}

impl Table {
    /// `None` unless `rule` is a line such as `|---|:-:|` that makes a header of the line above it.
    pub(super) fn under(header: Piece<'_>, rule: Piece<'_>) -> Option<Self> {
        let is_rule = rule.text.bytes().all(|byte| b"|-: \t".contains(&byte))
            && rule.text.contains('-')
            && rule.text.contains('|');
        if !is_rule || !header.text.contains('|') {
            return None;
        }
        let headers = cells(header);
        // With outer pipes it is meant as a table, even if the rule has lost a cell.
        if !has_outer_pipe(header.text) && headers.len() != cells(rule).len() {
            return None;
        }
        let columns = headers.iter().map(|cell| fold(super::markdown::label(cell.text))).collect();
        Some(Self { columns, header: header.start..rule.end(), end: rule.end() })
    }

    /// As they are written.
    pub fn headers<'a>(&self, source: &'a str) -> Vec<Piece<'a>> {
        let lines = Piece::of(source, &self.header);
        cells(lines.prefix(lines.text.split(['\n', '\r']).next().unwrap_or_default()))
    }

    /// The position of the first column that has one of these folded names.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        self.columns.iter().position(|column| names.contains(&column.as_str()))
    }
}

impl<'a> Row<'a> {
    pub(super) fn new(table: &'a Table, line: Piece<'a>) -> Self {
        Self { table, cells: cells(line) }
    }

    /// The cell under a folded header.
    pub fn cell(&self, column: &str) -> Option<Piece<'a>> {
        self.cells.get(self.table.column(&[column])?).copied()
    }
}

pub(super) fn has_outer_pipe(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

/// The trimmed cells of a row.
pub fn cells(line: Piece<'_>) -> Vec<Piece<'_>> {
    let line = line.trim();
    let row = line.suffix(line.text.strip_prefix('|').unwrap_or(line.text));
    let (mut cells, mut rest) = (Vec::new(), row);
    for (at, _) in row.text.match_indices('|') {
        if !row.text[..at].ends_with('\\') {
            cells.push(rest.until(row.start + at).trim());
            rest = row.from(row.start + at + 1);
        }
    }
    if !rest.text.is_empty() {
        cells.push(rest.trim());
    }
    cells
}
