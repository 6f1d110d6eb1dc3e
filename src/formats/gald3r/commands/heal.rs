//! `git medic heal`: a series like any other, with gald3r's own JSON and log.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::list;
use crate::cli::App;
use crate::cli::args::Action;
use crate::engine::{FollowUp, Origin, Request, Source, Workspace};
use crate::formats::gald3r::heal::{self, Heal, Healing, Status};
use crate::report::{Role, json};

#[derive(Args)]
pub struct HealArgs {
    #[arg(value_enum)]
    heal: Choice,
    #[command(flatten)]
    action: Action,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// Create VERSION from the changelog's latest version
    Version,
    /// Create a release file for each version of the changelog that has none
    C023,
    /// Name the framework's inheritable constraints that CONSTRAINTS.md lacks
    Constraints,
    /// All three, in that order
    All,
}

#[derive(Serialize)]
struct Healed<'a> {
    mode: &'static str,
    heal: &'static str,
    root: PathBuf,
    results: &'a [heal::Report],
    #[serde(flatten)]
    series: json::Delivered<'a>,
}

pub const FOLLOW_UP: FollowUp = FollowUp {
    command: "heal",
    replan: Some(|request, proposal| {
        let plan =
            |board: &_| Ok(heal::plan(board, &Heal::ALL, proposal.time.date_naive(), false).series);
        Request { also_reads: heal::READS, ..request }.with_own_board(plan)
    }),
    hint: "`git medic heal all` shows what is left to heal",
    finish: |workspace, origin, run, _| {
        let rows = run
            .patches
            .iter()
            .map(|patch| [patch.rule.trim_start_matches("heal-"), "applied", &patch.subject]);
        log(workspace, &origin.board, rows)
    },
};

pub fn run(app: &App<'_>, HealArgs { heal, action }: &HealArgs) -> Result<()> {
    let heals: &[_] = match heal {
        Choice::Version => &[Heal::Version],
        Choice::C023 => &[Heal::C023],
        Choice::Constraints => &[Heal::Constraints],
        Choice::All => &Heal::ALL,
    };
    app.settle(action.dry_run)?;
    let request = Request { also_reads: heal::READS, ..app.request(Source::Worktree)? };
    let Healing { layout, is_marker_only, results, series } = request
        .with_own_board(|board| Ok(heal::plan(board, heals, app.now.date_naive(), action.apply)))?;
    let board = layout.folder;
    let delivery =
        app.deliver_from(&Origin::Own(FOLLOW_UP.origin(&board)), series, action.chosen())?;
    if action.apply && !is_marker_only {
        log(
            app,
            &board,
            results
                .iter()
                .map(|result| [result.heal.name(), result.status.name(), &result.message]),
        );
    }
    let root = board.parent().on_disk(app.repository.root()?).components().collect();
    let body = || Healed {
        mode: if action.apply { "apply" } else { "dry-run" },
        heal: if let [only] = heals { only.name() } else { "all" },
        root,
        results: &results,
        series: json::Delivered::of(&delivery),
    };
    app.console.result(body, |page| {
        for result in
            results.iter().filter(|result| !app.console.is_quiet() || result.status != Status::Ok)
        {
            page.put(Role::Strong, format!("{}: ", result.heal.name()))
                .put(Role::Aside, result.status.name());
            page.line(Role::Plain, format!(", {}", result.message));
        }
        app.show_delivery(page, &delivery, "");
    })?;
    app.hint_next(&delivery, action);
    let failed = list(
        results
            .iter()
            .filter(|result| result.status == Status::Error)
            .map(|result| result.heal.name()),
    );
    if failed.is_empty() { Ok(()) } else { Err(Error::input(format!("could not heal {failed}"))) }
}

fn log<'r>(
    workspace: &Workspace<'_>,
    board: &RepoPath,
    rows: impl Iterator<Item = [&'r str; 3]>,
) -> Vec<RepoPath> {
    let lines = rows
        .map(|[heal, action, detail]| format!("heal={heal} | mode=apply | {action} | {detail}"));
    workspace.log(board, "medic_heal", &lines.collect::<Vec<_>>())
}
