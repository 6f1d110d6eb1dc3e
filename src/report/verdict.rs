//! The end of an examination's text: each board's progress, the verdict, and what it covers.

use super::findings::{score_role, tally};
use super::page::WIDTH;
use super::{Page, Role};
use crate::base::words::{count, list};
use crate::engine::{Coverage, Examination, Standing, Verdict};
use crate::formats::BoardSummary;
use crate::model::finding::Finding;
use crate::model::proof::Safety;
use crate::rules::health::Penalty;

pub fn verdict(page: &mut Page, examination: &Examination) {
    let Some(verdict) = &examination.verdict else { return };
    page.gap();
    for (board, standing) in examination.standings() {
        let name = format!("{}/ is {}. ", board.id.folder, standing.name());
        let name = if examination.boards.len() > 1 { &*name } else { "" };
        let role = if board.is_scored { score_role(board.health.score) } else { Role::Plain };
        page.wrapped(role, "", "  ", &format!("{name}{}.", progress(board, standing)));
        if board.is_scored {
            penalties(page, &board.health.penalties);
        }
    }
    let role = match verdict.standing() {
        Standing::Broken => Role::Bad,
        Standing::Sound if verdict.examined.complete => Role::Good,
        _ => Role::Caution,
    };
    page.wrapped(role, "", "  ", &headline(examination, verdict));
    for line in ways_on(&examination.findings, verdict) {
        // A command has to stay whole.
        match line.split_once(": ").filter(|_| line.chars().count() + 2 > WIDTH) {
            Some((words, command)) => {
                page.line(Role::Plain, format!("  {words}:"));
                page.line(Role::Plain, format!("    {command}"));
            }
            None => page.line(Role::Plain, format!("  {line}")),
        }
    }
    page.wrapped(Role::Faint, "", "  ", &coverage(verdict));
}

pub fn headline(examination: &Examination, verdict: &Verdict) -> String {
    let standing = verdict.standing();
    let is_partial = !verdict.examined.complete && standing != Standing::Broken;
    let found = match (examination.findings.is_empty(), verdict.is_of_change) {
        (true, true) => "nothing new".into(),
        (false, true) => format!("{} that the change adds", tally(examination)),
        (true, false) if is_partial => "nothing in the part that was examined".into(),
        _ => tally(examination),
    };
    format!(
        "Verdict: {}{}. Found {found}.",
        standing.name(),
        if is_partial { " so far" } else { "" }
    )
}

/// A health score measures progress, so it cannot vouch for a broken board.
pub fn progress(board: &BoardSummary, standing: Standing) -> String {
    let health = &board.health;
    if !board.is_scored {
        return format!("{} of {} done", health.completed, health.counted);
    }
    let base = match health.counted {
        0 => "a board without tasks".into(),
        n => format!("{} of {} completed", health.completed, count(n, "task")),
    };
    format!(
        "Health {}/100{}: {base} (base {})",
        health.score,
        graded(health.grade, standing),
        health.base
    )
}

/// `, degraded`, or nothing where the word would be untrue.
pub fn graded(grade: &str, standing: Standing) -> String {
    if grade == "healthy" && standing == Standing::Broken {
        String::new()
    } else {
        format!(", {grade}")
    }
}

pub(super) fn penalties(page: &mut Page, penalties: &[Penalty]) {
    for Penalty { points, reason, items } in penalties {
        page.wrapped(Role::Plain, "  ", "    ", &format!("-{points} {reason}: {}", list(items)));
    }
}

/// How many findings each kind of remedy has, and its command.
fn ways_on(findings: &[Finding], Verdict { options, is_of_merge, .. }: &Verdict) -> Vec<String> {
    let mut lines = Vec::new();
    // These findings are not in the worktree yet.
    if *is_of_merge && !findings.is_empty() {
        lines.push("Once it is merged:".into());
    }
    for kind in [Some(Safety::Safe), Some(Safety::Review), None] {
        let of_kind =
            findings.iter().filter(|one| one.fault.offered_fix().map(|fix| fix.safety()) == kind);
        let mut rules = Vec::new();
        for finding in of_kind.clone() {
            if !rules.contains(&finding.rule.name) {
                rules.push(finding.rule.name);
            }
        }
        let (n, Some(first)) = (of_kind.count(), rules.first()) else { continue };
        let (has, needs) = if n == 1 { ("has", "needs") } else { ("have", "need") };
        lines.push(match kind {
            Some(Safety::Safe) => format!("{n} {has} a safe fix: `git medic{options} --apply`"),
            Some(Safety::Review) => {
                format!(
                    "{n} {has} a fix to review: `git medic{options} --fix {}`",
                    rules.join(" --fix ")
                )
            }
            None => {
                let others = if rules.len() > 1 { ", for that rule" } else { "" };
                format!("{n} {needs} a person: `git medic explain {first}` says how{others}")
            }
        });
    }
    lines
}

pub fn coverage(Verdict { examined, block, .. }: &Verdict) -> String {
    let &Coverage { level, records, files, rules, rules_left_out, highest_level, .. } = examined;
    let mut text = format!(
        "Examined {} in {} with {}",
        count(records, "record"),
        count(files, "file"),
        count(rules, "rule")
    );
    if rules_left_out > 0 {
        text += &format!("; an option or a setting left out {rules_left_out}");
    }
    if let Some(reason) = block {
        text += &format!("; {reason}");
    } else if level == 1 && highest_level > 1 {
        text += ", at level 1; `--level 2` is the full check";
    } else if level < highest_level {
        text += &format!("; `--level {highest_level}` has more");
    }
    text + "."
}
