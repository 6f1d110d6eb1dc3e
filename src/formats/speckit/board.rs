//! All of a project's features, as one board.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::features::{FEATURE, Feature, TASK};
use super::ids;
use crate::base::path::RepoPath;
use crate::base::words::count;
use crate::formats::common::folders;
use crate::formats::{BoardSummary, FormatBoard};
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::Subject;
use crate::model::numbering::Numbering;
use crate::model::snapshot::Snapshot;
use crate::model::{self, BoardId, Collection, Item, ItemChange, Kind, Vocabulary};
use crate::rules::Environment;

pub struct Board {
    pub id: BoardId,
    pub snapshot: Snapshot,
    /// In path order.
    pub features: Vec<Feature>,
    /// The tasks, and the features.
    collections: [Arc<Collection>; 2],
}

impl Board {
    pub fn read(folder: &RepoPath, snapshot: Snapshot) -> Self {
        let subfolders = folders::subfolders(&snapshot, folder);
        let features: Vec<_> =
            subfolders.par_iter().filter_map(|(path, files)| Feature::read(path, files)).collect();
        let mut holders = HashMap::<_, usize>::new();
        for feature in &features {
            *holders.entry(&feature.item.id).or_default() += 1;
        }
        // Features that share a number do not share their tasks.
        let scope = |feature: &Feature| match holders[&feature.item.id] {
            1 => feature.item.id.to_string(),
            _ => feature.folder().file_name().to_owned(),
        };
        let tasks = features.par_iter().flat_map_iter(|one| one.task_items(&scope(one))).collect();
        let collection = |kind, items| {
            Collection::new(kind, folder.clone(), Ok(Vocabulary::default()), items, None)
        };
        let mut tasks = collection(TASK, tasks);
        let mut all = collection(FEATURE, features.iter().map(|one| one.item.clone()).collect());
        tasks.has_dependencies = !tasks.items.is_empty();
        all.blind_spot = folders::blind_spot(&snapshot, folder);
        Self {
            id: BoardId { format: super::NAME, folder: folder.clone() },
            collections: [tasks.into(), all.into()],
            features,
            snapshot,
        }
    }

    pub fn feature_items(&self) -> &Collection {
        &self.collections[1]
    }

    /// The feature whose folder holds the file.
    pub fn feature_at(&self, path: &RepoPath) -> Option<&Feature> {
        let after = self.features.partition_point(|feature| feature.item.path <= *path);
        let near = &self.features[after.saturating_sub(1)..];
        near.iter().take(2).find(|feature| path.is_within(feature.folder()))
    }
}

impl model::Board for Board {
    fn id(&self) -> &BoardId {
        &self.id
    }

    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn collections(&self) -> &[Arc<Collection>] {
        &self.collections
    }

    fn is_examined(&self, path: &RepoPath) -> bool {
        path.has_extension("md")
    }

    fn edit(&self, item: &Item, change: ItemChange<'_>) -> Result<Vec<Edit>, Withheld> {
        if let ItemChange::MergeInto(whole) = change {
            return folders::moved(&self.snapshot, item.home(), whole.home(), str::to_owned, true);
        }
        let (ItemChange::SetId(id), Some(old)) =
            (change, ids::in_folder_name(item.home().file_name()))
        else {
            return Err("only the number of a feature is changed".into());
        };
        let name = format!("{:0>width$}{}", id.as_str(), old.slug, width = old.digits.len());
        let new = self.id.folder.child(&name).map_err(|error| error.message())?;
        folders::moved(&self.snapshot, item.home(), &new, str::to_owned, false)
    }

    fn numbering(&self, kind: Kind) -> Option<&dyn Numbering> {
        (kind == FEATURE).then_some(self)
    }

    fn is_pointer(&self, path: &RepoPath) -> bool {
        path.below(&self.id.folder.parent()) == Some(super::POINTER)
    }

    fn subject_at(&self, path: &RepoPath) -> Option<Subject> {
        self.feature_at(path).map(Feature::subject)
    }
}

impl FormatBoard for Board {
    fn summary(&self, env: &Environment<'_>) -> BoardSummary {
        let [tasks, features] =
            self.collections.each_ref().map(|one| count(one.items.len(), one.kind.name()));
        BoardSummary {
            facts: vec![format!("Spec Kit: {features}, {tasks}")],
            keeps_reports: false,
            ..BoardSummary::of(self, env, Vec::new())
        }
    }
}
