//! A proposal checked out as commits in a linked worktree, and read back as a series.
//!
//! The worktree is never removed while it holds anything uncommitted, ignored files included.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::commits::Checks;
use super::export::Export;
use super::proposal::Proposal;
use super::shelf::{self, FORMAT, Id};
use super::{Session, disk};
use crate::error::{Context, Error, Result};
use crate::git::{Git, Repository, split_records};
use crate::path::RepoPath;
use crate::series::{Authorship, Change, Content, Move, Patch, Series};

pub struct Review<'a> {
    repository: &'a Repository,
    pub folder: PathBuf,
    git: Git,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    base: String,
    /// The last commit as it was checked out.
    tip: String,
}

fn folder_of(repository: &Repository, id: &Id) -> PathBuf {
    repository.common_dir.join("medic/review").join(id.to_string())
}

impl<'a> Session<'a> {
    /// Checks the proposal out, unless it is under review already.
    pub fn review(
        &self,
        proposal: &Proposal,
        is_report: fn(&RepoPath) -> bool,
    ) -> Result<Review<'a>> {
        let repository = self.repository;
        if let Some(review) = Review::find(repository, &proposal.id)? {
            return Ok(review);
        }
        // Hooks have their say when the result is applied.
        let range = self.export(&Export {
            proposal,
            series: &proposal.series,
            checks: Checks::default(),
            is_sealed: false,
            is_report,
        })?;
        let folder = folder_of(repository, &proposal.id);
        if folder.exists() {
            return Err(Error::new("an earlier review's worktree is still there")
                .hint(format!("`git worktree remove {}` deletes it", folder.display())));
        }
        let state =
            State { version: FORMAT, base: range.base.to_string(), tip: range.tip.to_string() };
        disk::write_atomically(&folder.with_extension("json"), &shelf::serialise(&state)?)?;
        let git = repository
            .add_worktree(&folder, Some(range.tip), range.tip)
            .inspect_err(|_| repository.discard_worktree(&folder))?;
        Ok(Review { repository, folder, git, state })
    }
}

impl<'a> Review<'a> {
    pub fn find(repository: &'a Repository, id: &Id) -> Result<Option<Self>> {
        let folder = folder_of(repository, id);
        let file = folder.with_extension("json");
        let Some(bytes) = disk::read(&file)?.filter(|_| folder.join(".git").exists()) else {
            return Ok(None);
        };
        Ok(Some(Self {
            repository,
            git: Git::isolated(&folder),
            state: shelf::parse(&bytes, file.display())?,
            folder,
        }))
    }

    pub fn base(&self) -> &str {
        &self.state.base
    }

    /// The reviewer's last commit, if they have changed anything.
    pub fn own_tip(&self) -> Result<Option<String>> {
        Ok(Some(self.git.call(&["rev-parse", "HEAD"]).text()?)
            .filter(|head| *head != self.state.tip))
    }

    pub fn require_finished(&self) -> Result<()> {
        let place = self.folder.display();
        if let Some(operation) = Repository::at(&self.folder)?.operation_in_progress()? {
            return Err(Error::new(format!("`git {operation}` is in progress in the review"))
                .hint(format!("finish it in {place}")));
        }
        let status =
            self.git.call(&["status", "--porcelain=v1", "--untracked-files=all"]).text()?;
        if status.is_empty() {
            return Ok(());
        }
        Err(Error::new("the review has uncommitted work")
            .details(status.lines())
            .hint(format!("commit or discard it in {place}")))
    }

    /// The series as the reviewer has committed it.
    pub fn series(&self, proposal: &Proposal) -> Result<Series> {
        let Some(tip) = self.own_tip()? else { return Ok(proposal.series.clone()) };
        // After a rebase onto newer work, that work is not part of the review.
        let known = [self.state.base.clone()]
            .into_iter()
            .chain(self.repository.head()?.map(|head| head.to_string()));
        let call = self.git.call(&["rev-list", "--reverse", "--parents", &tip, "--not"]);
        let mut series = Series { roots: proposal.series.roots.clone(), patches: Vec::new() };
        for line in call.args(known).text()?.lines() {
            let [commit, parent] = line.split(' ').collect::<Vec<_>>()[..] else {
                return Err(Error::new("the review holds a merge, which cannot become a patch")
                    .hint(format!("rebase it in {}", self.folder.display())));
            };
            series.patches.extend(
                Some(self.patch(commit, parent)?).filter(|patch| !patch.changes.is_empty()),
            );
        }
        if series.is_empty() {
            return Err(Error::new("the review has no commit left")
                .hint(format!("`git medic drop {}` discards it", proposal.id)));
        }
        let root = self.repository.root()?;
        let mut seen = HashSet::new();
        for change in series
            .patches
            .iter_mut()
            .flat_map(|patch| &mut patch.changes)
            .filter(|change| seen.insert(change.path.clone()))
        {
            // The reviewer chose these files, so they need not lie in the board.
            if !series.roots.iter().any(|allowed| change.path.is_within(allowed)) {
                series.roots.push(change.path.clone());
            }
            // This worktree's line ends need not be those of a fresh checkout.
            let lines = |content: &Content| {
                content.as_deref().map(|bytes| {
                    bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>()
                })
            };
            let present = disk::read(&change.path.on_disk(root))?;
            if lines(&present) == lines(&change.before) {
                change.before = present;
            }
        }
        Ok(series)
    }

    fn patch(&self, commit: &str, parent: &str) -> Result<Patch> {
        let format =
            "--format=%an%x00%ae%x00%aI%x00%s%x00%(trailers:key=Medic-Rule,valueonly)%x00%B";
        let described = self
            .git
            .call(&["log", "-1", "--no-show-signature", "--encoding=UTF-8", format, commit])
            .text()?;
        let mut parts = described.split('\0').map(str::to_owned);
        let [name, email, date, subject, rules, message] =
            std::array::from_fn(|_| parts.next().unwrap_or_default());
        let mut patch = Patch {
            rule: rules.lines().next().unwrap_or("review").to_owned(),
            subject,
            authorship: Some(Authorship { name, email, date, message }),
            ..Patch::default()
        };
        let listing = self
            .git
            .call(&["diff-tree", "-r", "-z", "--raw", "--find-renames=100%", parent, commit])
            .text()?;
        let mut records = split_records(&listing);
        while let Some(header) = records.next() {
            let mut path = || RepoPath::new(records.next().unwrap_or_default());
            let [old_mode, new_mode, old, new, letter] =
                header.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let from = path()?;
            let to = if letter.starts_with('R') { path()? } else { from.clone() };
            if !matches!(
                (old_mode, new_mode),
                ("100644" | "000000", "100644" | "000000") | ("100755", "100755" | "000000")
            ) {
                return Err(Error::new(format!(
                    "the review makes {to} a link or changes its mode, which a patch cannot carry"
                ))
                .hint("take that out of the review, and commit it on your branch"));
            }
            let (before, after) = (self.content(old, &from)?, self.content(new, &to)?);
            if from == to {
                patch.changes.push(Change { path: to, before, after });
            } else {
                patch.changes.extend([
                    Change { path: from.clone(), before, after: None },
                    Change { path: to.clone(), before: None, after },
                ]);
                patch.moves.push(Move { from, to });
            }
        }
        patch.changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(patch)
    }

    /// A blob as a checkout would write it.
    fn content(&self, blob: &str, path: &RepoPath) -> Result<Content> {
        if blob.bytes().all(|digit| digit == b'0') {
            return Ok(None);
        }
        Ok(Some(
            self.repository
                .git
                .call(&["cat-file", "--filters", &format!("--path={path}"), blob])
                .bytes()?
                .into(),
        ))
    }

    pub fn close(&self) -> Result<()> {
        self.require_finished()?;
        let ignored = self.git.ignored_files(&[])?;
        if !ignored.is_empty() {
            return Err(Error::new("the review's worktree holds ignored files")
                .details(ignored)
                .hint(format!(
                    "`git worktree remove {}` deletes them with it",
                    self.folder.display()
                )));
        }
        Git::isolated(self.repository.root()?)
            .call(&["worktree", "remove"])
            .arg(&self.folder)
            .run()?;
        let file = self.folder.with_extension("json");
        fs::remove_file(&file).cannot("remove", &file)
    }

    /// Ends a review whose result is now applied. If its worktree has to stay, it is no longer read.
    pub fn conclude(&self) -> Result<()> {
        self.close().inspect_err(|_| drop(fs::remove_file(self.folder.with_extension("json"))))
    }
}
