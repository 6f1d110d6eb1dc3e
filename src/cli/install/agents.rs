//! The files that put git medic into a project's agents: hooks in Claude Code's settings, and a skill.

use std::path::Path;

use jsonc_parser::cst::{CstArray, CstRootNode};
use jsonc_parser::json;
use regex::Regex;
use serde_json::Value;

use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;
use crate::companions::context;
use crate::engine::agent::{EVENTS, SHELLS, WRITERS, tool_prefixes};
use crate::series::{Change, Content, Series};
use crate::syntax::Text;
use crate::transaction::{read_bytes, require_no_links};

const SKILL: &str = include_str!("SKILL.md");
/// Claude Code reads the first, and other agents the second.
const SKILL_FILES: [&str; 2] =
    [".claude/skills/git-medic/SKILL.md", ".agents/skills/git-medic/SKILL.md"];

pub struct Choice {
    pub context_hook: bool,
    pub agent_hook: bool,
    pub skill: bool,
}

pub fn series(root: &Path, choice: &Choice) -> Result<Series> {
    let (mut series, path) =
        (Series::for_worktree(), RepoPath::root().join(".claude/settings.json"));
    let servers = String::from_iter(tool_prefixes().map(|prefix| format!("|{prefix}.*")));
    let tools = [&WRITERS[..], &SHELLS].concat().join("|") + &servers;
    let hooks = [
        (
            choice.context_hook,
            &context::EVENTS[..],
            None,
            "context --hook",
            [
                "context-hook",
                "Add the context hook to Claude Code's settings",
                "It is silent while a conversation is healthy.",
            ],
        ),
        (
            choice.agent_hook,
            &EVENTS[..],
            Some(&*tools),
            "hook agent",
            [
                "agent-hook",
                "Add the agent hook to Claude Code's settings",
                "It tells an agent what its write did to the board.",
            ],
        ),
    ];
    let mut before = None;
    for (_, events, matcher, command, words) in
        hooks.into_iter().filter(|(is_wanted, ..)| *is_wanted)
    {
        let old = before.take().map_or_else(|| read(root, &path), Ok)?;
        let new = with_hook(&path, &old, (events, matcher, command))?;
        series.push_files(
            words,
            Vec::from_iter((old != new).then(|| Change {
                path: path.clone(),
                before: old,
                after: new.clone(),
            })),
        );
        before = Some(new);
    }
    if choice.skill {
        let mut changes = Vec::new();
        let paths = SKILL_FILES.map(|name| RepoPath::root().join(name));
        // Projects often link one folder to the other.
        let plain: Vec<_> =
            paths.iter().filter(|path| require_no_links(root, path).is_ok()).collect();
        for path in if plain.is_empty() { vec![&paths[0]] } else { plain } {
            let (before, after) = (read(root, path)?, Some(SKILL.as_bytes().into()));
            changes.extend((before != after).then(|| Change { path: path.clone(), before, after }));
        }
        series.push_files(
            [
                "skill",
                "Add the git medic skill",
                "It tells an agent when to take an id, check and repair.",
            ],
            changes,
        );
    }
    Ok(series)
}

fn read(root: &Path, path: &RepoPath) -> Result<Content> {
    require_no_links(root, path)?;
    read_bytes(&path.on_disk(root))
}

/// Keeps every other byte of the settings.
fn with_hook(
    path: &RepoPath,
    before: &Content,
    (events, matcher, command): (&[&str], Option<&str>, &str),
) -> Result<Content> {
    let unusable =
        || Error::input(format!("{path} is not a settings file that a hook can be added to"));
    let text = before
        .as_ref()
        .map_or(Some(Text::plain("{}\n")), |bytes| Text::decode(bytes.to_vec()))
        .ok_or_else(unusable)?;
    // It does nothing for a teammate who lacks the program, or has an older one.
    let guarded = format!("command -v git-medic >/dev/null && git medic {command} || true");
    // Claude Code reads plain JSON, and so finds no hook in a file with a comment.
    if !text.string.trim().is_empty() {
        serde_json::from_str::<Value>(&text.string).invalid(path)?;
    }
    let unguarded =
        Regex::new(&format!(r#"("command"\s*:\s*)"git medic {command}""#)).invalid(path)?;
    let source = unguarded.replace_all(&text.string, format!("${{1}}\"{guarded}\""));
    let settings = CstRootNode::parse(&source, &Default::default()).invalid(path)?;
    let hooks = settings
        .object_value_or_create()
        .and_then(|settings| settings.object_value_or_create("hooks"))
        .ok_or_else(unusable)?;
    for event in events {
        let entries: CstArray = hooks.array_value_or_create(event).ok_or_else(unusable)?;
        if !entries.to_string().contains(&format!("medic {command}")) {
            let guarded = guarded.clone();
            entries.append(match matcher {
                Some(matcher) => {
                    json!({"matcher": matcher, "hooks": [{"type": "command", "command": guarded}]})
                }
                None => json!({"hooks": [{"type": "command", "command": guarded}]}),
            });
        }
    }
    // Of two keys with one name, it reads the other.
    let string = settings.to_string();
    let read: Value = serde_json::from_str(&string).invalid(path)?;
    if !events.iter().all(|event| read["hooks"][event].to_string().contains(command)) {
        return Err(unusable().hint("it has one key twice"));
    }
    Ok(Some(Text { string, ..text }.encode().ok_or_else(unusable)?.into()))
}
