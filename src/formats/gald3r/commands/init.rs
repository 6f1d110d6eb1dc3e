//! `git medic init`: a new board as a series like any other.

use crate::base::error::{Error, Result};
use crate::base::words::shell_word;
use crate::cli::App;
use crate::cli::args::Action;
use crate::engine::boards::LoadedBoards;
use crate::engine::places::{Place, Places};
use crate::engine::{Request, Source, load};
use crate::formats::gald3r::{GALD3R, Layout, NAMES, init};
use crate::model::snapshot::File;
use crate::report::json;
use crate::series::{self, Change, Patch, Series};

pub fn run(app: &App<'_>, action: &Action) -> Result<()> {
    app.settle(action.dry_run)?;
    let request = Request { start: None, ..app.request(Source::Worktree)? };
    let delivery = app
        .deliver(load::with_boards(&request, |boards| plan(&request, &boards))?, action.chosen())?;
    app.console.result(
        || json::Report::default().with(&delivery),
        |page| app.show_delivery(page, &delivery, "The board is set up already."),
    )?;
    app.hint_next(&delivery, action);
    Ok(())
}

fn plan(request: &Request<'_>, boards: &LoadedBoards<'_>) -> Result<Series> {
    let (repository, snapshot) = (request.repository, boards.snapshot());
    let folders = Places::of(request, &request.source)?.folders();
    let Some(layout) = folders.into_iter().map(Layout::new).find(Layout::has_structure) else {
        return Err(Error::usage(format!("a new board's folder must be named {}", NAMES[0])));
    };
    let folder = &layout.folder;
    if let Some(other) = boards.folders().first()
        && !snapshot.exists(folder)
    {
        return Err(Error::refused(format!("there is a board already, in {other}/")).hint(
            format!(
                "`git medic` examines it; `git medic init --board {}` starts a second",
                shell_word(folder.as_str())
            ),
        ));
    }
    let user = repository.git.call(&["config", "user.name"]).answer()?;
    let (path, identity) =
        (layout.identity(), init::identity(&layout, snapshot, repository.folder_name(), user)?);
    let change = Change {
        path: path.clone(),
        before: snapshot.document(&path).and_then(|old| old.text().encode()).map(Into::into),
        after: identity.encode().map(Into::into),
    };
    let mut series = Series::new(vec![folder.clone()]);
    if change.before != change.after {
        series.push(init::WORDS, Patch { changes: vec![change], ..Patch::default() });
    }
    let needs: Vec<_> = series.patches.iter().map(|patch| patch.rule.clone()).collect();
    let place = Place { format: &GALD3R, folder: folder.clone() };
    let begun =
        boards.with_places(vec![place], snapshot.with([(path, Some(File::from_text(identity)))]));
    for mut patch in series::plan(begun, &init::rules(), Vec::new())?.series.patches {
        patch.needs.extend_from_slice(&needs);
        series.patches.push(patch);
    }
    Ok(series)
}
