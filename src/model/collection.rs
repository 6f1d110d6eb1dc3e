//! All that a board holds of one kind: its items and the index lines that list them, joined by id.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Index, Item, ItemId, Kind, Listing, Readable, Status, Vocabulary};
use crate::base::path::RepoPath;

pub struct Collection {
    pub kind: Kind,
    /// The folder below which its items lie.
    pub folder: RepoPath,
    pub vocabulary: Readable<Vocabulary>,
    /// The live items, in path order.
    pub items: Vec<Arc<Item>>,
    /// `None` where the format keeps no index.
    pub index: Option<Index>,
    /// Not yet on the board, but others may refer to them.
    pub drafts: Vec<Arc<Item>>,
    /// Off the board, copies and backups included.
    pub archived: Vec<Arc<Item>>,
    /// The ids that a reference can still reach in the archive.
    pub retired: HashSet<ItemId>,
    /// A link or unreadable folder behind which more items may lie.
    pub blind_spot: Option<RepoPath>,
    /// Whether its items can depend on others.
    pub has_dependencies: bool,
    /// In id order.
    groups: Vec<Positions>,
    /// The positions of items and listings, in the order of `groups`.
    members: Vec<usize>,
    places: HashMap<ItemId, usize>,
}

struct Positions {
    id: ItemId,
    items: Range<usize>,
    listings: Range<usize>,
}

/// Everything that carries one id.
#[derive(Clone, Copy)]
pub struct IdGroup<'a> {
    pub id: &'a ItemId,
    /// Positions in [`Collection::items`].
    pub item_positions: &'a [usize],
    /// Positions in [`Index::listings`].
    pub listing_positions: &'a [usize],
    collection: &'a Collection,
}

impl Collection {
    pub fn new(
        kind: Kind,
        folder: RepoPath,
        vocabulary: Readable<Vocabulary>,
        items: Vec<Arc<Item>>,
        index: Option<Index>,
    ) -> Self {
        let listings = listings(index.as_ref());
        let of_items = items.iter().enumerate().map(|(n, item)| (&item.id, false, n));
        let of_listings = listings.iter().enumerate().map(|(n, listing)| (&listing.id, true, n));
        let mut carriers: Vec<_> = of_items.chain(of_listings).collect();
        carriers.par_sort();

        let (mut groups, mut start) = (Vec::new(), 0);
        for same in carriers.chunk_by(|one, other| one.0 == other.0) {
            let middle = start + same.partition_point(|(_, is_listing, _)| !is_listing);
            let end = start + same.len();
            groups.push(Positions {
                id: same[0].0.clone(),
                items: start..middle,
                listings: middle..end,
            });
            start = end;
        }
        Self {
            members: carriers.iter().map(|(.., position)| *position).collect(),
            places: groups.iter().enumerate().map(|(n, group)| (group.id.clone(), n)).collect(),
            groups,
            kind,
            folder,
            vocabulary,
            items,
            index,
            drafts: Vec::new(),
            archived: Vec::new(),
            retired: HashSet::new(),
            blind_spot: None,
            has_dependencies: false,
        }
    }

    /// In id order.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = IdGroup<'_>> {
        self.groups.iter().map(|positions| self.group_at(positions))
    }

    pub fn group(&self, id: &ItemId) -> Option<IdGroup<'_>> {
        Some(self.group_at(&self.groups[self.position(id)?]))
    }

    /// Where the id's group stands in [`Self::groups`].
    pub fn position(&self, id: &ItemId) -> Option<usize> {
        self.places.get(id).copied()
    }

    fn group_at<'a>(&'a self, positions: &'a Positions) -> IdGroup<'a> {
        IdGroup {
            id: &positions.id,
            item_positions: &self.members[positions.items.clone()],
            listing_positions: &self.members[positions.listings.clone()],
            collection: self,
        }
    }

    /// The ids on the board, in order from `first`.
    pub fn ids_from(&self, first: &ItemId) -> impl Iterator<Item = &ItemId> + use<'_> {
        let start = self.groups.partition_point(|group| group.id < *first);
        self.groups[start..].iter().map(|group| &group.id)
    }

    /// Whether a live item, a listing or a draft has the id.
    pub fn is_current(&self, id: &ItemId) -> bool {
        self.places.contains_key(id) || self.drafts.iter().any(|draft| draft.id == *id)
    }

    pub fn knows(&self, id: &ItemId) -> bool {
        self.is_current(id) || self.retired.contains(id)
    }

    /// Every id that the archive holds or lists, those of copies included.
    pub fn archived_ids(&self) -> impl Iterator<Item = &ItemId> {
        self.retired.iter().chain(self.archived.iter().map(|item| &item.id))
    }

    /// The position of the live item that is the whole of this file.
    pub fn position_at(&self, path: &RepoPath) -> Option<usize> {
        let position = self.items.binary_search_by(|item| item.path.cmp(path)).ok()?;
        self.items[position].part.is_none().then_some(position)
    }
}

fn listings(index: Option<&Index>) -> &[Listing] {
    index.and_then(|index| index.listings.as_deref().ok()).unwrap_or_default()
}

impl<'a> IdGroup<'a> {
    pub fn items(self) -> impl ExactSizeIterator<Item = &'a Item> {
        self.item_positions.iter().map(|&n| &*self.collection.items[n])
    }

    pub fn sole_item(self) -> Option<&'a Item> {
        if self.is_duplicated() { None } else { self.items().next() }
    }

    pub fn is_duplicated(self) -> bool {
        self.item_positions.len() > 1
    }

    pub fn listings(self) -> impl Iterator<Item = &'a Listing> {
        let all = listings(self.collection.index.as_ref());
        self.listing_positions.iter().map(|&n| &all[n])
    }

    /// The listings that give a status, each with its position.
    pub fn rows(self) -> impl Iterator<Item = (usize, &'a Listing)> {
        let all = self.listing_positions.iter().copied().zip(self.listings());
        all.filter(|(_, listing)| listing.status.is_some())
    }

    pub fn rows_disagree(self) -> bool {
        if self.listing_positions.len() < 2 {
            return false;
        }
        let mut kinds = Vec::new();
        for (_, row) in self.rows() {
            if !kinds.contains(&row.says()) {
                kinds.push(row.says());
            }
        }
        kinds.iter().any(|one| kinds.iter().any(|other| !one.agrees_with(other)))
    }

    /// The item's own, or the index's where there is no item to ask.
    pub fn status(self) -> Option<Status> {
        let listed = || self.listings().find_map(|listing| listing.says().status());
        self.items().find_map(Item::status).or_else(listed)
    }
}
