//! Runs the chosen rules on the boards, and gathers their findings.

use std::collections::{HashMap, HashSet};
use std::sync::{MutexGuard, PoisonError};
use std::time::Instant;

use rayon::prelude::*;

use super::{Loaded, LoadedBoards};
use crate::engine::{Examination, accepted};
use crate::formats;
use crate::model::edit::Fix;
use crate::model::finding::{Fault, Finding, NotChecked, RuleInfo, Severity};
use crate::model::location::Lines;
use crate::model::{BoardId, Location};
use crate::rules::{AnyRule, Outcome};

const RELATED_EXCERPTS: usize = 2;

impl LoadedBoards<'_> {
    pub(super) fn applies(&self, rule: &'static dyn AnyRule) -> bool {
        self.boards.iter().any(|loaded| self.request.version(loaded.format, rule).is_some())
    }

    pub fn runs(&self, name: &str) -> bool {
        self.request.rules().any(|rule| rule.info().name == name && self.applies(rule))
    }

    /// The outcome of each board's version of the rule.
    pub(super) fn run(
        &self,
        rule: &'static dyn AnyRule,
    ) -> Vec<(&BoardId, &'static RuleInfo, Outcome)> {
        let start = Instant::now();

        let mut outcomes = Vec::<(_, _, Outcome)>::new();
        for Loaded { board, format } in &self.boards {
            let Some(rule) = self.request.version(format, rule) else { continue };
            let mut outcome = rule.run(&**board, self.env);
            // Two boards in one project both see the files beside them, and word a fault in their own ways.
            let key = |fault: &Fault| {
                (fault.location.to_string(), (!format.is_scattered()).then(|| fault.identity()))
            };
            let seen: HashSet<_> =
                outcomes.iter().flat_map(|(.., earlier)| &earlier.faults).map(key).collect();
            outcome.faults.retain(|fault| seen.is_empty() || !seen.contains(&key(fault)));
            self.keep_to_paths(&mut outcome.faults);
            let vetted = match *self.accept_file {
                Ok(_) => self.vet(rule.info(), &mut outcome.faults),
                Err(_) => Err(format!("{} is damaged, and may accept it", accepted::file::NAME)),
            };
            if let Err(reason) = vetted {
                outcome
                    .faults
                    .iter_mut()
                    .filter(|one| one.offered_fix().is_some())
                    .for_each(|one| one.withhold(&reason));
            }
            debug_assert!(
                rule.info().has_safe_fixes()
                    || !outcome.faults.iter().filter_map(Fault::offered_fix).any(Fix::is_safe),
                "a fix of {} has more proof than its rule",
                rule.info().name
            );
            outcomes.push((&board.id, rule.info(), outcome));
        }
        let faults = || outcomes.iter().flat_map(|(.., outcome)| &outcome.faults);
        let has_fix = faults().any(|fault| fault.offered_fix().is_some());
        let for_planning = if has_fix { faults().cloned().collect() } else { Vec::new() };
        self.found().insert(rule.info().name, for_planning);
        tracing::debug!(rule = rule.info().name, took = ?start.elapsed(), "checked");
        outcomes
    }

    pub(super) fn found(&self) -> MutexGuard<'_, HashMap<&'static str, Vec<Fault>>> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn examine(&self) -> Examination {
        let summaries =
            || self.boards.iter().map(|loaded| loaded.board.summary(self.env)).collect();
        let (examination, boards) = rayon::join(|| self.findings(), summaries);
        Examination { boards, verdict: Some(self.verdict(&examination)), ..examination }
    }

    /// An examination without the boards' summaries.
    pub fn findings(&self) -> Examination {
        let request = self.request;
        let reached = formats::rules().iter().copied().filter(|rule| request.reaches(*rule));
        let (rules, others): (Vec<_>, Vec<_>) = reached.partition(|rule| self.applies(*rule));
        let outcomes = rules
            .par_iter()
            .with_max_len(1)
            .map(|rule| request.severity(rule.info()).map(|_| self.run(*rule)));
        let (outcomes, outlines) = rayon::join(|| outcomes.collect::<Vec<_>>(), || self.outlines());

        let mut all = Examination { level: request.level, outlines, ..Examination::default() };
        for rule in others.into_iter().map(|rule| rule.info()) {
            let has_meaning = |loaded: &Loaded| {
                formats::rule(rule.name).and_then(|rule| loaded.format.version_of(rule)).is_some()
            };
            if (rule.is_in(&request.only) || request.choices.fixes(rule))
                && !self.boards.iter().any(has_meaning)
            {
                all.inapplicable.push(rule.name);
            }
        }
        for (rule, outcomes) in rules.into_iter().map(|rule| rule.info()).zip(outcomes) {
            let mut reasons = Vec::new();
            match outcomes {
                None => reasons.push("left out by an option or a setting".into()),
                Some(outcomes) => {
                    for (board, rule, outcome) in outcomes {
                        let severity = request.severity(rule).unwrap_or(rule.severity);
                        for fault in outcome.faults {
                            all.add(rule, severity, Some(board), fault);
                        }
                        reasons.extend(outcome.not_checked);
                        all.blind_spots.extend(
                            outcome
                                .blind_spots
                                .into_iter()
                                .map(|spot| (board.clone(), rule.name, spot)),
                        );
                    }
                }
            }
            let mut seen = HashSet::new();
            reasons.retain(|reason| seen.insert(reason.clone()));
            all.not_checked
                .extend(reasons.into_iter().map(|reason| NotChecked { rule: rule.name, reason }));
        }
        self.report_accept_file(&mut all);
        let locations = all.findings.iter_mut().flat_map(|finding| finding.fault.locations_mut());
        Location::cover_lines(locations, &self.snapshot);
        let mut lines = Lines::of(&self.snapshot);
        for Finding { fault, .. } in
            all.findings.iter_mut().filter(|one| one.severity > Severity::Note)
        {
            let places =
                [&fault.location].into_iter().chain(fault.related.iter().take(RELATED_EXCERPTS));
            fault.excerpts = places.filter_map(|place| lines.excerpt(place)).collect();
        }
        tracing::info!(findings = all.findings.len(), "ran the rules");
        let mut all = all.ranked();
        self.set_aside_accepted(&mut all);
        all
    }
}
