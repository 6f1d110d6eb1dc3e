//! Every name that the product prints for a finding or a patch.

use crate::engine::REMOVED_IDENTITY;
use crate::model::finding::RuleInfo;
use crate::{companions, formats};

#[derive(Clone, Copy)]
pub enum Name {
    Rule(&'static RuleInfo),
    /// A finding that no option or setting can reach.
    Fixed(&'static RuleInfo),
    Patch(&'static PatchName),
}

/// A patch that a command makes, rather than a rule's fix.
pub struct PatchName {
    pub name: &'static str,
    pub command: &'static str,
    pub summary: &'static str,
}

pub static PATCHES: [PatchName; 18] = [
    PatchName {
        name: "accept",
        command: "accept",
        summary: "Records that findings are known, or forgets those that are gone",
    },
    PatchName {
        name: "agent-hook",
        command: "install --agent-hook",
        summary: "Adds the agent hook to the agents' settings",
    },
    PatchName {
        name: "context-hook",
        command: "install --context-hook",
        summary: "Adds the context hook to Claude Code's settings",
    },
    PatchName {
        name: "curate",
        command: "curate --proposal-json FILE",
        summary: "Makes the approved moves, and rewrites the references to them",
    },
    PatchName {
        name: "curate-diagram",
        command: "curate --proposal-json FILE",
        summary: "Draws the subsystem diagram again after the moves",
    },
    PatchName {
        name: "curate-links",
        command: "curate --proposal-json FILE",
        summary: "Keeps the relative links in the moved files working",
    },
    PatchName {
        name: "harden",
        command: "harden approve CLASS",
        summary: "Writes a rule or a sketch for a recurring review finding",
    },
    PatchName {
        name: "heal-c023",
        command: "heal c023",
        summary: "Adds a release file for each version of the changelog that has none",
    },
    PatchName {
        name: "heal-constraints",
        command: "heal constraints",
        summary: "Names the framework's constraints that the project has not adopted",
    },
    PatchName {
        name: "heal-version",
        command: "heal version",
        summary: "Creates VERSION from the changelog's latest version",
    },
    PatchName { name: "init", command: "init", summary: "Gives a board its identity" },
    PatchName {
        name: "review",
        command: "review",
        summary: "A commit that a person added while reviewing a proposal",
    },
    PatchName {
        name: "skill",
        command: "install --skill",
        summary: "Adds a skill that tells agents when to call git medic",
    },
    PatchName { name: "undo", command: "undo", summary: "Takes back an applied run" },
    PatchName {
        name: "upgrade-add",
        command: "upgrade",
        summary: "Adds the files that only the new release has",
    },
    PatchName {
        name: "upgrade-deprecate",
        command: "upgrade",
        summary: "Sets aside the untouched files that the new release dropped",
    },
    PatchName {
        name: "upgrade-merge",
        command: "upgrade",
        summary: "Brings the files that both releases have up to the new one",
    },
    PatchName {
        name: "upgrade-version",
        command: "upgrade",
        summary: "Records in the identity the version that the board has reached",
    },
];

/// The rules of boards and of companions.
pub fn rules() -> impl Iterator<Item = &'static RuleInfo> {
    formats::rules().iter().map(|rule| rule.info()).chain(companions::rules())
}

pub fn rule(name: &str) -> Option<&'static RuleInfo> {
    rules().find(|rule| rule.name == name)
}

pub fn find(name: &str) -> Option<Name> {
    if name == REMOVED_IDENTITY.name {
        return Some(Name::Fixed(&REMOVED_IDENTITY));
    }
    let patch = || PATCHES.iter().find(|patch| patch.name == name);
    rule(name).map(Name::Rule).or_else(|| patch().map(Name::Patch))
}
