//! Items that an index lists several times, or not at all.

use super::{Indexed, indexed};
use crate::base::words::list;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{Item, Listing, Location};
use crate::rules::{Context, Need, Outcome, Rule};
use crate::syntax::Splice;

pub const DUPLICATE_ROW: Rule = Rule {
    info: RuleInfo {
        name: "duplicate-row",
        check: "L1-D",
        level: 1,
        severity: Severity::Note,
        summary: "An index lists one id several times",
        explanation: "The rows agree today, but the next update will change only one of them. The id \
            is counted once.\n\n\
            The fix removes a row only if it repeats an earlier one byte for byte. The \
            repeat may be deliberate, so it needs review.\n\n\
            In a GSD roadmap it is two headings for one phase. That is a warning, and has no fix.",
        example: "- [📋] **Task 004**: Export\n\
            - [📋] **Task 004**: Export",
        repair: Some(Repair { proof: Proof::Copy, subject: "Remove repeated rows" }),
    },
    needs: &[Need::Index],
    check: duplicate_row,
};

fn duplicate_row(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for indexed in indexed(board, out) {
        let source = indexed.document.source();
        for group in indexed.collection.groups() {
            // Two items with one id rightly have two rows, and `duplicate-id` is their finding.
            if group.rows().count() <= group.items().len().max(1) || group.rows_disagree() {
                continue;
            }
            let rows: Vec<_> = group.rows().map(|(_, row)| row).collect();
            let Some((last, others)) = rows.split_last() else { continue };
            let lines = list(rows.iter().map(|row| row.line));
            let fault = indexed.fault(last, others, &format!("is listed on lines {lines}"));
            let first = &source[rows[0].span.clone()];
            let copies = rows[1..]
                .iter()
                .filter(|row| row.is_one_line && source[row.span.clone()] == *first);
            let removals: Vec<_> = copies.map(|row| removal(&indexed, row)).collect();
            out.add(if removals.is_empty() {
                fault
            } else {
                fault.fix(Proof::Copy, indexed.edits(removals))
            });
        }
    }
}

/// Takes the line end before the row, since the last line may have none after it.
fn removal(indexed: &Indexed<'_>, row: &Listing) -> Splice {
    let line_end = indexed.document.line_end_at(row.span.start.saturating_sub(1));
    Splice::replace(row.span.start.saturating_sub(line_end.len())..row.span.end, "")
}

pub const ORPHAN: Rule = Rule {
    info: RuleInfo {
        name: "orphan",
        check: "L1-D",
        level: 1,
        severity: Severity::Warning,
        summary: "A record has no row in its index",
        explanation: "Agents pick work from the index, so nobody will see this record. The fix adds \
            a row beside the nearest id, in that row's style.\n\n\
            It needs review if some other line of the index starts with the id, since that \
            may be a row in a form that git medic does not know.\n\n\
            A GSD phase folder that no roadmap mentions is a note, and has no fix.",
        example: "tasks/task005_import.md exists, and TASKS.md does not list task 5",
        repair: Some(Repair { proof: Proof::Missing, subject: "Add rows for unlisted records" }),
    },
    needs: &[Need::Index],
    check: orphan,
};

fn orphan(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for indexed in indexed(board, out) {
        let mut orphans = Vec::new();
        for group in indexed.collection.groups().filter(|group| group.listing_positions.is_empty())
        {
            let Some(item) = group.items().next() else { continue };
            match indexed.format.needs_no_listing(item) {
                Ok(true) => {}
                Ok(false) => orphans.push(item),
                Err(reason) => return out.skip(reason),
            }
        }
        let mut additions = indexed.format.additions(&orphans).into_iter();
        for item in orphans {
            let fault = unlisted(&indexed, item);
            let is_mentioned = indexed.index.mentioned.contains(&item.id);
            let proof = if is_mentioned { Proof::Heuristic } else { Proof::Missing };
            out.add(match additions.next() {
                Some(row) => fault.fix(proof, row.and_then(|row| indexed.edits(vec![row]))),
                None => fault,
            });
        }
    }
}

fn unlisted(indexed: &Indexed<'_>, item: &Item) -> Fault {
    let (subject, index) = (item.subject(), indexed.index.path.file_name());
    let message = match &item.folder {
        Some(_) => format!(
            "{index} does not mention {subject}, which has the folder {}",
            item.home().file_name()
        ),
        None => format!("{subject} has no row in {index}"),
    };
    Fault::new(Location::line(&item.path, 1), message).about(subject)
}
