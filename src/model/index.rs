//! A file that lists a kind's items, and what its lines restate about them.

use std::collections::HashSet;
use std::sync::Arc;

use super::edit::Withheld;
use super::{Item, ItemId, Kind, Located, Readable, Status, Term};
use crate::base::path::RepoPath;
use crate::base::words::quote;
use crate::syntax::{Document, Span, Splice};

pub struct Index {
    pub path: RepoPath,
    pub exists: bool,
    pub listings: Readable<Vec<Listing>>,
    /// Ids that open a line which is no listing.
    pub mentioned: HashSet<ItemId>,
}

pub struct Listing {
    pub id: ItemId,
    pub line: usize,
    pub span: Span,
    /// Whether `span` is a whole line, and nothing below belongs to it.
    pub is_one_line: bool,
    pub title: Span,
    /// `None` where another listing is the item's main one. The span is empty where a heading above gives it.
    pub status: Option<Located<Says>>,
    /// The file that it links to.
    pub link: Option<RepoPath>,
}

/// The status that a listing gives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Says {
    /// `[ ]`: planned, and no file is expected.
    NoFileYet,
    /// The likeliest is first.
    OneOf(Arc<[Arc<Term>]>),
    Unknown,
}

/// How a format reads and writes its indexes. The rules that hold them against the items are neutral.
pub trait Indexing {
    /// The listings in another version of the kind's index.
    fn listings_in(&self, _: Kind, _version: &Arc<Document>) -> Vec<Listing> {
        Vec::new()
    }

    /// Makes the listing at this position give the item's status.
    fn restate(&self, _: &Item, _position: usize) -> Result<Splice, Withheld> {
        Err("its line has no status to change".into())
    }

    /// A new listing for each of these items, which are of one kind. Empty if the format writes none.
    fn additions(&self, _: &[&Item]) -> Vec<Result<Splice, Withheld>> {
        Vec::new()
    }

    /// Whether an item without a listing is accounted for in some other way.
    fn needs_no_listing(&self, _: &Item) -> Readable<bool> {
        Ok(false)
    }

    /// Whether a rule of the format reports a listing that has no file, so that its dead link is not reported too.
    fn reports_phantoms(&self) -> bool {
        true
    }

    /// The word for a status in the item's own file.
    fn status_word<'t>(&self, _: &Item, term: &'t Term) -> &'t str {
        term.word()
    }
}

impl Listing {
    pub fn says(&self) -> &Says {
        self.status.as_ref().map_or(&Says::Unknown, |status| &status.value)
    }

    /// Its status as a message shows it: `[✅]`, `Resolved`.
    pub fn shown(&self, index: &Document) -> String {
        let Some(Located { value, span }) = &self.status else { return "without a status".into() };
        let text = &index.source()[span.clone()];
        match value.term() {
            Some(term) if text.is_empty() => format!("under `{}`", term.word()),
            _ if text.contains(char::is_alphabetic) && text.len() > 1 => quote(text),
            _ => format!("[{text}]"),
        }
    }
}

impl Says {
    pub fn fits(&self, term: &Arc<Term>) -> bool {
        match self {
            Self::NoFileYet => term.status == Status::Pending,
            Self::OneOf(terms) => terms.contains(term),
            Self::Unknown => true,
        }
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::OneOf(terms), other) | (other, Self::OneOf(terms)) => {
                terms.iter().any(|term| other.fits(term))
            }
            _ => true,
        }
    }

    /// Whether changing it to `term` would take back work that it calls finished.
    pub fn is_reopened_by(&self, term: &Term) -> bool {
        match self.status() {
            Some(Status::Completed) => term.status != Status::Completed,
            Some(status) => status.is_finished() && !term.status.is_finished(),
            None => false,
        }
    }

    /// The likeliest meaning.
    pub fn term(&self) -> Option<&Arc<Term>> {
        match self {
            Self::OneOf(terms) => terms.first(),
            _ => None,
        }
    }

    pub fn status(&self) -> Option<Status> {
        if *self == Self::NoFileYet {
            Some(Status::Pending)
        } else {
            self.term().map(|term| term.status)
        }
    }
}
