//! Claude Code's hook protocol: one brief for each new trouble, and silence otherwise.
//!
//! What it remembers quotes the transcript, so it is kept in the user's state folder, never in a
//! repository.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::grade::{Grade, Pressure};
use super::{Assessment, HealingState, Reader, request};
use crate::base::error::{Context, Result};
use crate::engine::agent::memory::MemoryFile;
use crate::engine::agent::protocol::Output;
use crate::git::Repository;
use crate::transaction::FORMAT;

pub const EVENTS: [&str; 3] = ["UserPromptSubmit", "PostToolUse", "SessionStart"];

const MAX_CHARACTERS: usize = 10_000;
/// In a run without prompts, this many calls stand for an exchange.
const CALLS_PER_EXCHANGE: usize = 10;

#[derive(Deserialize)]
struct Input {
    transcript_path: PathBuf,
    hook_event_name: String,
    cwd: Option<PathBuf>,
    source: Option<String>,
    prompt: Option<String>,
    agent_id: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    version: u32,
    reader: Reader,
    /// The latest evidence that a brief has answered.
    answered_line: usize,
    recovery: Option<Recovery>,
    restored_compactions: usize,
    /// How many compactions there had been at the last warning of one.
    #[serde(default)]
    warned_after: Option<usize>,
}

enum Occasion<'a> {
    Compacted,
    Damage(Grade),
    Pressure(&'a Pressure),
}

/// The last brief, while its effect is being watched.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Recovery {
    level: Grade,
    prompts: usize,
    tool_calls: usize,
}

pub fn respond(input: &[u8], window: Option<u64>) -> Result<Option<Output>> {
    let input: Input =
        serde_json::from_slice(input).invalid("cannot understand the hook's input")?;
    // A new session's file is not there yet.
    if !EVENTS.contains(&&*input.hook_event_name) || !input.transcript_path.exists() {
        return Ok(None);
    }
    // A subagent is given its parent's transcript, and the brief is for the parent.
    if input.agent_id.is_some() {
        return Ok(None);
    }
    let file = MemoryFile::open("context", input.transcript_path.as_os_str().as_encoded_bytes())?;
    let mut memory: Memory = file.read()?;
    if memory.reader.catch_up(&input.transcript_path).cannot("read", &input.transcript_path)? {
        memory = Memory { reader: memory.reader, ..Memory::default() };
    }
    let assessment = Assessment::of(&memory.reader, window);
    // The transcript may lack this prompt still, and a brief would recall the objective that it ends.
    let is_pivot = input.prompt.as_deref().is_some_and(request::is_new_request);
    let occasion =
        memory.occasion(&assessment, input.source.as_deref() == Some("compact"), is_pivot);
    memory.version = FORMAT;
    // A brief that cannot be remembered would be given on every call.
    file.write(&memory)?;

    let Some(occasion) = occasion else { return Ok(None) };
    let repository = input.cwd.as_deref().and_then(|folder| Repository::at(folder).ok());
    let state = HealingState::of(&memory.reader, &assessment, repository.as_ref());
    let text = match occasion {
        Occasion::Compacted => state.after_compaction(),
        Occasion::Damage(level) => state.brief(level, &assessment),
        Occasion::Pressure(pressure) => state.before_compaction(pressure),
    };
    Ok(Some(Output::context(&input.hook_event_name, text.chars().take(MAX_CHARACTERS).collect())))
}

impl Memory {
    fn occasion<'a>(
        &mut self,
        assessment: &'a Assessment,
        is_announced: bool,
        is_pivot: bool,
    ) -> Option<Occasion<'a>> {
        if self.is_newly_compacted(is_announced) {
            return (!is_pivot).then_some(Occasion::Compacted);
        }
        let level = self.next_brief(assessment);
        if is_pivot {
            self.recovery = None;
            return None;
        }
        level
            .map(Occasion::Damage)
            .or_else(|| self.new_pressure(assessment).map(Occasion::Pressure))
    }

    /// One warning comes before each compaction.
    fn new_pressure<'a>(&mut self, assessment: &'a Assessment) -> Option<&'a Pressure> {
        let pressure = assessment.pressure.as_ref().filter(|now| now.is_near_compaction)?;
        let compactions = self.reader.session.compactions;
        // Until the transcript shows an announced compaction, its size is the old one.
        let is_current = compactions >= self.restored_compactions;
        (is_current && self.warned_after.replace(compactions) != Some(compactions))
            .then_some(pressure)
    }

    /// The event may come before the transcript shows the compaction, or not be hooked at all.
    fn is_newly_compacted(&mut self, is_announced: bool) -> bool {
        let session = &self.reader.session;
        let is_new = is_announced
            || (session.compactions > self.restored_compactions
                && session.tool_calls - session.compacted_at <= 1);
        self.restored_compactions =
            session.compactions.max(self.restored_compactions + usize::from(is_announced));
        is_new && (session.objective.is_some() || !session.plan().is_empty())
    }

    /// Old evidence stays in the window for 40 calls, so only new evidence shows that a brief has not worked.
    fn next_brief(&mut self, assessment: &Assessment) -> Option<Grade> {
        let session = &self.reader.session;
        let latest = assessment.spoken().flat_map(|one| &one.evidence).map(|one| one.line).max();
        let fresh = latest.filter(|line| *line > self.answered_line);
        let mut level = Grade::L1;
        if let Some(last) = self.recovery {
            let exchanges = (session.prompts - last.prompts)
                .max((session.tool_calls - last.tool_calls) / CALLS_PER_EXCHANGE);
            if exchanges < if last.level == Grade::L3 { 3 } else { 2 } {
                return None;
            }
            // With nothing stronger left to say, it keeps quiet until the signals have cleared.
            if last.level == Grade::L3 && latest.is_some() {
                return None;
            }
            level = if last.level == Grade::L1 { Grade::L2 } else { Grade::L3 };
            self.recovery = None;
        }
        self.answered_line = fresh?;
        self.recovery =
            Some(Recovery { level, prompts: session.prompts, tool_calls: session.tool_calls });
        Some(level)
    }
}
