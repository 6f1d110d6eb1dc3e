//! Applied runs: each a manifest with every file's before and after.

use std::collections::BTreeMap;
use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::published::{self, Published};
use super::store::{Id, Store, Stored};
use crate::base::digest::Digest;
use crate::base::error::{Error, Result};
use crate::base::mode::Mode;
use crate::base::path::RepoPath;
use crate::git::Repository;
use crate::model::edit::Move;
use crate::model::renumbering::Renumbered;
use crate::series::Change;

const REFS: &str = "refs/medic/runs/";

pub fn ref_name(id: &Id) -> String {
    format!("{REFS}{id}")
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub id: Id,
    /// Orders runs whatever the clock says.
    pub sequence: u64,
    pub time: DateTime<Utc>,
    pub worktree: String,
    pub proposal: Option<Id>,
    pub undoes: Option<Id>,
    pub roots: Vec<RepoPath>,
    pub patches: Vec<PatchRecord>,
    pub files: Vec<FileRecord>,
    /// Those of `files` that were written to the worktree alone.
    pub uncommitted: Vec<RepoPath>,
    pub moves: Vec<Move>,
    pub created_folders: Vec<RepoPath>,
    /// The earlier permissions of the files that it deleted or gave others.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub modes: BTreeMap<RepoPath, Mode>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PatchRecord {
    pub rule: String,
    pub subject: String,
    pub commit: Option<String>,
    pub files: Vec<RepoPath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub renumbered: Vec<Renumbered>,
}

/// The SHA-256 of a file's bytes in the worktree; `None` where there is no file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileRecord {
    pub path: RepoPath,
    pub before: Option<Digest>,
    pub after: Option<Digest>,
}

impl FileRecord {
    pub fn of(change: &Change) -> Self {
        let [before, after] =
            [&change.before, &change.after].map(|side| side.as_deref().map(Digest::of));
        Self { path: change.path.clone(), before, after }
    }
}

impl Manifest {
    pub fn ref_name(&self) -> String {
        ref_name(&self.id)
    }

    pub fn commits(&self) -> impl Iterator<Item = &str> {
        self.patches.iter().filter_map(|patch| patch.commit.as_deref())
    }

    /// The manifest without even the name of anything uncommitted.
    pub(super) fn public_part(&self) -> Self {
        let is_public = |path: &RepoPath| self.uncommitted.binary_search(path).is_err();
        let mut public = self.clone();
        public.uncommitted.clear();
        public.modes.retain(|path, _| is_public(path));
        public.files.retain(|file| is_public(&file.path));
        public.moves.retain(|step| is_public(&step.from) && is_public(&step.to));
        public.patches.retain(|patch| patch.commit.is_some());
        for patch in &mut public.patches {
            patch.files.retain(is_public);
            patch.renumbered.retain(|one| is_public(&one.old_path) && is_public(&one.new_path));
        }
        public
            .created_folders
            .retain(|folder| public.files.iter().any(|file| file.path.is_within(folder)));
        public
    }
}

pub struct Runs {
    stores: Vec<Store>,
    worktree: String,
    /// Newest first, each with the index of its store.
    runs: Vec<(usize, Stored<Manifest>)>,
    /// Those that only their commits tell of, newest first.
    published: Vec<Published>,
    undone_by: HashMap<Id, Id>,
}

impl Runs {
    /// A committed run is in both stores. The private copy has the exact worktree bytes, so it wins.
    pub fn load(repository: &Repository) -> Result<Self> {
        let stores: Vec<_> =
            [Store::public(repository)?].into_iter().chain(Store::private(repository)?).collect();
        let mut by_id = HashMap::new();
        for (index, store) in stores.iter().enumerate() {
            let stored = store.list::<Manifest>(REFS)?.into_iter();
            by_id.extend(stored.map(|stored| (stored.manifest.id.clone(), (index, stored))));
        }
        let mut runs: Vec<_> = by_id.into_values().collect();
        runs.sort_by_key(|(_, stored)| {
            std::cmp::Reverse((stored.manifest.sequence, stored.commit))
        });

        let mut this = Self {
            stores,
            worktree: repository.worktree_name(),
            runs,
            published: Vec::new(),
            undone_by: HashMap::new(),
        };
        this.note_undos();
        Ok(this)
    }

    /// With the runs whose commits are in HEAD's history, and that were made elsewhere or by `propose`.
    pub fn with_published(repository: &Repository) -> Result<Self> {
        let mut this = Self::load(repository)?;
        this.published =
            published::find(repository, |id| this.manifests().any(|run| run.id == *id))?;
        this.note_undos();
        Ok(this)
    }

    /// An undo that was itself undone no longer counts.
    fn note_undos(&mut self) {
        let mut undone_by = HashMap::new();
        for manifest in self.manifests() {
            if let Some(target) = manifest.undoes.as_ref()
                && !undone_by.contains_key(&manifest.id)
            {
                undone_by.insert(target.clone(), manifest.id.clone());
            }
        }
        self.undone_by = undone_by;
    }

    /// Newest first.
    pub fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        let mut own = self.runs.iter().map(|(_, stored)| &stored.manifest).peekable();
        let mut others = self.published.iter().map(|run| &run.manifest).peekable();
        std::iter::from_fn(move || match (own.peek(), others.peek()) {
            (Some(run), Some(other)) if run.time < other.time => others.next(),
            (Some(_), _) => own.next(),
            (None, _) => others.next(),
        })
    }

    pub fn undone_by(&self, run: &Manifest) -> Option<&Id> {
        self.undone_by.get(&run.id)
    }

    /// This worktree's runs that are in effect, newest first.
    pub(super) fn standing(&self) -> impl Iterator<Item = &Manifest> {
        self.manifests().filter(|run| {
            run.worktree == self.worktree && run.undoes.is_none() && self.undone_by(run).is_none()
        })
    }

    pub fn find(&self, prefix: &str) -> Result<&Manifest> {
        let all: Vec<_> = self.manifests().collect();
        Id::find(&all, |run| &run.id, prefix, "run")
            .copied()
            .map_err(|error| error.hint("`git medic log` lists the runs"))
    }

    pub fn changes(&self, repository: &Repository, run: &Manifest) -> Result<Vec<Change>> {
        if let Some(published) = self.published.iter().find(|other| other.manifest.id == run.id) {
            return published.changes(repository);
        }
        let damaged = || Error::input(format!("the backup of run {} is incomplete", run.id));
        let (store, stored) = self
            .runs
            .iter()
            .find(|(_, stored)| stored.manifest.id == run.id)
            .ok_or_else(damaged)?;
        let read = self.stores[*store].files(stored.commit)?;
        let change = |file: &FileRecord| {
            let side = |side, digest: &Option<Digest>| {
                let content = read(&format!("{side}/{}", file.path))?;
                if content.is_some() == digest.is_some() {
                    Ok(content)
                } else {
                    Err(damaged().details([&file.path]))
                }
            };
            Ok(Change {
                path: file.path.clone(),
                before: side("before", &file.before)?,
                after: side("after", &file.after)?,
            })
        };
        run.files.iter().map(change).collect()
    }
}
