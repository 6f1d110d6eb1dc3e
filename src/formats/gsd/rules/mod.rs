//! GSD's own rules, and its versions of shared ones.

mod counts;
mod dependencies;
mod duplicates;
mod frontmatter;
mod listing;
mod requirements;
mod rows;
mod statuses;

use super::board::Board;
use super::pairing::Pairing;
use super::phases::{PHASE, Phase, Progress};
use super::roadmap::{Entry, Roadmap};
use crate::model::Location;
use crate::model::edit::{Edit, Safety};
use crate::model::finding::{BlindSpot, Fault};
use crate::rules::{AnyRule, Outcome};
use crate::syntax::Splice;

type Rule = crate::rules::Rule<Board>;
type Context<'a> = crate::rules::Context<'a, Board>;

pub const RULES: &[&dyn AnyRule] = &[
    &frontmatter::MALFORMED_FRONTMATTER,
    &duplicates::DUPLICATE_ID,
    &rows::SHIFTED_ROW,
    &counts::WRONG_COUNT,
    &requirements::UNKNOWN_REFERENCE,
    &listing::DUPLICATE_ROW,
    &listing::ORPHAN,
    &statuses::STATUS_MISMATCH,
    &dependencies::MISSING_DEPENDENCY,
    &dependencies::DEPENDENCY_CYCLE,
];

/// The roadmap, or `None` after noting why it is not checked. To have none is no fault.
fn roadmap<'a>(board: &'a Board, out: &mut Outcome) -> Option<&'a Roadmap> {
    out.need(&board.scheme)?;
    let roadmap = out.need(board.roadmap.as_ref()?)?;
    if roadmap.entries.is_empty() && roadmap.mentioned.ranges.is_empty() && !board.phases.is_empty()
    {
        out.skip(format!(
            "{} lists no phase in a known form, such as `Phase 1: name`",
            roadmap.path
        ));
        out.blind_spots.push(BlindSpot::Everywhere);
        return None;
    }
    Some(roadmap)
}

/// An entry of the roadmap, with the folder that it restates.
struct Listed<'a> {
    roadmap: &'a Roadmap,
    entry: &'a Entry,
    phase: &'a Phase,
    /// The phase's position on the board.
    position: usize,
    is_sure: bool,
}

/// The entries that can be held against a folder. Those that cannot, and may lag, are noted.
fn listed<'a>(board: &'a Board, out: &mut Outcome) -> Vec<Listed<'a>> {
    let Some(roadmap) = roadmap(board, out) else { return Vec::new() };
    out.sees_all(board.phase_items());
    for folder in &board.unnumbered {
        out.skip(format!("{folder} has no phase number"));
    }
    if let Some(line) = roadmap.unknown_row {
        out.skip(format!(
            "the table at {}:{line} has no `Phase` and `Plans Complete` columns",
            roadmap.path
        ));
    }
    let unclear = board
        .phases
        .iter()
        .flat_map(|phase| &phase.plans)
        .filter(|plan| plan.progress == Progress::Unclear);
    for summary in unclear.filter_map(|plan| plan.summary.as_ref()) {
        out.skip(format!(
            "the status in {summary} is not a known word, or is not in its frontmatter"
        ));
    }
    let mut listed = Vec::new();
    for (entry, &pairing) in roadmap.entries.iter().zip(&board.pairings) {
        let subject = || PHASE.subject(&entry.number.id);
        let Some(position) = pairing.folder() else {
            if pairing == Pairing::Unclear && !entry.is_done(roadmap.source()) {
                out.skip(format!(
                    "it is not clear which folder the roadmap means by {}",
                    subject()
                ));
                out.blind_spots.push(BlindSpot::Subject(subject()));
            }
            continue;
        };
        let phase = &board.phases[position];
        if let Some(summary) =
            phase.stray_summary.as_ref().filter(|_| entry.is_open(roadmap.source()))
        {
            out.skip(format!("{summary} has no plan beside it"));
        }
        match (&phase.illegible, &phase.twin) {
            (None, Some(path)) => {
                out.skip(format!("{path} may be a copy of another plan"));
                out.blind_spots.push(BlindSpot::Subject(subject()));
            }
            (Some(path), _) => {
                out.pass_over(&board.snapshot, path);
                out.blind_spots.push(BlindSpot::Subject(subject()));
            }
            (None, None) => listed.push(Listed {
                roadmap,
                entry,
                phase,
                position,
                is_sure: pairing == Pairing::Sure(position),
            }),
        }
    }
    listed
}

impl Listed<'_> {
    /// Gives the fault a fix in the roadmap.
    fn fix(&self, mut fault: Fault, splices: Vec<Splice>) -> Fault {
        if !self.is_sure {
            fault.message += &format!(
                " (if {} is not left over from a shipped milestone)",
                self.phase.folder.file_name()
            );
        }
        let edit = Edit::splice(&self.roadmap.path, &self.roadmap.document, splices);
        let fault = fault.related([Location::file(&self.phase.anchor.0)]);
        fault.fix(
            if self.is_sure { Safety::Safe } else { Safety::Review },
            edit.map(|edit| vec![edit]),
        )
    }
}
