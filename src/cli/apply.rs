//! `git medic apply`, and the reports that follow any apply.
//!
//! A report that cannot be written never turns an applied run into a failure.

use super::args::{Apply, Selection};
use super::origin::Origin;
use super::{App, choose, curate, heal, upgrade};
use crate::error::Result;
use crate::path::RepoPath;
use crate::report::{Page, Role, findings, json, markdown, series};
use crate::run::reports;
use crate::run::{Examination, Request, Source};
use crate::transaction::{Manifest, Proposal, Proposals, Review};
use crate::words::list;

pub fn run(app: &App<'_>, args: &Apply) -> Result<()> {
    app.settle(false)?;
    let proposal = Proposals::load(&app.repository)?.open(args.proposal.id.as_deref())?;
    let (whole, review) = Review::outcome(&app.repository, &proposal)?;
    let series = choose::patches(app, args, &whole)?;
    app.mention_reviews(Some(&proposal.id));

    let mut request = app.request(&Selection::default(), Source::Worktree)?;
    let origin = Origin::of(&proposal);
    let mut before = None;
    if let Origin::Examine { level, board } = &origin {
        (request.level, request.board) = (*level, board.clone());
        before = request.check().ok();
    }
    let run = app.locked(|session| {
        let run = session.apply(&series, Some(&proposal), app.apply_options(&args.flags)).map_err(
            |error| match &review {
                Some(review) if Proposal::is_stale(&app.repository, &series) => {
                    error.hint(format!(
                        "or keep the review: rebase it onto this branch in {}",
                        review.folder.display()
                    ))
                }
                _ => error,
            },
        )?;
        review.iter().for_each(|review| session.conclude_review(review, &proposal.id));
        Ok(run)
    })?;

    let after = before.as_ref().and_then(|_| reexamine(app, &request));
    let reports = match (&origin, &before) {
        (Origin::Heal { board }, _) => heal::log_run(app, board, &run),
        (Origin::Upgrade { board }, _) => upgrade::log_run(app, board, &run),
        _ if args.no_report_files => Vec::new(),
        (Origin::Curate { board, source }, _) => curate::write_manifest(app, board, source, &run),
        (_, Some(before)) => write_reports(app, before, after.as_ref().map(|after| (&run, after))),
        _ => Vec::new(),
    };
    app.console.result(
        || json::Applied { run: &run, reports: &reports },
        |page| {
            if !app.console.is_quiet() {
                series::applied(page, &run);
                aftermath(page, after.as_ref(), &reports);
            }
        },
    )?;
    app.console.hint("`git medic undo` takes it back");
    Ok(())
}

pub fn reexamine(app: &App<'_>, request: &Request<'_>) -> Option<Examination> {
    request
        .check()
        .map_err(|error| {
            app.console.warn(&format!("the board could not be examined again: {error}"))
        })
        .ok()
}

pub fn write_reports(
    app: &App<'_>,
    found: &Examination,
    outcome: Option<(&Manifest, &Examination)>,
) -> Vec<RepoPath> {
    let report = markdown::report(found, outcome, app.now);
    let written = outcome.map_or(found, |(_, after)| after).boards.iter().flat_map(|board| {
        let report = reports::write_report(&app.repository, board, found.level, app.now, &report);
        [report, reports::write_backlog(&app.repository, board, &markdown::backlog(board))]
    });
    written
        .filter_map(Result::transpose)
        .flat_map(|outcome| written_or_warn(app, outcome))
        .collect()
}

pub fn written_or_warn(app: &App<'_>, outcome: Result<RepoPath>) -> Vec<RepoPath> {
    outcome.map_err(|error| app.console.warn(&format!("no report: {error}"))).into_iter().collect()
}

pub fn aftermath(page: &mut Page, after: Option<&Examination>, reports: &[RepoPath]) {
    if let Some(after) = after {
        let scores = list(after.boards.iter().map(|board| format!("{}/100", board.health.score)));
        page.line(Role::Strong, format!("Now: health {scores}, {}.", findings::tally(after)));
    }
    if !reports.is_empty() {
        page.line(Role::Faint, format!("Wrote {}", list(reports)));
    }
}
