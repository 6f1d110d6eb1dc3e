//! A `README.md` or `index.md` that lists the records, in a list or a table.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use super::board::Board;
use super::numbering::{links, numbers};
use super::records::{self, STATUSES};
use crate::base::path::RepoPath;
use crate::base::regex;
use crate::model::edit::Withheld;
use crate::model::numbering::Numbering;
use crate::model::snapshot::Snapshot;
use crate::model::{Index, Indexing, Item, Kind, Listing, Located, Readable, Says};
use crate::syntax::{Document, Line, Piece, Splice, markdown};

static DATE: LazyLock<Regex> = LazyLock::new(|| regex(r"[0-9]{4}-[0-9]{2}-[0-9]{2}"));

/// `None` where no file lists the records, or one only picks out some.
pub fn read(folder: &RepoPath, snapshot: &Snapshot, items: &[Arc<Item>]) -> Option<Index> {
    let index = |name| {
        let path = snapshot.named(folder, name);
        let listings = listings(&path, snapshot.document(&path)?);
        let listed = BTreeSet::from_iter(listings.iter().map(|row| &row.id));
        let last = *listed.last()?;
        let due = BTreeSet::from_iter(items.iter().map(|item| &item.id).filter(|id| *id <= last));
        if due.intersection(&listed).count() * 3 < due.len() * 2
            || (listed.len() == 1 && items.len() > 3)
        {
            return None;
        }
        let mentioned = numbers(Piece { text: snapshot.document(&path)?.source(), start: 0 })
            .into_iter()
            .map(|(id, ..)| id);
        let known = HashSet::<_>::from_iter(items.iter().map(|item| &item.id));
        let mentioned = mentioned.filter(|id| known.contains(id)).collect();
        Some(Index {
            listings: snapshot.trusted(&path).map(|_| listings),
            path,
            exists: true,
            mentioned,
        })
    };
    ["README.md", "index.md"].into_iter().find_map(index)
}

fn listings(path: &RepoPath, document: &Document) -> Vec<Listing> {
    document.prose().filter_map(|line| listing(path, document, line)).collect()
}

fn listing(path: &RepoPath, document: &Document, line: Line<'_>) -> Option<Listing> {
    let (row, span) = (line.row(), line.piece().span());
    let opening = row.as_ref().and_then(|row| row.cells.first().copied()).or(line.list_item())?;
    let link = links(path, document, &span)
        .into_iter()
        .find_map(|(at, target)| Some((records::in_name(target.file_name())?.id, at, target)));
    let bare = opening.text.trim_matches(['*', '`']);
    let number = records::numbered(opening)
        .and_then(|(digits, _)| records::id(digits.text))
        .or(row.as_ref().and_then(|_| records::id(bare)));
    let (id, link) = match (number, link) {
        (_, Some((id, at, target)))
            if at.end <= opening.span().end
                && opening.text.trim_start_matches('*').starts_with('[') =>
        {
            (id, Some(target))
        }
        // Such as `0002b`, by which an index tells two holders apart.
        (None, Some((id, _, target)))
            if records::id(bare.trim_end_matches(char::is_alphabetic)).as_ref() == Some(&id) =>
        {
            (id, Some(target))
        }
        (Some(id), link) => {
            (id.clone(), link.filter(|(other, ..)| *other == id).map(|(.., target)| target))
        }
        _ => return None,
    };
    let cell = |names: &[&str]| {
        row.as_ref().and_then(|row| row.cells.get(row.table.column(names)?).copied())
    };
    // A remark such as `in part` may say more than the word.
    let status = cell(&["status"]).map(|cell| {
        let word = records::first_word(cell);
        let next = records::first_word(cell.from(word.span().end)).text;
        let term = STATUSES.by_word(word.text).filter(|_| matches!(next, "" | "by"));
        Located {
            value: term.map_or(Says::Unknown, |term| Says::OneOf([term.clone()].into())),
            span: word.span(),
        }
    });
    let title = cell(&["title", "decision", "name"]).unwrap_or(opening).span();
    Some(Listing { id, line: line.number, span, is_one_line: true, title, status, link })
}

/// What a row may say of a record: its file, its title, its status and its date.
fn facts(item: &Item) -> Option<[String; 4]> {
    let date = item.source().and_then(|text| {
        text.lines()
            .take(20)
            .filter(|line| line.to_lowercase().contains("date"))
            .find_map(|line| DATE.find(line))
    });
    let title = item.title.as_deref().filter(|title| !title.contains(['|', '[', ']']))?;
    let status = item.written_status().filter(|_| item.term.is_some()).unwrap_or_default();
    Some(
        [
            &*markdown::link_target(item.path.file_name()),
            title,
            status,
            date.map_or("", |date| date.as_str()),
        ]
        .map(Into::into),
    )
}

impl Board {
    fn index(&self) -> Readable<(&Document, &[Listing])> {
        let index = self.decisions().index.as_ref().ok_or("there is no index")?;
        Ok((self.snapshot.trusted(&index.path)?, index.listings.as_ref()?))
    }

    /// The text of `model` with the facts of `item` in place of its own. `None` if it says anything else.
    fn row_like(&self, text: &str, model: &Listing, item: &Item) -> Option<String> {
        let (old, new) = (facts(self.decisions().group(&model.id)?.sole_item()?)?, facts(item)?);
        let known = old.iter().map(|fact| {
            if fact.is_empty() { "(\\b\\B)".into() } else { format!("({})", regex::escape(fact)) }
        });
        let pattern = Regex::new(&format!(
            r"(?i){}|\b(0*{})\b|\badr\b|(\w+)",
            Vec::from_iter(known).join("|"),
            model.id
        ))
        .ok()?;
        let (mut has_title, mut is_known) = (false, true);
        let row = pattern.replace_all(text, |found: &Captures<'_>| {
            match (1..=6).find(|n| found.get(*n).is_some()) {
                Some(3) => in_case_of(&new[2], &found[3]),
                Some(5) => (self as &dyn Numbering).spelled_like(&item.id, &found[5]),
                Some(n @ 1..=4) => {
                    has_title |= n == 2;
                    new[n - 1].clone()
                }
                other => {
                    is_known &= other.is_none();
                    found[0].to_owned()
                }
            }
        });
        (has_title && is_known).then(|| row.into())
    }
}

/// `word` with a capital if `model` has one.
fn in_case_of(word: &str, model: &str) -> String {
    let (lower, is_capital) = (word.to_lowercase(), model.starts_with(char::is_uppercase));
    lower
        .chars()
        .enumerate()
        .map(|(n, c)| if n == 0 && is_capital { c.to_ascii_uppercase() } else { c })
        .collect()
}

impl Indexing for Board {
    fn listings_in(&self, _: Kind, version: &Arc<Document>) -> Vec<Listing> {
        self.decisions()
            .index
            .as_ref()
            .map(|index| listings(&index.path, version))
            .unwrap_or_default()
    }

    fn reports_phantoms(&self) -> bool {
        false
    }

    fn restate(&self, item: &Item, position: usize) -> Result<Splice, Withheld> {
        let (document, rows) = self.index()?;
        let span = rows[position].status.as_ref().ok_or("its row has no status")?.span.clone();
        if document.source()[span.end..].trim_start_matches(['*', ' ']).starts_with("by") {
            return Err("its row also names a successor".into());
        }
        Ok(Splice::replace(
            span.clone(),
            in_case_of(item.written_status().unwrap_or_default(), &document.source()[span]),
        ))
    }

    fn additions(&self, items: &[&Item]) -> Vec<Result<Splice, Withheld>> {
        let Ok((document, rows)) = self.index() else { return Vec::new() };
        // In any other order, the place of a row says something that only a person knows.
        let is_in_order = rows
            .windows(2)
            .all(|pair| pair[0].id <= pair[1].id && pair[0].line + 1 == pair[1].line);
        let addition = |item: &&Item| {
            let before =
                rows[..rows.partition_point(|row| row.id < item.id)].last().filter(|_| is_in_order);
            let before = before.ok_or("the index is not one list in rising order")?;
            let text = rows.iter().rev().take(20).find_map(|model| {
                self.row_like(&document.source()[model.span.clone()], model, item)
            });
            let text =
                text.ok_or("the rows say more than a record's number, title, status and date")?;
            Ok(Splice::replace(
                before.span.end..before.span.end,
                format!("{}{text}", document.line_end_at(before.span.start)),
            ))
        };
        items.iter().map(addition).collect()
    }
}
