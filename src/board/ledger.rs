//! All that a board holds of one kind: files and rows, joined by id. Never says which is right.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Archived, Dialect, Index, Kind, Part, Record, RecordId, Row, Shape, Vocabulary};
use crate::path::RepoPath;

pub struct Ledger {
    pub kind: Kind,
    pub dialect: Arc<Dialect>,
    pub vocabulary: Vocabulary,
    pub folder: RepoPath,
    pub index_path: RepoPath,
    pub index: Part<Index>,
    /// The live records, in path order.
    pub records: Vec<Record>,
    /// Not yet on the board, but others may refer to them.
    pub drafts: Vec<Record>,
    pub archived: Vec<Archived>,
    /// Ids that the archive holds or lists.
    pub retired: HashSet<RecordId>,
    /// A link or unreadable folder behind which more records may lie.
    pub blind_spot: Option<RepoPath>,
    /// Whether the board has an index or any file of this kind, readable or not.
    pub is_in_use: bool,
    /// In id order.
    by_id: Vec<(RecordId, Positions)>,
    /// Where each id stands in `by_id`.
    places: HashMap<RecordId, usize>,
}

#[derive(Default)]
struct Positions {
    records: Vec<usize>,
    rows: Vec<usize>,
}

/// Everything that carries one id.
#[derive(Clone, Copy)]
pub struct Holding<'a> {
    pub id: &'a RecordId,
    ledger: &'a Ledger,
    positions: &'a Positions,
}

impl Ledger {
    pub fn new(
        dialect: Arc<Dialect>,
        vocabulary: Vocabulary,
        folder: RepoPath,
        (index_path, index): (RepoPath, Part<Index>),
        records: Vec<Record>,
    ) -> Self {
        let mut by_id = HashMap::<RecordId, Positions>::with_capacity(records.len());
        for (n, record) in records.iter().enumerate() {
            by_id.entry(record.id.clone()).or_default().records.push(n);
        }
        for (n, row) in index.iter().flat_map(|index| &index.rows).enumerate() {
            by_id.entry(row.id.clone()).or_default().rows.push(n);
        }
        let mut by_id: Vec<_> = by_id.into_iter().collect();
        by_id.par_sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        let places = by_id.iter().enumerate().map(|(n, (id, _))| (id.clone(), n)).collect();
        let (drafts, archived, retired, blind_spot, is_in_use) = Default::default();
        Self {
            kind: dialect.kind,
            dialect,
            drafts,
            vocabulary,
            folder,
            index_path,
            index,
            records,
            archived,
            retired,
            blind_spot,
            is_in_use,
            by_id,
            places,
        }
    }

    /// In id order.
    pub fn holdings(&self) -> impl Iterator<Item = Holding<'_>> {
        self.by_id.iter().map(|(id, positions)| Holding { id, ledger: self, positions })
    }

    pub fn holding(&self, id: &RecordId) -> Option<Holding<'_>> {
        self.by_id.get(*self.places.get(id)?).map(|(id, positions)| Holding {
            id,
            ledger: self,
            positions,
        })
    }

    fn ids_from(&self, first: &RecordId) -> impl Iterator<Item = &RecordId> + use<'_> {
        self.by_id[self.by_id.partition_point(|(id, _)| id < first)..].iter().map(|(id, _)| id)
    }

    /// The ids on the board whose first number lies between these two.
    pub fn numbered(&self, from: u64, to: u64) -> impl Iterator<Item = &RecordId> {
        let ids = RecordId::parse(self.kind, &from.to_string())
            .into_iter()
            .flat_map(|first| self.ids_from(&first));
        ids.take_while(move |id| id.number().is_some_and(|number| number <= to))
    }

    /// Whether a live record, a row or a draft has the id.
    pub fn is_current(&self, id: &RecordId) -> bool {
        self.places.contains_key(id) || self.drafts.iter().any(|draft| draft.id == *id)
    }

    pub fn knows(&self, id: &RecordId) -> bool {
        self.is_current(id) || self.retired.contains(id)
    }

    /// The record that a reference under a prefix that is no longer in use would reach under ours.
    pub fn under_own_prefix(&self, id: &RecordId) -> Option<RecordId> {
        let own = self
            .dialect
            .parse(id.numbers())
            .filter(|own| own != id && !self.knows(id) && self.knows(own))?;
        let first = RecordId::parse_prefixed(id.prefix().strip_suffix('-')?, "0")?;
        let is_in_use =
            self.ids_from(&first).next().is_some_and(|next| next.prefix() == id.prefix());
        (!is_in_use && id.prefix() != "draft-").then_some(own)
    }

    /// Whether a reference reaches nothing, even under the board's own prefix.
    pub fn lacks(&self, id: &RecordId) -> bool {
        !self.knows(id) && self.under_own_prefix(id).is_none()
    }

    /// The id that a reference means, whichever prefix it has.
    pub fn in_own_prefix(&self, id: &RecordId) -> RecordId {
        self.under_own_prefix(id).unwrap_or_else(|| id.clone())
    }

    pub fn record_at(&self, path: &RepoPath) -> Option<&Record> {
        self.records.binary_search_by(|record| record.path.cmp(path)).ok().map(|n| &self.records[n])
    }

    /// The record's rows, or why they cannot be known or told from another record's.
    pub fn rows_of(&self, record: &Record) -> Part<(&Index, Vec<&Row>)> {
        let index = self.index.as_ref().map_err(Clone::clone)?;
        let holding = self.holding(&record.id).filter(|holding| holding.sole_record().is_some());
        Ok((index, holding.ok_or("several files hold its id")?.listings().collect()))
    }
}

impl<'a> Holding<'a> {
    pub fn records(self) -> impl ExactSizeIterator<Item = &'a Record> {
        self.positions.records.iter().map(|&n| &self.ledger.records[n])
    }

    pub fn sole_record(self) -> Option<&'a Record> {
        self.records().next().filter(|_| self.records().len() == 1)
    }

    pub fn rows(self) -> impl Iterator<Item = &'a Row> {
        let rows = self.ledger.index.as_ref().map_or(&[][..], |index| &index.rows);
        self.positions.rows.iter().map(|&n| &rows[n])
    }

    /// The rows that give a status. A summary row outranks the inline record that it summarises.
    pub fn listings(self) -> impl Iterator<Item = &'a Row> {
        let has_summary = self.rows().any(|row| row.mark.is_some() && row.shape != Shape::Inline);
        self.rows()
            .filter(move |row| row.mark.is_some() && !(has_summary && row.shape == Shape::Inline))
    }

    pub fn rows_disagree(self) -> bool {
        let mut kinds = Vec::new();
        for says in self.listings().map(Row::says) {
            if !kinds.contains(&says) {
                kinds.push(says);
            }
        }
        kinds.iter().any(|one| kinds.iter().any(|other| !one.agrees_with(other)))
    }

    /// The file's word, or the row's where there is no file to ask.
    pub fn status(self) -> Option<super::Status> {
        self.records()
            .find_map(Record::status)
            .or_else(|| self.listings().find_map(|row| row.says().status()))
    }
}
