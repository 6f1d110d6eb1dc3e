//! Finds which of the records with one id the author of a commit could see.
//!
//! After a true merge the commit's own tree says so. A squash, a rebase or a cherry-pick puts
//! holders into that tree which its author never saw, and leaves two kinds of trace: the dates, and
//! the fact that nobody mints an id that they can see is taken.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::origin::{IdHistory, Origin};
use super::seen;
use super::writers::Writer;
use crate::model::commits::{Commit, CommitNo, Commits, squashes_work_after_merge};

/// No branch is taken to have more commits than this.
const MAX_BRANCH: usize = 250;
/// One rebase commits within this many seconds of its last commit.
const MAX_PAUSE: i64 = 1;

pub struct Evidence<'a> {
    id_history: &'a IdHistory<'a>,
    commits: &'a Commits,
    /// For each commit, the one that brought it to the main line.
    pub arrivals: Vec<CommitNo>,
    /// For each commit, the first of those that were replayed with it in one go.
    replays: Vec<CommitNo>,
    /// The replays in which one id was minted twice, so that they hold several branches.
    mixed: HashSet<CommitNo>,
    /// For a commit that minted a taken id, the commits that had taken it.
    overlooked: HashMap<CommitNo, Vec<CommitNo>>,
    /// The same for a whole replay.
    overlooked_in_replay: HashMap<CommitNo, Vec<CommitNo>>,
    /// For each writer that was asked about, the commits of others that its author had.
    known: RefCell<HashMap<Option<CommitNo>, Option<Vec<CommitNo>>>>,
}

impl<'a> Evidence<'a> {
    /// `clashes` has the holders of each duplicated id.
    pub fn new(
        id_history: &'a IdHistory<'a>,
        main: Option<(&str, CommitNo)>,
        repairs: &[Vec<Origin<'_>>],
    ) -> Self {
        let commits = &id_history.log.commits;
        let mut replays = Vec::<CommitNo>::new();
        for (number, commit) in commits.iter() {
            replays.push(match commit.parents[..] {
                [parent] if is_replayed_after(&commits[parent], commit) => replays[parent.0],
                _ => number,
            });
        }
        let (mixed, overlooked, overlooked_in_replay, known) = Default::default();
        let arrivals = commits.arrivals(main);
        let mut this = Self {
            id_history,
            commits,
            arrivals,
            replays,
            mixed,
            overlooked,
            overlooked_in_replay,
            known,
        };
        if repairs.iter().flatten().any(|holder| holder.births.is_empty()) {
            // Read now, before a patch has changed the files.
            this.known.borrow_mut().insert(None, this.known_to(None));
        }
        for holders in repairs {
            for (n, holder) in holders.iter().enumerate() {
                for rival in holders[..n].iter().chain(&holders[n + 1..]) {
                    this.note_overlooked(holder, rival);
                }
            }
        }
        this
    }

    fn note_overlooked(&mut self, holder: &Origin<'_>, rival: &Origin<'_>) {
        let commits = self.commits;
        for &birth in holder.births.iter().filter(|birth| rival.is_in(commits, **birth)) {
            for &taken in rival.births.iter().filter(|taken| **taken != birth) {
                if commits.leads_to(taken, birth) {
                    let replay = self.replays[birth.0];
                    self.overlooked.entry(birth).or_default().push(taken);
                    self.overlooked_in_replay.entry(replay).or_default().push(taken);
                    if replay == self.replays[taken.0] {
                        self.mixed.insert(replay);
                    }
                }
            }
        }
    }

    /// The position among `holders` of the one that the writer meant, if that is beyond doubt.
    pub fn meant(&self, holders: &[&Origin<'_>], writer: Writer) -> Option<usize> {
        let Writer::Commit(commit) = writer else {
            // What `git merge --squash` has staged is other work than what lies beside it.
            let new = only((0..holders.len()).filter(|&n| holders[n].births.is_empty()));
            let mut rivals = holders.iter().flat_map(|holder| &holder.births);
            return new
                .filter(|&n| holders[n].is_staged == (writer == Writer::Staged))
                .filter(|_| !rivals.any(|birth| self.had_caught_up(None, *birth)));
        };
        let (present, absent): (Vec<_>, Vec<_>) =
            (0..holders.len()).partition(|&n| holders[n].is_in(self.commits, commit));
        let born = |among: &[usize], is_it: &dyn Fn(CommitNo) -> bool| -> Vec<usize> {
            among.iter().copied().filter(|&n| holders[n].births.iter().any(|b| is_it(*b))).collect()
        };

        let mut own = born(&present, &|birth| birth == commit);
        if own.is_empty() {
            own = born(&present, &|birth| self.landed_together(birth, commit));
        }
        if !own.is_empty() {
            let rivals: Vec<_> = present.iter().copied().filter(|n| !own.contains(n)).collect();
            let had_rival =
                !born(&rivals, &|birth| self.had_caught_up(Some(commit), birth)).is_empty();
            return only(own).filter(|_| !had_rival);
        }
        // The reference may have been written before the file that it names.
        let announced = born(&absent, &|birth| self.landed_together(commit, birth));
        if present.is_empty() {
            return only(announced)
                .or(only(born(&absent, &|birth| self.commits.leads_to(commit, birth))));
        }
        // A rebase may just have put it on top of a rival to a file that is not committed yet.
        let is_just_replayed = self.commits[commit].is_replayed()
            && self.replays.last() == Some(&self.replays[commit.0]);
        if !announced.is_empty()
            || (is_just_replayed && holders.iter().any(|holder| holder.births.is_empty()))
        {
            return None;
        }

        let seen = born(&present, &|birth| self.had_landed(birth, commit));
        if let Some(likely) = only(born(&present, &|birth| self.may_be_own(birth, commit))) {
            let author = &self.commits[commit].author;
            let own = born(&[likely], &|birth| self.commits[birth].author == *author);
            // Commits that came one by one look like a stacked branch that follows an unrelated one.
            let bases = born(&present, &|birth| self.may_be_base(birth, commit));
            return only(own).filter(|likely| seen.iter().chain(&bases).all(|n| n == likely));
        }
        let may_mean =
            |birth| self.may_have_seen(birth, commit) || self.may_be_stacked_on(birth, commit);
        only(born(&present, &may_mean)).filter(|n| seen.contains(n))
    }

    /// Whether the writer's branch shows that it took in `birth` before it was squashed or replayed,
    /// or cannot be read. `None` stands for what is not committed yet.
    fn had_caught_up(&self, writer: Option<CommitNo>, birth: CommitNo) -> bool {
        let came_with_it = |&known: &CommitNo| {
            self.commits.leads_to(birth, known) || self.landed_together(known, birth)
        };
        let mut cache = self.known.borrow_mut();
        let known = cache.entry(writer).or_insert_with(|| self.known_to(writer));
        let message = match writer {
            Some(commit) => &self.commits[commit].message,
            None => self.id_history.history.squash_message(),
        };
        squashes_work_after_merge(message)
            || known.as_ref().is_none_or(|known| known.iter().any(came_with_it))
    }

    /// The commits of others that the writer's branch shows it had, at whichever point.
    fn known_to(&self, writer: Option<CommitNo>) -> Option<Vec<CommitNo>> {
        let Some(writer) = writer else {
            let seen = seen::in_work(self.id_history, None).ok()?;
            return Some(seen.iter().map(|births| births[0]).collect());
        };
        let earlier = |commit: &CommitNo| {
            let parent = *self.commits[*commit].parents.first()?;
            self.landed_together(parent, writer).then_some(parent)
        };
        let mut branch: Vec<_> = std::iter::successors(Some(writer), earlier).collect();
        let later = (writer.0 + 1..self.replays.len()).take(MAX_BRANCH).map(CommitNo);
        branch.extend(later.filter(|commit| self.landed_together(writer, *commit)));
        let is_own = |birth: &CommitNo| branch.contains(birth) || self.may_be_own(*birth, writer);
        let mut known = Vec::new();
        for &commit in &branch {
            let seen = seen::in_work(self.id_history, Some(commit)).ok()?;
            let foreign = seen.iter().filter(|births| !births.iter().any(is_own));
            known.extend(foreign.map(|births| births[0]));
        }
        Some(known)
    }

    /// Whether the commit may have been written on the branch of `birth`, before that landed.
    fn may_be_base(&self, birth: CommitNo, commit: CommitNo) -> bool {
        let (writer, born) = (&self.commits[commit], &self.commits[birth]);
        let went_on_without = |&taken: &CommitNo| {
            self.commits[taken].author == born.author && self.commits.leads_to(birth, taken)
        };
        (!born.is_replayed() || born.authored <= writer.authored)
            && writer.is_replayed()
            && !self.is_hidden(birth, commit)
            && !self.overlooked_by(commit).iter().any(went_on_without)
    }

    /// Whether they came in one replay or one merged branch, so that nobody had one without the other.
    fn landed_together(&self, early: CommitNo, late: CommitNo) -> bool {
        let (replay, arrival) = (self.replays[early.0], self.arrivals[early.0]);
        let in_one_replay = replay == self.replays[late.0] && !self.mixed.contains(&replay);
        let in_one_merge = arrival == self.arrivals[late.0] && arrival != late;
        (in_one_replay || in_one_merge) && self.may_be_own(early, late)
    }

    /// Whether nothing speaks against `early` and `late` being commits of one replayed branch.
    fn may_be_own(&self, early: CommitNo, late: CommitNo) -> bool {
        let (first, last) = (&self.commits[early], &self.commits[late]);
        if !(first.authored..=first.committed).contains(&last.authored) {
            return false;
        }
        let mut commit = late;
        for _ in 0..MAX_BRANCH {
            if commit <= early {
                return commit == early;
            }
            let overlooked = self.overlooked_by(commit);
            match self.commits[commit].parents[..] {
                [parent] if overlooked.iter().all(|taken| *taken < early) => commit = parent,
                _ => return false,
            }
        }
        false
    }

    /// The commits that the author of this one cannot have had.
    fn overlooked_by(&self, commit: CommitNo) -> &[CommitNo] {
        let replay = self.replays[commit.0];
        let overlooked = match self.mixed.contains(&replay) {
            true => self.overlooked.get(&commit),
            false => self.overlooked_in_replay.get(&replay),
        };
        overlooked.map_or(&[], Vec::as_slice)
    }

    /// Whoever lacked a commit also lacked what came with it or after it.
    fn is_hidden(&self, birth: CommitNo, commit: CommitNo) -> bool {
        let hides = |&taken: &CommitNo| {
            let (born, later) = (&self.commits[birth], &self.commits[taken]);
            let came_at_once =
                later.committed - born.committed <= MAX_PAUSE && self.may_be_own(birth, taken);
            let arrival = self.arrivals[birth.0];
            let came_later = self.commits.leads_to(arrival, commit)
                && self.commits.leads_to(self.arrivals[taken.0], arrival);
            came_at_once
                || came_later
                || self.commits.leads_to(taken, birth)
                || self.landed_together(birth, taken)
        };
        !self.commits.leads_to(birth, commit) || self.overlooked_by(commit).iter().any(hides)
    }

    /// A branch that collided may have had a second one on top, which lands without a trace of that.
    fn may_be_stacked_on(&self, birth: CommitNo, commit: CommitNo) -> bool {
        let (writer, born) = (&self.commits[commit], &self.commits[birth]);
        let came_with_it = |taken: &CommitNo| {
            self.arrivals[taken.0] == self.arrivals[birth.0]
                || self.replays[taken.0] == self.replays[birth.0]
        };
        self.overlooked.contains_key(&birth)
            && (!born.is_replayed() || born.authored <= writer.authored)
            && !self.overlooked_by(commit).iter().any(came_with_it)
    }

    /// Whether `birth` was there to be seen by all when `commit` was written.
    fn had_landed(&self, birth: CommitNo, commit: CommitNo) -> bool {
        let (writer, arrival) = (&self.commits[commit], self.arrivals[birth.0]);
        let is_in_time = || {
            let landing = if self.commits.leads_to(arrival, commit) { arrival } else { birth };
            self.commits[landing].committed <= writer.authored
        };
        !self.is_hidden(birth, commit) && (!writer.is_replayed() || is_in_time())
    }

    /// The same, or on a branch that the author's own was stacked on.
    fn may_have_seen(&self, birth: CommitNo, commit: CommitNo) -> bool {
        let (writer, born) = (&self.commits[commit], &self.commits[birth]);
        // A squash forgets when its work was written.
        let is_squash = self.overlooked.contains_key(&birth) && !born.is_replayed();
        !self.is_hidden(birth, commit)
            && (!writer.is_replayed() || is_squash || born.authored <= writer.authored)
    }
}

fn is_replayed_after(parent: &Commit, commit: &Commit) -> bool {
    parent.is_replayed()
        && commit.is_replayed()
        && (0..=MAX_PAUSE).contains(&(commit.committed - parent.committed))
        && parent.author == commit.author
        && parent.authored <= commit.authored
}

pub fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    let first = items.next()?;
    items.next().is_none().then_some(first)
}
