//! What has been released stays: commands, settings, exit statuses, rules, keys and fingerprints.
//!
//! The lists are in `tests/released/`. They only grow, and an addition to the product fails no test.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};

use serde_json::{Value, json};

use crate::backlog::DAWN;
use crate::cases::{depend, platforms, servers};
use crate::diagnosis::{FEATURE, LAMP};
use crate::support::{Ran, Repo, TASK_1, TASK_2, TASK_3, TASKS, column, items, task, text};
use crate::{context, ecosystem, grid, harden, scope};

/// In a file, each line is `subject` or `subject: word word`.
#[derive(Default)]
struct List(BTreeMap<String, BTreeSet<String>>);

fn list_path(name: &str) -> String {
    format!("{}/tests/released/{name}.txt", env!("CARGO_MANIFEST_DIR"))
}

impl List {
    fn released(name: &str) -> Self {
        let mut list = Self::default();
        for line in fs::read_to_string(list_path(name)).unwrap().lines() {
            let (subject, words) = line.split_once(": ").unwrap_or((line, ""));
            list.add(subject, words.split_whitespace());
        }
        assert!(!list.0.is_empty(), "{name}.txt is empty");
        list
    }

    fn add<'a>(&mut self, subject: &str, words: impl IntoIterator<Item = &'a str>) {
        self.0.entry(subject.into()).or_default().extend(words.into_iter().map(String::from));
    }

    #[track_caller]
    fn assert_has_all_of(&self, name: &str) {
        if std::env::var_os("GIT_MEDIC_TEST_RECORD").is_some() {
            self.record(name);
        }
        let mut gone = Vec::new();
        for (subject, released) in Self::released(name).0 {
            let Some(present) = self.0.get(&subject) else {
                gone.push(subject);
                continue;
            };
            for word in released.difference(present) {
                gone.push(format!("{subject}: {word}"));
            }
        }
        assert!(gone.is_empty(), "released in {name}.txt, and now gone:\n{}", gone.join("\n"));
    }

    /// Adds to the file, and removes nothing from it.
    fn record(&self, name: &str) {
        let exists = fs::exists(list_path(name)).unwrap();
        let mut all = if exists { Self::released(name) } else { Self::default() };
        for (subject, words) in &self.0 {
            all.add(subject, words.iter().map(String::as_str));
        }
        let mut lines = String::new();
        for (subject, words) in all.0 {
            lines += &subject;
            if !words.is_empty() {
                lines += &format!(": {}", Vec::from_iter(words).join(" "));
            }
            lines += "\n";
        }
        fs::write(list_path(name), lines).unwrap();
    }
}

// Commands and options

/// Each entry of a help text, with its wrapped lines joined. Two spaces end its head.
fn help_entries(help: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in help.lines() {
        let indent = line.len() - line.trim_start().len();
        if indent == 2 || (indent == 6 && line.trim_start().starts_with("--")) {
            entries.push(format!("{}  ", line.trim()));
        } else if let Some(entry) = entries.last_mut() {
            *entry += &format!("{} ", line.trim());
        }
    }
    entries
}

/// The items of a note such as `[possible values: a, b]`.
fn help_note(description: &str, label: &str) -> Vec<String> {
    let description = Vec::from_iter(description.split_whitespace()).join(" ");
    let Some((_, rest)) = description.split_once(&format!("[{label}: ")) else { return Vec::new() };
    rest.split_once(']').unwrap().0.split(", ").map(String::from).collect()
}

/// Adds the command at `path`, such as ` grid note`, and those below it.
fn add_help(list: &mut List, repo: &Repo, path: &str) {
    let ran = repo.medic(&format!("{path} -h"));
    // A word that only looked like a command, as in an example, is left out.
    if !ran.stdout.contains(&format!("Usage: git medic{path}")) {
        return;
    }
    assert_eq!(ran.status, Some(0), "{path}: {ran}");
    let command = format!("medic{path}");
    let mut position = 0;
    // The long help has every option, and the short one has their values on one line.
    let is_option = |entry: &String| entry.starts_with('-');
    let rare =
        help_entries(&repo.medic(&format!("{path} --help")).stdout).into_iter().filter(is_option);
    for entry in help_entries(&ran.stdout).into_iter().chain(rare) {
        let (head, description) = entry.split_once("  ").unwrap();
        let mut words = help_note(description, "possible values");
        let name = if head.starts_with(['<', '[']) {
            position += 1;
            if head.starts_with('[') {
                words.push("(optional)".into());
            }
            format!("argument-{position}")
        } else if head.starts_with('-') {
            let mut names: Vec<_> =
                head.split([',', ' ']).filter(|word| word.starts_with('-')).collect();
            let long = names.pop().unwrap().trim_end_matches('.');
            words.extend(names.into_iter().map(String::from));
            words.extend(help_note(description, "alias"));
            words.extend(help_note(description, "aliases"));
            if head.contains('<') {
                words.push("(value)".into());
            }
            if head.contains('[') {
                words.push("(optional)".into());
            }
            long.to_owned()
        } else {
            if head.chars().all(|c| c.is_ascii_lowercase() || c == '-') {
                add_help(list, repo, &format!("{path} {head}"));
            }
            continue;
        };
        list.add(&command, [&*name]);
        if !words.is_empty() {
            list.add(&format!("{command} {name}"), words.iter().map(String::as_str));
        }
    }
}

#[test]
fn commands_and_their_options() {
    let mut list = List::default();
    let repo = Repo::empty(&[]);
    add_help(&mut list, &repo, "");
    let help = Ran::of(repo.command("git").args(["medic", "help", "check"]));
    assert!(help.status == Some(0) && help.stdout.contains("--staged"), "{help}");
    list.assert_has_all_of("commands");
}

/// The help does not show these, so each is run beside the spelling that it stands for.
#[test]
fn other_spellings() {
    let repo = grid::cart().with("sick").committed();
    repo.write("../prs.json", json!(harden::three(&["rule/unused-import"])).to_string());
    write_moves(&repo);
    for line in fs::read_to_string(list_path("spellings")).unwrap().lines() {
        let (other, usual) = line.split_once(" = ").unwrap();
        let outcome = |args| {
            let copy = repo.copy();
            let ran = copy.medic(args);
            assert!(matches!(ran.status, Some(0 | 1)) && !ran.stdout.is_empty(), "{args}: {ran}");
            (ran.stdout.replace(copy.root.to_str().unwrap(), ""), copy.files())
        };
        assert!(outcome(other) == outcome(usual), "`{other}` is no longer `{usual}`");
    }
}

#[test]
fn rule_names() {
    let catalogue = Repo::empty(&[]).json("rules");
    let mut list = List::default();
    for name in column(&catalogue["rules"], "name") {
        list.add(name, []);
    }
    list.assert_has_all_of("rules");
}

// Settings

#[test]
fn settings_and_their_values_are_accepted() {
    let repo = Repo::healthy();
    let with_settings = |settings: &[String]| {
        let mut git = repo.command("git");
        for setting in settings {
            git.args(["-c", setting]);
        }
        let ran = Ran::of(git.args(["medic", "check", "--only", "bom"]));
        assert_eq!(ran.status, Some(0), "{ran}");
        ran.stderr
    };
    assert!(with_settings(&["medic.nothing=1".into()]).contains("no such setting"));

    // Every assignment is validated, even one that a later one overrides.
    let mut settings = Vec::new();
    for (key, values) in List::released("settings").0 {
        for value in values {
            if !key.contains("<rule>") {
                settings.push(format!("{key}={value}"));
                continue;
            }
            for rule in List::released("rules").0.keys() {
                settings.push(format!("{}={value}", key.replace("<rule>", rule)));
            }
        }
    }
    let said = with_settings(&settings);
    assert!(!said.contains("warning"), "{said}");
}

/// Asserts what the command's JSON has at `pointer`, without the setting and then with it.
#[track_caller]
fn assert_effect(repo: &Repo, setting: &str, args: &str, pointer: &str, expected: Value) {
    let repo = repo.copy();
    let without = repo.json(args).pointer(pointer).cloned();
    repo.git(&format!("config medic.{setting}"));
    let with = repo.json(args).pointer(pointer).cloned();
    assert_eq!(json!([without, with]), expected, "medic.{setting}");
}

#[test]
fn a_boards_settings_have_their_effects() {
    let (sick, first) = (Repo::sick(), "/findings/0/rule");
    let severity = "/findings/0/severity";
    assert_effect(
        &sick,
        "phantom.severity note",
        "check --only phantom",
        severity,
        json!(["error", "note"]),
    );
    let errors = "check --skip malformed-frontmatter";
    assert_effect(&sick, "skip phantom", errors, severity, json!(["error", "warning"]));
    assert_effect(&sick, "autoApply true", "", "/run/sequence", json!([null, 1]));
    assert_eq!(sick.medic("check").status, Some(1));
    sick.git("config medic.failOn never");
    assert_eq!(sick.medic("check").status, Some(0));
    // Both ways of swapping leave the same files, so only a wrong value shows that it is read.
    sick.git("config medic.atomicExchange sometimes");
    sick.refuses("--apply", &["true or false"]);

    let repo = Repo::healthy();
    repo.write("plans/TASKS.md", "# Tasks\n");
    assert_effect(&repo, "board plans", "check", "/boards/0/path", json!([".gald3r", "plans"]));
    repo.edit(FEATURE, "[1, 2]", "[]");
    assert_effect(&repo, "level 1", "check", first, json!(["unlinked-feature", null]));
    repo.edit(TASK_3, "status: pending", "status: paused\nmedic_ignore: [status-mismatch]");
    platforms(&repo, "2026-02-27");
    ecosystem::link(&repo, "2026-02-27", "");
    for (setting, rule) in [
        ("allowIgnore false", "status-mismatch"),
        ("crawlMaxAgeDays 1", "stale-platform-docs"),
        ("peerMaxAgeDays 1", "stale-peer-snapshot"),
    ] {
        assert_effect(&repo, setting, &format!("check --only {rule}"), first, json!([null, rule]));
    }
}

#[test]
fn hardens_settings_have_their_effects() {
    let mut pulls = harden::three(&["rule/a"]);
    let repo = harden::project(&pulls);
    let (list, count) = ("harden list --from ../prs.json", "/candidate_count");
    assert_effect(&repo, "harden.minPrs 4", list, count, json!([1, 0]));
    assert_effect(&repo, "harden.windowDays 7", list, count, json!([1, 0]));

    let declined = repo.copy();
    declined.json("harden decline rule/a --from ../prs.json");
    let why = "harden why rule/a --from ../prs.json";
    assert_effect(&declined, "harden.lapsePrs 5", why, "/lapses_after", json!([3, 5]));

    pulls[0]["comments"][0]["authorAssociation"] = "NONE".into();
    repo.write("../prs.json", json!(pulls).to_string());
    assert_effect(&repo, "harden.bots auditor", list, count, json!([0, 1]));
}

#[test]
fn the_hooks_settings_have_their_effects() {
    let repo = Repo::healthy();
    repo.append(TASKS, PHANTOM);
    repo.commit("Drift");
    let push = |repo: &Repo| run_hook(repo, "pre-receive").status;
    assert_eq!(push(&repo), Some(1));
    for setting in ["warnOnly true", "refs release/*"] {
        let repo = repo.copy();
        repo.git(&format!("config medic.{setting}"));
        assert_eq!(push(&repo), Some(0), "{setting}");
    }
}

// Exit statuses

const PHANTOM: &str = "- [📋] **Task 005**: Gone\n";

/// Runs a hook as git would for the last commit, in a copy where that commit is still to come.
fn run_hook(repo: &Repo, args: &str) -> Ran {
    let repo = repo.copy();
    let new = repo.head();
    repo.git("reset -q --soft HEAD^");
    let old = repo.head();
    let input = if args.starts_with("pre-push") {
        format!("refs/heads/main {new} refs/heads/main {old}\n")
    } else {
        format!("{old} {new} refs/heads/main\n")
    };
    repo.write("../input", input);
    let input = File::open(repo.beside("input")).unwrap();
    Ran::of(repo.medic_command(&format!("hook {args}")).stdin(input))
}

#[track_caller]
fn assert_statuses(repo: &Repo, expected: &[(&str, i32)]) {
    for (args, status) in expected {
        let ran = repo.medic(args);
        assert_eq!(ran.status, Some(*status), "`{args}`: {ran}");
    }
}

#[test]
fn exit_statuses_of_the_boards_commands() {
    assert_statuses(&Repo::healthy(), &[("", 0), ("check", 0), ("check --fail-on note", 0)]);
    assert_statuses(&Repo::empty(&[]), &[("", 2), ("check", 2), ("rules", 0), ("init", 0)]);
    assert_statuses(
        &Repo::sick(),
        &[
            ("--no-such-option", 2),
            ("no-such-command", 2),
            ("explain no-such-rule", 2),
            ("check --rev no-such-commit", 2),
            ("apply", 2),
            ("undo", 2),
            ("check", 1),
            ("check --json", 1),
            ("check --format sarif", 1),
            ("check --fail-on never", 0),
            ("check --since HEAD", 0),
            ("check --only orphan", 0),
            ("check --only orphan --fail-on warning", 1),
            ("--dry-run", 1),
            ("", 1),
            // These do not examine, so the findings do not count.
            ("show", 0),
            ("graph", 0),
            ("apply", 0),
            ("log", 0),
            ("undo", 0),
            // What remains decides: first the phantom, then nothing.
            ("--apply", 1),
            ("--apply --level 2", 0),
        ],
    );
}

#[test]
fn exit_statuses_of_the_companions() {
    let repo = scope::started();
    assert_statuses(&repo, &[("scope check", 0), ("scope start TASK.md", 2)]);
    repo.write("README.md", "Outside\n");
    assert_statuses(
        &repo,
        &[("scope check", 1), ("scope finish", 1), ("scope start README.md", 1)],
    );

    let repo = grid::cart();
    assert_statuses(&repo, &[("grid", 0), ("grid verify --test false", 1), ("grid verify 9", 2)]);

    let repo = harden::promoted("rule/label", "Label it.", "gone");
    assert_statuses(
        &repo,
        &[
            ("harden audit", 0),
            ("harden audit --fail-on warning", 1),
            ("harden list --from gone", 2),
        ],
    );

    assert_statuses(
        &context::wasteful(),
        &[
            ("context ../talk.jsonl", 0),
            ("context ../talk.jsonl --fail-on warning", 1),
            ("context ../gone.jsonl", 2),
            // Status 2 would erase the user's prompt.
            ("context --hook --no-such-option", 0),
        ],
    );
}

#[test]
fn exit_statuses_of_the_hooks() {
    let repo = Repo::healthy();
    let assert_hooks = |status| {
        for hook in ["pre-commit", "pre-push origin ../server.git", "pre-receive"] {
            let ran = run_hook(&repo, hook);
            assert_eq!(ran.status, Some(status), "{hook}: {ran}");
        }
    };
    repo.append(TASK_3, "More.\n");
    repo.commit("Harmless");
    assert_hooks(0);
    repo.append(TASKS, PHANTOM);
    repo.commit("Drift");
    assert_hooks(1);
    repo.git("config medic.level deep");
    assert_hooks(2);
}

#[test]
fn exit_statuses_of_the_merge_driver() {
    let repo = Repo::healthy();
    let base = repo.read(TASKS);
    repo.write("../base", &base);
    // The second name is no index's, so that file is merged by line.
    for name in ["TASKS.md", "NOTES.md"] {
        for (old, new, status) in
            [("Task 001**: Switch", "Task 001**: Turn", 0), ("in fog", "in rain", 1)]
        {
            repo.write("../ours", base.replace("in fog", "in mist"));
            repo.write("../theirs", base.replace(old, new));
            let args = format!("merge-driver ../base ../ours ../theirs 7 {name}");
            assert_statuses(&repo, &[(&args, status)]);
            assert_eq!(repo.read("../ours").contains("<<<<<<<"), status == 1);
        }
    }
    assert_statuses(&repo, &[("merge-driver ../base ../ours ../gone", 2)]);
}

// JSON keys

impl List {
    /// Adds each object's keys under its path, such as `check .boards[].counts`.
    fn add_keys(&mut self, path: &str, value: &Value) {
        match value {
            Value::Object(object) => {
                for key in object.keys() {
                    self.add(path, [&*key.replace(' ', "%20")]);
                }
                let dot = if path.contains(" .") { "." } else { " ." };
                for (key, inner) in object {
                    self.add_keys(&format!("{path}{dot}{key}"), inner);
                }
            }
            Value::Array(array) => {
                for item in array {
                    self.add_keys(&format!("{path}[]"), item);
                }
            }
            _ => {}
        }
    }

    #[track_caller]
    fn add_output(&mut self, command: &str, ran: &Ran) {
        let output: Value =
            serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{command}: {ran}"));
        assert_eq!(output["schema"], 1, "{command}");
        self.add_keys(command, &output);
    }

    /// Runs `command args`, and lists the keys under `command`.
    #[track_caller]
    fn run(&mut self, repo: &Repo, command: &str, args: &str) {
        let ran = repo.medic(&format!("{command} {args} --json"));
        self.add_output(format!("medic {command}").trim_end(), &ran);
    }
}

/// Its last commit brings findings with each of the keys that only some have.
fn troubled_gald3r() -> Repo {
    let repo = Repo::sick().with("framework");
    ecosystem::workspace(&repo).append("README.md", "Dirt.\n");
    ecosystem::link(&repo, "2026-01-01", "");
    repo.write(".gald3r/linking/INBOX.md", "# Inbox\n");
    servers(&repo, 11);
    let origin = "source_harvest: a\nadopted_from: b\nworkspace_repos: [c]\ndelegated_to: d\nsource_quarantine: e\ntype:";
    repo.write(
        ".gald3r/archive/tasks/task009_old.md",
        task("9", "Old", "completed").replace("type:", origin),
    );
    // Once these are gone, the faults that they hid are uncovered.
    let clean = repo.read(TASKS);
    repo.append(TASKS, MARKERS);
    repo.commit("Conflict");
    repo.write(TASKS, clean);
    depend(&repo, TASK_3, "1");
    repo.edit(TASK_2, "type: feature\n", "");
    repo.rename(".gald3r/tasks/task004_bulb.md", ".gald3r/tasks/paused/task004_bulb.md");
    repo.write(".gald3r/tasks/task001_copy.md", repo.read(TASK_1) + "More.\n");
    // No fix can add a key to frontmatter of this form, so one is withheld.
    repo.write(".gald3r/tasks/task006_flow.md", "---\n{id: 6, title: Flow, type: feature}\n---\n");
    repo.commit("Drift");
    repo
}

const MARKERS: &str = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n";

fn troubled_backlog() -> Repo {
    let repo = Repo::backlog();
    let (clock, dusk) = (
        "backlog/tasks/lamp-2.1 - Read-the-clock.md",
        "backlog/completed/lamp-1 - Switch-on-at-dusk.md",
    );
    repo.edit(DAWN, "title: Switch", "title: [Switch");
    repo.edit(DAWN, "- LAMP-1", "- LAMP-1\n  - LAMP-9");
    repo.commit("Break");
    repo.edit(DAWN, "[Switch", "Switch");
    repo.edit(clock, "title: Read", "title: Fix: read");
    repo.write("backlog/completed/lamp-1 - Copy.md", repo.read(dusk) + "More.\n");
    repo.write(
        "backlog/tasks/lamp-4 - Flow.md",
        "---\n{id: LAMP-4, Title: Flow, status: To Do}\n---\n",
    );
    repo.write("backlog/completed/lamp-5 - Open.md", task("LAMP-5", "Open", "To Do"));
    repo.commit("Drift");
    repo
}

/// Leaving a rule out fills `not_checked`, whatever the board.
const DEEP: &str = "--level 4 --skip dependency-cycle";

/// The commands that work on either format.
fn keys_of_board(repo: &Repo) -> List {
    let mut list = List::default();
    list.run(repo, "check", &format!("{DEEP} --blame"));
    list.run(repo, "check --since", &format!("HEAD^ {DEEP}"));
    list.run(repo, "check --merge", &format!("HEAD --rev HEAD^ {DEEP}"));
    for hook in ["pre-commit", "pre-push origin ../server.git", "pre-receive"] {
        let name = hook.split(' ').next().unwrap();
        list.add_output(&format!("medic hook {name}"), &run_hook(repo, &format!("{hook} --json")));
    }
    list.run(repo, "graph", "");

    let repair = format!("{DEEP} --fix wrong-folder --prefer file");
    list.run(repo, "", &format!("{repair} --blame"));
    for command in ["show", "review", "apply", "undo", "log"] {
        list.run(repo, command, "");
    }
    list.run(repo, "", &repair);
    list.run(repo, "drop", "");

    repo.git("clone -q --bare --template= . ../server.git");
    repo.git("remote add origin ../server.git");
    repo.write("../bin/gh", "#!/bin/sh\ntest $2 = list && echo [] && exit\ncat >/dev/null\necho https://example.com/pull/7\n");
    repo.make_executable("../bin/gh");
    let propose = "PATH=$PWD/../bin:$PATH git-medic propose --pr --patches ../patches --json --now 2026-03-02";
    list.add_output("medic propose", &Ran::of(repo.command("sh").args(["-c", propose])));

    list.run(repo, "", &format!("{repair} --apply"));
    list
}

#[test]
#[cfg_attr(windows, ignore = "the stand-in for gh is a shell script")]
fn json_keys_on_a_gald3r_board() {
    keys_of_board(&troubled_gald3r()).assert_has_all_of("json-gald3r");
}

#[test]
#[cfg_attr(windows, ignore = "the stand-in for gh is a shell script")]
fn json_keys_on_a_backlog_board() {
    keys_of_board(&troubled_backlog()).assert_has_all_of("json-backlog");
}

#[test]
fn json_keys_on_plans() {
    let mut list = List::default();
    let features = Repo::speckit();
    features.write("specs/001-bell/spec.md", "# Bell, which is spec 001\n");
    features.commit("Bell");
    let phases = Repo::empty(&[]).with("gsd");
    phases.edit(".planning/ROADMAP.md", "- [x] 01-01", "- [ ] 01-01");
    for repo in [features, phases.committed()] {
        list.run(&repo, "check", DEEP);
        list.run(&repo, "", "--fix duplicate-id");
        for command in ["show", "apply", "log", "undo"] {
            list.run(&repo, command, "");
        }
    }
    list.assert_has_all_of("json-plans");
}

#[test]
fn json_keys_for_agents() {
    let mut list = List::default();
    let repo = Repo::healthy();
    list.run(&repo, "next-id", "--reserve");
    list.run(&repo, "next-id --prune", "");
    list.run(&repo, "install --agent-hook", "--skill");

    repo.append(TASKS, PHANTOM);
    let event = json!({"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": TASKS}});
    repo.write("../event", event.to_string());
    let event = File::open(repo.beside("event")).unwrap();
    let ran = Ran::of(repo.medic_command("hook agent").stdin(event));
    list.add_keys("medic hook agent", &serde_json::from_str(&ran.stdout).unwrap());
    list.assert_has_all_of("json-agents");
}

fn write_moves(repo: &Repo) {
    let moves = json!({"moves": [{"from": LAMP, "to": ".gald3r/subsystems/light/lamp.md"}]});
    repo.write("../moves.json", moves.to_string());
}

#[test]
fn json_keys_of_the_maintenance_commands() {
    let mut list = List::default();
    let repo = Repo::empty(&[]).committed();
    list.run(&repo, "rules", "");
    list.run(&repo, "explain", "phantom");
    list.run(&repo, "install", "--hook pre-commit");
    list.run(&repo, "install", "--hook pre-commit --uninstall");
    list.run(&repo, "init", "--apply");
    list.run(&repo, "install --context-hook", "");

    let repo = Repo::healthy();
    repo.write("CHANGELOG.md", "## [1.2.0] - 2026-01-05\n");
    repo.write(".gald3r/features/feat002_horn.md", "---\nid: feat-002\ntitle: Horn\n---\n");
    repo.commit("More");
    list.run(&repo, "heal", "all --apply");
    list.run(&repo, "curate", "");
    write_moves(&repo);
    list.run(&repo, "curate --proposal-json", "../moves.json --apply");

    repo.write("../new/.gald3r/fresh.md", "Added\n");
    repo.write("../new/.gald3r/TASKS.md", "Skipped\n");
    repo.write("../new/.gald3r/IDEA_BOARD.md/inner.md", "An error, as a file is in its way\n");
    list.run(&repo, "upgrade", "--to-dir ../new");
    repo.remove("../new/.gald3r/IDEA_BOARD.md");
    list.run(&repo, "upgrade", "--to-dir ../new --apply");
    list.assert_has_all_of("json-maintenance");
}

#[test]
fn json_keys_of_harden() {
    let mut list = List::default();
    let mut pulls = harden::three(&["rule/a", "rule/b", "holistic/unclassified"]);
    pulls.push(harden::pull(4, "2026-02-01T00:00:00Z", &["rule/rare"]));
    let repo = harden::project(&pulls);
    for (command, args) in [
        ("harden", ""),
        ("harden list", ""),
        ("harden audit", ""),
        ("harden approve", "rule/a --text Words --apply"),
        ("harden decline", "rule/b"),
        ("harden why", "rule/a"),
        ("harden why", "rule/b"),
        ("harden why", "rule/rare"),
        ("harden status", ""),
    ] {
        list.run(&repo, command, &format!("{args} --from ../prs.json"));
    }
    list.run(&harden::promoted("rule/label", "Log it.", "gone"), "harden audit", "");
    list.assert_has_all_of("json-harden");
}

#[test]
fn json_keys_of_scope() {
    let mut list = List::default();
    let repo = scope::shop();
    list.run(&repo, "scope start", "README.md");
    list.run(&repo, "scope start", "TASK.md");
    list.run(&repo, "scope check", "--task README.md --since HEAD");
    repo.rename("old.txt", "new.txt");
    repo.write(".env", "KEY=1\n");
    list.run(&repo.copy(), "scope finish", "--apply");
    list.run(&repo, "scope check", "--run");
    list.run(&repo, "scope check", "--apply");
    list.assert_has_all_of("json-scope");
}

#[test]
fn json_keys_of_grid() {
    let mut list = List::default();
    let repo = grid::project(&[("src/tax.ts", "// TODO: round\n")]);
    repo.append(grid::SUMMARY, "| No TODOs | YES |\n");
    repo.edit(grid::SUMMARY, "src/tax.ts", "src/tax.ts, src/old.ts");
    repo.edit(grid::STATE, "percent: 25", "percent: 10");
    list.run(&repo, "grid", "--apply --no-commit");
    list.run(&repo, "grid verify", "");
    list.run(&repo, "grid note", "Cents");
    list.run(&repo, "grid heartbeat", "");
    repo.append("src/tax.ts", "round\n");
    list.run(&repo, "grid commit", "-m Round src/tax.ts");
    list.run(&repo, "grid checkpoint", "");
    list.run(&repo, "grid resume", "");
    // The checkpoint now cites a commit that is no longer there.
    repo.git("reset -q HEAD^");
    list.run(&repo, "grid resume", "");
    list.assert_has_all_of("json-grid");
}

#[test]
fn json_keys_of_context() {
    let mut list = List::default();
    let repo = context::wasteful();
    list.run(&repo, "context", "../talk.jsonl --state");
    repo.write("../empty.jsonl", "");
    list.run(&repo, "context", "../empty.jsonl");

    repo.write(
        "../event",
        r#"{"transcript_path": "../talk.jsonl", "hook_event_name": "PostToolUse"}"#,
    );
    let event = File::open(repo.beside("event")).unwrap();
    let ran = Ran::of(repo.medic_command("context --hook").stdin(event));
    list.add_keys("medic context --hook", &serde_json::from_str(&ran.stdout).unwrap());
    list.assert_has_all_of("json-context");
}

#[test]
fn sarif_keys() {
    let mut list = List::default();
    for (format, repo) in [("gald3r", troubled_gald3r()), ("backlog", troubled_backlog())] {
        let ran = repo.medic(&format!("check {DEEP} --format sarif"));
        let log: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(log["version"], "2.1.0");
        list.add_keys(format, &log);
    }
    list.assert_has_all_of("sarif");
}

// Fingerprints

/// Code scanning keeps its alerts, and their dismissals, by fingerprint.
#[test]
fn fingerprints() {
    let (backlog, both) = (Repo::backlog(), Repo::healthy().with("backlog"));
    // A finding without an id goes by its file's name, which the two boards here share.
    for (repo, board) in [(&backlog, "backlog"), (&both, "backlog"), (&both, ".gald3r")] {
        repo.write(&format!("{board}/tasks/notes.md"), MARKERS);
        repo.write(&format!("{board}/tasks/task-7 - Twin.md"), task("7", "Twin", "Done") + MARKERS);
        repo.write(&format!("{board}/tasks/task-8 - Binary.md"), b"\0\x01\x02");
        repo.write("backlog/config.yml", repo.read("backlog/config.yml").replace("lamp", "task"));
    }
    let files = Repo::healthy();
    files.remove(".gald3r/bugs/paused");
    files.remove(".gald3r/tasks/paused");
    files.edit(".gald3r/PLAN.md", "# Plan", "\u{feff}# Plan");
    depend(&files, TASK_3, "8, 9");

    let mut list = List::default();
    for (name, repo, rules) in [
        (
            "sick",
            Repo::sick(),
            "phantom,orphan,status-mismatch,expired-claim,malformed-frontmatter",
        ),
        ("files", files, "missing-folder,bom,missing-dependency"),
        (
            "backlog",
            troubled_backlog(),
            "duplicate-id,malformed-frontmatter,missing-dependency,wrong-folder",
        ),
        ("backlog-alone", backlog, "conflict-markers,unreadable-file"),
        ("both", both, "conflict-markers,unreadable-file"),
    ] {
        let found = repo.json(&format!("check --only {rules}"))["findings"].take();
        for finding in items(&found) {
            let subject = format!("{name} {} {}", text(&finding["rule"]), text(&finding["path"]));
            list.add(&subject, [text(&finding["fingerprint"])]);
        }
        let sarif = repo.medic(&format!("check --only {rules} --format sarif")).stdout;
        for fingerprint in column(&found, "fingerprint") {
            assert!(sarif.contains(&format!("\"gitMedic/v1\": \"{fingerprint}\"")), "{sarif}");
        }
    }
    list.assert_has_all_of("fingerprints");
}
