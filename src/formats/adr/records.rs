//! One record: the number in its name and in its heading, and its status.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::base::path::RepoPath;
use crate::base::regex;
use crate::base::words::fold;
use crate::model::ids::unpadded;
use crate::model::numbering::NameParts;
use crate::model::snapshot::{File, Snapshot};
use crate::model::{DifferentIds, Item, ItemId, Kind, Located, Status, Term, Vocabulary};
use crate::syntax::{Document, Piece};

pub const DECISION: Kind = Kind("decision");
/// A record states its status this near to its start, unless it has a section for that.
const OPENING_LINES: usize = 20;

pub static STATUSES: LazyLock<Vocabulary> = LazyLock::new(|| {
    let term = |(status, words): (Status, &[&str])| {
        Arc::new(Term {
            status,
            words: words.iter().map(ToString::to_string).collect(),
            markers: Vec::new(),
            folders: Vec::new(),
        })
    };
    let terms = [
        (Status::AwaitingVerification, &["proposed", "draft"][..]),
        (Status::Completed, &["accepted"]),
        (Status::Cancelled, &["superseded", "superceded"]),
        (Status::Cancelled, &["deprecated"]),
        (Status::Cancelled, &["rejected"]),
    ];
    Vocabulary { terms: terms.map(term).into(), added_words: Vec::new() }
});

/// The Markdown files directly in the folder.
pub fn files_in<'a>(
    folder: &'a RepoPath,
    snapshot: &'a Snapshot,
) -> impl Iterator<Item = (&'a RepoPath, &'a File)> {
    snapshot
        .below(folder)
        .filter(move |(path, _)| path.parent() == *folder && path.has_extension("md"))
}

pub fn id(digits: &str) -> Option<ItemId> {
    unpadded(digits).map(ItemId::new)
}

/// Of `0007-export.md` or `ADR-007.md`. A date is no number, and `0007.1` or `0007a` is a part of record 7.
pub fn in_name(name: &str) -> Option<NameParts<'_>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"^(?i-u:adr[-_ ]?)?([0-9]{1,5})((?:[-_ ].*|\.[^0-9].*)?\.(?i-u:md))$")
    });
    static DATE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^(?i-u:adr[-_ ]?)?(?:19|20)[0-9]{2}[-_][0-9]{2,4}[-_. ]"));
    let found = NAME.captures(name).filter(|_| !DATE.is_match(name))?;
    let (digits, slug) = (found.get(1)?.as_str(), found.get(2)?.as_str());
    Some(NameParts { id: id(digits)?, digits, slug })
}

/// The number that opens a title such as `7. Export` or `ADR-007: Export`, and the rest.
pub fn numbered(title: Piece<'_>) -> Option<(Piece<'_>, Piece<'_>)> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"^[\[*`]*(?:(?i-u:adr)[-_ #]{0,2}([0-9]{1,5})|(0[0-9]{1,4})|([0-9]{1,3})(?:[.:)]| [-–—]))[\]*`.:)]*(?:\s[\s:–—·|-]*|$)",
        )
    });
    let found = OPENING.captures(title.text)?;
    let digits = found.iter().skip(1).flatten().next()?;
    Some((
        title.from(title.start + digits.start()).until(title.start + digits.end()),
        title.from(title.start + found.get(0)?.end()),
    ))
}

/// All that it says of its status: a key, a labelled field, a table's row, or the first line of a section.
pub fn status(document: &Document) -> Option<Piece<'_>> {
    let in_field = || {
        document.prose().take(OPENING_LINES).find_map(|line| match line.row() {
            Some(row) => row.cells.get(1).copied().filter(|_| fold(row.cells[0].text) == "status"),
            None => line.field("status").filter(|value| !value.text.is_empty()),
        })
    };
    let in_section = || {
        let mut lines = document.section(|title| fold(title) == "status");
        lines
            .find(|line| line.is_prose() && !line.is_blank() && line.heading().is_none())
            .map(|line| line.content())
    };
    document
        .span_of("status")
        .map(|span| document.piece(&span))
        .or_else(in_field)
        .or_else(in_section)
}

/// The first word, past any emphasis or sign.
pub fn first_word(text: Piece<'_>) -> Piece<'_> {
    let rest = text.suffix(text.text.trim_start_matches(|c: char| !c.is_alphabetic()));
    rest.prefix(rest.text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default())
}

pub fn read(path: &RepoPath, file: &File) -> Option<Item> {
    let mut item = Item::unread(DECISION, in_name(path.file_name())?.id, path, file);
    let Some(document) = file.document().filter(|text| text.conflict_line().is_none()) else {
        return Some(item);
    };
    item.is_readable = true;
    let heading =
        document.headings().next().filter(|(depth, _)| *depth == 1).map(|(_, title)| title);
    let number = heading.and_then(numbered);
    let title = number
        .map(|(_, rest)| rest)
        .or(heading)
        .map(|title| title.text)
        .filter(|title| !title.is_empty());
    item.title = title.or_else(|| document.fields()?.text("title")).map(Into::into);
    if let Some((digits, _)) = number {
        item.id_span = Some(digits.span());
        let differs = id(digits.text).is_some_and(|other| other != item.id);
        item.different_ids = differs
            .then(|| DifferentIds { in_name: item.id.clone(), in_text: digits.text.into() }.into());
    }
    if let Some(word) = status(document).map(first_word) {
        item.term = STATUSES.by_word(word.text).cloned();
        item.status_word = Some(Located { value: word.text.into(), span: word.span() });
    }
    Some(item)
}

/// Whether a file with the same number is a translation of `record` or an appendix to it, and no record of its own.
pub fn accompanies(other: &Item, record: &Item) -> bool {
    let [own, main] = [other, record].map(|item| item.path.file_stem().to_lowercase());
    // `.ja` or `.zh-cn`
    let without_language = |stem: &str| {
        stem.rsplit_once('.')
            .filter(|(_, end)| end.len() <= 5 && !end.contains(char::is_numeric))
            .map(|(start, _)| start.to_owned())
    };
    let is_translation = without_language(&own)
        .is_some_and(|stem| stem == main || (without_language(&main) == Some(stem) && own > main));
    let extends_name =
        own.strip_prefix(&main).is_some_and(|rest| rest.starts_with(['-', '_', '.']));
    let sections = |item: &Item| -> HashSet<_> {
        item.document()
            .into_iter()
            .flat_map(Document::headings)
            .filter(|(depth, _)| *depth > 1)
            .map(|(_, title)| fold(title.text))
            .collect()
    };
    let names = |one: &Item, other: &Item| {
        one.source().is_some_and(|text| text.contains(other.path.file_name()))
    };
    let has_other_shape = match [other, record].map(|item| item.status_word.is_some()) {
        // A record in another language has its number in its heading, and sections of its own.
        _ if other.id_span.is_some()
            && sections(other).len() > 2
            && !names(record, other)
            && !names(other, record) =>
        {
            false
        }
        [false, true] => sections(other).intersection(&sections(record)).count() < 2,
        [false, false] => {
            sections(record).len() > sections(other).len().max(1)
                && sections(other).is_disjoint(&sections(record))
        }
        _ => false,
    };
    is_translation || extends_name || (other.is_readable && has_other_shape)
}
