//! The boards of one snapshot, under one request's choice of rules. Never touches the disk.

use std::collections::HashSet;
use std::time::Instant;

use rayon::prelude::*;

use super::{BoardSummary, Examination, Occasion, Request};
use crate::board::gald3r::Layout;
use crate::board::{self, Board};
use crate::error::{Error, Result};
use crate::finding::{BlindSpot, Fault, NotChecked, RuleInfo, Safety};
use crate::path::RepoPath;
use crate::rules::{self, Context, Outcome, Rule, Surroundings};
use crate::series::Patient;
use crate::snapshot::{File, Opaque, Snapshot};

pub struct Case<'a> {
    request: &'a Request<'a>,
    around: &'a Surroundings<'a>,
    snapshot: Snapshot,
    pub boards: Vec<Board>,
}

impl<'a> Case<'a> {
    pub fn new(
        request: &'a Request<'a>,
        around: &'a Surroundings<'a>,
        layouts: Vec<Layout>,
        snapshot: Snapshot,
    ) -> Self {
        let boards: Vec<Board> = layouts.into_iter().fold(Vec::new(), |mut boards, layout| {
            // A reader may have read some files again, in its own dialect.
            let snapshot = boards.last().map_or(&snapshot, |last| &last.snapshot).clone();
            boards.push(board::read(layout, snapshot));
            boards
        });
        let snapshot = boards.last().map_or(snapshot, |last| last.snapshot.clone());
        Self { request, around, snapshot, boards }
    }

    pub fn with_boards(&self, layouts: Vec<Layout>, snapshot: Snapshot) -> Self {
        Self::new(self.request, self.around, layouts, snapshot)
    }

    pub fn require_boards(self) -> Result<Self> {
        if self.boards.is_empty() {
            let places = super::load::candidates(self.request)
                .into_iter()
                .map(|layout| format!("{}/", layout.folder));
            return Err(Error::new(format!(
                "there is no board: looked for {}",
                crate::words::list(places)
            ))
            .hint("`git medic init` starts one, and `--board DIR` names one that is elsewhere"));
        }
        self.boards.iter().try_for_each(|board| self.require_set_up(&board.layout))?;
        Ok(self)
    }

    /// Leaves out the boards that `require_boards` would refuse, and returns their folders.
    pub fn set_aside_unusable(&mut self) -> Vec<RepoPath> {
        let boards = std::mem::take(&mut self.boards).into_iter();
        let (usable, others): (Vec<_>, Vec<_>) =
            boards.partition(|board| self.require_set_up(&board.layout).is_ok());
        self.boards = usable;
        others.into_iter().map(|board| board.layout.folder).collect()
    }

    fn require_set_up(&self, layout: &Layout) -> Result<()> {
        if let Some(file) = self.snapshot.file(&layout.folder) {
            let what = match file {
                File::Opaque(why) if *why != Opaque::NotNeeded => why.to_string(),
                _ => "is not a folder".into(),
            };
            return Err(Error::new(format!("{} {what}", layout.folder))
                .hint("`--board DIR` names the board's real folder"));
        }
        if layout.has_structure() && !self.snapshot.exists(&layout.identity()) {
            return Err(Error::new(format!(
                "{} is missing, so the board was never set up",
                layout.identity()
            ))
            .hint("`git medic init` proposes one and leaves the other files as they are"));
        }
        Ok(())
    }

    pub fn roots(&self) -> Vec<RepoPath> {
        self.boards.iter().map(|board| board.layout.folder.clone()).collect()
    }

    fn contexts(&self) -> impl Iterator<Item = Context<'_>> {
        self.boards.iter().map(|board| Context { board, around: self.around })
    }

    fn run(&self, rule: &Rule) -> Outcome {
        let (mut all, start) = (Outcome::default(), Instant::now());
        for outcome in self.contexts().map(|context| self.run_on(rule, &context)) {
            all.blind_spots.extend(outcome.blind_spots);
            // Two boards in one project both see the files beside them.
            let seen: HashSet<_> = all
                .faults
                .iter()
                .map(|fault| (fault.location.to_string(), fault.identity()))
                .collect();
            let is_new = |fault: &Fault| {
                seen.is_empty() || !seen.contains(&(fault.location.to_string(), fault.identity()))
            };
            all.faults.extend(outcome.faults.into_iter().filter(is_new));
            for reason in outcome.not_checked {
                if !all.not_checked.contains(&reason) {
                    all.not_checked.push(reason);
                }
            }
        }
        tracing::debug!(rule = rule.info.name, took = ?start.elapsed(), "checked");
        all
    }

    /// The inbox that blocks the levels above 1. A rule that was asked for by name passes.
    fn gate<'b>(&self, board: &'b Board) -> Option<&'b RepoPath> {
        let applies =
            self.request.occasion == Occasion::Examination && self.request.only.is_empty();
        let inbox = board.inbox.as_ref().ok().filter(|_| applies)?;
        inbox.conflicts().next().map(|_| &inbox.path)
    }

    fn run_on(&self, rule: &Rule, context: &Context<'_>) -> Outcome {
        match self.gate(context.board).filter(|_| rule.info.level > 1) {
            Some(inbox) => Outcome {
                faults: Vec::new(),
                not_checked: vec![format!(
                    "an open conflict in {inbox} blocks every level above 1"
                )],
                blind_spots: vec![BlindSpot::Everywhere],
            },
            None => rule.run(context),
        }
    }

    pub fn examine(&self) -> Examination {
        let summary = |context: Context<'_>| BoardSummary {
            ecosystem: (self.request.level >= 4
                && context.board.project_files.is_ok()
                && self.gate(context.board).is_none())
            .then(|| rules::ecosystem_score::assess(&context)),
            ..BoardSummary::of(&context)
        };
        let (examination, boards) =
            rayon::join(|| self.findings(), || self.contexts().map(summary).collect());
        Examination { boards, ..examination }
    }

    /// An examination without the boards' summaries.
    pub fn findings(&self) -> Examination {
        let level = self.request.level;
        let rules: Vec<_> = rules::all().filter(|rule| self.request.reaches(&rule.info)).collect();
        let outcomes: Vec<_> = rules
            .par_iter()
            .with_max_len(1)
            .map(|rule| Some((self.request.severity(&rule.info)?, self.run(rule))))
            .collect();
        let (boards, findings, not_checked, blind_spots) = Default::default();
        let mut all = Examination { level, boards, findings, not_checked, blind_spots };
        let mut faults = Vec::new();
        for (rule, outcome) in rules.into_iter().map(|rule| &rule.info).zip(outcomes) {
            let skipped = |reason| NotChecked { rule: rule.name, reason };
            let Some((severity, outcome)) = outcome else {
                all.not_checked.push(skipped("left out by an option or a setting".into()));
                continue;
            };
            faults.extend(outcome.faults.into_iter().map(|fault| (rule, severity, fault)));
            all.not_checked.extend(outcome.not_checked.into_iter().map(skipped));
            all.blind_spots.extend(outcome.blind_spots.into_iter().map(|spot| (rule.name, spot)));
        }

        all.findings = super::ranked(faults.into_iter());
        tracing::info!(findings = all.findings.len(), "ran the rules");
        all
    }
}

/// Freeing a large board takes a tenth as long as examining it, and nobody has to wait for that.
impl Drop for Case<'_> {
    fn drop(&mut self) {
        let garbage = (std::mem::take(&mut self.boards), std::mem::take(&mut self.snapshot));
        rayon::spawn(|| drop(garbage));
    }
}

impl Patient for Case<'_> {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn with_snapshot(&self, snapshot: Snapshot) -> Self {
        self.with_boards(self.boards.iter().map(|board| board.layout.clone()).collect(), snapshot)
    }

    fn fixable(&self, rule: &'static RuleInfo) -> Vec<Fault> {
        let is_reviewed = super::is_in(rule, &self.request.fix);
        let mut faults =
            rules::find(rule.name).map(|rule| self.run(rule).faults).unwrap_or_default();
        faults.retain(|fault| {
            fault.offered_fix().is_some_and(|fix| fix.safety == Safety::Safe || is_reviewed)
        });
        faults
    }
}
