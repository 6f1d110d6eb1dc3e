//! Bare `git medic`: examine, then preview, propose or apply.

use std::collections::BTreeSet;

use super::args::Examine;
use super::{App, Verdict};
use crate::base::error::Result;
use crate::engine::{Examination, Repair, RepairOptions, Source};
use crate::report::{findings, json, markdown};

pub fn run(app: &App<'_>, args: &Examine) -> Result<Verdict> {
    let mut request = args.fixes.of(app.request_for(&args.selection, Source::Worktree)?)?;
    super::questions::settle(app, &mut request)?;
    let options = RepairOptions {
        action: args.action.chosen(),
        no_apply: args.no_apply,
        blame: args.blame,
        reports: (args.report || args.no_report_files).then_some(args.report),
    };
    let repair = app.repair(&request, &options)?;
    let (Repair { found, delivery, after, reports, .. }, remaining) = (&repair, repair.remaining());

    let body = || json::Report {
        remaining: repair.applies.then(|| json::findings(&remaining.findings)),
        reports,
        ..json::Report::of(found).with(delivery)
    };
    let report = || {
        markdown::report(found, delivery.run.as_ref().zip(after.as_ref()), app.now)
            + &markdown::series(&delivery.series)
    };
    app.console.findings((remaining, &[]), report, body, |page| {
        let shown = if app.console.is_quiet() { remaining } else { found };
        findings::examination(page, shown, app.console.detail);
        app.show_delivery(page, delivery, "");
        app.show_aftermath(page, Some(remaining), reports);
    })?;
    advise(app, remaining);
    app.hint_next(delivery, &args.action);
    Ok(app.verdict(remaining, &args.selection))
}

/// What any examination has to say beside its findings.
pub fn advise(app: &App<'_>, examination: &Examination) {
    app.warn_of_inapplicable(examination);
    let hints: BTreeSet<_> =
        examination.findings.iter().filter_map(|finding| finding.fault.hint).collect();
    hints.into_iter().for_each(|hint| app.console.hint(hint));
}
