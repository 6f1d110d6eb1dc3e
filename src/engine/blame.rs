//! Finds the commit that introduced a finding, by examining earlier commits.
//!
//! It never blames a line: the cause is often in another file, or is a deletion.

use std::collections::{HashMap, HashSet};

use super::places::Places;
use super::succession::{BoardKey, Succession};
use super::{Examination, Request, load};
use crate::base::error::Result;
use crate::git::{ObjectId, parse_id};
use crate::model::BoardId;
use crate::model::finding::Finding;
use crate::rules::Purpose;

/// A finding's owner, and its key there.
type Key = (Option<BoardId>, String);

struct Search<'a> {
    request: Request<'a>,
    /// The boards that the findings are of.
    boards: &'a [BoardKey],
    /// The findings of each commit that was examined.
    found: HashMap<ObjectId, HashSet<Key>>,
    mainlines: HashMap<ObjectId, Vec<ObjectId>>,
    /// Each blamed commit's parents, and how it is shown.
    shown: HashMap<ObjectId, (Vec<ObjectId>, String)>,
}

impl Request<'_> {
    pub fn blame(&self, Examination { findings, outlines, .. }: &mut Examination) -> Result<()> {
        let request = Request { purpose: Purpose::Comparison, ..self.narrowed_to(findings) };
        let (found, mainlines, shown) = Default::default();
        let mut search = Search { request, boards: outlines, found, mainlines, shown };
        let tip = self.repository.commit(self.tip())?;
        for finding in findings {
            let key = (finding.owner().cloned(), finding.key());
            let origin = tip.map_or(Ok(None), |tip| search.origin(tip, &key))?;
            finding.fault.message += &match origin.map(|commit| search.show(commit)).transpose()? {
                None => " (no commit has this)".into(),
                Some((parents, _)) if parents.is_empty() && self.repository.is_shallow => {
                    " (from before this shallow clone's history)".into()
                }
                Some((_, shown)) => {
                    finding.commit = origin.map(|commit| commit.to_string());
                    format!(" (since {shown})")
                }
            };
        }
        Ok(())
    }
}

impl Search<'_> {
    /// Follows a merge into the side that brought the finding along.
    fn origin(&mut self, mut tip: ObjectId, key: &Key) -> Result<Option<ObjectId>> {
        let mut origin = None;
        while let Some(commit) = self.earliest(tip, key)? {
            origin = Some(commit);
            let sides = self.show(commit)?.0.into_iter().skip(1);
            let mut carriers = sides
                .filter_map(|side| self.has(side, key).map(|has| has.then_some(side)).transpose());
            let Some(side) = carriers.next() else { break };
            tip = side?;
        }
        Ok(origin)
    }

    /// Gallops back along the first parents and then bisects, so that a recent cause is found first.
    fn earliest(&mut self, tip: ObjectId, key: &Key) -> Result<Option<ObjectId>> {
        if !self.mainlines.contains_key(&tip) {
            let call =
                self.request.repository.git.call(&["rev-list", "--first-parent", &tip.to_string()]);
            let commits = call
                .paths(&Places::of(&self.request, &self.request.source)?.roots(&self.request))
                .text()?
                .lines()
                .map(parse_id)
                .collect::<Result<_>>()?;
            self.mainlines.insert(tip, commits);
        }
        let (mut with, mut without, mut step) = (0, self.mainlines[&tip].len(), 1);
        while with < without {
            let probe = with + step.min((without - with).div_ceil(2)) - 1;
            match self.has(self.mainlines[&tip][probe], key)? {
                true => (with, step) = (probe + 1, step * 2),
                false => without = probe,
            }
        }
        Ok(with.checked_sub(1).map(|last| self.mainlines[&tip][last]))
    }

    fn has(&mut self, commit: ObjectId, key: &Key) -> Result<bool> {
        if !self.found.contains_key(&commit) {
            let found = load::with_baseline(&self.request, commit, |boards| {
                let succession = Succession::between(&boards.outlines(), self.boards);
                let key = |finding: &Finding| {
                    Some((succession.of_owner(finding.owner())?, finding.key()))
                };
                Ok(boards.findings().findings.iter().filter_map(key).collect())
            })?;
            self.found.insert(commit, found);
        }
        Ok(self.found[&commit].contains(key))
    }

    fn show(&mut self, commit: ObjectId) -> Result<(Vec<ObjectId>, String)> {
        if !self.shown.contains_key(&commit) {
            let call = self.request.repository.git.call(&[
                "rev-list",
                "-1",
                "--no-commit-header",
                "--format=%P|%h, %as, %an: %s",
            ]);
            let line = call.arg(commit.to_string()).text()?;
            let (parents, shown) = line.split_once('|').unwrap_or_default();
            self.shown.insert(
                commit,
                (
                    parents.split_whitespace().map(parse_id).collect::<Result<_>>()?,
                    shown.to_owned(),
                ),
            );
        }
        Ok(self.shown[&commit].clone())
    }
}
