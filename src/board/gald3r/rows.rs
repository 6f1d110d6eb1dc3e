//! The row grammar of TASKS.md, BUGS.md and FEATURES.md.
//!
//! Reads only the leading status and id of a line, since titles quote others. A legend,
//! a checklist, a counter or a sample in a fence is never a row.

use std::collections::HashSet;
use std::sync::Arc;

use crate::board::id::Spelled;
use crate::board::{
    Index, Kind, Mark, Notation, RecordId, Row, Says, Section, Shape, Table, Term, Vocabulary,
};
use crate::path::RepoPath;
use crate::syntax::markdown::{self, Line, Piece};
use crate::syntax::{Document, strip_prefix_ignoring_case};
use crate::words::fold;

const DECORATION: [char; 5] = ['*', '_', '~', '[', ' '];
/// Folded headers under which a bare number is an id, and not a count.
pub const ID_COLUMNS: [&str; 9] =
    ["id", "", "no", "task", "taskid", "bug", "bugid", "featid", "featureid"];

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
        sections: vec![Section { title: String::new(), end: 0, term: None }],
        tables: Vec::new(),
        mentions: HashSet::new(),
        spellings: Vec::new(),
    };
    let mut parser = Parser {
        kind,
        vocabulary,
        index,
        outline: Vec::new(),
        table: None,
        open: None,
        doubtful: Vec::new(),
        numbered: false,
    };
    let mut previous = None;
    for line in document.prose() {
        parser.line(line, previous);
        previous = Some(line);
    }
    parser.finish()
}

struct Parser<'a> {
    kind: Kind,
    vocabulary: &'a Vocabulary,
    index: Index,
    /// The depth and status of the headings above this line.
    outline: Vec<(usize, Option<Arc<Term>>)>,
    /// Rows appended after a gap still belong to the section's last table.
    table: Option<usize>,
    /// The indentation of the last row, while later lines can still belong to it.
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
        if line.is_thematic_break() {
            self.open = None;
            return;
        }
        let row = if let Some((depth, title)) = line.heading() {
            self.heading(line, depth, title)
        } else if line.is_table_rule() {
            self.header(line, previous);
            None
        } else if let Some(cells) = line.cells() {
            self.table_row(line, &cells)
        } else {
            line.list_item().and_then(|item| self.bullet(line, item))
        };
        if let Some(section) =
            self.index.sections.last_mut().filter(|_| row.is_some() || !is_footer(line))
        {
            section.end = line.end();
        }
        match row {
            Some(row) => {
                self.open = Some(line.indent());
                self.index.rows.push(row);
            }
            None => self.continue_row(line),
        }
    }

    fn heading(&mut self, line: Line<'_>, depth: usize, title: Piece<'_>) -> Option<Row> {
        self.outline.retain(|(outer, _)| *outer < depth);
        let inherited = self.outline.last().and_then(|(_, term)| term.clone());
        let term = self.term_of_heading(title.text).or(inherited);
        self.outline.push((depth, term.clone()));
        self.index.sections.push(Section { title: fold(title.text), end: line.end(), term });
        (self.table, self.open) = (None, None);
        let spelled = RecordId::leading(self.kind, title.skip(&DECORATION));
        let spelled = spelled.filter(|spelled| spelled.has_prefix)?;
        if self.kind == Kind::Task {
            self.index.mentions.insert(spelled.id);
            return None;
        }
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

    fn header(&mut self, rule: Line<'_>, header: Option<Line<'_>>) {
        let Some(cells) = header.and_then(Line::cells) else { return };
        let columns = cells.iter().map(|cell| fold(cell.text)).collect();
        self.table = Some(self.index.tables.len());
        self.index.tables.push(Table {
            columns,
            rule_end: rule.end(),
            section: self.index.sections.len() - 1,
        });
    }

    fn table_row(&mut self, line: Line<'_>, cells: &[Piece<'_>]) -> Option<Row> {
        let columns = self.table.map(|table| &self.index.tables[table].columns);
        let column = |name: &str| {
            columns.and_then(|columns| columns.iter().position(|column| column == name))
        };
        let (at, spelled) = cells.iter().take(2).enumerate().find_map(|(at, cell)| {
            let spelled = RecordId::leading(self.kind, cell.skip(&DECORATION))?;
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
        let mark = match (at, column("status")) {
            (1, status) => self
                .mark_in_cell(cells[0], status == Some(0))
                .or_else(|| self.mark_in_cell(*cells.get(status?)?, true)),
            (_, Some(status)) => cells.get(status).and_then(|cell| self.mark_in_cell(*cell, true)),
            _ if columns.is_none() => {
                cells.iter().skip(2).find_map(|cell| self.mark_in_cell(*cell, false))
            }
            _ => None,
        };
        // An id in the second cell of some other table, such as a dependency list.
        if at == 1 && mark.is_none() && column("id") != Some(1) {
            return None;
        }
        let title = cells
            .get(column("title").unwrap_or(at + 1))
            .copied()
            .unwrap_or(spelled.rest.prefix(""));
        self.listed(line, Shape::Table(self.table), spelled, title, mark)
    }

    /// `expected` means that the cell is known to hold a status, even an unknown one.
    fn mark_in_cell(&self, cell: Piece<'_>, expected: bool) -> Option<Mark> {
        let cell = cell.skip(&['*', '`', '~']);
        if let (Some(mark), _) = self.tags(cell) {
            return Some(mark);
        }
        let phrase =
            cell.prefix(cell.text.split([',', '(', ';', ':', '*', '`', '~', '—']).next()?).trim();
        let first = phrase.prefix(phrase.text.split(' ').next()?);
        let known = [phrase, first]
            .into_iter()
            .map(|text| self.mark(text))
            .find(|mark| mark.says != Says::Unknown);
        known
            .filter(|_| !phrase.text.is_empty())
            .or_else(|| (expected && !phrase.text.is_empty()).then(|| self.mark(phrase)))
    }

    /// The status among leading tags such as `[WPAC][🔄]`, and what follows them.
    fn tags<'p>(&self, mut rest: Piece<'p>) -> (Option<Mark>, Piece<'p>) {
        let mut found: Option<Mark> = None;
        while let Some((inner, after)) = rest.strip("[").and_then(|open| open.split_once(']')) {
            if after.text.starts_with('(')
                || RecordId::parse(self.kind, inner.text.trim_matches('*')).is_some()
            {
                break;
            }
            let mark = self.mark(inner);
            let is_known = |mark: &Mark| mark.says != Says::Unknown;
            let looks_like_status = mark.notation == Notation::Marker || is_known(&mark);
            if looks_like_status && !found.as_ref().is_some_and(is_known) {
                found = Some(mark);
            }
            rest = after.skip(&[' ']);
        }
        (found, rest)
    }

    fn mark(&self, written: Piece<'_>) -> Mark {
        let text = written.text.trim();
        let is_word = text.chars().filter(|c| c.is_alphabetic()).count() > 1;
        let terms = match is_word {
            true => self.vocabulary.by_word(text).into_iter().cloned().collect(),
            false => Vec::new(),
        };
        let notation = if terms.is_empty() { Notation::Marker } else { Notation::Word };
        let terms = if terms.is_empty() { self.vocabulary.by_marker(text) } else { terms };
        let (notation, says) = match () {
            () if text.is_empty() => (Notation::Marker, Says::NoFileYet),
            () if !terms.is_empty() => (notation, Says::OneOf(terms)),
            () if is_word => (Notation::Word, Says::Unknown),
            () => (Notation::Marker, Says::Unknown),
        };
        Mark { span: written.span(), notation, says }
    }

    fn bullet(&mut self, line: Line<'_>, item: Piece<'_>) -> Option<Row> {
        let (mut mark, mut rest) = self.tags(item);
        if let (None, Some((first, after))) = (&mark, rest.split_once(' '))
            && !first.text.starts_with(|c: char| c.is_ascii())
        {
            (mark, rest) = (Some(self.mark(first)), after);
        }
        let spelled = RecordId::leading(self.kind, rest.skip(&DECORATION))?;
        if !spelled.has_prefix && !self.accepts_bare_number(&spelled, mark.as_ref()?, line) {
            return None;
        }
        let title = title_after(spelled.rest);
        self.listed(line, Shape::Bullet, spelled, title, mark)
    }

    fn accepts_bare_number(&mut self, spelled: &Spelled<'_>, mark: &Mark, line: Line<'_>) -> bool {
        if !spelled.rest.text.starts_with(['.', ':', '*', ']']) {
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
        let by_section =
            self.index.sections[section].term.clone().filter(|_| self.kind == Kind::Feature);
        let by_section = by_section.map(|term| Mark {
            span: line.start..line.start,
            notation: Notation::Section,
            says: Says::OneOf(vec![term]),
        });
        Row {
            id: spelled.id.clone(),
            line: line.number,
            span: line.piece().span(),
            end: line.end(),
            shape,
            digits: spelled.digits.span(),
            title: title.span(),
            mark: mark.or(by_section),
            section,
        }
    }

    /// Adds a line to the row above: an indented note, or the body of an inline record.
    fn continue_row(&mut self, line: Line<'_>) {
        let status = line.list_item().unwrap_or(line.piece()).skip(&['*']);
        let status =
            strip_prefix_ignoring_case(status.text, "status").map(|rest| status.suffix(rest));
        let status = status.filter(|rest| rest.text.starts_with(['*', ':']));
        let mark = status.and_then(|rest| self.mark_in_cell(rest.skip(&['*', ':', ' ']), false));
        let (Some(indent), Some(row)) = (self.open, self.index.rows.last_mut()) else { return };
        match row.shape {
            Shape::Inline => {
                row.end = line.end();
                row.mark = row
                    .mark
                    .take()
                    .filter(|old| old.notation != Notation::Section || mark.is_none())
                    .or(mark);
            }
            Shape::Bullet if line.indent() > indent => row.end = line.end(),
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
    rest.prefix(markdown::Piece::trim(rest).text)
}

#[cfg(test)]
mod tests {
    use super::super::{Layout, vocabulary};
    use super::*;
    use crate::snapshot::Snapshot;
    use crate::syntax::Text;

    fn read(kind: Kind, source: &str) -> Vec<String> {
        let path = RepoPath::new("board").unwrap();
        let vocabulary = vocabulary::read(kind, &Layout::new(path.clone()), &Snapshot::default());
        let index = parse(kind, &vocabulary, &path, &Arc::new(Document::new(Text::plain(source))));
        let word = |row: &Row| {
            row.says().term().map_or(format!("{:?}", row.says()), |term| term.word().to_owned())
        };
        index.rows.iter().map(|row| format!("{} {}", row.id, word(row))).collect()
    }

    #[test]
    fn task_rows_in_every_known_form() {
        for (line, expected) in [
            ("- [📋] **Task 007**: Mark [✅] Task 9 done", "7 pending"),
            ("- [WPAC][🔄] **Task 052-1** `[full]` Split", "52-1 in-progress"),
            ("* [✅] **T7** Export (high)", "7 completed"),
            (
                "| [🔄] | [31](tasks/in-progress/task031_a.md) | CSV | feature | 12 |",
                "31 in-progress",
            ),
            ("| [🕵] | T45 | Title |", "45 verification-in-progress"),
            ("| [pending] | [T9](tasks/open/task9_x.md) | Title |", "9 pending"),
            ("| ID | Title | Status |\n|-|-|-|\n| 8 | Title | In Progress |", "8 in-progress"),
            ("- [⏸] Task 003: Plain", "3 paused"),
            ("- ✅ Task 003: No brackets", "3 completed"),
            ("- [🔍] 1. Title (`.galdr/tasks/task001_x.md`)", "1 awaiting-verification"),
            ("- [X] **ID 000.1: Title** (Priority: high)", "0-1 completed"),
            ("- [ ] **Task 012**: Later", "12 NoFileYet"),
            ("- [🧭] **Task 012**: Odd", "12 Unknown"),
        ] {
            assert_eq!(read(Kind::Task, line), [expected], "{line}");
        }
    }

    #[test]
    fn lines_that_are_not_task_rows() {
        for line in [
            "- `[✅]` = Done",
            "- [✅] Completed",
            "## Task 4 [✅]",
            "- [x] 3 retries are configured",
            "- [x] 1. Read the plan",
            "- [✅] `Task 7` is quoted",
            "- [🔄] **BUG-003**: A bug",
            "- Task 7 waits for review",
            "| Status | Count |\n|-|-|\n| [✅] | 12 |",
            "| Task | Needs |\n|-|-|\n| T7 | T3 |",
            "```\n- [✅] **Task 001**: Sample\n```",
            "<!--\n- [✅] **Task 001**: Sample\n-->",
            "**Progress**: 5/5 [✅]",
        ] {
            assert_eq!(read(Kind::Task, line), [""; 0], "{line}");
        }
    }

    #[test]
    fn bug_and_feature_rows() {
        for (kind, source, expected) in [
            (Kind::Bug, "| [🔴] | BUG-004 | Title | High | core |", "4 open"),
            (Kind::Bug, "| BUG-004 | Open files leak | High | Resolved, see notes |", "4 resolved"),
            (Kind::Bug, "| [BUG-004](bugs/bug004_x.md) | Title | high | open | core |", "4 open"),
            (
                Kind::Bug,
                "### BUG-004: Title\n- **Status**: Closed\n## Next Bug ID: BUG-005",
                "4 resolved",
            ),
            (
                Kind::Feature,
                "### Shipped\n- **feat-003** Title\n\n**Next feat ID**: feat-004",
                "3 shipped",
            ),
            (
                Kind::Feature,
                "| [feat-003](features/feat003_x.md) | Title | staging | 1 |",
                "3 staging",
            ),
        ] {
            assert_eq!(read(kind, source), [expected], "{source}");
        }
    }
}
