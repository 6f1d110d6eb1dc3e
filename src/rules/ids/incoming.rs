//! Finds this branch's records whose ids the branch to be merged has used for other records.

use std::collections::HashSet;

use super::copies;
use super::origin::IdHistory;

use crate::model::renumbering::Incoming;
use crate::model::{AnyBoard, Collection, Item};

/// The incoming board's counterpart of `collection`.
pub fn counterpart<'a>(
    incoming: &'a Incoming,
    board: &dyn AnyBoard,
    collection: &Collection,
) -> Option<&'a Collection> {
    incoming.boards.iter().find(|other| other.id == board.id)?.collection(collection.kind)
}

pub struct IncomingDuplicate<'a> {
    pub item: &'a Item,
    pub rival: &'a Item,
    /// Whether the other side has had our file since the fork, as after a squash, and no longer has it.
    pub has_landed: bool,
}

/// Each of our items with its rival. Ids that are duplicated here already are left out.
pub fn rivals<'a>(
    incoming: &Incoming,
    (ours, theirs): (&'a Collection, &'a Collection),
    id_history: Option<&IdHistory<'a>>,
) -> Vec<IncomingDuplicate<'a>> {
    let [shared, added] = [&incoming.shared, &incoming.added].map(|paths| {
        paths.iter().flat_map(|path| path.as_str().split('/')).collect::<HashSet<_>>()
    });
    let mut rivals = Vec::new();
    for item in ours.groups().filter_map(|group| group.sole_item()) {
        let Some(group) = theirs.group(&item.id) else { continue };
        let name = item.home().file_name();
        let is_same = |other: &Item| {
            // A line that announces a folder is that folder's record.
            other.part.is_some()
                || other.home().file_name() == name
                || copies::kinship(item, other, None).is_some()
                || (item.may_share_id().is_some() && other.may_share_id().is_some())
        };
        if item.part.is_some() || shared.contains(name) || group.items().any(is_same) {
            continue;
        }
        let names =
            id_history.map(|id_history| id_history.origin(&item.path).names).unwrap_or_default();
        let had =
            |files: &HashSet<&str>| names.iter().any(|path| files.contains(item.name_in(path)));
        if !had(&shared) {
            let has_landed = added.contains(name) || had(&added);
            rivals.extend(group.items().next().map(|rival| IncomingDuplicate {
                item,
                rival,
                has_landed,
            }));
        }
    }
    rivals
}
