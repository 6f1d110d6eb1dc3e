//! Undoes a run by content, as a new run of its own. Never rewrites history or drops later work.

use super::apply::{ApplyOptions, Purpose};
use super::runs::{Manifest, Runs};
use super::{Session, disk};
use crate::error::{Error, Result};
use crate::series::revert::{Obstacle, revert};
use crate::series::{Change, Move, Patch, Series};
use crate::words::list;

impl Session<'_> {
    /// Undoes the run whose id starts with `prefix`, or else this worktree's latest.
    pub fn undo(&self, prefix: Option<&str>, options: ApplyOptions) -> Result<Manifest> {
        self.require_idle()?;
        let runs = Runs::load(self.repository)?;
        let run = match prefix {
            Some(prefix) => runs.find(prefix)?,
            None => runs.standing().next().ok_or_else(|| {
                Error::new("there is no run to undo in this worktree")
                    .hint("`git medic log` lists the runs")
            })?,
        };
        if let Some(undo) = runs.undone_by(run) {
            return Err(Error::new(format!("run {} is already undone", run.id))
                .hint(format!("`git medic undo {undo}` brings it back")));
        }
        let patch = Patch {
            rule: "undo".into(),
            subject: format!("Undo git medic run {}", run.id),
            reason: format!(
                "This takes back the changes made for {}.",
                list(run.patches.iter().map(|patch| &patch.rule))
            ),
            changes: self.reverted(run, &runs.changes(run)?)?,
            moves: run
                .moves
                .iter()
                .map(|step| Move { from: step.to.clone(), to: step.from.clone() })
                .collect(),
        };
        let series = Series { roots: run.roots.clone(), patches: vec![patch] };
        self.transact(&series, &Purpose::Undo(run), options)
    }

    fn reverted(&self, run: &Manifest, changes: &[Change]) -> Result<Vec<Change>> {
        let root = self.repository.root()?;
        let (mut reverted, mut obstacles) = (Vec::new(), Vec::new());
        for change in changes {
            disk::require_no_links(root, &change.path)?;
            let current = disk::read(&change.path.on_disk(root))?;
            match revert(change, &current) {
                Ok(after) => {
                    reverted.push(Change { path: change.path.clone(), before: current, after })
                }
                Err(Obstacle::Absent) => {
                    obstacles.push(format!("{}: the change is absent", change.path))
                }
                Err(Obstacle::Conflict) => {
                    obstacles.push(format!("{}: later edits conflict", change.path))
                }
            }
        }
        if obstacles.is_empty() {
            return Ok(reverted);
        }
        Err(Error::new(format!("run {} cannot be undone here", run.id))
            .details(obstacles)
            .hint(format!(
                "`git medic log --patch {}` shows what it changed, to take back by hand",
                run.id
            ))
            .hint("`git medic undo ID` undoes another run"))
    }
}
