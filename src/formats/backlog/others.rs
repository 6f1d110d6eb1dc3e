//! Documents, decisions, drafts and milestones. Each kind has ids of its own, and none is a task.

use std::sync::Arc;

use super::ids;
use crate::base::path::RepoPath;
use crate::model::ids::prefix;
use crate::model::snapshot::{File, Snapshot};
use crate::model::{Collection, Item, ItemId, Kind, Vocabulary};

pub struct Other {
    pub kind: Kind,
    pub folder: &'static str,
    pub prefix: &'static str,
}

const DOCUMENT: Other = Other { kind: Kind("document"), folder: "docs", prefix: "doc" };
const DRAFT: Other = Other { kind: Kind("draft"), folder: "drafts", prefix: "draft" };
pub const ALL: [Other; 4] = [
    DOCUMENT,
    Other { kind: Kind("decision"), folder: "decisions", prefix: "decision" },
    DRAFT,
    Other { kind: Kind("milestone"), folder: "milestones", prefix: "m" },
];

/// The kind that has ids like this one. A draft is a task to be, and does not count.
pub fn kind_of(id: &ItemId) -> Option<&'static Other> {
    let word = prefix(id).strip_suffix('-')?;
    ALL.iter().find(|other| other.prefix == word && other.kind != DRAFT.kind)
}

impl Other {
    /// The files that the tool lists. Only documents may have any name, and lie in subfolders.
    pub fn files<'a>(
        &self,
        board: &RepoPath,
        snapshot: &'a Snapshot,
    ) -> Vec<(&'a RepoPath, &'a File)> {
        let folder = board.join(self.folder);
        let is_listed = |path: &RepoPath| {
            let name = path.file_name();
            let is_named =
                path.parent() == folder && name.starts_with(&format!("{}-", self.prefix));
            name.ends_with(".md")
                && !name.eq_ignore_ascii_case("readme.md")
                && (is_named || self.kind == DOCUMENT.kind)
        };
        snapshot.below(&folder).filter(|(path, _)| is_listed(path)).collect()
    }

    /// Those that give their id.
    pub fn read(&self, board: &RepoPath, snapshot: &Snapshot) -> Collection {
        let item = |(path, file): (&RepoPath, &File)| {
            let document = file.document()?;
            let fields = document.fields()?;
            Some(Arc::new(Item {
                is_readable: true,
                id_span: document.span_of("id"),
                title: fields.text("title").map(Into::into),
                ..Item::unread(self.kind, ids::any(self.prefix, fields.text("id")?)?, path, file)
            }))
        };
        let items = self.files(board, snapshot).into_iter().filter_map(item).collect();
        Collection::new(self.kind, board.join(self.folder), Ok(Vocabulary::default()), items, None)
    }
}
