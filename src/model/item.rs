//! One thing that a board keeps track of: a folder, a file, or a few lines of one.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::finding::{Fault, Severity, Subject};
use super::snapshot::File;
use super::{Location, Status, Term};
use crate::base::path::RepoPath;
use crate::base::words::quote;
use crate::syntax::dates::Moment;
use crate::syntax::{Document, Span};

/// What an item is, by the noun for it: `task`, `bug`, `feature`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(pub &'static str);

/// An id as its reader has normalised it, so that two spellings of one id are equal.
///
/// Only its format knows what the text means. It sorts with its numbers as numbers.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ItemId(Arc<str>);

/// A value, and where the item's file writes it.
#[derive(Debug, Clone)]
pub struct Located<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Reference {
    pub kind: Kind,
    pub id: ItemId,
    pub span: Span,
    /// The key or the words that it stands under, for messages.
    pub label: &'static str,
    /// Where it stands, if that is not in the item's own file.
    pub elsewhere: Option<Box<Location>>,
}

/// What an item that is a whole folder has besides. Its file is the one there that describes it.
#[derive(Debug)]
pub struct Folder {
    pub path: RepoPath,
    /// Two folders with one key are one record.
    pub key: Box<str>,
    /// The reason why it may share its id, with other folders that have a reason too.
    pub may_share_id: Option<&'static str>,
    /// Whether its number comes from elsewhere, such as an issue's, and not from the board's sequence.
    pub is_numbered_apart: bool,
    /// The id under which the index lists it, if that is another one and has no folder.
    pub listed_as: Option<ItemId>,
}

/// The two ids of an item whose name gives one and whose text another.
#[derive(Debug)]
pub struct DifferentIds {
    pub in_name: ItemId,
    /// As written.
    pub in_text: String,
}

#[derive(Debug)]
pub struct Item {
    pub kind: Kind,
    pub id: ItemId,
    pub path: RepoPath,
    pub file: File,
    /// The part of the file that is the item; `None` for all of it.
    pub part: Option<Span>,
    pub folder: Option<Box<Folder>>,
    /// Whether the fields below could be read. An unreadable item still has its id.
    pub is_readable: bool,
    pub id_span: Option<Span>,
    pub different_ids: Option<Box<DifferentIds>>,
    pub title: Option<Box<str>>,
    /// As written; empty for something that is no word at all, such as a list.
    pub status_word: Option<Located<Box<str>>>,
    /// What the status word means; `None` if it is absent or unknown.
    pub term: Option<Arc<Term>>,
    pub parent: Option<Reference>,
    /// Each target once, in the order in which to report them.
    pub depends_on: Vec<Reference>,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.0
    }

    pub fn subject(self, id: &ItemId) -> Subject {
        Subject::with_id(self.0, id.as_str())
    }
}

impl Reference {
    pub fn new(kind: Kind, id: ItemId, span: Span, label: &'static str) -> Self {
        Self { kind, id, span, label, elsewhere: None }
    }

    pub fn subject(&self) -> Subject {
        self.kind.subject(&self.id)
    }
}

impl Item {
    /// The first is the one that gets written.
    pub const CREATED_KEYS: [&str; 3] = ["created_date", "created", "created_at"];

    /// The day that the frontmatter gives for its creation.
    pub fn created(&self) -> Option<Moment> {
        let fields = self.document()?.fields()?;
        Self::CREATED_KEYS.iter().find_map(|key| Moment::parse(fields.text(key)?).ok())
    }

    /// A whole file of which nothing is known but its id.
    pub fn unread(kind: Kind, id: ItemId, path: &RepoPath, file: &File) -> Self {
        Self {
            kind,
            id,
            path: path.clone(),
            file: file.clone(),
            part: None,
            folder: None,
            is_readable: false,
            id_span: None,
            different_ids: None,
            title: None,
            status_word: None,
            term: None,
            parent: None,
            depends_on: Vec::new(),
        }
    }

    pub fn subject(&self) -> Subject {
        self.kind.subject(&self.id)
    }

    /// Its folder, or else its file.
    pub fn home(&self) -> &RepoPath {
        self.folder.as_ref().map_or(&self.path, |folder| &folder.path)
    }

    /// Whether a user who names this path means the item.
    pub fn is_at(&self, path: &RepoPath) -> bool {
        self.part.is_none() && path.is_within(self.home())
    }

    /// What its home was called while its file had this path.
    pub fn name_in<'p>(&self, path: &'p str) -> &'p str {
        let depth = self.path.below(self.home()).map_or(0, |rest| rest.split('/').count());
        path.rsplit('/').nth(depth).unwrap_or(path)
    }

    pub fn may_share_id(&self) -> Option<&'static str> {
        self.folder.as_ref()?.may_share_id
    }

    pub fn listed_as(&self) -> Option<&ItemId> {
        self.folder.as_ref()?.listed_as.as_ref()
    }

    pub fn document(&self) -> Option<&Document> {
        self.file.document()
    }

    /// The item's own text.
    pub fn source(&self) -> Option<&str> {
        let source = self.document()?.source();
        self.part.clone().map_or(Some(source), |part| source.get(part))
    }

    pub fn status(&self) -> Option<Status> {
        self.term.as_ref().map(|term| term.status)
    }

    pub fn written_status(&self) -> Option<&str> {
        self.status_word.as_ref().map(|word| &*word.value).filter(|word| !word.is_empty())
    }

    pub fn is_open(&self) -> bool {
        self.status().is_some_and(|status| !status.is_finished())
    }

    /// Findings on finished items are at most notes.
    pub fn max_severity(&self) -> Option<Severity> {
        self.status().is_some_and(Status::is_finished).then_some(Severity::Note)
    }

    /// Its title, or else its file's name, as a message shows it.
    pub fn shown(&self) -> String {
        quote(self.title.as_deref().unwrap_or(self.home().file_name()))
    }

    /// A fault in an item that is a folder. It is the same fault once the folder has another number.
    pub fn folder_fault(&self, aspect: &str, location: Location, message: String) -> Fault {
        let key = self.folder.as_ref().map_or("", |folder| &folder.key);
        let subject = Subject::named(self.kind.name(), self.id.to_string());
        let fault = Fault::new(location, message).about(subject).aspect(format!("{key} {aspect}"));
        Fault { parts: vec![format!("{key}  {aspect}")], ..fault }
    }

    pub fn location(&self, span: &Span) -> Location {
        self.location_or_start(Some(span))
    }

    pub fn location_of(&self, reference: &Reference) -> Location {
        reference.elsewhere.as_deref().cloned().unwrap_or_else(|| self.location(&reference.span))
    }

    pub fn id_location(&self) -> Location {
        self.location_or_start(self.id_span.as_ref())
    }

    pub fn status_location(&self) -> Location {
        self.location_or_start(self.status_word.as_ref().map(|word| &word.span))
    }

    fn location_or_start(&self, span: Option<&Span>) -> Location {
        match (self.document(), span.or(self.part.as_ref())) {
            (Some(document), Some(span)) => Location::span(&self.path, document, span),
            _ => Location::line(&self.path, 1),
        }
    }
}

impl ItemId {
    pub fn new(normalised: &str) -> Self {
        Self(normalised.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Each part after the length of its first number, so that 9 sorts before 10.
    fn parts(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let parts = self.0.as_bytes().split(|byte| matches!(byte, b'-' | b'.' | b'/'));
        parts.map(|part| {
            let number = part.iter().skip_while(|byte| !byte.is_ascii_digit());
            (number.take_while(|byte| byte.is_ascii_digit()).count(), part)
        })
    }
}

impl Ord for ItemId {
    fn cmp(&self, other: &Self) -> Ordering {
        // The same order, sooner, for the most common ids.
        if [self, other].iter().all(|id| id.0.bytes().all(|byte| byte.is_ascii_digit())) {
            return (self.0.len(), &self.0).cmp(&(other.0.len(), &other.0));
        }
        self.parts().cmp(other.parts()).then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for ItemId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_sort_by_their_numbers() {
        let mut ids = ["10", "9-10", "9a", "9-2", "9"].map(ItemId::new);
        ids.sort();
        assert_eq!(ids.map(|id| id.to_string()), ["9", "9-2", "9-10", "9a", "10"]);
    }
}
