//! Tells an agent what its last write did to a board: once, and only what HEAD does not have.

pub mod memory;
pub mod protocol;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::memory::MemoryFile;
use self::protocol::ToolUse;
use crate::base::digest::Digest;
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::engine::Request;
use crate::formats::FORMATS;
use crate::git::load;
use crate::model::finding::Finding;
use crate::rules::Purpose;
use crate::transaction::FORMAT;

/// A shell command may have changed the board and then failed.
pub const EVENTS: [&str; 2] = ["PostToolUse", "PostToolUseFailure"];
pub const WRITERS: [&str; 3] = ["Write", "Edit", "MultiEdit"];
pub const SHELLS: [&str; 2] = ["Bash", "PowerShell"];
/// At a conversation's first command, an older change is not taken for that command's.
const RECENT: Duration = Duration::from_secs(10 * 60);

/// Of the tools with which the plan tools' own servers write to a board.
pub fn tool_prefixes() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().filter_map(|format| format.tool_prefix)
}

/// A tool use that may have changed a board.
pub struct Event {
    pub name: String,
    /// The folder from which to look for boards.
    pub folder: PathBuf,
    /// Whether that is not where the agent's commands run.
    pub is_elsewhere: bool,
    command: String,
    /// `None` after a command, which may have written anything.
    file: Option<PathBuf>,
    session: String,
    agent: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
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
}

impl Event {
    /// Most writes are to code, and are turned away here without starting git.
    pub fn of(input: ToolUse) -> Option<Self> {
        let (tool, cwd) = (&*input.tool_name, input.cwd.or_else(|| std::env::current_dir().ok())?);
        let file = input
            .tool_input
            .file_path
            .filter(|_| WRITERS.contains(&tool))
            .map(|file| cwd.join(file));
        if !EVENTS.contains(&&*input.hook_event_name)
            || !(file.is_some()
                || SHELLS.contains(&tool)
                || tool_prefixes().any(|prefix| tool.starts_with(prefix)))
        {
            return None;
        }
        let root = |start: &Path| {
            start.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
        };
        let folder = match &file {
            Some(file) => {
                let own = root(file).filter(|root| may_be_on_board(file, root))?;
                // The file may be in another worktree, or in another project of this one.
                match project_of(file, &own) {
                    Some(project) => project.to_owned(),
                    None if root(&cwd).as_ref() == Some(&own) => cwd.clone(),
                    None => own,
                }
            }
            None => root(&cwd).map(|_| cwd.clone())?,
        };
        Some(Self {
            name: input.hook_event_name,
            is_elsewhere: folder != cwd,
            command: input.tool_input.command,
            folder,
            file,
            session: input.session_id,
            agent: input.agent_id,
        })
    }

    /// The findings that this agent is to hear now, as `word` puts them. They count as told from here on.
    pub fn news(
        &self,
        mut request: Request<'_>,
        word: impl Fn(&[Finding]) -> String,
    ) -> Result<Option<String>> {
        let (repository, root) = (request.repository, request.repository.root()?);
        request.purpose = Purpose::Hook;
        let scope = request.scope()?;
        let written = self.file.as_ref().map(|file| repository.resolve(file)).transpose()?;
        if written.as_ref().is_some_and(|file| !scope.iter().any(|folder| file.is_within(folder))) {
            return Ok(None);
        }
        let file =
            MemoryFile::open("agent", format!("{}\0{}", self.session, root.display()).as_bytes())?;
        let mut memory: Memory = file.read()?;
        memory.version = FORMAT;
        let agent = self.agent.clone().unwrap_or_default();
        if written.is_none() {
            let (stamp, is_recent) = stamp(root, scope);
            if memory.stamps.insert(agent.clone(), stamp).map_or(!is_recent, |last| last == stamp) {
                return file.write(&memory).map(|()| None);
            }
        }
        request.focus = Vec::from_iter(written.clone());
        let head = repository.head()?;
        let head_name = head.map(|head| head.to_string()).unwrap_or_default();
        if memory.head != head_name {
            (memory.head, memory.old) = (head_name, BTreeSet::new());
        }

        // Another agent's findings reach a subagent only in a file that it has written or named itself.
        let has_heard = |finding: &Finding, key: &String| {
            let is_own_file = finding.fault.sources().any(|source| {
                Some(source) == written.as_ref() || self.command.contains(source.file_name())
            });
            let is_its_concern = |(hearer, _): &(&String, _)| {
                **hearer == agent || !(is_own_file || (agent.is_empty() && written.is_some()))
            };
            memory.old.contains(key)
                || (memory.counted.contains(key) && !is_own_file)
                || memory.told.iter().filter(is_its_concern).any(|(_, told)| told.contains(key))
        };
        let mut unheard = BTreeSet::new();
        let mut news = request.uncommitted(head, |findings| {
            findings.retain(|finding| !has_heard(finding, &key(finding)));
            unheard.extend(findings.iter().map(key));
        })?;
        // No commit shows what was old in a board that git does not track.
        if let Some(written) = written.as_ref()
            && memory.told.is_empty()
        {
            let objects = repository.objects()?;
            let is_tracked = |folder: &RepoPath| {
                head.is_some_and(|head| matches!(objects.entry(head, folder.as_str()), Ok(Some(_))))
            };
            news.retain(|one| {
                one.board.as_ref().is_some_and(|board| is_tracked(&board.folder))
                    || one.fault.sources().any(|source| source == written)
            });
        }
        let brief = word(&news);
        let told = memory.told.entry(agent).or_default();
        for finding in &news {
            let is_shown = finding
                .fault
                .location
                .path
                .as_ref()
                .is_none_or(|path| brief.contains(path.as_str()));
            let key = key(finding);
            unheard.remove(&key);
            if is_shown {
                told.insert(key);
            } else {
                memory.counted.insert(key);
            }
        }
        memory.old.extend(unheard);
        // What cannot be remembered would be said after every write.
        file.write(&memory).map(|()| (!news.is_empty()).then_some(brief))
    }
}

fn is_usual_board(folder: &Path) -> bool {
    let mut usual =
        FORMATS.iter().flat_map(|format| format.usual_folders(&RepoPath::root(), &|_| None));
    usual.any(|usual| folder.file_name() == Some(usual.as_str().as_ref()))
}

/// The folder that holds the board around a file. A folder may only happen to have a board's name.
fn project_of<'a>(file: &'a Path, root: &Path) -> Option<&'a Path> {
    let folders = file.ancestors().skip(1).take_while(|folder| *folder != root);
    let named: Vec<_> = folders.filter(|folder| is_usual_board(folder)).collect();
    named.iter().find(|folder| is_marked(folder)).or(named.last())?.parent()
}

fn is_marked(folder: &Path) -> bool {
    FORMATS.iter().flat_map(|format| format.markers).any(|marker| folder.join(marker).exists())
}

fn key(finding: &Finding) -> String {
    let board = finding.owner().map_or("", |board| board.folder.as_str());
    Digest::of_parts(finding.parts().iter().map(String::as_str).chain([board])).short(16)
}

/// Whether a folder above the file has a name or a file that marks a board.
fn may_be_on_board(file: &Path, root: &Path) -> bool {
    let extension = file.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    if !matches!(extension.as_deref(), None | Some("md" | "markdown" | "yml" | "yaml" | "json")) {
        return false;
    }
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    folders.any(|folder| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let is_named = is_usual_board(folder) || name.starts_with(|c: char| c.is_ascii_digit());
        (is_named && folder != root) || is_marked(folder)
    })
}

/// A hash of the files' names, sizes and times, and whether any of them has just changed.
fn stamp(root: &Path, scope: Vec<RepoPath>) -> (u64, bool) {
    let files = load::paths(root, scope);
    let folders: BTreeSet<_> =
        files.iter().map(RepoPath::parent).filter(|folder| *folder != RepoPath::root()).collect();
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let one = |path: &RepoPath| {
        let facts = path
            .on_disk(root)
            .symlink_metadata()
            .ok()
            .and_then(|file| Some((file.len(), file.modified().ok()?)));
        let age = facts.map(|(_, time)| SystemTime::now().duration_since(time).unwrap_or_default());
        (hasher.hash_one((path.as_str(), facts)), age.is_some_and(|age| age < RECENT))
    };
    files
        .par_iter()
        .chain(&folders)
        .map(one)
        .reduce(|| (0, false), |a, b| (a.0.wrapping_add(b.0), a.1 || b.1))
}
