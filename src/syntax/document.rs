//! A decoded file that parses its frontmatter once, on first use.

use std::sync::OnceLock;

use super::frontmatter::{Fields, Frontmatter};
use super::markdown::{self, Line};
use super::yaml::{Entry, Node, Scalar};
use super::{Encoding, Outline, Place, Span, Text};

/// How a board's own tool reads frontmatter, where that differs from YAML.
pub type Dialect = fn(&str) -> Frontmatter;

#[derive(Debug)]
pub struct Document {
    text: Text,
    dialect: Option<Dialect>,
    frontmatter: OnceLock<Frontmatter>,
    conflict_line: OnceLock<Option<usize>>,
    outline: OnceLock<Box<Outline>>,
}

impl Document {
    pub fn new(text: Text) -> Self {
        let (frontmatter, conflict_line, outline) = Default::default();
        Self { text, dialect: None, frontmatter, conflict_line, outline }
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

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::read(self.source(), self.body_start()).into())
    }

    pub fn place_at(&self, offset: usize) -> Place {
        let is_in_frontmatter = self.body_start() > 0 && offset <= self.body_start();
        if is_in_frontmatter { Place::Frontmatter } else { self.outline().place_at(offset) }
    }

    /// The body's lines, without code and comment blocks.
    pub fn prose(&self) -> impl Iterator<Item = Line<'_>> {
        let start = match self.frontmatter() {
            Frontmatter::Parsed(fields) => fields.block.end,
            _ => 0,
        };
        markdown::prose(self.source(), start)
    }

    /// The prose under each heading whose title `is_wanted`, with that of deeper headings.
    pub fn section(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Line<'_>> {
        let mut inside = markdown::Section::default();
        self.prose().filter(move |line| inside.holds(*line, &is_wanted))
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
    pub fn span_under(&self, entry: &Entry, value: &Scalar) -> Span {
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
