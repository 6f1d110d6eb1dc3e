//! The kinds of record, and ids that compare equal however they are spelled.

use crate::model::finding::Subject;
use crate::model::ids::{self, Spelled, unpadded, word};
use crate::model::numbering::{IdScheme, NameParts, Record};
use crate::model::{self, ItemId};
use crate::references::mentions;
use crate::syntax::fields::Value;
use crate::syntax::{Piece, strip_prefix_ignoring_case};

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

    pub fn subject(self, id: &ItemId) -> Subject {
        Subject::named(self.name(), id.to_string())
    }

    /// The id as gald3r writes it: `Task 007`, `BUG-004`, `feat-003`.
    pub fn label(self, id: &ItemId) -> String {
        let prefix = match self {
            Self::Task => "Task ",
            Self::Bug => "BUG-",
            Self::Feature => "feat-",
        };
        format!("{prefix}{}", ids::padded(id.as_str(), 3))
    }

    pub fn scheme(self) -> IdScheme {
        let in_name: fn(&str) -> Option<NameParts<'_>> = match self {
            Self::Task => |name| Self::Task.in_file_name(name).map(Into::into),
            Self::Bug => |name| Self::Bug.in_file_name(name).map(Into::into),
            Self::Feature => |name| Self::Feature.in_file_name(name).map(Into::into),
        };
        let scheme =
            IdScheme::new(Record::File, in_name, mentions::pattern(&[self.name()[..3].into()]));
        let label = self.label(&ItemId::new("0")).replace('0', "");
        if self == Self::Task { scheme } else { IdScheme { label, padding: 3, ..scheme } }
    }

    /// The id as frontmatter holds it.
    pub fn id_value(self, id: &ItemId) -> Value {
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

    /// Reads `Task 007`, `T7`, `TASK-7`, `052.1` and their like, up to a word boundary.
    pub fn leading_id(self, text: Piece<'_>) -> Option<Spelled<'_>> {
        let unprefixed =
            self.prefixes().iter().find_map(|prefix| strip_prefix_ignoring_case(text.text, prefix));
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
        Some(Spelled { id: ItemId::new(&id), digits, has_prefix: unprefixed.is_some(), rest })
    }

    /// The whole of `text` as an id.
    pub fn parse_id(self, text: &str) -> Option<ItemId> {
        let spelled = self.leading_id(Piece { text: text.trim(), start: 0 })?;
        spelled.rest.text.is_empty().then_some(spelled.id)
    }

    /// The id in a name such as `task052-1_split.md`.
    pub fn in_file_name(self, name: &str) -> Option<Spelled<'_>> {
        strip_prefix_ignoring_case(name, &self.name()[..3])?;
        self.leading_id(Piece { text: name, start: 0 })
    }

    pub fn id_in_file_name(self, name: &str) -> Option<ItemId> {
        self.in_file_name(name).map(|spelled| spelled.id)
    }

    /// What a record must have where no installed schema says otherwise.
    pub fn required(self) -> &'static [&'static str] {
        match self {
            Self::Task => &["id", "title", "type", "status", "priority", "created_date"],
            Self::Bug => &["id", "title", "severity", "status"],
            Self::Feature => &["id", "title", "status"],
        }
    }

    pub fn of(kind: model::Kind) -> Self {
        Self::ALL.into_iter().find(|own| own.name() == kind.name()).unwrap_or(Self::Task)
    }
}

impl From<Kind> for model::Kind {
    fn from(kind: Kind) -> Self {
        Self(kind.name())
    }
}

/// What stays the same when a record's file is renamed.
pub fn file_key(name: &str) -> Option<String> {
    Kind::ALL.into_iter().find_map(|kind| Some(kind.subject(&kind.id_in_file_name(name)?).key()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task(text: &str) -> Option<String> {
        Kind::Task.parse_id(text).map(|id| id.to_string())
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
        let id = |name| Kind::Task.id_in_file_name(name).map(|id| id.to_string());
        assert_eq!(id("task052-1_split.md").as_deref(), Some("52-1"));
        assert_eq!(id("task052-2fa.md").as_deref(), Some("52"));
        assert_eq!(id("task052_3_things.md").as_deref(), Some("52"));
        assert_eq!(id("2026-01-05_notes.md"), None);
    }
}
