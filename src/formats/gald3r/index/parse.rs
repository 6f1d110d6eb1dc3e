//! The row grammar of TASKS.md, BUGS.md and FEATURES.md.
//!
//! Reads only the leading status and id of a line, since titles quote others. A legend, a
//! checklist, a counter or a sample in a fence is never a row.

use std::collections::HashSet;
use std::sync::Arc;

use super::marks::Marks;
use super::{Index, Mark, Notation, Quoted, Row, Section, Shape, Table};
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::formats::gald3r::Layout;
use crate::formats::gald3r::records::{Kind, vocabulary};
use crate::model::ids::Spelled;
use crate::model::snapshot::Snapshot;
use crate::model::{ItemId, Says, Term, Vocabulary};
use crate::syntax::{Document, Line, Piece, Role, is_fence, markdown};

const DECORATION: [char; 5] = ['*', '_', '~', '[', ' '];
/// Folded headers under which a bare number is an id, and not a count.
pub const ID_COLUMNS: [&str; 9] =
    ["id", "", "no", "task", "taskid", "bug", "bugid", "featid", "featureid"];

pub const TITLE_COLUMNS: [&str; 7] =
    ["title", "name", "task", "bug", "feature", "summary", "description"];
/// A table with one of these beside the id relates records, and does not list them.
const RELATIONS: [&str; 6] =
    ["dependson", "needs", "blocks", "blockedby", "duplicateof", "replacedby"];

/// The rows of some other version of an index, read without a board.
pub fn read(kind: Kind, path: &RepoPath, document: &Arc<Document>) -> Index {
    let vocabulary = vocabulary::read(kind, &Layout::new(path.parent()), &Snapshot::default());
    parse(kind, &vocabulary, path, document)
}

pub fn parse(
    kind: Kind,
    vocabulary: &Vocabulary,
    path: &RepoPath,
    document: &Arc<Document>,
) -> Index {
    let index = Index {
        path: path.clone(),
        document: document.clone(),
        rows: Vec::new(),
        sections: vec![Section { title: String::new(), end: 0, term: None, is_binding: false }],
        tables: Vec::new(),
        mentions: HashSet::new(),
        quoted: Vec::new(),
        spellings: Vec::new(),
    };
    let mut parser = Parser {
        kind,
        vocabulary,
        marks: Marks { kind, vocabulary },
        index,
        outline: Vec::new(),
        table: None,
        open: None,
        doubtful: Vec::new(),
        numbered: false,
    };
    let mut previous = None::<Line<'_>>;
    let source = document.source();
    for line in document.prose().map(Some).chain([None]) {
        if let Some(previous) = previous {
            parser.skipped(
                previous,
                &source[previous.next..line.map_or(source.len(), |line| line.start)],
            );
        }
        line.into_iter().for_each(|line| parser.line(line, previous));
        previous = line;
    }
    parser.finish()
}

struct Parser<'a> {
    kind: Kind,
    vocabulary: &'a Vocabulary,
    marks: Marks<'a>,
    index: Index,
    /// The depth and status of the headings above this line.
    outline: Vec<(usize, Option<Arc<Term>>)>,
    /// Rows appended after a gap still belong to the section's last table.
    table: Option<usize>,
    /// The indentation or heading depth of the last row, while later lines can still belong to it.
    open: Option<usize>,
    /// Lines such as `- [ ] 1. Text`, which may be an ordinary checklist.
    doubtful: Vec<usize>,
    /// Whether some line shows beyond doubt that this index numbers its rows that way.
    numbered: bool,
}

impl Parser<'_> {
    fn line(&mut self, line: Line<'_>, previous: Option<Line<'_>>) {
        if line.is_blank() {
            return;
        }
        // It is never closed, so those before it may have paired up wrongly.
        if is_fence(line.text) {
            self.index.quoted.iter_mut().for_each(|quoted| quoted.is_suspect = true);
        }
        if line.is_thematic_break() {
            self.open = None;
            return;
        }
        let row = if let Some((depth, title)) = line.heading() {
            self.heading(line, depth, title)
        } else if let Role::Header(table) = line.role {
            self.table = Some(self.index.tables.len());
            self.index.tables.push(Table {
                columns: table.columns.clone(),
                header: table.header.clone(),
                section: self.index.sections.len() - 1,
            });
            None
        } else if let Some(row) = line.row() {
            self.table_row(line, &row.cells)
        } else {
            line.list_item().and_then(|item| self.bullet(line, item))
        };
        if let Some(section) = self.index.sections.last_mut()
            && (row.is_some() || !is_footer(line))
        {
            section.end = line.end();
        }
        match row {
            Some(row) => {
                self.open = Some(line.heading().map_or(line.indent(), |(depth, _)| depth));
                self.index.rows.push(row);
            }
            None => {
                self.index.mentions.extend(mention(self.kind, line));
                self.continue_row(line, previous);
            }
        }
    }

    /// A fence or comment between two lines of prose belongs to whatever is above it.
    fn skipped(&mut self, previous: Line<'_>, text: &str) {
        let block =
            Line { text: text.trim_end(), start: previous.next, role: Role::Text, ..previous };
        if !block.text.is_empty() {
            self.index
                .sections
                .last_mut()
                .into_iter()
                .for_each(|section| section.end = block.end());
            self.continue_row(block, Some(previous));
            let lines = markdown::lines(block.text, 0);
            let is_suspect = lines.clone().filter(|line| is_fence(line.text)).count() > 2
                || block.text.matches("<!--").count() > 1;
            for line in lines {
                let span = block.start + line.start..block.start + line.end();
                self.index.quoted.extend(mention(self.kind, line).map(|id| Quoted {
                    id,
                    span,
                    is_suspect,
                }));
            }
        }
    }

    fn heading(&mut self, line: Line<'_>, depth: usize, title: Piece<'_>) -> Option<Row> {
        self.outline.retain(|(outer, _)| *outer < depth);
        let inherited = self.outline.last().and_then(|(_, term)| term.clone());
        let term = self.term_of_heading(title.text).or(inherited);
        self.outline.push((depth, term.clone()));
        let is_binding = term.is_some() && self.kind == Kind::Feature;
        self.index.sections.push(Section {
            title: fold(title.text),
            end: line.end(),
            term,
            is_binding,
        });
        // A deeper heading is part of an inline record.
        let is_inline = self.index.rows.last().is_some_and(|row| row.shape == Shape::Inline);
        (self.table, self.open) = (None, self.open.filter(|outer| is_inline && *outer < depth));
        let spelled = self.kind.leading_id(title.skip(&DECORATION));
        let spelled = spelled.filter(|spelled| spelled.has_prefix && self.kind != Kind::Task)?;
        Some(self.row(line, Shape::Inline, &spelled, title_after(spelled.rest), None))
    }

    /// `Completed Tasks` names a status; `Phase 1 [✅]` and `Ready to ship soon` do not.
    fn term_of_heading(&self, title: &str) -> Option<Arc<Term>> {
        let name = title
            .split(['(', '—', ':'])
            .next()?
            .trim_matches(|c: char| !c.is_alphabetic())
            .to_lowercase();
        let word = name.strip_suffix(&format!(" {}s", self.kind.name())).unwrap_or(&name);
        self.vocabulary.by_word(word).cloned()
    }

    fn table_row(&mut self, line: Line<'_>, cells: &[Piece<'_>]) -> Option<Row> {
        let columns = self.table.map(|table| &self.index.tables[table].columns);
        let column = |name: &str| {
            columns.and_then(|columns| columns.iter().position(|column| column == name))
        };
        let (at, spelled) = cells.iter().take(2).enumerate().find_map(|(at, cell)| {
            let spelled = self.kind.leading_id(cell.skip(&DECORATION))?;
            let is_id_column = match columns {
                Some(columns) => {
                    columns.get(at).is_some_and(|column| ID_COLUMNS.contains(&column.as_str()))
                }
                None => at == 1 && cells[0].text.starts_with('['),
            };
            let is_linked = spelled.rest.text.starts_with("](");
            let stands_alone = spelled.rest.skip(&DECORATION).text.is_empty() || is_linked;
            (spelled.has_prefix || (stands_alone && (is_id_column || is_linked)))
                .then_some((at, spelled))
        })?;
        if columns
            .and_then(|columns| columns.get(at + 1))
            .is_some_and(|next| RELATIONS.contains(&next.as_str()))
        {
            return None;
        }
        let mark = match (at, column("status")) {
            (1, status) => self
                .marks
                .in_cell(cells[0], status == Some(0))
                .or_else(|| self.marks.in_cell(*cells.get(status?)?, true)),
            (_, Some(status)) => cells.get(status).and_then(|cell| self.marks.in_cell(*cell, true)),
            _ if columns.is_none() => {
                cells.iter().skip(2).find_map(|cell| self.marks.in_cell(*cell, false))
            }
            _ => None,
        };
        // An id in the second cell of some other table, such as a dependency list.
        if at == 1 && mark.is_none() && column("id") != Some(1) {
            return None;
        }
        let named = TITLE_COLUMNS
            .into_iter()
            .filter_map(column)
            .find(|&n| n != at)
            .and_then(|n| cells.get(n).copied());
        let beside_id = title_after(spelled.rest);
        let next = cells.get(at + 1).copied().filter(|_| column("status") != Some(at + 1));
        let title = named
            .or(Some(beside_id)
                .filter(|title| !title.text.is_empty() && !title.text.starts_with('(')))
            .or(next)
            .unwrap_or(beside_id);
        self.listed(line, Shape::Table(self.table), spelled, title, mark)
    }

    fn bullet(&mut self, line: Line<'_>, item: Piece<'_>) -> Option<Row> {
        let (mut mark, mut rest) = self.marks.in_tags(item);
        // Notes open with an emoji too, and a task's own checklist may name other tasks.
        let mut may_be_a_note = line.indent() > 0
            && mark.as_ref().is_some_and(|mark| self.index.text(&mark.span).is_ascii());
        if let (None, Some((first, after))) = (&mark, rest.split_once(' '))
            && !first.text.is_ascii()
            && self.marks.of(first).says != Says::Unknown
        {
            (mark, rest, may_be_a_note) = (Some(self.marks.of(first)), after, true);
        }
        let spelled = self
            .kind
            .leading_id(rest.skip(&DECORATION))
            .filter(|spelled| !may_be_a_note || is_set_off(spelled))?;
        if !spelled.has_prefix && !self.accepts_bare_number(&spelled, mark.as_ref()?, line) {
            return None;
        }
        let title = title_after(spelled.rest);
        self.listed(line, Shape::Bullet, spelled, title, mark)
    }

    fn accepts_bare_number(&mut self, spelled: &Spelled<'_>, mark: &Mark, line: Line<'_>) -> bool {
        let is_date = spelled.digits.text.matches('-').count() > 1;
        if is_date || !is_set_off(spelled) {
            return false;
        }
        let is_checkbox = self.index.text(&mark.span).is_ascii();
        if is_checkbox && !line.text.contains(&format!("{}s/", self.kind.name())) {
            self.doubtful.push(line.number);
        } else {
            self.numbered = true;
        }
        true
    }

    fn listed(
        &mut self,
        line: Line<'_>,
        shape: Shape,
        spelled: Spelled<'_>,
        title: Piece<'_>,
        mark: Option<Mark>,
    ) -> Option<Row> {
        if self.kind == Kind::Task && mark.is_none() {
            self.index.mentions.insert(spelled.id);
            return None;
        }
        Some(self.row(line, shape, &spelled, title, mark))
    }

    fn row(
        &self,
        line: Line<'_>,
        shape: Shape,
        spelled: &Spelled<'_>,
        title: Piece<'_>,
        mark: Option<Mark>,
    ) -> Row {
        let section = self.index.sections.len() - 1;
        let by_section = self.index.sections[section]
            .term
            .clone()
            .filter(|_| self.index.sections[section].is_binding);
        let by_section = by_section.map(|term| Mark {
            span: line.start..line.start,
            echo: None,
            notation: Notation::Section,
            says: Says::OneOf([term].into()),
        });
        Row {
            id: spelled.id.clone(),
            line: line.number,
            span: line.piece().span(),
            end: line.end(),
            shape,
            digits: spelled.digits.span(),
            label_end: title_after(spelled.rest).start,
            title: title.span(),
            mark: mark.or(by_section),
            section,
        }
    }

    /// Adds a line to the row above: an indented note, or the body of an inline record.
    fn continue_row(&mut self, line: Line<'_>, previous: Option<Line<'_>>) {
        let mark =
            line.field("status").and_then(|status| self.marks.in_cell(status.skip(&['*']), false));
        let (Some(indent), Some(row)) = (self.open, self.index.rows.last_mut()) else { return };
        let is_wrapped = |row: &Row| {
            previous.is_some_and(|previous| previous.end() == row.end)
                && line.text.starts_with(char::is_alphanumeric)
                && line.list_item().is_none()
        };
        match row.shape {
            Shape::Inline => {
                row.end = line.end();
                row.mark = row
                    .mark
                    .take()
                    .filter(|old| old.notation != Notation::Section || mark.is_none())
                    .or(mark);
            }
            Shape::Bullet if line.indent() > indent || is_wrapped(row) => row.end = line.end(),
            _ => self.open = None,
        }
    }

    fn finish(mut self) -> Index {
        if !self.numbered {
            let is_doubtful = |row: &mut Row| self.doubtful.binary_search(&row.line).is_ok();
            let checklist: Vec<_> = self.index.rows.extract_if(.., is_doubtful).collect();
            self.index.mentions.extend(checklist.into_iter().map(|row| row.id));
        }
        for mark in self.index.rows.iter().filter_map(|row| row.mark.as_ref()) {
            let is_same = |seen: &Mark| {
                seen.notation == mark.notation && seen.says.term() == mark.says.term()
            };
            if !self.index.spellings.iter().any(is_same) {
                self.index.spellings.push(mark.clone());
            }
        }
        self.index
    }
}

/// The id that opens a line which is no row, unless it is quoted as code.
fn mention(kind: Kind, line: Line<'_>) -> Option<ItemId> {
    let is_structured = line.is_in_table()
        || line.text.trim_start().starts_with(['|', '>', '#'])
        || line.list_item().is_some();
    let start = line.list_item().unwrap_or(line.piece());
    let rest = start.text.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    let opening = &start.text[..start.text.len() - rest.len()];
    let spelled =
        kind.leading_id(start.suffix(rest)).filter(|_| is_structured && !opening.ends_with('`'))?;
    (spelled.has_prefix || opening.contains(']')).then_some(spelled.id)
}

/// Whether punctuation sets an id off from its title, as it does not in a sentence.
fn is_set_off(spelled: &Spelled<'_>) -> bool {
    spelled.rest.text.starts_with(['.', ':', '*', ']'])
        || spelled.rest.skip(&[' ']).text.starts_with(['-', '—', '–'])
}

/// `**Last Updated**: …` and its like close the file, not the last section.
fn is_footer(line: Line<'_>) -> bool {
    line.text.starts_with("**")
}

/// Steps over the link target, emphasis and punctuation between an id and its title.
fn title_after(rest: Piece<'_>) -> Piece<'_> {
    let rest = rest.skip(&['*']);
    let rest = match rest.strip("](").and_then(|target| target.split_once(')')) {
        Some((_, after)) => after,
        None => rest.skip(&[']']),
    };
    let rest = rest.skip(&['*', '_', '~', ':', '.']).skip(&[' ']);
    let rest = ["- ", "— ", "– "].iter().find_map(|dash| rest.strip(dash)).unwrap_or(rest);
    rest.prefix(rest.trim().text)
}
