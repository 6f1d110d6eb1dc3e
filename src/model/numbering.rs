//! What the rules that give items new ids have to ask of a format, since ids are opaque to them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::edit::{Edit, Withheld};
use super::{Board, Collection, ItemId, Kind};

use crate::base::path::RepoPath;
use crate::syntax::{Document, Span};

/// The ids of one kind on one board.
pub trait Numbering: Sync {
    /// The id of which this one is a subdivision.
    fn parent(&self, _: &ItemId) -> Option<ItemId> {
        None
    }

    /// Whether `id` is `ancestor`, or a subdivision of it at any depth.
    fn is_within(&self, id: &ItemId, ancestor: &ItemId) -> bool {
        id == ancestor
    }

    /// What `id` becomes when `from`, which it is within, becomes `to`.
    fn moved(&self, _id: &ItemId, _from: &ItemId, to: &ItemId) -> ItemId {
        to.clone()
    }

    /// Its place in the board's sequence, which a subdivision shares with its parent.
    fn number(&self, id: &ItemId) -> Option<u64>;

    fn with_number(&self, number: u64) -> Option<ItemId>;

    /// The siblings of `id` that come after all those that are taken, in order.
    fn following(&self, id: &ItemId, taken: &BTreeSet<ItemId>) -> Box<dyn Iterator<Item = ItemId>>;

    /// A new id, in the manner of the board's own.
    fn spelled(&self, id: &ItemId) -> String;

    /// The id that a branch of this name has taken, where the board's tool makes the branch first.
    fn in_branch_name(&self, _: &str) -> Option<ItemId> {
        None
    }

    /// A regular expression that any text with one of its ids or its files' names matches.
    fn pattern(&self) -> String;

    /// Of the item that the file at `path` is, or belongs to.
    fn name_parts<'a>(&self, path: &'a str) -> Option<NameParts<'a>>;

    /// In a file that the board does not examine, no mention of an id is certain.
    fn mentions(&self, board: &dyn Board, path: &RepoPath, document: &Document) -> Mentions;

    /// How many more mentions let a later item keep a duplicated id.
    fn decisive_lead(&self) -> usize {
        1
    }

    /// The ids that a text such as a commit's message names.
    fn ids_in_message(&self, message: &str) -> Vec<ItemId>;

    /// The ids under one frontmatter key, in some other version of a file.
    fn ids_under(&self, _: &Document, _key: &str) -> Vec<ItemId> {
        Vec::new()
    }

    /// Whether a file that cannot be parsed has any word that could mean `id` or a subdivision.
    fn may_mention(&self, document: &Document, id: &ItemId) -> bool;

    /// The ids that some other version of the index lists.
    fn ids_listed_in(&self, _index: &Arc<Document>) -> Vec<ItemId> {
        Vec::new()
    }

    /// Writes each new id over its span, spelled like the old one.
    fn retarget(
        &self,
        path: &RepoPath,
        document: &Document,
        places: &[(Span, &ItemId)],
    ) -> Result<Edit, Withheld>;
}

/// One kind's ids, for whoever needs a new one.
#[derive(Clone, Copy)]
pub enum IdSeries<'a> {
    Numbered(&'a Collection, &'a dyn Numbering),
    /// Ids such as `doc-7`, which open their files' names. It has the prefix.
    Plain(Kind, &'static str),
}

impl IdSeries<'_> {
    pub fn kind(self) -> Kind {
        match self {
            Self::Numbered(collection, _) => collection.kind,
            Self::Plain(kind, _) => kind,
        }
    }
}

/// Of `task007_export.md`: 7, `007` and `_export.md`.
pub struct NameParts<'a> {
    pub id: ItemId,
    pub digits: &'a str,
    pub slug: &'a str,
}

/// Each place where one document writes an id, apart from its own `id`.
#[derive(Default)]
pub struct Mentions {
    /// In the order of the text.
    pub ids: Vec<Mention>,
    /// Lines such as `Next Bug ID: BUG-003`, which refer to nothing.
    pub counters: Vec<Mention>,
}

#[derive(Debug, Clone)]
pub struct Mention {
    pub id: ItemId,
    /// The part that differs from one id to the next.
    pub span: Span,
    pub line: usize,
    pub line_span: Span,
    /// The frontmatter key that it stands under; `None` in the body.
    pub key: Option<Box<str>>,
    /// The title of the index line that it opens, if it does.
    pub listing_title: Option<Span>,
    pub certainty: Certainty,
    /// The file of the item that it means, where its place shows that.
    pub holder: Option<RepoPath>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It may be no reference at all, so it is listed and never rewritten.
    Doubtful,
    /// Prose that is unmistakably this board's id.
    Certain,
    /// A dependency, a parent or a row. Programs follow it, so it must keep its meaning.
    Structured,
}

impl Mention {
    pub fn names_parent(&self) -> bool {
        self.key.as_deref().is_some_and(|key| key.to_ascii_lowercase().contains("parent"))
    }

    /// Its line is filled in once the document's mentions are in order.
    pub fn new(id: ItemId, span: Span, certainty: Certainty) -> Self {
        Self {
            id,
            span,
            line: 0,
            line_span: 0..0,
            key: None,
            listing_title: None,
            certainty,
            holder: None,
        }
    }
}
