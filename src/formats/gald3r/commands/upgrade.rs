//! `git medic upgrade`: a series like any other.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::base::error::{Context, Error, Result};
use crate::base::mode::Mode;
use crate::base::path::RepoPath;
use crate::cli::App;
use crate::cli::args::Action;
use crate::engine::{FollowUp, Origin, Source, Workspace};
use crate::formats::gald3r::upgrade::{self, Release, Upgrade};
use crate::formats::gald3r::{Board, NAMES};
use crate::git::load;
use crate::report::{Role, json};
use crate::series::Series;
use crate::transaction::{Manifest, require_no_links};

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

pub const FOLLOW_UP: FollowUp = FollowUp {
    command: "upgrade",
    replan: None,
    hint: "",
    finish: |workspace, origin, run, _| log(workspace, &origin.board, run),
};

pub fn run(app: &App<'_>, UpgradeArgs { from_dir, to_dir, action }: &UpgradeArgs) -> Result<()> {
    app.settle(action.dry_run)?;
    let (board, (plan, series)) =
        app.request(Source::Worktree)?.with_own_board(|board: &Board| {
            Ok((
                board.layout.folder.clone(),
                plan(app, board, from_dir.as_deref(), to_dir.as_deref())?,
            ))
        })?;
    if plan.from_dir.is_none() {
        app.console.warn("without `--from-dir`, no file is replaced or set aside");
    }
    let delivery =
        app.deliver_from(&Origin::Own(FOLLOW_UP.origin(&board)), series, action.chosen())?;
    let reports = delivery.run.as_ref().map(|run| log(app, &board, run)).unwrap_or_default();
    app.console.result(
        || json::Planned { plan: &plan, series: json::Delivered::of(&delivery), reports: &reports },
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
            app.show_delivery(page, &delivery, "There is nothing to change.");
            app.show_aftermath(page, None, &reports);
        },
    )?;
    app.hint_next(&delivery, action);
    if plan.error.is_empty() {
        Ok(())
    } else {
        Err(Error::input("some files could not be upgraded")
            .details(plan.error.iter().map(|note| &note.path)))
    }
}

/// A release that is not named is looked for among the framework's files.
fn plan(
    workspace: &Workspace<'_>,
    board: &Board,
    from: Option<&Path>,
    to: Option<&Path>,
) -> Result<(Upgrade, Series)> {
    let root = workspace.repository.root()?;
    // A default comes with the repository, so it must not lead out of it.
    let installed = |path: RepoPath| {
        require_no_links(root, &path).ok()?;
        Some(path.on_disk(root)).filter(|folder| folder.is_dir())
    };
    let recorded = || installed(board.layout.release(&board.recorded_version()?).ok()?);
    let from = from.map(Path::to_owned).or_else(recorded);
    let Some(to) = to.map(Path::to_owned).or_else(|| installed(board.layout.template())) else {
        return Err(Error::usage("no framework template is installed")
            .hint("`--to-dir DIR` names the new release's board"));
    };
    let (from, to) = (from.as_deref().map(read_release).transpose()?, read_release(&to)?);
    let local = load::folders(root, vec![board.layout.folder.clone()]);
    upgrade::plan(board, &local, from.as_ref(), &to, workspace.now.date_naive())
}

fn log(workspace: &Workspace<'_>, board: &RepoPath, run: &Manifest) -> Vec<RepoPath> {
    let mut lines = Vec::new();
    for patch in &run.patches {
        let action = patch.rule.trim_start_matches("upgrade-").to_uppercase();
        lines.extend(patch.files.iter().map(|file| format!("run={} | {action} | {file}", run.id)));
    }
    workspace.log(board, "upgrade", &lines)
}

/// `directory` is the board, or the folder that holds it.
fn read_release(directory: &Path) -> Result<Release> {
    let inner = Some(directory.join(NAMES[0])).filter(|inner| inner.is_dir());
    let directory =
        dunce::canonicalize(inner.as_deref().unwrap_or(directory)).cannot("open", directory)?;
    let folder = RepoPath::new(&directory.file_name().unwrap_or_default().to_string_lossy())?;
    let snapshot = load::folders(directory.parent().unwrap_or(&directory), vec![folder.clone()]);
    let is_executable = |name: &&str| {
        directory.join(name).metadata().is_ok_and(|file| Mode::of(&file).is_executable())
    };
    let names = snapshot.files().filter_map(|(path, _)| path.below(&folder));
    let executables = names.filter(is_executable).map(Into::into).collect();
    Release::new(directory, folder, snapshot, executables)
}
