//! How features are renumbered: a path names a folder for certain, and a bare number never does.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::board::Board;
use super::ids;
use crate::base::path::RepoPath;
use crate::formats::common::folders;
use crate::formats::common::ids::unpadded;
use crate::model::edit::{Edit, Withheld};
use crate::model::numbering::{Certainty, Mention, Mentions, NameParts, Numbering};
use crate::model::{self, ItemId};
use crate::syntax::{Document, Span, Splice, markdown};

/// How far the features on branches may be ahead of the highest one here.
const NEAR: u64 = 20;

/// `spec 044`, `Feature #44`, `specs/044`, or the first cell of an index's row.
static BARE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r"(?i-u)(?:\b(?:spec|feature)(?:s|ification)?[ #:/*`\[_-]{1,5}|^\| *[*\[`]*)([0-9]+)\b",
    )
    .ok()
});

/// The bare numbers in a line, with their offsets. A folder's whole name is not one.
fn bare_numbers(text: &str) -> Vec<(ItemId, Span)> {
    let mut numbers = Vec::new();
    for found in BARE.iter().flat_map(|bare| bare.captures_iter(text)) {
        let Some(digits) = found.get(1) else { continue };
        let rest = &text[digits.end()..];
        let is_name = rest.strip_prefix('-').is_some_and(|slug| {
            slug.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-')
                .starts_with(char::is_alphabetic)
        });
        let is_row = found[0].starts_with('|');
        if !is_name && (!is_row || digits.as_str().starts_with('0')) {
            numbers.extend(unpadded(digits.as_str()).map(|id| (ItemId::new(id), digits.range())));
        }
    }
    numbers
}

impl Numbering for Board {
    fn number(&self, id: &ItemId) -> Option<u64> {
        id.as_str().parse().ok()
    }

    fn with_number(&self, number: u64) -> Option<ItemId> {
        Some(ItemId::new(&number.to_string()))
    }

    fn following(&self, _: &ItemId, taken: &BTreeSet<ItemId>) -> Box<dyn Iterator<Item = ItemId>> {
        let highest = taken.iter().filter_map(|id| self.number(id)).max().unwrap_or_default();
        Box::new((highest..=u64::MAX).skip(1).map(|number| ItemId::new(&number.to_string())))
    }

    fn spelled(&self, id: &ItemId) -> String {
        let widths = self
            .features
            .iter()
            .filter_map(|one| Some(ids::in_folder_name(one.folder().file_name())?.digits));
        let width =
            widths.filter(|digits| digits.starts_with('0')).map(str::len).max().unwrap_or(3);
        format!("{:0>width$}", id.as_str())
    }

    fn in_branch_name(&self, name: &str) -> Option<ItemId> {
        // Other branches are named after an issue or a date, which is far from the features' numbers.
        let numbers =
            self.features.iter().filter_map(|one| ids::in_folder_name(one.folder().file_name()));
        let highest = numbers.filter_map(|parts| self.number(&parts.id)).max().unwrap_or_default();
        let parts = ids::in_folder_name(name)?;
        let is_padded = parts.digits.len() == 3 && parts.digits.starts_with('0');
        (is_padded || self.number(&parts.id)? <= highest.saturating_add(NEAR)).then_some(parts.id)
    }

    fn pattern(&self) -> String {
        r"(?:spec|feature)[a-z]{0,9}[ #:/*`\[_-]{1,5}[0-9]|\b[0-9]{3,}-[a-z0-9]*[a-z]|(?u:\b[0-9]{3,}-[^\x00-\x7f])|[/\\][0-9]{3,}-".into()
    }

    fn name_parts<'a>(&self, path: &'a str) -> Option<NameParts<'a>> {
        ids::in_folder_name(folders::name_below(&self.id.folder, path)?)
    }

    fn mentions(&self, _: &dyn model::Board, _: &RepoPath, document: &Document) -> Mentions {
        let mut ids = Vec::new();
        for line in markdown::lines(document.source(), 0) {
            for (id, digits) in bare_numbers(line.text) {
                let span = line.start + digits.start..line.start + digits.end;
                ids.push(Mention {
                    line: line.number,
                    line_span: line.piece().span(),
                    ..Mention::new(id, span, Certainty::Doubtful)
                });
            }
        }
        Mentions { ids, counters: Vec::new() }
    }

    /// Paths follow a renumbering, so only many bare numbers are a reason to move the earlier feature.
    fn decisive_lead(&self) -> usize {
        10
    }

    fn ids_in_message(&self, message: &str) -> Vec<ItemId> {
        message.lines().flat_map(bare_numbers).map(|(id, _)| id).collect()
    }

    fn may_mention(&self, document: &Document, id: &ItemId) -> bool {
        document.source().contains(&format!("{:0>3}-", id.as_str()))
    }

    fn retarget(
        &self,
        path: &RepoPath,
        document: &Document,
        places: &[(Span, &ItemId)],
    ) -> Result<Edit, Withheld> {
        let padded = |(span, id): &(Span, &ItemId)| {
            Splice::replace(span.clone(), format!("{:0>width$}", id.as_str(), width = span.len()))
        };
        Edit::rewrite(path, document, places.iter().map(padded).collect())
    }
}
