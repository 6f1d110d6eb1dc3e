//! The kinds of record, and ids that compare equal however they are spelled. Never allots one.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use crate::finding::Subject;
use crate::syntax::fields::Value;
use crate::syntax::markdown::Piece;
use crate::syntax::strip_prefix_ignoring_case;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Task,
    Bug,
    Feature,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Task, Self::Bug, Self::Feature];

    pub fn name(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Bug => "bug",
            Self::Feature => "feature",
        }
    }

    pub fn subject(self, id: &RecordId) -> Subject {
        Subject { kind: self.name(), id: id.to_string() }
    }

    /// The id as gald3r writes it: `Task 007`, `BUG-004`, `feat-003`.
    pub fn label(self, id: &RecordId) -> String {
        let prefix = match self {
            Self::Task => "Task ",
            Self::Bug => "BUG-",
            Self::Feature => "feat-",
        };
        format!("{prefix}{}", id.padded(3))
    }

    /// The id as frontmatter holds it.
    pub fn id_value(self, id: &RecordId) -> Value {
        if self == Self::Task {
            Value::Literal(id.to_string())
        } else {
            Value::Text(self.label(id))
        }
    }

    /// Longest first.
    fn prefixes(self) -> &'static [&'static str] {
        match self {
            Self::Task => &["task", "id", "t"],
            Self::Bug => &["bug"],
            Self::Feature => &["feature", "feat"],
        }
    }
}

/// Numbers without leading zeros, joined by `-`: `7`, `52-1`, and the occasional `7a`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct RecordId(Arc<str>);

/// An id at the start of some text.
pub struct Spelled<'a> {
    pub id: RecordId,
    /// The id as written, without its prefix.
    pub digits: Piece<'a>,
    pub has_prefix: bool,
    pub rest: Piece<'a>,
}

impl RecordId {
    /// Reads `Task 007`, `T7`, `TASK-7`, `052.1` and their like, up to a word boundary.
    pub fn leading(kind: Kind, text: Piece<'_>) -> Option<Spelled<'_>> {
        let unprefixed =
            kind.prefixes().iter().find_map(|prefix| strip_prefix_ignoring_case(text.text, prefix));
        let start =
            unprefixed.map_or(text, |rest| text.suffix(rest).skip(&[' ', '-', '_'])).skip(&['#']);
        let (first, mut rest) = word(start.text);
        let number = first.strip_suffix(|c: char| c.is_ascii_alphabetic()).unwrap_or(first);
        let mut id = unpadded(number)?.to_owned() + &first[number.len()..].to_ascii_lowercase();
        while let Some((part, after)) = rest.strip_prefix(['-', '.']).map(word)
            && let Some(part) = unpadded(part)
        {
            id.extend(["-", part]);
            rest = after;
        }
        let rest = start.suffix(rest);
        let digits = start.prefix(&start.text[..rest.start - start.start]);
        Some(Spelled { id: Self(id.into()), digits, has_prefix: unprefixed.is_some(), rest })
    }

    /// The whole of `text` as an id.
    pub fn parse(kind: Kind, text: &str) -> Option<Self> {
        let spelled = Self::leading(kind, Piece { text: text.trim(), start: 0 })?;
        spelled.rest.text.is_empty().then_some(spelled.id)
    }

    /// The id in a name such as `task052-1_split.md`.
    pub fn in_file_name(kind: Kind, name: &str) -> Option<Self> {
        let is_named_for_kind = strip_prefix_ignoring_case(name, &kind.name()[..3]).is_some();
        Self::leading(kind, Piece { text: name, start: 0 })
            .filter(|_| is_named_for_kind)
            .map(|spelled| spelled.id)
    }

    /// The first number, which a subtask shares with its parent.
    pub fn number(&self) -> Option<u64> {
        self.0.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// With the first number padded to `width` digits.
    pub fn padded(&self, width: usize) -> String {
        let digits = self.0.bytes().take_while(u8::is_ascii_digit).count();
        "0".repeat(width.saturating_sub(digits)) + &self.0
    }

    fn parts(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let parts = self.0.as_bytes().split(|&byte| byte == b'-');
        parts.map(|part| (part.iter().take_while(|byte| byte.is_ascii_digit()).count(), part))
    }
}

fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len()))
}

fn unpadded(number: &str) -> Option<&str> {
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| {
        Some(number.trim_start_matches('0')).filter(|rest| !rest.is_empty()).unwrap_or("0")
    })
}

impl Ord for RecordId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.parts().cmp(other.parts())
    }
}

impl PartialOrd for RecordId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task(text: &str) -> Option<String> {
        RecordId::parse(Kind::Task, text).map(|id| id.to_string())
    }

    #[test]
    fn spellings_agree() {
        for text in ["10", "010", "T10", "Task 010", "task010", "TASK-10", "Task #10"] {
            assert_eq!(task(text).as_deref(), Some("10"), "{text}");
        }
        assert_eq!(task("ID 000.1").as_deref(), Some("0-1"));
        for text in ["", "Tasks", "BUG-4", "10th", "Task XXX", "7 days"] {
            assert_eq!(task(text), None, "{text}");
        }
    }

    #[test]
    fn a_slug_is_not_a_subtask() {
        let id = |name| RecordId::in_file_name(Kind::Task, name).map(|id| id.to_string());
        assert_eq!(id("task052-1_split.md").as_deref(), Some("52-1"));
        assert_eq!(id("task052-2fa.md").as_deref(), Some("52"));
        assert_eq!(id("task052_3_things.md").as_deref(), Some("52"));
        assert_eq!(id("2026-01-05_notes.md"), None);
    }

    #[test]
    fn order_is_numeric() {
        let mut ids =
            ["10", "9-10", "9a", "9-2", "9"].map(|text| RecordId::parse(Kind::Task, text).unwrap());
        ids.sort();
        assert_eq!(ids.map(|id| id.to_string()), ["9", "9-2", "9-10", "9a", "10"]);
    }
}
