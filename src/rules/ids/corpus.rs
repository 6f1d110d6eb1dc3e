//! Every place in the repository that writes one kind's ids.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;
use regex::Regex;

use crate::base::path::RepoPath;
use crate::model::numbering::{Certainty, Mention, Mentions, Numbering};
use crate::model::renumbering::FileLine;
use crate::model::snapshot::{File, Opaque};
use crate::model::{AnyBoard, Collection, Item, ItemId};
use crate::references::decode;
use crate::syntax::Document;

pub struct Corpus<'a> {
    pub board: &'a dyn AnyBoard,
    pub collection: &'a Collection,
    pub numbering: &'a dyn Numbering,
    pub texts: Vec<Text<'a>>,
    /// Positions of a text and of a mention in it, under the mention's id and each id above that.
    mentions: HashMap<ItemId, Vec<(usize, usize)>>,
    with_counters: Vec<usize>,
    /// Files that may refer to anything.
    illegible: Vec<(&'a RepoPath, Option<&'a Document>)>,
}

pub struct Text<'a> {
    pub path: &'a RepoPath,
    pub document: &'a Document,
    /// Whether the board's rules read it.
    pub is_inside: bool,
    pub mentions: Mentions,
}

/// Matches any text that has one of these boards' ids or file names in it.
pub fn pattern<'a>(boards: impl Iterator<Item = &'a dyn AnyBoard>) -> Option<Regex> {
    let mut patterns = Vec::new();
    for board in boards {
        let numberings = board.collections.iter().filter_map(|one| board.numbering(one.kind));
        patterns.extend(numberings.map(|one| one.scheme().pattern.clone()));
    }
    let pattern = Regex::new(&format!("(?i-u){}", patterns.join("|")));
    debug_assert!(pattern.is_ok(), "a format's pattern is wrong: {pattern:?}");
    pattern.ok().filter(|_| !patterns.is_empty())
}

impl<'a> Corpus<'a> {
    pub fn new(
        board: &'a dyn AnyBoard,
        collection: &'a Collection,
        numbering: &'a dyn Numbering,
    ) -> Self {
        let files: Vec<_> = board.snapshot.files().collect();
        let is_inside =
            |path: &RepoPath| path.is_within(&board.id.folder) && board.is_examined(path);
        let texts = files.par_iter().filter_map(|&(path, file)| {
            let document = file.document()?;
            let mut mentions = numbering.mentions(board, path, document);
            mentions.ids.retain(|mention| !is_in_name(collection, numbering, document, mention));
            Some(Text { path, document, is_inside: is_inside(path), mentions })
        });
        let texts: Vec<_> = texts.collect();

        let mut mentions = HashMap::new();
        for (t, text) in texts.iter().enumerate() {
            for (n, mention) in text.mentions.ids.iter().enumerate() {
                for id in std::iter::successors(Some(mention.id.clone()), |id| numbering.parent(id))
                {
                    mentions.entry(id).or_insert_with(Vec::new).push((t, n));
                }
            }
        }

        let broken = board.items().filter(|item| !item.is_readable);
        let mut illegible: Vec<_> = broken.map(|item| (&item.path, item.document())).collect();
        for (path, file) in files {
            match file {
                File::Opaque(Opaque::Failed(_)) => illegible.push((path, None)),
                File::Text(document) if is_inside(path) && document.conflict_line().is_some() => {
                    illegible.push((path, Some(document)));
                }
                _ => {}
            }
        }
        illegible.extend(collection.blind_spot.iter().map(|path| (path, None)));
        let with_counters =
            (0..texts.len()).filter(|&t| !texts[t].mentions.counters.is_empty()).collect();
        Self { board, collection, numbering, texts, mentions, with_counters, illegible }
    }

    /// Why a renumbering could miss a reference to `id`, if it could.
    pub fn require_legible(&self, id: Option<&ItemId>) -> Result<(), String> {
        if let Some(index) = self.collection.index.as_ref().filter(|index| index.exists) {
            index.listings.as_ref().map_err(Clone::clone)?;
        }
        for &(path, document) in &self.illegible {
            if document.zip(id).is_none_or(|(text, id)| self.numbering.may_mention(text, id)) {
                return Err(match self.board.snapshot.file(path) {
                    Some(File::Opaque(why)) => format!("{path} may refer to it, and {why}"),
                    _ => format!("{path} cannot be read, and may refer to it"),
                });
            }
        }
        Ok(())
    }

    /// Each mention of `id` or of a subdivision, in the order of the files.
    pub fn mentions_within(&self, id: &ItemId) -> impl Iterator<Item = (&Text<'a>, &Mention)> {
        let positions = self.mentions.get(id).into_iter().flatten();
        positions.map(|&(t, n)| (&self.texts[t], &self.texts[t].mentions.ids[n]))
    }

    /// Whether the board refers to `id` or a subdivision, so that an item with it would capture that.
    pub fn refers_to(&self, id: &ItemId) -> bool {
        self.mentions_within(id).any(|(_, mention)| mention.certainty > Certainty::Doubtful)
    }

    /// The files outside the board that name a duplicated id.
    pub fn outside_files(&self) -> Vec<RepoPath> {
        let duplicated = self.collection.groups().filter(|group| group.is_duplicated());
        let texts =
            duplicated.flat_map(|group| self.mentions_within(group.id)).map(|(text, _)| text);
        let paths: BTreeSet<_> =
            texts.filter(|text| !text.is_inside).map(|text| text.path).collect();
        paths.into_iter().cloned().collect()
    }

    pub fn counters(&self) -> impl Iterator<Item = (&Text<'a>, &Mention)> {
        let texts = self.with_counters.iter().map(|&t| &self.texts[t]);
        texts.flat_map(|text| text.mentions.counters.iter().map(move |counter| (text, counter)))
    }

    /// The live items with `id` or a subdivision of it.
    pub fn family(&self, id: &ItemId) -> Vec<&'a Item> {
        let ids =
            self.collection.ids_from(id).take_while(|other| self.numbering.is_within(other, id));
        ids.filter_map(|id| self.collection.group(id)).flat_map(|group| group.items()).collect()
    }
}

/// Whether the id only opens the name of an item's file. Such a path follows the file.
fn is_in_name(
    collection: &Collection,
    numbering: &dyn Numbering,
    document: &Document,
    mention: &Mention,
) -> bool {
    if mention.certainty == Certainty::Structured || mention.holder.is_some() {
        return false;
    }
    let rest = document.source().get(mention.span.end..mention.line_span.end).unwrap_or_default();
    let items = collection.group(&mention.id).into_iter().flat_map(|group| group.items());
    let mut slugs = items.filter_map(|item| Some(numbering.name_parts(item.path.as_str())?.slug));
    slugs.any(|slug| {
        !slug.is_empty()
            && decode(&rest[..rest.floor_char_boundary(slug.len() * 3)]).0.starts_with(slug)
    })
}

impl Text<'_> {
    pub fn place(&self, line: usize) -> FileLine {
        FileLine { path: self.path.clone(), line }
    }

    pub fn line_of(&self, mention: &Mention) -> &str {
        self.document.source().get(mention.line_span.clone()).unwrap_or_default()
    }

    /// The start of what follows the mention on its line.
    pub fn after(&self, mention: &Mention) -> &str {
        let rest = self.document.source().get(mention.span.end..mention.line_span.end);
        let rest = rest.unwrap_or_default();
        &rest[..rest.floor_char_boundary(500)]
    }
}
