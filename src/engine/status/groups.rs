//! Gathers a board's work by feature, phase or milestone.

use std::collections::HashMap;

use crate::base::words::fold;
use crate::model::{AnyBoard, Collection, Item, Kind};

const MILESTONE: Kind = Kind("milestone");

pub struct Members<'a> {
    pub kind: Kind,
    pub name: String,
    pub title: String,
    /// `None` for a milestone that is only a word in its tasks.
    pub owner: Option<&'a Item>,
    /// Whether it went into the archive with its milestone.
    pub has_shipped: bool,
    /// In the order of their list.
    pub items: Vec<&'a Item>,
}

/// Whether its items hold the work, or will once they are planned.
pub fn holds_groups(board: &dyn AnyBoard, collection: &Collection) -> bool {
    board.collections.first().is_some_and(|work| work.kind != collection.kind)
        && collection.items.iter().all(|item| item.folder.is_some() || item.part.is_some())
}

impl<'a> Members<'a> {
    fn of(board: &dyn AnyBoard, owner: &'a Item) -> Self {
        let work = super::Work::of(owner);
        Self {
            kind: owner.kind,
            name: work.name,
            title: work.title,
            owner: Some(owner),
            has_shipped: board.has_left_index(owner),
            items: Vec::new(),
        }
    }

    /// Whether it is a feature or a phase, which is a piece of work itself.
    pub fn is_work(&self) -> bool {
        self.kind != MILESTONE
    }

    pub fn is_finished(&self) -> bool {
        let own = self.owner.and_then(Item::status);
        (self.has_shipped || own.map_or(!self.items.is_empty(), |status| status.is_finished()))
            && self
                .items
                .iter()
                .all(|item| item.status().is_some_and(|status| status.is_finished()))
    }
}

/// The groups in id order, and the work that belongs to none.
pub fn gather(board: &dyn AnyBoard) -> (Vec<Members<'_>>, Vec<&Item>) {
    let (mut groups, mut loose) = (Vec::new(), Vec::new());
    let (mut by_folder, mut by_word) = (HashMap::new(), HashMap::new());
    for collection in
        board.collections.iter().filter(|one| holds_groups(board, one) || one.kind == MILESTONE)
    {
        for owner in collection
            .groups()
            .flat_map(|group| group.items())
            .filter(|item| !board.is_parked(item))
        {
            if let Some(folder) = &owner.folder {
                by_folder.insert(&folder.path, groups.len());
            } else if owner.kind == MILESTONE {
                let words = [Some(owner.id.as_str()), owner.title.as_deref()];
                by_word.extend(words.into_iter().flatten().map(|word| (fold(word), groups.len())));
            }
            groups.push(Members::of(board, owner));
        }
    }
    for (n, collection) in
        board.collections.iter().enumerate().filter(|(_, one)| !holds_groups(board, one))
    {
        for item in collection
            .items
            .iter()
            .map(|item| &**item)
            .filter(|item| n == 0 || item.status().is_some())
        {
            let milestone = || {
                let word =
                    item.document().filter(|_| item.part.is_none())?.fields()?.text("milestone")?;
                Some(word).filter(|word| !fold(word).is_empty())
            };
            if let Some(&group) = item.path.ancestors().find_map(|folder| by_folder.get(&folder)) {
                groups[group].items.push(item);
            } else if !by_folder.is_empty() {
                // It lies in a parked folder.
            } else if let Some(word) = milestone() {
                let group = *by_word.entry(fold(word)).or_insert(groups.len());
                if group == groups.len() {
                    groups.push(Members {
                        kind: MILESTONE,
                        name: word.into(),
                        title: String::new(),
                        owner: None,
                        has_shipped: false,
                        items: Vec::new(),
                    });
                }
                groups[group].items.push(item);
            } else {
                loose.push(item);
            }
        }
    }
    groups.retain(|group| group.is_work() || !group.items.is_empty());
    (groups, loose)
}
