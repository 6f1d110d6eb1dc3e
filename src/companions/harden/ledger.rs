//! This clone's declines, in GAIA's own file. A ledger that cannot be read is never taken for
//! empty.

use std::path::Path;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Class;
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;
use crate::git::{Repository, exclude, load};
use crate::transaction::{parse_versioned, serialise, write_in_worktree};

const PATH: &str = ".gaia/local/harden/declines.json";

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    version: u32,
    declines: Vec<Decline>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
pub struct Decline {
    finding_class: Class,
    pub declined_at: DateTime<Utc>,
    pub declined_at_pr_count: usize,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Ledger {
    pub fn read(repository: &Repository) -> Result<Self> {
        let file = repository.root()?.join(PATH);
        if file.symlink_metadata().is_err() {
            return Ok(Self { version: 1, declines: Vec::new(), others: Map::new() });
        }
        let ledger = load::read_document(&file)
            .and_then(|text| parse_versioned(text.source().as_bytes(), PATH));
        ledger.map_err(|error| error.hint("mend it, or delete it to forget every decline"))
    }

    pub fn of(&self, class: &Class) -> Option<&Decline> {
        self.declines.iter().rfind(|decline| decline.finding_class == *class)
    }

    /// The caller holds the lock.
    pub fn decline(
        repository: &Repository,
        class: &Class,
        pull_requests: usize,
        now: DateTime<Utc>,
    ) -> Result<RepoPath> {
        let (root, path) = (repository.root()?, RepoPath::root().join(PATH));
        let link = own_link(repository, &path)?;
        if !repository.git.index_entries(std::slice::from_ref(&path))?.is_empty() {
            return Err(Error::refused(format!(
                "{PATH} is tracked, so a decline would bind the whole team"
            ))
            .hint(format!("`git rm --cached {PATH}` makes it yours alone")));
        }
        let mut ledger = Self::read(repository)?;
        ledger.declines.retain(|decline| decline.finding_class != *class);
        ledger.declines.push(Decline {
            finding_class: class.clone(),
            declined_at: now,
            declined_at_pr_count: pull_requests,
            others: Map::new(),
        });
        // Git sees the link, and nothing beyond it.
        let seen = link.as_ref().unwrap_or(&path);
        if repository.git.ignored(&[seen])?.is_empty() {
            exclude(repository, root, seen.as_str())?;
        }
        let file = path.on_disk(root);
        let target = if file.is_symlink() {
            dunce::canonicalize(&file).cannot("follow", &file)?
        } else {
            file
        };
        write_in_worktree(repository, &target, &serialise(&ledger)?).map(|()| path)
    }
}

/// The link by which a worktree shares its ledger. Only the user can have made an untracked one.
fn own_link(repository: &Repository, path: &RepoPath) -> Result<Option<RepoPath>> {
    let root = repository.root()?;
    let mut links: Vec<_> =
        path.with_ancestors().filter(|part| part.on_disk(root).is_symlink()).collect();
    links.sort();
    let Some(first) = links.first() else { return Ok(None) };
    for link in &links {
        require_untracked(&link.on_disk(root))?;
    }
    Ok(Some(first.clone()))
}

/// Follows a link step by step, since it may lead to one that this or another worktree tracks.
fn require_untracked(link: &Path) -> Result<()> {
    // It also refuses a circle, which the walk would not leave.
    dunce::canonicalize(link).cannot("follow", link)?;
    let (Some(folder), Some(name)) = (link.parent(), link.file_name()) else { return Ok(()) };
    if let Ok(owner) = Repository::at(folder) {
        let folder = dunce::canonicalize(folder).cannot("follow", folder)?;
        let inside = folder.strip_prefix(owner.root()?).unwrap_or(&folder).join(name);
        if !owner.git.call(&["ls-files", "--"]).args([inside]).text()?.is_empty() {
            return Err(Error::refused(format!(
                "{} is a symbolic link that git tracks, and nothing is written through one",
                link.display()
            ))
            .hint("remove it from the index, or replace it with what it points at"));
        }
    }
    let target = folder.join(link.read_link().cannot("follow", link)?);
    target.ancestors().filter(|part| part.is_symlink()).try_for_each(require_untracked)
}
