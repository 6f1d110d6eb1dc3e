//! L1-J: the freshness of platform docs, and the parity of rule folders. Both only advise.

use std::collections::BTreeMap;

use crate::base::words::list;
use crate::formats::gald3r::CRAWL_MAX_AGE;
use crate::formats::gald3r::project::harness::RULE_FOLDERS;
use crate::formats::gald3r::project::platforms::{self, PARITY_EXCLUDES};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::rules::{Need, Outcome};

pub const STALE_PLATFORM_DOCS: Rule = Rule {
    info: RuleInfo {
        name: "stale-platform-docs",
        check: "L1-J",
        level: 1,
        severity: Severity::Note,
        summary: "A platform's documentation is overdue for a scan",
        explanation: "PLATFORM_STATUS.md records when each agent platform's docs were last scanned. \
            A scan is overdue after seven days, or after medic.crawlMaxAgeDays; \"never\" \
            is overdue too.",
        example: "| cursor | ✅ | 2025-11-02 |",
        repair: None,
    },
    needs: &[Need::Clock],
    check: stale_platform_docs,
};

fn stale_platform_docs(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let platforms = platforms::read(board);
    let Some(platforms) = out.need(&platforms) else { return };
    let undated = platforms.iter().filter_map(|platform| {
        Some(format!("{}: {}", platform.name, platform.scanned.as_ref().err()?))
    });
    out.not_checked.extend(undated);
    let overdue: Vec<_> = platforms
        .iter()
        .filter(|platform| platform.is_overdue(env.now, env.setting(&CRAWL_MAX_AGE)))
        .collect();
    if let Some(first) = overdue.first() {
        let names = list(overdue.iter().map(|platform| &platform.name));
        let message =
            format!("{} of {} platforms overdue: {names}", overdue.len(), platforms.len());
        out.add(Fault::new(
            Location::line(&platforms::status_file(&board.layout), first.line),
            message,
        ));
    }
}

pub const PARITY: Rule = Rule {
    info: RuleInfo {
        name: "parity",
        check: "L1-J",
        level: 1,
        severity: Severity::Note,
        summary: "One agent platform has a rule that another lacks",
        explanation: "Agents on different platforms then follow different rules. The folders \
            .cursor/rules, .claude/rules and .agent/rules are compared where they exist, \
            by name without the extension.\n\n\
            PARITY_EXCLUDES.md, in the medic skill's folder, lists intended differences.",
        example: ".cursor/rules/style.mdc exists, and .claude/rules/ has no style.md",
        repair: None,
    },
    needs: &[Need::Reads(&RULE_FOLDERS), Need::Reads(&PARITY_EXCLUDES)],
    check: parity,
};

fn parity(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let folders = platforms::rule_folders(board);
    if folders.len() < 2 {
        return out.skip("there are no two rule folders to compare");
    }
    let rules: BTreeMap<_, _> = folders.iter().rev().flat_map(|folder| &folder.rules).collect();
    for (name, path) in rules {
        let lacking = list(
            folders
                .iter()
                .filter(|folder| !folder.rules.contains_key(name))
                .map(|folder| &folder.path),
        );
        if !lacking.is_empty() {
            out.add(Fault::new(Location::file(path), format!("has no counterpart in {lacking}")));
        }
    }
}
