//! What the worker changed, what of that it may not have, and the series that puts it back.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::baseline::{staged, suspects};
use super::inventory::Stat;
use super::kinds::{cache, is_generated, is_sensitive};
use super::restoration::Restorer;
use super::rules::{
    LEFTOVER_CACHE, OUTSIDE_SCOPE, PRIOR_WORK_ALTERED, SENSITIVE_FILE, WORKER_COMMIT,
    WORKER_STAGING,
};
use super::{Baseline, Contract, State};
use crate::base::error::Result;
use crate::base::mode::Mode;
use crate::base::path::RepoPath;
use crate::base::words::count;
use crate::git::{EntryKind, ObjectId, Repository, TreeEntry};
use crate::model::Location;
use crate::model::finding::{Fault, Observations};
use crate::model::proof::Proof;
use crate::series::{Content, Series};

#[derive(Serialize)]
pub struct Touch {
    pub path: RepoPath,
    /// `created`, `changed`, `deleted` or `renamed`.
    pub change: &'static str,
    /// The other end of a rename.
    pub counterpart: Option<RepoPath>,
    #[serde(skip)]
    pub(super) before: (State, Content),
    #[serde(skip)]
    pub(super) after: (State, Content),
    /// Its permissions at the start.
    #[serde(skip)]
    pub(super) mode: Option<Mode>,
    /// The file in the baseline's commit, if it was dirty at the start.
    #[serde(skip)]
    committed: Option<Content>,
    /// Whether a commit since the baseline has changed it.
    #[serde(skip)]
    is_committed: bool,
}

impl Touch {
    pub fn cache(&self) -> Option<RepoPath> {
        cache(&self.path).filter(|_| self.change == "created" && !self.is_committed)
    }
}

pub fn touches(repository: &Repository, baseline: &Baseline) -> Result<Vec<Touch>> {
    let (git, root) = (&repository.git, repository.root()?);
    let [base, head] = [baseline.head()?, repository.head()?]
        .map(|commit| commit.unwrap_or(repository.hash.empty_tree()));
    let entries = repository.objects()?.tree_entries(base, &[])?;
    let tracked: BTreeMap<_, _> =
        entries.into_iter().map(|entry| (entry.path.clone(), entry)).collect();
    let ignored = git.ignored_places()?;
    let mut paths = suspects(repository, &ignored)?;
    let in_commits = git.differing_files(base, head)?;
    paths.extend(in_commits.iter().cloned());
    // A file that was ignored at the start, and is no longer, was not created by the worker.
    let was_ignored =
        |path: &RepoPath| path.with_ancestors().any(|part| baseline.ignored.contains(&part));
    paths.retain(|path| tracked.contains_key(path) || !was_ignored(path));
    paths.extend(baseline.dirty.keys().cloned());
    let inventory = baseline.inventory.as_ref();
    if let Some(inventory) = inventory {
        let new: Vec<_> =
            ignored.iter().filter(|place| !was_ignored(place) && cache(place).is_none()).collect();
        for places in inventory.newly_hidden(repository, &new)?.chunks(200) {
            paths.extend(git.ignored_files(places)?);
        }
        // Attributes can hide a change from git. An ignored file counts only once it is gone.
        for (path, stat) in &inventory.files {
            let now = Stat::at(root, path);
            let is_gone = now.is_none() && !is_generated(path) && cache(path).is_none();
            if now != Some(*stat) && (tracked.contains_key(path) || is_gone) {
                paths.insert(path.clone());
            }
        }
    }
    let stat_before =
        |path: &RepoPath| inventory.and_then(|inventory| inventory.files.get(path).copied());

    let mut touches = Vec::new();
    for path in paths {
        let mut after = State::read(root, &path)?;
        let committed = || {
            let size = if baseline.dirty.contains_key(&path) {
                None
            } else {
                stat_before(&path).map(|stat| stat.size)
            };
            match tracked.get(&path) {
                Some(entry) => checked_out(repository, base, entry, size),
                None if size.is_some() => Ok((State::Unknown, None)),
                None => Ok((State::Absent, None)),
            }
        };
        let was_dirty = baseline
            .dirty
            .get(&path)
            .map(|state| (state.clone(), baseline.contents.get(&path).cloned()));
        let before = was_dirty.map_or_else(committed, Ok)?;
        if path.as_str().contains(char::REPLACEMENT_CHARACTER) && after.0 == State::Absent {
            // Git has listed a name that is not UTF-8, and so cannot be opened by it.
            after.0 = State::Link(String::new());
        }
        let mode = match (stat_before(&path), &before.0) {
            (Some(stat), _) => Some(stat.mode),
            (None, State::File { is_executable, .. }) => Some(Mode::usual(*is_executable)),
            (None, _) => None,
        };
        let has_other_mode = stat_before(&path)
            .zip(Stat::at(root, &path))
            .is_some_and(|(old, new)| old.mode != new.mode);
        if before.0 != after.0 || has_other_mode {
            let change = match (&before.0, &after.0) {
                (State::Absent, _) => "created",
                (_, State::Absent) => "deleted",
                _ => "changed",
            };
            let committed = baseline
                .dirty
                .contains_key(&path)
                .then(committed)
                .transpose()?
                .map(|(_, content)| content);
            touches.push(Touch {
                is_committed: in_commits.contains(&path),
                path,
                change,
                counterpart: None,
                mode,
                before,
                after,
                committed,
            });
        }
    }
    pair_renames(&mut touches);
    Ok(touches)
}

/// A committed file as it stood in the worktree, where it had `size` bytes if that is known.
fn checked_out(
    repository: &Repository,
    base: ObjectId,
    entry: &TreeEntry,
    size: Option<u64>,
) -> Result<(State, Content)> {
    // The worker may have changed the attributes.
    let git = repository.git.clone().with_env("GIT_ATTR_SOURCE", base.to_string());
    let read = |how: &[&str]| git.call(&["cat-file"]).args(how).arg(entry.id.to_string()).bytes();
    Ok(match entry.kind {
        EntryKind::File => {
            let fits = |bytes: &Vec<u8>| size.is_none_or(|size| size == bytes.len() as u64);
            let mut bytes = read(&["--filters", &format!("--path={}", entry.path)])?;
            if !fits(&bytes) {
                bytes = read(&["blob"])?;
            }
            if !fits(&bytes) {
                bytes = Vec::from_iter(bytes.split(|byte| *byte == b'\n')).join(&b"\r\n"[..]);
            }
            match fits(&bytes) {
                true => (State::of(&bytes, entry.is_executable && cfg!(unix)), Some(bytes.into())),
                false => (State::Unknown, None),
            }
        }
        EntryKind::Symlink => {
            (State::Link(String::from_utf8_lossy(&read(&["blob"])?).into()), None)
        }
        // Git lists a submodule only if it has changed, and this equals no state of it.
        _ => (State::Repository(None), None),
    })
}

fn pair_renames(touches: &mut [Touch]) {
    for from in 0..touches.len() {
        let old = &touches[from];
        let is_movable =
            old.change == "deleted" && old.before.1.as_ref().is_some_and(|bytes| !bytes.is_empty());
        let to = is_movable
            .then(|| {
                touches
                    .iter()
                    .position(|new| new.change == "created" && new.after.0 == old.before.0)
            })
            .flatten();
        for (own, other) in to.into_iter().flat_map(|to| [(from, to), (to, from)]) {
            (touches[own].change, touches[own].counterpart) =
                ("renamed", Some(touches[other].path.clone()));
        }
    }
}

pub fn judge(
    repository: &Repository,
    (baseline, contract): (&Baseline, &Contract),
    touches: &[Touch],
    out: &mut Observations,
) -> Result<Series> {
    let (mut restored, mut caches) = (Vec::new(), BTreeSet::new());
    let restorer = Restorer::new(repository, (baseline, contract), touches)?;
    for touch in touches {
        let fault = |message: String| {
            Fault::new(Location::file(&touch.path), message).aspect(touch.path.as_str())
        };
        if is_sensitive(&touch.path) {
            out.add(&SENSITIVE_FILE, fault(format!("was {}", touch.change)));
        }
        if let Some(cache) = touch.cache() {
            caches.insert(cache);
        } else if !contract.allows(&touch.path) {
            let change = restorer.change(touch);
            out.add(
                &OUTSIDE_SCOPE,
                fault(describe(touch))
                    .fix(Proof::Asked, change.as_ref().map(|_| Vec::new()).map_err(Clone::clone)),
            );
            // A file that was moved out of the scope goes back, and does not just go.
            let origin = touches.iter().find(|origin| {
                Some(&origin.path) == touch.counterpart.as_ref()
                    && origin.after.0 == State::Absent
                    && contract.allows(&origin.path)
            });
            restored.extend(
                origin.filter(|_| change.is_ok()).and_then(|origin| restorer.change(origin).ok()),
            );
            restored.extend(change);
        } else if let lost @ 1.. = lost_lines(touch) {
            out.add(
                &PRIOR_WORK_ALTERED,
                fault(format!("has lost the uncommitted change to {}", count(lost, "line"))),
            );
        }
    }
    for cache in caches {
        out.add(
            &LEFTOVER_CACHE,
            Fault::new(Location::file(&cache), "is new, and git does not ignore it")
                .aspect(cache.as_str()),
        );
    }
    if baseline.started.is_some() {
        judge_git(repository, baseline, out)?;
    }
    Ok(restorer.series(restored))
}

fn describe(touch: &Touch) -> String {
    let what = match &touch.counterpart {
        Some(other) if touch.after.0 == State::Absent => format!("was renamed to {other}"),
        Some(other) => format!("was renamed from {other}"),
        None => format!("was {}", touch.change),
    };
    if touch.committed.is_some() {
        what + ", and held uncommitted work from before the task"
    } else {
        what
    }
}

/// The lines that were uncommitted at the start, and are now gone.
fn lost_lines(touch: &Touch) -> usize {
    fn lines(content: &Content) -> HashSet<&[u8]> {
        content
            .iter()
            .flat_map(|bytes| bytes.split(|byte| *byte == b'\n'))
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
            .collect()
    }
    let Some(committed) = touch.committed.as_ref() else {
        return 0;
    };
    if touch.counterpart.is_some() {
        return 0;
    }
    let (committed, after) = (lines(committed), lines(&touch.after.1));
    let before = lines(&touch.before.1);
    // Where the earlier work only removed lines, it is lost if the file is as it was committed.
    let added = before.difference(&committed).filter(|line| !after.contains(*line)).count();
    if added == 0 && after == committed { committed.difference(&before).count() } else { added }
}

fn judge_git(repository: &Repository, baseline: &Baseline, out: &mut Observations) -> Result<()> {
    let (base, head) = (baseline.head()?, repository.head()?);
    if base != head {
        let [base, head] = [base, head].map(|commit| {
            commit.map_or("no commit".into(), |id| id.to_hex_with_len(7).to_string())
        });
        out.add(
            &WORKER_COMMIT,
            Fault::new(Location::default(), format!("HEAD moved from {base} to {head}")),
        );
    }
    let now = staged(repository)?;
    // A commit empties the list of what was staged, and is reported as that alone.
    let earlier = baseline.staged.keys().filter(|_| base == head);
    for path in now
        .keys()
        .chain(earlier)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .filter(|path| now.get(*path) != baseline.staged.get(*path))
    {
        let verb = if now.contains_key(path) { "was staged" } else { "was unstaged" };
        out.add(&WORKER_STAGING, Fault::new(Location::file(path), verb).aspect(path.as_str()));
    }
    Ok(())
}
