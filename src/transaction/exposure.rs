//! Refuses a series that would store in the clear what a filter hides, or reveal what git ignores.

use std::collections::{BTreeSet, HashSet};

use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::git::Repository;
use crate::git::attributes::is_rule_file;
use crate::model::edit::Move;
use crate::series::{Change, Content, Series};
use crate::syntax::line_changes;

/// `restored` are the files that an undo puts back in the worktree alone.
pub fn require_none(repository: &Repository, series: &Series, restored: &[RepoPath]) -> Result<()> {
    let changes = series.net_changes();
    let paths: Vec<_> = changes.iter().map(|change| &change.path).collect();
    let rule_files = changes.iter().filter(|change| is_rule_file(&change.path));
    let written: Vec<_> =
        rule_files.map(|one| (&one.path, one.after.as_deref().unwrap_or_default())).collect();
    let before = repository.treatments(&paths, &[])?;
    let after = if written.is_empty() {
        before.clone()
    } else {
        repository.treatments(&paths, &written)?
    };

    let mut moves = Move::net(series.moves());
    moves.retain(|step| {
        !restored.contains(&step.to)
            && before.contains_key(&step.from)
            && after.contains_key(&step.to)
    });
    let mut unfiltered = BTreeSet::new();
    for Move { from, to } in &moves {
        if before[from].filter().is_some_and(|name| after[to].filter() != Some(name)) {
            unfiltered.insert(to);
        }
    }
    // Lines may leave a file without a move, as into an archive.
    let mut hidden = HashSet::new();
    for change in changes.iter().filter(|change| before[&change.path].filter().is_some()) {
        hidden.extend(changed_lines(&change.before, &change.after));
    }
    let arrived: HashSet<_> = series.moves().map(|step| &step.to).collect();
    for Change { path, before: old, after: new } in changes.iter().filter(|_| !hidden.is_empty()) {
        let is_open =
            after[path].filter().is_none() && !restored.contains(path) && !arrived.contains(path);
        if is_open && changed_lines(new, old).iter().any(|line| hidden.contains(line)) {
            unfiltered.insert(path);
        }
    }
    // What git has in the clear already is no secret.
    let is_known = |path: &RepoPath| {
        let content = changes.iter().find(|change| change.path == *path)?.after.as_deref()?;
        let blob = gix::objs::compute_hash(repository.hash, gix::objs::Kind::Blob, content).ok()?;
        repository.objects().ok()?.size(blob).ok()
    };
    unfiltered.retain(|path| is_known(path).is_none());
    if !unfiltered.is_empty() {
        return Err(Error::refused(
            "these files would be stored without the filter that their content has now",
        )
        .details(unfiltered)
        .hint("give them that filter in `.gitattributes`"));
    }

    moves.retain(|step| before[&step.from].is_ignored && !after[&step.to].is_ignored);
    if moves.is_empty() {
        return Ok(());
    }
    let private = repository.git.ignored_files(&series.roots)?;
    moves.retain(|step| private.contains(&step.from));
    if moves.is_empty() {
        return Ok(());
    }
    Err(Error::refused("git would no longer ignore these files under their new names")
        .details(moves.iter().map(|step| &step.to))
        .hint("make it ignore the new paths too, or move the files out of the folder"))
}

/// The lines with a word in them that `one` has and `other` has not.
fn changed_lines(one: &Content, other: &Content) -> Vec<String> {
    let [one, other] =
        [one, other].map(|bytes| String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()));
    let lines = line_changes::between(&one, &other).removed.into_iter();
    lines.filter(|line| line.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}
