//! What every operation on a repository starts from.

use std::path::PathBuf;

use chrono::{DateTime, Utc};

use super::settings::Settings;
use super::{FollowUp, Renderer, Request, Source};
use crate::base::error::Result;
use crate::base::path::{RepoPath, real};
use crate::git::Repository;
use crate::rules::Purpose;
use crate::transaction::{Id, Review, Session};

pub const READ_ONLY_HINT: &str = "`check`, `status` and `--dry-run` work here, and `git medic --dry-run | git apply` at the root, with your options, repairs the files alone";

/// Hears what the user has to know even if the operation then fails.
pub trait Listener {
    fn warn(&self, message: &str);

    fn hint(&self, hint: &str);
}

pub struct Workspace<'a> {
    pub repository: Repository,
    pub settings: Settings,
    pub now: DateTime<Utc>,
    /// The boards' folders or globs, as the user typed them.
    pub boards: &'a [PathBuf],
    pub listener: &'a dyn Listener,
    pub renderer: &'a dyn Renderer,
    /// For the proposals of the formats' own commands.
    pub follow_ups: &'a [FollowUp],
}

impl Workspace<'_> {
    /// An examination of `source` with no option but the settings.
    pub fn request(&self, source: Source) -> Result<Request<'_>> {
        let is_root =
            |folder: &PathBuf| self.repository.root().is_ok_and(|root| real(folder) == real(root));
        Ok(Request {
            repository: &self.repository,
            settings: &self.settings,
            source,
            level: self.settings.default_level(),
            boards: self
                .boards
                .iter()
                .map(|folder| {
                    if is_root(folder) {
                        Ok(RepoPath::root())
                    } else {
                        self.repository.resolve(folder)
                    }
                })
                .collect::<Result<_>>()?,
            start: Some(self.repository.current_folder())
                .filter(|folder| *folder != RepoPath::root()),
            former_boards: Vec::new(),
            now: self.now,
            only: Vec::new(),
            skip: Vec::new(),
            choices: Default::default(),
            blobs: Default::default(),
            platform: None,
            also_reads: &[],
            focus: Vec::new(),
            purpose: Purpose::Examination,
            baselines: Vec::new(),
        })
    }

    /// A series is about to go ahead without the work in these reviews.
    pub(super) fn mention_reviews(&self, except: Option<&Id>) {
        for id in Review::open_ids(&self.repository).iter().filter(|id| Some(*id) != except) {
            self.listener.warn(&format!("the open review of proposal {id} is not part of this; `git medic show {id}` shows it"));
        }
    }

    /// Does `work` under the lock, and passes on what recovery had to say either way.
    pub fn locked<T>(&self, work: impl FnOnce(&Session<'_>) -> Result<T>) -> Result<T> {
        let session =
            Session::open(&self.repository, self.settings.atomic_exchange).map_err(|error| {
                match Session::is_read_only(&self.repository) {
                    true => error.within(".git is read-only").hint(READ_ONLY_HINT),
                    false => error,
                }
            })?;
        let outcome = work(&session);
        session.take_notices().iter().for_each(|notice| self.listener.warn(notice));
        outcome
    }

    /// Puts right what an earlier run left, before the board is read. A command that has
    /// promised to write nothing can only warn.
    pub fn settle(&self, is_read_only: bool) -> Result<()> {
        if !is_read_only && Session::has_leftovers(&self.repository) {
            return self.locked(|_| Ok(()));
        }
        if Session::is_unfinished(&self.repository) {
            self.listener.warn(
                "an apply is under way or was interrupted, so the board may be half repaired",
            );
            self.listener.hint("`git medic` completes or rolls back an interrupted run");
        }
        Ok(())
    }
}
