//! `git medic status`.

use clap::Args;

use super::args::Format;
use super::{App, console};
use crate::base::error::Result;
use crate::engine::Source;
use crate::report::status;

#[derive(Args)]
pub struct Status {
    /// Show this item, with its dependencies, commits and findings
    id: Option<String>,
    /// List only what can start, the most urgent first
    #[arg(long, conflicts_with = "id")]
    ready: bool,
}

pub fn run(app: &App<'_>, Status { id, ready }: &Status) -> Result<()> {
    app.settle(true)?;
    let source =
        if app.repository.is_bare { Source::Revision("HEAD".into()) } else { Source::Worktree };
    let (overview, detail) = (app.request(source)?.status(id.as_deref())?, app.console.detail);
    if app.console.format == Format::Markdown {
        return console::print(&status::in_markdown(&overview, *ready, detail));
    }
    if *ready && overview.boards.iter().all(|board| board.ready.is_empty()) {
        app.console.hint("nothing is ready to start; `git medic status` says what is blocked");
    }
    app.console.result(
        || status::in_json(&overview, *ready),
        |page| match id {
            Some(_) => status::details(page, &overview, detail),
            None if *ready => status::ready(page, &overview),
            None => status::text(page, &overview, detail),
        },
    )
}
