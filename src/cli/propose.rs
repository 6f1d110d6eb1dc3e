//! `git medic propose`: the series as a branch, a pull request or patch files.
//!
//! With nothing to fix it publishes nothing, and it never touches the checkout.

use std::path::PathBuf;

use clap::Args;

use super::App;
use super::args::{Fixes, Selection};
use super::origin::Origin;
use crate::board::gald3r;
use crate::error::{Error, Result};
use crate::git::Git;
use crate::publish::{self, Branch, MAX_BODY_BYTES, Movement, PullRequest};
use crate::report::{Role, json, markdown, series as text};
use crate::run::{Request, Source};
use crate::series::Series;
use crate::transaction::{Checks, Export, Proposal, Proposals, Review};
use crate::words::count;

#[derive(Args)]
pub struct Propose {
    /// Publish this stored proposal, as reviewed [default: examine the board afresh]
    #[arg(conflicts_with_all = ["only", "skip", "fix", "prefer"])]
    id: Option<String>,
    /// The branch [default: medic/ and the current branch's name]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Push the branch there, with a lease
    #[arg(long, value_name = "REMOTE")]
    push: Option<String>,
    /// Open or update a pull request through gh; pushes to origin unless --push says otherwise
    #[arg(long)]
    pr: bool,
    /// The pull request's base [default: the current branch]
    #[arg(long, value_name = "BRANCH", requires = "pr")]
    base: Option<String>,
    /// Also write files for git am to this folder
    #[arg(long, value_name = "DIR")]
    patches: Option<PathBuf>,
    /// Publish only if this shell command passes on the repaired tree
    #[arg(long, value_name = "CMD")]
    verify: Option<String>,
    /// Skip the pre-commit and commit-msg hooks
    #[arg(long)]
    no_verify: bool,
    #[command(flatten)]
    fixes: Fixes,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(app: &App<'_>, args: &Propose) -> Result<()> {
    let repository = &app.repository;
    app.settle(false)?;
    let request = args.fixes.of(app.request(&args.selection, Source::Worktree)?)?;
    let Some(proposal) = proposal(app, args, &request)? else {
        return app.console.result(json::Published::default, |page| {
            page.line(Role::Plain, "Nothing to fix, so nothing was published.")
        });
    };
    let (series, review) = Review::outcome(repository, &proposal)?;
    let reviewed = review.filter(Review::is_amended).map(|_| &proposal.id);
    app.mention_reviews(Some(&proposal.id));

    let remote = args.push.as_deref().or(args.pr.then_some("origin"));
    let branch = Branch::claim(repository, args.branch.as_deref(), remote, reviewed)?;
    if let Some((remote, unpushed @ 1..)) = remote.zip(branch.unpushed_commits()?) {
        app.console.warn(&format!(
            "the branch also carries {} of yours that {remote} does not have",
            count(unpushed, "commit")
        ));
    }
    let checks = Checks { run_hooks: !args.no_verify, verify: args.verify.as_deref() };
    let export = Export {
        proposal: &proposal,
        series: &series,
        checks,
        is_sealed: true,
        is_report: gald3r::is_report,
    };
    let range = branch.reuse(app.locked(|session| session.export(&export))?)?;
    let files = args
        .patches
        .as_deref()
        .map_or(Ok(Vec::new()), |folder| publish::write_patches(repository, range, folder))?;
    let local = branch.move_to(range.tip)?;
    let pushed = branch.push(range.tip)?;
    let pull_request =
        args.pr.then(|| pull_request(app, args, request, &branch, &series)).transpose()?;

    let published = json::Published {
        proposal: Some(&proposal.id),
        patches: json::patches(&series),
        branch: Some(json::Moved { name: &branch.name, action: local }),
        commit: Some(range.tip.to_string()),
        remote: remote.zip(pushed).map(|(name, action)| json::Moved { name, action }),
        pull_request: pull_request
            .as_ref()
            .map(|(action, url)| json::PullRequest { url, action: *action }),
        files: &files,
    };
    app.console.result(
        || &published,
        |page| {
            if !app.console.is_quiet() {
                text::patch_list(page, &format!("Proposal {}", proposal.id), &series);
                text::published(page, &published);
            }
        },
    )?;
    if remote.is_none() && files.is_empty() {
        app.console.hint(&format!(
            "`git merge {}` takes it; `--push REMOTE` and `--pr` publish it",
            branch.name
        ));
    }
    Ok(())
}

fn proposal(app: &App<'_>, args: &Propose, request: &Request<'_>) -> Result<Option<Proposal>> {
    let id = match &args.id {
        Some(id) => id.clone(),
        None => {
            let (_, series) = request.plan()?;
            if series.is_empty() {
                return Ok(None);
            }
            let latest = Proposals::load(&app.repository)?.open(None).ok();
            let is_pending = |other: &Proposal| {
                !matches!(Origin::of(other), Origin::Examine { .. })
                    && !Proposal::is_stale(&app.repository, &other.series)
            };
            if let Some(Proposal { id, .. }) = latest.filter(is_pending) {
                app.console.warn(&format!("this publishes the board's repair, and not proposal {id}; `git medic apply {id}` still takes that"));
            }
            app.locked(|session| {
                session.propose(
                    &series,
                    gald3r::is_report,
                    &Origin::examine(request).stored(),
                    app.now,
                )
            })?
            .to_string()
        }
    };
    Proposals::load(&app.repository)?.open(Some(&id)).map(Some)
}

fn pull_request(
    app: &App<'_>,
    args: &Propose,
    request: Request<'_>,
    branch: &Branch<'_>,
    series: &Series,
) -> Result<(Movement, String)> {
    // The commit, not the worktree: nothing from ignored files or the home folder belongs in a PR.
    let found = Request { source: Source::Revision("HEAD".into()), ..request }.plan();
    // The proposal may be the one that creates the board.
    let report =
        found.map(|(found, _)| markdown::report(&found, None, app.now)).unwrap_or_default();
    let base = args
        .base
        .clone()
        .map_or_else(|| app.repository.branch(), |base| Ok::<_, Error>(Some(base)))?;
    let pull_request = PullRequest {
        head: &branch.name,
        base: base.as_deref(),
        title: &format!("Repair the task board ({})", text::size(series)),
        body: &markdown::cut(&(report + &markdown::series(series)), MAX_BODY_BYTES),
    };
    pull_request.open_or_update(&Git::isolated(app.repository.root()?))
}
