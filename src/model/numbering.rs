//! How one kind of item is numbered, and the places where a text writes its ids.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::edit::{Edit, Withheld};
use super::{AnyBoard, Collection, ItemId, ids};
use crate::base::path::RepoPath;
use crate::syntax::{Document, Span, Splice};

/// How far the items on branches may be ahead of the highest one here.
const NEAR: u64 = 20;

pub struct IdScheme {
    /// What opens a new id in its normal form: `back-`, or nothing.
    pub prefix: String,
    /// What people write before its number, on a board that has no id to copy.
    pub label: String,
    /// The digits of a number on such a board.
    pub padding: usize,
    /// Whether `7.1` is a part of `7`, rather than a number after it.
    pub has_subdivisions: bool,
    pub record: Record,
    /// Reads the name of an item's file or folder.
    pub in_name: fn(&str) -> Option<NameParts<'_>>,
    /// A regular expression that any text with one of its ids or names matches. Its `\b` must be
    /// ASCII's: Unicode's makes the search of other text many times slower.
    pub pattern: String,
    /// A number that stands apart from the sequence.
    pub parked: Option<u64>,
    /// Whether the board's tool names a branch after an item before it writes that.
    pub names_branches: bool,
    /// How many more mentions let a later item keep a duplicated id.
    pub decisive_lead: usize,
}

/// What an item is on disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Record {
    File,
    Folder,
    /// A folder whose files start with its number too.
    NumberedFiles,
}

impl IdScheme {
    pub fn new(
        record: Record,
        in_name: fn(&str) -> Option<NameParts<'_>>,
        pattern: String,
    ) -> Self {
        Self {
            prefix: String::new(),
            label: String::new(),
            padding: 0,
            has_subdivisions: record == Record::File,
            record,
            in_name,
            pattern,
            parked: None,
            names_branches: false,
            decisive_lead: 1,
        }
    }
}

/// The ids of one kind on one board. A format says where its texts write them.
pub trait Numbering: Sync {
    fn scheme(&self) -> &IdScheme;

    fn collection(&self) -> &Collection;

    /// In a file that the board does not examine, no mention of an id is certain.
    fn mentions(&self, board: &dyn AnyBoard, path: &RepoPath, document: &Document) -> Mentions;

    /// The ids that a text such as a commit's message names.
    fn ids_in_message(&self, _message: &str) -> Vec<ItemId> {
        Vec::new()
    }

    /// The ids under one frontmatter key, in some other version of a file.
    fn ids_under(&self, _: &Document, _key: &str) -> Vec<ItemId> {
        Vec::new()
    }

    /// The ids that some other version of the index lists.
    fn ids_listed_in(&self, _index: &Arc<Document>) -> Vec<ItemId> {
        Vec::new()
    }

    /// The id that a reference reaches, where the format knows an older form of it.
    fn resolve(&self, id: &ItemId) -> ItemId {
        id.clone()
    }
}

impl dyn Numbering + '_ {
    /// The id of which this one is a subdivision.
    pub fn parent(&self, id: &ItemId) -> Option<ItemId> {
        let last = ids::numbers(id).rfind(['-', '.'])?;
        if !self.scheme().has_subdivisions {
            return None;
        }
        Some(ItemId::new(&id.as_str()[..ids::prefix(id).len() + last]))
    }

    /// Whether `id` is `ancestor`, or a subdivision of it at any depth.
    pub fn is_within(&self, id: &ItemId, ancestor: &ItemId) -> bool {
        let Some(rest) = id.as_str().strip_prefix(ancestor.as_str()) else { return false };
        rest.is_empty() || (self.scheme().has_subdivisions && rest.starts_with(['-', '.']))
    }

    /// What `id` becomes when `from`, which it is within, becomes `to`.
    pub fn moved(&self, id: &ItemId, from: &ItemId, to: &ItemId) -> ItemId {
        ItemId::new(&id.as_str().replacen(from.as_str(), to.as_str(), 1))
    }

    /// Its place in the board's sequence, which a subdivision shares with its parent.
    pub fn number(&self, id: &ItemId) -> Option<u64> {
        match self.scheme().record {
            // A folder that is named by a date or by words has its whole name for an id.
            Record::Folder => id.as_str().parse().ok(),
            Record::File | Record::NumberedFiles => ids::number(id),
        }
    }

    pub fn with_number(&self, number: u64) -> ItemId {
        ItemId::new(&format!("{}{number}", self.scheme().prefix))
    }

    /// The siblings of `id` that come after all those that are taken, in order.
    pub fn following(
        &self,
        id: &ItemId,
        taken: &BTreeSet<ItemId>,
    ) -> impl Iterator<Item = ItemId> + use<> {
        let last = ids::numbers(id).rfind(['-', '.']).map_or(0, |at| at + 1);
        let stem = id.as_str()[..ids::prefix(id).len() + last].to_owned();
        let parked = self.scheme().parked.filter(|_| last == 0);
        let numbered = taken.iter().filter(|other| self.number(other).is_some());
        let numbers =
            numbered.filter_map(|other| ids::leading_number(other.as_str().strip_prefix(&stem)?));
        let highest = numbers.filter(|number| Some(*number) != parked).max().unwrap_or_default();
        let free = (highest..=u64::MAX).skip(1).filter(move |number| Some(*number) != parked);
        free.map(move |number| ItemId::new(&format!("{stem}{number}")))
    }

    /// A new id, in the manner of the board's own.
    pub fn spelled(&self, id: &ItemId) -> String {
        let IdScheme { label, padding, record, .. } = self.scheme();
        let names =
            self.collection().items.iter().filter_map(|item| self.name_parts(item.path.as_str()));
        let widths = names.map(|parts| parts.digits.bytes().take_while(u8::is_ascii_digit).count());
        match record {
            Record::File if self.scheme().has_subdivisions => {
                ids::spelled_as_in(self.collection(), id)
                    .unwrap_or_else(|| label.clone() + &ids::padded(ids::numbers(id), *padding))
            }
            _ => ids::padded(id.as_str(), widths.min().unwrap_or(*padding)),
        }
    }

    /// The id that a branch of this name has taken.
    pub fn in_branch_name(&self, name: &str) -> Option<ItemId> {
        let parts = (self.scheme().in_name)(name)?;
        if !self.scheme().names_branches {
            return None;
        }
        // Other branches are named after an issue or a date, which is far from the items' numbers.
        let numbers = self.collection().items.iter().filter_map(|item| self.number(&item.id));
        let is_padded =
            parts.digits.len() == self.scheme().padding && parts.digits.starts_with('0');
        let is_near =
            self.number(&parts.id)? <= numbers.max().unwrap_or_default().saturating_add(NEAR);
        (is_padded || is_near).then_some(parts.id)
    }

    /// Of the item that the file at `path` is, or belongs to.
    pub fn name_parts<'a>(&self, path: &'a str) -> Option<NameParts<'a>> {
        let name = match self.scheme().record {
            Record::File => path.rsplit('/').next()?,
            _ => {
                path.strip_prefix(self.collection().folder.as_str())?
                    .strip_prefix('/')?
                    .split_once('/')?
                    .0
            }
        };
        let parts = (self.scheme().in_name)(name)?;
        Some(NameParts { id: self.resolve(&parts.id), ..parts })
    }

    /// Whether a file that cannot be parsed has any number that could mean `id` or a subdivision.
    pub fn may_mention(&self, document: &Document, id: &ItemId) -> bool {
        let words =
            document.source().split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.'));
        let numbers = words.map(|word| word.trim_start_matches(|c: char| !c.is_ascii_digit()));
        let is_day =
            |text: &str| text.get(..10).is_some_and(|day| day.parse::<chrono::NaiveDate>().is_ok());
        numbers
            .filter(|text| !is_day(text))
            .any(|text| ids::leading_number(text).is_some_and(|one| Some(one) == self.number(id)))
    }

    /// `id` with the padding and the separators of `model`, which is another id's digits as written.
    pub fn spelled_like(&self, id: &ItemId, model: &str) -> String {
        match self.scheme().record {
            Record::File => ids::spelled_like(id, model),
            Record::Folder => ids::padded(id.as_str(), model.len()),
            Record::NumberedFiles if model.starts_with('0') => {
                ids::padded(id.as_str(), model.bytes().take_while(u8::is_ascii_digit).count())
            }
            Record::NumberedFiles => id.to_string(),
        }
    }

    /// The name of an item's file or folder with another id in it.
    pub fn renamed(&self, name: &str, id: &ItemId) -> Option<String> {
        let NameParts { digits, slug, .. } = (self.scheme().in_name)(name)?;
        let label = &name[..name.len() - digits.len() - slug.len()];
        Some(format!("{label}{}{slug}", self.spelled_like(id, digits)))
    }

    /// Writes each new id over its span, spelled like the old one.
    pub fn retarget(
        &self,
        path: &RepoPath,
        document: &Document,
        places: &[(Span, &ItemId)],
    ) -> Result<Edit, Withheld> {
        let mut splices = Vec::new();
        for (digits, id) in places {
            let written = document.source().get(digits.clone()).unwrap_or_default();
            splices.push(Splice::replace(digits.clone(), self.spelled_like(id, written)));
        }
        Edit::rewrite(path, document, splices)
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
