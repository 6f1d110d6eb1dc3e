//! Answers [`CodeTree`]. History is read only for the paths that are missing.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use globset::GlobMatcher;

use super::difference::Difference;
use super::fates::Tracer;
use super::history::{Answer, GitHistory, unknown};
use super::{ObjectId, load};
use crate::base::digest::Digest;
use crate::base::path::RepoPath;
use crate::model::code::{ChangedFile, CodeTree, Fate};
use crate::model::commits::Commits;
use crate::model::history::FileHistory;
use crate::syntax::Document;

#[derive(Clone, Copy)]
pub enum Tree {
    Worktree,
    Index,
    Commit(ObjectId),
}

pub struct GitCode<'a> {
    pub(super) history: &'a GitHistory<'a>,
    pub(super) tree: Tree,
    files: OnceLock<BTreeSet<RepoPath>>,
    by_name: OnceLock<HashMap<String, Vec<RepoPath>>>,
    /// Planning asks again after each fix.
    fates: Mutex<HashMap<RepoPath, Option<Fate>>>,
    changed: Mutex<HashMap<ObjectId, Vec<ChangedFile>>>,
}

impl<'a> GitCode<'a> {
    pub fn new(history: &'a GitHistory<'a>, tree: Tree) -> Self {
        Self {
            history,
            tree,
            files: OnceLock::new(),
            by_name: OnceLock::new(),
            fates: Mutex::default(),
            changed: Mutex::default(),
        }
    }

    /// The files and folders of the index or the commit.
    fn tracked(&self) -> &BTreeSet<RepoPath> {
        let repository = self.history.repository;
        let entries = || match self.tree {
            Tree::Commit(commit) => repository.objects()?.tree_entries(commit, &[]),
            _ => repository.git.index_entries(&[]),
        };
        self.files.get_or_init(|| {
            entries()
                .unwrap_or_default()
                .iter()
                .flat_map(|entry| entry.path.with_ancestors())
                .collect()
        })
    }

    /// Those with this last name.
    fn named(&self, name: &str) -> &[RepoPath] {
        let by_name = self.by_name.get_or_init(|| {
            let mut all = HashMap::<_, Vec<_>>::new();
            self.tracked().iter().for_each(|path| {
                all.entry(path.file_name().into()).or_default().push(path.clone())
            });
            all
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn read(&self, commit: ObjectId, file: &RepoPath) -> Option<Arc<Document>> {
        let blob = self.history.objects().ok()?.entry(commit, file.as_str()).ok()??;
        self.history.read(blob).ok()?
    }
}

impl CodeTree for GitCode<'_> {
    fn exists(&self, path: &RepoPath) -> bool {
        let repository = self.history.repository;
        let is_listed = || self.tracked().contains(path);
        match (self.tree, repository.root()) {
            (Tree::Worktree, Ok(root)) => {
                let is_sparse = || repository.git_dir.join("info/sparse-checkout").exists();
                path.on_disk(root).symlink_metadata().is_ok() || (is_sparse() && is_listed())
            }
            _ => is_listed(),
        }
    }

    fn digest(&self, path: &RepoPath) -> Option<Digest> {
        let repository = self.history.repository;
        let blob = match self.tree {
            Tree::Worktree => {
                let root = repository.root().ok().filter(|root| load::is_plain_file(root, path))?;
                return Digest::of_reader(std::fs::File::open(path.on_disk(root)).ok()?).ok();
            }
            Tree::Index => repository.git.index_entries(std::slice::from_ref(path)).ok()?.pop()?.id,
            Tree::Commit(commit) => {
                repository.objects().ok()?.entry(commit, path.as_str()).ok()??
            }
        };
        Some(Digest::of(&repository.objects().ok()?.read(blob).ok()?))
    }

    fn modified(&self, path: &RepoPath) -> Option<SystemTime> {
        let Tree::Worktree = self.tree else { return None };
        path.on_disk(self.history.repository.root().ok()?).symlink_metadata().ok()?.modified().ok()
    }

    fn fates(&self, paths: &[RepoPath]) -> Answer<HashMap<RepoPath, Fate>> {
        if self.history.tip()?.is_none() {
            return Ok(HashMap::new());
        }
        let mut known = self.fates.lock().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<_> = paths.iter().filter(|path| !known.contains_key(*path)).cloned().collect();
        let tip = self.history.complete_tip()?;
        if !new.is_empty() {
            let tracer = Tracer { code: self, past: self.history.past()?, tip };
            let mut traced = tracer.trace(new.clone()).map_err(unknown)?;
            for path in new {
                let fate = traced.remove(&path);
                known.entry(path).or_insert(fate);
            }
        }
        Ok(paths
            .iter()
            .filter_map(|path| Some((path.clone(), known.get(path)?.clone()?)))
            .collect())
    }

    fn contains(&self, file: &RepoPath, text: &str) -> bool {
        let document = self.history.tip().ok().flatten().and_then(|tip| self.read(tip, file));
        document.is_some_and(|document| document.source().contains(text))
    }

    fn had(&self, commit: ObjectId, file: &RepoPath, text: &str) -> bool {
        let goes_on = |c: char| c.is_alphanumeric() || "._-/".contains(c);
        let parent = self.history.objects().ok().and_then(|objects| objects.first_parent(commit));
        parent.and_then(|parent| self.read(parent, file)).is_some_and(|document| {
            let source = document.source();
            source.match_indices(text).any(|(at, _)| {
                !source[..at].trim_end_matches("./").ends_with(goes_on)
                    && !source[at + text.len()..].trim_start_matches('/').starts_with(goes_on)
            })
        })
    }

    fn sole_file_named(&self, name: &str) -> Option<RepoPath> {
        let [only] = self.named(name) else { return None };
        self.exists(only).then(|| only.clone())
    }

    fn has_file_ending(&self, names: &str) -> bool {
        let ends_so = |path: &RepoPath| {
            path.as_str()
                .strip_suffix(names)
                .is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        self.named(names.rsplit('/').next().unwrap_or_default())
            .iter()
            .any(|path| ends_so(path) && self.exists(path))
    }

    fn is_in_head(&self, path: &RepoPath) -> bool {
        let tip =
            self.history.tip().ok().flatten().filter(|_| !matches!(self.tree, Tree::Commit(_)));
        tip.is_some_and(|tip| {
            matches!(
                self.history.objects().map(|objects| objects.entry(tip, path.as_str())),
                Ok(Ok(Some(_)))
            )
        })
    }

    fn has_match(&self, glob: &GlobMatcher) -> bool {
        self.tracked().iter().any(|path| glob.is_match(path.as_str()))
    }

    fn last_match_removed(
        &self,
        glob: &GlobMatcher,
        folder: &RepoPath,
    ) -> Answer<Option<ObjectId>> {
        let past = self.history.complete_past()?;
        let deleted = past.deletions(|_| true, std::slice::from_ref(folder)).map_err(unknown)?;
        let last = deleted.iter().rfind(|(_, path)| glob.is_match(path.as_str()));
        Ok(last.map(|(commit, _)| past.commits[*commit].id))
    }

    fn ignored(&self, paths: &[RepoPath]) -> Vec<RepoPath> {
        Vec::from_iter(
            self.history.repository.git.ignored(&Vec::from_iter(paths)).unwrap_or_default(),
        )
    }

    fn lacks_commit(&self, hex: &str) -> bool {
        let repository = self.history.repository;
        !repository.is_shallow && matches!(repository.commit(hex), Ok(None))
    }

    fn commits(&self) -> Answer<&Commits> {
        Ok(&self.history.complete_past()?.commits)
    }

    fn changed_files(&self, commits: &[ObjectId]) -> Answer<HashMap<ObjectId, Vec<ChangedFile>>> {
        let mut known = self.changed.lock().unwrap_or_else(PoisonError::into_inner);
        let objects = self.history.objects()?;
        for &commit in commits {
            if let Entry::Vacant(place) = known.entry(commit) {
                let (parent, mut files) = (objects.first_parent(commit), Vec::new());
                let keep = |file: &Difference| {
                    files.push(ChangedFile { path: file.path.clone(), is_new: file.is_addition() })
                };
                objects
                    .each_difference(commit, parent.as_slice(), &|_| true, keep)
                    .map_err(unknown)?;
                place.insert(files);
            }
        }
        Ok(commits.iter().filter_map(|id| Some((*id, known.get(id)?.clone()))).collect())
    }
}
