//! Renumbering, for any format whose ids are a prefix and numbers. Only digits ever change.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::ids;
use super::mentions::{self, Grammar};
use crate::base::path::RepoPath;
use crate::model::edit::{Edit, Withheld};
use crate::model::{Board, ItemId};

use crate::model::numbering::{Mentions, NameParts, Numbering};
use crate::syntax::markdown::Piece;
use crate::syntax::{Document, Span, Splice};

impl<G: Grammar> Numbering for G {
    fn parent(&self, id: &ItemId) -> Option<ItemId> {
        let last = ids::numbers(id).rfind(['-', '.'])?;
        Some(ItemId::new(&id.as_str()[..ids::prefix(id).len() + last]))
    }

    fn is_within(&self, id: &ItemId, ancestor: &ItemId) -> bool {
        let rest = id.as_str().strip_prefix(ancestor.as_str());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '.']))
    }

    fn moved(&self, id: &ItemId, from: &ItemId, to: &ItemId) -> ItemId {
        ItemId::new(&id.as_str().replacen(from.as_str(), to.as_str(), 1))
    }

    fn number(&self, id: &ItemId) -> Option<u64> {
        ids::number(id)
    }

    fn with_number(&self, number: u64) -> Option<ItemId> {
        self.parse(&number.to_string())
    }

    fn following(&self, id: &ItemId, taken: &BTreeSet<ItemId>) -> Box<dyn Iterator<Item = ItemId>> {
        let parent = self.parent(id);
        let kept =
            parent.as_ref().map_or(ids::prefix(id).len(), |parent| parent.as_str().len() + 1);
        let is_kin = |other: &&ItemId| {
            ids::prefix(other) == ids::prefix(id)
                && parent.as_ref().is_none_or(|parent| self.is_within(other, parent))
        };
        let mut numbers = taken
            .iter()
            .rev()
            .filter(is_kin)
            .filter_map(|other| ids::leading_number(other.as_str().get(kept..)?));
        let (highest, stem) = (numbers.next().unwrap_or_default(), id.as_str()[..kept].to_owned());
        Box::new(
            (highest..=u64::MAX).skip(1).map(move |number| ItemId::new(&format!("{stem}{number}"))),
        )
    }

    fn spelled(&self, id: &ItemId) -> String {
        ids::spelled_as_in(self.collection(), id).unwrap_or_else(|| self.first_spelling(id))
    }

    fn pattern(&self) -> String {
        let words: Vec<_> = self.words().iter().map(|word| regex::escape(word)).collect();
        format!(r"(?:{})[a-z]{{0,5}}[-_ #\\]{{0,3}}[0-9]", words.join("|"))
    }

    fn name_parts<'a>(&self, path: &'a str) -> Option<NameParts<'a>> {
        let spelled = self.in_file_name(path.rsplit('/').next()?)?;
        let id = self.resolve(&spelled.id);
        Some(NameParts { id, digits: spelled.digits.text, slug: spelled.rest.text })
    }

    fn mentions(&self, board: &dyn Board, path: &RepoPath, document: &Document) -> Mentions {
        mentions::in_document(self, board, path, document)
    }

    fn ids_in_message(&self, message: &str) -> Vec<ItemId> {
        let mentions = mentions::in_message(self, Piece { text: message, start: 0 });
        mentions.into_iter().map(|mention| mention.id).collect()
    }

    fn ids_under(&self, document: &Document, key: &str) -> Vec<ItemId> {
        mentions::in_field(self, document, key)
            .iter()
            .map(|mention| self.resolve(&mention.id))
            .collect()
    }

    fn may_mention(&self, document: &Document, id: &ItemId) -> bool {
        let words =
            document.source().split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.'));
        words
            .filter_map(|word| self.parse(word.trim_end_matches('.')))
            .any(|named| self.is_within(&self.resolve(&named), id))
    }

    fn ids_listed_in(&self, index: &Arc<Document>) -> Vec<ItemId> {
        self.listed_in(index)
    }

    fn retarget(
        &self,
        path: &RepoPath,
        document: &Document,
        places: &[(Span, &ItemId)],
    ) -> Result<Edit, Withheld> {
        let mut splices = Vec::new();
        for (digits, id) in places {
            let written = document.source().get(digits.clone()).unwrap_or_default();
            splices.push(Splice::replace(digits.clone(), ids::spelled_like(id, written)));
        }
        Edit::rewrite(path, document, splices)
    }
}
