//! `git medic curate`: the survey, or the series for approved moves. Never moves what is only suggested.

use std::path::{Path, PathBuf};

use clap::Args;

use super::App;
use super::apply::{aftermath, written_or_warn};
use super::args::{Action, Selection};
use super::examine::Delivery;
use super::origin::Origin;
use crate::board::gald3r::Layout;
use crate::curate::{self, Approved, Curation, Survey};
use crate::error::{Error, Result};
use crate::path::RepoPath;
use crate::report::{Role, curation, json};
use crate::run::{Request, Source, reports};
use crate::series::Series;
use crate::transaction::Manifest;

const STAMP: &str = "%Y%m%d_%H%M%S";

#[derive(Args)]
pub struct Curate {
    /// Make the moves that this proposal lists under `moves`
    #[arg(long, value_name = "FILE")]
    proposal_json: Option<PathBuf>,
    /// Print the report and the proposal, and write neither
    #[arg(long)]
    no_report_files: bool,
    #[command(flatten)]
    action: Action,
}

pub fn run(app: &App<'_>, args: &Curate) -> Result<()> {
    let request = app.request(&Selection::default(), Source::Worktree)?;
    match &args.proposal_json {
        Some(file) => make_moves(app, &request, args, file),
        None if args.action.apply => {
            Err(Error::new("`curate --apply` needs `--proposal-json FILE`")
                .hint("`git medic curate` writes a proposal; fill in its `moves`"))
        }
        None => survey(app, &request, !args.no_report_files && !args.action.dry_run),
    }
}

fn survey(app: &App<'_>, request: &Request<'_>, writes: bool) -> Result<()> {
    app.settle(!writes)?;
    let (layout, survey) = request.with_project(|board| {
        Ok((
            Some(board.layout.clone()).filter(|_| writes && !board.is_marker_only()),
            Survey::of(board, app.now),
        ))
    })?;
    let (stamp, proposal) = (app.now.format(STAMP), json::pretty(&survey)?);
    let files = [
        (format!("{stamp}.md"), &curation::markdown(&survey)),
        (format!("proposal_{stamp}.json"), &proposal),
        ("latest.json".into(), &proposal),
    ];
    let written = layout.iter().flat_map(|layout| {
        files
            .iter()
            .map(|(name, text)| reports::write_curation(&app.repository, layout, name, text))
    });
    let reports = written.collect::<Result<Vec<_>>>()?;
    app.console.result(
        || json::Surveyed { survey: &survey, reports: &reports },
        |page| {
            if !app.console.is_quiet() {
                curation::text(page, &survey);
                page.gap();
                proposal
                    .lines()
                    .filter(|_| reports.is_empty())
                    .for_each(|line| page.line(Role::Plain, line));
                aftermath(page, None, &reports);
            }
        },
    )?;
    if !survey.suggested_moves.is_empty() {
        app.console.hint("copy what you approve into the proposal's `moves`; `git medic curate --proposal-json FILE` shows the diff");
    }
    Ok(())
}

fn make_moves(
    app: &App<'_>,
    request: &Request<'_>,
    Curate { action, no_report_files, .. }: &Curate,
    file: &Path,
) -> Result<()> {
    app.settle(action.dry_run)?;
    let approved = Approved::read(file)?;
    let (board, Curation { series, unpatched }) = request
        .with_project(|board| Ok((board.layout.folder.clone(), curate::plan(board, &approved)?)))?;
    require_tracked(app, &series)?;
    let source = file.display().to_string();
    let delivery = Delivery::of(
        app,
        &series,
        action,
        action.apply,
        &Origin::Curate { board: board.clone(), source: source.clone() },
    )?;
    let run = delivery.run.as_ref().filter(|_| !no_report_files);
    let reports = run.map(|run| write_manifest(app, &board, &source, run)).unwrap_or_default();
    let plan = json::Moves { moves: series.moves().collect(), unpatched: &unpatched };
    app.console.result(
        || json::Planned {
            plan: &plan,
            series: delivery.json(json::Report::default()).into(),
            reports: &reports,
        },
        |page| {
            delivery.text(page, "");
            aftermath(page, None, if app.console.is_quiet() { &[] } else { &reports });
        },
    )?;
    unpatched
        .iter()
        .for_each(|path| app.console.warn(&format!("{path} still names a file that moves")));
    delivery.hint(app, action);
    Ok(())
}

/// A move into an ignored folder would be committed as a deletion.
fn require_tracked(app: &App<'_>, series: &Series) -> Result<()> {
    let ends: Vec<_> = series.moves().flat_map(|step| [&step.from, &step.to]).collect();
    let ignored = app.repository.git.ignored(&ends)?;
    let mut hidden =
        series.moves().filter(|step| ignored.contains(&step.to) && !ignored.contains(&step.from));
    hidden.next().map_or(Ok(()), |step| Err(Error::new(format!("git ignores {}", step.to))))
}

pub fn write_manifest(
    app: &App<'_>,
    board: &RepoPath,
    source: &str,
    run: &Manifest,
) -> Vec<RepoPath> {
    let name = format!("manifest_{}.json", app.now.format(STAMP));
    let text = json::pretty(&json::CurationManifest::of(run, source));
    written_or_warn(
        app,
        text.and_then(|text| {
            reports::write_curation(&app.repository, &Layout::new(board.clone()), &name, &text)
        }),
    )
}
