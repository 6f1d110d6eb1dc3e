//! L1-D: whether a file's status agrees with its row and its folder.
//!
//! The file wins by default, but a finished row is never reopened without being asked.

use std::sync::Arc;

use crate::base::words::{fold, quote};
use crate::formats::common::checklist::words;
use crate::formats::common::rules as shared;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::index::{self, Index, Row};
use crate::formats::gald3r::project::validated::status_word;
use crate::formats::gald3r::records::{Ledger, Record};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::Fault;
use crate::model::proof::Proof;
use crate::model::{Status, Term};
use crate::rules::direction::{Direction, Lag, Statement, Step, Value};
use crate::rules::{Outcome, Side};
use crate::syntax::Document;

pub const STATUS_MISMATCH: Rule =
    Rule { info: shared::STATUS_MISMATCH, needs: &[], check: status_mismatch };

fn status_mismatch(context @ Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = ledger.checked_index(out).filter(|_| !ledger.records.is_empty()) else {
            continue;
        };
        out.pass_over_duplicates(ledger);
        let mut lags = Vec::new();
        for (record, ..) in out.with_fields(&ledger.records) {
            let group = ledger
                .group(&record.id)
                .filter(|group| group.sole_record().is_some() && !group.rows_disagree());
            let (Some(group), Some(term)) = (group, &record.term) else { continue };
            let rows: Vec<_> = group.listings().filter(|row| !row.says().fits(term)).collect();
            let Some(row) = rows.first() else { continue };
            let word = quote(record.text("status").unwrap_or_default());
            let message = format!(
                "{} is {} in the index, but {word} in its file",
                record.subject(),
                index.shown(row)
            );
            let mut fault = Fault::new(index.location(row), message)
                .about(record.subject())
                .related([record.location_of("status")]);
            if env.choices.prefer == Some(Side::Index) && row.is_reopened_by(term) {
                out.add(fault.fix(Proof::Asked, follow_row(board, index, row, record)));
            } else {
                if row.is_reopened_by(term) {
                    fault.hint = Some(
                        "where a finished row disagrees with its file, `git medic --prefer index` finishes the file, and `git medic --prefer file` reopens the row",
                    );
                }
                lags.push(lag(fault, index, &rows, record, term));
            }
        }
        out.faults.extend(settle(context, ledger, index, lags));
    }
}

fn statement(index: &Index, row: &Row) -> Statement {
    let done = row.says().status().is_some_and(Status::is_finished).into();
    let word = row.says().term().map_or("", |term| term.word()).to_owned();
    Statement {
        id: row.id.clone(),
        title: fold(index.text(&row.title)),
        slot: String::new(),
        value: Value { done, word },
    }
}

/// `rows` are those of the record that differ from it. There is at least one.
pub fn lag<'a>(
    fault: Fault,
    index: &Index,
    rows: &[&Row],
    record: &'a Record,
    term: &Arc<Term>,
) -> Lag<'a> {
    let title = words(record.text("title").unwrap_or_default());
    let is_about_it = |row: &&Row| {
        let own = words(index.text(&row.title));
        title.is_empty()
            || own.is_empty()
            || own.intersection(&title).count() * 2 >= own.len().min(title.len())
    };
    let step = match term.status {
        _ if rows.iter().any(|row| row.is_reopened_by(term)) => Step::Reopening,
        Status::Pending => Step::Back,
        _ => Step::Forward,
    };
    let splices = rows.iter().map(|row| index.restate(row, record, term)).collect::<Result<_, _>>();
    Lag {
        fault,
        statements: rows.iter().map(|row| statement(index, row)).collect(),
        records: vec![&record.path],
        step,
        is_same_item: rows.iter().all(is_about_it),
        edits: splices
            .and_then(|splices| Ok(vec![Edit::splice(&index.path, &index.document, splices)?])),
    }
}

pub fn settle(
    Context { board, env }: &Context<'_>,
    ledger: &Ledger,
    index: &Index,
    lags: Vec<Lag<'_>>,
) -> Vec<Fault> {
    let statements = |version: &Arc<Document>| {
        let index = index::parse(ledger.kind, &ledger.vocabulary, &index.path, version);
        index.rows.iter().map(|row| statement(&index, row)).collect()
    };
    let status = |version: &Document| {
        let term =
            version.fields().and_then(|fields| ledger.vocabulary.by_word(fields.text("status")?));
        term.map_or("", |term| term.word()).to_owned()
    };
    Direction {
        env,
        snapshot: &board.snapshot,
        index: &index.path,
        statements: &statements,
        status: &status,
    }
    .settle(lags)
}

fn follow_row(
    board: &Board,
    index: &Index,
    row: &Row,
    record: &Record,
) -> Result<Vec<Edit>, Withheld> {
    let (term, document) =
        index.meaning(row).zip(record.document()).ok_or("the row's status is not known")?;
    Ok(vec![Edit::set_fields(
        &record.path,
        document,
        &[("status", status_word(board, &record.path, term))],
    )?])
}
