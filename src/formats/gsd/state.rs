//! `STATE.md`, in which GSD keeps its place.

use super::{frontmatter, ids};
use crate::model::ItemId;
use crate::syntax::{Document, Line};

/// The current phase, unless the status calls it complete. GSD's health check wants its box open.
pub fn phase_in_hand(state: &Document) -> Option<ItemId> {
    let is_position = |title: &str| title.eq_ignore_ascii_case("current position");
    let mut lines: Vec<Line<'_>> = state.section(is_position).collect();
    if lines.is_empty() {
        lines.extend(state.prose());
    }
    let stated =
        |label| lines.iter().find_map(|line| Some(line.field(label)?.text.trim_matches('*')));
    let phase = state.fields().and_then(|fields| fields.text("current_phase"));
    let phase = phase.or_else(|| stated("current phase")).or_else(|| stated("phase"))?;
    let status = frontmatter::status(state).filter(|status| !status.is_empty());
    let status = status.or_else(|| stated("status").map(str::to_lowercase)).unwrap_or_default();
    let words: Vec<_> = status.trim_end_matches(['✓', '✔', '✅', '☑']).split_whitespace().collect();
    let is_complete = matches!(
        words[..],
        ["complete" | "completed" | "done"]
            | ["phase" | "milestone", "complete"]
            | ["phase", _, "complete"]
            | ["all", "phases", "complete"]
            | [_, "milestone", "complete"]
    );
    ids::phase(phase).filter(|_| !is_complete).map(|(id, _)| id)
}
