//! Ids that a text refers to, outside code spans and comments.

use super::{Kind, Ledger};
use crate::model::ItemId;
use crate::model::ids::{self, Spelled};
use crate::references::lists::{self, Found, Run};
use crate::syntax::{Line, Piece};

impl Ledger {
    /// `Task 7`, `T7`, `feat-003`, and lists such as `Tasks 1, 4-9 and 12`.
    pub fn references(&self, line: Line<'_>) -> Vec<ItemId> {
        let plural = format!("{}s", self.kind.name());
        let mut ids = Vec::new();
        for part in line.plain_parts() {
            let starts = part.text.char_indices().filter(|(at, c)| {
                c.is_ascii_alphabetic() && !part.text[..*at].ends_with(char::is_alphanumeric)
            });
            for word in starts.map(|(at, _)| part.suffix(&part.text[at..])) {
                if let Some(list) = crate::syntax::strip_prefix_ignoring_case(word.text, &plural) {
                    ids.extend(self.listed(word.suffix(list).skip(&['*', ':', ' '])));
                } else if !word.text.starts_with(['i', 'I']) {
                    ids.extend(self.listed(word));
                }
            }
        }
        ids
    }

    /// The ids that open `text`, with their ranges. `4-9` is one unless there is such a subtask.
    pub fn listed(&self, text: Piece<'_>) -> Vec<ItemId> {
        let read = |text| {
            let Spelled { id, has_prefix, rest, .. } = self.kind.leading_id(text)?;
            Some(Found { order: id.clone(), value: id, is_bare: !has_prefix, rest })
        };
        let mut ids = Vec::new();
        for Run { first, last } in lists::list(text, read).0 {
            let last = match (&last, first.as_str().split_once('-')) {
                (Some(last), _) => ids::number(last),
                (None, Some((_, last))) if self.group(&first).is_none() => last.parse().ok(),
                (None, _) => None,
            };
            match ids::number(&first).zip(last).filter(|(from, to)| from <= to) {
                Some((from, to)) => ids.extend(self.numbered(from, to).cloned()),
                None => ids.push(first),
            }
        }
        ids
    }
}

impl super::Record {
    /// The ids of `kind` under these frontmatter keys.
    pub fn ids(&self, kind: Kind, keys: &[&str]) -> Vec<ItemId> {
        let texts = self
            .fields()
            .into_iter()
            .flat_map(|fields| keys.iter().flat_map(|key| fields.texts(key)));
        texts.filter_map(|text| kind.parse_id(text)).collect()
    }
}
