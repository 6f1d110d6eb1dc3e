//! L1-J: work that an agent took and never finished.
//!
//! A reset changes the file and its row together, and never rests on a file's modification time.

use chrono::{DateTime, TimeDelta, Utc};

use crate::base::words::{count, list};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::project::validated::status_word;
use crate::formats::gald3r::records::{Claim, Record};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{AnyBoard as _, ItemChange, Status, Term};
use crate::rules::{Need, Outcome};
use crate::syntax::dates::Moment;
use crate::syntax::fields::Value;

const FLAG_AFTER: TimeDelta = TimeDelta::hours(4);
const RESET_AFTER: TimeDelta = TimeDelta::hours(8);

pub fn has_expired(claim: &Claim, now: DateTime<Utc>) -> bool {
    claim.expires.age(now) > TimeDelta::zero()
}

pub fn is_kept_waiting(since: Moment, now: DateTime<Utc>) -> bool {
    since.age(now) > FLAG_AFTER
}

pub const EXPIRED_CLAIM: Rule = Rule {
    info: RuleInfo {
        name: "expired-claim",
        check: "L1-J",
        level: 1,
        severity: Severity::Warning,
        summary: "An agent's claim on a task has run out",
        explanation: "No other agent takes a claimed task, so one whose agent died would wait for \
            ever. The fix puts the task and its row back to pending, or a verifier's task \
            back to awaiting-verification, and clears the claim. The file moves to that status's \
            folder, and a Status History gains a row.\n\n\
            The expiry is claim_expires_at, or claimed_at plus claim_ttl_minutes, unless a \
            heartbeat is later. The fix needs review if the row says that the work is \
            finished, or if the time has no zone and has not yet passed in all of them.",
        example: "status: in-progress\n\
            claim_expires_at: 2026-01-05T10:00:00Z",
        repair: Some(Repair { proof: Proof::Expired, subject: "Release expired claims" }),
    },
    needs: &[Need::Clock],
    check: expired_claim,
};

fn expired_claim(context @ Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for (task, claim) in timed(board, out, Record::claim) {
        if !has_expired(&claim, env.now) {
            continue;
        }
        let holder = claim
            .keys
            .last()
            .and_then(|key| task.text(key))
            .map_or("the".into(), |name| format!("{name}'s"));
        let mut message = format!(
            "{holder} claim on {} expired {} ago",
            task.subject(),
            span(claim.expires.age(env.now))
        );
        let doubt = if has_finished_row(board, task) {
            Some(", but its row says that it is finished")
        } else {
            (claim.expires.proven_age(env.now) <= TimeDelta::zero())
                .then_some(", if its time is UTC")
        };
        message.extend(doubt);
        let proof = if doubt.is_some() { Proof::Heuristic } else { Proof::Expired };
        let edits = reset(context, task, claim.falls_back_to, claim.keys, "The claim expired");
        out.add(
            Fault::new(task.location_of(claim.key), message)
                .about(task.subject())
                .fix(proof, edits),
        );
    }
}

pub const VERIFICATION_TIMEOUT: Rule = Rule {
    info: RuleInfo {
        name: "verification-timeout",
        check: "L1-J",
        level: 1,
        severity: Severity::Warning,
        summary: "A task has awaited verification for over four hours",
        explanation: "Finished work is waiting for a verifier who may never come. After eight hours \
            it can go back to pending, to be picked up again.\n\n\
            That throws the work's standing away, so the fix always needs review. The wait \
            starts at the last such entry in Status History, or at status_changed. A bare \
            date counts from the end of that day.",
        example: "| 2026-01-05 09:00 | in-progress | awaiting-verification | Done |",
        repair: Some(Repair {
            proof: Proof::Heuristic,
            subject: "Return long-unverified tasks to pending",
        }),
    },
    needs: &[Need::Clock],
    check: verification_timeout,
};

fn verification_timeout(context @ Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for (task, since) in timed(board, out, |task| task.awaiting_since(&board.tasks.vocabulary)) {
        if is_kept_waiting(since, env.now) {
            let age = since.age(env.now);
            let message = format!("{} has awaited verification for {}", task.subject(), span(age));
            let fault = Fault::new(task.location_of("status"), message).about(task.subject());
            out.add(if age > RESET_AFTER {
                fault.fix(
                    Proof::Heuristic,
                    reset(context, task, Status::Pending, Claim::WORK_KEYS, "Nobody verified it"),
                )
            } else {
                fault
            });
        }
    }
}

/// The tasks for which `time` knows one. Those where it should and cannot are noted as not checked.
fn timed<'a, T>(
    board: &'a Board,
    out: &mut Outcome,
    time: impl Fn(&Record) -> Option<Result<T, String>>,
) -> Vec<(&'a Record, T)> {
    let mut known = Vec::new();
    let mut unknown = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (task, ..) in out.with_fields(&board.tasks.records) {
        match time(task) {
            Some(Ok(time)) => known.push((task, time)),
            Some(Err(reason)) => unknown.entry(reason).or_default().push(task.subject()),
            None => {}
        }
    }
    out.not_checked
        .extend(unknown.into_iter().map(|(reason, tasks)| format!("{}: {reason}", list(tasks))));
    known
}

fn has_finished_row(board: &Board, task: &Record) -> bool {
    board.tasks.rows_of(&task.id).is_ok_and(|(_, rows)| {
        rows.iter().any(|row| row.says().status().is_some_and(Status::is_finished))
    })
}

/// A finished row stays as it is: `status-mismatch` settles that.
fn reset(
    &Context { board, env }: &Context<'_>,
    task: &Record,
    to: Status,
    cleared: &[&str],
    why: &str,
) -> Result<Vec<Edit>, Withheld> {
    let term = board.tasks.vocabulary.by_status(to).ok_or("the board has no such status")?;
    let document = task.document().ok_or("the file cannot be read")?;
    let held = cleared.iter().filter(|key| task.text(key).is_some()).map(|key| (*key, Value::Null));
    let word = status_word(board, &task.path, term);
    let entry = task.history_row(env.now.date_naive(), (term, word), why);
    let values: Vec<_> = [("status", Value::text(word))].into_iter().chain(held).collect();
    let mut edits = vec![Edit::set_fields(&task.path, document, &values)?];
    if let Some(entry) = entry {
        edits.push(Edit::splice(&task.path, document, vec![entry])?);
    }
    // A flat board stays flat, and a folder of the user's own naming keeps its file.
    let folder = task.path.below(&board.tasks.folder).and_then(|inside| inside.split_once('/'));
    let is_in = |term: &Term| {
        folder.is_some_and(|(folder, _)| term.folders.iter().any(|name| name == folder))
    };
    if task.term.as_deref().is_some_and(is_in)
        && !is_in(term)
        && let Some(home) = term.folders.first()
    {
        edits.extend(board.edit(task, ItemChange::MoveTo(home))?);
    }
    if board.snapshot.exists(&board.tasks.index_path) {
        let (index, rows) = board.tasks.rows_of(&task.id)?;
        let stale = rows
            .into_iter()
            .filter(|row| !row.says().fits(term) && !row.says().is_reopened_by(term));
        let splices: Vec<_> =
            stale.map(|row| index.restate(row, task, term)).collect::<Result<_, _>>()?;
        if !splices.is_empty() {
            edits.push(Edit::splice(&index.path, &index.document, splices)?);
        }
    }
    Ok(edits)
}

fn span(length: TimeDelta) -> String {
    let (number, unit) = match length.num_hours() {
        48.. => (length.num_days(), "day"),
        1.. => (length.num_hours(), "hour"),
        _ => (length.num_minutes().max(1), "minute"),
    };
    count(usize::try_from(number).unwrap_or_default(), unit)
}
