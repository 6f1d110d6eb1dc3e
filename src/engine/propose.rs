//! Publishes a repair as a branch, a pull request or patch files. It leaves the checkout alone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::origin::Origin;
use super::{Request, Source, Workspace};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::base::words::count;
use crate::formats::is_report;
use crate::git::{Git, ObjectId};
use crate::model::edit::Move;
use crate::series::Series;
use crate::transaction::publish::{self, Branch, Movement, PullRequest};
use crate::transaction::{Checks, Export, Id, Proposal, Proposals, Review};

pub struct Publishing<'a> {
    /// Without one, the board is examined afresh.
    pub proposal: Option<&'a str>,
    pub branch: Option<&'a str>,
    pub remote: Option<&'a str>,
    pub opens_pull_request: bool,
    pub base: Option<&'a str>,
    pub patch_folder: Option<&'a Path>,
    pub checks: Checks<'a>,
}

pub struct Publication {
    pub proposal: Id,
    pub series: Series,
    pub commit: ObjectId,
    /// Each with what became of it: the branch's name, the remote's, and the pull request's address.
    pub branch: (Movement, String),
    pub remote: Option<(Movement, String)>,
    pub pull_request: Option<(Movement, String)>,
    pub files: Vec<PathBuf>,
}

impl Workspace<'_> {
    /// `None` if there is nothing to fix.
    pub fn publish(
        &self,
        request: Request<'_>,
        options: Publishing<'_>,
    ) -> Result<Option<Publication>> {
        let repository = &self.repository;
        self.settle(false)?;
        let id = match options.proposal {
            Some(id) => id.to_owned(),
            None => match self.propose_afresh(&request)? {
                Some(id) => id.to_string(),
                None => return Ok(None),
            },
        };
        let proposal = Proposals::load(repository)?.open(Some(&id))?;
        let (series, review) = Review::outcome(repository, &proposal)?;
        if options.proposal.is_some() {
            self.require_current(&proposal, &series)?;
        }
        let reviewed = review.filter(Review::is_amended).map(|_| &proposal.id);
        self.mention_reviews(Some(&proposal.id));

        let remote = options.remote.or(options.opens_pull_request.then_some("origin"));
        let branch = Branch::claim(repository, options.branch, remote, reviewed)?;
        if let Some((remote, unpushed @ 1..)) = remote.zip(branch.unpushed_commits()?) {
            let commits = count(unpushed, "commit");
            self.listener.warn(&format!(
                "the branch also carries {commits} of yours that {remote} does not have"
            ));
        }
        let export = Export {
            proposal: &proposal,
            series: &series,
            checks: options.checks,
            is_sealed: true,
            is_report,
        };
        let range = branch.reuse(self.locked(|session| session.export(&export))?)?;
        let files = match options.patch_folder {
            Some(folder) => publish::write_patches(repository, range, folder)?,
            None => Vec::new(),
        };
        let local = branch.move_to(range.tip)?;
        let pushed = branch.push(range.tip)?;
        let pull_request = if options.opens_pull_request {
            Some(self.pull_request(
                request,
                (&branch.name, options.remote),
                options.base,
                &series,
            )?)
        } else {
            None
        };
        Ok(Some(Publication {
            commit: range.tip,
            branch: (local, branch.name.clone()),
            remote: pushed.zip(remote.map(str::to_owned)),
            proposal: proposal.id.clone(),
            series,
            pull_request,
            files,
        }))
    }

    fn propose_afresh(&self, request: &Request<'_>) -> Result<Option<Id>> {
        let (found, series) = request.plan()?;
        self.warn_of_inapplicable(&found);
        let shown = Proposals::load(&self.repository)?.open(None).ok();
        let shown = shown
            .filter(|one| !one.is_superseded && !Proposal::is_stale(&self.repository, &one.series));
        let id = match series.is_empty() {
            true => None,
            false => Some(self.store_proposal(&Origin::examine(request), &series)?),
        };
        if let Some(Proposal { id: shown, .. }) =
            shown.filter(|shown| Some(&shown.id) != id.as_ref())
        {
            self.listener.warn(&format!(
                "this is the board's repair as these options give it, and not proposal {shown}, which was shown last; `git medic propose {shown}` publishes that, and `git medic apply {shown}` takes it"
            ));
        }
        Ok(id)
    }

    /// A series has the files as the worktree does, so it shows what a filter keeps from the remote.
    fn without_filtered(&self, series: &Series) -> Result<Series> {
        let changes = series.patches.iter().flat_map(|patch| &patch.changes);
        let treatments =
            self.repository.treatments(&Vec::from_iter(changes.map(|one| &one.path)), &[])?;
        let mut shown = series.clone();
        // A line that stays may be filtered, ignored or not committed, so only its place is shown.
        let private = self
            .repository
            .git
            .ignored(&Vec::from_iter(series.leftovers().map(|one| &one.place.path)))?;
        shown.rewrite_command = None;
        for patch in &mut shown.patches {
            patch.leftovers.retain(|one| !private.contains(&one.place.path));
            patch.leftovers.iter_mut().for_each(|one| one.text.clear());
            let is_filtered = |path: &RepoPath| treatments[path].filter().is_some();
            let mut hidden = HashSet::new();
            for Move { from, to } in patch.moves.iter().filter(|step| {
                treatments.contains_key(&step.from) && treatments.contains_key(&step.to)
            }) {
                if is_filtered(from) || is_filtered(to) {
                    hidden.extend([from.clone(), to.clone()]);
                }
            }
            for change in &mut patch.changes {
                if is_filtered(&change.path) || hidden.contains(&change.path) {
                    for content in [&mut change.before, &mut change.after].into_iter().flatten() {
                        *content = Arc::default();
                    }
                }
            }
        }
        Ok(shown)
    }

    fn pull_request(
        &self,
        request: Request<'_>,
        (head, remote): (&str, Option<&str>),
        base: Option<&str>,
        series: &Series,
    ) -> Result<(Movement, String)> {
        // The commit, not the worktree: nothing from ignored files or the home folder belongs in a PR.
        let found = Request { source: Source::Revision("HEAD".into()), ..request }.plan();
        // The proposal may be the one that creates the board.
        let report = found
            .map(|(found, _)| self.renderer.report(&found, None, self.now))
            .unwrap_or_default();
        let (title, body) = self.renderer.pull_request(&report, &self.without_filtered(series)?);
        let base = match base {
            Some(base) => Some(base.to_owned()),
            None => self.repository.branch()?,
        };
        let pull_request = PullRequest { head, base: base.as_deref(), title: &title, body: &body };
        let mut git = Git::isolated(self.repository.root()?);
        // Among several remotes gh prefers `upstream`, which does not have the branch.
        if std::env::var_os("GH_REPO").is_none()
            && git.call(&["remote"]).text()?.lines().count() > 1
        {
            let url =
                git.call(&["remote", "get-url", "--push", "--", remote.unwrap_or("origin")]).text();
            git = url.into_iter().fold(git, |git, url| git.with_env("GH_REPO", url));
        }
        pull_request.open_or_update(&git)
    }
}
