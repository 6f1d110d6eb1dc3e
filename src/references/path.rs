//! One path as a text writes it: where it starts, and how to change it in its own spelling.

use crate::base::path::RepoPath;
use crate::syntax::{Document, Place, Span, Splice, markdown};

/// No path is followed further than this many characters to either side of a name.
const MAX_PATH: usize = 300;

pub struct WrittenPath<'a> {
    file: &'a RepoPath,
    document: &'a Document,
    pub span: Span,
    /// With forward slashes, and without escapes.
    pub text: String,
    /// The length of `text` up to the end of the name by which it was found.
    name_end: usize,
    /// Where the source has each byte of `text`, and its end.
    offsets: Vec<usize>,
    /// `None` in a file that is not Markdown.
    pub place: Option<Place>,
}

/// A folder at which a path may start.
pub struct Start {
    pub folder: RepoPath,
    /// Whether the path is sure to be of the board's project if it leads anywhere from there.
    pub is_proved: bool,
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || "-_./\\%".contains(c)
}

/// The text without percent signs and backslashes, and the offset of each of its bytes.
pub fn decode(written: &str) -> (String, Vec<usize>) {
    let (mut bytes, mut offsets, mut rest) = (Vec::new(), Vec::new(), written.as_bytes());
    while !rest.is_empty() {
        offsets.push(written.len() - rest.len());
        let (byte, length) = match rest {
            [b'%', high, low, ..] if let Ok(byte) = hex::decode([*high, *low]) => (byte[0], 3),
            [b'\\', b'\\', ..] => (b'/', 2),
            [b'\\', sign, ..] if b" _()[]*&#!'".contains(sign) => (*sign, 2),
            [b'\\', ..] => (b'/', 1),
            _ => (rest[0], 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    offsets.push(written.len());
    match String::from_utf8(bytes) {
        Ok(text) => (text, offsets),
        Err(_) => (written.to_owned(), (0..=written.len()).collect()),
    }
}

impl<'a> WrittenPath<'a> {
    /// The whole path that has this name in it. `None` if the name is only a part of a longer one.
    ///
    /// A name may have spaces in it, and so may `parent`, the folder in which it is expected.
    pub fn around(
        (file, document): (&'a RepoPath, &'a Document),
        name: Span,
        parent: &RepoPath,
    ) -> Option<Self> {
        let (before, after) = (&document.source()[..name.start], &document.source()[name.end..]);
        if before.ends_with(|c| is_in_name(c) || c == '.')
            || after.strip_prefix('.').unwrap_or(after).starts_with(is_in_name)
        {
            return None;
        }
        let known = before.strip_suffix('/').and_then(|rest| rest.strip_suffix(parent.as_str()));
        let before = known.unwrap_or(before);
        // A variable, a drive, a revision or an address belongs to the path, which then leads nowhere.
        let way = before
            .chars()
            .rev()
            .take(MAX_PATH)
            .take_while(|c| is_in_path(*c) || "~$:}".contains(*c));
        let mut start = before.len() - way.map(char::len_utf8).sum::<usize>();
        let length =
            after.chars().take(MAX_PATH).take_while(|c| is_in_path(*c)).map(char::len_utf8).sum();
        let mut end = name.end + after[..length].trim_end_matches(['.', '/', '\\']).len();
        if let Some(link) =
            file.is_markdown().then(|| document.places().link_target_at(name.start)).flatten()
        {
            let target = document.source()[link.clone()].trim_end_matches('/');
            (start, end) = (link.start, name.end.max(link.start + target.len()));
        }
        let mut path = Self::at((file, document), start..end);
        path.name_end = path.offsets.partition_point(|offset| *offset < name.end);
        Some(path)
    }

    pub fn at((file, document): (&'a RepoPath, &'a Document), span: Span) -> Self {
        let (text, offsets) = decode(&document.source()[span.clone()]);
        Self {
            file,
            document,
            name_end: text.len(),
            offsets: offsets.into_iter().map(|offset| span.start + offset).collect(),
            place: file.is_markdown().then(|| document.place_at(span.start)),
            span,
            text,
        }
    }

    /// Up to the end of the name by which it was found.
    pub fn head(&self) -> &str {
        &self.text[..self.name_end]
    }

    pub fn name(&self) -> &str {
        self.head().rsplit('/').next().unwrap_or_default()
    }

    /// Whether it is one name, with no slash before or after it.
    pub fn is_name_alone(&self) -> bool {
        let goes_on = self.document.source()[self.span.end..].starts_with(['/', '\\']);
        !self.text.contains('/') && !goes_on && self.place != Some(Place::LinkTarget)
    }

    /// A whole path of some machine.
    pub fn is_absolute(&self) -> bool {
        self.text.starts_with(['/', '~']) || self.text.get(1..3) == Some(":/")
    }

    /// A code span is a command, unless the path is all of it.
    pub fn is_in_code(&self) -> bool {
        match self.place {
            None | Some(Place::CodeBlock | Place::Comment) => true,
            Some(Place::Frontmatter) => false,
            _ => self.code_span().is_some_and(|span| !self.fills(&span)),
        }
    }

    /// Whether it is part of a sentence in the frontmatter, rather than a value of its own.
    pub fn is_in_frontmatter_text(&self) -> bool {
        let entries = self.document.fields().into_iter().flat_map(|fields| &fields.entries);
        let mut values = entries.flat_map(|entry| entry.value.scalars());
        self.place == Some(Place::Frontmatter) && !values.any(|value| self.fills(&value.span))
    }

    fn code_span(&self) -> Option<Span> {
        self.document.places().code_span_at(self.span.start)
    }

    /// Quotes, an `@` and a line number or fragment after it do not count.
    fn fills(&self, outer: &Span) -> bool {
        let source = self.document.source();
        let before = source.get(outer.start..self.span.start);
        let after = source.get(self.span.end..outer.end);
        before.zip(after).is_some_and(|(before, after)| {
            before.trim_matches([' ', '"', '\'', '@']).is_empty()
                && !after.trim_end().contains(char::is_whitespace)
        })
    }

    /// Where it may start, nearest first. `inner` is the deepest folder of `board` that could be meant.
    ///
    /// A file that lies two or more folders below the project may belong to another one, such as a
    /// package or a vendored copy. So there, only the file's own folder is proved.
    pub fn starts(&self, board: &RepoPath, inner: &RepoPath) -> Vec<Start> {
        let (own, project) = (self.file.parent(), board.parent());
        let is_in_board = self.file.is_within(board);
        let is_proved = |folder: &RepoPath| {
            is_in_board || own == *folder || (own.parent() == *folder && project.is_within(folder))
        };
        let mut folders: Vec<_> = self.file.ancestors().collect();
        folders.reverse();
        folders.push(RepoPath::root());
        if self.text.starts_with('/') {
            folders.retain(|folder| project.is_within(folder) && !self.is_joined());
        } else if self.text.starts_with("../") {
            folders.truncate(1);
        } else if is_in_board {
            folders.extend(inner.with_ancestors().filter(|folder| folder.is_within(board)));
        }
        folders.into_iter().map(|folder| Start { is_proved: is_proved(&folder), folder }).collect()
    }

    /// Whether its leading slash goes on from something else, as in `"$OTHER"/specs`.
    fn is_joined(&self) -> bool {
        let before =
            self.document.source()[..self.span.start].trim_end_matches(['"', '\'', '`', '*']);
        let opens_code = self.place.is_some()
            && self.code_span().is_some_and(|code| code.start == self.span.start);
        !opens_code && before.ends_with(|c: char| c.is_alphanumeric() || ")>]}/".contains(c))
    }

    /// The least splice that makes it `new`. `None` if a program would no longer read it as one word.
    pub fn splice(&self, new: &str) -> Option<Splice> {
        let same = |pair: &(char, char)| pair.0 == pair.1;
        let length = |(c, _): (char, char)| c.len_utf8();
        let start: usize = self.text.chars().zip(new.chars()).take_while(same).map(length).sum();
        let (old, new) = (&self.text[start..], &new[start..]);
        let kept: usize =
            old.chars().rev().zip(new.chars().rev()).take_while(same).map(length).sum();
        let mut text = new[..new.len() - kept].to_owned();

        let source = self.document.source();
        let written = &source[self.span.clone()];
        let is_bare_link =
            self.place == Some(Place::LinkTarget) && !source[..self.span.start].ends_with('<');
        let is_quoted = source[..self.span.start].ends_with(['"', '\''])
            && !text.contains(['"', '\'', '$', '`']);
        if (is_bare_link && !written.contains(' ')) || written.contains("%20") {
            text = markdown::link_target(&text);
        } else if self.is_in_code() && !is_quoted && !text.chars().all(is_in_path) {
            return None;
        } else if !written.contains('/') && self.text.contains('/') {
            text = text.replace('/', if written.contains(r"\\") { r"\\" } else { r"\" });
        }
        Some(Splice::replace(self.offsets[start]..self.offsets[self.text.len() - kept], text))
    }

    /// Its text with the end changed, if it ends with as much of `old` as differs from `new`.
    pub fn with_end(&self, old: &RepoPath, new: &RepoPath) -> Option<String> {
        let shared =
            old.ancestors().filter(|folder| new.is_within(folder)).last().unwrap_or_default();
        let kept = self.text.strip_suffix(old.below(&shared)?)?;
        (kept.is_empty() || kept.ends_with('/'))
            .then(|| format!("{kept}{}", new.seen_from(&shared)))
    }
}
