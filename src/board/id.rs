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

/// Without leading zeros: `7`, `52-1` and the occasional `7a`, or with a prefix, `back-7.1`.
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

    /// Reads `BACK-007.1` or `task-epic-11`, up to a word boundary.
    pub fn leading_prefixed(text: Piece<'_>) -> Option<Spelled<'_>> {
        let name = text.text.split(|c: char| !c.is_ascii_alphabetic() && c != '-').next()?;
        let start = text.suffix(&text.text[name.len()..]);
        let (first, mut rest) = word(start.text);
        let mut id = name.to_ascii_lowercase() + unpadded(first)?;
        while let Some((part, after)) = rest.strip_prefix('.').map(word)
            && let Some(part) = unpadded(part)
        {
            id.extend([".", part]);
            rest = after;
        }
        let digits = start.prefix(&start.text[..start.text.len() - rest.len()]);
        (name.ends_with('-') && !name.starts_with('-')).then(|| Spelled {
            id: Self(id.into()),
            digits,
            has_prefix: true,
            rest: start.suffix(rest),
        })
    }

    /// The whole of `text` as such an id. A bare number takes `prefix`.
    pub fn parse_prefixed(prefix: &str, text: &str) -> Option<Self> {
        let text = text.trim();
        let text = if text.starts_with(|c: char| c.is_ascii_digit()) {
            &format!("{prefix}-{text}")
        } else {
            text
        };
        let spelled = Self::leading_prefixed(Piece { text, start: 0 })?;
        spelled.rest.text.is_empty().then_some(spelled.id)
    }

    /// What precedes the first number: `back-`, or nothing.
    pub fn prefix(&self) -> &str {
        self.0.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default()
    }

    /// What follows the prefix.
    pub fn numbers(&self) -> &str {
        &self.0[self.prefix().len()..]
    }

    /// The id whose subtask this is.
    pub fn parent(&self) -> Option<Self> {
        let last = self.numbers().rfind(['-', '.'])?;
        Some(Self(self.0[..self.prefix().len() + last].into()))
    }

    /// Whether this is `ancestor`, or a subtask of it at any depth.
    pub fn is_within(&self, ancestor: &Self) -> bool {
        self.0
            .strip_prefix(&*ancestor.0)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '.']))
    }

    /// What this id becomes when `from`, which it is within, becomes `to`.
    pub fn moved(&self, from: &Self, to: &Self) -> Self {
        Self(self.0.replacen(&*from.0, &to.0, 1).into())
    }

    /// The id with `number` in place of its last one.
    pub fn sibling(&self, number: u64) -> Self {
        let kept = self.parent().map_or(self.prefix().len(), |parent| parent.0.len() + 1);
        Self(format!("{}{number}", &self.0[..kept]).into())
    }

    /// Its number among the children of `parent`, or among the ids that have none.
    pub fn number_under(&self, parent: Option<&Self>) -> Option<u64> {
        let Some(parent) = parent else { return self.number() };
        let below = self.0.get(parent.0.len() + 1..).filter(|_| self.is_within(parent))?;
        below.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// Its numbers with the padding and separators of `model`, another id's digits as written.
    pub fn spelled_like(&self, model: &str) -> String {
        let parts = model.split_inclusive(['-', '.']).zip(self.numbers().split(['-', '.']));
        let parts = parts.map(|(old, new)| {
            let digits = old.trim_end_matches(['-', '.']);
            let width = if digits.starts_with('0') { digits.len() } else { 0 };
            format!("{new:0>width$}{}", &old[digits.len()..])
        });
        parts.collect()
    }

    /// The first number, which a subtask shares with its parent.
    pub fn number(&self) -> Option<u64> {
        self.numbers().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// With the first number padded to `width` digits.
    pub fn padded(&self, width: usize) -> String {
        let digits = self.0.bytes().take_while(u8::is_ascii_digit).count();
        "0".repeat(width.saturating_sub(digits)) + &self.0
    }

    fn parts(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let parts = self.0.as_bytes().split(|byte| matches!(byte, b'-' | b'.'));
        parts.map(|part| (part.iter().take_while(|byte| byte.is_ascii_digit()).count(), part))
    }
}

/// What stays the same when a record's file is renamed, in either format.
pub fn lineage_key(path: &str) -> Option<String> {
    let name = path.rsplit('/').next()?;
    // `task-7 - Title.md` is Backlog.md's way, where the prefix is part of the id.
    let is_prefixed =
        name.split_once(" - ").is_some_and(|(id, _)| RecordId::parse_prefixed("", id).is_some());
    let plain = Kind::ALL
        .into_iter()
        .filter(|_| !is_prefixed)
        .find_map(|kind| Some(kind.subject(&RecordId::in_file_name(kind, name)?)));
    let prefixed = || {
        Some(Kind::Task.subject(&RecordId::leading_prefixed(Piece { text: name, start: 0 })?.id))
    };
    plain.or_else(prefixed).map(|subject| subject.to_string())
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
