//! `git medic apply`, and the reports that follow any apply.
//!
//! A report that cannot be written never turns an applied run into a failure.

use super::args::{Apply, Selection};
use super::{App, choose, examine};
use crate::error::{Error, Result};
use crate::path::RepoPath;
use crate::report::{Page, Role, findings, json, markdown, series};
use crate::run::reports;
use crate::run::{Examination, Request, Source};
use crate::transaction::{Manifest, Proposals, Review};
use crate::words::list;

pub fn run(app: &App<'_>, args: &Apply) -> Result<()> {
    app.settle(false)?;
    let proposal = Proposals::load(&app.repository)?.open(args.proposal.id.as_deref())?;
    let review = Review::find(&app.repository, &proposal.id)?;
    review.iter().try_for_each(Review::require_finished)?;
    let reviewed = review.as_ref().map(|review| review.series(&proposal)).transpose()?;
    let series = choose::patches(app, args, reviewed.as_ref().unwrap_or(&proposal.series))?;

    let mut request = app.request(&Selection::default(), Source::Worktree)?;
    if let [board] = &proposal.series.roots[..] {
        request.board = Some(board.clone());
    }
    let before = (proposal.origin == examine::ORIGIN).then(|| request.check().ok()).flatten();
    let run = app.locked(|session| {
        session.apply(&series, Some(&proposal), app.apply_options(&args.flags))
    })?;
    if let Some((review, reviewed)) = review.zip(reviewed) {
        let is_whole = series.patches.len() == reviewed.patches.len()
            || review.own_tip().is_ok_and(|tip| tip.is_none());
        let closed = if is_whole {
            review.conclude()
        } else {
            Err(Error::new("some of its commits were left out"))
        };
        closed.unwrap_or_else(|error| {
            app.console.warn(&format!("{} stays, as {error}", review.folder.display()))
        });
    }
    let after = before.as_ref().and_then(|_| reexamine(app, &request));
    let reports = match &before {
        Some(before) if !args.no_report_files => {
            write_reports(app, before, after.as_ref().map(|after| (&run, after)))
        }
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
        .filter_map(|outcome| {
            outcome.map_err(|error| app.console.warn(&format!("no report: {error}"))).ok()?
        })
        .collect()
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
