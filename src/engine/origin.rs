//! Which command planned a proposal, so that `git medic apply` can finish as it would have.
//!
//! An origin that this release does not know is never an error: the series applies without it.

use serde::{Deserialize, Serialize};

use super::Request;
use crate::base::path::RepoPath;
use crate::model::renumbering::{Answer, OptIn};
use crate::rules::Side;
use crate::transaction::Proposal;

#[derive(Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Origin {
    Examine {
        level: u8,
        #[serde(flatten)]
        boards: Boards,
        /// `None` in a proposal of release 2abaa7e.
        #[serde(default)]
        choices: Option<Choices>,
    },
    Heal {
        board: RepoPath,
    },
    Curate {
        board: RepoPath,
        source: String,
    },
    Upgrade {
        board: RepoPath,
    },
    /// A series that writes the worktree alone, and the commit that it was planned on.
    Worktree {
        head: Option<String>,
    },
    Other,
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

/// The options that decide what a rule's fixes are.
#[derive(Default, Serialize, Deserialize)]
pub struct Choices {
    pub fix: Vec<String>,
    pub prefer: Option<Side>,
    pub keep: Vec<RepoPath>,
    pub answers: Vec<Answer>,
    pub merge: Option<String>,
    #[serde(default)]
    pub opt_ins: Vec<OptIn>,
}

impl Origin {
    pub fn of(proposal: &Proposal) -> Self {
        serde_json::from_str(&proposal.origin).unwrap_or(Self::Other)
    }

    pub fn examine(request: &Request<'_>) -> Self {
        let choices = Choices {
            fix: request.fix.iter().map(|rule| rule.name.to_owned()).collect(),
            prefer: request.prefer,
            keep: request.keep.clone(),
            answers: request.answers.clone(),
            merge: request.merge.clone(),
            opt_ins: request.opt_ins.clone(),
        };
        let mut named = request.boards.iter().cloned();
        let boards = Boards {
            board: named.next(),
            more_boards: named.collect(),
            start: request.start.clone(),
        };
        Self::Examine { level: request.level, boards, choices: Some(choices) }
    }

    pub fn stored(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
