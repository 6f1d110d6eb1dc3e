//! A board as the neutral rules see it, whatever its format.

use std::any::Any;
use std::collections::BTreeSet;
use std::ops::{Deref, RangeInclusive};
use std::sync::Arc;

use super::edit::{Edit, Withheld};
use super::entry::Entry;
use super::fields::FieldRules;
use super::finding::Subject;
use super::numbering::Numbering;
use super::snapshot::{File, Snapshot};
use super::{Collection, Indexing, Item, ItemId, Kind};
use crate::base::path::RepoPath;
use crate::syntax::{Document, Span};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct BoardId {
    /// The format's name, as JSON gives it.
    pub format: &'static str,
    pub folder: RepoPath,
}

impl BoardId {
    /// Whether it is the board of files that lie all over the repository.
    pub fn is_scattered(&self) -> bool {
        self.folder == RepoPath::root()
    }

    /// Its folder as a report names it.
    pub fn label(&self) -> String {
        if self.is_scattered() { "./".into() } else { format!("{}/", self.folder) }
    }
}

/// What the files say, and what could not be read. Judging is left to the rules.
pub struct Board {
    pub id: BoardId,
    pub snapshot: Snapshot,
    /// The first holds the work whose progress is the board's.
    pub collections: Vec<Arc<Collection>>,
    /// The folders in the board whose Markdown no rule reads.
    pub unexamined: &'static [&'static str],
    /// The files of a scattered board, which has no others.
    pub members: BTreeSet<RepoPath>,
    /// The format's own files that are not Markdown, and in which paths follow a move.
    pub data_files: Vec<RepoPath>,
    /// The files beside the board, from its parent folder, that send an agent to one of its items.
    pub signposts: &'static [&'static str],
    /// The kinds that get new ids and are never renumbered, each with the prefix of its files' names.
    pub other_series: Vec<(Kind, &'static str)>,
    /// Which of its files look like records of a form that is not known.
    pub unread: Option<String>,
    /// Why no level above 1 may be examined, if that is so.
    pub block: Option<String>,
}

/// What a rule wants done to an item. The board knows how its format writes that.
pub enum ItemChange<'a> {
    SetStatus(&'a str),
    /// In its name and in its text. The references to it are changed apart.
    SetId(&'a ItemId),
    /// Into this folder below its collection's.
    MoveTo(&'a str),
    /// Its files join those of this item, of which it is a stale copy or a stray part.
    MergeInto(&'a Item),
}

#[derive(Default)]
pub struct Claims {
    pub files: Vec<Span>,
    pub commits: Vec<Span>,
}

/// How the board takes an item's status word.
pub enum Spelling<'a> {
    /// It is right, or another rule's concern.
    Accepted,
    /// With the right spelling.
    Misspelt(&'a str),
    /// Another word for this one, which the board's tool does not know.
    Synonym(&'a str),
    Unknown,
}

/// A [`Board`] with its format's own parts, and the answers that need those.
pub trait AnyBoard: Deref<Target = Board> + Any + Send + Sync {
    fn edit(&self, item: &Item, change: ItemChange<'_>) -> Result<Vec<Edit>, Withheld>;

    /// `None` where items have no frontmatter.
    fn field_rules(&self) -> Option<&dyn FieldRules> {
        None
    }

    /// `None` where no file lists the items.
    fn indexing(&self) -> Option<&dyn Indexing> {
        None
    }

    /// `None` where items of this kind cannot be given other ids.
    fn numbering(&self, _: Kind) -> Option<&dyn Numbering> {
        None
    }

    fn spelling<'a>(&'a self, item: &'a Item, word: &str) -> Spelling<'a> {
        let Some(term) = &item.term else { return Spelling::Unknown };
        match term.spelling_of(word) {
            Some(right) if right.eq_ignore_ascii_case(word) => Spelling::Accepted,
            Some(right) => Spelling::Misspelt(right),
            None => Spelling::Synonym(term.word()),
        }
    }

    /// The ids and ranges that a text has, where ids count only within one checklist.
    fn local_ids(&self, _text: &str) -> Vec<RangeInclusive<ItemId>> {
        Vec::new()
    }

    /// Whether a line of a list may be worked on beside its neighbours, rather than after them.
    fn is_parallel(&self, _: &Item) -> bool {
        true
    }

    /// What an index says of an item that is neither simply open nor done, such as `Deferred`.
    fn held_as(&self, _: &Item) -> Option<&str> {
        None
    }

    /// Where the project names new items by the time, the `strftime` form of that.
    fn stamp_format(&self, _: Kind) -> Option<&'static str> {
        None
    }

    /// Its requirements, and the restatements that are no listings.
    fn other_entries(&self) -> Vec<Entry> {
        Vec::new()
    }

    fn defines_requirements(&self, _: &RepoPath) -> bool {
        false
    }

    /// Whether the format's own archive has what this was, beside the collections' archived items.
    fn has_archived(&self, _: &Entry) -> bool {
        false
    }

    /// Whether the file is the record of a closed milestone.
    fn is_milestone_record(&self, _: &RepoPath) -> bool {
        false
    }

    /// The files and the commits that a report of finished work says it made.
    fn claims_in(&self, _: &RepoPath) -> Claims {
        Claims::default()
    }

    /// What a file describes.
    fn subject_at(&self, path: &RepoPath) -> Option<Subject> {
        self.item_at(path).map(Item::subject)
    }

    /// Why no fix may touch this file, if the format has a reason.
    fn protection(&self, _: &RepoPath) -> Option<&'static str> {
        None
    }

    /// The file whose verdict the board's tool would call stale, if this one changed without it.
    fn sealed_by(&self, _: &RepoPath) -> Option<&RepoPath> {
        None
    }
}

impl dyn AnyBoard {
    /// Why no fix may touch this file, for any reason.
    pub fn objection(&self, path: &RepoPath) -> Option<&'static str> {
        let is_unmerged = || self.snapshot.document(path)?.conflict_line();
        self.protection(path).or_else(|| is_unmerged().map(|_| "the file has conflict markers"))
    }

    /// Whether it has the number that a format keeps for ideas which are not planned.
    pub fn is_parked(&self, item: &Item) -> bool {
        let numbering = self.numbering(item.kind);
        numbering.is_some_and(|all| {
            all.scheme().parked.is_some_and(|parked| all.number(&item.id) == Some(parked))
        })
    }

    /// The id that a reference reaches, where the format knows an older form of it.
    pub fn resolve(&self, kind: Kind, id: &ItemId) -> ItemId {
        self.numbering(kind).map_or_else(|| id.clone(), |numbering| numbering.resolve(id))
    }
}

impl Board {
    pub fn new(format: &'static str, folder: &RepoPath, snapshot: Snapshot) -> Self {
        Self {
            id: BoardId { format, folder: folder.clone() },
            snapshot,
            collections: Vec::new(),
            unexamined: &[],
            members: BTreeSet::new(),
            data_files: Vec::new(),
            signposts: &[],
            other_series: Vec::new(),
            unread: None,
            block: None,
        }
    }

    /// One of the files directly in its folder, in the letter case that it has.
    pub fn file(&self, name: &'static str) -> RepoPath {
        self.snapshot.named(&self.id.folder, name)
    }

    /// Whether rules read this file of the board's folder.
    pub fn is_examined(&self, path: &RepoPath) -> bool {
        if self.id.is_scattered() {
            return self.members.contains(path);
        }
        let Some(inside) = path.below(&self.id.folder) else { return false };
        let is_left_out =
            inside.split_once('/').is_some_and(|(first, _)| self.unexamined.contains(&first));
        (path.has_extension("md") && !is_left_out) || self.data_files.contains(path)
    }

    pub fn collection(&self, kind: Kind) -> Option<&Collection> {
        self.collections.iter().map(|one| &**one).find(|one| one.kind == kind)
    }

    /// The collections whose items can depend on others.
    pub fn dependents(&self) -> impl Iterator<Item = &Collection> {
        self.collections.iter().map(|one| &**one).filter(|one| one.has_dependencies)
    }

    pub fn items(&self) -> impl Iterator<Item = &Arc<Item>> {
        self.collections.iter().flat_map(|collection| &collection.items)
    }

    /// The live item that is the whole of this file.
    pub fn item_at(&self, path: &RepoPath) -> Option<&Item> {
        let mut collections = self.collections.iter();
        collections.find_map(|collection| Some(&*collection.items[collection.position_at(path)?]))
    }

    /// The item that a user means by the path of a file or a folder.
    pub fn holder_at(&self, path: &RepoPath) -> Option<&Item> {
        let folder = self.items().find(|item| item.folder.is_some() && item.is_at(path));
        folder.map(|item| &**item).or_else(|| self.item_at(path))
    }

    /// Whether the archive has taken the item from the index, and left its folder.
    pub fn has_left_index(&self, item: &Item) -> bool {
        self.collection(item.kind).is_some_and(|all| {
            all.index.as_ref().is_some_and(|index| index.listings.is_ok())
                && item.folder.is_some()
                && all.retired.contains(&item.id)
                && all.group(&item.id).is_some_and(|group| group.listing_positions.is_empty())
        })
    }

    /// The files that a reader needs beside any part of the board.
    pub fn settings(&self) -> impl Iterator<Item = (&RepoPath, &File)> {
        let folders = [self.id.folder.clone(), self.id.folder.parent()];
        self.snapshot
            .files()
            .filter(move |(path, _)| !path.has_extension("md") && folders.contains(&path.parent()))
    }

    /// The examined files, readable or not.
    pub fn files(&self) -> impl Iterator<Item = (&RepoPath, &File)> {
        self.snapshot.below(&self.id.folder).filter(|(path, _)| self.is_examined(path))
    }

    pub fn documents(&self) -> impl Iterator<Item = (&RepoPath, &Document)> {
        self.files().filter_map(|(path, file)| Some((path, file.document()?)))
    }
}
