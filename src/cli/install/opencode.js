// Written by `git medic install --agent-hook`. It passes OpenCode's events to `git medic hook agent`,
// and does nothing where that program is not installed.
import { execFile } from "node:child_process";

export const GitMedic = async ({ directory, client }) => {
  const ask = (hook_event_name, session_id, more) =>
    new Promise((resolve) => {
      const child = execFile("git-medic", ["hook", "agent"], { cwd: directory, timeout: 60000 }, (_, stdout) => {
        try {
          const reply = JSON.parse(stdout);
          resolve(reply.reason ?? reply.hookSpecificOutput.additionalContext);
        } catch {
          resolve(undefined);
        }
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...more }));
    });
  const greetings = new Map();
  const aborted = new Set();

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID) return;
      if (!greetings.has(sessionID)) greetings.set(sessionID, ask("SessionStart", sessionID));
      const text = await greetings.get(sessionID);
      if (text) output.system.push(text);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const text = await ask("PostToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (text && typeof output.output === "string") output.output += `\n\n${text}`;
    },
    event: async ({ event }) => {
      const id = event.properties?.sessionID;
      // A turn that the user has stopped, or that failed, is not taken up again.
      if (event.type === "session.error") aborted.add(id);
      if (event.type !== "session.idle" || aborted.delete(id)) return;
      const text = await ask("Stop", id);
      if (text) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text }] } });
    },
  };
};
