//! Which holder keeps a duplicated id, and why.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use super::attribution::ReferenceHistory;
use super::corpus::Corpus;
use super::evidence::only;
use super::origin::Origin;
use super::writers::{Writer, Writers};

use crate::base::words::{count, shell_word};
use crate::model::commits::CommitNo;
use crate::model::edit::Withheld;
use crate::model::file_log::FileLog;
use crate::model::history::{Branch, Unknown};
use crate::model::renumbering::Incoming;
use crate::model::{Item, ItemId};
use crate::rules::Environment;

pub struct Keepers<'a, 'b> {
    corpus: &'a Corpus<'a>,
    reference_history: Result<&'b ReferenceHistory<'a>, &'b Unknown>,
    env: &'a Environment<'a>,
    /// Each with the names of its files and folders.
    main_branches: Result<Vec<(&'a Branch, HashSet<&'a str>)>, Unknown>,
    /// The commits whose messages name each id.
    messages: OnceCell<HashMap<ItemId, BTreeSet<CommitNo>>>,
    /// The log of the files outside the board that name a duplicated id.
    outside: &'a FileLog,
}

impl<'a, 'b> Keepers<'a, 'b> {
    pub fn new(
        corpus: &'a Corpus<'a>,
        reference_history: Result<&'b ReferenceHistory<'a>, &'b Unknown>,
        env: &'a Environment<'a>,
        main_branches: Result<&'a [Branch], Unknown>,
        outside: &'a FileLog,
    ) -> Self {
        let with_names = |branch: &'a Branch| {
            let files =
                branch.files.iter().filter(|path| path.is_within(&corpus.collection.folder));
            (branch, files.flat_map(|path| path.as_str().split('/')).collect())
        };
        let main_branches = main_branches.map(|branches| branches.iter().map(with_names).collect());
        Self { corpus, reference_history, env, main_branches, messages: OnceCell::new(), outside }
    }

    pub fn choose(&self, id: &ItemId, holders: &[&'a Item]) -> Result<(usize, String), Withheld> {
        if let Some(chosen) = holders.iter().position(|holder| self.env.keeps(holder)) {
            return Ok((chosen, "`--keep` names it".into()));
        }
        for (n, holder) in holders.iter().enumerate() {
            if let Some(why) = holder.may_share_id() {
                return Ok((n, why.into()));
            }
        }
        if let Some(Incoming { name, shared, .. }) = self.env.incoming {
            let is_shared = |n: &usize| {
                let name = holders[*n].home().file_name();
                shared.iter().any(|path| path.as_str().split('/').any(|part| part == name))
            };
            match Vec::from_iter((0..holders.len()).filter(is_shared))[..] {
                [] => {}
                [keeper] => return Ok((keeper, format!("it alone is on {name}"))),
                _ => {
                    return Err(format!(
                        "{name} has this duplicate too, and it is to be repaired there"
                    ));
                }
            }
        }
        let origin = |item: &&'a Item| match self.reference_history {
            Ok(reference_history) => reference_history.id_history.origin(&item.path),
            Err(_) => Origin::default(),
        };
        let origins: Vec<_> = holders.iter().map(origin).collect();
        let mut candidates: Vec<_> = (0..holders.len()).collect();
        for (branch, names) in self.main_branches.as_ref().map_err(Clone::clone)? {
            let is_on_it = |n: usize| self.is_on(branch, names, holders[n], &origins[n]);
            narrow(&mut candidates, is_on_it);
            if let [keeper] = candidates[..] {
                return Ok((keeper, format!("it alone is on {}", branch.name)));
            }
        }

        let unknown =
            |reason: &str| format!("which came first is unknown: {reason}; `--keep PATH` chooses");
        let reference_history = self.reference_history.map_err(|reason| unknown(reason))?;
        if origins.iter().all(|origin| origin.births.is_empty()) {
            return Err(unknown("none of the files is committed"));
        }
        let mentions = self.stranded(reference_history, id, &Vec::from_iter(&origins));
        let most = candidates.iter().map(|&n| mentions[n]).max().unwrap_or_default();
        narrow(&mut candidates, |n| {
            mentions[n] + self.corpus.numbering.scheme().decisive_lead > most
        });
        if let [keeper] = candidates[..] {
            let mentions = count(most, "mention");
            return Ok((
                keeper,
                format!(
                    "it is the one that is named most ({mentions} in code and commit messages)"
                ),
            ));
        }
        self.earliest(reference_history, holders, &origins, candidates)
            .ok_or_else(|| unknown("none of the files is committed"))
    }

    /// Before a merge only this side's record can move, and it must not if main has published it.
    pub fn before_merge(
        &self,
        name: &str,
        [ours, theirs]: [&'a Item; 2],
    ) -> Result<(usize, String), Withheld> {
        let elsewhere = |branch: &str| {
            format!(
                "on {name}, `git medic --fix duplicate-id --merge {}` moves the other",
                shell_word(branch)
            )
        };
        let origin = self
            .reference_history
            .map(|reference_history| reference_history.id_history.origin(&ours.path))
            .unwrap_or_default();
        for (branch, names) in self.main_branches.as_ref().map_err(Clone::clone)? {
            if names.contains(theirs.home().file_name()) {
                break;
            }
            if self.is_on(branch, names, ours, &origin) {
                return Err(format!(
                    "this side's record is on {}; {}",
                    branch.name,
                    elsewhere(&branch.name)
                ));
            }
        }
        if let Some(why) = ours.may_share_id() {
            return Err(format!(
                "this side's record keeps the id, as {why}, and the other can move only after the merge"
            ));
        }
        if self.env.keeps(ours) {
            return Err(
                "`--keep` names this side's record, and the other can move only after the merge"
                    .into(),
            );
        }
        Ok((1, format!("it is on {name}")))
    }

    fn is_on(
        &self,
        branch: &Branch,
        names: &HashSet<&str>,
        item: &Item,
        origin: &Origin<'_>,
    ) -> bool {
        let is_shared = self.reference_history.ok().zip(branch.fork).is_some_and(
            |(reference_history, fork)| {
                let commits = &reference_history.id_history.log.commits;
                commits.number(fork).is_some_and(|fork| origin.is_in(commits, fork))
            },
        );
        let mut own = origin.names.iter().copied().chain([item.path.as_str()]);
        is_shared || own.any(|path| names.contains(item.name_in(path)))
    }

    fn earliest(
        &self,
        reference_history: &ReferenceHistory<'_>,
        holders: &[&Item],
        origins: &[Origin<'_>],
        mut candidates: Vec<usize>,
    ) -> Option<(usize, String)> {
        let arrival = |n: usize| {
            origins[n]
                .births
                .iter()
                .map(|birth| (reference_history.evidence.arrivals[birth.0], *birth))
                .min()
        };
        let first = candidates.iter().filter_map(|&n| arrival(n)).min()?;
        narrow(&mut candidates, |n| arrival(n) == Some(first));
        let commit = &reference_history.id_history.log.commits[first.0];
        let when = format!("{}, {}", commit.short_id(), commit.day);
        if let Some(keeper) = only(candidates.iter().copied()) {
            return Some((keeper, format!("it reached this branch first ({when})")));
        }
        let created = |n: &usize| holders[*n].created().map(|day| day.start());
        let why = format!("it is first by date and name, and one commit brought them ({when})");
        Some((candidates.into_iter().min_by_key(created)?, why))
    }

    /// For each holder, how many mentions outside the board mean it. No fix rewrites those.
    fn stranded(
        &self,
        reference_history: &ReferenceHistory<'a>,
        id: &ItemId,
        origins: &[&Origin<'_>],
    ) -> Vec<usize> {
        let mut writers = Vec::new();
        for &commit in self.messages(reference_history).get(id).into_iter().flatten() {
            writers.push(BTreeSet::from([Writer::Commit(commit)]));
        }
        let mut outside: Vec<_> =
            self.corpus.mentions_within(id).filter(|(text, _)| !text.is_inside).collect();
        outside.dedup_by_key(|(text, mention)| text.place(mention.line));
        for mentions in outside.chunk_by(|one, other| one.0.path == other.0.path) {
            let file = Writers::new(
                reference_history.id_history,
                self.outside,
                mentions[0].0,
                reference_history.since,
            );
            writers.extend(
                mentions.iter().map(|(_, mention)| file.of(self.corpus.numbering, mention)),
            );
        }
        let mut counts = vec![0; origins.len()];
        writers.retain(|writers| writers.iter().all(|writer| matches!(writer, Writer::Commit(_))));
        for writers in writers {
            if let Some(holder) = reference_history.meant(origins, writers) {
                counts[holder] += 1;
            }
        }
        counts
    }

    fn messages(
        &self,
        reference_history: &ReferenceHistory<'_>,
    ) -> &HashMap<ItemId, BTreeSet<CommitNo>> {
        self.messages.get_or_init(|| {
            let numbering = self.corpus.numbering;
            let commits: Vec<_> = reference_history
                .id_history
                .log
                .commits
                .iter()
                .skip(reference_history.since.0)
                .collect();
            let named = commits
                .into_par_iter()
                .filter(|(_, commit)| commit.trailer("Medic-Run").is_none())
                .map(|(number, commit)| (number, numbering.ids_in_message(&commit.message)));
            let mut messages = HashMap::<_, BTreeSet<_>>::new();
            for (number, ids) in named.collect::<Vec<_>>() {
                for id in ids {
                    for id in std::iter::successors(Some(id), |id| numbering.parent(id)) {
                        messages.entry(id).or_default().insert(number);
                    }
                }
            }
            messages
        })
    }
}

/// Keeps those that pass, unless none does.
fn narrow(candidates: &mut Vec<usize>, passes: impl Fn(usize) -> bool) {
    if candidates.iter().any(|&n| passes(n)) {
        candidates.retain(|&n| passes(n));
    }
}
