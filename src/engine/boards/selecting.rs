//! Leaves out the findings that are accepted, and the fixes that were not picked.

use std::sync::Arc;

use super::LoadedBoards;
use crate::base::path::RepoPath;
use crate::engine::Examination;
use crate::engine::accepted::Accepted;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Finding, RuleInfo, Severity};
use crate::model::signature::{self, Signature};
use crate::rules::{Purpose, files};

/// The findings of the first examination, where only some are to be fixed.
pub struct Picks {
    taken: Vec<Signature>,
    left: Vec<Signature>,
}

impl LoadedBoards<'_> {
    pub fn signatures(&self, findings: &[&Finding]) -> Vec<Signature> {
        let faults = Vec::from_iter(findings.iter().map(|finding| (finding.rule, &finding.fault)));
        Signature::of_all(&faults, &self.folders(), &self.snapshot)
    }

    fn accepted(&self) -> Vec<&Signature> {
        let entries = self.accept_file.iter().flat_map(|file| &file.entries);
        entries.map(|(_, entry)| &entry.signature).collect()
    }

    /// A damaged file accepts nothing, and is a finding itself.
    pub(super) fn report_accept_file(&self, examination: &mut Examination) {
        if let (Err(fault), Some(first)) = (&*self.accept_file, self.boards.first()) {
            examination.add(
                &files::UNREADABLE_FILE.info,
                Severity::Error,
                Some(&first.board.id),
                *fault.clone(),
            );
        }
    }

    pub(super) fn set_aside_accepted(&self, examination: &mut Examination) {
        // What was accepted before a change is old damage all the same.
        let Ok(file) = &*self.accept_file else { return };
        if file.entries.is_empty() || self.env.purpose == Purpose::Baseline {
            return;
        }
        let signatures = self.signatures(&Vec::from_iter(&examination.findings));
        let pairs = signature::pair(&self.accepted(), &signatures);
        for (mut finding, entry) in std::mem::take(&mut examination.findings).into_iter().zip(pairs)
        {
            match entry {
                Some(entry) => {
                    finding.fault.remedy = Default::default();
                    let reason = file.entries[entry].1.reason.clone();
                    examination.accepted.push(Accepted { finding, reason, entry });
                }
                None => examination.findings.push(finding),
            }
        }
    }

    /// From now on, only the picked findings are fixed, and those that their fixes bring about.
    pub fn keep_to_picks(&mut self, examination: &Examination) {
        let Some(picks) = &self.request.choices.picks else { return };
        let known = examination.accepted.iter().map(|one| &one.finding);
        let all = Vec::from_iter(examination.findings.iter().chain(known));
        let (mut taken, mut left) = (Vec::new(), Vec::new());
        for (finding, signature) in all.iter().zip(self.signatures(&all)) {
            // A picked fix may change the text that another finding marks.
            let signature = Signature { text: None, ..signature };
            if picks.contains(&finding.fingerprint()) {
                taken.push(signature)
            } else {
                left.push(signature)
            }
        }
        self.picks = Some(Arc::new(Picks { taken, left }));
    }

    /// `faults` are all that the rule finds.
    pub(super) fn wanted(&self, rule: &RuleInfo, faults: Vec<Fault>) -> Vec<Fault> {
        let left = self
            .picks
            .as_ref()
            .map_or_else(|| self.accepted(), |picks| picks.left.iter().collect());
        if faults.is_empty() || (left.is_empty() && self.picks.is_none()) {
            return faults;
        }
        let found = Vec::from_iter(faults.iter().map(|fault| (rule, fault)));
        let signatures = Signature::of_all(&found, &self.folders(), &self.snapshot);
        let pairs = signature::pair(&left, &signatures);
        let mut wanted = Vec::new();
        for ((fault, signature), pair) in faults.into_iter().zip(signatures).zip(pairs) {
            let is_picked = || {
                self.picks
                    .as_ref()
                    .is_none_or(|picks| picks.taken.iter().any(|one| one.overlaps(&signature)))
            };
            if pair.is_none() && fault.offered_fix().is_some_and(|fix| fix.is_safe() || is_picked())
            {
                wanted.push(fault);
            }
        }
        wanted
    }

    /// Withholds each fix that writes beyond the named paths. One that moves a named file is made whole.
    pub(super) fn keep_to_paths(&self, faults: &mut [Fault]) {
        let paths = &self.request.choices.paths;
        let is_named =
            |path: &RepoPath| paths.iter().any(|named| self.snapshot.origin(path).is_within(named));
        let moves_named = |edit: &Edit| edit.destination().is_some() && is_named(&edit.path);
        for fault in faults
            .iter_mut()
            .filter(|fault| !paths.is_empty() && !fault.edits().iter().any(moves_named))
        {
            if let Some(edit) = fault.edits().iter().find(|edit| !is_named(&edit.path)) {
                fault.withhold(format!("it writes {}, which was not named", edit.path));
            }
        }
    }
}
