//! L1-D: faults within an index.

use super::status::{lag, settle};
use crate::base::words::list;
use crate::formats::common::rules as shared;
use crate::formats::gald3r::index::{Index, Row, Says};
use crate::formats::gald3r::records::{IdGroup, Ledger};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::{Order, Proof};
use crate::rules::Outcome;
use crate::syntax::Splice;

/// Each id with several rows, and those rows.
fn repeated<'a>(ledger: &'a Ledger) -> impl Iterator<Item = (IdGroup<'a>, Vec<&'a Row>)> {
    // Two files with one id rightly have two rows, and `duplicate-id` is their finding.
    let groups = ledger
        .groups()
        .filter(|group| group.records().len() < 2 && group.listings().nth(1).is_some());
    groups.map(|group| (group, group.listings().collect()))
}

fn fault(ledger: &Ledger, index: &Index, rows: &[&Row], predicate: String) -> Option<Fault> {
    let (last, others) = rows.split_last()?;
    let subject = ledger.kind.subject(&last.id);
    let fault = Fault::new(index.location(last), format!("{subject} {predicate}"));
    Some(fault.about(subject).related(others.iter().map(|row| index.location(row))))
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
    needs: &[],
    check: conflicting_rows,
};

fn conflicting_rows(context @ Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = ledger.checked_index(out) else { continue };
        out.pass_over_duplicates(ledger);
        let mut lags = Vec::new();
        for (group, rows) in repeated(ledger).filter(|(group, _)| group.rows_disagree()) {
            let places =
                list(rows.iter().map(|row| format!("{} on line {}", index.shown(row), row.line)));
            let Some(fault) = fault(ledger, index, &rows, format!("is {places}")) else { continue };
            let Some((record, term)) =
                group.sole_record().and_then(|one| Some((one, one.term.as_ref()?)))
            else {
                out.add(fault);
                continue;
            };
            let same_title = rows
                .windows(2)
                .all(|pair| index.text(&pair[0].title) == index.text(&pair[1].title));
            let wrong: Vec<_> = rows.into_iter().filter(|row| !row.says().fits(term)).collect();
            if wrong.is_empty() {
                out.add(fault);
                continue;
            }
            let mut lag = lag(fault, index, &wrong, record, term);
            lag.is_same_item &= same_title;
            lags.push(lag);
        }
        out.faults.extend(settle(context, ledger, index, lags));
    }
}

pub const DUPLICATE_ROW: Rule =
    Rule { info: shared::DUPLICATE_ROW, needs: &[], check: duplicate_row };

fn duplicate_row(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = ledger.checked_index(out) else { continue };
        for (_, rows) in repeated(ledger).filter(|(group, _)| !group.rows_disagree()) {
            let lines = list(rows.iter().map(|row| row.line));
            let Some(fault) = fault(ledger, index, &rows, format!("is listed on lines {lines}"))
            else {
                continue;
            };
            let is_copy = |row: &&&Row| {
                row.end == row.span.end && index.text(&row.span) == index.text(&rows[0].span)
            };
            let removals: Vec<_> =
                rows.iter().skip(1).filter(is_copy).map(|row| removal(index, row)).collect();
            out.add(match removals.is_empty() {
                true => fault,
                false => fault.fix(
                    Proof::Copy,
                    Edit::splice(&index.path, &index.document, removals).map(|edit| vec![edit]),
                ),
            });
        }
    }
}

/// Takes the line end before the row, since the last line may have none after it.
fn removal(index: &Index, row: &Row) -> Splice {
    let line_end = index.document.line_end_at(row.span.start.saturating_sub(1));
    Splice::replace(row.span.start.saturating_sub(line_end.len())..row.span.end, "")
}

pub const UNKNOWN_MARKER: Rule = Rule {
    info: RuleInfo {
        name: "unknown-marker",
        check: "L1-D",
        level: 1,
        severity: Severity::Note,
        summary: "A row's status is not one that the board knows",
        explanation: "The row counts as a row, but cannot be compared with its file, so it is left \
            as it is. A workflow profile can give a status a symbol of its own.",
        example: "- [🧭] **Task 004**: Export",
        repair: None,
    },
    needs: &[],
    check: unknown_marker,
};

fn unknown_marker(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = ledger.checked_index(out) else { continue };
        for row in
            index.rows.iter().filter(|row| row.mark.is_some() && *row.says() == Says::Unknown)
        {
            out.faults.extend(fault(
                ledger,
                index,
                &[row],
                format!("is {}, which is not a known status", index.shown(row)),
            ));
        }
    }
}
