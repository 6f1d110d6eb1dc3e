//! Bare `git medic`: examine, then preview, propose or apply.

use std::collections::BTreeSet;

use clap::CommandFactory;

use super::args::{Cli, Examine};
use super::{App, Verdict};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::quote;
use crate::engine::accepted::Amendment;
use crate::engine::{Examination, Repair, RepairOptions, Request, Source};
use crate::report::{findings, json, markdown};

pub fn run(app: &App<'_>, args: &Examine) -> Result<Verdict> {
    let mut request = app.request_for(&args.selection, Source::Worktree)?;
    request.choices.paths = paths(app, args, &request)?;
    let mut request = args.fixes.of(request)?;
    let mut amendment = Amendment::default();
    if args.interactive {
        app.settle(args.action.dry_run)?;
        (request, amendment) = super::stepping::choose(app, &request)?;
    }
    super::questions::settle(app, &mut request)?;
    let options = RepairOptions {
        action: args.action.chosen(),
        no_apply: args.no_apply,
        blame: args.blame,
        reports: (args.report || args.no_report_files).then_some(args.report),
        amendment,
    };
    let repair = app.repair(&request, &options)?;
    let (Repair { found, delivery, after, reports, .. }, remaining) = (&repair, repair.remaining());

    let body = || json::Report {
        remaining: repair.applies.then(|| json::findings(&remaining.findings)),
        reports,
        ..json::Report::of(found).with(delivery)
    };
    let report = || {
        markdown::report(found, delivery.run.as_ref().zip(after.as_ref()), app.now)
            + &markdown::series(&delivery.series)
    };
    advise(app, remaining);
    app.console.findings((remaining, &[]), report, body, |page| {
        match &request.choices.picks {
            _ if app.console.is_quiet() => {
                findings::examination(page, remaining, app.console.detail)
            }
            // Each of them has just been shown, with its diff.
            Some(_) if args.interactive => page.shows_diffs = false,
            Some(picks) => {
                let picked = found.findings.iter().filter(|one| picks.contains(&one.fingerprint()));
                findings::groups(page, &Vec::from_iter(picked.cloned()), app.console.detail);
            }
            None => findings::examination(page, found, app.console.detail),
        }
        app.show_delivery(page, delivery, if args.interactive { "No fix was taken." } else { "" });
        app.show_aftermath(page, Some(remaining), reports);
        // Otherwise the next command is the one that applies it.
        if delivery.series.is_empty() || delivery.run.is_some() {
            app.show_next(page, remaining);
        }
    })?;
    app.hint_next(delivery, &args.action);
    Ok(app.verdict(remaining, &args.selection))
}

/// A word that is no file may be a mistyped command.
fn paths(app: &App<'_>, args: &Examine, request: &Request<'_>) -> Result<Vec<RepoPath>> {
    if args.paths.is_empty() {
        return Ok(Vec::new());
    }
    let command = Cli::command();
    let commands = Vec::from_iter(command.get_subcommands().map(clap::Command::get_name));
    for word in args.paths.iter().filter(|path| path.symlink_metadata().is_err()) {
        let word = word.to_string_lossy();
        if let Some(near) = similar::get_close_matches(&*word, &commands, 1, 0.6).first() {
            return Err(Error::usage(format!("there is no command or file {}", quote(&word)))
                .hint(format!("did you mean `git medic {near}`?")));
        }
    }
    let paths = super::check::paths(app, (&args.paths, "HEAD"), request, &request.check()?)?;
    Ok(if paths.contains(&RepoPath::root()) { Vec::new() } else { paths })
}

/// What any examination has to say beside its findings.
pub fn advise(app: &App<'_>, examination: &Examination) {
    app.warn_of_inapplicable(examination);
    let hints: BTreeSet<_> =
        examination.findings.iter().filter_map(|finding| finding.fault.hint).collect();
    hints.into_iter().for_each(|hint| app.console.hint(hint));
}
