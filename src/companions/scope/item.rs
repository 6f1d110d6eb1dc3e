//! A board's item as a task: its surfaces are the paths that it names.

use std::collections::BTreeSet;

use crate::base::error::{Error, Result};
use crate::base::words::some;
use crate::engine::{Source, Workspace};
use crate::model::{AnyBoard, Item, lookup};
use crate::references;

/// The text of a task file for the item that has this id, or is this file.
pub fn task_for(workspace: &Workspace<'_>, name: &str) -> Result<String> {
    let path = workspace.repository.resolve(name.as_ref()).ok();
    let found = workspace.request(Source::Worktree)?.on_each_board(|board| {
        let mut items = lookup::items_named(board, name);
        items.extend(path.as_ref().and_then(|path| board.item_at(path)));
        items.retain(|item| board.collections.first().is_some_and(|work| work.kind == item.kind));
        Vec::from_iter(
            items
                .into_iter()
                .map(|item| (item.subject().short(), item.is_open(), contract(board, item))),
        )
    })?;
    let mut found: Vec<_> = found.into_iter().flatten().collect();
    if found.iter().any(|(_, is_open, _)| *is_open) {
        found.retain(|(_, is_open, _)| *is_open);
    }
    match &found[..] {
        [(.., Some(task))] => Ok(task.clone()),
        [(id, ..)] => Err(Error::usage(format!("{id} names no file to hold the work to")).hint(
            "name its files in it, or start from a task file with `## Allowed edit surfaces`",
        )),
        [] => Err(Error::usage(format!("`{name}` is no task file, and no item has that id"))),
        _ => Err(Error::usage(format!(
            "several items are `{name}`: {}",
            some(found.iter().map(|(id, ..)| id))
        ))),
    }
}

/// `None` if it names no path. The board is allowed too, since the work is recorded there.
fn contract(board: &dyn AnyBoard, item: &Item) -> Option<String> {
    let declared = item
        .document()
        .filter(|_| item.part.is_none())
        .map(references::declared)
        .unwrap_or_default();
    let changed = declared
        .iter()
        .filter(|one| one.key.is_some_and(|key| references::CHANGED_KEYS.contains(&key)));
    let mut named: Vec<_> = changed.map(|one| &*one.path).collect();
    if named.is_empty() {
        named.extend(references::code_paths(item.source()?));
    }
    let project = board.id.folder.parent();
    let paths: BTreeSet<_> = named.into_iter().filter_map(|path| project.resolve(path)).collect();
    let lines = paths.iter().chain([&board.id.folder]).map(|path| format!("- `{path}`\n"));
    (!paths.is_empty()).then(|| {
        format!("# {}\n\n## Allowed edit surfaces\n\n{}", item.subject(), String::from_iter(lines))
    })
}
