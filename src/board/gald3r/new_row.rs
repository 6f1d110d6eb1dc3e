//! Writes a row for a record that has none, in the style of its neighbours.
//!
//! Only ever inserts. A title from a file cannot end the row, the cell or the table.

use std::sync::Arc;

use super::rows::ID_COLUMNS;
use crate::board::{
    Index, Kind, Ledger, Notation, Record, Row, Section, Shape, Status, Table, Term,
};
use crate::syntax::markdown::{self, Piece};
use crate::syntax::{Span, Splice, apply_splices};

const TITLE_COLUMNS: [&str; 7] =
    ["title", "name", "task", "bug", "feature", "summary", "description"];
const NOTHING: &str = "—";

/// Built once for all of an index's orphans.
pub struct RowWriter<'a> {
    ledger: &'a Ledger,
    index: &'a Index,
    /// For each status, the rows in sections that could hold it, in id order.
    neighbours: Vec<(&'a Arc<Term>, Vec<&'a Row>)>,
}

struct NewRow<'a> {
    index: &'a Index,
    record: &'a Record,
    term: &'a Arc<Term>,
    title: &'a str,
    /// The record's path from the index.
    link: &'a str,
}

impl<'a> RowWriter<'a> {
    pub fn new(ledger: &'a Ledger, index: &'a Index) -> Self {
        let models: Vec<_> = ledger
            .holdings()
            .flat_map(|holding| holding.rows())
            .filter(|row| row.mark.is_some() || ledger.kind == Kind::Bug)
            .collect();
        let suitable = |term| {
            models
                .iter()
                .copied()
                .filter(|row| suits(ledger.kind, &index.sections[row.section], term))
                .collect()
        };
        Self {
            ledger,
            index,
            neighbours: ledger.vocabulary.terms.iter().map(|term| (term, suitable(term))).collect(),
        }
    }

    pub fn insertion(&self, record: &Record) -> Result<Splice, String> {
        record.fields().ok_or("its frontmatter has to be mended first")?;
        let term = record.term.as_ref().ok_or("its status is not known")?;
        let title = record.text("title").ok_or("it has no title")?;
        let link = record.path.below(&self.index.path.parent()).unwrap_or_default();
        let new = NewRow { index: self.index, record, term, title, link };
        let rows =
            self.neighbours.iter().find(|(own, _)| *own == term).map_or(&[][..], |(_, rows)| rows);
        let at = rows.partition_point(|row| row.id < record.id);
        let splice = match (at.checked_sub(1).map(|n| rows[n]), rows.get(at)) {
            (Some(lower), _) => self.beside(&new, lower, !self.descends(lower)),
            (None, Some(higher)) => self.beside(&new, higher, self.descends(higher)),
            (None, None) => self.first_of_its_kind(&new),
        };
        splice.ok_or_else(|| format!("the index has no way to write `{}`", term.word()))
    }

    fn position(&self, row: &Row) -> usize {
        self.index.rows.partition_point(|other| other.line < row.line)
    }

    /// Whether the rows around this one run from the newest to the oldest.
    fn descends(&self, row: &Row) -> bool {
        let at = self.position(row);
        let around = self.index.rows.iter().skip(at.saturating_sub(1)).take(3);
        let ids: Vec<_> =
            around.filter(|other| other.section == row.section).map(|other| &other.id).collect();
        ids.len() > 1 && ids.is_sorted_by(|a, b| a > b)
    }

    fn beside(&self, new: &NewRow<'_>, model: &Row, after: bool) -> Option<Splice> {
        let line_end = self.index.document.line_end_at(model.span.start);
        let text = new.like(model)?.replace('\n', line_end);
        let gap =
            if model.shape == Shape::Inline { line_end.repeat(2) } else { line_end.to_owned() };
        if !after {
            return Some(Splice::insert(model.span.start, text + &gap));
        }
        let indent = |row: &Row| {
            self.index.text(&row.span).bytes().take_while(u8::is_ascii_whitespace).count()
        };
        let following = self.index.rows.iter().skip(self.position(model) + 1);
        let children =
            following.take_while(|row| row.section == model.section && indent(row) > indent(model));
        Some(Splice::insert(children.last().unwrap_or(model).end, gap + &text))
    }

    /// With no neighbour, an empty table or a fitting section takes the row, else a new section.
    fn first_of_its_kind(&self, new: &NewRow<'_>) -> Option<Splice> {
        let (kind, index) = (self.ledger.kind, self.index);
        let suits = |section: usize| suits(kind, &index.sections[section], new.term);
        let is_for_rows = |table: &&Table| {
            suits(table.section)
                && table.columns.iter().take(2).any(|column| column.ends_with("id"))
        };
        let (at, text) = if let Some(table) = index.tables.iter().find(is_for_rows) {
            (table.rule_end, format!("\n{}", new.table_row(Some(table), None)?))
        } else {
            let model =
                index.rows.iter().find(|row| row.shape == Shape::Bullet && row.mark.is_some());
            let row = model.map_or_else(|| new.standard_bullet(), |model| new.like(model))?;
            let named = (0..index.sections.len())
                .find(|&n| index.sections[n].term.as_ref() == Some(new.term));
            let is_general = |&n: &usize| {
                suits(n)
                    && ["active", "backlog", "open"]
                        .iter()
                        .any(|word| index.sections[n].title.contains(word))
            };
            let last = index
                .sections
                .iter()
                .rev()
                .find(|section| section.term.is_some() && kind == Kind::Feature);
            match named.or_else(|| (0..index.sections.len()).find(is_general)) {
                Some(section) => (index.sections[section].end, format!("\n\n{row}")),
                None => {
                    (last.or(index.sections.last())?.end, format!("\n\n{}\n\n{row}", new.heading()))
                }
            }
        };
        // Rewriting the character before makes such fixes collide, so that the
        // first goes in alone and the others find it as their neighbour.
        let source = index.document.source();
        let from = source.floor_char_boundary(at.saturating_sub(1));
        let text = if source.is_empty() { text.trim_start().to_owned() + "\n" } else { text };
        Some(Splice::replace(
            from..at,
            source.get(from..at)?.to_owned() + &text.replace('\n', index.document.line_end_at(at)),
        ))
    }
}

fn suits(kind: Kind, section: &Section, term: &Arc<Term>) -> bool {
    match &section.term {
        Some(named) if kind == Kind::Feature => named == term,
        Some(named) => {
            named == term || (named.status == Status::Pending && !term.status.is_finished())
        }
        None => !["archive", "legend", "indicator"].iter().any(|word| section.title.contains(word)),
    }
}

impl NewRow<'_> {
    fn like(&self, model: &Row) -> Option<String> {
        match model.shape {
            Shape::Bullet => self.bullet(model),
            Shape::Table(table) => {
                self.table_row(table.map(|n| &self.index.tables[n]), Some(model))
            }
            Shape::Inline => {
                let word = self
                    .index
                    .spell(self.term, model.mark.as_ref())
                    .unwrap_or_else(|| self.term.word().to_owned());
                let opening = self.restyled(model.span.start..model.title.start, model)?;
                Some(format!(
                    "{opening}{}\n- **Status**: {word}",
                    markdown::inline(self.title, false)
                ))
            }
        }
    }

    /// Part of the model's line, with this record's status, id and link in place of the model's.
    fn restyled(&self, part: Span, model: &Row) -> Option<String> {
        let text = self.index.text(&part);
        let local = |span: &Span| {
            (part.start <= span.start && span.end <= part.end)
                .then(|| span.start - part.start..span.end - part.start)
        };
        let mut splices = Vec::new();
        if let Some(mark) = model.mark.as_ref().filter(|mark| mark.notation != Notation::Section)
            && let Some(span) = local(&mark.span)
        {
            splices.push(Splice::replace(span, self.index.spell(self.term, Some(mark))?));
        }
        if let Some(span) = local(&model.digits) {
            let digits = self.index.text(&model.digits);
            // `104` says nothing about padding, but the record's own file name does.
            let shown = if digits.len() < 3 || digits.starts_with('0') {
                digits
            } else {
                self.record.path.file_name().trim_start_matches(|c: char| !c.is_ascii_digit())
            };
            let width = if shown.starts_with('0') {
                shown.bytes().take_while(u8::is_ascii_digit).count()
            } else {
                0
            };
            let target = Piece { text: &text[span.end..], start: span.end }
                .skip(&['*'])
                .strip("](")
                .and_then(|rest| rest.split_once(')'));
            splices.extend(
                target.map(|(target, _)| Splice::replace(target.span(), self.link_target())),
            );
            splices.push(Splice::replace(span, self.record.id.padded(width)));
        }
        apply_splices(text, &splices)
    }

    fn bullet(&self, model: &Row) -> Option<String> {
        let line = markdown::lines(self.index.text(&model.span), 0).next()?;
        let mut opening = self
            .index
            .text(&(model.span.start..model.span.start + line.list_item()?.start))
            .to_owned();
        // Tags such as `[WPAC]` belong to the model alone.
        let mut from = model.span.start + opening.len();
        if let Some(mark) = model.mark.as_ref().filter(|mark| mark.notation != Notation::Section) {
            let is_bracketed = self.index.text(&(from..mark.span.start)).ends_with('[');
            let status = self.index.spell(self.term, Some(mark))?;
            opening += &if is_bracketed { format!("[{status}] ") } else { format!("{status} ") };
            let between = self.index.text(&(mark.span.end..model.digits.start));
            from = model.digits.start - between.rsplit(']').next()?.trim_start().len();
        }
        let id = self.restyled(from..model.title.start, model)?.replace("~~", "");
        let gap = if id.ends_with(' ') { "" } else { " " };
        let closing = if id.matches("**").count() % 2 == 1 { "**" } else { "" };
        let names_file = self.index.text(&model.title).ends_with(".md`)");
        let file = if names_file {
            format!(" (`{}`)", markdown::inline(self.record.path.as_str(), false))
        } else {
            String::new()
        };
        Some(format!("{opening}{id}{gap}{}{closing}{file}", markdown::inline(self.title, false)))
    }

    fn table_row(&self, table: Option<&Table>, model: Option<&Row>) -> Option<String> {
        let columns = table.map_or(&[][..], |table| &table.columns);
        let cells = match model {
            Some(model) => {
                let cells = markdown::lines(self.index.text(&model.span), 0).next()?.cells()?;
                let spans = cells
                    .iter()
                    .map(|cell| model.span.start + cell.start..model.span.start + cell.end());
                spans
                    .enumerate()
                    .map(|(n, cell)| self.cell_like(cell, model, columns.get(n)))
                    .collect::<Option<Vec<_>>>()?
            }
            None => columns.iter().map(|column| self.cell_under(column)).collect(),
        };
        Some(format!("| {} |", cells.join(" | ")))
    }

    fn cell_like(&self, cell: Span, model: &Row, column: Option<&String>) -> Option<String> {
        let mark = model
            .mark
            .as_ref()
            .filter(|mark| mark.notation != Notation::Section && cell.contains(&mark.span.start));
        Some(if let Some(mark) = mark {
            let status = self.index.spell(self.term, Some(mark))?;
            if self.index.text(&cell).contains('[') { format!("[{status}]") } else { status }
        } else if cell.contains(&model.digits.start) && cell != model.title {
            self.restyled(cell, model)?.replace("~~", "")
        } else if cell == model.title {
            markdown::inline(self.title, true)
        } else {
            column.map_or(NOTHING.into(), |column| self.field_under(column))
        })
    }

    fn cell_under(&self, column: &str) -> String {
        match column {
            "status" => self.standard_marker().unwrap_or_else(|| self.term.word().to_owned()),
            _ if TITLE_COLUMNS.contains(&column) => markdown::inline(self.title, true),
            _ if ID_COLUMNS.contains(&column) => {
                format!("[{}]({})", self.record.kind.label(&self.record.id), self.link_target())
            }
            _ => self.field_under(column),
        }
    }

    fn field_under(&self, column: &str) -> String {
        let key = match column {
            "deps" | "dependson" => "dependencies",
            "created" | "createddate" => "created_date",
            other => other,
        };
        let values = self.record.fields().map(|fields| fields.texts(key)).unwrap_or_default();
        if values.is_empty() { NOTHING.into() } else { markdown::inline(&values.join(", "), true) }
    }

    fn standard_bullet(&self) -> Option<String> {
        let (id, title) =
            (self.record.kind.label(&self.record.id), markdown::inline(self.title, false));
        Some(match self.record.kind {
            Kind::Feature => format!("- **{id}** {title}"),
            _ => format!("- {} **{id}**: {title}", self.standard_marker()?),
        })
    }

    fn standard_marker(&self) -> Option<String> {
        self.index
            .spell(self.term, None)
            .filter(|_| self.record.kind != Kind::Feature)
            .map(|marker| format!("[{marker}]"))
    }

    fn heading(&self) -> String {
        match (self.record.kind, self.term.word().split_at_checked(1)) {
            (Kind::Feature, Some((first, rest))) => format!("### {}{rest}", first.to_uppercase()),
            _ => "## Backlog".into(),
        }
    }

    fn link_target(&self) -> String {
        markdown::link_target(self.link)
    }
}
