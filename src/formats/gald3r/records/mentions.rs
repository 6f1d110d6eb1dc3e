//! How gald3r writes ids in sentences and indexes: `Task 7`, `T7`, `Tasks 7, 8 and 9`.

use std::sync::Arc;

use super::{Kind, Ledger};
use crate::base::path::RepoPath;
use crate::formats::gald3r::index::{self};
use crate::model::ids::Spelled;
use crate::model::numbering::{Certainty, IdScheme, Mention};
use crate::model::{Collection, ItemId};
use crate::references::mentions::{self, Form, Grammar};
use crate::syntax::{Document, Piece, strip_prefix_ignoring_case};

/// Words after which a bare number in a sentence is a task.
const LEAD_INS: [&str; 3] = ["depends on", "dependencies", "blocked by"];
const JOINERS: [&str; 3] = ["and ", "or ", "& "];

impl Grammar for Ledger {
    fn collection(&self) -> &Collection {
        &self.collection
    }

    fn scheme(&self) -> &IdScheme {
        &self.scheme
    }

    fn words(&self) -> Vec<String> {
        vec![self.kind.name()[..3].into()]
    }

    fn parse(&self, text: &str) -> Option<ItemId> {
        self.kind.parse_id(text)
    }

    /// `Task 7` gives one id, and `Tasks 7, 8 and 9` three.
    fn opening<'a>(&self, word: Piece<'a>) -> Vec<(Spelled<'a>, Form)> {
        let after = |words| strip_prefix_ignoring_case(word.text, words);
        if let Some(rest) = after(self.kind.name()).and_then(|rest| rest.strip_prefix(['s', 'S'])) {
            let list = self.list(word.suffix(rest));
            // One number alone is often a count: `Total tasks: 5`.
            let is_sure = list.len() > 1 || list.iter().any(is_padded);
            return with_form(list, is_sure);
        }
        if self.kind == Kind::Task
            && let Some(rest) = LEAD_INS.into_iter().find_map(after)
        {
            let list = self.list(word.suffix(rest));
            // As a label, and not as in `it depends on 5 servers`.
            let is_label = rest.trim_start_matches('*').starts_with(':');
            let ends =
                list.last().is_some_and(|last| last.rest.skip(&[' ', '.', ']']).text.is_empty());
            let is_sure = (is_label && ends) || list.iter().any(is_padded);
            return with_form(list, is_sure);
        }
        let is_short = word
            .text
            .strip_prefix('T')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
        if !is_short && after(&self.kind.name()[..3]).is_none() {
            return Vec::new();
        }
        let Some(spelled) = self.kind.leading_id(word) else { return Vec::new() };
        let lead = &word.text[..spelled.digits.start - word.start];
        let is_sure = if is_short {
            // T5 is also a model, a type and a torx bit.
            is_padded(&spelled) || (spelled.id.as_str().contains('-') && self.knows(&spelled.id))
        } else {
            lead.trim_start_matches(char::is_alphabetic).trim_end_matches('#').len() <= 1
        };
        with_form(vec![spelled], is_sure)
    }

    fn in_index(&self, path: &RepoPath) -> Vec<Mention> {
        let Some(index) = self.index.as_ref().ok().filter(|index| index.path == *path) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        // Columns such as Dependencies may hold bare numbers.
        for (column, cell) in index.rows.iter().flat_map(|row| index.named_cells(row)) {
            found.extend(mentions::in_cell(self, cell, column));
        }
        found.extend(index.rows.iter().map(|row| Mention {
            listing_title: Some(row.title.clone()),
            ..Mention::new(row.id.clone(), row.digits.clone(), Certainty::Structured)
        }));
        found
    }

    fn listed_in(&self, document: &Arc<Document>) -> Vec<ItemId> {
        index::read(self.kind, &self.index_path, document)
            .rows
            .into_iter()
            .map(|row| row.id)
            .collect()
    }
}

impl Ledger {
    /// The bare numbers of `7, 8 and 9`. In `1, 3 weeks of work` the list ends at the comma.
    fn list<'a>(&self, text: Piece<'a>) -> Vec<Spelled<'a>> {
        let bare = |text| self.kind.leading_id(text).filter(|spelled| !spelled.has_prefix);
        let mut list = Vec::from_iter(bare(text.skip(&['*', ':', ' ', '['])));
        while let Some(last) = list.last() {
            let rest = last.rest.skip(&[',', ' ']);
            let joined = JOINERS.iter().find_map(|word| rest.strip(word));
            let Some(next) = bare(joined.unwrap_or(rest)) else { break };
            let after = next.rest.skip(&[' ']).text;
            let goes_on = JOINERS.iter().any(|word| after.starts_with(word));
            let has_noun = joined.is_none() && !goes_on && after.starts_with(char::is_alphabetic);
            let is_apart = joined.is_some() || last.rest.text.starts_with(',');
            if has_noun || !is_apart {
                break;
            }
            list.push(next);
        }
        list
    }
}

fn is_padded(spelled: &Spelled<'_>) -> bool {
    spelled.digits.text.len() > 1 && spelled.digits.text.starts_with('0')
}

fn with_form(list: Vec<Spelled<'_>>, is_sure: bool) -> Vec<(Spelled<'_>, Form)> {
    let form = if is_sure { Form::Full } else { Form::Weak };
    list.into_iter().map(|spelled| (spelled, form)).collect()
}
