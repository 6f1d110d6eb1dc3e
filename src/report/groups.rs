//! Findings by rule, with as much of each as fits on one screen.

use std::collections::HashSet;

use super::findings::{Detail, handle};
use super::page::{WIDTH, clipped};
use super::{Page, Role, excerpt};
use crate::base::path::RepoPath;
use crate::base::words::some;
use crate::model::finding::{Fault, Finding, Remedy, Severity};

/// The lines that the findings may take, so that 60 hold the whole report.
const SCREEN: usize = 48;
/// How many are shown of a rule's findings, where there are too many.
const SAMPLES: usize = 3;

/// How many findings of each rule are shown in full. A rule with none gets one line.
#[derive(Clone, Copy)]
pub struct Depth {
    errors: usize,
    warnings: usize,
    notes: usize,
    /// The lightest finding that shows its line.
    excerpts: Severity,
}

impl Depth {
    const ALL: Self = Self {
        errors: usize::MAX,
        warnings: usize::MAX,
        notes: usize::MAX,
        excerpts: Severity::Warning,
    };

    /// The most that fits on the screen.
    pub fn fitting(findings: &[Finding], detail: Detail) -> Self {
        if detail == Detail::Everything {
            return Self::ALL;
        }
        // Notes have room where nothing else is reported, as with `--only`.
        let notes = if by_rule(findings).count() == 1 { 5 } else { 0 };
        let depth = |(errors, warnings, excerpts)| Self { errors, warnings, notes, excerpts };
        let (warning, error) = (Severity::Warning, Severity::Error);
        let steps = [
            (20, 5, warning),
            (20, 10, error),
            (10, 3, error),
            (5, 2, error),
            (3, 1, error),
            (1, 1, error),
            (3, 0, error),
            (1, 0, error),
        ];
        let fits = |depth: &Self| Page::measure(|page| show(page, findings, *depth)) <= SCREEN;
        steps.into_iter().map(depth).find(fits).unwrap_or(depth((usize::from(notes > 0), 0, error)))
    }

    fn of(self, severity: Severity) -> usize {
        match severity {
            Severity::Error => self.errors,
            Severity::Warning => self.warnings,
            Severity::Note => self.notes,
        }
    }
}

pub fn by_rule(findings: &[Finding]) -> impl Iterator<Item = &[Finding]> {
    findings.chunk_by(|a, b| (a.rule.name, a.severity) == (b.rule.name, b.severity))
}

pub fn show(page: &mut Page, findings: &[Finding], depth: Depth) {
    let mut is_folding = false;
    for findings in by_rule(findings) {
        let is_folded = depth.of(findings[0].severity) == 0;
        if !(is_folded && is_folding) {
            page.gap();
        }
        is_folding = is_folded;
        group(page, findings, depth);
        if !is_folded {
            remedies(findings)
                .iter()
                .for_each(|remark| page.wrapped(Role::Faint, "  = ", "    ", remark));
        }
    }
}

/// One rule's findings, of which there is at least one.
pub fn group(page: &mut Page, group: &[Finding], depth: Depth) {
    let Finding { rule, severity, .. } = &group[0];
    let repeats = if group.len() > 1 { format!(" ({})", group.len()) } else { String::new() };
    let (label, summary) =
        (format!("{}[{}]", severity.name(), rule.name), format!(": {}{repeats}", rule.summary));
    page.put((*severity).into(), &label);
    let limit = depth.of(*severity);
    let (full, rest) =
        group.split_at(if group.len() <= limit { group.len() } else { limit.min(SAMPLES) });
    if let ([], [one @ Finding { fault, .. }]) = (full, rest) {
        let handle = handle(one).map(|handle| format!(" [{handle}]")).unwrap_or_default();
        let text = format!(": {}", fault.message);
        page.put(Role::Plain, clipped(&text, WIDTH.saturating_sub(label.len() + handle.len())));
        return page.line(Role::Faint, handle);
    }
    if full.is_empty() {
        let room = WIDTH.saturating_sub(label.len() + summary.chars().count());
        page.put(Role::Plain, summary)
            .line(Role::Faint, clipped(&format!(": {}", names(group)), room));
        return;
    }
    page.line(Role::Strong, summary);
    full.iter().for_each(|one| finding(page, one, depth));
    if !rest.is_empty() {
        page.line(
            Role::Plain,
            clipped(&format!("  and {} more (-v): {}", rest.len(), names(rest)), WIDTH),
        );
    }
}

fn finding(page: &mut Page, finding @ Finding { fault, severity, .. }: &Finding, depth: Depth) {
    let place = match fault.location.to_string() {
        place if place.is_empty() => "  ".into(),
        place => format!("  {place}: "),
    };
    let handle = handle(finding).map(|handle| format!(" [{handle}]")).unwrap_or_default();
    if place.chars().count() + fault.message.chars().count() + handle.len() <= WIDTH {
        page.put(Role::Faint, place).put(Role::Plain, &fault.message).line(Role::Faint, handle);
    } else if place.trim().is_empty() {
        page.wrapped(Role::Plain, "  ", "    ", &format!("{}{handle}", fault.message));
    } else {
        page.line(Role::Faint, format!("{}{handle}", place.trim_end()));
        page.wrapped(Role::Plain, "    ", "    ", &fault.message);
    }
    if *severity >= depth.excerpts {
        lines(page, finding);
    }
    for line in fault.advice.iter().filter(|_| *severity == Severity::Error) {
        // A command has to stay whole.
        if line.starts_with("  git ") {
            page.line(Role::Faint, format!("    {line}"));
        } else {
            page.wrapped(Role::Faint, "    ", "      ", line);
        }
    }
}

/// The finding's own line, and the first related ones.
fn lines(page: &mut Page, Finding { fault, severity, .. }: &Finding) {
    const RELATED: usize = 2;
    let mut shown = HashSet::new();
    for (n, place) in
        [&fault.location].into_iter().chain(fault.related.iter().take(RELATED)).enumerate()
    {
        let line = place.columns.map(|columns| columns.end_line);
        if !shown.insert((&place.path, line)) {
            continue;
        }
        if place.path != fault.location.path {
            page.line(Role::Faint, format!("    also at {place}"));
        }
        let found = fault
            .excerpts
            .iter()
            .find(|one| place.path.as_ref() == Some(&one.path) && line == Some(one.line));
        // The first line of a file stands for all of it.
        if let Some(one) = found.filter(|one| one.line > 1 && excerpt::explains(one)) {
            excerpt::show(
                page,
                one,
                if n == 0 { ((*severity).into(), "^") } else { (Role::Aside, "-") },
            );
        }
    }
    if let Some(more @ 1..) = fault.related.len().checked_sub(RELATED) {
        let who = if fault.involved.is_empty() {
            String::new()
        } else {
            format!(", of {}", some(&fault.involved))
        };
        page.line(Role::Faint, clipped(&format!("    and at {more} more{who}"), WIDTH));
    }
}

/// `task 4, 5, 9, bug 2`: the first few ids, or the places of findings that have none.
fn names<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let (mut names, mut seen, mut last) = (Vec::new(), HashSet::new(), None::<&Fault>);
    for Finding { fault, .. } in findings {
        let kind = |fault: &Fault| fault.subject.as_ref().map(|subject| subject.kind);
        let folder = |fault: &Fault| fault.location.path.as_ref().map(RepoPath::parent);
        let place = fault.location.to_string();
        names.push(match &fault.subject {
            Some(subject) if !seen.insert(subject) => continue,
            Some(subject) if last.and_then(kind) == kind(fault) => subject.short(),
            Some(subject) => subject.to_string(),
            None if !fault.involved.is_empty() => some(&fault.involved),
            None if place.is_empty() => fault.message.clone(),
            None if last
                .is_some_and(|last| last.subject.is_none() && folder(last) == folder(fault)) =>
            {
                place.rsplit('/').next().unwrap_or_default().to_owned()
            }
            None => place,
        });
        last = Some(fault);
    }
    some(names)
}

/// What becomes of the group's fixes, each outcome once.
fn remedies(group: &[Finding]) -> Vec<String> {
    const OUTCOMES: usize = 4;
    let mut outcomes = Vec::<(String, Vec<&Finding>)>::new();
    let mut others = Vec::new();
    for finding in group {
        let outcome = match &finding.fault.remedy {
            Remedy::None => continue,
            Remedy::Fix(fix) if fix.is_safe() => "safe fix".into(),
            Remedy::Fix(_) => format!("fix needs review (`--fix {}`)", finding.rule.name),
            Remedy::Withheld(reason) => format!("fix withheld, as {reason}"),
        };
        let is_full = outcomes.len() >= OUTCOMES && finding.fault.offered_fix().is_none();
        match outcomes.iter_mut().find(|(known, _)| *known == outcome) {
            Some((_, findings)) => findings.push(finding),
            None if is_full => others.push(finding),
            None => outcomes.push((outcome, vec![finding])),
        }
    }
    if !others.is_empty() {
        outcomes.push(("fix withheld, for reasons that `--json` gives".into(), others));
    }
    let remark = |(outcome, findings): (String, Vec<&Finding>)| match findings.len() {
        n if n == group.len() => outcome,
        ..=5 => format!("{}: {outcome}", names(findings)),
        n => format!("{n} of these: {outcome}"),
    };
    outcomes.into_iter().map(remark).collect()
}
