//! Starting a scope and checking one, from start to end.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::item;
use super::task_text::as_typed;
use super::{Baseline, Contract, Handoff, Interaction, Touch, Verified, judge, touches, verify};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::engine::Workspace;
use crate::git::Repository;
use crate::git::load::read_document;
use crate::model::finding::Observations;
use crate::model::snapshot::File;
use crate::series::{Series, Target};

/// Also the JSON's keys.
#[derive(Default, Serialize)]
pub struct Facts {
    pub surfaces: Vec<RepoPath>,
    pub changes: Option<Vec<Touch>>,
    pub verification: Vec<Verified>,
    /// `interaction_required`, as in a worker's handoff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interaction_required: Option<Interaction>,
}

#[derive(Default)]
pub struct Checked {
    pub facts: Facts,
    pub found: Observations,
    /// What puts back the paths outside the scope.
    pub series: Option<Series>,
}

/// The contract's own faults, and the contract itself if its surfaces are clear.
fn read_contract(root: &Path, file: Option<&RepoPath>, task: &str) -> (Checked, Option<Contract>) {
    let task = as_typed(task);
    let (contract, mut checked) = (Contract::read(&task, root), Checked::default());
    contract.judge(file, &mut checked.found);
    if let Some(interaction) = contract.interaction(&task, |path| path.on_disk(root).exists()) {
        checked.facts.status = Some("interaction_required");
        checked.facts.interaction_required = Some(interaction);
        return (checked, None);
    }
    checked.facts.surfaces = contract.surfaces.iter().map(|surface| surface.path.clone()).collect();
    (checked, Some(contract))
}

/// A task file with its path, or the task of the item that `name` is or has as its id.
fn task_at(workspace: &Workspace<'_>, name: &Path) -> Result<(Option<RepoPath>, String)> {
    let own = read_document(name)
        .map(|task| (workspace.repository.resolve(name).ok(), task.source().to_owned()));
    if own.as_ref().is_ok_and(|(_, task)| fold(task).contains("allowededitsurfaces")) {
        return own;
    }
    match item::task_for(workspace, &name.to_string_lossy()) {
        Ok(task) => Ok((None, task)),
        Err(_) if own.is_ok() || name.extension().is_some_and(|extension| extension == "md") => own,
        Err(error) => Err(error),
    }
}

/// Records the task and the tree, unless the task's surfaces are unclear.
pub fn start(workspace: &Workspace<'_>, file: &Path) -> Result<Checked> {
    let Workspace { repository, now, .. } = workspace;
    let (root, (file, task)) = (repository.root()?, task_at(workspace, file)?);
    let (mut checked, contract) = read_contract(root, file.as_ref(), &task);
    let Some(contract) = contract else { return Ok(checked) };
    workspace.locked(|session| {
        Baseline::of_worktree(repository, file, task, *now)?.store(session, repository, *now)
    })?;
    workspace.supersede_proposal(Some(Target::Worktree))?;
    checked.facts.verification = verify(root, &contract, None, &mut Observations::default())?;
    Ok(checked)
}

/// Checks once more with `report`, and closes the scope unless nothing is to be written.
pub fn finish<T>(
    workspace: &Workspace<'_>,
    is_dry_run: bool,
    report: impl FnOnce(&Baseline) -> Result<T>,
) -> Result<T> {
    let outcome = report(&Baseline::load(&workspace.repository)?)?;
    if !is_dry_run {
        workspace.locked(Baseline::discard)?;
    }
    Ok(outcome)
}

/// Where the branch left `since`. A task that was there already is read from there, so that the branch cannot widen it.
pub fn fork(repository: &Repository, file: &Path, since: &str) -> Result<Baseline> {
    let ends = [repository.require_commit(since)?, repository.require_commit("HEAD")?];
    let base = repository.git.merge_bases(&[], &ends)?.pop();
    let base = base.ok_or_else(|| {
        Error::refused(format!("HEAD and {since} have no commit in common"))
            .hint("in CI, fetch the whole history (`fetch-depth: 0`)")
    })?;
    let (path, objects) = (repository.resolve(file).ok(), repository.objects()?);
    let blob = path.as_ref().map(|path| objects.entry(base, path.as_str())).transpose()?.flatten();
    let task = match blob.map(|blob| objects.read(blob)).transpose()?.map(File::from_bytes) {
        Some(File::Text(task)) => task,
        _ => read_document(file)?,
    };
    let mut baseline =
        Baseline::of_commit(repository, Some(base), path.clone(), task.source().into())?;
    // A task that came with the branch is its brief, and no part of its work.
    baseline.ignored.extend(path.filter(|_| blob.is_none()));
    Ok(baseline)
}

/// With a `timeout`, the task's verification commands are run.
pub fn check(
    repository: &Repository,
    baseline: &Baseline,
    handoff: Option<&Path>,
    timeout: Option<Duration>,
) -> Result<Checked> {
    let root = repository.root()?;
    let (mut checked, contract) = read_contract(root, baseline.task_file.as_ref(), &baseline.task);
    let Some(contract) = contract else { return Ok(checked) };
    let found = &mut checked.found;
    let handoff_file = handoff.and_then(|file| repository.resolve(file).ok());
    let handoff = handoff
        .map(read_document)
        .transpose()?
        .map(|text| Handoff::read(handoff_file.clone(), &as_typed(text.source())));
    // First, so that what a formatter or a test leaves behind is judged too.
    let verified = verify(root, &contract, timeout, found)?;
    let mut touches = touches(repository, baseline)?;
    touches.retain(|touch| Some(&touch.path) != handoff_file.as_ref() || touch.change != "created");
    checked.series = Some(judge(repository, (baseline, &contract), &touches, found)?);
    if let Some(handoff) = handoff {
        handoff.judge(&contract, &touches, &verified, found);
    }
    checked.facts.changes = Some(touches);
    checked.facts.verification = verified;
    Ok(checked)
}
