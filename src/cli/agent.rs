//! `git medic hook agent`. It opens the repository only once a board may have changed.

use std::io::Read;

use super::App;
use super::args::Global;
use super::console::{self, Console};
use super::hook::Hook;
use crate::base::error::{Context, Result};
use crate::engine::Source;
use crate::engine::agent::Event;
use crate::engine::agent::protocol::Output;
use crate::engine::settings::Role;
use crate::report::concise;

const MAX_CHARACTERS: usize = 2_000;

pub fn run(console: &Console, global: &Global, args: &Hook) -> Result<()> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).context("cannot read the hook's input")?;
    let input = serde_json::from_slice(&input).invalid("cannot understand the hook's input")?;
    let Some(event) = Event::of(input) else { return Ok(()) };
    std::env::set_current_dir(&event.folder).cannot("enter", &event.folder)?;
    let app = App::open(global, console, Role::Client)?;
    let mut request = app.request_for(&args.selection, Source::Worktree)?;
    request.level = app.level(&args.selection).unwrap_or(2);
    // The process ends next, and freeing every parsed file first would keep the agent waiting.
    std::mem::forget(request.blobs.clone());
    let folder = event.is_elsewhere.then(|| event.folder.to_string_lossy());
    let brief = event.news(request, |news| {
        concise::brief(&Vec::from_iter(news), folder.as_deref(), MAX_CHARACTERS)
    })?;
    brief.map_or(Ok(()), |brief| console::print_json(&Output::context(&event.name, brief)))
}
