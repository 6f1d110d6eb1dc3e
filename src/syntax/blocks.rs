//! Tells which kind of block each line of Markdown is in.
//!
//! It follows CommonMark, except where that would hide real content:
//! - A fence or comment that never closes is text.
//! - A fence in a list item goes on to its closing fence, however its lines are indented.
//! - Lines between custom tags such as `<task>` are text at any indentation.

use std::mem::discriminant;

use super::Line;
use super::markdown::{self, Lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Text,
    /// It goes on with a paragraph.
    Wrapped,
    /// With its depth. One in a quote, a list or a custom tag opens no section, and is text.
    Heading(u8),
    /// `===` or `---` under a paragraph, with the depth that it gives.
    Underline(u8),
    Fence,
    FencedCode,
    IndentedCode,
    Comment,
}

/// The lines from `start`, each with the kind of block that it is in.
pub fn scan(source: &str, start: usize) -> Scanner<'_> {
    Scanner {
        lines: markdown::lines(source, start),
        containers: Vec::new(),
        in_paragraph: false,
        block_end: (0, Block::Text),
        tag_end: 0,
        never_closed: Vec::new(),
    }
}

pub struct Scanner<'a> {
    lines: Lines<'a>,
    /// The quotes and list items that are open, outermost first.
    containers: Vec<Container>,
    in_paragraph: bool,
    /// Where the fence or comment that is open ends, and which it is.
    block_end: (usize, Block),
    /// Where the outermost custom tag closes.
    tag_end: usize,
    /// What has been looked for in vain, so that no search runs to the end twice.
    never_closed: Vec<Opening<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    Quote,
    /// With the columns by which its content is indented.
    Item(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Opening<'a> {
    Fence { mark: char, length: usize, column: usize },
    Comment,
    Tag(&'a str),
}

/// After this many openings that never close, further ones are taken for text without a search.
const MAX_UNCLOSED: usize = 50;
/// Deeper markers are text.
const MAX_CONTAINERS: usize = 100;
const CODE_INDENT: usize = 4;

/// The rest of a line, as its markers are taken off.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    /// Without leading blanks.
    text: &'a str,
    /// Where `text` starts.
    column: usize,
    /// Where the content of the innermost container starts.
    base: usize,
}

impl<'a> Cursor<'a> {
    fn new(line: &'a str) -> Self {
        Self { text: line, column: 0, base: 0 }.after(0)
    }

    /// Past a marker of this length and the blanks that follow it.
    fn after(self, length: usize) -> Self {
        let (mut text, mut column) = (&self.text[length..], self.column + length);
        loop {
            match text.as_bytes().first() {
                Some(b' ') => column += 1,
                Some(b'\t') => column += 4 - column % 4,
                _ => return Self { text, column, ..self },
            }
            text = &text[1..];
        }
    }

    fn indent(self) -> usize {
        self.column.saturating_sub(self.base)
    }

    fn in_quote(self) -> Option<Self> {
        if !self.text.starts_with('>') || self.indent() >= CODE_INDENT {
            return None;
        }
        let inner = self.after(1);
        Some(Self { base: inner.column.min(self.column + 2), ..inner })
    }

    fn in_item(self) -> Option<Self> {
        let digits = self.text.bytes().take_while(u8::is_ascii_digit).count();
        let marks: &[char] = if digits == 0 { &['-', '*', '+'] } else { &['.', ')'] };
        let rest = self.text[digits..].strip_prefix(marks)?;
        if digits > 9 || !(rest.is_empty() || rest.starts_with([' ', '\t'])) {
            return None;
        }
        let (inner, marker_end) = (self.after(digits + 1), self.column + digits + 1);
        let is_padded = !inner.text.is_empty() && inner.column - marker_end <= CODE_INDENT;
        Some(Self { base: if is_padded { inner.column } else { marker_end + 1 }, ..inner })
    }

    fn in_container(self, container: Container) -> Option<Self> {
        match container {
            Container::Quote => self.in_quote(),
            Container::Item(width) => (self.text.is_empty() || self.indent() >= width)
                .then_some(Self { base: self.base + width, ..self }),
        }
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = (Line<'a>, Block);

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.lines.next()?;
        let (end, block) = self.block_end;
        if line.start >= end {
            return Some((line, self.classify(line)));
        }
        let closes_fence = block == Block::FencedCode && line.next == end && is_fence(line.text);
        Some((line, if closes_fence { Block::Fence } else { block }))
    }
}

impl<'a> Scanner<'a> {
    fn classify(&mut self, line: Line<'a>) -> Block {
        let (mut cursor, mut matched) = (Cursor::new(line.text), 0);
        while let Some(inner) =
            self.containers.get(matched).and_then(|one| cursor.in_container(*one))
        {
            (cursor, matched) = (inner, matched + 1);
        }
        let allows_code = line.start >= self.tag_end;
        while self.in_paragraph || !allows_code || cursor.indent() < CODE_INDENT {
            let (inner, container) = match (cursor.in_quote(), cursor.in_item()) {
                _ if matched == MAX_CONTAINERS => break,
                (Some(inner), _) => (inner, Container::Quote),
                (_, Some(inner)) if !is_rule(cursor.text) => {
                    (inner, Container::Item(inner.base - cursor.base))
                }
                _ => break,
            };
            self.containers.truncate(matched);
            self.containers.push(container);
            (cursor, matched, self.in_paragraph) = (inner, matched + 1, false);
        }

        let continues = std::mem::replace(&mut self.in_paragraph, false);
        let text = cursor.text;
        let mut block = Block::Text;
        if text.is_empty() {
        } else if cursor.indent() >= CODE_INDENT && allows_code && !continues {
            block = Block::IndentedCode;
        } else if let Some(opened) = self.open_block(cursor, matched) {
            block = opened;
        } else {
            let is_outermost = matched == 0 && (cursor.column == 0 || allows_code);
            let may_open = cursor.indent() < CODE_INDENT;
            if let Some(depth) = heading_depth(text)
                && may_open
            {
                block = if is_outermost { Block::Heading(depth) } else { Block::Text };
            } else if let Some(depth) = underline_depth(text)
                && continues
                && may_open
                && matched == self.containers.len()
            {
                block = if is_outermost { Block::Underline(depth) } else { Block::Text };
            } else if !(may_open && is_rule(text)) {
                self.in_paragraph = true;
                block = if continues { Block::Wrapped } else { Block::Text };
            }
        }
        // A paragraph goes on in its containers, even on a line that lacks their markers.
        if !(continues && self.in_paragraph) {
            self.containers.truncate(matched);
        }
        block
    }

    /// Notes the end of the fence, comment or custom tag that the line opens.
    fn open_block(&mut self, cursor: Cursor<'a>, depth: usize) -> Option<Block> {
        let opening = Opening::of(cursor)?;
        let is_in_tag = matches!(opening, Opening::Tag(_)) && self.lines.offset() <= self.tag_end;
        // Tags must not use up the limit that fences need.
        let alike =
            self.never_closed.iter().filter(|other| discriminant(*other) == discriminant(&opening));
        if is_in_tag || alike.count() == MAX_UNCLOSED || self.never_closed.contains(&opening) {
            return None;
        }
        let Some(end) = self.end_of(opening, depth) else {
            self.never_closed.push(opening);
            return None;
        };
        self.block_end = match opening {
            Opening::Fence { .. } => (end, Block::FencedCode),
            Opening::Comment => (end, Block::Comment),
            Opening::Tag("pre") => (end, Block::FencedCode),
            Opening::Tag(_) => {
                self.tag_end = end;
                return None;
            }
        };
        match opening {
            // The text before a comment is still read.
            Opening::Comment => cursor.text.starts_with("<!--").then_some(Block::Comment),
            _ => Some(Block::Fence),
        }
    }

    fn end_of(&self, opening: Opening<'_>, depth: usize) -> Option<usize> {
        let quotes =
            self.containers[..depth].iter().filter(|one| **one == Container::Quote).count();
        for line in self.lines.clone() {
            let mut cursor = Cursor::new(line.text);
            for _ in 0..quotes {
                if !cursor.text.starts_with('>') {
                    return Some(line.start);
                }
                cursor = cursor.after(1);
            }
            // Code is often not indented as its item is, but the list's next box ends an unclosed fence.
            let is_outside = matches!(opening, Opening::Fence { column, .. } if depth > quotes && cursor.column < column);
            if is_outside && cursor.text.starts_with("- [") {
                return Some(line.start);
            }
            if opening.is_closed_by(cursor) {
                return Some(line.next);
            }
        }
        None
    }
}

impl<'a> Opening<'a> {
    fn of(cursor: Cursor<'a>) -> Option<Self> {
        let text = cursor.text;
        if text.starts_with("<!--") {
            return (!text.contains("-->")).then_some(Self::Comment);
        }
        if text.trim_end().ends_with("<!--") && !text.contains('`') {
            return Some(Self::Comment);
        }
        if let Some(rest) = text.strip_prefix('<') {
            let name = &rest[..rest.find([' ', '>'])?];
            let is_custom = name.starts_with(|c: char| c.is_ascii_alphabetic())
                && !name.contains([':', '/', '@'])
                && !matches!(name, "details" | "div")
                && !text.contains("</");
            return is_custom.then_some(Self::Tag(name));
        }
        let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let info = text.trim_start_matches(mark);
        let length = text.len() - info.len();
        let column = if cursor.indent() < CODE_INDENT { cursor.base } else { cursor.column };
        let is_fence = length >= 3 && !(mark == '`' && info.contains('`'));
        is_fence.then_some(Self::Fence { mark, length, column })
    }

    fn is_closed_by(self, cursor: Cursor<'_>) -> bool {
        match self {
            Self::Comment => cursor.text.contains("-->"),
            Self::Tag(name) => cursor
                .text
                .split("</")
                .skip(1)
                .any(|rest| rest.strip_prefix(name).is_some_and(|rest| rest.starts_with('>'))),
            Self::Fence { mark, length, column } => {
                let text = cursor.text.trim_end();
                cursor.column < column + CODE_INDENT
                    && text.len() >= length
                    && text.chars().all(|c| c == mark)
            }
        }
    }
}

/// Whether the line looks like one that opens or closes fenced code, in any quote.
pub fn is_fence(line: &str) -> bool {
    let text = line.trim_start_matches([' ', '\t', '>']);
    text.starts_with("```") || text.starts_with("~~~")
}

/// Of a line that starts with `#` signs and a space. macOS types a no-break space there with ease.
pub fn heading_depth(text: &str) -> Option<u8> {
    let title = text.trim_start_matches('#');
    let depth = u8::try_from(text.len() - title.len()).ok()?;
    ((1..=6).contains(&depth) && title.chars().next().is_none_or(char::is_whitespace))
        .then_some(depth)
}

/// A thematic break, such as `---` or `* * *`.
pub fn is_rule(text: &str) -> bool {
    let Some(mark @ (b'-' | b'*' | b'_')) = text.bytes().next() else { return false };
    text.bytes().all(|byte| byte == mark || byte == b' ' || byte == b'\t')
        && text.bytes().filter(|byte| *byte == mark).count() >= 3
}

fn underline_depth(text: &str) -> Option<u8> {
    let is_all = |mark| text.starts_with(mark) && text.trim_start_matches(mark).trim().is_empty();
    if is_all('=') { Some(1) } else { is_all('-').then_some(2) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(source: &str) -> String {
        let is_text = |block| matches!(block, Block::Text | Block::Wrapped);
        let lines = scan(source, 0).filter(|(line, block)| is_text(*block) && !line.is_blank());
        Vec::from_iter(lines.map(|(line, _)| line.text.trim())).join(" ")
    }

    #[test]
    fn code_and_comments_are_found_in_any_container() {
        for (source, expected) in [
            ("a\n````\n```\nb\n```\n````\nc\n<!--\nd\n-->\ne", "a c e"),
            ("a\n\n    b\n\tc\nd\n    e", "a d e"),
            ("- a\n\n    b\n\n      c", "- a b"),
            ("- ```sh\n  a\n  ```\n- b\n```\nc\n```", "- b"),
            ("> ```\n> a\n> ```\n> b\n> ```\nc", "> b c"),
        ] {
            assert_eq!(text(source), expected, "{source}");
        }
    }

    #[test]
    fn nothing_real_is_hidden() {
        assert_eq!(text("```\na\n<!-- b\nc"), "``` a <!-- b c");
        assert_eq!(text("- a\n  ```\nb\n  ```\nc"), "- a c");
        assert_eq!(text("<task>\n\n    a\n</task>\n\n    b"), "<task> a </task>");
    }
}
