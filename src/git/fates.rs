//! Follows paths that are missing through the commits that renamed or deleted them.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{GitCode, ObjectId, Past, Tree, split_records};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::model::code::{CodeTree, Fate};

/// A file is followed through this many renames.
const MAX_RENAMES: usize = 10;

/// The files that one commit took away, each with its new name if it has one.
type Departures = BTreeMap<RepoPath, Option<RepoPath>>;

pub(super) struct Tracer<'a> {
    pub code: &'a GitCode<'a>,
    pub past: &'a Past,
    pub tip: ObjectId,
}

impl Tracer<'_> {
    /// The commits that deleted each path or files below it, newest first.
    fn deletions(&self, paths: &[RepoPath]) -> Result<HashMap<RepoPath, Vec<Deletion>>> {
        let deleted = self.past.deletions(|_| true, paths)?;
        let (wanted, mut deletions) =
            (BTreeSet::from_iter(paths), HashMap::<_, Vec<Deletion>>::new());
        for (commit, file) in deleted.into_iter().rev() {
            let commit = self.past.commits[commit].id;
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

    /// The files and folders that the tip has on the way to `paths`, and there.
    fn committed(&self, paths: &[RepoPath]) -> Result<HashSet<RepoPath>> {
        let entries = self.code.history.repository.objects()?.tree_entries(self.tip, paths)?;
        Ok(entries.iter().flat_map(|entry| entry.path.with_ancestors()).collect())
    }

    /// Those of a commit, or of the changes that are not committed.
    fn departures(&self, commit: Option<ObjectId>) -> Result<Departures> {
        let git = &self.code.history.repository.git;
        let call = match (commit, self.code.tree) {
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
        let commits = &self.past.commits;
        let numbers = commits.number(earlier).zip(commits.number(later));
        numbers.is_some_and(|(earlier, later)| earlier != later && commits.leads_to(earlier, later))
    }

    /// The deletion that ended the trail's present name, and whether no other could have.
    fn next_step(&self, trail: &Trail, deletions: &[Deletion]) -> Option<(ObjectId, bool)> {
        let later: Vec<_> = deletions
            .iter()
            .filter(|one| trail.since.is_none_or(|since| self.is_before(since, one.commit)))
            .collect();
        let exists = self.code.exists(&trail.name);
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
    fn is_same(&self, trail: &Trail, deletions: Option<&Vec<Deletion>>) -> bool {
        let Some(since) = trail.since else { return true };
        if trail.is_folder {
            return deletions.into_iter().flatten().all(|one| !self.is_before(since, one.commit));
        }
        let [then, now] = [since, self.tip].map(|commit| self.code.read(commit, &trail.name));
        then.zip(now).is_none_or(|(then, now)| {
            let [then, now] = [&then, &now]
                .map(|file| HashSet::<_>::from_iter(file.source().lines().map(str::trim)));
            then.intersection(&now).count() * 3 >= then.len()
        })
    }

    pub fn trace(&self, paths: Vec<RepoPath>) -> Result<HashMap<RepoPath, Fate>> {
        let git = &self.code.history.repository.git;
        let ignored = git.ignored(&Vec::from_iter(&paths)).unwrap_or_default();
        let mut open: Vec<_> =
            paths.into_iter().filter(|path| !ignored.contains(path)).map(Trail::from).collect();
        let (mut fates, mut by_commit) = (HashMap::new(), HashMap::new());
        for _ in 0..MAX_RENAMES {
            if open.is_empty() {
                break;
            }
            let names: Vec<_> = open.iter().map(|trail| trail.name.clone()).collect();
            let deletions = self.deletions(&names)?;
            let committed = self.committed(&names)?;
            for mut trail in std::mem::take(&mut open) {
                let is_uncommitted =
                    !self.code.exists(&trail.name) && committed.contains(&trail.name);
                let step = deletions.get(&trail.name).and_then(|all| self.next_step(&trail, all));
                let (commit, is_certain) = match step {
                    _ if is_uncommitted => (None, false),
                    Some((commit, is_certain)) => (Some(commit), is_certain),
                    None => {
                        let is_same = self.is_same(&trail, deletions.get(&trail.name));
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
        fates.retain(|_, fate| fate.successor.as_ref().is_none_or(|new| self.code.exists(new)));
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
