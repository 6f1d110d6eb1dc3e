//! Bare `git medic grid`: whether the books agree with each other, the clock and git.

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;

use super::books::{Books, CHECKPOINT, SCRATCHPAD, STATE, path};
use super::checkpoint::Stop;
use super::claims::{Claims, committed_threads};
use super::rules::*;
use super::scratchpad::MAX_ENTRIES;
use super::summary::{Block, Summary, file_list};
use crate::base::error::Result;
use crate::base::words::{count, list};
use crate::git::Repository;
use crate::model::Location;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Observations, RuleInfo};
use crate::model::proof::{Order, Proof, Safety};
use crate::model::snapshot::File;
use crate::series::{self, Series};
use crate::syntax::Text;
use crate::syntax::frontmatter::Frontmatter;

const LATE: TimeDelta = TimeDelta::minutes(5);
const STALE: TimeDelta = TimeDelta::minutes(10);

#[derive(Default, Serialize)]
pub struct Position {
    pub phase: Option<String>,
    pub phase_total: Option<usize>,
    pub block: Option<Block>,
    pub thread: Option<usize>,
    pub thread_total: Option<usize>,
    pub status: Option<String>,
    /// Counted from the summaries.
    pub blocks_complete: usize,
    pub blocks_total: Option<usize>,
    pub last_heartbeat: Option<DateTime<Utc>>,
}

impl Position {
    pub fn of(books: &Books) -> Self {
        let last_heartbeat = books.scratchpad().and_then(|pad| pad.last_heartbeat()?.time());
        let known =
            Self { blocks_complete: books.summaries().len(), last_heartbeat, ..Self::default() };
        let Some(state) = books.state() else { return known };
        let (phase, phase_total) = state.place("phase");
        Self {
            phase: phase.map(Into::into),
            phase_total,
            block: state.block(),
            thread: state.thread(),
            thread_total: state.place("thread").1,
            status: state.status().map(Into::into),
            blocks_total: state.blocks_total(),
            ..known
        }
    }
}

struct Examiner<'a> {
    repository: &'a Repository,
    books: &'a Books,
    summaries: Vec<Summary<'a>>,
    now: DateTime<Utc>,
    reviewed: &'a [&'a RuleInfo],
    found: Observations,
    series: Series,
}

/// `reviewed` has the rules whose fixes were asked for by name.
pub fn examine(
    repository: &Repository,
    books: &Books,
    reviewed: &[&RuleInfo],
    now: DateTime<Utc>,
) -> Result<(Observations, Series)> {
    let (found, series) = (Observations::default(), Series::new(vec![path(".grid")]));
    let mut examiner =
        Examiner { repository, books, summaries: books.summaries(), now, reviewed, found, series };
    examiner.readability();
    examiner.state();
    examiner.scratchpad();
    examiner.heartbeat()?;
    examiner.checkpoint()?;
    for summary in &examiner.summaries {
        let claims = summary.claims();
        claims.judge(repository, &mut examiner.found)?;
        if summary.document.is_some_and(|document| {
            !matches!(document.frontmatter(), Frontmatter::Malformed { .. })
        }) && summary.lessons().is_empty()
        {
            examiner.found.add(
                &GRID_MISSING_LESSONS,
                claims.fault(1, format!("block {} passes on no lessons", summary.block)),
            );
        }
    }
    examiner.found.cover_lines(&books.0);
    Ok((examiner.found, examiner.series))
}

impl Summary<'_> {
    pub(super) fn claims(&self) -> Claims<'_> {
        Claims {
            path: self.path,
            block: &self.block,
            threads: &self.threads,
            others: self.listed_commits(),
        }
    }
}

impl Examiner<'_> {
    fn repair(
        &mut self,
        rule: &'static RuleInfo,
        fault: Fault,
        edits: Result<Vec<Edit>, Withheld>,
    ) {
        self.offer(rule, fault, Proof::Missing, edits);
    }

    /// No two rules edit one file, so each patch is made on the books as they are.
    fn offer(
        &mut self,
        rule: &'static RuleInfo,
        fault: Fault,
        proof: Proof,
        edits: Result<Vec<Edit>, Withheld>,
    ) {
        let made = edits
            .and_then(|edits| series::make(&self.books.0, edits).map_err(|error| error.message()));
        let outcome = made.map(|(patch, _)| {
            if proof.best_safety() == Safety::Safe || rule.is_in(self.reviewed) {
                self.series.push(rule.patch_words(), patch);
            }
            Vec::new()
        });
        self.found.add(rule, fault.fix(proof, outcome));
    }

    fn readability(&mut self) {
        let is_ours = |file| {
            [STATE, SCRATCHPAD, CHECKPOINT].map(path).contains(file)
                || self.summaries.iter().any(|summary| summary.path == file)
        };
        for (file, content) in self.books.0.files().filter(|(file, _)| is_ours(*file)) {
            let (line, message) = match content {
                File::Opaque(why) => (1, format!("it {why}")),
                File::Text(document) => match (document.conflict_line(), document.frontmatter()) {
                    (Some(line), _) => (line, "a merge left conflict markers".into()),
                    (_, Frontmatter::Malformed { error, .. }) => {
                        (document.line_at(error.offset), format!("invalid YAML: {}", error.cause))
                    }
                    _ => continue,
                },
            };
            let rule = if *file == path(CHECKPOINT) {
                &GRID_MALFORMED_CHECKPOINT
            } else {
                &GRID_UNREADABLE
            };
            self.found.add(rule, Fault::new(Location::line(file, line), message));
        }
    }

    fn state(&mut self) {
        let (file, done) = (path(STATE), self.summaries.len());
        let Some(state) = self.books.state() else {
            return self.found.skip(&GRID_PROGRESS, format!("there is no readable {STATE}"));
        };
        if let Some(block) =
            state.block().filter(|block| state.calls_block_complete() && !self.is_finished(block))
        {
            self.found.add(
                &GRID_MISSING_SUMMARY,
                Fault::new(
                    Location::line(&file, state.line_of_status()),
                    format!("block {block} is called complete, and has no summary"),
                ),
            );
        }
        // With more summaries than that, the total is one phase's.
        let Some(total) = state.blocks_total().filter(|total| *total >= done.max(1)) else {
            return self.found.skip(
                &GRID_PROGRESS,
                format!("{STATE} does not say how many blocks there are in all"),
            );
        };
        let corrections = state.corrections(done, total);
        let Some(first) = corrections.first() else { return };
        let message = format!(
            "{} of {total} have a summary, so {}",
            count(done, "block"),
            list(corrections.iter().map(|one| &one.message))
        );
        let fault = Fault::new(Location::line(&file, first.line), message);
        let is_lower = corrections.iter().any(|one| one.is_lower);
        let splices: Result<_, _> = corrections.into_iter().map(|one| one.splice).collect();
        let edits = splices.and_then(|splices| {
            Ok(vec![Edit::splice_fields(&file, state.0, splices, &["progress"])?])
        });
        // The work may be done, and its summary not committed.
        let order = if is_lower { Order::Doubtful } else { Order::Forward };
        self.offer(&GRID_PROGRESS, fault, Proof::Record(order), edits);
    }

    fn is_finished(&self, block: &Block) -> bool {
        self.summaries.iter().any(|summary| block.is_named_by(&summary.block))
    }

    fn scratchpad(&mut self) {
        let file = path(SCRATCHPAD);
        let Some(pad) = self.books.scratchpad() else {
            return self
                .found
                .skip(&GRID_SCRATCHPAD_INDEX, format!("there is no readable {SCRATCHPAD}"));
        };
        for (entry, flaw) in pad.entries.iter().filter_map(|entry| Some((entry, entry.flaw()?))) {
            self.found.add(&GRID_ENTRY_FORMAT, Fault::new(Location::line(&file, entry.line), flaw));
        }
        let (stale, place) = (pad.stale_keys(), Location::line(&file, 1));
        if pad.entries.len() > MAX_ENTRIES {
            self.repair(
                &GRID_SCRATCHPAD_FULL,
                Fault::new(place, format!("it has {} entries", pad.entries.len())),
                pad.archived(self.books, self.now),
            );
        } else if !stale.is_empty()
            && !self.found.faults.iter().any(|(rule, fault)| {
                rule.name == GRID_UNREADABLE.name && fault.location.path == place.path
            })
        {
            self.repair(
                &GRID_SCRATCHPAD_INDEX,
                Fault::new(place, format!("wrong or missing: {}", list(stale))),
                pad.reindexed().map(|edit| vec![edit]),
            );
        }
    }

    fn heartbeat(&mut self) -> Result<()> {
        let books = self.books;
        let Some(state) = books.state().filter(|state| state.is_in_progress()) else {
            return Ok(());
        };
        let pad = books.scratchpad();
        let Some((beat, time)) = pad
            .as_ref()
            .and_then(|pad| pad.last_heartbeat())
            .and_then(|beat| Some((beat, beat.time()?)))
        else {
            self.found.skip(
                &GRID_STALE_EXECUTOR,
                "work is in progress, but no heartbeat was ever written",
            );
            return Ok(());
        };
        if books
            .checkpoint()
            .is_some_and(|stop| stop.is_pause() && stop.time().is_none_or(|paused| paused >= time))
        {
            return Ok(());
        }
        let age = self.now - time;
        let message = format!(
            "{} was last heard {} ago",
            beat.agent,
            count(age.num_minutes().unsigned_abs() as usize, "minute")
        );
        let fault = Fault::new(Location::line(&path(SCRATCHPAD), beat.line), message);
        if age > STALE {
            let stop = Stop {
                reason: None,
                thread_name: None,
                message: format!(
                    "No heartbeat from {} since {}",
                    beat.agent,
                    time.format("%FT%TZ")
                ),
                last_action: beat.field("current action").unwrap_or_default().into(),
                files: file_list(beat.field("files touched").unwrap_or_default()),
            };
            let edits = match state.block().map(|block| books.spelled(block)) {
                _ if books.0.exists(&path(CHECKPOINT)) => {
                    Err("there is a checkpoint already, for `git medic grid resume`".into())
                }
                None => Err(format!("{STATE} names no block")),
                Some(block) => {
                    let text = stop.text(
                        &block,
                        Some(state),
                        (&committed_threads(self.repository, books, &block)?, &Default::default()),
                        self.now,
                    );
                    Edit::create(&books.0, path(CHECKPOINT), Text::plain(text))
                        .map(|edit| vec![edit])
                }
            };
            self.repair(&GRID_STALE_EXECUTOR, fault, edits);
        } else if age > LATE {
            self.found.add(&GRID_LATE_HEARTBEAT, fault);
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<()> {
        let file = path(CHECKPOINT);
        let Some(stop) = self
            .books
            .checkpoint()
            .filter(|stop| !matches!(stop.0.frontmatter(), Frontmatter::Malformed { .. }))
        else {
            return Ok(());
        };
        let flaws = stop.flaws();
        if !flaws.is_empty() {
            self.found
                .add(&GRID_MALFORMED_CHECKPOINT, Fault::new(Location::line(&file, 1), list(flaws)));
        }
        let Some(block) = stop.block() else { return Ok(()) };
        // Block 1 of a later phase is not the block 01-01 that has a summary.
        if self.summaries.iter().any(|summary| summary.block == block) {
            self.found.add(
                &GRID_LEFTOVER_CHECKPOINT,
                Fault::new(Location::line(&file, 1), format!("block {block} has its summary")),
            );
        }
        Claims { path: &file, block: &block, threads: &stop.threads(), others: Vec::new() }
            .judge(self.repository, &mut self.found)
    }
}
