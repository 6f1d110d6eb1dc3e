//! L3-C and L3-F: capabilities.md against the work.

use std::collections::HashSet;

use crate::base::words::{fold, quote};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::project::capabilities::{self, Need, Sheet};
use crate::formats::gald3r::project::subsystems::{is_placeholder, subject};
use crate::formats::gald3r::records::Record;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;

/// What open work relies on and nobody has ready.
pub fn unmet_needs<'a>(
    board: &'a Board,
    sheets: &[Sheet<'_>],
    out: &mut Outcome,
) -> Vec<(&'a Record, Need)> {
    let open = out.readable(board.work()).into_iter().filter(|record| record.is_open());
    let needs = open.flat_map(|record| {
        capabilities::needs(record, sheets).into_iter().map(move |need| (record, need))
    });
    needs.filter(|(_, need)| !need.offers(sheets).iter().any(|(_, row)| row.is_ready())).collect()
}

pub const CAPABILITY_GAP: Rule = Rule {
    info: RuleInfo {
        name: "capability-gap",
        check: "L3-C",
        level: 3,
        severity: Severity::Warning,
        summary: "Open work relies on a capability that nobody has ready",
        explanation: "The work cannot be finished yet. A task or feature declares what it relies on under \
            `capabilities` or `requires_capabilities`, and linking/capabilities.md or a peer's \
            copy must list each as ready.\n\n\
            As a heuristic, a clause with a word such as \"requires\" or \"needs\" also counts, \
            if it names a capability that is listed but not ready.",
        example: "requires_capabilities: [vector-search]\n\
            | vector-search | planned |",
        repair: None,
    },
    needs: &[],
    check: capability_gap,
};

fn capability_gap(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let sheets = capabilities::sheets(board);
    let Some(sheets) = out.need(&sheets) else { return };
    if sheets.is_empty() {
        return out.skip("there is no capabilities.md");
    }
    for (record, need) in unmet_needs(board, sheets, out) {
        let offers = need.offers(sheets);
        let is_level_4s = env.level >= 4
            && board.peers.is_ok()
            && offers.iter().any(|(sheet, _)| !sheet.is_own());
        let state = offers
            .first()
            .map_or("no subsystem lists".into(), |(_, row)| format!("is {}", quote(row.status)));
        let message =
            format!("{} relies on {}, which {state}", record.subject(), quote(&need.name));
        let fault =
            Fault::new(need.location, message).about(record.subject()).aspect(fold(&need.name));
        out.faults.extend((!is_level_4s).then(|| fault.guessed_from(need.evidence.as_deref())));
    }
}

pub const UNLISTED_CAPABILITY: Rule = Rule {
    info: RuleInfo {
        name: "unlisted-capability",
        check: "L3-F",
        level: 3,
        severity: Severity::Note,
        summary: "A subsystem that tasks name is not in capabilities.md",
        explanation: "Linked projects read that file to learn who owns what. The fix adds a row that says \
            `planned`. A subsystem that a peer lists is the peer's, and gets none.",
        example: "A task has `subsystems: [export]`, and capabilities.md has no such row",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "List subsystems in capabilities.md",
        }),
    },
    needs: &[],
    check: unlisted_capability,
};

fn unlisted_capability(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let sheets = capabilities::sheets(board);
    let Some(sheets) = out.need(&sheets) else { return };
    let Some(own) = sheets.iter().find(|sheet| sheet.is_own()) else {
        return out.skip("there is no capabilities.md");
    };
    let mut known: HashSet<_> =
        sheets.iter().flat_map(|sheet| &sheet.rows).map(|row| fold(row.name)).collect();
    for task in &board.tasks.records {
        for name in
            task.subsystems().filter(|name| !is_placeholder(name) && known.insert(fold(name)))
        {
            let row = own.insertion(name, env.now.date_naive());
            let edits =
                row.and_then(|row| Ok(vec![Edit::splice(own.path, own.document, vec![row])?]));
            let message = format!("subsystem {} is not in capabilities.md", quote(name));
            out.add(
                Fault::new(task.location_of("subsystems"), message)
                    .about(subject(name))
                    .fix(Proof::Missing, edits),
            );
        }
    }
}
