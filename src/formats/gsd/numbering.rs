//! How phases are renumbered.

use std::sync::Arc;

use super::board::Board;
use super::ids::{self, PlanName};
use super::roadmap::Roadmap;
use super::{ROADMAP, mentions};
use crate::base::path::RepoPath;
use crate::model::numbering::{IdScheme, Mentions, Numbering, Record};
use crate::model::{self, Collection, ItemId};
use crate::syntax::Document;

pub fn scheme() -> IdScheme {
    let pattern = r"phases[/\\]+(?:[a-z0-9]+-)?[0-9]".into();
    IdScheme {
        padding: 2,
        parked: Some(ids::PARKED),
        ..IdScheme::new(Record::NumberedFiles, ids::in_folder_name, pattern)
    }
}

impl Numbering for Board {
    fn scheme(&self) -> &IdScheme {
        &self.ids
    }

    fn collection(&self) -> &Collection {
        self.phase_items()
    }

    fn mentions(&self, _: &dyn model::AnyBoard, path: &RepoPath, document: &Document) -> Mentions {
        mentions::in_document(self, path, document)
    }

    fn ids_under(&self, document: &Document, key: &str) -> Vec<ItemId> {
        let values = document.fields().map(|fields| fields.texts(key)).unwrap_or_default();
        values
            .into_iter()
            .filter_map(|value| PlanName::parse(value, &ItemId::new("")).phase)
            .collect()
    }

    fn ids_listed_in(&self, index: &Arc<Document>) -> Vec<ItemId> {
        let entries = Roadmap::read(&self.id.folder.join(ROADMAP), index).entries;
        entries.into_iter().map(|entry| entry.number.id).collect()
    }
}
