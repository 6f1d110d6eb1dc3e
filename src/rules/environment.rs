//! What a rule may know beyond the board. It is handed in, so that no rule does I/O.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::base::path::RepoPath;
use crate::model::Item;
use crate::model::code::CodeTree;
use crate::model::edit::Withheld;
use crate::model::history::{FileHistory, History};
use crate::model::peers::Peers;
use crate::model::renumbering::{Answer, Incoming, OptIn};
use crate::model::snapshot::{File, Snapshot};
use crate::syntax::line_changes;

/// Which side wins where a finished row stands over an unfinished file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    File,
    Index,
}

/// What the findings are for, since some only say what a change did, and some are slow to find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Examination,
    /// To be compared with those of an earlier commit.
    Comparison,
    /// The same in a hook, which traces paths only in the written file.
    Hook,
    /// That earlier commit. What is found there is only ever taken away, so too much does no harm.
    Baseline,
}

pub struct Environment<'a> {
    pub now: DateTime<Utc>,
    pub history: &'a dyn History,
    /// `None` where no fix will be planned, as in a hook.
    pub file_history: Option<&'a dyn FileHistory>,
    pub code: &'a dyn CodeTree,
    pub purpose: Purpose,
    /// The file that an agent has just written, if the examination is about that.
    pub written: &'a [RepoPath],
    /// The rules whose `review` fixes are wanted.
    pub reviewed: Vec<&'static str>,
    /// The files that are to keep a duplicated id.
    pub keep: &'a [RepoPath],
    /// Their lines are those of `examined`.
    pub answers: &'a [Answer],
    /// The files before any fix, if there are answers.
    pub examined: Snapshot,
    pub incoming: Option<&'a Incoming>,
    /// The boards' files in each parent, if a comparison examines a merge.
    pub merged_sides: &'a (dyn Fn() -> Vec<Snapshot> + Sync),
    /// What `--rewrite` names.
    pub opt_ins: &'a [OptIn],
    /// The options that were given, for the commands that a message suggests.
    pub options: String,
    pub peers: &'a dyn Peers,
    /// Whether git ignores a file of the worktree, or is told to overlook its changes.
    pub is_ignored: &'a (dyn Fn(&RepoPath) -> bool + Sync),
    /// Whether the file system takes two names that differ in letter case for one.
    pub ignores_case: bool,
    pub level: u8,
    /// The agent platform in use, if the user has named one.
    pub platform: Option<&'a str>,
    /// Whether a board can block the levels above 1.
    pub honours_blocks: bool,
    pub honours_waivers: bool,
    pub prefer: Option<Side>,
    pub crawl_max_age_days: u32,
    pub peer_max_age_days: u32,
    /// The name of the repository's folder, when the worktree is examined.
    pub folder_name: Option<&'a str>,
    /// `~/.cursor/mcp.json`, likewise.
    pub home_mcp_config: Option<File>,
}

impl Environment<'_> {
    /// The answers with the lines that they have in `snapshot`, where earlier fixes may have moved them.
    pub fn answers_in(&self, snapshot: &Snapshot) -> Vec<Answer> {
        let mut answers = self.answers.to_vec();
        for Answer { place, .. } in &mut answers {
            if let Some((old, new)) =
                self.examined.document(&place.path).zip(snapshot.document(&place.path))
            {
                place.line = line_changes::line_after(old.source(), new.source(), place.line);
            }
        }
        answers
    }

    pub fn keeps(&self, item: &Item) -> bool {
        self.keep.iter().any(|path| item.is_at(path))
    }

    /// For a fix that belongs to a higher level than its finding.
    pub fn require_level(&self, level: u8) -> Result<(), Withheld> {
        if self.level >= level {
            Ok(())
        } else {
            Err(format!("a stub is made only with `--level {level}`"))
        }
    }
}

#[cfg(any(test, fuzzing))]
impl Environment<'static> {
    /// Nothing around the board, and no history.
    pub fn bare() -> Self {
        Self {
            now: DateTime::from_timestamp(1_772_442_000, 0).unwrap_or_default(),
            history: &crate::model::history::Unread,
            file_history: None,
            code: &crate::model::code::NoCode,
            purpose: Purpose::Examination,
            written: &[],
            reviewed: Vec::new(),
            keep: &[],
            answers: &[],
            examined: Snapshot::default(),
            incoming: None,
            merged_sides: &Vec::new,
            opt_ins: &[],
            options: String::new(),
            peers: &crate::model::peers::NoPeers,
            is_ignored: &|_| false,
            ignores_case: false,
            level: 4,
            platform: None,
            honours_blocks: false,
            honours_waivers: true,
            prefer: None,
            crawl_max_age_days: 7,
            peer_max_age_days: 7,
            folder_name: None,
            home_mcp_config: None,
        }
    }
}
