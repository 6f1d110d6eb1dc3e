//! Answers [`FileHistory`]: the log itself, and what other branches and worktrees hold.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::difference::Difference;
use super::history::{Answer, GitHistory, once, unknown};
use super::reservations::Reservations;
use super::{ObjectId, Objects, Past, load, past};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::model::commits::CommitNo;
use crate::model::file_log::{BlobId, FileChange, FileLog};
use crate::model::history::{Branch, FileHistory, Log, NamesElsewhere};
use crate::model::snapshot::{File, MAX_FILE_BYTES};
use crate::model::{ItemId, Kind};
use crate::syntax::Document;

impl GitHistory<'_> {
    pub(super) fn objects(&self) -> Answer<MutexGuard<'_, Objects>> {
        let open = || self.repository.objects().map(Mutex::new).map_err(unknown);
        Ok(once(&self.known.objects, open)?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn branch(&self, name: String, commit: ObjectId, tip: Option<ObjectId>) -> Result<Branch> {
        let git = &self.repository.git;
        let fork = match tip {
            Some(tip) if tip != commit => git.merge_bases(&[], &[tip, commit])?.first().copied(),
            tip => tip,
        };
        let entries = self.repository.objects()?.tree_entries(commit, &self.walk.folders)?;
        Ok(Branch { name, fork, files: entries.into_iter().map(|entry| entry.path).collect() })
    }

    /// A file that seems to be added may have been moved: a namesake that the same commit deleted is followed too.
    fn read_log_outside(&self, past: &Past, paths: &[RepoPath]) -> Result<FileLog> {
        let renames = self.renames()?;
        let log = past.file_log(paths, &renames)?;
        let (mut adding, mut names) = (BTreeSet::new(), BTreeSet::new());
        for change in log.changes() {
            if let (None, Some(new)) = (&change.old, &change.new) {
                adding.insert(change.commit);
                names.extend(new.path.rsplit('/').next());
            }
        }
        let deleted = past.deletions(|commit| adding.contains(&commit), &[])?;
        let mut former = Vec::from_iter(deleted.into_iter().map(|(_, path)| path));
        former.retain(|path| names.contains(path.file_name()));
        if former.is_empty() {
            Ok(log)
        } else {
            past.file_log(&[paths, &former].concat(), &renames)
        }
    }

    fn find_names_elsewhere(&self, tip: Option<ObjectId>) -> Result<NamesElsewhere> {
        let mut revisions = Vec::from_iter(self.walk.incoming.map(|commit| commit.to_string()));
        revisions.extend(tip.map(|tip| format!("^{tip}")));
        let mut names = NamesElsewhere::default();
        let past = Past::read(self.repository, &["--branches", "--remotes"], &revisions)?;
        for (commit, path) in past.additions(&self.walk.folders)? {
            let is_ours = past.commits[commit].trailer("Medic-Rule") == Some("duplicate-id");
            let list = if is_ours { &mut names.renumbered } else { &mut names.files };
            list.insert(path);
        }

        let branches = self.repository.git.refs(&["refs/heads", "refs/remotes"])?;
        names.branches.extend(
            branches.iter().filter_map(|(_, name)| Some(name.rsplit('/').next()?.to_owned())),
        );
        for root in self.repository.worktrees()? {
            names.files.extend(load::paths(&root, self.walk.folders.clone()));
        }
        Ok(names)
    }

    fn find_versions_elsewhere(&self, path: &RepoPath) -> Result<Vec<File>> {
        let objects = self.repository.objects()?;
        let refs = self.repository.git.refs(&["refs/heads", "refs/remotes"])?;
        // Most branches share their version with another.
        let mut blobs = BTreeSet::new();
        for commit in refs.into_iter().map(|(commit, _)| commit).chain(self.walk.incoming) {
            blobs.extend(objects.entry(commit, path.as_str())?);
        }
        let mut files = Vec::new();
        for blob in blobs {
            files.push(File::from_bytes(objects.read(blob)?));
        }
        for root in self.repository.worktrees()? {
            let file = path.on_disk(&root);
            if file.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
                files.push(load::read_file(&file));
            }
        }
        Ok(files)
    }
}

impl FileHistory for GitHistory<'_> {
    fn log(&self) -> Answer<&Log> {
        self.complete_tip()?;
        self.partial_log()
    }

    fn partial_log(&self) -> Answer<&Log> {
        once(&self.known.log, || self.read_log(self.past()?).map_err(unknown))
    }

    fn log_outside(&self, paths: &[RepoPath]) -> Answer<Arc<FileLog>> {
        let mut known = self.known.outside.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, log)) =
            known.iter().find(|(walked, _)| paths.iter().all(|path| walked.contains(path)))
        {
            return Ok(log.clone());
        }
        let log = Arc::new(self.read_log_outside(self.complete_past()?, paths).map_err(unknown)?);
        known.push((paths.iter().cloned().collect(), log.clone()));
        Ok(log)
    }

    fn written_outside(&self, commit: CommitNo) -> Answer<Vec<FileChange>> {
        let is_outside =
            |one: &Difference| one.new.is_some() && !self.walk.folders.contains(&one.path);
        let written = self.complete_past()?.gather(
            |other| other == commit,
            &is_outside,
            |_, file| Some((file.new.filter(|_| file.mode.is_blob())?, past::change(commit, file))),
        );
        let mut changes = Vec::new();
        for (blob, change) in written.map_err(unknown)? {
            if self.objects()?.size(blob).map_err(unknown)? <= MAX_FILE_BYTES {
                changes.push(change);
            }
        }
        Ok(changes)
    }

    fn each_untracked(&self, visit: &mut dyn FnMut(&Document)) -> Answer<()> {
        let Ok(root) = self.repository.root() else { return Ok(()) };
        for path in self.repository.git.untracked_files(&[]).map_err(unknown)? {
            if !self.walk.folders.iter().any(|folder| path.is_within(folder))
                && load::is_plain_file(root, &path)
                && let Some(document) = load::read_file(&path.on_disk(root)).document()
            {
                visit(document);
            }
        }
        Ok(())
    }

    fn squash_message(&self) -> &str {
        self.known.squash_message.get_or_init(|| {
            // The file outlives a squash that was abandoned.
            if self.staged() == self.committed() {
                return String::new();
            }
            let file = load::read_file(&self.repository.git_dir.join("SQUASH_MSG"));
            file.document().map(|message| message.source().to_owned()).unwrap_or_default()
        })
    }

    fn committed_file(&self, path: &RepoPath) -> Answer<Option<BlobId>> {
        if self.walk.folders.iter().any(|folder| path.is_within(folder)) {
            return Ok(self.committed()?.get(path).copied());
        }
        let Some(tip) = self.tip()? else { return Ok(None) };
        self.objects()?.entry(tip, path.as_str()).map_err(unknown)
    }

    fn committed(&self) -> Answer<&BTreeMap<RepoPath, BlobId>> {
        once(&self.known.committed, || {
            let Some(tip) = self.tip()? else { return Ok(BTreeMap::new()) };
            let entries =
                self.repository.objects().map_err(unknown)?.tree_entries(tip, &self.walk.folders);
            Ok(entries.map_err(unknown)?.into_iter().map(|entry| (entry.path, entry.id)).collect())
        })
    }

    fn staged(&self) -> Answer<&BTreeMap<RepoPath, BlobId>> {
        once(&self.known.staged, || {
            if self.walk.tip.is_some() {
                return Ok(BTreeMap::new());
            }
            let entries = self.repository.git.index_entries(&self.walk.folders).map_err(unknown)?;
            Ok(entries.into_iter().map(|entry| (entry.path, entry.id)).collect())
        })
    }

    fn read(&self, blob: BlobId) -> Answer<Option<Arc<Document>>> {
        let bytes = self.objects()?.read(blob).map_err(unknown)?;
        Ok(File::from_bytes(bytes).into_document())
    }

    fn main_branches(&self) -> Answer<&[Branch]> {
        let find = || {
            let named = self.walk.main_branch;
            let found = self.repository.main_branches(named).map_err(unknown)?;
            if let (Some(name), []) = (named, &found[..]) {
                return Err(format!("medic.mainBranch is `{name}`, which is no branch"));
            }
            let tip = self.tip()?;
            found
                .into_iter()
                .map(|(name, id)| self.branch(name, id, tip).map_err(unknown))
                .collect()
        };
        once(&self.known.main_branches, find).map(Vec::as_slice)
    }

    fn names_elsewhere(&self) -> Answer<&NamesElsewhere> {
        once(&self.known.names_elsewhere, || {
            self.find_names_elsewhere(self.tip()?).map_err(unknown)
        })
    }

    fn reserved(&self, board: &RepoPath, kind: Kind) -> Answer<Vec<ItemId>> {
        Reservations::of(self.repository, board, kind).here().map_err(unknown)
    }

    fn versions_elsewhere(&self, path: &RepoPath) -> Answer<Vec<Arc<Document>>> {
        let mut known = self.known.versions.lock().unwrap_or_else(PoisonError::into_inner);
        let find = || {
            let files = self.find_versions_elsewhere(path).map_err(unknown)?;
            Ok(files.into_iter().filter_map(File::into_document).collect())
        };
        known.entry(path.clone()).or_insert_with(find).clone()
    }
}
