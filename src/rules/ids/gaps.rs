//! Numbers that no record has. Closing a gap leaves archived ids and other branches' ids alone.

use std::collections::{BTreeMap, BTreeSet};

use super::corpus::Corpus;
use super::fresh;
use super::renumbering::{Destiny, Renumbering};
use crate::model::edit::Withheld;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity, Subject};
use crate::model::numbering::Certainty;
use crate::model::proof::Proof;
use crate::model::{ItemId, Location};
use crate::rules::{Context, Environment, Need, Outcome, Rule};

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
            references, and the paths to their files. Mentions that may be something else, and \
            those outside the board, keep their old numbers and are listed. So do commit \
            messages, which are not listed. It needs review.",
        example: "The board has tasks 1, 2, 3 and 6",
        repair: Some(Repair { proof: Proof::History, subject: "Close the gaps between ids" }),
    },
    needs: &[Need::Index, Need::TrackedFiles],
    check: id_gap,
};

fn starts_block(number: u64) -> bool {
    number.is_multiple_of(10) || number % 100 == 1
}

fn id_gap(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for collection in &board.collections {
        let (Some(index), Some(numbering)) = (&collection.index, board.numbering(collection.kind))
        else {
            continue;
        };
        if !out.sees_all(collection) {
            continue;
        }
        let live = collection.groups().map(|group| group.id).chain(&index.mentioned);
        let ids = live.chain(collection.archived_ids());
        let taken: BTreeSet<_> = ids.filter_map(|id| numbering.number(id)).collect();
        // Reading every reference is slow, so it waits until the fix is wanted.
        let is_wanted = env.choices.fixes(&ID_GAP.info) && !shifts(&taken).is_empty();
        let corpus = is_wanted.then(|| Corpus::new(board, collection, numbering));
        let mut closing = corpus.as_ref().map(|corpus| close(env, corpus, &taken));
        for (&before, &after) in taken.iter().zip(taken.iter().skip(1)) {
            if after - before == 1 || starts_block(after) {
                continue;
            }
            let (first, last, name) = (before + 1, after - 1, collection.kind.name());
            let gap = if first == last {
                format!("no {name} {first}")
            } else {
                format!("no {name}s {first} to {last}")
            };
            let group = collection.group(&numbering.with_number(after));
            let listing = group.and_then(|group| group.listings().next());
            let location = match listing.zip(board.snapshot.document(&index.path)) {
                Some((listing, document)) => {
                    Location::span_on_line(&index.path, document, &listing.span, listing.line)
                }
                None => Location::file(&index.path),
            };
            let fault = Fault::new(location, format!("{gap} between {before} and {after}"))
                .about(Subject::named(name, first.to_string()));
            // The first finding's fix closes every gap.
            out.add(match (&mut closing, &corpus) {
                (Some(Ok(renumbering)), Some(corpus)) => {
                    std::mem::take(renumbering).offer(corpus, env, Proof::History, fault)
                }
                (Some(Err(reason)), _) => fault.withheld(&*reason),
                _ => fault.fix(Proof::History, Ok(Vec::new())),
            });
        }
    }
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

fn close<'a>(
    env: &Environment<'_>,
    corpus: &'a Corpus<'a>,
    taken: &BTreeSet<u64>,
) -> Result<Renumbering<'a>, Withheld> {
    let (&Corpus { collection, numbering, .. }, shifts) = (corpus, shifts(taken));
    corpus.require_legible(None)?;
    let shifted = |id: &ItemId| {
        let old = numbering.number(id)?;
        let (from, to) = (numbering.with_number(old), numbering.with_number(*shifts.get(&old)?));
        Some(numbering.moved(id, &from, &to)).filter(|new| new != id)
    };
    let filled: BTreeSet<_> = shifts.values().filter(|new| !taken.contains(new)).collect();
    let is_filled =
        |id: &&ItemId| numbering.number(id).is_some_and(|number| filled.contains(&number));
    let refuse = |id: Option<&ItemId>, why: &str| {
        id.map_or(Ok(()), |id| Err(format!("{} {why}", collection.kind.subject(id))))
    };
    refuse(
        collection.archived_ids().filter(|id| shifted(id).is_some()).min(),
        "is archived, and cannot move",
    )?;
    refuse(
        collection.groups().find(|group| group.is_duplicated()).map(|group| group.id),
        "is held by several files",
    )?;
    let mut filled_ids = filled.iter().map(|number| numbering.with_number(**number));
    refuse(filled_ids.find(|id| corpus.refers_to(id)).as_ref(), "is still referred to")?;
    let history = env.file_history.ok_or("history was not read")?;
    let mut elsewhere =
        fresh::taken_elsewhere((corpus.board, corpus.collection, corpus.numbering), history)?;
    let renumbered = history.names_elsewhere()?.renumbered.iter();
    elsewhere.extend(renumbered.filter_map(|path| Some(numbering.name_parts(path.as_str())?.id)));
    refuse(elsewhere.iter().find(is_filled), "exists on another branch or in another worktree")?;

    let mut renumbering = Renumbering::default();
    for item in &collection.items {
        if let Some(new) = shifted(&item.id) {
            renumbering.move_item(item, Destiny::NewId(new));
        }
    }
    for text in &corpus.texts {
        for mention in &text.mentions.ids {
            let Some(new) = shifted(&mention.id) else { continue };
            if mention.certainty > Certainty::Doubtful {
                renumbering.rewrite(text, mention, new);
                continue;
            }
            // A mention of a subtask that has no file is listed with its parent.
            let ids = std::iter::successors(Some(mention.id.clone()), |id| numbering.parent(id));
            match ids.filter_map(|id| collection.group(&id)?.sole_item()).next() {
                Some(item) => renumbering.leave(item, text.place(mention.line)),
                None => {
                    let (subject, place) =
                        (collection.kind.subject(&mention.id), text.place(mention.line));
                    return Err(format!("{place} may mean {subject}, which has no file"));
                }
            }
        }
    }
    Ok(renumbering)
}
