//! The boards of one snapshot, under one request's choice of rules. Never touches the disk.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::{BoardSummary, Examination, Request};
use crate::board::Board;
use crate::board::gald3r::{self, Layout};
use crate::error::{Error, Result};
use crate::finding::{Fault, Finding, NotChecked, RuleInfo, Safety};
use crate::path::RepoPath;
use crate::rules::{self, Context, Outcome, Rule, Surroundings};
use crate::series::Patient;
use crate::snapshot::{File, Opaque, Snapshot};

pub struct Case<'a> {
    request: &'a Request<'a>,
    around: &'a Surroundings<'a>,
    snapshot: Snapshot,
    pub boards: Vec<Board>,
}

impl<'a> Case<'a> {
    pub fn new(
        request: &'a Request<'a>,
        around: &'a Surroundings<'a>,
        layouts: Vec<Layout>,
        snapshot: Snapshot,
    ) -> Self {
        let boards =
            layouts.into_iter().map(|layout| gald3r::read(layout, snapshot.clone())).collect();
        Self { request, around, snapshot, boards }
    }

    pub fn with_boards(&self, layouts: Vec<Layout>, snapshot: Snapshot) -> Self {
        Self::new(self.request, self.around, layouts, snapshot)
    }

    pub fn require_boards(self) -> Result<Self> {
        if self.boards.is_empty() {
            let places = super::load::candidates(self.request)
                .into_iter()
                .map(|layout| format!("{}/", layout.folder));
            return Err(Error::new(format!(
                "there is no board: looked for {}",
                crate::words::list(places)
            ))
            .hint("`git medic init` starts one, and `--board DIR` names one that is elsewhere"));
        }
        for Board { layout, .. } in &self.boards {
            if let Some(file) = self.snapshot.file(&layout.folder) {
                let what = match file {
                    File::Opaque(why) if *why != Opaque::NotNeeded => why.to_string(),
                    _ => "is not a folder".into(),
                };
                return Err(Error::new(format!("{} {what}", layout.folder))
                    .hint("`--board DIR` names the board's real folder"));
            }
            if layout.has_structure() && !self.snapshot.exists(&layout.identity()) {
                return Err(Error::new(format!(
                    "{} is missing, so the board was never set up",
                    layout.identity()
                ))
                .hint("`git medic init` proposes one and leaves the other files as they are"));
            }
        }
        Ok(self)
    }

    pub fn roots(&self) -> Vec<RepoPath> {
        self.boards.iter().map(|board| board.layout.folder.clone()).collect()
    }

    fn contexts(&self) -> impl Iterator<Item = Context<'_>> {
        self.boards.iter().map(|board| Context { board, around: self.around })
    }

    fn run(&self, rule: &Rule) -> Outcome {
        let mut all = Outcome::default();
        for outcome in self.contexts().map(|context| rule.run(&context)) {
            // Two boards in one project both see the files beside them.
            let seen: HashSet<_> = all
                .faults
                .iter()
                .map(|fault| (fault.location.to_string(), fault.identity()))
                .collect();
            let is_new = |fault: &Fault| {
                seen.is_empty() || !seen.contains(&(fault.location.to_string(), fault.identity()))
            };
            all.faults.extend(outcome.faults.into_iter().filter(is_new));
            for reason in outcome.not_checked {
                if !all.not_checked.contains(&reason) {
                    all.not_checked.push(reason);
                }
            }
        }
        all
    }

    pub fn examine(&self) -> Examination {
        let (results, boards): (Vec<_>, _) = rayon::join(
            || rules::ALL.par_iter().map(|rule| self.findings(rule)).collect(),
            || self.contexts().map(|context| BoardSummary::of(&context)).collect(),
        );
        let (findings, not_checked): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let mut findings: Vec<_> = findings.into_iter().flatten().collect();
        findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.rule.name));
        tracing::info!(findings = findings.len(), "ran the rules");
        Examination {
            level: self.request.level,
            boards,
            findings,
            not_checked: not_checked.concat(),
        }
    }

    fn findings(&self, rule: &'static Rule) -> (Vec<Finding>, Vec<NotChecked>) {
        let skipped = |reason| NotChecked { rule: rule.info.name, reason };
        let Some(severity) = self.request.severity(&rule.info) else {
            return (Vec::new(), vec![skipped("left out by an option or a setting".into())]);
        };
        let outcome = self.run(rule);
        let mut occurrences = HashMap::<_, usize>::new();
        let findings = outcome.faults.into_iter().map(|fault| {
            let occurrence =
                *occurrences.entry(fault.identity()).and_modify(|n| *n += 1).or_default();
            Finding { rule: &rule.info, severity, fault, occurrence }
        });
        (findings.collect(), outcome.not_checked.into_iter().map(skipped).collect())
    }
}

impl Patient for Case<'_> {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn with_snapshot(&self, snapshot: Snapshot) -> Self {
        self.with_boards(self.boards.iter().map(|board| board.layout.clone()).collect(), snapshot)
    }

    fn fixable(&self, rule: &'static RuleInfo) -> Vec<Fault> {
        let is_reviewed = self.request.fix.iter().any(|listed| listed.info.name == rule.name);
        let mut faults =
            rules::find(rule.name).map(|rule| self.run(rule).faults).unwrap_or_default();
        faults.retain(|fault| {
            fault.offered_fix().is_some_and(|fix| fix.safety == Safety::Safe || is_reviewed)
        });
        faults
    }
}
