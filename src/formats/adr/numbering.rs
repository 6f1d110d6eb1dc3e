//! Where a text writes a record's number, and how a record gets another.

use std::sync::LazyLock;

use regex::Regex;

use super::board::Board;
use super::{records, supersession};
use crate::base::path::RepoPath;
use crate::base::regex;
use crate::model::edit::{Edit, Withheld};
use crate::model::numbering::{Certainty, IdScheme, Mention, Mentions, Numbering, Record};
use crate::model::{self, Collection, Item, ItemId};
use crate::references::decode;
use crate::syntax::{Document, Line, Piece, Place, Span, markdown};

/// `ADR-7` in the first group. In the second, a bare number that is padded, or that opens a cell, a label or an item.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i-u:\badrs?[-_ #]{0,2}([0-9]{1,5})\b)|(?:(?-u:\b)(0[0-9]{2,4})|[\[|] *\**([0-9]{1,5}))(?-u:[a-z]?\b)",
    )
});

pub fn scheme() -> IdScheme {
    let pattern = r"adrs?[-_ #]{0,2}[0-9]|\b[0-9]{3,5}[-_](?u:[^\s/])*\.md";
    IdScheme {
        padding: 4,
        has_subdivisions: false,
        ..IdScheme::new(Record::File, records::in_name, pattern.into())
    }
}

/// The numbers in a text, each with whether it says `ADR`. One that opens a file's name is part of a path.
pub fn numbers(text: Piece<'_>) -> Vec<(ItemId, Span, bool)> {
    let mut found = Vec::new();
    for groups in NUMBER.captures_iter(text.text) {
        let Some(digits) = groups.iter().skip(1).flatten().next() else { continue };
        let (before, rest) = (&text.text[..digits.start()], &text.text[digits.end()..]);
        let word = rest
            .split(|c: char| c.is_whitespace() || "()[]`#\"".contains(c))
            .next()
            .unwrap_or_default();
        let goes_on = rest
            .strip_prefix(['.', '-'])
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            || before.ends_with(['.', '/']);
        if !goes_on
            && !word.trim_end_matches(['.', ',']).ends_with(".md")
            && let Some(id) = records::id(digits.as_str())
        {
            found.push((
                id,
                text.start + digits.start()..text.start + digits.end(),
                groups.get(1).is_some(),
            ));
        }
    }
    found
}

/// Where the links within `span` lead.
pub fn links(path: &RepoPath, document: &Document, span: &Span) -> Vec<(Span, RepoPath)> {
    let all = document.places().link_targets();
    let within = all[all.partition_point(|link| link.start < span.start)..]
        .iter()
        .take_while(|link| link.end <= span.end);
    let target = |link: &Span| match decode(&document.source()[link.clone()]).0 {
        written if written.starts_with('/') => RepoPath::root().resolve(&written[1..]),
        written => path.parent().resolve(&written),
    };
    within.filter_map(|link| Some((link.clone(), target(link)?))).collect()
}

/// The places where a record gives its own number: its heading, and the keys that name it.
fn own_numbers(item: &Item) -> Vec<Span> {
    let Some(document) = item.document() else { return Vec::new() };
    let in_key = |key| {
        let value = document.piece(&document.span_of(key)?).skip(&['"', '\'']);
        let digits = value.suffix(value.text.trim_start_matches(|c: char| "adrADR-_ ".contains(c)));
        let digits = digits.prefix(digits.text.split(|c: char| !c.is_ascii_digit()).next()?);
        (records::id(digits.text)? == item.id).then(|| digits.span())
    };
    item.id_span
        .clone()
        .into_iter()
        .chain(["id", "adr", "number", "title"].into_iter().filter_map(in_key))
        .collect()
}

pub fn renumbered(board: &Board, item: &Item, id: &ItemId) -> Result<Vec<Edit>, Withheld> {
    let (numbering, name) = (board as &dyn Numbering, item.path.file_name());
    if item.different_ids.is_some() {
        return Err(format!(
            "the name of {name} gives another number than its heading; correct one of them first"
        ));
    }
    let new = numbering
        .renamed(name, id)
        .and_then(|name| item.path.parent().child(&name).ok())
        .ok_or("its name has no number")?;
    let mut places = Vec::from_iter(own_numbers(item).into_iter().map(|span| (span, id)));
    places.sort_by_key(|(span, _)| span.start);
    let mut edits = vec![Edit::rename(&board.snapshot, &item.path, new)?];
    if !places.is_empty() {
        edits.push(numbering.retarget(&item.path, board.snapshot.trusted(&item.path)?, &places)?);
    }
    Ok(edits)
}

impl Board {
    fn on_line(&self, (path, document): (&RepoPath, &Document), line: Line<'_>) -> Vec<Mention> {
        let (mut mentions, numbers) = (Vec::new(), numbers(line.piece()));
        if numbers.is_empty() {
            return mentions;
        }
        let links = if path.is_markdown() {
            links(path, document, &line.piece().span())
        } else {
            Vec::new()
        };
        let (is_inside, index) = (
            path.parent() == self.id.folder,
            self.decisions().index.as_ref().filter(|index| index.path == *path),
        );
        let listing = index.and_then(|index| {
            index.listings.as_ref().ok()?.iter().find(|row| row.line == line.number)
        });
        for (id, span, is_full) in numbers {
            let holds_it = |(_, target): &&(Span, RepoPath)| {
                self.item_at(target).is_some_and(|item| item.id == id)
            };
            let labelled = links.iter().find(|(link, _)| {
                link.start > span.end && !document.source()[span.end..link.start].contains('[')
            });
            let row = listing
                .filter(|row| row.id == id && mentions.iter().all(|one: &Mention| one.id != id));
            let holder = labelled
                .filter(holds_it)
                .or(row.and(links.iter().find(holds_it)))
                .map(|(_, target)| target.clone());
            // Such a link is to a record of another folder.
            let is_foreign = labelled.is_some_and(|(link, target)| {
                document.source()[span.end..link.start].matches(']').count() == 1
                    && target.parent() != self.id.folder
                    && records::in_name(target.file_name()).is_some()
            });
            let is_padded = document.source()[span.clone()].starts_with('0');
            let certainty = match document.place_at(span.start) {
                Place::LinkTarget => continue,
                _ if is_foreign => continue,
                Place::CodeBlock | Place::Comment => Certainty::Doubtful,
                _ if document.source()[span.end..].starts_with(char::is_alphabetic) => {
                    Certainty::Doubtful
                }
                _ if row.is_some()
                    || (is_inside
                        && (is_full || is_padded)
                        && supersession::is_statement(line.text)) =>
                {
                    Certainty::Structured
                }
                _ if holder.is_some() || (is_full && is_inside) => Certainty::Certain,
                _ => Certainty::Doubtful,
            };
            if is_full || certainty > Certainty::Doubtful || (is_padded && is_inside) {
                let listing_title = row.filter(|_| holder.is_none()).map(|row| row.title.clone());
                mentions.push(Mention {
                    line: line.number,
                    line_span: line.piece().span(),
                    holder,
                    listing_title,
                    ..Mention::new(id, span, certainty)
                });
            }
        }
        mentions
    }
}

impl Numbering for Board {
    fn scheme(&self) -> &IdScheme {
        &self.scheme
    }

    fn collection(&self) -> &Collection {
        self.decisions()
    }

    fn mentions(&self, _: &dyn model::AnyBoard, path: &RepoPath, document: &Document) -> Mentions {
        let companion = self.companions.iter().find(|(one, _)| one.path == *path);
        let item = self.item_at(path).or(companion.map(|(one, _)| &**one));
        let own = item.map(own_numbers).unwrap_or_default();
        let mut ids = Vec::from_iter(
            markdown::lines(document.source(), 0)
                .flat_map(|line| self.on_line((path, document), line)),
        );
        ids.retain(|mention| !own.contains(&mention.span));
        // A translation or an appendix that names its number means its record.
        if let Some((one, record)) = companion {
            ids.iter_mut()
                .filter(|mention| mention.id == one.id)
                .for_each(|mention| _ = mention.holder.get_or_insert(record.clone()));
        }
        Mentions { ids, counters: Vec::new() }
    }

    fn ids_in_message(&self, message: &str) -> Vec<ItemId> {
        numbers(Piece { text: message, start: 0 })
            .into_iter()
            .filter(|(.., is_full)| *is_full)
            .map(|(id, ..)| id)
            .collect()
    }
}
