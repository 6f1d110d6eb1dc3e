//! Keeps the findings that a change introduces.
//!
//! What any earlier side already had is never new, and neither is what no rule could see there.

use std::collections::HashSet;

use super::{Examination, Request, load};
use crate::board::gald3r::Layout;
use crate::error::{Error, Result};
use crate::finding::{BlindSpot, Fault, Finding, Location, Severity};
use crate::git::{ObjectId, parse_id};
use crate::path::RepoPath;
use crate::rules;

pub struct Comparison {
    /// With the new findings only.
    pub examination: Examination,
    /// Findings that could not be checked before. They never count against the change.
    pub uncovered: Vec<Finding>,
    pub notices: Vec<String>,
}

/// The board folders of one side.
#[derive(Default)]
struct Boards {
    usable: Vec<RepoPath>,
    /// Without an identity, or not a folder at all.
    unusable: Vec<RepoPath>,
}

impl Request<'_> {
    /// Compares with `revision` and with where this history left it, so that a branch is not
    /// blamed for damage that was repaired elsewhere since.
    pub fn since(&self, revision: &str) -> Result<Comparison> {
        let repository = self.repository;
        let base = repository.commit(revision)?.ok_or_else(|| {
            Error::new(format!("`{revision}` is not a commit"))
                .hint("in CI, fetch the whole history (`fetch-depth: 0`)")
        })?;
        let tip = repository.commit(if let super::Source::Revision(name) = &self.source {
            name
        } else {
            "HEAD"
        })?;
        let forks = tip.map(|tip| {
            repository
                .git
                .call(&["merge-base", "--all"])
                .args([base, tip].map(|id| id.to_string()))
                .answer()
        });
        let forks = forks.transpose()?.flatten().unwrap_or_default();
        let forks = forks.lines().map(parse_id).collect::<Result<Vec<_>>>()?;
        let baselines: Vec<_> =
            [base].into_iter().chain(forks.into_iter().filter(|fork| *fork != base)).collect();
        self.sift(self.check()?, &baselines, None)
    }

    /// For hooks, where a side without a usable board is no failure. `baselines` starts with the nearest.
    pub fn introduced(&self, baselines: &[ObjectId]) -> Result<Comparison> {
        let (examination, boards) = load::with_case(self, |mut case| {
            let unusable = case.set_aside_unusable();
            Ok((case.findings(), Boards { usable: case.roots(), unusable }))
        })?;
        self.sift(examination, baselines, Some(&boards))
    }

    fn sift(
        &self,
        mut examination: Examination,
        baselines: &[ObjectId],
        now: Option<&Boards>,
    ) -> Result<Comparison> {
        let (mut known, mut blind_spots) = (HashSet::new(), HashSet::new());
        let mut nearest = None::<Boards>;
        for &baseline in baselines {
            if nearest.is_some() && examination.findings.is_empty() {
                break;
            }
            load::with_baseline(self, baseline, |mut case| {
                let unusable = case.set_aside_unusable();
                nearest.get_or_insert(Boards { usable: case.roots(), unusable });
                if !examination.findings.is_empty() {
                    let old = case.findings();
                    known.extend(old.findings.iter().flat_map(Finding::parts));
                    blind_spots.extend(old.blind_spots);
                }
                Ok(())
            })?;
            examination
                .findings
                .retain(|finding| finding.parts().iter().any(|part| !known.contains(part)));
        }
        let before = nearest.unwrap_or_default();
        let was_hidden = |finding: &mut Finding| {
            let in_unusable_board = finding
                .fault
                .location
                .path
                .iter()
                .any(|path| before.unusable.iter().any(|board| path.is_within(board)));
            in_unusable_board
                || BlindSpot::around(&finding.fault)
                    .any(|spot| blind_spots.contains(&(finding.rule.name, spot)))
        };
        let uncovered = examination.findings.extract_if(.., was_hidden).collect();
        let mut comparison = Comparison { examination, uncovered, notices: Vec::new() };
        now.into_iter().for_each(|now| comparison.note_losses(&before, now));
        Ok(comparison)
    }
}

impl Comparison {
    fn note_losses(&mut self, before: &Boards, now: &Boards) {
        for folder in before.usable.iter().filter(|folder| !now.usable.contains(folder)) {
            let layout = Layout::new(folder.clone());
            if now.unusable.contains(folder) && layout.has_structure() {
                // Whatever the settings say: without it, nothing would be checked again.
                let fault = Fault::new(
                    Location::file(&layout.identity()),
                    "the identity was removed, so the board can no longer be checked",
                );
                self.examination.findings.insert(
                    0,
                    Finding {
                        rule: &rules::MISSING_PROJECT_ID.info,
                        severity: Severity::Error,
                        fault,
                        occurrence: 0,
                    },
                );
            } else if now.usable.is_empty() {
                self.notices.push(format!("the board in {folder}/ was removed"));
            }
        }
        let unchecked = now.unusable.iter().filter(|folder| !before.usable.contains(folder));
        self.notices.extend(unchecked.map(|folder| {
            format!("{folder}/ is not a board with an identity, and was not checked")
        }));
    }
}
