//! A feature's `tasks.md`: its checklist, and the dependencies that its prose states.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::entries::{self, Entry, Opening};
use super::ids::{LocalId, Series, Written};
use crate::syntax::Checkbox;
use crate::syntax::Document;
use crate::syntax::markdown::{Line, Piece};

#[derive(Default)]
pub struct Tasks {
    pub entries: Vec<Entry>,
    pub dependencies: Vec<Dependency>,
    /// The first line that has a task as a heading or a table's row, which is not read.
    pub unread: Option<usize>,
}

pub struct Dependency {
    /// `None` where a phase or a story waits.
    pub waiting: Option<LocalId>,
    pub target: Written,
    /// Where the target ends a range, the number that starts it.
    pub range_start: Option<u32>,
    pub line: usize,
}

impl Tasks {
    pub fn read(document: &Document) -> Self {
        let entries = entries::read(document, opening);
        let unread = unread(document, &entries);
        Self { dependencies: dependencies(document, &entries), entries, unread }
    }

    /// The entry whose lines hold this offset.
    pub fn entry_at(&self, offset: usize) -> Option<&Entry> {
        entry_at(&self.entries, offset)
    }
}

fn entry_at(entries: &[Entry], offset: usize) -> Option<&Entry> {
    let after = entries.partition_point(|entry| entry.written.span.start <= offset);
    entries.get(after.checked_sub(1)?).filter(|entry| offset < entry.text.end)
}

fn opening(line: Line<'_>) -> Option<Opening<'_>> {
    let (checkbox, text) = Checkbox::of(line)?;
    let text = text.strip("[P]").map_or(text, Piece::trim).skip(&['*', '[', '`', '~', '_']);
    let written = Written::opening(text).filter(|written| written.id.series == Series::Task)?;
    let rest = text.suffix(&text.text[written.span.len()..]).skip(&['*', ']', '`', '~', '_']);
    (!names_several(rest)).then(|| (Some(checkbox), written, rest.skip(&[':', '.']).trim()))
}

fn unread(document: &Document, entries: &[Entry]) -> Option<usize> {
    let known = LazyCell::new(|| {
        entries.iter().map(|entry| entry.written.id.base()).collect::<HashSet<_>>()
    });
    let mut lines = document.prose().filter(|line| line.text.starts_with(['#', '|']));
    let line = lines.find(|line| {
        let text = line.piece().skip(&[' ', '#', '|', '-', '*', '[', ']', 'x', 'X', '`']);
        Written::opening(text)
            .is_some_and(|one| one.id.series == Series::Task && !known.contains(&one.id.base()))
    });
    line.map(|line| line.number)
}

/// Whether another id follows, as in `T001-T005` or `T001, T002`.
fn names_several(rest: Piece<'_>) -> bool {
    let next = rest.skip(&[' ', '-', '–', '—', '/', ',', '+', '&', '.', '~']);
    let between = &rest.text[..next.start - rest.start];
    let is_range =
        matches!(between, "-" | "–" | "/") && next.text.starts_with(|c: char| c.is_ascii_digit());
    is_range
        || (!between.trim().is_empty()
            && Written::opening(next).is_some_and(|next| next.id.series == Series::Task))
}

/// Whether the text names a feature by its number, so that its ids may be that feature's.
pub fn names_feature(text: &str) -> bool {
    static NUMBER: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\b(?:spec|feature)s?[ #-]{0,3}[0-9]{2,}|(?:^|[ (\[`*/])(?:0[0-9]{2}\b|[0-9]{3,}(?:'s|[ /:-](?:FR|SC|T)-?[0-9]))").ok()
    });
    NUMBER.as_ref().is_some_and(|number| number.is_match(text))
}

fn dependencies(document: &Document, entries: &[Entry]) -> Vec<Dependency> {
    static PHRASE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?i-u)depend(?:s|ent|ing)?(?: up)? ?(?:on)?[*: ]+(?:tasks? )?[*\[]*T-?[0-9]")
            .ok()
    });
    let (source, mut found) = (document.source(), Vec::new());
    let Some(phrase) = PHRASE.as_ref().filter(|phrase| phrase.is_match(source)) else {
        return found;
    };
    for line in document.prose().filter(|line| phrase.is_match(line.text)) {
        for part in line.plain_parts() {
            for hit in phrase.find_iter(part.text) {
                let before = &line.text[..part.start + hit.start() - line.start];
                let first = hit.start() + hit.as_str().rfind('T').unwrap_or_default();
                let targets = list(part.suffix(&part.text[first..]));
                let Some((last, _)) = targets.last() else { continue };
                if is_denied(before)
                    || names_feature(
                        source[last.span.end..line.end()]
                            .split([')', ';'])
                            .next()
                            .unwrap_or_default(),
                    )
                {
                    continue;
                }
                let waiting = subject(line, before, entry_at(entries, part.start + hit.start()));
                for (target, range_start) in targets {
                    found.push(Dependency {
                        waiting: waiting.clone(),
                        target,
                        range_start,
                        line: line.number,
                    });
                }
            }
        }
    }
    found
}

fn is_denied(before: &str) -> bool {
    let mut words = before.split_whitespace().rev().take(2);
    before.ends_with(char::is_alphabetic)
        || words.any(|word| matches!(word, "not" | "no" | "No") || word.ends_with("n't"))
}

/// The task that is said to wait: the one named just before, or else the one that the line is about.
fn subject(line: Line<'_>, before: &str, entry: Option<&Entry>) -> Option<LocalId> {
    let mut named =
        Written::all_in(line.piece().prefix(before)).filter(|one| one.id.series == Series::Task);
    let is_adjacent =
        |one: &Written| !before[one.span.end - line.start..].contains(char::is_alphanumeric);
    let opens =
        |one: &Written| !before[..one.span.start - line.start].contains(char::is_alphabetic);
    let first = named.next();
    match (named.last(), first, entry) {
        (Some(last), ..) if is_adjacent(&last) => Some(last.id),
        (_, _, Some(entry)) => Some(entry.written.id.clone()),
        (None, Some(only), None) if is_adjacent(&only) || opens(&only) => Some(only.id),
        _ => None,
    }
}

/// The ids of a list such as `T001, T003-T005 and T009`, each with the start of the range that it ends.
fn list(mut text: Piece<'_>) -> Vec<(Written, Option<u32>)> {
    let (mut ids, mut range_start) = (Vec::new(), None);
    while let Some(written) = Written::opening(text) {
        let rest = text.suffix(&text.text[written.span.len()..]);
        text = rest.skip(&[' ', ',', '*', '[', ']', '+', '&', '/', '-', '–', '.']);
        let between = rest.text[..text.start - rest.start].trim();
        let number = written.id.number;
        ids.push((written, range_start.take()));
        if between.contains('.') && between != ".." {
            break;
        }
        range_start = matches!(between, "-" | "–" | "..").then_some(number);
        text = text.strip("and ").unwrap_or(text);
    }
    ids.retain(|(written, _)| written.id.series == Series::Task);
    ids
}
