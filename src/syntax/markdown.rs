//! Lines and offsets in any text, and text made safe to write into Markdown.

use super::blocks::{self, Block};
use super::{Line, Role, Span};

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

/// The lines from `start`, which must be the start of one. Their roles are not known: see [`super::Document::lines`].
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
        let line = Line {
            text,
            start: self.start,
            next: self.start + length,
            number: self.number,
            role: Role::Text,
        };
        self.start = line.next;
        self.number += 1;
        Some(line)
    }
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
    let is_quoted = |block| matches!(block, Block::FencedCode | Block::Comment);
    let mut lines = blocks::scan(source, 0);
    lines
        .find(|(line, block)| !is_quoted(*block) && is_marker(line.text))
        .map(|(line, _)| line.number)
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
    fn a_quoted_conflict_is_not_one() {
        assert_eq!(
            conflict_line("```\n<<<<<<< a\n=======\n>>>>>>> b\n```\nTitle\n=======\n"),
            None
        );
        assert_eq!(conflict_line("a\n<<<<<<< HEAD\n"), Some(2));
    }
}
