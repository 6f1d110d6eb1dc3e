//! Finds each place where a document writes a numbered id, and says how sure it is of each.
//!
//! Whom a mention means is for the rules to say.

mod fields;
mod sentences;

use std::sync::Arc;

pub use self::fields::{in_cell, in_field};
use self::sentences::in_message;
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::model::ids::Spelled;
use crate::model::numbering::{Certainty, IdScheme, Mention, Mentions, Numbering};
use crate::model::{AnyBoard, Collection, ItemId};
use crate::syntax::{Document, Line, Piece, Place, markdown};

/// How a format spells one kind's numbered ids.
pub trait Grammar: Sync {
    fn scheme(&self) -> &IdScheme;

    fn collection(&self) -> &Collection;

    /// The words that open its ids and its files' names, in lower case.
    fn words(&self) -> Vec<String>;

    /// The whole of `text` as an id.
    fn parse(&self, text: &str) -> Option<ItemId>;

    /// The ids that a sentence names from this word on.
    fn opening<'a>(&self, word: Piece<'a>) -> Vec<(Spelled<'a>, Form)>;

    /// The id that a reference reaches, where the format knows an older form of it.
    fn resolve(&self, id: &ItemId) -> ItemId {
        id.clone()
    }

    /// If `path` is the kind's index, the ids of its rows and columns.
    fn in_index(&self, _: &RepoPath) -> Vec<Mention> {
        Vec::new()
    }

    /// The ids that some other version of the index lists.
    fn listed_in(&self, _: &Arc<Document>) -> Vec<ItemId> {
        Vec::new()
    }
}

/// How much the spelling alone says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `BACK-7`, `Task 007`
    Full,
    /// An id where ids are expected, and perhaps one in a sentence: an earlier prefix.
    Former,
    /// Far more often something else outside the board: `T5`, `tasks: 5`.
    Weak,
}

impl<G: Grammar> Numbering for G {
    fn scheme(&self) -> &IdScheme {
        Grammar::scheme(self)
    }

    fn collection(&self) -> &Collection {
        Grammar::collection(self)
    }

    fn mentions(&self, board: &dyn AnyBoard, path: &RepoPath, document: &Document) -> Mentions {
        in_document(self, board, path, document)
    }

    fn ids_in_message(&self, message: &str) -> Vec<ItemId> {
        in_message(self, Piece { text: message, start: 0 })
            .into_iter()
            .map(|mention| mention.id)
            .collect()
    }

    fn ids_under(&self, document: &Document, key: &str) -> Vec<ItemId> {
        in_field(self, document, key)
            .iter()
            .map(|mention| Grammar::resolve(self, &mention.id))
            .collect()
    }

    fn ids_listed_in(&self, index: &Arc<Document>) -> Vec<ItemId> {
        self.listed_in(index)
    }

    fn resolve(&self, id: &ItemId) -> ItemId {
        Grammar::resolve(self, id)
    }
}

/// A regular expression for the ids that open with one of these words.
pub fn pattern(words: &[String]) -> String {
    let words: Vec<_> = words.iter().map(|word| regex::escape(word)).collect();
    format!(r"(?:{})[a-z]{{0,5}}[-_ #\\]{{0,3}}[0-9]", words.join("|"))
}

fn in_document(
    grammar: &impl Grammar,
    board: &dyn AnyBoard,
    path: &RepoPath,
    document: &Document,
) -> Mentions {
    let is_inside = path.is_within(&board.id.folder) && board.is_examined(path);
    let lines: Vec<_> = markdown::lines(document.source(), 0).collect();
    let words = grammar.words();
    let has_word = |line: &&Line<'_>| {
        let text = line.text.to_ascii_lowercase();
        words.iter().any(|word| text.contains(word))
    };
    let numbered = lines.iter().filter(|line| line.text.bytes().any(|b| b.is_ascii_digit()));
    let mut ids = if is_inside {
        inside(grammar, board, path, document, &lines)
    } else {
        numbered.filter(has_word).flat_map(|line| in_message(grammar, line.piece())).collect()
    };
    ids.sort_by_key(|mention| {
        let rank = (mention.listing_title.is_some(), mention.certainty);
        (mention.span.start, mention.id.clone(), std::cmp::Reverse(rank))
    });
    ids.dedup_by(|later, first| (later.span.start, &later.id) == (first.span.start, &first.id));
    for mention in &mut ids {
        let after = lines.partition_point(|line| line.start <= mention.span.start);
        if let Some(line) = lines.get(after.saturating_sub(1)) {
            (mention.line, mention.line_span) = (line.number, line.piece().span());
        }
    }
    if !is_inside {
        return Mentions { ids, counters: Vec::new() };
    }
    own_heading(Grammar::collection(grammar), path, document, &mut ids);
    let is_counter =
        |mention: &Mention| is_counter(Grammar::collection(grammar), document, mention);
    let (counters, ids) = ids.into_iter().partition(is_counter);
    Mentions { ids, counters }
}

fn inside(
    grammar: &impl Grammar,
    board: &dyn AnyBoard,
    path: &RepoPath,
    document: &Document,
    lines: &[Line<'_>],
) -> Vec<Mention> {
    let mut mentions = fields::in_frontmatter(grammar, path, document);
    let is_index = board.collections.iter().any(|other| {
        other.kind != Grammar::collection(grammar).kind
            && other.index.as_ref().is_some_and(|index| index.path == *path)
    });
    mentions.extend(fields::in_tables(grammar, document, is_index));
    let body = document.fields().map_or(0, |fields| fields.block.end);
    for line in lines.iter().filter(|line| line.start >= body) {
        for mut mention in sentences::in_sentence(grammar, line.piece()) {
            if matches!(document.place_at(mention.span.start), Place::CodeBlock | Place::Comment) {
                mention.certainty = Certainty::Doubtful;
            }
            mentions.push(mention);
        }
    }
    mentions.extend(grammar.in_index(path));
    for mention in &mut mentions {
        mention.id = Grammar::resolve(grammar, &mention.id);
    }
    mentions
}

/// What precedes a mention on its line, if that is short.
fn opening<'a>(document: &'a Document, mention: &Mention) -> Option<&'a str> {
    document
        .source()
        .get(mention.line_span.start..mention.span.start)
        .filter(|text| text.len() < 60)
}

/// A record's own heading names it, however it spells the id.
fn own_heading(
    collection: &Collection,
    path: &RepoPath,
    document: &Document,
    mentions: &mut [Mention],
) {
    let Some(position) = collection.position_at(path) else { return };
    for mention in mentions.iter_mut().filter(|mention| mention.id == collection.items[position].id)
    {
        let rest =
            document.source().get(mention.span.end..mention.line_span.end).unwrap_or_default();
        if opening(document, mention)
            .is_some_and(|before| before.starts_with("# ") && before.len() < 12)
            && (rest.is_empty() || rest.starts_with([':', ' ']))
            && document.place_at(mention.span.start) == Place::Prose
        {
            mention.certainty = Certainty::Certain;
        }
    }
}

/// Whether the mention stands in a line such as `Next Bug ID: BUG-003`.
fn is_counter(collection: &Collection, document: &Document, mention: &Mention) -> bool {
    let opening = fold(opening(document, mention).unwrap_or_default());
    let Some(rest) = opening.strip_prefix("next") else { return false };
    [collection.kind.name(), "", "available"]
        .iter()
        .any(|word| rest.strip_prefix(word).is_some_and(|rest| rest.starts_with("id")))
}
