//! Careful file operations. None follows a symbolic link, and none overwrites by accident.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::journal::checkpoint;
use crate::base::digest::Digest;
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;
use crate::git::Repository;
use crate::series::Content;

pub fn require_no_links(root: &Path, path: &RepoPath) -> Result<()> {
    match path.with_ancestors().find(|part| part.on_disk(root).is_symlink()) {
        Some(link) => Err(Error::refused(format!(
            "{link} is a symbolic link, and nothing is written through one"
        ))
        .hint("replace the link with what it points at")),
        None => Ok(()),
    }
}

pub fn read(path: &Path) -> Result<Content> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => Ok(Some(fs::read(path).cannot("read", path)?.into())),
        Ok(_) => Err(Error::refused(format!("{} is not a regular file", path.display()))),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error).cannot("read", path),
    }
}

/// What stands at a path, as far as a swap needs to know.
#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    Nothing,
    File(Digest),
    Other,
}

impl Found {
    pub fn at(path: &Path) -> Result<Self> {
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self::Other);
        }
        Ok(read(path)?.map_or(Self::Nothing, |bytes| Self::File(Digest::of(&bytes))))
    }

    pub fn is(&self, expected: &Option<Digest>) -> bool {
        match (self, expected) {
            (Self::Nothing, None) => true,
            (Self::File(actual), Some(expected)) => actual == expected,
            _ => false,
        }
    }
}

pub fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |folder| fs::create_dir_all(folder).cannot("create", folder))
}

/// Readers see the old content or the new, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    create_parent(path)?;
    write_through(path.parent().unwrap_or(path), path, bytes)
}

/// The same for a file of the worktree, where a kill must leave no temporary one behind.
pub fn write_in_worktree(repository: &Repository, path: &Path, bytes: &[u8]) -> Result<()> {
    let scratch = scratch_of(repository);
    create_parent(path)?;
    fs::create_dir_all(&scratch).cannot("create", &scratch)?;
    if same_filesystem(&scratch, path.parent().unwrap_or(path)) {
        write_through(&scratch, path, bytes).map(|()| super::sharing::share(repository))
    } else {
        fs::write(path, bytes).cannot("write", path)
    }
}

/// Removes what killed writers have left. A young file may be another process's, still at work.
pub fn sweep_scratch(repository: &Repository) {
    for entry in scratch_of(repository).read_dir().into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|file| file.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age.as_secs() > 60) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

fn scratch_of(repository: &Repository) -> PathBuf {
    repository.git_dir.join("medic/scratch")
}

fn write_through(scratch: &Path, path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.tempfile_in(scratch)?;
        checkpoint();
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    write().cannot("write", path)
}

/// Syncs files or folders that share a filesystem; many of them in one call where that exists.
pub fn sync(paths: &[PathBuf]) -> Result<()> {
    #[cfg(target_os = "linux")]
    if let Some(path) = paths.get(64) {
        let file = fs::File::open(path).cannot("sync", path)?;
        return rustix::fs::syncfs(file).cannot("sync", path);
    }
    for path in paths.iter().filter(|path| cfg!(unix) || path.is_file()) {
        let file = fs::File::options().read(true).write(cfg!(windows)).open(path);
        file.and_then(|file| file.sync_all()).cannot("sync", path)?;
    }
    Ok(())
}

pub fn same_filesystem(one: &Path, other: &Path) -> bool {
    #[cfg(unix)]
    let device =
        |path: &Path| path.metadata().ok().map(|m| std::os::unix::fs::MetadataExt::dev(&m));
    #[cfg(not(unix))]
    let device = |path: &Path| path.components().next().map(|drive| drive.as_os_str().to_owned());
    device(one) == device(other)
}

/// Moves files in and out of the worktree so that no content ever loses its last name.
#[derive(Clone, Copy)]
pub struct Mover {
    /// Whether to try the system's atomic exchange before plain renames.
    #[cfg_attr(not(any(target_os = "linux", target_os = "macos")), expect(dead_code))]
    pub atomic: bool,
}

#[derive(Clone, Copy)]
enum Rename {
    Exchange,
    NoReplace,
}

impl Mover {
    /// Exchanges two files. `false` means that the system cannot, and nothing moved.
    pub fn exchange(self, one: &Path, other: &Path) -> io::Result<bool> {
        self.rename(one, other, Rename::Exchange)
    }

    /// Moves `from` to `to`, which must not exist.
    pub fn put(self, from: &Path, to: &Path) -> io::Result<()> {
        if self.rename(from, to, Rename::NoReplace)? {
            return Ok(());
        }
        match fs::hard_link(from, to) {
            Ok(()) => fs::remove_file(from),
            Err(_) if to.symlink_metadata().is_ok() => Err(ErrorKind::AlreadyExists.into()),
            // A filesystem without hard links leaves only the check above.
            Err(_) => fs::rename(from, to),
        }
    }

    #[cfg(any(target_os = "linux", target_os = "macos"))]
    fn rename(self, from: &Path, to: &Path, how: Rename) -> io::Result<bool> {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;

        let flags = match how {
            Rename::Exchange => RenameFlags::EXCHANGE,
            Rename::NoReplace => RenameFlags::NOREPLACE,
        };
        match self.atomic.then(|| renameat_with(CWD, from, CWD, to, flags)) {
            Some(Ok(())) => Ok(true),
            None | Some(Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP)) => Ok(false),
            Some(Err(errno)) => Err(errno.into()),
        }
    }

    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    fn rename(self, _: &Path, _: &Path, _: Rename) -> io::Result<bool> {
        Ok(false)
    }
}
