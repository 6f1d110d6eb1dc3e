//! The end of an examination's text: each board's progress, the verdict, and what it covers.

use super::findings::{handle, score_role, tally};
use super::{Page, Role};
use crate::base::words::{count, list};
use crate::engine::{Coverage, Examination, Standing, Verdict};
use crate::formats::{self, BoardSummary};
use crate::model::finding::{Finding, Severity};
use crate::model::proof::Safety;
use crate::rules::health::Penalty;

pub fn verdict(page: &mut Page, examination: &Examination) {
    let Some(verdict) = &examination.verdict else { return };
    page.gap();
    let boards = Vec::from_iter(
        examination.standings().filter(|(board, _)| !formats::is_auxiliary(&board.id)),
    );
    for &(board, standing) in &boards {
        let name = format!("{} is {}. ", board.id.label(), standing.name());
        let name = if boards.len() > 1 { &*name } else { "" };
        let role = if board.is_scored { score_role(board.health.score) } else { Role::Plain };
        page.wrapped(role, "", "  ", &format!("{name}{}.", progress(board, standing)));
        if board.is_scored {
            penalties(page, &board.health.penalties);
        }
    }
    page.wrapped(Role::Faint, "", "  ", &coverage(verdict));
    page.wrapped(role(verdict), "", "  ", &headline(examination, verdict));
    let fixes = |kind| examination.findings.iter().filter(|one| safety(one) == kind).count();
    let remedies = [
        (Some(Safety::Safe), "with a safe fix"),
        (Some(Safety::Review), "with a fix to review"),
        (None, "to mend by hand"),
    ];
    let remedies = list(
        remedies
            .into_iter()
            .filter(|(kind, _)| fixes(*kind) > 0)
            .map(|(kind, words)| format!("{} {words}", fixes(kind))),
    );
    if !remedies.is_empty() {
        page.line(Role::Plain, format!("  {remedies}."));
    }
}

pub fn role(verdict: &Verdict) -> Role {
    match verdict.standing() {
        Standing::Broken => Role::Bad,
        Standing::Sound if verdict.examined.complete => Role::Good,
        _ => Role::Caution,
    }
}

fn safety(finding: &Finding) -> Option<Safety> {
    finding.fault.offered_fix().map(|fix| fix.safety())
}

/// The one command that helps most: the safe fixes, then the heaviest finding, and then the work itself.
pub fn next(page: &mut Page, Examination { findings, verdict, boards, .. }: &Examination) {
    let Some(Verdict { options, is_of_merge, .. }) = verdict else { return };
    let serious = || findings.iter().filter(|finding| finding.severity > Severity::Note);
    let heaviest = serious().filter(|one| one.severity == findings[0].severity);
    let (command, purpose) = if findings.iter().any(|one| safety(one) == Some(Safety::Safe)) {
        (format!("git medic{options}"), "shows the safe fixes as a diff".into())
    } else if let Some(finding) = heaviest.clone().find(|one| safety(one).is_some()) {
        (
            format!("git medic{options} --fix {}", finding.rule.name),
            "shows that fix as a diff".into(),
        )
    } else if let Some(finding) = serious().next() {
        let accept =
            handle(finding).map(|handle| format!("; or `git medic accept {handle} -m WHY`"));
        (
            format!("git medic explain {}", finding.rule.name),
            format!("says how to mend it{}", accept.unwrap_or_default()),
        )
    } else if boards.iter().all(|board| formats::is_auxiliary(&board.id)) {
        return;
    } else {
        ("git medic status".into(), "shows what can start".into())
    };
    // These findings are not in the worktree yet.
    let when = if *is_of_merge && !findings.is_empty() { "Once it is merged" } else { "Next" };
    page.put(Role::Strong, format!("{when}: `{command}`"))
        .line(Role::Plain, format!(" {purpose}."));
}

pub fn headline(examination: &Examination, verdict: &Verdict) -> String {
    let found = match (examination.findings.is_empty(), verdict.is_of_change) {
        (true, true) => "nothing new".into(),
        (false, true) => format!("{} that the change adds", tally(examination)),
        _ => tally(examination),
    };
    let accepted = match examination.accepted.len() {
        0 => String::new(),
        n => format!("; {n} accepted"),
    };
    format!("Verdict: {}. Found {found}{accepted}.", verdict.standing().name())
}

/// A health score measures progress, so it cannot vouch for a broken board.
pub fn progress(board: &BoardSummary, standing: Standing) -> String {
    let health = &board.health;
    if !board.is_scored {
        return format!("Done: {}", list(&board.progress));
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

pub fn coverage(Verdict { examined, block, .. }: &Verdict) -> String {
    let &Coverage { level, records, files, rules, rules_left_out, highest_level, .. } = examined;
    let mut text = format!(
        "Examined {}{} with {}",
        if records > 0 { count(records, "record") + " in " } else { String::new() },
        count(files, "file"),
        count(rules, "rule")
    );
    if rules_left_out > 0 {
        text += &format!("; an option or a setting left out {rules_left_out}");
    }
    if let Some(reason) = block {
        text += &format!("; {reason}");
    } else if level == 1 && highest_level > 1 {
        text += "; `--level 2` runs the others";
    } else if level < highest_level {
        text += &format!("; `--level {highest_level}` has more");
    }
    text + "."
}
