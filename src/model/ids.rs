//! Ids made of a prefix and numbers, without leading zeros: `7`, `52-1`, `7a` or `back-7.1`.

use super::numbering::NameParts;
use super::{Collection, Item, ItemId};
use crate::syntax::Piece;

/// An id at the start of some text.
pub struct Spelled<'a> {
    pub id: ItemId,
    /// The id as written, without its prefix.
    pub digits: Piece<'a>,
    pub has_prefix: bool,
    pub rest: Piece<'a>,
}

impl<'a> From<Spelled<'a>> for NameParts<'a> {
    fn from(Spelled { id, digits, rest, .. }: Spelled<'a>) -> Self {
        Self { id, digits: digits.text, slug: rest.text }
    }
}

/// What precedes the first number: `back-`, or nothing.
pub fn prefix(id: &ItemId) -> &str {
    id.as_str().split(|c: char| c.is_ascii_digit()).next().unwrap_or_default()
}

/// What follows the prefix.
pub fn numbers(id: &ItemId) -> &str {
    &id.as_str()[prefix(id).len()..]
}

/// The first number, which a subtask shares with its parent.
pub fn number(id: &ItemId) -> Option<u64> {
    leading_number(numbers(id))
}

pub fn leading_number(text: &str) -> Option<u64> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The id's numbers with the padding and separators of `model`, another id's digits as written.
pub fn spelled_like(id: &ItemId, model: &str) -> String {
    let mut spelled = String::new();
    for (old, new) in model.split_inclusive(['-', '.']).zip(numbers(id).split(['-', '.'])) {
        let digits = old.trim_end_matches(['-', '.']);
        let width = if digits.starts_with('0') { digits.len() } else { 0 };
        spelled += &format!("{new:0>width$}{}", &old[digits.len()..]);
    }
    spelled
}

/// With the first number padded to `width` digits.
pub fn padded(id: &str, width: usize) -> String {
    let digits = id.bytes().take_while(u8::is_ascii_digit).count();
    "0".repeat(width.saturating_sub(digits)) + id
}

/// Splits off the leading letters and digits.
pub fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len()))
}

/// `None` unless it is all digits.
pub fn unpadded(number: &str) -> Option<&str> {
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| {
        Some(number.trim_start_matches('0')).filter(|rest| !rest.is_empty()).unwrap_or("0")
    })
}

/// With the prefix and padding that the latest item of its series has in its frontmatter.
pub fn spelled_as_in(collection: &Collection, id: &ItemId) -> Option<String> {
    let kin = collection
        .items
        .iter()
        .filter(|item| prefix(&item.id) == prefix(id) && unpadded(numbers(&item.id)).is_some());
    let written =
        |item: &'_ Item| Some((item.id.clone(), item.document()?.fields()?.text("id")?.to_owned()));
    let mut models: Vec<_> = kin.filter_map(|item| written(item)).collect();
    models.sort();
    let (_, latest) = models.last()?;
    let start = latest.trim_end_matches(|c: char| c.is_ascii_digit());
    // 100 does not show that 099 was padded.
    let padded = models
        .iter()
        .map(|(_, text)| text)
        .rfind(|text| text.strip_prefix(start).is_some_and(|digits| digits.starts_with('0')));
    let model = padded.filter(|padded| padded.len() == latest.len()).unwrap_or(latest);
    Some(format!("{start}{}", spelled_like(id, &model[start.len()..])))
}
