//! One kind's collection, with gald3r's own view of its records and rows.

use std::ops::Deref;
use std::sync::Arc;

use super::{Kind, Record};
use crate::base::path::RepoPath;
use crate::formats::gald3r::index::{Index, Row};
use crate::model::ids;
use crate::model::numbering::IdScheme;
use crate::model::{self, Collection, ItemId, Readable, Status, Vocabulary};
use crate::rules::Outcome;

pub struct Ledger {
    pub kind: Kind,
    pub vocabulary: Vocabulary,
    pub index_path: RepoPath,
    /// Its rows stand in the order of the collection's listings.
    pub index: Readable<Index>,
    /// In the order of the collection's items.
    pub records: Vec<Record>,
    pub archived: Vec<Record>,
    pub scheme: IdScheme,
    pub collection: Arc<Collection>,
}

/// Everything that carries one id.
#[derive(Clone, Copy)]
pub struct IdGroup<'a> {
    pub id: &'a ItemId,
    ledger: &'a Ledger,
    group: model::IdGroup<'a>,
}

impl Deref for Ledger {
    type Target = Collection;

    fn deref(&self) -> &Collection {
        &self.collection
    }
}

impl Ledger {
    /// In id order.
    pub fn groups(&self) -> impl Iterator<Item = IdGroup<'_>> {
        self.collection.groups().map(|group| IdGroup { id: group.id, ledger: self, group })
    }

    pub fn group(&self, id: &ItemId) -> Option<IdGroup<'_>> {
        self.collection.group(id).map(|group| IdGroup { id: group.id, ledger: self, group })
    }

    /// Its file may lag behind, which `status-mismatch` reports.
    pub fn is_listed_as_finished(&self, id: &ItemId) -> bool {
        let mut listings = self.collection.group(id).into_iter().flat_map(|group| group.listings());
        listings.any(|listing| listing.says().status().is_some_and(Status::is_finished))
    }

    /// The ids on the board whose first number lies between these two.
    pub fn numbered(&self, from: u64, to: u64) -> impl Iterator<Item = &ItemId> {
        let later = self.ids_from(&ItemId::new(&from.to_string()));
        later.take_while(move |id| ids::number(id).is_some_and(|number| number <= to))
    }

    pub fn record_at(&self, path: &RepoPath) -> Option<&Record> {
        self.records.get(self.position_at(path)?)
    }

    /// The index, or `None` after noting why it was not checked.
    pub fn checked_index(&self, out: &mut Outcome) -> Option<&Index> {
        if out.sees_index(self) { self.index.as_ref().ok() } else { None }
    }

    /// The same, provided that no file can be hiding from a comparison with it.
    pub fn index_in_full_view(&self, out: &mut Outcome) -> Option<&Index> {
        if out.sees_all(self) { self.index.as_ref().ok() } else { None }
    }

    /// The record's rows, or why they cannot be known or told from another record's.
    pub fn rows_of(&self, id: &ItemId) -> Readable<(&Index, Vec<&Row>)> {
        let index = self.index.as_ref().map_err(Clone::clone)?;
        let group = self.group(id).filter(|group| group.sole_record().is_some());
        Ok((index, group.ok_or("several files hold its id")?.listings().collect()))
    }
}

impl<'a> IdGroup<'a> {
    pub fn records(self) -> impl ExactSizeIterator<Item = &'a Record> {
        self.group.item_positions.iter().map(|&n| &self.ledger.records[n])
    }

    pub fn sole_record(self) -> Option<&'a Record> {
        if self.group.is_duplicated() { None } else { self.records().next() }
    }

    /// A row's status as a message shows it.
    pub fn shown(self, index: &Index, row: &Row) -> String {
        let listing = self.group.listings().find(|listing| listing.line == row.line);
        listing.map(|listing| listing.shown(&index.document)).unwrap_or_default()
    }

    pub fn rows(self) -> impl Iterator<Item = &'a Row> {
        let rows = self.ledger.index.as_ref().map_or(&[][..], |index| &index.rows);
        self.group.listing_positions.iter().map(|&n| &rows[n])
    }

    /// The rows that give a status. A summary row outranks the inline record that it summarises.
    pub fn listings(self) -> impl Iterator<Item = &'a Row> {
        let rows = self.rows().zip(self.group.listings());
        rows.filter(|(_, listing)| listing.status.is_some()).map(|(row, _)| row)
    }

    pub fn rows_disagree(self) -> bool {
        self.group.rows_disagree()
    }

    pub fn status(self) -> Option<Status> {
        self.group.status()
    }
}
