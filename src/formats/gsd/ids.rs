//! The numbers of phases and plans, in names and in prose.

use std::collections::HashSet;

use crate::model::ItemId;
use crate::model::ids::{unpadded, word};
use crate::model::numbering::NameParts;
use crate::references::lists::{self, Found};
use crate::syntax::{Piece, Span};

/// A phase's number, and where a text writes it.
#[derive(Debug, Clone)]
pub struct Number {
    pub id: ItemId,
    pub span: Span,
}

/// The phase that the text starts with, such as `07`, `12A` or `25.1`, and its length.
pub fn phase(text: &str) -> Option<(ItemId, usize)> {
    let (first, mut rest) = word(text);
    let digits = first.strip_suffix(|c: char| c.is_ascii_alphabetic()).unwrap_or(first);
    let mut id = unpadded(digits).filter(|number| number.len() <= 9)?.to_owned()
        + &first[digits.len()..].to_ascii_lowercase();
    while let Some((part, after)) = rest.strip_prefix('.').map(word)
        && let Some(number) = unpadded(part)
    {
        (id, rest) = (format!("{id}.{number}"), after);
    }
    Some((ItemId::new(&id), text.len() - rest.len()))
}

/// The same for a piece, with what follows the number.
pub fn number(text: Piece<'_>) -> Option<(Number, Piece<'_>)> {
    let (id, length) = phase(text.text)?;
    Some((Number { id, span: text.start..text.start + length }, text.suffix(&text.text[length..])))
}

/// Of `07-export`, or of `CK-07-export` with its project code.
pub fn in_folder_name(name: &str) -> Option<NameParts<'_>> {
    let is_code = |code: &str| {
        code.starts_with(|c: char| c.is_ascii_alphabetic())
            && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let rest =
        name.split_once('-').filter(|(code, _)| is_code(code)).map_or(name, |(_, rest)| rest);
    let (id, length) = phase(rest)?;
    let (digits, slug) = rest.split_at(length);
    (slug.is_empty() || slug.starts_with(['-', '_'])).then_some(NameParts { id, digits, slug })
}

/// This phase and its insertions hold ideas that are on no roadmap yet.
pub const PARKED: u64 = 999;

pub fn is_parked(id: &ItemId) -> bool {
    whole(id) == PARKED
}

/// The number before any letter or dot.
pub fn whole(id: &ItemId) -> u64 {
    id.as_str()
        .split(|c: char| !c.is_ascii_digit())
        .next()
        .and_then(|digits| digits.parse().ok())
        .unwrap_or_default()
}

/// What tells a plan from the others of its phase: `2` for `07-02-export-PLAN.md`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct PlanName {
    /// Absent from a name such as `PLAN.md`.
    pub phase: Option<ItemId>,
    pub key: Box<str>,
    pub has_slug: bool,
}

impl PlanName {
    /// Of a plan's or summary's file name, or of a plan's id. `own` is the phase that it stands in.
    pub fn parse(name: &str, own: &ItemId) -> Self {
        let stem = name.strip_suffix(".md").unwrap_or(name);
        let is_kind =
            |part: &&str| part.eq_ignore_ascii_case("PLAN") || part.eq_ignore_ascii_case("SUMMARY");
        let whole_phase =
            |part: &str| phase(part).filter(|(_, length)| *length == part.len()).map(|(id, _)| id);
        let mut parts: Vec<_> = stem.split('-').collect();
        let opens_with_kind = parts.first().is_some_and(is_kind);
        parts.retain(|part| !is_kind(part));
        if parts.len() > 2
            && whole_phase(parts[0]).is_none()
            && whole_phase(parts[1]).as_ref() == Some(own)
        {
            parts.remove(0);
        }
        let has_number = parts.get(1).is_some_and(|part| whole_phase(part).is_some());
        let phase = parts
            .first()
            .and_then(|part| whole_phase(part))
            .filter(|id| !opens_with_kind && (has_number || id == own));
        let rest = &parts[usize::from(phase.is_some())..];
        match rest.first().and_then(|part| whole_phase(part)) {
            Some(number) => Self { phase, key: number.as_str().into(), has_slug: rest.len() > 1 },
            None => Self { phase, key: rest.join("-").to_lowercase().into(), has_slug: false },
        }
    }

    /// `7-2`
    pub fn id_in(&self, phase: &ItemId) -> ItemId {
        ItemId::new(format!("{phase}-{}", self.key).trim_end_matches('-'))
    }
}

pub type Run = lists::Run<Number>;

/// `Phase 3` or `3`.
pub fn in_list(text: Piece<'_>) -> Option<Found<'_, Number>> {
    let named = after_word(text);
    let (value, rest) = number(named.unwrap_or(text))?;
    Some(Found { order: value.id.clone(), value, is_bare: named.is_none(), rest })
}

/// The phases of a list such as `Phase 3 (the API), Phases 5-7 and 9`, and the text after it.
pub fn list(text: Piece<'_>) -> (Vec<Run>, Piece<'_>) {
    if after_word(text).is_some() { lists::list(text, in_list) } else { (Vec::new(), text) }
}

/// What follows `Phase` or `Phases`, if the text starts so.
pub fn after_word(text: Piece<'_>) -> Option<Piece<'_>> {
    let rest = text
        .text
        .get(..5)
        .filter(|word| word.eq_ignore_ascii_case("phase"))
        .map(|_| text.suffix(&text.text[5..]))?;
    let rest = rest.strip("s").unwrap_or(rest);
    Some(rest.strip(" completed").unwrap_or(rest).skip(&[' ', ':', '*', '#']))
}

/// Each list of phases in the text.
pub fn runs_in(text: Piece<'_>) -> Vec<Run> {
    let (mut runs, mut read) = (Vec::new(), 0);
    for at in memchr::memchr2_iter(b'P', b'p', text.text.as_bytes()) {
        if at >= read && !text.text[..at].ends_with(|c: char| c.is_alphabetic() || c == '-') {
            let found = list(text.suffix(&text.text[at..])).0;
            read = found
                .last()
                .map_or(read, |run| run.last.as_ref().unwrap_or(&run.first).span.end - text.start);
            runs.extend(found);
        }
    }
    runs
}

/// A set of phases, of which some are known only as part of a range.
#[derive(Default)]
pub struct Phases {
    pub single: HashSet<ItemId>,
    pub ranges: HashSet<(u64, u64)>,
}

impl Phases {
    pub fn add(&mut self, run: &Run) {
        match &run.last {
            Some(last) => drop(self.ranges.insert((whole(&run.first.id), whole(&last.id)))),
            None => drop(self.single.insert(run.first.id.clone())),
        }
    }

    pub fn has_in_range(&self, id: &ItemId) -> bool {
        self.ranges.iter().any(|(first, last)| (*first..=*last).contains(&whole(id)))
    }

    pub fn has(&self, id: &ItemId) -> bool {
        self.single.contains(id) || self.has_in_range(id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_is_known_by_its_number_under_any_name() {
        let own = ItemId::new("3");
        for name in [
            "03-01-PLAN.md",
            "3-PLAN-01-export.md",
            "PLAN-01.md",
            "03-01-export-SUMMARY.md",
            "CK-03-01-PLAN.md",
            "3-1",
        ] {
            assert_eq!(PlanName::parse(name, &own).id_in(&own).as_str(), "3-1", "{name}");
        }
        assert_eq!(PlanName::parse("PLAN.md", &own).id_in(&own), own);
    }

    #[test]
    fn a_list_ends_where_prose_begins() {
        let text = "Phase 04 (not Phase 9), Phases 5-7 and 12A, 25.10, 3 more things";
        let (runs, rest) = list(Piece { text, start: 0 });
        assert_eq!(
            Vec::from_iter(runs.iter().map(|run| run.first.id.as_str())),
            ["4", "5", "12a", "25.10"]
        );
        assert_eq!(rest.text, "3 more things");
    }
}
