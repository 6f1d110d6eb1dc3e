//! The task and the tree as the worker got them. A sensitive file is kept as a hash alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::inventory::Inventory;
use super::kinds::{cache, is_sensitive};
use crate::base::digest::Digest;
use crate::base::error::{Context, Error, Result};
use crate::base::mode::Mode;
use crate::base::path::RepoPath;
use crate::git::{Foreign, ObjectId, Repository, parse_id};
use crate::series::Content;
use crate::transaction::{FORMAT, Session, WorktreeState, read_bytes, require_no_links};

const STORED: WorktreeState = WorktreeState("scope");
/// A larger file is only hashed, so that a change to it is reported and not repaired.
const MAX_FILE_BYTES: u64 = 16 << 20;
/// Likewise for the uncommitted files that no longer fit into this.
const MAX_STORED_BYTES: usize = 40 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Absent,
    File {
        digest: Digest,
        is_executable: bool,
    },
    Link(String),
    /// A submodule or a nested repository, by a hash of its commit and status.
    Repository(Option<Digest>),
    /// A file of which nothing was kept but its name, size and mode.
    Unknown,
}

impl State {
    pub fn of(bytes: &[u8], is_executable: bool) -> Self {
        Self::File { digest: Digest::of(bytes), is_executable }
    }

    /// Never follows a link.
    pub fn read(root: &Path, path: &RepoPath) -> Result<(Self, Content)> {
        let file = path.on_disk(root);
        let metadata =
            file.symlink_metadata().ok().filter(|_| require_no_links(root, &path.parent()).is_ok());
        Ok(match metadata {
            None => (Self::Absent, None),
            Some(metadata) if metadata.is_symlink() => {
                (Self::Link(file.read_link().cannot("read", &file)?.to_string_lossy().into()), None)
            }
            Some(metadata) if metadata.is_file() => {
                let is_executable = Mode::of(&metadata).is_executable();
                if metadata.len() > MAX_FILE_BYTES {
                    let digest =
                        File::open(&file).and_then(Digest::of_reader).cannot("read", &file)?;
                    return Ok((Self::File { digest, is_executable }, None));
                }
                let content = read_bytes(&file)?;
                (Self::of(content.as_deref().unwrap_or_default(), is_executable), content)
            }
            Some(_) if file.join(".git").exists() => (
                Self::Repository(
                    Foreign::at(&file).listing().ok().map(|status| Digest::of(status.as_bytes())),
                ),
                None,
            ),
            // A folder is only where files are.
            Some(_) => (Self::Absent, None),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    /// `None` where the baseline is a commit, and the worker may commit and stage.
    pub started: Option<DateTime<Utc>>,
    pub task_file: Option<RepoPath>,
    pub task: String,
    head: Option<String>,
    /// The index entries that differed from HEAD.
    pub staged: BTreeMap<RepoPath, Option<String>>,
    /// The paths that differed from HEAD, or that git did not watch.
    pub dirty: BTreeMap<RepoPath, State>,
    pub ignored: BTreeSet<RepoPath>,
    /// `None` where the baseline is a commit, or was stored by release 2abaa7e.
    #[serde(default)]
    pub inventory: Option<Inventory>,
    #[serde(skip)]
    pub contents: BTreeMap<RepoPath, Arc<[u8]>>,
}

impl Baseline {
    pub fn of_commit(
        repository: &Repository,
        head: Option<ObjectId>,
        task_file: Option<RepoPath>,
        task: String,
    ) -> Result<Self> {
        let (started, staged, dirty, contents) = Default::default();
        let (head, ignored) = (head.map(|id| id.to_string()), repository.git.ignored_places()?);
        Ok(Self {
            version: FORMAT,
            started,
            task_file,
            task,
            head,
            staged,
            dirty,
            ignored,
            inventory: None,
            contents,
        })
    }

    pub fn of_worktree(
        repository: &Repository,
        task_file: Option<RepoPath>,
        task: String,
        now: DateTime<Utc>,
    ) -> Result<Self> {
        let mut baseline = Self::of_commit(repository, repository.head()?, task_file, task)?;
        (baseline.started, baseline.staged) = (Some(now), staged(repository)?);
        baseline.inventory = Some(Inventory::take(repository, &baseline.ignored)?);
        let mut room = MAX_STORED_BYTES;
        for path in suspects(repository, &baseline.ignored)? {
            let (state, content) = State::read(repository.root()?, &path)?;
            if let Some(bytes) = content.filter(|bytes| bytes.len() <= room && !is_sensitive(&path))
            {
                room -= bytes.len();
                baseline.contents.insert(path.clone(), bytes);
            }
            baseline.dirty.insert(path, state);
        }
        Ok(baseline)
    }

    pub fn head(&self) -> Result<Option<ObjectId>> {
        self.head.as_deref().map(parse_id).transpose()
    }

    /// Refuses a second start, with which a worker could widen its own scope.
    pub fn store(
        &self,
        session: &Session<'_>,
        repository: &Repository,
        now: DateTime<Utc>,
    ) -> Result<()> {
        if STORED.open(repository, |_: Self, _| Ok(()))?.is_some() {
            return Err(Error::refused("a scope is open in this worktree already")
                .hint("`git medic scope finish` ends it"));
        }
        STORED.store(
            session,
            self,
            self.contents.iter().map(|(path, bytes)| (format!("files/{path}"), &**bytes)).collect(),
            now,
        )
    }

    pub fn load(repository: &Repository) -> Result<Self> {
        let baseline = STORED.open(repository, |mut baseline: Self, read| {
            for path in baseline.dirty.keys() {
                baseline
                    .contents
                    .extend(read(&format!("files/{path}"))?.map(|bytes| (path.clone(), bytes)));
            }
            Ok(baseline)
        });
        baseline?.ok_or_else(|| Error::usage("no scope is open in this worktree").hint("`git medic scope start TASK.md` opens one; `--task FILE --since REV` checks a branch"))
    }

    pub fn discard(session: &Session<'_>) -> Result<()> {
        STORED.discard(session)
    }
}

/// Every path that may differ from HEAD, and the sensitive ones among the `ignored`.
pub fn suspects(
    repository: &Repository,
    ignored: &BTreeSet<RepoPath>,
) -> Result<BTreeSet<RepoPath>> {
    let (git, root) = (&repository.git, repository.root()?);
    let mut paths = git.changed_files()?;
    paths.extend(git.untracked_files(&[])?);
    // What a sparse checkout leaves out is overlooked too, and is no change.
    let overlooked = git
        .index_entries(&[])?
        .into_iter()
        .filter(|entry| entry.overlooked && entry.path.on_disk(root).exists());
    paths.extend(overlooked.map(|entry| entry.path));
    let secrets: Vec<_> = ignored.iter().filter(|path| is_sensitive(path)).cloned().collect();
    if !secrets.is_empty() {
        paths.extend(git.ignored_files(&secrets)?);
    }
    // A new ignore file can hide itself along with its folder.
    paths.extend(
        ignored
            .iter()
            .filter(|path| path.file_name() == ".gitignore" && cache(path).is_none())
            .cloned(),
    );
    Ok(paths)
}

pub fn staged(repository: &Repository) -> Result<BTreeMap<RepoPath, Option<String>>> {
    let paths = repository
        .git
        .staged_files(repository.head()?.unwrap_or(repository.hash.empty_tree()), &[])?;
    let mut blobs: BTreeMap<_, _> = repository
        .git
        .index_entries(&[])?
        .into_iter()
        .map(|entry| (entry.path, entry.id.to_string()))
        .collect();
    Ok(paths
        .into_iter()
        .map(|path| {
            let blob = blobs.remove(&path);
            (path, blob)
        })
        .collect())
}
