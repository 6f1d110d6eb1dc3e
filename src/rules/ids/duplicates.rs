//! Ids that several files hold, here or once a branch is merged.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::attribution::{Attribution, ReferenceHistory};
use super::copies::{self, Titles};
use super::corpus::Corpus;
use super::evidence::Evidence;
use super::fresh::FreshIds;
use super::incoming;
use super::incoming::IncomingDuplicate;
use super::keeper::Keepers;
use super::origin::IdHistory;
use super::renumbering::{Destiny, Renumbering};
use super::repair::DuplicateRepair;
use crate::base::words::{list, quote};
use crate::model::commits::CommitNo;
use crate::model::edit::Withheld;
use crate::model::file_log::FileLog;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::history::{FileHistory, Unknown};
use crate::model::numbering::Certainty;
use crate::model::proof::Proof;
use crate::model::{Collection, Item};
use crate::rules::{Context, Environment, Need, Outcome, Rule};
use crate::syntax::Place;

pub const DUPLICATE_ID: Rule = Rule {
    info: RuleInfo {
        name: "duplicate-id",
        check: "L1-E",
        level: 1,
        severity: Severity::Error,
        summary: "Several files hold one id",
        explanation: "Two branches minted the same id, or a move was merged as a copy, and every reference \
            to the id is ambiguous.\n\n\
            Of different records, the one that alone is on the main branch keeps the id; else the \
            one that code and commit messages name more often; else the earlier. `--keep PATH` \
            names another. The fix gives the other an id that was never used, and takes along its \
            subtasks, its row, the paths to its file and the references that meant it. Where \
            history does not show what a dependency, a parent or a row meant, the fix is withheld \
            until `--means PATH:LINE=HOLDER` says it. Other mentions stay, and are listed.\n\n\
            With `--merge R`, this branch's own records get new ids before R is merged.\n\n\
            Copies are never renumbered: files with one name, title or ancestor, and a holder \
            that lives on under another id. The fix deletes the stale one, and shows what it alone \
            holds. The finished copy stays, else the fuller one. Archived files and backups do not count.\n\n\
            A Spec Kit feature or a GSD phase is renumbered with its whole folder. Features that all \
            cite the issue of their number may share it, and a phase that has shipped is archived \
            instead. Of two tasks or requirements of one feature, the later gets a new id.",
        example: "tasks/task007_export.md\ntasks/task007_import.md",
        repair: Some(Repair {
            proof: Proof::History,
            subject: "Give each record an id of its own",
        }),
    },
    needs: &[Need::TrackedFiles],
    check: duplicate_id,
};

/// Different records under one id.
struct Duplicate<'a> {
    holders: Vec<&'a Item>,
    /// Whether the second holder is on the branch that is yet to be merged.
    is_incoming: bool,
    /// For each holder, the record of which it is a stale copy or a stray part.
    twins: Vec<Option<&'a Item>>,
    fault: Fault,
}

fn duplicate_id(context: &Context<'_>, out: &mut Outcome) {
    context.board.unread.iter().for_each(|reason| out.skip(reason));
    for collection in &context.board.collections {
        duplicates_in(context, collection, out);
    }
}

/// For a format that has a way of its own with its other kinds.
pub fn duplicates_in<'a>(
    context @ &Context { board, env }: &Context<'a>,
    collection: &'a Collection,
    out: &mut Outcome,
) {
    let theirs = env.incoming.and_then(|other| incoming::counterpart(other, board, collection));
    if theirs.is_none() && !collection.groups().any(|group| group.is_duplicated()) {
        return;
    }
    let Some((history, numbering)) = env.file_history.zip(board.numbering(collection.kind)) else {
        for duplicate in duplicates(context, collection, theirs, None, out) {
            out.add(duplicate.fault);
        }
        return;
    };
    // These come first, since the board's history may still be being read.
    let corpus = Corpus::new(board, collection, numbering);
    let outside = match &corpus.outside_files()[..] {
        [] => Arc::default(),
        paths => history.log_outside(paths).unwrap_or_default(),
    };
    let id_history = IdHistory::new(history, board, collection.kind, numbering);
    let duplicates = duplicates(context, collection, theirs, id_history.as_ref().ok(), out);
    if !duplicates.is_empty() {
        repair(env, &corpus, (history, &id_history, &outside), duplicates, out);
    }
}

/// Copies need no new id, and are reported at once.
fn duplicates<'a>(
    context @ &Context { board, env }: &Context<'a>,
    collection: &'a Collection,
    theirs: Option<&'a Collection>,
    id_history: Option<&IdHistory<'a>>,
    out: &mut Outcome,
) -> Vec<Duplicate<'a>> {
    let mut duplicates = Vec::new();
    for group in collection.groups().filter(|group| group.is_duplicated()) {
        let mut holders: Vec<_> = group.items().collect();
        // Records that may share the id count as one, unless `--keep` names another record.
        if !holders.iter().any(|item| env.keeps(item) && item.may_share_id().is_none()) {
            let first = holders.iter().copied().find(|item| item.may_share_id().is_some());
            let first = holders.iter().copied().find(|item| env.keeps(item)).or(first);
            holders.retain(|item| {
                item.may_share_id().is_none() || first.is_some_and(|first| first.path == item.path)
            });
        }
        if holders.len() == 1 {
            continue;
        }
        let mut fault = fault(&holders);
        // One is numbered after an issue, and the other in sequence. Neither has taken the other's number.
        if holders.len() == 2
            && holders
                .iter()
                .any(|item| item.folder.as_ref().is_some_and(|folder| folder.is_numbered_apart))
        {
            fault.max_severity = Some(Severity::Note);
        }
        // Subtasks of different parents may well have one title.
        let parent =
            board.numbering(collection.kind).and_then(|numbering| numbering.parent(group.id));
        let parents = Vec::from_iter(
            parent.and_then(|id| collection.group(&id)).into_iter().flat_map(|group| group.items()),
        );
        let has_rival_parents =
            matches!(parents[..], [one, other, ..] if copies::kinship(one, other, None).is_none());
        let is_distinct =
            has_rival_parents || holders.iter().any(|item| item.listed_as().is_some());
        let copies = if is_distinct {
            None
        } else {
            copies::drop_stale(context, collection, &holders, id_history, &fault)
        };
        match copies {
            Some(fault) => out.add(fault),
            None => {
                duplicates.push(Duplicate { holders, is_incoming: false, twins: Vec::new(), fault })
            }
        }
    }
    let titles = LazyCell::new(|| Titles::of([collection].into_iter().chain(theirs)));
    if let Some((incoming, theirs)) = env.incoming.zip(theirs) {
        for IncomingDuplicate { item, rival, has_landed } in
            incoming::rivals(incoming, (collection, theirs), id_history)
        {
            let (subject, name) = (item.subject(), &incoming.name);
            let [ours, theirs] = [item, rival].map(Item::shown);
            let message = format!("{subject} is {ours} here, and {theirs} on {name}");
            let mut fault = Fault::new(item.id_location(), message).about(subject);
            if has_landed && !env.keeps(item) && titles.twin(board, item, id_history).is_none() {
                fault.message += &format!(
                    "; {name} had this file and has renamed or removed it, so do the same here"
                );
                out.add(fault);
                continue;
            }
            duplicates.push(Duplicate {
                holders: vec![item, rival],
                is_incoming: true,
                twins: Vec::new(),
                fault,
            });
        }
    }
    duplicates.retain_mut(|Duplicate { holders, is_incoming, twins, fault }| {
        let is_decided = holders.iter().any(|item| env.keeps(item));
        *twins = holders
            .iter()
            .map(|item| if is_decided { None } else { titles.twin(board, item, id_history) })
            .collect();
        // A twin that only the other side has cannot be joined yet.
        let mut pairs =
            holders.iter().zip(&*twins).filter_map(|(stale, twin)| Some((stale, (*twin)?)));
        let Some((stale, twin)) =
            pairs.find(|(_, twin)| *is_incoming || board.snapshot.file(&twin.path).is_none())
        else {
            return true;
        };
        let cure = if stale.folder.is_some() { "move its files there" } else { "delete it" };
        fault.message += &format!(
            "; {} is a stale copy of {}, so {cure}",
            stale.home().file_name(),
            twin.subject()
        );
        fault.advice = vec![
            format!(
                "It now lives in {}. Point what meant the copy at {}.",
                twin.home(),
                twin.subject()
            ),
            "If it is another record after all, `--keep PATH` names the one that keeps the id."
                .into(),
        ];
        out.add(fault.clone());
        false
    });
    duplicates
}

fn fault(holders: &[&Item]) -> Fault {
    let (subject, count) = (holders[0].subject(), holders.len());
    let name = |holder: &&Item| match &holder.folder {
        Some(folder) => quote(folder.path.file_name()),
        None => holder.shown(),
    };
    let mut titles: Vec<_> = holders.iter().map(name).collect();
    titles.dedup();
    let homes = if holders[0].folder.is_some() { "folders" } else { "files" };
    let message = format!("{subject} is held by {count} {homes}: {}", list(titles));
    let parts = (2..=count).map(|n| format!("holder {n} of {subject}")).collect();
    let others = holders[1..].iter().map(|item| item.id_location());
    Fault { parts, ..Fault::new(holders[0].id_location(), message).about(subject).related(others) }
}

fn repair<'a>(
    env: &'a Environment<'a>,
    corpus: &'a Corpus<'a>,
    (history, id_history, outside): (
        &'a dyn FileHistory,
        &'a Result<IdHistory<'a>, Unknown>,
        &'a FileLog,
    ),
    duplicates: Vec<Duplicate<'a>>,
    out: &mut Outcome,
) {
    let reference_history =
        id_history.as_ref().map(|id_history| reference_history(id_history, &duplicates));
    let reference_history = reference_history.as_ref().map_err(|reason| *reason);
    let keepers = Keepers::new(corpus, reference_history, env, history.main_branches(), outside);
    let answers = env.answers_in(&corpus.board.snapshot);
    let forks = env.incoming.iter().flat_map(|incoming| &incoming.forks);
    let forks: Vec<_> =
        forks.filter_map(|fork| id_history.as_ref().ok()?.log.commits.number(*fork)).collect();
    let incoming_files = env.incoming.and_then(|incoming| Some(&incoming.boards.first()?.snapshot));
    let contested: Vec<_> = duplicates.iter().map(|duplicate| &duplicate.holders[0].id).collect();

    let mut ready = Vec::new();
    for Duplicate { holders, is_incoming, twins, fault } in &duplicates {
        let (id, is_incoming, mut fault) = (&holders[0].id, *is_incoming, fault.clone());
        if !is_incoming && holders.iter().any(|item| item.listed_as().is_some()) {
            out.add(follow_index(env, corpus, holders, fault));
            continue;
        }
        let genuine: Vec<_> = (0..holders.len()).filter(|n| twins[*n].is_none()).collect();
        let mut prepare = || -> Result<_, Withheld> {
            let mut parents = std::iter::successors(corpus.numbering.parent(id), |id| {
                corpus.numbering.parent(id)
            });
            let is_contested = |id: &_| {
                contested.contains(&id)
                    || corpus.collection.group(id).is_some_and(|group| group.is_duplicated())
            };
            if let Some(parent) = parents.find(is_contested) {
                return Err(format!(
                    "it goes with its parent, {}",
                    corpus.collection.kind.subject(&parent)
                ));
            }
            corpus.require_legible(Some(id))?;
            let keeper = match env.incoming {
                Some(incoming) if is_incoming => {
                    keepers.before_merge(&incoming.name, [holders[0], holders[1]])?
                }
                _ if genuine.len() < 2 => {
                    (genuine.first().copied().unwrap_or(0), "it is no copy".into())
                }
                _ => {
                    let (n, why) =
                        keepers.choose(id, &Vec::from_iter(genuine.iter().map(|n| holders[*n])))?;
                    (genuine[n], why)
                }
            };
            let repair = DuplicateRepair::new(Attribution {
                corpus,
                reference_history: reference_history.ok(),
                answers: &answers,
                id,
                holders,
                forks: is_incoming.then_some(&forks),
                incoming: if is_incoming { incoming_files } else { None },
            });
            repair.ask(env, &mut fault, reference_history.err().map(String::as_str))?;
            Ok((repair, keeper))
        };
        ready.push((prepare(), holders, twins, fault));
    }

    let mut movers = Vec::new();
    for (prepared, holders, twins, _) in &ready {
        let Ok((_, (keeper, _))) = prepared else { continue };
        movers.extend(
            (0..holders.len()).filter(|n| n != keeper && twins[*n].is_none()).map(|n| holders[n]),
        );
    }
    movers.sort_by_cached_key(|item| creation(id_history.as_ref().ok(), item));
    let mut fresh = FreshIds::new(corpus, history);
    let mut asked = env.choices.new_id.as_ref();
    // The id that was asked for is taken before any other is minted.
    movers.sort_by_key(|item| asked.is_none_or(|new| new.subject != item.subject().key()));
    let mut mint = |item: &Item| {
        let fresh = fresh.as_mut().map_err(|reason| reason.clone())?;
        match asked.take_if(|new| new.subject == item.subject().key()) {
            Some(new) => fresh.claim(item, &new.id),
            None => fresh.mint(item),
        }
    };
    let minted: HashMap<_, _> = movers.into_iter().map(|item| (&item.path, mint(item))).collect();
    for (prepared, holders, twins, fault) in ready {
        let repaired = prepared.and_then(|(repair, keeper)| {
            let destiny = |n: usize| match twins[n] {
                _ if n == keeper.0 => Ok(None),
                Some(whole) => Ok(Some(Destiny::Joins(whole))),
                None => minted[&holders[n].path].clone().map(|id| Some(Destiny::NewId(id))),
            };
            let destinies = (0..holders.len()).map(destiny).collect::<Result<Vec<_>, _>>()?;
            Ok(repair.repair(env, keeper, &destinies, fault.clone()))
        });
        out.add(repaired.unwrap_or_else(|reason| fault.withheld(reason)));
    }
}

/// Sorts items in the order in which they were made.
fn creation<'a>(id_history: Option<&IdHistory<'a>>, item: &'a Item) -> impl Ord + use<> {
    let births = id_history.into_iter().flat_map(|id_history| {
        id_history
            .origin(&item.path)
            .births
            .into_iter()
            .map(|birth| (id_history.log.commits[birth].authored, birth))
    });
    let birth = births.min();
    (birth.is_none(), birth, item.created().map(|day| day.start()))
}

/// Gives each holder the id under which the index lists it. Only its own mentions follow: the others mean the index.
fn follow_index<'a>(
    env: &Environment<'_>,
    corpus: &'a Corpus<'a>,
    holders: &[&'a Item],
    mut fault: Fault,
) -> Fault {
    let (mut renumbering, mut moves) = (Renumbering::default(), HashMap::new());
    for &item in holders {
        let Some(new) = item.listed_as() else { continue };
        if let Some(other) = moves.insert(new, item) {
            let [one, other] = [item, other].map(|item| item.home().file_name());
            return fault.withheld(format!(
                "{one} and {other} both fit {}; keep one",
                item.kind.subject(new)
            ));
        }
        fault.message +=
            &format!("; {} is listed as {}", item.home().file_name(), item.kind.subject(new));
        renumbering.move_item(item, Destiny::NewId(new.clone()));
        for (text, mention) in corpus.mentions_within(&item.id) {
            if mention.holder.as_ref() != Some(&item.path) {
                continue;
            }
            // In a sentence, the bare id may mean the record that rightly has it.
            let is_name = text.after(mention).starts_with('-')
                || text.document.place_at(mention.span.start) == Place::Frontmatter;
            if mention.certainty == Certainty::Structured
                || (mention.certainty == Certainty::Certain && is_name)
            {
                renumbering.rewrite(text, mention, new.clone());
            } else {
                renumbering.leave(item, text.place(mention.line));
            }
        }
    }
    renumbering.offer(corpus, env, Proof::Listed, fault)
}

fn reference_history<'a>(
    id_history: &'a IdHistory<'a>,
    duplicates: &[Duplicate<'a>],
) -> ReferenceHistory<'a> {
    let commits = &id_history.log.commits;
    let origins = |duplicate: &Duplicate<'a>| {
        let here =
            if duplicate.is_incoming { &duplicate.holders[..1] } else { &duplicate.holders[..] };
        here.iter().map(|item| id_history.origin(&item.path)).collect()
    };
    let repairs: Vec<Vec<_>> = duplicates.iter().map(origins).collect();
    let since = repairs.iter().flatten().flat_map(|origin| &origin.births).min().copied();
    let main = id_history.history.main_branches().unwrap_or_default().last().and_then(|branch| {
        Some((branch.name.trim_start_matches("origin/"), commits.number(branch.fork?)?))
    });
    ReferenceHistory::new(
        id_history,
        Evidence::new(id_history, main, &repairs),
        since.unwrap_or(CommitNo(0)),
    )
}
