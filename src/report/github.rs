//! Findings as GitHub Actions workflow commands. A board's text can never start one of its own.

use crate::base::words::{inert, list};
use crate::model::finding::{Finding, NotChecked, Severity};
use crate::model::{Columns, Location};

pub fn annotations(
    findings: &[Finding],
    uncovered: &[Finding],
    not_checked: &[NotChecked],
) -> String {
    let counted = findings.iter().map(|finding| {
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        annotation(level, finding, "")
    });
    let uncovered = uncovered
        .iter()
        .map(|finding| annotation("notice", finding, " (uncovered, and not counted)"));
    // In the log alone: a job may show only a few annotations.
    let skipped = super::findings::by_reason(not_checked).into_iter();
    let skipped = skipped.map(|(reason, rules)| {
        format!("::debug::{}\n", data(&format!("not checked, as {reason}: {}", list(rules))))
    });
    counted.chain(uncovered).chain(skipped).collect()
}

fn annotation(level: &str, Finding { rule, fault, .. }: &Finding, remark: &str) -> String {
    // The record that has to move is the one that the change brought.
    let moves = |place: &&Location| {
        let path = place.path.as_ref();
        path.is_some_and(|path| fault.renumbered.iter().any(|one| path.is_within(&one.old_path)))
    };
    let mut places = [&fault.location].into_iter().chain(&fault.related);
    let Location { path, line, columns } = places.find(moves).unwrap_or(&fault.location);
    let repair = match fault.renumbered.is_empty() {
        true => String::new(),
        false => format!(". `git medic --fix {}` renumbers it.", rule.name),
    };
    let mut place = String::new();
    if let Some(path) = path {
        place += &format!("file={},", property(path.as_str()));
    }
    if let Some(line) = line {
        place += &match columns {
            None => format!("line={line},"),
            // GitHub takes columns only within one line.
            Some(Columns { end_line, .. }) if end_line != line => {
                format!("line={line},endLine={end_line},")
            }
            Some(Columns { start, end, .. }) => format!("line={line},col={start},endColumn={end},"),
        };
    }
    format!(
        "::{level} {place}title={}::{}{repair}{remark}\n",
        property(&format!("git medic ({})", rule.name)),
        data(&fault.message)
    )
}

fn data(text: &str) -> String {
    inert(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
