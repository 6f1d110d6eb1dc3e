//! What a hook remembers of a conversation. It is kept in the user's state folder, never in a repository.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::digest::Digest;
use crate::base::error::{Context, Error, Result};
use crate::transaction::{parse_versioned, read_bytes};

const FORGOTTEN_AFTER: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Parallel tool calls run their hooks at once, so it is locked while it is open.
pub struct MemoryFile {
    path: PathBuf,
    _turn: std::fs::File,
}

impl MemoryFile {
    pub fn open(hook: &str, conversation: &[u8]) -> Result<Self> {
        let state = std::env::var_os("XDG_STATE_HOME")
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute());
        let state = state
            .or_else(|| Some(std::env::home_dir()?.join(".local/state")))
            .ok_or_else(|| Error::system("there is no home folder"))?;
        let path =
            state.join("git-medic").join(hook).join(Digest::of(conversation).short(32) + ".json");
        Ok(Self { _turn: lock(&path).cannot("lock", &path)?, path })
    }

    /// It is only a cache, so a damaged one counts as none.
    pub fn read<T: DeserializeOwned + Default>(&self) -> Result<T> {
        Ok(read_bytes(&self.path)?
            .and_then(|bytes| parse_versioned(&bytes, "").ok())
            .unwrap_or_default())
    }

    pub fn write(&self, memory: &impl Serialize) -> Result<()> {
        remember(&self.path, memory).cannot("write", &self.path)
    }
}

fn lock(file: &Path) -> std::io::Result<std::fs::File> {
    std::fs::create_dir_all(file.parent().unwrap_or(file))?;
    let lock = std::fs::File::create(file.with_extension("lock"))?;
    lock.lock().map(|()| lock)
}

/// Readable by its owner alone, and not synced: losing it costs one reading.
fn remember(file: &Path, memory: &impl Serialize) -> std::io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    if !file.exists() {
        let is_old = |entry: &std::fs::DirEntry| {
            entry
                .metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > FORGOTTEN_AFTER))
        };
        folder
            .read_dir()?
            .flatten()
            .filter(is_old)
            .for_each(|entry| drop(std::fs::remove_file(entry.path())));
    }
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&serde_json::to_vec(memory)?)?;
    Ok(draft.persist(file).map(drop)?)
}
