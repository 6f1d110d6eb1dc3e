//! Arguments and wiring, a file for each command. Holds no logic of its own.

mod apply;
mod args;
mod check;
mod choose;
mod companion;
mod console;
mod context;
mod curate;
mod demo;
mod examine;
mod graph;
mod grid;
mod harden;
mod heal;
mod hook;
mod init;
mod install;
mod log;
#[cfg(test)]
mod manual;
mod merge_driver;
mod origin;
mod proposals;
mod propose;
mod review;
mod rules;
mod scope;
mod undo;
mod upgrade;

use std::process::ExitCode;

use chrono::{DateTime, SubsecRound, Utc};

use self::args::{ApplyFlags, Cli, Command, Format, Global, Selection};
use self::console::Console;
use crate::board::gald3r;
use crate::config::{Role, Settings};
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::git::Repository;
use crate::progress;
use crate::run::{Examination, Occasion, Request, Source};
use crate::transaction::{ApplyOptions, Checks, Id, Review, Session};

/// How a command that ran has ended. One that could not run returns an error.
enum Verdict {
    Pass,
    Findings,
}

pub fn main() -> ExitCode {
    // Claude Code erases the user's prompt if its hook exits with status 2, so this one never fails.
    let has = |word| {
        std::env::args_os()
            .any(|argument| argument.to_string_lossy().split('=').next() == Some(word))
    };
    if has("context") && has("--hook") && !has("install") {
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
    if cli.global.verbose > 0 {
        let level =
            if cli.global.verbose == 1 { tracing::Level::INFO } else { tracing::Level::DEBUG };
        let subscriber =
            tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(level);
        subscriber.with_timer(tracing_subscriber::fmt::time::uptime()).with_target(false).init();
    }
    let console = Console::new(&cli.global);
    if cli.global.verbose == 0 && !cli.global.quiet {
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
        Format::Sarif | Format::Github | Format::Markdown => match &cli.command {
            None | Some(Command::Check(_) | Command::Scope(_) | Command::Context(_)) => true,
            Some(Command::Harden(args)) => args.has_findings(),
            Some(Command::Grid(args)) => args.has_findings(),
            _ => false,
        },
        Format::Mermaid | Format::Dot => matches!(cli.command, Some(Command::Graph(_))),
    };
    if !has_format {
        return Err(Error::new("this command has no such format")
            .hint("every command has text and json; `git medic -h` says which has the others"));
    }
    let app = || App::open(&cli.global, console, Role::Client);
    match &cli.command {
        None => return examine::run(&app()?, &cli.examine),
        Some(Command::Check(args)) => return check::run(&app()?, args),
        Some(Command::Hook(args)) => {
            return hook::run(&App::open(&cli.global, console, args.name.role())?, args);
        }
        Some(Command::MergeDriver(args)) => return merge_driver::run(args),
        Some(Command::Harden(args)) => return harden::run(&app()?, args),
        Some(Command::Scope(args)) => return scope::run(&app()?, args),
        Some(Command::Grid(args)) => return grid::run(&app()?, args),
        Some(Command::Context(args)) => return context::run(console, &cli.global, args),
        Some(Command::Install(args)) if args.context_hook => {
            install::propose_context_hook(&app()?)?
        }
        Some(Command::Show(args)) => proposals::show(&app()?, args)?,
        Some(Command::Apply(args)) => apply::run(&app()?, args)?,
        Some(Command::Drop(args)) => proposals::drop(&app()?, args)?,
        Some(Command::Review(args)) => review::run(&app()?, args)?,
        Some(Command::Propose(args)) => propose::run(&app()?, args)?,
        Some(Command::Install(args)) => install::run(console, cli.global.board.as_deref(), args)?,
        Some(Command::Graph(args)) => graph::run(&app()?, args)?,
        Some(Command::Heal(args)) => heal::run(&app()?, args)?,
        Some(Command::Curate(args)) => curate::run(&app()?, args)?,
        Some(Command::Upgrade(args)) => upgrade::run(&app()?, args)?,
        Some(Command::Log(args)) => log::run(&app()?, args)?,
        Some(Command::Undo(args)) => undo::run(&app()?, args)?,
        Some(Command::Init(args)) => init::run(&app()?, args)?,
        Some(Command::Rules) => rules::list(console)?,
        Some(Command::Explain(args)) => rules::explain(console, args)?,
        Some(Command::Demo(args)) => demo::run(console, args)?,
    }
    Ok(Verdict::Pass)
}

/// What every command that works on a repository starts from.
struct App<'a> {
    console: &'a Console,
    global: &'a Global,
    repository: Repository,
    settings: Settings,
    now: DateTime<Utc>,
}

impl<'a> App<'a> {
    fn open(global: &'a Global, console: &'a Console, role: Role) -> Result<Self> {
        let repository = Repository::discover()?;
        let settings = Settings::load(&repository, role)?;
        settings.warnings.iter().for_each(|warning| console.warn(warning));
        let now = global.now.unwrap_or_else(|| Utc::now().trunc_subsecs(0));
        Ok(Self { console, global, repository, settings, now })
    }

    fn request(&self, selection: &Selection, source: Source) -> Result<Request<'_>> {
        Ok(Request {
            repository: &self.repository,
            settings: &self.settings,
            source,
            level: self.level(selection).unwrap_or(1),
            board: self
                .global
                .board
                .as_deref()
                .map(|folder| self.repository.resolve(folder))
                .transpose()?,
            now: self.now,
            only: selection.only.clone(),
            skip: selection.skip.clone(),
            fix: Vec::new(),
            prefer: None,
            keep: Vec::new(),
            blobs: Default::default(),
            platform: selection.platform.clone(),
            also_reads: &[],
            occasion: Occasion::Examination,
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

    fn apply_options<'f>(&self, flags: &'f ApplyFlags) -> ApplyOptions<'f> {
        let checks = Checks { run_hooks: !flags.no_verify, verify: flags.verify.as_deref() };
        ApplyOptions {
            no_commit: flags.no_commit,
            allow_dirty: flags.allow_dirty,
            checks,
            now: self.now,
            is_report: gald3r::is_report,
        }
    }

    /// A series is about to go ahead without the work in these reviews.
    fn mention_reviews(&self, except: Option<&Id>) {
        for id in Review::open_ids(&self.repository).iter().filter(|id| Some(*id) != except) {
            self.console.warn(&format!("the open review of proposal {id} is not part of this; `git medic show {id}` shows it"));
        }
    }

    /// Does `work` under the lock, and passes on what recovery had to say either way.
    fn locked<T>(&self, work: impl FnOnce(&Session<'_>) -> Result<T>) -> Result<T> {
        let session = Session::open(&self.repository, self.settings.atomic_exchange)?;
        let outcome = work(&session);
        session.take_notices().iter().for_each(|notice| self.console.warn(notice));
        outcome
    }

    /// Puts right what an earlier run left, before the board is read. A command that has
    /// promised to write nothing can only warn.
    fn settle(&self, is_read_only: bool) -> Result<()> {
        if !is_read_only && Session::has_leftovers(&self.repository) {
            return self.locked(|_| Ok(()));
        }
        if Session::is_unfinished(&self.repository) {
            self.console.warn(
                "an apply is under way or was interrupted, so the board may be half repaired",
            );
            self.console.hint("`git medic` completes or rolls back an interrupted run");
        }
        Ok(())
    }
}
