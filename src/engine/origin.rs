//! Which command planned a proposal, so that `git medic apply` can finish as it would have.
//!
//! An origin that this release does not know is never an error: the series applies without it.

use serde::{Deserialize, Serialize};

use super::{Request, Workspace};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::rules::Choices;
use crate::series::Series;
use crate::transaction::{Manifest, Proposal};

#[derive(Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Origin {
    Examine {
        level: u8,
        #[serde(flatten)]
        boards: Boards,
        /// `None` in a proposal of release 2abaa7e.
        #[serde(default)]
        choices: Option<Box<Choices>>,
    },
    /// A series that writes the worktree alone, and the commit that it was planned on.
    Worktree {
        head: Option<String>,
    },
    Other,
    /// A format's own command.
    #[serde(untagged)]
    Own(OwnOrigin),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OwnOrigin {
    pub command: String,
    pub board: RepoPath,
    /// The file that it read, if it took one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub source: String,
}

/// What `git medic apply` needs of a format's own command.
pub struct FollowUp {
    pub command: &'static str,
    /// Plans the proposal again. `None` where its patches rest only on the files that they write.
    pub replan: Option<fn(Request<'_>, &Proposal) -> Result<Series>>,
    /// What to do about a stale proposal.
    pub hint: &'static str,
    /// Writes the command's own record of the run, and returns the files. The flag allows reports.
    pub finish: fn(&Workspace<'_>, &OwnOrigin, &Manifest, bool) -> Vec<RepoPath>,
}

impl FollowUp {
    pub fn origin(&self, board: &RepoPath) -> OwnOrigin {
        OwnOrigin { command: self.command.into(), board: board.clone(), source: String::new() }
    }
}

/// What decides which boards are examined.
#[derive(Serialize, Deserialize)]
pub struct Boards {
    /// The first `--board`, which is all that release 2abaa7e had.
    board: Option<RepoPath>,
    #[serde(default)]
    more_boards: Vec<RepoPath>,
    #[serde(default)]
    start: Option<RepoPath>,
}

impl Boards {
    pub fn in_request<'a>(&self, request: Request<'a>) -> Request<'a> {
        let boards = self.board.iter().chain(&self.more_boards).cloned().collect();
        Request { boards, start: self.start.clone(), ..request }
    }
}

impl Origin {
    pub fn of(proposal: &Proposal) -> Self {
        serde_json::from_str(&proposal.origin).unwrap_or(Self::Other)
    }

    pub fn examine(request: &Request<'_>) -> Self {
        let mut named = request.boards.iter().cloned();
        let boards = Boards {
            board: named.next(),
            more_boards: named.collect(),
            start: request.start.clone(),
        };
        Self::Examine {
            level: request.level,
            boards,
            choices: Some(request.choices.clone().into()),
        }
    }

    pub fn stored(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
