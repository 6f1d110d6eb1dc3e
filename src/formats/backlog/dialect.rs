//! Frontmatter as Backlog.md parses it, which is not quite YAML.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::regex;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::yaml::Node;
use crate::syntax::{Document, Encoding, Line, Span, markdown, quoting};

/// The tool puts quotes around the values of these before it parses.
pub const PEOPLE: [&str; 2] = ["assignee", "reporter"];

/// Whether [`parse`] may read the document otherwise than YAML does.
pub fn may_differ(document: &Document) -> bool {
    match document.frontmatter() {
        Frontmatter::Absent => document.source().starts_with("---yaml"),
        Frontmatter::Parsed(fields) => document.source()[fields.block.clone()].contains("\n---"),
        Frontmatter::Malformed { .. } => true,
    }
}

pub fn parse(source: &str) -> Frontmatter {
    let mut lines = markdown::lines(source, 0).skip_while(|line| line.is_blank());
    let Some(open) = lines.next().filter(|line| matches!(line.text.trim_end(), "---" | "---yaml"))
    else {
        return Frontmatter::Absent;
    };
    let close = lines.find(|line| line.text.starts_with("---") || line.text.trim_end() == "...");
    let block = open.next..close.map_or(source.len(), |line| line.start);
    match Frontmatter::of_block(&masked(source, &block), block) {
        Frontmatter::Parsed(mut fields) => {
            for entry in &mut fields.entries {
                if let Node::Scalar(scalar) = &mut entry.value
                    && scalar.value.starts_with(MASK)
                    && scalar.value.len() == scalar.span.len()
                {
                    scalar.value = source.get(scalar.span.clone()).unwrap_or_default().into();
                }
            }
            Frontmatter::Parsed(fields)
        }
        _ if close.is_none() => Frontmatter::parse(source),
        malformed => malformed,
    }
}

const MASK: &str = "_";

/// The source with the names that only the tool accepts overwritten, which leaves every span where it is.
fn masked(source: &str, block: &Span) -> String {
    let mut masked = source[..block.end].to_owned();
    for line in markdown::lines(source, block.start).take_while(|line| line.start < block.end) {
        if let Some((span, text)) = mask(line) {
            masked.replace_range(span, &text);
        }
    }
    masked
}

fn mask(line: Line<'_>) -> Option<(Span, String)> {
    let (_, value) = quoting::top_level(line)
        .filter(|(key, _)| PEOPLE.iter().any(|own| own.eq_ignore_ascii_case(key)))?;
    let value = value.trim();
    let text = match value.text.chars().next()? {
        '[' => value.text.replace('@', MASK),
        '"' | '\'' | '-' | '>' | '|' => return None,
        _ => MASK.repeat(value.text.len()),
    };
    Some((value.span(), text))
}

/// What the tool makes of a value without quotes, where that is another text. It follows YAML 1.1.
pub fn retyped(text: &str) -> Option<String> {
    static OTHER: LazyLock<Regex> = LazyLock::new(|| {
        let number =
            r"[-+]?(0b[01_]+|0x[[:xdigit:]_]+|[1-9][0-9_]*(:[0-5]?[0-9])+|[1-9][0-9]*(_[0-9]+)+)";
        let date = r"[0-9]{4}-[0-9]{2}-[0-9]{2}([Tt ][0-9]{1,2}:[0-9]{2}:[0-9]{2}\S*)?";
        regex(&format!("^({number}|{date})$"))
    });
    let digits = text.trim_start_matches(['+', '-']);
    let read = if ["false", "False", "FALSE", "0"].contains(&text) {
        "nothing".into()
    } else if ["True", "TRUE"].contains(&text) {
        "true".into()
    } else if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    } else if digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit()) {
        i64::from_str_radix(text, 8).ok()?.to_string()
    } else if let Ok(number) = text.parse::<f64>() {
        number.to_string()
    } else {
        OTHER.is_match(text).then(|| "a number or a date".into())?
    };
    (read != text).then_some(read)
}

/// Of UTF-16, the tool reads only the little-endian form with its byte order mark.
pub fn is_garbled(document: &Document) -> bool {
    matches!(document.encoding(), Encoding::Utf16 { big_endian, bom } if big_endian || !bom)
}
