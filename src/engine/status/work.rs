//! Sorts the open work into what is in hand, ready, blocked, shipped and dormant.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::activity::{self, Activity};
use super::groups::{self, Members};
use super::{BoardStatus, Elsewhere, Group, GroupState, Work};
use crate::base::path::RepoPath;
use crate::model::finding::Finding;
use crate::model::history::Unknown;
use crate::model::{AnyBoard, Item, ItemId, Kind, Status};
use crate::rules::Environment;
use crate::rules::health::Progress;
use crate::rules::shipped::SHIPPED_BUT_OPEN;

/// The values of `priority`, with the place of an item that has none.
const PRIORITIES: [&str; 5] = ["critical", "high", "medium", "", "low"];

pub struct Survey<'a> {
    pub board: &'a dyn AnyBoard,
    pub env: &'a Environment<'a>,
    pub groups: Vec<Members<'a>>,
    loose: Vec<&'a Item>,
    activities: Result<Vec<Option<Activity>>, Unknown>,
    /// The lines of the statuses that seem to lag behind the code.
    shipped: HashSet<(RepoPath, Option<usize>)>,
    /// By the file of each group's owner, whether other work need not wait for it.
    settled: HashMap<&'a RepoPath, bool>,
    subtasks: HashMap<(Kind, ItemId), Vec<&'a Item>>,
}

enum State {
    InHand,
    Ready,
    Blocked(Vec<String>),
    /// It only waits for its turn in a list.
    Later,
    Shipped,
    Dormant,
}

impl<'a> Survey<'a> {
    pub fn new(board: &'a dyn AnyBoard, env: &'a Environment<'a>, findings: &[Finding]) -> Self {
        let (groups, loose) = groups::gather(board);
        let faults = findings
            .iter()
            .filter(|one| one.rule.name == SHIPPED_BUT_OPEN.info.name)
            .map(|one| &one.fault);
        let places = faults.flat_map(|fault| fault.related.iter().chain([&fault.location]));
        let shipped = places.filter_map(|place| Some((place.path.clone()?, place.line))).collect();
        let activities = activity::of_groups(board, &groups, env);
        let mut survey = Self {
            board,
            env,
            groups,
            loose,
            activities,
            shipped,
            settled: HashMap::new(),
            subtasks: HashMap::new(),
        };
        for (n, members) in survey.groups.iter().enumerate() {
            let Group { state, progress, .. } = survey.group(n);
            let is_settled = state == GroupState::Finished
                || members.has_shipped
                || (state == GroupState::Dormant && progress.done > 0);
            survey.settled.extend(members.owner.map(|owner| (&owner.path, is_settled)));
        }
        for item in board.items() {
            if let Some(parent) = survey.parent(item) {
                survey.subtasks.entry((parent.kind, parent.id.clone())).or_default().push(item);
            }
        }
        survey
    }

    pub fn parent(&self, item: &Item) -> Option<&'a Item> {
        let named = item.parent.as_ref().map(|parent| self.board.resolve(item.kind, &parent.id));
        let id = named.or_else(|| self.board.numbering(item.kind)?.parent(&item.id))?;
        self.board
            .collection(item.kind)?
            .group(&id)?
            .items()
            .next()
            .filter(|parent| parent.id != item.id)
    }

    pub fn subtasks(&self, item: &Item) -> &[&'a Item] {
        self.subtasks.get(&(item.kind, item.id.clone())).map_or(&[], Vec::as_slice)
    }

    fn activity(&self, group: usize) -> Option<Activity> {
        self.activities.as_ref().ok()?[group]
    }

    fn seems_shipped(&self, item: &Item) -> bool {
        let place = (!self.shipped.is_empty()).then(|| item.status_location());
        place.is_some_and(|place| self.shipped.contains(&(item.path.clone(), place.line)))
    }

    /// The dependencies that are not met, each with its trouble if it will never be.
    fn unmet(&self, item: &Item) -> Vec<String> {
        let mut unmet = Vec::new();
        for reference in &item.depends_on {
            let Some(collection) = self.board.collection(reference.kind) else { continue };
            let id = self.board.resolve(reference.kind, &reference.id);
            let Some(group) = collection.group(&id) else {
                unmet.extend(
                    (!collection.retired.contains(&id))
                        .then(|| format!("{} (not on the board)", reference.subject())),
                );
                continue;
            };
            let name = || {
                group
                    .items()
                    .next()
                    .map_or_else(|| reference.subject().to_string(), |target| Work::of(target).name)
            };
            let is_settled = group.items().find_map(|target| {
                self.settled.get(&target.path).filter(|_| target.folder.is_some())
            });
            match (is_settled, group.status()) {
                (Some(true), _) | (None, Some(Status::Completed)) => {}
                (None, Some(status)) if status.is_finished() => {
                    unmet.push(format!("{} (given up)", name()))
                }
                _ => unmet.push(name()),
            }
        }
        unmet
    }

    /// Of a status that is the board's own, only its place among the others says anything.
    fn is_in_hand(&self, item: &Item) -> bool {
        match item.status() {
            Some(Status::Custom) => {
                let vocabulary =
                    self.board.collection(item.kind).and_then(|all| all.vocabulary.as_ref().ok());
                let terms = vocabulary.into_iter().flat_map(|vocabulary| &vocabulary.terms);
                terms
                    .skip_while(|term| term.status != Status::InProgress)
                    .any(|term| Some(term) == item.term.as_ref())
            }
            Some(
                Status::Speccing
                | Status::InProgress
                | Status::AwaitingVerification
                | Status::Verifying,
            ) => true,
            _ => false,
        }
    }

    /// For an item that is not finished, apart from its group.
    fn state(&self, item: &Item) -> State {
        let parent = self.parent(item);
        if self.seems_shipped(item) {
            return State::Shipped;
        } else if self.is_in_hand(item) {
            return State::InHand;
        } else if parent.is_some_and(|parent| parent.status().is_some_and(Status::is_finished)) {
            return State::Dormant;
        }
        let mut causes = self.unmet(item);
        causes.extend(
            parent
                .into_iter()
                .flat_map(|parent| self.unmet(parent))
                .filter(|name| *name != Work::of(item).name),
        );
        causes.extend(
            self.subtasks(item).iter().filter(|one| one.is_open()).map(|one| Work::of(one).name),
        );
        match (item.status(), item.written_status()) {
            (Some(Status::Pending), _) => {}
            (Some(Status::Waiting), _) if !item.depends_on.is_empty() => {}
            (_, Some(word)) => causes.push(format!("its status, {word}")),
            (_, None) => causes.push("a status that cannot be read".into()),
        }
        if causes.is_empty() { State::Ready } else { State::Blocked(causes) }
    }

    pub fn fill(&self, status: &mut BoardStatus) {
        status.not_checked.extend(
            self.activities.as_ref().err().map(|reason| format!("what is dormant, as {reason}")),
        );
        let mut order = Vec::from_iter((0..self.groups.len()).map(|n| (self.group(n), n)));
        order.sort_by_key(|(group, n)| {
            let is_in_hand = group.state == GroupState::InHand;
            (
                group.state,
                Reverse(group.last_changed.filter(|_| is_in_hand)),
                if is_in_hand { usize::MAX - n } else { *n },
            )
        });
        let mut all = Vec::new();
        for (group, n) in &order {
            all.extend(
                self.in_group(*n, group.state)
                    .into_iter()
                    .map(|(item, state)| (item, state, Some(&group.name))),
            );
        }
        let mut loose =
            Vec::from_iter(self.loose.iter().copied().filter(|item| is_unfinished(item)));
        loose.sort_by_key(|item| &item.id);
        all.extend(loose.into_iter().map(|item| (item, self.state(item), None)));
        all.retain(|(_, state, _)| !status.is_auxiliary || matches!(state, State::InHand));
        all.sort_by_cached_key(|(item, ..)| priority(item));

        let mut taken = HashMap::new();
        for Elsewhere { place, started, finished, .. } in &status.elsewhere {
            taken.extend(
                started.iter().map(|work| (work.key(), format!("{place}, which has started it"))),
            );
            taken.extend(
                finished.iter().map(|work| (work.key(), format!("{place}, which has finished it"))),
            );
        }
        for (item, state, group) in all {
            let work = Work { group: group.cloned(), ..Work::of(item) };
            match (state, taken.get(&work.key())) {
                (State::Ready, Some(place)) => {
                    status.blocked.push(Work { blocked_by: vec![place.clone()], ..work })
                }
                (State::Ready, None) => status.ready.push(work),
                (State::Blocked(blocked_by), _) => status.blocked.push(Work { blocked_by, ..work }),
                (State::Later, _) => status.later += 1,
                (State::Shipped, _) => status.shipped.push(work),
                (State::Dormant, _) => status.dormant.push(work),
                (State::InHand, _) => {
                    let since = activity::since(item, self.env)
                        .map_err(|reason| format!("since when work is in hand, as {reason}"));
                    status.not_checked.extend(since.clone().err());
                    status.in_hand.push(Work { since: since.ok(), ..work });
                }
            }
        }
        status.not_checked.dedup();
        status.in_hand.sort_by_key(|work| Reverse(work.since));
        status.groups = order.into_iter().map(|(group, _)| group).collect();
        status.progress = Progress::of(self.board);
        if let Some(first) = self
            .groups
            .first()
            .filter(|first| status.progress.iter().all(|one| one.kind != first.kind.name()))
        {
            let statuses = status
                .groups
                .iter()
                .map(|group| (group.state == GroupState::Finished).then_some(Status::Completed));
            status.progress.push(Progress::among(first.kind, statuses));
        }
    }

    fn group(&self, n: usize) -> Group {
        let (members, activity) = (&self.groups[n], self.activity(n));
        let work = self.board.collections.first().map_or(members.kind, |work| work.kind);
        let progress = Progress::among(work, members.items.iter().map(|item| item.status()));
        let state = if members.is_finished() {
            GroupState::Finished
        } else if members.has_shipped || activity.is_some_and(|activity| activity.is_dormant) {
            GroupState::Dormant
        } else if progress.done > 0 || members.items.iter().any(|item| self.is_in_hand(item)) {
            GroupState::InHand
        } else {
            GroupState::NotStarted
        };
        Group {
            kind: members.kind.name(),
            name: members.name.clone(),
            title: members.title.clone(),
            state,
            progress,
            since: activity.filter(|_| state == GroupState::InHand).map(|activity| activity.begun),
            last_changed: activity.map(|activity| activity.last),
        }
    }

    fn in_group(&self, n: usize, state: GroupState) -> Vec<(&'a Item, State)> {
        let (members, activity) = (&self.groups[n], self.activity(n));
        let open = Vec::from_iter(members.items.iter().copied().filter(|item| is_unfinished(item)));
        let owner = members.owner.filter(|_| members.is_work());
        let mut unmet = owner.map(|owner| self.unmet(owner)).unwrap_or_default();
        unmet.extend(
            owner
                .and_then(|owner| self.board.held_as(owner))
                .map(|words| format!("its status, {words}")),
        );
        match (state, owner) {
            (GroupState::Finished, _) => return Vec::new(),
            (GroupState::Dormant, _) => {
                return open.into_iter().map(|item| (item, State::Dormant)).collect();
            }
            (GroupState::NotStarted, Some(owner)) if !unmet.is_empty() => {
                return vec![(owner, State::Blocked(unmet))];
            }
            (_, Some(owner)) if activity.is_some_and(|one| one.came_with_code) => {
                return vec![(owner, State::Shipped)];
            }
            // It has yet to be planned, or to be closed.
            (_, Some(owner)) if open.is_empty() => return vec![(owner, State::Ready)],
            _ => {}
        }
        let (mut states, mut last_ready, mut is_turn_over) = (Vec::new(), None, false);
        for item in open {
            let mut state = self.state(item);
            if matches!(state, State::Ready | State::Blocked(_)) {
                is_turn_over |= last_ready.is_some_and(|last| {
                    !(self.board.is_parallel(last) && self.board.is_parallel(item))
                });
                match state {
                    // What names its own dependencies, and may run beside others, waits for those alone.
                    State::Ready
                        if is_turn_over
                            && (item.depends_on.is_empty() || !self.board.is_parallel(item)) =>
                    {
                        state = State::Later
                    }
                    State::Ready => last_ready = Some(item),
                    _ => {}
                }
            }
            states.push((item, state));
        }
        states
    }
}

fn is_unfinished(item: &Item) -> bool {
    !item.status().is_some_and(Status::is_finished)
}

fn priority(item: &Item) -> usize {
    let fields = item.document().filter(|_| item.part.is_none()).and_then(|text| text.fields());
    let rank = |word: &str| PRIORITIES.iter().position(|known| known.eq_ignore_ascii_case(word));
    fields.and_then(|fields| rank(fields.text("priority")?)).or(rank("")).unwrap_or_default()
}
