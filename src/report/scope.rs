//! A scope's contract and what became of it, as text.

use serde::Serialize;

use super::{Page, Role};
use crate::path::RepoPath;
use crate::scope::{Interaction, Touch, Verified};
use crate::words::{count, list};

/// Also the JSON's keys.
#[derive(Default, Serialize)]
pub struct Facts<'a> {
    pub surfaces: Vec<&'a RepoPath>,
    pub changes: Option<&'a [Touch]>,
    pub verification: &'a [Verified],
    /// `interaction_required`, as in a worker's handoff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interaction_required: Option<Interaction>,
}

pub fn header(page: &mut Page, facts: &Facts<'_>) {
    if let Some(Interaction { question, reason, options, unblock_response }) =
        &facts.interaction_required
    {
        let lines = [
            "status: interaction_required".into(),
            "interaction_required:".into(),
            format!("  question: {question}"),
            format!("  reason: {reason}"),
            "  options:".into(),
        ];
        let options = options.iter().map(|path| format!("    - {path}"));
        return lines
            .into_iter()
            .chain(options)
            .chain([format!("  unblock_response: {unblock_response}")])
            .for_each(|line| page.line(Role::Plain, line));
    }
    page.wrapped(Role::Strong, "", "  ", &format!("Scope: {}", list(&facts.surfaces)));
    facts.changes.iter().for_each(|changes| {
        page.line(Role::Faint, format!("{} changed", count(changes.len(), "path")))
    });
    for Verified { command, result, is_known_failure } in facts.verification {
        let result = result.map_or("not run".into(), |ending| ending.to_string());
        page.line(
            Role::Faint,
            format!(
                "{command}: {result}{}",
                if *is_known_failure { " (a known failure)" } else { "" }
            ),
        );
    }
}
