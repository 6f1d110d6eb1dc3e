//! L1-E: whether ids are consistent and in order.

use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::ids;
use crate::rules::Outcome;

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
    needs: &[],
    check: id_order,
};

fn id_order(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = ledger.checked_index(out) else { continue };
        // A repeated row is its own finding.
        let is_single = |id| ledger.group(id).is_some_and(|group| group.listings().count() == 1);
        let rows: Vec<_> =
            index.rows.iter().filter(|row| row.mark.is_some() && is_single(&row.id)).collect();
        for section in rows.chunk_by(|a, b| a.section == b.section) {
            let falls = section.is_sorted_by(|a, b| ids::number(&a.id) >= ids::number(&b.id));
            if let Some([above, row]) = section
                .windows(2)
                .find(|pair| !falls && ids::number(&pair[0].id) > ids::number(&pair[1].id))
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
