//! `git medic check`: findings only, with nothing written.

use std::path::PathBuf;

use super::args::Check;
use super::{App, Verdict};
use crate::base::error::{Error, Result};
use crate::base::path::{RepoPath, real};
use crate::engine::{Comparison, Examination, Request, Source};
use crate::report::{Role, findings, gate, json, markdown};

pub fn run(app: &App<'_>, args: &Check) -> Result<Verdict> {
    let source = match &args.rev {
        Some(revision) => Source::Revision(revision.clone()),
        None if args.staged => Source::Index,
        None => Source::Worktree,
    };
    app.settle(true)?;
    let request = app.request_for(&args.selection, source)?;
    let comparison = match (&args.since, &args.merge) {
        (Some(revision), _) => Some((
            request.since(revision)?,
            format!("Findings that `{revision}` has too are left out."),
        )),
        (_, Some(revision)) => Some((
            request.merging(revision)?,
            format!("This is what merging `{revision}` would introduce."),
        )),
        _ => None,
    };
    let (mut examination, uncovered, left_out) = match comparison {
        Some((Comparison { examination, uncovered, .. }, note)) => {
            (examination, uncovered, Some(note))
        }
        None => (request.check()?, Vec::new(), None),
    };
    if !args.paths.is_empty() {
        let paths = paths(
            app,
            (&args.paths, args.rev.as_deref().unwrap_or("HEAD")),
            &request,
            &examination,
        )?;
        if !paths.contains(&RepoPath::root()) {
            examination.narrow_to(&paths);
        }
    }
    if args.blame {
        request.blame(&mut examination)?;
    }
    super::examine::advise(app, &examination);
    app.console.findings(
        (&examination, &uncovered),
        || {
            markdown::report(&examination, None, app.now)
                + &left_out.as_ref().map(|note| format!("\n{note}\n")).unwrap_or_default()
                + &markdown::findings("## Uncovered, and not counted", &uncovered)
        },
        || json::Report {
            uncovered: left_out.as_ref().map(|_| json::findings(&uncovered)),
            ..json::Report::of(&examination)
        },
        |page| {
            findings::examination(page, &examination, app.console.detail);
            if let Some(note) = left_out.as_ref()
                && !app.console.is_quiet()
            {
                gate::uncovered(page, &uncovered, app.console.detail);
                page.gap();
                page.line(Role::Faint, note);
            }
            app.show_aftermath(page, Some(&examination), &[]);
            app.show_next(page, &examination);
        },
    )?;
    Ok(app.verdict(&examination, &args.selection))
}

/// A mistyped path must not pass for a clean file.
pub fn paths(
    app: &App<'_>,
    (arguments, revision): (&[PathBuf], &str),
    request: &Request<'_>,
    examination: &Examination,
) -> Result<Vec<RepoPath>> {
    let (mut paths, tree) = (Vec::new(), app.repository.commit(revision)?);
    for argument in arguments {
        // The whole repository is what a check without paths examines.
        if app.repository.root().is_ok_and(|root| real(argument) == real(root)) {
            paths.push(RepoPath::root());
            continue;
        }
        let path = app.repository.resolve(argument)?;
        let is_committed = tree
            .map_or(Ok(None), |commit| app.repository.objects()?.entry(commit, path.as_str()))?
            .is_some();
        let mut sources = examination.findings.iter().flat_map(|finding| finding.fault.sources());
        let has_finding = sources.any(|source| source.is_within(&path));
        if !is_committed && !has_finding && argument.symlink_metadata().is_err() {
            return Err(Error::usage(format!("there is no {}", argument.display())));
        }
        let mut folders = examination
            .boards
            .iter()
            .filter(|board| !board.id.is_scattered())
            .map(|board| &board.id.folder);
        if !has_finding && !folders.any(|folder| path.is_within(folder) || folder.is_within(&path))
        {
            request.require_on_no_board(&path)?;
            if !request.scope()?.iter().any(|root| path.is_within(root)) {
                app.console.warn(&format!("{path} is in no board that was examined"));
            }
        }
        paths.push(path);
    }
    Ok(paths)
}
