//! Finds the repairs that a change takes back, by the content of their files.

use super::{Request, Source};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::git::ObjectId;

impl Request<'_> {
    /// The parent of each such repair's commit.
    pub(super) fn before_undone_repairs(&self) -> Result<Vec<ObjectId>> {
        let (repository, Some(&baseline)) = (self.repository, self.baselines.first()) else {
            return Ok(Vec::new());
        };
        let (objects, mut parents) = (repository.objects()?, Vec::new());
        let scope = self.scope()?;
        let changed = match &self.source {
            Source::Revision(name) => {
                objects.rewritten(baseline, repository.require_commit(name)?, &scope)?
            }
            Source::Index => repository.git.staged_files(baseline, &[])?,
            Source::Worktree => repository.git.files_changed_since(baseline, &[])?,
        };
        let changed = Vec::from_iter(
            changed.into_iter().filter(|path| scope.iter().any(|root| path.is_within(root))),
        );
        for repair in repository.repair_commits(baseline, &scope)? {
            let paths = objects.rewritten(repair.parent, repair.id, &scope)?;
            // The change touches every file of the repair, and one at least is what it was before.
            if !paths.iter().all(|path| changed.binary_search(path).is_ok()) {
                continue;
            }
            for path in &paths {
                let old = objects.entry(repair.parent, path.as_str())?;
                if old.is_some() && self.blob(path)? == old {
                    parents.push(repair.parent);
                    break;
                }
            }
        }
        Ok(parents)
    }

    /// The index stands in for the worktree.
    fn blob(&self, path: &RepoPath) -> Result<Option<ObjectId>> {
        match &self.source {
            Source::Revision(name) => self
                .repository
                .objects()?
                .entry(self.repository.require_commit(name)?, path.as_str()),
            _ => Ok(self
                .repository
                .git
                .index_entries(std::slice::from_ref(path))?
                .pop()
                .map(|entry| entry.id)),
        }
    }
}
