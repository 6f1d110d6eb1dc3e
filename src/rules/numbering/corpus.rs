//! Every place in a board that writes one kind's ids or file names, and the ids that are taken.

use std::collections::{BTreeSet, HashSet};

use rayon::prelude::*;

use crate::board::{Board, Ledger, Mention, Record, RecordId, gald3r};
use crate::history::{Genealogy, Unknown};
use crate::path::RepoPath;
use crate::syntax::{Document, Span, markdown};
use crate::words::fold;

pub struct Corpus<'a> {
    pub board: &'a Board,
    pub ledger: &'a Ledger,
    pub texts: Vec<Text<'a>>,
}

pub struct Text<'a> {
    pub path: &'a RepoPath,
    pub document: &'a Document,
    pub mentions: Vec<Mention>,
    /// Lines such as `Next Bug ID: BUG-003`, which refer to nothing.
    pub counters: Vec<Mention>,
    /// The digits in each name of a live record's file.
    pub names: Vec<(Span, &'a Record)>,
}

impl<'a> Corpus<'a> {
    pub fn new(board: &'a Board, ledger: &'a Ledger) -> Self {
        let documents: Vec<_> = board.documents().collect();
        let texts = documents
            .into_par_iter()
            .map(|(path, document)| Text::new(ledger, path, document))
            .collect();
        Self { board, ledger, texts }
    }

    /// Why a renumbering could miss a reference to `id`, if it could.
    pub fn require_legible(&self, id: Option<&RecordId>) -> Result<(), String> {
        if self.board.snapshot.exists(&self.ledger.index_path) {
            self.ledger.index.as_ref().map_err(Clone::clone)?;
        }
        let may_refer = |record: &Record| {
            record.document().zip(id).is_none_or(|(document, id)| {
                let words = document
                    .source()
                    .split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.'));
                words
                    .filter_map(|word| self.ledger.dialect.parse(word.trim_end_matches('.')))
                    .any(|named| self.ledger.in_own_prefix(&named).is_within(id))
            })
        };
        let broken =
            self.board.records().find(|record| record.fields().is_none() && may_refer(record));
        let hidden = broken.map(|record| &record.path).or(self.ledger.blind_spot.as_ref());
        hidden.map_or(Ok(()), |path| Err(format!("{path} cannot be read, and may refer to it")))
    }

    pub fn mentioned(&self) -> HashSet<&RecordId> {
        self.texts.iter().flat_map(|text| &text.mentions).map(|mention| &mention.id).collect()
    }

    /// The ids that files and rows have on any branch and in any worktree.
    pub fn taken_elsewhere(
        &self,
        genealogy: &dyn Genealogy,
    ) -> Result<BTreeSet<RecordId>, Unknown> {
        let ledger = self.ledger;
        let elsewhere = genealogy.elsewhere(&self.board.layout.folder, &ledger.index_path)?;
        let named = elsewhere
            .file_names
            .iter()
            .filter_map(|name| Some(ledger.dialect.in_file_name(name)?.id));
        let indexes = elsewhere
            .indexes
            .iter()
            .map(|document| gald3r::read_index(ledger.kind, &ledger.index_path, document));
        Ok(named.chain(indexes.flat_map(|index| index.rows).map(|row| row.id)).collect())
    }
}

impl<'a> Text<'a> {
    fn new(ledger: &'a Ledger, path: &'a RepoPath, document: &'a Document) -> Self {
        let mut mentions = ledger.dialect.mentions(document);
        // A feature's `parent: 7` is no task.
        let is_ours =
            |key: &str| path.is_within(&ledger.folder) || fold(key).contains(ledger.kind.name());
        mentions.retain(|mention| !mention.is_bare || mention.key.as_deref().is_some_and(is_ours));
        if let Some(index) = ledger.index.as_ref().ok().filter(|index| index.path == *path) {
            mentions.extend(ledger.dialect.in_columns(index));
            mentions.extend(
                index.rows.iter().map(|row| Mention::plain(row.id.clone(), row.digits.clone())),
            );
        }
        let names = file_names(ledger, document.source());
        let named: HashSet<_> = names.iter().map(|(digits, _)| digits.start).collect();
        mentions.retain(|mention| !named.contains(&mention.digits.start));
        for mention in &mut mentions {
            mention.id = ledger.in_own_prefix(&mention.id);
            // `Tasks 7-8` is a range, unless there is such a subtask.
            mention.is_doubtful |= mention.key.is_none()
                && mention.id.parent().is_some()
                && !ledger.knows(&mention.id);
        }
        mentions.sort_by_key(|mention| (mention.digits.start, mention.is_doubtful));
        mentions.dedup_by_key(|mention| mention.digits.start);
        let mut text = Self { path, document, mentions: Vec::new(), counters: Vec::new(), names };
        let counter = ["next", ledger.kind.name()].concat();
        (text.counters, text.mentions) = mentions.into_iter().partition(|mention| {
            let opening = fold(
                &document.source()
                    [text.line_around(mention.digits.start).start..mention.digits.start],
            );
            [&counter, "next", "nextavailable"]
                .iter()
                .any(|words| opening.strip_prefix(words).is_some_and(|rest| rest.starts_with("id")))
        });
        text
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: usize) -> Span {
        let (before, after) = self.document.source().split_at_checked(offset).unwrap_or_default();
        before.rfind(['\n', '\r']).map_or(0, |at| at + 1)
            ..offset + after.find(['\n', '\r']).unwrap_or(after.len())
    }
}

fn file_names<'a>(ledger: &'a Ledger, source: &str) -> Vec<(Span, &'a Record)> {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let starts = source
        .char_indices()
        .filter(|(at, c)| c.is_ascii_alphabetic() && !source[..*at].ends_with(is_in_name));
    let names = starts.filter_map(|(at, _)| {
        let (before, rest) = source.split_at(at);
        let spelled = ledger.dialect.in_file_name(rest)?;
        let is_named = |record: &&Record| {
            let stem = record.path.file_stem();
            let whole =
                if stem.len() > spelled.digits.end() { stem } else { record.path.file_name() };
            [whole, &markdown::link_target(whole)].iter().any(|name| {
                rest.strip_prefix(name).is_some_and(|after| !after.starts_with(is_in_name))
            })
        };
        let mut records: Vec<_> = ledger.holding(&spelled.id)?.records().filter(is_named).collect();
        if records.len() > 1 {
            records.retain(|record| {
                before.ends_with(&format!("{}/", record.path.parent().file_name()))
            });
        }
        Some((
            at + spelled.digits.start..at + spelled.digits.end(),
            *records.first().filter(|_| records.len() == 1)?,
        ))
    });
    names.collect()
}
