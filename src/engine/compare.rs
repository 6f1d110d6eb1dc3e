//! Keeps the findings that a change introduces.
//!
//! A finding is not new if an earlier side had it, or if its rule could not run there.

use std::collections::{BTreeSet, HashSet};

use super::discovery::Markers;
use super::places::Place;
use super::succession::{BoardKey, Succession};
use super::{Examination, Request, Source, load};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::{list, shell_word};
use crate::formats;
use crate::git::{ObjectId, TrialMerge};
use crate::model::edit::Fix;
use crate::model::finding::{BlindSpot, Fault, Finding, Remedy, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{BoardId, Location};
use crate::rules::Purpose;
use crate::rules::ids::DUPLICATE_ID;

/// Only a comparison can find this, so it is not among the rules, and no setting turns it off.
pub static REMOVED_IDENTITY: RuleInfo = RuleInfo {
    name: "removed-identity",
    check: "L1-C",
    level: 1,
    severity: Severity::Error,
    summary: "The board's identity was removed",
    explanation: "Without it, the board would never be checked again. Only a hook reports this, \
                  and no setting turns it off.",
    example: "git rm .gald3r/.identity",
    repair: None,
};

#[derive(Default)]
pub struct Comparison {
    /// With the new findings only.
    pub examination: Examination,
    /// Findings that could not be checked before. They never count against the change.
    pub uncovered: Vec<Finding>,
    pub notices: Vec<String>,
}

/// The boards of one side.
#[derive(Default)]
struct Boards {
    usable: Vec<BoardId>,
    /// Without an identity, or not a folder at all.
    unusable: Vec<Place>,
}

impl Boards {
    fn has_usable(&self, folder: &RepoPath) -> bool {
        self.usable.iter().any(|board| board.folder == *folder)
    }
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
            return Err(Error::refused(format!(
                "this shallow clone does not reach back to where it left {revision}"
            ))
            .hint(HINT));
        }
        // The fork is what the change was made on, so it comes first.
        let baselines: Vec<_> =
            forks.iter().copied().chain(Some(base).filter(|base| !forks.contains(base))).collect();
        let request =
            Request { purpose: Purpose::Comparison, baselines: baselines.clone(), ..self.clone() };
        let examination =
            request.check().or_else(|error| request.without_board(baselines[0]).ok_or(error))?;
        let (mut comparison, _) = request.sift(examination, &baselines)?;
        comparison.excuse_undone_repairs(&request)?;
        if tip
            .is_some_and(|tip| !forks.is_empty() && !forks.contains(&tip) && !forks.contains(&base))
        {
            self.add_merge(&mut comparison.examination, revision)?;
        }
        Ok(comparison)
    }

    /// An empty examination, if there is no board now and `baseline` had one.
    fn without_board(&self, baseline: ObjectId) -> Option<Examination> {
        let has_none = load::with_boards(self, |boards| Ok(boards.boards.is_empty())).ok()?;
        let had_one =
            load::with_baseline(self, baseline, |boards| Ok(!boards.boards.is_empty())).ok()?;
        (has_none && had_one).then(Examination::default)
    }

    /// Adds what neither side has, and their merge would.
    fn add_merge(&self, examination: &mut Examination, revision: &str) -> Result<()> {
        let known: HashSet<_> = examination.findings.iter().map(Finding::key).collect();
        let mut found = self.merged(revision, true)?.examination;
        // The worktree may have mended what HEAD would bring.
        let ours = self.repository.require_commit(self.tip())?;
        let edited = match self.source {
            Source::Revision(_) => BTreeSet::new(),
            _ => self.repository.git.files_changed_since(ours, &self.scope()?)?,
        };
        found.findings.retain(|finding| {
            !known.contains(&finding.key())
                && !finding.fault.sources().any(|path| edited.contains(path))
        });
        for Finding { fault, .. } in &mut found.findings {
            fault.message += &format!(" (once {revision} is merged)");
        }
        examination.take_in(found);
        Ok(())
    }

    /// What a merge with `revision` has that the examined commit has not.
    pub fn merging(&self, revision: &str) -> Result<Comparison> {
        self.merged(revision, false)
    }

    fn merged(&self, revision: &str, excuses_theirs: bool) -> Result<Comparison> {
        let (ours, theirs) = (
            self.repository.require_commit(self.tip())?,
            self.repository.require_commit(revision)?,
        );
        let merge = TrialMerge::new(self.repository, ours, theirs)?;
        let baselines = if excuses_theirs { vec![ours, theirs] } else { vec![ours] };
        let source = Source::Revision(merge.commit.to_string());
        let request = Request {
            repository: &merge.repository,
            source,
            purpose: Purpose::Comparison,
            baselines: baselines.clone(),
            ..self.clone()
        };
        let (mut comparison, _) = request.sift(request.check()?, &baselines)?;
        if let Some(verdict) = &mut comparison.examination.verdict {
            verdict.is_of_merge = true;
        }
        let main = self.repository.main_branches(self.settings.main_branch.as_deref())?;
        let objects = self.repository.objects()?;
        let has =
            |commit, path: &RepoPath| matches!(objects.entry(commit, path.as_str()), Ok(Some(_)));
        for Finding { rule, fault, .. } in &mut comparison.examination.findings {
            // What could be done after the merge is of no use before it.
            if rule.name == DUPLICATE_ID.info.name
                && fault.related.iter().any(|other| other.path != fault.location.path)
                && !(fault.renumbered.is_empty() && fault.questions.is_empty())
            {
                let subject = fault.subject.as_ref().map(ToString::to_string).unwrap_or_default();
                fault.message =
                    format!("{subject} would be held by {} files", fault.related.len() + 1);
                (fault.renumbered, fault.questions) = Default::default();
                fault.remedy = Remedy::Fix(Fix::promised(Proof::History));
                let published = main.iter().find_map(|(name, commit)| {
                    let mut holders = fault.sources().filter(|path| has(*commit, path)).peekable();
                    holders.peek()?;
                    Some(holders.all(|path| has(ours, path)).then_some(name))
                });
                let command =
                    |other| format!("`git medic --fix duplicate-id --merge {}`", shell_word(other));
                fault.advice = vec![match published.flatten() {
                    Some(main) => {
                        format!("On {revision}, {} renumbers its record first.", command(main))
                    }
                    None => {
                        format!("{} renumbers this branch's own record first.", command(revision))
                    }
                }];
            }
        }
        Ok(comparison)
    }

    /// The commit that is examined, or on which the examined files rest.
    pub(super) fn tip(&self) -> &str {
        if let Source::Revision(name) = &self.source { name } else { "HEAD" }
    }

    /// For hooks, where a side without a usable board is no failure.
    pub fn introduced(&self) -> Result<Comparison> {
        let baselines = &self.baselines;
        let (examination, boards) = load::to_examine(self, |mut boards| {
            let unusable = boards.set_aside_unusable();
            Ok((boards.findings(), Boards { usable: boards.ids(), unusable }))
        })?;
        let (mut comparison, before) = self.sift(examination, baselines)?;
        comparison.excuse_undone_repairs(self)?;
        if let Some(&nearest) = baselines.first() {
            comparison.note_losses(nearest, &before, &boards);
        }
        for Place { folder, .. } in
            boards.unusable.iter().filter(|place| !before.has_usable(&place.folder))
        {
            comparison
                .notices
                .push(format!("{folder}/ is not a board with an identity, and was not checked"));
        }
        comparison.note_blind_spots();
        Ok(comparison)
    }

    /// The worktree's findings that HEAD does not have. `sort_out` first drops any that need no comparing.
    pub fn uncommitted(
        &self,
        head: Option<ObjectId>,
        sort_out: impl FnOnce(&mut Vec<Finding>),
    ) -> Result<Vec<Finding>> {
        let examination = load::to_examine(self, |mut boards| {
            boards.set_aside_unusable();
            let mut examination = boards.findings();
            sort_out(&mut examination.findings);
            if let Some(head) = head
                && !examination.findings.is_empty()
            {
                self.blobs.learn(boards.into_checkout(head));
            }
            Ok(examination)
        })?;
        if examination.findings.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.sift(examination, head.as_slice())?.0.examination.findings)
    }

    /// The boards that `baseline` has where there is none now, if it lacks one of the examined ones.
    pub(super) fn moved_since(
        &self,
        baseline: ObjectId,
        examination: &Examination,
    ) -> Result<Vec<RepoPath>> {
        let objects = self.repository.objects()?;
        let is_new = |outline: &BoardKey| {
            !outline.id.is_scattered()
                && matches!(objects.entry(baseline, outline.id.folder.as_str()), Ok(None))
        };
        if examination.findings.is_empty() || !examination.outlines.iter().any(is_new) {
            return Ok(Vec::new());
        }
        let earlier = Source::Revision(baseline.to_string());
        Ok(Markers::of(self, &earlier)?.vacated_in(&Markers::of(self, &self.source)?))
    }

    /// Only the nearest side's blind spots count: an older one's would excuse fresh damage.
    fn sift(
        &self,
        mut examination: Examination,
        baselines: &[ObjectId],
    ) -> Result<(Comparison, Boards)> {
        if let Some(verdict) = &mut examination.verdict {
            verdict.is_of_change = true;
        }
        let mut known = HashSet::new();
        let mut nearest = None;
        for &baseline in baselines {
            if nearest.is_some() && examination.findings.is_empty() {
                break;
            }
            let mut request = self.narrowed_to(&examination.findings);
            request.former_boards = self.moved_since(baseline, &examination)?;
            let (boards, succession, old) =
                load::with_baseline(&request, baseline, |mut boards| {
                    let unusable = boards.set_aside_unusable();
                    let old = if examination.findings.is_empty() {
                        Examination { outlines: boards.outlines(), ..Examination::default() }
                    } else {
                        boards.findings()
                    };
                    let succession = Succession::between(&old.outlines, &examination.outlines);
                    Ok((Boards { usable: boards.ids(), unusable }, succession, old))
                })?;

            for finding in &old.findings {
                let Some(owner) = succession.of_owner(finding.owner()) else { continue };
                known.extend(finding.parts().into_iter().map(|part| (owner.clone(), part)));
            }
            examination.findings.retain(|finding| {
                finding
                    .parts()
                    .into_iter()
                    .any(|part| !known.contains(&(finding.owner().cloned(), part)))
            });
            let blind_spots = old
                .blind_spots
                .into_iter()
                .filter_map(|(board, rule, spot)| Some((succession.of(&board)?, rule, spot)));
            nearest.get_or_insert_with(|| (boards, blind_spots.collect::<HashSet<_>>()));
        }
        let (before, blind_spots) = nearest.unwrap_or_default();
        let was_hidden = |Finding { rule, fault, board, .. }: &mut Finding| {
            let was_unusable =
                |path: &RepoPath| before.unusable.iter().any(|place| path.is_within(&place.folder));
            let was_blind = |spot| {
                board.clone().is_some_and(|board| blind_spots.contains(&(board, rule.name, spot)))
            };
            fault.sources().any(was_unusable) || BlindSpot::around(fault).any(was_blind)
        };
        let uncovered = examination.findings.extract_if(.., was_hidden).collect();
        Ok((Comparison { examination, uncovered, notices: Vec::new() }, before))
    }
}

impl Comparison {
    /// What a repair had mended is old damage, where the change takes that repair back.
    fn excuse_undone_repairs(&mut self, request: &Request<'_>) -> Result<()> {
        if self.examination.findings.iter().all(|finding| finding.severity == Severity::Note) {
            return Ok(());
        }
        let before_repairs = request.before_undone_repairs()?;
        if !before_repairs.is_empty() {
            let (sifted, _) =
                request.sift(std::mem::take(&mut self.examination), &before_repairs)?;
            self.examination = sifted.examination;
            self.uncovered.extend(sifted.uncovered);
        }
        Ok(())
    }

    fn note_losses(&mut self, nearest: ObjectId, before: &Boards, now: &Boards) {
        for board in before.usable.iter().filter(|board| !now.has_usable(&board.folder)) {
            let remains = now.unusable.iter().find(|place| place.folder == board.folder);
            if let Some(path) = remains.and_then(|place| (place.format.identity)(&place.folder)) {
                let message = format!(
                    "`git checkout {} -- {}` brings it back",
                    nearest.to_hex_with_len(10),
                    shell_word(path.as_str())
                );
                let mut loss = Examination::default();
                loss.add(
                    &REMOVED_IDENTITY,
                    Severity::Error,
                    Some(board),
                    Fault::new(Location::file(&path), message),
                );
                self.examination.findings.splice(..0, loss.ranked().findings);
            } else if !formats::is_auxiliary(board) && now.usable.iter().all(formats::is_auxiliary)
            {
                self.notices.push(format!("the board in {}/ was removed", board.folder));
            }
        }
    }

    /// A pass must not look complete while old damage hides an index from the rules.
    fn note_blind_spots(&mut self) {
        let spots = self.examination.blind_spots.iter();
        let kinds: BTreeSet<_> = spots
            .filter_map(
                |(.., spot)| if let BlindSpot::Kind(kind) = spot { Some(kind) } else { None },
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
