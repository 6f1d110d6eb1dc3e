//! Turns the evidence into a grade. L3 needs a measured indicator.

use serde::{Deserialize, Serialize};

use super::Reader;
use super::indicator::{Indicator, TOKEN_PRESSURE};
use super::reader::Skips;
use crate::model::Location;
use crate::model::finding::{Fault, Observations};

const MIN_CALLS: usize = 15;
/// Claude Code compacts at about 80% of the window, and one step can add several percent.
const NEAR_COMPACTION: u64 = 70;
/// Claude Code's transcripts do not record the window, which has had these two sizes.
const WINDOWS: [u64; 2] = [200_000, 1_000_000];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Grade {
    #[serde(rename = "healthy")]
    Healthy,
    L1,
    L2,
    L3,
}

impl std::fmt::Display for Grade {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["healthy", "L1", "L2", "L3"][*self as usize])
    }
}

#[derive(Serialize)]
pub struct Assessment {
    pub agent: Option<String>,
    /// `None` for a conversation that is too short to grade.
    pub grade: Option<Grade>,
    pub tool_calls: usize,
    pub indicators: Vec<Active>,
    pub pressure: Option<Pressure>,
    pub skipped: Skips,
}

#[derive(Serialize)]
pub struct Active {
    pub name: Indicator,
    pub is_proxy: bool,
    pub evidence: Vec<Evidence>,
}

#[derive(Serialize)]
pub struct Evidence {
    pub line: usize,
    pub text: String,
}

#[derive(Serialize)]
pub struct Pressure {
    pub tokens: u64,
    pub window: u64,
    pub is_window_assumed: bool,
    pub percent: u64,
    pub band: Band,
    pub is_near_compaction: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Band {
    Normal,
    Warning,
    Compress,
    Emergency,
}

impl std::fmt::Display for Pressure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let band = match self.band {
            Band::Normal if self.is_near_compaction => "compaction is near",
            Band::Normal => "normal",
            Band::Warning => "warning",
            Band::Compress => "compress",
            Band::Emergency => "emergency",
        };
        let assumed = if self.is_window_assumed { "an assumed " } else { "" };
        write!(f, "{} of {assumed}{} tokens, {}% ({band})", self.tokens, self.window, self.percent)
    }
}

impl Assessment {
    pub fn of(Reader { session, skips, agent, .. }: &Reader, window: Option<u64>) -> Self {
        let (seen, is_graded) = (session.evidence(), session.tool_calls >= MIN_CALLS);
        let indicators = Indicator::ALL.into_iter().map(|name| {
            let own = seen.iter().filter(|sighting| sighting.indicator == name);
            Active {
                name,
                is_proxy: name.is_proxy(),
                evidence: own
                    .map(|one| Evidence { line: one.line, text: one.text.clone() })
                    .collect(),
            }
        });
        let indicators: Vec<_> = indicators
            .filter(|one| is_graded && one.evidence.len() >= one.name.threshold())
            .collect();
        let known = window.or(session.window).filter(|window| *window > 0);
        let pressure = session.tokens.map(|tokens| {
            let window = known.unwrap_or(WINDOWS[usize::from(session.peak_tokens > WINDOWS[0])]);
            let percent = tokens.saturating_mul(100) / window;
            let band = match percent {
                95.. => Band::Emergency,
                90.. => Band::Compress,
                80.. => Band::Warning,
                _ => Band::Normal,
            };
            Pressure {
                tokens,
                window,
                is_window_assumed: known.is_none(),
                percent,
                band,
                is_near_compaction: percent >= NEAR_COMPACTION,
            }
        });
        let mut assessment = Self {
            agent: agent.clone(),
            grade: None,
            tool_calls: session.tool_calls,
            indicators,
            pressure,
            skipped: *skips,
        };
        let grade = match assessment.indicators.len() {
            0 => Grade::Healthy,
            1 => Grade::L1,
            2 | 3 => Grade::L2,
            _ => Grade::L3,
        };
        assessment.grade = is_graded.then(|| grade.min(assessment.max_grade()));
        assessment
    }

    fn max_grade(&self) -> Grade {
        if self.indicators.iter().all(|one| one.is_proxy) { Grade::L2 } else { Grade::L3 }
    }

    /// The indicators that the hook may mention.
    pub(super) fn spoken(&self) -> impl Iterator<Item = &Active> {
        self.indicators.iter().filter(|one| one.name.is_spoken())
    }

    pub fn observations(&self) -> Observations {
        let mut found = Observations::default();
        for Active { name, evidence, .. } in &self.indicators {
            for Evidence { line, text } in evidence {
                found.add(
                    name.rule(),
                    Fault::new(Location::default(), format!("line {line}: {text}"))
                        .aspect(line.to_string()),
                );
            }
        }
        if self.grade.is_none() {
            Indicator::ALL.into_iter().for_each(|name| {
                found.skip(name.rule(), format!("grading starts at {MIN_CALLS} tool calls"))
            });
        }
        match &self.pressure {
            None => found.skip(&TOKEN_PRESSURE, "no reply gives the context's size"),
            Some(pressure) if pressure.is_near_compaction => {
                found.add(&TOKEN_PRESSURE, Fault::new(Location::default(), pressure.to_string()))
            }
            Some(_) => {}
        }
        found
    }
}
