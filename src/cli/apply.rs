//! `git medic apply`.

use super::args::Apply;
use super::{App, choose};
use crate::base::error::Result;
use crate::engine::Applied;
use crate::report::{json, series};

pub fn run(app: &App<'_>, args: &Apply) -> Result<()> {
    let Applied { run, after, reports } = app.apply(
        args.proposal.id.as_deref(),
        |series| choose::patches(app, args, series),
        args.flags.chosen(),
        !args.no_report_files,
    )?;
    app.console.result(
        || json::Applied { run: &run, reports: &reports },
        |page| {
            if !app.console.is_quiet() {
                series::applied(page, &run);
            }
            app.show_aftermath(page, after.as_ref(), &reports);
            after.iter().for_each(|after| app.show_next(page, after));
        },
    )
}
