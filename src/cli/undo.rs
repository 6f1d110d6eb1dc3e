//! `git medic undo`. Never examines the board, so it works on one that can no longer be read.

use super::App;
use super::args::Undo;
use crate::error::Result;
use crate::report::{json, series};

pub fn run(app: &App<'_>, args: &Undo) -> Result<()> {
    let run =
        app.locked(|session| session.undo(args.id.as_deref(), app.apply_options(&args.flags)))?;
    app.console.result(
        || json::Applied { run: &run, reports: &[] },
        |page| {
            if !app.console.is_quiet() {
                series::applied(page, &run);
            }
        },
    )?;
    app.console.hint(&format!("`git medic undo {}` brings it back", run.id));
    Ok(())
}
