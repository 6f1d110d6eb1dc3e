//! Tasks whose status disagrees with the code or with their own criteria.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::commit_claims::{claims, is_reverted, is_sideways};
use super::{Context, Need, Outcome, Purpose, Rule};
use crate::base::path::RepoPath;
use crate::base::words::quote;
use crate::model::commits::{CommitNo, Commits};
use crate::model::file_log::FileChange;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::history::{Age, FileHistory, Log, Unknown};
use crate::model::numbering::Numbering;
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Collection, Item, ItemChange, ItemId, Location, Status};
use crate::syntax::Checkbox;

pub const SHIPPED_BUT_OPEN: Rule = Rule {
    info: RuleInfo {
        name: "shipped-but-open",
        check: "L2-D",
        level: 2,
        severity: Severity::Warning,
        summary: "A task is open, and seems to have shipped",
        explanation: "An agent that picks it up builds it again. This is a heuristic, so the fix, which \
            finishes the task, needs review.\n\n\
            It fires for a task that is not started, where a later commit on the main branch changes code and \
            names it: with \"closes\", as its conventional scope, as its subject's prefix, or in a merged \
            branch's name. It also fires for a task that is not started or in progress, with every criterion ticked.",
        example: "status: To Do\n(and main has the commit \"feat(task-4): add the export\")",
        repair: Some(Repair { proof: Proof::Heuristic, subject: "Finish tasks that have shipped" }),
    },
    needs: &[Need::Frontmatter, Need::StatusWords],
    check: shipped_but_open,
};

/// How many of its acceptance criteria are ticked, and how many it has.
fn criteria(item: &Item) -> (usize, usize) {
    let Some(document) = item.document().filter(|document| document.source().contains("] ")) else {
        return (0, 0);
    };
    let lines = document.section(|title| title.to_lowercase().starts_with("acceptance criteria"));
    let boxes: Vec<_> = lines.filter_map(Checkbox::of).map(|(checkbox, _)| checkbox).collect();
    (boxes.iter().filter(|checkbox| checkbox.is_ticked == Some(true)).count(), boxes.len())
}

fn shipped_but_open(context @ &Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let Some(tasks) = board.collections.first() else { return };
    let has_status = |item: &&Item, wanted: &[Status]| {
        item.status().is_some_and(|status| wanted.contains(&status))
    };
    let open = tasks
        .groups()
        .filter_map(|group| group.sole_item())
        .filter(|item| has_status(item, &[Status::Pending, Status::InProgress]));
    let unfinished = tasks.items.iter().filter(|item| item.is_open());
    let parents: HashSet<_> = unfinished
        .filter_map(|item| Some(board.resolve(item.kind, &item.parent.as_ref()?.id)))
        .collect();
    let open: Vec<_> = open
        .filter(|item| !parents.contains(&item.id) && !has_open_subtask(board, tasks, item))
        .collect();
    let waiting: Vec<_> =
        open.iter().copied().filter(|item| has_status(item, &[Status::Pending])).collect();
    // What is on the main branch is no part of a change.
    let mut commits = match (env.purpose, board.numbering(tasks.kind)) {
        (Purpose::Examination, Some(numbering)) if !waiting.is_empty() => {
            shipping_commits(context, numbering, &waiting)
                .inspect_err(|reason| out.skip(reason))
                .unwrap_or_default()
        }
        _ => BTreeMap::new(),
    };
    let is_ticked = |item: &&Item| {
        let source = item.source().unwrap_or_default();
        let has_open_box = || {
            item.document().is_some_and(|text| {
                text.prose().filter_map(Checkbox::of).any(|(one, _)| one.is_open())
            })
        };
        (source.contains("[x]") || source.contains("[X]"))
            && matches!(criteria(item), (ticked, all) if all > 0 && ticked == all)
            && !has_open_box()
    };
    let mut ticked: Vec<_> = open.par_iter().copied().filter(is_ticked).collect();
    match env.purpose {
        Purpose::Examination => ticked.retain(|item| !was_finished(context, tasks, item)),
        // A change that reopens a task has not made this finding.
        Purpose::Baseline => ticked.extend(
            tasks
                .items
                .iter()
                .map(|item| &**item)
                .filter(|item| has_status(item, &[Status::Completed])),
        ),
        _ => {}
    }
    for item in ticked {
        commits.entry(&item.id).or_insert_with(|| {
            (item, format!("its criteria, {0} of {0} ticked", criteria(item).1))
        });
    }
    let done = tasks.vocabulary.as_ref().ok().and_then(|words| words.by_status(Status::Completed));
    for (item, evidence) in commits.into_values() {
        let status = quote(item.written_status().unwrap_or_default());
        let message = format!(
            "{} is {status}, and seems to have shipped (a heuristic, from {evidence})",
            item.subject()
        );
        let edits = done
            .ok_or("the board has no status for finished work".into())
            .and_then(|done| board.edit(item, ItemChange::SetStatus(done.word())));
        out.add(
            Fault::new(item.status_location(), message)
                .about(item.subject())
                .fix(Proof::Heuristic, edits),
        );
    }
}

/// Whoever reopened it saw the ticks.
fn was_finished(&Context { env, .. }: &Context<'_>, tasks: &Collection, item: &Item) -> bool {
    let (Some(history), Ok(words)) = (env.file_history, &tasks.vocabulary) else { return false };
    let Some(done) = words.by_status(Status::Completed) else { return false };
    let revisions = history.log().map(|log| log.files.revisions(item.path.as_str()));
    let mut versions = revisions
        .into_iter()
        .flatten()
        .filter_map(|change| history.read(change.new.as_ref()?.blob).ok()?);
    versions.any(|version| {
        // By the line, since a board's own tool may take YAML that a parser does not.
        let status = version.source().lines().find_map(|line| line.strip_prefix("status:"));
        status.is_some_and(|word| done.spelling_of(word.trim_matches([' ', '"', '\''])).is_some())
    })
}

fn has_open_subtask(board: &dyn AnyBoard, tasks: &Collection, item: &Item) -> bool {
    let Some(numbering) = board.numbering(tasks.kind) else { return false };
    let mut below =
        tasks.ids_from(&item.id).skip(1).take_while(|id| numbering.is_within(id, &item.id));
    below.any(|id| {
        tasks.group(id).and_then(|group| group.status()).is_some_and(|status| !status.is_finished())
    })
}

/// For each task, the newest commit that shipped it, in words.
fn shipping_commits<'a>(
    &Context { board, env }: &Context<'_>,
    numbering: &dyn Numbering,
    waiting: &[&'a Item],
) -> Result<BTreeMap<&'a ItemId, (&'a Item, String)>, Unknown> {
    let history = env.file_history.ok_or("history was not read")?;
    let waiting: HashMap<_, _> = waiting.iter().map(|item| (&item.id, *item)).collect();
    // Most histories name no waiting task, and messages are far quicker to read than files.
    let is_waiting = |(written, _): &(&str, &str)| {
        numbering.ids_in_message(written).iter().any(|id| waiting.contains_key(id))
    };
    if !env.code.messages()?.par_iter().any(|message| claims(message, true).iter().any(is_waiting))
    {
        return Ok(BTreeMap::new());
    }
    let (Log { commits, files, .. }, main) = (history.log()?, history.main_branches()?);
    let forks: Vec<_> = main.iter().filter_map(|branch| commits.number(branch.fork?)).collect();
    if forks.is_empty() {
        return Err("there is no main branch (`medic.mainBranch` names it)".into());
    }
    let mut named = Vec::<(CommitNo, &Item, &str)>::new();
    for (number, commit) in commits.iter().filter(|(number, _)| !commits.is_undone(*number)) {
        if is_sideways(commit, main) {
            continue;
        }
        for (written, line) in claims(&commit.message, commit.parents.len() > 1) {
            // An unknown `task-1.5` may also be read as a range, which ships nothing.
            if let [id] = &numbering.ids_in_message(written)[..]
                && let Some(item) = waiting.get(id)
            {
                named.push((number, item, line));
            }
        }
    }
    // Before the task had its id and its status, the commit meant another task or an earlier attempt.
    named.retain(|&(number, item, _)| {
        let line =
            item.status_word.as_ref().zip(item.document()).and_then(|(word, text)| {
                text.source().lines().nth(text.line_at(word.span.start) - 1)
            });
        let changed = line.and_then(|line| env.history.status_changed(&item.path, line).ok());
        let born = files
            .revisions(item.path.as_str())
            .into_iter()
            .rfind(|change| !change.keeps_id || is_replaced(history, change))
            .map(|change| change.commit);
        let is_after = |earlier: CommitNo| {
            earlier != number
                && commits.leads_to(earlier, number)
                && !is_brought_by(commits, earlier, number)
        };
        matches!(changed, Some(Age::Committed(order)) if is_after(order))
            && born.is_some_and(is_after)
            && forks.iter().any(|fork| commits.leads_to(number, *fork))
    });
    if named.is_empty() {
        return Ok(BTreeMap::new());
    }
    let arrivals =
        commits.arrivals(main.first().map(|branch| &*branch.name).zip(forks.first().copied()));
    // What a merge dropped or a revert took back has not shipped.
    let both = |number: CommitNo| [number, arrivals[number.0]].map(|number| commits[number].id);
    let changed = env
        .code
        .changed_files(&Vec::from_iter(named.iter().flat_map(|(number, ..)| both(*number))))?;
    let folder = &board.id.folder;
    let is_own_code = |path: &RepoPath| {
        let mut boards =
            path.with_ancestors().filter_map(|project| project.child(folder.file_name()).ok());
        !path.is_within(folder)
            && !path.has_extension("md")
            && (folder.parent() == RepoPath::root()
                || !boards.any(|other| other != *folder && env.code.exists(&other)))
    };
    let changes_code = |id| changed.get(&id).into_iter().flatten().any(is_own_code);
    let mut shipped = BTreeMap::new();
    for (number, item, line) in named {
        if both(number).into_iter().all(changes_code)
            && !commits.is_undone(arrivals[number.0])
            && !is_reverted(commits, number)
        {
            let evidence = format!("{}: {}", commits[number].short_id(), quote(line.trim()));
            shipped.insert(&item.id, (item, evidence));
        }
    }
    Ok(shipped)
}

/// A new task may have been given the id of one that the same commit deleted.
fn is_replaced(history: &dyn FileHistory, change: &FileChange) -> bool {
    let Some((old, new)) = change.old.as_ref().zip(change.new.as_ref()) else { return false };
    let created = |blob| {
        let document = history.read(blob).ok()??;
        document.source().lines().find(|line| line.starts_with("created")).map(str::to_owned)
    };
    old.path != new.path && created(old.blob) != created(new.blob)
}

/// A branch that adds a task may only plan it.
fn is_brought_by(commits: &Commits, commit: CommitNo, merge: CommitNo) -> bool {
    matches!(commits[merge].parents[..], [first, _, ..] if !commits.leads_to(commit, first))
}

pub const FINISHED_UNTICKED: Rule = Rule {
    info: RuleInfo {
        name: "finished-unticked",
        check: "L2-D",
        level: 2,
        severity: Severity::Note,
        summary: "A change finishes a task whose criteria are open",
        explanation: "Tick the criteria that are met, or say why the others no longer hold. Many teams \
            never tick them, so it is reported only for the change that finishes the task: under `--since` and \
            `--merge`, and in the agent hook.",
        example: "status: Done\n- [ ] #1 The lamp lights at dusk",
        repair: None,
    },
    needs: &[Need::Frontmatter, Need::StatusWords, Need::Change],
    check: finished_unticked,
};

fn finished_unticked(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    if env.purpose == Purpose::Examination {
        return out.skip("it judges a change, as under `--since`");
    }
    let Some(tasks) = board.collections.first() else { return };
    // A write finishes no task but its own, which may have changed folders.
    let is_written = |item: &Item| {
        env.written.is_empty()
            || env.written.iter().any(|file| file.file_name() == item.path.file_name())
    };
    let finished = tasks
        .items
        .par_iter()
        .filter(|item| item.status() == Some(Status::Completed) && is_written(item));
    out.faults.par_extend(finished.filter_map(|item| {
        // What was finished before is not finished by this change, whatever its criteria were.
        if env.purpose == Purpose::Baseline {
            return Some(Fault::new(Location::file(&item.path), "").about(item.subject()));
        }
        let (ticked, all) =
            if item.source()?.contains("[ ]") { criteria(item) } else { return None };
        let message = || {
            format!(
                "{} is finished, with {} of its {all} criteria open",
                item.subject(),
                all - ticked
            )
        };
        (ticked < all).then(|| Fault::new(item.status_location(), message()).about(item.subject()))
    }));
}
