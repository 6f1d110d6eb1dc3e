//! `git medic init`: a new board as a series like any other. Never applies unasked.

use super::App;
use super::args::{Action, Selection};
use super::examine::Delivery;
use super::origin::Origin;
use crate::error::Result;
use crate::report::json;
use crate::run::{self, Source};

pub fn run(app: &App<'_>, action: &Action) -> Result<()> {
    app.settle(action.dry_run)?;
    let series = run::init(&app.request(&Selection::default(), Source::Worktree)?)?;
    let delivery = Delivery::of(app, &series, action, action.apply, &Origin::Other)?;
    app.console.result(
        || delivery.json(json::Report::default()),
        |page| delivery.text(page, "The board is set up already."),
    )?;
    delivery.hint(app, action);
    Ok(())
}
