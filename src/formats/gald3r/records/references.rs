//! Ids that a text refers to, outside code spans and comments.

use super::{Kind, Ledger};
use crate::model::ItemId;
use crate::model::ids;
use crate::syntax::markdown::{Line, Piece};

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
    pub fn listed(&self, mut text: Piece<'_>) -> Vec<ItemId> {
        let mut ids = Vec::new();
        while let Some(first) = self.kind.leading_id(text) {
            let after = first.rest.skip(&[' ']);
            let last = ["-", "–", "to "]
                .iter()
                .find_map(|dash| self.kind.leading_id(after.strip(dash)?.skip(&[' '])));
            let bounds = match &last {
                Some(last) => ids::number(&first.id).zip(ids::number(&last.id)),
                None => first
                    .digits
                    .text
                    .split_once('-')
                    .and_then(|(from, to)| from.parse().ok().zip(to.parse().ok()))
                    .filter(|_| self.group(&first.id).is_none()),
            };
            let rest = last.map_or(first.rest, |last| last.rest);
            let next = rest.skip(&[' ']).text;
            // In `Tasks 1, 3 weeks of work`, the list ends at the comma.
            if !ids.is_empty()
                && !first.has_prefix
                && next.starts_with(char::is_alphabetic)
                && !next.starts_with("and ")
            {
                break;
            }
            match bounds.filter(|(from, to)| from <= to) {
                Some((from, to)) => ids.extend(self.numbered(from, to).cloned()),
                None => ids.push(first.id),
            }
            let rest = rest.skip(&[',', ' ']);
            text = rest.strip("and ").unwrap_or(rest);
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
