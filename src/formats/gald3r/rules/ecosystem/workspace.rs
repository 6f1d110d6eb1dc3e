//! L4-W: the manifest, and the repositories that it lists.

use std::collections::BTreeSet;

use crate::base::path::RepoPath;
use crate::base::words::{count, list, quote};
use crate::formats::gald3r::NAMES;
use crate::formats::gald3r::project::manifest::{self, Member};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::surroundings::{Checkout, PeerState, Upstream};
use crate::rules::Outcome;

const MARKER_FILES: [&str; 2] = [".identity", "PROJECT.md"];

/// Reports each member of which `predicate` has something to say.
fn members(
    Context { board, env }: &Context<'_>,
    out: &mut Outcome,
    predicate: impl Fn(&Member, &PeerState) -> Option<String>,
) {
    let manifest = manifest::read(board);
    let Some(manifest) = out.need(&manifest) else { return };
    if !manifest.is_parsed {
        return out.skip(format!("{} cannot be read", manifest.path));
    }
    for member in &manifest.members {
        let sighting = super::look_up(board, env, &member.path);
        if let PeerState::Unknown(reason) = &*sighting {
            out.skip(format!("{}: {reason}", member.subject()));
        } else if let Some(predicate) = predicate(member, &sighting) {
            out.add(
                Fault::new(member.location.clone(), format!("{} {predicate}", member.subject()))
                    .about(member.subject()),
            );
        }
    }
}

fn checkouts(
    context: &Context<'_>,
    out: &mut Outcome,
    predicate: impl Fn(&Member, &Checkout) -> Option<String>,
) {
    members(context, out, |member, sighting| match sighting {
        PeerState::Found(checkout) => predicate(member, checkout),
        _ => None,
    });
}

pub const INVALID_MANIFEST: Rule = Rule {
    info: RuleInfo {
        name: "invalid-manifest",
        check: "L4-W",
        level: 4,
        severity: Severity::Error,
        summary: "The workspace manifest cannot be used as it is",
        explanation: "Agents read linking/workspace_manifest.yaml to learn where they may write. Each \
            repository needs a unique id, a path, a known role and lifecycle status, and a write \
            policy whose touch policies the routing policy lists. The owner and the controlled \
            members must be among them.\n\n\
            A manifest that lists no repository is the stub that every board has, and is not \
            checked.",
        example: "workspace_role: boss",
        repair: None,
    },
    needs: &[],
    check: invalid_manifest,
};

fn invalid_manifest(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let manifest = manifest::read(board);
    for (location, message) in out.need(&manifest).into_iter().flat_map(|manifest| &manifest.flaws)
    {
        out.add(Fault::new(location.clone(), message).aspect(message));
    }
}

pub const BROKEN_MEMBER: Rule = Rule {
    info: RuleInfo {
        name: "broken-member",
        check: "L4-W",
        level: 4,
        severity: Severity::Error,
        summary: "A member's path does not lead to the root of a git worktree",
        explanation: "Work that is routed there fails, or lands in another repository. A relative path \
            starts at the project's folder in the main worktree, and `os_paths` overrides \
            `local_path`. Planned, deprecated and retired members may be absent.",
        example: "local_path: ../api\n\
            (and no such folder)",
        repair: None,
    },
    needs: &[],
    check: broken_member,
};

fn broken_member(context: &Context<'_>, out: &mut Outcome) {
    members(context, out, |member, sighting| match sighting {
        _ if member.is_planned => None,
        PeerState::Absent => Some(format!("is not at {}", quote(&member.path))),
        PeerState::NoRepository(why) => Some(format!("at {} {why}", quote(&member.path))),
        _ => None,
    });
}

pub const PLANNED_MEMBER: Rule = Rule {
    info: RuleInfo {
        name: "planned-member",
        check: "L4-W",
        level: 4,
        severity: Severity::Note,
        summary: "A planned member does not exist yet",
        explanation: "Nothing is wrong, and it costs no points, but no work can be routed there yet.",
        example: "lifecycle_status: planned_clean_member\n\
            (and no repository at its path)",
        repair: None,
    },
    needs: &[],
    check: planned_member,
};

fn planned_member(context: &Context<'_>, out: &mut Outcome) {
    members(context, out, |member, sighting| {
        (member.is_planned && matches!(sighting, PeerState::Absent | PeerState::NoRepository(_)))
            .then(|| format!("is planned, and has no repository at {} yet", quote(&member.path)))
    });
}

pub const MEMBER_BRANCH: Rule = Rule {
    info: RuleInfo {
        name: "member-branch",
        check: "L4-W",
        level: 4,
        severity: Severity::Warning,
        summary: "A member is on no branch, or on the wrong one",
        explanation: "Commits on a detached HEAD are easily lost. Any branch will do, unless the member's \
            entry has an `expected_branch`.",
        example: "git -C ../api switch --detach",
        repair: None,
    },
    needs: &[],
    check: member_branch,
};

fn member_branch(context: &Context<'_>, out: &mut Outcome) {
    checkouts(context, out, |member, checkout| match (&checkout.branch, &member.branch) {
        (None, _) => Some("has a detached HEAD".into()),
        (Some(actual), Some(expected)) if actual != expected => {
            Some(format!("is on {}, not {}", quote(actual), quote(expected)))
        }
        _ => None,
    });
}

pub const MEMBER_UPSTREAM: Rule = Rule {
    info: RuleInfo {
        name: "member-upstream",
        check: "L4-W",
        level: 4,
        severity: Severity::Note,
        summary: "A member's branch has no upstream, or is out of step with it",
        explanation: "Others do not see its work, or it does not see theirs. Nothing is fetched, so this \
            is as of the member's last fetch.",
        example: "../api is 2 commits behind origin/main",
        repair: None,
    },
    needs: &[],
    check: member_upstream,
};

fn member_upstream(context: &Context<'_>, out: &mut Outcome) {
    checkouts(context, out, |_, checkout| match &checkout.upstream {
        Upstream::Unset => {
            checkout.branch.as_ref().map(|name| format!("has no upstream for {}", quote(name)))
        }
        Upstream::Gone(name) => Some(format!("tracks {}, which is gone", quote(name))),
        Upstream::Tracked { ahead: 0, behind: 0, .. } => None,
        Upstream::Tracked { name, ahead, behind } => {
            Some(format!("is {ahead} ahead of {} and {behind} behind", quote(name)))
        }
    });
}

pub const DIRTY_MEMBER: Rule = Rule {
    info: RuleInfo {
        name: "dirty-member",
        check: "L4-W",
        level: 4,
        severity: Severity::Warning,
        summary: "A member has uncommitted changes",
        explanation: "An agent that works there would mix its changes with them.\n\n\
            The member's filters and file system monitor are not run, and its submodules are not \
            entered. So a filtered file whose time stamp has changed can count as changed.",
        example: "../api has a modified README.md",
        repair: None,
    },
    needs: &[],
    check: dirty_member,
};

fn dirty_member(context: &Context<'_>, out: &mut Outcome) {
    checkouts(context, out, |_, checkout| {
        (checkout.dirty_files > 0)
            .then(|| format!("has {}", count(checkout.dirty_files, "uncommitted path")))
    });
}

pub const MEMBER_WITH_BOARD: Rule = Rule {
    info: RuleInfo {
        name: "member-with-board",
        check: "L4-W",
        level: 4,
        severity: Severity::Warning,
        summary: "A controlled member's board is more than a marker",
        explanation: "A controlled member's tasks live with its controller, and its own .gald3r/ holds \
            only .identity and PROJECT.md. Anything more is a second source of truth.",
        example: "../api/.gald3r/TASKS.md exists",
        repair: None,
    },
    needs: &[],
    check: member_with_board,
};

fn member_with_board(context: &Context<'_>, out: &mut Outcome) {
    let folder = RepoPath::root().join(NAMES[0]);
    checkouts(context, out, |member, checkout| {
        let names = checkout
            .board
            .below(&folder)
            .filter_map(|(path, _)| path.below(&folder)?.split_inclusive('/').next());
        let extra: BTreeSet<_> = names
            .filter(|name| {
                !MARKER_FILES.contains(name)
                    && ![".DS_Store", "Thumbs.db", ".gitkeep"].contains(name)
            })
            .collect();
        (member.is_marker_only && !extra.is_empty())
            .then(|| format!("has more than a marker in {folder}/: {}", list(extra)))
    });
}

pub const MEMBER_WITHOUT_BOARD: Rule = Rule {
    info: RuleInfo {
        name: "member-without-board",
        check: "L4-W",
        level: 4,
        severity: Severity::Warning,
        summary: "A member has no board, not even a marker",
        explanation: "An agent that starts there cannot tell that it is in a workspace. A controlled \
            member needs .gald3r/.identity and PROJECT.md, and an autonomous child a whole board.",
        example: "workspace_role: controlled_member\n(and no ../api/.gald3r/.identity)",
        repair: None,
    },
    needs: &[],
    check: member_without_board,
};

fn member_without_board(context: &Context<'_>, out: &mut Outcome) {
    let identity = RepoPath::root().join(NAMES[0]).join(MARKER_FILES[0]);
    checkouts(context, out, |member, checkout| {
        (member.needs_board && !member.is_planned && !checkout.board.exists(&identity))
            .then(|| format!("has no {identity}"))
    });
}
