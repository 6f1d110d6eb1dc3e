//! New ids: above all that are in use anywhere, and never one that history has used.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::corpus::Corpus;
use crate::base::path::RepoPath;
use crate::base::words::quote;
use crate::model::edit::Withheld;
use crate::model::history::{FileHistory, Unknown};
use crate::model::numbering::Numbering;
use crate::model::{AnyBoard, Collection, Item, ItemId, ids};

pub struct FreshIds<'a> {
    corpus: &'a Corpus<'a>,
    /// On the board, on other branches and in other worktrees.
    taken: BTreeSet<ItemId>,
    /// By any file in history.
    used: HashSet<ItemId>,
    /// By slug, the ids from renumberings that were undone or have not landed. The record may have its own again.
    offered: HashMap<&'a str, Vec<ItemId>>,
}

/// The ids that files and listings have on other branches and in any worktree, and the reserved ones.
pub fn taken_elsewhere(
    (board, collection, numbering): (&dyn AnyBoard, &Collection, &dyn Numbering),
    history: &dyn FileHistory,
) -> Result<BTreeSet<ItemId>, Unknown> {
    let names = history.names_elsewhere()?;
    let ids = |paths: &BTreeSet<_>| -> BTreeSet<_> {
        let paths = paths.iter().filter(|path: &&RepoPath| path.is_within(&board.id.folder));
        paths.filter_map(|path| Some(numbering.name_parts(path.as_str())?.id)).collect()
    };
    let (mut taken, renumbered) = (ids(&names.files), ids(&names.renumbered));
    if let Some(index) = &collection.index {
        for version in history.versions_elsewhere(&index.path)? {
            let listed = numbering.ids_listed_in(&version).into_iter();
            taken.extend(listed.filter(|id| !renumbered.contains(id)));
        }
    }
    taken.extend(names.branches.iter().filter_map(|name| numbering.in_branch_name(name)));
    taken.extend(history.reserved(&board.id.folder, collection.kind)?);
    Ok(taken)
}

impl<'a> FreshIds<'a> {
    pub fn new(corpus: &'a Corpus<'a>, history: &'a dyn FileHistory) -> Result<Self, Unknown> {
        let collection = corpus.collection;
        let mut taken = taken_elsewhere((corpus.board, collection, corpus.numbering), history)?;
        taken.extend(collection.groups().map(|group| group.id.clone()));
        taken.extend(collection.index.iter().flat_map(|index| &index.mentioned).cloned());
        taken.extend(collection.archived_ids().cloned());
        let mut this = Self { corpus, taken, used: HashSet::new(), offered: HashMap::new() };
        for path in &history.names_elsewhere()?.renumbered {
            this.note(path.as_str(), true);
        }
        if let Ok(log) = history.log() {
            for change in log.files.changes().iter().filter(|change| !change.keeps_id) {
                let commit = &log.commits[change.commit];
                let is_offer =
                    log.commits.is_undone(change.commit) && commit.trailer("Medic-Run").is_some();
                if let Some(new) = &change.new {
                    this.note(&new.path, is_offer);
                }
            }
        }
        Ok(this)
    }

    fn note(&mut self, path: &'a str, is_offer: bool) {
        let Some(parts) = self.corpus.numbering.name_parts(path) else { return };
        if is_offer {
            self.offered.entry(parts.slug).or_default().push(parts.id);
        } else {
            let numbering = self.corpus.numbering;
            self.used.extend(std::iter::successors(Some(parts.id), |id| numbering.parent(id)));
        }
    }

    /// The id that the user has typed. It may fill a gap, even one that a deleted record left.
    pub fn claim(&mut self, item: &Item, typed: &str) -> Result<ItemId, Withheld> {
        let (prefix, typed) = (ids::prefix(&item.id), typed.to_lowercase());
        let digits = typed.strip_prefix(prefix).unwrap_or(&typed);
        let numbers: Option<Vec<_>> =
            digits.split('.').map(|part| part.parse::<u32>().ok().filter(|n| *n > 0)).collect();
        let numbers =
            numbers.ok_or_else(|| format!("{} is no {} id", quote(&typed), item.kind.name()))?;
        let id = ItemId::new(&format!(
            "{prefix}{}",
            Vec::from_iter(numbers.iter().map(u32::to_string)).join(".")
        ));
        let (numbering, subject) = (self.corpus.numbering, item.kind.subject(&id));
        if numbering.parent(&id) != numbering.parent(&item.id) {
            return Err(format!("{subject} would have another parent than {}", item.subject()));
        }
        if self.taken.iter().any(|other| numbering.is_within(other, &id)) {
            return Err(format!("{subject} is taken, here or on another branch"));
        }
        self.taken.insert(id.clone());
        Ok(id)
    }

    /// It also passes over any id that a dangling reference would capture.
    pub fn mint(&mut self, item: &Item) -> Result<ItemId, Withheld> {
        let numbering = self.corpus.numbering;
        let is_free = |id: &ItemId| {
            !self.taken.contains(id) && !self.used.contains(id) && !self.corpus.refers_to(id)
        };
        let slug = numbering.name_parts(item.path.as_str()).map(|parts| parts.slug);
        let own = slug.and_then(|slug| self.offered.get(slug)).into_iter().flatten();
        let mut own =
            own.filter(|id| **id > item.id && numbering.parent(id) == numbering.parent(&item.id));
        let is_offered = |id: &ItemId| self.offered.values().flatten().any(|other| other == id);
        let new = own.find(|id| is_free(id)).cloned().or_else(|| {
            numbering.following(&item.id, &self.taken).find(|id| is_free(id) && !is_offered(id))
        });
        let new = new.ok_or("no higher id is left")?;
        self.taken.insert(new.clone());
        Ok(new)
    }
}
