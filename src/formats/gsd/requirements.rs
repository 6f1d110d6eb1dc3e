//! `REQUIREMENTS.md`: a box for each requirement, and a table that repeats it with its phase.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::ids::{self, Run};
use super::progress::Row;
use crate::base::path::RepoPath;
use crate::base::regex;
use crate::model::ItemId;
use crate::model::ids::{leading_number, unpadded};
use crate::references::lists;
use crate::syntax::{Checkbox, Document, Piece, Span, strip_prefix_ignoring_case};

pub struct Requirements {
    pub path: RepoPath,
    pub document: Arc<Document>,
    pub by_id: BTreeMap<ItemId, Requirement>,
    /// The first row with a requirement, in a table whose headers are not known.
    pub unknown_row: Option<usize>,
}

#[derive(Default)]
pub struct Requirement {
    /// Each with its line.
    pub boxes: Vec<(Checkbox, usize)>,
    pub rows: Vec<Trace>,
    /// In tables that give its phase, and no status.
    pub bare_rows: Vec<Trace>,
}

pub struct Trace {
    pub row: Row,
    pub line: usize,
    pub span: Span,
    pub phases: Vec<Run>,
}

/// Each id such as `AUTH-01` in the text, as `auth-1`.
pub fn ids_in(text: Piece<'_>) -> impl Iterator<Item = (ItemId, Span)> {
    static ID: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?-u)\b[A-Z][A-Z0-9]*(?:-[A-Z][A-Z0-9]*)*-[0-9]+[a-z]?\b"));
    ID.find_iter(text.text).filter_map(move |found| {
        let (category, number) = found.as_str().rsplit_once('-')?;
        let id = format!(
            "{}-{}",
            category.to_ascii_lowercase(),
            unpadded(number).unwrap_or(number.trim_start_matches('0'))
        );
        Some((ItemId::new(&id), text.start + found.start()..text.start + found.end()))
    })
}

/// The ids in some lists, each with the owner of its list. A list may have ranges, such as
/// `AUTH-01 to AUTH-05` or `AUTH-01..05`.
pub struct Lists<T = ()> {
    singles: HashMap<ItemId, Vec<T>>,
    /// By category.
    ranges: HashMap<String, Vec<(RangeInclusive<u64>, T)>>,
}

impl Lists {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self::owned(texts.into_iter().map(|text| ((), text)))
    }
}

impl<T: Copy + Ord> Lists<T> {
    pub fn owned(lists: impl IntoIterator<Item = (T, impl AsRef<str>)>) -> Self {
        let mut all = Self { singles: HashMap::new(), ranges: HashMap::new() };
        for (owner, text) in lists {
            let text = Piece { text: text.as_ref(), start: 0 };
            for (id, span) in ids_in(text) {
                if let Some((category, range)) = range_from(&id, text.from(span.end)) {
                    all.ranges.entry(category.into()).or_default().push((range, owner));
                }
                all.singles.entry(id).or_default().push(owner);
            }
        }
        all
    }

    pub fn owners(&self, id: &ItemId) -> BTreeSet<T> {
        let mut owners = BTreeSet::from_iter(self.singles.get(id).into_iter().flatten().copied());
        if let Some((category, number)) = parts(id) {
            let ranges = self.ranges.get(category).into_iter().flatten();
            owners.extend(ranges.filter(|(range, _)| range.contains(&number)).map(|(_, one)| *one));
        }
        owners
    }

    pub fn has(&self, id: &ItemId) -> bool {
        !self.owners(id).is_empty()
    }
}

fn range_from<'a>(first: &'a ItemId, after: Piece<'_>) -> Option<(&'a str, RangeInclusive<u64>)> {
    let (category, first) = parts(first)?;
    let end = lists::after_range_sign(after)?.text;
    let end = strip_prefix_ignoring_case(end, &format!("{category}-")).unwrap_or(end);
    Some((category, first..=leading_number(end)?))
}

fn parts(id: &ItemId) -> Option<(&str, u64)> {
    let (category, number) = id.as_str().rsplit_once('-')?;
    Some((category, number.parse().ok()?))
}

impl Requirements {
    pub fn read(path: &RepoPath, document: &Arc<Document>) -> Self {
        let mut by_id = BTreeMap::<_, Requirement>::new();
        let source = document.source();
        let mut unknown_row = None;
        for line in document.prose() {
            if let Some(row) = Row::of(line) {
                let Some(first) = row.cell(source, Some(0)) else { continue };
                let Some(phase) = row.cell(source, row.columns.phase) else {
                    unknown_row = unknown_row.or(opening(first).map(|_| line.number));
                    continue;
                };
                if row.columns.status.is_none() {
                    unknown_row = unknown_row.or(opening(first).map(|_| line.number));
                }
                if let Some((id, _)) =
                    opening(first).filter(|(_, rest)| !rest.contains(char::is_numeric))
                {
                    let bare = ids::number(phase)
                        .filter(|(_, rest)| !rest.text.contains(char::is_numeric));
                    let phases = bare.map_or_else(
                        || ids::runs_in(phase),
                        |(first, _)| vec![Run { first, last: None }],
                    );
                    let requirement = by_id.entry(id).or_default();
                    let rows = if row.columns.status.is_some() {
                        &mut requirement.rows
                    } else {
                        &mut requirement.bare_rows
                    };
                    rows.push(Trace {
                        span: line.start..line.end(),
                        row,
                        line: line.number,
                        phases,
                    });
                }
            } else if let Some((checkbox, text)) = Checkbox::of(line)
                && let Some((id, _)) = opening(text)
            {
                by_id.entry(id).or_default().boxes.push((checkbox, line.number));
            }
        }
        Self { path: path.clone(), document: document.clone(), by_id, unknown_row }
    }
}

/// The id that opens the text, and what follows it.
fn opening(text: Piece<'_>) -> Option<(ItemId, &str)> {
    let text = text.past_ornaments();
    let (id, span) = ids_in(text).next().filter(|(_, span)| span.start == text.start)?;
    Some((id, &text.text[span.len()..]))
}
