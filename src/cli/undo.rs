//! `git medic undo`. Never depends on examining the board, so it works on one that cannot be read.

use super::App;
use super::args::{Selection, Undo};
use crate::board::gald3r::Layout;
use crate::error::Result;
use crate::path::RepoPath;
use crate::report::{json, markdown, series};
use crate::run::{Request, Source, reports};

pub fn run(app: &App<'_>, args: &Undo) -> Result<()> {
    let run =
        app.locked(|session| session.undo(args.id.as_deref(), app.apply_options(&args.flags)))?;
    let reports: Vec<_> =
        run.roots.iter().filter_map(|board| refresh_backlog(app, board)).collect();
    app.console.result(
        || json::Applied { run: &run, reports: &reports },
        |page| {
            if !app.console.is_quiet() {
                series::applied(page, &run);
            }
        },
    )?;
    app.console.hint(&format!("`git medic undo {}` brings it back", run.id));
    Ok(())
}

/// Agents read the backlog, so it must not go on showing the state that was undone.
fn refresh_backlog(app: &App<'_>, board: &RepoPath) -> Option<RepoPath> {
    if !reports::has_backlog(&app.repository, &Layout::new(board.clone())) {
        return None;
    }
    let request = app.request(&Selection::default(), Source::Worktree).ok()?;
    let board = Request { board: Some(board.clone()), ..request }.check().ok()?.boards.pop()?;
    reports::write_backlog(&app.repository, &board, &markdown::backlog(&board)).ok()?
}
