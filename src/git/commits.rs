//! Makes commits beside the real index, and moves refs.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::path::Path;

use super::objects::UNPACK_LIMIT;
use super::{Git, ObjectId, Repository, TreeEntry, parse_id};
use crate::base::error::{Context, Result};
use crate::base::path::RepoPath;
use crate::model::edit::Move;

pub enum RefUpdate {
    /// Fails unless the ref is at `from`; `None` means that it must not exist.
    Move {
        name: String,
        from: Option<ObjectId>,
        to: ObjectId,
    },
    Set {
        name: String,
        to: ObjectId,
    },
    Delete {
        name: String,
    },
}

impl Git {
    /// Git that syncs what it writes.
    pub fn durable(&self) -> Self {
        self.clone()
            .with_setting("core.fsync=objects,reference,index")
            .with_setting("core.fsyncMethod=batch")
    }

    /// Git on an index of its own, with every feature off that would tie it to the real one.
    pub fn with_scratch_index(&self, index: &Path) -> Self {
        let features =
            ["splitIndex", "sparseCheckout", "fsmonitor", "untrackedCache", "ignoreStat"];
        let git = self.clone().with_env("GIT_INDEX_FILE", index).with_setting("index.sparse=false");
        features.iter().fold(git, |git, feature| git.with_setting(format!("core.{feature}=false")))
    }

    /// One transaction. Keep it short: input under a pipe's atomic size arrives whole or not at all.
    pub fn update_refs(&self, updates: &[RefUpdate], reason: &str, lock: &File) -> Result<()> {
        let lines = updates.iter().map(|update| match update {
            RefUpdate::Move { name, from, to } => {
                format!("update {name} {to} {}\n", from.unwrap_or(to.kind().null()))
            }
            RefUpdate::Set { name, to } => format!("update {name} {to}\n"),
            RefUpdate::Delete { name } => format!("delete {name}\n"),
        });
        let lock = lock.try_clone().context("cannot share the lock")?;
        let call = self.durable().call(&["update-ref", "-m", reason, "--stdin"]);
        call.input(lines.collect::<String>()).detached(lock).run()
    }

    /// The id and full name of each ref that `git for-each-ref` selects with these arguments.
    pub fn refs(&self, selection: &[&str]) -> Result<Vec<(ObjectId, String)>> {
        let call = self.call(&["for-each-ref", "--format=%(objectname) %(refname)"]);
        let listing = call.args(selection).text()?;
        let refs = listing.lines().filter_map(|line| line.split_once(' '));
        refs.map(|(id, name)| Ok((parse_id(id)?, name.to_owned()))).collect()
    }

    /// The commits that `git merge-base` prints with these options.
    pub fn merge_bases(&self, options: &[&str], commits: &[ObjectId]) -> Result<Vec<ObjectId>> {
        let call =
            self.call(&["merge-base"]).args(options).args(commits.iter().map(ToString::to_string));
        call.answer()?.unwrap_or_default().lines().map(parse_id).collect()
    }

    pub fn is_ancestor(&self, ancestor: ObjectId, of: ObjectId) -> Result<bool> {
        let call = self.call(&["merge-base", "--is-ancestor"]);
        Ok(call.args([ancestor, of].map(|id| id.to_string())).answer()?.is_some())
    }
}

/// Builds trees from files in a folder of ours. Git reads them as if they stood in the
/// worktree, so `core.autocrlf`, attributes and filters act as they would on `git add`.
pub struct CommitBuilder<'a> {
    repository: &'a Repository,
    files: &'a Path,
    /// Git on that folder and an index of its own.
    git: Git,
    signs: bool,
}

impl<'a> CommitBuilder<'a> {
    pub fn new(
        repository: &'a Repository,
        base: Option<ObjectId>,
        files: &'a Path,
        index: &Path,
    ) -> Result<Self> {
        let git =
            repository.git.with_scratch_index(index).durable().with_setting("core.safecrlf=false");
        git.call(&["read-tree"]).arg(base.map_or("--empty".into(), |id| id.to_string())).run()?;
        let signs = git.call(&["config", "--type=bool", "commit.gpgSign"]).answer()?;
        let git = git.with_env("GIT_WORK_TREE", files).in_directory(files);
        Ok(Self { repository, files, git, signs: signs.as_deref() == Some("true") })
    }

    /// Takes `paths` as they now stand in the folder, and returns the resulting tree.
    pub fn update(&self, paths: &[&RepoPath], moves: &[Move]) -> Result<ObjectId> {
        let executables = self.moved_executables(moves)?;
        let mut git = self.git.clone();
        if paths.len() >= UNPACK_LIMIT {
            // Git streams "big" files into one pack.
            git = git.with_setting("core.bigFileThreshold=1");
        }
        let filtered = self.prepare_attributes(paths)?;
        let (filtered, plain): (Vec<&RepoPath>, Vec<_>) =
            paths.iter().partition(|path| filtered.contains(**path));
        git.call(&["update-index", "--add", "--remove", "-z", "--stdin"]).records(plain).run()?;
        filtered.into_iter().try_for_each(|path| self.add_filtered(path))?;
        if !executables.is_empty() {
            let entries = self.git.index_entries(&executables)?.into_iter();
            let records = entries.map(|TreeEntry { id, path, .. }| format!("100755 {id}\t{path}"));
            git.call(&["update-index", "-z", "--index-info"]).records(records).run()?;
        }
        parse_id(&self.git.call(&["write-tree", "--missing-ok"]).text()?)
    }

    /// Their new paths. Without `core.fileMode`, as on Windows, only the index knows which they are.
    fn moved_executables(&self, moves: &[Move]) -> Result<Vec<RepoPath>> {
        if moves.is_empty() {
            return Ok(Vec::new());
        }
        let entries = self.git.index_entries(&[])?.into_iter();
        let old: BTreeSet<_> =
            entries.filter(|entry| entry.is_executable).map(|entry| entry.path).collect();
        Ok(moves
            .iter()
            .filter(|step| old.contains(&step.from))
            .map(|step| step.to.clone())
            .collect())
    }

    /// Copies in the attributes that govern `paths`, tracked or not. Returns the files with a filter.
    fn prepare_attributes(&self, paths: &[&RepoPath]) -> Result<BTreeSet<RepoPath>> {
        let root = self.repository.root()?;
        let folders: BTreeSet<_> =
            paths.iter().flat_map(|path| path.ancestors()).chain([RepoPath::root()]).collect();
        for file in folders
            .iter()
            .map(|folder| folder.join(".gitattributes"))
            .filter(|file| !paths.contains(&file))
        {
            let (from, to) = (file.on_disk(root), file.on_disk(self.files));
            if from.is_file() && !to.exists() {
                std::fs::copy(&from, &to).cannot("copy", &from)?;
            }
        }
        let present = paths.iter().filter(|path| path.on_disk(self.files).exists());
        let listing = self
            .repository
            .git
            .call(&["check-attr", "-z", "--stdin", "filter"])
            .records(present)
            .text()?;
        let records: Vec<_> = listing.split('\0').collect();
        let filtered =
            records.chunks_exact(3).filter(|record| !matches!(record[2], "unspecified" | "unset"));
        filtered.map(|record| RepoPath::new(record[0])).collect()
    }

    /// A filter is a command that expects to run in the real worktree.
    fn add_filtered(&self, path: &RepoPath) -> Result<()> {
        let hash = self.repository.git.durable().call(&[
            "hash-object",
            "-w",
            "--path",
            path.as_str(),
            "--",
        ]);
        let blob = hash.arg(path.on_disk(self.files)).text()?;
        let old =
            self.git.call(&["ls-files", "--stage"]).paths(std::slice::from_ref(path)).text()?;
        let mode = old.get(..6).unwrap_or("100644");
        self.git.call(&["update-index", "--add", "--cacheinfo", mode, &blob, path.as_str()]).run()
    }

    /// Commits under the user's identity, signed if git would sign.
    /// `author` is the name, address and date of someone else who wrote it.
    pub fn commit(
        &self,
        tree: ObjectId,
        parent: Option<ObjectId>,
        message: &[u8],
        author: Option<[&str; 3]>,
    ) -> Result<ObjectId> {
        let identity = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE"]
            .into_iter()
            .zip(author.into_iter().flatten());
        let git = identity
            .fold(self.repository.git.durable(), |git, (name, value)| git.with_env(name, value));
        let mut call = git.call(&["commit-tree"]).arg(tree.to_string());
        if let Some(parent) = parent {
            call = call.arg("-p").arg(parent.to_string());
        }
        let id = call.args(self.signs.then_some("-S")).input(message).text();
        parse_id(&id.map_err(|error| {
            error
                .retold("git could not make the commit")
                .hint("`--no-commit` repairs the files without one")
        })?)
    }

    /// The index entries of `paths`, as `update-index -z --index-info` reads them.
    pub fn index_info(
        &self,
        paths: &[&RepoPath],
        roots: &[RepoPath],
        null: ObjectId,
    ) -> Result<Vec<String>> {
        let listing = self.git.call(&["ls-files", "--stage", "-z"]).paths(roots).text()?;
        let entries: HashMap<_, _> = super::command::split_records(&listing)
            .filter_map(|record| Some((record.split_once('\t')?.1, record)))
            .collect();
        let entry = |path: &&RepoPath| match entries.get(path.as_str()) {
            Some(record) => (*record).to_owned(),
            None => format!("0 {null}\t{path}"),
        };
        Ok(paths.iter().map(entry).collect())
    }
}
