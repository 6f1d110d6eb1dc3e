//! Sorts a board's files into live tasks, drafts and the archive.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::config::{Config, DEFAULT_PREFIX};
use super::{ids, others, statuses};
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::base::words::words;
use crate::formats::common::records;
use crate::model::ids::{Spelled, numbers, prefix};
use crate::model::numbering::{IdScheme, Record};
use crate::model::snapshot::{File, Snapshot};
use crate::model::{Collection, DifferentIds, Item, ItemId, Kind, Reference, Vocabulary};
use crate::references::mentions::{self, Form, Grammar};
use crate::syntax::yaml::Node;
use crate::syntax::{Document, Piece, strip_prefix_ignoring_case};

pub const TASK: Kind = Kind("task");
pub const PARENT_KEY: &str = "parent_task_id";
pub const LIVE_FOLDERS: [&str; 2] = ["completed", "tasks"];

pub struct Tasks {
    /// In lower case. A bare number takes it.
    prefix: String,
    /// That one, and any other that a live task has.
    prefixes: BTreeSet<String>,
    scheme: IdScheme,
    pub collection: Arc<Collection>,
}

impl Tasks {
    pub fn read(folder: &RepoPath, config: &Config, snapshot: &Snapshot) -> Self {
        let prefix = config.prefix.clone().unwrap_or(DEFAULT_PREFIX.into());
        let known = statuses::vocabulary(config.statuses.as_deref().unwrap_or_default());
        let tasks_in = |name| -> Vec<_> {
            let files: Vec<_> = snapshot.below(&folder.join(name)).collect();
            let tasks =
                files.into_par_iter().filter_map(|(path, file)| task(&prefix, &known, path, file));
            tasks.map(Arc::new).collect()
        };
        // The tool does not look into subfolders.
        let is_live = |task: &Arc<Item>| {
            task.path.below(folder).is_some_and(|inside| inside.matches('/').count() == 1)
        };
        let (live, mut archived): (Vec<_>, Vec<_>) =
            LIVE_FOLDERS.into_iter().flat_map(tasks_in).partition(is_live);
        archived.extend(["archive/tasks", "archive/drafts"].into_iter().flat_map(tasks_in));
        let drafts = tasks_in("drafts");

        let vocabulary = config.statuses.clone().map(|_| known);
        let mut collection = Collection::new(TASK, folder.clone(), vocabulary, live, None);
        collection.retired = archived.iter().map(|task| task.id.clone()).collect();
        collection.archived = archived;
        collection.drafts = drafts;
        collection.blind_spot =
            LIVE_FOLDERS.into_iter().rev().find_map(|name| snapshot.blind_spot(&folder.join(name)));
        collection.has_dependencies = true;
        let numbered = collection.groups().filter(|group| !numbers(group.id).is_empty());
        let in_use: BTreeSet<_> = numbered.map(|group| self::prefix(group.id)).collect();
        let in_use = in_use.into_iter().map(|word| word.trim_end_matches('-').to_owned());
        let prefixes: BTreeSet<_> = in_use.chain([prefix.clone()]).collect();
        let words: Vec<_> = prefixes.iter().cloned().chain([DEFAULT_PREFIX.into()]).collect();
        let scheme = IdScheme {
            prefix: format!("{prefix}-"),
            label: format!("{}-", prefix.to_uppercase()),
            ..IdScheme::new(
                Record::File,
                |name| ids::in_file_name(name).map(Into::into),
                mentions::pattern(&words),
            )
        };
        Self { prefix, prefixes, scheme, collection: collection.into() }
    }

    /// The task that a reference under a prefix that is no longer in use would reach under ours.
    pub fn under_own_prefix(&self, id: &ItemId) -> Option<ItemId> {
        let (tasks, old_prefix) = (&self.collection, prefix(id));
        if tasks.knows(id) || old_prefix == "draft-" || others::kind_of(id).is_some() {
            return None;
        }
        let own = self.parse(numbers(id)).filter(|own| tasks.knows(own))?;
        // `epic-11` is no old name of task 11 where there is a `task-epic-11.1`.
        let is_in_use = |word: &String| format!("-{word}-").ends_with(&format!("-{old_prefix}"));
        let is_ours = old_prefix.strip_suffix('-') == Some(&self.prefix);
        (is_ours || !self.prefixes.iter().any(is_in_use)).then_some(own).filter(|own| own != id)
    }
}

impl Grammar for Tasks {
    fn scheme(&self) -> &IdScheme {
        &self.scheme
    }

    fn collection(&self) -> &Collection {
        &self.collection
    }

    fn words(&self) -> Vec<String> {
        self.prefixes.iter().cloned().chain([DEFAULT_PREFIX.into()]).collect()
    }

    fn parse(&self, text: &str) -> Option<ItemId> {
        ids::parse(&self.prefix, text)
    }

    /// Any other word before a number, as in `UTF-8` or `doc-8`, is not a task.
    fn opening<'a>(&self, word: Piece<'a>) -> Vec<(Spelled<'a>, Form)> {
        let after = |prefix| strip_prefix_ignoring_case(word.text, prefix);
        let has = |prefix| {
            let number = after(prefix).and_then(|rest| rest.strip_prefix('-'));
            number.is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()))
        };
        let is_ours = self.prefixes.iter().any(|prefix| has(prefix));
        if is_ours || has(DEFAULT_PREFIX) {
            let form = if is_ours { Form::Full } else { Form::Former };
            return ids::leading(word).map(|spelled| (spelled, form)).into_iter().collect();
        }
        let spaced = after(TASK.name()).map(|rest| rest.strip_prefix('s').unwrap_or(rest));
        let Some(rest) = spaced.filter(|rest| rest.starts_with([' ', '#'])) else {
            return Vec::new();
        };
        let start = word.suffix(rest).skip(&[' ', '#']);
        let length = start.text.find(|c: char| !c.is_ascii_digit() && c != '.');
        let text = start.text[..length.unwrap_or(start.text.len())].trim_end_matches('.');
        let (digits, rest) = (start.prefix(text), start.suffix(&start.text[text.len()..]));
        let spelled = self.parse(text).map(|id| Spelled { id, digits, has_prefix: false, rest });
        spelled.map(|spelled| (spelled, Form::Weak)).into_iter().collect()
    }

    fn resolve(&self, id: &ItemId) -> ItemId {
        self.under_own_prefix(id).unwrap_or_else(|| id.clone())
    }
}

/// The tool goes by the frontmatter's id, so that one comes first.
fn task(prefix: &str, vocabulary: &Vocabulary, path: &RepoPath, file: &File) -> Option<Item> {
    let name = path.file_name();
    let is_listed = name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('-'));
    if !path.has_extension("md") || (!is_listed && is_sample(path, file)) {
        return None;
    }
    let declared = file.document().and_then(Document::fields).and_then(|fields| fields.text("id"));
    let free_form =
        || ids::any(prefix, path.file_stem().split(" - ").next()?).filter(|_| is_listed);
    let named = ids::in_file_name(name).map(|spelled| spelled.id).or_else(free_form);
    let id = declared.and_then(|text| ids::any(prefix, text)).or(named.clone())?;
    if !is_listed && others::kind_of(&id).is_some() {
        return None;
    }
    let is_spelled_out = || numbers(&id).contains(char::is_alphabetic) || numbers(&id).is_empty();
    let different_ids = named.zip(declared).and_then(|(in_name, text)| {
        let differs =
            in_name != id && !(is_spelled_out() && name.to_lowercase().starts_with(id.as_str()));
        differs.then(|| DifferentIds { in_name, in_text: text.into() }.into())
    });
    let mut task = Item { different_ids, ..records::read(TASK, id, path, file, vocabulary) };
    if task.term.is_none() {
        task.term =
            task.written_status().and_then(|word| statuses::near(vocabulary, word)).cloned();
    }
    if let Some(document) = file.document() {
        // The tool passes over anything but a list, so words such as `none` are no dependency.
        let is_list = document
            .fields()
            .is_some_and(|all| matches!(all.get("dependencies"), Some(Node::List(_))));
        let read = if is_list { ids::any } else { ids::parse };
        task.depends_on =
            records::references(document, "dependencies", |text| Some((TASK, read(prefix, text)?)));
        task.parent = parent(prefix, document);
    }
    Some(task)
}

/// Whether the file is about the folder, or a pattern for its records.
pub fn is_sample(path: &RepoPath, file: &File) -> bool {
    const KINDS: [&str; 3] = ["template", "example", "sample"];
    let words = words(path.file_stem());
    let says_so = words.iter().any(|word| KINDS.contains(&&**word));
    let says_no_more = words.iter().all(|word| {
        KINDS.contains(&&**word) || ["task", "tasks", "new", "bug", "feature"].contains(&&**word)
    });
    let id = file.document().and_then(|document| document.fields()?.text("id"));
    let has_number = |text: &str| text.contains(|c| matches!(c, '1'..='9'));
    ["readme", "index", "agents", "claude"].contains(&&*fold(path.file_stem()))
        || (says_so && says_no_more)
        || (!has_number(path.file_stem())
            && id.map_or(words.contains("template"), |id| {
                !has_number(id) && (says_so || is_blank_id(id))
            }))
}

/// `TASK-XXX`, `task-N` or `TASK-000`.
fn is_blank_id(id: &str) -> bool {
    let number = id.rsplit('-').next().unwrap_or(id);
    number.chars().all(|c| "xXnN0#?".contains(c)) || number.contains(['<', '{', '['])
}

fn parent(prefix: &str, document: &Document) -> Option<Reference> {
    let id = ids::any(prefix, document.fields()?.text(PARENT_KEY)?)?;
    Some(Reference::new(TASK, id, document.span_of(PARENT_KEY)?, PARENT_KEY))
}
