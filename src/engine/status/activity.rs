//! What history says of the work: since when it is in hand, and whether people have moved on from it.

use std::collections::{BTreeSet, HashMap};

use chrono::NaiveDate;

use super::groups::Members;
use crate::model::commits::CommitNo;
use crate::model::file_log::FileChange;
use crate::model::history::{Age, FileHistory, Unknown};
use crate::model::{AnyBoard, Item, Status};
use crate::rules::Environment;

/// Counted to the newest commit, so that a project which rests keeps its place.
const RESTING_DAYS: i64 = 30;
/// How many later features or phases must be under way to suggest that people have moved on, and to show it.
const FEW_LATER: usize = 3;
const MANY_LATER: usize = 10;
/// A commit to more folders than this, such as a formatter's, is no work on any of them.
const SWEEP: usize = 3;

#[derive(Clone, Copy)]
pub struct Activity {
    pub begun: NaiveDate,
    pub last: NaiveDate,
    pub is_dormant: bool,
    /// Whether it has no list of work, and the commit that began it changed code too.
    pub came_with_code: bool,
}

pub fn needs_log(board: &dyn AnyBoard) -> bool {
    board.items().any(|item| {
        item.folder.is_some() || (item.is_open() && item.status() != Some(Status::Pending))
    })
}

/// For each group that is a folder with commits.
pub fn of_groups(
    board: &dyn AnyBoard,
    groups: &[Members<'_>],
    env: &Environment<'_>,
) -> Result<Vec<Option<Activity>>, Unknown> {
    let folders = groups
        .iter()
        .enumerate()
        .filter_map(|(n, group)| Some((group.owner?.folder.as_ref()?.path.as_str(), n)));
    let mut folders: HashMap<_, _> = folders.collect();
    let Some(history) = env.file_history.filter(|_| !folders.is_empty()) else {
        return Ok(vec![None; groups.len()]);
    };
    let log = history.log()?;
    let (mut firsts, mut lasts) = (vec![None::<CommitNo>; groups.len()], vec![None; groups.len()]);
    // Newest first, so that a folder's earlier names are known in time.
    for changes in log.files.changes().chunk_by(|one, other| one.commit == other.commit).rev() {
        let (mut touched, mut worked_on) = (BTreeSet::new(), BTreeSet::new());
        for FileChange { old, new, .. } in changes {
            let Some(new) = new else { continue };
            let mut ends = new.path.match_indices('/').map(|(at, _)| at);
            let Some((end, n)) = ends.find_map(|at| Some((at, *folders.get(&new.path[..at])?)))
            else {
                continue;
            };
            touched.insert(n);
            match old
                .as_ref()
                .filter(|old| old.path != new.path)
                .and_then(|old| old.path.strip_suffix(&new.path[end..]))
            {
                Some(former) => _ = folders.entry(former).or_insert(n),
                None => _ = worked_on.insert(n),
            }
        }
        for &n in &touched {
            firsts[n] = Some(changes[0].commit);
            if touched.len() <= SWEEP && worked_on.contains(&n) {
                lasts[n].get_or_insert(changes[0].commit);
            }
        }
    }
    let is_under_way = |n: &usize| groups[*n].items.iter().any(|item| !item.is_open());
    let mut births = Vec::from_iter(
        (0..groups.len()).filter(is_under_way).filter_map(|n| Some((firsts[n]?, n))),
    );
    births.sort();
    let today = log.commits.iter().map(|(_, commit)| commit.day).max().unwrap_or_default();
    let activity = |(n, group): (usize, &Members<'_>)| {
        let (first, last) = (firsts[n]?, lasts[n].or(firsts[n])?);
        let has_rested = (today - log.commits[last].day).num_days() > RESTING_DAYS;
        let later = births.len() - births.partition_point(|birth| *birth <= (last, n));
        let (open, all) =
            (group.items.iter().filter(|item| item.is_open()).count(), group.items.len());
        let is_nearly_done = all > 0 && open * 4 <= all;
        let signs = [is_nearly_done, has_rested, later >= FEW_LATER, later >= MANY_LATER];
        let is_left = signs.into_iter().filter(|sign| *sign).count() >= 2;
        let is_dormant = is_left && !group.is_finished() && !is_being_edited(group, history);
        let has_code = || {
            let files = env
                .code
                .changed_files(&[log.commits[first].id])
                .unwrap_or_default()
                .into_values()
                .flatten();
            files.map(|file| file.path).any(|path| {
                !path.is_markdown()
                    && !path.as_str().starts_with('.')
                    && !path.is_within(&board.id.folder)
            })
        };
        let came_with_code =
            all == 0 && !is_dormant && !log.commits[first].parents.is_empty() && has_code();
        Some(Activity {
            came_with_code,
            begun: log.commits[first].day,
            last: log.commits[last].day,
            is_dormant,
        })
    };
    Ok(groups.iter().enumerate().map(activity).collect())
}

fn is_being_edited(group: &Members<'_>, history: &dyn FileHistory) -> bool {
    let mut items = group.items.clone();
    items.dedup_by_key(|item| &item.path);
    items.iter().any(|item| {
        let committed = history
            .committed()
            .ok()
            .and_then(|files| history.read(*files.get(&item.path)?).ok()?);
        committed
            .zip(item.document())
            .is_none_or(|(old, new)| old.source().lines().ne(new.source().lines()))
    })
}

/// The day on which an item that is a file got its status.
pub fn since(item: &Item, env: &Environment<'_>) -> Result<NaiveDate, Unknown> {
    let line = item
        .status_word
        .as_ref()
        .zip(item.document())
        .and_then(|(word, text)| text.source().lines().nth(text.line_at(word.span.start) - 1));
    match (env.history.status_changed(&item.path, line.unwrap_or_default())?, env.file_history) {
        (Age::Committed(commit), Some(history)) => Ok(history.log()?.commits[commit].day),
        _ if (env.is_ignored)(&item.path) => Err("git ignores the board".into()),
        _ => Ok(env.now.date_naive()),
    }
}
