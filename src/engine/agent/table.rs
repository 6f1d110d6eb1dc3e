//! What differs between the agents: where their hooks are set, and what they call events and tools.

pub struct Agent {
    /// As `--agent-hook` takes it.
    pub name: &'static str,
    /// Files and folders which show that a repository uses it.
    pub signs: &'static [&'static str],
    pub file: &'static str,
    pub layout: Layout,
    pub at_start: &'static [&'static str],
    /// A command may have changed the board and then failed, so a failure's event counts too.
    pub after_write: &'static [&'static str],
    pub before_stop: &'static [&'static str],
    /// The tools that name the file which they write.
    pub writers: &'static [&'static str],
    /// The tools that may write anything.
    pub shells: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Each event has groups of a matcher and its hooks.
    Nested,
    /// Each event has its hooks. The command is given the event's name, which the input may lack.
    Flat,
    /// A module of our own, which speaks as Claude Code does.
    Plugin,
}

pub static AGENTS: [Agent; 6] = [
    Agent {
        name: "claude",
        signs: &[".claude", "CLAUDE.md"],
        file: ".claude/settings.json",
        layout: Layout::Nested,
        at_start: &["SessionStart"],
        after_write: &["PostToolUse", "PostToolUseFailure"],
        before_stop: &["Stop", "SubagentStop"],
        writers: &["Write", "Edit", "MultiEdit"],
        shells: &["Bash", "PowerShell"],
    },
    Agent {
        name: "codex",
        signs: &[".codex"],
        file: ".codex/hooks.json",
        layout: Layout::Nested,
        at_start: &["SessionStart"],
        after_write: &["PostToolUse"],
        before_stop: &["Stop", "SubagentStop"],
        writers: &[],
        shells: &["Bash", "apply_patch"],
    },
    Agent {
        name: "gemini",
        signs: &[".gemini", "GEMINI.md"],
        file: ".gemini/settings.json",
        layout: Layout::Nested,
        at_start: &["SessionStart"],
        after_write: &["AfterTool"],
        before_stop: &["AfterAgent"],
        writers: &["write_file", "replace"],
        shells: &["run_shell_command"],
    },
    Agent {
        name: "cursor",
        signs: &[".cursor", ".cursorrules"],
        file: ".cursor/hooks.json",
        layout: Layout::Flat,
        at_start: &["sessionStart"],
        after_write: &["postToolUse"],
        before_stop: &["stop", "subagentStop"],
        writers: &["Write", "Delete"],
        shells: &["Shell"],
    },
    Agent {
        name: "copilot",
        signs: &[
            ".github/copilot-instructions.md",
            ".github/hooks",
            ".github/instructions",
            ".github/agents",
            ".github/prompts",
        ],
        file: ".github/hooks/git-medic.json",
        layout: Layout::Flat,
        at_start: &["sessionStart"],
        after_write: &["postToolUse"],
        before_stop: &["agentStop", "subagentStop"],
        writers: &["create", "edit"],
        shells: &["bash", "powershell", "apply_patch"],
    },
    Agent {
        name: "opencode",
        signs: &[".opencode", "opencode.json", "opencode.jsonc"],
        file: ".opencode/plugins/git-medic.js",
        layout: Layout::Plugin,
        at_start: &[],
        after_write: &[],
        before_stop: &[],
        writers: &["write", "edit"],
        shells: &["bash", "apply_patch"],
    },
];

/// Whether any agent has `name` in the list. One agent also runs the hooks of another, so the name is all that counts.
pub fn any_has(list: fn(&Agent) -> &[&str], name: &str) -> bool {
    AGENTS.iter().any(|agent| list(agent).contains(&name))
}
