//! Finds the commits that shipped tasks which are lines of a checklist.
//!
//! Every list has a T001, so a commit must also show which list it means.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use super::main_line::{Changes, MainLine};
use super::{claims, untouched};
use crate::base::words::{count, fold, quote, some};
use crate::model::code::ChangedFile;
use crate::model::commits::{CommitId, CommitNo};
use crate::model::edit::Edit;
use crate::model::finding::Fault;
use crate::model::history::Unknown;
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Collection, Item, ItemId};
use crate::references;
use crate::rules::Context;
use crate::syntax::{Document, Splice};

pub struct List<'a> {
    /// The item whose folder holds it.
    pub owner: &'a Item,
    document: &'a Document,
    /// By their ids within the list.
    pub tasks: BTreeMap<ItemId, &'a Item>,
    pub open: HashSet<&'a ItemId>,
}

/// A commit that names some of a list's open tasks.
struct Naming<'a> {
    commit: CommitId,
    line: &'a str,
    tasks: Vec<&'a Item>,
    /// Whether the ids stand where a commit says what it does.
    is_claim: bool,
    names_owner: bool,
}

/// The ids that one line of a message has.
struct Written<'a> {
    commit: CommitId,
    subject: &'a str,
    line: &'a str,
    ranges: Vec<RangeInclusive<ItemId>>,
    is_claim: bool,
}

/// One fault for each commit and list.
pub fn shipped<'a>(
    context @ &Context { board, env }: &Context<'a>,
    tasks: &'a Collection,
    open: &[&'a Item],
) -> Result<Vec<Fault>, Unknown> {
    let lists = lists(board, tasks, open);
    if lists.is_empty() {
        return Ok(Vec::new());
    }
    let commits = env.code.commits()?.as_slice().par_iter().rev();
    let written: Vec<_> =
        commits.flat_map_iter(|commit| written(board, commit.id, &commit.message)).collect();
    let named: Vec<_> = lists.par_iter().map(|list| list.namings(context, &written)).collect();
    let is_untouched = |list: &List<'_>| untouched::may_have_shipped(context, list);
    let untouched: Vec<_> = lists.par_iter().map(is_untouched).collect();
    let ids: Vec<_> = named.iter().flatten().map(|naming| naming.commit).collect();
    let changes = env.code.changed_files(&ids)?;

    let (mut faults, mut main) = (Vec::new(), None);
    for ((list, mut namings), is_untouched) in lists.iter().zip(named).zip(untouched) {
        namings.retain_mut(|naming| list.narrow(board, naming, &changes));
        if namings.is_empty() && !is_untouched {
            continue;
        }
        let main = match &main {
            Some(main) => main,
            None => main.insert(MainLine::new(context)?),
        };
        let found = list.faults(main, namings)?;
        if found.is_empty() && is_untouched {
            faults.extend(untouched::shipped(context, main, list)?);
        }
        faults.extend(found);
    }
    Ok(faults)
}

fn lists<'a>(board: &'a dyn AnyBoard, tasks: &'a Collection, open: &[&'a Item]) -> Vec<List<'a>> {
    let owners = board.items().filter(|item| item.folder.is_some());
    let owners: HashMap<_, _> = owners.map(|item| (item.home(), &**item)).collect();
    let mut lists = BTreeMap::new();
    for item in open {
        if let Some((owner, document)) = owners.get(&item.path.parent()).zip(item.document()) {
            let new = || List { owner, document, tasks: BTreeMap::new(), open: HashSet::new() };
            lists.entry(&item.path).or_insert_with(new).open.insert(&item.id);
        }
    }
    for item in &tasks.items {
        if let Some(list) = lists.get_mut(&item.path) {
            list.tasks
                .insert(ItemId::new(item.id.as_str().rsplit('/').next().unwrap_or_default()), item);
        }
    }
    lists.into_values().collect()
}

fn written<'a>(board: &dyn AnyBoard, commit: CommitId, message: &'a str) -> Vec<Written<'a>> {
    if board.local_ids(message).is_empty() {
        return Vec::new();
    }
    let subject = message.lines().next().unwrap_or_default();
    let claims = claims::claims(message).into_iter().map(|claim| (claim.line, claim.list, true));
    let mentions = claims::headlines(message).into_iter().map(|line| (line, line, false));
    let read = |(line, text, is_claim)| Written {
        commit,
        subject,
        line,
        ranges: board.local_ids(text),
        is_claim,
    };
    claims.chain(mentions).map(read).filter(|one| !one.ranges.is_empty()).collect()
}

pub fn paths(task: &Item) -> impl Iterator<Item = &str> {
    references::code_paths(task.source().unwrap_or_default())
}

/// The first of the files that the task names.
pub fn own_file<'f>(task: &Item, files: &'f [ChangedFile]) -> Option<&'f ChangedFile> {
    paths(task).find_map(|path| {
        files.iter().find(|file| {
            file.path
                .as_str()
                .strip_suffix(path)
                .is_some_and(|above| above.is_empty() || above.ends_with('/'))
        })
    })
}

impl<'a> List<'a> {
    fn is_open(&self, task: &Item) -> bool {
        self.open.contains(&task.id)
    }

    /// From its box to its end.
    pub fn text(&self, task: &Item) -> &'a str {
        let (Some(status), Some(part)) = (&task.status_word, &task.part) else { return "" };
        &self.document.source()[status.span.start.saturating_sub(1)..part.end]
    }

    pub fn has_file(&self, Context { board, env }: &Context<'_>, task: &Item) -> bool {
        let project = board.id.folder.parent();
        paths(task).filter_map(|path| project.resolve(path)).any(|path| env.code.exists(&path))
    }

    pub fn is_named(&self, board: &dyn AnyBoard, line: &str) -> bool {
        let Some(folder) = &self.owner.folder else { return false };
        let scope = claims::scope(line).unwrap_or_default();
        let mut numbers = scope.split(|c: char| !c.is_alphanumeric());
        let by_number = numbers.any(|word| word.trim_start_matches('0') == self.owner.id.as_str())
            || board
                .numbering(self.owner.kind)
                .is_some_and(|all| all.ids_in_message(line).contains(&self.owner.id));
        let is_shared = || {
            let group = board.collection(self.owner.kind).and_then(|all| all.group(&self.owner.id));
            group.is_some_and(|group| group.is_duplicated())
        };
        line.contains(folder.path.file_name())
            || (!scope.is_empty() && fold(scope) == fold(&folder.key))
            || (by_number && !is_shared())
    }

    /// By the messages and today's files alone.
    fn namings(&self, context: &Context<'_>, written: &[Written<'a>]) -> Vec<Naming<'a>> {
        let open = self.tasks.values().filter(|task| self.is_open(task));
        let with_file: HashSet<_> =
            open.filter(|task| self.has_file(context, task)).map(|task| &task.id).collect();
        let mut namings = Vec::new();
        for &Written { commit, subject, line, ref ranges, is_claim } in written {
            let tasks = ranges.iter().flat_map(|range| self.tasks.range(range.clone()));
            let tasks: Vec<_> = tasks.map(|(_, task)| *task).collect();
            if !tasks.iter().any(|task| self.is_open(task)) {
                continue;
            }
            let names_owner = [line, subject].iter().any(|text| self.is_named(context.board, text));
            if names_owner || tasks.iter().any(|task| with_file.contains(&task.id)) {
                namings.push(Naming { commit, line, tasks, is_claim, names_owner });
            }
        }
        namings
    }

    /// Keeps the open tasks that the commit's files bear out, and says whether any are left.
    fn narrow(&self, board: &dyn AnyBoard, naming: &mut Naming<'_>, changes: &Changes) -> bool {
        let files = changes.get(&naming.commit).map_or(&[][..], Vec::as_slice);
        let mut on_board =
            files.iter().filter(|file| file.path.is_within(&board.id.folder)).peekable();
        let is_known = naming.names_owner
            || (on_board.peek().is_some()
                && on_board.all(|file| file.path.is_within(self.owner.home())));
        if !(is_known && naming.is_claim) {
            naming.tasks.retain(|task| {
                !self.is_open(task)
                    || own_file(task, files).is_some_and(|file| is_known || file.is_new)
            });
        }
        naming.tasks.iter().any(|task| self.is_open(task))
    }

    /// The list as it was before the commit, and as each commit from that one on left it.
    pub fn versions(&self, main: &MainLine<'_>, commit: CommitNo) -> Option<Vec<Arc<Document>>> {
        let task = self.tasks.values().next()?;
        let revisions = main.log.files.revisions(task.path.as_str());
        let before = revisions.iter().rfind(|change| main.is_before(change.commit, commit))?;
        let later =
            revisions.iter().filter(|change| main.log.commits.leads_to(commit, change.commit));
        let all = [before].into_iter().chain(later);
        all.map(|change| main.history.read(change.new.as_ref()?.blob).ok()?).collect()
    }

    fn faults(&self, main: &MainLine<'_>, namings: Vec<Naming<'a>>) -> Result<Vec<Fault>, Unknown> {
        let mut by_commit = BTreeMap::<_, (_, BTreeMap<_, _>)>::new();
        for Naming { commit, line, tasks, .. } in namings {
            let Some(commit) = main.log.commits.number(commit) else { continue };
            let (_, all) = by_commit.entry(commit).or_insert((line, BTreeMap::new()));
            all.extend(tasks.into_iter().map(|task| (&task.id, task)));
        }
        let changes = main.changes(by_commit.keys().copied())?;
        let (mut faults, mut reported) = (Vec::new(), HashSet::new());
        for (commit, (line, tasks)) in by_commit {
            if !main.ships_code(commit, &changes) {
                continue;
            }
            let Some(versions) = self.versions(main, commit) else { continue };
            let has = |version: &Document, task| version.source().contains(self.text(task));
            let (mut open, done): (Vec<_>, Vec<_>) =
                tasks.into_values().partition(|task| self.is_open(task));
            // Whoever ticked some of them since, or edited one, has left the others open on purpose.
            if done.iter().any(|task| !has(&versions[0], task)) {
                continue;
            }
            open.retain(|task| {
                versions.iter().all(|version| has(version, task)) && reported.insert(&task.id)
            });
            let id = main.log.commits[commit].short_id();
            faults.extend(self.fault(&open, &id, &format!("{id}: {}", quote(line.trim()))));
        }
        Ok(faults)
    }

    pub fn fault(&self, tasks: &[&Item], aspect: &str, evidence: &str) -> Option<Fault> {
        let (first, others) = tasks.split_first()?;
        let ids =
            tasks.iter().filter_map(|task| Some(self.document.piece(task.id_span.as_ref()?).text));
        let (ids, name) = (some(ids), self.owner.home().file_name());
        let what = match others {
            [] => format!("{ids} of {name} is open, and seems"),
            _ => format!("{} of {name} ({ids}) are open, and seem", count(tasks.len(), "task")),
        };
        let message = format!("{what} to have shipped (a heuristic, from {evidence})");
        let boxes = tasks.iter().filter_map(|task| task.status_word.as_ref());
        let ticks = boxes.map(|status| Splice::replace(status.span.clone(), "x")).collect();
        let edit = Edit::splice(&first.path, self.document, ticks).map(|edit| vec![edit]);
        let fault = self.owner.folder_fault(aspect, first.status_location(), message);
        Some(
            fault
                .related(others.iter().map(|task| task.status_location()))
                .fix(Proof::Heuristic, edit),
        )
    }
}
