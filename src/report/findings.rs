//! An examination as text: header, findings by rule, and what was not checked.
//!
//! A long group is shortened to a list of all its ids.

use std::collections::HashSet;

use super::page::WIDTH;
use super::verdict::{graded, penalties};
use super::{Page, Role};
use crate::base::path::RepoPath;
use crate::base::words::{count, list};
use crate::engine::{Examination, Standing};
use crate::formats::{BoardSummary, Score, Section};
use crate::model::finding::{Fault, Finding, NotChecked, Remedy, Severity};

/// A group up to this long is shown in full.
const FULL_GROUP_OF_ERRORS: usize = 25;
const FULL_GROUP_OF_WARNINGS: usize = 10;
const FULL_GROUP_OF_NOTES: usize = 5;
/// How many of a longer group are still shown in full.
const SAMPLES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Errors and warnings alone.
    Quiet,
    Normal,
    Everything,
}

pub fn examination(page: &mut Page, examination: &Examination, detail: Detail) {
    if detail == Detail::Quiet {
        let serious =
            examination.findings.partition_point(|finding| finding.severity > Severity::Note);
        return groups(page, &examination.findings[..serious], detail);
    }
    for board in &examination.boards {
        header(page, board, examination.level);
    }
    groups(page, &examination.findings, detail);
    not_checked(page, examination, detail);
    let of_peers = examination.findings.iter().filter(|finding| finding.rule.level == 4);
    let messages: Vec<_> = of_peers.flat_map(|finding| &finding.fault.advice).collect();
    if !messages.is_empty() {
        page.gap();
        page.line(Role::Strong, "Suggested messages, which git medic never sends:");
        messages.iter().for_each(|message| page.line(Role::Plain, format!("  {message}")));
    }
    for (board, standing) in examination.standings() {
        board.sections.iter().for_each(|one| section(page, one, standing));
    }
    // A board's examination ends with its verdict instead.
    if examination.verdict.is_none() {
        page.gap();
        page.line(Role::Strong, format!("Found {}.", tally(examination)));
    }
}

/// `1 error, 2 warnings`, or `nothing wrong`.
pub fn tally(examination: &Examination) -> String {
    let counts =
        Severity::HEAVIEST_FIRST.map(|severity| (examination.count(severity), severity.name()));
    let text = list(counts.into_iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(n, noun)));
    if text.is_empty() { "nothing wrong".into() } else { text }
}

fn header(page: &mut Page, board: &BoardSummary, level: u8) {
    page.put(Role::Strong, format!("git medic: level {level}, mode {}", board.mode.name()));
    page.line(Role::Plain, format!(", {}", title(board)));
    page.wrapped(Role::Faint, "", "", &board.facts.join("; "));
}

pub fn title(board: &BoardSummary) -> String {
    match list(board.project.iter().chain(&board.release)) {
        about if about.is_empty() => format!("{}/", board.id.folder),
        about => format!("{}/ ({about})", board.id.folder),
    }
}

pub fn by_rule(findings: &[Finding]) -> impl Iterator<Item = &[Finding]> {
    findings.chunk_by(|a, b| (a.rule.name, a.severity) == (b.rule.name, b.severity))
}

pub fn groups(page: &mut Page, findings: &[Finding], detail: Detail) {
    for findings in by_rule(findings) {
        group(page, findings, detail);
        for remark in remedies(findings) {
            page.wrapped(Role::Faint, "  = ", "    ", &remark);
        }
    }
}

/// One rule's findings, of which there is at least one.
pub fn group(page: &mut Page, group: &[Finding], detail: Detail) {
    let Finding { rule, severity, .. } = &group[0];
    let repeats = if group.len() > 1 { format!(" ({})", group.len()) } else { String::new() };
    page.gap();
    page.put((*severity).into(), format!("{}[{}]", severity.name(), rule.name));
    page.line(Role::Strong, format!(": {}{repeats}", rule.summary));

    let limit = match severity {
        Severity::Error => FULL_GROUP_OF_ERRORS,
        Severity::Warning => FULL_GROUP_OF_WARNINGS,
        Severity::Note => FULL_GROUP_OF_NOTES,
    };
    let shown =
        if group.len() <= limit || detail == Detail::Everything { group.len() } else { SAMPLES };
    let (full, rest) = group.split_at(shown);
    full.iter().for_each(|one| finding(page, one));
    if !rest.is_empty() {
        page.wrapped(
            Role::Plain,
            "  ",
            "    ",
            &format!("and {} more: {}", rest.len(), names(rest)),
        );
    }
}

fn finding(page: &mut Page, Finding { fault, severity, .. }: &Finding) {
    let place = fault.location.to_string();
    if place.is_empty() {
        page.wrapped(Role::Plain, "  ", "    ", &fault.message);
    } else if place.chars().count() + fault.message.chars().count() + 4 <= WIDTH {
        page.put(Role::Faint, format!("  {place}: ")).line(Role::Plain, &fault.message);
    } else {
        page.line(Role::Faint, format!("  {place}:"));
        page.wrapped(Role::Plain, "    ", "    ", &fault.message);
    }
    if *severity != Severity::Error {
        return;
    }
    let others: Vec<_> =
        fault.related.iter().filter(|other| other.path != fault.location.path).collect();
    let explains =
        |(_, line): &&(usize, String)| others.is_empty() && line.contains(char::is_alphanumeric);
    if let Some((number, line)) = fault.excerpt.as_ref().filter(explains) {
        page.line(Role::Faint, cut(&format!("    {number} | {line}")));
    }
    if others.len() > FULL_GROUP_OF_NOTES && !fault.involved.is_empty() {
        page.wrapped(Role::Faint, "    ", "    ", &list(&fault.involved));
    } else {
        others.iter().for_each(|other| page.line(Role::Faint, format!("    also at {other}")));
    }
    for line in &fault.advice {
        // A command has to stay whole.
        if line.starts_with("  git ") {
            page.line(Role::Faint, format!("    {line}"));
        } else {
            page.wrapped(Role::Faint, "    ", "      ", line);
        }
    }
}

fn cut(line: &str) -> String {
    match line.char_indices().nth(WIDTH - 1) {
        Some((at, _)) => format!("{}…", &line[..at]),
        None => line.to_owned(),
    }
}

/// `task 4, 5, 9, bug 2`: each id once, or the places of findings that have none.
fn names(findings: &[Finding]) -> String {
    let (mut names, mut seen, mut last) = (Vec::new(), HashSet::new(), None::<&Fault>);
    for Finding { fault, .. } in findings {
        let kind = |fault: &Fault| fault.subject.as_ref().map(|subject| subject.kind);
        let folder = |fault: &Fault| fault.location.path.as_ref().map(RepoPath::parent);
        let place = fault.location.to_string();
        names.push(match &fault.subject {
            Some(subject) if !seen.insert(subject) => continue,
            Some(subject) if last.and_then(kind) == kind(fault) => subject.short(),
            Some(subject) => subject.to_string(),
            None if !fault.involved.is_empty() => format!("{place} ({})", list(&fault.involved)),
            None if last
                .is_some_and(|last| last.subject.is_none() && folder(last) == folder(fault)) =>
            {
                place.rsplit('/').next().unwrap_or_default().to_owned()
            }
            None => place,
        });
        last = Some(fault);
    }
    list(names)
}

/// What becomes of the group's fixes, each outcome once.
fn remedies(group: &[Finding]) -> Vec<String> {
    let mut outcomes = Vec::<(String, Vec<Finding>)>::new();
    for finding in group {
        let outcome = match &finding.fault.remedy {
            Remedy::None => continue,
            Remedy::Fix(fix) if fix.is_safe() => "safe fix".into(),
            Remedy::Fix(_) => {
                format!("fix needs review (`--fix {}`)", finding.rule.name)
            }
            Remedy::Withheld(reason) => format!("fix withheld, as {reason}"),
        };
        match outcomes.iter_mut().find(|(known, _)| *known == outcome) {
            Some((_, findings)) => findings.push(finding.clone()),
            None => outcomes.push((outcome, vec![finding.clone()])),
        }
    }
    let remark = |(outcome, findings): (String, Vec<Finding>)| match findings.len() {
        n if n == group.len() => outcome,
        ..=FULL_GROUP_OF_NOTES => format!("{}: {outcome}", names(&findings)),
        n => format!("{n} of these: {outcome}"),
    };
    outcomes.into_iter().map(remark).collect()
}

fn section(page: &mut Page, section: &Section, standing: Standing) {
    page.gap();
    page.wrapped(Role::Strong, "", "  ", &section.title);
    page.table("  ", &section.rows);
    for Score { name, points, grade, penalties: lost } in &section.scores {
        let grade = grade.map(|grade| graded(grade, standing)).unwrap_or_default();
        page.put(Role::Strong, format!("{name} health "))
            .line(score_role(*points), format!("{points}/100{grade}"));
        penalties(page, lost);
    }
}

/// Each reason once, with the rules that it stopped.
pub fn by_reason(not_checked: &[NotChecked]) -> Vec<(&str, Vec<&str>)> {
    let mut reasons = Vec::<(&str, Vec<&str>)>::new();
    for NotChecked { rule, reason } in not_checked {
        match reasons.iter_mut().find(|(known, _)| known == reason) {
            Some((_, rules)) => rules.push(rule),
            None => reasons.push((reason, vec![rule])),
        }
    }
    reasons
}

fn not_checked(page: &mut Page, examination: &Examination, detail: Detail) {
    let reasons = by_reason(&examination.not_checked);
    if reasons.is_empty() {
        return;
    }
    page.gap();
    if detail == Detail::Everything {
        page.line(Role::Strong, "Not checked:");
        for (reason, rules) in reasons {
            page.wrapped(Role::Plain, "  ", "    ", &format!("{reason}: {}", list(rules)));
        }
        return;
    }
    let rules: HashSet<_> = reasons.iter().flat_map(|(_, rules)| rules).collect();
    let mut text = format!(
        "Not checked (-v names the rules): {}.",
        Vec::from_iter(reasons.iter().map(|(reason, _)| *reason)).join("; ")
    );
    if text.chars().count() > WIDTH && !examination.boards.is_empty() {
        text = format!(
            "Not checked, or only in part: {} (-v says which, and why).",
            count(rules.len(), "rule")
        );
    }
    page.wrapped(Role::Faint, "", "  ", &text);
}

pub(super) fn score_role(score: usize) -> Role {
    match score {
        80.. => Role::Good,
        50.. => Role::Caution,
        _ => Role::Bad,
    }
}
