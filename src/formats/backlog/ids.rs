//! Backlog.md's ids, in which the prefix counts: `BACK-007.01` is `back-7.1`.

use crate::model::ItemId;
use crate::model::ids::{Spelled, unpadded, word};
use crate::syntax::Piece;

/// Reads `BACK-007.1` or `task-epic-11`, up to a word boundary.
pub fn leading(text: Piece<'_>) -> Option<Spelled<'_>> {
    let name = text.text.split(|c: char| !c.is_ascii_alphabetic() && c != '-').next()?;
    let start = text.suffix(&text.text[name.len()..]);
    let (first, mut rest) = word(start.text);
    let mut id = name.to_ascii_lowercase() + unpadded(first)?;
    while let Some((part, after)) = rest.strip_prefix('.').map(word)
        && let Some(part) = unpadded(part)
    {
        id.extend([".", part]);
        rest = after;
    }
    let digits = start.prefix(&start.text[..start.text.len() - rest.len()]);
    (name.ends_with('-') && !name.starts_with('-')).then(|| Spelled {
        id: ItemId::new(&id),
        digits,
        has_prefix: true,
        rest: start.suffix(rest),
    })
}

/// The whole of `text` as such an id. A bare number takes `prefix`.
pub fn parse(prefix: &str, text: &str) -> Option<ItemId> {
    let text = text.trim();
    let text = if text.starts_with(|c: char| c.is_ascii_digit()) {
        &format!("{prefix}-{text}")
    } else {
        text
    };
    let spelled = leading(Piece { text, start: 0 })?;
    spelled.rest.text.is_empty().then_some(spelled.id)
}

pub fn in_file_name(name: &str) -> Option<Spelled<'_>> {
    leading(Piece { text: name, start: 0 })
}

/// The tool takes any text for an id, and compares a free-form one as it is, letter case aside.
pub fn any(prefix: &str, text: &str) -> Option<ItemId> {
    let free_form = || {
        let text = text.trim().to_lowercase();
        let has_prefix = text.starts_with(&format!("{prefix}-"))
            || text.split_once('-').is_some_and(|(word, _)| {
                !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic())
            });
        let id = if has_prefix { text.clone() } else { format!("{prefix}-{text}") };
        (!text.is_empty()).then(|| ItemId::new(&id))
    };
    parse(prefix, text).or_else(free_form)
}
