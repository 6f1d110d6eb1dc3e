//! What `milestones/` remembers. References are resolved against it, and it is never repaired.

use std::collections::{HashMap, HashSet};

use super::MILESTONES;
use super::ids::{self, Phases};
use super::roadmap::{PhaseEntry, Roadmap};
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::model::ItemId;
use crate::model::snapshot::Snapshot;

#[derive(Default)]
pub struct History {
    /// Oldest first.
    milestones: Vec<Milestone>,
    /// For each phase, the positions of a milestone and of an entry in its roadmap.
    entries: HashMap<ItemId, Vec<(usize, usize)>>,
    /// Every phase that an archived roadmap, an archived folder or the log names.
    pub phases: Phases,
    pub requirements: Vec<RepoPath>,
    /// Whether any milestone was closed, with or without an archive.
    pub exists: bool,
    /// Why some of it cannot be read.
    pub gap: Option<String>,
}

pub struct Milestone {
    /// `v1.0`
    pub version: Box<str>,
    pub roadmap: Roadmap,
    /// The phases whose folders were archived with it.
    pub archived: HashSet<ItemId>,
}

impl History {
    pub fn read(board: &RepoPath, snapshot: &Snapshot) -> Self {
        let (folder, log) = (board.join(MILESTONES), board.join("MILESTONES.md"));
        let mut this =
            Self { exists: snapshot.exists(&folder) || snapshot.exists(&log), ..Self::default() };
        this.gap = snapshot.file(&folder).map(|_| format!("{folder} cannot be looked into"));
        let mut archived = HashMap::<&str, HashSet<ItemId>>::new();
        for (path, _) in snapshot.below(&folder) {
            let name = path.below(&folder).unwrap_or_default();
            if let Some((version, rest)) = name.split_once("-phases/") {
                let id = rest.split('/').next().and_then(ids::in_folder_name).map(|parts| parts.id);
                archived.entry(version).or_default().extend(id);
            } else if name.ends_with("REQUIREMENTS.md") {
                this.requirements.push(path.clone());
            } else if let Some(version) = name.strip_suffix("ROADMAP.md") {
                match snapshot.trusted(path) {
                    Ok(document) => this.milestones.push(Milestone {
                        version: version.trim_end_matches(['-', '/']).into(),
                        roadmap: Roadmap::read(path, document),
                        archived: HashSet::new(),
                    }),
                    Err(reason) => this.gap = Some(reason),
                }
            }
        }
        this.milestones.sort_by_cached_key(|milestone| ItemId::new(&milestone.version));
        this.phases.single.extend(archived.values().flatten().cloned());
        for (m, milestone) in this.milestones.iter_mut().enumerate() {
            milestone.archived = archived.remove(&*milestone.version).unwrap_or_default();
            let Roadmap { entries, mentioned, .. } = &milestone.roadmap;
            this.phases.single.extend(mentioned.single.iter().cloned());
            this.phases.ranges.extend(&mentioned.ranges);
            for (n, entry) in entries.iter().enumerate() {
                this.entries.entry(entry.number.id.clone()).or_default().push((m, n));
            }
        }
        for line in snapshot.document(&log).into_iter().flat_map(|log| log.prose()) {
            ids::runs_in(line.piece()).iter().for_each(|run| this.phases.add(run));
        }
        this
    }

    /// The newest archived version, if that is later than this one.
    pub fn shipped_after(&self, version: &str) -> Option<&str> {
        let last = &*self.milestones.last()?.version;
        let is_version =
            |text| super::current::version_in(text).is_some_and(|(whole, _)| whole == text);
        (is_version(last) && is_version(version) && ItemId::new(last) > ItemId::new(version))
            .then_some(last)
    }

    /// Whether an archived roadmap has finished a phase of this number and title.
    pub fn has_shipped(&self, entry: &PhaseEntry) -> bool {
        self.entries.get(&entry.number.id).into_iter().flatten().any(|&(m, n)| {
            let roadmap = &self.milestones[m].roadmap;
            roadmap.entries[n].is_done(roadmap.source())
                && fold(&roadmap.entries[n].title) == fold(&entry.title)
        })
    }

    /// The archived entries whose folder may still lie in `phases/`.
    pub fn unfiled_entries(&self) -> impl Iterator<Item = &PhaseEntry> {
        self.entries.keys().flat_map(|id| self.entries(id)).map(|(_, entry)| entry)
    }

    /// The archived entries with this number whose folder may still lie in `phases/`, oldest first.
    pub fn entries(&self, id: &ItemId) -> Vec<(&Milestone, &PhaseEntry)> {
        let positions = self.entries.get(id).into_iter().flatten();
        let all: Vec<_> = positions
            .map(|&(m, n)| (&self.milestones[m], &self.milestones[m].roadmap.entries[n]))
            .collect();
        // A later roadmap repeats the phases of earlier ones.
        let is_filed = |title: &str| {
            all.iter().any(|(one, entry)| one.archived.contains(id) && *entry.title == *title)
        };
        all.iter().copied().filter(|(_, entry)| !is_filed(&entry.title)).collect()
    }
}
