//! Work that a change took off the board or opened again, and that is still lost.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::discriminant;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::{entries_in, restoring, steps};
use crate::base::path::RepoPath;
use crate::base::words::{count, fold, some};
use crate::model::change::{Step, Version};
use crate::model::commits::Commits;
use crate::model::edit::Edit;
use crate::model::entry::{self, Entry, Form};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Location};
use crate::rules::{Context, Outcome, Purpose, Rule};
use crate::syntax::dates::Moment;
use crate::syntax::{Checkbox, line_changes};

const TRAILER: &str = "Medic-Loss: ";
/// A list that loses fewer entries than this has only been tidied.
const MIN_REMOVED: usize = 3;
/// A change that opens this many again, and at least half of those in its files, has lost them wholesale.
const MIN_WHOLESALE: usize = 5;

pub const LOST_WORK: Rule = Rule {
    info: RuleInfo {
        name: "lost-work",
        check: "L1-D",
        level: 1,
        severity: Severity::Error,
        summary: "A change has taken work off the board, or opened finished work again",
        explanation: "A file was overwritten from an old copy or a template, or one side of a conflict was \
            taken whole. The board may still be consistent, and agents will do the work again or never. The fix brings \
            back the lost items and ticks, and keeps later work.\n\n\
            It is an error where the change under examination cuts a file to a third of its items, opens most of its finished ones, \
            or takes a closed milestone's record away. Otherwise it is a warning. A plain check looks at uncommitted work and at the \
            board's last 30 commits.\n\n\
            Archiving, renumbering, a revert, and items that the commit's message names are no loss. For any other loss that was \
            meant, give that commit the trailer `Medic-Loss: meant`, or a later one `Medic-Loss: HASH`.",
        example: "-- [x] T001 Trim the wick\n-- [x] T002 Fill the lamp\n+- [ ] T001 Trim the wick\n+- [ ] T002 Fill the lamp",
        repair: Some(Repair { proof: Proof::Heuristic, subject: "Bring back lost work" }),
    },
    needs: &[],
    check: lost_work,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    Reopened,
    /// Its file went back to an earlier version.
    RolledBack,
    Removed,
}

/// An entry as it was before the step.
pub struct Lost {
    pub old: Entry,
    pub loss: Loss,
    /// As the step left it.
    pub left: Option<Entry>,
    pub is_wholesale: bool,
}

fn lost_work(context @ &Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let steps = steps(context, out);
    let found: Vec<_> = steps.par_iter().map(|step| lost_in(context, step)).collect();
    let now = LazyLock::new(|| entry::entries(board));
    let (mut reported, mut by_commit) = (HashSet::new(), Vec::<(&Step, Vec<_>)>::new());
    for (step, mut lost) in steps.iter().zip(found).rev() {
        // What a file that cannot be read still holds is not known.
        let snapshot = &board.snapshot;
        lost.retain(|one| {
            snapshot.file(&one.old.path).is_none() || snapshot.trusted(&one.old.path).is_ok()
        });
        if !lost.is_empty() {
            keep_standing(context, &now, &mut lost);
        }
        lost.retain(|one| {
            reported.insert((
                one.old.kind,
                one.old.form,
                one.old.scope_key().to_owned(),
                one.old.id.clone(),
            ))
        });
        match by_commit.last_mut() {
            Some((other, all)) if other.commit == step.commit => all.extend(lost),
            _ => by_commit.push((step, lost)),
        }
    }
    for (step, lost) in by_commit {
        let records = missing_records(context, step);
        if (lost.is_empty() && records.is_empty()) || is_declared(context, step) {
            continue;
        }
        let is_wholesale = !records.is_empty() || lost.iter().any(|one| one.is_wholesale);
        let is_error = is_wholesale && step.is_examined;
        let mut edits = restoring::edits(board, &now, &lost);
        for path in &records {
            let old =
                env.changes.before(step, path).ok_or_else(|| format!("{path} cannot be read"));
            let edit = old
                .and_then(|old| Edit::create(&board.snapshot, (*path).clone(), old.text().clone()));
            edits = edits.and_then(|mut all| {
                edit.map(|edit| {
                    all.push(edit);
                    all
                })
            });
        }
        let mut fault = fault(board, &now, step, &lost, &records)
            .at_most((!is_error).then_some(Severity::Warning));
        if is_error && env.purpose != Purpose::Examination {
            let command = match step.commit {
                Some(_) => format!(
                    "git commit --allow-empty -m 'Keep it so' --trailer '{TRAILER}{}'",
                    step.name()
                ),
                None => format!(
                    "git -c medic.lost-work.severity=warning commit --trailer '{TRAILER}meant'"
                ),
            };
            fault.advice = vec!["If that is meant, say so:".into(), format!("  {command}")];
        }
        out.add(fault.fix(Proof::Heuristic, edits));
    }
}

/// What the step itself took away, as far as its own files show.
fn lost_in(context @ &Context { board, .. }: &Context<'_>, step: &Step) -> Vec<Lost> {
    if !step.files.iter().any(|file| file.was_there && file.path.is_within(&board.id.folder)) {
        return Vec::new();
    }
    let [old, new] =
        [Version::Before, Version::After].map(|version| entries_in(context, step, version));
    let successors = entry::successors(&old, &new);
    // A phase is still there while any line lists it.
    let item = |entry: &Entry| (entry.kind, entry.path.clone(), entry.id.clone());
    let kept: HashSet<_> = old
        .iter()
        .zip(&successors)
        .filter(|(_, next)| next.is_some())
        .map(|(entry, _)| item(entry))
        .chain(new.iter().map(item))
        .collect();
    let mut lost = Vec::new();
    for (entry, next) in old.iter().zip(&successors).filter(|(entry, _)| entry.form != Form::Folder)
    {
        let left = next.map(|n| &new[n]);
        let loss = match left {
            Some(left) if is_older(left, entry) => Loss::RolledBack,
            Some(left) if entry.is_done() && left.is_open() && is_otherwise_same(entry, left) => {
                Loss::Reopened
            }
            None if !matches!(entry.form, Form::Restatement(_)) || !kept.contains(&item(entry)) => {
                Loss::Removed
            }
            _ => continue,
        };
        if !names(&step.message, entry) {
            lost.push(Lost { old: entry.clone(), loss, left: left.cloned(), is_wholesale: false });
        }
    }
    let of_one_side = take_those_of_one_side(context, step, &mut lost);
    // A template has the same ids, so it is the items of the same wording that are left.
    let pairs =
        old.iter().zip(&successors).filter_map(|(entry, next)| Some((entry, &new[(*next)?])));
    let left: Vec<_> = pairs.filter(|(old, new)| old.is_like(new)).map(|(old, _)| old).collect();
    keep_weighty(step, [old.iter().collect(), new.iter().collect(), left], &mut lost);
    lost.extend(of_one_side);
    lost
}

/// What a merge dropped of the work of this side alone. It leaves in `lost` what every side had,
/// which is judged as in any other commit.
fn take_those_of_one_side(context: &Context<'_>, step: &Step, lost: &mut Vec<Lost>) -> Vec<Lost> {
    if !step.is_merge() || lost.is_empty() {
        return Vec::new();
    }
    let entries = Vec::from_iter(lost.iter().map(|one| one.old.clone()));
    // For each entry, whether that version has it and has come as far with it.
    let held_by = |version| {
        let theirs = entries_in(context, step, version);
        let pairs = entries.iter().zip(entry::successors(&entries, &theirs));
        Vec::from_iter(
            pairs.map(|(own, n)| n.is_some_and(|n| theirs[n].is_done() || !own.is_done())),
        )
    };
    let fork = held_by(Version::Fork);
    let others = Vec::from_iter((1..step.parents.len()).map(|n| held_by(Version::Side(n))));
    let mut own = Vec::new();
    for (n, one) in std::mem::take(lost).into_iter().enumerate() {
        if !fork[n] {
            own.push(one);
        } else if one.loss != Loss::RolledBack && others.iter().all(|side| side[n]) {
            lost.push(one);
        }
        // Any other was shared, and another side has changed it.
    }
    let reopened =
        count_items(own.iter().filter(|one| one.loss == Loss::Reopened).map(|one| &one.old));
    for one in &mut own {
        one.is_wholesale = reopened >= MIN_WHOLESALE;
    }
    own
}

/// An item counts once, however many lines restate it.
fn count_items<'a>(entries: impl Iterator<Item = &'a Entry>) -> usize {
    HashSet::<_>::from_iter(entries.map(|entry| (entry.kind, entry.scope_key(), &entry.id))).len()
}

/// People reopen a task, delete one, or write a list anew. Only more than that is a loss.
fn keep_weighty(step: &Step, [old, new, left]: [Vec<&Entry>; 3], lost: &mut Vec<Lost>) {
    let with = |loss| lost.iter().filter(move |one| one.loss == loss).map(|one| &one.old);
    let reopened = count_items(with(Loss::Reopened));
    let is_wholesale = reopened >= MIN_WHOLESALE
        && reopened * 2 >= count_items(old.iter().copied().filter(|entry| entry.is_done()));

    // The sizes of each list, and under `None` those of the items that are files.
    let list = |entry: &Entry| (entry.form != Form::File).then(|| (entry.path.clone(), entry.kind));
    let mut sizes = BTreeMap::<_, [BTreeSet<_>; 5]>::new();
    let finished = with(Loss::Removed).filter(|entry| entry.is_done()).collect();
    for (n, entries) in
        [old, new, left, with(Loss::Removed).collect(), finished].into_iter().enumerate()
    {
        for entry in entries.into_iter().filter(|entry| entry.form != Form::Folder) {
            sizes.entry(list(entry)).or_default()[n].insert(entry.id.clone());
        }
    }
    let only_deletes = step.files.iter().all(|file| !file.is_there);
    let stays = |path: &RepoPath| step.files.iter().any(|file| file.path == *path && file.is_there);
    lost.retain_mut(|one| {
        let [before, after, left, removed, finished] =
            sizes[&list(&one.old)].each_ref().map(BTreeSet::len);
        match one.loss {
            Loss::RolledBack => true,
            Loss::Reopened => {
                one.is_wholesale = is_wholesale;
                reopened > 1
            }
            Loss::Removed if one.old.form == Form::File || !stays(&one.old.path) => {
                !only_deletes && finished >= MIN_REMOVED
            }
            Loss::Removed => {
                let is_cut = after * 3 <= before;
                one.is_wholesale = match one.old.form {
                    // Nobody writes a roadmap or an index anew, and it may have few entries.
                    Form::Restatement(_) => is_cut && removed > 1,
                    _ if is_cut => removed >= MIN_REMOVED && (finished > 0 || after == 0),
                    _ => left * 3 <= before && finished >= MIN_WHOLESALE,
                };
                one.is_wholesale || (finished >= MIN_REMOVED && one.old.is_done())
            }
        }
    });
}

/// Whether the message has the entry's id as a word.
fn names(message: &str, entry: &Entry) -> bool {
    let (message, name) = (message.to_lowercase(), entry.name.to_lowercase());
    message
        .match_indices(&name)
        .any(|(at, _)| !message[at + name.len()..].starts_with(|c: char| c.is_ascii_digit()))
}

fn updated(entry: &Entry) -> Option<Moment> {
    if entry.form != Form::File {
        return None;
    }
    Moment::parse(entry.document.fields()?.text("updated_date")?).ok()
}

/// By the time that the record itself gives.
fn is_older(new: &Entry, old: &Entry) -> bool {
    new.status != old.status
        && fold(&new.title) == fold(&old.title)
        && updated(new).zip(updated(old)).is_some_and(|(new, old)| {
            new.start().date_naive() < old.start().date_naive()
                || (discriminant(&new) == discriminant(&old) && new.start() < old.start())
        })
}

/// Whether nothing was written but the status and boxes. Whoever reopens work on purpose says why.
fn is_otherwise_same(old: &Entry, new: &Entry) -> bool {
    let (Some(before), Some(after)) = (old.written_mark(), new.written_mark()) else {
        return false;
    };
    if old.form != Form::File {
        return fold(&old.title) == fold(&new.title);
    }
    let changes = line_changes::between(old.text(), new.text());
    let was = |line: &str| [line.replace(after, before), line.replace("[ ]", "[x]")];
    changes
        .added
        .iter()
        .all(|line| was(line).iter().any(|earlier| changes.removed.contains(&&**earlier)))
}

/// Keeps what the board still lacks, and has not archived or moved elsewhere.
fn keep_standing(&Context { board, env }: &Context<'_>, now: &[Entry], lost: &mut Vec<Lost>) {
    let old: Vec<_> = lost.iter().map(|one| one.old.clone()).collect();
    let mut present = entry::successors(&old, now).into_iter().map(|n| n.map(|n| &now[n]));
    let off_board = board.collections.iter().flat_map(|all| all.archived.iter().chain(&all.drafts));
    let elsewhere = off_board
        .filter_map(|item| item.title.as_deref())
        .chain(now.iter().map(|entry| &*entry.title));
    let titles: HashSet<_> = elsewhere.map(fold).filter(|title| !title.is_empty()).collect();
    lost.retain(|Lost { old, loss, left, .. }| match (loss, present.next().flatten()) {
        (Loss::Removed, None) => {
            let is_archived = board
                .collection(old.kind)
                .is_some_and(|all| all.archived_ids().any(|id| *id == old.id));
            let names = match old.form {
                Form::File => old.path.file_name().to_owned(),
                _ => format!("{}/{}", old.path.parent().file_name(), old.path.file_name()),
            };
            let has_moved =
                || board.snapshot.file(&old.path).is_none() && env.code.has_file_ending(&names);
            // A row's title is its record's too.
            let has_twin =
                !matches!(old.form, Form::Restatement(_)) && titles.contains(&fold(&old.title));
            !is_archived
                && !has_twin
                && !board.has_archived(old)
                && !has_moved()
                && !is_summed_up(board, old)
        }
        (Loss::Removed, Some(_)) | (_, None) => false,
        // Whoever has written to it since has seen it.
        (_, Some(entry)) => left.as_ref().is_some_and(|left| left.text() == entry.text()),
    });
}

/// Whether a box such as `[x] T001-T022` has taken its place.
fn is_summed_up(board: &dyn AnyBoard, old: &Entry) -> bool {
    let lines = board.snapshot.document(&old.path).into_iter().flat_map(|list| list.prose());
    let heads = lines.filter_map(Checkbox::of).filter_map(|(_, text)| text.text.split(' ').next());
    let mut ranges =
        heads.filter(|head| *head != old.name).filter_map(|head| board.local_ids(head).pop());
    ranges.any(|range| range.contains(&old.id))
}

/// The records of closed milestones that the step deleted, and that have not come back.
fn missing_records<'s>(&Context { board, env }: &Context<'_>, step: &'s Step) -> Vec<&'s RepoPath> {
    // Where no list changes with it, the archive was only tidied.
    let has_list = |path: &RepoPath| {
        board
            .collections
            .iter()
            .any(|all| all.index.as_ref().is_some_and(|index| index.path == *path))
    };
    if step.is_merge() || !step.files.iter().any(|file| file.is_there && has_list(&file.path)) {
        return Vec::new();
    }
    let gone =
        step.files.iter().filter(|file| !file.is_there && board.is_milestone_record(&file.path));
    let is_replaced =
        step.files.iter().any(|file| !file.was_there && board.is_milestone_record(&file.path));
    gone.map(|file| &file.path)
        .filter(|path| {
            !is_replaced
                && !board.snapshot.exists(path)
                && !env.code.has_file_ending(path.file_name())
        })
        .collect()
}

fn is_declared(Context { env, .. }: &Context<'_>, step: &Step) -> bool {
    let Some(commit) = step.commit else { return false };
    let values = |message: &'_ str| {
        Vec::from_iter(
            message.lines().filter_map(|line| line.strip_prefix(TRAILER)).map(str::to_owned),
        )
    };
    let names_it =
        |value: &String| value.len() >= 7 && commit.to_string().starts_with(value.trim());
    let is_declared_later =
        |all: &Commits| all.iter().any(|(_, later)| values(&later.message).iter().any(names_it));
    !values(&step.message).is_empty() || env.code.commits().is_ok_and(is_declared_later)
}

fn fault(
    board: &dyn AnyBoard,
    now: &[Entry],
    step: &Step,
    lost: &[Lost],
    records: &[&RepoPath],
) -> Fault {
    let mut parts = Vec::new();
    for (loss, verb) in [
        (Loss::Removed, "removed"),
        (Loss::Reopened, "reopened"),
        (Loss::RolledBack, "put back an older version of"),
    ] {
        let mut seen = HashSet::new();
        let entries = lost.iter().filter(|one| one.loss == loss).map(|one| &one.old);
        let names: Vec<_> = entries
            .filter(|entry| seen.insert(entry.full_name()))
            .map(|entry| &entry.name)
            .collect();
        match names.len() {
            0 => {}
            1 => parts.push(format!("{verb} {}", names[0])),
            n => parts.push(format!("{verb} {} ({})", count(n, "item"), some(names))),
        }
    }
    if !records.is_empty() {
        parts.push(format!(
            "took {} out of the archive",
            some(records.iter().map(|path| path.file_name()))
        ));
    }
    let left: Vec<_> = lost.iter().filter_map(|one| one.left.clone()).collect();
    let mut places: Vec<_> =
        entry::successors(&left, now).into_iter().flatten().map(|n| now[n].location()).collect();
    let files: BTreeSet<_> = lost
        .iter()
        .filter(|one| one.left.is_none())
        .map(|one| &one.old.path)
        .chain(records.iter().copied())
        .collect();
    places.extend(files.into_iter().map(Location::file));
    let first = if places.is_empty() { Location::file(&board.id.folder) } else { places.remove(0) };
    let what = if step.is_merge() && step.commit.is_some() {
        format!("the merge {}", step.name())
    } else {
        step.name()
    };
    Fault::new(first, format!("{what} {}", parts.join(", and ")))
        .aspect(step.name())
        .related(places)
}
