//! Ids that a text refers to. Never counts one in a code span or a comment.

use super::{Kind, Ledger, RecordId};
use crate::syntax::markdown::{Line, Piece};

impl Ledger {
    /// `Task 7`, `T7`, `feat-003`, and lists such as `Tasks 1, 4-9 and 12`.
    pub fn references(&self, line: Line<'_>) -> Vec<RecordId> {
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
                    ids.extend(RecordId::leading(self.kind, word).map(|spelled| spelled.id));
                }
            }
        }
        ids
    }

    /// The ids that open `text`. In a list, `4-9` is a range unless there is such a subtask.
    pub fn listed(&self, mut text: Piece<'_>) -> Vec<RecordId> {
        let mut ids = Vec::new();
        while let Some(spelled) = RecordId::leading(self.kind, text) {
            let bounds = spelled
                .digits
                .text
                .split_once('-')
                .and_then(|(from, to)| Some(from.parse().ok()?..=to.parse::<u64>().ok()?));
            match bounds.filter(|range| !range.is_empty() && self.holding(&spelled.id).is_none()) {
                Some(range) => ids.extend(
                    self.holdings()
                        .map(|holding| holding.id)
                        .filter(|id| id.number().is_some_and(|n| range.contains(&n)))
                        .cloned(),
                ),
                None => ids.push(spelled.id),
            }
            let rest = spelled.rest.skip(&[',', ' ']);
            text = rest.strip("and ").unwrap_or(rest);
        }
        ids
    }
}

impl super::Record {
    /// The ids of `kind` under these frontmatter keys.
    pub fn ids(&self, kind: Kind, keys: &[&str]) -> Vec<RecordId> {
        let texts = self
            .fields()
            .into_iter()
            .flat_map(|fields| keys.iter().flat_map(|key| fields.texts(key)));
        texts.filter_map(|text| RecordId::parse(kind, text)).collect()
    }

    /// The records that it waits for. Free text, such as "the new server", names none.
    pub fn dependencies(&self) -> std::collections::BTreeSet<(Kind, RecordId)> {
        let texts = self.fields().map(|fields| fields.texts("dependencies")).unwrap_or_default();
        let id = |text| {
            Kind::ALL.into_iter().find_map(|kind| Some((kind, RecordId::parse(kind, text)?)))
        };
        texts.into_iter().filter_map(id).collect()
    }
}
