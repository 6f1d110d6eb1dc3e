//! Level 4: the workspace's other repositories, and the linked projects.
//!
//! It has no fixes: nothing outside this repository is written, and no message is sent.

mod contracts;
mod peers;
pub mod score;
mod workspace;

use std::sync::Arc;

use crate::base::path::RepoPath;
use crate::formats::gald3r::{Board, NAMES};
use crate::model::snapshot::{Interest, Scope};
use crate::model::surroundings::PeerState;
use crate::rules::AnyRule;
use crate::rules::Environment;

pub const RULES: &[&dyn AnyRule] = &[
    &workspace::INVALID_MANIFEST,
    &workspace::BROKEN_MEMBER,
    &workspace::PLANNED_MEMBER,
    &workspace::MEMBER_BRANCH,
    &workspace::MEMBER_UPSTREAM,
    &workspace::DIRTY_MEMBER,
    &workspace::MEMBER_WITH_BOARD,
    &workspace::MEMBER_WITHOUT_BOARD,
    &peers::PEER_NOT_READY,
    &contracts::PEER_CONSTRAINT_CONFLICT,
    &contracts::CONTRACT_MISMATCH,
    &peers::STALE_PEER_SNAPSHOT,
    &peers::LONG_BLOCKED_ON_PEER,
];

/// The repository at `path`, with as much of its board as these rules read.
fn look_up(board: &Board, env: &Environment<'_>, path: &str) -> Arc<PeerState> {
    let folder = RepoPath::root().join(NAMES[0]);
    let features = folder.join("features");
    let interest = |path: &RepoPath| {
        if path.is_within(&features) && path.has_extension("md") {
            Interest::Content
        } else {
            Interest::Existence
        }
    };
    env.surroundings.peer(
        &board.layout.project,
        path,
        &Scope { roots: vec![folder], interest: &interest },
    )
}
