//! `git medic apply`, and the reports that follow any apply.
//!
//! A report that cannot be written never turns an applied run into a failure.

use super::args::{Apply, Selection};
use super::{App, examine};
use crate::error::Result;
use crate::path::RepoPath;
use crate::report::{Page, Role, findings, json, markdown, series};
use crate::run::reports;
use crate::run::{Examination, Request, Source};
use crate::transaction::{Manifest, Proposals};
use crate::words::list;

pub fn run(app: &App<'_>, args: &Apply) -> Result<()> {
    let mut request = app.request(&Selection::default(), Source::Worktree)?;
    let (run, before) = app.locked(|session| {
        let proposal = Proposals::load(&app.repository)?.open(args.proposal.id.as_deref())?;
        if let [board] = &proposal.series.roots[..] {
            request.board = Some(board.clone());
        }
        let before = (proposal.origin == examine::ORIGIN).then(|| request.check().ok()).flatten();
        Ok((
            session.apply(&proposal.series, Some(&proposal), app.apply_options(&args.flags))?,
            before,
        ))
    })?;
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
