//! The `---` block at the very top of a file.

use super::yaml::{self, KeyValue, Node, YamlError};
use super::{Span, markdown};

#[derive(Debug)]
pub enum Frontmatter {
    Absent,
    Parsed(Fields),
    /// `block` is `None` when the closing `---` is missing.
    Malformed {
        block: Option<Span>,
        error: YamlError,
    },
}

#[derive(Debug)]
pub struct Fields {
    /// The YAML between the two `---` lines.
    pub block: Span,
    pub entries: Vec<KeyValue>,
    /// A bit for each key's fingerprint, since most lookups are for keys that are absent.
    prints: u128,
}

impl Frontmatter {
    pub fn parse(source: &str) -> Self {
        let mut lines = markdown::lines(source, 0).skip_while(|line| line.is_blank());
        let Some(open) = lines.next().filter(|line| line.text.trim_end() == "---") else {
            return Self::Absent;
        };
        match lines.find(|line| matches!(line.text.trim_end(), "---" | "...")) {
            Some(close) => Self::of_block(source, open.next..close.start),
            None => Self::malformed(None, open.start, "the closing `---` is missing"),
        }
    }

    pub fn of_block(source: &str, block: Span) -> Self {
        match yaml::parse(source, block.clone()) {
            Ok(Some(Node::Map(entries))) => Self::Parsed(Fields::new(block, entries)),
            Ok(None) => Self::Parsed(Fields::new(block, Vec::new())),
            Ok(Some(_)) => {
                Self::malformed(Some(block.clone()), block.start - 1, "expected `key: value` lines")
            }
            Err(error) => Self::Malformed { block: Some(block), error },
        }
    }

    fn malformed(block: Option<Span>, offset: usize, cause: &str) -> Self {
        Self::Malformed { block, error: YamlError::new(offset, cause) }
    }

    /// Whether `edited` still holds every value of this one, apart from those under `keys`.
    pub fn survives_in(&self, edited: &Self, keys: &[String]) -> bool {
        match (self, edited) {
            (Self::Parsed(before), Self::Parsed(after)) => {
                let untouched = |entry: &&KeyValue| !keys.iter().any(|key| **key == *entry.key);
                let [before, after] = [before, after].map(|f| f.entries.iter().filter(untouched));
                yaml::same_entries(before, after)
            }
            (Self::Absent, Self::Absent) | (Self::Malformed { .. }, _) => true,
            (Self::Absent, Self::Parsed(_)) => !keys.is_empty(),
            _ => false,
        }
    }
}

impl Fields {
    fn new(block: Span, entries: Vec<KeyValue>) -> Self {
        let prints =
            entries.iter().fold(0, |prints, entry| prints | 1 << yaml::fingerprint(&entry.key));
        Self { block, entries, prints }
    }

    pub fn entry(&self, key: &str) -> Option<&KeyValue> {
        (self.prints >> yaml::fingerprint(key) & 1 == 1).then(|| yaml::find(&self.entries, key))?
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The entry at the end of a path of keys.
    pub fn nested(&self, keys: &[&str]) -> Option<&KeyValue> {
        keys.get(1..)?.iter().try_fold(self.entry(keys.first()?)?, |entry, key| {
            match &entry.value {
                Node::Map(entries) => yaml::find(entries, key),
                _ => None,
            }
        })
    }

    pub fn nested_text(&self, keys: &[&str]) -> Option<&str> {
        self.nested(keys)?.value.text()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn texts(&self, key: &str) -> Vec<&str> {
        self.get(key).map(Node::texts).unwrap_or_default()
    }

    /// Whether the key is there with something other than null.
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !value.is_blank())
    }
}
