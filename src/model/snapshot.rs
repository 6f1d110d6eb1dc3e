//! An immutable set of files, from the worktree, the index or a commit.
//!
//! Rules see only this, so one rule serves all three. Nothing here writes, and
//! nothing follows a symbolic link.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::ops::Bound;
use std::sync::{Arc, OnceLock};

use super::Readable;
use super::edit::Move;
use crate::base::path::RepoPath;
use crate::syntax::{Document, Text};

/// An index of 100,000 rows is about a third of this.
pub const MAX_FILE_BYTES: u64 = 32 << 20;
/// Bounds the records that one index can list.
const MAX_LINES: usize = 1_000_000;

#[derive(Debug, Clone)]
pub enum File {
    Text(Arc<Document>),
    /// It exists, but its content is unknown. That is never the same as empty or absent.
    Opaque(Opaque),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Opaque {
    NotNeeded,
    /// With its target.
    Symlink(Arc<str>),
    Repository,
    TooLarge,
    TooLong,
    /// With its bytes, so that it can move with its folder.
    Binary(Option<Arc<[u8]>>),
    Unmerged,
    Failed(Arc<str>),
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotNeeded => f.write_str("is not a kind of file that is examined"),
            Self::Symlink(_) => f.write_str("is a symbolic link, which is never followed"),
            Self::Repository => f.write_str("is another repository"),
            Self::TooLarge => write!(f, "is larger than {} MiB", MAX_FILE_BYTES >> 20),
            Self::TooLong => write!(f, "has more than {MAX_LINES} lines"),
            Self::Binary(_) => f.write_str("is not text"),
            Self::Unmerged => f.write_str("is unmerged in the index"),
            Self::Failed(cause) => write!(f, "cannot be read: {cause}"),
        }
    }
}

impl File {
    pub fn from_text(text: Text) -> Self {
        Self::Text(Arc::new(Document::new(text)))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        if bytes.len() > MAX_LINES && memchr::memchr_iter(b'\n', &bytes).count() > MAX_LINES {
            return Self::Opaque(Opaque::TooLong);
        }
        let kept = memchr::memchr(0, &bytes).map(|_| Arc::from(&bytes[..]));
        Text::decode(bytes).map_or(Self::Opaque(Opaque::Binary(kept)), Self::from_text)
    }

    /// As they are stored, if they are known.
    pub fn bytes(&self) -> Option<Arc<[u8]>> {
        match self {
            Self::Text(document) => document.text().encode().map(Into::into),
            Self::Opaque(Opaque::Binary(bytes)) => bytes.clone(),
            Self::Opaque(_) => None,
        }
    }

    pub fn is_movable(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Opaque(Opaque::Binary(Some(_))))
    }

    pub fn into_document(self) -> Option<Arc<Document>> {
        match self {
            Self::Text(document) => Some(document),
            Self::Opaque(_) => None,
        }
    }

    pub fn document(&self) -> Option<&Document> {
        match self {
            Self::Text(document) => Some(document),
            Self::Opaque(_) => None,
        }
    }
}

/// Which files a snapshot holds.
pub struct Scope<'a> {
    /// Files and folders; those that do not exist are passed over.
    pub roots: Vec<RepoPath>,
    pub interest: &'a (dyn Fn(&RepoPath) -> Interest + Sync),
}

/// Ordered from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    None,
    Existence,
    Content,
}

#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    files: Arc<BTreeMap<RepoPath, File>>,
    /// Only a worktree has these.
    empty_folders: Arc<BTreeSet<RepoPath>>,
    by_folded_path: Arc<OnceLock<HashMap<String, RepoPath>>>,
    /// The first path of each file that a planned fix has moved.
    origins: Arc<HashMap<RepoPath, RepoPath>>,
    /// Each copy that a planned fix has dropped, with the file that stayed.
    pub dropped: Vec<(RepoPath, RepoPath)>,
}

impl Snapshot {
    pub fn new(files: BTreeMap<RepoPath, File>, empty_folders: BTreeSet<RepoPath>) -> Self {
        Self { files: files.into(), empty_folders: empty_folders.into(), ..Self::default() }
    }

    /// A file that can be trusted, or why checks that depend on it must wait.
    pub fn trusted(&self, path: &RepoPath) -> Readable<&Arc<Document>> {
        match self.file(path) {
            None => Err(format!("there is no {path}")),
            Some(File::Opaque(why)) => Err(format!("{path} {why}")),
            Some(File::Text(document)) if document.conflict_line().is_some() => {
                Err(format!("{path} has conflict markers"))
            }
            Some(File::Text(document)) => Ok(document),
        }
    }

    pub fn file(&self, path: &RepoPath) -> Option<&File> {
        self.files.get(path)
    }

    pub fn document(&self, path: &RepoPath) -> Option<&Document> {
        self.file(path)?.document()
    }

    pub fn files(&self) -> impl Iterator<Item = (&RepoPath, &File)> {
        self.files.iter()
    }

    pub fn empty_folders(&self) -> impl Iterator<Item = &RepoPath> {
        self.empty_folders.iter()
    }

    /// Every file below `folder`, in path order.
    pub fn below<'a>(
        &'a self,
        folder: &RepoPath,
    ) -> impl Iterator<Item = (&'a RepoPath, &'a File)> + use<'a> {
        // `0` is the byte after `/`.
        let (from, to) = (format!("{folder}/"), format!("{folder}0"));
        let bounds = (Bound::Included(&*from), Bound::Excluded(&*to));
        self.files.range::<str, _>(if *folder == RepoPath::root() {
            (Bound::Unbounded, Bound::Unbounded)
        } else {
            bounds
        })
    }

    /// Whether anything, a file or a folder, has this name.
    pub fn exists(&self, path: &RepoPath) -> bool {
        self.files.contains_key(path)
            || self.below(path).next().is_some()
            || self.empty_folders.iter().any(|folder| folder.is_within(path))
    }

    /// The file of this name in the folder, or else one whose name differs only in letter case.
    /// macOS and Windows open that one under the usual name.
    pub fn named(&self, folder: &RepoPath, name: &'static str) -> RepoPath {
        let exact = folder.join(name);
        if self.files.contains_key(&exact) {
            return exact;
        }
        let mut paths = self.below(folder).map(|(path, _)| path);
        let twin = paths.find(|path| path.as_str().eq_ignore_ascii_case(exact.as_str()));
        twin.cloned().unwrap_or(exact)
    }

    /// A file or folder whose path differs from this one only in letter case.
    pub fn twin_in_case(&self, path: &RepoPath) -> Option<&RepoPath> {
        let folded = || {
            let paths =
                self.files.keys().chain(&*self.empty_folders).flat_map(RepoPath::with_ancestors);
            paths.map(|path| (path.as_str().to_lowercase(), path)).collect()
        };
        self.by_folded_path.get_or_init(folded).get(&path.as_str().to_lowercase())
    }

    /// The file or link that stands where `path` needs a folder.
    pub fn obstacle(&self, path: &RepoPath) -> Option<RepoPath> {
        path.ancestors().find(|folder| self.files.contains_key(folder))
    }

    /// A link or unreadable folder behind which more of `folder` may lie.
    pub fn blind_spot(&self, folder: &RepoPath) -> Option<RepoPath> {
        let may_be_folder = |path: &RepoPath, file: &File| {
            !path.has_extension("md")
                && matches!(
                    file,
                    File::Opaque(Opaque::Symlink(_) | Opaque::Repository | Opaque::Failed(_))
                )
        };
        let mut candidates =
            self.file(folder).map(|file| (folder, file)).into_iter().chain(self.below(folder));
        candidates.find(|(path, file)| may_be_folder(path, file)).map(|(path, _)| path.clone())
    }

    /// Where a symbolic link leads, if that is in the repository.
    pub fn link_target(&self, path: &RepoPath) -> Option<RepoPath> {
        match self.file(path)? {
            File::Opaque(Opaque::Symlink(target)) if !target.starts_with('/') => {
                path.parent().resolve(target)
            }
            _ => None,
        }
    }

    /// The path under which history knows the file.
    pub fn origin<'a>(&'a self, path: &'a RepoPath) -> &'a RepoPath {
        self.origins.get(path).unwrap_or(path)
    }

    pub fn note_moves(&mut self, moves: &[Move]) {
        let origins = moves.iter().map(|step| (step.to.clone(), self.origin(&step.from).clone()));
        let origins: Vec<_> = origins.collect();
        Arc::make_mut(&mut self.origins).extend(origins);
    }

    /// This snapshot with some files replaced, added or (for `None`) removed.
    pub fn with(&self, edits: impl IntoIterator<Item = (RepoPath, Option<File>)>) -> Self {
        let mut edited = Self { by_folded_path: Arc::default(), ..self.clone() };
        let files = Arc::make_mut(&mut edited.files);
        for (path, file) in edits {
            match file {
                Some(file) => files.insert(path, file),
                None => files.remove(&path),
            };
        }
        edited
    }
}
