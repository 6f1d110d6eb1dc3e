//! One set of GSD plans: `.planning/`, or a workstream in it.

use std::collections::HashSet;
use std::ops::Deref;

use rayon::prelude::*;
use serde_json::Value;

use super::entries;
use super::milestones::History;
use super::pairing::{self, Pairing};
use super::phases::{PHASE, Phase};
use super::progress::Stage;
use super::requirements::Requirements;
use super::roadmap::{PhaseEntry, Roadmap};
use super::{CONFIG, MILESTONES, PHASES, REQUIREMENTS, ROADMAP, WORKSTREAMS};
use super::{ids, items, numbering, unlisted, verification};
use crate::base::path::RepoPath;
use crate::formats::common::{folders, records};
use crate::formats::{BoardSummary, FormatBoard};
use crate::model::Claims;
use crate::model::Indexing;
use crate::model::edit::{Edit, Withheld};
use crate::model::entry::Entry;
use crate::model::finding::Subject;
use crate::model::numbering::{IdScheme, Numbering};
use crate::model::snapshot::Snapshot;
use crate::model::{self, Collection, Item, ItemChange, ItemId, Kind, Readable};
use crate::rules::Environment;

pub struct Board {
    common: model::Board,
    pub ids: IdScheme,
    /// Fails where a setting selects ids of another kind, so that no phase is read.
    pub scheme: Readable<()>,
    /// In path order.
    pub phases: Vec<Phase>,
    /// The folders in `phases/` whose names have no number.
    pub unnumbered: Vec<RepoPath>,
    /// `None` where there is no such file, as between milestones.
    pub roadmap: Option<Readable<Roadmap>>,
    pub requirements: Option<Readable<Requirements>>,
    pub history: History,
    /// For each entry of the roadmap.
    pub pairings: Vec<Pairing>,
    /// For each phase, the positions of its entries.
    pub entries_of: Vec<Vec<usize>>,
    /// The files of which a verification that passed has a fingerprint.
    covered: HashSet<RepoPath>,
}

fn scheme(folder: &RepoPath, snapshot: &Snapshot) -> Readable<()> {
    for path in [folder.join(CONFIG), super::outermost(folder).join(CONFIG)] {
        // GSD falls back on its defaults where the file does not parse.
        let config = snapshot
            .document(&path)
            .and_then(|text| serde_json::from_str::<Value>(text.source()).ok());
        for key in ["phase_naming", "phase_id_convention"] {
            let value = config.as_ref().and_then(|config| config[key].as_str());
            if let Some(value) = value.filter(|value| !matches!(*value, "sequential" | "")) {
                return Err(format!("{path} sets `{key}` to `{value}`, whose ids are not known"));
            }
        }
    }
    Ok(())
}

impl Board {
    pub fn read(folder: &RepoPath, snapshot: Snapshot) -> Self {
        let scheme = scheme(folder, &snapshot);
        let subfolders = folders::subfolders(&snapshot, &folder.join(PHASES));
        let read =
            |(path, files): &(RepoPath, _)| Phase::read(path, files).filter(|_| scheme.is_ok());
        let trusted = |name| {
            let path = snapshot.named(folder, name);
            snapshot.file(&path).map(|_| {
                scheme.clone().and(snapshot.trusted(&path)).map(|text| (path.clone(), text))
            })
        };
        let (phases, (roadmap, requirements, history)) = rayon::join(
            || subfolders.par_iter().filter_map(read).collect::<Vec<_>>(),
            || {
                (
                    trusted(ROADMAP)
                        .map(|file| file.map(|(path, text)| Roadmap::read(&path, text))),
                    trusted(REQUIREMENTS)
                        .map(|file| file.map(|(path, text)| Requirements::read(&path, text))),
                    History::read(folder, &snapshot),
                )
            },
        );
        let pairings = match &roadmap {
            Some(Ok(roadmap)) => pairing::pairings(roadmap, &phases, &history),
            _ => Vec::new(),
        };
        let mut entries_of = vec![Vec::new(); phases.len()];
        for (entry, pairing) in pairings.iter().enumerate() {
            if let Some(phase) = pairing.folder() {
                entries_of[phase].push(entry);
            }
        }
        let names = subfolders.into_iter().map(|(path, _)| path);
        let unnumbered =
            names.filter(|path| ids::in_folder_name(path.file_name()).is_none()).collect();
        let passed =
            phases.iter().filter(|phase| phase.has_passed).flat_map(|phase| &phase.verifications);
        let covered =
            passed.filter_map(|path| verification::covered(snapshot.document(path)?)).flatten();
        let project = super::outermost(folder).parent();
        let covered = covered.filter_map(|path| project.resolve(path)).collect();
        let common = model::Board {
            unexamined: &[MILESTONES, WORKSTREAMS],
            ..model::Board::new(super::GSD.name, folder, snapshot)
        };
        let mut board = Self {
            common,
            ids: numbering::scheme(),
            scheme,
            phases,
            unnumbered,
            roadmap,
            requirements,
            history,
            pairings,
            entries_of,
            covered,
        };
        let (plans, phases) = rayon::join(|| items::plans(&board), || items::phases(&board));
        board.common.collections = vec![plans.into(), phases.into()];
        board
    }

    pub fn legible_roadmap(&self) -> Option<&Roadmap> {
        self.roadmap.as_ref()?.as_ref().ok()
    }

    pub fn phase_items(&self) -> &Collection {
        &self.collections[1]
    }

    pub fn plan_items(&self) -> &Collection {
        &self.collections[0]
    }

    /// The position of the phase whose folder holds the file.
    pub fn phase_at(&self, path: &RepoPath) -> Option<usize> {
        let after = self.phases.partition_point(|phase| phase.anchor.0 <= *path);
        (after.saturating_sub(1)..self.phases.len())
            .take(2)
            .find(|&n| path.is_within(&self.phases[n].folder))
    }

    /// The positions of the folders with this number.
    pub fn folders_of(&self, id: &ItemId) -> Vec<usize> {
        let items = self.phase_items().group(id).into_iter().flat_map(|group| group.items());
        items.filter_map(|item| self.phase_at(&item.path)).collect()
    }

    /// The roadmap's entries for the phase at this position.
    pub fn entries(&self, phase: usize) -> impl Iterator<Item = &PhaseEntry> + Clone {
        self.entries_of[phase].iter().filter_map(|&n| self.legible_roadmap()?.entries.get(n))
    }

    /// Whether it is executed and verified, and the roadmap neither defers it nor expects a further plan.
    pub fn is_complete(&self, n: usize) -> bool {
        let (phase, source) = (&self.phases[n], self.legible_roadmap().map_or("", Roadmap::source));
        let expects_more = |entry: &PhaseEntry| {
            entry.stated_plans(source).is_some_and(|total| total > phase.plans.len())
                || entry.row().is_some_and(|row| {
                    matches!(row.stage(source), Some(Stage::Held | Stage::Unknown))
                })
                || entry.plans.iter().chain(&entry.doubtful_plans).any(|listed| {
                    listed.checkbox.is_open() && phase.plans_with(&listed.name.key).next().is_none()
                })
        };
        phase.is_executed()
            && phase.has_passed
            && !phase.has_blocker
            && !self.entries(n).any(expects_more)
    }
}

impl Deref for Board {
    type Target = model::Board;

    fn deref(&self) -> &model::Board {
        &self.common
    }
}

impl Indexing for Board {
    fn needs_no_listing(&self, phase: &Item) -> Readable<bool> {
        let is_mentioned = ids::is_parked(&phase.id)
            || self.legible_roadmap().is_some_and(|roadmap| roadmap.mentioned.has(&phase.id))
            || self.history.phases.has(&phase.id);
        match &self.history.gap {
            Some(reason) if !is_mentioned => Err(reason.clone()),
            _ => Ok(is_mentioned),
        }
    }
}

impl model::AnyBoard for Board {
    fn edit(&self, item: &Item, change: ItemChange<'_>) -> Result<Vec<Edit>, Withheld> {
        let mut edits = Vec::new();
        if let ItemChange::SetId(id) = change {
            if ids::in_folder_name(item.home().file_name())
                .is_none_or(|parts| parts.slug.is_empty())
            {
                return Err("only a phase whose folder has a name is renumbered".into());
            }
            if item.listed_as() != Some(id) {
                edits.extend(unlisted::heading(self, item, id)?);
            }
        }
        edits.extend(records::edit(self, item, change)?);
        Ok(edits)
    }

    fn indexing(&self) -> Option<&dyn Indexing> {
        Some(self)
    }

    fn numbering(&self, kind: Kind) -> Option<&dyn Numbering> {
        (kind == PHASE).then_some(self)
    }

    fn other_entries(&self) -> Vec<Entry> {
        let listed = self.legible_roadmap().map(entries::in_roadmap).unwrap_or_default();
        listed.into_iter().chain(entries::in_requirements(self)).collect()
    }

    fn held_as(&self, phase: &Item) -> Option<&str> {
        let roadmap = self.legible_roadmap()?;
        let rows = roadmap
            .entries
            .iter()
            .filter(|entry| entry.number.id == phase.id && !entry.is_folded)
            .filter_map(PhaseEntry::row);
        let mut cells = rows.filter_map(|row| row.cell(roadmap.source(), row.columns.status));
        cells
            .find(|cell| matches!(Stage::of(cell.text), Stage::Held | Stage::Unknown))
            .map(|cell| cell.text)
    }

    fn defines_requirements(&self, path: &RepoPath) -> bool {
        *path == self.file(REQUIREMENTS)
    }

    fn has_archived(&self, entry: &Entry) -> bool {
        entries::is_archived(self, entry)
    }

    fn is_milestone_record(&self, path: &RepoPath) -> bool {
        path.parent() == self.id.folder.join(MILESTONES) && path.file_name().ends_with(ROADMAP)
    }

    fn claims_in(&self, path: &RepoPath) -> Claims {
        entries::claims(self, path)
    }

    fn subject_at(&self, path: &RepoPath) -> Option<Subject> {
        self.phase_at(path).map(|n| PHASE.subject(&self.phases[n].id))
    }

    fn protection(&self, path: &RepoPath) -> Option<&'static str> {
        let is_history =
            path.is_within(&self.id.folder.join(MILESTONES)) && self.snapshot.file(path).is_some();
        if self.covered.contains(path) {
            return Some("a verification has its fingerprint, and GSD would call that stale");
        }
        is_history.then_some("it is a shipped milestone's record")
    }

    fn sealed_by(&self, path: &RepoPath) -> Option<&RepoPath> {
        let phase = &self.phases[self.phase_at(path)?];
        let is_summary = phase.plans.iter().any(|plan| plan.summary.as_ref() == Some(path));
        phase.verifications.first().filter(|_| is_summary && phase.has_passed)
    }
}

impl FormatBoard for Board {
    fn summary(&self, env: &Environment<'_>) -> BoardSummary {
        BoardSummary::of(self, env, Vec::new())
    }
}
