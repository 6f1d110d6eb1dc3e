//! What a rule may know beyond the board. It is handed in, so that no rule does I/O.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::base::path::RepoPath;
use crate::model::Item;
use crate::model::change::Changes;
use crate::model::code::CodeTree;
use crate::model::edit::Withheld;
use crate::model::finding::RuleInfo;
use crate::model::history::{FileHistory, History};
use crate::model::renumbering::{Answer, Incoming, OptIn};
use crate::model::snapshot::Snapshot;
use crate::model::surroundings::Surroundings;
use crate::syntax::line_changes;

/// Which side wins where a finished row stands over an unfinished file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    File,
    Index,
}

/// What the findings are for. Some rules only judge a change, and some are too slow for a hook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Examination,
    /// To be compared with those of an earlier commit.
    Comparison,
    /// The same in a hook. It reads no history, and leaves out the rules that need the clock.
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
    pub changes: &'a dyn Changes,
    pub purpose: Purpose,
    /// The file that an agent has just written, if the examination is about that.
    pub written: &'a [RepoPath],
    pub choices: &'a Choices,
    /// The files to which the lines of the answers refer, if there are any.
    pub examined: Snapshot,
    pub incoming: Option<&'a Incoming>,
    /// The boards' files in each parent, if a comparison examines a merge.
    pub merged_sides: &'a (dyn Fn() -> Vec<Snapshot> + Sync),
    /// The options that were given, for the commands that a message suggests.
    pub options: String,
    pub surroundings: &'a dyn Surroundings,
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
    /// Those of the formats' own settings that are set.
    pub settings: &'a BTreeMap<&'static str, u32>,
}

/// A number that a format lets users set.
pub struct Setting {
    /// After `medic.`, in lower case.
    pub key: &'static str,
    pub default: u32,
}

/// The options that decide what the fixes are. They are stored with a proposal.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Choices {
    /// The rules whose `review` fixes are wanted.
    pub fix: Vec<String>,
    pub prefer: Option<Side>,
    /// The files that are to keep a duplicated id.
    pub keep: Vec<RepoPath>,
    pub answers: Vec<Answer>,
    /// A commit that is yet to be merged, whose ids the board is to make room for.
    pub merge: Option<String>,
    /// What `--rewrite` names.
    #[serde(default)]
    pub opt_ins: Vec<OptIn>,
    /// The fingerprints of the only findings to fix, if any were picked.
    #[serde(default)]
    pub picks: Option<Vec<String>>,
    /// The only files and folders to repair, if any are named.
    #[serde(default)]
    pub paths: Vec<RepoPath>,
    #[serde(default)]
    pub new_id: Option<NewId>,
}

/// What `--to` asks for.
#[derive(Clone, Serialize, Deserialize)]
pub struct NewId {
    /// The key of the subject whose id is duplicated.
    pub subject: String,
    /// As it was typed.
    pub id: String,
}

impl Choices {
    pub fn fixes(&self, rule: &RuleInfo) -> bool {
        self.fix.iter().any(|name| name == rule.name)
    }
}

impl Environment<'_> {
    /// The answers with the lines that they have in `snapshot`, where earlier fixes may have moved them.
    pub fn answers_in(&self, snapshot: &Snapshot) -> Vec<Answer> {
        let mut answers = self.choices.answers.clone();
        for Answer { place, .. } in &mut answers {
            if let Some((old, new)) =
                self.examined.document(&place.path).zip(snapshot.document(&place.path))
            {
                place.line = line_changes::line_after(old.source(), new.source(), place.line);
            }
        }
        answers
    }

    pub fn setting(&self, setting: &Setting) -> u32 {
        self.settings.get(setting.key).copied().unwrap_or(setting.default)
    }

    pub fn keeps(&self, item: &Item) -> bool {
        self.choices.keep.iter().any(|path| item.is_at(path))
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
        static CHOICES: std::sync::LazyLock<Choices> = std::sync::LazyLock::new(Choices::default);
        static SETTINGS: BTreeMap<&str, u32> = BTreeMap::new();
        Self {
            now: DateTime::from_timestamp(1_772_442_000, 0).unwrap_or_default(),
            history: &crate::model::history::Unread,
            file_history: None,
            code: &crate::model::code::NoCode,
            changes: &crate::model::change::NoChanges,
            purpose: Purpose::Examination,
            written: &[],
            choices: &CHOICES,
            examined: Snapshot::default(),
            incoming: None,
            merged_sides: &Vec::new,
            options: String::new(),
            surroundings: &crate::model::surroundings::Nothing,
            is_ignored: &|_| false,
            ignores_case: false,
            level: 4,
            platform: None,
            honours_blocks: false,
            honours_waivers: true,
            settings: &SETTINGS,
        }
    }
}
