//! Markdown read line by line: fences, comments, headings, list items and table cells.
//!
//! A CommonMark parser would end a table at the first blank line, and real indexes go on after it.

use super::Span;
use super::blocks::{self, Block};

/// A piece of a document that remembers where it stands.
#[derive(Debug, Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Piece<'a> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(self) -> Span {
        self.start..self.end()
    }

    /// The piece that `rest`, a suffix of this one's text, occupies.
    pub fn suffix(self, rest: &'a str) -> Self {
        Self { text: rest, start: self.end() - rest.len() }
    }

    /// The piece that `head`, a prefix of this one's text, occupies.
    pub fn prefix(self, head: &'a str) -> Self {
        Self { text: head, start: self.start }
    }

    pub fn skip(self, chars: &[char]) -> Self {
        self.suffix(self.text.trim_start_matches(chars))
    }

    pub fn trim(self) -> Self {
        let rest = self.suffix(self.text.trim_start());
        rest.prefix(rest.text.trim_end())
    }

    pub fn strip(self, prefix: &str) -> Option<Self> {
        self.text.strip_prefix(prefix).map(|rest| self.suffix(rest))
    }

    pub fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let (head, rest) = self.text.split_once(separator)?;
        Some((self.prefix(head), self.suffix(rest)))
    }
}

/// A line without its line end.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub next: usize,
    /// Counted from 1.
    pub number: usize,
}

impl<'a> Line<'a> {
    pub fn piece(self) -> Piece<'a> {
        Piece { text: self.text, start: self.start }
    }

    pub fn end(self) -> usize {
        self.piece().end()
    }

    pub fn is_blank(self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn indent(self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    /// The depth and text of a `#` heading.
    pub fn heading(self) -> Option<(usize, Piece<'a>)> {
        let rest = self.piece().skip(&['#']);
        let depth = rest.start - self.start;
        ((1..=6).contains(&depth) && rest.text.starts_with([' ', '\t']))
            .then(|| (depth, rest.trim()))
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
        rest.starts_with([' ', '\t', '\u{a0}']).then(|| line.suffix(rest).trim())
    }

    /// The trimmed cells of a table row.
    pub fn cells(self) -> Option<Vec<Piece<'a>>> {
        let row = self.piece().trim().strip("|")?;
        let mut cells = Vec::new();
        let mut from = 0;
        let mut cut = |to: usize| {
            cells.push(Piece { text: &row.text[from..to], start: row.start + from }.trim());
            from = to + 1;
        };
        let mut closed = row.text.is_empty();
        for (at, _) in row.text.match_indices('|') {
            if !row.text[..at].ends_with('\\') {
                cut(at);
                closed = at + 1 == row.text.len();
            }
        }
        if !closed {
            cut(row.text.len());
        }
        Some(cells)
    }

    /// The `|---|:-:|` line under a table's header.
    pub fn is_table_rule(self) -> bool {
        self.text.trim_start().starts_with('|')
            && self.text.contains('-')
            && self.text.chars().all(|c| matches!(c, '|' | '-' | ':' | ' ' | '\t'))
    }

    pub fn is_thematic_break(self) -> bool {
        let text = self.text.trim();
        text.len() >= 3 && ['-', '*', '_'].iter().any(|&mark| text.chars().all(|c| c == mark))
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
            } else if let Some(after) = tail.strip_prefix('<') {
                after
            } else {
                let inside = tail.trim_start_matches('`');
                let ticks = &tail[..tail.len() - inside.len()];
                // An unclosed span may go on in the next line, so the rest counts as code.
                inside.split_once(ticks).map_or("", |(_, after)| after)
            };
            rest = rest.suffix(after);
        }
        parts.push(rest);
        parts
    }
}

/// Follows the lines of a document in and out of the sections with a certain title.
#[derive(Default)]
pub struct Section {
    depth: Option<usize>,
}

impl Section {
    pub fn holds(&mut self, line: Line<'_>, is_wanted: impl Fn(&str) -> bool) -> bool {
        if let Some((depth, title)) = line.heading() {
            let outer = self.depth.filter(|outer| *outer < depth);
            self.depth = outer.or_else(|| is_wanted(title.text).then_some(depth));
        }
        self.depth.is_some()
    }
}

#[derive(Clone)]
pub struct Lines<'a> {
    source: &'a str,
    start: usize,
    number: usize,
    separator: u8,
}

/// A lone `\r` ends a line only in a file that has no `\n` at all.
fn separator(source: &str) -> u8 {
    if source.contains('\n') { b'\n' } else { b'\r' }
}

/// The lines from `start`, which must be the start of one.
pub fn lines(source: &str, start: usize) -> Lines<'_> {
    Lines { source, start, number: line_at(source, start), separator: separator(source) }
}

impl Lines<'_> {
    /// Where the next line starts.
    pub fn offset(&self) -> usize {
        self.start
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let rest = self.source.get(self.start..).filter(|rest| !rest.is_empty())?;
        let length =
            memchr::memchr(self.separator, rest.as_bytes()).map_or(rest.len(), |at| at + 1);
        let text = rest[..length].trim_end_matches(['\n', '\r']);
        let line = Line { text, start: self.start, next: self.start + length, number: self.number };
        self.start = line.next;
        self.number += 1;
        Some(line)
    }
}

/// The lines from `start` that are neither code nor a comment block.
pub fn prose(source: &str, start: usize) -> impl Iterator<Item = Line<'_>> {
    blocks::scan(source, start).filter(|(_, block)| *block == Block::Text).map(|(line, _)| line)
}

/// The first conflict marker outside a fence, where one would be a quoted sample.
pub fn conflict_line(source: &str) -> Option<usize> {
    const MARKERS: [&str; 2] = ["<<<<<<<", ">>>>>>>"];
    if !memchr::memchr2_iter(b'<', b'>', source.as_bytes())
        .any(|at| MARKERS.iter().any(|marker| source[at..].starts_with(marker)))
    {
        return None;
    }
    let is_marker = |text: &str| {
        let rest = MARKERS.iter().find_map(|marker| text.strip_prefix(marker));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    prose(source, 0).find(|line| is_marker(line.text)).map(|line| line.number)
}

pub fn line_at(source: &str, offset: usize) -> usize {
    let before = source.as_bytes().get(..offset).unwrap_or(source.as_bytes());
    memchr::memchr_iter(separator(source), before).count() + 1
}

/// The column of `offset`, in characters from 1.
pub fn column_at(source: &str, offset: usize) -> usize {
    let before = source.get(..offset).unwrap_or(source);
    let start = memchr::memrchr(separator(source), before.as_bytes()).map_or(0, |at| at + 1);
    before[start..].chars().count() + 1
}

pub fn line_ends_in(source: &str, span: &Span) -> usize {
    let bytes = source.as_bytes().get(span.clone()).unwrap_or_default();
    memchr::memchr_iter(separator(source), bytes).count()
}

pub fn line_end_at(source: &str, offset: usize) -> &'static str {
    let bytes = source.as_bytes();
    let (before, after) = bytes.split_at(offset.min(bytes.len()));
    let newline = memchr::memchr(b'\n', after)
        .map(|at| before.len() + at)
        .or_else(|| memchr::memrchr(b'\n', before));
    match newline {
        Some(at) if bytes[..at].ends_with(b"\r") => "\r\n",
        None if source.contains('\r') => "\r",
        _ => "\n",
    }
}

/// The visible words of a cell or heading: no link target, emphasis or code marks.
pub fn label(text: &str) -> &str {
    const DECORATION: [char; 4] = ['*', '`', '~', ' '];
    let text = text.trim_matches(DECORATION);
    let linked = text.strip_prefix('[').and_then(|rest| rest.split_once("]("));
    linked.map_or(text, |(label, _)| label.trim_matches(DECORATION))
}

/// Makes `text` safe as part of one line: it cannot end the row or the cell, or open a comment.
pub fn inline(text: &str, in_table: bool) -> String {
    let text = super::Text::portable(text);
    let words: Vec<_> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|w| !w.is_empty())
        .collect();
    let line = words.join(" ").replace("<!--", "&lt;!--");
    if in_table { line.replace("\\|", "|").replace('|', "\\|") } else { line }
}

/// A path as a link's target: it cannot end the link, the cell or the line.
pub fn link_target(path: &str) -> String {
    let mut target = String::with_capacity(path.len());
    for c in path.chars() {
        match c {
            '\0'..=' ' | '(' | ')' | '|' | '<' | '>' | '%' | '\x7f' => {
                target += &format!("%{:02X}", u32::from(c))
            }
            _ => target.push(c),
        }
    }
    target
}

/// Text for the inside of a quoted Mermaid label, which it cannot end.
pub fn mermaid_label(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '#' | '<' | '>' | '&' | '`' | '%' | '\\' => format!("#{};", u32::from(c)),
        _ => c.into(),
    };
    crate::base::words::inert(text).chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_respect_escaped_pipes_and_a_missing_last_one() {
        let line = lines("| a \\| b | é |c", 0).next().unwrap();
        let cells: Vec<_> = line.cells().unwrap().iter().map(|cell| cell.text).collect();
        assert_eq!(cells, ["a \\| b", "é", "c"]);
    }

    #[test]
    fn a_quoted_conflict_is_not_one() {
        assert_eq!(
            conflict_line("```\n<<<<<<< a\n=======\n>>>>>>> b\n```\nTitle\n=======\n"),
            None
        );
        assert_eq!(conflict_line("a\n<<<<<<< HEAD\n"), Some(2));
    }
}
