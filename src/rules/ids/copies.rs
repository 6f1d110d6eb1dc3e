//! Tells two copies of one record from two records with one id, and drops the stale copy.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::origin::IdHistory;
use crate::base::words::{count, fold, list};
use crate::model::edit::{Action, Edit, Withheld};
use crate::model::file_log::FileChange;
use crate::model::finding::Fault;
use crate::model::history::Log;
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Collection, IdGroup, Item, ItemChange, Status};
use crate::rules::Context;
use crate::syntax::{Document, Line, line_changes};

const MAX_LINES_SHOWN: usize = 30;
/// A title that more records share says nothing.
const MAX_NAMESAKES: usize = 20;

fn words(item: &Item) -> HashSet<&str> {
    let is_own = |line: &Line<'_>| {
        item.part.as_ref().is_none_or(|part| line.start < part.end && part.start < line.next)
    };
    let lines = item.document().into_iter().flat_map(Document::prose).filter(is_own);
    let lines = lines.filter(|line| !line.text.starts_with(['#', '<']));
    lines.flat_map(|line| line.text.split_whitespace()).collect()
}

/// Whether half the words of the shorter body are in the longer, which may have gained notes.
fn is_alike(one: &Item, other: &Item) -> bool {
    let [one, other] = [one, other].map(words);
    one.intersection(&other).count() * 2 >= one.len().min(other.len())
}

fn title(item: &Item) -> Option<String> {
    let key = item.folder.as_ref().map(|folder| &*folder.key);
    key.or(item.title.as_deref()).map(fold).filter(|title| !title.is_empty())
}

fn is_finished(item: &Item) -> bool {
    item.status().is_some_and(Status::is_finished)
}

/// Why two holders of one id are copies of one item, if they are.
pub fn kinship<'a>(
    one: &'a Item,
    other: &'a Item,
    id_history: Option<&IdHistory<'a>>,
) -> Option<&'static str> {
    let share_a_name = |id_history: &IdHistory<'a>| {
        !id_history.origin(&one.path).names.is_disjoint(&id_history.origin(&other.path).names)
    };
    let has_one_title = title(one).is_some() && title(one) == title(other);
    if one.folder.is_some() {
        has_one_title.then_some("with the same name")
    } else if one.source().is_some() && one.source() == other.source() {
        Some("with the same text")
    } else if id_history.is_some_and(share_a_name)
        && is_alike(one, other)
        && words(one).is_empty() == words(other).is_empty()
    {
        Some("descended from one file")
    } else if has_one_title && (is_alike(one, other) || is_finished(one) != is_finished(other)) {
        Some("with the same title")
    } else {
        (one.path.file_name() == other.path.file_name()).then_some("with the same name")
    }
}

/// The items of a board by their titles, to find a record again under another id.
pub struct Titles<'a>(HashMap<String, Vec<(&'a Item, bool)>>);

impl<'a> Titles<'a> {
    pub fn of(collections: impl Iterator<Item = &'a Collection>) -> Self {
        let mut titles = HashMap::<_, Vec<_>>::new();
        for group in collections.flat_map(Collection::groups) {
            for item in group.items().filter(|item| item.part.is_none()) {
                if let Some(title) = title(item) {
                    titles.entry(title).or_default().push((item, group.is_duplicated()));
                }
            }
        }
        Self(titles)
    }

    /// The record with another id, of which `stale` is a copy or a stray part.
    ///
    /// Two branches may each add a "Write tests", so without history that one must have every word.
    pub fn twin(
        &self,
        board: &dyn AnyBoard,
        stale: &'a Item,
        id_history: Option<&IdHistory<'a>>,
    ) -> Option<&'a Item> {
        let was_renamed = |twin: &'a Item| {
            id_history.is_some_and(|id_history| {
                let names = id_history
                    .log
                    .files
                    .names(id_history.committed_path(&twin.path).as_str(), |_| true);
                names.iter().any(|path| twin.name_in(path) == stale.home().file_name())
            })
        };
        let is_part = |twin: &Item| {
            let edits = stale
                .folder
                .as_ref()
                .and_then(|_| board.edit(stale, ItemChange::MergeInto(twin)).ok());
            edits.is_some_and(|edits| {
                edits.iter().all(|edit| !matches!(edit.action, Action::DropFor(_)))
            })
        };
        // Its id has changed since, and boxes may have been ticked.
        let number = stale.id.as_str().trim_start_matches(|c: char| !c.is_ascii_digit());
        let has_own_id = |word: &str| {
            word.split(|c: char| !c.is_ascii_digit() && c != '.')
                .any(|part| part.trim_matches('.').trim_start_matches('0') == number)
        };
        let mut own = words(stale);
        own.retain(|word| {
            word.contains(char::is_alphanumeric) && !word.contains('[') && !has_own_id(word)
        });
        let is_twin = |twin: &&'a Item| {
            // Work that was finished once may be asked for again.
            let may_recur = twin.id < stale.id && is_finished(twin) && stale.is_open();
            (!may_recur && !own.is_empty() && own.is_subset(&words(twin)))
                || is_part(twin)
                || (was_renamed(twin) && (stale.folder.is_some() || is_alike(stale, twin)))
        };
        // Of two that both have rivals, only one may give way.
        let namesakes = self.0.get(&title(stale)?)?.iter();
        let others = namesakes
            .filter(|(twin, has_rival)| twin.id > stale.id || (twin.id < stale.id && !has_rival));
        others.map(|(twin, _)| *twin).take(MAX_NAMESAKES).find(is_twin)
    }
}

/// The fault with a fix that keeps one of the copies, or `None` if no two holders are copies.
pub fn drop_stale<'a>(
    &Context { board, env }: &Context<'_>,
    collection: &Collection,
    holders: &[&'a Item],
    id_history: Option<&IdHistory<'a>>,
    fault: &Fault,
) -> Option<Fault> {
    let mut pairs = holders
        .iter()
        .enumerate()
        .flat_map(|(n, one)| holders[n + 1..].iter().map(move |other| (*one, *other)));
    let (first, why) =
        pairs.find_map(|(one, other)| Some((one, kinship(one, other, id_history)?)))?;
    let mut copies = holders.to_vec();
    copies.retain(|other| other.path == first.path || kinship(first, other, id_history).is_some());

    let all = copies.clone();
    copies.sort_by_cached_key(|item| {
        let source = |item: &'a Item| item.source().unwrap_or_default();
        let has_all = all
            .iter()
            .all(|other| line_changes::between(source(item), source(other)).added.is_empty());
        let mut listings = collection.group(&item.id).into_iter().flat_map(IdGroup::listings);
        let is_linked = listings.any(|listing| listing.link.as_ref() == Some(&item.path));
        let is_home = item
            .term
            .iter()
            .flat_map(|term| &term.folders)
            .any(|folder| folder == item.path.parent().file_name());
        let files = board.snapshot.below(item.home()).count();
        let changed = id_history.and_then(|id_history| {
            Some(id_history.log.files.revisions(item.path.as_str()).last()?.commit)
        });
        Reverse((
            env.keeps(item),
            item.may_share_id().is_some(),
            is_finished(item),
            item.different_ids.is_none(),
            files,
            has_all,
            is_linked,
            is_home,
            changed.filter(|_| !has_all),
        ))
    });
    let (original, stale) = copies.split_first()?;
    let name = |item: &&Item| {
        item.home().below(&collection.folder).unwrap_or(item.home().as_str()).to_owned()
    };
    let mut fault = fault.clone();
    let which = if all.len() == holders.len() { "they".into() } else { list(all.iter().map(name)) };
    fault.message += &format!("; {which} are copies of one {}, {why}", collection.kind.name());
    let reopening = stale
        .iter()
        .filter(|copy| copy.is_open() && is_finished(original))
        .find_map(|copy| reopening(id_history?, original, copy));
    if let Some(commit) = reopening
        && !env.keeps(original)
    {
        return Some(fault.withheld(format!(
            "the open copy was made after the finished one ({commit}); `--keep PATH` chooses"
        )));
    }
    fault.advice.push(format!("{} stays.", original.home()));
    if !env.keeps(original) {
        fault.advice.push("`--fix duplicate-id --keep PATH` lets another copy stay.".into());
    }
    let edits = stale.iter().map(|copy| board.edit(copy, ItemChange::MergeInto(original)));
    Some(offer(
        board,
        fault,
        Proof::Copy,
        edits.collect::<Result<Vec<_>, _>>().map(|edits| edits.concat()),
    ))
}

/// The commit that added the open copy, if its author had the finished one as that is now.
fn reopening(id_history: &IdHistory<'_>, finished: &Item, open: &Item) -> Option<String> {
    let Log { commits, files, .. } = id_history.log;
    let last = |item: &Item, is_wanted: &dyn Fn(&FileChange) -> bool| {
        let is_own = |change: &FileChange| {
            change.new.as_ref().is_some_and(|new| *new.path == *item.path.as_str())
        };
        Some(
            files
                .revisions(item.path.as_str())
                .into_iter()
                .rfind(|change| is_own(change) && is_wanted(change))?
                .commit,
        )
    };
    let (done, added) = (last(finished, &|_| true)?, last(open, &|change| change.old.is_none())?);
    (done != added && commits.leads_to(done, added)).then(|| commits[added].short_id())
}

/// Gives the fault its fix, and shows what the files that this drops alone hold.
pub fn offer(
    board: &dyn AnyBoard,
    mut fault: Fault,
    proof: Proof,
    edits: Result<Vec<Edit>, Withheld>,
) -> Fault {
    let source = |path| board.snapshot.document(path).map_or("", Document::source);
    for Edit { path, action, .. } in edits.iter().flatten() {
        let Action::DropFor(original) = action else { continue };
        if let Some(item) =
            board.item_at(path).filter(|item| item.folder.is_none() && is_finished(item))
            && proof != Proof::Copy
            && board.item_at(original).is_some_and(Item::is_open)
        {
            return fault.withheld(format!(
                "{} is finished and {original} is not; finish that first",
                item.path.file_name()
            ));
        }
        let lines = line_changes::between(source(original), source(path)).added;
        fault.advice.push(format!(
            "{path} goes. It alone has {}{}",
            count(lines.len(), "line"),
            if lines.is_empty() { "." } else { ":" }
        ));
        fault.advice.extend(
            lines
                .iter()
                .take(MAX_LINES_SHOWN)
                .map(|line| format!("  {}", &line[..line.floor_char_boundary(200)])),
        );
    }
    fault.fix(proof, edits)
}
