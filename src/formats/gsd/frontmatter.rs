//! The `status` of a plan, a summary or a verification, whose YAML is often invalid elsewhere.

use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Document, markdown, quoting};

/// In lower case. It is empty where the key is there without one plain value.
pub fn status(document: &Document) -> Option<String> {
    let written = match document.frontmatter() {
        Frontmatter::Absent => return None,
        Frontmatter::Parsed(fields) => fields.get("status")?.text(),
        Frontmatter::Malformed { block, .. } => {
            let end = block.as_ref().map_or(usize::MAX, |block| block.end);
            let lines = markdown::lines(document.source(), 0).take_while(|line| line.start < end);
            let mut values = lines
                .filter_map(quoting::top_level)
                .filter(|(key, _)| *key == "status")
                .filter_map(|(_, value)| value.text.split(" #").next())
                .map(|value| value.trim().trim_matches(['"', '\'']));
            let first = values.next()?;
            values.all(|value| value == first).then_some(first)
        }
    };
    Some(written.unwrap_or_default().to_lowercase())
}
