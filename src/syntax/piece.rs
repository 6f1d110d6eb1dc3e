//! A part of a document's text that knows where it stands.
//!
//! Its methods match text as Markdown renders it. A space stands for any white space, such as a
//! no-break space or the end of a wrapped line, and a sign may have a backslash before it.

use super::Span;

#[derive(Debug, Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Piece<'a> {
    pub fn of(source: &'a str, span: &Span) -> Self {
        Self { text: &source[span.clone()], start: span.start }
    }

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

    /// From this offset in the document.
    pub fn from(self, offset: usize) -> Self {
        self.suffix(&self.text[offset - self.start..])
    }

    /// Up to this offset in the document.
    pub fn until(self, offset: usize) -> Self {
        self.prefix(&self.text[..offset - self.start])
    }

    pub fn trim(self) -> Self {
        let rest = self.suffix(self.text.trim_start());
        rest.prefix(rest.text.trim_end())
    }

    /// The first character as it renders, and what follows it.
    fn next(self) -> Option<(char, Self)> {
        let mut chars = self.text.chars();
        let first = match chars.next()? {
            '\\' if chars.as_str().starts_with(|c: char| c.is_ascii_punctuation()) => {
                chars.next()?
            }
            '&' if let Some(rest) = chars.as_str().strip_prefix("nbsp;") => {
                return Some((' ', self.suffix(rest)));
            }
            c if c.is_whitespace() => return Some((' ', self.suffix(self.text.trim_start()))),
            c => c,
        };
        Some((first, self.suffix(chars.as_str())))
    }

    pub fn skip(self, chars: &[char]) -> Self {
        self.skip_while(|c| chars.contains(&c))
    }

    pub fn skip_while(mut self, is_skipped: impl Fn(char) -> bool) -> Self {
        while let Some((c, rest)) = self.next()
            && is_skipped(c)
        {
            self = rest;
        }
        self
    }

    pub fn strip(mut self, prefix: &str) -> Option<Self> {
        for wanted in prefix.chars() {
            let (c, rest) = self.next()?;
            if c != wanted {
                return None;
            }
            self = rest;
        }
        Some(self)
    }

    pub fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let (head, rest) = self.text.split_once(separator)?;
        Some((self.prefix(head.strip_suffix('\\').unwrap_or(head)), self.suffix(rest)))
    }

    /// Past the emphasis, brackets, emoji and HTML tags before the first word.
    ///
    /// It stops at `~`, since text that is struck out no longer counts.
    pub fn past_ornaments(mut self) -> Self {
        loop {
            self = self.skip_while(|c| {
                if c.is_ascii() { " *_`[".contains(c) } else { !c.is_alphanumeric() }
            });
            match self.past_tag().or_else(|| self.past_emoji_name()) {
                Some(rest) => self = rest,
                None => return self,
            }
        }
    }

    fn past_tag(self) -> Option<Self> {
        let (tag, rest) = self.strip("<")?.split_once('>')?;
        (!["s", "del", "strike"].contains(&tag.text)).then_some(rest)
    }

    /// Past a name such as `:white_check_mark:`.
    fn past_emoji_name(self) -> Option<Self> {
        let name = self.strip(":")?;
        name.skip_while(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_').strip(":")
    }
}
