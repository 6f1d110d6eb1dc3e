//! The agent hook: a few lines at the start, the findings of each write, and one hold before the agent stops.

mod event;
pub mod memory;
pub mod protocol;
pub mod table;
mod turns;
mod writes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::event::{Event, server_words};
use self::memory::MemoryFile;
use crate::base::digest::Digest;
use crate::base::error::Result;
use crate::model::finding::Finding;
use crate::transaction::FORMAT;

/// Of one conversation in one worktree.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Memory {
    version: u32,
    /// Of the boards' files, at each agent's last command.
    stamps: BTreeMap<String, u64>,
    head: String,
    /// The findings that this HEAD has too.
    old: BTreeSet<String>,
    /// Those that each agent has heard. The main one has no name.
    told: BTreeMap<String, BTreeSet<String>>,
    /// Those that a brief had room only to count.
    counted: BTreeSet<String>,
    /// HEAD at the conversation's first event.
    first_head: Option<String>,
    /// The uncommitted findings at its start, if that was seen.
    inherited: Option<BTreeSet<String>>,
    /// When it last heard the status, in seconds.
    greeted: i64,
    /// The findings for which a stop was held, and how often one was.
    held: BTreeSet<String>,
    holds: u32,
    /// Whether it has ended a turn, and has used no tool that writes since.
    is_idle: bool,
    /// The told findings that are errors. One that is mended and made again is news.
    errors: BTreeSet<String>,
}

/// Who caused each finding of a worktree, so that one conversation is not held for another's.
#[derive(Default, Serialize, Deserialize)]
struct Owners {
    version: u32,
    by_finding: BTreeMap<String, Owner>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Owner {
    session: String,
    agent: String,
}

impl Owners {
    fn amend<T>(root: &Path, work: impl FnOnce(&mut BTreeMap<String, Owner>) -> T) -> Result<T> {
        let file = MemoryFile::open("agent-owners", root.as_os_str().as_encoded_bytes())?;
        let mut owners = Self { version: FORMAT, ..file.read()? };
        let result = work(&mut owners.by_finding);
        file.write(&owners).map(|()| result)
    }
}

impl Event {
    /// The file stays locked, so that two entries which fire for one event take turns, and the second has no news.
    fn recall(&self, root: &Path) -> Result<(MemoryFile, Memory)> {
        let file =
            MemoryFile::open("agent", format!("{}\0{}", self.session, root.display()).as_bytes())?;
        let memory = Memory { version: FORMAT, ..file.read()? };
        Ok((file, memory))
    }

    fn owner(&self) -> Owner {
        Owner { session: self.session.clone(), agent: self.agent.clone() }
    }
}

fn key(finding: &Finding) -> String {
    let board = finding.owner().map_or("", |board| board.folder.as_str());
    Digest::of_parts(finding.parts().iter().map(String::as_str).chain([board])).short(16)
}
