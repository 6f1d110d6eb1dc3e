//! What kind of place each part of a Markdown document is.

use super::blocks::{self, Block};
use super::markdown::Line;
use super::{Span, links};

/// Where in a Markdown document something stands.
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

#[derive(Debug, Default)]
pub struct Outline {
    /// Each place by where it starts. It goes on to the next.
    places: Vec<(usize, Place)>,
    /// In order, and without their backticks.
    code_spans: Vec<Span>,
    /// The comments within a line, in order.
    comments: Vec<Span>,
    /// Where relative links lead, in order, and without their `#fragment`.
    link_targets: Vec<Span>,
}

impl Outline {
    /// The body begins at `start`.
    pub fn read(source: &str, start: usize) -> Self {
        let mut outline = Self::default();
        for (line, block) in blocks::scan(source, start) {
            match block {
                Block::Code => outline.begin(line.start, Place::CodeBlock),
                Block::Comment => outline.begin(line.start, Place::Comment),
                Block::Text => outline.read_line(line),
            }
        }
        outline.link_targets.sort_by_key(|span| span.start);
        outline
    }

    fn begin(&mut self, start: usize, place: Place) {
        if self.places.last().is_none_or(|(_, last)| *last != place) {
            self.places.push((start, place));
        }
    }

    fn read_line(&mut self, line: Line<'_>) {
        let mut text = line.piece();
        if let Some(item) = line.list_item() {
            self.begin(line.start, Place::Box);
            text = item.suffix(after_marks(item.text));
        }
        if line.text.trim_start().starts_with('|') {
            self.begin(line.start, Place::Cell);
        } else {
            self.begin(text.start, Place::Prose);
            if let Some((label, value)) = text.split_once(':')
                && label.text.split_whitespace().count() <= MAX_LABEL_WORDS
                && value.text.starts_with([' ', '*'])
            {
                self.begin(value.start, Place::Field);
            }
        }
        let parts = line.plain_parts();
        for (part, next) in parts.iter().zip(&parts[1..]) {
            let gap = &line.text[part.end() - line.start..next.start - line.start];
            if gap.starts_with("<!--") {
                self.comments.push(part.end()..next.start);
            } else if gap.starts_with('`') {
                let start = next.start - gap.trim_start_matches('`').len();
                self.code_spans.push(start..start + gap.trim_matches('`').len());
            }
        }
        self.link_targets.extend(links::relative_targets(line));
    }

    pub fn place_at(&self, offset: usize) -> Place {
        if around(&self.comments, offset).is_some() {
            return Place::Comment;
        }
        if self.link_target_at(offset).is_some() {
            return Place::LinkTarget;
        }
        let after = self.places.partition_point(|(start, _)| *start <= offset);
        after.checked_sub(1).map_or(Place::Prose, |n| self.places[n].1)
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
