//! A decoded file. Its frontmatter and its outline are read once, on first use.

use std::sync::OnceLock;

use super::frontmatter::{Fields, Frontmatter};
use super::outline::Outline;
use super::yaml::{KeyValue, Node, Scalar};
use super::{Encoding, Line, Piece, Place, Places, Role, Row, Span, Table, Text, markdown};

/// How a board's own tool reads frontmatter, where that differs from YAML.
pub type Dialect = fn(&str) -> Frontmatter;

#[derive(Debug)]
pub struct Document {
    text: Text,
    dialect: Option<Dialect>,
    frontmatter: OnceLock<Frontmatter>,
    conflict_line: OnceLock<Option<usize>>,
    outline: OnceLock<Box<Outline>>,
    places: OnceLock<Box<Places>>,
}

impl Document {
    pub fn new(text: Text) -> Self {
        let (frontmatter, conflict_line, outline, places) = Default::default();
        Self { text, dialect: None, frontmatter, conflict_line, outline, places }
    }

    pub fn in_dialect(&self, dialect: Dialect) -> Self {
        Self { dialect: Some(dialect), ..Self::new(self.text.clone()) }
    }

    pub fn dialect(&self) -> Option<Dialect> {
        self.dialect
    }

    /// Another text, stored and read as this one is.
    pub fn revised(&self, string: String) -> Self {
        Self { dialect: self.dialect, ..Self::new(Text { string, encoding: self.encoding() }) }
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn source(&self) -> &str {
        &self.text.string
    }

    pub fn encoding(&self) -> Encoding {
        self.text.encoding
    }

    pub fn frontmatter(&self) -> &Frontmatter {
        self.frontmatter.get_or_init(|| self.dialect.unwrap_or(Frontmatter::parse)(self.source()))
    }

    /// The frontmatter, if it can be trusted: well formed, in a file that is not mid-merge.
    pub fn fields(&self) -> Option<&Fields> {
        match self.frontmatter() {
            Frontmatter::Parsed(fields) if self.conflict_line().is_none() => Some(fields),
            _ => None,
        }
    }

    /// The line of the first merge conflict marker.
    pub fn conflict_line(&self) -> Option<usize> {
        *self.conflict_line.get_or_init(|| markdown::conflict_line(self.source()))
    }

    /// Where the frontmatter ends, even if it is malformed.
    fn body_start(&self) -> usize {
        match self.frontmatter() {
            Frontmatter::Parsed(Fields { block, .. })
            | Frontmatter::Malformed { block: Some(block), .. } => block.end,
            _ => 0,
        }
    }

    fn outline(&self) -> &Outline {
        // What only looks like frontmatter may be text between two rules.
        let start = match self.frontmatter() {
            Frontmatter::Parsed(fields) => fields.block.end,
            _ => 0,
        };
        self.outline.get_or_init(|| Outline::read(self.source(), start).into())
    }

    pub fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::read(self).into())
    }

    pub fn place_at(&self, offset: usize) -> Place {
        let is_in_frontmatter = self.body_start() > 0 && offset <= self.body_start();
        if is_in_frontmatter { Place::Frontmatter } else { self.places().at(offset) }
    }

    pub fn piece(&self, span: &Span) -> Piece<'_> {
        Piece::of(self.source(), span)
    }

    /// Every line, with its role.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.outline().lines(self.source())
    }

    /// The body's lines, without code and comment blocks.
    pub fn prose(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines().filter(|line| line.is_prose())
    }

    /// The prose, with each wrapped paragraph or list item as one line.
    pub fn paragraphs(&self) -> impl Iterator<Item = Line<'_>> {
        let mut lines = self.prose().peekable();
        std::iter::from_fn(move || {
            let mut paragraph = lines.next()?;
            while let Some(line) = lines.next_if(|line| matches!(line.role, Role::Wrapped)) {
                paragraph = paragraph.through(line, self.source());
            }
            Some(paragraph)
        })
    }

    /// Each heading's depth and title.
    pub fn headings(&self) -> impl Iterator<Item = (usize, Piece<'_>)> {
        self.lines().filter_map(Line::heading)
    }

    pub fn tables(&self) -> &[Table] {
        self.outline().tables()
    }

    /// The rows of all tables, each with its line.
    pub fn rows(&self) -> impl Iterator<Item = (Line<'_>, Row<'_>)> {
        self.lines().filter_map(|line| Some((line, line.row()?)))
    }

    /// The prose under each heading whose title `is_wanted`, with that of deeper headings.
    pub fn section(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Line<'_>> {
        self.split(is_wanted).filter_map(|(line, is_inside)| is_inside.then_some(line))
    }

    /// The rest of the prose.
    pub fn outside(&self, is_left_out: impl Fn(&str) -> bool) -> impl Iterator<Item = Line<'_>> {
        self.split(is_left_out).filter_map(|(line, is_inside)| (!is_inside).then_some(line))
    }

    fn split(&self, is_named: impl Fn(&str) -> bool) -> impl Iterator<Item = (Line<'_>, bool)> {
        let mut open = None;
        self.prose().map(move |line| {
            if let Some((depth, title)) = line.heading()
                && open.is_none_or(|outer| depth <= outer)
            {
                open = is_named(title.text).then_some(depth);
            }
            (line, open.is_some())
        })
    }

    /// The number of the line that holds a frontmatter key, or else 1.
    pub fn line_of(&self, key: &str) -> usize {
        self.fields()
            .and_then(|fields| fields.entry(key))
            .map_or(1, |entry| self.line_at(entry.key_span.start))
    }

    /// Where a finding about a frontmatter key points: at a single value, or else at the key.
    pub fn span_of(&self, key: &str) -> Option<Span> {
        let entry = self.fields()?.entry(key)?;
        Some(match &entry.value {
            Node::Scalar(scalar) => self.span_under(entry, scalar),
            _ => entry.key_span.clone(),
        })
    }

    /// One of an entry's values. It always starts on the key's line, where findings are reported.
    pub fn span_under(&self, entry: &KeyValue, value: &Scalar) -> Span {
        let key = &entry.key_span;
        let written = self.source().get(value.span.clone()).unwrap_or_default().trim_end();
        let end = value.span.start + written.len();
        match self.source().get(key.end..value.span.start) {
            Some(_) if written.is_empty() => key.clone(),
            Some(gap) if gap.contains(['\n', '\r']) => key.start..end,
            Some(_) => value.span.start..end,
            None => key.clone(),
        }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        markdown::line_at(self.source(), offset)
    }

    /// The line end in use at `offset`, so that a new line matches its neighbours.
    pub fn line_end_at(&self, offset: usize) -> &'static str {
        markdown::line_end_at(self.source(), offset)
    }
}
