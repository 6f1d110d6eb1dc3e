//! The structure of a Markdown document: its headings, tables, paragraphs, code and comments.
//!
//! It differs from CommonMark in these ways, so that nothing a person meant is hidden:
//! - A table goes on after a blank line or a comment, and a row needs no header.
//! - An underline makes a heading only of a single line that is not a bold field.
//! - A line that opens with a bold label or a tag starts a new paragraph.

use super::blocks::{self, Block};
use super::table::{self, Table};
use super::{Field, Line, Role, Span, markdown};

#[derive(Debug, Default)]
pub struct Outline {
    /// The runs of lines that are not plain text, in order.
    runs: Vec<Run>,
    tables: Vec<Table>,
}

#[derive(Debug)]
struct Run {
    /// Up to the start of the next line.
    span: Span,
    kind: Kind,
}

/// A [`Role`] that has its table by position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Wrapped,
    Heading(u8),
    Header(u32),
    Row(u32),
    Frontmatter,
    Fence,
    FencedCode,
    IndentedCode,
    Comment,
}

impl Outline {
    /// The body begins at `start`.
    pub fn read(source: &str, start: usize) -> Self {
        let mut reader = Reader::default();
        reader.push(0..start, Kind::Frontmatter);
        let mut lines = blocks::scan(source, start).peekable();
        while let Some((line, block)) = lines.next() {
            if reader.read(line, block, lines.peek().copied()) {
                lines.next();
            }
        }
        reader.outline.runs.shrink_to_fit();
        reader.outline
    }

    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// Each line of the source that this was read from, with its role.
    pub fn lines<'a>(&'a self, source: &'a str) -> impl Iterator<Item = Line<'a>> {
        let (mut lines, mut runs) = (markdown::lines(source, 0), self.runs.iter().peekable());
        std::iter::from_fn(move || {
            let line = lines.next()?;
            while runs.next_if(|run| run.span.end <= line.start).is_some() {}
            let Some(run) = runs.peek().filter(|run| run.span.start <= line.start) else {
                return Some(line);
            };
            let line = Line { role: self.role(run.kind), ..line };
            if matches!(run.kind, Kind::Heading(_) | Kind::Header(_)) && line.next < run.span.end {
                return Some(line.through(lines.next()?, source));
            }
            Some(line)
        })
    }

    fn role(&self, kind: Kind) -> Role<'_> {
        match kind {
            Kind::Wrapped => Role::Wrapped,
            Kind::Heading(depth) => Role::Heading { depth: depth.into() },
            Kind::Header(table) => Role::Header(&self.tables[table as usize]),
            Kind::Row(table) => Role::Row(&self.tables[table as usize]),
            Kind::Frontmatter => Role::Frontmatter,
            Kind::Fence => Role::Fence,
            Kind::FencedCode => Role::FencedCode,
            Kind::IndentedCode => Role::IndentedCode,
            Kind::Comment => Role::Comment,
        }
    }
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    /// The table to which a row here would belong.
    table: Option<u32>,
    /// Where a row would start that goes on with that table without a gap.
    next_row: usize,
}

impl Reader {
    /// `below` is the next line. Returns whether that has been read too.
    fn read(&mut self, line: Line<'_>, block: Block, below: Option<(Line<'_>, Block)>) -> bool {
        let kind = match block {
            Block::Fence => Kind::Fence,
            Block::FencedCode => Kind::FencedCode,
            Block::IndentedCode => Kind::IndentedCode,
            Block::Comment => Kind::Comment,
            Block::Heading(depth) => Kind::Heading(depth),
            Block::Text | Block::Wrapped | Block::Underline(_) => {
                let is_pair = below.is_some_and(|below| self.read_pair(line, block, below));
                if !is_pair {
                    self.read_text(line, block);
                }
                return is_pair;
            }
        };
        if kind != Kind::Comment {
            self.table = None;
        }
        self.push(line.start..line.next, kind);
        false
    }

    /// A title and its underline, or a header and its rule.
    fn read_pair(
        &mut self,
        line: Line<'_>,
        block: Block,
        (below, under): (Line<'_>, Block),
    ) -> bool {
        let kind = match under {
            Block::Underline(depth) if block == Block::Text && may_be_title(line) => {
                self.table = None;
                Kind::Heading(depth)
            }
            Block::Text | Block::Wrapped
                if let Some(table) = Table::under(line.piece(), below.piece())
                    && line.list_item().is_none()
                    // Within a table, `| - | - |` is a row of blanks.
                    && (self.table.is_none() || line.start != self.next_row || below.text.contains("--")) =>
            {
                Kind::Header(self.open(table, below.next))
            }
            _ => return false,
        };
        self.push(line.start..below.next, kind);
        true
    }

    fn read_text(&mut self, line: Line<'_>, block: Block) {
        let text = line.text.trim_start();
        if text.is_empty() || text.starts_with("<!--") {
            return;
        }
        if self.is_row(line, block) {
            let table = self.table.unwrap_or_else(|| self.open(Table::default(), line.start));
            if line.start == self.next_row {
                self.outline.tables[table as usize].end = line.end();
                self.next_row = line.next;
            }
            return self.push(line.start..line.next, Kind::Row(table));
        }
        let follows_row = self.table.take().is_some();
        if block == Block::Wrapped && !follows_row && !stands_apart(line) {
            self.push(line.start..line.next, Kind::Wrapped);
        }
    }

    fn is_row(&self, line: Line<'_>, block: Block) -> bool {
        if table::has_outer_pipe(line.text) {
            return true;
        }
        let Some(table) = self.table.map(|n| &self.outline.tables[n as usize]) else {
            return false;
        };
        let width = table::cells(line.piece()).len();
        width > 1
            && line.list_item().is_none()
            && !line.text.trim_start().starts_with('>')
            && (block == Block::Wrapped || width == table.columns.len())
    }

    fn open(&mut self, table: Table, next_row: usize) -> u32 {
        self.next_row = next_row;
        self.outline.tables.push(table);
        *self.table.insert(self.outline.tables.len() as u32 - 1)
    }

    fn push(&mut self, span: Span, kind: Kind) {
        let runs = &mut self.outline.runs;
        match runs.last_mut() {
            _ if span.is_empty() => {}
            Some(last)
                if (last.kind, last.span.end) == (kind, span.start)
                    && !matches!(kind, Kind::Heading(_)) =>
            {
                last.span.end = span.end;
            }
            _ => runs.push(Run { span, kind }),
        }
    }
}

fn may_be_title(line: Line<'_>) -> bool {
    !line.is_blank()
        && !stands_apart(line)
        && line.list_item().is_none()
        && !table::has_outer_pipe(line.text)
}

/// Whether it is a tag or a bold field, which people write as a line of its own.
fn stands_apart(line: Line<'_>) -> bool {
    let text = line.piece().trim();
    text.text.starts_with('<') || Field::opening(text).is_some_and(|field| field.is_bold)
}
