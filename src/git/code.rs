//! Answers [`CodeTree`]. History is read only for the paths that are missing.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use super::history::{Answer, GitHistory, unknown};
use super::{ObjectId, load, parse_id, split_records};
use crate::base::digest::Digest;
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::model::code::{ChangedFile, CodeTree, Fate};
use crate::model::history::{FileHistory, Log};
use crate::syntax::Document;
use globset::GlobMatcher;

/// A file is followed through this many renames.
const MAX_RENAMES: usize = 10;
/// More paths than this would not fit every system's command line.
const MAX_PATHS: usize = 100;

#[derive(Clone, Copy)]
pub enum Tree {
    Worktree,
    Index,
    Commit(ObjectId),
}

pub struct GitCode<'a> {
    history: &'a GitHistory<'a>,
    tree: Tree,
    files: OnceLock<BTreeSet<RepoPath>>,
    by_name: OnceLock<HashMap<String, Vec<RepoPath>>>,
    /// Planning asks again after each fix.
    fates: Mutex<HashMap<RepoPath, Option<Fate>>>,
    messages: OnceLock<Answer<Vec<(ObjectId, String)>>>,
    changed: Mutex<HashMap<ObjectId, Vec<ChangedFile>>>,
}

/// The files that one commit took away, each with its new name if it has one.
type Departures = BTreeMap<RepoPath, Option<RepoPath>>;

impl<'a> GitCode<'a> {
    pub fn new(history: &'a GitHistory<'a>, tree: Tree) -> Self {
        Self {
            history,
            tree,
            files: OnceLock::new(),
            by_name: OnceLock::new(),
            fates: Mutex::default(),
            messages: OnceLock::new(),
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

    /// The commits that deleted each path or files below it, newest first.
    fn deletions(
        &self,
        tip: ObjectId,
        paths: &[RepoPath],
    ) -> Result<HashMap<RepoPath, Vec<Deletion>>> {
        let git = self.history.repository.git.clone().with_setting("log.follow=false");
        // `-c` shows what a merge deleted by itself.
        let call =
            git.call(&["log", "--full-history", "--topo-order", "-c", "--no-show-signature"]);
        let call =
            call.args(["--no-renames", "--diff-filter=D", "--name-only", "-z", "--format=%x01%H"]);
        let roots: BTreeSet<_> = match paths.len() {
            ..=MAX_PATHS => paths.iter().cloned().collect(),
            _ => paths.iter().filter_map(|path| path.with_ancestors().next()).collect(),
        };
        let output = call.arg(tip.to_string()).paths(&Vec::from_iter(roots)).text()?;
        let (wanted, mut commit) = (BTreeSet::from_iter(paths), tip);
        let mut deletions = HashMap::<_, Vec<Deletion>>::new();
        for record in split_records(&output).map(|record| record.trim_start_matches('\n')) {
            if let Some(id) = record.strip_prefix('\x01') {
                commit = parse_id(id)?;
                continue;
            }
            let file = RepoPath::new(record).unwrap_or_default();
            for path in file.with_ancestors().filter(|path| wanted.contains(path)) {
                let all = deletions.entry(path).or_default();
                match all.last_mut() {
                    Some(last) if last.commit == commit => last.files += 1,
                    _ => all.push(Deletion { commit, files: 1 }),
                }
            }
        }
        Ok(deletions)
    }

    /// Those of a commit, or of the changes that are not committed.
    fn departures(&self, commit: Option<ObjectId>) -> Result<Departures> {
        let git = &self.history.repository.git;
        let call = match (commit, self.tree) {
            (Some(id), _) => git.call(&["diff-tree", "-r", &format!("{id}^"), &id.to_string()]),
            (None, Tree::Worktree) => git.call(&["diff-index", "HEAD"]),
            (None, Tree::Index) => git.call(&["diff-index", "--cached", "HEAD"]),
            (None, Tree::Commit(_)) => return Ok(Departures::new()),
        };
        let call = call.args(["-z", "--name-status", "--diff-filter=DR"]);
        let output = call.args(["-M", "-l5000", "--no-rename-empty", "--"]).text()?;
        let (mut records, mut departures) = (split_records(&output), Departures::new());
        while let Some((status, old)) = records.next().zip(records.next()) {
            let new = if status.starts_with('R') { records.next() } else { None };
            departures.insert(
                RepoPath::new(old).unwrap_or_default(),
                new.and_then(|new| RepoPath::new(new).ok()),
            );
        }
        Ok(departures)
    }

    fn is_before(&self, earlier: ObjectId, later: ObjectId) -> bool {
        self.history.log().is_ok_and(|Log { commits, .. }| {
            let numbers = commits.number(earlier).zip(commits.number(later));
            numbers.is_some_and(|(earlier, later)| {
                earlier != later && commits.leads_to(earlier, later)
            })
        })
    }

    /// The deletion that ended the trail's present name, and whether no other could have.
    fn next_step(&self, trail: &Trail, deletions: &[Deletion]) -> Option<(ObjectId, bool)> {
        let later: Vec<_> = deletions
            .iter()
            .filter(|one| trail.since.is_none_or(|since| self.is_before(since, one.commit)))
            .collect();
        let exists = self.exists(&trail.name);
        // Another file may have taken the name since. A folder loses files and lives on.
        let step = match trail.since {
            Some(_) if !trail.is_folder => later.last()?,
            Some(_) if exists => return None,
            _ => later.first()?,
        };
        let is_main = |other: &&Deletion| other.commit == step.commit || other.files < step.files;
        Some((step.commit, !exists && later.iter().all(is_main)))
    }

    /// Whether what has the trail's last name is still what was given it. A name can be used again.
    fn is_same(&self, trail: &Trail, tip: ObjectId, deletions: Option<&Vec<Deletion>>) -> bool {
        let Some(since) = trail.since else { return true };
        if trail.is_folder {
            return deletions.into_iter().flatten().all(|one| !self.is_before(since, one.commit));
        }
        let [then, now] = [since, tip].map(|commit| self.read(commit, &trail.name));
        then.zip(now).is_none_or(|(then, now)| {
            let [then, now] = [&then, &now]
                .map(|file| HashSet::<_>::from_iter(file.source().lines().map(str::trim)));
            then.intersection(&now).count() * 3 >= then.len()
        })
    }

    fn read(&self, commit: ObjectId, file: &RepoPath) -> Option<Arc<Document>> {
        let blob = self.history.objects().ok()?.entry(commit, file.as_str()).ok()??;
        self.history.read(blob).ok()?
    }

    fn trace(&self, tip: ObjectId, paths: Vec<RepoPath>) -> Result<HashMap<RepoPath, Fate>> {
        let git = &self.history.repository.git;
        let ignored = git.ignored(&Vec::from_iter(&paths)).unwrap_or_default();
        let mut open: Vec<_> =
            paths.into_iter().filter(|path| !ignored.contains(path)).map(Trail::from).collect();
        let (mut fates, mut by_commit) = (HashMap::new(), HashMap::new());
        for _ in 0..MAX_RENAMES {
            if open.is_empty() {
                break;
            }
            let names: Vec<_> = open.iter().map(|trail| trail.name.clone()).collect();
            let deletions = self.deletions(tip, &names)?;
            for mut trail in std::mem::take(&mut open) {
                let is_uncommitted = !self.exists(&trail.name)
                    && self
                        .history
                        .repository
                        .objects()?
                        .entry(tip, trail.name.as_str())?
                        .is_some();
                let step = deletions.get(&trail.name).and_then(|all| self.next_step(&trail, all));
                let (commit, is_certain) = match step {
                    _ if is_uncommitted => (None, false),
                    Some((commit, is_certain)) => (Some(commit), is_certain),
                    None => {
                        let is_same = self.is_same(&trail, tip, deletions.get(&trail.name));
                        let fate = trail
                            .fate
                            .map(|fate| Fate { is_certain: fate.is_certain && is_same, ..fate });
                        fates.extend(fate.map(|fate| (trail.path, fate)));
                        continue;
                    }
                };
                if let Entry::Vacant(place) = by_commit.entry(commit) {
                    place.insert(self.departures(commit)?);
                }
                let new = successor(&by_commit[&commit], &trail.name);
                let fate = Fate {
                    commit: trail
                        .fate
                        .as_ref()
                        .filter(|_| new.is_some())
                        .map_or(commit, |first| first.commit),
                    is_certain: is_certain && trail.fate.is_none_or(|so_far| so_far.is_certain),
                    successor: new.clone(),
                };
                match new.filter(|_| commit.is_some()) {
                    Some(name) => {
                        trail.is_folder = !by_commit[&commit].contains_key(&trail.name);
                        open.push(Trail { name, since: commit, fate: Some(fate), ..trail });
                    }
                    None => drop(fates.insert(trail.path, fate)),
                }
            }
        }
        fates.retain(|_, fate| fate.successor.as_ref().is_none_or(|new| self.exists(new)));
        Ok(fates)
    }
}

struct Deletion {
    commit: ObjectId,
    files: usize,
}

/// A path, as far as it has been followed.
struct Trail {
    path: RepoPath,
    name: RepoPath,
    /// The commit that gave it that name.
    since: Option<ObjectId>,
    is_folder: bool,
    fate: Option<Fate>,
}

impl From<RepoPath> for Trail {
    fn from(path: RepoPath) -> Self {
        Self { name: path.clone(), path, since: None, is_folder: false, fate: None }
    }
}

/// A folder was renamed if most of its files went to the same place in one other folder.
fn successor(departures: &Departures, path: &RepoPath) -> Option<RepoPath> {
    if let Some(new) = departures.get(path) {
        return new.clone();
    }
    let inside: Vec<_> =
        departures.iter().filter_map(|(old, new)| Some((old.below(path)?, new))).collect();
    let folders: Vec<_> = inside
        .iter()
        .filter_map(|(rest, new)| new.as_ref()?.as_str().strip_suffix(rest)?.strip_suffix('/'))
        .collect();
    let is_agreed =
        folders.len() * 2 > inside.len() && folders.iter().all(|folder| *folder == folders[0]);
    RepoPath::new(folders.first().filter(|_| is_agreed)?).ok()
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
        let mut traced = self.trace(self.history.complete_tip()?, new.clone()).map_err(unknown)?;
        for path in new {
            let fate = traced.remove(&path);
            known.entry(path).or_insert(fate);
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
        let call = self.history.repository.git.call(&[
            "log",
            "--no-show-signature",
            "--no-renames",
            "--diff-filter=D",
            "--name-only",
            "-z",
            "--format=%x01%H",
        ]);
        let roots =
            Vec::from_iter(Some(folder.clone()).filter(|folder| *folder != RepoPath::root()));
        let output = call
            .arg(self.history.complete_tip()?.to_string())
            .paths(&roots)
            .text()
            .map_err(unknown)?;
        let mut commit = None;
        for record in split_records(&output).map(|record| record.trim_start_matches('\n')) {
            match record.strip_prefix('\x01') {
                Some(id) => commit = parse_id(id).ok(),
                None if glob.is_match(record) => return Ok(commit),
                None => {}
            }
        }
        Ok(None)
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

    fn messages(&self) -> Answer<&[(ObjectId, String)]> {
        let read = || {
            let git = self.history.repository.git.clone().with_env("GIT_FLUSH", "0");
            let call = git.call(&[
                "log",
                "-z",
                "--no-show-signature",
                "--encoding=UTF-8",
                "--format=%H %B",
            ]);
            let output = call
                .arg(self.history.complete_tip()?.to_string())
                .arg("--")
                .text()
                .map_err(unknown)?;
            let commits = split_records(&output).filter_map(|record| record.split_once(' '));
            commits
                .map(|(id, message)| Ok((parse_id(id).map_err(unknown)?, message.into())))
                .collect()
        };
        self.messages.get_or_init(read).as_deref().map_err(Clone::clone)
    }

    fn changed_files(&self, commits: &[ObjectId]) -> Answer<HashMap<ObjectId, Vec<ChangedFile>>> {
        let lock = || self.changed.lock().unwrap_or_else(PoisonError::into_inner);
        let new: BTreeSet<_> = commits.iter().filter(|id| !lock().contains_key(*id)).collect();
        if !new.is_empty() {
            let call = self.history.repository.git.call(&["log", "--stdin", "--no-walk", "--root"]);
            let call =
                call.args(["--no-show-signature", "--diff-merges=first-parent", "--no-renames"]);
            let call = call.args(["--name-status", "-z", "--format=%x01%H"]);
            let input = String::from_iter(new.iter().map(|id| format!("{id}\n")));
            let output = call.input(input).text().map_err(unknown)?;
            for (id, records) in output.split('\x01').filter_map(|commit| commit.split_once('\0')) {
                let (mut records, mut files) = (split_records(records), Vec::new());
                while let Some((status, path)) = records.next().zip(records.next()) {
                    let is_new = status.ends_with('A');
                    files.extend(RepoPath::new(path).ok().map(|path| ChangedFile { path, is_new }));
                }
                lock().insert(parse_id(id).map_err(unknown)?, files);
            }
        }
        let known = lock();
        Ok(commits.iter().filter_map(|id| Some((*id, known.get(id)?.clone()))).collect())
    }
}
