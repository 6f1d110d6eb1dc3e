//! What an examination found, in the order in which it is reported.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::accepted::Accepted;
use super::succession::BoardKey;
use super::{Standing, Verdict};
use crate::base::path::RepoPath;
use crate::formats::{BoardSummary, UNSCOPED_FOLDERS};
use crate::model::BoardId;
use crate::model::finding::{
    BlindSpot, Fault, Finding, FingerprintScope, NotChecked, Observations, RuleInfo, Severity,
};

#[derive(Default)]
pub struct Examination {
    pub level: u8,
    pub boards: Vec<BoardSummary>,
    /// Heaviest first, then by rule.
    pub findings: Vec<Finding>,
    /// They are not among the findings, and count for nothing.
    pub accepted: Vec<Accepted>,
    pub not_checked: Vec<NotChecked>,
    /// `None` for a companion and in a hook.
    pub verdict: Option<Verdict>,
    /// The rules that were asked for by name, and that have no meaning for any of the boards.
    pub inapplicable: Vec<&'static str>,
    /// The examined boards, even where they have no summary.
    pub(super) outlines: Vec<BoardKey>,
    /// By board and rule.
    pub(super) blind_spots: HashSet<(BoardId, &'static str, BlindSpot)>,
}

impl Examination {
    /// A companion's findings. `severity` is `None` for a rule that is left out.
    pub fn of(
        observations: Observations,
        severity: impl Fn(&RuleInfo) -> Option<Severity>,
    ) -> Self {
        let mut examination = Self { not_checked: observations.not_checked, ..Self::default() };
        for (rule, fault) in observations.faults {
            if let Some(severity) = severity(rule) {
                examination.add(rule, severity, None, fault);
            }
        }
        examination.ranked()
    }

    pub(super) fn add(
        &mut self,
        rule: &'static RuleInfo,
        severity: Severity,
        board: Option<&BoardId>,
        fault: Fault,
    ) {
        self.findings.push(Finding {
            rule,
            severity: fault
                .max_severity
                .map_or(severity, |max_severity| severity.min(max_severity)),
            board: board.cloned(),
            fault,
            occurrence: 0,
            fingerprint_scope: FingerprintScope::default(),
            commit: None,
        });
    }

    /// Numbers the findings that are alike, and sorts them all.
    pub(super) fn ranked(mut self) -> Self {
        let (mut by_owner, mut by_scope) = (HashMap::new(), HashMap::new());
        for finding in &mut self.findings {
            let identity = (finding.rule.name, finding.fault.identity());
            let owner = finding.owner().map(|board| board.folder.clone());
            let folder =
                owner.clone().filter(|folder| !UNSCOPED_FOLDERS.contains(&folder.as_str()));
            let occurrence = *by_scope
                .entry((folder.clone(), identity.clone()))
                .and_modify(|n| *n += 1)
                .or_default();
            finding.fingerprint_scope = FingerprintScope { folder, occurrence };
            finding.occurrence =
                *by_owner.entry((owner, identity)).and_modify(|n| *n += 1).or_default();
        }
        self.findings.sort_by_key(|finding| (Reverse(finding.severity), finding.rule.name));
        self
    }

    /// Adds the findings of another examination of the same boards.
    pub(super) fn take_in(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.findings.sort_by_key(|finding| (Reverse(finding.severity), finding.rule.name));
        for (board, standing) in self
            .boards
            .iter()
            .zip(self.verdict.iter_mut().flat_map(|verdict| &mut verdict.standings))
        {
            let own = self.findings.iter().filter(|one| one.board.as_ref() == Some(&board.id));
            *standing = (*standing).max(Standing::of(own));
        }
    }

    /// Keeps the findings about these files and folders. The verdict is then theirs alone.
    pub fn narrow_to(&mut self, paths: &[RepoPath]) {
        let is_about = |source: &RepoPath| {
            paths.iter().any(|path| source.is_within(path) || path.is_within(source))
        };
        // A file that kept rules from running bears on every other.
        let is_obstacle = |finding: &Finding| {
            let mut reasons = self.not_checked.iter().map(|one| &one.reason);
            let name = finding.fault.location.path.as_ref().map(RepoPath::file_name);
            finding.severity == Severity::Error
                && finding.fault.subject.is_none()
                && name.is_some_and(|name| reasons.any(|reason| reason.contains(name)))
        };
        self.findings.retain(|finding| {
            let written = finding.fault.edits().iter().map(|edit| &edit.path);
            finding.fault.sources().chain(written).any(is_about) || is_obstacle(finding)
        });
        self.accepted.retain(|one| one.finding.fault.sources().any(is_about));
        if let Some(verdict) = &mut self.verdict {
            let of_board = |board: &BoardSummary| {
                Standing::of(
                    self.findings.iter().filter(|one| one.board.as_ref() == Some(&board.id)),
                )
            };
            verdict.standings = self.boards.iter().map(of_board).collect();
            verdict.examined.complete = false;
        }
    }

    pub fn standings(&self) -> impl Iterator<Item = (&BoardSummary, Standing)> {
        self.boards
            .iter()
            .zip(self.verdict.iter().flat_map(|verdict| verdict.standings.iter().copied()))
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn fails(&self, threshold: Option<Severity>) -> bool {
        threshold.is_some_and(|threshold| {
            self.findings.iter().any(|finding| finding.severity >= threshold)
        })
    }
}
