//! Reads items that are one Markdown file with frontmatter, and edits those and folders.

use super::folders;
use crate::base::path::RepoPath;
use crate::model::edit::{Edit, Withheld};
use crate::model::numbering::{Numbering, Record};
use crate::model::snapshot::File;
use crate::model::{
    AnyBoard, DifferentIds, Item, ItemChange, ItemId, Kind, Located, Reference, Vocabulary,
};
use crate::syntax::Document;
use crate::syntax::fields::Value;
use crate::syntax::frontmatter::Fields;
use crate::syntax::yaml::Node;

/// The folders of a board that hold reports and logs.
pub const UNEXAMINED: &[&str] = &["reports", "logs"];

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
        "created_date" => Item::CREATED_KEYS.iter().any(|key| fields.has(key)),
        _ => fields.has(key),
    }
}

/// The edits for a change to an item that is a file or a folder.
pub fn edit(
    board: &dyn AnyBoard,
    item: &Item,
    change: ItemChange<'_>,
) -> Result<Vec<Edit>, Withheld> {
    let (name, snapshot) = (item.home().file_name(), &board.snapshot);
    let numbering = board.numbering(item.kind).ok_or_else(|| {
        format!("no {} is ever changed; give one another id, or delete it", item.kind.name())
    })?;
    let child = |folder: &RepoPath, path: &str| folder.child(path).map_err(|error| error.message());
    match change {
        ItemChange::SetStatus(word) => {
            let document = snapshot.trusted(&item.path)?;
            Ok(vec![Edit::set_fields(&item.path, document, &[("status", Value::text(word))])?])
        }
        ItemChange::MoveTo(folder) => {
            let new = child(&numbering.collection().folder, &format!("{folder}/{name}"))?;
            Ok(vec![Edit::rename(snapshot, &item.path, new)?])
        }
        ItemChange::MergeInto(whole) if item.folder.is_some() => folders::moved(
            snapshot,
            item.home(),
            whole.home(),
            |path| inner_path(numbering, item, path, &whole.id),
            true,
        ),
        ItemChange::MergeInto(original) => Ok(vec![Edit::drop_copy(&item.path, &original.path)]),
        ItemChange::SetId(id) if item.folder.is_some() => {
            let new = child(
                &item.home().parent(),
                &numbering.renamed(name, id).ok_or("its name has no number")?,
            )?;
            folders::moved(
                snapshot,
                item.home(),
                &new,
                |path| inner_path(numbering, item, path, id),
                false,
            )
        }
        ItemChange::SetId(id) => {
            let mut edits = Vec::new();
            if (numbering.scheme().in_name)(name).is_some_and(|parts| parts.id != item.id) {
                return Err(format!(
                    "the name of {name} gives another id than its frontmatter; correct one of them first"
                ));
            }
            if let Some(new) = numbering.renamed(name, id) {
                edits.push(Edit::rename(snapshot, &item.path, child(&item.path.parent(), &new)?)?);
            }
            let document = snapshot.trusted(&item.path)?;
            let declared = document.span_of("id").and_then(|span| {
                let digits = document.source()[span.clone()]
                    .trim_start_matches(|c: char| !c.is_ascii_digit());
                let length = digits.trim_end_matches(['"', '\'']).len();
                (length > 0).then(|| span.end - digits.len()..span.end - digits.len() + length)
            });
            edits.push(numbering.retarget(
                &item.path,
                document,
                &Vec::from_iter(declared.map(|span| (span, id))),
            )?);
            Ok(edits)
        }
    }
}

/// The path of a file below an item's folder, once that has this id.
fn inner_path(numbering: &dyn Numbering, item: &Item, path: &str, id: &ItemId) -> String {
    let (above, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    let is_numbered = numbering.scheme().record == Record::NumberedFiles
        && matches!(above, "" | "plans/")
        && (numbering.scheme().in_name)(name).is_some_and(|parts| parts.id == item.id);
    let renamed = is_numbered.then(|| numbering.renamed(name, id)).flatten();
    format!("{above}{}", renamed.as_deref().unwrap_or(name))
}
