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

    /// Gives each location that names only a line the columns of that line's text.
    pub fn cover_lines<'a>(locations: impl Iterator<Item = &'a mut Self>, snapshot: &Snapshot) {
        let mut lines = Lines::of(snapshot);
        locations.for_each(|location| lines.cover(location));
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

/// A line of a file, and the part of it that a finding is about.
#[derive(Debug, Clone)]
pub struct Excerpt {
    pub path: RepoPath,
    pub line: usize,
    /// The text before that part, the part, and the text after it.
    pub pieces: [String; 3],
}

/// Splits each file into lines once, however many findings it has.
pub struct Lines<'s> {
    snapshot: &'s Snapshot,
    known: HashMap<RepoPath, Vec<Line<'s>>>,
}

impl<'s> Lines<'s> {
    pub fn of(snapshot: &'s Snapshot) -> Self {
        Self { snapshot, known: HashMap::new() }
    }

    fn text(&mut self, path: &RepoPath, number: usize) -> Option<&'s str> {
        let source = self.snapshot.document(path)?.source();
        let lines =
            self.known.entry(path.clone()).or_insert_with(|| markdown::lines(source, 0).collect());
        Some(lines.get(number.saturating_sub(1)).map_or("", |line| line.text))
    }

    /// The first line that the location covers.
    pub fn at(&mut self, location: &Location) -> Option<&'s str> {
        self.text(location.path.as_ref()?, location.line?)
    }

    /// Gives a location that names only a line the columns of that line's text.
    pub fn cover(&mut self, location: &mut Location) {
        if location.columns.is_none()
            && let Some((number, text)) = location.line.zip(self.at(location))
        {
            let text = text.trim_end();
            let end = text.chars().count() + 1;
            let start = end - text.trim_start().chars().count();
            location.columns = Some(Columns { start, end_line: number, end });
        }
    }

    /// Of the last line that the location covers, cut to what a screen can show.
    pub fn excerpt(&mut self, location: &Location) -> Option<Excerpt> {
        const KEPT: usize = 100;
        let (path, columns) = (location.path.as_ref()?, location.columns?);
        let text = self.text(path, columns.end_line)?.trim_end();
        let offset = |column: usize| {
            text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| at)
        };
        let indent = text.len() - text.trim_start().len();
        let start = if location.line == Some(columns.end_line) {
            offset(columns.start).max(indent)
        } else {
            indent
        };
        let end = offset(columns.end).max(start);
        let before =
            text[indent..start].char_indices().nth_back(KEPT).map_or(indent, |(at, _)| indent + at);
        let pieces = [&text[before..start], &text[start..end], &text[end..]];
        let pieces = pieces.map(|piece| piece.chars().take(KEPT + 1).collect());
        Some(Excerpt { path: path.clone(), line: columns.end_line, pieces })
    }
}
