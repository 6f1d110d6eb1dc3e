//! L1-D: rows without files, and files without rows.
//!
//! An index that cannot be trusted is never taken for an empty one.

use crate::base::words::fold;
use crate::base::words::shell_word;
use crate::formats::common::rules as shared;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::index::new_row::RowWriter;
use crate::formats::gald3r::index::{Index, Row, Says, Shape};
use crate::formats::gald3r::project::validated::status_word;
use crate::formats::gald3r::records::Record;
use crate::formats::gald3r::records::{Kind, Ledger, stubs};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;

pub const PHANTOM: Rule = Rule {
    info: RuleInfo {
        name: "phantom",
        check: "L1-D",
        level: 1,
        severity: Severity::Error,
        summary: "A row names a record that has no file",
        explanation: "The index promises a specification that is not there, and an agent will start \
            without one.\n\n\
            These are not phantoms: a `[ ]` row, which means that there is no file yet; a \
            bug that is written out under its heading; and an archived record. A backup or \
            an import does not count as the file.\n\n\
            Add or restore the file, or change the row's marker to `[ ]` if the record is \
            only planned. At level 2 (L2-H), the fix makes a stub for a task or feature \
            from the row's title and status; it needs review if history has the real file.",
        example: "- [📋] **Task 003**: Export\n\
            (and no tasks/task003_*.md)",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Create stubs for rows without a file",
        }),
    },
    needs: &[],
    check: phantom,
};

fn phantom(context @ Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = ledger.index_in_full_view(out) else { continue };
        for group in ledger
            .groups()
            .filter(|group| group.records().len() == 0 && !ledger.retired.contains(group.id))
        {
            if group
                .rows()
                .any(|row| row.shape == Shape::Inline || links_to_a_file(board, index, row))
            {
                continue;
            }
            // A bullet without a status only mentions the id.
            let promises_file = |row: &&Row| {
                *row.says() != Says::NoFileYet && (row.mark.is_some() || row.shape != Shape::Bullet)
            };
            if let Some(row) = group.rows().find(promises_file) {
                let subject = ledger.kind.subject(group.id);
                let mut message =
                    format!("{subject} is listed {}, but has no file", index.shown(row));
                // A stub would hide that the real file is one command away.
                let lost = (env.level > 1).then(|| env.history.last_file(&subject.key())).flatten();
                message.extend(lost.as_ref().map(|(commit, path)| {
                    format!(
                        "; `git checkout {commit} -- {}` brings back the one that it had",
                        shell_word(path)
                    )
                }));
                let proof = if lost.is_some() { Proof::Heuristic } else { Proof::Missing };
                let fault = Fault::new(index.location(row), message).about(subject);
                out.add(if ledger.kind == Kind::Bug {
                    fault
                } else {
                    fault.fix(proof, stub(context, ledger, index, row))
                });
            }
        }
    }
}

/// Whether the link on the row's id leads to a file, however that is named.
fn links_to_a_file(board: &Board, index: &Index, row: &Row) -> bool {
    index.link(row).is_some_and(|path| {
        board.snapshot.file(&path).is_some() && board.record_at(&path).is_none()
    })
}

/// L2-H.
fn stub(
    Context { board, env }: &Context<'_>,
    ledger: &Ledger,
    index: &Index,
    row: &Row,
) -> Result<Vec<Edit>, Withheld> {
    env.require_level(2)?;
    let is_settled = ledger.group(&row.id).is_some_and(|group| !group.rows_disagree());
    let term = index.meaning(row).filter(|_| is_settled).ok_or("its row gives no one status")?;
    let path = stubs::record_path(ledger, index, row, term)?;
    let text = stubs::record(
        board,
        &path,
        (index, row),
        ledger.kind,
        status_word(board, &path, term),
        env.now.date_naive(),
    );
    Ok(vec![Edit::create(&board.snapshot, path, text)?])
}

pub const ARCHIVED_BUT_OPEN: Rule = Rule {
    info: RuleInfo {
        name: "archived-but-open",
        check: "L1-D",
        level: 1,
        severity: Severity::Note,
        summary: "An unfinished row's record is not on the live board",
        explanation: "The record is in the archive, or in a folder that stands for no status, so it is \
            not compared with its row. Either the row is stale or the file is in the wrong place.",
        example: "- [🔄] **Task 003**: Export\n(and only tasks/2025/task003_export.md)",
        repair: None,
    },
    needs: &[],
    check: archived_but_open,
};

fn archived_but_open(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = ledger.checked_index(out) else { continue };
        for group in ledger
            .groups()
            .filter(|group| group.records().len() == 0 && ledger.retired.contains(group.id))
        {
            if let Some(row) = group
                .listings()
                .find(|row| row.says().term().is_some_and(|term| !term.status.is_finished()))
            {
                let subject = ledger.kind.subject(group.id);
                let message = format!("{subject} is listed {}, but is archived", index.shown(row));
                out.add(Fault::new(index.location(row), message).about(subject));
            }
        }
    }
}

pub const ORPHAN: Rule = Rule { info: shared::ORPHAN, needs: &[], check: orphan };

fn orphan(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = ledger.checked_index(out) else { continue };
        let writer = std::cell::LazyCell::new(|| RowWriter::new(ledger, index));
        for group in ledger.groups().filter(|group| group.rows().next().is_none()) {
            let Some(record) = group.records().next() else { continue };
            let edits = ledger.rows_of(&record.id).and_then(|_| {
                require_no_hidden_row(index, record)?;
                Ok(vec![Edit::splice(
                    &index.path,
                    &index.document,
                    vec![writer.insertion(record)?],
                )?])
            });
            let proof =
                if index.mentions.contains(group.id) { Proof::Heuristic } else { Proof::Missing };
            let message = format!("{} has no row in {}", record.subject(), index.path.file_name());
            out.add(
                Fault::new(Location::line(&record.path, 1), message)
                    .about(record.subject())
                    .fix(proof, edits),
            );
        }
    }
}

/// A sample may use any id, but would not have the record's title.
fn require_no_hidden_row(index: &Index, record: &Record) -> Result<(), Withheld> {
    let title = record.text("title").map(fold).filter(|title| !title.is_empty());
    let hidden = index.quoted.iter().filter(|line| line.id == record.id).find(|line| {
        line.is_suspect
            || title.as_ref().is_some_and(|title| fold(index.text(&line.span)).contains(title))
    });
    hidden.map_or(Ok(()), |line| {
        let number = index.document.line_at(line.span.start);
        Err(format!(
            "its row is at line {number}, inside a code fence or a comment; close or remove that"
        ))
    })
}
