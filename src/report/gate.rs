//! What a hook tells whoever committed or pushed.

use super::findings::{self, Detail};
use super::groups::{self, Depth};
use super::{Page, Role, names};
use crate::engine::Comparison;
use crate::engine::gate::Ruling;
use crate::model::finding::Finding;
use crate::model::proof::Safety;

pub fn rulings(page: &mut Page, rulings: &[Ruling]) {
    for Ruling { name, comparison, blocks } in rulings {
        let Comparison { examination, uncovered: hidden, notices } = comparison;
        if examination.findings.is_empty() && hidden.is_empty() && notices.is_empty() {
            continue;
        }
        let change = match name {
            Some(name) if name.starts_with("refs/") => format!("the push to {name}"),
            Some(range) => range.clone(),
            None => "this commit".into(),
        };
        let (role, verdict) =
            if *blocks { (Role::Bad, "rejected") } else { (Role::Good, "passed") };
        page.gap();
        page.put(
            Role::Strong,
            format!("git medic: {change} adds {}: ", findings::tally(examination)),
        )
        .line(role, verdict);
        notices.iter().for_each(|notice| page.line(Role::Plain, format!("notice: {notice}")));
        let depth = Depth::fitting(&examination.findings, Detail::Normal);
        for group in groups::by_rule(&examination.findings) {
            page.gap();
            groups::group(page, group, depth);
            advice(group, name.is_none())
                .iter()
                .for_each(|line| page.line(Role::Plain, format!("  = {line}")));
        }
        uncovered(page, hidden, Detail::Normal);
        if *blocks {
            page.gap();
            page.line(Role::Faint, match name {
                None => "To commit it as it is: `git commit --no-verify`",
                Some(_) => "A commit that mends this, pushed along with it, gets through. Whoever runs the hook can set `medic.warnOnly`.",
            });
        }
    }
}

pub fn uncovered(page: &mut Page, uncovered: &[Finding], detail: Detail) {
    if !uncovered.is_empty() {
        page.gap();
        page.line(Role::Strong, "Uncovered, and not counted: these could not be checked before.");
        findings::groups(page, uncovered, detail);
    }
}

/// The local commands that repair a rule's findings.
fn advice(group: &[Finding], is_staged: bool) -> Vec<String> {
    let rule = group[0].rule.name;
    let (flag, then) = if is_staged { (" --no-commit", ", then `git add`") } else { ("", "") };
    let kinds = [Some(Safety::Safe), Some(Safety::Review), None].into_iter();
    let present = kinds.filter(|kind| {
        group.iter().any(|finding| finding.fault.offered_fix().map(|fix| fix.safety()) == *kind)
    });
    let line = |kind| match kind {
        Some(Safety::Safe) => {
            format!("repair: `git medic --only {rule} --apply{flag}`{then}")
        }
        Some(Safety::Review) => format!(
            "review the fix with `git medic --only {rule} --fix {rule}`, then `git medic apply{flag}`"
        ),
        None => format!(
            "`git medic explain {rule}` says how to repair it; `git medic check --only {rule}` confirms"
        ),
    };
    present.filter(|_| names::rule(rule).is_some()).map(line).collect()
}
