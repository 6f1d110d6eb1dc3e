//! How phases are renumbered.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::board::Board;
use super::ids::{self, PlanName};
use super::roadmap::Roadmap;
use super::{PHASES, ROADMAP, mentions};
use crate::base::path::RepoPath;
use crate::model::edit::{Edit, Withheld};
use crate::model::numbering::{Mentions, NameParts, Numbering};
use crate::model::{self, ItemId};
use crate::syntax::{Document, Span, Splice};

impl Numbering for Board {
    fn number(&self, id: &ItemId) -> Option<u64> {
        Some(ids::whole(id))
    }

    fn with_number(&self, number: u64) -> Option<ItemId> {
        Some(ItemId::new(&number.to_string()))
    }

    /// An insertion stays between the same two phases.
    fn following(&self, id: &ItemId, taken: &BTreeSet<ItemId>) -> Box<dyn Iterator<Item = ItemId>> {
        let stem =
            id.as_str().rsplit_once('.').map(|(above, _)| format!("{above}.")).unwrap_or_default();
        let siblings = taken.iter().filter(|other| !stem.is_empty() || !ids::is_parked(other));
        let numbers = siblings.filter_map(|other| {
            Some(ids::whole(&ItemId::new(other.as_str().strip_prefix(&stem)?)))
        });
        let next =
            (numbers.max().unwrap_or_default()..=u64::MAX).skip(1).filter(|number| *number != 999);
        Box::new(next.map(move |number| ItemId::new(&format!("{stem}{number}"))))
    }

    fn spelled(&self, id: &ItemId) -> String {
        let first =
            self.phases.first().and_then(|phase| ids::in_folder_name(phase.folder.file_name()));
        ids::spelled_like(id, first.map_or("01", |parts| parts.digits))
    }

    fn pattern(&self) -> String {
        r"phases[/\\]+(?:[a-z0-9]+-)?[0-9]".into()
    }

    fn name_parts<'a>(&self, path: &'a str) -> Option<NameParts<'a>> {
        let rest =
            path.strip_prefix(self.id.folder.as_str())?.strip_prefix('/')?.strip_prefix(PHASES)?;
        ids::in_folder_name(rest.strip_prefix('/')?.split_once('/')?.0)
    }

    fn mentions(&self, _: &dyn model::Board, path: &RepoPath, document: &Document) -> Mentions {
        mentions::in_document(self, path, document)
    }

    /// GSD's commits name a plan, and never say of which folder.
    fn ids_in_message(&self, _: &str) -> Vec<ItemId> {
        Vec::new()
    }

    fn ids_under(&self, document: &Document, key: &str) -> Vec<ItemId> {
        let values = document.fields().map(|fields| fields.texts(key)).unwrap_or_default();
        values
            .into_iter()
            .filter_map(|value| PlanName::parse(value, &ItemId::new("")).phase)
            .collect()
    }

    fn may_mention(&self, document: &Document, id: &ItemId) -> bool {
        let mut words = document.source().split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
        words.any(|word| ids::phase(word).is_some_and(|(named, _)| named == *id))
    }

    fn ids_listed_in(&self, index: &Arc<Document>) -> Vec<ItemId> {
        let entries = Roadmap::read(&self.id.folder.join(ROADMAP), index).entries;
        entries.into_iter().map(|entry| entry.number.id).collect()
    }

    fn retarget(
        &self,
        path: &RepoPath,
        document: &Document,
        places: &[(Span, &ItemId)],
    ) -> Result<Edit, Withheld> {
        let spelled = |(span, id): &(Span, &ItemId)| {
            Splice::replace(span.clone(), ids::spelled_like(id, &document.source()[span.clone()]))
        };
        Edit::rewrite(path, document, places.iter().map(spelled).collect())
    }
}
