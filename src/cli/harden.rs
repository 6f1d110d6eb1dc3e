//! `git medic harden`. Only the tally uses the network.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use clap::{Args, Subcommand, ValueEnum};
use serde::Serialize;

use super::args::{Action, Format};
use super::companion::{self, Judging};
use super::{App, Verdict, console};
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;
use crate::companions::harden::{
    self, Approval, Class, Form, Harness, Ledger, Recurrence, Standing, Tally,
};
use crate::git::{Git, load};
use crate::report::{Role, harden as text};

#[derive(Args)]
pub struct Harden {
    /// [default: on a terminal, ask about each candidate; otherwise list]
    #[command(subcommand)]
    command: Option<Command>,
    /// Read the output of `gh pr list --json number,mergedAt,comments` from FILE
    #[arg(long, global = true, value_name = "FILE")]
    from: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// List the candidates, each with its recommended form
    List,
    /// Show a class's pull requests, standing and form
    Why(Named),
    /// Propose a rule or a sketch for a class
    Approve(Approve),
    /// Hide a class in this clone until more pull requests have it
    Decline(Named),
    /// Print a nudge for a status line, from the last tally
    Status,
    /// List the promoted rules that are duplicates or match no file
    Audit(Judging),
}

#[derive(Args)]
struct Named {
    /// Such as rule/swallowed-error
    #[arg(value_parser = |text: &str| Class::try_from(text.to_owned()))]
    class: Class,
}

#[derive(Args)]
struct Approve {
    #[command(flatten)]
    named: Named,
    /// Use this form in place of the recommended one
    #[arg(long, value_enum)]
    form: Option<Form>,
    /// The wording [default: for a rule, ask the editor]
    #[arg(long)]
    text: Option<String>,
    /// The rule's paths [default: from the findings' area tags]
    #[arg(long, value_name = "GLOB")]
    path: Vec<String>,
    #[command(flatten)]
    action: Action,
}

#[derive(Serialize)]
struct Status {
    candidate_count: Option<usize>,
    tallied_at: Option<DateTime<Utc>>,
}

#[derive(Serialize)]
struct Declined<'a> {
    declined: &'a Class,
    ledger: RepoPath,
}

impl Harden {
    pub fn has_findings(&self) -> bool {
        matches!(self.command, Some(Command::Audit(_)))
    }
}

pub fn run(app: &App<'_>, args: &Harden) -> Result<Verdict> {
    app.settings.require_valid()?;
    let repository = &app.repository;
    let harness = Harness::read(repository.root()?);
    let tally = |keeps| harden::tally(app, &harness, args.from.as_deref(), keeps);
    match &args.command {
        None if stdin().is_terminal() && app.console.format == Format::Text => {
            walk(app, &harness, &tally(true)?)?
        }
        None | Some(Command::List) => {
            let tally = tally(true)?;
            app.console.result(|| &tally, |page| text::tally(page, &tally))?;
        }
        Some(Command::Why(Named { class })) => {
            let tally = tally(true)?;
            let one = tally.find(class)?;
            app.console.result(|| one, |page| text::recurrence(page, one))?;
        }
        Some(Command::Approve(args)) => {
            let tally = tally(!args.action.dry_run)?;
            let approval =
                approval(app, tally.find_open(&args.named.class)?, args.form, args.text.clone())?;
            propose(
                app,
                &harness,
                &[Approval { paths: args.path.clone(), ..approval }],
                &args.action,
            )?;
        }
        Some(Command::Decline(Named { class })) => decline(app, tally(true)?.find_open(class)?)?,
        Some(Command::Status) => {
            let kept = harden::kept_tally(app, &harness)?;
            let candidate_count = kept.as_ref().map(|(tally, _)| tally.candidate_count);
            let status = Status { candidate_count, tallied_at: kept.map(|(_, time)| time) };
            app.console
                .result(|| status, |page| text::nudge(page, candidate_count.unwrap_or_default()))?;
        }
        Some(Command::Audit(judging)) => {
            return judging.report(
                app,
                (harden::audit(&harness, &repository.git.visible_files()?), None),
                &(),
                |_| (),
            );
        }
    }
    Ok(Verdict::Pass)
}

fn approval<'a>(
    app: &App<'_>,
    recurrence: &'a Recurrence,
    form: Option<Form>,
    text: Option<String>,
) -> Result<Approval<'a>> {
    let mut approval = Approval {
        recurrence,
        form: form.unwrap_or(recurrence.judgement.form),
        text,
        paths: Vec::new(),
    };
    approval.require_fitting()?;
    if approval.form == Form::Rule
        && approval.text.is_none()
        && (stdin().is_terminal() || std::env::var_os("GIT_EDITOR").is_some())
    {
        approval.text = Some(edit(app, &recurrence.finding_class)?);
    }
    Ok(approval)
}

fn edit(app: &App<'_>, class: &Class) -> Result<String> {
    let prompt = format!(
        "<!-- Name the anti-pattern {class} and the right pattern, in the present tense. -->"
    );
    let file = tempfile::Builder::new()
        .suffix(".md")
        .tempfile()
        .context("cannot make a temporary file")?;
    std::fs::write(file.path(), format!("\n{prompt}\n")).cannot("write", file.path())?;
    let editor = app.repository.git.call(&["var", "GIT_EDITOR"]).text()?;
    let status =
        Git::ambient().shell(&format!("{editor} \"$@\"")).arg("sh").arg(file.path()).status();
    if !status.context("cannot run the editor")?.success() {
        return Err(Error::system(format!("the editor `{editor}` failed")));
    }
    Ok(load::read_document(file.path())?.source().replace(&prompt, ""))
}

fn propose(
    app: &App<'_>,
    harness: &Harness,
    approvals: &[Approval<'_>],
    action: &Action,
) -> Result<()> {
    app.settle(action.dry_run)?;
    let series = harden::series(app.repository.root()?, harness, approvals)?;
    companion::propose(app, series, action, "")
}

fn decline(
    app: &App<'_>,
    Recurrence { finding_class: class, distinct_pr_count, .. }: &Recurrence,
) -> Result<()> {
    let ledger =
        app.locked(|_| Ledger::decline(&app.repository, class, *distinct_pr_count, app.now))?;
    let standing = Standing::Declined { lapses_after: app.settings.harden.lapse_prs };
    app.console.result(
        || Declined { declined: class, ledger },
        |page| page.line(Role::Plain, format!("{class} {standing}.")),
    )
}

/// The approvals become one proposal at the end.
fn walk(app: &App<'_>, harness: &Harness, tally: &Tally) -> Result<()> {
    let mut approvals = Vec::new();
    'candidates: for candidate in &tally.candidates {
        let mut page = app.console.page();
        text::recurrence(&mut page, candidate);
        console::print(&page.into_string())?;
        loop {
            let form = match console::ask("[a]pprove, [d]ecline, de[f]er, [r]edirect, [q]uit: ")?
                .as_deref()
            {
                Some("a" | "approve") => None,
                Some("r" | "redirect") => match console::ask("To oracle, check, skill or rule: ")?
                    .map(|word| Form::from_str(&word, true))
                {
                    Some(Ok(form)) => Some(form),
                    _ => continue,
                },
                Some("d" | "decline") => break decline(app, candidate)?,
                Some("f" | "defer") => break,
                Some(_) => continue,
                None => break 'candidates,
            };
            // A slip must not cost the answers given so far.
            let tried = approval(app, candidate, form, None).and_then(|approval| {
                approvals.push(approval);
                harden::series(app.repository.root()?, harness, &approvals)
                    .inspect_err(|_| drop(approvals.pop()))
            });
            match tried {
                Ok(_) => break,
                Err(error) => app.console.error(&error),
            }
        }
    }
    if tally.candidates.is_empty() {
        return app.console.result(|| (), |page| text::tally(page, tally));
    }
    propose(app, harness, &approvals, &Action::default())
}
