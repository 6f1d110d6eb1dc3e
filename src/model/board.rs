//! A board as the neutral rules see it, whatever its format.

use std::any::Any;
use std::sync::Arc;

use super::edit::{Edit, Withheld};
use super::fields::FieldRules;
use super::finding::Subject;
use super::numbering::{IdSeries, Numbering};
use super::snapshot::{File, Snapshot};
use super::{Collection, Item, ItemId, Kind};
use crate::base::path::RepoPath;
use crate::syntax::Document;
use crate::syntax::dates::Moment;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct BoardId {
    /// The format's name, as JSON gives it.
    pub format: &'static str,
    pub folder: RepoPath,
}

/// What a rule wants done to an item. The board knows how its format writes that.
pub enum ItemChange<'a> {
    SetStatus(&'a str),
    /// In its name and in its text. References to it are [`Numbering::retarget`]'s job.
    SetId(&'a ItemId),
    /// Into this folder below its collection's.
    MoveTo(&'a str),
    /// Its files join those of this item, of which it is a stale copy or a stray part.
    MergeInto(&'a Item),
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

/// A reader records what the files say and what it could not read. Judging is left to the rules.
pub trait Board: Any + Send + Sync {
    fn id(&self) -> &BoardId;

    fn snapshot(&self) -> &Snapshot;

    /// The first holds the work whose progress is the board's.
    fn collections(&self) -> &[Arc<Collection>];

    /// Whether rules read this file of the board's folder.
    fn is_examined(&self, path: &RepoPath) -> bool;

    fn edit(&self, item: &Item, change: ItemChange<'_>) -> Result<Vec<Edit>, Withheld>;

    /// `None` where items have no frontmatter.
    fn field_rules(&self) -> Option<&dyn FieldRules> {
        None
    }

    /// `None` where items of this kind cannot be given other ids.
    fn numbering(&self, _: Kind) -> Option<&dyn Numbering> {
        None
    }

    /// The kinds for which there are new ids. The first is the usual one.
    fn series(&self) -> Vec<IdSeries<'_>> {
        let series = self
            .collections()
            .iter()
            .filter_map(|one| Some(IdSeries::Numbered(one, self.numbering(one.kind)?)));
        series.collect()
    }

    /// The id that a reference reaches, where the format knows an older form of it.
    fn resolve(&self, id: &ItemId) -> ItemId {
        id.clone()
    }

    fn spelling<'a>(&'a self, item: &'a Item, word: &str) -> Spelling<'a> {
        match item.term.as_ref().and_then(|term| term.spelling_of(word)) {
            Some(right) if right.eq_ignore_ascii_case(word) => Spelling::Accepted,
            Some(right) => Spelling::Misspelt(right),
            None => Spelling::Unknown,
        }
    }

    /// When the item says that it was made.
    fn created(&self, _: &Item) -> Option<Moment> {
        None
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

    /// Whether this file, which is not Markdown, is the format's own and holds paths to its items.
    fn is_pointer(&self, _: &RepoPath) -> bool {
        false
    }

    /// Why no level above 1 may be examined, if that is so.
    fn block(&self) -> Option<String> {
        None
    }

    /// The live item that is the whole of this file.
    fn item_at(&self, path: &RepoPath) -> Option<&Item> {
        let mut collections = self.collections().iter();
        collections.find_map(|collection| Some(&*collection.items[collection.position_at(path)?]))
    }
}

impl dyn Board {
    pub fn collection(&self, kind: Kind) -> Option<&Collection> {
        self.collections().iter().map(|one| &**one).find(|one| one.kind == kind)
    }

    /// The collections whose items can depend on others.
    pub fn dependents(&self) -> impl Iterator<Item = &Collection> {
        self.collections().iter().map(|one| &**one).filter(|one| one.has_dependencies)
    }

    pub fn items(&self) -> impl Iterator<Item = &Arc<Item>> {
        self.collections().iter().flat_map(|collection| &collection.items)
    }

    /// The item that a user means by the path of a file or a folder.
    pub fn holder_at(&self, path: &RepoPath) -> Option<&Item> {
        let folder = self.items().find(|item| item.folder.is_some() && item.is_at(path));
        folder.map(|item| &**item).or_else(|| self.item_at(path))
    }

    /// The examined files, readable or not.
    pub fn files(&self) -> impl Iterator<Item = (&RepoPath, &File)> {
        self.snapshot().below(&self.id().folder).filter(|(path, _)| self.is_examined(path))
    }

    pub fn documents(&self) -> impl Iterator<Item = (&RepoPath, &Document)> {
        self.files().filter_map(|(path, file)| Some((path, file.document()?)))
    }

    /// Why no fix may touch this file, for any reason.
    pub fn objection(&self, path: &RepoPath) -> Option<&'static str> {
        let is_unmerged = || self.snapshot().document(path)?.conflict_line();
        self.protection(path).or_else(|| is_unmerged().map(|_| "the file has conflict markers"))
    }
}
