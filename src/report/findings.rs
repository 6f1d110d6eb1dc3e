//! An examination as text: header, findings by rule, and what was not checked.

use std::collections::HashSet;

use super::groups::{self, Depth};
use super::page::WIDTH;
use super::verdict::{graded, penalties};
use super::{Page, Role};
use crate::base::words::{count, list};
use crate::engine::accepted::Accepted;
use crate::engine::{Examination, Standing};
use crate::formats::{self, BoardSummary, Score, Section};
use crate::model::finding::{Finding, NotChecked, Severity};
use crate::rules::Need;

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
    if detail == Detail::Everything {
        accepted(page, &examination.accepted);
    }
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
    let is_complete = examination.not_checked.is_empty()
        && examination.verdict.as_ref().is_none_or(|verdict| verdict.examined.complete);
    match text.is_empty() {
        true if !examination.accepted.is_empty() => "nothing new".into(),
        true if is_complete => "nothing wrong".into(),
        true => "nothing in the part that was examined".into(),
        false => text,
    }
}

fn header(page: &mut Page, board: &BoardSummary, level: u8) {
    // Levels and modes come from the same specification as the score.
    if !board.is_scored {
        page.put(Role::Strong, format!("git medic: {}", title(board)));
        return page.line(Role::Faint, format!("  {}", board.facts.join("; ")));
    }
    page.put(Role::Strong, format!("git medic: level {level}, mode {}", board.mode.name()));
    page.line(Role::Plain, format!(", {}", title(board)));
    page.wrapped(Role::Faint, "", "", &board.facts.join("; "));
}

pub fn title(board: &BoardSummary) -> String {
    match list(board.project.iter().chain(&board.release)) {
        about if about.is_empty() => board.id.label(),
        about => format!("{}/ ({about})", board.id.folder),
    }
}

pub fn groups(page: &mut Page, findings: &[Finding], detail: Detail) {
    groups::show(page, findings, Depth::fitting(findings, detail));
}

/// `None` where neither `--fix` nor `accept` could find it again.
pub fn handle(finding: &Finding) -> Option<String> {
    let rule = formats::rule(finding.rule.name).filter(|_| finding.board.is_some())?;
    (!rule.needs().contains(&Need::Change)).then(|| finding.handle())
}

pub fn accepted(page: &mut Page, accepted: &[Accepted]) {
    for group in accepted.chunk_by(|one, other| {
        (one.finding.rule.name, &one.reason) == (other.finding.rule.name, &other.reason)
    }) {
        page.gap();
        page.put(Role::Good, format!("accepted[{}]", group[0].finding.rule.name));
        page.line(Role::Strong, format!(": {}", group[0].reason));
        for Accepted { finding, .. } in group {
            page.wrapped(
                Role::Plain,
                "  ",
                "    ",
                &format!(
                    "{}: {} [{}]",
                    finding.fault.location,
                    finding.fault.message,
                    finding.handle()
                ),
            );
        }
    }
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
