//! `git medic upgrade`: a series like any other. Never applies unasked.

use std::path::PathBuf;

use clap::Args;

use super::App;
use super::apply::{aftermath, written_or_warn};
use super::args::{Action, Selection};
use super::examine::Delivery;
use super::origin::Origin;
use crate::board::gald3r::Layout;
use crate::error::{Error, Result};
use crate::path::RepoPath;
use crate::report::{Role, json};
use crate::run::{Source, reports};
use crate::transaction::Manifest;
use crate::upgrade::{self, Release};

#[derive(Args)]
pub struct UpgradeArgs {
    /// The pristine board of the release that this one started from [default: the framework's snapshot of the recorded version]
    #[arg(long, value_name = "DIR")]
    from_dir: Option<PathBuf>,
    /// The pristine board of the new release [default: the framework's template]
    #[arg(long, value_name = "DIR")]
    to_dir: Option<PathBuf>,
    #[command(flatten)]
    action: Action,
}

pub fn run(app: &App<'_>, UpgradeArgs { from_dir, to_dir, action }: &UpgradeArgs) -> Result<()> {
    app.settle(action.dry_run)?;
    let root = app.repository.root()?;
    let (board, (plan, series)) =
        app.request(&Selection::default(), Source::Worktree)?.with_project(|board| {
            // A default comes with the repository, so it must not lead out of it.
            let installed = |path: RepoPath| {
                (crate::transaction::require_no_links(root, &path).is_ok())
                    .then(|| path.on_disk(root))
                    .filter(|folder| folder.is_dir())
            };
            let from = from_dir
                .clone()
                .or_else(|| installed(board.layout.release(&board.recorded_version()?).ok()?));
            let to = to_dir.clone().or_else(|| installed(board.layout.template()));
            let to = to.ok_or_else(|| {
                Error::new("no framework template is installed")
                    .hint("`--to-dir DIR` names the new release's board")
            })?;
            let from = from.as_deref().map(Release::read).transpose()?;
            Ok((
                board.layout.folder.clone(),
                upgrade::plan(
                    root,
                    board,
                    from.as_ref(),
                    &Release::read(&to)?,
                    app.now.date_naive(),
                )?,
            ))
        })?;
    if plan.from_dir.is_none() {
        app.console.warn("without `--from-dir`, no file is replaced or set aside");
    }
    let delivery = Delivery::of(
        app,
        &series,
        action,
        action.apply,
        &Origin::Upgrade { board: board.clone() },
    )?;
    let reports = delivery.run.as_ref().map(|run| log_run(app, &board, run)).unwrap_or_default();
    app.console.result(
        || json::Planned {
            plan: &plan,
            series: delivery.json(json::Report::default()).into(),
            reports: &reports,
        },
        |page| {
            let done = [("ADD", &plan.add), ("MERGE", &plan.merge), ("DEPRECATE", &plan.deprecate)];
            let done = done
                .into_iter()
                .flat_map(|(tag, names)| names.iter().map(move |name| (tag, name.clone())));
            let left = [("SKIP", &plan.skip), ("ERROR", &plan.error)].into_iter();
            let left = left.flat_map(|(tag, notes)| {
                notes.iter().map(move |note| (tag, format!("{}: {}", note.path, note.reason)))
            });
            for (tag, text) in
                done.chain(left).filter(|(tag, _)| !app.console.is_quiet() || *tag == "ERROR")
            {
                page.put(Role::Aside, format!("[{tag}] ")).line(Role::Plain, text);
            }
            delivery.text(page, "There is nothing to change.");
            aftermath(page, None, if app.console.is_quiet() { &[] } else { &reports });
        },
    )?;
    delivery.hint(app, action);
    if plan.error.is_empty() {
        Ok(())
    } else {
        Err(Error::new("some files could not be upgraded")
            .details(plan.error.iter().map(|note| &note.path)))
    }
}

pub fn log_run(app: &App<'_>, board: &RepoPath, run: &Manifest) -> Vec<RepoPath> {
    let lines = run.patches.iter().flat_map(|patch| {
        let action = patch.rule.trim_start_matches("upgrade-").to_uppercase();
        patch.files.iter().map(move |file| format!("run={} | {action} | {file}", run.id))
    });
    written_or_warn(
        app,
        reports::log(
            &app.repository,
            &Layout::new(board.clone()),
            "upgrade",
            app.now,
            &lines.collect::<Vec<_>>(),
        ),
    )
}
