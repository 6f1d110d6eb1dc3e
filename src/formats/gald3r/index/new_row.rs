//! Writes a row for a record that has none, in the style of its neighbours.
//!
//! Only ever inserts. A title from a file cannot end the row, the cell or the table.

use std::sync::Arc;

use super::parse::{ID_COLUMNS, TITLE_COLUMNS};
use super::{Index, Notation, Row, Section, Shape, Table};
use crate::formats::gald3r::records::{Kind, Ledger, Record};
use crate::model::ids;
use crate::model::{Status, Term};
use crate::syntax::{Piece, Span, Splice, apply_splices, markdown};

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
            .groups()
            .flat_map(|group| group.rows())
            .filter(|row| row.mark.is_some() || ledger.kind == Kind::Bug)
            .collect();
        let suitable = |term| {
            models.iter().copied().filter(|row| suits(&index.sections[row.section], term)).collect()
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
        let suits = |section: usize| suits(&index.sections[section], new.term);
        let is_for_rows = |table: &&Table| {
            suits(table.section)
                && table.columns.iter().take(2).any(|column| column.ends_with("id"))
        };
        let (at, text) = if let Some(table) = index.tables.iter().find(is_for_rows) {
            (table.header.end, format!("\n{}", new.table_row(Some(table), None)?))
        } else {
            let model =
                index.rows.iter().find(|row| row.shape == Shape::Bullet && row.mark.is_some());
            let tabled = index.rows.iter().find_map(|row| match row.shape {
                Shape::Table(Some(table)) if row.mark.is_some() => {
                    Some((row, &index.tables[table]))
                }
                _ => None,
            });
            let row = match (model, tabled) {
                (Some(model), _) => new.like(model)?,
                (None, Some((model, table))) => format!(
                    "{}\n{}",
                    index.text(&table.header).replace("\r\n", "\n"),
                    new.like(model)?
                ),
                (None, None) => new.standard_bullet()?,
            };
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

fn suits(section: &Section, term: &Arc<Term>) -> bool {
    let is_titled = |words: &[&str]| words.iter().any(|word| section.title.contains(word));
    match &section.term {
        Some(named) if section.is_binding => named == term,
        Some(named) => {
            named == term || (named.status == Status::Pending && !term.status.is_finished())
        }
        None if is_titled(&["completed", "done", "resolved", "closed", "cancelled"]) => {
            term.status.is_finished()
        }
        None => !is_titled(&["archive", "legend", "indicator"]),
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
                    .spell(self.record, self.term, model.mark.as_ref())
                    .unwrap_or_else(|| self.term.word().to_owned());
                let opening = self.restyled(model.span.start..model.label_end, model)?;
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
            splices
                .push(Splice::replace(span, self.index.spell(self.record, self.term, Some(mark))?));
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
            splices.push(Splice::replace(span, ids::padded(self.record.id.as_str(), width)));
        }
        // Tags such as `[WPAC]` and a strike-through belong to the model alone.
        let before_id =
            text.get(..model.digits.start.saturating_sub(part.start)).unwrap_or_default();
        for (open, _) in before_id.match_indices('[') {
            let tag = before_id[open..].find(']').map(|length| open..open + length + 1);
            let is_status = |tag: &Span| {
                model
                    .mark
                    .as_ref()
                    .is_some_and(|mark| tag.contains(&mark.span.start.saturating_sub(part.start)))
            };
            splices.extend(tag.filter(|tag| !is_status(tag)).map(|tag| Splice::replace(tag, "")));
        }
        Some(apply_splices(text, &splices)?.replace("~~", "").replace("]  ", "] "))
    }

    fn bullet(&self, model: &Row) -> Option<String> {
        let label = self.restyled(model.span.start..model.label_end, model)?;
        let names_file = self.index.text(&model.title).ends_with(".md`)");
        let file = if names_file {
            format!(" (`{}`)", markdown::inline(self.record.path.as_str(), false))
        } else {
            String::new()
        };
        Some(self.titled(&label, false) + &file)
    }

    /// Adds the title to a label, and closes the emphasis or link that the label left open.
    fn titled(&self, label: &str, in_table: bool) -> String {
        let title = markdown::inline(self.title, in_table);
        let bold = label
            .rfind("**")
            .filter(|_| label.matches("**").count() % 2 == 1)
            .map(|at| (at, "**".to_owned()));
        let link = label
            .rfind('[')
            .filter(|&at| !label[at..].contains(']'))
            .map(|at| (at, format!("]({})", self.link_target())));
        let title =
            if link.is_some() { title.replace('[', "\\[").replace(']', "\\]") } else { title };
        let mut closers: Vec<_> = bold.into_iter().chain(link).collect();
        closers.sort();
        format!(
            "{} {title}{}",
            label.trim_end(),
            closers.into_iter().rev().map(|(_, text)| text).collect::<String>()
        )
    }

    fn table_row(&self, table: Option<&Table>, model: Option<&Row>) -> Option<String> {
        let columns = table.map_or(&[][..], |table| &table.columns);
        let cells = match model {
            Some(model) => {
                let cells = self.index.cells(model).into_iter().enumerate();
                cells
                    .map(|(n, cell)| self.cell_like(cell.span(), model, columns.get(n)))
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
            let status = self.index.spell(self.record, self.term, Some(mark))?;
            let status =
                if self.index.text(&cell).contains('[') { format!("[{status}]") } else { status };
            mark.echo.iter().fold(status, |status, echo| {
                format!("{status} {}", self.index.word_like(self.term, echo))
            })
        } else if cell.contains(&model.digits.start) {
            let label = self.restyled(cell.start..model.label_end, model)?;
            if cell.contains(&model.title.start) {
                self.titled(&label, true)
            } else {
                label.trim_end().to_owned()
            }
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
            "sev" => "severity",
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
            .spell(self.record, self.term, None)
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
