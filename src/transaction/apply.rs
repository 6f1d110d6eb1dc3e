//! Applies a series, all or nothing.
//!
//! Everything that can be refused or can run out of space happens before the first file moves.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use chrono::{DateTime, Utc};

use super::commits::{Chain, Draft};
use super::journal::{Commits, Journal, Stage, checkpoint};
use super::placement::{Dirt, Placement};
use super::runs::{self, FileRecord, Manifest, PatchRecord, Runs};
use super::shelf::{self, Blob, FORMAT, Id, Shelf};
use super::{Session, disk, index};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::git::{ObjectId, RefUpdate};
use crate::path::RepoPath;
use crate::series::{Change, Series};
use crate::words::count;

#[derive(Clone, Copy)]
pub struct ApplyOptions {
    pub no_commit: bool,
    pub allow_dirty: bool,
    pub no_verify: bool,
    pub now: DateTime<Utc>,
    /// Picks out the files that are never dirt.
    pub is_report: fn(&RepoPath) -> bool,
}

pub(super) enum Purpose<'a> {
    Repair { proposal: Option<&'a Id> },
    Undo(&'a Manifest),
}

impl Session<'_> {
    pub fn apply(
        &self,
        series: &Series,
        proposal: Option<&Id>,
        options: ApplyOptions,
    ) -> Result<Manifest> {
        self.transact(series, &Purpose::Repair { proposal }, options)
    }

    pub(super) fn transact(
        &self,
        series: &Series,
        purpose: &Purpose<'_>,
        options: ApplyOptions,
    ) -> Result<Manifest> {
        let root = self.repository.root()?;
        self.require_idle()?;
        require_allowed(root, series)?;
        let base = self.repository.head()?;
        let changes = series.net_changes();
        let mut manifest = self.manifest(series, &changes, purpose, options.now)?;
        let placement = self.placement(series, purpose, options)?;
        require_writable(root, &changes)?;

        let stage = Stage::create(self.repository)?;
        let (repository, run_hooks) = (self.repository, !options.no_verify);
        let draft = Draft {
            repository,
            stage: &stage,
            series,
            placement: &placement,
            run: &manifest.id,
            run_hooks,
        };
        let outcome = draft.build(base).and_then(|chain| {
            record_commits(&mut manifest, chain.as_ref(), &placement);
            self.land(&stage, &manifest, purpose, &changes, chain.as_ref())
        });
        // Success and failure end the way a crash does, so that path is the best trodden.
        let ending = self.conclude(&stage);
        INTERRUPTIBLE.store(true, Ordering::SeqCst);
        match (outcome, ending) {
            (Err(error), Ok(false)) => Err(error),
            (Err(error), Err(cause)) => Err(error
                .details([format!("and rolling back failed: {cause}")])
                .hint("once that is resolved, `git medic` completes the rollback")),
            (Ok(()), Err(cause)) => {
                self.notify(format!(
                    "the run was applied, but the next one has to tidy up: {cause}"
                ));
                Ok(manifest)
            }
            (Ok(()), Ok(_)) | (Err(_), Ok(true)) => Ok(manifest),
        }
    }

    pub(super) fn require_idle(&self) -> Result<()> {
        self.repository.operation_in_progress()?.map_or(Ok(()), |operation| {
            Err(Error::new(format!("`git {operation}` is in progress")).hint(format!(
                "finish it with `git {operation} --continue`, or give it up with `--abort`"
            )))
        })
    }

    /// Also refuses a series whose files are no longer what it was planned on.
    fn manifest(
        &self,
        series: &Series,
        changes: &[Change],
        purpose: &Purpose<'_>,
        time: DateTime<Utc>,
    ) -> Result<Manifest> {
        let root = self.repository.root()?;
        let runs = Runs::load(self.repository)?;
        let (proposal, undoes) = match purpose {
            Purpose::Repair { proposal } => (proposal.cloned(), None),
            Purpose::Undo(run) => (None, Some(run.id.clone())),
        };
        require_fresh(root, changes, proposal.as_ref(), &runs)?;

        let files: Vec<_> = changes.iter().map(FileRecord::of).collect();
        let sequence = runs.manifests().next().map_or(1, |last| last.sequence.saturating_add(1));
        let folders = changes
            .iter()
            .filter(|change| change.before.is_none())
            .flat_map(|change| change.path.ancestors());
        let created_folders: BTreeSet<_> =
            folders.filter(|folder| !folder.on_disk(root).exists()).collect();
        let patches = series.patches.iter().map(|patch| PatchRecord {
            rule: patch.rule.clone(),
            subject: patch.subject.clone(),
            commit: None,
            files: patch.changes.iter().map(|change| change.path.clone()).collect(),
        });
        Ok(Manifest {
            version: FORMAT,
            id: Id::new(&Digest::of(&shelf::serialise(&(sequence, time, &files))?)),
            sequence,
            time,
            worktree: self.repository.worktree_name(),
            proposal,
            undoes,
            roots: series.roots.clone(),
            patches: patches.collect(),
            files,
            uncommitted: Vec::new(),
            moves: series.moves().cloned().collect(),
            created_folders: created_folders.into_iter().collect(),
        })
    }

    /// Also refuses a tree that is too dirty for the commits.
    fn placement(
        &self,
        series: &Series,
        purpose: &Purpose<'_>,
        options: ApplyOptions,
    ) -> Result<Placement> {
        if options.no_commit {
            return Ok(Placement::default());
        }
        let mut placement = Placement::of(self.repository, series)?;
        if let Purpose::Undo(run) = purpose {
            placement.committed.retain(|path| run.uncommitted.binary_search(path).is_err());
        }
        if !placement.committed.is_empty() {
            Dirt::find(self.repository, &series.roots, options.is_report)?
                .require_clean(options.allow_dirty)?;
        }
        Ok(placement)
    }

    fn land(
        &self,
        stage: &Stage,
        manifest: &Manifest,
        purpose: &Purpose<'_>,
        changes: &[Change],
        chain: Option<&Chain>,
    ) -> Result<()> {
        let repository = self.repository;
        let subject = format!("Run {}", manifest.id);
        let private = Shelf::private_for_writing(repository)?;
        let backup =
            private.write(manifest, shelf::sides("", changes), None, manifest.time, &subject)?;
        let public = chain
            .map(|chain| Ok::<_, Error>((chain, self.public_record(manifest, chain, &subject)?)))
            .transpose()?;
        let written = manifest.files.iter().filter(|file| file.after.is_some());
        disk::sync(&written.map(|file| file.path.on_disk(&stage.incoming())).collect::<Vec<_>>())?;
        let journal = journal(manifest, purpose, public);

        INTERRUPTIBLE.store(false, Ordering::SeqCst);
        checkpoint();
        if let Some(chain) = chain {
            index::lock(repository, stage)?;
            self.require_unmoved(chain, manifest)?;
            checkpoint();
        }
        stage.begin(&journal)?;
        checkpoint();
        private.update(
            RefUpdate::Set { name: runs::ref_name(&manifest.id), to: backup },
            &self.lock,
        )?;
        if let Some(chain) = chain {
            index::prepare(repository, stage, &chain.index_entries)?;
        }
        self.swap(stage, &journal)?.forward()?;
        checkpoint();
        let Some((chain, record)) = public else {
            // Without commits, closing the journal is the commit point.
            return stage.settle();
        };
        // The index goes first: a branch ahead of its index would make the next commit a revert.
        index::install(repository, stage)?;
        checkpoint();
        let action = std::env::var("GIT_REFLOG_ACTION").unwrap_or_else(|_| "medic".into());
        let reason = match &manifest.undoes {
            Some(run) => format!("{action}: undo run {run}"),
            None => format!(
                "{action}: {} in run {}",
                count(manifest.commits().count(), "patch"),
                manifest.id
            ),
        };
        let updates = [
            RefUpdate::Move { name: "HEAD".into(), from: chain.base, to: chain.tip },
            RefUpdate::Set { name: runs::ref_name(&manifest.id), to: record },
        ];
        repository
            .git
            .update_refs(&updates, &reason, &self.lock)
            .map_err(|error| error.retold("git could not move the branch"))?;
        checkpoint();
        Ok(())
    }

    /// Hooks and signers take their time, and the user may have committed or staged meanwhile.
    fn require_unmoved(&self, chain: &Chain, manifest: &Manifest) -> Result<()> {
        let base = chain.base.unwrap_or(self.repository.hash.empty_tree());
        let staged = self.repository.git.staged_files(base, &manifest.roots)?;
        if self.repository.head()? == chain.base
            && !manifest.files.iter().any(|file| staged.contains(&file.path))
        {
            return Ok(());
        }
        Err(Error::new("HEAD or the index changed while the commits were being made")
            .hint("run the command again"))
    }

    /// The record for the user's repository. It only points at blobs that the commits hold anyway.
    fn public_record(&self, manifest: &Manifest, chain: &Chain, subject: &str) -> Result<ObjectId> {
        let manifest = manifest.public_part();
        let paths: BTreeSet<_> = manifest.files.iter().map(|file| &file.path).collect();
        let mut files = Vec::new();
        for (side, commit) in [("before", chain.base), ("after", Some(chain.tip))] {
            let entries = commit.map_or(Ok(Vec::new()), |commit| {
                self.repository.git.tree_entries(commit, &manifest.roots)
            })?;
            let touched = entries.into_iter().filter(|entry| paths.contains(&entry.path));
            files.extend(
                touched.map(|entry| (format!("{side}/{}", entry.path), Blob::Existing(entry.id))),
            );
        }
        Shelf::public(self.repository)?.write(
            &manifest,
            files,
            Some(chain.tip),
            manifest.time,
            subject,
        )
    }
}

/// While this is false, Ctrl-C and its kin are ignored, so that they leave no `index.lock`.
static INTERRUPTIBLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(true));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register_conditional_default(signal, flag.clone()).ok();
    }
    flag
});

fn record_commits(manifest: &mut Manifest, chain: Option<&Chain>, placement: &Placement) {
    for (patch, commit) in
        manifest.patches.iter_mut().zip(chain.iter().flat_map(|chain| &chain.commits))
    {
        patch.commit = commit.map(|id| id.to_string());
    }
    let paths = manifest.files.iter().map(|file| &file.path);
    manifest.uncommitted = paths
        .filter(|path| chain.is_none() || !placement.committed.contains(*path))
        .cloned()
        .collect();
}

fn journal(
    manifest: &Manifest,
    purpose: &Purpose<'_>,
    public: Option<(&Chain, ObjectId)>,
) -> Journal {
    // Deletions go last, so that a moved file is never absent from both places.
    let mut files = manifest.files.clone();
    files.sort_by_key(|file| file.after.is_none());
    let commits = public.map(|(chain, record)| Commits {
        base: chain.base.map(|id| id.to_string()),
        tip: chain.tip.to_string(),
        record: record.to_string(),
        paths: manifest.public_part().files.into_iter().map(|file| file.path).collect(),
    });
    Journal {
        version: FORMAT,
        run: manifest.id.clone(),
        files,
        created_folders: manifest.created_folders.clone(),
        vacated_folders: match purpose {
            Purpose::Undo(run) => run.created_folders.clone(),
            Purpose::Repair { .. } => Vec::new(),
        },
        commits,
    }
}

fn require_allowed(root: &Path, series: &Series) -> Result<()> {
    for change in series.patches.iter().flat_map(|patch| &patch.changes) {
        if !series.roots.iter().any(|allowed| change.path.is_within(allowed)) {
            return Err(Error::new(format!(
                "{} lies outside the folders that this series may write to",
                change.path
            )));
        }
        disk::require_no_links(root, &change.path)?;
    }
    Ok(())
}

pub(super) fn stale_files<'a>(root: &Path, changes: &'a [Change]) -> Result<Vec<&'a RepoPath>> {
    let mut stale = Vec::new();
    for change in changes {
        if disk::read(&change.path.on_disk(root))? != change.before {
            stale.push(&change.path);
        }
    }
    Ok(stale)
}

fn require_fresh(
    root: &Path,
    changes: &[Change],
    proposal: Option<&Id>,
    runs: &Runs,
) -> Result<()> {
    let stale = stale_files(root, changes)?;
    if stale.is_empty() {
        return Ok(());
    }
    let error = match (proposal, runs.standing().find(|run| run.proposal.as_ref() == proposal)) {
        (Some(id), Some(run)) => {
            Error::new(format!("proposal {id} is stale: run {} has applied it already", run.id))
        }
        (Some(id), None) => {
            Error::new(format!("proposal {id} is stale: its files have changed since"))
                .details(stale)
        }
        (None, _) => Error::new("the plan is stale: its files have changed since").details(stale),
    };
    Err(error.hint("`git medic` examines the board as it is now"))
}

/// A rename would replace a read-only file without a murmur, but someone locked it for a reason.
fn require_writable(root: &Path, changes: &[Change]) -> Result<()> {
    let is_locked = |path: &&RepoPath| {
        path.on_disk(root).metadata().is_ok_and(|file| file.permissions().readonly())
    };
    let locked: Vec<_> = changes.iter().map(|change| &change.path).filter(is_locked).collect();
    if locked.is_empty() {
        return Ok(());
    }
    Err(Error::new("read-only files would have to change")
        .details(locked)
        .hint("make them writable with `chmod u+w`"))
}
