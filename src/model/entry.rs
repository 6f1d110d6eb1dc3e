//! What a board says of each of its items, in a form in which two versions of it can be compared.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::{AnyBoard, Item, ItemId, Kind, Location, Status};
use crate::base::path::RepoPath;
use crate::base::words::{fold, words};
use crate::syntax::{Document, Span};

pub const REQUIREMENT: Kind = Kind("requirement");

#[derive(Clone)]
pub struct Entry {
    pub kind: Kind,
    pub id: ItemId,
    /// As people write it: `TASK-7`, `T012`, `phase 3`.
    pub name: String,
    /// The folder within which its id counts, if it is not the whole board.
    pub scope: Option<Scope>,
    pub form: Form,
    pub title: String,
    pub status: Option<Status>,
    pub depends_on: Vec<ItemId>,
    pub path: RepoPath,
    pub document: Arc<Document>,
    /// The lines that it takes up, without the last line end.
    pub lines: Span,
    /// Its status as written.
    pub mark: Option<Span>,
}

#[derive(Clone)]
pub struct Scope {
    pub folder: RepoPath,
    /// It stays when the folder gets another number.
    pub key: Box<str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    File,
    Folder,
    Lines,
    /// Lines that restate an item, by the noun for them: `row`, `box`, `heading`.
    Restatement(&'static str),
}

impl Entry {
    /// One that is the lines around `span`, and has no status yet.
    pub fn on_lines(
        kind: Kind,
        id: ItemId,
        (path, document): (&RepoPath, &Arc<Document>),
        span: &Span,
    ) -> Self {
        let source = document.source();
        let start = source[..span.start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let end = source[span.end..].find(['\n', '\r']).map_or(source.len(), |at| span.end + at);
        Self {
            kind,
            name: kind.subject(&id).to_string(),
            id,
            scope: None,
            form: Form::Lines,
            title: String::new(),
            status: None,
            depends_on: Vec::new(),
            path: path.clone(),
            document: document.clone(),
            lines: start..end,
            mark: None,
        }
    }

    pub fn is_done(&self) -> bool {
        self.status == Some(Status::Completed)
    }

    pub fn is_open(&self) -> bool {
        self.status.is_some_and(|status| !status.is_finished())
    }

    /// Whether their titles share half their words.
    pub fn is_like(&self, other: &Self) -> bool {
        if self.title == other.title {
            return true;
        }
        let [one, other] = [self, other].map(|entry| words(&entry.title));
        one.intersection(&other).count() * 2 >= one.len().min(other.len())
    }

    pub fn text(&self) -> &str {
        &self.document.source()[self.lines.clone()]
    }

    pub fn written_mark(&self) -> Option<&str> {
        Some(&self.document.source()[self.mark.clone()?])
    }

    pub fn location(&self) -> Location {
        let at = self.mark.as_ref().unwrap_or(&self.lines).start;
        Location::line(&self.path, self.document.line_at(at))
    }

    /// With its folder, where its id counts only there.
    pub fn full_name(&self) -> String {
        match &self.scope {
            Some(scope) => format!("{} of {}", self.name, scope.folder.file_name()),
            None => self.name.clone(),
        }
    }

    pub fn scope_key(&self) -> &str {
        self.scope.as_ref().map_or("", |scope| &scope.key)
    }

    fn of_item(item: &Item, owner: Option<&Item>) -> Option<Self> {
        let document = item.file.clone().into_document()?;
        let local = |id: &ItemId| match owner {
            Some(_) => ItemId::new(id.as_str().rsplit('/').next().unwrap_or_default()),
            None => id.clone(),
        };
        let whole = 0..document.source().len();
        let mut entry = Self::on_lines(
            item.kind,
            local(&item.id),
            (&item.path, &document),
            item.part.as_ref().unwrap_or(&whole),
        );
        entry.form = match (&item.part, &item.folder, owner) {
            (None, None, _) => Form::File,
            (Some(_), _, Some(_)) => Form::Lines,
            // A line that only announces a folder is a restatement too.
            _ => Form::Folder,
        };
        if let (Some(owner), Some(span)) = (owner, &item.id_span) {
            entry.name = document.source()[span.clone()].into();
            entry.scope = Scope::of(owner);
        }
        let key = item.folder.as_ref().map(|folder| &*folder.key);
        entry.title = item.title.as_deref().or(key).unwrap_or_default().into();
        entry.status = item.status();
        entry.depends_on = item.depends_on.iter().map(|reference| local(&reference.id)).collect();
        entry.mark =
            item.status_word.as_ref().map(|word| word.span.clone()).filter(|span| span.end > 0);
        Some(entry)
    }
}

impl Scope {
    pub fn of(owner: &Item) -> Option<Self> {
        owner
            .folder
            .as_ref()
            .map(|folder| Self { folder: folder.path.clone(), key: folder.key.clone() })
    }
}

/// Those of its items, of their rows, and the format's others.
pub fn entries(board: &dyn AnyBoard) -> Vec<Entry> {
    let owners = board.items().filter(|item| item.folder.is_some());
    let owners: HashMap<_, _> = owners.map(|item| (item.home(), &**item)).collect();
    let mut entries = Vec::new();
    for collection in &board.collections {
        for item in &collection.items {
            let owner = item.part.as_ref().and_then(|_| owners.get(&item.path.parent()).copied());
            entries.extend(Entry::of_item(item, owner));
        }
        let Some(index) = &collection.index else { continue };
        let (Ok(listings), Ok(document)) = (&index.listings, board.snapshot.trusted(&index.path))
        else {
            continue;
        };
        for row in listings.iter().filter(|row| !row.title.is_empty()) {
            entries.push(Entry {
                form: Form::Restatement("row"),
                title: document.piece(&row.title).text.into(),
                status: row.says().status(),
                mark: row
                    .status
                    .as_ref()
                    .map(|status| status.span.clone())
                    .filter(|span| !span.is_empty()),
                ..Entry::on_lines(
                    collection.kind,
                    row.id.clone(),
                    (&index.path, document),
                    &row.span,
                )
            });
        }
    }
    entries.extend(board.other_entries());
    entries
}

/// For each of `old`, the position of the same entry in `new`. Its id or its title may have changed, but not both.
pub fn successors<'a>(old: &'a [Entry], new: &'a [Entry]) -> Vec<Option<usize>> {
    let (mut found, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    let [old_titles, new_titles] =
        [old, new].map(|all| Vec::from_iter(all.iter().map(|entry| fold(&entry.title))));
    for (by_id, by_title) in [(true, true), (false, true), (true, false)] {
        let key = |entry: &'a Entry, title| {
            let (id, title) = (by_id.then_some(&entry.id), by_title.then_some(title));
            (entry.kind, entry.form, entry.scope_key(), id, title)
        };
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for (n, entry) in new.iter().enumerate().filter(|(n, _)| !is_taken[*n]) {
            free.entry(key(entry, &new_titles[n])).or_default().push_back(n);
        }
        for (n, entry) in old.iter().enumerate() {
            if found[n].is_none()
                && (by_id || !entry.title.is_empty())
                && let Some(other) =
                    free.get_mut(&key(entry, &old_titles[n])).and_then(VecDeque::pop_front)
                // Finished work is not reworded into something else that is open: that has only taken its id.
                && (by_title || !entry.is_done() || new[other].is_done() || entry.is_like(&new[other]))
            {
                (found[n], is_taken[other]) = (Some(other), true);
            }
        }
    }
    found
}
