//! The parts of Claude Code's hook protocol that are used here.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct ToolUse {
    pub hook_event_name: String,
    #[serde(default)]
    pub session_id: String,
    /// Present only within a subagent, which shares its parent's session.
    pub agent_id: Option<String>,
    pub cwd: Option<PathBuf>,
    #[serde(default)]
    pub tool_name: String,
    #[serde(default)]
    pub tool_input: ToolInput,
}

#[derive(Default, Deserialize)]
pub struct ToolInput {
    pub file_path: Option<PathBuf>,
    #[serde(default)]
    pub command: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    hook_specific_output: Addition,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Addition {
    hook_event_name: String,
    additional_context: String,
}

impl Output {
    /// Text that the agent reads beside the event.
    pub fn context(event: &str, text: String) -> Self {
        Self {
            hook_specific_output: Addition {
                hook_event_name: event.into(),
                additional_context: text,
            },
        }
    }
}
