//! Bare `git medic`: examine, then preview, propose or apply. Never applies unasked on a dirty tree.

use super::args::{Action, Examine};
use super::origin::Origin;
use super::{App, Verdict, apply};
use crate::board::gald3r;
use crate::error::{Error, Result};
use crate::finding::Safety;
use crate::report::findings::{self, Detail};
use crate::report::{Page, Role, json, markdown, series as text};
use crate::run::{Examination, Source};
use crate::series::{Series, Target};
use crate::transaction::{Dirt, Id, Manifest, Placement};

pub fn run(app: &App<'_>, args: &Examine) -> Result<Verdict> {
    app.settle(args.action.dry_run)?;
    let request = args.fixes.of(app.request(&args.selection, Source::Worktree)?)?;
    let (mut found, series) = request.plan()?;
    if args.blame {
        request.blame(&mut found.findings)?;
    }

    let may_apply =
        app.settings.auto_apply && !args.no_apply && !args.action.dry_run && request.level == 1;
    let applies = args.action.apply
        || (may_apply && Dirt::find(&app.repository, &series.roots, gald3r::is_report)?.is_empty());
    let delivery = Delivery::of(app, &series, &args.action, applies, &Origin::examine(&request))?;
    let after = delivery.run.as_ref().and_then(|_| apply::reexamine(app, &request));
    let reports = match args.report || (applies && !args.no_report_files) {
        true => apply::write_reports(app, &found, delivery.run.as_ref().zip(after.as_ref())),
        false => Vec::new(),
    };

    let remaining = after.as_ref().unwrap_or(&found);
    let body = || json::Report {
        remaining: applies.then(|| json::findings(&remaining.findings)),
        reports: &reports,
        ..delivery.json(json::Report::of(&found))
    };
    let report = || {
        markdown::report(&found, delivery.run.as_ref().zip(after.as_ref()), app.now)
            + &markdown::series(&series)
    };
    app.console.findings((remaining, &[]), report, body, |page| {
        let shown = if app.console.is_quiet() { remaining } else { &found };
        findings::examination(page, shown, app.console.detail);
        if !app.console.is_quiet() {
            delivery.text(
                page,
                if found.findings.is_empty() { "" } else { "Nothing here has a safe fix." },
            );
            apply::aftermath(page, after.as_ref(), &reports);
        }
    })?;
    hint_at_disputes(app, remaining);
    delivery.hint(app, &args.action);
    Ok(app.verdict(remaining, &args.selection))
}

pub fn hint_at_disputes(app: &App<'_>, examination: &Examination) {
    if examination.has_fix(Some("status-mismatch"), Safety::Review) {
        app.console.hint("where a finished row disagrees with its file, `git medic --prefer index` finishes the file");
        app.console.hint("and `git medic --prefer file` reopens the row");
    }
}

/// What became of a series: previewed, stored as a proposal, or applied.
pub struct Delivery<'a> {
    series: &'a Series,
    proposal: Option<Id>,
    pub run: Option<Manifest>,
    detail: Detail,
}

impl<'a> Delivery<'a> {
    pub fn of(
        app: &App<'_>,
        series: &'a Series,
        action: &Action,
        applies: bool,
        origin: &Origin,
    ) -> Result<Self> {
        let mut delivery = Self { series, proposal: None, run: None, detail: app.console.detail };
        if action.flags.verify.is_some() && !applies {
            return Err(Error::new("`--verify` runs only when a series is applied")
                .hint("add `--apply`, or pass it to `git medic apply`"));
        }
        if series.is_empty() || action.dry_run {
            return Ok(delivery);
        }
        if applies {
            app.mention_reviews(None);
        }
        app.locked(|session| {
            match applies {
                true => {
                    delivery.run =
                        Some(session.apply(series, None, app.apply_options(&action.flags))?)
                }
                false => {
                    delivery.proposal = Some(session.propose(
                        series,
                        gald3r::is_report,
                        &origin.stored(),
                        app.now,
                    )?);
                }
            }
            Ok(delivery)
        })
    }

    pub fn json<'r>(&'r self, report: json::Report<'r>) -> json::Report<'r> {
        json::Report {
            patches: json::patches(self.series),
            proposal: self.proposal.as_ref(),
            run: self.run.as_ref(),
            ..report
        }
    }

    pub fn text(&self, page: &mut Page, if_empty: &str) {
        if self.detail == Detail::Quiet || (self.series.is_empty() && if_empty.is_empty()) {
            return;
        }
        if self.series.is_empty() {
            return page.line(Role::Plain, if_empty);
        }
        let title = match (&self.proposal, &self.run) {
            (Some(id), _) => format!("Proposal {id}"),
            (_, Some(_)) => "Repair".into(),
            _ => "Dry run".into(),
        };
        text::patch_list(page, &title, self.series);
        text::diffs(page, self.series);
        self.run.iter().for_each(|run| text::applied(page, run));
    }

    /// The next command to type.
    pub fn hint(&self, app: &App<'_>, action: &Action) {
        if self.run.is_some() {
            app.console.hint("`git medic undo` takes it back");
        } else if self.proposal.is_some() {
            app.console.hint(&how_to_apply(
                app,
                self.series,
                "git medic apply",
                action.flags.no_commit,
            ));
        } else if !self.series.is_empty() {
            let advice = how_to_apply(app, self.series, "--apply", action.flags.no_commit);
            app.console.hint(&format!("nothing was stored; in place of `--dry-run`, {advice}"));
        }
    }
}

/// Names the flag that apply will need on this tree. Apply itself has the last word.
pub fn how_to_apply(app: &App<'_>, series: &Series, command: &str, no_commit: bool) -> String {
    if series.target == Target::Worktree {
        return format!("`{command}` writes these files, and stages and commits nothing");
    }
    if no_commit {
        return format!("`{command} --no-commit` changes the files without committing");
    }
    let placement = Placement::of(&app.repository, series).unwrap_or_default();
    if placement.committed.is_empty() {
        return format!(
            "`{command}` changes the files; git does not track them, so nothing is committed"
        );
    }
    let dirt = placement.dirt(&app.repository, series, gald3r::is_report).unwrap_or_default();
    if !dirt.inside.is_empty() {
        format!(
            "`{command} --no-commit` repairs the board, which has uncommitted changes, without committing"
        )
    } else if !dirt.outside.is_empty() {
        format!("`{command} --allow-dirty` commits this and leaves your other changes as they are")
    } else {
        format!("`{command}` commits this, and `git medic undo` takes it back")
    }
}
