//! `git medic scope`. Its series writes the worktree alone.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Subcommand};

use super::args::Action;
use super::companion::Judging;
use super::{App, Verdict};
use crate::error::{Error, Result};
use crate::finding::Observations;
use crate::path::RepoPath;
use crate::report::scope::{Facts, header};
use crate::scope::{self, Baseline, Contract, Handoff};
use crate::snapshot::{File, read_document};
use crate::syntax::{Document, Text};

#[derive(Args)]
pub struct Scope {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Record a task and the tree as it is, before a worker begins
    Start {
        /// The task file, with its `## Allowed edit surfaces`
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
            check(app, &fork(app, task, since)?, args)
        }
        Command::Check { check: args, .. } => check(app, &Baseline::load(&app.repository)?, args),
        Command::Finish(args) => {
            let verdict = check(app, &Baseline::load(&app.repository)?, args)?;
            if !args.action.dry_run {
                app.locked(Baseline::discard)?;
            }
            Ok(verdict)
        }
    }
}

/// Reports the contract's own faults, and hands it to `work` only if its surfaces are clear.
fn with_contract(
    app: &App<'_>,
    (file, task): (Option<&RepoPath>, &str),
    judging: &Judging,
    work: impl FnOnce(&Contract, Facts<'_>, Observations) -> Result<Verdict>,
) -> Result<Verdict> {
    let (root, task) = (app.repository.root()?, Document::new(Text::plain(task)));
    let (contract, mut found) = (Contract::read(&task), Observations::default());
    contract.judge(file, &mut found);
    let Some(interaction) = contract.interaction(&task, |path| path.on_disk(root).exists()) else {
        return work(
            &contract,
            Facts {
                surfaces: contract.surfaces.iter().map(|surface| &surface.path).collect(),
                ..Facts::default()
            },
            found,
        );
    };
    let facts = Facts {
        status: Some("interaction_required"),
        interaction_required: Some(interaction),
        ..Facts::default()
    };
    judging
        .report(app, (found, None), &facts, |page| header(page, &facts))
        .map(|_| Verdict::Findings)
}

fn start(app: &App<'_>, file: &Path) -> Result<Verdict> {
    let (repository, task, judging) = (&app.repository, read_document(file)?, Judging::default());
    let file = repository.resolve(file).ok();
    with_contract(app, (file.as_ref(), task.source()), &judging, |contract, facts, found| {
        app.locked(|session| {
            Baseline::of_worktree(repository, file.clone(), task.source().into(), app.now)?
                .store(session, repository, app.now)
        })?;
        let verification =
            &scope::verify(repository.root()?, contract, None, &mut Observations::default())?;
        let facts = Facts { verification, ..facts };
        let verdict = judging.report(app, (found, None), &facts, |page| header(page, &facts))?;
        app.console.hint("`git medic scope check` compares the tree with this moment");
        Ok(verdict)
    })
}

/// Where the branch left `since`. A task that was there already is read from there, so that the branch cannot widen it.
fn fork(app: &App<'_>, file: &Path, since: &str) -> Result<Baseline> {
    let repository = &app.repository;
    let ends = [repository.require_commit(since)?, repository.require_commit("HEAD")?];
    let base = repository.git.merge_bases(&[], &ends)?.pop();
    let base = base.ok_or_else(|| {
        Error::new(format!("HEAD and {since} have no commit in common"))
            .hint("in CI, fetch the whole history (`fetch-depth: 0`)")
    })?;
    let (path, objects) = (repository.resolve(file).ok(), repository.objects()?);
    let blob = path.as_ref().map(|path| objects.entry(base, path.as_str())).transpose()?.flatten();
    let task = match blob.map(|blob| objects.read(blob)).transpose()?.map(File::from_bytes) {
        Some(File::Text(task)) => task,
        _ => read_document(file)?,
    };
    let mut baseline =
        Baseline::of_commit(repository, Some(base), path.clone(), task.source().into())?;
    // A task that came with the branch is its brief, and no part of its work.
    baseline.ignored.extend(path.filter(|_| blob.is_none()));
    Ok(baseline)
}

fn check(app: &App<'_>, baseline: &Baseline, args: &Checks) -> Result<Verdict> {
    let repository = &app.repository;
    app.settle(args.action.dry_run)?;
    with_contract(
        app,
        (baseline.task_file.as_ref(), &baseline.task),
        &args.judging,
        |contract, facts, mut found| {
            let handoff_file = args.handoff.as_ref().and_then(|file| repository.resolve(file).ok());
            let handoff = args
                .handoff
                .as_deref()
                .map(read_document)
                .transpose()?
                .map(|text| Handoff::read(handoff_file.clone(), &text));
            // First, so that what a formatter or a test leaves behind is judged too.
            let verified = scope::verify(
                repository.root()?,
                contract,
                args.run.then(|| Duration::from_secs(args.timeout)),
                &mut found,
            )?;
            let mut touches = scope::touches(repository, baseline)?;
            touches.retain(|touch| {
                Some(&touch.path) != handoff_file.as_ref() || touch.change != "created"
            });
            let series = scope::judge(repository, (baseline, contract), &touches, &mut found)?;

            handoff
                .iter()
                .for_each(|handoff| handoff.judge(contract, &touches, &verified, &mut found));
            let facts = Facts { changes: Some(&touches), verification: &verified, ..facts };
            args.judging.report(app, (found, Some((series, &args.action))), &facts, |page| {
                header(page, &facts)
            })
        },
    )
}
