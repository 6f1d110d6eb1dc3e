//! Answers [`Changes`]. It reads only the files that a step has changed, and only when a rule asks.

use std::sync::{Arc, OnceLock};

use super::Request;
use crate::base::path::RepoPath;
use crate::formats::FORMATS;
use crate::git::{GitHistory, ObjectId, Past, Tree};
use crate::model::AnyBoard;
use crate::model::change::{Changes, Step, Version};
use crate::model::history::Unknown;
use crate::model::snapshot::Snapshot;
use crate::rules::Purpose;
use crate::syntax::Document;

/// How many of the boards' latest commits a plain check looks at.
const RECENT_COMMITS: usize = 30;
/// A longer change is judged by its newest commits.
const MAX_COMMITS: usize = 200;

pub struct GitChanges<'a> {
    request: &'a Request<'a>,
    history: &'a GitHistory<'a>,
    tree: Tree,
    folders: Vec<RepoPath>,
    /// As it was loaded, before any fix.
    examined: Snapshot,
    steps: OnceLock<Result<Vec<Step>, Unknown>>,
}

impl<'a> GitChanges<'a> {
    pub fn new(
        request: &'a Request<'a>,
        history: &'a GitHistory<'a>,
        tree: Tree,
        folders: Vec<RepoPath>,
        examined: Snapshot,
    ) -> Self {
        Self { request, history, tree, folders, examined, steps: OnceLock::new() }
    }

    fn committed(&self, tip: ObjectId) -> Result<Vec<Step>, Unknown> {
        let Request { repository, baselines, purpose, .. } = self.request;
        let steps = match purpose {
            Purpose::Examination => {
                self.history.past()?.steps(&self.folders, RECENT_COMMITS, false)
            }
            _ if baselines.is_empty() || baselines.contains(&tip) => Ok(Vec::new()),
            _ => Past::between(repository, baselines, tip)
                .and_then(|past| past.steps(&self.folders, MAX_COMMITS, true)),
        };
        steps.map_err(|error| error.message())
    }

    fn list(&self) -> Result<Vec<Step>, Unknown> {
        let tip = if self.folders.is_empty() { None } else { self.history.tip()? };
        let Some(tip) = tip else { return Ok(Vec::new()) };
        let uncommitted = self.request.repository.uncommitted_steps(tip, self.tree, &self.folders);
        let mut steps = self.committed(tip)?;
        steps.extend(uncommitted.map_err(|error| error.message())?);
        Ok(steps)
    }
}

impl Changes for GitChanges<'_> {
    fn steps(&self) -> Result<&[Step], Unknown> {
        self.steps.get_or_init(|| self.list()).as_deref().map_err(Clone::clone)
    }

    fn changed_part(
        &self,
        board: &dyn AnyBoard,
        step: &Step,
        version: Version,
    ) -> Option<Box<dyn AnyBoard>> {
        let (repository, folder) = (self.request.repository, &board.id.folder);
        let commit = match version {
            Version::Before => Some(*step.parents.first()?),
            Version::Side(n) => Some(*step.parents.get(n)?),
            Version::After => step.commit,
            Version::Fork => Some(*repository.git.merge_bases(&[], &step.parents).ok()?.first()?),
        };
        let paths = step
            .files
            .iter()
            .map(|file| &file.path)
            .filter(|path| path.is_within(folder) && path.has_extension("md"));
        let paths: Vec<_> = paths.cloned().collect();
        let objects = repository.objects().ok()?;
        let changed = match commit {
            Some(commit) => objects.files_among(commit, &paths).ok()?,
            None => paths
                .iter()
                .filter_map(|path| Some((path.clone(), self.examined.file(path)?.clone())))
                .collect(),
        };
        // They are today's.
        let settings = board.settings();
        let files = settings.map(|(path, file)| (path.clone(), file.clone())).chain(changed);
        let format = FORMATS.iter().find(|format| format.name == board.id.format)?;
        Some((format.read)(folder, Snapshot::new(files.collect(), Default::default())))
    }

    fn before(&self, step: &Step, path: &RepoPath) -> Option<Arc<Document>> {
        let objects = self.request.repository.objects().ok()?;
        objects
            .files_among(*step.parents.first()?, std::slice::from_ref(path))
            .ok()?
            .pop()?
            .1
            .into_document()
    }
}
