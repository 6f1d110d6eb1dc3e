//! The edits that give items new ids and make their references follow, and what they leave behind.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::copies;
use super::corpus::{Corpus, Text};
use crate::base::path::RepoPath;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::Fault;
use crate::model::numbering::Mention;
use crate::model::proof::Proof;
use crate::model::renumbering::{FileLine, Meaning, Renumbered};
use crate::model::{Item, ItemChange, ItemId};
use crate::references::Moves;
use crate::rules::Environment;
use crate::syntax::Span;

/// What becomes of an item that gives up its id.
#[derive(Clone)]
pub enum Destiny<'a> {
    NewId(ItemId),
    /// It is a stale copy or a stray part of this item.
    Joins(&'a Item),
}

impl Destiny<'_> {
    pub fn id(&self) -> &ItemId {
        match self {
            Self::NewId(id) => id,
            Self::Joins(item) => &item.id,
        }
    }
}

#[derive(Default)]
pub struct Renumbering<'a> {
    items: Vec<(&'a Item, Destiny<'a>)>,
    places: BTreeMap<&'a RepoPath, Vec<(Span, ItemId)>>,
    /// The files in which the user has said what a line means.
    answered: BTreeSet<&'a RepoPath>,
    /// The lines that keep an old id, by the file of the item that they may mean.
    left: HashMap<&'a RepoPath, BTreeSet<FileLine>>,
    pub meanings: Vec<Meaning>,
}

impl<'a> Renumbering<'a> {
    pub fn move_item(&mut self, item: &'a Item, destiny: Destiny<'a>) {
        self.items.push((item, destiny));
    }

    pub fn note_answer(&mut self, text: &Text<'a>) {
        self.answered.insert(text.path);
    }

    pub fn rewrite(&mut self, text: &Text<'a>, mention: &Mention, new: ItemId) {
        self.places.entry(text.path).or_default().push((mention.span.clone(), new));
    }

    pub fn leave(&mut self, item: &'a Item, place: FileLine) {
        self.left.entry(&item.path).or_default().insert(place);
    }

    /// Makes it the fault's fix, and lists there the lines that it leaves.
    pub fn offer(
        self,
        corpus: &Corpus<'_>,
        env: &Environment<'_>,
        proof: Proof,
        mut fault: Fault,
    ) -> Fault {
        let (edits, mut renumbered) = match self.edits(corpus) {
            Ok(outcome) => outcome,
            Err(reason) => return fault.withheld(reason),
        };
        for Renumbered { old_path, old_id, mentions, .. } in &mut renumbered {
            if !mentions.is_empty() {
                let name = old_path.file_name();
                fault.advice.push(format!("These may mean {name}, and will still say {old_id}:"));
                fault.advice.extend(mentions.iter().map(|place| format!("  {place}")));
            }
            // The rest goes into a commit's message.
            mentions.retain(|place| !(env.is_ignored)(&place.path) || (env.is_ignored)(old_path));
        }
        copies::offer(
            corpus.board,
            Fault { renumbered, meanings: self.meanings, ..fault },
            proof,
            Ok(edits),
        )
    }

    fn edits(&self, corpus: &Corpus<'_>) -> Result<(Vec<Edit>, Vec<Renumbered>), Withheld> {
        let (mut edits, mut renumbered) = (Vec::new(), Vec::new());
        for (item, destiny) in &self.items {
            let id = destiny.id();
            let own = corpus.board.edit(
                item,
                match destiny {
                    Destiny::NewId(id) => ItemChange::SetId(id),
                    Destiny::Joins(whole) => ItemChange::MergeInto(whole),
                },
            )?;
            renumbered.push(Renumbered {
                kind: item.kind.name().into(),
                old_id: item.id.to_string(),
                new_id: id.to_string(),
                old_path: item.home().clone(),
                new_path: Moves::of(&own).destination(item.home()),
                mentions: self.left.get(&item.path).into_iter().flatten().cloned().collect(),
            });
            edits.extend(own);
        }
        let moves = Moves::of(&edits);
        for (path, places) in self.places.iter().filter(|(path, _)| !moves.is_dropped(path)) {
            let places: Vec<_> = places.iter().map(|(span, id)| (span.clone(), id)).collect();
            let document = corpus.board.snapshot.trusted(path)?;
            let edit = corpus.numbering.retarget(path, document, &places)?;
            edits.push(if self.answered.contains(path) { edit.asked() } else { edit });
        }
        Ok((edits, renumbered))
    }
}
