//! Keeps the findings that a change introduces.
//!
//! What any earlier side already had is never new, and neither is what no rule could see there.

use std::collections::{BTreeSet, HashSet};

use super::{Examination, Occasion, Request, Source, load};
use crate::board::gald3r::Layout;
use crate::error::{Error, Result};
use crate::finding::{BlindSpot, Fault, Finding, Location, RuleInfo, Severity};
use crate::git::{ObjectId, TrialMerge};
use crate::path::RepoPath;
use crate::words::list;

/// Only a comparison can find this, so it is not among the rules, and no setting turns it off.
static REMOVED_IDENTITY: RuleInfo = RuleInfo {
    name: "removed-identity",
    check: "L1-C",
    level: 1,
    severity: Severity::Error,
    summary: "The board's identity was removed",
    explanation: "Without it, the board would never be checked again.",
    example: "git rm .gald3r/.identity",
    repair: None,
};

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
        const HINT: &str = "in CI, fetch the whole history (`fetch-depth: 0`)";
        let repository = self.repository;
        let base = repository.require_commit(revision).map_err(|error| error.hint(HINT))?;
        let tip = repository.commit(self.tip())?;
        let forks =
            tip.map_or(Ok(Vec::new()), |tip| repository.git.merge_bases(&["--all"], &[base, tip]))?;
        if forks.is_empty() && repository.is_shallow {
            return Err(Error::new(format!(
                "this shallow clone does not reach back to where it left {revision}"
            ))
            .hint(HINT));
        }
        // The fork is what the change was made on, so it comes first.
        let baselines: Vec<_> =
            forks.iter().copied().chain(Some(base).filter(|base| !forks.contains(base))).collect();
        let request = Request { occasion: Occasion::Comparison, ..self.clone() };
        request.sift(request.check()?, &baselines).map(|(comparison, _)| comparison)
    }

    /// What a merge with `revision` has that the examined commit has not.
    pub fn merging(&self, revision: &str) -> Result<Comparison> {
        let ours = self.repository.require_commit(self.tip())?;
        let merge =
            TrialMerge::new(self.repository, ours, self.repository.require_commit(revision)?)?;
        let source = Source::Revision(merge.commit.to_string());
        let request = Request {
            repository: &merge.repository,
            source,
            occasion: Occasion::Comparison,
            ..self.clone()
        };
        request.sift(request.check()?, &[ours]).map(|(comparison, _)| comparison)
    }

    /// The commit that is examined, or on which the examined files rest.
    pub(super) fn tip(&self) -> &str {
        if let Source::Revision(name) = &self.source { name } else { "HEAD" }
    }

    /// For hooks, where a side without a usable board is no failure. `baselines` starts with the nearest.
    pub fn introduced(&self, baselines: &[ObjectId]) -> Result<Comparison> {
        let (examination, boards) = load::with_case(self, |mut case| {
            let unusable = case.set_aside_unusable();
            Ok((case.findings(), Boards { usable: case.roots(), unusable }))
        })?;
        let (mut comparison, before) = self.sift(examination, baselines)?;
        if let Some(&nearest) = baselines.first() {
            comparison.note_losses(nearest, &before, &boards);
        }
        let unchecked = boards.unusable.iter().filter(|folder| !before.usable.contains(folder));
        comparison.notices.extend(unchecked.map(|folder| {
            format!("{folder}/ is not a board with an identity, and was not checked")
        }));
        comparison.note_blind_spots();
        Ok(comparison)
    }

    /// Only the nearest side's blind spots count: an older one's would excuse fresh damage.
    fn sift(
        &self,
        mut examination: Examination,
        baselines: &[ObjectId],
    ) -> Result<(Comparison, Boards)> {
        let mut known = HashSet::new();
        let mut nearest = None;
        for &baseline in baselines {
            if nearest.is_some() && examination.findings.is_empty() {
                break;
            }
            let side = load::with_baseline(
                &self.narrowed_to(&examination.findings),
                baseline,
                |mut case| {
                    let unusable = case.set_aside_unusable();
                    let old = (!examination.findings.is_empty()).then(|| case.findings());
                    known.extend(old.iter().flat_map(|old| &old.findings).flat_map(Finding::parts));
                    Ok((
                        Boards { usable: case.roots(), unusable },
                        old.map(|old| old.blind_spots).unwrap_or_default(),
                    ))
                },
            )?;
            nearest.get_or_insert(side);
            examination
                .findings
                .retain(|finding| finding.parts().iter().any(|part| !known.contains(part)));
        }
        let (before, blind_spots) = nearest.unwrap_or_default();
        let was_hidden = |Finding { rule, fault, .. }: &mut Finding| {
            fault.sources().any(|path| before.unusable.iter().any(|board| path.is_within(board)))
                || BlindSpot::around(fault).any(|spot| blind_spots.contains(&(rule.name, spot)))
        };
        let uncovered = examination.findings.extract_if(.., was_hidden).collect();
        Ok((Comparison { examination, uncovered, notices: Vec::new() }, before))
    }
}

impl Comparison {
    fn note_losses(&mut self, nearest: ObjectId, before: &Boards, now: &Boards) {
        for folder in before.usable.iter().filter(|folder| !now.usable.contains(folder)) {
            let layout = Layout::new(folder.clone());
            if now.unusable.contains(folder) && layout.has_structure() {
                let path = layout.identity();
                let message = format!(
                    "`git checkout {} -- {path}` brings it back",
                    nearest.to_hex_with_len(10)
                );
                let fault = Fault::new(Location::file(&path), message);
                self.examination.findings.insert(
                    0,
                    Finding {
                        rule: &REMOVED_IDENTITY,
                        severity: Severity::Error,
                        fault,
                        occurrence: 0,
                        commit: None,
                    },
                );
            } else if now.usable.is_empty() {
                self.notices.push(format!("the board in {folder}/ was removed"));
            }
        }
    }

    /// A pass must not look complete while old damage hides an index from the rules.
    fn note_blind_spots(&mut self) {
        let spots = self.examination.blind_spots.iter();
        let kinds: BTreeSet<_> = spots
            .filter_map(
                |(_, spot)| if let BlindSpot::Kind(kind) = spot { Some(kind) } else { None },
            )
            .collect();
        if !kinds.is_empty() {
            self.notices.push(format!(
                "{} rows could not be checked; `git medic check` says why",
                list(kinds)
            ));
        }
    }
}
