//! An index against the items that it lists: rows that are missing, repeated or out of date.

pub mod direction;
mod rows;
mod statuses;

pub use rows::{DUPLICATE_ROW, ORPHAN};
pub use statuses::{CONFLICTING_ROWS, STATUS_MISMATCH};

use super::Outcome;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::Fault;
use crate::model::{AnyBoard, Collection, Index, Indexing, Listing, Location};
use crate::syntax::{Document, Splice};

/// A collection whose index can be read.
struct Indexed<'a> {
    board: &'a dyn AnyBoard,
    format: &'a dyn Indexing,
    collection: &'a Collection,
    index: &'a Index,
    document: &'a Document,
}

/// An index that cannot be trusted is noted, and never taken for an empty one.
fn indexed<'a>(board: &'a dyn AnyBoard, out: &mut Outcome) -> Vec<Indexed<'a>> {
    let mut all = Vec::new();
    for collection in &board.collections {
        if let Some((format, index)) = board.indexing().zip(collection.index.as_ref())
            && out.sees_index(collection)
            && let Some(document) = board.snapshot.document(&index.path)
        {
            all.push(Indexed { board, format, collection, index, document });
        }
    }
    all
}

impl Indexed<'_> {
    fn location(&self, row: &Listing) -> Location {
        Location::span_on_line(&self.index.path, self.document, &row.span, row.line)
    }

    fn title(&self, row: &Listing) -> &str {
        &self.document.source()[row.title.clone()]
    }

    fn edits(&self, splices: Vec<Splice>) -> Result<Vec<Edit>, Withheld> {
        Ok(vec![Edit::splice(&self.index.path, self.document, splices)?])
    }

    /// A fault of the rows of one id. It points at the last.
    fn fault(&self, last: &Listing, others: &[&Listing], predicate: &str) -> Fault {
        let subject = self.collection.kind.subject(&last.id);
        let fault = Fault::new(self.location(last), format!("{subject} {predicate}"));
        fault.about(subject).related(others.iter().map(|row| self.location(row)))
    }
}
