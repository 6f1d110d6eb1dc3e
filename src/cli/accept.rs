//! `git medic accept`.

use std::collections::HashSet;

use clap::{ArgGroup, Args};
use serde::Serialize;

use super::App;
use super::args::{Action, parse_selector};
use crate::base::error::{Error, Result};
use crate::engine::accepted::Amendment;
use crate::engine::picking::Selector;
use crate::engine::{Request, Source};
use crate::report::findings::{self, Detail};
use crate::report::{Role, json};
use crate::series::Series;

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true).multiple(true).args(["findings", "all", "prune", "list", "withdraw"])))]
pub struct Accept {
    /// A finding's handle, or a rule for all that it finds now
    #[arg(value_name = "HANDLE|RULE", value_parser = parse_selector, requires = "reason")]
    findings: Vec<Selector>,
    /// Every finding that there is now, as a baseline
    #[arg(long, conflicts_with = "findings", requires = "reason")]
    all: bool,
    /// Why they may stay
    #[arg(short = 'm', long, value_name = "TEXT")]
    reason: Option<String>,
    /// Forget the accepted findings that are gone
    #[arg(long)]
    prune: bool,
    /// Report these accepted findings again
    #[arg(long, value_name = "HANDLE|RULE", value_delimiter = ',', value_parser = parse_selector)]
    withdraw: Vec<Selector>,
    /// Only show the accepted findings, with their reasons
    #[arg(long, conflicts_with_all = ["findings", "all", "prune", "withdraw", "apply"])]
    list: bool,
    /// How deep to examine, from 1 to 4 [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=4))]
    level: Option<u8>,
    #[command(flatten)]
    action: Action,
}

#[derive(Serialize)]
struct Listing<'a> {
    accepted: Vec<json::Accepted<'a>>,
}

pub fn run(app: &App<'_>, args: &Accept) -> Result<()> {
    app.settle(args.list || args.action.dry_run)?;
    let request = app.request(Source::Worktree)?;
    let request = Request { level: args.level.unwrap_or(request.level), ..request };
    let examination = request.check()?;
    if args.list {
        // Without a change this only refuses a damaged file, which must not look empty.
        request.amend_accepted(&Amendment::default(), &mut Series::default())?;
        return app.console.result(
            || Listing { accepted: json::accepted(&examination) },
            |page| match &examination.accepted[..] {
                [] => page.line(Role::Plain, "No finding is accepted."),
                accepted => findings::accepted(page, accepted),
            },
        );
    }
    let mut chosen = Vec::from_iter(examination.findings.iter().filter(|_| args.all));
    for selector in &args.findings {
        chosen.extend(examination.selected(selector)?);
    }
    let reason = args.reason.as_deref().unwrap_or_default().trim();
    if reason.is_empty() && !chosen.is_empty() {
        return Err(Error::usage("the reason is empty"));
    }
    let reasons = chosen.iter().map(|finding| (finding.fingerprint(), reason.to_owned())).collect();
    let mut withdrawn = HashSet::new();
    for selector in &args.withdraw {
        let known = Vec::from_iter(
            examination.accepted.iter().filter(|one| selector.matches(&one.finding)),
        );
        if known.is_empty() {
            return Err(Error::usage("no such finding is accepted")
                .hint("`git medic accept --list` shows those that are"));
        }
        withdrawn.extend(known.iter().map(|one| one.entry));
    }
    let amendment = Amendment { reasons, withdrawn, prunes: args.prune };
    let mut series = Series::default();
    request.amend_accepted(&amendment, &mut series)?;
    let delivery = app.deliver(series, args.action.chosen())?;
    let mut chosen = examination.findings;
    chosen.retain(|finding| amendment.reasons.contains_key(&finding.fingerprint()));
    chosen.iter_mut().for_each(|finding| finding.fault.remedy = Default::default());
    app.console.result(
        || json::Report {
            findings: json::findings(&chosen),
            ..json::Report::default().with(&delivery)
        },
        |page| {
            if !app.console.is_quiet() {
                findings::groups(page, &chosen, app.console.detail);
            }
            // The findings above say more than their digests.
            page.shows_diffs &= chosen.len() <= 5 || app.console.detail == Detail::Everything;
            let nothing = if args.prune {
                "No accepted finding is known to be gone."
            } else {
                "There is no such finding, or it is accepted already; `--list` shows those."
            };
            app.show_delivery(page, &delivery, nothing);
        },
    )?;
    app.hint_next(&delivery, &args.action);
    Ok(())
}
