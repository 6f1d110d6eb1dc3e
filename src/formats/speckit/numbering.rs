//! How features are renumbered: a path names a folder for certain, and a bare number never does.

use std::sync::LazyLock;

use regex::Regex;

use super::board::Board;
use super::ids;
use crate::base::path::RepoPath;
use crate::base::regex;
use crate::model::ids::unpadded;
use crate::model::numbering::{Certainty, IdScheme, Mention, Mentions, Numbering, Record};
use crate::model::{self, Collection, ItemId};
use crate::syntax::{Document, Span, markdown};

/// `spec 044`, `Feature #44`, `specs/044`, or the first cell of an index's row.
static BARE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i-u)(?:\b(?:spec|feature)(?:s|ification)?[ #:/*`\[_-]{1,5}|^\| *[*\[`]*)([0-9]+)\b")
});

/// The bare numbers in a line, with their offsets. A folder's whole name is not one.
fn bare_numbers(text: &str) -> Vec<(ItemId, Span)> {
    let mut numbers = Vec::new();
    // Few lines have one, and finding groups is slow.
    if !BARE.is_match(text) {
        return numbers;
    }
    for found in BARE.captures_iter(text) {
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

pub fn scheme() -> IdScheme {
    let pattern = r"(?:spec|feature)[a-z]{0,9}[ #:/*`\[_-]{1,5}[0-9]|\b[0-9]{3,}-[a-z0-9]*[a-z]|\b[0-9]{3,}-(?u:[^\x00-\x7f])|[/\\][0-9]{3,}-";
    IdScheme {
        padding: 3,
        names_branches: true,
        // Paths follow a renumbering, so only many bare numbers are a reason to move the earlier feature.
        decisive_lead: 10,
        ..IdScheme::new(Record::Folder, ids::in_folder_name, pattern.into())
    }
}

impl Numbering for Board {
    fn scheme(&self) -> &IdScheme {
        &self.scheme
    }

    fn collection(&self) -> &Collection {
        self.feature_items()
    }

    fn mentions(&self, _: &dyn model::AnyBoard, _: &RepoPath, document: &Document) -> Mentions {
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

    fn ids_in_message(&self, message: &str) -> Vec<ItemId> {
        message.lines().flat_map(bare_numbers).map(|(id, _)| id).collect()
    }
}
