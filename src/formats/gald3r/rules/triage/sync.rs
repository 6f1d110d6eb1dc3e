//! L1-D: rows without files, and rows with a status that is not known.
//!
//! An index that cannot be trusted is never taken for an empty one.

use crate::base::words::shell_word;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::index::{Index, Row, Shape};
use crate::formats::gald3r::project::validated::status_word;
use crate::formats::gald3r::records::{Kind, Ledger, stubs};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Says;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::fields::Value;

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
                    format!("{subject} is listed {}, but has no file", group.shown(index, row));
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
    let says = index.meaning(row);
    let term = says.term().filter(|_| is_settled).ok_or("its row gives no one status")?;
    let path = stubs::record_path(ledger, index, row, term)?;
    let text = stubs::record(
        board,
        &path,
        (index, row),
        ledger.kind,
        Value::text(status_word(board, &path, term)),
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
                let message =
                    format!("{subject} is listed {}, but is archived", group.shown(index, row));
                out.add(Fault::new(index.location(row), message).about(subject));
            }
        }
    }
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
        for group in ledger.groups() {
            for row in group.listings().filter(|row| *row.says() == Says::Unknown) {
                let (subject, shown) = (ledger.kind.subject(group.id), group.shown(index, row));
                let message = format!("{subject} is {shown}, which is not a known status");
                out.add(Fault::new(index.location(row), message).about(subject));
            }
        }
    }
}
