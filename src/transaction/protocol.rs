//! The steps that change the worktree, the index and the branch, in the order that survives a kill.
//!
//! It never cleans up: after a failure, recovery reads the journal as it would after a crash.

use std::collections::BTreeSet;

use super::commits::Chain;
use super::journal::{Commits, Journal, Stage, checkpoint};
use super::runs::{self, Manifest};
use super::store::{self, Blob, FORMAT, Store};
use super::{Session, disk, index};
use crate::base::error::{Error, Result};
use crate::base::interrupts::allow_interrupts;
use crate::base::path::RepoPath;
use crate::base::words::count;
use crate::git::{ObjectId, RefUpdate};
use crate::series::Change;

pub struct CommitProtocol<'a> {
    pub session: &'a Session<'a>,
    pub stage: &'a Stage,
    pub manifest: &'a Manifest,
    pub vacated: &'a [RepoPath],
    /// The branch that was checked out when the run began.
    pub branch: Option<String>,
}

impl CommitProtocol<'_> {
    pub fn run(&self, changes: &[Change], chain: Option<&Chain>) -> Result<()> {
        let Self { session, stage, manifest, .. } = *self;
        let repository = session.repository;
        let private = Store::private_for_writing(repository)?;
        let backup = private.write(
            manifest,
            store::sides("", changes),
            None,
            manifest.time,
            &self.subject(),
        )?;
        let written = manifest.files.iter().filter(|file| file.after.is_some());
        disk::sync(&written.map(|file| file.path.on_disk(&stage.incoming())).collect::<Vec<_>>())?;
        let begin = |commits| {
            let journal = self.journal(commits);
            checkpoint();
            stage.begin(&journal)?;
            checkpoint();
            private.update(
                RefUpdate::Set { name: runs::ref_name(&manifest.id), to: backup },
                &session.lock,
            )?;
            Ok::<_, Error>(journal)
        };

        let Some(chain) = chain else {
            allow_interrupts(false);
            session.swap(stage, &begin(None)?)?.forward()?;
            checkpoint();
            // Without commits, closing the journal is the commit point.
            return stage.settle();
        };
        let public = manifest.public_part();
        let record = self.write_public_record(&public, chain)?;
        allow_interrupts(false);
        checkpoint();
        index::lock(repository, stage)?;
        self.require_unmoved(chain)?;
        let journal = begin(Some(Commits {
            base: chain.base.map(|id| id.to_string()),
            tip: chain.tip.to_string(),
            record: record.to_string(),
            paths: public.files.into_iter().map(|file| file.path).collect(),
        }))?;
        index::prepare(repository, stage, &chain.index_entries)?;
        session.swap(stage, &journal)?.forward()?;
        checkpoint();
        // The index goes first: a branch ahead of its index would make the next commit a revert.
        index::install(repository, stage)?;
        checkpoint();
        self.move_branch(chain, record)?;
        checkpoint();
        Ok(())
    }

    fn subject(&self) -> String {
        format!("Run {}", self.manifest.id)
    }

    fn journal(&self, commits: Option<Commits>) -> Journal {
        // Deletions go last, so that a moved file is never absent from both places.
        let mut files = self.manifest.files.clone();
        files.sort_by_key(|file| file.after.is_none());
        Journal {
            version: FORMAT,
            run: self.manifest.id.clone(),
            undoes: self.manifest.undoes.clone(),
            files,
            created_folders: self.manifest.created_folders.clone(),
            vacated_folders: self.vacated.to_vec(),
            commits,
        }
    }

    /// Hooks and signers take their time, and the user may have committed, staged or switched meanwhile.
    fn require_unmoved(&self, chain: &Chain) -> Result<()> {
        let repository = self.session.repository;
        let base = chain.base.unwrap_or(repository.hash.empty_tree());
        let staged = repository.git.staged_files(base, &self.manifest.roots)?;
        let is_staged = self.manifest.files.iter().any(|file| staged.contains(&file.path));
        if repository.head()? == chain.base && repository.branch()? == self.branch && !is_staged {
            return Ok(());
        }
        Err(Error::refused("HEAD or the index changed while the commits were being made")
            .hint("run the command again"))
    }

    /// The record for the user's repository. It only points at blobs that the commits hold anyway.
    fn write_public_record(&self, public: &Manifest, chain: &Chain) -> Result<ObjectId> {
        let repository = self.session.repository;
        let paths: BTreeSet<_> = public.files.iter().map(|file| &file.path).collect();
        let mut files = Vec::new();
        for (side, commit) in
            chain.base.map(|base| ("before", base)).into_iter().chain([("after", chain.tip)])
        {
            let entries = repository.objects()?.tree_entries(commit, &public.roots)?;
            let touched = entries.into_iter().filter(|entry| paths.contains(&entry.path));
            files.extend(
                touched.map(|entry| (format!("{side}/{}", entry.path), Blob::Existing(entry.id))),
            );
        }
        Store::public(repository)?.write(
            public,
            files,
            Some(chain.tip),
            public.time,
            &self.subject(),
        )
    }

    /// The commit point.
    fn move_branch(&self, chain: &Chain, record: ObjectId) -> Result<()> {
        let Self { session, manifest, .. } = *self;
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
        let moved = session.repository.git.update_refs(&updates, &reason, &session.lock);
        moved.map_err(|error| error.retold("git could not move the branch"))
    }
}
