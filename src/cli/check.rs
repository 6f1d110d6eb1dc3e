//! `git medic check`: findings only. Never writes.

use super::args::Check;
use super::{App, Verdict};
use crate::error::Result;
use crate::finding::Safety;
use crate::report::{findings, json};
use crate::run::Source;

pub fn run(app: &App<'_>, args: &Check) -> Result<Verdict> {
    let source = match &args.rev {
        Some(revision) => Source::Revision(revision.clone()),
        None if args.staged => Source::Index,
        None => Source::Worktree,
    };
    app.settle(true)?;
    let examination = app.request(&args.selection, source)?.check()?;
    app.console.result(
        || json::Report::of(&examination),
        |page| findings::examination(page, &examination, app.console.detail),
    )?;
    if examination.has_fix(None, Safety::Safe) {
        app.console.hint("`git medic` shows the safe fixes as a diff");
    }
    super::examine::hint_at_disputes(app, &examination);
    Ok(app.verdict(&examination, &args.selection))
}
