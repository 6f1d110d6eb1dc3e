//! Mends the commonest broken frontmatter: a sentence that needed quotes. A line whose meaning is
//! in doubt stays as it is.

use std::collections::HashSet;

use super::fields::{double_quoted, single_quoted};
use super::frontmatter::Frontmatter;
use super::yaml::Node;
use super::{Document, Span, Splice, apply_splices};
use super::{Line, Piece, markdown};

#[derive(Debug)]
pub struct Unquoted<'a> {
    pub key: &'a str,
    pub line: usize,
    pub splice: Splice,
}

/// The values to quote, if quoting them makes the whole block parse.
pub fn unquoted_values(document: &Document) -> Option<Vec<Unquoted<'_>>> {
    let Frontmatter::Malformed { block: Some(block), .. } = document.frontmatter() else {
        return None;
    };
    let source = document.source();
    let anchors: HashSet<_> = names_after('&', &source[block.clone()]).collect();
    let (mut values, mut meanings, mut key) = (Vec::new(), Vec::new(), None);
    for line in markdown::lines(source, block.start).take_while(|line| line.start < block.end) {
        let (written, is_item) =
            match (top_level(line), nested(line), line.piece().trim().strip("- ")) {
                (Some((name, rest)), ..) => {
                    key = Some(name);
                    (rest, false)
                }
                (None, Some(rest), _) => (rest, false),
                (None, None, Some(item)) => (item, true),
                (None, None, None) => continue,
            };
        // An alias does not parse without its anchor, and quotes would make it text.
        if names_after('*', written.text).any(|name| anchors.contains(name)) {
            continue;
        }
        let alone = if is_item { format!("\n- {}", written.text) } else { written.text.into() };
        if document.revised(format!("---\n{}:{alone}\n---\n", key?)).fields().is_some() {
            continue;
        }
        let Some((span, text, texts)) = mend(key?, written) else { continue };
        values.push(Unquoted { key: key?, line: line.number, splice: Splice::replace(span, text) });
        meanings.push((key?, texts));
    }
    let mended = document.revised(apply_splices(source, values.iter().map(|value| &value.splice))?);
    let Frontmatter::Parsed(fields) = mended.frontmatter() else { return None };
    let reads_as_meant = meanings.iter().all(|(key, texts)| {
        let read = fields.get(key).map(Node::scalars).unwrap_or_default();
        texts.iter().all(|text| read.iter().any(|scalar| *scalar.value == **text))
    });
    reads_as_meant.then_some(values)
}

/// What would be the names of anchors or aliases.
fn names_after(sign: char, text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "[]{},".contains(c));
    words.filter_map(move |word| word.strip_prefix(sign)).filter(|name| !name.is_empty())
}

/// The span to replace, its new text, and the values that this has to be read as.
fn mend(key: &str, written: Piece<'_>) -> Option<(Span, String, Vec<String>)> {
    let mut value = without_comment(written);
    // Two spaces set a comment off. After one, a sentence may go on.
    if value.text.contains(' ') && written.text[value.end() - written.start..].starts_with(" # ") {
        value = (key == "title").then(|| written.trim())?;
    }
    if let Some(items) = flow_items(value.text) {
        let needs_quotes = |item: &str| {
            value.text.starts_with("[@")
                || item.starts_with(['@', '%', '`'])
                || item.contains(['[', ']', '{', '}'])
        };
        let rendered: Vec<_> = items
            .iter()
            .map(|item| if needs_quotes(item) { quoted(item) } else { item.clone() })
            .collect();
        return Some((value.span(), format!("[{}]", rendered.join(", ")), items));
    }
    let text = meant(value.text)?;
    Some((value.span(), quoted(&text), vec![text]))
}

/// The items of a `[…]` without quotes, in which each comma stands between two of them.
fn flow_items(text: &str) -> Option<Vec<String>> {
    let inner =
        text.strip_prefix('[')?.strip_suffix(']').filter(|inner| !inner.contains(['"', '\'']))?;
    let is_balanced = |item: &str| {
        [('(', ')'), ('[', ']'), ('{', '}')].iter().all(|&(open, close)| {
            item.matches(open).count() == item.matches(close).count()
                && item.find(open) <= item.find(close)
        })
    };
    let items: Vec<_> = inner.split(',').map(|item| item.trim().to_owned()).collect();
    items.iter().all(|item| is_balanced(item) && !item.starts_with(['[', '{'])).then_some(items)
}

/// What follows the colon of an indented key, or of one that opens a list's item.
fn nested(line: Line<'_>) -> Option<Piece<'_>> {
    let text = line.piece().trim();
    let text = text.strip("- ").or((line.indent() > 0).then_some(text))?;
    let (key, rest) = text.split_once(':')?;
    let is_key = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '_' | '-');
    (!key.text.is_empty() && key.text.chars().all(is_key) && rest.text.starts_with(' '))
        .then_some(rest)
}

/// The key of a line that has one, and what follows its colon.
pub fn top_level(line: Line<'_>) -> Option<(&str, Piece<'_>)> {
    let (key, rest) = line.piece().split_once(':')?;
    let is_key = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let is_entry = rest.text.is_empty() || rest.text.starts_with([' ', '\t']);
    (!key.text.is_empty() && key.text.chars().all(is_key) && is_entry).then_some((key.text, rest))
}

/// `#12` and `# 3` belong to the sentence; `# why` is a comment.
pub fn without_comment(value: Piece<'_>) -> Piece<'_> {
    let mut signs = value.text.match_indices(" # ");
    let comment =
        signs.find(|(at, _)| !value.text[at + 3..].starts_with(|c: char| c.is_ascii_digit()));
    value.prefix(comment.map_or(value.text, |(at, _)| &value.text[..at])).trim()
}

pub fn quoted(text: &str) -> String {
    if text.contains(['"', '\\']) { single_quoted(text) } else { double_quoted(text) }
}

/// The text that a value which does not parse can only be meant as.
fn meant(text: &str) -> Option<String> {
    let mut chars = text.chars();
    let closer = match chars.next()? {
        '[' => ']',
        '{' => '}',
        quote @ ('"' | '\'') => quote,
        '|' | '>' | '&' | '!' => return None,
        _ => return Some(text.into()),
    };
    if let Some(inner) = inside_quotes(text) {
        return Some(inner);
    }
    let (_, after) = chars.as_str().split_once(closer)?;
    let goes_on_in_words =
        after.contains(char::is_alphabetic) && (after.starts_with(' ') || !after.ends_with(closer));
    goes_on_in_words.then(|| text.into())
}

/// The text of `'the user's desk'`, whose outer quotes are YAML's. Those of `'a' or 'b'` are not.
fn inside_quotes(text: &str) -> Option<String> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let inner = text[1..].strip_suffix(quote)?;
    let opens = |at: usize| inner[..at].ends_with([' ', '(']) && !inner[at + 1..].starts_with(' ');
    let mut places = inner.match_indices(quote).map(|(at, _)| at);
    if places.next().is_some_and(|first| !opens(first)) && places.next_back().is_some_and(opens) {
        return None;
    }
    if quote == '\'' {
        return Some(inner.replace("''", "'"));
    }
    // Where some backslashes are escapes, it is not known which.
    let escapes = if inner.contains('"') { "\"\\uxnt" } else { "\"\\" };
    let has_escape = inner
        .split('\\')
        .skip(1)
        .any(|after| after.is_empty() || after.starts_with(|c| escapes.contains(c)));
    (!has_escape).then(|| inner.to_owned())
}

#[cfg(test)]
mod tests {
    use super::super::Text;
    use super::*;

    fn mend(line: &str) -> Option<String> {
        let document = Document::new(Text::plain(format!("---\n{line}\nid: 1\n---\n")));
        let values = unquoted_values(&document)?;
        let mended = apply_splices(document.source(), values.iter().map(|value| &value.splice))?;
        mended.lines().nth(1).map(str::to_owned)
    }

    #[test]
    fn quotes_sentences() {
        for (line, mended) in [
            ("title: Fix: the thing", r#"title: "Fix: the thing""#),
            ("title: Fix: bug #12  # why", r#"title: "Fix: bug #12"  # why"#),
            ("title: [WIP] step # 3 [v2]", r#"title: "[WIP] step # 3 [v2]""#),
            ("title: 'the user's desk'", r#"title: "the user's desk""#),
            ("title: 'the users' desk isn''t'", r#"title: "the users' desk isn't""#),
            (r#"title: "Say "hi" twice""#, r#"title: 'Say "hi" twice'"#),
            ("title: 'a' or 'b'", r#"title: "'a' or 'b'""#),
            (r#"title: "Open C:\dir""#, r#"title: 'Open C:\dir'"#),
            ("labels: [@a, b]", r#"labels: ["@a", "b"]"#),
            ("title: Fix: the # sign", r#"title: "Fix: the # sign""#),
            ("tags: [errors, %w, a[0]]", r#"tags: [errors, "%w", "a[0]"]"#),
            ("title: `x` fails", r#"title: "`x` fails""#),
            (r#"title: "It's" C:\dir: $15"#, r#"title: '"It''s" C:\dir: $15'"#),
        ] {
            assert_eq!(mend(line).as_deref(), Some(mended));
        }
    }

    #[test]
    fn leaves_what_is_in_doubt() {
        for line in [
            "deps: [1, 2",
            "title: \"open",
            "title: a: b\n  more",
            "id: a: b",
            r#"title: "Caf\u00e9 "menu" page""#,
            "tags: [f(a, @b)]",
        ] {
            assert_eq!(mend(line), None, "{line}");
        }
    }
}
