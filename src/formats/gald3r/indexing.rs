//! How the neutral rules read and write TASKS.md, BUGS.md and FEATURES.md.

use std::sync::Arc;

use super::Board;
use super::index::new_row::RowWriter;
use super::index::{self, Index};
use super::project::validated::status_word;
use super::records::{Kind, Record};
use crate::base::words::fold;
use crate::model::edit::Withheld;
use crate::model::{self, Indexing, Item, Listing, Term};
use crate::syntax::{Document, Splice};

impl Indexing for Board {
    fn listings_in(&self, kind: model::Kind, version: &Arc<Document>) -> Vec<Listing> {
        let ledger = self.ledger(Kind::of(kind));
        index::parse(ledger.kind, &ledger.vocabulary, &ledger.index_path, version).listings()
    }

    fn restate(&self, item: &Item, position: usize) -> Result<Splice, Withheld> {
        let (index, _) = self.ledger(Kind::of(item.kind)).rows_of(&item.id)?;
        let record = self.record_at(&item.path).zip(item.term.as_ref());
        let (record, term) = record.ok_or("its status is not known")?;
        index.restate(&index.rows[position], record, term)
    }

    fn additions(&self, items: &[&Item]) -> Vec<Result<Splice, Withheld>> {
        let Some(ledger) = items.first().map(|item| self.ledger(Kind::of(item.kind))) else {
            return Vec::new();
        };
        let Ok(index) = &ledger.index else { return Vec::new() };
        let writer = RowWriter::new(ledger, index);
        let addition = |item: &&Item| {
            ledger.rows_of(&item.id)?;
            let record = ledger.record_at(&item.path).ok_or("it is not on the live board")?;
            require_no_hidden_row(index, record)?;
            writer.insertion(record)
        };
        items.iter().map(addition).collect()
    }

    fn status_word<'t>(&self, item: &Item, term: &'t Term) -> &'t str {
        status_word(self, &item.path, term)
    }
}

/// A sample may use any id, but would not have the record's title.
fn require_no_hidden_row(index: &Index, record: &Record) -> Result<(), Withheld> {
    let title = record.text("title").map(fold).filter(|title| !title.is_empty());
    let hidden = index.quoted.iter().filter(|line| line.id == record.id).find(|line| {
        line.is_suspect
            || title.as_ref().is_some_and(|title| fold(index.text(&line.span)).contains(title))
    });
    hidden.map_or(Ok(()), |line| {
        let number = index.document.line_at(line.span.start);
        Err(format!(
            "its row is at line {number}, inside a code fence or a comment; close or remove that"
        ))
    })
}
