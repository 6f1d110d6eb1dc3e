//! The ids that nothing has: on any branch, in any worktree, or in history.

use std::collections::{BTreeSet, HashSet};

use super::fresh::taken_elsewhere;
use crate::model::history::{FileHistory, NamesElsewhere, Unknown};
use crate::model::{AnyBoard, ItemId, Kind};

/// Each with its spelling, in order. They come after all of `reserved` and of the `unfetched` files too.
pub fn unused<'a>(
    board: &'a dyn AnyBoard,
    kind: Kind,
    history: &dyn FileHistory,
    reserved: Vec<ItemId>,
    unfetched: &NamesElsewhere,
) -> Result<Box<dyn Iterator<Item = (ItemId, String)> + 'a>, Unknown> {
    let (folder, elsewhere) = (&board.id.folder, history.names_elsewhere()?);
    let id_history = history.log().ok().into_iter().flat_map(|log| log.files.changes());
    let id_history = id_history.filter_map(|change| Some(&*change.new.as_ref()?.path));
    let is_inside =
        |path: &&str| path.strip_prefix(folder.as_str()).is_some_and(|rest| rest.starts_with('/'));
    let paths = elsewhere
        .renumbered
        .iter()
        .chain(&unfetched.files)
        .map(|path| path.as_str())
        .chain(id_history)
        .filter(is_inside);
    match board.numbering(kind) {
        Some(numbering) => {
            let collection = numbering.collection();
            let mut taken = taken_elsewhere((board, collection, numbering), history)?;
            taken.extend(
                collection.groups().map(|group| group.id).chain(collection.archived_ids()).cloned(),
            );
            taken.extend(
                collection.index.iter().flat_map(|index| &index.mentioned).cloned().chain(reserved),
            );
            taken.extend(paths.filter_map(|path| Some(numbering.name_parts(path)?.id)));
            taken.extend(
                unfetched.branches.iter().filter_map(|name| numbering.in_branch_name(name)),
            );
            // A new item would capture what dangles.
            let references =
                board.items().flat_map(|item| item.depends_on.iter().chain(&item.parent));
            let cited: HashSet<_> =
                references.filter(|to| to.kind == collection.kind).map(|to| &to.id).collect();
            let first = numbering.with_number(1);
            let free = numbering.following(&first, &taken).filter(move |id| !cited.contains(id));
            Ok(Box::new(free.map(|id| (id.clone(), numbering.spelled(&id)))))
        }
        None => {
            let (_, prefix) = *board
                .other_series
                .iter()
                .find(|(other, _)| *other == kind)
                .ok_or("its ids are not numbers")?;
            let here = board.snapshot.below(folder).map(|(path, _)| path).chain(&elsewhere.files);
            let names = here
                .map(|path| path.as_str())
                .filter(is_inside)
                .chain(paths)
                .filter_map(|path| path.rsplit('/').next());
            let reserved = [reserved, history.reserved(folder, kind)?].concat();
            let declared =
                board.collection(kind).into_iter().flat_map(|all| &all.items).map(|item| &item.id);
            let digits = |name: &str| {
                let rest = name.to_lowercase().strip_prefix(prefix)?.strip_prefix('-')?.to_owned();
                let digits = &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()];
                Some((
                    digits.parse::<u64>().ok()?,
                    if digits.starts_with('0') { digits.len() } else { 0 },
                ))
            };
            let taken: BTreeSet<_> = names
                .chain(declared.chain(&reserved).map(ItemId::as_str))
                .filter_map(digits)
                .collect();
            let (highest, width) = taken.last().copied().unwrap_or_default();
            let spell = move |number| {
                (ItemId::new(&format!("{prefix}-{number}")), format!("{prefix}-{number:0>width$}"))
            };
            Ok(Box::new((highest..=u64::MAX).skip(1).map(spell)))
        }
    }
}
