//! The write lock. There is one for the repository and all its worktrees.
//!
//! A session never starts on top of an interrupted run; opening one recovers first.

use std::cell::RefCell;
use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::disk::{self, Mover};
use super::journal::Stage;
use crate::base::error::{Context, Error, Result};
use crate::git::{Hooks, Repository};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Session<'a> {
    pub(super) repository: &'a Repository,
    /// The system releases this when the process dies, so it is never stale.
    pub(super) lock: File,
    pub(super) mover: Mover,
    /// Whether recovery has just done what an `undo` would.
    pub(super) took_back: bool,
    notices: RefCell<Vec<String>>,
}

impl<'a> Session<'a> {
    pub fn open(repository: &'a Repository, atomic_exchange: bool) -> Result<Self> {
        let mover = Mover { atomic: atomic_exchange };
        let mut session = Self {
            repository,
            lock: lock(repository)?,
            mover,
            took_back: false,
            notices: RefCell::default(),
        };
        session.took_back = session.recover()?;
        Ok(session)
    }

    /// Whether nothing can be stored, as in an agent's sandbox. Only trying shows that.
    pub fn is_read_only(repository: &Repository) -> bool {
        lock_file(repository).is_err_and(|error| error.is_denied())
    }

    /// Whether an apply is under way in this worktree, or died there. Only reads.
    pub fn is_unfinished(repository: &Repository) -> bool {
        Stage::all(repository).iter().any(Stage::is_unfinished)
            || super::index::is_locked_by_us(repository)
    }

    /// Likewise, counting a run that died before it touched anything.
    pub fn was_interrupted(repository: &Repository) -> bool {
        Self::is_unfinished(repository)
            || Stage::all(repository).iter().any(|stage| matches!(stage.journal(), Ok(None)))
    }

    /// Whether opening a session would have anything to look after. Only reads.
    pub fn has_leftovers(repository: &Repository) -> bool {
        !Stage::all(repository).is_empty() || super::index::is_locked_by_us(repository)
    }

    pub(super) fn notify(&self, notice: String) {
        self.notices.borrow_mut().push(notice);
    }

    /// What recovery did and which files were rescued. The user must be told.
    pub fn take_notices(&self) -> Vec<String> {
        self.notices.take()
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        super::sharing::share(self.repository);
    }
}

fn lock_file(repository: &Repository) -> Result<(PathBuf, File)> {
    let path = repository.common_dir.join("medic/lock");
    disk::create_parent(&path)?;
    // Windows does not lock a file that is open only for appending.
    let file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(&path)
        .cannot("create", &path)?;
    Ok((path, file))
}

fn lock(repository: &Repository) -> Result<File> {
    let (path, file) = lock_file(repository)?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error).cannot("lock", &path),
            Err(TryLockError::WouldBlock) if std::env::var_os(Hooks::MARK).is_some() => {
                return Err(Error::refused(
                    "git medic cannot write from a hook that its own apply is running",
                )
                .hint("hooks should call `git medic check`"));
            }
            Err(TryLockError::WouldBlock) if start.elapsed() > PATIENCE => {
                return Err(Error::refused(
                    "another git medic has held this repository for a minute",
                )
                .hint("try again when it has finished"));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
        }
    }
}
