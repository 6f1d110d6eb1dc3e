//! Ids under frontmatter keys and table columns, where the key says what a bare number is.

use std::collections::HashSet;

use super::sentences::in_sentence;
use super::{Form, Grammar};
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::model::Kind;
use crate::model::numbering::{Certainty, Mention};
use crate::syntax::yaml::Node;
use crate::syntax::{Document, Piece, Row};

/// Folded keys and columns that name other records of the same kind.
const RELATIONS: [&str; 20] = [
    "id",
    "spectaskreqs",
    "prerequisites",
    "blockedbytasks",
    "unblocks",
    "related",
    "dependencies",
    "dependson",
    "deps",
    "requires",
    "blockedby",
    "blocks",
    "parent",
    "parentid",
    "children",
    "supersedes",
    "supersededby",
    "replaces",
    "replacedby",
    "duplicateof",
];
const ACROSS_KINDS: [&str; 5] = ["block", "dep", "requi", "related", "reqs"];
/// Around a kind's noun, as in `parent_task_id`.
const QUALIFIERS: [&str; 6] = ["", "related", "parent", "sub", "child", "linked"];
/// Under any other key with one of these in it, a bare number is listed as a possible id.
const HINTS: [&str; 12] = [
    "task", "parent", "depend", "block", "relat", "ref", "link", "follow", "after", "from",
    "split", "see",
];

/// What a key or column says of its values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Ids,
    /// Such as `tasks`, where one number alone may be a count.
    IdsOrCount,
    /// Records of several kinds, so that only a full id is sure.
    FullIds,
    PerhapsIds,
    Other,
}

impl Holds {
    /// `is_own` says that the file is of this kind: a feature's `parent: 7` is no task.
    fn of(kind: Kind, key: &str, is_own: bool) -> Self {
        if kind.name() != "task" && key.contains("task") {
            return Self::Other;
        }
        match key.split_once(kind.name()) {
            Some((head, "" | "id" | "ids")) if QUALIFIERS.contains(&head) => Self::Ids,
            Some((head, "s")) if QUALIFIERS.contains(&head) => Self::IdsOrCount,
            // A bug may block a task as well as another bug.
            None if is_own
                && kind.name() != "task"
                && ACROSS_KINDS.iter().any(|word| key.contains(word)) =>
            {
                Self::FullIds
            }
            _ if (is_own || key.contains(kind.name())) && RELATIONS.contains(&key) => Self::Ids,
            Some(_) => Self::PerhapsIds,
            None if is_own && HINTS.iter().any(|word| key.contains(word)) => Self::PerhapsIds,
            None if is_own && (key.ends_with("by") || key.ends_with("of")) => Self::PerhapsIds,
            None => Self::Other,
        }
    }
}

pub fn in_frontmatter(
    grammar: &impl Grammar,
    path: &RepoPath,
    document: &Document,
) -> Vec<Mention> {
    let is_own = path.is_within(&grammar.collection().folder);
    let entries = document.fields().into_iter().flat_map(|fields| &fields.entries);
    let keys = entries.map(|entry| &entry.key).filter(|key| !key.eq_ignore_ascii_case("id"));
    keys.flat_map(|key| under_key(grammar, document, key, is_own)).collect()
}

/// In one of the kind's own records.
pub fn in_field(grammar: &impl Grammar, document: &Document, key: &str) -> Vec<Mention> {
    under_key(grammar, document, key, true)
}

fn under_key(grammar: &impl Grammar, document: &Document, key: &str, is_own: bool) -> Vec<Mention> {
    let Some(entry) = document.fields().and_then(|fields| fields.entry(key)) else {
        return Vec::new();
    };
    let mut mentions = Vec::new();
    for scalar in entry.value.scalars() {
        let text = document.source().get(scalar.span.clone()).unwrap_or_default();
        if !text.bytes().any(|byte| byte.is_ascii_digit()) {
            continue;
        }
        let holds = match (Holds::of(grammar.collection().kind, &fold(key), is_own), &entry.value) {
            (Holds::IdsOrCount, Node::List(_)) => Holds::Ids,
            (Holds::Ids | Holds::IdsOrCount, Node::Map(_)) => Holds::PerhapsIds,
            (holds, _) => holds,
        };
        mentions.extend(in_value(grammar, Piece { text, start: scalar.span.start }, holds));
    }
    for mention in &mut mentions {
        mention.key = Some(entry.key.clone());
    }
    mentions
}

/// In a row of the kind's own index, under this folded column.
pub fn in_cell(grammar: &impl Grammar, cell: Piece<'_>, column: &str) -> Vec<Mention> {
    match Holds::of(grammar.collection().kind, column, true) {
        Holds::Other => Vec::new(),
        holds => in_value(grammar, cell, holds),
    }
}

/// `is_index` says that the file is another kind's index, which may list this kind's ids. Any other
/// table may number its lines in its own way.
pub fn in_tables(grammar: &impl Grammar, document: &Document, is_index: bool) -> Vec<Mention> {
    let kind = grammar.collection().kind.name();
    let mut mentions = Vec::new();
    for (_, Row { table, cells }) in document.rows() {
        // As in an activity log: `| TASK | 002 |`.
        let names_kind = cells.iter().any(|cell| cell.trim().text.eq_ignore_ascii_case(kind));
        for (cell, column) in cells.into_iter().zip(&table.columns) {
            for mut mention in in_cell(grammar, cell, column) {
                let is_padded = cell.text[mention.span.start - cell.start..].starts_with('0');
                mention.certainty = match mention.certainty {
                    _ if is_index
                        && column.strip_suffix('s') == Some(kind)
                        && is_id_list(cell.text) =>
                    {
                        Certainty::Structured
                    }
                    Certainty::Structured if names_kind || (is_padded && column.contains(kind)) => {
                        Certainty::Certain
                    }
                    _ => Certainty::Doubtful,
                };
                mentions.push(mention);
            }
        }
    }
    mentions
}

fn in_value(grammar: &impl Grammar, value: Piece<'_>, holds: Holds) -> Vec<Mention> {
    let mut mentions = in_sentence(grammar, value);
    let mut structured = Vec::new();
    let is_list = value.text.contains(',');
    let mut start = value.start;
    for text in value.text.split(',') {
        let item = Piece { text, start }.skip(&[' ', '"', '\'', '#', '*', '`']);
        let item = item.prefix(item.text.trim_end_matches([' ', '"', '\'', '*', '`']));
        start += text.len() + 1;
        let expects_ids = matches!(holds, Holds::Ids | Holds::IdsOrCount);
        if item.text.starts_with(|c: char| c.is_ascii_digit()) {
            let Some(id) = grammar.parse(item.text) else { continue };
            let certainty = match holds {
                Holds::Ids => Certainty::Structured,
                Holds::IdsOrCount if is_list || item.text.starts_with('0') => Certainty::Structured,
                Holds::IdsOrCount | Holds::FullIds | Holds::PerhapsIds => Certainty::Doubtful,
                Holds::Other => continue,
            };
            structured.push(Mention::new(id, item.span(), certainty));
        } else if let [(spelled, form)] = &grammar.opening(item)[..] {
            // As in `T98 (schema)` and `task099_export`.
            let is_annotated = spelled.rest.skip(&[' ']).text.starts_with(['(', '_', ':']);
            let is_whole = spelled.rest.text.is_empty();
            if (expects_ids && (is_whole || is_annotated))
                || (is_whole && !is_list && *form == Form::Full && holds == Holds::FullIds)
            {
                let span = spelled.digits.span();
                structured.push(Mention::new(spelled.id.clone(), span, Certainty::Structured));
            }
        } else if expects_ids && let Some(id) = grammar.parse(item.text) {
            // Under a prefix that is not this board's.
            let digits = item.suffix(item.text.trim_start_matches(|c: char| !c.is_ascii_digit()));
            structured.push(Mention::new(id, digits.span(), Certainty::Doubtful));
        }
    }
    let starts: HashSet<_> = structured.iter().map(|one| one.span.start).collect();
    mentions.retain(|mention| !starts.contains(&mention.span.start));
    mentions.extend(structured);
    mentions
}

/// Nothing but numbers and commas, unlike `3 of 5`.
fn is_id_list(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || b", ".contains(&byte))
}
