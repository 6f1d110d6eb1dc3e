//! The list of rules, and one rule's explanation.

use super::names::{self, PatchName};
use super::page::wrap;
use super::{Page, Role};
use crate::model::finding::{RuleInfo, Severity};
use crate::model::proof::Safety;

pub fn fix_name(rule: &RuleInfo) -> Option<&'static str> {
    rule.repair.as_ref().map(|repair| match repair.proof.best_safety() {
        Safety::Safe => "safe",
        Safety::Review => "review",
    })
}

/// Each rule comes with its severity in this repository; `None` is off.
pub fn list(page: &mut Page, rules: &[(&RuleInfo, Option<Severity>)]) {
    let width = rules.iter().map(|(rule, _)| rule.name.len()).max().unwrap_or_default();
    page.line(Role::Faint, format!("{:width$}  severity  fix     what it finds", "rule"));
    for (rule, severity) in rules {
        page.put(Role::Strong, format!("{:width$}  ", rule.name));
        page.put(
            severity.map_or(Role::Faint, Into::into),
            format!("{:8}  ", severity.map_or("off", Severity::name)),
        );
        page.line(Role::Plain, format!("{:6}  {}", fix_name(rule).unwrap_or("-"), rule.summary));
    }
}

pub fn explain(page: &mut Page, rule: &RuleInfo, severity: Option<Severity>) {
    page.put(Role::Strong, rule.name).line(Role::Plain, format!(": {}", rule.summary));
    let severity = severity.map_or("off", Severity::name);
    let home = match rule.level {
        0 => format!("git medic {}", rule.check),
        level => format!("level {level} ({})", rule.check),
    };
    page.line(
        Role::Faint,
        format!("{home}, {severity}, fix: {}", fix_name(rule).unwrap_or("none")),
    );
    for paragraph in rule.explanation.split("\n\n") {
        page.gap();
        wrap(paragraph, 80, "", "").iter().for_each(|line| page.line(Role::Plain, line));
    }
    page.gap();
    page.line(Role::Strong, "Example");
    rule.example.lines().for_each(|line| page.line(Role::Plain, format!("    {line}")));
    if names::rule(rule.name).is_none() {
        return;
    }
    page.gap();
    let may_need_review = !rule.has_safe_fixes()
        || ["review", "--prefer"].iter().any(|word| rule.explanation.contains(word));
    if rule.repair.is_some() && may_need_review && rule.level > 0 {
        page.line(
            Role::Faint,
            format!("Include fixes that need review:  git medic --fix {}", rule.name),
        );
    }
    if rule.level > 0 {
        page.line(
            Role::Faint,
            format!("Waive it in one record:          medic_ignore: [{}]", rule.name),
        );
    }
    page.line(
        Role::Faint,
        format!(
            "Turn it off for the team:        git config -f .gitmedic medic.{}.severity off",
            rule.name
        ),
    );
}

pub fn explain_patch(page: &mut Page, patch: &PatchName) {
    page.put(Role::Strong, patch.name).line(Role::Plain, format!(": {}", patch.summary));
    page.gap();
    page.line(Role::Plain, patch_explanation(patch));
}

pub fn patch_explanation(patch: &PatchName) -> String {
    format!("This is no rule, but the name of a patch from `git medic {}`.", patch.command)
}
