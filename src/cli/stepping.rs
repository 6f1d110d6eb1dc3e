//! `git medic -i`: asks about each fix in turn.

use std::io::{self, IsTerminal};

use super::args::Format;
use super::{App, console};
use crate::base::error::{Error, Result};
use crate::engine::Request;
use crate::engine::accepted::Amendment;
use crate::model::finding::Finding;
use crate::report::findings::{self, Detail};
use crate::report::{Role, series};

const QUESTION: &str =
    "[t]ake, [s]kip, [a]ccept, take the [r]est of this rule, [d]rop that rest, [q]uit: ";

enum Answer {
    Take,
    Skip,
    /// With the reason.
    Accept(String),
    /// Whether to take this fix and the rule's later ones.
    Rest(bool),
}

/// The request with the fixes that were taken, and the findings to accept. Quitting keeps the answers so far.
pub fn choose<'a>(app: &App<'_>, request: &Request<'a>) -> Result<(Request<'a>, Amendment)> {
    if !io::stdin().is_terminal() || app.console.format != Format::Text {
        return Err(Error::usage("`-i` needs a terminal and text output")
            .hint("`--fix HANDLE` and `git medic accept HANDLE` choose without one"));
    }
    let examination = request.check()?;
    let offers =
        Vec::from_iter(examination.findings.iter().filter(|one| one.fault.offered_fix().is_some()));
    let (mut taken, mut amendment, mut rest) = (Vec::new(), Amendment::default(), None);
    for (&finding, n) in offers.iter().zip(1..) {
        let answer = match rest {
            Some((rule, takes)) if rule == finding.rule.name => Answer::Rest(takes),
            _ => {
                show(app, request, finding, &format!("({n}/{})", offers.len()))?;
                let Some(answer) = ask()? else { break };
                answer
            }
        };
        match answer {
            Answer::Take => taken.push(finding),
            Answer::Skip => {}
            Answer::Accept(reason) => amendment.reasons.extend([(finding.fingerprint(), reason)]),
            Answer::Rest(takes) => {
                rest = Some((finding.rule.name, takes));
                taken.extend(takes.then_some(finding));
            }
        }
    }
    Ok((request.picking(&taken), amendment))
}

/// The finding as its fix leaves it, with all that the fix brings along.
fn show(app: &App<'_>, request: &Request<'_>, finding: &Finding, position: &str) -> Result<()> {
    let (mut found, planned) = request.picking(&[finding]).plan()?;
    found.findings.retain(|one| one.fingerprint() == finding.fingerprint());
    let mut page = app.console.page();
    page.end();
    page.line(Role::Caution, position);
    findings::groups(&mut page, &found.findings, Detail::Everything);
    series::leftovers(&mut page, &planned);
    page.gap();
    planned.patches.iter().for_each(|patch| series::diff(&mut page, patch));
    console::print(&page.into_string())
}

fn ask() -> Result<Option<Answer>> {
    while let Some(word) = console::ask(QUESTION)? {
        return Ok(Some(match &*word {
            "t" | "take" | "y" | "yes" => Answer::Take,
            "s" | "skip" | "n" | "no" => Answer::Skip,
            "r" => Answer::Rest(true),
            "d" => Answer::Rest(false),
            "a" | "accept" => match console::ask_for_text("Why may it stay? ")? {
                Some(reason) if reason.is_empty() => continue,
                Some(reason) => Answer::Accept(reason),
                None => break,
            },
            _ => continue,
        }));
    }
    Ok(None)
}
