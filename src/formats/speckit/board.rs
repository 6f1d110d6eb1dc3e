//! All of a project's features, as one board.

use std::collections::HashMap;
use std::ops::{Deref, RangeInclusive};

use rayon::prelude::*;

use super::features::{FEATURE, Feature, TASK};
use super::ids::{self, Written};
use super::{numbering, tasks};
use crate::base::path::RepoPath;
use crate::formats::common::{folders, records};
use crate::formats::{BoardSummary, FormatBoard};
use crate::model::edit::{Edit, Withheld};
use crate::model::entry::Entry;
use crate::model::finding::Subject;
use crate::model::numbering::{IdScheme, Numbering};
use crate::model::snapshot::Snapshot;
use crate::model::{self, Collection, Item, ItemChange, ItemId, Kind, Vocabulary};
use crate::rules::Environment;
use crate::syntax::Piece;

pub struct Board {
    common: model::Board,
    /// In path order.
    pub features: Vec<Feature>,
    pub scheme: IdScheme,
}

fn other_features(board: &RepoPath, snapshot: &Snapshot) -> Vec<RepoPath> {
    let all = folders::subfolders(snapshot, &board.parent().join(super::MARKER).join("specs"));
    all.into_iter()
        .map(|(path, _)| path)
        .filter(|path| ids::is_feature_name(path.file_name()))
        .collect()
}

impl Board {
    pub fn read(folder: &RepoPath, snapshot: Snapshot) -> Self {
        let subfolders = folders::subfolders(&snapshot, folder);
        let features: Vec<_> = subfolders
            .par_iter()
            .filter_map(|(path, files)| Feature::read(&snapshot, path, files))
            .collect();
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
        let others = other_features(folder, &snapshot);
        all.retired.extend(
            others.iter().filter_map(|path| Some(ids::in_folder_name(path.file_name())?.id)),
        );
        all.blind_spot = folders::blind_spot(&snapshot, folder);
        let common = model::Board {
            collections: vec![tasks.into(), all.into()],
            signposts: super::SIGNPOSTS,
            data_files: vec![folder.parent().join(super::POINTER)],
            ..model::Board::new(super::SPEC_KIT.name, folder, snapshot)
        };
        Self { common, features, scheme: numbering::scheme() }
    }

    pub fn feature_items(&self) -> &Collection {
        &self.collections[1]
    }

    /// The features in `.specify/specs/`, where early releases and some agents put them.
    pub fn other_features(&self) -> Vec<RepoPath> {
        other_features(&self.id.folder, &self.snapshot)
    }

    /// The feature whose folder holds the file.
    pub fn feature_at(&self, path: &RepoPath) -> Option<&Feature> {
        let after = self.features.partition_point(|feature| feature.item.path <= *path);
        let near = &self.features[after.saturating_sub(1)..];
        near.iter().take(2).find(|feature| path.is_within(feature.folder()))
    }
}

impl Deref for Board {
    type Target = model::Board;

    fn deref(&self) -> &model::Board {
        &self.common
    }
}

impl model::AnyBoard for Board {
    fn edit(&self, item: &Item, change: ItemChange<'_>) -> Result<Vec<Edit>, Withheld> {
        records::edit(self, item, change)
    }

    fn numbering(&self, kind: Kind) -> Option<&dyn Numbering> {
        (kind == FEATURE).then_some(self)
    }

    fn local_ids(&self, text: &str) -> Vec<RangeInclusive<ItemId>> {
        let runs = tasks::runs_in(Piece { text, start: 0 });
        let id = |written: &Written| ItemId::new(&written.id.to_string());
        runs.iter()
            .map(|run| id(&run.first)..=id(run.last.as_ref().unwrap_or(&run.first)))
            .collect()
    }

    fn is_parallel(&self, task: &Item) -> bool {
        task.source().is_some_and(|text| text.contains("[P]"))
    }

    fn stamp_format(&self, _: Kind) -> Option<&'static str> {
        let options = self.snapshot.document(&self.id.folder.parent().join(super::OPTIONS))?;
        let options: serde_json::Value = serde_json::from_str(options.source()).ok()?;
        let numbering =
            options["feature_numbering"].as_str().or(options["branch_numbering"].as_str());
        (numbering == Some("timestamp")).then_some("%Y%m%d-%H%M%S")
    }

    fn other_entries(&self) -> Vec<Entry> {
        self.features.iter().flat_map(Feature::requirement_entries).collect()
    }

    fn defines_requirements(&self, path: &RepoPath) -> bool {
        path.file_name().eq_ignore_ascii_case(super::SPEC)
    }

    fn subject_at(&self, path: &RepoPath) -> Option<Subject> {
        self.feature_at(path).map(Feature::subject)
    }
}

impl FormatBoard for Board {
    fn summary(&self, env: &Environment<'_>) -> BoardSummary {
        BoardSummary::of(self, env, Vec::new())
    }
}
