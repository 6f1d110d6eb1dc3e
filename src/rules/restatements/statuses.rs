//! Rows whose status differs from their item's, or from each other's.
//!
//! The item wins by default, but a finished row is never reopened without being asked.

use std::sync::Arc;

use super::direction::{Direction, Lag, Statement, Step, Value};
use super::{Indexed, indexed};
use crate::base::words::{fold, list, quote, words};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::{Order, Proof};
use crate::model::{IdGroup, Item, ItemChange, Listing, Says, Status, Term};
use crate::rules::{Context, Environment, Need, Outcome, Rule, Side};
use crate::syntax::Document;

pub const STATUS_MISMATCH: Rule = Rule {
    info: RuleInfo {
        name: "status-mismatch",
        check: "L1-D",
        level: 1,
        severity: Severity::Warning,
        summary: "A row and its file give different statuses",
        explanation: "Agents pick work from the index and update the file, so a stale row has work \
            done twice or not at all. The fix changes the row's status and nothing else.\n\n\
            It is safe if the file changed no earlier than the row, and needs review if it did, if the titles \
            differ, or if it would reopen finished work. A row that someone reopened stays open. \
            `--prefer file` makes every row follow its file, and `--prefer index` finishes the files of finished gald3r rows.\n\n\
            In GSD the fix ticks the box of a plan that has its summary, and of a phase whose plans \
            are done and verified. It completes a requirement only for review, and never reopens anything.",
        example: "- [📋] **Task 004**: Export\n\
            status: completed",
        repair: Some(Repair {
            proof: Proof::Record(Order::RecordLast),
            subject: "Bring rows and files to the same status",
        }),
    },
    needs: &[Need::Index, Need::StatusWords],
    check: status_mismatch,
};

fn status_mismatch(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for indexed in indexed(board, out).iter().filter(|one| !one.collection.items.is_empty()) {
        out.pass_over_duplicates(indexed.collection);
        let mut lags = Vec::new();
        for item in out.readable(&indexed.collection.items) {
            let group = indexed.collection.group(&item.id);
            let group = group.filter(|group| !group.is_duplicated() && !group.rows_disagree());
            let (Some(group), Some(term)) = (group, &item.term) else { continue };
            let Some((_, row)) = differing(group, term).next() else { continue };
            let (listed, own) = (row.shown(indexed.document), item.written_status());
            let own = quote(own.unwrap_or_default());
            let predicate = format!("is {listed} in the index, but {own} in its file");
            let mut fault = indexed.fault(row, &[], &predicate).related([item.status_location()]);
            if row.says().is_reopened_by(term) {
                if let (Some(Side::Index), Says::OneOf(terms)) = (env.choices.prefer, row.says()) {
                    let word = indexed.format.status_word(item, &terms[0]);
                    out.add(fault.fix(Proof::Asked, board.edit(item, ItemChange::SetStatus(word))));
                    continue;
                }
                fault.hint = Some(
                    "where a finished row disagrees with its file, `git medic --prefer index` finishes the file, and `git medic --prefer file` reopens the row",
                );
            }
            lags.push(indexed.lag(fault, group, item, term));
        }
        out.faults.extend(indexed.settle(env, lags));
    }
}

pub const CONFLICTING_ROWS: Rule = Rule {
    info: RuleInfo {
        name: "conflicting-rows",
        check: "L1-D",
        level: 1,
        severity: Severity::Error,
        summary: "An index gives one id several statuses",
        explanation: "Whoever reads the index gets the status of whichever row they meet first. The \
            fix makes every row say what the file says.\n\n\
            It needs review if that would reopen a finished row, or if the rows have \
            different titles and so may mean different work.",
        example: "- [🔄] **Task 004**: Export\n\
            - [📋] **Task 004**: Export",
        repair: Some(Repair {
            proof: Proof::Record(Order::RecordLast),
            subject: "Make conflicting rows follow their files",
        }),
    },
    needs: &[Need::Index, Need::StatusWords],
    check: conflicting_rows,
};

fn conflicting_rows(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for indexed in &indexed(board, out) {
        out.pass_over_duplicates(indexed.collection);
        let mut lags = Vec::new();
        for group in indexed.collection.groups() {
            if group.is_duplicated() || !group.rows_disagree() {
                continue;
            }
            let rows: Vec<_> = group.rows().map(|(_, row)| row).collect();
            let Some((last, others)) = rows.split_last() else { continue };
            let place =
                |row: &&Listing| format!("{} on line {}", row.shown(indexed.document), row.line);
            let fault =
                indexed.fault(last, others, &format!("is {}", list(rows.iter().map(place))));
            if let Some(item) = group.sole_item()
                && let Some(term) = &item.term
                && differing(group, term).next().is_some()
            {
                let mut lag = indexed.lag(fault, group, item, term);
                lag.is_same_item &=
                    others.iter().all(|row| indexed.title(row) == indexed.title(last));
                lags.push(lag);
            } else {
                out.add(fault);
            }
        }
        out.faults.extend(indexed.settle(env, lags));
    }
}

/// The rows that do not fit the item's status, each with its position.
fn differing<'a>(
    group: IdGroup<'a>,
    term: &Arc<Term>,
) -> impl Iterator<Item = (usize, &'a Listing)> {
    group.rows().filter(move |(_, row)| !row.says().fits(term))
}

fn statement(index: &Document, row: &Listing) -> Statement {
    let done = row.says().status().is_some_and(Status::is_finished).into();
    let word = row.says().term().map_or("", |term| term.word()).to_owned();
    let title = fold(index.piece(&row.title).text);
    Statement { id: row.id.clone(), title, slot: String::new(), value: Value { done, word } }
}

impl Indexed<'_> {
    /// The fault, with the fix that makes the rows follow the item.
    fn lag<'a>(
        &self,
        fault: Fault,
        group: IdGroup<'_>,
        item: &'a Item,
        term: &Arc<Term>,
    ) -> Lag<'a> {
        let (positions, rows): (Vec<_>, Vec<_>) = differing(group, term).unzip();
        let title = words(item.title.as_deref().unwrap_or_default());
        let is_about_it = |row: &&Listing| {
            let own = words(self.title(row));
            own.intersection(&title).count() * 2 >= own.len().min(title.len())
        };
        let step = match term.status {
            _ if rows.iter().any(|row| row.says().is_reopened_by(term)) => Step::Reopening,
            Status::Pending => Step::Back,
            _ => Step::Forward,
        };
        let splices = positions.into_iter().map(|position| self.format.restate(item, position));
        Lag {
            fault,
            statements: rows.iter().map(|row| statement(self.document, row)).collect(),
            records: vec![&item.path],
            step,
            is_same_item: rows.iter().all(is_about_it),
            edits: splices.collect::<Result<_, _>>().and_then(|splices| self.edits(splices)),
        }
    }

    fn settle(&self, env: &Environment<'_>, lags: Vec<Lag<'_>>) -> Vec<Fault> {
        let statements = |version: &Arc<Document>| {
            let rows = self.format.listings_in(self.collection.kind, version);
            rows.iter().map(|row| statement(version, row)).collect()
        };
        let status = |version: &Document| {
            let vocabulary = self.collection.vocabulary.as_ref().ok();
            let term =
                version.fields().and_then(|fields| vocabulary?.by_word(fields.text("status")?));
            term.map_or("", |term| term.word()).to_owned()
        };
        let (snapshot, index) = (&self.board.snapshot, &self.index.path);
        Direction { env, snapshot, index, statements: &statements, status: &status }.settle(lags)
    }
}
