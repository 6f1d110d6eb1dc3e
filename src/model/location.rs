//! Where a finding is: a file, a line, and the columns that it covers.

use std::collections::HashMap;
use std::fmt;

use super::snapshot::Snapshot;
use crate::base::path::RepoPath;
use crate::syntax::{Document, Line, Span, markdown};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Location {
    /// `None` for a file outside the repository, which the message then names.
    pub path: Option<RepoPath>,
    pub line: Option<usize>,
    pub columns: Option<Columns>,
}

/// Counted in characters from 1. The end is the first character after the span.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Columns {
    pub start: usize,
    pub end_line: usize,
    pub end: usize,
}

impl Location {
    pub fn file(path: &RepoPath) -> Self {
        Self { path: Some(path.clone()), ..Self::default() }
    }

    pub fn line(path: &RepoPath, line: usize) -> Self {
        Self { line: Some(line), ..Self::file(path) }
    }

    pub fn span(path: &RepoPath, document: &Document, span: &Span) -> Self {
        Self::span_on_line(path, document, span, document.line_at(span.start))
    }

    /// For a span whose line is known, which spares counting the lines of a large file.
    pub fn span_on_line(path: &RepoPath, document: &Document, span: &Span, line: usize) -> Self {
        let source = document.source();
        let columns = Columns {
            start: markdown::column_at(source, span.start),
            end_line: line + markdown::line_ends_in(source, span),
            end: markdown::column_at(source, span.end),
        };
        Self { columns: Some(columns), ..Self::line(path, line) }
    }

    /// The value of a frontmatter key, or else the first line.
    pub fn field(path: &RepoPath, document: &Document, key: &str) -> Self {
        match document.span_of(key) {
            Some(span) => Self::span(path, document, &span),
            None => Self::line(path, 1),
        }
    }

    /// The number and the start of the last line that it covers. `known` keeps each file's lines.
    pub fn last_line<'s>(
        &self,
        snapshot: &'s Snapshot,
        known: &mut HashMap<RepoPath, Vec<Line<'s>>>,
    ) -> Option<(usize, String)> {
        let (path, number) = (self.path.as_ref()?, self.columns?.end_line);
        let source = snapshot.document(path)?.source();
        let lines =
            known.entry(path.clone()).or_insert_with(|| markdown::lines(source, 0).collect());
        Some((number, lines.get(number.checked_sub(1)?)?.text.trim().chars().take(200).collect()))
    }

    /// Gives each location that names only a line the columns of that line's text.
    pub fn cover_lines<'a>(locations: impl Iterator<Item = &'a mut Self>, snapshot: &Snapshot) {
        let mut lines = HashMap::<RepoPath, Vec<Line<'_>>>::new();
        for location in locations {
            let (Some(path), Some(number), None) =
                (&location.path, location.line, location.columns)
            else {
                continue;
            };
            let Some(document) = snapshot.document(path) else { continue };
            let lines = lines
                .entry(path.clone())
                .or_insert_with(|| markdown::lines(document.source(), 0).collect());
            let text = lines.get(number.saturating_sub(1)).map_or("", |line| line.text.trim_end());
            let end = text.chars().count() + 1;
            let start = end - text.trim_start().chars().count();
            location.columns = Some(Columns { start, end_line: number, end });
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{path}")?;
        }
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        Ok(())
    }
}
