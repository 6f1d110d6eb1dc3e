//! Answers [`Surroundings`] from the disk.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::path::{RepoPath, real};
use crate::base::words::quote;
use crate::git::{Foreign, ForeignStatus, Repository, load};
use crate::model::snapshot::{File, Scope};
use crate::model::surroundings::{Checkout, PeerState, Surroundings};

pub struct Disk<'a> {
    root: &'a Path,
    /// Relative paths were written for the main worktree, wherever a linked one lies.
    main_root: &'a Path,
    folder_name: Option<&'a str>,
    seen: Mutex<HashMap<PathBuf, Arc<PeerState>>>,
}

impl<'a> Disk<'a> {
    pub fn new(root: &'a Path, repository: &'a Repository) -> Self {
        let main_root = repository.main_root().unwrap_or(root);
        Self { root, main_root, folder_name: repository.folder_name(), seen: Mutex::default() }
    }

    fn look(&self, place: &Path, from: &RepoPath, scope: &Scope<'_>) -> PeerState {
        let place = match dunce::canonicalize(place) {
            Ok(place) => place,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return PeerState::Absent;
            }
            Err(error) => return PeerState::Unknown(error.to_string()),
        };
        if [self.root, self.main_root].iter().any(|root| place == real(&from.on_disk(root))) {
            return PeerState::Here;
        }
        if !place.join(".git").exists() {
            return PeerState::NoRepository("is not the root of a git worktree".into());
        }
        let foreign = Foreign::at(&place);
        let status = match foreign.root() {
            Ok(root) if real(&root) == place => foreign.status(),
            Ok(root) => {
                return PeerState::NoRepository(format!("has its git root at {}", root.display()));
            }
            // Someone else's repository is not a broken one.
            Err(error) if error.details.iter().any(|line| line.contains("safe.directory")) => {
                Err(error)
            }
            Err(error) => return PeerState::NoRepository(format!("cannot be opened ({error})")),
        };
        status.map_or_else(
            |error| PeerState::Unknown(error.to_string()),
            |ForeignStatus { branch, upstream, dirty_files }| {
                PeerState::Found(Checkout {
                    branch,
                    upstream,
                    dirty_files,
                    board: load::worktree(&place, scope),
                })
            },
        )
    }
}

impl Surroundings for Disk<'_> {
    fn file_in_home(&self, path: &str) -> Option<File> {
        let file = std::env::home_dir()?.join(path);
        file.is_file().then(|| load::read_file(&file))
    }

    fn folder_name(&self) -> Option<&str> {
        self.folder_name
    }

    fn peer(&self, from: &RepoPath, path: &str, scope: &Scope<'_>) -> Arc<PeerState> {
        let is_of_windows = path.get(1..2) == Some(":") || path.starts_with(r"\\");
        if path.contains(['<', '{', '$', '%']) || (is_of_windows && !cfg!(windows)) {
            return Arc::new(PeerState::Unknown(format!(
                "{} is no path on this system",
                quote(path)
            )));
        }
        let path = path.replace('\\', "/");
        let in_home =
            path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let place = in_home.unwrap_or_else(|| from.on_disk(self.main_root).join(path));
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(sighting) = seen.get(&place) {
            return sighting.clone();
        }
        // Reading a board may run another rule on this thread, which must not find the lock held.
        drop(seen);
        let sighting = Arc::new(self.look(&place, from, scope));
        seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.entry(place).or_insert(sighting).clone()
    }
}
