//! Reads objects with gix, and gathers new ones into one pack for git to store.
//!
//! gix never writes to disk here: it would not sync what it wrote.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use gix::objs::tree::{Editor, EntryKind};
use gix::objs::{Exists, Find, FindHeader, Kind, Tree, WriteTo};
use gix::odb::pack::cache::lru::MemoryCappedHashmap;
use gix::odb::pack::data::entry::Header;

use super::command::FILL_CLONE;
use super::{Git, ObjectId};
use crate::base::error::{Context, Error, Result};

const DELTA_CACHE_BYTES: usize = 8 << 20;
/// Below this many objects git, too, prefers loose files to a pack.
pub const UNPACK_LIMIT: usize = 100;

#[derive(Clone)]
pub struct Objects {
    database: gix::odb::HandleArc,
    /// Where to look next. gix does not read git's variables for these.
    fallbacks: Vec<gix::odb::HandleArc>,
    hash: gix::hash::Kind,
}

impl Objects {
    pub fn open(directory: &Path, fallbacks: &[PathBuf], hash: gix::hash::Kind) -> Result<Self> {
        let open = |directory: &Path| {
            let database = gix::odb::at(directory, hash)
                .and_then(gix::odb::Handle::into_arc)
                .cannot("open", directory)?;
            Ok(database.with_pack_cache(|| Box::new(MemoryCappedHashmap::new(DELTA_CACHE_BYTES))))
        };
        let mut database = open(directory)?;
        if !fallbacks.is_empty() {
            // A quarantine holds few of the objects, and each miss would list its packs again.
            database.refresh_never();
        }
        Ok(Self {
            database,
            fallbacks: fallbacks.iter().map(|directory| open(directory)).collect::<Result<_>>()?,
            hash,
        })
    }

    fn find<T>(
        &self,
        id: ObjectId,
        mut look: impl FnMut(&gix::odb::HandleArc) -> gix::Result<Option<T>>,
    ) -> Result<T> {
        let found = [&self.database]
            .into_iter()
            .chain(&self.fallbacks)
            .find_map(|database| look(database).transpose());
        found
            .ok_or_else(|| Error::system(format!("object {id} is missing")).hint(FILL_CLONE))?
            .context(format_args!("object {id} is damaged"))
    }

    pub fn size(&self, id: ObjectId) -> Result<u64> {
        self.find(id, |database| database.try_header(&id)).map(|header| header.size)
    }

    pub fn is_commit(&self, id: ObjectId) -> bool {
        let header = || self.find(id, |database| database.try_header(&id));
        id.kind() == self.hash && header().is_ok_and(|header| header.kind == Kind::Commit)
    }

    /// A commit's tree, or the tree itself.
    pub(super) fn tree_of(&self, id: ObjectId) -> Result<ObjectId> {
        if id.is_empty_tree()
            || self.find(id, |database| database.try_header(&id))?.kind == Kind::Tree
        {
            return Ok(id);
        }
        gix::objs::CommitRefIter::from_bytes(&self.read(id)?, self.hash)
            .tree_id()
            .context(format_args!("{id} is not a commit"))
    }

    pub(super) fn parents(&self, commit: ObjectId) -> Result<Vec<ObjectId>> {
        Ok(gix::objs::CommitRefIter::from_bytes(&self.read(commit)?, self.hash)
            .parent_ids()
            .collect())
    }

    /// As it is stored, in whatever encoding.
    pub fn message(&self, commit: ObjectId) -> Result<Vec<u8>> {
        let bytes = self.read(commit)?;
        let message = gix::objs::CommitRefIter::from_bytes(&bytes, self.hash).message();
        Ok(message.context(format_args!("{commit} is not a commit"))?.to_vec())
    }

    pub(super) fn first_parent(&self, commit: ObjectId) -> Option<ObjectId> {
        self.parents(commit).ok()?.first().copied()
    }

    /// The blob or tree at `path` in a commit.
    pub fn entry(&self, commit: ObjectId, path: &str) -> Result<Option<ObjectId>> {
        let mut id = self.tree_of(commit)?;
        let mut names = path.split('/').peekable();
        while let Some(name) = names.next() {
            let tree = self.read(id)?;
            let mut entries =
                gix::objs::TreeRefIter::from_bytes(&tree, self.hash).map_while(Result::ok);
            match entries.find(|entry| entry.filename == name) {
                Some(entry) if entry.mode.is_tree() || names.peek().is_none() => {
                    id = entry.oid.to_owned()
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(id))
    }

    pub fn read(&self, id: ObjectId) -> Result<Vec<u8>> {
        let mut buffer = Vec::new();
        self.find(id, |database| {
            Ok(database.try_find(&id, &mut buffer)?.map(|object| object.data.to_vec()))
        })
    }
}

/// New objects, held in memory until [`Pack::store`].
pub struct Pack {
    objects: Objects,
    seen: HashSet<ObjectId>,
    entries: Vec<u8>,
}

impl Pack {
    pub fn new(mut objects: Objects) -> Self {
        // Most lookups miss here, and each miss would list the pack folder again.
        objects.database.refresh_never();
        Self { objects, seen: HashSet::new(), entries: Vec::new() }
    }

    pub fn blob(&mut self, bytes: &[u8]) -> Result<ObjectId> {
        self.add(Kind::Blob, Header::Blob, bytes)
    }

    /// A commit by no person, whose tree holds exactly `files`.
    pub fn commit(
        &mut self,
        files: &[(String, ObjectId)],
        parent: Option<ObjectId>,
        seconds: i64,
        subject: &str,
    ) -> Result<ObjectId> {
        let objects = self.objects.clone();
        let mut editor = Editor::new(Tree::empty(), &objects.database, objects.hash);
        for (path, id) in files {
            editor.upsert(path.split('/'), EntryKind::Blob, *id).context("cannot build a tree")?;
        }
        let tree = editor.write(|tree| {
            let mut bytes = Vec::new();
            tree.write_to(&mut bytes).context("cannot build a tree")?;
            self.add(Kind::Tree, Header::Tree, &bytes)
        })?;
        let parent = parent.map(|id| format!("parent {id}\n")).unwrap_or_default();
        let who = format!("git medic <> {} +0000", seconds.max(0));
        let commit = format!("tree {tree}\n{parent}author {who}\ncommitter {who}\n\n{subject}\n");
        self.add(Kind::Commit, Header::Commit, commit.as_bytes())
    }

    fn add(&mut self, kind: Kind, header: Header, bytes: &[u8]) -> Result<ObjectId> {
        let id = gix::objs::compute_hash(self.objects.hash, kind, bytes).context("cannot hash")?;
        if self.objects.database.exists(&id) || !self.seen.insert(id) {
            return Ok(id);
        }
        let mut append = || {
            header.write_to(bytes.len() as u64, &mut self.entries)?;
            let level = gix::zlib::Compression::BEST_SPEED;
            let mut deflate = gix::zlib::stream::deflate::Write::new(&mut self.entries, level);
            deflate.write_all(bytes)?;
            deflate.flush()
        };
        append().context("cannot compress an object")?;
        Ok(id)
    }

    pub fn store(self, git: &Git) -> Result<()> {
        let count = u32::try_from(self.seen.len()).context("too many objects")?;
        let mut pack =
            [b"PACK", &2u32.to_be_bytes()[..], &count.to_be_bytes(), &self.entries].concat();
        let mut hasher = gix::hash::hasher(self.objects.hash);
        hasher.update(&pack);
        pack.extend(hasher.try_finalize().context("cannot hash")?.as_bytes());
        let command: &[&str] = match self.seen.len() {
            ..UNPACK_LIMIT => &["unpack-objects", "-q"],
            _ => &["index-pack", "--stdin"],
        };
        git.durable().call(command).input(pack).run()
    }
}
