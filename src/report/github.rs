//! Findings as GitHub Actions workflow commands. A board's text can never start one of its own.

use std::collections::BTreeMap;

use crate::base::words::{count, inert, list};
use crate::model::finding::{Finding, NotChecked, Severity};
use crate::model::{Columns, Location};

/// GitHub keeps this many annotations of each level for a step.
const KEPT: usize = 10;

/// `options` are those that a suggested command needs.
pub fn annotations(
    findings: &[Finding],
    uncovered: &[Finding],
    not_checked: &[NotChecked],
    options: &str,
) -> String {
    let level = |finding: &Finding| match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let counted = findings.iter().map(|finding| (level(finding), finding, ""));
    let uncovered =
        uncovered.iter().map(|finding| ("notice", finding, " (uncovered, and not counted)"));
    let (mut text, mut counts) = (String::new(), BTreeMap::<_, usize>::new());
    for (level, finding, remark) in counted.chain(uncovered) {
        let n = counts.entry(level).or_default();
        *n += 1;
        // The others are only in the log, which shows no properties.
        let place = if *n > KEPT { format!("{}: ", finding.fault.location) } else { String::new() };
        text += &annotation(level, finding, [&place, remark, options]);
    }
    for (level, n) in counts.into_iter().filter(|(_, n)| *n > KEPT) {
        text += &format!(
            "git medic: {}; GitHub annotates {KEPT}, and this log has all.\n",
            count(n, level)
        );
    }
    for (reason, rules) in super::findings::by_reason(not_checked) {
        text += &format!(
            "git medic: not checked, as {}: {}\n",
            inert(reason).replace("##[", "##\\["),
            list(rules)
        );
    }
    text
}

fn annotation(
    level: &str,
    Finding { rule, fault, .. }: &Finding,
    [opening, remark, options]: [&str; 3],
) -> String {
    // The record that has to move is the one that the change brought.
    let moves = |place: &&Location| {
        let path = place.path.as_ref();
        path.is_some_and(|path| fault.renumbered.iter().any(|one| path.is_within(&one.old_path)))
    };
    let mut places = [&fault.location].into_iter().chain(&fault.related);
    let Location { path, line, columns } = places.find(moves).unwrap_or(&fault.location);
    let repair = match fault.renumbered.is_empty() {
        true => String::new(),
        false => data(&format!(". `git medic{options} --fix {}` renumbers it.", rule.name)),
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
        data(&format!("{opening}{}", fault.message))
    )
}

fn data(text: &str) -> String {
    inert(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
