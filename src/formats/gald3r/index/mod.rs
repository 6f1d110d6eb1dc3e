//! An index file as rows, each with the spans that a fix may rewrite.

mod marks;
pub mod new_row;
mod parse;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Arc;

pub use self::parse::{parse, read};

use crate::base::path::RepoPath;
use crate::formats::gald3r::records::Record;
use crate::formats::gald3r::records::vocabulary::SEVERITY_MARKERS;
use crate::model::{ItemId, Listing, Located, Location, Says, Status, Term};
use crate::syntax::{Document, Piece, Span, Splice, cells};

#[derive(Debug)]
pub struct Index {
    pub path: RepoPath,
    pub document: Arc<Document>,
    /// In the order of the file.
    pub rows: Vec<Row>,
    /// The first is whatever precedes the first heading.
    pub sections: Vec<Section>,
    pub tables: Vec<Table>,
    /// Ids that open a list item or table row in which no status was recognised.
    pub mentions: HashSet<ItemId>,
    /// The lines in fences and comments that open with an id. A stray fence may be hiding real rows.
    pub quoted: Vec<Quoted>,
    /// One example of each way that the rows write a status.
    pub spellings: Vec<Mark>,
}

#[derive(Debug)]
pub struct Quoted {
    pub id: ItemId,
    pub span: Span,
    /// Whether the fences around it do not pair up as their writer must have meant.
    pub is_suspect: bool,
}

#[derive(Debug)]
pub struct Row {
    pub id: ItemId,
    pub line: usize,
    /// The line, without its line end.
    pub span: Span,
    /// The end of the last line that belongs to the row.
    pub end: usize,
    pub shape: Shape,
    pub digits: Span,
    /// Where the id's emphasis, link and punctuation end.
    pub label_end: usize,
    pub title: Span,
    pub mark: Option<Mark>,
    pub section: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Bullet,
    /// With the index of its table, unless it has no header.
    Table(Option<usize>),
    /// A heading with the whole record under it, which needs no file.
    Inline,
}

/// How a row gives its status.
#[derive(Debug, Clone)]
pub struct Mark {
    pub span: Span,
    /// The word after a marker that says the same again: `🔄 In Progress`.
    pub echo: Option<Span>,
    pub notation: Notation,
    pub says: Says,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Marker,
    Word,
    /// By the first word of a phrase, which would not fit another: `Waiting on vendor`.
    Phrase,
    /// By the heading above it, so no splice of the row can change it.
    Section,
}

#[derive(Debug)]
pub struct Section {
    pub title: String,
    /// The end of its last line of content.
    pub end: usize,
    /// The status that the heading, or one above it, names.
    pub term: Option<Arc<Term>>,
    /// Whether only rows of that status may stand here, as with features.
    pub is_binding: bool,
}

#[derive(Debug)]
pub struct Table {
    /// The header's cells, folded for comparison.
    pub columns: Vec<String>,
    /// The header and the line under it.
    pub header: Span,
    pub section: usize,
}

impl Row {
    pub fn says(&self) -> &Says {
        self.mark.as_ref().map_or(&Says::Unknown, |mark| &mark.says)
    }
}

impl Index {
    /// None for a row that is no table's.
    pub fn cells(&self, row: &Row) -> Vec<Piece<'_>> {
        match row.shape {
            Shape::Table(_) => cells(self.document.piece(&row.span)),
            Shape::Bullet | Shape::Inline => Vec::new(),
        }
    }

    /// Each cell of a row with its folded header.
    pub fn named_cells(&self, row: &Row) -> Vec<(&String, Piece<'_>)> {
        let Shape::Table(Some(table)) = row.shape else { return Vec::new() };
        self.tables[table].columns.iter().zip(self.cells(row)).collect()
    }

    pub fn text(&self, span: &Span) -> &str {
        self.document.source().get(span.clone()).unwrap_or_default()
    }

    pub fn location(&self, row: &Row) -> Location {
        Location::span_on_line(&self.path, &self.document, &row.span, row.line)
    }

    /// The rows as the neutral rules see them.
    pub fn listings(&self) -> Vec<Listing> {
        // A summary row outranks the inline record that it summarises.
        let has_inline = self.rows.iter().any(|row| row.shape == Shape::Inline);
        let summaries = self
            .rows
            .iter()
            .filter(|row| has_inline && row.mark.is_some() && row.shape != Shape::Inline);
        let summarised: HashSet<_> = summaries.map(|row| &row.id).collect();
        let listings = self.rows.iter().map(|row| {
            let is_outranked = row.shape == Shape::Inline && summarised.contains(&row.id);
            Listing {
                id: row.id.clone(),
                line: row.line,
                span: row.span.clone(),
                is_one_line: row.end == row.span.end,
                title: row.title.clone(),
                status: row
                    .mark
                    .as_ref()
                    .filter(|_| !is_outranked)
                    .map(|mark| Located { value: self.meaning(row), span: mark.span.clone() }),
                link: self.link(row),
            }
        });
        listings.collect()
    }

    /// Where the link on the row's id leads.
    pub fn link(&self, row: &Row) -> Option<RepoPath> {
        let after_id = self.text(&(row.digits.end..row.span.end)).trim_start_matches('*');
        let (target, _) = after_id.strip_prefix("](")?.split_once(')')?;
        self.path.parent().child(target.trim_start_matches("./")).ok()
    }

    /// What the row says, with its likeliest status first. ❌ is both failed and cancelled, and its words may say which.
    pub fn meaning(&self, row: &Row) -> Says {
        match row.says() {
            Says::OneOf(terms) if terms.len() > 1 => {
                let says_cancelled = self.text(&row.span).to_lowercase().contains("cancel");
                let mut terms = terms.to_vec();
                terms.sort_by_key(|term| !(says_cancelled && term.status == Status::Cancelled));
                Says::OneOf(terms.into())
            }
            says => says.clone(),
        }
    }

    /// The record's `term` as this index writes it elsewhere, or else in its standard form.
    pub fn spell(&self, record: &Record, term: &Arc<Term>, like: Option<&Mark>) -> Option<String> {
        let notation = like.map_or(Notation::Marker, |mark| mark.notation);
        let used = self
            .spellings
            .iter()
            .find(|mark| mark.notation == notation && mark.says.term() == Some(term));
        match (notation, used) {
            (Notation::Section, _) => None,
            (Notation::Marker, Some(mark))
                if SEVERITY_MARKERS
                    .iter()
                    .any(|(_, marker)| self.text(&mark.span).contains(marker)) =>
            {
                let severity = record.text("severity").unwrap_or_default();
                let own =
                    SEVERITY_MARKERS.iter().find(|(word, _)| word.eq_ignore_ascii_case(severity));
                own.map(|(_, marker)| (*marker).to_owned()).or(term.markers.first().cloned())
            }
            (Notation::Marker | Notation::Word, Some(mark)) => {
                Some(self.text(&mark.span).to_owned())
            }
            (Notation::Marker, None) => term.markers.first().cloned(),
            _ => Some(self.word_like(term, &like?.span)),
        }
    }

    pub fn word_like(&self, term: &Term, model: &Span) -> String {
        match term.word().split_at_checked(1) {
            Some((first, rest)) if self.text(model).starts_with(char::is_uppercase) => {
                first.to_uppercase() + rest
            }
            _ => term.word().to_owned(),
        }
    }

    /// Rewrites the row's leading status, and nothing that its title quotes.
    pub fn restate(&self, row: &Row, record: &Record, term: &Arc<Term>) -> Result<Splice, String> {
        let unwritable = || format!("the index has no way to write `{}`", term.word());
        let mark = row.mark.as_ref().ok_or_else(unwritable)?;
        let section = &self.sections[row.section];
        if section.is_binding && section.term.as_ref() != Some(term) {
            return Err("the row has to move to another section".into());
        }
        if mark.notation == Notation::Phrase {
            return Err("the row's status is part of a phrase".into());
        }
        let status = self.spell(record, term, Some(mark)).ok_or_else(unwritable)?;
        Ok(match &mark.echo {
            Some(echo) => {
                let between = self.text(&(mark.span.end..echo.start));
                Splice::replace(
                    mark.span.start..echo.end,
                    status + between + &self.word_like(term, echo),
                )
            }
            None => Splice::replace(mark.span.clone(), status),
        })
    }
}
