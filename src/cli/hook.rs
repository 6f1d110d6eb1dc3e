//! `git medic hook`: the gate, as git calls it. A failure to check is never a pass.

use clap::{Args, ValueEnum};

use super::args::{Format, Selection};
use super::{App, Verdict, console};
use crate::base::error::{Context, Error, Result};
use crate::engine::Source;
use crate::engine::gate::{Gate, Known, Update};
use crate::engine::settings::Role;
use crate::git::Hooks;
use crate::report::{self, json};

#[derive(Args)]
pub struct Hook {
    /// The hook to run as
    #[arg(value_enum)]
    pub name: HookName,
    /// What git passes to the hook, or the name of an agent's event
    pub(super) arguments: Vec<String>,
    #[command(flatten)]
    pub(super) selection: Selection,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]

pub enum HookName {
    PreCommit,
    PreMergeCommit,
    PrePush,
    PreReceive,
    /// A coding agent's: at its start, after a write, and before it stops. The exit status is always 0
    Agent,
}

impl HookName {
    pub fn role(self) -> Role {
        if self == Self::PreReceive { Role::Server } else { Role::Client }
    }
}

pub fn run(app: &App<'_>, args: &Hook) -> Result<Verdict> {
    let mut request = app.request_for(&args.selection, Source::Index)?;
    request.level = app.level(&args.selection).unwrap_or(2);
    let gate = Gate::new(request, app.threshold(&args.selection))?;
    let push = |updates: &[Update], known| {
        for pattern in gate.idle_patterns(updates, known)? {
            app.console.warn(&format!("medic.refs has `{pattern}`, which matches no ref"));
        }
        gate.push(updates, known)
    };
    let rulings = match args.name {
        HookName::Agent => Vec::new(),
        HookName::PreCommit if Hooks::is_undoing() => Vec::new(),
        HookName::PreCommit | HookName::PreMergeCommit => match framework_range() {
            Some((from, to)) => vec![gate.range(&from, &to)?],
            None => gate.commit()?.into_iter().collect(),
        },
        HookName::PreReceive => match read_updates()? {
            updates if updates.is_empty() => {
                return Err(Error::usage("the hook was given no ref updates").hint(
                    "another hook may have read them; each needs its own copy of the input",
                ));
            }
            updates => push(&updates, Known::OwnRefs)?,
        },
        HookName::PrePush => {
            let remote = args.arguments.first().map_or("", String::as_str);
            push(
                &framework_update(app)?.map_or_else(read_updates, |update| Ok(vec![update]))?,
                Known::Remote(remote),
            )?
        }
    };
    if let Some(ruling) = rulings.first() {
        app.warn_of_inapplicable(&ruling.comparison.examination);
    }
    if app.console.format == Format::Json {
        app.console.result(|| json::rulings(&rulings), |_| ())?;
    } else if !rulings.is_empty() {
        let mut page = app.console.page();
        report::gate::rulings(&mut page, &rulings);
        console::print(&page.into_string())?;
    }
    Ok(if rulings.iter().any(|ruling| ruling.blocks) { Verdict::Findings } else { Verdict::Pass })
}

fn read_updates() -> Result<Vec<Update>> {
    let mut input = Vec::new();
    std::io::Read::read_to_end(&mut std::io::stdin(), &mut input)
        .context("cannot read the ref updates")?;
    String::from_utf8_lossy(&input)
        .lines()
        .filter(|line| !line.is_empty())
        .map(Update::parse)
        .collect()
}

/// The pre-commit framework reads the hook's input itself, and passes on one ref in variables.
fn framework_update(app: &App<'_>) -> Result<Option<Update>> {
    let variable = |name| std::env::var(format!("PRE_COMMIT_{name}")).ok();
    let Some((name, local)) =
        variable("REMOTE_BRANCH").zip(variable("TO_REF").or(variable("LOCAL_BRANCH")))
    else {
        return Ok(None);
    };
    let old = variable("FROM_REF").map_or(Ok(None), |revision| app.repository.commit(&revision))?;
    Ok(Some(Update { name, old, new: app.repository.commit(&local)? }))
}

/// `pre-commit run --from-ref A --to-ref B` stages nothing, and passes on its range in variables.
fn framework_range() -> Option<(String, String)> {
    // A hook that our own apply runs may have inherited them.
    let is_ours = std::env::var_os(Hooks::MARK).is_some();
    let variable = |name| std::env::var(format!("PRE_COMMIT_{name}")).ok();
    if is_ours { None } else { variable("FROM_REF").zip(variable("TO_REF")) }
}
