//! Undoes a run by content, as a new run of its own. It never rewrites history or drops later work.

use std::collections::{BTreeMap, BTreeSet};

use super::apply::{ApplyOptions, RunKind};
use super::runs::{Manifest, Runs};
use super::{Session, disk};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::list;
use crate::model::edit::Move;
use crate::series::revert::{Obstacle, revert};
use crate::series::{Change, Patch, Series};

impl Session<'_> {
    /// Undoes the run whose id starts with `prefix`, or else this worktree's latest.
    pub fn undo(&self, prefix: Option<&str>, options: ApplyOptions<'_>) -> Result<Manifest> {
        if prefix.is_none() && self.took_back {
            return Err(Error::refused(
                "recovery has just taken the latest run back, so no other was undone",
            )
            .hint("`git medic undo` again goes one run further back"));
        }

        let runs = Runs::with_published(self.repository)?;
        let run = match prefix {
            Some(prefix) => runs.find(prefix)?,
            None => runs.standing().next().ok_or_else(|| {
                Error::usage("there is no run to undo in this worktree").hint("`git medic log` lists the runs, and `git medic undo ID` takes any that is in effect here")
            })?,
        };
        // Content decides: an undo on one branch leaves the run in effect on another.
        let (changes, moves) =
            self.reverted(run, &runs.changes(self.repository, run)?).map_err(|error| match runs
                .undone_by(run)
            {
                Some(undo) => Error::usage(format!("run {} is already undone", run.id))
                    .hint(format!("`git medic undo {undo}` brings it back")),
                None => error,
            })?;
        let patch = Patch {
            rule: "undo".into(),
            subject: format!("Undo git medic run {}", run.id),
            reason: format!(
                "This takes back the changes made for {}.",
                list(run.patches.iter().map(|patch| &patch.rule))
            ),
            changes,
            moves,
            ..Patch::default()
        };
        let series = Series {
            patches: vec![patch],
            modes: run.modes.clone(),
            vacated: run.created_folders.clone(),
            ..Series::new(run.roots.clone())
        };
        self.transact(&series, RunKind::Undo(run), options)
    }

    /// An edited file's path now: records move between status folders under the same name.
    fn whereabouts(
        &self,
        change: &Change,
        roots: &[RepoPath],
        files: &mut Option<BTreeSet<RepoPath>>,
    ) -> Result<RepoPath> {
        let (root, git) = (self.repository.root()?, &self.repository.git);
        if change.before.is_none() || change.after.is_none() || change.path.on_disk(root).exists() {
            return Ok(change.path.clone());
        }
        if files.is_none() {
            let tracked = git.index_entries(roots)?.into_iter().map(|entry| entry.path);
            *files = Some(
                tracked
                    .chain(git.untracked_files(roots)?)
                    .chain(git.ignored_files(roots)?)
                    .collect(),
            );
        }
        let is_namesake = |path: &&RepoPath| {
            path.file_name() == change.path.file_name() && path.on_disk(root).exists()
        };
        Ok(match files.iter().flatten().filter(is_namesake).collect::<Vec<_>>()[..] {
            [only] => only.clone(),
            _ => change.path.clone(),
        })
    }

    fn reverted(&self, run: &Manifest, changes: &[Change]) -> Result<(Vec<Change>, Vec<Move>)> {
        let root = self.repository.root()?;
        let (mut reverted, mut moves, mut obstacles) = (Vec::new(), Vec::new(), Vec::new());
        let mut names = None;
        for (origin, change) in followed(run, changes) {
            let path = self.whereabouts(&change, &run.roots, &mut names)?;
            // A record that has changed folders since stays in its new one.
            let home = match path == change.path {
                true => origin.clone(),
                false => path.parent().child(origin.file_name())?,
            };
            disk::require_no_links(root, &path)?;
            disk::require_no_links(root, &home)?;
            let current = disk::read(&path.on_disk(root))?;
            let is_only_moved = change.before == change.after && current.is_some();
            let outcome =
                if is_only_moved { Ok(current.clone()) } else { revert(&change, &current) };
            let why = match outcome {
                Ok(after) if home == path => {
                    reverted.push(Change { path, before: current, after });
                    continue;
                }
                Ok(after) if home.on_disk(root).symlink_metadata().is_err() => {
                    reverted.push(Change { path: path.clone(), before: current, after: None });
                    reverted.push(Change { path: home.clone(), before: None, after });
                    moves.push(Move { from: path, to: home });
                    continue;
                }
                Ok(_) => format!("{home} is in the way"),
                Err(Obstacle::Absent) => "the change is absent".into(),
                Err(Obstacle::Conflict) => "later edits conflict".into(),
                Err(Obstacle::Dependent) => {
                    "later lines stand under one that the run added; move or delete them".into()
                }
            };
            obstacles.push(format!("{}: {why}", change.path));
        }
        if obstacles.is_empty() {
            reverted.sort_by(|one, other| one.path.cmp(&other.path));
            return Ok((reverted, moves));
        }
        Err(Error::refused(format!("run {} cannot be undone here", run.id))
            .details(obstacles)
            .hint(format!("`git medic log --patch {}` shows what it changed", run.id))
            .hint("`git medic undo ID` undoes another run"))
    }
}

/// Each file's first path, and all that the run did to it, under its last path.
fn followed<'a>(run: &Manifest, changes: &'a [Change]) -> Vec<(&'a RepoPath, Change)> {
    let mut files: BTreeMap<_, _> = changes.iter().map(|change| (&change.path, change)).collect();
    let mut followed = Vec::new();
    for Move { from, to } in Move::net(&run.moves) {
        // Where one file has taken another's name, each path is taken back on its own.
        if let (Some(&old), Some(&new)) = (files.get(&from), files.get(&to))
            && old.after.is_none()
            && new.before.is_none()
        {
            followed.push((&old.path, Change { before: old.before.clone(), ..new.clone() }));
            files.remove(&from);
            files.remove(&to);
        }
    }
    followed.extend(files.into_iter().map(|(path, change)| (path, change.clone())));
    followed
}
