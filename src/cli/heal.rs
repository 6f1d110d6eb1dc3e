//! `git medic heal`: a series like any other, with gald3r's own JSON and log. Never applies unasked.

use clap::{Args, ValueEnum};

use super::App;
use super::apply::written_or_warn;
use super::args::{Action, Selection};
use super::examine::Delivery;
use super::origin::Origin;
use crate::board::gald3r::Layout;
use crate::error::{Error, Result};
use crate::heal::{self, Heal, Healing, Status};
use crate::path::RepoPath;
use crate::report::{Role, json};
use crate::run::{Request, Source, reports};
use crate::transaction::Manifest;
use crate::words::list;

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

pub fn run(app: &App<'_>, HealArgs { heal, action }: &HealArgs) -> Result<()> {
    let heals: &[_] = match heal {
        Choice::Version => &[Heal::Version],
        Choice::C023 => &[Heal::C023],
        Choice::Constraints => &[Heal::Constraints],
        Choice::All => &Heal::ALL,
    };
    app.settle(action.dry_run)?;
    let request = Request {
        also_reads: heal::READS,
        ..app.request(&Selection::default(), Source::Worktree)?
    };
    let Healing { layout, is_marker_only, results, series } = request
        .with_project(|board| Ok(heal::plan(board, heals, app.now.date_naive(), action.apply)))?;
    let delivery = Delivery::of(
        app,
        &series,
        action,
        action.apply,
        &Origin::Heal { board: layout.folder.clone() },
    )?;
    if action.apply && !is_marker_only {
        let rows: Vec<_> = results
            .iter()
            .map(|result| [result.heal.name(), result.status.name(), &result.message])
            .collect();
        log(app, &layout, &rows);
    }
    let root = layout.project.on_disk(app.repository.root()?).components().collect();
    let body = || json::Healed {
        mode: if action.apply { "apply" } else { "dry-run" },
        heal: if let [only] = heals { only.name() } else { "all" },
        root,
        results: &results,
        series: delivery.json(json::Report::default()).into(),
    };
    app.console.result(body, |page| {
        for result in
            results.iter().filter(|result| !app.console.is_quiet() || result.status != Status::Ok)
        {
            page.put(Role::Strong, format!("{}: ", result.heal.name()))
                .put(Role::Aside, result.status.name());
            page.line(Role::Plain, format!(", {}", result.message));
        }
        delivery.text(page, "");
    })?;
    delivery.hint(app, action);
    let failed = list(
        results
            .iter()
            .filter(|result| result.status == Status::Error)
            .map(|result| result.heal.name()),
    );
    if failed.is_empty() { Ok(()) } else { Err(Error::new(format!("could not heal {failed}"))) }
}

pub fn log_run(app: &App<'_>, board: &RepoPath, run: &Manifest) -> Vec<RepoPath> {
    let rows: Vec<_> = run
        .patches
        .iter()
        .map(|patch| [patch.rule.trim_start_matches("heal-"), "applied", &patch.subject])
        .collect();
    log(app, &Layout::new(board.clone()), &rows)
}

fn log(app: &App<'_>, layout: &Layout, rows: &[[&str; 3]]) -> Vec<RepoPath> {
    let lines: Vec<_> = rows
        .iter()
        .map(|[heal, action, detail]| format!("heal={heal} | mode=apply | {action} | {detail}"))
        .collect();
    written_or_warn(app, reports::log(&app.repository, layout, "medic_heal", app.now, &lines))
}
