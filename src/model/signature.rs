//! Recognises a finding again, after lines have moved and other findings have come and gone.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::Location;
use super::finding::{Fault, RuleInfo, Severity, Subject};
use super::location::Lines;
use super::snapshot::Snapshot;
use crate::base::digest::Digest;
use crate::base::path::RepoPath;
use crate::base::words::fold;

/// It is stored in the file of accepted findings, so the digests never change their inputs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Signature {
    /// A digest of the file and the line's text. It only tells apart findings that are otherwise alike.
    pub at: String,
    pub rule: String,
    /// `None` for a finding beside the boards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<RepoPath>,
    /// A digest of each thing that makes up the fault.
    pub parts: BTreeSet<String>,
    /// A digest of the text that it marks, so that another fault in the same field is new. `None` matches any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// How many other places it has.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub related: usize,
    /// Set where it is milder than its rule, as on finished work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_most: Option<Severity>,
}

fn is_zero(n: &usize) -> bool {
    *n == 0
}

impl Signature {
    /// One for each fault. `folders` are those of the boards.
    pub fn of_all(
        faults: &[(&RuleInfo, &Fault)],
        folders: &[RepoPath],
        snapshot: &Snapshot,
    ) -> Vec<Self> {
        let mut lines = Lines::of(snapshot);
        let mut all =
            Vec::from_iter(faults.iter().map(|(rule, fault)| Self::of(rule, fault, folders)));
        let mut order = Vec::from_iter(0..faults.len());
        order.sort_by_key(|&n| {
            let location = &faults[n].1.location;
            (location.line, location.columns.map(|columns| columns.start))
        });
        let mut repeats = HashMap::<_, usize>::new();
        for n in order {
            let location = &faults[n].1.location;
            let path = location.path.as_ref().map_or("", |path| snapshot.origin(path).as_str());
            let text = lines.at(location).unwrap_or_default().trim();
            let repeat = repeats
                .entry((faults[n].0.name, path, text, all[n].parts.first().cloned()))
                .or_default();
            all[n].at = Digest::of_parts([path, text, &repeat.to_string()]).short(8);
            *repeat += 1;
            all[n].text = Some(Digest::of(fold(&marked(location, &mut lines)).as_bytes()).short(8));
        }
        all
    }

    fn of(rule: &RuleInfo, fault: &Fault, folders: &[RepoPath]) -> Self {
        let holds = |folder: &&RepoPath| {
            fault.location.path.as_ref().is_some_and(|path| path.is_within(folder))
        };
        let mut parts = fault.parts.clone();
        if parts.is_empty() {
            parts.push(fault.identity());
            parts.extend(fault.involved.iter().map(Subject::key));
        }
        // Another record that takes the place of one of these makes a new fault.
        if fault.related.iter().any(|other| other.path != fault.location.path) {
            parts.extend(
                fault
                    .sources()
                    .map(|path| format!("{} in {}", fault.identity(), record_name(path))),
            );
        }
        Self {
            text: None,
            at: String::new(),
            rule: rule.name.into(),
            board: folders.iter().filter(holds).max_by_key(|folder| folder.as_str().len()).cloned(),
            parts: parts.iter().map(|part| Digest::of(part.as_bytes()).short(10)).collect(),
            related: fault.related.len(),
            at_most: fault.max_severity,
        }
    }

    /// Whether both are of one fault, which may have grown or shrunk.
    pub fn overlaps(&self, other: &Self) -> bool {
        (&self.rule, &self.board) == (&other.rule, &other.board)
            && !self.parts.is_disjoint(&other.parts)
    }

    /// Whether `later` is the same fault, and no worse.
    fn covers(&self, later: &Self) -> bool {
        let weight = |one: &Self| one.at_most.unwrap_or(Severity::Error);
        self.overlaps(later)
            && later.parts.is_subset(&self.parts)
            && (self.text.is_none() || self.text == later.text)
            && later.related <= self.related
            && weight(later) <= weight(self)
    }
}

/// The first line stands for the whole file, and so says nothing of the fault.
fn marked(location: &Location, lines: &mut Lines<'_>) -> String {
    let mut location = location.clone();
    lines.cover(&mut location);
    lines
        .excerpt(&location)
        .filter(|one| one.line > 1)
        .map(|one| one.pieces[1].clone())
        .unwrap_or_default()
}

/// The last part of the path that has a number: a record's file, or its folder.
fn record_name(path: &RepoPath) -> &str {
    path.as_str()
        .rsplit('/')
        .find(|name| name.contains(char::is_numeric))
        .unwrap_or(path.file_name())
}

/// For each of `found`, the position of the one of `known` that covers it. None is used twice.
pub fn pair(known: &[&Signature], found: &[Signature]) -> Vec<Option<usize>> {
    let (mut pairs, mut is_taken) = (vec![None; found.len()], vec![false; known.len()]);
    for is_by_place in [true, false] {
        let mut free = HashMap::<_, Vec<_>>::new();
        for (n, one) in known.iter().enumerate().filter(|(n, _)| !is_taken[*n]) {
            for part in &one.parts {
                free.entry((&one.rule, part, is_by_place.then_some(&one.at))).or_default().push(n);
            }
        }
        for (one, pair) in found.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let key =
                one.parts.first().map(|part| (&one.rule, part, is_by_place.then_some(&one.at)));
            let Some(candidates) = key.and_then(|key| free.get_mut(&key)) else { continue };
            if let Some(at) = candidates.iter().rposition(|&n| !is_taken[n] && known[n].covers(one))
            {
                let n = candidates.remove(at);
                (*pair, is_taken[n]) = (Some(n), true);
            }
        }
    }
    pairs
}
