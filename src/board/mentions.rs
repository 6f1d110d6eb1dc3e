//! Each place where a document writes an id, with the span of its digits. Never says whom it means.

use super::id::Spelled;
use super::{Dialect, Index, Kind, RecordId, Shape};
use crate::syntax::markdown::{self, Piece};
use crate::syntax::{Document, Span, strip_prefix_ignoring_case};
use crate::words::fold;

/// Words after which a bare number in a sentence is a task.
const LEAD_INS: [&str; 3] = ["depends on", "dependencies", "blocked by"];
/// Folded keys and columns under which a bare number is a task.
const TASK_KEYS: [&str; 13] = [
    "related",
    "dependencies",
    "dependson",
    "deps",
    "blockedby",
    "blocks",
    "subtasks",
    "tasks",
    "task",
    "taskid",
    "relatedtasks",
    "parenttask",
    "parenttaskid",
];

#[derive(Debug, Clone)]
pub struct Mention {
    pub id: RecordId,
    pub digits: Span,
    /// The frontmatter key that it stands under; `None` in the body.
    pub key: Option<Box<str>>,
    /// A number alone, which only its key or column makes an id.
    pub is_bare: bool,
    /// Part of a name, an address or a range, and so perhaps no reference. Never rewritten.
    pub is_doubtful: bool,
}

impl From<Spelled<'_>> for Mention {
    fn from(spelled: Spelled<'_>) -> Self {
        Self::plain(spelled.id, spelled.digits.span())
    }
}

impl Mention {
    pub fn plain(id: RecordId, digits: Span) -> Self {
        Self { id, digits, key: None, is_bare: false, is_doubtful: false }
    }
}

impl Dialect {
    /// In the order of the text, apart from the document's own `id`, and from fenced code.
    pub fn mentions(&self, document: &Document) -> Vec<Mention> {
        let entries = document.fields().into_iter().flat_map(|fields| &fields.entries);
        let keys = entries.map(|entry| &*entry.key).filter(|key| !key.eq_ignore_ascii_case("id"));
        let in_body = document.prose().flat_map(|line| self.in_sentence(line.piece()));
        keys.flat_map(|key| self.in_field(document, key)).chain(in_body).collect()
    }

    pub fn in_field(&self, document: &Document, key: &str) -> Vec<Mention> {
        let Some(entry) = document.fields().and_then(|fields| fields.entry(key)) else {
            return Vec::new();
        };
        let written = entry.value.scalars().into_iter().filter_map(|scalar| {
            Some(Piece {
                text: document.source().get(scalar.span.clone())?,
                start: scalar.span.start,
            })
        });
        let found = written.flat_map(|piece| self.in_value(piece, &fold(key)));
        found.map(|mention| Mention { key: Some(entry.key.clone()), ..mention }).collect()
    }

    /// The ids in an index's columns such as Dependencies, which may be bare numbers.
    pub fn in_columns(&self, index: &Index) -> Vec<Mention> {
        let rows = index.rows.iter().filter_map(|row| {
            let Shape::Table(Some(table)) = row.shape else { return None };
            let line = markdown::Line {
                text: index.text(&row.span),
                start: row.span.start,
                next: row.span.end,
                number: row.line,
            };
            Some(line.cells()?.into_iter().zip(&index.tables[table].columns))
        });
        rows.flatten().flat_map(|(cell, column)| self.in_value(cell, column)).collect()
    }

    fn in_value(&self, value: Piece<'_>, key: &str) -> Vec<Mention> {
        let is_for_ids = key == "id"
            || match self.kind {
                Kind::Task => TASK_KEYS.contains(&key) || ["parent", "parentid"].contains(&key),
                kind => {
                    key.trim_start_matches("related").trim_end_matches("id").trim_end_matches('s')
                        == kind.name()
                }
            };
        let items = value.text.split(',').scan(value.start, |start, text| {
            let item = Piece { text, start: std::mem::replace(start, *start + text.len() + 1) }
                .skip(&[' ', '"', '\'', '#']);
            Some(item.prefix(item.text.trim_end_matches([' ', '"', '\''])))
        });
        let bare =
            items.filter(|item| is_for_ids && item.text.starts_with(|c: char| c.is_ascii_digit()));
        let bare = bare.filter_map(|item| {
            Some(Mention { is_bare: true, ..Mention::plain(self.parse(item.text)?, item.span()) })
        });
        bare.chain(self.in_sentence(value)).collect()
    }

    fn in_sentence(&self, text: Piece<'_>) -> Vec<Mention> {
        let starts = text.text.char_indices().filter(|(at, c)| {
            c.is_ascii_alphabetic() && !text.text[..*at].ends_with(char::is_alphanumeric)
        });
        let found = starts.flat_map(|(at, _)| {
            let (before, word) = (&text.text[..at], text.suffix(&text.text[at..]));
            let is_in_name = before.ends_with(['-', '/', '=', '.', '?', '&'])
                || before.trim_end_matches('_').ends_with(char::is_alphanumeric);
            // `task007_export` is a file's name, which needs no id to be told from another.
            let ids = self.opening(word).into_iter().filter(|spelled| {
                !spelled
                    .rest
                    .text
                    .strip_prefix('_')
                    .is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
            });
            ids.map(move |spelled| {
                let is_glued =
                    word.text[..spelled.digits.start - word.start].ends_with(char::is_lowercase);
                let goes_on = spelled
                    .rest
                    .text
                    .strip_prefix(['-', '–', '/'])
                    .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
                Mention { is_doubtful: is_in_name || is_glued || goes_on, ..spelled.into() }
            })
        });
        found.collect()
    }

    /// `Task 7` gives one id, and `Tasks 7, 8 and 9` three.
    fn opening<'a>(&self, word: Piece<'a>) -> Vec<Spelled<'a>> {
        if self.prefix.is_some() {
            return RecordId::leading_prefixed(word).into_iter().collect();
        }
        let after_name = strip_prefix_ignoring_case(word.text, self.kind.name());
        let led_in = || {
            LEAD_INS
                .iter()
                .filter(|_| self.kind == Kind::Task)
                .find_map(|words| strip_prefix_ignoring_case(word.text, words))
        };
        let Some(list) = after_name.and_then(|rest| rest.strip_prefix(['s', 'S'])).or_else(led_in)
        else {
            let is_short = word
                .text
                .strip_prefix('T')
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
            let is_named =
                is_short || strip_prefix_ignoring_case(word.text, &self.kind.name()[..3]).is_some();
            return RecordId::leading(self.kind, word).filter(|_| is_named).into_iter().collect();
        };
        let bare = |text: Piece<'a>| {
            RecordId::leading(self.kind, text).filter(|spelled| !spelled.has_prefix)
        };
        // In `Tasks 1, 3 weeks of work` the list ends at the comma, and `depends on 2 servers` has none.
        let goes_on = |next: &Spelled<'_>| {
            let after = next.rest.skip(&[' ']).text;
            !after.starts_with(char::is_alphabetic) || after.starts_with("and ")
        };
        let first = bare(word.suffix(list).skip(&['*', ':', ' ', '[']))
            .filter(|first| after_name.is_some() || goes_on(first));
        std::iter::successors(first, |last| {
            let rest = last.rest.skip(&[',', ' ']);
            rest.strip("and ").map_or_else(|| bare(rest).filter(goes_on), bare)
        })
        .collect()
    }
}
