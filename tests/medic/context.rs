//! Conversations, written line by line, and what is made of them.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::cases::CompanionCase;
use crate::support::{Ran, Repo, column, text};

#[derive(Clone, Default)]
struct Talk {
    lines: Vec<Value>,
}

impl Talk {
    /// A prompt and 15 different calls.
    fn healthy() -> Self {
        Self::default().user("Round the tax in the cart").work(15)
    }

    fn line(mut self, line: Value) -> Self {
        self.lines.push(line);
        self
    }

    fn user(self, text: &str) -> Self {
        self.line(json!({"type": "user", "timestamp": "2026-02-01T00:00:00Z", "message": {"content": text}}))
    }

    fn reply(self, block: Value) -> Self {
        self.line(json!({"type": "assistant", "message": {"content": [block], "usage": {"input_tokens": 4, "cache_read_input_tokens": 41000}}}))
    }

    fn say(self, text: &str) -> Self {
        self.reply(json!({"type": "text", "text": text}))
    }

    fn call(self, name: &str, input: Value, result: &str) -> Self {
        let id = format!("t{}", self.lines.len());
        self.reply(json!({"type": "tool_use", "id": id, "name": name, "input": input})).line(json!({"type": "user", "toolUseResult": {"task": {"id": "1"}}, "message": {"content": [{"type": "tool_result", "tool_use_id": id, "content": result}]}}))
    }

    fn times(self, count: usize, step: impl Fn(Self, usize) -> Self) -> Self {
        (0..count).fold(self, step)
    }

    fn work(self, calls: usize) -> Self {
        self.times(calls, |talk, _| {
            let file = talk.lines.len();
            talk.call("Read", json!({"file_path": file}), "text")
        })
    }

    fn waste(self) -> Self {
        self.times(3, |talk, n| {
            talk.call("Bash", json!({"command": "ls", "description": n}), "same")
        })
    }

    fn edit(self, path: &str) -> Self {
        self.call("Edit", json!({"file_path": path}), "done")
    }

    fn plan(self, first: &str, second: &str) -> Self {
        self.call("TodoWrite", json!({"todos": [{"content": "Parse", "status": first}, {"content": "Round", "status": second}]}), "ok")
    }

    /// A repository with this conversation beside it.
    fn saved(self) -> Repo {
        let repo = Repo::empty(&[]);
        repo.write("../talk.jsonl", self.text());
        repo
    }

    fn tokens(self, count: usize) -> Self {
        self.line(json!({"type": "assistant", "message": {"content": [], "usage": {"input_tokens": count}}}))
    }

    /// Six answers, of which the last three have this many words more.
    fn grow(self, first: usize, more: usize) -> Self {
        self.times(6, |talk, n| {
            talk.user("Why?").say(&words(&format!("w{n}x"), first + n / 3 * more))
        })
    }

    fn wander(self, file: &str) -> Self {
        self.times(4, |talk, n| talk.edit(&format!("/r/d{n}/{file}")))
    }

    fn restate(self, length: usize) -> Self {
        self.times(3, |talk, _| talk.say(&words("same", length)))
    }

    fn hedge(self, length: usize) -> Self {
        self.times(2, |talk, n| {
            talk.say(&(words(&format!("h{n}x"), length) + "maybe might perhaps"))
        })
    }

    fn correct(self) -> Self {
        self.user("No, the other one").work(1).user("[Request interrupted by user]")
    }

    fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    fn graded(&self, repo: &Repo) -> Value {
        repo.write("../talk.jsonl", self.text());
        repo.json("context ../talk.jsonl")
    }

    /// What the hook adds, or nothing.
    fn hooked(&self, repo: &Repo, event: &str) -> String {
        repo.write("../talk.jsonl", self.text());
        let (name, source) = event.split_once(' ').unwrap_or((event, ""));
        let ran = hook(repo, "", &json!({"transcript_path": repo.beside("talk.jsonl"), "cwd": repo.root, "hook_event_name": name, "source": source}).to_string());
        assert_eq!(ran.stderr, "");
        let Ok(output) = serde_json::from_str::<Value>(&ran.stdout) else { return ran.stdout };
        assert_eq!(output["hookSpecificOutput"]["hookEventName"], name);
        text(&output["hookSpecificOutput"]["additionalContext"]).into()
    }
}

fn hook(repo: &Repo, args: &str, input: &str) -> Ran {
    let mut child = repo
        .medic_command(&format!("context --hook {args}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.status, Some(0), "{ran}");
    ran
}

fn words(stem: &str, count: usize) -> String {
    (0..count).map(|n| format!("{stem}{n} ")).collect()
}

pub fn wasteful() -> Repo {
    Talk::healthy().waste().saved()
}

const GRADE: &str = "context ../talk.jsonl";

pub const CASES: &[CompanionCase] = &[
    CompanionCase {
        rule: "execution-waste",
        command: GRADE,
        fires: wasteful,
        quiet: || {
            Talk::healthy()
                .times(3, |talk, n| {
                    talk.call("Bash", json!({"command": "date"}), &n.to_string())
                        .call("Grep", json!({}), "same")
                        .edit("/r/cart.ts")
                })
                .saved()
        },
    },
    CompanionCase {
        rule: "position-loss",
        command: GRADE,
        fires: || Talk::healthy().plan("completed", "pending").plan("pending", "pending").saved(),
        quiet: || Talk::healthy().plan("pending", "pending").plan("completed", "pending").saved(),
    },
    CompanionCase {
        rule: "token-bloat",
        command: GRADE,
        fires: || Talk::healthy().grow(9, 300).saved(),
        quiet: || Talk::healthy().grow(300, 0).saved(),
    },
    CompanionCase {
        rule: "scope-creep",
        command: GRADE,
        fires: || Talk::healthy().wander("a.ts").saved(),
        quiet: || Talk::healthy().wander("cart.ts").saved(),
    },
    CompanionCase {
        rule: "context-drift",
        command: GRADE,
        fires: || Talk::healthy().restate(40).saved(),
        quiet: || Talk::healthy().restate(39).saved(),
    },
    CompanionCase {
        rule: "output-entropy",
        command: GRADE,
        fires: || Talk::healthy().hedge(40).saved(),
        quiet: || Talk::healthy().hedge(200).saved(),
    },
    CompanionCase {
        rule: "memory-fragmentation",
        command: GRADE,
        fires: || Talk::healthy().user("I already said to use cents").saved(),
        quiet: || {
            Talk::healthy().user("<system-reminder>I already said</system-reminder>Go on").saved()
        },
    },
    CompanionCase {
        rule: "target-inversion",
        command: GRADE,
        fires: || Talk::healthy().correct().saved(),
        quiet: || {
            Talk::healthy()
                .user("[Request interrupted by user]")
                .user("No, the other one")
                .user("No problem")
                .saved()
        },
    },
    CompanionCase {
        rule: "token-pressure",
        command: GRADE,
        fires: || Talk::healthy().tokens(140_000).saved(),
        quiet: || Talk::healthy().tokens(139_999).saved(),
    },
];

#[test]
fn each_indicator_alone_is_grade_one() {
    for case in CASES.iter().filter(|case| case.rule != "token-pressure") {
        let report = (case.fires)().json(GRADE);
        assert_eq!(
            (column(&report["indicators"], "name"), text(&report["grade"])),
            (vec![case.rule], "L1")
        );
    }
}

#[test]
fn a_plan_also_loses_its_place_by_standing_still_or_by_a_reopened_task() {
    let repo = Repo::empty(&[]);
    let planned = Talk::healthy().plan("in_progress", "pending");
    let created = Talk::healthy().call("TaskCreate", json!({"subject": "Parse"}), "");
    let update =
        |talk: Talk, status| talk.call("TaskUpdate", json!({"taskId": "1", "status": status}), "");
    let reopened = update(update(created.clone(), "completed"), "in_progress");
    for (lost, fine) in [(planned.clone().work(40), planned.work(39)), (reopened, created)] {
        assert_eq!(column(&lost.graded(&repo)["indicators"], "name"), ["position-loss"]);
        assert_eq!(fine.graded(&repo)["grade"], "healthy");
    }
}

#[test]
fn evidence_names_both_lines() {
    let repo = Repo::empty(&[]);
    let evidence = &Talk::healthy().waste().graded(&repo)["indicators"][0]["evidence"][0];
    assert_eq!(*evidence, json!({"line": 34, "text": "Bash ls repeats line 32"}));
}

#[test]
fn the_grade_needs_fifteen_calls_forgets_after_forty_and_caps_proxies() {
    let repo = Repo::empty(&[]);
    let short = Talk::default().work(11).waste().graded(&repo);
    assert_eq!(
        json!([short["grade"], short["tool_calls"], short["indicators"]]),
        json!([null, 14, []])
    );
    assert_eq!(Talk::default().work(12).waste().graded(&repo)["grade"], "L1");
    assert_eq!(Talk::healthy().waste().work(40).graded(&repo)["grade"], "healthy");
    let proxies = Talk::healthy()
        .wander("a.ts")
        .restate(40)
        .hedge(40)
        .user("I already said to use cents")
        .correct();
    assert_eq!(proxies.graded(&repo)["grade"], "L2");
    assert_eq!(proxies.waste().graded(&repo)["grade"], "L3");
    for (window, band) in
        [(51256, "normal"), (51255, "warning"), (45560, "compress"), (43162, "emergency")]
    {
        assert_eq!(
            repo.json(&format!("context ../talk.jsonl --window {window}"))["pressure"]["band"],
            band
        );
    }
}

#[test]
fn the_newest_transcript_of_either_agent_is_found_and_odd_lines_are_counted() {
    let repo = Repo::empty(&[]);
    repo.refuses("context", &["no transcript"]);
    let slug = repo.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let talk = Talk::healthy()
        .line(json!({"type": "progress", "message": "x"}))
        .line(json!({"type": "file-history-snapshot"}))
        .line(json!({"type": "never-seen", "message": "x"}))
        .line(json!({"type": "user", "isSidechain": true, "message": {"content": "I told you"}}));
    let claude = format!("../home/.claude/projects/{slug}/a.jsonl");
    repo.write(&claude, talk.text() + "{\"type\": \"assis");
    repo.backdate(&claude);
    let report = repo.json("context");
    assert_eq!(
        json!([report["agent"], report["grade"], report["skipped"]]),
        json!(["claude", "healthy", {"unknown": 1, "broken": 1, "sidechain": 1}])
    );

    let item = |payload: Value| json!({"type": "response_item", "payload": payload});
    let rollout = |cwd: Value| {
        let start = Talk::default().line(json!({"type": "session_meta", "payload": {"cwd": cwd}}));
        let calls = start.times(15, |talk, n| {
talk.line(item(json!({"type": "function_call", "name": "exec_command", "call_id": n.to_string(), "arguments": format!("{{\"cmd\": \"cat {}\"}}", n.min(12))})))
.line(item(json!({"type": "function_call_output", "call_id": n.to_string(), "output": format!("Chunk ID: {n}\nOutput:\ntext")})))
});
        calls.line(json!({"type": "event_msg", "payload": {"type": "token_count", "info": {"model_context_window": 100, "last_token_usage": {"input_tokens": 91}}}})).text()
    };
    repo.write("../home/.codex/sessions/2026/03/01/rollout-a.jsonl", rollout(json!(repo.root)));
    repo.write("../home/.codex/sessions/2026/03/02/rollout-b.jsonl", rollout(json!("/elsewhere")));
    let report = repo.json("context");
    assert!(text(&report["transcript"]).ends_with("rollout-a.jsonl"));
    assert_eq!(
        json!([report["agent"], report["grade"], report["pressure"]["band"]]),
        json!(["codex", "L1", "compress"])
    );
}

#[test]
fn the_state_block_draws_on_the_transcript_and_git() {
    let repo = Repo::empty(&[]).committed();
    repo.write("cart.ts", "");
    Talk::healthy().plan("completed", "in_progress").waste().graded(&repo);
    insta::assert_snapshot!(repo.medic("context ../talk.jsonl --state").stdout);
}

#[test]
fn the_hook_briefs_once_and_escalates_only_if_that_did_not_help() {
    let (repo, prompt) = (Repo::empty(&[]), "UserPromptSubmit");
    let before = repo.everything();
    let talk = Talk::healthy().plan("completed", "in_progress");
    assert_eq!(talk.hooked(&repo, prompt), "");
    let talk = talk.waste();
    let brief = talk.hooked(&repo, "PostToolUse");
    assert!(
        brief.contains("L1") && brief.contains("Round the tax") && !brief.contains("Finalized"),
        "{brief}"
    );
    assert_eq!(talk.hooked(&repo, prompt), "");
    let talk = talk.user("Go on").waste();
    assert_eq!(talk.hooked(&repo, prompt), "");
    let talk = talk.user("Go on").waste();
    assert!(talk.hooked(&repo, prompt).contains("Finalized: Parse."));
    let talk = talk.user("Go on").work(2).user("Go on").work(2);
    assert_eq!(talk.hooked(&repo, prompt), "");

    assert!(talk.hooked(&repo, "SessionStart compact").ends_with("Open items: Round."));
    let talk = talk.line(json!({"type": "system", "subtype": "compact_boundary"}));
    assert_eq!(talk.hooked(&repo, prompt), "");
    assert!(repo.everything() == before);
    // Another conversation under the same name starts afresh.
    assert!(Talk::healthy().waste().hooked(&repo, prompt).contains("L1"));
}

#[test]
fn the_hook_resumes_and_never_fails() {
    let repo = Repo::empty(&[]);
    let mut talk = Talk::healthy();
    talk.hooked(&repo, "PostToolUse");
    talk.lines[0]["message"]["content"] = "Round the TAX in the cart".into();
    assert!(
        talk.waste().hooked(&repo, "PostToolUse").contains("the tax"),
        "it read the start again"
    );
    for (args, input) in [
        ("--no-such-flag", "{}"),
        ("--format dot", ""),
        ("", "not JSON"),
        ("", r#"{"transcript_path": "/", "hook_event_name": "PostToolUse"}"#),
    ] {
        assert_eq!(hook(&repo, args, input).stdout, "");
    }
}

#[test]
fn install_proposes_the_entry_and_keeps_the_rest_of_the_settings() {
    let (repo, file) = (Repo::empty(&[]), ".claude/settings.json");
    let own =
        "{\n\t\"zeta\":   [1,2],\n\t\"hooks\": {\n\t\t\"PostToolUse\": [{\"matcher\": \"Edit\"}";
    repo.write(file, format!("{own}]\n\t}}\n}}\n"));
    let before = repo.files();
    repo.json("install --context-hook");
    assert!(repo.files() == before);
    repo.json("apply");
    let settings: Value = serde_json::from_str(&repo.read(file)).unwrap();
    let command = text(&settings["hooks"]["PostToolUse"][1]["hooks"][0]["command"]);
    assert!(command.contains("medic context --hook"), "{command}");
    assert!(
        repo.read(file).starts_with("{\n\t\"zeta\":   [1,2],\n")
            && repo.read(file).contains("{\"matcher\": \"Edit\"}")
    );
    assert_eq!(repo.json("install --context-hook")["patches"], json!([]));
}

#[test]
fn the_hook_speaks_of_waste_alone() {
    let repo = Repo::empty(&[]);
    let talk = Talk::healthy()
        .plan("in_progress", "pending")
        .work(40)
        .wander("a.ts")
        .restate(40)
        .correct();
    assert_eq!(talk.graded(&repo)["grade"], "L3");
    assert_eq!(talk.hooked(&repo, "PostToolUse"), "");
    let brief = talk.waste().hooked(&repo, "PostToolUse");
    assert!(
        brief.contains("L1") && brief.contains("Bash ls repeats") && !brief.contains("creep"),
        "{brief}"
    );
}

#[test]
fn looking_again_is_no_waste_after_a_command_or_a_wait_or_a_call_that_never_ran() {
    let repo = Repo::empty(&[]);
    let bash = |talk: Talk, command: &str| talk.call("Bash", json!({"command": command}), "same");
    let between = |other: fn(usize) -> String| {
        Talk::healthy().times(4, |talk, n| bash(bash(talk, "git diff"), &other(n))).graded(&repo)["grade"].clone()
    };
    assert_eq!(between(|n| format!("gofmt -w {n}.go")), "healthy");
    assert_eq!(between(|n| format!("cat {n}.go | head")), "L1");
    assert_eq!(between(|_| "npm test".into()), "L1");
    let skipped = "<tool_use_error>Sibling tool call errored</tool_use_error>";
    for talk in [
        Talk::healthy().times(4, |talk, _| bash(talk, "sleep 30 && gh run view")),
        Talk::healthy().times(4, |talk, _| talk.call("Read", json!({}), skipped)),
    ] {
        assert_eq!(talk.graded(&repo)["grade"], "healthy");
    }
}

fn state(repo: &Repo, talk: &Talk) -> Value {
    repo.write("../talk.jsonl", talk.text());
    repo.json("context ../talk.jsonl --state")["state"].clone()
}

#[test]
fn a_new_request_replaces_the_objective_and_retires_the_plan() {
    let repo = Repo::empty(&[]);
    let planned = Talk::healthy().plan("completed", "in_progress");
    for (said, objective) in [
        ("Now fix the login page", "Now fix the login page"),
        ("No, drop that and fix the login", "No, drop that and fix the login"),
        ("<my-button> does not render", "<my-button> does not render"),
        ("请修复登录页面的错误", "请修复登录页面的错误"),
        (
            "<command-message>review</command-message><command-name>/review</command-name>",
            "/review",
        ),
        ("<command-name>/fix</command-name><command-args>the tax</command-args>", "/fix the tax"),
    ] {
        let talk = planned.clone().user(said).work(40);
        let state = state(&repo, &talk);
        assert_eq!(
            json!([state["objective"], state["remaining"], state["damage_level"]]),
            json!([objective, [], "healthy"])
        );
        assert_eq!(talk.plan("pending", "pending").graded(&repo)["grade"], "healthy");
    }
    for said in [
        "hi",
        "Yes please, let's do option 2",
        "No, use whole cents",
        "continue where you left off",
        "what does that flag do?",
        "Operation stopped by hook: another session is active",
        "<teammate-message from=\"a\">Fix the login page</teammate-message>",
        "<command-name>/compact</command-name><command-args>keep the tests</command-args>",
    ] {
        let state = state(&repo, &planned.clone().user(said));
        assert_eq!(
            json!([state["objective"], state["remaining"]]),
            json!(["Round the tax in the cart", ["Round"]]),
            "{said}"
        );
    }
    assert_eq!(state(&repo, &Talk::default().user("Hi there!"))["objective"], "unknown");
    assert_eq!(state(&repo, &Talk::default().user("hi").user("Refactor"))["objective"], "Refactor");
}

#[test]
fn codex_preambles_are_no_objective() {
    let user = |talk: Talk, text: &str| {
        talk.line(json!({"type": "response_item", "payload": {"type": "message", "role": "user", "content": [{"text": text}]}}))
    };
    let talk =
        user(Talk::default(), "# Context from my IDE\n\n## My request for Codex:\nRound the tax");
    let talk = user(talk, "<recommended_plugins>Some new plugins</recommended_plugins>");
    assert_eq!(state(&Repo::empty(&[]), &talk)["objective"], "Round the tax");
}

#[test]
fn pressure_is_told_once_before_each_compaction() {
    let (repo, event) = (Repo::empty(&[]), "PostToolUse");
    let mut talk = Talk::healthy();
    for _ in 0..2 {
        talk = talk.tokens(139_000);
        assert_eq!(talk.hooked(&repo, event), "");
        talk = talk.tokens(142_000);
        assert_eq!(talk.graded(&repo)["pressure"]["band"], "normal");
        assert!(talk.hooked(&repo, event).contains("71% (compaction is near)"));
        talk = talk.tokens(160_000);
        assert_eq!(talk.hooked(&repo, event), "");
        talk = talk.line(json!({"type": "system", "subtype": "compact_boundary"}));
        assert!(talk.hooked(&repo, "SessionStart compact").contains("was compacted"));
    }
}

#[test]
fn a_brief_goes_neither_to_a_subagent_nor_to_a_new_request() {
    for (key, value, is_kept) in [("agent_id", "a1", true), ("prompt", "Fix the login page", false)]
    {
        let (talk, repo) = (Talk::healthy().waste(), wasteful());
        let input = json!({"transcript_path": repo.beside("talk.jsonl"), "hook_event_name": "UserPromptSubmit", key: value});
        assert_eq!(hook(&repo, "", &input.to_string()).stdout, "");
        assert_eq!(talk.hooked(&repo, "PostToolUse").contains("L1"), is_kept);
    }
}
