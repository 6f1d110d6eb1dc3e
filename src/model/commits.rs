//! The commits that lead to the examined one, as a graph.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use chrono::NaiveDate;

pub type CommitId = gix::ObjectId;

/// A commit's place in the log. Its parents have lower ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CommitNo(pub usize);

pub struct Commit {
    pub id: CommitId,
    pub parents: Vec<CommitNo>,
    pub author: Box<str>,
    /// In seconds. A rebase or a cherry-pick keeps it.
    pub authored: i64,
    /// In seconds. A rebase or a cherry-pick renews it.
    pub committed: i64,
    pub day: NaiveDate,
    pub message: Box<str>,
}

impl Commit {
    pub fn short_id(&self) -> String {
        self.id.to_hex_with_len(7).to_string()
    }

    pub fn is_replayed(&self) -> bool {
        self.committed > self.authored
    }

    /// The value of one of the trailers that git medic writes.
    pub fn trailer(&self, key: &str) -> Option<&str> {
        let mut lines = self.message.lines().rev();
        lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
    }

    /// Whether git's own subject says that this merges `branch` into another line of work.
    fn takes_in(&self, branch: &str) -> bool {
        let subject = self.message.lines().next().unwrap_or_default();
        let merged = subject.strip_prefix("Merge ").and_then(|rest| rest.split('\'').nth(1));
        merged.is_some_and(|name| name.strip_prefix("origin/").unwrap_or(name) == branch)
    }
}

/// A forge ends a squash's subject with the number of its pull request.
pub fn is_squash(message: &str) -> bool {
    let subject = message.lines().next().unwrap_or_default();
    let number = subject.strip_suffix(')').and_then(|rest| rest.rsplit_once("(#"));
    number.is_some_and(|(_, digits)| digits.parse::<u32>().is_ok())
        || subject.starts_with("Squashed commit")
}

/// Whether a squash's list of its commits has a merge that is not the newest of them.
pub fn squashes_work_after_merge(message: &str) -> bool {
    let lines = || message.lines();
    // Git lists the newest first, and the forges list it last.
    let mut by_git = lines().skip_while(|line| !line.starts_with("Author: "));
    let mut by_forge = lines().filter_map(|line| line.strip_prefix("* ")).rev();
    // A subject in other words than git's may be either.
    let is_work = |subject: &str| !(subject.starts_with("Merge ") && subject.contains(" '"));
    let is_merge = |subject: &str| subject.starts_with("Merge");
    by_git.any(|line| line.starts_with("Merge: "))
        || (by_forge.any(is_work) && by_forge.any(is_merge))
}

pub struct Commits {
    all: Vec<Commit>,
    numbers: HashMap<CommitId, CommitNo>,
    undone: Vec<bool>,
    /// For each commit that was asked about, which of those from it on descend from it.
    descendants: Mutex<HashMap<CommitNo, Arc<[bool]>>>,
}

impl std::ops::Index<CommitNo> for Commits {
    type Output = Commit;

    fn index(&self, number: CommitNo) -> &Commit {
        &self.all[number.0]
    }
}

impl Commits {
    /// `all` has parents before their children.
    pub fn new(all: Vec<Commit>) -> Self {
        let numbers = all.iter().enumerate().map(|(n, commit)| (commit.id, CommitNo(n))).collect();
        Self { undone: undone(&all, &numbers), numbers, all, descendants: Mutex::default() }
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (CommitNo, &Commit)> {
        self.all.iter().enumerate().map(|(n, commit)| (CommitNo(n), commit))
    }

    /// Oldest first.
    pub fn as_slice(&self) -> &[Commit] {
        &self.all
    }

    pub fn number(&self, id: CommitId) -> Option<CommitNo> {
        self.numbers.get(&id).copied()
    }

    /// Whether it was taken back, or is what took another back. Together they changed nothing.
    pub fn is_undone(&self, commit: CommitNo) -> bool {
        self.undone[commit.0]
    }

    /// Whether `later` is `commit` or descends from it.
    pub fn leads_to(&self, commit: CommitNo, later: CommitNo) -> bool {
        if later <= commit {
            return later == commit;
        }
        let mut known = self.descendants.lock().unwrap_or_else(PoisonError::into_inner);
        let descendants = known.entry(commit).or_insert_with(|| {
            let mut marks = vec![true];
            for other in &self.all[commit.0 + 1..] {
                let is_marked = |parent: &CommitNo| *parent >= commit && marks[parent.0 - commit.0];
                marks.push(other.parents.iter().any(is_marked));
            }
            marks.into()
        });
        descendants[later.0 - commit.0]
    }

    /// For each commit, the one that brought it to the main line: itself, or a merge.
    ///
    /// That line goes back from `fork`, the newest commit of the branch `main`, and then from the tip.
    pub fn arrivals(&self, main: Option<(&str, CommitNo)>) -> Vec<CommitNo> {
        let previous = |commit: &CommitNo| match (&self[*commit].parents[..], main) {
            ([_, merged], Some((name, _))) if self[*commit].takes_in(name) => Some(*merged),
            (parents, _) => parents.first().copied(),
        };
        let mut arrivals = vec![None; self.all.len()];
        let tip = self.iter().next_back().map(|(tip, _)| tip);
        for start in [main.map(|(_, fork)| fork), tip] {
            let line: Vec<_> = std::iter::successors(start, previous).collect();
            for &arrival in line.iter().rev() {
                let mut pending = vec![arrival];
                while let Some(commit) = pending.pop() {
                    if arrivals[commit.0].is_none() {
                        arrivals[commit.0] = Some(arrival);
                        pending.extend(&self[commit].parents);
                    }
                }
            }
        }
        self.iter().map(|(commit, _)| arrivals[commit.0].unwrap_or(commit)).collect()
    }
}

/// Newest first, so that an undo that was itself undone takes nothing back.
fn undone(all: &[Commit], numbers: &HashMap<CommitId, CommitNo>) -> Vec<bool> {
    let mut runs = HashMap::<&str, Vec<usize>>::new();
    for (n, commit) in all.iter().enumerate() {
        if let Some(run) = commit.trailer("Medic-Run") {
            runs.entry(run).or_default().push(n);
        }
    }
    let mut undone = vec![false; all.len()];
    for (n, Commit { message, .. }) in all.iter().enumerate().rev() {
        let word_after = |words| message.split_once(words)?.1.split(['.', ',', '\n']).next();
        let mut targets = Vec::new();
        if let Some(hex) = word_after("This reverts commit ") {
            let reverted = hex.parse().ok().and_then(|id: CommitId| numbers.get(&id));
            targets.extend(reverted.map(|commit| commit.0));
        } else if all[n].trailer("Medic-Rule") == Some("undo")
            && let Some(run) = word_after("git medic run ")
        {
            targets.extend(runs.get(run).into_iter().flatten().filter(|&&commit| commit < n));
        }
        if !undone[n] && !targets.is_empty() {
            for commit in targets.into_iter().chain([n]) {
                undone[commit] = true;
            }
        }
    }
    undone
}
