//! `STATE.md`, in which GSD keeps its place.

use std::sync::LazyLock;

use regex::Regex;

use super::{frontmatter, ids};
use crate::base::regex;
use crate::model::ItemId;
use crate::syntax::{Document, Line, Piece, Span};

pub struct State<'a> {
    pub document: &'a Document,
    /// Of `Current Position`, or of the whole file where it has no such section.
    lines: Vec<Line<'a>>,
}

/// The frontmatter's `progress`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Counters {
    pub total_phases: usize,
    pub completed_phases: usize,
    pub total_plans: usize,
    pub completed_plans: usize,
}

impl<'a> State<'a> {
    pub fn read(document: &'a Document) -> Self {
        let is_position = |title: &str| title.eq_ignore_ascii_case("current position");
        let mut lines: Vec<_> = document.section(is_position).collect();
        if lines.is_empty() {
            lines.extend(document.prose());
        }
        Self { document, lines }
    }

    /// The value of the position's first line with this label.
    pub fn stated(&self, label: &str) -> Option<Piece<'a>> {
        self.lines.iter().find_map(|line| line.field(label))
    }

    pub fn stated_phase(&self) -> Option<Piece<'a>> {
        self.stated("current phase").or_else(|| self.stated("phase"))
    }

    pub fn phase(&self) -> Option<ItemId> {
        let declared = self.document.fields().and_then(|fields| fields.text("current_phase"));
        let written = declared.or_else(|| Some(self.stated_phase()?.text.trim_matches('*')))?;
        ids::phase(written).map(|(id, _)| id)
    }

    pub fn phase_span(&self) -> Option<Span> {
        self.document.span_of("current_phase").or_else(|| Some(self.stated_phase()?.span()))
    }

    /// In lower case.
    pub fn status(&self) -> String {
        let declared = frontmatter::status(self.document).filter(|status| !status.is_empty());
        let stated = || Some(self.stated("status")?.text.trim_matches('*').to_lowercase());
        declared.or_else(stated).unwrap_or_default()
    }

    /// The current phase, unless the status calls it complete. GSD's health check wants its box open.
    pub fn phase_in_hand(&self) -> Option<ItemId> {
        let status = self.status();
        let words: Vec<_> =
            status.trim_end_matches(['✓', '✔', '✅', '☑']).split_whitespace().collect();
        let is_complete = matches!(
            words[..],
            ["complete" | "completed" | "done"]
                | ["phase" | "milestone", "complete"]
                | ["phase", _, "complete"]
                | ["all", "phases", "complete"]
                | [_, "milestone", "complete"]
        );
        self.phase().filter(|_| !is_complete)
    }

    /// Whether the status is one that GSD gives a phase while it is built or verified.
    pub fn is_working(&self) -> bool {
        let status = self.status();
        let known = ["executing", "verifying", "in progress", "in_progress", "ready to execute"];
        known.iter().any(|known| status.starts_with(known))
    }

    pub fn milestone(&self) -> Option<&'a str> {
        self.document.fields()?.text("milestone")
    }

    pub fn counter(&self, key: &str) -> Option<usize> {
        self.document.fields()?.nested_text(&["progress", key])?.parse().ok()
    }

    pub fn counters(&self) -> Option<Counters> {
        Some(Counters {
            total_phases: self.counter("total_phases")?,
            completed_phases: self.counter("completed_phases")?,
            total_plans: self.counter("total_plans")?,
            completed_plans: self.counter("completed_plans")?,
        })
    }

    /// The bar and the number of `Progress: [███░░░░░░░] 33%`.
    pub fn progress_bar(&self) -> Option<(Piece<'a>, Piece<'a>)> {
        static BAR: LazyLock<Regex> = LazyLock::new(|| regex(r"^\[([█░]+)\] +([0-9]+)%"));
        let value = self.stated("progress")?;
        let found = BAR.captures(value.text)?;
        let part = |n| {
            found
                .get(n)
                .map(|part| Piece { text: part.as_str(), start: value.start + part.start() })
        };
        part(1).zip(part(2))
    }
}

impl Counters {
    pub fn entries(self) -> [(&'static str, usize); 4] {
        [
            ("total_phases", self.total_phases),
            ("completed_phases", self.completed_phases),
            ("total_plans", self.total_plans),
            ("completed_plans", self.completed_plans),
        ]
    }

    /// As gsd-core 1.14 reckons it: by phases or by plans, whichever is behind.
    pub fn percent(self) -> usize {
        let share = |done: usize, all: usize| {
            done.saturating_mul(100)
                .saturating_add(all / 2)
                .checked_div(all)
                .unwrap_or(100)
                .min(100)
        };
        share(self.completed_phases, self.total_phases)
            .min(share(self.completed_plans, self.total_plans))
    }
}
