//! Small pieces of English, and the escaping that keeps a board's text inert.

use std::borrow::Cow;
use std::fmt::Display;

/// `1 file`, `2 files`, `2 patches`.
pub fn count(n: usize, noun: &str) -> String {
    match n {
        1 => format!("1 {noun}"),
        _ if noun.ends_with("ch") || noun.ends_with('x') => format!("{n} {noun}es"),
        _ => format!("{n} {noun}s"),
    }
}

/// `a, b, c`
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `a, b, c, d, e and 7 more`
pub fn some(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let first = list(items.by_ref().take(5));
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// Up to three of `known` that a mistyped word may have meant, the nearest first.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Vec<&'a str> {
    let word = String::from_iter(word.to_lowercase().chars().take(100));
    let likeness =
        |other: &&str| similar::TextDiff::from_chars(&word, other.to_lowercase()).ratio();
    let mut ranked = Vec::from_iter(known.iter().map(|other| (likeness(other), *other)));
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked.into_iter().take(3).map(|(_, word)| word).collect()
}

/// A value from a file, in backticks and cut to a length that a message can carry.
pub fn quote(value: &str) -> String {
    // One of its own would end the quotation.
    let value = value.replace('`', "'");
    match value.char_indices().nth(60) {
        Some((cut, _)) => format!("`{}…`", &value[..cut]),
        None => format!("`{value}`"),
    }
}

/// Spells out whatever could move a cursor, start a line or reorder text.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    Cow::Owned(escaped)
}

/// As one word of a shell command.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:=@+,".contains(c);
    if text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''")).into()
    }
}

/// Lower case without spaces and punctuation, for comparing names. `C++` and `C#` stay apart.
pub fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    let mut is_in_word = false;
    for c in name.chars() {
        is_in_word = c.is_alphanumeric() || (is_in_word && matches!(c, '+' | '#'));
        if is_in_word && c.is_ascii() {
            folded.push(c.to_ascii_lowercase());
        } else if is_in_word {
            folded.extend(c.to_lowercase());
        }
    }
    folded
}

/// The words of a text, in lower case.
pub fn words(text: &str) -> std::collections::HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}
