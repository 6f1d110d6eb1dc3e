//! The agents' hook input as one struct, and the reply in the form that the caller reads.

use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::table::any_has;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Input {
    #[serde(alias = "hookEventName")]
    pub hook_event_name: Option<String>,
    session_id: Option<String>,
    #[serde(rename = "sessionId")]
    copilot_session: Option<String>,
    conversation_id: Option<String>,
    /// Present only within a subagent, which shares its parent's session.
    #[serde(alias = "agentId")]
    pub agent_id: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Vec<PathBuf>,
    cursor_version: Option<IgnoredAny>,
    #[serde(alias = "toolName")]
    pub tool_name: String,
    #[serde(alias = "toolArgs")]
    tool_input: Value,
    #[serde(alias = "stopHookActive")]
    stop_hook_active: Option<bool>,
    loop_count: Option<u32>,
    status: Option<String>,
    background_tasks: Option<Vec<IgnoredAny>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Start,
    AfterWrite,
    BeforeStop,
}

/// How a caller wants its reply.
#[derive(Clone, Copy)]
pub enum Dialect {
    /// Claude Code, Codex and Gemini. Codex refuses a key that it does not know.
    Nested,
    Cursor,
    Copilot,
}

impl Input {
    pub fn moment(&self) -> Option<Moment> {
        match self.hook_event_name.as_deref() {
            Some(name) if any_has(|agent| agent.at_start, name) => Some(Moment::Start),
            Some(name) if any_has(|agent| agent.after_write, name) => Some(Moment::AfterWrite),
            Some(name) if any_has(|agent| agent.before_stop, name) => Some(Moment::BeforeStop),
            None if self.copilot_session.is_some() && !self.tool_name.is_empty() => {
                Some(Moment::AfterWrite)
            }
            _ => None,
        }
    }

    pub fn dialect(&self) -> Dialect {
        let is_lower_case =
            self.hook_event_name.as_ref().is_some_and(|name| name.starts_with(char::is_lowercase));
        // Copilot imitates Claude Code's input for the hooks in that one's settings, and not its replies.
        if self.copilot_session.is_some()
            || std::env::var_os("COPILOT_CLI").is_some() && !is_lower_case
        {
            Dialect::Copilot
        } else if self.cursor_version.is_some() || self.conversation_id.is_some() || is_lower_case {
            Dialect::Cursor
        } else {
            Dialect::Nested
        }
    }

    pub fn session(&self) -> String {
        let names = [&self.conversation_id, &self.session_id, &self.copilot_session];
        names.into_iter().flatten().next().cloned().unwrap_or_default()
    }

    pub fn folder(&self) -> Option<PathBuf> {
        let mut given = self.cwd.iter().chain(&self.workspace_roots);
        given
            .find(|folder| !folder.as_os_str().is_empty())
            .cloned()
            .or_else(|| std::env::current_dir().ok())
    }

    /// The file that the tool names, and its command or patch.
    pub fn arguments(&self) -> (Option<PathBuf>, String) {
        let parsed =
            self.tool_input.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let arguments = parsed.as_ref().unwrap_or(&self.tool_input);
        let first = |keys: &[&str]| keys.iter().find_map(|key| arguments[key].as_str());
        let command = first(&["command", "patchText", "input"]).or(arguments.as_str());
        (
            first(&["file_path", "filePath", "path"]).map(Into::into),
            command.unwrap_or_default().into(),
        )
    }

    /// Whether the agent ends its turn of its own accord, and has not just been held.
    pub fn may_be_held(&self) -> bool {
        self.stop_hook_active != Some(true)
            && self.loop_count.unwrap_or(0) == 0
            && self.status.as_ref().is_none_or(|status| status == "completed")
            && self.background_tasks.as_ref().is_none_or(Vec::is_empty)
    }
}

#[derive(Default, Serialize)]
pub struct Output {
    #[serde(rename = "hookSpecificOutput", skip_serializing_if = "Option::is_none")]
    nested: Option<Addition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context: Option<String>,
    #[serde(rename = "additionalContext", skip_serializing_if = "Option::is_none")]
    copilot_context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    followup_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Addition {
    hook_event_name: String,
    additional_context: String,
}

impl Output {
    /// Text that Claude Code reads beside the event.
    pub fn context(event: &str, text: String) -> Self {
        Self {
            nested: Some(Addition { hook_event_name: event.into(), additional_context: text }),
            ..Self::default()
        }
    }

    pub fn reply(dialect: Dialect, (moment, event): (Moment, &str), text: String) -> Self {
        match (moment, dialect) {
            (Moment::BeforeStop, Dialect::Cursor) => {
                Self { followup_message: Some(text), ..Self::default() }
            }
            (Moment::BeforeStop, _) => {
                Self { decision: Some("block"), reason: Some(text), ..Self::default() }
            }
            (_, Dialect::Nested) => Self::context(event, text),
            (_, Dialect::Cursor) => Self { additional_context: Some(text), ..Self::default() },
            // Another agent may have been started from Copilot's shell, and have its variable.
            (_, Dialect::Copilot) if event.starts_with(char::is_uppercase) => {
                Self { copilot_context: Some(text.clone()), ..Self::context(event, text) }
            }
            (_, Dialect::Copilot) => Self { copilot_context: Some(text), ..Self::default() },
        }
    }
}
