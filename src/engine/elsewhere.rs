//! What a renumbering cannot reach: other branches, other worktrees and the names of branches.

use std::collections::BTreeSet;

use super::Workspace;
use crate::base::error::Result;
use crate::base::words::{list, shell_word};
use crate::git::{ObjectId, Objects};
use crate::model::renumbering::Renumbered;
use crate::series::Series;

impl Workspace<'_> {
    /// After the series has been applied.
    pub(super) fn warn_of_old_ids(&self, series: &Series) {
        let renumbered = series.patches.iter().flat_map(|patch| &patch.renumbered);
        let moved: Vec<_> = renumbered.filter(|one| one.old_path != one.new_path).collect();
        if let Err(error) = if moved.is_empty() { Ok(()) } else { self.search_elsewhere(&moved) } {
            self.listener
                .warn(&format!("other branches could not be searched for the old ids: {error}"));
        }
    }

    fn search_elsewhere(&self, moved: &[&Renumbered]) -> Result<()> {
        let (git, objects, here) =
            (&self.repository.git, self.repository.objects()?, self.repository.root()?);
        let unmerged =
            git.refs(&["--no-merged=HEAD", "refs/heads", "refs/remotes"]).unwrap_or_default();
        let (local, worktrees) = (git.refs(&["refs/heads"])?, self.repository.worktrees()?);
        for one @ Renumbered { old_path, .. } in moved {
            let mut users = Vec::new();
            for (commit, name) in unmerged.iter().filter(|(_, name)| !name.ends_with("/HEAD")) {
                let short = name.splitn(3, '/').last().unwrap_or(name);
                users.extend(
                    objects.entry(*commit, old_path.as_str())?.map(|_| format!("branch {short}")),
                );
            }
            let others =
                worktrees.iter().filter(|root| *root != here && old_path.on_disk(root).exists());
            users.extend(others.map(|root| format!("worktree {}", root.display())));
            if !users.is_empty() {
                self.listener.warn(&format!(
                    "{} still has its old id in {}; `git medic check --merge BRANCH` finds the references that a merge would mislead",
                    one.new_subject(),
                    list(users)
                ));
            }

            for (commit, name) in &local {
                let name = name.trim_start_matches("refs/heads/");
                if let Some(renamed) = renamed_branch(&objects, (*commit, name), one) {
                    let [from, to] = [name, &renamed].map(shell_word);
                    self.listener.warn(&format!("the branch {name} has the old number; `git branch -m {from} {to}` renames it"));
                }
            }
        }
        Ok(())
    }
}

/// Some tools find a record's folder by the number that opens the name of the branch.
fn renamed_branch(
    objects: &Objects,
    (tip, branch): (ObjectId, &str),
    moved: &Renumbered,
) -> Option<String> {
    let (old, new) = (moved.old_path.file_name(), moved.new_path.file_name());
    let (number, last) = (old.split_inclusive('-').next()?, branch.rsplit('/').next()?);
    if number.len() < 4
        || !number.starts_with(|c: char| c.is_ascii_digit())
        || !last.starts_with(number)
    {
        return None;
    }
    let parent = moved.old_path.parent();
    let entries = objects.tree_entries(tip, std::slice::from_ref(&parent)).ok()?;
    let folders = entries.iter().filter_map(|entry| entry.path.below(&parent)?.split('/').next());
    let folders = folders.map(|name| if name == new { old } else { name });
    let mut holders: BTreeSet<_> = folders.filter(|name| name.starts_with(number)).collect();
    if holders.len() != 1 {
        holders.insert(old);
        holders.retain(|name| last.starts_with(name));
    }
    let renamed = last.replacen(number, new.split_inclusive('-').next()?, 1);
    (holders.last() == Some(&old))
        .then(|| format!("{}{renamed}", &branch[..branch.len() - last.len()]))
}
