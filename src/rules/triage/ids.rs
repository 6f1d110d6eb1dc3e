//! L1-E: whether ids are unique, consistent and in sequence. Never renumbers.

use std::collections::BTreeSet;

use crate::board::RecordId;
use crate::finding::{Fault, Location, RuleInfo, Severity};
use crate::rules::{Context, Outcome, Rule};
use crate::words::{list, quote};

pub const DUPLICATE_ID: Rule = Rule {
    info: RuleInfo {
        name: "duplicate-id",
        check: "L1-E",
        level: 1,
        severity: Severity::Error,
        summary: "Several files hold one id",
        explanation: "Two branches minted the same id, or a move was merged as a copy. Every \
            reference to the id is now ambiguous, so no fix compares these files with the \
            index.\n\n\
            Archived files and backups do not count.\n\n\
            Delete a copy. Give a different record a free id, in its file name, its \
            frontmatter and its row.",
        example: "tasks/task007_export.md\n\
            tasks/task007_import.md",
        repair: None,
    },
    check: duplicate_id,
};

fn duplicate_id(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        for holding in ledger.holdings().filter(|holding| holding.records().len() > 1) {
            let subject = ledger.kind.subject(holding.id);
            let names = list(
                holding
                    .records()
                    .map(|record| record.path.below(&ledger.folder).unwrap_or_default()),
            );
            let mut places = holding.records().map(|record| record.location_of("id"));
            let message = format!("{subject} is held by {} files: {names}", places.len());
            let parts = (2..=places.len()).map(|n| format!("holder {n} of {subject}")).collect();
            out.faults.extend(places.next().map(|first| Fault {
                parts,
                ..Fault::new(first, message).about(subject).related(places)
            }));
        }
    }
}

pub const ID_MISMATCH: Rule = Rule {
    info: RuleInfo {
        name: "id-mismatch",
        check: "L1-E",
        level: 1,
        severity: Severity::Warning,
        summary: "A record's id differs from the one in its file name",
        explanation: "Some tools read the name and others the frontmatter, so they see different \
            records. git medic goes by the name. It often means that a file was copied to \
            start a new task.",
        example: "task008_import.md says `id: 7`",
        repair: None,
    },
    check: id_mismatch,
};

fn id_mismatch(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (record, _, fields) in out.readable(board.records()) {
        // An id in some scheme of its own cannot be compared.
        let declared = fields
            .text("id")
            .filter(|text| RecordId::parse(record.kind, text).is_some_and(|id| id != record.id));
        if let Some(text) = declared {
            let message = format!(
                "the file is named for {}, but its id is {}",
                record.subject(),
                quote(text)
            );
            out.add(Fault::new(record.location_of("id"), message).about(record.subject()));
        }
    }
}

pub const ID_GAP: Rule = Rule {
    info: RuleInfo {
        name: "id-gap",
        check: "L1-E",
        level: 1,
        severity: Severity::Note,
        summary: "Ids are missing from the sequence",
        explanation: "A gap can mean a record that was lost together with its row. Archived ids are \
            not missing.\n\n\
            As a heuristic, a jump to a multiple of ten, or to one above a multiple of a \
            hundred, is taken for the start of a block and not reported.",
        example: "The board has tasks 1, 2, 3 and 6",
        repair: None,
    },
    check: id_gap,
};

fn id_gap(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = out.index_in_full_view(ledger) else { continue };
        let others = ledger
            .retired
            .iter()
            .chain(&index.mentions)
            .chain(ledger.archived.iter().map(|old| &old.record.id));
        let taken: BTreeSet<_> = ledger
            .holdings()
            .map(|holding| holding.id)
            .chain(others)
            .filter_map(RecordId::number)
            .collect();
        for (&before, &after) in taken.iter().zip(taken.iter().skip(1)) {
            if after - before > 1 && after % 10 != 0 && after % 100 != 1 {
                let (first, last) = (before + 1, after - 1);
                let name = ledger.kind.name();
                let gap = if first == last {
                    format!("no {name} {first}")
                } else {
                    format!("no {name}s {first} to {last}")
                };
                let holding = RecordId::parse(ledger.kind, &after.to_string())
                    .and_then(|id| ledger.holding(&id));
                let row = holding.and_then(|holding| holding.rows().next());
                let location = row.map_or(Location::file(&index.path), |row| index.location(row));
                let subject = crate::finding::Subject { kind: name, id: first.to_string() };
                out.add(
                    Fault::new(location, format!("{gap} between {before} and {after}"))
                        .about(subject),
                );
            }
        }
    }
}

pub const ID_ORDER: Rule = Rule {
    info: RuleInfo {
        name: "id-order",
        check: "L1-E",
        level: 1,
        severity: Severity::Note,
        summary: "A section's rows are not in the order of their ids",
        explanation: "An agent that takes the last row for the highest id will mint one that is \
            taken. Rising and falling order are both fine.",
        example: "- [📋] **Task 001**: Parse\n\
            - [📋] **Task 003**: Export\n\
            - [📋] **Task 002**: Import",
        repair: None,
    },
    check: id_order,
};

fn id_order(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = out.index(ledger) else { continue };
        // A repeated row is its own finding.
        let is_single =
            |id| ledger.holding(id).is_some_and(|holding| holding.listings().count() == 1);
        let rows: Vec<_> =
            index.rows.iter().filter(|row| row.mark.is_some() && is_single(&row.id)).collect();
        for section in rows.chunk_by(|a, b| a.section == b.section) {
            let falls = section.is_sorted_by(|a, b| a.id.number() >= b.id.number());
            if let Some([above, row]) =
                section.windows(2).find(|pair| !falls && pair[0].id.number() > pair[1].id.number())
            {
                let subject = ledger.kind.subject(&row.id);
                out.add(
                    Fault::new(index.location(row), format!("{subject} follows {}", above.id))
                        .about(subject),
                );
            }
        }
    }
}
