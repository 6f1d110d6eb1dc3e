//! A feature's `tasks.md`: its checklist, and the dependencies that its prose states.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::entries::{self, Definition, Opening};
use super::ids::{LocalId, Series, Written};
use crate::base::regex;
use crate::model::ItemId;
use crate::references::lists::{self, Found, Run};
use crate::syntax::{Checkbox, Document, Line, Piece, Role};

#[derive(Default)]
pub struct Tasks {
    pub entries: Vec<Definition>,
    pub dependencies: Vec<Dependency>,
    /// The first line that has a task as a heading, a table's row or indented code, which is not read.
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
        let mut entries = entries::read(document, opening);
        if entries.is_empty() {
            entries = entries::read(document, dotted_opening);
        }
        let unread = unread(document, &entries);
        Self { dependencies: dependencies(document, &entries), entries, unread }
    }

    /// The entry whose lines hold this offset.
    pub fn entry_at(&self, offset: usize) -> Option<&Definition> {
        entry_at(&self.entries, offset)
    }
}

fn entry_at(entries: &[Definition], offset: usize) -> Option<&Definition> {
    let after = entries.partition_point(|entry| entry.written.span.start <= offset);
    entries.get(after.checked_sub(1)?).filter(|entry| offset < entry.text.end)
}

fn opening(line: Line<'_>) -> Option<Opening<'_>> {
    let (checkbox, text) = Checkbox::of(line)?;
    let text = text.strip("[P]").unwrap_or(text).past_ornaments().skip(&['~', '*', '[', '`']);
    let written = Written::opening(text).filter(|written| written.id.series == Series::Task)?;
    let rest = text.from(written.span.end).skip(&['*', ']', '`', '~', '_']);
    (!names_several(rest)).then(|| (Some(checkbox), written, rest.skip(&[':', '.']).trim()))
}

/// `1.2` or `Task 1.2`, as OpenSpec and customised templates write them.
fn dotted_opening(line: Line<'_>) -> Option<Opening<'_>> {
    let (checkbox, text) = Checkbox::of(line)?;
    let written = Written::dotted(text.past_ornaments())?;
    let rest = text.from(written.span.end).skip(&['*', ']', '`', '_']);
    Some((Some(checkbox), written, rest.skip(&[':', '.']).trim()))
}

fn unread(document: &Document, entries: &[Definition]) -> Option<usize> {
    let known = LazyCell::new(|| {
        entries.iter().map(|entry| entry.written.id.base()).collect::<HashSet<_>>()
    });
    let mut lines = document.prose().filter(|line| line.heading().is_some() || line.is_in_table());
    let line = lines.find(|line| {
        let text = line.piece().skip(&[' ', '#', '|', '-', '*', '[', ']', 'x', 'X', '`']);
        Written::opening(text)
            .is_some_and(|one| one.id.series == Series::Task && !known.contains(&one.id.base()))
    });
    let is_task = |line: &Line<'_>| {
        let Some((mark, text)) = line.text.split_once("] ") else { return false };
        mark.trim_start().starts_with("- [")
            && Written::opening(line.piece().suffix(text)).is_some()
    };
    let indented =
        || document.lines().filter(|line| matches!(line.role, Role::IndentedCode)).find(is_task);
    line.or_else(indented).map(|line| line.number)
}

/// Whether another id follows, as in `T001-T005` or `T001, T002`.
fn names_several(rest: Piece<'_>) -> bool {
    let is_task = |text| Written::opening(text).is_some_and(|next| next.id.series == Series::Task);
    let Some(next) = lists::after_range_sign(rest).or_else(|| lists::after_separator(rest)) else {
        return false;
    };
    let is_joined = matches!(rest.until(next.start).text, "-" | "–" | "/");
    is_task(next) || (is_joined && next.text.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether the text names a feature by its number, so that its ids may be that feature's.
pub fn names_feature(text: &str) -> bool {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i-u)\b(?:spec|feature)s?[ #-]{0,3}[0-9]{2,}|(?:^|[ (\[`*/])(?:0[0-9]{2}\b|[0-9]{3,}(?:'s|[ /:-](?:FR|SC|T)-?[0-9]))",
        )
    });
    NUMBER.is_match(text)
}

fn dependencies(document: &Document, entries: &[Definition]) -> Vec<Dependency> {
    static PHRASE: LazyLock<Regex> = LazyLock::new(|| {
        let space = r"(?:\s|(?u:\xA0))";
        regex(&format!(
            r"(?i-u)depend(?:s|ent|ing)?(?:{space}+up)?{space}*(?:on)?(?:[*:]|{space})+(?:tasks?{space}+)?[*\[\\]*T-?[0-9]"
        ))
    });
    let mut found = Vec::new();
    if !PHRASE.is_match(document.source()) {
        return found;
    }
    for paragraph in document.paragraphs().filter(|line| PHRASE.is_match(line.text)) {
        for part in paragraph.plain_parts() {
            for hit in PHRASE.find_iter(part.text) {
                let start = part.start + hit.start();
                let first = start + hit.as_str().rfind('T').unwrap_or_default();
                let (mut runs, rest) = lists::list(part.from(first), task_in_list);
                // In `T2 depends on T1, T3 depends on T2`, T3 opens the next statement.
                if runs.len() > 1 && rest.text.starts_with("depend") {
                    runs.pop();
                }
                let remark = paragraph.piece().from(rest.start).text.split([')', ';', '\n']).next();
                let before = paragraph.piece().until(start);
                if is_denied(before.text) || remark.is_some_and(names_feature) {
                    continue;
                }
                // Outside a task's own text, each line of a paragraph may be about another task.
                let line = before.suffix(before.text.rsplit('\n').next().unwrap_or_default());
                let waiting = subject(line, entry_at(entries, start));
                let dependency = |target: Written, range_start| Dependency {
                    waiting: waiting.clone(),
                    line: paragraph.number_at(target.span.start),
                    target,
                    range_start,
                };
                for Run { first, last } in runs {
                    let range_start = Some(first.id.number);
                    found.push(dependency(first, None));
                    found.extend(last.map(|last| dependency(last, range_start)));
                }
            }
        }
    }
    found
}

/// Each task, and each range of them, that the text names.
pub fn runs_in(text: Piece<'_>) -> Vec<Run<Written>> {
    let (mut runs, mut end) = (Vec::new(), text.start);
    for written in Written::all_in(text) {
        if written.span.start >= end
            && let Some(first) = task_in_list(text.from(written.span.start))
        {
            let last = lists::range_end(&first, task_in_list).map(|last| last.value);
            end = last.as_ref().unwrap_or(&first.value).span.end;
            runs.push(Run { first: first.value, last });
        }
    }
    runs
}

fn task_in_list(text: Piece<'_>) -> Option<Found<'_, Written>> {
    let value = Written::opening(text).filter(|written| written.id.series == Series::Task)?;
    let (order, rest) = (ItemId::new(&value.id.to_string()), text.from(value.span.end));
    Some(Found { value, order, is_bare: false, rest })
}

fn is_denied(before: &str) -> bool {
    let mut words = before.split_whitespace().rev().take(2);
    before.ends_with(char::is_alphabetic)
        || words.any(|word| matches!(word, "not" | "no" | "No") || word.ends_with("n't"))
}

/// The task that is said to wait: the one named just before, or else the one that the line is about.
fn subject(before: Piece<'_>, entry: Option<&Definition>) -> Option<LocalId> {
    let mut named = Written::all_in(before).filter(|one| one.id.series == Series::Task);
    let is_adjacent =
        |one: &Written| !before.from(one.span.end).text.contains(char::is_alphanumeric);
    let opens = |one: &Written| !before.until(one.span.start).text.contains(char::is_alphabetic);
    let first = named.next();
    match (named.last(), first, entry) {
        (Some(last), ..) if is_adjacent(&last) => Some(last.id),
        (_, _, Some(entry)) => Some(entry.written.id.clone()),
        (None, Some(only), None) if is_adjacent(&only) || opens(&only) => Some(only.id),
        _ => None,
    }
}
