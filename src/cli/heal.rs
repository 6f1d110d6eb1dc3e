//! `git medic heal`: a series like any other, with gald3r's own JSON and log. Never applies unasked.

use clap::{Args, ValueEnum};

use super::App;
use super::args::{Action, Selection};
use super::examine::Delivery;
use crate::board::gald3r::Layout;
use crate::error::{Error, Result};
use crate::heal::{Heal, Healing, Status};
use crate::path::RepoPath;
use crate::report::{Role, json};
use crate::run::{Source, reports};
use crate::transaction::{Manifest, Proposal};
use crate::words::list;

/// A heal's proposal names its board after this, since VERSION lies outside it.
const ORIGIN: &str = "heal ";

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
    let Healing { layout, is_marker_only, results, series } =
        app.request(&Selection::default(), Source::Worktree)?.heal(heals, action.apply)?;
    let delivery =
        Delivery::of(app, &series, action, action.apply, &format!("{ORIGIN}{}", layout.folder))?;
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

/// For `git medic apply`. Does nothing for a proposal that no heal made.
pub fn log_run(app: &App<'_>, proposal: &Proposal, run: &Manifest) {
    if let Some(board) =
        proposal.origin.strip_prefix(ORIGIN).and_then(|folder| RepoPath::new(folder).ok())
    {
        let rows: Vec<_> = run
            .patches
            .iter()
            .map(|patch| [patch.rule.trim_start_matches("heal-"), "applied", &patch.subject])
            .collect();
        log(app, &Layout::new(board), &rows);
    }
}

fn log(app: &App<'_>, layout: &Layout, rows: &[[&str; 3]]) {
    if let Err(error) = reports::log_heals(&app.repository, layout, app.now, rows) {
        app.console.warn(&format!("no log: {error}"));
    }
}
