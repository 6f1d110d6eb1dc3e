//! L1-D: whether a file's status agrees with its row and its folder.
//!
//! The file wins by default, but a finished row is never reopened without being asked.

use std::cmp::Ordering;
use std::sync::Arc;

use super::validated::status_word;
use crate::board::{Board, Index, Ledger, Record, Row, Term};
use crate::finding::{Fault, Repair, RuleInfo, Safety, Severity, Withheld};
use crate::history::{Age, History};
use crate::rules::{Context, Outcome, Rule, Side};
use crate::series::Edit;
use crate::syntax::{Splice, markdown};
use crate::words::quote;

pub const STATUS_MISMATCH: Rule = Rule {
    info: RuleInfo {
        name: "status-mismatch",
        check: "L1-D",
        level: 1,
        severity: Severity::Warning,
        summary: "A row and its file give different statuses",
        explanation: "Agents pick work from the index and update the file, so a stale row has work \
            done twice or not at all. The fix changes the row's leading status and nothing \
            else.\n\n\
            Where the row is finished and the file is not, either may be the stale one. \
            The finding then says which changed last, and waits: `--prefer index` finishes \
            the files, and `--prefer file` reopens the rows.",
        example: "- [📋] **Task 004**: Export\n\
            status: completed",
        repair: Some(Repair {
            safety: Safety::Safe,
            subject: "Bring rows and files to the same status",
        }),
    },
    check: status_mismatch,
};

fn status_mismatch(Context { board, around }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = out.index(ledger).filter(|_| !ledger.records.is_empty()) else {
            continue;
        };
        out.pass_over_duplicates(ledger);
        for (record, ..) in out.readable(&ledger.records) {
            let holding = ledger
                .holding(&record.id)
                .filter(|holding| holding.sole_record().is_some() && !holding.rows_disagree());
            let (Some(holding), Some(term)) = (holding, &record.term) else { continue };
            let rows: Vec<_> = holding.listings().filter(|row| !row.says().fits(term)).collect();
            let Some(row) = rows.first() else { continue };
            let word = quote(record.text("status").unwrap_or_default());
            let mut message = format!(
                "{} is {} in the index, but {word} in its file",
                record.subject(),
                index.shown(row)
            );
            let is_disputed = row.is_reopened_by(term);
            if is_disputed {
                message += &format!("; {}", last_change(around.history, index, row, record));
            }
            let (safety, edits) = match around.prefer {
                Some(Side::Index) if is_disputed => {
                    (Safety::Safe, follow_row(board, index, row, record))
                }
                None if is_disputed => (Safety::Review, follow_file(index, &rows, term)),
                _ => (Safety::Safe, follow_file(index, &rows, term)),
            };
            let fault = Fault::new(index.location(row), message)
                .about(record.subject())
                .related([record.location_of("status")]);
            out.add(fault.fix(safety, edits));
        }
    }
}

fn follow_file(index: &Index, rows: &[&Row], term: &Arc<Term>) -> Result<Vec<Edit>, Withheld> {
    let splices = rows.iter().map(|row| index.restate(row, term)).collect::<Result<_, _>>()?;
    Ok(vec![Edit::splice(&index.path, &index.document, splices)?])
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

fn last_change(history: &dyn History, index: &Index, row: &Row, record: &Record) -> String {
    let status_line = record.line_of("status").map_or("", |line| line.text);
    let ages = history
        .line_changed(&index.path, index.text(&row.span))
        .and_then(|row| Ok((row, history.status_changed(&record.path, status_line)?)));
    let (row, file) = match ages {
        Ok(ages) => ages,
        Err(reason) => return format!("which changed last is unknown, as {reason}"),
    };
    let when = match row.clone().max(file.clone()) {
        Age::Committed { commit, day, .. } => format!("{commit}, {day}"),
        Age::Uncommitted => "uncommitted".into(),
    };
    match row.cmp(&file) {
        Ordering::Greater => format!("the row changed last ({when})"),
        Ordering::Less => format!("the file changed last ({when})"),
        Ordering::Equal => format!("both changed last together ({when})"),
    }
}

pub const WRONG_FOLDER: Rule = Rule {
    info: RuleInfo {
        name: "wrong-folder",
        check: "L1-D",
        level: 1,
        severity: Severity::Note,
        summary: "A record lies in the folder of another status",
        explanation: "The record is found wherever it lies, but people and scripts go by the folder. \
            Files directly in tasks/ or bugs/ may have any status; completed/ is for finished work.\n\n\
            The fix moves the file and updates its row's link. Other links to it would \
            break, so it needs review.",
        example: "tasks/open/task004_export.md says `status: completed`",
        repair: Some(Repair {
            safety: Safety::Review,
            subject: "Move records to their status's folder",
        }),
    },
    check: wrong_folder,
};

fn wrong_folder(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (record, ..) in out.readable(board.records()) {
        let ledger = board.ledger(record.kind);
        let folder = record
            .path
            .below(&ledger.folder)
            .and_then(|inside| inside.split_once('/'))
            .map(|(folder, _)| folder);
        let (Some(folder), Some(term)) = (folder, &record.term) else { continue };
        let is_home = |term: &Arc<Term>| term.folders.iter().any(|name| name == folder);
        if let Some(home) = term
            .folders
            .first()
            .filter(|_| !is_home(term) && ledger.vocabulary.terms.iter().any(is_home))
        {
            let message =
                format!("{} is {}, which belongs in {home}/", record.subject(), term.word());
            let fault = Fault::new(record.location_of("status"), message).about(record.subject());
            out.add(fault.fix(Safety::Review, relocate(board, ledger, record, home)));
        }
    }
}

fn relocate(
    board: &Board,
    ledger: &Ledger,
    record: &Record,
    home: &str,
) -> Result<Vec<Edit>, Withheld> {
    let to = ledger
        .folder
        .child(&format!("{home}/{}", record.path.file_name()))
        .map_err(|error| error.message)?;
    let [old, new] = [&record.path, &to]
        .map(|path| markdown::link_target(path.below(&board.layout.folder).unwrap_or_default()));
    let rename = Edit::rename(&board.snapshot, &record.path, to)?;
    if board.project_files.is_err() {
        return Ok(vec![rename]);
    }
    let (index, rows) = ledger.rows_of(record)?;
    let links = rows.iter().flat_map(|row| {
        index.text(&row.span).match_indices(&old).map(|(at, _)| row.span.start + at)
    });
    let splices = links.map(|at| Splice::replace(at..at + old.len(), &new)).collect();
    Ok(vec![Edit::splice(&index.path, &index.document, splices)?, rename])
}
