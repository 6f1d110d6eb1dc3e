//! What a change does to each board, item by item.

use std::collections::{BTreeMap, HashSet};

use super::{Request, Source, load};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::model::entry::{self, Entry, Form};
use crate::model::finding::Finding;
use crate::model::{ItemId, Status};

pub struct Difference {
    /// By board.
    pub items: BTreeMap<RepoPath, Vec<ItemDifference>>,
    pub findings: Vec<Finding>,
}

pub struct ItemDifference {
    pub what: Happening,
    /// As it is now, or as it last was.
    pub entry: Entry,
    /// The id that it had, for a renumbering.
    pub old_name: Option<String>,
    pub dependencies_added: Vec<ItemId>,
    pub dependencies_removed: Vec<ItemId>,
}

/// In the order of the report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Happening {
    Added,
    Started,
    Finished,
    Cancelled,
    Reopened,
    Archived,
    Removed,
    Renumbered,
    DependenciesChanged,
}

/// A board's items, without the lines that restate them, and those of `earlier` that it has archived.
#[derive(Default)]
struct Version {
    entries: Vec<Entry>,
    archived: HashSet<usize>,
}

impl Request<'_> {
    /// From `revision` to the request's own source.
    pub fn difference(&self, revision: &str) -> Result<Difference> {
        self.settings.require_valid()?;
        let base = Source::Revision(self.repository.require_commit(revision)?.to_string());
        let mut before = Self { source: base, ..self.clone() }.versions(&BTreeMap::new())?;
        let mut items = BTreeMap::new();
        for (folder, new) in self.versions(&before)? {
            items
                .insert(folder.clone(), compare(&before.remove(&folder).unwrap_or_default(), &new));
        }
        items.extend(
            before.into_iter().map(|(folder, old)| (folder, compare(&old, &Version::default()))),
        );
        Ok(Difference { items, findings: self.since(revision)?.examination.findings })
    }

    fn versions(
        &self,
        earlier: &BTreeMap<RepoPath, Version>,
    ) -> Result<BTreeMap<RepoPath, Version>> {
        load::with_boards(self, |mut boards| {
            boards.set_aside_unusable();
            let mut versions = BTreeMap::new();
            for board in boards.boards.iter().map(|loaded| &*loaded.board) {
                let mut entries = entry::entries(board);
                entries.retain(|entry| !matches!(entry.form, Form::Restatement(_)));
                let off_board =
                    board.collections.iter().flat_map(|all| all.archived.iter().chain(&all.drafts));
                let titles: HashSet<_> =
                    off_board.filter_map(|item| item.title.as_deref().map(fold)).collect();
                let old = earlier
                    .get(&board.id.folder)
                    .into_iter()
                    .flat_map(|old| old.entries.iter().enumerate());
                let archived = old.filter(|(_, entry)| {
                    titles.contains(&fold(&entry.title)) || board.has_archived(entry)
                });
                versions.insert(
                    board.id.folder.clone(),
                    Version { entries, archived: archived.map(|(n, _)| n).collect() },
                );
            }
            Ok(versions)
        })
    }
}

fn compare(old: &Version, new: &Version) -> Vec<ItemDifference> {
    let successors = entry::successors(&old.entries, &new.entries);
    let plain = |what, entry: &Entry| ItemDifference {
        what,
        entry: entry.clone(),
        old_name: None,
        dependencies_added: Vec::new(),
        dependencies_removed: Vec::new(),
    };
    // A dependency that follows a renumbering has not changed.
    let pairs = old
        .entries
        .iter()
        .zip(&successors)
        .filter_map(|(entry, next)| Some((entry, &new.entries[(*next)?])));
    let new_ids: HashSet<_> = pairs
        .map(|(old, new)| (old.scope_key(), &old.id, &new.id))
        .filter(|(_, old, new)| old != new)
        .collect();
    let mut all = Vec::new();
    for (n, (entry, next)) in old.entries.iter().zip(&successors).enumerate() {
        let Some(next) = next.map(|n| &new.entries[n]) else {
            all.push(plain(
                if new.archived.contains(&n) { Happening::Archived } else { Happening::Removed },
                entry,
            ));
            continue;
        };
        let what = match next.status.filter(|_| next.status != entry.status) {
            Some(Status::Completed) => Some(Happening::Finished),
            Some(status) if status.is_finished() => Some(Happening::Cancelled),
            Some(_) if entry.status.is_some_and(Status::is_finished) => Some(Happening::Reopened),
            Some(Status::InProgress) => Some(Happening::Started),
            _ => None,
        };
        all.extend(what.map(|what| plain(what, next)));
        if next.id != entry.id {
            all.push(ItemDifference {
                old_name: Some(entry.name.clone()),
                ..plain(Happening::Renumbered, next)
            });
        }
        let is_same = |old: &ItemId, new: &ItemId| {
            old == new || new_ids.contains(&(entry.scope_key(), old, new))
        };
        let dependencies_added: Vec<_> = next
            .depends_on
            .iter()
            .filter(|new| !entry.depends_on.iter().any(|old| is_same(old, new)))
            .cloned()
            .collect();
        let dependencies_removed: Vec<_> = entry
            .depends_on
            .iter()
            .filter(|old| !next.depends_on.iter().any(|new| is_same(old, new)))
            .cloned()
            .collect();
        if !dependencies_added.is_empty() || !dependencies_removed.is_empty() {
            all.push(ItemDifference {
                dependencies_added,
                dependencies_removed,
                ..plain(Happening::DependenciesChanged, next)
            });
        }
    }
    let kept: HashSet<_> = successors.into_iter().flatten().collect();
    let added = new.entries.iter().enumerate().filter(|(n, _)| !kept.contains(n));
    all.extend(added.map(|(_, entry)| plain(Happening::Added, entry)));
    all.sort_by_key(|one| one.what);
    all
}
