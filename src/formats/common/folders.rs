//! Items that are whole folders: their files and their moves.

use crate::base::path::RepoPath;
use crate::model::edit::{Edit, Withheld};
use crate::model::snapshot::{File, Opaque, Snapshot};
use crate::syntax::{Checkbox, Document};

pub type Files<'a> = Vec<(&'a RepoPath, &'a File)>;

/// Each folder directly in `parent` that has a file, with all the files below it.
pub fn subfolders<'a>(snapshot: &'a Snapshot, parent: &RepoPath) -> Vec<(RepoPath, Files<'a>)> {
    let mut folders = Vec::<(RepoPath, Files<'a>)>::new();
    for (path, file) in snapshot.below(parent) {
        let Some((name, _)) = path.below(parent).and_then(|rest| rest.split_once('/')) else {
            continue;
        };
        match folders.last_mut() {
            Some((folder, files)) if folder.file_name() == name => files.push((path, file)),
            _ => folders.extend(parent.child(name).map(|folder| (folder, vec![(path, file)]))),
        }
    }
    folders
}

/// A link, a repository or an unreadable folder that stands where an item's folder would.
pub fn blind_spot(snapshot: &Snapshot, parent: &RepoPath) -> Option<RepoPath> {
    // A second name for a folder beside it hides nothing.
    let is_alias = |path: &RepoPath| {
        snapshot.link_target(path).is_some_and(|target| target.below(parent).is_some())
    };
    let is_closed = |path: &RepoPath, file: &File| {
        matches!(file, File::Opaque(Opaque::Symlink(_) | Opaque::Repository | Opaque::Failed(_)))
            && !is_alias(path)
    };
    let is_direct = |path: &RepoPath| {
        !path.has_extension("md") && path.below(parent).is_some_and(|rest| !rest.contains('/'))
    };
    let children =
        snapshot.below(parent).filter(|(path, file)| is_closed(path, file) && is_direct(path));
    let mut all = snapshot.file(parent).map(|file| (parent, file)).into_iter().chain(children);
    all.next().map(|(path, _)| path.clone())
}

/// Moves every file of `from`. `rename` gives each its path below `to`.
///
/// In a merge, a file that `to` has already is dropped as a stale copy.
pub fn moved(
    snapshot: &Snapshot,
    from: &RepoPath,
    to: &RepoPath,
    rename: impl Fn(&str) -> String,
    is_merge: bool,
) -> Result<Vec<Edit>, Withheld> {
    let ticks = |path: &RepoPath| {
        let lines = snapshot.document(path).into_iter().flat_map(Document::prose);
        lines
            .filter_map(Checkbox::of)
            .filter(|(checkbox, _)| checkbox.is_ticked == Some(true))
            .count()
    };
    let mut edits = vec![Edit::folder_move(from, to)];
    for (path, file) in snapshot.below(from) {
        if let (File::Opaque(why), false) = (file, file.is_movable()) {
            return Err(format!(
                "{path} {why}, so it cannot move along; move it out of the folder first"
            ));
        }
        let new = to
            .child(&rename(path.below(from).unwrap_or_default()))
            .map_err(|error| error.message())?;
        if !is_merge || snapshot.file(&new).is_none() {
            edits.push(Edit::rename(snapshot, path, new)?);
        } else if ticks(path) > ticks(&new) {
            return Err(format!("{path} has more ticks than {new}; bring those over first"));
        } else {
            edits.push(Edit::drop_copy(path, &new));
        }
    }
    Ok(edits)
}
