//! `git medic curate`: the survey, or the series for approved moves.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use clap::Args;
use serde::Serialize;

use super::survey_text;
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::cli::App;
use crate::cli::args::Action;
use crate::engine::{FollowUp, Origin, OwnOrigin, STAMP, Source, Workspace};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::curate::{self, Approved, Curation, Survey};
use crate::git::load;
use crate::model::edit::Move;
use crate::report::{Role, json};
use crate::transaction::Manifest;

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

#[derive(Serialize)]
struct Surveyed<'a> {
    #[serde(flatten)]
    survey: &'a Survey,
    reports: &'a [RepoPath],
}

#[derive(Serialize)]
struct Moves<'a> {
    moves: Vec<&'a Move>,
    unpatched: &'a [RepoPath],
}

#[derive(Serialize)]
struct CurationManifest<'a> {
    #[serde(rename = "schemaVersion")]
    schema_version: u32,
    applied: DateTime<Utc>,
    source_proposal: &'a str,
    moves: &'a [Move],
    /// The run's ref, which holds each file as it was.
    backup_directory: String,
    patched_files: Vec<&'a RepoPath>,
}

impl<'a> CurationManifest<'a> {
    fn of(run: &'a Manifest, source_proposal: &'a str) -> Self {
        let is_only_moved = |path: &RepoPath, after| {
            let source = run.moves.iter().find(|step| step.to == *path).map(|step| &step.from);
            run.files.iter().any(|file| Some(&file.path) == source && &file.before == after)
        };
        let patched = run
            .files
            .iter()
            .filter(|file| file.after.is_some() && !is_only_moved(&file.path, &file.after));
        Self {
            schema_version: 1,
            applied: run.time,
            source_proposal,
            moves: &run.moves,
            backup_directory: run.ref_name(),
            patched_files: patched.map(|file| &file.path).collect(),
        }
    }
}

pub const FOLLOW_UP: FollowUp = FollowUp {
    command: "curate",
    replan: Some(|request, proposal| {
        request.with_own_board(|board| {
            Ok(curate::plan(board, &Approved::of(proposal.series.moves()))?.series)
        })
    }),
    hint: "run the same curation again",
    finish: write_manifest,
};

pub fn run(app: &App<'_>, args: &Curate) -> Result<()> {
    match &args.proposal_json {
        Some(file) => make_moves(app, args, file),
        None if args.action.apply => {
            Err(Error::usage("`curate --apply` needs `--proposal-json FILE`")
                .hint("`git medic curate` writes a proposal; fill in its `moves`"))
        }
        None => survey(app, !args.no_report_files && !args.action.dry_run),
    }
}

fn survey(app: &App<'_>, writes: bool) -> Result<()> {
    let request = app.request(Source::Worktree)?;
    app.settle(!writes)?;
    let (folder, is_marker_only, survey) = request.with_own_board(|board: &Board| {
        Ok((board.layout.folder.clone(), board.is_marker_only(), Survey::of(board, app.now)))
    })?;
    let (proposal, stamp, mut reports) =
        (json::pretty(&survey)?, app.now.format(STAMP), Vec::new());
    if writes && !is_marker_only {
        reports.push(write(app, &folder, &format!("{stamp}.md"), &survey_text::markdown(&survey))?);
        reports.push(write(app, &folder, &format!("proposal_{stamp}.json"), &proposal)?);
        reports.push(write(app, &folder, "latest.json", &proposal)?);
    }
    app.console.result(
        || Surveyed { survey: &survey, reports: &reports },
        |page| {
            if app.console.is_quiet() {
                return;
            }
            survey_text::text(page, &survey);
            page.gap();
            if reports.is_empty() {
                proposal.lines().for_each(|line| page.line(Role::Plain, line));
            }
            app.show_aftermath(page, None, &reports);
        },
    )?;
    if !survey.suggested_moves.is_empty() {
        app.console.hint("copy what you approve into the proposal's `moves`; `git medic curate --proposal-json FILE` shows the diff");
    }
    Ok(())
}

fn make_moves(app: &App<'_>, args: &Curate, file: &Path) -> Result<()> {
    let request = app.request(Source::Worktree)?;
    app.settle(args.action.dry_run)?;
    let source = file.display().to_string();
    let approved = Approved::parse(load::read_document(file)?.source(), &source)?;
    let (board, Curation { series, unpatched }) = request.with_own_board(|board: &Board| {
        Ok((board.layout.folder.clone(), curate::plan(board, &approved)?))
    })?;
    // A move into an ignored folder would be committed as a deletion.
    let ignored = app
        .repository
        .git
        .ignored(&Vec::from_iter(series.moves().flat_map(|step| [&step.from, &step.to])))?;
    if let Some(step) =
        series.moves().find(|step| ignored.contains(&step.to) && !ignored.contains(&step.from))
    {
        return Err(Error::refused(format!("git ignores {}", step.to)));
    }
    let origin = OwnOrigin { source, ..FOLLOW_UP.origin(&board) };
    let delivery = app.deliver_from(&Origin::Own(origin.clone()), series, args.action.chosen())?;
    let written =
        delivery.run.as_ref().map(|run| write_manifest(app, &origin, run, !args.no_report_files));
    let reports = written.unwrap_or_default();
    let plan = Moves { moves: delivery.series.moves().collect(), unpatched: &unpatched };
    app.console.result(
        || json::Planned { plan: &plan, series: json::Delivered::of(&delivery), reports: &reports },
        |page| {
            app.show_delivery(page, &delivery, "");
            app.show_aftermath(page, None, &reports);
        },
    )?;
    for path in &unpatched {
        app.console.warn(&format!("{path} still names a file that moves"));
    }
    app.hint_next(&delivery, &args.action);
    Ok(())
}

fn write_manifest(
    workspace: &Workspace<'_>,
    origin: &OwnOrigin,
    run: &Manifest,
    is_wanted: bool,
) -> Vec<RepoPath> {
    if !is_wanted {
        return Vec::new();
    }
    let name = format!("manifest_{}.json", workspace.now.format(STAMP));
    let text = json::pretty(&CurationManifest::of(run, &origin.source));
    Vec::from_iter(
        workspace.or_warn(text.and_then(|text| write(workspace, &origin.board, &name, &text))),
    )
}

fn write(workspace: &Workspace<'_>, board: &RepoPath, name: &str, text: &str) -> Result<RepoPath> {
    workspace.write_report(
        board,
        &format!("reports/medic_curate_{name}"),
        "reports/medic_curate_*",
        text,
    )
}
