//! Holds a stored repair against the board as it is now.
//!
//! The files that a patch writes may be as they were, and the patch still be wrong: the missing task
//! has been written since, or the finished one reopened. So the repair is planned again, and a stored
//! patch stands only if the new plan makes its changes too.

use std::collections::{HashMap, HashSet};

use super::origin::{Choices, Origin};
use super::{Request, Source, Workspace};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::path::RepoPath;
use crate::formats;
use crate::formats::gald3r::curate::{self, Approved};
use crate::formats::gald3r::heal::{self, Heal};
use crate::git::parse_id;
use crate::model::finding::RuleInfo;
use crate::rules::Side;
use crate::series::{Change, Content, Patch, Series};
use crate::syntax::{Text, line_changes};
use crate::transaction::{Proposal, require_allowed};

impl Workspace<'_> {
    /// `chosen` is what is to be applied or published of the proposal.
    pub(super) fn require_current(&self, proposal: &Proposal, chosen: &Series) -> Result<()> {
        // The transaction refuses that, and knows more about why.
        if Proposal::is_stale(&self.repository, &proposal.series) {
            return Ok(());
        }
        require_allowed(self.repository.root()?, chosen)?;
        let mut patches: Vec<_> = proposal.series.patches.iter().collect();
        patches.retain(|patch| chosen.patches.iter().any(|one| one.rule == patch.rule));
        let request = Request { now: proposal.time, ..self.request(Source::Worktree)? };
        let (outdated, hint) = match Origin::of(proposal) {
            Origin::Examine { level, boards, choices } => {
                let only =
                    proposal.series.patches.iter().filter_map(|patch| rule(&patch.rule)).collect();
                let request = boards.in_request(Request { level, only, ..request });
                (
                    reexamined(request, choices, patches)?,
                    "`git medic` examines the board as it is now",
                )
            }
            Origin::Curate { board, .. } => {
                let approved = Approved::of(proposal.series.moves());
                let request = Request { boards: vec![board], ..request };
                let fresh = request.with_gald3r(|board| curate::plan(board, &approved))?;
                (not_in(&fresh.series, patches), "run the same curation again")
            }
            Origin::Heal { board } => {
                let request = Request { boards: vec![board], also_reads: heal::READS, ..request };
                let day = proposal.time.date_naive();
                let fresh =
                    request.with_gald3r(|board| Ok(heal::plan(board, &Heal::ALL, day, false)))?;
                (not_in(&fresh.series, patches), "`git medic heal all` shows what is left to heal")
            }
            Origin::Worktree { head } => {
                let ends = [head.as_deref().map(parse_id).transpose()?, self.repository.head()?];
                let [old, new] = ends.map(|id| id.unwrap_or(self.repository.hash.empty_tree()));
                let committed = self.repository.git.differing_files(old, new, &[])?;
                patches
                    .retain(|patch| patch.changes.iter().any(|one| committed.contains(&one.path)));
                (patches, "its files were committed since; run the same check again")
            }
            // Each of these patches rests on the files that it writes, and on no others.
            Origin::Upgrade { .. } | Origin::Other => return Ok(()),
        };
        if outdated.is_empty() {
            return Ok(());
        }
        let what = format!(
            "proposal {} is stale: the repository has changed, and no longer calls for these patches",
            proposal.id
        );
        Err(Error::refused(what)
            .details(outdated.iter().map(|patch| format!("{}: {}", patch.rule, patch.subject)))
            .hint(hint))
    }
}

fn rule(name: &str) -> Option<&'static RuleInfo> {
    formats::rule(name).map(|rule| rule.info())
}

fn reexamined<'a>(
    request: Request<'_>,
    choices: Option<Choices>,
    mut patches: Vec<&'a Patch>,
) -> Result<Vec<&'a Patch>> {
    if let Some(Choices { fix, prefer, keep, answers, merge, opt_ins }) = choices {
        let fix = fix.iter().filter_map(|name| rule(name)).collect();
        return outdated(
            &Request { fix, prefer, keep, answers, merge, opt_ins, ..request },
            patches,
        );
    }
    // Its options were not stored, so any that would give these patches will do.
    patches.retain(|patch| patch.moves.is_empty());
    for prefer in [None, Some(Side::File), Some(Side::Index)] {
        patches =
            outdated(&Request { fix: request.only.clone(), prefer, ..request.clone() }, patches)?;
    }
    Ok(patches)
}

fn outdated<'a>(request: &Request<'_>, stored: Vec<&'a Patch>) -> Result<Vec<&'a Patch>> {
    if stored.is_empty() {
        return Ok(stored);
    }
    match request.plan() {
        Ok((_, fresh)) => Ok(not_in(&fresh, stored)),
        // Such as a `--keep` whose duplicate is gone.
        Err(error) if error.kind == ErrorKind::Usage => Ok(stored),
        Err(error) => Err(error),
    }
}

/// The `stored` patches whose changes the `fresh` series does not make.
fn not_in<'a>(fresh: &Series, mut stored: Vec<&'a Patch>) -> Vec<&'a Patch> {
    stored.retain(|patch| {
        let mut planned = HashMap::<&RepoPath, Vec<&Change>>::new();
        let of_rule = fresh.patches.iter().filter(|other| other.rule == patch.rule);
        for change in of_rule.flat_map(|other| &other.changes) {
            planned.entry(&change.path).or_default().push(change);
        }
        let is_planned = |change: &Change| {
            planned
                .get(&change.path)
                .is_some_and(|others| others.iter().any(|other| is_part_of(change, other)))
        };
        // Whatever refers to a moved file has to follow, so nothing may be missing either.
        let is_whole = patch.changes.iter().all(|change| change.after.is_some())
            || planned.len() == patch.changes.len();
        !(is_whole && patch.changes.iter().all(is_planned))
    });
    stored
}

fn is_part_of(change: &Change, other: &Change) -> bool {
    if (&change.before, &change.after) == (&other.before, &other.after) {
        return true;
    }
    let text = |content: &Content| {
        content
            .as_deref()
            .and_then(|bytes| Text::decode(bytes.to_vec()))
            .map(|text| text.string)
            .unwrap_or_default()
    };
    let [own, others] = [change, other].map(|change| [text(&change.before), text(&change.after)]);
    let [own, others] = [&own, &others].map(|[old, new]| line_changes::between(old, new));
    let has_all = |all: &[&str], some: &[&str]| {
        let all: HashSet<_> = all.iter().collect();
        some.iter().all(|line| all.contains(line))
    };
    change.after.is_some() == other.after.is_some()
        && has_all(&others.added, &own.added)
        && has_all(&others.removed, &own.removed)
}
