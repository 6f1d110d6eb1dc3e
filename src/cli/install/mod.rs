//! `git medic install`. It is the user's own explicit write, so there is no proposal.

mod agents;
pub mod completions;
mod driver;
mod files;
mod managers;

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use serde::Serialize;

use self::completions::Shell;
use self::files::{Action, Effect};
use super::console::Console;
use super::hook::HookName;
use crate::base::error::{Context, Error, Result};
use crate::base::words::{count, list, shell_word};
use crate::cli::args::Global;
use crate::engine::agent::table::AGENTS;
use crate::engine::settings;
use crate::engine::{Request, Source};
use crate::git::Repository;
use crate::report::{Page, Role};

/// The options that install at once, and so cannot be part of a proposal.
const DIRECT: [&str; 5] = ["hook", "merge_driver", "man", "completions", "uninstall"];

#[derive(Args)]
pub struct Install {
    /// Install these hooks in this repository
    #[arg(long, value_enum, value_name = "NAME", value_delimiter = ',')]
    hook: Vec<HookName>,
    /// Merge the boxes, rows and fields of this repository's boards one by one
    #[arg(long)]
    merge_driver: bool,
    /// Install the man pages, which `git medic --help` shows
    #[arg(long)]
    man: bool,
    /// Install completions for these shells
    #[arg(long, value_enum, value_name = "SHELL", value_delimiter = ',')]
    completions: Vec<Shell>,
    /// Put man pages under DIR/share/man [default: beside this program's bin folder]
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
    /// Propose running `git medic context --hook` in this project's Claude Code settings
    #[arg(long, conflicts_with_all = DIRECT)]
    context_hook: bool,
    /// Propose running `git medic hook agent` in these agents [default: those that the repository shows signs of]
    #[arg(long, value_name = "AGENT", num_args = 0.., value_delimiter = ',', conflicts_with_all = DIRECT,
        value_parser = PossibleValuesParser::new(AGENTS.iter().map(|agent| agent.name)))]
    agent_hook: Option<Vec<String>>,
    /// Propose a skill that tells agents when to call git medic
    #[arg(long, conflicts_with_all = DIRECT)]
    skill: bool,
    /// Remove instead; with no other choice, everything that was installed
    #[arg(long)]
    uninstall: bool,
}

#[derive(Serialize)]
struct Installed<'a> {
    files: &'a [Effect],
}

pub fn run(console: &Console, global: &Global, args: &Install) -> Result<()> {
    if args.hook.contains(&HookName::Agent) {
        return Err(Error::usage("`agent` is no git hook")
            .hint("`git medic install --agent-hook` proposes it"));
    }
    let is_default =
        args.hook.is_empty() && !args.merge_driver && !args.man && args.completions.is_empty();
    let repository = if args.hook.is_empty() && !args.merge_driver {
        Repository::discover().ok()
    } else {
        Some(Repository::discover()?)
    };
    let is_server = repository.as_ref().is_some_and(|repository| repository.is_bare);
    let (hooks, shells) = match (is_default, args.uninstall) {
        (false, _) => (args.hook.clone(), args.completions.clone()),
        (true, true) if !is_server => {
            (HookName::value_variants().to_vec(), Shell::value_variants().to_vec())
        }
        (true, _) if is_server => (vec![HookName::PreReceive], Vec::new()),
        (true, _) => (
            vec![HookName::PreCommit, HookName::PreMergeCommit],
            Shell::of_user().into_iter().collect(),
        ),
    };
    let program = std::env::current_exe().context("cannot find this program")?;
    let program_folder = program.parent().unwrap_or(Path::new("."));

    let names: Vec<_> = hooks
        .iter()
        .filter(|hook| **hook != HookName::Agent)
        .filter_map(ValueEnum::to_possible_value)
        .collect();
    if let Some(repository) = repository.as_ref()
        && !args.uninstall
        && !names.is_empty()
    {
        managers::require_none(
            repository,
            &Vec::from_iter(names.iter().map(|name| name.get_name())),
        )?;
        if managers::has_global_hooks(repository)? {
            let folder = repository.hooks_dir.display();
            console.warn(&format!(
                "core.hooksPath is global, so a hook in {folder} runs in all your repositories"
            ));
        }
    }
    if repository.is_some() && !args.uninstall && !names.is_empty() {
        warn_of_idle_hook(console, global, is_server);
        let root = repository.as_ref().and_then(|repository| repository.root().ok());
        if root.is_some_and(|root| program.starts_with(root)) {
            console.warn("git medic is installed inside this project, and a commit fails wherever it is not on the PATH");
        }
    }
    let mut items: Vec<_> = names
        .iter()
        .filter_map(|name| Some(files::hook(repository.as_ref()?, name.get_name(), program_folder)))
        .collect();
    if args.man || (is_default && !is_server) {
        let bin = folder_on_path(program_folder);
        items.extend(files::man_pages(args.prefix.as_deref().or(bin.parent()).unwrap_or(&bin)));
    }
    for &shell in &shells {
        items.push(completions::item(shell)?);
    }
    let mut effects =
        if args.uninstall { files::uninstall(&items) } else { files::install(&items) }?;
    if let Some(repository) = repository
        && (args.merge_driver || (is_default && !is_server))
    {
        let app = super::App::open(global, console, settings::Role::Client)?;
        let boards = app.request(Source::Worktree)?.board_folders().unwrap_or_default();
        if boards.is_empty() && !args.uninstall {
            console.warn(
                "there is no board for the merge driver yet; install it again once there is one",
            );
        } else if !args.uninstall {
            console.hint(&format!(
                "the merge driver covers {}",
                list(boards.iter().map(|folder| format!("{folder}/")))
            ));
        }
        effects.extend(driver::set(&repository, &boards, !args.uninstall)?);
    }
    console.result(
        || Installed { files: &effects },
        |page| {
            if !console.is_quiet() {
                describe(page, &effects);
            }
        },
    )?;
    if shells.contains(&Shell::Zsh) && !args.uninstall {
        console.hint("zsh finds its completions once their folder is on `fpath`");
    }
    Ok(())
}

/// uv and npm keep the program in a folder of their own, where `man` does not look, and link to it.
fn folder_on_path(program_folder: &Path) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let link = std::env::split_paths(&path).find(|folder| folder.join("git-medic").is_file());
    link.filter(|folder| folder.is_absolute() && folder.join("git-medic").is_symlink())
        .unwrap_or_else(|| program_folder.to_owned())
}

/// A hook runs at the root and without our options, wherever this was started.
fn warn_of_idle_hook(console: &Console, global: &Global, is_server: bool) {
    let role = if is_server { settings::Role::Server } else { settings::Role::Client };
    let Ok(app) = super::App::open(global, console, role) else { return };
    let source = if is_server { Source::Revision("HEAD".into()) } else { Source::Worktree };
    // A new server has nothing to look at yet.
    if is_server && !app.repository.head().is_ok_and(|head| head.is_some()) {
        return;
    }
    let Ok(here) = app.request(source) else { return };
    match (Request { boards: Vec::new(), start: None, ..here.clone() }).board_folders() {
        Err(error) => {
            console.warn(&format!("the hook will guard nothing, or not all that is named: {error}"))
        }
        Ok(guarded) => {
            for folder in here
                .board_folders()
                .unwrap_or_default()
                .iter()
                .filter(|folder| !guarded.contains(folder))
            {
                let folder = shell_word(folder.as_str());
                console.warn(&format!("the hook will not guard {folder}; `git config --add medic.board {folder}`, and the same for each other board, names those that it does"));
            }
        }
    }
}

impl Install {
    pub fn is_for_agents(&self) -> bool {
        self.context_hook || self.agent_hook.is_some() || self.skill
    }
}

/// These files are the project's and not ours, so they are a proposal.
pub fn propose_for_agents(app: &super::App<'_>, args: &Install) -> Result<()> {
    let (&Install { context_hook, skill, .. }, root) = (args, app.repository.root()?);
    let agents =
        args.agent_hook.as_deref().map(|names| agents::chosen(root, names)).unwrap_or_default();
    if agents.iter().any(|agent| agent.name == "codex") {
        app.console.hint("Codex runs a new hook only once you have approved it, in `/hooks`");
    }
    let series = agents::series(root, &agents::Choice { context_hook, agents, skill })?;
    let nothing = if skill { "It is there already." } else { "The hook is there already." };
    super::companion::propose(app, series, &Default::default(), nothing)
}

fn describe(page: &mut Page, effects: &[Effect]) {
    if effects.is_empty() {
        page.line(Role::Plain, "Nothing was installed.");
    }
    let is_man_page =
        |effect: &Effect| effect.path.extension().is_some_and(|extension| extension == "1");
    for group in effects.chunk_by(|a, b| a.action == b.action && is_man_page(a) && is_man_page(b)) {
        let Effect { path, action } = &group[0];
        let verb = match action {
            Action::Installed => "Installed",
            Action::Removed => "Removed",
            Action::Edited => "Edited",
            Action::Unchanged => "Already there:",
            Action::Kept => "Kept someone else's",
        };
        page.line(
            Role::Plain,
            match path.parent().filter(|_| group.len() > 1) {
                Some(folder) => {
                    format!("{verb} {} in {}", count(group.len(), "man page"), folder.display())
                }
                None => format!("{verb} {}", path.display()),
            },
        );
    }
}
