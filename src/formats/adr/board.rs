//! One folder of decision records.

use std::ops::Deref;
use std::sync::Arc;

use rayon::prelude::*;

use super::records::{self, DECISION, STATUSES};
use super::{index, numbering};
use crate::base::path::RepoPath;
use crate::base::words::some;
use crate::formats::{BoardSummary, FormatBoard};
use crate::model::edit::{Edit, Withheld};
use crate::model::numbering::{IdScheme, Numbering};
use crate::model::snapshot::Snapshot;
use crate::model::{self, Collection, Indexing, Item, ItemChange, Kind};
use crate::rules::Environment;

pub struct Board {
    common: model::Board,
    pub scheme: IdScheme,
    /// The translations and appendices, each with its record's file.
    pub companions: Vec<(Arc<Item>, RepoPath)>,
}

impl Board {
    pub fn read(folder: &RepoPath, snapshot: Snapshot) -> Self {
        let files = Vec::from_iter(records::files_in(folder, &snapshot));
        let mut numbered: Vec<_> = files
            .par_iter()
            .filter_map(|(path, file)| records::read(path, file).map(Arc::new))
            .collect();
        // Number 0 is often the template's, beside the record that chose it.
        numbered.retain(|item| {
            item.id.as_str() != "0"
                || item.term.is_some() && !item.path.file_stem().ends_with("template")
        });
        numbered.sort_by_cached_key(|item| (item.id.clone(), item.path.file_name().len()));
        let (mut items, mut companions) = (Vec::new(), Vec::new());
        for same in numbered.chunk_by(|one, other| one.id == other.id) {
            for item in same {
                let is_main = |record: &&Arc<Item>| {
                    records::accompanies(item, record) && !records::accompanies(record, item)
                };
                match same
                    .iter()
                    .take(MAX_NAMESAKES)
                    .filter(|record| record.path != item.path)
                    .find(is_main)
                {
                    Some(record) => companions.push((item.clone(), record.path.clone())),
                    None => items.push(item.clone()),
                }
            }
        }
        items.sort_by(|one, other| one.path.cmp(&other.path));

        let index = index::read(folder, &snapshot, &items);
        let mut collection =
            Collection::new(DECISION, folder.clone(), Ok(STATUSES.clone()), items, index);
        // Subfolders may share the sequence, as an archive does, or have their own.
        let top = if super::is_usual(&folder.parent()) { folder.parent() } else { folder.clone() };
        let names = snapshot
            .below(&top)
            .flat_map(|(path, _)| path.below(&top).unwrap_or_default().split('/'));
        collection.retired = names
            .filter_map(|name| {
                Some(records::in_name(&format!("{}.md", name.trim_end_matches(".md")))?.id)
            })
            .collect();
        collection.blind_spot = snapshot.file(folder).map(|_| folder.clone());

        let is_unknown = |name: &&str| {
            name.contains(char::is_numeric)
                && records::in_name(name).is_none()
                && !name.starts_with("decision-")
        };
        let unknown =
            Vec::from_iter(files.iter().map(|(path, _)| path.file_name()).filter(is_unknown));
        let unread = (!unknown.is_empty())
            .then(|| format!("these are not named by a plain number: {}", some(unknown)));
        let common = model::Board {
            collections: vec![collection.into()],
            unread,
            ..model::Board::new(super::ADR.name, folder, snapshot.clone())
        };
        Self { common, scheme: numbering::scheme(), companions }
    }

    pub fn decisions(&self) -> &Collection {
        &self.collections[0]
    }
}

/// More files of one number than this are not compared.
const MAX_NAMESAKES: usize = 20;

impl Deref for Board {
    type Target = model::Board;

    fn deref(&self) -> &model::Board {
        &self.common
    }
}

impl model::AnyBoard for Board {
    fn edit(&self, item: &Item, change: ItemChange<'_>) -> Result<Vec<Edit>, Withheld> {
        match change {
            ItemChange::SetId(id) => {
                let companions = self
                    .companions
                    .iter()
                    .filter(|(_, record)| *record == item.path)
                    .map(|(one, _)| &**one);
                let edits = [item]
                    .into_iter()
                    .chain(companions)
                    .map(|file| numbering::renumbered(self, file, id));
                Ok(edits.collect::<Result<Vec<_>, _>>()?.concat())
            }
            ItemChange::MergeInto(original) => {
                Ok(vec![Edit::drop_copy(&item.path, &original.path)])
            }
            ItemChange::SetStatus(_) | ItemChange::MoveTo(_) => {
                Err("only a person changes a decision's status".into())
            }
        }
    }

    fn indexing(&self) -> Option<&dyn Indexing> {
        Some(self)
    }

    fn numbering(&self, _: Kind) -> Option<&dyn Numbering> {
        Some(self)
    }
}

impl FormatBoard for Board {
    fn summary(&self, env: &Environment<'_>) -> BoardSummary {
        BoardSummary { is_read_only: true, ..BoardSummary::of(self, env, Vec::new()) }
    }
}
