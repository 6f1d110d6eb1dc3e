//! L1-E: whether ids are consistent and in order. Never renumbers.

use crate::finding::{Fault, RuleInfo, Severity};
use crate::rules::{Context, Outcome, Rule};
use crate::words::quote;

pub const ID_MISMATCH: Rule = Rule {
    info: RuleInfo {
        name: "id-mismatch",
        check: "L1-E",
        level: 1,
        severity: Severity::Warning,
        summary: "A record's id differs from the one in its file name",
        explanation: "Some tools read the name and others the frontmatter, so they see different \
            records. git medic goes by the name, and on a Backlog.md board by the frontmatter. It often means that a file was copied to \
            start a new task.",
        example: "task008_import.md says `id: 7`",
        repair: None,
    },
    check: id_mismatch,
};

fn id_mismatch(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (record, _, fields) in out.readable(board.records()) {
        // An id in some scheme of its own cannot be compared.
        let declared = fields.text("id").and_then(|text| Some((text, record.dialect.parse(text)?)));
        let named = record.dialect.in_file_name(record.path.file_name());
        if let Some(((text, _), named)) =
            declared.zip(named).filter(|((_, id), named)| *id != named.id)
        {
            let message = format!(
                "the file is named for {}, but its id is {}",
                record.kind.subject(&named.id),
                quote(text)
            );
            out.add(Fault::new(record.location_of("id"), message).about(record.subject()));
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
