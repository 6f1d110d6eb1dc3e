//! A series that was shown, kept so that `apply` commits exactly that.
//!
//! Proposals hold worktree content, so they never leave the private store.

use std::collections::BTreeMap;
use std::path::Path;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::placement::Dirt;
use super::review::Review;
use super::runs::FileRecord;
use super::store::{self, FORMAT, Id, Store, Stored};
use super::{Session, checks, disk};
use crate::base::digest::Digest;
use crate::base::error::{Error, Result};
use crate::base::mode::Mode;
use crate::base::path::RepoPath;
use crate::git::{RefUpdate, Repository};
use crate::model::edit::Move;
use crate::model::renumbering::{Leftover, Renumbered};
use crate::series::{Change, Patch, Series, Target};

const REFS: &str = "refs/medic/proposals/";
const KEPT_PER_WORKTREE: usize = 20;

pub struct Proposal {
    pub id: Id,
    pub time: DateTime<Utc>,
    /// The command that planned it. Only that command gives this a meaning.
    pub origin: String,
    pub series: Series,
    pub is_superseded: bool,
    uncommitted: Vec<Source>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    id: Id,
    /// Orders proposals whatever the clock says.
    sequence: u64,
    time: DateTime<Utc>,
    worktree: String,
    origin: String,
    roots: Vec<RepoPath>,
    #[serde(default)]
    target: Target,
    patches: Vec<PatchRecord>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    modes: BTreeMap<RepoPath, Mode>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    vacated: Vec<RepoPath>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rewrite_command: Option<String>,
    uncommitted: Vec<Source>,
    /// Whether a later examination found nothing to propose.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_superseded: bool,
}

/// A file that was dirty when the series was planned. A patch may quote from it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Source {
    path: RepoPath,
    content: Option<Digest>,
}

impl Source {
    fn read(root: &Path, path: &RepoPath) -> Self {
        Self {
            path: path.clone(),
            content: disk::read(&path.on_disk(root)).ok().flatten().as_deref().map(Digest::of),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct PatchRecord {
    rule: String,
    subject: String,
    reason: String,
    files: Vec<FileRecord>,
    moves: Vec<Move>,
    needs: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    renumbered: Vec<Renumbered>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    leftovers: Vec<Leftover>,
}

impl Proposal {
    /// On a clean board: refuses if the dirt that it was planned on was stashed or dropped.
    pub(super) fn require_sources_committed(&self, repository: &Repository) -> Result<()> {
        let root = repository.root()?;
        let gone: Vec<_> = self
            .uncommitted
            .iter()
            .filter(|source| Source::read(root, &source.path) != **source)
            .collect();
        if gone.is_empty() {
            return Ok(());
        }
        Err(Error::refused(format!(
            "proposal {} was planned on content that was never committed",
            self.id
        ))
        .details(gone.iter().map(|source| &source.path))
        .hint("`git medic` examines the board as it is now"))
    }

    /// Whether the files of `series` have changed since.
    pub fn is_stale(repository: &Repository, series: &Series) -> bool {
        let changes = series.net_changes();
        repository
            .root()
            .and_then(|root| checks::stale_files(root, &changes))
            .is_ok_and(|files| !files.is_empty())
    }
}

pub struct Proposals {
    store: Option<Store>,
    worktree: String,
    /// Oldest first.
    stored: Vec<Stored<Manifest>>,
}

impl Proposals {
    pub fn load(repository: &Repository) -> Result<Self> {
        let store = Store::private(repository)?;
        let mut stored: Vec<Stored<Manifest>> =
            store.as_ref().map_or(Ok(Vec::new()), |store| store.list(REFS))?;
        stored.sort_by_key(|stored| stored.manifest.sequence);
        Ok(Self { store, worktree: repository.worktree_name(), stored })
    }

    fn newest_first(&self) -> impl Iterator<Item = &Stored<Manifest>> {
        self.stored.iter().rev().filter(|stored| stored.manifest.worktree == self.worktree)
    }

    /// The proposal whose id starts with `prefix`, or else this worktree's latest.
    fn find(&self, prefix: Option<&str>) -> Result<(&Store, &Stored<Manifest>)> {
        let none = || Error::usage("there is no proposal in this worktree");
        let found = match prefix {
            Some(prefix) => {
                Id::find(&self.stored, |stored| &stored.manifest.id, prefix, "proposal")
            }
            None => self.newest_first().next().ok_or_else(none),
        };
        let reviewed = self
            .stored
            .iter()
            .find(|stored| self.worktree == format!("worktrees/{}", stored.manifest.id));
        let found = found.map_err(|error| match reviewed {
            Some(_) => error
                .hint("this is a review; run the command in the worktree that it was started from"),
            None => error.hint("`git medic` examines the board and makes one"),
        })?;
        Ok((self.store.as_ref().ok_or_else(none)?, found))
    }

    pub fn open(&self, prefix: Option<&str>) -> Result<Proposal> {
        let (store, Stored { manifest, commit }) = self.find(prefix)?;
        let read = store.files(*commit)?;
        let patch = |(n, patch): (usize, &PatchRecord)| {
            let change = |file: &FileRecord| {
                let side = |side| read(&format!("{}/{side}/{}", n + 1, file.path));
                let change = Change {
                    path: file.path.clone(),
                    before: side("before")?,
                    after: side("after")?,
                };
                match FileRecord::of(&change) == *file {
                    true => Ok(change),
                    false => Err(Error::input(format!(
                        "proposal {} is damaged at {}",
                        manifest.id, file.path
                    ))),
                }
            };
            Ok(Patch {
                rule: patch.rule.clone(),
                subject: patch.subject.clone(),
                reason: patch.reason.clone(),
                changes: patch.files.iter().map(change).collect::<Result<_>>()?,
                moves: patch.moves.clone(),
                needs: patch.needs.clone(),
                renumbered: patch.renumbered.clone(),
                leftovers: patch.leftovers.clone(),
                authorship: None,
            })
        };
        let patches = manifest.patches.iter().enumerate().map(patch).collect::<Result<_>>()?;
        Ok(Proposal {
            id: manifest.id.clone(),
            time: manifest.time,
            origin: manifest.origin.clone(),
            is_superseded: manifest.is_superseded,
            series: Series {
                roots: manifest.roots.clone(),
                target: manifest.target,
                patches,
                modes: manifest.modes.clone(),
                vacated: manifest.vacated.clone(),
                rewrite_command: manifest.rewrite_command.clone(),
            },
            uncommitted: manifest.uncommitted.clone(),
        })
    }
}

impl Session<'_> {
    /// Stores the series as this worktree's latest proposal. An identical one keeps its id.
    pub fn propose(
        &self,
        series: &Series,
        is_report: fn(&RepoPath) -> bool,
        origin: &str,
        time: DateTime<Utc>,
    ) -> Result<Id> {
        let existing = Proposals::load(self.repository)?;
        let record = |patch: &Patch| PatchRecord {
            rule: patch.rule.clone(),
            subject: patch.subject.clone(),
            reason: patch.reason.clone(),
            files: patch.changes.iter().map(FileRecord::of).collect(),
            moves: patch.moves.clone(),
            needs: patch.needs.clone(),
            renumbered: patch.renumbered.clone(),
            leftovers: patch.leftovers.clone(),
        };
        let patches: Vec<_> = series.patches.iter().map(record).collect();
        let id = Id::new(&Digest::of(&store::serialise(&(
            &existing.worktree,
            &series.roots,
            &patches,
        ))?));
        let root = self.repository.root()?;
        let dirt = Dirt::find(self.repository, &series.roots, is_report)?.inside;
        let uncommitted: Vec<_> = dirt.iter().map(|path| Source::read(root, path)).collect();
        if existing.newest_first().next().is_some_and(|latest| {
            latest.manifest.id == id
                && latest.manifest.origin == origin
                && latest.manifest.modes == series.modes
                && !latest.manifest.is_superseded
                && latest.manifest.uncommitted == uncommitted
        }) {
            return Ok(id);
        }
        let manifest = Manifest {
            version: FORMAT,
            id: id.clone(),
            sequence: existing
                .stored
                .last()
                .map_or(1, |last| last.manifest.sequence.saturating_add(1)),
            time,
            worktree: existing.worktree.clone(),
            origin: origin.to_owned(),
            roots: series.roots.clone(),
            target: series.target,
            modes: series.modes.clone(),
            vacated: series.vacated.clone(),
            rewrite_command: series.rewrite_command.clone(),
            patches,
            uncommitted,
            is_superseded: false,
        };
        let store = self.write_proposal(&manifest, series, time)?;

        let others =
            existing.newest_first().map(|stored| &stored.manifest.id).filter(|other| **other != id);
        let reviewed = Review::open_ids(self.repository);
        for old in others.skip(KEPT_PER_WORKTREE - 1).filter(|old| !reviewed.contains(old)) {
            self.remove_proposal(&store, old)?;
        }
        Ok(id)
    }

    /// Notes that the latest proposal is no longer what the user was last shown.
    pub fn supersede_proposal(&self) -> Result<()> {
        let proposals = Proposals::load(self.repository)?;
        let Proposal { id, series, time, .. } = proposals.open(None)?;
        let Some(Stored { mut manifest, .. }) =
            proposals.stored.into_iter().find(|one| one.manifest.id == id)
        else {
            return Ok(());
        };
        manifest.is_superseded = true;
        self.write_proposal(&manifest, &series, time).map(drop)
    }

    fn write_proposal(
        &self,
        manifest: &Manifest,
        series: &Series,
        time: DateTime<Utc>,
    ) -> Result<Store> {
        let numbered = series.patches.iter().zip(1..);
        let files = numbered
            .flat_map(|(patch, n)| store::sides(&format!("{n}/"), &patch.changes))
            .collect();
        let (store, id) = (Store::private_for_writing(self.repository)?, &manifest.id);
        let to = store.write(manifest, files, None, time, &format!("Proposal {id}"))?;
        store.update(RefUpdate::Set { name: format!("{REFS}{id}"), to }, &self.lock)?;
        Ok(store)
    }

    pub fn drop_proposal(&self, prefix: Option<&str>) -> Result<Id> {
        let proposals = Proposals::load(self.repository)?;
        let (store, stored) = proposals.find(prefix)?;
        self.abandon_review(&stored.manifest.id)?;
        self.remove_proposal(store, &stored.manifest.id)?;
        Ok(stored.manifest.id.clone())
    }

    fn remove_proposal(&self, store: &Store, id: &Id) -> Result<()> {
        store.update(RefUpdate::Delete { name: format!("{REFS}{id}") }, &self.lock)?;
        store.collect_garbage()
    }
}
