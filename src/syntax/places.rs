//! What kind of place each part of a Markdown document is. A fix's proof holds only for some kinds.

use super::{Document, Field, Line, Role, Span, links};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Frontmatter,
    /// The mark that opens a list item, such as the `x` of `- [x]`.
    Box,
    Cell,
    /// What follows a label, as in `**Status**: open`.
    Field,
    LinkTarget,
    Prose,
    Comment,
    CodeBlock,
}

/// A longer run of words before a colon is a sentence.
const MAX_LABEL_WORDS: usize = 3;

/// The places within lines. Few documents need them, so they are read apart from the outline.
#[derive(Debug, Default)]
pub struct Places {
    /// Each place by where it starts. It goes on to the next.
    starts: Vec<(usize, Place)>,
    /// In order, and without their backticks.
    code_spans: Vec<Span>,
    /// The comments within a line, in order.
    comments: Vec<Span>,
    /// Where relative links lead, in order, and without their `#fragment`.
    link_targets: Vec<Span>,
}

impl Places {
    pub(super) fn read(document: &Document) -> Self {
        let mut places = Self::default();
        for paragraph in document.paragraphs() {
            places.read_code_spans(paragraph);
        }
        for line in document.lines() {
            match line.role {
                Role::Frontmatter => places.begin(line.start, Place::Frontmatter),
                Role::Comment => places.begin(line.start, Place::Comment),
                _ if line.is_prose() => places.read_line(line),
                _ => places.begin(line.start, Place::CodeBlock),
            }
        }
        places.link_targets.sort_by_key(|span| span.start);
        places
    }

    fn begin(&mut self, start: usize, place: Place) {
        if self.starts.last().is_none_or(|(_, last)| *last != place) {
            self.starts.push((start, place));
        }
    }

    fn read_code_spans(&mut self, paragraph: Line<'_>) {
        let parts = paragraph.plain_parts();
        for (part, next) in parts.iter().zip(&parts[1..]) {
            let gap = paragraph.piece().until(next.start).from(part.end());
            if gap.text.starts_with("<!--") {
                self.comments.push(gap.span());
            } else if gap.text.starts_with('`') {
                let code = gap.suffix(gap.text.trim_start_matches('`'));
                self.code_spans.push(code.prefix(code.text.trim_end_matches('`')).span());
            }
        }
    }

    fn read_line(&mut self, line: Line<'_>) {
        let mut text = line.piece();
        if let Some(item) = line.list_item() {
            self.begin(line.start, Place::Box);
            text = item.suffix(after_marks(item.text));
        }
        if line.is_in_table() {
            self.begin(line.start, Place::Cell);
        } else {
            self.begin(text.start, Place::Prose);
            if let Some(Field { label, .. }) = Field::opening(text)
                && label.split_whitespace().count() <= MAX_LABEL_WORDS
                && let Some(value) = text.from(text.start + label.len()).strip(":")
                && value.text.starts_with([' ', '*'])
            {
                self.begin(value.start, Place::Field);
            }
        }
        for target in links::relative_targets(line) {
            if self.is_plain(target.start) {
                self.link_targets.push(target);
            }
        }
    }

    pub(super) fn at(&self, offset: usize) -> Place {
        if around(&self.comments, offset).is_some() {
            return Place::Comment;
        }
        if self.link_target_at(offset).is_some() {
            return Place::LinkTarget;
        }
        let after = self.starts.partition_point(|(start, _)| *start <= offset);
        after.checked_sub(1).map_or(Place::Prose, |n| self.starts[n].1)
    }

    /// Whether it is outside code spans and the comments within a line.
    pub fn is_plain(&self, offset: usize) -> bool {
        self.code_span_at(offset).is_none() && around(&self.comments, offset).is_none()
    }

    pub fn code_span_at(&self, offset: usize) -> Option<Span> {
        around(&self.code_spans, offset)
    }

    pub fn link_target_at(&self, offset: usize) -> Option<Span> {
        around(&self.link_targets, offset)
    }

    pub fn link_targets(&self) -> &[Span] {
        &self.link_targets
    }
}

/// The one of these ordered spans that holds the offset.
fn around(spans: &[Span], offset: usize) -> Option<Span> {
    let after = spans.partition_point(|span| span.start <= offset);
    spans[..after].last().filter(|span| offset < span.end).cloned()
}

/// What follows the boxes, tags and signs that open a list item.
fn after_marks(mut item: &str) -> &str {
    loop {
        item = item.trim_start_matches(|c: char| !c.is_alphanumeric() && !"[/.".contains(c));
        match item.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((_, rest)) if !rest.starts_with('(') => item = rest,
            _ => return item,
        }
    }
}
