//! Ids in running text. Only a full id that stands alone is certain.

use super::{Form, Grammar};
use crate::model::ids::{self, Spelled};
use crate::model::numbering::{Certainty, Mention};
use crate::references::lists;
use crate::syntax::Piece;

/// Of a wider range, only the ends are listed.
const MAX_RANGE: u64 = 100;

/// For text outside the board, where nothing is rewritten and the weak forms are mostly code.
pub fn in_message(grammar: &impl Grammar, text: Piece<'_>) -> Vec<Mention> {
    let mut mentions = scan(grammar, text, false);
    for mention in &mut mentions {
        mention.id = grammar.resolve(&mention.id);
        mention.certainty = Certainty::Doubtful;
    }
    mentions
}

pub fn in_sentence(grammar: &impl Grammar, text: Piece<'_>) -> Vec<Mention> {
    scan(grammar, text, true)
}

fn scan(grammar: &impl Grammar, text: Piece<'_>, takes_weak: bool) -> Vec<Mention> {
    let mut mentions = Vec::new();
    if !text.text.bytes().any(|byte| byte.is_ascii_digit()) {
        return mentions;
    }
    let (mut is_in_address, mut range_end, mut previous) = (false, 0, ' ');
    let mut code_start = None;
    for (at, c) in text.text.char_indices() {
        let (before, rest) = text.text.split_at(at);
        is_in_address = match c {
            ' ' | '\t' | '\n' | ')' | '>' | '"' => false,
            _ => is_in_address || rest.starts_with("://"),
        };
        if c == '`' && previous != '`' {
            code_start = if code_start.is_some() { None } else { Some(at + 1) };
        }
        if std::mem::replace(&mut previous, c).is_alphanumeric() || !c.is_ascii_alphabetic() {
            continue;
        }
        let word = text.suffix(rest);
        let mut found = grammar.opening(word);
        found.retain(|(_, form)| takes_weak || *form != Form::Weak);
        for (spelled, form) in &found {
            let mention = |id, certainty| Mention::new(id, spelled.digits.span(), certainty);
            if let Some((first, last, end)) = range(grammar, spelled) {
                range_end = end;
                let from = if last - first > MAX_RANGE { last } else { first };
                let covered = (from..=last).filter_map(|number| grammar.parse(&number.to_string()));
                mentions.extend(covered.map(|id| mention(id, Certainty::Doubtful)));
            }
            // A code span is a command or a name, unless the id is all of it.
            let is_in_command =
                code_start.is_some_and(|start| start != at || !spelled.rest.text.starts_with('`'));
            let is_certain = *form == Form::Full
                && !is_in_command
                && !is_in_address
                && spelled.digits.start >= range_end
                && stands_alone(before, word, spelled);
            let certainty = if is_certain { Certainty::Certain } else { Certainty::Doubtful };
            mentions.push(mention(spelled.id.clone(), certainty));
        }
        if let Some((last, _)) = found.last() {
            mentions.extend(continuation(grammar, last.rest));
        }
    }
    mentions
}

/// Whether the id is a word of its own: no part of a name, a path or a quantity.
fn stands_alone(before: &str, word: Piece<'_>, spelled: &Spelled<'_>) -> bool {
    let (lead, after) = (&word.text[..spelled.digits.start - word.start], spelled.rest.text);
    let is_joined = |signs: &[char]| {
        before.strip_suffix(signs).is_some_and(|rest| rest.ends_with(char::is_alphanumeric))
    };
    let goes_on = after
        .strip_prefix(['-', '–', '/', '\\', '_', '.', '@'])
        .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let is_in_name = before.ends_with(['/', '\\', '=', '?', '&', '$'])
        || is_joined(&['-', '.', '_', '#', ':', '@'])
        || lead.ends_with(|c: char| c.is_lowercase() || c == '_')
        || goes_on;
    let next_word = after.strip_prefix(" - ").and_then(|rest| rest.split(' ').next());
    let is_file = next_word.is_some_and(|name| name.contains(".md"));
    // `task 5` may be a step, a count or another project's. `Task 005` and `Blocked by: 5` are not.
    let is_labelled = lead.contains(':') && !before.contains(char::is_alphanumeric);
    let is_loose =
        lead.ends_with([' ', '#', '[']) && !spelled.digits.text.starts_with('0') && !is_labelled;
    let is_label_of_link = after.starts_with("](http") || after.starts_with("][");
    !(is_in_name || is_file || is_loose || is_label_of_link || after.starts_with('%'))
}

/// The first and last number of the range that this id opens, and where its text ends.
fn range(grammar: &impl Grammar, spelled: &Spelled<'_>) -> Option<(u64, u64, usize)> {
    let first = ids::number(&spelled.id)?;
    // `Tasks 7-8` is a range, unless there is such a subtask.
    if let Some((_, last)) = spelled.digits.text.split_once(['-', '.'])
        && !grammar.collection().knows(&grammar.resolve(&spelled.id))
    {
        return Some((first, ids::leading_number(last)?.max(first), spelled.digits.end()));
    }
    let rest = lists::after_range_sign(spelled.rest)?;
    let digits = match grammar.opening(rest).first() {
        Some((last, _)) => last.digits,
        // In `task-5 - 12 tests`, a title follows.
        None if spelled.rest.text.starts_with(" - ") => return None,
        None => rest.prefix(ids::word(rest.text).0),
    };
    let last = ids::leading_number(digits.text).filter(|last| *last >= first)?;
    Some((first, last, digits.end()))
}

/// The bare numbers in `Task 4 or 3`, which may be ids too.
fn continuation(grammar: &impl Grammar, mut rest: Piece<'_>) -> Vec<Mention> {
    let mut mentions = Vec::new();
    while let Some(next) = lists::after_separator(rest) {
        let next = next.skip(&['#']);
        let (digits, after) = ids::word(next.text);
        let id = ids::unpadded(digits).and_then(|digits| grammar.parse(digits));
        let Some(id) = id else { break };
        mentions.push(Mention::new(id, next.prefix(digits).span(), Certainty::Doubtful));
        rest = next.suffix(after);
    }
    mentions
}
