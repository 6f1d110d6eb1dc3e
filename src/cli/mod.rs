//! Arguments and wiring: a file for each command, which parses, calls the engine and prints.

mod accept;
mod agent;
mod apply;
pub mod args;
mod check;
mod choose;
mod companion;
mod console;
mod context;
mod delivery;
mod demo;
mod diff;
mod examine;
mod graph;
mod grid;
mod harden;
mod help;
mod hook;
mod install;
mod log;
#[cfg(test)]
mod manual;
mod merge_driver;
mod next_id;
mod proposals;
mod propose;
mod questions;
mod registry;
mod review;
mod rules;
mod scope;
mod status;
mod stepping;
mod undo;

use std::ops::Deref;
use std::process::ExitCode;

use chrono::{SubsecRound, Utc};

use self::args::{Cli, Command, Format, Global, Selection};
use self::console::Console;
use crate::base::error::{Error, Result};
use crate::base::progress;
use crate::engine::settings::{Role, Settings};
use crate::engine::{Examination, Request, Source, Workspace};
use crate::git::Repository;
use crate::model::finding::Severity;
use crate::report::{Files, names};

/// How a command that ran has ended. One that could not run returns an error.
pub enum Verdict {
    Pass,
    Findings,
}

pub fn main() -> ExitCode {
    // Claude Code erases the user's prompt if its hook exits with status 2, so these never fail.
    let has = |word| {
        std::env::args_os()
            .any(|argument| argument.to_string_lossy().split('=').next() == Some(word))
    };
    if ((has("context") && has("--hook")) || (has("hook") && has("agent"))) && !has("install") {
        std::panic::catch_unwind(run).ok();
        return ExitCode::SUCCESS;
    }
    run()
}

fn run() -> ExitCode {
    let cli = match Cli::from_process() {
        Ok(cli) => cli,
        Err(error) => {
            error.print().ok();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    if cli.global.verbose > 1 {
        let level = tracing::Level::DEBUG;
        let subscriber =
            tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(level);
        subscriber.with_timer(tracing_subscriber::fmt::time::uptime()).with_target(false).init();
    }
    let console = Console::new(&cli.global);
    if cli.global.verbose < 2 && !cli.global.quiet {
        progress::start();
    }
    let outcome = dispatch(&cli, &console);
    progress::stop();
    match outcome {
        Ok(Verdict::Pass) => ExitCode::SUCCESS,
        Ok(Verdict::Findings) => ExitCode::from(1),
        Err(error) => {
            console.error(&error);
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: &Cli, console: &Console) -> Result<Verdict> {
    let has_format = match console.format {
        Format::Text | Format::Json => true,
        Format::Concise | Format::Sarif | Format::Github | Format::Markdown => match &cli.command {
            None | Some(Command::Check(_) | Command::Scope(_) | Command::Context(_)) => true,
            Some(Command::Diff(_) | Command::Status(_)) => console.format == Format::Markdown,
            Some(Command::Harden(args)) => args.has_findings(),
            Some(Command::Grid(args)) => args.has_findings(),
            _ => false,
        },
        Format::Mermaid | Format::Dot => matches!(cli.command, Some(Command::Graph(_))),
    };
    if !has_format {
        return Err(Error::usage("this command has no such format")
            .hint("every command has text and json; `check` has all the formats for findings, `status` and `diff` markdown, and `graph` mermaid and dot"));
    }
    let app = || App::open(&cli.global, console, Role::Client);
    match &cli.command {
        None => return examine::run(&app()?, &cli.examine),
        Some(Command::Check(args)) => return check::run(&app()?, args),
        Some(Command::Hook(args)) if args.name == hook::HookName::Agent => {
            agent::run(console, &cli.global, args)?
        }
        Some(Command::Hook(args)) => {
            return hook::run(&App::open(&cli.global, console, args.name.role())?, args);
        }
        Some(Command::Own(command)) => return command.run(app),
        Some(Command::MergeDriver(args)) => return merge_driver::run(args),
        Some(Command::Status(args)) => status::run(&app()?, args)?,
        Some(Command::Accept(args)) => accept::run(&app()?, args)?,
        Some(Command::Diff(args)) => diff::run(&app()?, args)?,
        Some(Command::Harden(args)) => return harden::run(&app()?, args),
        Some(Command::Scope(args)) => return scope::run(&app()?, args),
        Some(Command::Grid(args)) => return grid::run(&app()?, args),
        Some(Command::Context(args)) => return context::run(console, &cli.global, args),
        Some(Command::Install(args)) if args.is_for_agents() => {
            install::propose_for_agents(&app()?, args)?
        }
        Some(Command::Show(args)) => proposals::show(&app()?, args)?,
        Some(Command::Apply(args)) => apply::run(&app()?, args)?,
        Some(Command::Drop(args)) => proposals::drop(&app()?, args)?,
        Some(Command::Review(args)) => review::run(&app()?, args)?,
        Some(Command::Propose(args)) => propose::run(&app()?, args)?,
        Some(Command::Install(args)) => install::run(console, &cli.global, args)?,
        Some(Command::Graph(args)) => graph::run(&app()?, args)?,
        Some(Command::NextId(args)) => next_id::run(&app()?, args)?,
        Some(Command::Log(args)) => log::run(&app()?, args)?,
        Some(Command::Undo(args)) => undo::run(&app()?, args)?,
        Some(Command::Rules) => rules::list(console)?,
        Some(Command::Explain(args)) => rules::explain(console, args)?,
        Some(Command::Demo(args)) => demo::run(console, args)?,
    }
    Ok(Verdict::Pass)
}

/// The engine's workspace, and where its results go.
pub struct App<'a> {
    pub console: &'a Console,
    workspace: Workspace<'a>,
}

impl<'a> Deref for App<'a> {
    type Target = Workspace<'a>;

    fn deref(&self) -> &Workspace<'a> {
        &self.workspace
    }
}

fn settings(repository: &Repository, role: Role) -> Result<Settings> {
    Settings::load(repository, role, names::rule)
}

impl<'a> App<'a> {
    fn open(global: &'a Global, console: &'a Console, role: Role) -> Result<Self> {
        let repository = Repository::discover()?;
        let settings = settings(&repository, role)?;
        settings.warnings.iter().for_each(|warning| console.warn(warning));
        let workspace = Workspace {
            repository,
            settings,
            now: global.now.unwrap_or_else(|| Utc::now().trunc_subsecs(0)),
            boards: &global.board,
            listener: console,
            renderer: &Files,
            follow_ups: registry::FOLLOW_UPS,
        };
        Ok(Self { console, workspace })
    }

    fn request_for(&self, selection: &Selection, source: Source) -> Result<Request<'_>> {
        Ok(Request {
            level: self.level(selection).unwrap_or(self.settings.default_level()),
            only: selection.only.clone(),
            skip: selection.skip.clone(),
            platform: selection.platform.clone(),
            ..self.request(source)?
        })
    }

    fn level(&self, selection: &Selection) -> Option<u8> {
        selection.ecosystem.then_some(4).or(selection.level).or(self.settings.level)
    }

    fn threshold(&self, selection: &Selection) -> Option<Severity> {
        selection.fail_on.map_or(self.settings.fail_on, args::FailOn::severity)
    }

    fn verdict(&self, examination: &Examination, selection: &Selection) -> Verdict {
        if examination.fails(self.threshold(selection)) { Verdict::Findings } else { Verdict::Pass }
    }
}
