//! `git medic log`: the applied runs, newest first.

use super::App;
use super::args::Log;
use crate::base::error::Result;
use crate::report::findings::Detail;
use crate::report::{Role, json, series};
use crate::series::Patch;
use crate::transaction::{Runs, Session};

pub fn run(app: &App<'_>, args: &Log) -> Result<()> {
    if Session::was_interrupted(&app.repository) {
        app.settle(false)?;
    }
    let runs = Runs::with_published(&app.repository)?;
    let listed = match &args.id {
        Some(prefix) => vec![runs.find(prefix)?],
        None => runs.manifests().collect(),
    };
    let patch = |run: &&_| {
        Ok(args
            .patch
            .then(|| runs.changes(&app.repository, run))
            .transpose()?
            .map(|changes| Patch { changes, moves: run.moves.clone(), ..Patch::default() }))
    };
    let patches: Vec<_> = listed.iter().map(patch).collect::<Result<_>>()?;
    app.console.result(
        || json::Log {
            runs: listed
                .iter()
                .map(|&manifest| json::LoggedRun { manifest, undone_by: runs.undone_by(manifest) })
                .collect(),
        },
        |page| {
            if listed.is_empty() {
                page.line(Role::Plain, "No run has been applied yet.");
            }
            for (run, patch) in listed.iter().zip(&patches) {
                series::log_entry(page, run, runs.undone_by(run));
                if args.id.is_some() || app.console.detail == Detail::Everything {
                    series::files(page, run);
                }
                patch.iter().for_each(|patch| series::diff(page, patch));
            }
        },
    )
}
