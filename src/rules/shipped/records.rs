//! Finds the commits that shipped tasks which are files.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::claims;
use super::main_line::MainLine;
use crate::base::words::quote;
use crate::model::commits::{Commit, CommitNo, Commits, is_squash};
use crate::model::file_log::FileChange;
use crate::model::history::{Age, FileHistory, Unknown};
use crate::model::{Item, ItemId, Status};
use crate::rules::Context;

const RESTING_SECONDS: i64 = 7 * 24 * 60 * 60;

/// For each task, the newest commit that shipped it, in words.
pub fn shipped<'a>(
    context @ &Context { board, env }: &Context<'_>,
    open: &[&'a Item],
) -> Result<BTreeMap<&'a ItemId, (&'a Item, String)>, Unknown> {
    let mut shipped = BTreeMap::new();
    let Some(numbering) = open.first().and_then(|item| board.numbering(item.kind)) else {
        return Ok(shipped);
    };
    let open: HashMap<_, _> = open.iter().map(|item| (&item.id, *item)).collect();
    let number = |id: &'a ItemId| id.as_str().trim_start_matches(|c: char| !c.is_ascii_digit());
    let by_number: HashMap<_, _> = open.values().map(|item| (number(&item.id), *item)).collect();
    // Most histories name no open task, and messages are far quicker to read than files.
    let commits = env.code.commits()?.as_slice();
    let named_in = |Commit { id: commit, message, .. }: &Commit| {
        let mut named = Vec::new();
        for claim in claims::claims(message) {
            for written in claim.ids() {
                // An unknown `task-1.5` may also be read as a range, which ships nothing.
                if let [id] = &numbering.ids_in_message(written)[..]
                    && let Some(item) = open.get(id)
                {
                    named.push((*commit, *item, claim.closes, quote(claim.line.trim())));
                }
            }
        }
        // A number with a dot is no issue's, so it needs no prefix.
        let subject = message.lines().next().unwrap_or_default();
        let scope = claims::scope(subject)
            .filter(|scope| scope.contains('.') && scope.starts_with(char::is_numeric));
        if let Some(item) = scope.and_then(|scope| by_number.get(scope))
            && claims::headlines(message).contains(&subject)
        {
            named.push((*commit, *item, false, quote(subject)));
        }
        named
    };
    let named: Vec<_> = commits.par_iter().flat_map_iter(named_in).collect();
    if named.is_empty() {
        return Ok(shipped);
    }
    let main = MainLine::new(context)?;
    let mut candidates = Vec::new();
    for (id, item, closes, line) in named {
        if let Some(commit) = main.log.commits.number(id)
            && is_about(context, &main, commit, item, closes)
        {
            candidates.push((commit, item, line));
        }
    }
    candidates.sort_by_key(|(commit, ..)| *commit);
    let changes = main.changes(candidates.iter().map(|(commit, ..)| *commit))?;
    for (commit, item, line) in candidates {
        if main.ships_code(commit, &changes) {
            let evidence = format!("{}: {line}", main.log.commits[commit].short_id());
            shipped.insert(&item.id, (item, evidence));
        }
    }
    Ok(shipped)
}

/// Before the task had its id and its status, the commit meant another task or an earlier attempt.
fn is_about(
    Context { env, .. }: &Context<'_>,
    main: &MainLine<'_>,
    commit: CommitNo,
    item: &Item,
    closes: bool,
) -> bool {
    let Some((word, document)) = item.status_word.as_ref().zip(item.document()) else {
        return false;
    };
    let line = document.source().lines().nth(document.line_at(word.span.start) - 1);
    let Ok(Age::Committed(changed)) =
        env.history.status_changed(&item.path, line.unwrap_or_default())
    else {
        return false;
    };
    let (commits, revisions) = (&main.log.commits, main.log.files.revisions(item.path.as_str()));
    let born =
        revisions.iter().rfind(|change| !change.keeps_id || is_replaced(main.history, change));
    let is_earlier =
        |other: CommitNo| main.is_before(other, commit) && !is_brought_by(commits, other, commit);
    if !born.is_some_and(|change| is_earlier(change.commit)) {
        return false;
    }
    if item.status() == Some(Status::Pending) {
        return is_earlier(changed);
    }
    // Work in hand has many commits. It is over once it is merged or has rested, unless somebody has written to the task since.
    let arrival = main.arrival(commit);
    let is_merged = commits[arrival].parents.len() > 1 || is_squash(&commits[arrival].message);
    let newest = commits.iter().next_back().map_or(0, |(_, tip)| tip.committed);
    let has_rested = newest - commits[arrival].committed > RESTING_SECONDS;
    (closes || is_merged || has_rested)
        && revisions.last().is_some_and(|last| commits.leads_to(last.commit, arrival))
}

/// A new task may have been given the id of one that the same commit deleted.
fn is_replaced(history: &dyn FileHistory, change: &FileChange) -> bool {
    let Some((old, new)) = change.old.as_ref().zip(change.new.as_ref()) else { return false };
    let created = |blob| {
        let document = history.read(blob).ok()??;
        document.source().lines().find(|line| line.starts_with("created")).map(str::to_owned)
    };
    old.path != new.path && created(old.blob) != created(new.blob)
}

/// A branch that adds a task may only plan it.
fn is_brought_by(commits: &Commits, commit: CommitNo, merge: CommitNo) -> bool {
    matches!(commits[merge].parents[..], [first, _, ..] if !commits.leads_to(commit, first))
}
