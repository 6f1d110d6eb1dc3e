//! `git medic hook agent`. It opens the repository only once a board may have changed.

use std::io::Read;

use super::App;
use super::args::Global;
use super::console::{self, Console};
use super::hook::Hook;
use crate::base::error::{Context, Result};
use crate::engine::Source;
use crate::engine::agent::Event;
use crate::engine::agent::protocol::{Input, Moment, Output};
use crate::engine::settings::Role;
use crate::model::finding::Finding;
use crate::report::{concise, status};

const MAX_CHARACTERS: usize = 2_000;

pub fn run(console: &Console, global: &Global, args: &Hook) -> Result<()> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).context("cannot read the hook's input")?;
    let Ok(mut input) = serde_json::from_slice::<Input>(&bytes) else { return Ok(()) };
    input.hook_event_name = input.hook_event_name.or(args.arguments.first().cloned());
    let Some(event) = Event::of(&input) else { return Ok(()) };
    let name = input.hook_event_name.as_deref().unwrap_or_default();
    match answer(console, global, args, &event) {
        Ok(Some(text)) => {
            console::print_json(&Output::reply(input.dialect(), (event.moment, name), text))
        }
        // Some agents read stderr as the reply.
        Err(error) if global.verbose > 0 => Err(error),
        _ => Ok(()),
    }
}

fn answer(
    console: &Console,
    global: &Global,
    args: &Hook,
    event: &Event,
) -> Result<Option<String>> {
    std::env::set_current_dir(&event.folder).cannot("enter", &event.folder)?;
    let app = App::open(global, console, Role::Client)?;
    let mut request = app.request_for(&args.selection, Source::Worktree)?;
    request.level = app.level(&args.selection).unwrap_or(2);
    // The process ends next, and freeing every parsed file first would keep the agent waiting.
    std::mem::forget(request.blobs.clone());
    let folder = event.is_elsewhere.then(|| event.folder.to_string_lossy());
    let brief = |opening, findings: &[Finding]| {
        concise::brief(opening, &Vec::from_iter(findings), folder.as_deref(), MAX_CHARACTERS)
    };
    Ok(match event.moment {
        Moment::Start => event.greeting(&request)?.map(|overview| status::brief(&overview)),
        Moment::AfterWrite => event.news(request, |news| brief(concise::AFTER_WRITE, news))?,
        Moment::BeforeStop => Some(event.debts(request)?)
            .filter(|debts| !debts.is_empty())
            .map(|debts| brief(concise::BEFORE_STOP, &debts)),
    })
}
