//! Checks that after a renumbering each reference leads where it led before.
//!
//! It goes by what the board's reader and the link parser see, and not by the renumbering's own search.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use crate::base::path::RepoPath;
use crate::model::edit::{Fix, Withheld};
use crate::model::finding::Fault;
use crate::model::proof::Proof;
use crate::model::renumbering::Meaning;
use crate::model::snapshot::File;
use crate::model::{AnyBoard, Collection, Item, ItemId, Kind, Listing, Reference};
use crate::references::Moves;
use crate::syntax::links;

/// What a reference leads to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    File(RepoPath),
    /// An item that only an index lists, by its line there.
    Row(usize),
    /// A draft or an archived item.
    Aside(ItemId),
}

struct Guard<'a> {
    before: &'a dyn AnyBoard,
    after: &'a dyn AnyBoard,
    /// The new path of each file that moves or is dropped, and the position of the fault that does it.
    moves: HashMap<&'a RepoPath, (&'a RepoPath, usize)>,
    /// The files of records that become part of another.
    dropped: Vec<&'a RepoPath>,
    meanings: HashMap<(&'a RepoPath, &'a ItemId), Vec<&'a Meaning>>,
}

/// A reference that has changed its meaning, and the old paths of the items concerned.
type Breach = (Withheld, Vec<RepoPath>);

/// The positions among `faults` of those whose fixes change what a reference means, each with the reason.
pub fn changed_meanings(
    before: &dyn AnyBoard,
    after: &dyn AnyBoard,
    faults: &[&Fault],
) -> Vec<(usize, Withheld)> {
    // Where a record takes the id that the index gives it, references to that id are meant to reach it.
    let is_guarded = |fault: &&Fault| match fault.offered_fix().map(Fix::proof) {
        Some(Proof::Listed) => false,
        proof => proof == Some(Proof::Copy) || !fault.renumbered.is_empty(),
    };
    if !faults.iter().any(is_guarded) {
        return Vec::new();
    }
    let moves: Vec<_> = faults.iter().map(|fault| Moves::of(fault.edits())).collect();
    let mut guard = Guard {
        before,
        after,
        moves: HashMap::new(),
        dropped: Vec::new(),
        meanings: HashMap::new(),
    };
    for (n, fault) in faults.iter().enumerate() {
        for (from, to) in moves[n].files().filter(|(from, _)| from.is_within(&before.id.folder)) {
            guard.moves.insert(from, (to, n));
            let joins = |folder| before.snapshot.exists(&moves[n].destination(folder));
            guard.dropped.extend(moves[n].unit_of(from).is_some_and(joins).then_some(from));
        }
        for meaning in &fault.meanings {
            guard.meanings.entry((&meaning.place.path, &meaning.id)).or_default().push(meaning);
        }
    }
    if guard.moves.is_empty() {
        return Vec::new();
    }
    let mut breaches = guard.in_documents();
    for collection in before.collections.iter().filter(|one| before.numbering(one.kind).is_some()) {
        breaches.extend(
            collection
                .items
                .iter()
                .chain(&collection.drafts)
                .filter(|item| item.part.is_none() && !guard.dropped.contains(&&item.path))
                .filter_map(|item| guard.in_item(item)),
        );
        breaches.extend(guard.in_index(collection));
    }
    let everyone: BTreeSet<_> = guard.moves.values().map(|(_, n)| *n).collect();
    let mut culprits = Vec::new();
    for (reason, paths) in breaches {
        let known: BTreeSet<_> =
            paths.iter().filter_map(|path| Some(guard.moves.get(path)?.1)).collect();
        let suspects = if known.is_empty() { &everyone } else { &known };
        culprits.extend(suspects.iter().map(|n| (*n, reason.clone())));
    }
    culprits
}

fn targets(board: &dyn AnyBoard, kind: Kind, id: &ItemId) -> BTreeSet<Target> {
    let id = board.resolve(kind, id);
    let Some(collection) = board.collection(kind) else { return BTreeSet::new() };
    match collection.group(&id) {
        Some(group) if group.items().len() > 0 => {
            group.items().map(|item| Target::File(item.path.clone())).collect()
        }
        Some(group) => group.listings().map(|listing| Target::Row(listing.line)).collect(),
        None if collection.knows(&id) => BTreeSet::from([Target::Aside(id)]),
        None => BTreeSet::new(),
    }
}

/// Where a file writes a reference.
#[derive(Clone, Copy)]
enum Written<'a> {
    Under(&'a RepoPath, &'static str),
    Line(&'a RepoPath, usize),
}

type References<'a> = Vec<(Written<'a>, Kind, ItemId)>;

fn reference<'a>(item: &'a Item, to: &'a Reference) -> (Written<'a>, Kind, ItemId) {
    let place = to.elsewhere.as_ref().and_then(|place| place.path.as_ref().zip(place.line));
    let written = place
        .map_or(Written::Under(&item.path, to.label), |(path, line)| Written::Line(path, line));
    (written, to.kind, to.id.clone())
}

fn dependencies<'a>(_: &dyn AnyBoard, item: &'a Item) -> References<'a> {
    item.depends_on.iter().map(|to| reference(item, to)).collect()
}

/// The one that it names, and the one that its id implies.
fn parents<'a>(board: &dyn AnyBoard, item: &'a Item) -> References<'a> {
    let named = item.parent.iter().map(|to| reference(item, to));
    let implied = board.numbering(item.kind).and_then(|numbering| numbering.parent(&item.id));
    named
        .chain(implied.map(|id| (Written::Line(&item.path, Meaning::IMPLIED), item.kind, id)))
        .collect()
}

impl Guard<'_> {
    fn moved<'p>(&'p self, path: &'p RepoPath) -> &'p RepoPath {
        self.moves.get(path).map_or(path, |(new, _)| new)
    }

    /// The file that stands for the item afterwards. In a folder that has gained files it may be another.
    fn anchor<'p>(&'p self, path: &'p RepoPath) -> &'p RepoPath {
        let path = self.moved(path);
        let is_another = !self.dropped.is_empty() && self.after.item_at(path).is_none();
        is_another.then(|| self.after.holder_at(path)).flatten().map_or(path, |item| &item.path)
    }

    /// What the reference meant: the holders that the fix chose, or else all that it may lead to.
    fn meant(&self, written: Written<'_>, kind: Kind, id: &ItemId) -> BTreeSet<Target> {
        let all = targets(self.before, kind, id);
        let id = self.before.resolve(kind, id);
        let (Written::Under(path, _) | Written::Line(path, _)) = written;
        let meanings = self.meanings.get(&(path, &id)).into_iter().flatten();
        let chosen: BTreeSet<_> = meanings
            .filter(|meaning| match written {
                Written::Under(_, key) => {
                    meaning.key.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(key))
                }
                Written::Line(_, line) => meaning.place.line == line,
            })
            .map(|meaning| Target::File(meaning.holder.clone()))
            .filter(|target| all.contains(target))
            .collect();
        if chosen.is_empty() { all } else { chosen }
    }

    /// `None` if each reference in `now` leads to something meant, and all that was meant is reached.
    fn compare(&self, meant: BTreeSet<Target>, now: &[BTreeSet<Target>]) -> Option<Vec<RepoPath>> {
        let moved = |target: &Target| match target {
            Target::File(path) => Target::File(self.anchor(path).clone()),
            other => other.clone(),
        };
        let is_reached =
            |target: &Target| now.iter().any(|targets| targets.contains(&moved(target)));
        let expected: BTreeSet<_> = meant.iter().map(moved).collect();
        let is_meant =
            |targets: &BTreeSet<_>| targets.is_empty() || !targets.is_disjoint(&expected);
        if meant.iter().all(is_reached) && now.iter().all(is_meant) {
            return None;
        }
        let lost = meant.iter().filter(|target| !is_reached(target));
        Some(
            lost.filter_map(|target| {
                if let Target::File(path) = target { Some(path.clone()) } else { None }
            })
            .collect(),
        )
    }

    fn in_item(&self, old: &Item) -> Option<Breach> {
        let path = self.anchor(&old.path);
        let collection = self.after.collection(old.kind)?;
        let draft =
            || collection.drafts.iter().map(|draft| &**draft).find(|draft| draft.path == *path);
        let Some(new) = collection.position_at(path).map(|n| &*collection.items[n]).or_else(draft)
        else {
            return Some((format!("{path} would not be read as a record"), vec![old.path.clone()]));
        };
        for (sort, references) in [
            ("dependency", dependencies as for<'i> fn(&dyn AnyBoard, &'i Item) -> References<'i>),
            ("parent", parents),
        ] {
            let meant = references(self.before, old).into_iter();
            let meant = meant.flat_map(|(written, kind, id)| self.meant(written, kind, &id));
            let now = references(self.after, new).into_iter();
            let now: Vec<_> = now.map(|(_, kind, id)| targets(self.after, kind, &id)).collect();
            if let Some(paths) = self.compare(meant.collect(), &now) {
                return Some((
                    format!("a {sort} of {} would lead to another record", old.path),
                    paths,
                ));
            }
        }
        None
    }

    fn in_index(&self, old: &Collection) -> Vec<Breach> {
        let new = self.after.collection(old.kind).and_then(|new| new.index.as_ref());
        let Some((index, new)) = old.index.as_ref().zip(new) else { return Vec::new() };
        let now: HashMap<_, _> =
            new.listings.iter().flatten().map(|row| (row.line, &row.id)).collect();
        let breach = |row: &Listing| {
            let meant = self.meant(Written::Line(&index.path, row.line), old.kind, &row.id);
            let now = now.get(&row.line).map(|id| targets(self.after, old.kind, id));
            let paths = self.compare(meant, now.as_slice())?;
            Some((
                format!("the row at {}:{} would list another record", index.path, row.line),
                paths,
            ))
        };
        index.listings.iter().flatten().filter_map(breach).collect()
    }

    fn in_documents(&self) -> Vec<Breach> {
        let (before, after) = (&self.before.snapshot, &self.after.snapshot);
        let files: Vec<_> = before.files().collect();
        let breach = |(path, file): (&RepoPath, &File)| {
            let (old, new) = (file.document()?, after.document(self.moved(path))?);
            let is_frozen =
                self.before.protection(path).is_some() || self.before.sealed_by(path).is_some();
            if !old.source().contains(".md") || is_frozen || self.dropped.contains(&path) {
                return None;
            }
            let now = links::targets(new, &self.moved(path).parent());
            for (was, is) in links::targets(old, &path.parent()).into_iter().zip(now) {
                if let Some(was) = was.filter(|was| before.file(was).is_some())
                    && is.as_ref() != Some(self.moved(&was))
                {
                    return Some((
                        format!("a link in {path} would no longer lead to {was}"),
                        vec![was],
                    ));
                }
            }
            None
        };
        files.into_par_iter().filter_map(breach).collect()
    }
}
