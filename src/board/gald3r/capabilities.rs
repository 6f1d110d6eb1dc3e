//! Which project owns what, by this project's `capabilities.md` and its copies of its peers'.
//!
//! Never opens a peer's own repository.

use std::collections::{BTreeSet, HashMap};

use crate::board::{Board, Part};
use crate::syntax::markdown;
use crate::words::fold;

pub const THIS_PROJECT: &str = "this project";

/// The owners of each folded name.
pub fn owners(board: &Board) -> Part<HashMap<String, BTreeSet<&str>>> {
    let mut owners = HashMap::<_, BTreeSet<_>>::new();
    let files = ["linking", "workspace"]
        .into_iter()
        .flat_map(|name| board.snapshot.below(&board.layout.folder.join(name)));
    for (path, file) in files {
        let owner = match (path.parent().file_name(), path.file_name()) {
            ("peers" | "_peers", name) => name.strip_suffix("_capabilities.md"),
            (_, name) => (name == "capabilities.md").then_some(THIS_PROJECT),
        };
        let Some((owner, document)) = owner.zip(file.document()) else { continue };
        for cells in document.prose().filter_map(|line| line.cells()) {
            if let [name, status, ..] = cells[..]
                && ["planned", "inprogress", "ready"].contains(&fold(status.text).as_str())
            {
                owners.entry(fold(markdown::label(name.text))).or_default().insert(owner);
            }
        }
    }
    let has_peers = owners.values().flatten().any(|owner| *owner != THIS_PROJECT);
    if has_peers { Ok(owners) } else { Err("no peer's capabilities are on file".into()) }
}
