//! Finds the sections, commands and specs in a task as people type it.

use std::collections::BTreeSet;

use crate::base::words::fold;
use crate::syntax::{Document, Line, Role, Text, wording};

pub fn is_none(text: &str) -> bool {
    ["", "none", "tbd", "na"].contains(&&*fold(text))
}

/// Pasted text has no-break spaces where its author typed spaces.
pub fn as_typed(text: &str) -> Document {
    Document::new(Text::plain(text.replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ")))
}

pub fn forbids(text: &str) -> bool {
    wording::is_ruled_out(text, "")
        || ["readonly", "unchanged", "untouched", "forbidden", "offlimits", "outofscope"]
            .iter()
            .any(|word| fold(text).contains(word))
}

/// `Do not touch:`, after which the section lists what is not allowed.
pub fn opens_prohibitions(line: Line<'_>) -> bool {
    line.text.trim_end_matches(['*', ' ']).ends_with(':') && forbids(line.text)
}

/// Whether the words outside a text's code may say that something is not to be run.
fn may_ban(text: &str) -> bool {
    let prose = text.split('`').step_by(2).collect::<Vec<_>>().join(" ");
    let words: Vec<_> =
        prose.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is = |list, at: usize| words.get(at).is_some_and(|word| wording::is_in(list, word));
    let negates_running = |at: usize| {
        let verb = at + 1 + usize::from(is("be ever", at + 1));
        is("not t dont never avoid", at)
            && (is("run running execute executed executing invoke", verb)
                || (is("use", verb) && verb + 1 == words.len()))
    };
    let skips = is("skip skipped avoid", 0)
        && (prose.contains(':') || words.len() == 1 || is("this these it if for", 1));
    skips || (0..words.len()).any(|at| negates_running(at) || is("forbidden prohibited", at))
}

/// The lines of a Verification section that may be run, and those that the task may forbid.
pub fn split_banned<'a>(lines: &[Line<'a>]) -> (Vec<Line<'a>>, Vec<Line<'a>>) {
    let (mut permitted, mut banned) = (Vec::new(), Vec::new());
    let (mut in_banned_list, mut in_banned_bullet) = (false, false);
    for (n, &line) in lines.iter().enumerate() {
        if !line.is_fenced() {
            let (text, is_item) = (line.text.trim(), line.list_item().is_some());
            let bans = may_ban(text);
            let is_label = line.heading().is_some()
                || text.trim_end_matches(['*', ' ']).ends_with(':')
                || (text.starts_with("**") && text.ends_with("**"));
            let points_on = !text.contains('`')
                && ["following", "these", "below"].iter().any(|word| text.contains(word));
            let has_children = lines.get(n + 1).is_some_and(|next| next.indent() > line.indent());
            if (is_label && !is_item)
                || (bans && (is_label || points_on) && !(is_item && has_children))
            {
                in_banned_list = bans;
            }
            in_banned_bullet = bans || (in_banned_bullet && line.indent() > 0);
        } else if line.indent() == 0 && matches!(line.role, Role::Fence) {
            in_banned_bullet = false;
        }
        if in_banned_list || in_banned_bullet { banned.push(line) } else { permitted.push(line) }
    }
    (permitted, banned)
}

/// The lines under each heading with this folded title, which a remark in brackets may follow.
pub fn sections<'a>(task: &'a Document, title: &str, has_subsections: bool) -> Vec<Vec<Line<'a>>> {
    let (mut sections, mut open) = (Vec::new(), None);
    for line in task.lines() {
        if let Some((depth, text)) = line.heading()
            && open.is_none_or(|outer| depth <= outer || !has_subsections)
        {
            let is_wanted = text.text.split('(').next().is_some_and(|name| fold(name) == title);
            open = is_wanted.then_some(depth);
            sections.extend(open.map(|_| Vec::new()));
        } else if let (Some(_), Some(section)) = (open, sections.last_mut()) {
            section.push(line);
        }
    }
    sections
}

/// The code spans that open a text, with nothing but commas and "and" between them.
pub fn leading_code(mut text: &str) -> Vec<&str> {
    let mut spans = Vec::new();
    while let Some((span, rest)) = text
        .strip_prefix('`')
        .and_then(|rest| rest.split_once('`'))
        .filter(|(span, _)| !span.is_empty())
    {
        spans.push(span);
        text = rest
            .trim_start_matches([',', ' '])
            .trim_start_matches("and ")
            .trim_start_matches("then ");
    }
    spans
}

/// Each line of a fence, and the code span that opens a bullet. Prose is a command only to be compared, never run.
pub fn commands(lines: &[Line<'_>], takes_prose: bool) -> Vec<String> {
    let (mut found, mut goes_on) = (Vec::<String>::new(), false);
    for &line in lines {
        let (text, item) = (line.text.trim(), line.list_item().map(|item| item.text));
        if matches!(line.role, Role::FencedCode) && !text.is_empty() && !text.starts_with('#') {
            match found.last_mut().filter(|_| goes_on) {
                Some(last) => *last = format!("{} {text}", last.trim_end_matches(['\\', ' '])),
                None => found.push(text.trim_start_matches("$ ").into()),
            }
            goes_on = text.ends_with('\\');
        } else if !line.is_fenced() && !matches!(line.role, Role::Comment) {
            let quoted = leading_code(item.unwrap_or(text)).first().copied();
            let other = if takes_prose { item } else { item.and_then(after_label) };
            found.extend(quoted.or(other).map(Into::into));
        }
    }
    found
}

/// The command in ``Run `npm test` `` and ``Unit: `npm test` ``, and none in any other sentence.
fn after_label(item: &str) -> Option<&str> {
    let (label, rest) = item.split_once('`')?;
    let is_label = (fold(label) == "run" || label.trim_end_matches(['*', ' ']).ends_with(':'))
        && !forbids(label);
    Some(rest.split_once('`')?.0).filter(|_| is_label)
}

pub fn specs(text: &str) -> BTreeSet<String> {
    let is_spec =
        |word: &&str| word.strip_prefix('S').is_some_and(|number| number.parse::<u16>().is_ok());
    // Amazon's S3 is no spec.
    text.replace("AWS S3", "")
        .replace("Amazon S3", "")
        .replace("S3 bucket", "")
        .split(|c: char| !c.is_alphanumeric())
        .filter(is_spec)
        .map(Into::into)
        .collect()
}
