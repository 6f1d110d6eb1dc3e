//! One line of a document, and what it is: a heading, a list item, a row or a labelled field.

use std::sync::LazyLock;

use regex::Regex;

use super::{Piece, Row, Table, markdown};

/// A line without its line end. A heading includes its underline, and a table's header the rule under it.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub next: usize,
    /// Counted from 1.
    pub number: usize,
    pub role: Role<'a>,
}

#[derive(Debug, Clone, Copy)]
pub enum Role<'a> {
    Text,
    /// It goes on with the paragraph or the list item above it.
    Wrapped,
    Heading {
        depth: usize,
    },
    Header(&'a Table),
    Row(&'a Table),
    Frontmatter,
    /// The line that opens or closes fenced code.
    Fence,
    FencedCode,
    IndentedCode,
    /// Part of a comment that has several lines.
    Comment,
}

/// `Status: open` or `**Status**: open`.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub label: &'a str,
    pub value: Piece<'a>,
    pub is_bold: bool,
}

impl<'a> Line<'a> {
    pub fn piece(self) -> Piece<'a> {
        Piece { text: self.text, start: self.start }
    }

    pub fn end(self) -> usize {
        self.piece().end()
    }

    /// This line and the following ones up to `last`, as one.
    pub(super) fn through(self, last: Self, source: &'a str) -> Self {
        Self { text: &source[self.start..last.end()], next: last.next, ..self }
    }

    /// The number of the line that holds the offset, where this is a paragraph of several.
    pub fn number_at(self, offset: usize) -> usize {
        self.number + markdown::line_at(self.text, offset - self.start) - 1
    }

    pub fn is_blank(self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn indent(self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    /// Whether it is in the body, and neither code nor a comment.
    pub fn is_prose(self) -> bool {
        use Role::{Header, Heading, Row, Text, Wrapped};
        matches!(self.role, Text | Wrapped | Heading { .. } | Header(_) | Row(_))
    }

    pub fn is_fenced(self) -> bool {
        matches!(self.role, Role::Fence | Role::FencedCode)
    }

    pub fn is_in_table(self) -> bool {
        matches!(self.role, Role::Header(_) | Role::Row(_))
    }

    /// A heading's depth and title.
    pub fn heading(self) -> Option<(usize, Piece<'a>)> {
        let Role::Heading { depth } = self.role else { return None };
        let line = self.piece().trim();
        if let Some((title, _underline)) = line.text.split_once(['\n', '\r']) {
            return Some((depth, line.prefix(title).trim()));
        }
        let title = line.suffix(line.text.trim_start_matches('#'));
        let unclosed = title.text.trim_end_matches('#');
        Some((depth, if unclosed.ends_with(' ') { title.prefix(unclosed) } else { title }.trim()))
    }

    pub fn row(self) -> Option<Row<'a>> {
        let Role::Row(table) = self.role else { return None };
        Some(Row::new(table, self.piece()))
    }

    /// What follows a bullet or a list number.
    pub fn list_item(self) -> Option<Piece<'a>> {
        let line = self.piece().trim();
        let unnumbered = line.text.trim_start_matches(|c: char| c.is_ascii_digit());
        let rest = if unnumbered.len() < line.text.len() {
            unnumbered.strip_prefix(['.', ')'])?
        } else {
            line.text.strip_prefix(['-', '*', '+'])?
        };
        rest.starts_with(char::is_whitespace).then(|| line.suffix(rest).trim())
    }

    /// Its text without a heading's or a list item's marks.
    pub fn content(self) -> Piece<'a> {
        let title = self.heading().map(|(_, title)| title);
        title.or_else(|| self.list_item()).unwrap_or(self.piece().trim())
    }

    /// The field that opens it, and any bold ones that a formatter has joined to that.
    pub fn fields(self) -> Vec<Field<'a>> {
        static BOLD_LABEL: LazyLock<Regex> =
            LazyLock::new(|| crate::base::regex(r"\s\*\*[^*:]{1,40}(?:\*\*\s?:|:\s?\*\*)"));
        let mut fields = Vec::new();
        let mut rest = Field::opening(self.content());
        while let Some(field) = rest.take() {
            let mut value = field.value;
            if field.is_bold
                && let Some(next) = BOLD_LABEL.find(value.text)
            {
                rest = Field::opening(value.from(value.start + next.start()).trim());
                value = value.until(value.start + next.start()).trim();
            }
            fields.push(Field { value, ..field });
        }
        fields
    }

    /// The value under a label, whatever its case, spaces and emphasis.
    pub fn field(self, label: &str) -> Option<Piece<'a>> {
        self.fields().into_iter().find(|field| field.is(label)).map(|field| field.value)
    }

    pub fn is_thematic_break(self) -> bool {
        super::blocks::is_rule(self.text.trim())
    }

    /// The parts of the line outside code spans and comments.
    pub fn plain_parts(self) -> Vec<Piece<'a>> {
        let mut parts = Vec::new();
        let mut rest = self.piece();
        while let Some(at) = rest.text.find(['`', '<']) {
            let (head, tail) = rest.text.split_at(at);
            parts.push(rest.prefix(head));
            let after = if tail.starts_with("<!--") {
                tail.split_once("-->").map_or("", |(_, after)| after)
            } else if tail.starts_with('<') || head.ends_with('\\') {
                &tail[1..]
            } else {
                let inside = tail.trim_start_matches('`');
                let ticks = &tail[..tail.len() - inside.len()];
                // A span that is never closed was meant as code, at least to the end of its line.
                let closed = inside.split_once(ticks).or_else(|| inside.split_once(['\n', '\r']));
                closed.map_or("", |(_, after)| after)
            };
            rest = rest.suffix(after);
        }
        parts.push(rest);
        parts
    }
}

impl<'a> Field<'a> {
    pub fn opening(text: Piece<'a>) -> Option<Self> {
        let (label, value) = text.text.split_once([':', '：'])?;
        let is_bold = label.trim_start_matches(|c: char| !c.is_ascii_graphic()).starts_with("**");
        // The colon may be inside the emphasis.
        let value = text.suffix(value);
        let is_open = is_bold && label.matches("**").count() == 1;
        let value = if is_open { value.trim().strip("**").unwrap_or(value) } else { value };
        Some(Self { label, value: value.trim(), is_bold })
    }

    pub fn is(&self, label: &str) -> bool {
        let letters =
            |text| str::chars(text).filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
        letters(self.label).eq(letters(label))
    }
}
