//! What a format expects of its records, as data. A rule asks this, and never which format it has.

use super::id::Spelled;
use super::{Kind, RecordId};
use crate::syntax::fields::Value;
use crate::syntax::markdown::Piece;

#[derive(Debug)]
pub struct Dialect {
    pub kind: Kind,
    /// The letters that open every id, in lower case, where ids have them.
    pub prefix: Option<String>,
    /// What a record must have where no installed schema says otherwise.
    pub required: &'static [&'static str],
    /// The key that names a subtask's parent.
    pub parent_key: Option<&'static str>,
    /// The `X` of each `<!-- X:BEGIN -->` that needs its `<!-- X:END -->`.
    pub section_markers: &'static [&'static str],
    /// Whether a program reads the frontmatter, and loses what is not in its exact form.
    pub is_strict: bool,
    /// Whether archiving a record abandons it, rather than finishes it.
    pub archive_discards: bool,
}

impl Dialect {
    /// The whole of `text` as an id.
    pub fn parse(&self, text: &str) -> Option<RecordId> {
        match &self.prefix {
            Some(prefix) => RecordId::parse_prefixed(prefix, text),
            None => RecordId::parse(self.kind, text),
        }
    }

    /// The id that opens a file's name.
    pub fn in_file_name<'a>(&self, name: &'a str) -> Option<Spelled<'a>> {
        let text = Piece { text: name, start: 0 };
        match self.prefix {
            Some(_) => RecordId::leading_prefixed(text),
            None => RecordId::in_file_name(self.kind, name).and(RecordId::leading(self.kind, text)),
        }
    }

    /// The id as frontmatter holds it.
    pub fn id_value(&self, id: &RecordId) -> Value {
        match self.prefix {
            Some(_) => Value::Text(id.to_string().to_uppercase()),
            None => self.kind.id_value(id),
        }
    }
}
