//! Ids that several files hold: who keeps the id, and what the others become.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::attribution::{Attribution, Holder};
use super::copies;
use super::corpus::Corpus;
use super::renumbering::Renumbering;
use crate::board::{Holding, Ledger, RecordId};
use crate::finding::{Fault, Location, Repair, RuleInfo, Safety, Severity, Withheld};
use crate::history::{Age, Genealogy, Unknown};
use crate::path::RepoPath;
use crate::rules::{Context, Outcome, Rule};
use crate::series::Edit;
use crate::words::list;

pub const DUPLICATE_ID: Rule = Rule {
    info: RuleInfo {
        name: "duplicate-id",
        check: "L1-E",
        level: 1,
        severity: Severity::Error,
        summary: "Several files hold one id",
        explanation: "Two branches minted the same id, or a move was merged as a copy, and every reference \
            to the id is ambiguous.\n\n\
            Of different records, the one that reached this branch's first-parent history first \
            keeps the id, unless `--keep PATH` names another. The fix gives the other an id that \
            no branch or worktree uses, with its subtasks, its row and the references that were \
            written where it alone held the id. Any other reference stays, and is listed.\n\n\
            Like files with one title or ancestor are copies, and are never renumbered. \
            The fix moves an identical copy to the archive; differing ones are left to you. \
            Archived files and backups do not count.",
        example: "tasks/task007_export.md\ntasks/task007_import.md",
        repair: Some(Repair {
            safety: Safety::Review,
            subject: "Give each record an id of its own",
        }),
    },
    check: duplicate_id,
};

fn duplicate_id(Context { board, around }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let corpus = LazyCell::new(|| Corpus::new(board, ledger));
        let mut taken = None;
        for holding in ledger.holdings().filter(|holding| holding.records().len() > 1) {
            let pedigree = |path| around.genealogy.ok_or("history was not read")?.pedigree(path);
            let holders: Vec<_> = holding
                .records()
                .map(|record| Holder { record, pedigree: pedigree(&record.path) })
                .collect();
            let Some(mut fault) = fault(ledger, holding) else { continue };
            if let Some(fault) = copies::describe(board, ledger, &holders, around.keep, &fault) {
                out.add(fault);
                continue;
            }
            if let Some(genealogy) = around.genealogy {
                let taken = taken.get_or_insert_with(|| taken_ids(&corpus, genealogy));
                let edits = keeper(&holders, around.keep).and_then(|(keeper, why)| {
                    let mut clash = Clash {
                        corpus: &corpus,
                        genealogy,
                        id: holding.id,
                        holders: &holders,
                        fault: &mut fault,
                    };
                    clash.settle(keeper, &why, taken.as_mut().map_err(|reason| reason.clone())?)
                });
                fault = fault.fix(Safety::Review, edits);
            }
            out.add(fault);
        }
    }
}

fn fault(ledger: &Ledger, holding: Holding<'_>) -> Option<Fault> {
    let subject = ledger.kind.subject(holding.id);
    let names =
        list(holding.records().map(|record| record.path.below(&ledger.folder).unwrap_or_default()));
    let mut places = holding.records().map(|record| record.location_of("id"));
    let message = format!("{subject} is held by {} files: {names}", places.len());
    let parts = (2..=places.len()).map(|n| format!("holder {n} of {subject}")).collect();
    Some(Fault { parts, ..Fault::new(places.next()?, message).about(subject).related(places) })
}

/// The holder that keeps the id, and why.
fn keeper(holders: &[Holder<'_>], keep: &[RepoPath]) -> Result<(usize, String), Withheld> {
    if let Some(chosen) = holders.iter().position(|holder| keep.contains(&holder.record.path)) {
        return Ok((chosen, "`--keep` names it".into()));
    }
    let unknown =
        |reason: &str| format!("which came first is unknown: {reason}; `--keep PATH` chooses");
    let arrivals = holders.iter().map(|holder| {
        Ok(holder
            .pedigree
            .as_ref()
            .map_err(|reason| unknown(reason))?
            .arrival
            .clone()
            .unwrap_or(Age::Uncommitted))
    });
    let arrivals = arrivals.collect::<Result<Vec<_>, Withheld>>()?;
    // The frontmatter's date and then the path break a tie.
    let first = (0..holders.len())
        .min_by_key(|&n| (&arrivals[n], holders[n].record.created().map(|day| day.start())))
        .unwrap_or_default();
    let is_tied = arrivals.iter().filter(|arrival| **arrival == arrivals[first]).count() > 1;
    match &arrivals[first] {
        Age::Uncommitted => Err(unknown("none of the files is committed")),
        Age::Committed { commit, .. } if is_tied => Ok((
            first,
            format!(
                "they reached this branch together ({commit}), and it is first by date, then name"
            ),
        )),
        Age::Committed { commit, day, .. } => {
            Ok((first, format!("it reached this branch first ({commit}, {day})")))
        }
    }
}

fn taken_ids(
    corpus: &Corpus<'_>,
    genealogy: &dyn Genealogy,
) -> Result<BTreeSet<RecordId>, Unknown> {
    let ledger = corpus.ledger;
    let live = ledger
        .holdings()
        .map(|holding| holding.id)
        .chain(ledger.index.iter().flat_map(|index| &index.mentions));
    let archived = ledger.retired.iter().chain(ledger.archived.iter().map(|old| &old.record.id));
    let mut taken = corpus.taken_elsewhere(genealogy)?;
    taken.extend(live.chain(archived).cloned());
    Ok(taken)
}

/// Different records under one id.
struct Clash<'a> {
    corpus: &'a Corpus<'a>,
    genealogy: &'a dyn Genealogy,
    id: &'a RecordId,
    holders: &'a [Holder<'a>],
    fault: &'a mut Fault,
}

impl Clash<'_> {
    fn settle(
        &mut self,
        keeper: usize,
        why: &str,
        taken: &mut BTreeSet<RecordId>,
    ) -> Result<Vec<Edit>, Withheld> {
        let Self { corpus, id, holders, .. } = *self;
        let parents = std::iter::successors(id.parent(), RecordId::parent);
        if let Some(parent) = parents
            .filter_map(|id| corpus.ledger.holding(&id))
            .find(|parent| parent.records().len() > 1)
        {
            return Err(format!(
                "it goes with its parent, {}",
                corpus.ledger.kind.subject(parent.id)
            ));
        }
        corpus.require_legible(Some(id))?;
        let new_ids = (0..holders.len())
            .map(|n| (n != keeper).then(|| self.mint(taken)).transpose())
            .collect::<Result<Vec<_>, _>>()?;
        self.fault.message +=
            &format!("; {} keeps the id, as {why}", holders[keeper].record.path.file_name());
        for (holder, new) in holders.iter().zip(&new_ids) {
            self.fault.message.extend(
                new.iter().map(|new| format!("; {} becomes {new}", holder.record.path.file_name())),
            );
        }

        let attribution = Attribution::new(corpus, self.genealogy, id, holders);
        let (mut renumbering, mut unclear) = (Renumbering::default(), Vec::new());
        for &(record, meant) in &attribution.family {
            unclear.extend(meant.is_none().then(|| record.location_of("id")));
            renumbering.records.extend(
                meant.and_then(|n| Some((record, record.id.moved(id, new_ids[n].as_ref()?)))),
            );
        }
        for text in &corpus.texts {
            for (mention, meant) in attribution.mentions(text) {
                let meant = meant.filter(|&n| n == keeper || !mention.is_doubtful);
                unclear.extend(meant.is_none().then(|| {
                    Location::line(text.path, text.document.line_at(mention.digits.start))
                }));
                renumbering.mentions.extend(meant.and_then(|n| {
                    Some((text.path, mention, mention.id.moved(id, new_ids[n].as_ref()?)))
                }));
            }
        }
        unclear.dedup();
        if !unclear.is_empty() {
            let reason = holders.iter().find_map(|holder| holder.pedigree.as_ref().err());
            let reason = reason.map_or(
                "neither the text nor history shows for certain what is meant".into(),
                |reason| format!("which is meant is unknown: {reason}"),
            );
            self.fault.advice.push(format!("These references stay as they are, since {reason}:"));
            self.fault.advice.extend(unclear.iter().map(Location::to_string));
        }
        let highest = new_ids.iter().flatten().filter_map(RecordId::number).max();
        for text in corpus.texts.iter().filter(|_| id.parent().is_none()) {
            for counter in text.counters.iter().filter(|counter| counter.id.number() <= highest) {
                let place = Location::line(text.path, text.document.line_at(counter.digits.start));
                self.fault
                    .advice
                    .push(format!("The counter at {place} has to be raised afterwards."));
            }
        }
        renumbering.edits(corpus)
    }

    /// One past the highest, and past any id that a dangling reference would capture.
    fn mint(&self, taken: &mut BTreeSet<RecordId>) -> Result<RecordId, Withheld> {
        let (parent, mentioned) = (self.id.parent(), self.corpus.mentioned());
        let kin = taken.iter().filter(|other| other.prefix() == self.id.prefix());
        let highest =
            kin.filter_map(|other| other.number_under(parent.as_ref())).max().unwrap_or_default();
        let new = (highest..=u64::MAX)
            .skip(1)
            .map(|number| self.id.sibling(number))
            .find(|id| !mentioned.contains(id));
        let new = new.ok_or("no higher id is left")?;
        taken.insert(new.clone());
        Ok(new)
    }
}
