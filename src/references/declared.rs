//! The paths that a document declares: in its frontmatter, and as links.

use std::borrow::Cow;

use crate::syntax::yaml::Style;
use crate::syntax::{Document, Span};

/// The frontmatter keys that name what to read.
const READ_KEYS: [&str; 2] = ["references", "documentation"];
/// Those that name what the work changes, and so may delete.
pub const CHANGED_KEYS: [&str; 2] = ["modified_files", "files_modified"];

pub struct Declared<'a> {
    pub span: Span,
    /// Without escapes, a line number or a remark.
    pub path: Cow<'a, str>,
    /// `None` for a link.
    pub key: Option<&'static str>,
    /// The whole value, if that is more: `src/lamp.c (new)` has a remark, but `docs/Design (v2)` is a name.
    pub whole: Option<&'a str>,
}

pub fn declared(document: &Document) -> Vec<Declared<'_>> {
    let (source, mut found) = (document.source(), Vec::new());
    for key in READ_KEYS.into_iter().chain(CHANGED_KEYS) {
        let Some(node) = document.fields().and_then(|fields| fields.get(key)) else { continue };
        for value in node.scalars().into_iter().filter(|value| value.style != Style::Fixed) {
            let Some(path) = file_part(&value.value).filter(|path| !path.is_empty()) else {
                continue;
            };
            let Some(at) = source[value.span.clone()].find(path) else { continue };
            let whole =
                Some(value.value.trim().trim_start_matches("./")).filter(|whole| *whole != path);
            let start = value.span.start + at;
            found.push(Declared {
                span: start..start + path.len(),
                path: path.into(),
                key: Some(key),
                whole,
            });
        }
    }
    if source.contains("](") || source.contains("]:") {
        for span in document.places().link_targets() {
            let path = Cow::from(super::decode(&source[span.clone()]).0);
            if !path.starts_with('/') {
                found.push(Declared { span: span.clone(), path, key: None, whole: None });
            }
        }
    }
    found
}

/// Of `./src/lamp.c:12`, `src/lamp.c`. `None` for an address, a pattern or a path on some machine.
fn file_part(value: &str) -> Option<&str> {
    let value = value.trim().trim_start_matches('@').trim_start_matches("./");
    let is_other = value.contains("://")
        || value.starts_with(['/', '~'])
        || value.contains(['*', '{', '<', '$', '\\']);
    let value =
        value.rsplit_once(" (").filter(|_| value.ends_with(')')).map_or(value, |(path, _)| path);
    let name = value.rfind('/').unwrap_or_default();
    let end = value[name..].find(['#', ':']).map_or(value.len(), |at| name + at);
    (!is_other).then(|| value[..end].trim_end_matches('/'))
}

/// The words of a text that look like the paths of code: with a folder and an extension, and no pattern.
pub fn code_paths(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"/._-@+[]*{}<>:~$".contains(c));
    let words = words.map(|word| {
        word.trim_start_matches("**").trim_end_matches(['*', ':', '.']).trim_start_matches("./")
    });
    words.filter_map(|word| {
        let word = word.split_once(':').map_or(word, |(path, _)| path);
        // `/tool.plan` is a command.
        let extension = word.trim_start_matches('/').rsplit_once('/')?.1.rsplit_once('.')?.1;
        let is_code = extension != "md" && extension.starts_with(char::is_alphabetic);
        (is_code && !word.contains(['*', '{', '}', '<', '>', '~', '$']))
            .then(|| word.trim_start_matches('/'))
    })
}
