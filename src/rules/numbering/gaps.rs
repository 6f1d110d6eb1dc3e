//! Numbers that no record has. Closing a gap never moves an archived id, or takes another branch's.

use std::collections::{BTreeMap, BTreeSet};

use super::corpus::Corpus;
use super::renumbering::Renumbering;
use crate::board::{Ledger, RecordId};
use crate::finding::{Fault, Location, Repair, RuleInfo, Safety, Severity, Subject, Withheld};
use crate::rules::{Context, Outcome, Rule};
use crate::series::Edit;

pub const ID_GAP: Rule = Rule {
    info: RuleInfo {
        name: "id-gap",
        check: "L1-E",
        level: 1,
        severity: Severity::Note,
        summary: "Ids are missing from the sequence",
        explanation: "A gap can mean a record that was lost together with its row. Archived ids are not \
            missing.\n\n\
            As a heuristic, a jump to a multiple of ten, or to one above a multiple of a \
            hundred, is taken for the start of a block and not reported.\n\n\
            The fix moves the later records of the block down, with their subtasks, rows and \
            references. Ids in commit messages, in ranges such as 4-9 and outside the board keep \
            their old numbers, so it needs review.",
        example: "The board has tasks 1, 2, 3 and 6",
        repair: Some(Repair { safety: Safety::Review, subject: "Close the gaps between ids" }),
    },
    check: id_gap,
};

fn starts_block(number: u64) -> bool {
    number.is_multiple_of(10) || number % 100 == 1
}

fn id_gap(context @ Context { board, around }: &Context<'_>, out: &mut Outcome) {
    for ledger in board.ledgers() {
        let Some(index) = out.index_in_full_view(ledger) else { continue };
        let others = archived(ledger).chain(&index.mentions);
        let taken: BTreeSet<_> = ledger
            .holdings()
            .map(|holding| holding.id)
            .chain(others)
            .filter_map(RecordId::number)
            .collect();
        // Reading every reference is slow, so it waits until the fix is wanted. One fix closes every gap.
        let mut edits =
            around.reviewed.contains(&ID_GAP.info.name).then(|| close(context, ledger, &taken));
        let pairs = taken.iter().zip(taken.iter().skip(1));
        for (&before, &after) in
            pairs.filter(|(before, after)| *after - *before > 1 && !starts_block(**after))
        {
            let (first, last, name) = (before + 1, after - 1, ledger.kind.name());
            let gap = if first == last {
                format!("no {name} {first}")
            } else {
                format!("no {name}s {first} to {last}")
            };
            let holding =
                ledger.dialect.parse(&after.to_string()).and_then(|id| ledger.holding(&id));
            let row = holding.and_then(|holding| holding.rows().next());
            let location = row.map_or(Location::file(&index.path), |row| index.location(row));
            let fault = Fault::new(location, format!("{gap} between {before} and {after}"))
                .about(Subject { kind: name, id: first.to_string() });
            let own = edits.as_mut().map_or(Ok(Vec::new()), |edits| {
                edits.as_mut().map(std::mem::take).map_err(|reason| reason.clone())
            });
            out.add(fault.fix(Safety::Review, own));
        }
    }
}

fn archived(ledger: &Ledger) -> impl Iterator<Item = &RecordId> {
    ledger.retired.iter().chain(ledger.archived.iter().map(|old| &old.record.id))
}

/// The new number of each one that moves.
fn shifts(taken: &BTreeSet<u64>) -> BTreeMap<u64, u64> {
    let mut previous = None::<(u64, u64)>;
    let numbers = taken.iter().map(|&old| {
        let follows = previous.filter(|(before, _)| old - before == 1 || !starts_block(old));
        *previous.insert((old, follows.map_or(old, |(_, new)| new + 1)))
    });
    numbers.filter(|(old, new)| old != new).collect()
}

fn close(
    Context { board, around }: &Context<'_>,
    ledger: &Ledger,
    taken: &BTreeSet<u64>,
) -> Result<Vec<Edit>, Withheld> {
    let shifts = shifts(taken);
    if shifts.is_empty() {
        return Ok(Vec::new());
    }
    let corpus = Corpus::new(board, ledger);
    corpus.require_legible(None)?;
    let shifted = |id: &RecordId| {
        let old = id.number()?;
        Some(id.moved(
            &ledger.dialect.parse(&old.to_string())?,
            &ledger.dialect.parse(&shifts.get(&old)?.to_string())?,
        ))
        .filter(|new| new != id)
    };
    let filled: BTreeSet<_> = shifts.values().filter(|new| !taken.contains(new)).collect();
    let is_filled = |id: &&RecordId| id.number().is_some_and(|number| filled.contains(&number));
    let refuse = |id: Option<&RecordId>, why: &str| {
        id.map_or(Ok(()), |id| Err(format!("{} {why}", ledger.kind.subject(id))))
    };
    refuse(
        archived(ledger).filter(|id| shifted(id).is_some()).min(),
        "is archived, and cannot move",
    )?;
    refuse(
        ledger.holdings().find(|holding| holding.records().len() > 1).map(|holding| holding.id),
        "is held by several files",
    )?;
    refuse(corpus.mentioned().into_iter().filter(is_filled).min(), "is still referred to")?;
    let elsewhere = corpus.taken_elsewhere(around.genealogy.ok_or("history was not read")?)?;
    refuse(elsewhere.iter().find(is_filled), "exists on another branch or in another worktree")?;

    let mentions = corpus.texts.iter().flat_map(|text| {
        text.mentions
            .iter()
            .filter(|mention| !mention.is_doubtful)
            .map(|mention| (text.path, mention))
    });
    Renumbering {
        records: ledger
            .records
            .iter()
            .filter_map(|record| Some((record, shifted(&record.id)?)))
            .collect(),
        mentions: mentions
            .filter_map(|(path, mention)| Some((path, mention, shifted(&mention.id)?)))
            .collect(),
    }
    .edits(&corpus)
}
