//! Sets frontmatter values by splicing, and proves that nothing else changed.
//!
//! It never re-serialises: a value that cannot be edited in place is an error.

use super::frontmatter::{Fields, Frontmatter};
use super::yaml::{KeyValue, Node, Style};
use super::{Document, Span, Splice, apply_splices, markdown};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    /// A string, quoted wherever YAML would read it as something else.
    Text(String),
    /// A number or date that the program formatted.
    Literal(String),
    Null,
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// Keeps the quotes that the old value had.
    fn render(&self, style: Style) -> String {
        match (self, style) {
            (Self::Null, _) => "null".into(),
            (Self::Text(text) | Self::Literal(text), Style::SingleQuoted)
                if !text.contains(needs_escape) =>
            {
                single_quoted(text)
            }
            (Self::Literal(text), Style::Plain) => text.clone(),
            (Self::Text(text), Style::Plain) if is_plain_string(text) => text.clone(),
            (Self::Text(text) | Self::Literal(text), _) => double_quoted(text),
        }
    }

    fn is_held_by(&self, node: &Node) -> bool {
        match (self, node) {
            (Self::Null, Node::Scalar(scalar)) => scalar.is_null(),
            (Self::Text(text) | Self::Literal(text), Node::Scalar(scalar)) => {
                **text == *scalar.value
            }
            _ => false,
        }
    }
}

/// As it is written after a new key.
impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.render(Style::Plain))
    }
}

/// Splices that change the values under `keys` and no others.
#[derive(Debug)]
pub struct FieldEdit {
    pub splices: Vec<Splice>,
    pub keys: Vec<String>,
}

/// Replaces each key's value, or appends the key to the block.
pub fn set(document: &Document, values: &[(&str, Value)]) -> Result<FieldEdit, String> {
    let fields = document.fields().ok_or("its frontmatter cannot be read")?;
    let mut edit = FieldEdit { splices: Vec::new(), keys: Vec::new() };
    for (key, value) in values {
        let (key, splice) = match fields.entry(key) {
            Some(entry) => (&*entry.key, replace(document.source(), entry, value)?),
            None => {
                let line = format!("{}: {value}", Value::text(*key));
                (*key, append_line(document, fields, &line))
            }
        };
        edit.splices.push(splice);
        edit.keys.push(key.to_owned());
    }
    let edited =
        document.revised(apply_splices(document.source(), &edit.splices).unwrap_or_default());
    let reread = edited.frontmatter();
    let holds_values = matches!(reread, Frontmatter::Parsed(fields) if values
        .iter()
        .all(|(key, value)| fields.get(key).is_some_and(|node| value.is_held_by(node))));
    if holds_values && document.frontmatter().survives_in(reread, &edit.keys) {
        Ok(edit)
    } else {
        Err("the edit would change another value".into())
    }
}

/// A new last line of the block, indented like its keys.
pub fn append_line(document: &Document, fields: &Fields, line: &str) -> Splice {
    let source = document.source();
    let indent = fields.entries.first().map_or("", |first| {
        let before = source.get(..first.key_span.start).unwrap_or_default();
        &before[before.trim_end_matches(' ').len()..]
    });
    let line_end = document.line_end_at(fields.block.end.saturating_sub(1));
    Splice::insert(fields.block.end, format!("{indent}{line}{line_end}"))
}

pub fn replace(source: &str, entry: &KeyValue, value: &Value) -> Result<Splice, String> {
    let in_place = match &entry.value {
        Node::Scalar(scalar) if scalar.style == Style::Fixed => None,
        Node::Scalar(scalar) if !scalar.span.is_empty() => {
            Some(Splice::replace(scalar.span.clone(), value.render(scalar.style)))
        }
        Node::Scalar(_) => after_colon(source, entry)
            .map(|rest| Splice::insert(rest.start, format!(" {}", value.render(Style::Plain)))),
        // An unquoted `{placeholder}` reads as a map.
        Node::Map(_) => flow_map(source, entry)
            .map(|map| Splice::replace(map.span(), value.render(Style::Plain))),
        Node::List(_) | Node::Alias => None,
    };
    in_place
        .ok_or_else(|| format!("`{}` is not a simple value that can be edited in place", entry.key))
}

/// A key's line and the lines that hold its value, without the last line end.
pub fn extent(source: &str, entry: &KeyValue) -> Span {
    let start =
        source.get(..entry.key_span.start).unwrap_or_default().rfind('\n').map_or(0, |at| at + 1);
    let (indent, mut lines) = (
        entry.key_span.start - start,
        markdown::lines(source, start).filter(|line| !line.is_blank()),
    );
    let first = lines.next();
    let belongs = |line: &crate::syntax::Line<'_>| {
        line.indent() > indent
            || (line.indent() == indent
                && (line.list_item().is_some() || line.text.trim_start().starts_with([']', '}'])))
    };
    start..lines.take_while(belongs).last().or(first).map_or(start, super::Line::end)
}

/// The rest of the key's line.
pub fn after_colon<'a>(source: &'a str, entry: &KeyValue) -> Option<crate::syntax::Piece<'a>> {
    let text = source.get(entry.key_span.end..)?.split(['\n', '\r']).next()?;
    crate::syntax::Piece { text, start: entry.key_span.end }.skip(&[' ']).strip(":")
}

/// The text of a one-line `{…}` value.
pub fn flow_map<'a>(source: &'a str, entry: &KeyValue) -> Option<crate::syntax::Piece<'a>> {
    let rest = after_colon(source, entry)?.trim();
    let end = rest.text.find('}')?;
    if !rest.text.starts_with('{') {
        return None;
    }
    Some(rest.prefix(&rest.text[..=end]))
}

fn is_plain_string(text: &str) -> bool {
    const OTHER_TYPES: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_' | '.' | '/'))
        && !OTHER_TYPES.iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

pub fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if needs_escape(c) => quoted.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
