//! Compares a tree with earlier ones, a folder at a time.
//!
//! gix's own comparisons cannot leave a folder out, and git tests each file against each path that
//! it is given. A folder that was compared once is not read again.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use gix::objs::TreeRefIter;
use gix::objs::tree::{EntryKind, EntryMode, EntryRef};

use super::{ObjectId, Objects};
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;

/// Git's own limit.
const MAX_DEPTH: usize = 2048;

/// A file or a folder that a tree has otherwise than each of its bases. Its executable bit does not count.
pub(super) struct Difference {
    pub path: RepoPath,
    pub mode: EntryMode,
    pub new: Option<ObjectId>,
    /// What each base has there.
    pub old: Vec<Option<ObjectId>>,
    /// Those in a folder, once they were asked for.
    inside: Option<Vec<Difference>>,
}

/// Whether to look at a file, or into a folder.
pub(super) type Filter<'a> = &'a (dyn Fn(&Difference) -> bool + Sync);

/// Lets through what lies within `roots`, or everything if there are none.
pub(super) fn within(roots: &[RepoPath]) -> impl Fn(&Difference) -> bool + Sync {
    let is_whole = roots.is_empty() || roots.contains(&RepoPath::root());
    let above = BTreeSet::from_iter(roots.iter().flat_map(RepoPath::ancestors));
    let roots = BTreeSet::from_iter(roots.iter().map(RepoPath::as_str));
    move |one| {
        let path = one.path.as_str();
        is_whole
            || path.match_indices('/').any(|(end, _)| roots.contains(&path[..end]))
            || roots.contains(path)
            || (one.mode.is_tree() && above.contains(path))
    }
}

impl Difference {
    pub fn of_trees(top: ObjectId, bases: impl IntoIterator<Item = ObjectId>) -> Self {
        let old = bases.into_iter().map(Some).collect();
        let mode = EntryKind::Tree.into();
        Self { path: RepoPath::root(), mode, new: Some(top), old, inside: None }
    }

    /// The same tree against each base alone.
    pub fn sides(&self) -> impl Iterator<Item = Self> {
        self.new
            .into_iter()
            .flat_map(|new| self.old_ids().map(move |old| Self::of_trees(new, [old])))
    }

    /// The versions that the bases have.
    pub fn old_ids(&self) -> impl Iterator<Item = ObjectId> {
        self.old.iter().flatten().copied()
    }

    pub fn is_addition(&self) -> bool {
        self.old_ids().next().is_none()
    }

    /// Visits the files in it that `filter` lets through, in git's order.
    pub fn each_file(
        &mut self,
        objects: &Objects,
        filter: Filter<'_>,
        mut visit: impl FnMut(&Self),
    ) -> Result<()> {
        let mut pending = vec![self];
        while let Some(one) = pending.pop() {
            if !one.mode.is_tree() {
                visit(one);
                continue;
            }
            if one.inside.is_none() {
                one.inside = Some(one.compare(objects)?);
            }
            pending.extend(one.inside.iter_mut().flatten().rev().filter(|inner| filter(inner)));
        }
        Ok(())
    }

    fn compare(&self, objects: &Objects) -> Result<Vec<Self>> {
        if self.old.contains(&self.new) {
            return Ok(Vec::new());
        }
        if self.path.as_str().matches('/').count() > MAX_DEPTH {
            return Err(Error::input("the folders of a commit are nested too deeply"));
        }
        let new = Folder::read(objects, self.new)?;
        let bases = self.old.iter().map(|tree| Folder::read(objects, *tree));
        let bases = bases.collect::<Result<Vec<_>>>()?;
        let bases = bases.iter().map(Folder::entries).collect::<Result<Vec<_>>>()?;

        let mut inside = Vec::new();
        for (entry, is_there) in unlike(&new.entries()?, bases.first().map_or(&[], Vec::as_slice)) {
            let version = |base: &Vec<EntryRef<'_>>| {
                let old = base[base.binary_search(&entry).ok()?];
                let kind = |mode: EntryMode| (mode.is_commit(), mode.is_link());
                (kind(old.mode) == kind(entry.mode)).then(|| old.oid.to_owned())
            };
            let new = is_there.then(|| entry.oid.to_owned());
            let old: Vec<_> = bases.iter().map(version).collect();
            // Git itself would refuse to check out a path that is no `RepoPath`.
            if !old.contains(&new)
                && let Ok(path) = self.path.child(&String::from_utf8_lossy(entry.filename))
            {
                inside.push(Self { path, mode: entry.mode, new, old, inside: None });
            }
        }
        Ok(inside)
    }
}

impl Objects {
    /// Visits each file that the commit or tree `top` has otherwise than each of `bases`.
    pub(super) fn each_difference(
        &self,
        top: ObjectId,
        bases: &[ObjectId],
        filter: Filter<'_>,
        visit: impl FnMut(&Difference),
    ) -> Result<()> {
        let bases = bases.iter().map(|base| self.tree_of(*base)).collect::<Result<Vec<_>>>()?;
        Difference::of_trees(self.tree_of(top)?, bases).each_file(self, filter, visit)
    }
}

/// A tree as git stores it. One that is missing is empty.
struct Folder(Option<(ObjectId, Vec<u8>)>);

impl Folder {
    fn read(objects: &Objects, tree: Option<ObjectId>) -> Result<Self> {
        // Git knows the empty tree without storing it.
        let stored = tree.filter(|tree| !tree.is_empty_tree());
        stored.map(|tree| Ok((tree, objects.read(tree)?))).transpose().map(Self)
    }

    fn entries(&self) -> Result<Vec<EntryRef<'_>>> {
        let Some((tree, bytes)) = &self.0 else { return Ok(Vec::new()) };
        let entries = TreeRefIter::from_bytes(bytes, tree.kind()).entries();
        entries.context(format_args!("object {tree} is damaged"))
    }
}

/// The entries that two sorted lists do not share, each with whether `new` has its name.
fn unlike<'a>(new: &[EntryRef<'a>], old: &[EntryRef<'a>]) -> Vec<(EntryRef<'a>, bool)> {
    let (mut old, mut unlike) = (old.iter().peekable(), Vec::new());
    for entry in new {
        if old.next_if_eq(&entry).is_some() {
            continue;
        }
        while let Some(gone) = old.next_if(|other| *other < entry) {
            unlike.push((*gone, false));
        }
        if old.next_if(|other| (*other).cmp(entry) == Ordering::Equal) != Some(entry) {
            unlike.push((*entry, true));
        }
    }
    unlike.extend(old.map(|gone| (*gone, false)));
    unlike
}
