//! Answers [`Peers`] from the disk, once for each path.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::path::{RepoPath, real};
use crate::base::words::quote;
use crate::formats::gald3r::NAMES;
use crate::git::{Foreign, ForeignStatus, load};
use crate::model::peers::{Checkout, PeerState, Peers};
use crate::model::snapshot::{Interest, Scope, Snapshot};

pub struct PeerRepositories<'a> {
    root: &'a Path,
    /// Relative paths were written for the main worktree, wherever a linked one lies.
    main_root: &'a Path,
    seen: Mutex<HashMap<PathBuf, Arc<PeerState>>>,
}

impl<'a> PeerRepositories<'a> {
    pub fn new(root: &'a Path, main_root: &'a Path) -> Self {
        Self { root, main_root, seen: Mutex::default() }
    }

    fn look(&self, place: &Path, from: &RepoPath) -> PeerState {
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
                PeerState::Found(Checkout { branch, upstream, dirty_files, board: board(&place) })
            },
        )
    }
}

impl Peers for PeerRepositories<'_> {
    fn look_up(&self, from: &RepoPath, path: &str) -> Arc<PeerState> {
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
        let sighting = Arc::new(self.look(&place, from));
        seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.entry(place).or_insert(sighting).clone()
    }
}

fn board(root: &Path) -> Snapshot {
    let folder = RepoPath::root().join(NAMES[0]);
    let features = folder.join("features");
    let interest = |path: &RepoPath| {
        if path.is_within(&features) && path.has_extension("md") {
            Interest::Content
        } else {
            Interest::Existence
        }
    };
    load::worktree(root, &Scope { roots: vec![folder], interest: &interest })
}
