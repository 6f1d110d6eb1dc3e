//! Which of level 4's two systems are active, and the health of each.

use serde::Serialize;

use super::{contracts, peers, workspace};
use crate::base::words::count;
use crate::formats::gald3r::project::manifest;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::formats::{Score, Section};
use crate::model::surroundings::{PeerState, Upstream};
use crate::rules::AnyRule;
use crate::rules::health::{Penalty, grade};

const WORKSPACE: [(&Rule, usize); 6] = [
    (&workspace::BROKEN_MEMBER, 25),
    (&workspace::INVALID_MANIFEST, 20),
    (&workspace::MEMBER_WITH_BOARD, 15),
    (&workspace::MEMBER_BRANCH, 10),
    (&workspace::DIRTY_MEMBER, 5),
    (&workspace::MEMBER_UPSTREAM, 2),
];
const PEERS: [(&Rule, usize); 5] = [
    (&contracts::PEER_CONSTRAINT_CONFLICT, 15),
    (&contracts::CONTRACT_MISMATCH, 10),
    (&peers::LONG_BLOCKED_ON_PEER, 10),
    (&peers::PEER_NOT_READY, 5),
    (&peers::STALE_PEER_SNAPSHOT, 5),
];

#[derive(Serialize)]
pub struct Ecosystem {
    /// Says which checks ran, in the words that gald3r's agents look for.
    pub mode: String,
    /// The mean of the active sides.
    pub score: Option<usize>,
    pub grade: Option<&'static str>,
    pub workspace: Option<Side>,
    pub peers: Option<Side>,
    pub members: Vec<MemberState>,
}

impl Ecosystem {
    pub fn section(&self) -> Section {
        let title = match (&self.peers, &self.workspace) {
            (Some(_), _) => &self.mode,
            (None, Some(_)) => "The workspace's members were checked. No other project is linked.",
            (None, None) => "There is no workspace and no linked project for level 4 to examine.",
        };
        let row = |member: &MemberState| {
            let dirt = member
                .dirty_files
                .map(|n| if n == 0 { "clean".into() } else { count(n, "dirty path") });
            let known = [member.branch.clone(), member.upstream.clone(), dirt]
                .map(|text| text.unwrap_or("-".into()));
            [member.id.clone(), member.state.into()].into_iter().chain(known).collect()
        };
        let mut scores = Vec::new();
        for (name, side) in [("Workspace", &self.workspace), ("Peer", &self.peers)] {
            scores.extend(side.as_ref().map(|side| Score {
                name,
                points: side.score,
                grade: None,
                penalties: side.penalties.clone(),
            }));
        }
        scores.extend(self.score.map(|points| Score {
            name: "Ecosystem",
            points,
            grade: self.grade,
            penalties: Vec::new(),
        }));
        let columns = &["Member", "State", "Branch", "Upstream", "Worktree"];
        Section {
            title: title.into(),
            columns,
            rows: self.members.iter().map(row).collect(),
            scores,
        }
    }
}

#[derive(Serialize)]
pub struct Side {
    pub score: usize,
    pub penalties: Vec<Penalty>,
}

#[derive(Serialize)]
pub struct MemberState {
    pub id: String,
    pub path: String,
    /// `present`, `self`, `planned`, `broken` or `unknown`.
    pub state: &'static str,
    pub branch: Option<String>,
    pub upstream: Option<String>,
    pub dirty_files: Option<usize>,
}

pub fn assess(context @ Context { board, .. }: &Context<'_>) -> Ecosystem {
    let manifest = manifest::read(board).ok().filter(|manifest| manifest.is_parsed);
    let is_active = manifest.is_some();
    let members = manifest.into_iter().flat_map(|manifest| manifest.members);
    let members: Vec<_> = members.map(|member| state(context, member)).collect();
    // Members that could not be visited must not pass for healthy.
    let is_seen = members.iter().all(|member| member.state != "unknown");
    let workspace = (is_active && is_seen).then(|| side(context, &WORKSPACE));
    let peers = board.peers.is_ok().then(|| side(context, &PEERS));
    let scores: Vec<_> = workspace.iter().chain(&peers).map(|side| side.score).collect();
    let score = scores.iter().sum::<usize>().checked_div(scores.len());
    Ecosystem {
        mode: mode(peers.is_some(), is_active),
        score,
        grade: score.map(grade),
        workspace,
        peers,
        members,
    }
}

fn mode(has_peers: bool, has_workspace: bool) -> String {
    let pcac = if has_peers {
        "PCAC: active; PCAC topology/inbox checks ran."
    } else {
        "PCAC: not active; PCAC topology/inbox checks skipped."
    };
    let workspace = match (has_workspace, has_peers) {
        (true, _) => "active; L4 workspace checks ran using workspace_manifest.yaml.",
        (false, true) => "not active; L4 workspace checks skipped.",
        (false, false) => "not active; L4 has no workspace or PCAC coordination surface.",
    };
    format!("{pcac} Workspace-Control: {workspace}")
}

fn side(context: &Context<'_>, rules: &[(&Rule, usize)]) -> Side {
    let penalties = rules.iter().map(|(rule, points)| {
        let faults = rule.check(context.board, context.env).faults;
        let items = faults.iter().map(|fault| {
            fault
                .involved
                .first()
                .or(fault.subject.as_ref())
                .map_or_else(|| fault.location.to_string(), |whom| whom.id.clone())
        });
        Penalty { reason: rule.info.name, points: points * faults.len(), items: items.collect() }
    });
    let penalties: Vec<_> = penalties.filter(|penalty| penalty.points > 0).collect();
    Side {
        score: 100usize.saturating_sub(penalties.iter().map(|penalty| penalty.points).sum()),
        penalties,
    }
}

fn state(Context { board, env }: &Context<'_>, member: manifest::Member) -> MemberState {
    let sighting = super::look_up(board, env, &member.path);
    let (state, checkout) = match &*sighting {
        PeerState::Found(checkout) => ("present", Some(checkout)),
        PeerState::Here => ("self", None),
        PeerState::Unknown(_) => ("unknown", None),
        PeerState::Absent | PeerState::NoRepository(_) => {
            (if member.is_planned { "planned" } else { "broken" }, None)
        }
    };
    MemberState {
        id: member.id,
        path: member.path,
        state,
        branch: checkout.and_then(|checkout| checkout.branch.clone()),
        upstream: checkout.and_then(|checkout| match &checkout.upstream {
            Upstream::Unset => None,
            Upstream::Gone(name) | Upstream::Tracked { name, .. } => Some(name.clone()),
        }),
        dirty_files: checkout.map(|checkout| checkout.dirty_files),
    }
}
