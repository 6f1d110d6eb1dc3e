//! Where the next executor starts, and what it inherits. A thread is done only if its commit exists.

use serde::Serialize;

use super::books::{Books, CHECKPOINT, path};
use super::claims::{Claims, committed_threads};
use super::plan::Plan;
use super::rules::GRID_MALFORMED_CHECKPOINT;
use super::summary::{Block, Lessons, Thread};
use crate::base::error::Result;
use crate::base::words::{fold, list};
use crate::git::Repository;
use crate::model::Location;
use crate::model::finding::{Fault, Observations};

#[derive(Default, Serialize)]
pub struct Resume {
    /// `None` between blocks.
    pub block: Option<Block>,
    pub last_finished_block: Option<Block>,
    pub completed_threads: Vec<Thread>,
    pub thread: usize,
    pub thread_name: Option<String>,
    pub reason: Option<String>,
    pub last_action: Option<String>,
    pub user_response: Option<String>,
    pub lessons: Lessons,
}

pub fn resume(repository: &Repository, books: &Books) -> Result<(Resume, Observations)> {
    let (summaries, file, mut found) =
        (books.summaries(), path(CHECKPOINT), Observations::default());
    for summary in &summaries {
        summary.claims().commits(repository, &mut found)?;
    }
    let flaws = books.checkpoint().map(|stop| stop.flaws()).unwrap_or_default();
    if !flaws.is_empty() {
        found.add(&GRID_MALFORMED_CHECKPOINT, Fault::new(Location::line(&file, 1), list(flaws)));
    }
    let is_open = |block: &Block| summaries.iter().all(|summary| summary.block != *block);
    let stop = books.checkpoint().filter(|stop| stop.block().is_some_and(|block| is_open(&block)));
    let block = stop
        .and_then(|stop| stop.block())
        .or_else(|| books.state()?.block())
        .map(|block| books.spelled(block))
        .filter(is_open);

    let mut done = Vec::new();
    if let Some(block) = &block {
        let threads = stop.map(|stop| stop.threads()).unwrap_or_default();
        let claims = Claims { path: &file, block, threads: &threads, others: Vec::new() };
        let commits = claims.commits(repository, &mut found)?;
        let is_real = |thread: &&Thread| {
            thread.commits.is_empty()
                || commits.iter().flat_map(|(_, own)| own).any(|own| std::ptr::eq(*own, *thread))
        };
        done.extend(threads.iter().take_while(is_real).cloned());
        // The executor may have died between a commit and its books.
        let is_new = |thread: &Thread| {
            !commits.iter().any(|(commit, _)| thread.commits.contains(&commit.short()))
        };
        let later = committed_threads(repository, books, block)?
            .into_iter()
            .filter(is_new)
            .filter(|_| done.len() == threads.len())
            .collect::<Vec<_>>();
        done.extend(later);
    }
    let is_current = stop.is_some_and(|stop| stop.threads().len() == done.len());
    let told = |keys: &[&str]| {
        stop.filter(|_| is_current).and_then(|stop| stop.field(keys)).map(Into::into)
    };
    let planned = || {
        let (_, plan) = books.plan(block.as_ref()?)?;
        Plan(plan).tagged("name").get(done.len()).copied()
    };
    // STATE.md names the next thread only if it has heard of the last commit.
    let stated = || {
        let (state, _) = books.state().zip(block.as_ref())?;
        let heard = state.field(&["resume", "last_commit"]).unwrap_or_default();
        let is_current = done.last().is_none_or(|last| last.commits.iter().any(|own| own == heard));
        state.field(&["current", "task"]).filter(|_| is_current)
    };
    let resume = Resume {
        thread: done.len() + 1,
        thread_name: told(&["current_thread", "name"])
            .or_else(|| planned().or_else(stated).map(Into::into)),
        reason: told(&["reason"]),
        last_action: told(&["current_thread", "last_action"]),
        user_response: told(&["user_response"]),
        last_finished_block: summaries.last().map(|summary| summary.block.clone()),
        lessons: gathered_lessons(books),
        completed_threads: done,
        block,
    };
    Ok((resume, found))
}

fn gathered_lessons(books: &Books) -> Lessons {
    let written = books
        .summaries()
        .iter()
        .map(|summary| summary.lessons())
        .chain(books.checkpoint().map(|stop| stop.warmth()))
        .flatten()
        .collect::<Vec<_>>();
    let entries = books.scratchpad().map(|pad| pad.entries).unwrap_or_default();
    let noted = entries.iter().filter_map(|entry| {
        let (_, category) = [("gotcha", "gotchas"), ("pattern", "codebase_patterns")]
            .into_iter()
            .find(|(own, _)| fold(entry.category) == *own)?;
        Some((category.to_owned(), vec![entry.gist()]))
    });
    let mut lessons = Lessons::new();
    for (category, text) in written
        .into_iter()
        .chain(noted)
        .flat_map(|(category, texts)| texts.into_iter().map(move |text| (category.clone(), text)))
    {
        let known = lessons.entry(category).or_default();
        known.extend((!known.contains(&text)).then_some(text));
    }
    lessons
}
