//! Shows, reviews and applies a stored proposal, and undoes a run.

use std::collections::HashSet;
use std::path::PathBuf;

use super::origin::Origin;
use super::{ApplyFlags, Examination, Request, Source, Workspace};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::formats::{FORMATS, is_report};
use crate::model::finding::Finding;
use crate::rules::dependencies::{MISSING_DEPENDENCY, MISSING_PARENT};
use crate::series::Series;
use crate::transaction::{Id, Manifest, Proposal, Proposals, Review};

pub struct Applied {
    pub run: Manifest,
    /// The examination after a board's repair.
    pub after: Option<Examination>,
    pub reports: Vec<RepoPath>,
}

impl Workspace<'_> {
    /// The proposal, and its series as its review has it, if one is open.
    pub fn show(&self, id: Option<&str>) -> Result<(Proposal, Option<Series>)> {
        let proposal = Proposals::load(&self.repository)?.open(id)?;
        let review = Review::find(&self.repository, &proposal.id)?;
        let reviewed = review.map(|review| review.series(&proposal)).transpose()?;
        Ok((proposal, reviewed))
    }

    /// Opens the review. Returns the proposal, the review's folder and the commit that it starts from.
    pub fn review(&self, id: Option<&str>) -> Result<(Id, PathBuf, String)> {
        self.locked(|session| {
            let proposal = Proposals::load(&self.repository)?.open(id)?;
            let review = session.review(&proposal, is_report)?;
            Ok((proposal.id, review.folder.clone(), review.base().to_owned()))
        })
    }

    /// Applies what `choose` keeps of the proposal, and finishes as the command that planned it would have.
    pub fn apply(
        &self,
        id: Option<&str>,
        choose: impl FnOnce(&Series) -> Result<Series>,
        flags: ApplyFlags<'_>,
        writes_reports: bool,
    ) -> Result<Applied> {
        self.settle(false)?;
        let proposal = Proposals::load(&self.repository)?.open(id)?;
        if id.is_none() && proposal.is_superseded {
            return Err(Error::refused("the last examination proposed nothing").hint(format!(
                "`git medic apply {}` takes the proposal from before it",
                proposal.id
            )));
        }
        let (whole, review) = Review::outcome(&self.repository, &proposal)?;
        let series = choose(&whole)?;
        let before = self.require_current(&proposal, &series)?;
        self.mention_reviews(Some(&proposal.id));

        let (origin, mut request) = (Origin::of(&proposal), self.request(Source::Worktree)?);
        if let Origin::Examine { level, boards, .. } = &origin {
            request = boards.in_request(Request { level: *level, ..request });
        }
        let run = self.commit(&proposal, &series, review.as_ref(), flags)?;
        self.warn_of_old_ids(&series);
        let after =
            matches!(origin, Origin::Examine { .. }).then(|| self.reexamine(&request)).flatten();
        let reports = match (&origin, &before) {
            (Origin::Own(origin), _) if let Some(command) = self.follow_up(origin) => {
                (command.finish)(self, origin, &run, writes_reports)
            }
            _ if !writes_reports => Vec::new(),
            (_, Some(before)) => {
                self.write_reports(before, after.as_ref().map(|after| (&run, after)), false)
            }
            _ => Vec::new(),
        };
        Ok(Applied { run, after, reports })
    }

    fn commit(
        &self,
        proposal: &Proposal,
        series: &Series,
        review: Option<&Review<'_>>,
        flags: ApplyFlags<'_>,
    ) -> Result<Manifest> {
        self.locked(|session| {
            let applied = session.apply(series, Some(proposal), self.apply_options(flags));
            let Some(review) = review else { return applied };
            match applied {
                Ok(run) => {
                    session.conclude_review(review, &proposal.id);
                    Ok(run)
                }
                Err(error) if Proposal::is_stale(&self.repository, series) => {
                    Err(error.hint(format!(
                        "or keep the review: rebase it onto this branch in {}",
                        review.folder.display()
                    )))
                }
                Err(error) => Err(error),
            }
        })
    }

    /// It works on a board that cannot be examined, too.
    pub fn undo(&self, id: Option<&str>, flags: ApplyFlags<'_>) -> Result<Applied> {
        let known: HashSet<_> = self.dangling().iter().map(Finding::fingerprint).collect();
        let run = self.locked(|session| session.undo(id, self.apply_options(flags)))?;
        // Later work may rest on an id that the run had made.
        if run.files.iter().any(|file| file.after.is_none()) {
            for Finding { fault, .. } in
                self.dangling().iter().filter(|one| !known.contains(&one.fingerprint()))
            {
                self.listener
                    .warn(&format!("{}: after this undo, {}", fault.location, fault.message));
            }
        }
        let reports = run.roots.iter().filter_map(|board| self.refresh_overview(board)).collect();
        Ok(Applied { run, after: None, reports })
    }

    fn dangling(&self) -> Vec<Finding> {
        let only = vec![&MISSING_DEPENDENCY.info, &MISSING_PARENT.info];
        let found =
            self.request(Source::Worktree).and_then(|request| Request { only, ..request }.check());
        found.map(|found| found.findings).unwrap_or_default()
    }

    /// Agents read a board's overview, so it must not go on showing the state that was undone.
    fn refresh_overview(&self, board: &RepoPath) -> Option<RepoPath> {
        if !FORMATS
            .iter()
            .filter_map(|format| format.overview)
            .any(|name| self.is_generated(&board.join(name)))
        {
            return None;
        }
        let request =
            Request { boards: vec![board.clone()], ..self.request(Source::Worktree).ok()? };
        self.write_overview(&request.check().ok()?.boards.pop()?)?.ok()
    }
}
