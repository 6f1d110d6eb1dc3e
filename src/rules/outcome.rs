//! What one rule found, and what it could not check.

use std::ops::Deref;

use crate::base::path::RepoPath;
use crate::base::words::some;
use crate::model::finding::{BlindSpot, Fault};
use crate::model::snapshot::Snapshot;
use crate::model::{Collection, Item, Readable};
use crate::syntax::Document;
use crate::syntax::frontmatter::Fields;

#[derive(Default)]
pub struct Outcome {
    pub faults: Vec<Fault>,
    /// Why the rule, or a part of it, could not run.
    pub not_checked: Vec<String>,
    /// Where a later repair may uncover faults that are here already.
    pub blind_spots: Vec<BlindSpot>,
}

impl Outcome {
    pub fn add(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    pub fn absorb(&mut self, other: Self) {
        self.faults.extend(other.faults);
        self.not_checked.extend(other.not_checked);
        self.blind_spots.extend(other.blind_spots);
    }

    /// Notes a file that is there and cannot be trusted.
    pub fn pass_over(&mut self, snapshot: &Snapshot, path: &RepoPath) {
        if let (Some(_), Err(reason)) = (snapshot.file(path), snapshot.trusted(path)) {
            self.skip(reason);
            self.blind_spots.push(BlindSpot::File(path.clone()));
        }
    }

    /// Notes that there was nothing to read.
    pub fn skip(&mut self, reason: impl Into<String>) {
        self.not_checked.push(reason.into());
    }

    /// The part, or `None` after noting why it was not checked.
    pub fn need<'p, T>(&mut self, part: &'p Readable<T>) -> Option<&'p T> {
        if let Err(reason) = part {
            self.skip(reason);
            self.blind_spots.push(BlindSpot::Everywhere);
        }
        part.as_ref().ok()
    }

    /// Whether the index can be read, if there is to be one. Its loss hides only its own kind.
    pub fn sees_index(&mut self, collection: &Collection) -> bool {
        let Some(index) = &collection.index else { return true };
        let Err(reason) = &index.listings else { return true };
        self.skip(reason);
        if index.exists || !collection.items.is_empty() {
            self.blind_spots.push(BlindSpot::Kind(collection.kind.name()));
        }
        false
    }

    /// Whether, besides, no item can be hiding behind a link or in an unreadable folder.
    pub fn sees_all(&mut self, collection: &Collection) -> bool {
        let Some(path) = &collection.blind_spot else { return self.sees_index(collection) };
        self.skip(format!("{path} cannot be looked into"));
        self.blind_spots.push(BlindSpot::Kind(collection.kind.name()));
        false
    }

    /// Notes the ids that several items hold, since a reference to one of them is ambiguous.
    pub fn pass_over_duplicates(&mut self, collection: &Collection) {
        let duplicated = collection.groups().filter(|group| group.is_duplicated());
        let subjects: Vec<_> = duplicated.map(|group| collection.kind.subject(group.id)).collect();
        if !subjects.is_empty() {
            self.skip(format!("several files hold {}", some(&subjects)));
            self.blind_spots.extend(subjects.into_iter().map(BlindSpot::Subject));
        }
    }

    /// The items that can be read. The others are noted as not checked.
    pub fn readable<'i, T: Deref<Target = Item>>(
        &mut self,
        items: impl IntoIterator<Item = &'i T>,
    ) -> Vec<&'i T> {
        let (readable, others): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| item.is_readable);
        if !others.is_empty() {
            let subjects: Vec<_> = others.iter().map(|item| item.subject()).collect();
            self.skip(format!("no readable frontmatter in {}", some(&subjects)));
            self.blind_spots.extend(subjects.into_iter().map(BlindSpot::Subject));
        } else if readable.is_empty() {
            self.skip("there is no record to read");
        }
        readable
    }

    /// The same, for a rule that reads the frontmatter itself.
    pub fn with_fields<'i, T: Deref<Target = Item> + 'i>(
        &mut self,
        items: impl IntoIterator<Item = &'i T>,
    ) -> Vec<(&'i T, &'i Document, &'i Fields)> {
        let parsed = |item: &'i T| Some((item, item.document()?, item.document()?.fields()?));
        self.readable(items).into_iter().filter_map(parsed).collect()
    }
}
