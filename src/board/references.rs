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
                    ids.extend(self.listed(word));
                }
            }
        }
        ids
    }

    /// The ids that open `text`, with their ranges. `4-9` is one unless there is such a subtask.
    pub fn listed(&self, mut text: Piece<'_>) -> Vec<RecordId> {
        let mut ids = Vec::new();
        while let Some(first) = RecordId::leading(self.kind, text) {
            let after = first.rest.skip(&[' ']);
            let last = ["-", "–", "to "]
                .iter()
                .find_map(|dash| RecordId::leading(self.kind, after.strip(dash)?.skip(&[' '])));
            let bounds = match &last {
                Some(last) => first.id.number().zip(last.id.number()),
                None => first
                    .digits
                    .text
                    .split_once('-')
                    .and_then(|(from, to)| from.parse().ok().zip(to.parse().ok()))
                    .filter(|_| self.holding(&first.id).is_none()),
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
    pub fn ids(&self, kind: Kind, keys: &[&str]) -> Vec<RecordId> {
        let texts = self
            .fields()
            .into_iter()
            .flat_map(|fields| keys.iter().flat_map(|key| fields.texts(key)));
        texts.filter_map(|text| RecordId::parse(kind, text)).collect()
    }

    pub fn parent(&self) -> Option<RecordId> {
        self.dialect.parse(self.text(self.dialect.parent_key?)?)
    }

    /// The records that it waits for. Free text, such as "the new server", names none.
    pub fn dependencies(&self) -> Vec<(Kind, RecordId)> {
        self.dependencies.get_or_init(|| self.read_dependencies().into_iter().collect()).clone()
    }

    fn read_dependencies(&self) -> std::collections::BTreeSet<(Kind, RecordId)> {
        let texts = self.fields().map(|fields| fields.texts("dependencies")).unwrap_or_default();
        // `T98 (schema)` and `task099_export` open with an id; `2 servers` does not.
        let id = |text| {
            if self.dialect.prefix.is_some() {
                return Some((self.kind, self.dialect.parse(text)?));
            }
            Kind::ALL.into_iter().find_map(|kind| {
                let spelled = RecordId::leading(kind, Piece { text, start: 0 })?;
                let is_id = spelled.rest.text.is_empty()
                    || (spelled.has_prefix
                        && spelled.rest.skip(&[' ']).text.starts_with(['(', '_', ':']));
                is_id.then_some((kind, spelled.id))
            })
        };
        texts.into_iter().filter_map(id).collect()
    }
}
