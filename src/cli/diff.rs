//! `git medic diff`.

use clap::Args;

use super::args::Format;
use super::{App, console};
use crate::base::error::Result;
use crate::engine::Source;
use crate::report::difference;

#[derive(Args)]
pub struct Diff {
    /// The commit to start from
    #[arg(value_name = "A", default_value = "HEAD")]
    from: String,
    /// The commit to end at [default: the worktree]
    #[arg(value_name = "B")]
    to: Option<String>,
}

pub fn run(app: &App<'_>, Diff { from, to }: &Diff) -> Result<()> {
    app.settle(true)?;
    let found =
        app.request(to.clone().map_or(Source::Worktree, Source::Revision))?.difference(from)?;
    match app.console.format {
        Format::Markdown => console::print(&difference::in_markdown(&found)),
        _ => app.console.result(
            || difference::in_json(&found),
            |page| difference::text(page, &found, app.console.detail),
        ),
    }
}
