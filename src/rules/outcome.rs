//! What one rule saw, and what it could not see. A part that is missing never passes silently.

use crate::board::{Index, Ledger, Part, Record};
use crate::finding::{BlindSpot, Fault};
use crate::syntax::Document;
use crate::syntax::frontmatter::Fields;
use crate::words::list;

#[derive(Default)]
pub struct Outcome {
    pub faults: Vec<Fault>,
    /// Why the rule, or a part of it, could not run.
    pub not_checked: Vec<String>,
    /// Where a later repair may uncover faults that are here already.
    pub blind_spots: Vec<BlindSpot>,
}

impl Outcome {
    pub(super) fn add(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    /// Notes that there was nothing to read.
    pub(super) fn skip(&mut self, reason: impl Into<String>) {
        self.not_checked.push(reason.into());
    }

    /// The part, or `None` after noting why it was not checked.
    pub(super) fn need<'p, T>(&mut self, part: &'p Part<T>) -> Option<&'p T> {
        self.blind_spots.extend(part.is_err().then_some(BlindSpot::Everywhere));
        part.as_ref().map_err(|reason| self.skip(reason)).ok()
    }

    /// Likewise for an index, whose loss hides only its own kind.
    pub(super) fn index<'l>(&mut self, ledger: &'l Ledger) -> Option<&'l Index> {
        self.blind_spots.extend(
            (ledger.index.is_err() && ledger.is_in_use)
                .then_some(BlindSpot::Kind(ledger.kind.name())),
        );
        ledger.index.as_ref().map_err(|reason| self.skip(reason)).ok()
    }

    /// The index, provided that no file can be hiding from a comparison with it.
    pub(super) fn index_in_full_view<'l>(&mut self, ledger: &'l Ledger) -> Option<&'l Index> {
        let Some(path) = &ledger.blind_spot else { return self.index(ledger) };
        self.skip(format!("{path} cannot be looked into"));
        self.blind_spots.push(BlindSpot::Kind(ledger.kind.name()));
        None
    }

    /// Notes the ids that several files hold, whose rows cannot be judged.
    pub(super) fn pass_over_duplicates(&mut self, ledger: &Ledger) {
        let duplicated = ledger.holdings().filter(|holding| holding.records().len() > 1);
        let subjects: Vec<_> = duplicated.map(|holding| ledger.kind.subject(holding.id)).collect();
        if !subjects.is_empty() {
            self.skip(format!("several files hold {}", list(&subjects)));
            self.blind_spots.extend(subjects.into_iter().map(BlindSpot::Subject));
        }
    }

    /// The records whose frontmatter can be read. The others are noted as not checked.
    pub(super) fn readable<'r>(
        &mut self,
        records: impl IntoIterator<Item = &'r Record>,
    ) -> Vec<(&'r Record, &'r Document, &'r Fields)> {
        let (mut readable, mut others) = (Vec::new(), Vec::new());
        for record in records {
            match record.document().zip(record.fields()) {
                Some((document, fields)) => readable.push((record, document, fields)),
                None => others.push(record.subject()),
            }
        }
        if !others.is_empty() {
            self.skip(format!("no readable frontmatter in {}", list(&others)));
            self.blind_spots.extend(others.into_iter().map(BlindSpot::Subject));
        } else if readable.is_empty() {
            self.skip("there is no record to read");
        }
        readable
    }
}
