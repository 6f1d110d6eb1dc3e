//! Reads and edits items that are one Markdown file with frontmatter, named after their id.

use super::ids;
use super::mentions::{self, Grammar};
use crate::base::path::RepoPath;
use crate::model::edit::{Edit, Withheld};
use crate::model::numbering::Numbering;
use crate::model::snapshot::File;
use crate::model::{
    Board, DifferentIds, Item, ItemChange, ItemId, Kind, Located, Reference, Vocabulary,
};
use crate::syntax::Document;
use crate::syntax::dates::Moment;
use crate::syntax::fields::Value;
use crate::syntax::frontmatter::Fields;
use crate::syntax::yaml::Node;

/// The first is the one that gets written.
const CREATED_KEYS: [&str; 3] = ["created_date", "created", "created_at"];

/// Whether this file, given from its board's folder, is Markdown and no report or log.
pub fn is_examined(folder: &RepoPath, path: &RepoPath) -> bool {
    path.below(folder).is_some_and(|inside| {
        path.has_extension("md") && !inside.starts_with("reports/") && !inside.starts_with("logs/")
    })
}

/// The item without its references, which each format spells in its own way.
pub fn read(kind: Kind, id: ItemId, path: &RepoPath, file: &File, vocabulary: &Vocabulary) -> Item {
    let mut item = Item::unread(kind, id, path, file);
    let Some(document) = file.document() else { return item };
    let Some(fields) = document.fields() else { return item };
    item.is_readable = true;
    item.id_span = document.span_of("id");
    item.title = fields.text("title").map(Into::into);
    if let Some(node) = fields.get("status").filter(|node| !node.is_blank()) {
        let word = node.text().unwrap_or_default();
        item.term = node.text().and_then(|word| vocabulary.by_word(word)).cloned();
        item.status_word =
            document.span_of("status").map(|span| Located { value: word.into(), span });
    }
    item
}

/// An id in some scheme of its own cannot be compared, and so does not differ.
pub fn different_ids(
    file: &File,
    in_name: &ItemId,
    parse: impl Fn(&str) -> Option<ItemId>,
) -> Option<Box<DifferentIds>> {
    let text = file.document()?.fields()?.text("id")?;
    (parse(text)? != *in_name)
        .then(|| DifferentIds { in_name: in_name.clone(), in_text: text.into() }.into())
}

/// The ids in a list, or between the commas of one value: each once, and sorted by kind and id.
pub fn references<K: Ord + Into<Kind>>(
    document: &Document,
    key: &'static str,
    parse: impl Fn(&str) -> Option<(K, ItemId)>,
) -> Vec<Reference> {
    let Some(entry) = document.fields().and_then(|fields| fields.entry(key)) else {
        return Vec::new();
    };
    let is_list = matches!(entry.value, Node::List(_));
    let mut found = Vec::new();
    for node in entry.value.items() {
        let (Node::Scalar(scalar), Some(text)) = (node, node.text()) else { continue };
        let targets = text.split(|c| c == ',' && !is_list).filter_map(|part| parse(part.trim()));
        found.extend(targets.map(|target| (target, document.span_under(entry, scalar))));
    }
    found.sort_by(|one, other| one.0.cmp(&other.0));
    found.dedup_by(|one, other| one.0 == other.0);
    let reference = |((kind, id), span): ((K, _), _)| Reference::new(kind.into(), id, span, key);
    found.into_iter().map(reference).collect()
}

/// Whether the frontmatter has a value for this required key.
pub fn has(fields: &Fields, key: &str) -> bool {
    match key {
        "created_date" => CREATED_KEYS.iter().any(|key| fields.has(key)),
        _ => fields.has(key),
    }
}

/// The day that the frontmatter gives for the item's creation.
pub fn created(item: &Item) -> Option<Moment> {
    let fields = item.document()?.fields()?;
    CREATED_KEYS.iter().find_map(|key| Moment::parse(fields.text(key)?).ok())
}

pub fn edit(
    board: &dyn Board,
    grammar: &impl Grammar,
    item: &Item,
    change: ItemChange<'_>,
) -> Result<Vec<Edit>, Withheld> {
    let (name, snapshot) = (item.path.file_name(), board.snapshot());
    let move_to = |folder: &RepoPath, path: String| {
        Edit::rename(snapshot, &item.path, folder.child(&path).map_err(|error| error.message())?)
    };
    match change {
        ItemChange::SetStatus(word) => {
            let document = snapshot.trusted(&item.path)?;
            Ok(vec![Edit::set_fields(&item.path, document, &[("status", Value::text(word))])?])
        }
        ItemChange::MoveTo(folder) => {
            Ok(vec![move_to(&grammar.collection().folder, format!("{folder}/{name}"))?])
        }
        ItemChange::MergeInto(original) => Ok(vec![Edit::drop_copy(&item.path, &original.path)]),
        ItemChange::SetId(id) => {
            let mut edits = Vec::new();
            if let Some(spelled) = grammar.in_file_name(name) {
                if spelled.id != item.id {
                    return Err(format!(
                        "the name of {name} gives another id than its frontmatter; correct one of them first"
                    ));
                }
                let digits = ids::spelled_like(id, spelled.digits.text);
                let name = [&name[..spelled.digits.start], &digits, spelled.rest.text].concat();
                edits.push(move_to(&item.path.parent(), name)?);
            }
            let document = snapshot.trusted(&item.path)?;
            let declared = mentions::in_field(grammar, document, "id")
                .into_iter()
                .find(|own| own.id == item.id);
            let places = Vec::from_iter(declared.map(|own| (own.span, id)));
            edits.push(grammar.retarget(&item.path, document, &places)?);
            Ok(edits)
        }
    }
}
