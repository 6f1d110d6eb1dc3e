//! Checks that a stored repair still fits the board.
//!
//! The files that a patch writes may be as they were, and the patch still be wrong: the missing task
//! has been written since, or the finished one reopened. So the repair is planned again, and a stored
//! patch stands only if the new plan makes its changes too.

use std::collections::{HashMap, HashSet};

use super::origin::{FollowUp, Origin, OwnOrigin};
use super::{Examination, Request, Source, Workspace, accepted};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::path::RepoPath;
use crate::formats;
use crate::git::parse_id;
use crate::rules::{Choices, Side};
use crate::series::{Change, Content, Patch, Series};
use crate::syntax::{Text, line_changes};
use crate::transaction::{Proposal, require_allowed};

impl Workspace<'_> {
    /// `chosen` is what is to be applied or published of the proposal. Returns the examination, if that took one.
    pub(super) fn require_current(
        &self,
        proposal: &Proposal,
        chosen: &Series,
    ) -> Result<Option<Examination>> {
        // The transaction refuses that, and knows more about why.
        if Proposal::is_stale(&self.repository, &proposal.series) {
            return Ok(None);
        }
        require_allowed(self.repository.root()?, chosen)?;
        let mut patches: Vec<_> = proposal.series.patches.iter().collect();
        patches.retain(|patch| chosen.patches.iter().any(|one| one.rule == patch.rule));
        // This one rests on the file that it writes.
        patches.retain(|patch| patch.rule != accepted::PATCH);
        let request = Request { now: proposal.time, ..self.request(Source::Worktree)? };
        let mut examination = None;
        let (outdated, hint) = match Origin::of(proposal) {
            Origin::Examine { level, boards, choices } => {
                let mut request = boards.in_request(Request { level, ..request });
                let mut rules =
                    Vec::from_iter(proposal.series.patches.iter().map(|patch| patch.rule.clone()));
                rules.retain(|name| name != accepted::PATCH);
                // `--only` may have named a rule that does not run otherwise.
                if !rules.iter().all(|name| request.rules().any(|rule| rule.info().name == name)) {
                    request.only =
                        rules.iter().filter_map(|name| Some(formats::rule(name)?.info())).collect();
                }
                // Where its options were not stored, any that give these patches will do.
                let guesses = [None, Some(Side::File), Some(Side::Index)].map(|prefer| Choices {
                    fix: rules.clone(),
                    prefer,
                    ..Choices::default()
                });
                patches.retain(|patch| choices.is_some() || patch.moves.is_empty());
                for choices in choices.map_or(guesses.into(), |choices| vec![*choices]) {
                    let request = Request { choices, ..request.clone() };
                    match request.plan_for(&rules) {
                        Ok((found, fresh)) => {
                            (examination, patches) = (Some(found), not_in(&fresh, patches))
                        }
                        // Such as a `--keep` whose duplicate is gone.
                        Err(error) if error.kind == ErrorKind::Usage => {}
                        Err(error) => return Err(error),
                    }
                }
                (patches, "`git medic` examines the board as it is now")
            }
            Origin::Own(origin) => {
                let Some(&FollowUp { replan: Some(replan), hint, .. }) = self.follow_up(&origin)
                else {
                    return Ok(None);
                };
                (
                    not_in(
                        &replan(Request { boards: vec![origin.board], ..request }, proposal)?,
                        patches,
                    ),
                    hint,
                )
            }
            Origin::Worktree { head } => {
                let ends = [head.as_deref().map(parse_id).transpose()?, self.repository.head()?];
                let [old, new] = ends.map(|id| id.unwrap_or(self.repository.hash.empty_tree()));
                let committed = self.repository.git.differing_files(old, new)?;
                patches
                    .retain(|patch| patch.changes.iter().any(|one| committed.contains(&one.path)));
                (patches, "its files were committed since; run the same check again")
            }
            // Each of these patches rests on the files that it writes, and on no others.
            Origin::Other => return Ok(None),
        };
        if outdated.is_empty() {
            return Ok(examination);
        }
        let what = format!(
            "proposal {} is stale: the repository has changed, and no longer calls for these patches",
            proposal.id
        );
        Err(Error::refused(what)
            .details(outdated.iter().map(|patch| format!("{}: {}", patch.rule, patch.subject)))
            .hint(hint))
    }

    pub(super) fn follow_up(&self, origin: &OwnOrigin) -> Option<&FollowUp> {
        self.follow_ups.iter().find(|one| one.command == origin.command)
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
