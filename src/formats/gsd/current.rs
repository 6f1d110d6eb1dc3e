//! The phases of the milestone in hand, and how far they are.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::board::Board;
use super::ids;
use super::phases::{Phase, Progress};
use super::progress::Stage;
use super::roadmap::{PhaseEntry, Roadmap};
use super::state::Counters;
use crate::base::regex;
use crate::model::ItemId;

pub struct Milestone<'a> {
    pub phases: BTreeMap<&'a ItemId, Member<'a>>,
}

pub struct Member<'a> {
    /// Its heading, or else its first entry.
    pub entry: &'a PhaseEntry,
    pub folder: Option<&'a Phase>,
    /// By its box or its row.
    pub is_ticked: bool,
    pub is_verified: bool,
    pub is_held: bool,
}

impl Member<'_> {
    pub fn is_done(&self) -> bool {
        self.is_ticked || self.is_verified
    }
}

impl<'a> Milestone<'a> {
    /// What the roadmap neither folds away, nor has shipped, nor lists under another `version`.
    pub fn of(board: &'a Board, roadmap: &'a Roadmap, version: Option<&str>) -> Self {
        let (source, mut phases, mut others) = (roadmap.source(), BTreeMap::new(), Vec::new());
        for (entry, pairing) in roadmap.entries.iter().zip(&board.pairings) {
            let id = &entry.number.id;
            if entry.is_folded {
                continue;
            }
            let cell = entry.row().and_then(|row| row.cell(source, row.columns.milestone));
            let stated = cell.and_then(|cell| cell.text.split_whitespace().next());
            let is_elsewhere = stated.zip(version).is_some_and(|(stated, version)| {
                stated.starts_with('v')
                    && stated.trim_end_matches(".0") != version.trim_end_matches(".0")
            });
            if is_elsewhere || ids::is_parked(id) || board.history.has_shipped(entry) {
                others.push(id);
            }
            let new = Member {
                entry,
                folder: None,
                is_ticked: false,
                is_verified: false,
                is_held: false,
            };
            let member = phases.entry(id).or_insert(new);
            if entry.fields().is_some() {
                member.entry = entry;
            } else {
                member.is_ticked |= entry.is_done(source);
            }
            member.is_held |= entry.row().is_some_and(|row| row.stage(source) == Some(Stage::Held));
            if let Some(n) = pairing.folder() {
                member.folder = Some(&board.phases[n]);
                member.is_verified = board.is_complete(n);
            }
        }
        for id in others {
            phases.remove(id);
        }
        Self { phases }
    }

    pub fn next_after(&self, id: &ItemId) -> Option<&Member<'a>> {
        let mut later =
            self.phases.iter().filter(|(other, _)| **other > id).map(|(_, member)| member);
        later.find(|member| !member.is_done() && !member.is_held)
    }

    pub fn counters(&self) -> Counters {
        let folders = || self.phases.values().filter_map(|member| member.folder);
        let is_complete = |member: &&Member<'_>| {
            member.is_verified
                || (member.is_ticked && member.folder.is_some_and(Phase::is_executed))
        };
        Counters {
            total_phases: self.phases.len(),
            completed_phases: self.phases.values().filter(is_complete).count(),
            total_plans: folders().map(Phase::total).sum(),
            completed_plans: folders().map(|phase| phase.count(Progress::Done)).sum(),
        }
    }
}

/// The version and the name in a heading such as `🚧 v1.1 Night Log (In Progress)`.
pub fn version_in(title: &str) -> Option<(&str, &str)> {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(v[0-9]+(?:\.[0-9]+)+)\b[ :—–-]*([^(—]*)"));
    let found = VERSION.captures(title)?;
    Some((found.get(1)?.as_str(), found.get(2)?.as_str().trim_matches([' ', '*'])))
}
