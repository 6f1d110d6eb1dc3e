//! The fix loop: one rule at a time, each on the result of the last, until nothing is left.
//!
//! A fix that damages another value, changes what a reference means, or does not cure its own
//! finding, never enters the series.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::batch::Batch;
use super::{Change, Content, Patch, Series};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::model::edit::{Edit, Fix, Withheld};
use crate::model::finding::{Fault, Finding, Remedy, RuleInfo};
use crate::model::proof::Proof;
use crate::model::snapshot::Snapshot;
use crate::references::Moves;

/// Rules are ordered so that one pass is enough; the next only confirms it.
const MAX_PASSES: usize = 5;
/// A rule needs another round when its fixes collide or one is withheld.
const MAX_ROUNDS: usize = 50;

/// Whatever is being repaired, as far as the loop needs to know it.
pub trait Repairable: Sized {
    fn with_snapshot(&self, snapshot: Snapshot) -> Self;

    /// The rule's faults whose fixes the user wants.
    fn fixable(&self, rule: &'static RuleInfo) -> Vec<Fault>;

    /// The fixes by which paths follow what `edits` move, and a snapshot that has their files too.
    fn following(&self, edits: &[&Edit]) -> Result<(Vec<Fix>, Snapshot), Withheld>;

    /// The positions of the `fixed` faults whose fixes made a reference mean something else in `after`.
    fn changed_meanings(&self, after: &Self, fixed: &[&Fault]) -> Vec<(usize, Withheld)>;
}

pub struct Plan<P> {
    pub series: Series,
    /// What is left once the series is applied.
    result: P,
    withheld: HashMap<Key, Withheld>,
    made: HashMap<Key, Fix>,
    /// What was there before any patch, once there is one.
    original: Option<P>,
}

/// A fault that has lost some of its parts is another fault.
type Key = (&'static str, Option<RepoPath>, String, usize);

fn key(rule: &RuleInfo, fault: &Fault) -> Key {
    (rule.name, fault.location.path.clone(), fault.identity(), fault.parts.len())
}

pub fn plan<P: Repairable>(
    start: P,
    rules: &[&'static RuleInfo],
    roots: Vec<RepoPath>,
) -> Result<Plan<P>> {
    let mut plan = Plan {
        series: Series::new(roots),
        result: start,
        withheld: HashMap::new(),
        made: HashMap::new(),
        original: None,
    };
    let mut restless = Vec::new();
    for _ in 0..MAX_PASSES {
        restless.clear();
        for &rule in rules {
            if let Some(patch) = plan.patch_for(rule)? {
                tracing::debug!(rule = rule.name, files = patch.changes.len(), "planned");
                plan.series.patches.push(patch);
                restless.push(rule.name);
            }
        }
        if restless.is_empty() {
            return Ok(plan);
        }
    }
    Err(unsettled(&restless))
}

fn unsettled(rules: &[&str]) -> Error {
    Error::bug("these rules' fixes never settle")
        .details(rules)
        .hint("`--skip RULE` leaves a rule out")
}

/// One rule's patch, while its rounds go on.
#[derive(Default)]
struct Draft {
    patch: Patch,
    changes: BTreeMap<RepoPath, Change>,
}

/// What a round of fixes leads to.
struct Round<P> {
    result: P,
    patch: Patch,
    /// The folders that it leaves empty.
    vacated: Vec<RepoPath>,
    remaining: Vec<Fault>,
}

/// The positions of the faults whose fixes are withheld, each with the reason.
type Refusals = Vec<(usize, Withheld)>;

impl<P: Repairable> Plan<P> {
    /// Corrects each finding's offer by what the loop did: it drops some fixes, and an
    /// earlier patch can make possible one that was withheld.
    pub fn revise_offers(&self, findings: &mut [Finding]) {
        for finding in findings {
            let key = key(finding.rule, &finding.fault);
            if let Some(reason) = self.withheld.get(&key) {
                finding.fault.withhold(reason);
            } else if let Some(fix) = self.made.get(&key) {
                finding.fault.remedy = Remedy::Fix(fix.clone());
                finding.fault.questions.clear();
            }
        }
    }

    fn patch_for(&mut self, rule: &'static RuleInfo) -> Result<Option<Patch>> {
        let Some(repair) = &rule.repair else { return Ok(None) };
        let mut draft = Draft::default();
        let mut faults = self.result.fixable(rule);
        let needs = self.needs(rule, &faults);
        for _ in 0..MAX_ROUNDS {
            faults.retain(|fault| !self.withheld.contains_key(&key(rule, fault)));
            if faults.is_empty() {
                let patch = Patch {
                    rule: rule.name.into(),
                    subject: repair.subject.into(),
                    reason: rule.reason().into(),
                    needs,
                    ..draft.finish()
                };
                return Ok(Some(patch).filter(|patch| !patch.changes.is_empty()));
            }
            let (batch, fixed) = batch_of(&faults);
            match self.round(rule, batch, &fixed) {
                Ok(Round { result, patch, vacated, remaining }) => {
                    for fault in &fixed {
                        self.made
                            .extend(fault.offered_fix().map(|fix| (key(rule, fault), fix.clone())));
                    }
                    let previous = std::mem::replace(&mut self.result, result);
                    self.original.get_or_insert(previous);
                    self.series.vacated.extend(vacated);
                    draft.add(patch);
                    faults = remaining;
                }
                Err(refusals) => {
                    self.withheld
                        .extend(refusals.into_iter().map(|(n, why)| (key(rule, fixed[n]), why)));
                }
            }
        }
        Err(unsettled(&[rule.name]))
    }

    /// The earlier patches that changed a file on which one of these fixes rests, where
    /// that fix would have been another one, or none, without them.
    fn needs(&self, rule: &'static RuleInfo, faults: &[Fault]) -> Vec<String> {
        let Some(original) = self.original.as_ref() else {
            return Vec::new();
        };
        if faults.is_empty() {
            return Vec::new();
        }
        let texts = |fault: &Fault| -> Vec<String> {
            fault.edits().iter().flat_map(Edit::splices).map(|splice| splice.text.clone()).collect()
        };
        let offered: HashMap<_, _> =
            original.fixable(rule).iter().map(|fault| (key(rule, fault), texts(fault))).collect();
        let altered =
            faults.iter().filter(|fault| offered.get(&key(rule, fault)) != Some(&texts(fault)));
        let sources: HashSet<_> = altered.flat_map(Fault::sources).collect();
        let needed = self
            .series
            .patches
            .iter()
            .filter(|patch| patch.changes.iter().any(|change| sources.contains(&change.path)));
        needed.map(|patch| patch.rule.clone()).collect()
    }

    /// Makes the fixes of `batch` with the paths that follow them, and checks the result.
    fn round(
        &self,
        rule: &'static RuleInfo,
        batch: Batch<'_>,
        fixed: &[&Fault],
    ) -> Result<Round<P>, Refusals> {
        let refuse = |reason: &str, is_culprit: &dyn Fn(&Fault) -> bool| -> Refusals {
            (0..fixed.len()).filter(|n| is_culprit(fixed[*n])).map(|n| (n, reason.into())).collect()
        };
        let edits: Vec<_> = fixed.iter().flat_map(|fault| fault.edits()).collect();
        let (links, before) =
            self.result.following(&edits).map_err(|reason| refuse(&reason, &|_| true))?;
        let mut batch = batch;
        if !links.iter().all(|link| batch.offer(link.edits())) {
            return Err(refuse("a path to it cannot follow", &|_| true));
        }
        let (mut patch, mut after) = finish(batch, &before).map_err(|failed| {
            let edits_one =
                |fault: &Fault| fault.edits().iter().any(|edit| failed.contains(&edit.path));
            let is_link = !fixed.iter().any(|fault| edits_one(fault));
            refuse("the edit would change another value", &|fault| is_link || edits_one(fault))
        })?;
        let moves = Moves::of(edits);
        let dropped = moves.files().filter(|(path, _)| moves.is_dropped(path));
        after.dropped.extend(dropped.map(|(copy, original)| (copy.clone(), original.clone())));
        let vacated = vacated(&moves, &after);
        let result = self.result.with_snapshot(after);
        let harmful = self.result.changed_meanings(&result, fixed);
        if !harmful.is_empty() {
            return Err(harmful);
        }
        let remaining = result.fixable(rule);
        let persistent: HashSet<_> = remaining.iter().map(|fault| key(rule, fault)).collect();
        let useless =
            refuse("the edit would not cure it", &|fault| persistent.contains(&key(rule, fault)));
        if !useless.is_empty() {
            return Err(useless);
        }
        patch.renumbered = fixed.iter().flat_map(|fault| fault.renumbered.clone()).collect();
        patch.leftovers = fixed.iter().flat_map(|fault| fault.leftovers.clone()).collect();
        Ok(Round { result, patch, vacated, remaining })
    }
}

/// The fixes that do not collide, and their faults.
///
/// The guard would blame a renumbering for what the index gives another record, so those go apart.
fn batch_of(faults: &[Fault]) -> (Batch<'_>, Vec<&Fault>) {
    let is_listed =
        |fault: &Fault| fault.offered_fix().is_some_and(|fix| fix.proof() == Proof::Listed);
    let has_listed = faults.iter().any(is_listed);
    let (mut batch, mut fixed) = (Batch::default(), Vec::new());
    for fault in faults {
        if is_listed(fault) == has_listed && batch.offer(fault.edits()) {
            fixed.push(fault);
        }
    }
    (batch, fixed)
}

/// The folders that have moved as a whole, with those below them, parents first.
fn vacated(moves: &Moves, after: &Snapshot) -> Vec<RepoPath> {
    let left = moves.files().flat_map(|(from, _)| from.ancestors());
    let empty = after.empty_folders().flat_map(RepoPath::with_ancestors);
    let mut folders: Vec<_> =
        left.chain(empty).filter(|folder| moves.unit_of(folder).is_some()).collect();
    folders.sort();
    folders.dedup();
    folders
}

impl Draft {
    fn add(&mut self, round: Patch) {
        for change in round.changes {
            let known = self.changes.entry(change.path.clone()).or_insert_with(|| change.clone());
            known.after = change.after;
        }
        self.patch.renumbered.extend(round.renumbered);
        self.patch.leftovers.extend(round.leftovers);
        let new_paths: HashMap<_, _> =
            round.moves.iter().map(|step| (&step.from, &step.to)).collect();
        for place in self.patch.renumbered.iter_mut().flat_map(|one| &mut one.mentions) {
            if let Some(&path) = new_paths.get(&place.path) {
                place.path = path.clone();
            }
        }
        self.patch.moves.extend(round.moves);
    }

    fn finish(self) -> Patch {
        let changes = self.changes.into_values().filter(|change| change.before != change.after);
        Patch { changes: changes.collect(), ..self.patch }
    }
}

/// The changes and moves of edits that a command has asked for, and the snapshot after them.
pub fn make(snapshot: &Snapshot, edits: Vec<Edit>) -> Result<(Patch, Snapshot)> {
    let mut batch = Batch::default();
    batch.offer(&edits);
    finish(batch, snapshot)
        .map_err(|failed| Error::refused("these files cannot be edited safely").details(failed))
}

fn finish(batch: Batch<'_>, before: &Snapshot) -> Result<(Patch, Snapshot), Vec<RepoPath>> {
    let (files, moves) = batch.finish(before)?;
    let paths: Vec<_> = files.iter().map(|(path, _)| path.clone()).collect();
    let mut after = before.with(files);
    after.note_moves(&moves);
    let content =
        |snapshot: &Snapshot, path: &RepoPath| -> Content { snapshot.file(path)?.bytes() };
    let changes = paths.into_iter().map(|path| Change {
        before: content(before, &path),
        after: content(&after, &path),
        path,
    });
    let changes = changes.filter(|change| change.before != change.after).collect();
    Ok((Patch { changes, moves, ..Patch::default() }, after))
}
