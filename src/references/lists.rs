//! Ranges and lists of ids in running text, such as `T001, T003-T005 and T009`.
//!
//! A format supplies the reader of one id.

use crate::model::ItemId;
use crate::syntax::Piece;

/// The longest first, since some begin with others.
const RANGE_SIGNS: [&str; 10] = ["...", "..", "…", "-", "–", "—", "~", "to ", "through ", "thru "];
const JOINING_WORDS: [&str; 2] = ["and ", "or "];
/// Emphasis, code and link marks around an id.
const MARKS: [char; 5] = [' ', '*', '`', '[', ']'];

const MAX_REMARK: usize = 1000;

/// An id that opens some text.
pub struct Found<'a, T> {
    pub value: T,
    /// By which the ends of a range are compared.
    pub order: ItemId,
    /// Whether it is only a number, which may count something else.
    pub is_bare: bool,
    pub rest: Piece<'a>,
}

/// One id, or a range.
pub struct Run<T> {
    pub first: T,
    pub last: Option<T>,
}

/// What follows the sign of a range, if the text opens with one.
pub fn after_range_sign(text: Piece<'_>) -> Option<Piece<'_>> {
    let text = text.skip(&MARKS);
    Some(RANGE_SIGNS.iter().find_map(|sign| text.strip(sign))?.skip(&MARKS))
}

/// What follows a comma, an `and` or their like, if the text opens with one.
pub fn after_separator(text: Piece<'_>) -> Option<Piece<'_>> {
    let text = text.skip(&MARKS);
    let rest = text.skip(&[',', ';', '+', '&', '/']).skip(&MARKS);
    let rest = JOINING_WORDS.iter().find_map(|word| rest.strip(word)).unwrap_or(rest);
    (rest.start > text.start).then(|| rest.skip(&MARKS))
}

/// The id that ends the range which `first` opens.
pub fn range_end<'a, T>(
    first: &Found<'a, T>,
    read: impl Fn(Piece<'a>) -> Option<Found<'a, T>>,
) -> Option<Found<'a, T>> {
    read(after_range_sign(first.rest)?).filter(|last| last.order > first.order)
}

/// The list that opens the text, and what follows it.
pub fn list<'a, T>(
    mut text: Piece<'a>,
    read: impl Fn(Piece<'a>) -> Option<Found<'a, T>>,
) -> (Vec<Run<T>>, Piece<'a>) {
    let (mut runs, mut may_be_prose) = (Vec::new(), false);
    while let Some(first) = read(text) {
        let last = range_end(&first, &read);
        let rest = last.as_ref().map_or(first.rest, |last| last.rest).skip(&MARKS);
        // As in `Phase 1, 3 more things`, `Phase 1, 10% rollout` and `T001; T002 can start now`.
        let opens_clause = rest.text.starts_with(|c: char| c.is_alphabetic() || "-%".contains(c))
            && after_separator(rest).is_none();
        if opens_clause && !runs.is_empty() && (first.is_bare || may_be_prose) {
            break;
        }
        let end = last.as_ref().map_or(first.rest, |last| last.rest).start;
        runs.push(Run { first: first.value, last: last.map(|last| last.value) });

        let remark = rest
            .strip("(")
            .and_then(|inner| inner.text.bytes().take(MAX_REMARK).position(|byte| byte == b')'));
        let rest = remark.map_or(rest, |length| rest.from(rest.start + length + 2).skip(&MARKS));
        may_be_prose = rest.text.starts_with(';');
        match after_separator(rest) {
            Some(next) => text = next,
            // Full ids may stand side by side, but the next line may open with one for its own reasons.
            None if !text.until(rest.start).from(end).text.contains(['\n', '\r', '('])
                && read(rest).is_some_and(|next| !next.is_bare) =>
            {
                text = rest;
            }
            None => return (runs, rest),
        }
    }
    (runs, text)
}
