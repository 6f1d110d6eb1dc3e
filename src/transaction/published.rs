//! Runs that this clone has no record of, read from their commits: a merged proposal, or a colleague's apply.

use std::collections::{BTreeMap, BTreeSet};

use super::runs::{FileRecord, Manifest, PatchRecord};
use super::store::{FORMAT, Id};
use crate::base::digest::Digest;
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::git::{ObjectId, RepairCommit, Repository, split_records};
use crate::model::edit::Move;
use crate::series::{Change, Content};

pub struct Published {
    pub manifest: Manifest,
    /// For each file, the commit before the run first changed it, and the last one that did.
    versions: BTreeMap<RepoPath, [ObjectId; 2]>,
    /// A squash or an amend that has other work in it, which would be undone too.
    mixed: Option<ObjectId>,
}

/// Those in HEAD's history, newest first.
pub fn find(repository: &Repository, is_known: impl Fn(&Id) -> bool) -> Result<Vec<Published>> {
    let Some(head) = repository.head()? else { return Ok(Vec::new()) };
    let mut runs = Vec::<(Id, Vec<RepairCommit>)>::new();
    for commit in repository.repair_commits(head, &[])? {
        let ids: BTreeSet<_> = commit.values("Medic-Run").into_iter().collect();
        let id = ids.first().and_then(|id| Id::try_from((*id).to_owned()).ok());
        let Some(id) = id.filter(|id| ids.len() == 1 && !is_known(id)) else {
            continue;
        };
        match runs.iter_mut().find(|(other, _)| *other == id) {
            Some((_, commits)) => commits.push(commit),
            None => runs.push((id, vec![commit])),
        }
    }
    runs.into_iter().map(|(id, commits)| Published::read(repository, id, &commits)).collect()
}

impl Published {
    /// `commits` are newest first.
    fn read(repository: &Repository, id: Id, commits: &[RepairCommit]) -> Result<Self> {
        let (mut patches, mut moves, mut versions) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut mixed =
            commits.iter().find(|commit| commit.has_other_work()).map(|commit| commit.id);
        for commit in commits.iter().rev() {
            let call = repository.git.call(&["diff-tree", "-r", "-z", "--name-status", "-M"]);
            let output = call.args([commit.parent, commit.id].map(|id| id.to_string())).text()?;
            let (mut records, mut files) = (split_records(&output), Vec::new());
            while let Some((status, path)) = records.next().zip(records.next()) {
                let from = RepoPath::new(path)?;
                if status != "R100" && !may_be_a_boards(&from) {
                    mixed = Some(commit.id);
                }
                if status.starts_with('R') {
                    let to = RepoPath::new(records.next().unwrap_or_default())?;
                    files.push(to.clone());
                    moves.push(Move { from: from.clone(), to });
                }
                files.push(from);
            }
            for path in &files {
                versions.entry(path.clone()).or_insert([commit.parent; 2])[1] = commit.id;
            }
            let (rule, subject) = (
                commit.values("Medic-Rule").join(","),
                commit.message.lines().next().unwrap_or_default(),
            );
            patches.push(PatchRecord {
                rule,
                subject: subject.into(),
                commit: Some(commit.id.to_string()),
                files,
                renumbered: Vec::new(),
            });
        }
        let objects = repository.objects()?;
        let mut files = Vec::new();
        for (path, commits) in &versions {
            let digest = |commit| {
                objects
                    .entry(commit, path.as_str())?
                    .map(|blob| Ok(Digest::of(&objects.read(blob)?)))
                    .transpose()
            };
            let [before, after]: [Result<_>; 2] = commits.map(digest);
            files.push(FileRecord { path: path.clone(), before: before?, after: after? });
        }
        files.retain(|file| file.before != file.after);
        let undone =
            commits[0].message.split_once("git medic run ").filter(|_| patches[0].rule == "undo");
        let roots: BTreeSet<_> = files.iter().map(|file| file.path.clone()).collect();
        let manifest = Manifest {
            version: FORMAT,
            id,
            sequence: 0,
            time: commits[0].time,
            worktree: repository.worktree_name(),
            proposal: None,
            undoes: undone.and_then(|(_, rest)| {
                Id::try_from(rest.split_whitespace().next()?.to_owned()).ok()
            }),
            roots: roots.into_iter().collect(),
            patches,
            created_folders: Vec::from_iter(BTreeSet::from_iter(
                files
                    .iter()
                    .filter(|file| file.before.is_none())
                    .flat_map(|file| file.path.ancestors()),
            )),
            files,
            uncommitted: Vec::new(),
            moves,
            modes: BTreeMap::new(),
        };
        Ok(Self { manifest, versions, mixed })
    }

    /// As a checkout would write them, so with its line ends and out of its filters.
    pub fn changes(&self, repository: &Repository) -> Result<Vec<Change>> {
        if let Some(commit) = self.mixed.map(|id| id.to_hex_with_len(7).to_string()) {
            let message = format!("{commit} has other work beside run {}", self.manifest.id);
            return Err(
                Error::refused(message).hint(format!("`git revert {commit}` takes back all of it"))
            );
        }
        let mut changes = Vec::new();
        for FileRecord { path, before, after } in &self.manifest.files {
            let read = |digest: &Option<Digest>, commit: ObjectId| -> Result<Content> {
                let call =
                    || repository.git.call(&["cat-file", "--filters", &format!("{commit}:{path}")]);
                digest.as_ref().map(|_| call().bytes().map(Into::into)).transpose()
            };
            let [old, new] = self.versions[path];
            changes.push(Change {
                path: path.clone(),
                before: read(before, old)?,
                after: read(after, new)?,
            });
        }
        Ok(changes)
    }
}

/// Markdown, or the data that a plan tool keeps in a hidden folder.
fn may_be_a_boards(path: &RepoPath) -> bool {
    let is_data = ["json", "yaml", "yml"].iter().any(|extension| path.has_extension(extension));
    path.has_extension("md")
        || (is_data && path.ancestors().any(|folder| folder.file_name().starts_with('.')))
}
