//! `git medic scope`. Its series writes the worktree alone.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Subcommand};

use super::args::Action;
use super::companion::Judging;
use super::{App, Verdict};
use crate::base::error::Result;
use crate::companions::scope::{self, Baseline, Checked};
use crate::report::scope::header;

#[derive(Args)]
pub struct Scope {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Record a task and the tree as it is, before a worker begins
    Start {
        /// A task file with its `## Allowed edit surfaces`, or the id of an item on a board
        task: PathBuf,
    },
    /// Report what the worker did outside its contract, and propose putting it back
    Check {
        /// With --since: check a branch against this task, with no start
        #[arg(long, value_name = "FILE", requires = "since")]
        task: Option<PathBuf>,
        /// With --task: the commit that the branch left
        #[arg(long, value_name = "REV", requires = "task")]
        since: Option<String>,
        #[command(flatten)]
        check: Checks,
    },
    /// Check once more, and close the scope
    Finish(Checks),
}

#[derive(Args)]
struct Checks {
    /// Run the task's verification commands
    #[arg(long, conflicts_with = "apply")]
    run: bool,
    /// How long each of them may take
    #[arg(long, value_name = "SECONDS", default_value_t = 1800)]
    timeout: u64,
    /// Check the worker's report against the facts
    #[arg(long, value_name = "FILE")]
    handoff: Option<PathBuf>,
    #[command(flatten)]
    action: Action,
    #[command(flatten)]
    judging: Judging,
}

pub fn run(app: &App<'_>, args: &Scope) -> Result<Verdict> {
    match &args.command {
        Command::Start { task } => start(app, task),
        Command::Check { task: Some(task), since: Some(since), check: args } => {
            check(app, &scope::fork(&app.repository, task, since)?, args)
        }
        Command::Check { check: args, .. } => check(app, &Baseline::load(&app.repository)?, args),
        Command::Finish(args) => {
            scope::finish(app, args.action.dry_run, |baseline| check(app, baseline, args))
        }
    }
}

fn check(app: &App<'_>, baseline: &Baseline, args: &Checks) -> Result<Verdict> {
    app.settle(args.action.dry_run)?;
    let timeout = args.run.then(|| Duration::from_secs(args.timeout));
    let checked = scope::check(&app.repository, baseline, args.handoff.as_deref(), timeout)?;
    report(app, checked, &args.judging, &args.action)
}

fn start(app: &App<'_>, task: &Path) -> Result<Verdict> {
    let started = scope::start(app, task)?;
    let is_open = started.facts.interaction_required.is_none();
    let verdict = report(app, started, &Judging::default(), &Action::default())?;
    if is_open {
        app.console.hint("`git medic scope check` compares the tree with this moment");
    }
    Ok(verdict)
}

fn report(app: &App<'_>, checked: Checked, judging: &Judging, action: &Action) -> Result<Verdict> {
    let Checked { facts, found, series } = checked;
    let repair = series.map(|series| (series, action));
    let verdict = judging.report(app, (found, repair), &facts, |page| header(page, &facts))?;
    Ok(if facts.interaction_required.is_some() { Verdict::Findings } else { verdict })
}
