//! Which of an id's holders each subtask and each reference means.
//!
//! The text decides where it can, and otherwise the commit that wrote it. Nothing is guessed.

use std::collections::HashSet;

use super::corpus::{Corpus, Text};
use crate::board::{Mention, Record, RecordId};
use crate::history::{CommitId, Genealogy, Pedigree, Unknown};
use crate::syntax::Document;
use crate::words::fold;

pub struct Holder<'a> {
    pub record: &'a Record,
    pub pedigree: Result<Pedigree, Unknown>,
}

/// A position among the holders, or `None` where it cannot be known.
pub type Meant = Option<usize>;

pub struct Attribution<'a> {
    corpus: &'a Corpus<'a>,
    genealogy: &'a dyn Genealogy,
    holders: &'a [Holder<'a>],
    id: &'a RecordId,
    /// The holders and their subtasks.
    pub family: Vec<(&'a Record, Meant)>,
}

impl<'a> Attribution<'a> {
    pub fn new(
        corpus: &'a Corpus<'a>,
        genealogy: &'a dyn Genealogy,
        id: &'a RecordId,
        holders: &'a [Holder<'a>],
    ) -> Self {
        let mut this = Self { corpus, genealogy, holders, id, family: Vec::new() };
        for record in corpus.ledger.records.iter().filter(|record| record.id.is_within(id)) {
            let by_birth = || this.sole_holder(&genealogy.pedigree(&record.path).ok()?.births);
            let meant = holders
                .iter()
                .position(|holder| holder.record.path == record.path)
                .or_else(by_birth);
            this.family.push((record, meant));
        }
        this
    }

    /// The holder that was alone with the id in every one of these commits.
    fn sole_holder(&self, commits: &[CommitId]) -> Meant {
        let is_in = |holder: &Holder<'_>, commit| {
            holder
                .pedigree
                .iter()
                .flat_map(|pedigree| &pedigree.names)
                .any(|name| self.genealogy.has(commit, name))
        };
        let sole = |&commit: &CommitId| {
            only((0..self.holders.len()).filter(|&n| is_in(&self.holders[n], commit)))
        };
        only(commits.iter().map(sole).collect::<HashSet<_>>().into_iter())?
    }

    /// Each mention of the id or of a subtask's.
    pub fn mentions(&self, text: &'a Text<'a>) -> Vec<(&'a Mention, Meant)> {
        let mentions = text.mentions.iter().filter(|mention| mention.id.is_within(self.id));
        let mut found: Vec<_> =
            mentions.map(|mention| (mention, self.by_text(text, mention))).collect();
        let mut open: Vec<_> = found
            .iter_mut()
            .filter(|(_, meant)| meant.is_none())
            .map(|entry| (entry, Vec::new()))
            .collect();
        if !open.is_empty() {
            let walk = self.genealogy.revisions(text.path, &mut |commit, before, after| {
                for ((mention, _), commits) in &mut open {
                    let has = |document| self.stands_in(document, text, mention);
                    commits.extend((has(after) && !before.is_some_and(has)).then_some(commit));
                }
            });
            for ((_, meant), commits) in open.into_iter().filter(|_| walk.is_ok()) {
                *meant = self.sole_holder(&commits);
            }
        }
        self.settle_last_row(text, &mut found);
        found
    }

    /// Whether another version of the text has the mention: under the same key, or in the same line.
    fn stands_in(&self, version: &Document, text: &Text<'_>, mention: &Mention) -> bool {
        let Some(key) = &mention.key else {
            let line = text.document.source()[text.line_around(mention.digits.start)].trim();
            return version.source().contains(line)
                && version.source().lines().any(|other| other.trim() == line);
        };
        let version = text.document.revised(version.source().to_owned());
        self.corpus
            .ledger
            .dialect
            .in_field(&version, key)
            .iter()
            .any(|other| self.corpus.ledger.in_own_prefix(&other.id) == mention.id)
    }

    fn by_text(&self, text: &Text<'_>, mention: &Mention) -> Meant {
        let candidates = || self.family.iter().filter(|(record, _)| record.id == mention.id);
        let line = text.line_around(mention.digits.start);
        let title = self.row_title(text, mention).map(fold);
        let is_label_of = |name: usize| {
            let between = text
                .document
                .source()
                .get(mention.digits.end..name)
                .and_then(|between| between.split_once("]("));
            between
                .is_some_and(|(label, target)| !label.contains(['[', ']']) && !target.contains(')'))
        };
        let is_named = |record: &Record| {
            text.names.iter().any(|(digits, named)| {
                named.path == record.path
                    && line.contains(&digits.start)
                    && (title.is_some() || is_label_of(digits.start))
            })
        };

        let is_titled =
            |record: &Record| title.is_some() && record.text("title").map(fold) == title;
        let own = self.family.iter().find(|(record, _)| record.path == *text.path).filter(
            |(record, _)| {
                let is_heading = text.document.source()[line.clone()].starts_with("# ")
                    && record.id == mention.id;
                is_heading
                    || (record.id != mention.id
                        && record.id.is_within(&mention.id)
                        && mention.key.as_deref().is_some_and(|key| key.contains("parent")))
            },
        );
        only(candidates())
            .or(own)
            .or_else(|| only(candidates().filter(|(record, _)| is_named(record))))
            .or_else(|| only(candidates().filter(|(record, _)| is_titled(record))))?
            .1
    }

    /// The title of the row that this mention opens.
    fn row_title(&self, text: &Text<'_>, mention: &Mention) -> Option<&'a str> {
        let index =
            self.corpus.ledger.index.as_ref().ok().filter(|index| index.path == *text.path)?;
        let row = self
            .corpus
            .ledger
            .holding(&mention.id)?
            .rows()
            .find(|row| row.digits == mention.digits)?;
        Some(index.text(&row.title))
    }

    /// With one row for each holder, the last row belongs to the last holder.
    fn settle_last_row(&self, text: &Text<'_>, found: &mut [(&Mention, Meant)]) {
        let rows: Vec<_> = found
            .iter_mut()
            .filter(|(mention, _)| {
                mention.id == *self.id && self.row_title(text, mention).is_some()
            })
            .collect();
        let rowless = only(
            (0..self.holders.len()).filter(|&n| rows.iter().all(|(_, meant)| *meant != Some(n))),
        );
        if rows.len() == self.holders.len()
            && let Some((_, meant)) = only(rows.into_iter().filter(|(_, meant)| meant.is_none()))
        {
            *meant = rowless;
        }
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
