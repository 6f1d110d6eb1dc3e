//! Checks each fix against the files outside the board and git's attributes, which no rule can see.

use std::collections::HashMap;

use super::LoadedBoards;
use crate::base::path::RepoPath;
use crate::engine::Source;
use crate::git::attributes::{Treatment, is_rule_file};
use crate::model::AnyBoard;
use crate::model::edit::{Action, Edit, Fix, Withheld};
use crate::model::finding::{Fault, Remedy, RuleInfo};
use crate::model::snapshot::{File, Opaque, Snapshot};
use crate::references::{Moves, Reference, Scene};
use crate::rules::Purpose;
use crate::series;

type Treatments = HashMap<RepoPath, Treatment>;

impl LoadedBoards<'_> {
    pub(super) fn scene<'s>(&'s self, snapshot: &'s Snapshot) -> Scene<'s> {
        let boards = self.boards.iter().filter(|loaded| !loaded.format.is_scattered());
        let boards = boards.map(|loaded| &*loaded.board as &dyn AnyBoard).collect();
        Scene { snapshot, boards, opt_ins: &self.request.choices.opt_ins }
    }

    /// Lowers or withholds the fixes of `faults`. An error is a reason to withhold them all.
    pub(super) fn vet(&self, rule: &RuleInfo, faults: &mut [Fault]) -> Result<(), Withheld> {
        // A hook must not wait for a search, and plans nothing. Without one, no move is proved.
        if matches!(self.env.purpose, Purpose::Hook | Purpose::Baseline) {
            for fault in faults.iter_mut().filter(|fault| !Moves::of(fault.edits()).is_empty()) {
                require_review(fault);
            }
            return Ok(());
        }
        let is_wanted = |fault: &Fault| {
            self.request.choices.fixes(rule)
                || !fault.renumbered.is_empty()
                || fault.offered_fix().is_some_and(Fix::is_safe)
        };
        let mut faults: Vec<_> = faults.iter_mut().filter(|fault| is_wanted(fault)).collect();
        let edits: Vec<_> = faults.iter().flat_map(|fault| fault.edits()).collect();
        let snapshot = self.with_namers(&edits)?;
        let scene = self.scene(&snapshot);
        let references = scene.references(&edits);
        let treatments = self.treatments(&faults, &scene, &references)?;
        let obstacles = obstacles(&snapshot, &Moves::of(edits));

        let mut by_unit = HashMap::<_, Vec<_>>::new();
        for reference in &references {
            by_unit.entry(&reference.unit).or_default().push(reference);
        }
        for fault in &mut faults {
            let moves = Moves::of(fault.edits());
            let obstacle = moves.units().find_map(|unit| obstacles.get(unit).cloned());
            if let Some(reason) = obstacle.or_else(|| self.exposure(fault, treatments.as_ref()?)) {
                fault.withhold(reason);
                continue;
            }
            for reference in moves.units().filter_map(|unit| by_unit.get(unit)).flatten() {
                match scene.fix(reference) {
                    Some(Ok(fix)) if fix.is_safe() => {}
                    Some(Ok(_)) => require_review(fault),
                    Some(Err(reason)) => {
                        fault.withhold(reason);
                        break;
                    }
                    None => self.leave(fault, reference),
                }
            }
        }
        Ok(())
    }

    fn leave(&self, fault: &mut Fault, reference: &Reference) {
        require_review(fault);
        let leftover = reference.leftover();
        if fault.leftovers.last().is_none_or(|last| last.place != leftover.place) {
            fault.leftovers.push(leftover);
        }
        // This list goes into a commit's message.
        let is_public = !(self.env.is_ignored)(&reference.place.path);
        for one in
            fault.renumbered.iter_mut().filter(|one| is_public && one.old_path == reference.unit)
        {
            if let Err(at) = one.mentions.binary_search(&reference.place) {
                one.mentions.insert(at, reference.place.clone());
            }
        }
    }

    /// How git treats the files that the fixes carry content between, before and after them.
    fn treatments(
        &self,
        faults: &[&mut Fault],
        scene: &Scene<'_>,
        references: &[Reference],
    ) -> Result<Option<[Treatments; 2]>, Withheld> {
        let (mut paths, mut rule_edits) = (Vec::new(), Vec::new());
        for fault in faults {
            for edit in fault.edits() {
                if edit.destination().is_some()
                    || fault.sources().any(|source| *source != edit.path)
                {
                    paths.extend([&edit.path].into_iter().chain(edit.destination()));
                }
                rule_edits.extend(is_rule_file(&edit.path).then(|| edit.clone()));
            }
            paths.extend(
                fault
                    .sources()
                    .filter(|source| fault.edits().iter().any(|edit| edit.path != **source)),
            );
        }
        if paths.is_empty() || !matches!(self.request.source, Source::Worktree) {
            return Ok(None);
        }
        for reference in references.iter().filter(|one| is_rule_file(&one.place.path)) {
            rule_edits.extend(
                scene.fix(reference).into_iter().flatten().flat_map(|fix| fix.edits().to_vec()),
            );
        }
        paths.sort();
        paths.dedup();
        let ask = || {
            let before = self.request.repository.treatments(&paths, &[])?;
            if rule_edits.is_empty() {
                return Ok([before.clone(), before]);
            }
            let (patch, _) = series::make(scene.snapshot, rule_edits)?;
            let written = patch
                .changes
                .iter()
                .map(|one| (&one.path, one.after.as_deref().unwrap_or_default()));
            Ok([before, self.request.repository.treatments(&paths, &Vec::from_iter(written))?])
        };
        ask().map(Some).map_err(|error: crate::base::error::Error| error.message())
    }

    /// Why the fix would take content from under its filter, its other attributes or its ignore rule.
    fn exposure(&self, fault: &Fault, [before, after]: &[Treatments; 2]) -> Option<Withheld> {
        for edit in fault.edits() {
            let Some(to) = edit.destination() else { continue };
            let (old, new) = (before.get(&edit.path)?, after.get(to)?);
            if let Some(attribute) = old.lost_in(new) {
                return Some(format!(
                    "{to} would lose `{attribute}`; give it that in .gitattributes, or pass `--rewrite .gitattributes`"
                ));
            }
            if !new.is_ignored && (self.env.is_ignored)(&edit.path) {
                return Some(format!(
                    "git would no longer ignore or overlook {} as {to}; ignore that path too",
                    edit.path
                ));
            }
        }
        // A new id says nothing of what its record holds.
        if !fault.renumbered.is_empty() {
            return None;
        }
        let (source, filter) =
            fault.sources().find_map(|path| Some((path, before.get(path)?.filter()?)))?;
        let writes =
            |edit: &&Edit| matches!(edit.action, Action::Splice { .. } | Action::Create(_));
        let mut written = fault.edits().iter().filter(writes).map(|edit| &edit.path);
        let open = written.find(|path| {
            *path != source && after.get(*path).is_some_and(|one| one.filter() != Some(filter))
        })?;
        Some(format!("it rests on {source}, and {open} lacks that file's `filter={filter}`"))
    }
}

fn require_review(fault: &mut Fault) {
    if let Remedy::Fix(fix) = &mut fault.remedy {
        fix.require_review();
    }
}

/// Why each file or folder cannot move: a symbolic link would dangle, or a file that may name it is unreadable.
fn obstacles(snapshot: &Snapshot, moves: &Moves) -> HashMap<RepoPath, Withheld> {
    let mut obstacles = HashMap::new();
    for (path, file) in snapshot.files().filter(|_| !moves.is_empty()) {
        if let File::Opaque(why @ Opaque::Failed(_)) = file {
            return moves
                .units()
                .map(|unit| (unit.clone(), format!("{path} may name it, and {why}")))
                .collect();
        }
        if let Some(target) = snapshot.link_target(path)
            && let Some(unit) = moves.unit_of(&target)
        {
            obstacles.insert(
                unit.clone(),
                format!("{path} is a symbolic link to {target}; remove it first"),
            );
        }
    }
    obstacles
}
