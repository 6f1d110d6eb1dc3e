//! The files that put git medic into a project's agents: hooks in their settings, and a skill.

use std::path::Path;

use jsonc_parser::cst::{CstArray, CstRootNode};
use jsonc_parser::json;
use regex::Regex;
use serde_json::Value;

use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;
use crate::companions::context;
use crate::engine::agent::server_words;
use crate::engine::agent::table::{AGENTS, Agent, Layout};
use crate::series::{Change, Content, Series};
use crate::syntax::Text;
use crate::transaction::{read_bytes, require_no_links};

const PLUGIN: &str = include_str!("opencode.js");
const SKILL: &str = include_str!("SKILL.md");
/// Claude Code reads the first, and other agents the second.
const SKILL_FILES: [&str; 2] =
    [".claude/skills/git-medic/SKILL.md", ".agents/skills/git-medic/SKILL.md"];

pub struct Choice {
    pub context_hook: bool,
    pub agents: Vec<&'static Agent>,
    pub skill: bool,
}

/// The named agents, or else those of which the repository shows a sign, or else Claude Code.
pub fn chosen(root: &Path, names: &[String]) -> Vec<&'static Agent> {
    let is_wanted = |agent: &&Agent| match names {
        [] => agent.signs.iter().any(|sign| root.join(sign).exists()),
        _ => names.iter().any(|name| name == agent.name),
    };
    let agents = Vec::from_iter(AGENTS.iter().filter(is_wanted));
    if agents.is_empty() { vec![&AGENTS[0]] } else { agents }
}

/// Each event with the tools that it is for.
type Events<'a> = Vec<(&'a str, Option<String>)>;

fn events(agent: &Agent) -> Events<'static> {
    let servers = server_words().map(|word| format!(".*{word}.*"));
    let tools = Vec::from_iter(
        agent.writers.iter().chain(agent.shells).map(ToString::to_string).chain(servers),
    );
    let writes = agent.after_write.iter().map(|event| (*event, Some(tools.join("|"))));
    writes
        .chain(agent.at_start.iter().chain(agent.before_stop).map(|event| (*event, None)))
        .collect()
}

pub fn series(root: &Path, choice: &Choice) -> Result<Series> {
    let mut series = Series::for_worktree();
    let change = |path: RepoPath, before: Content, after: Content| {
        (before != after).then_some(Change { path, before, after })
    };
    if choice.context_hook {
        let path = RepoPath::root().join(AGENTS[0].file);
        let (before, events) =
            (read(root, &path)?, context::EVENTS.map(|event| (event, None)).into());
        let after = with_hook(&path, &before, (Layout::Nested, events, "context --hook"))?;
        let words = [
            "context-hook",
            "Add the context hook to Claude Code's settings",
            "It is silent while a conversation is healthy.",
        ];
        series.push_files(words, Vec::from_iter(change(path, before, after)));
    }
    let mut changes = Vec::new();
    for agent in &choice.agents {
        let path = RepoPath::root().join(agent.file);
        let planned = series.net_changes().into_iter().find(|one| one.path == path);
        let before = planned.map_or_else(|| read(root, &path), |one| Ok(one.after))?;
        let after = match agent.layout {
            Layout::Plugin => Some(PLUGIN.as_bytes().into()),
            layout => with_hook(&path, &before, (layout, events(agent), "hook agent"))?,
        };
        changes.extend(change(path, before, after));
    }
    let words = [
        "agent-hook",
        "Add the git medic hook to the agents' settings",
        "It tells an agent where the work stands, and what its writes did to the board.",
    ];
    series.push_files(words, changes);
    if choice.skill {
        let mut changes = Vec::new();
        let paths = SKILL_FILES.map(|name| RepoPath::root().join(name));
        // Projects often link one folder to the other.
        let plain: Vec<_> =
            paths.iter().filter(|path| require_no_links(root, path).is_ok()).collect();
        for path in if plain.is_empty() { vec![&paths[0]] } else { plain } {
            let (before, after) = (read(root, path)?, Some(SKILL.as_bytes().into()));
            changes.extend(change(path.clone(), before, after));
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
    (layout, events, command): (Layout, Events<'_>, &str),
) -> Result<Content> {
    let unusable =
        || Error::input(format!("{path} is not a settings file that a hook can be added to"));
    let text = before
        .as_ref()
        .map_or(Some(Text::plain("{}\n")), |bytes| Text::decode(bytes.to_vec()))
        .ok_or_else(unusable)?;
    // It does nothing for a teammate who lacks the program, or has an older one.
    let guarded =
        |command: &str| format!("command -v git-medic >/dev/null && git medic {command} || true");
    // Most agents read plain JSON, and so find no hook in a file with a comment.
    let parse = |text: &str| match path.is_within(&RepoPath::root().join(".gemini")) {
        true => {
            jsonc_parser::parse_to_serde_value::<Value>(text, &Default::default()).invalid(path)
        }
        false => serde_json::from_str::<Value>(text).invalid(path),
    };
    if !text.string.trim().is_empty() {
        parse(&text.string)?;
    }
    let unguarded =
        Regex::new(&format!(r#"("command"\s*:\s*)"git medic {command}""#)).invalid(path)?;
    let source = unguarded.replace_all(&text.string, format!("${{1}}\"{}\"", guarded(command)));
    let settings = CstRootNode::parse(&source, &Default::default()).invalid(path)?;
    let top = settings.object_value_or_create().ok_or_else(unusable)?;
    if layout == Layout::Flat && top.get("version").is_none() {
        top.append("version", json!(1));
    }
    let hooks = top.object_value_or_create("hooks").ok_or_else(unusable)?;
    for (event, matcher) in &events {
        let entries: CstArray = hooks.array_value_or_create(event).ok_or_else(unusable)?;
        if entries.to_string().contains(&format!("medic {command}")) {
            continue;
        }
        let line = guarded(&if layout == Layout::Flat {
            format!("{command} {event}")
        } else {
            command.into()
        });
        entries.append(match (layout, matcher.clone()) {
            (Layout::Flat, _) => json!({"type": "command", "command": line}),
            (_, Some(matcher)) => {
                json!({"matcher": matcher, "hooks": [{"type": "command", "command": line}]})
            }
            (_, None) => json!({"hooks": [{"type": "command", "command": line}]}),
        });
    }
    // Of two keys with one name, it reads the other.
    let string = settings.to_string();
    let read = parse(&string)?;
    if !events.iter().all(|(event, _)| read["hooks"][event].to_string().contains(command)) {
        return Err(unusable().hint("it has one key twice"));
    }
    Ok(Some(Text { string, ..text }.encode().ok_or_else(unusable)?.into()))
}
