//! The command line. Its doc comments are the help text and the manual.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::base::path::RepoPath;
use crate::engine::picking::Selector;
use crate::engine::{self, Request};
use crate::formats::FORMATS;
use crate::model::finding::{RuleInfo, Severity};
use crate::model::renumbering::{Answer, FileLine, OptIn};
use crate::report::names::{self, Name};
use crate::rules::{Choices, Side};
use crate::syntax::dates::Moment;

/// Find and repair drift in the Markdown task boards that coding agents keep in git
///
/// Without a command, git medic examines the board, stores the repair as a proposal, and shows
/// it as a diff. It changes nothing until `git medic apply`.
#[derive(Parser)]
#[command(name = "git-medic", bin_name = "git medic", version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub examine: Examine,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show where the work stands, and what can start next
    Status(super::status::Status),
    /// Record that findings are known, so that they fail nothing
    Accept(super::accept::Accept),
    /// Report findings and write nothing
    Check(Check),
    /// Show what a change does to the board, item by item
    Diff(super::diff::Diff),
    /// Show a proposal's patches
    Show(ProposalId),
    /// Commit a proposal exactly as it was shown
    Apply(Apply),
    /// Discard a proposal
    Drop(ProposalId),
    /// Check a proposal out in a scratch worktree, to amend it
    Review(ProposalId),
    /// Publish the repair as a branch, a pull request or patch files
    Propose(super::propose::Propose),
    /// Print an id that is free on every branch and in every worktree
    NextId(super::next_id::NextId),
    /// List the applied runs
    Log(Log),
    /// Take back an applied run, keeping later work
    Undo(Undo),
    #[command(flatten)]
    Own(super::registry::Command),
    /// Print the dependency graph, with its faults marked
    Graph(super::graph::GraphArgs),
    /// Run as a git hook or an agent's hook, and report new damage
    Hook(super::hook::Hook),
    /// Run as a git merge driver for boxes, rows and fields
    MergeDriver(super::merge_driver::MergeDriver),
    /// Install hooks, the merge driver, man pages and completions
    ///
    /// With no choice given: the pre-commit hook, the merge driver, the man pages and completions for your shell;
    /// in a bare repository, the pre-receive hook. An existing hook is never replaced.
    Install(super::install::Install),
    /// Turn review findings that keep coming back into rules
    Harden(super::harden::Harden),
    /// Hold a worker to the files, checks and handoff of its task
    Scope(super::scope::Scope),
    /// Keep a Grid executor's books, and check its claims against git
    Grid(super::grid::Grid),
    /// Grade a long agent conversation from its transcript
    Context(super::context::ContextArgs),
    /// List the rules
    Rules,
    /// Explain one rule
    Explain(Explain),
    /// Examine, repair and undo on a sample repository
    Demo(Demo),
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// A board's folder, or a glob for several
    ///
    /// May be repeated. The default is the boards from here up to the root.
    #[arg(long, global = true, value_name = "DIR")]
    pub board: Vec<PathBuf>,
    /// The form of the output [default: text]
    #[arg(long, global = true, value_enum)]
    pub format: Option<Format>,
    /// Short for --format json
    #[arg(long, global = true, conflicts_with = "format")]
    pub json: bool,
    /// When to colour [default: color.medic, then color.ui]
    #[arg(long, global = true, value_enum, value_name = "WHEN", num_args = 0..=1, default_missing_value = "always", overrides_with = "no_color", hide_short_help = true)]
    pub color: Option<When>,
    /// Short for --color=never
    #[arg(long, global = true, hide_short_help = true)]
    pub no_color: bool,
    /// Take this for the present time, such as 2026-01-05T10:00:00Z
    #[arg(long, global = true, value_name = "TIME", hide_short_help = true, value_parser = parse_time)]
    pub now: Option<DateTime<Utc>>,
    /// Show the patches without their diffs
    #[arg(long, global = true)]
    pub stat: bool,
    /// Print only errors and warnings
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Print everything in full
    ///
    /// Given twice, it also traces each step and each git call.
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
}

#[derive(Args, Default)]
pub struct Selection {
    /// How deep to examine, from 1 to 4 [default: 2]
    ///
    /// 1 is a quick triage, 2 adds the plan and the code, 3 interfaces, and 4 other projects.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=4))]
    pub level: Option<u8>,
    /// Short for --level 4
    #[arg(long, conflicts_with = "level")]
    pub ecosystem: bool,
    /// The agent platform in use, such as cursor, for level 2's platform check
    #[arg(long, value_name = "NAME")]
    pub platform: Option<String>,
    /// Run only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = parse_rule)]
    pub only: Vec<&'static RuleInfo>,
    /// Leave out these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = parse_rule)]
    pub skip: Vec<&'static RuleInfo>,
    /// The lightest finding that gives exit status 1 [default: error]
    #[arg(long, value_enum, value_name = "SEVERITY")]
    pub fail_on: Option<FailOn>,
}

#[derive(Args)]
pub struct Examine {
    /// Repair only these files and folders
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Ask about each fix: take it, skip it, or accept the finding
    #[arg(short, long, conflicts_with_all = ["fix", "to"])]
    pub interactive: bool,
    #[command(flatten)]
    pub action: Action,
    /// Only propose, even if medic.autoApply is set
    #[arg(long, conflicts_with = "apply")]
    pub no_apply: bool,
    /// Name the commit that introduced each finding
    #[arg(long)]
    pub blame: bool,
    #[command(flatten)]
    pub fixes: Fixes,
    /// Write the report and ACTIVE_BACKLOG.md without applying
    #[arg(long, conflicts_with_all = ["dry_run", "no_report_files"])]
    pub report: bool,
    /// Apply without writing the report and ACTIVE_BACKLOG.md
    #[arg(long)]
    pub no_report_files: bool,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
pub struct Fixes {
    /// Include a rule's fixes that need review, or fix one finding
    #[arg(long, value_name = "RULE|HANDLE", value_delimiter = ',', value_parser = parse_selector)]
    pub fix: Vec<Selector>,
    /// Give the renumbered record this id
    #[arg(long, value_name = "ID")]
    pub to: Option<String>,
    /// Which side wins where a finished row stands over an unfinished file
    #[arg(long, value_enum, value_name = "SIDE")]
    pub prefer: Option<Prefer>,
    /// Let this file keep its duplicated id, or stay of two copies
    #[arg(long, value_name = "PATH")]
    pub keep: Vec<PathBuf>,
    /// Say which holder of a duplicated id a line means
    #[arg(long, value_name = "PATH:LINE=HOLDER", value_parser = parse_means)]
    pub means: Vec<Means>,
    /// Rewrite the listed paths in these files too, or on one PATH:LINE
    #[arg(long, value_name = "PATHSPEC")]
    pub rewrite: Vec<String>,
    /// Renumber this branch's ids that REV has too
    #[arg(long, value_name = "REV")]
    pub merge: Option<String>,
}

#[derive(Args, Default)]
pub struct Action {
    /// Show the same output, but write nothing at all
    #[arg(short = 'n', long, conflicts_with = "apply")]
    pub dry_run: bool,
    /// Plan and apply in one go
    #[arg(long)]
    pub apply: bool,
    #[command(flatten)]
    pub flags: ApplyFlags,
}

#[derive(Args, Default)]
pub struct ApplyFlags {
    /// Change files without committing, even if dirty
    #[arg(long)]
    pub no_commit: bool,
    /// Accept uncommitted changes outside the board, and leave them as they are
    #[arg(long)]
    pub allow_dirty: bool,
    /// Skip the pre-commit and commit-msg hooks
    #[arg(long)]
    pub no_verify: bool,
    /// Go on only if this shell command passes on the result, in a scratch worktree
    #[arg(long, value_name = "CMD")]
    pub verify: Option<String>,
}

#[derive(Args)]
pub struct Check {
    /// Keep only the findings about these files and folders
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Examine this commit instead of the worktree
    #[arg(long, value_name = "REV")]
    pub rev: Option<String>,
    /// Keep only the findings that this commit does not have
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// Examine the index instead of the worktree
    #[arg(long, visible_alias = "cached", conflicts_with = "rev")]
    pub staged: bool,
    /// Report what merging this commit into HEAD, or into --rev, would introduce
    #[arg(long, value_name = "REV", conflicts_with_all = ["staged", "since"])]
    pub merge: Option<String>,
    /// Name the commit that introduced each finding
    #[arg(long, conflicts_with = "merge")]
    pub blame: bool,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
pub struct ProposalId {
    /// The proposal's id or its start [default: this worktree's latest]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct Apply {
    #[command(flatten)]
    pub proposal: ProposalId,
    #[command(flatten)]
    pub flags: ApplyFlags,
    /// Apply only these rules' patches
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Leave out these rules' patches
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub skip: Vec<String>,
    /// Ask about each patch
    #[arg(short, long)]
    pub interactive: bool,
    /// Do not write the report and ACTIVE_BACKLOG.md
    #[arg(long)]
    pub no_report_files: bool,
}

#[derive(Args)]
pub struct Log {
    /// Show only this run, with its files
    pub id: Option<String>,
    /// Show each run's diff
    #[arg(short, long)]
    pub patch: bool,
}

#[derive(Args)]
pub struct Undo {
    /// The run's id or its start [default: this worktree's latest that is not undone]
    pub id: Option<String>,
    #[command(flatten)]
    pub flags: ApplyFlags,
}

#[derive(Args)]
pub struct Explain {
    /// A name from `git medic rules`, or a patch's
    #[arg(value_parser = parse_name)]
    pub rule: Name,
}

#[derive(Args)]
pub struct Demo {
    /// The kind of board to show
    #[arg(value_name = "FORMAT", default_value = FORMATS[0].name, value_parser = PossibleValuesParser::new(FORMATS.iter().map(|format| format.name)))]
    pub sample: String,
    /// Keep the repository afterwards, to try things in
    #[arg(long)]
    pub keep: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// One line for each finding
    Concise,
    /// SARIF 2.1.0, for findings
    Sarif,
    /// GitHub Actions annotations, for findings
    Github,
    /// The full report, for findings
    Markdown,
    /// For graph, whose default it is
    Mermaid,
    /// For graph
    Dot,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    Error,
    Warning,
    Note,
    Never,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Prefer {
    File,
    Index,
}

impl Fixes {
    pub fn of<'a>(&self, request: Request<'a>) -> crate::base::error::Result<Request<'a>> {
        let repository = request.repository;
        // Findings give paths from the root, and those have to work when pasted in any folder.
        let resolve = |path: &Path| match RepoPath::new(&path.to_string_lossy()) {
            Ok(from_root) if !path.exists() => Ok(from_root),
            _ => repository.resolve(path),
        };
        let keep = self.keep.iter().map(|path| resolve(path)).collect::<Result<_, _>>()?;
        let mut answers = Vec::new();
        for Means { path, line, holder } in &self.means {
            let place = FileLine { path: resolve(path)?, line: *line };
            answers.push(Answer { place, holder: resolve(holder)? });
        }
        let mut opt_ins = Vec::new();
        for pathspec in &self.rewrite {
            match pathspec
                .rsplit_once(':')
                .and_then(|(path, line)| Some((path, line.parse().ok()?)))
            {
                Some((path, line)) => {
                    opt_ins.push(OptIn { path: resolve(path.as_ref())?, line: Some(line) })
                }
                None => {
                    let files = repository.matching_files(pathspec)?.into_iter();
                    opt_ins.extend(files.map(|path| OptIn { path, line: None }));
                }
            }
        }
        let (prefer, merge) = (self.prefer.map(Into::into), self.merge.clone());
        let choices = Choices { prefer, keep, answers, merge, opt_ins, ..request.choices.clone() };
        Request { choices, ..request }.fixing(&self.fix, self.to.as_deref())
    }
}

#[derive(Clone)]
pub struct Means {
    path: PathBuf,
    line: usize,
    holder: PathBuf,
}

/// Either path may have a colon or an equals sign in it.
fn parse_means(text: &str) -> Result<Means, &'static str> {
    let at_sign = |(at, _): (usize, _)| {
        let (path, line) = text[..at].rsplit_once(':')?;
        Some(Means { path: path.into(), line: line.parse().ok()?, holder: text[at + 1..].into() })
    };
    text.match_indices('=')
        .find_map(at_sign)
        .ok_or("expected PATH:LINE=HOLDER, with HOLDER a record's file")
}

impl Action {
    pub fn chosen(&self) -> engine::Action<'_> {
        engine::Action { dry_run: self.dry_run, apply: self.apply, flags: self.flags.chosen() }
    }
}

impl ApplyFlags {
    pub fn chosen(&self) -> engine::ApplyFlags<'_> {
        let Self { no_commit, allow_dirty, no_verify, .. } = *self;
        engine::ApplyFlags { no_commit, allow_dirty, no_verify, verify: self.verify.as_deref() }
    }
}

impl FailOn {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Note => Some(Severity::Note),
            Self::Never => None,
        }
    }
}

impl From<Prefer> for Side {
    fn from(prefer: Prefer) -> Self {
        match prefer {
            Prefer::File => Self::File,
            Prefer::Index => Self::Index,
        }
    }
}

impl Cli {
    pub fn from_process() -> Result<Self, clap::Error> {
        let command = super::help::grouped(Self::command());
        let matches = command
            .clone()
            .try_get_matches_from(super::registry::respelled(std::env::args_os()))?;
        // Clap would accept `--dry-run apply`, and apply.
        let levels = std::iter::successors(Some((&command, &matches)), |(command, matches)| {
            let (name, inner) = matches.subcommand()?;
            Some((command.find_subcommand(name)?, inner))
        });
        for (level, matches) in levels {
            let mut own = level.get_arguments().filter(|arg| !arg.is_global_set());
            let stray = own.find(|arg| {
                matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
            });
            if let Some((name, option)) =
                matches.subcommand_name().zip(stray.and_then(|arg| arg.get_long()))
            {
                return Err(command.clone().error(
                    ErrorKind::ArgumentConflict,
                    format!("`--{option}` cannot come before `{name}`"),
                ));
            }
        }
        Self::from_arg_matches(&matches)
    }
}

fn parse_time(text: &str) -> Result<DateTime<Utc>, String> {
    Moment::parse(text).map(Moment::start)
}

/// A board's rule.
fn parse_rule(name: &str) -> Result<&'static RuleInfo, String> {
    match parse_rule_name(name)? {
        RuleInfo { level: 0, check, .. } => {
            Err(format!("that rule belongs to `git medic {check}`"))
        }
        rule => Ok(rule),
    }
}

/// A handle is one short word with a digit in it, and no rule's name is that.
pub fn parse_selector(text: &str) -> Result<Selector, String> {
    let is_word = text.len() >= 4 && text.chars().all(|c| c.is_ascii_alphanumeric());
    if is_word && (text.contains(char::is_numeric) || text.chars().all(|c| c.is_ascii_hexdigit())) {
        return Ok(Selector::Handle(text.to_lowercase()));
    }
    parse_rule(text).map(Selector::Rule)
}

pub fn parse_rule_name(name: &str) -> Result<&'static RuleInfo, String> {
    names::rule(name).ok_or_else(|| no_such_rule(name))
}

fn parse_name(name: &str) -> Result<Name, String> {
    names::find(name).ok_or_else(|| no_such_rule(name))
}

fn no_such_rule(name: &str) -> String {
    let names: Vec<_> = names::rules().map(|rule| rule.name).collect();
    match similar::get_close_matches(name, &names, 1, 0.6).first() {
        Some(close) => format!("no such rule; did you mean `{close}`?"),
        None => "no such rule; `git medic rules` lists them".into(),
    }
}
