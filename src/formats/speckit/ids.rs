//! The numbers of features, and the ids that are local to one.

use std::fmt;

use crate::model::ItemId;
use crate::model::ids::unpadded;
use crate::model::numbering::NameParts;
use crate::syntax::{Piece, Span};

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// `20260301-142500-export`, or a plain date.
fn is_dated(name: &str) -> bool {
    let widths: Vec<_> =
        name.split('-').take(3).map(|part| unpadded(part).map_or(0, |_| part.len())).collect();
    matches!(widths[..], [8 | 14, ..] | [4, 2, 2])
}

pub fn is_feature_name(name: &str) -> bool {
    in_folder_name(name).is_some() || is_dated(name)
}

/// Of a name such as `007-export`.
pub fn in_folder_name(name: &str) -> Option<NameParts<'_>> {
    let digits = leading_digits(name);
    let slug = &name[digits.len()..];
    if !(3..=18).contains(&digits.len()) || !slug.starts_with('-') || is_dated(name) {
        return None;
    }
    Some(NameParts { id: ItemId::new(unpadded(digits)?), digits, slug })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Series {
    Task,
    Requirement,
    Criterion,
}

/// `T012`, `T010a`, `T024.1` or `FR-003`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct LocalId {
    pub series: Series,
    pub number: u32,
    /// What makes an inserted id distinct from its base, in lower case.
    pub suffix: Box<str>,
}

/// A local id, and where a file writes it.
#[derive(Debug, Clone)]
pub struct Written {
    pub id: LocalId,
    pub span: Span,
    pub digits: Span,
}

impl LocalId {
    pub fn base(&self) -> Self {
        Self { suffix: "".into(), ..*self }
    }
}

impl fmt::Display for LocalId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.series {
            Series::Task => "t",
            Series::Requirement => "fr-",
            Series::Criterion => "sc-",
        };
        write!(f, "{prefix}{}{}", self.number, self.suffix)
    }
}

impl Written {
    /// The id that the text starts with.
    pub fn opening(text: Piece<'_>) -> Option<Self> {
        let dashed = |prefix| {
            text.strip(prefix).and_then(|rest| rest.strip("-").or_else(|| rest.strip("\u{2011}")))
        };
        let (series, rest) = match text.text.as_bytes().first()? {
            b'T' => (Series::Task, text.strip("T-").or_else(|| text.strip("T"))?),
            b'F' => (Series::Requirement, dashed("FR")?),
            b'S' => (Series::Criterion, dashed("SC")?),
            _ => return None,
        };
        let digits = rest.prefix(leading_digits(rest.text));
        let number = digits.text.parse().ok()?;
        let suffix = suffix(&rest.text[digits.text.len()..])?;
        Some(Self {
            id: LocalId { series, number, suffix: suffix.to_ascii_lowercase().into() },
            span: text.start..digits.end() + suffix.len(),
            digits: digits.span(),
        })
    }

    /// The task `1.2`, `Task 1.2` or `Task 3` that the text starts with.
    pub fn dotted(text: Piece<'_>) -> Option<Self> {
        let named = text.strip("Task ");
        let rest = named.unwrap_or(text);
        let digits = rest.prefix(leading_digits(rest.text));
        let suffix = suffix(&rest.text[digits.text.len()..])?;
        let after = &rest.text[digits.text.len() + suffix.len()..];
        // `2.5x faster` and `99.9% uptime` are figures.
        let is_id = (named.is_some() || suffix.starts_with('.') && !suffix.ends_with('x'))
            && after.starts_with([' ', ':', '.', '*', ']', '\u{a0}']);
        let id = LocalId {
            series: Series::Task,
            number: digits.text.parse().ok()?,
            suffix: suffix.to_ascii_lowercase().into(),
        };
        is_id.then(|| Self {
            id,
            span: digits.start..digits.end() + suffix.len(),
            digits: digits.span(),
        })
    }

    /// Whether it has no letter in front.
    pub fn is_dotted(&self) -> bool {
        self.span.start == self.digits.start
    }

    /// Each id in the text.
    pub fn all_in(text: Piece<'_>) -> impl Iterator<Item = Self> {
        let bytes = text.text.as_bytes();
        let starts = memchr::memchr3_iter(b'T', b'F', b'S', bytes);
        let starts = starts.filter(|&at| {
            at == 0 || !(bytes[at - 1].is_ascii_alphanumeric() || bytes[at - 1] == b'_')
        });
        starts.filter_map(move |at| Self::opening(text.suffix(&text.text[at..])))
    }
}

/// What follows an id's number and belongs to it. `None` for a template's `T00X`.
fn suffix(text: &str) -> Option<&str> {
    let word = |from: usize| text.bytes().skip(from).take_while(u8::is_ascii_alphanumeric).count();
    let mut end = word(0);
    if end > 3 || text.starts_with('X') {
        return None;
    }
    if let [b'(', letter, b')', ..] = text.as_bytes()[end..]
        && letter.is_ascii_alphanumeric()
    {
        end += 3;
    }
    while let Some(separator @ (b'.' | b'-' | b'_')) = text.as_bytes().get(end) {
        let part = &text[end + 1..end + 1 + word(end + 1)];
        let is_number =
            |part: &str| part.len() > 1 && part.bytes().all(|byte| byte.is_ascii_digit());
        // `T001-T005`, `T001-005` and `FR-001-FR-003` are ranges.
        let belongs = match separator {
            b'.' => part.starts_with(|c: char| c.is_ascii_digit()),
            _ => {
                !part.is_empty()
                    && !is_number(part)
                    && !matches!(part, "FR" | "SC")
                    && part.strip_prefix('T').is_none_or(|rest| unpadded(rest).is_none())
            }
        };
        if !belongs {
            break;
        }
        end += 1 + part.len();
    }
    Some(&text[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inserted_ids_are_distinct_and_ranges_are_two() {
        let text = "T001, T010a T024.1. T010-MIN T003-T005 T00X T7-ui T8(a) NFR-001 FR-003a SC-02";
        let ids = Written::all_in(Piece { text, start: 0 }).map(|one| one.id.to_string());
        assert_eq!(
            Vec::from_iter(ids),
            ["t1", "t10a", "t24.1", "t10-min", "t3", "t5", "t7-ui", "t8(a)", "fr-3a", "sc-2"]
        );
    }

    #[test]
    fn a_date_is_no_number() {
        let number = |name| in_folder_name(name).map(|parts| parts.id.to_string());
        assert_eq!(number("0044-export").as_deref(), Some("44"));
        for name in ["20260301-142500-export", "2026-03-01-export", "04-export", "004a-export"] {
            assert_eq!(number(name), None, "{name}");
        }
    }
}
