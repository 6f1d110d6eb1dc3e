//! What a write must prove: its place, its target and its direction, and that it exposes nothing.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::cases::CompanionCase;
use crate::gsd::{ROADMAP, SUMMARY, VERIFICATION};
use crate::renumbering::{BELL, HORN, add, board, id_of, merged};
use crate::speckit::{self, feature};
use crate::support::{Ran, Repo, TASK_3, TASKS, column, items, text};

const RENUMBER: &str = "--fix duplicate-id --apply --no-report-files";
const SECRET: &str = "swordfish";

pub const MERGES: &[CompanionCase] = &[CompanionCase {
    rule: "changed-target",
    command: "check --merge main",
    fires: || forked_before_the_repair(HORN).0,
    quiet: || forked_before_the_repair(BELL).0,
}];

/// `ringing` is checked out, and depends on Bell as task 2. Main has since let `keeper` keep that id.
fn forked_before_the_repair(keeper: &str) -> (Repo, Ran) {
    let repo = merged(|repo| {
        repo.commit("Bell");
        repo.git("branch ringing");
        repo.write("README.md", "More\n");
    });
    repo.git("checkout -q ringing");
    add(&repo, "7", "Ring", "dependencies: [TASK-2]\n");
    repo.commit("Ring");
    repo.git("checkout -q main");
    repo.git("worktree add -q --detach ../linked");
    let ran = repo.medic(&format!("{RENUMBER} --keep {keeper}"));
    repo.git("checkout -q ringing");
    (repo, ran)
}

#[test]
fn a_renumbering_names_the_branches_and_worktrees_that_have_the_old_id() {
    let (repo, ran) = forked_before_the_repair(HORN);
    assert!(ran.stderr.contains("branch ringing") && ran.stderr.contains("linked"), "{ran}");
    repo.git("checkout -q main");
    repo.git("mv backlog/tasks/task-8-Bell.md backlog/tasks/task-8-Gong.md");
    repo.commit("Retitle");
    repo.git("checkout -q ringing");
    repo.git("merge -q --no-edit main");
    assert_eq!(repo.findings("check --since main"), ["changed-target task-7"]);
    assert!(!forked_before_the_repair(BELL).1.stderr.contains("ringing"));
}

#[test]
fn a_feature_branch_is_told_its_new_name() {
    let repo = Repo::speckit();
    repo.git("checkout -q -b 002-storm-horn");
    feature(&repo, "002-storm-horn", "");
    repo.commit("Horn");
    let ran = repo.medic(RENUMBER);
    assert!(ran.stderr.contains("git branch -m 002-storm-horn 003-storm-horn"), "{ran}");
}

#[test]
#[cfg(unix)]
fn a_file_that_is_saved_during_a_move_is_named() {
    let repo = Repo::speckit();
    feature(&repo, "002-storm-horn", "");
    repo.commit("Horn");
    repo.hook(
        "pre-commit",
        &format!("echo notes > '{}'", repo.path("specs/002-storm-horn/late.md").display()),
    );
    assert!(repo.medic(RENUMBER).stderr.contains("specs/002-storm-horn/late.md"));
}

pub fn encrypt(repo: &Repo, pattern: &str) {
    for step in ["clean", "smudge"] {
        repo.git_with(&["config", &format!("filter.crypt.{step}"), "tr a-z n-za-m"]);
    }
    repo.write(".gitattributes", format!("{pattern} filter=crypt\n"));
}

pub fn has_in_an_object(repo: &Repo, word: &str) -> bool {
    let objects =
        repo.command("git").args(["cat-file", "--batch-all-objects", "--batch"]).output().unwrap();
    objects.stdout.windows(word.len()).any(|part| part == word.as_bytes())
}

#[test]
#[cfg(unix)]
fn a_move_out_from_under_a_filter_is_withheld() {
    for (pattern, moves) in [("specs/002-s*/**", false), ("specs/*-storm-horn/**", true)] {
        let repo = Repo::speckit();
        encrypt(&repo, pattern);
        feature(&repo, "002-storm-horn", SECRET);
        repo.commit("Horn");
        let run = repo.json(RENUMBER);
        assert_eq!(repo.path("specs/003-storm-horn").exists(), moves, "{run:#}");
        assert!(moves || text(&run["findings"][0]["withheld"]).contains("filter=crypt"));
        assert!(!has_in_an_object(&repo, SECRET), "{pattern}");
    }
}

#[test]
#[cfg(unix)]
fn no_way_of_delivery_stores_a_filtered_file_in_the_clear() {
    let repo = Repo::speckit();
    encrypt(&repo, "specs/*-storm-horn/**");
    feature(&repo, "002-storm-horn", &format!("{SECRET} is in specs/002-storm-horn/plan.md"));
    repo.commit("Horn");
    let patches = repo.beside("patches");
    let steps = [
        "--fix duplicate-id",
        "review",
        "apply",
        "undo",
        "propose --fix duplicate-id",
        &format!("propose --fix duplicate-id --patches {}", patches.display()),
    ];
    for step in steps {
        repo.json(step);
        assert!(!has_in_an_object(&repo, SECRET), "{step}");
    }
    let files: Vec<_> = crate::support::read_tree(&patches).into_values().collect();
    assert!(!files.is_empty() && !String::from_utf8_lossy(&files.concat()).contains(SECRET));
}

#[test]
#[cfg(unix)]
fn an_undo_does_not_move_a_file_out_from_under_its_filter() {
    let repo = Repo::speckit();
    encrypt(&repo, "specs/*-storm-horn/**");
    feature(&repo, "002-storm-horn", SECRET);
    repo.commit("Horn");
    repo.json(RENUMBER);
    repo.write(".git/info/attributes", "specs/002-*/** -filter\n");
    repo.refuses("undo", &["filter"]);
    assert!(!has_in_an_object(&repo, SECRET));
}

#[test]
#[cfg(unix)]
fn a_filtered_records_title_is_not_copied_into_a_plain_index() {
    let repo = Repo::healthy();
    encrypt(&repo, "task005*");
    repo.write(".gald3r/tasks/task005_x.md", crate::support::task("5", SECRET, "pending"));
    repo.commit("A private task");
    repo.json("--apply --no-report-files");
    assert!(text(&repo.finding("orphan")["withheld"]).contains("filter=crypt"));
    assert!(!has_in_an_object(&repo, SECRET));
}

#[test]
fn a_move_that_a_script_names_waits_and_the_printed_command_takes_the_script_in() {
    let repo = board();
    repo.rename("backlog/tasks/task-1-Lamp.md", "backlog/tasks/lamp.md");
    let script = "cat \"backlog/tasks/lamp.md\"\n";
    repo.write("tests/show.sh", script);
    repo.write("tests/bare.sh", "cat backlog/tasks/lamp.md\n");
    repo.commit("Hide it");
    assert_eq!(repo.json("--apply")["patches"], json!([]));

    let proposal = repo.medic("--fix hidden-record").stdout;
    assert!(proposal.find("tests/show.sh:1: cat") < proposal.find("diff --git"), "{proposal}");
    let planned = repo.json("--fix hidden-record");
    assert_eq!(
        column(&planned["patches"][0]["leftovers"], "path"),
        ["tests/bare.sh", "tests/show.sh"]
    );
    repo.json(text(&planned["rewrite_command"]).strip_prefix("git medic ").unwrap());
    repo.json("apply");
    assert_eq!(repo.read("tests/show.sh"), script.replace("lamp.md", "task-1 - lamp.md"));
    // A name with spaces would be several words there.
    assert_eq!(repo.read("tests/bare.sh"), "cat backlog/tasks/lamp.md\n");
}

/// The class of the fix for a path to `specs/007-night-log`, in a file, with or without a rename in history.
fn stale_path_fix(file: &str, sample: &str, was_renamed: bool) -> Value {
    let (repo, old) = (Repo::speckit(), "specs/007-night-log");
    repo.remove(".specify/feature.json");
    repo.write(file, sample.replace('@', old));
    repo.commit("Write it");
    if was_renamed {
        for step in
            [format!("mv specs/002-night-log {old}"), format!("mv {old} specs/002-night-log")]
        {
            repo.git(&step);
            repo.commit("Renumber by hand");
        }
    }
    let findings = repo.json("check --only stale-path")["findings"].take();
    items(&findings).first().map_or(json!("no finding"), |finding| finding["fix"].clone())
}

#[test]
fn the_place_and_the_proof_decide_what_becomes_of_a_stale_path() {
    let own = "specs/002-night-log/notes.md";
    for (file, sample, with_rename, by_name_alone) in [
        (own, "Read @/spec.md", json!("safe"), json!("safe")),
        (own, "**Input**: /home/a/b/@/spec.md", json!("review"), json!("review")),
        (own, "Run `git rm -r @`", Value::Null, Value::Null),
        (own, "From @ to 002-night-log", json!("no finding"), json!("no finding")),
        (own, "```\n@\n```", json!("no finding"), json!("no finding")),
        ("README.md", "[It](@/spec.md)", json!("safe"), Value::Null),
        ("README.md", "Avoid @/spec.md", json!("review"), Value::Null),
        ("README.md", "See /home/a/b/@", Value::Null, Value::Null),
    ] {
        assert_eq!(stale_path_fix(file, sample, true), with_rename, "{sample}");
        assert_eq!(stale_path_fix(file, sample, false), by_name_alone, "{sample}");
    }
}

#[test]
fn a_line_that_came_with_the_rename_may_tell_of_it() {
    let repo = Repo::speckit();
    repo.git("mv specs/002-night-log specs/003-night-log");
    repo.write("specs/003-night-log/notes.md", "It used to be specs/002-night-log.\n");
    repo.commit("Renumber by hand");
    repo.json("--apply");
    assert!(repo.read("specs/003-night-log/notes.md").contains("002"));
}

#[test]
fn a_path_follows_its_own_feature_and_not_a_namesake() {
    let repo = Repo::speckit();
    repo.write("README.md", "[It](specs/001-dusk-switch/spec.md)\n");
    repo.commit("Link it");
    std::fs::create_dir(repo.path("specs/archive")).unwrap();
    repo.git("mv specs/001-dusk-switch specs/archive/");
    repo.commit("Archive it");
    feature(&repo, "003-dusk-switch", "");
    repo.commit("Begin again");
    repo.json("--apply");
    assert_eq!(repo.read("README.md"), "[It](specs/archive/001-dusk-switch/spec.md)\n");
}

/// Phase 2 is executed and verified, and the roadmap lags.
fn finished_phase() -> Repo {
    let repo = Repo::gsd();
    repo.remove(".planning/STATE.md");
    repo.write(SUMMARY, "# Done\n");
    repo.write(VERIFICATION, "---\nstatus: passed\n---\n");
    repo.commit("Finish");
    repo
}

fn completes_the_phase(repo: &Repo) -> bool {
    repo.json("--apply --no-commit");
    let roadmap = repo.read(ROADMAP);
    let is_ticked = roadmap.contains("[x] **Phase 2");
    assert_eq!(is_ticked, roadmap.contains("2/2 | Complete"), "{roadmap}");
    is_ticked
}

#[test]
fn a_reopened_phase_stays_open_and_the_finding_names_the_commit() {
    let repo = finished_phase();
    repo.json("--apply");
    repo.json("undo");
    assert!(completes_the_phase(&repo), "an undo is no reopening");
    repo.commit("Tick");
    repo.edit(ROADMAP, "[x] **Phase 2", "[ ] **Phase 2");
    repo.edit(ROADMAP, "2/2 | Complete", "2/2 | In progress");
    assert!(!completes_the_phase(&repo));
    repo.commit("Reopen");
    let commit = repo.git("rev-parse --short=7 HEAD");
    repo.edit(ROADMAP, "Night Log", "The Night Log");
    repo.commit("Retitle");
    assert!(!completes_the_phase(&repo));
    let findings = repo.json("check --only status-mismatch")["findings"].take();
    assert!(column(&findings, "message").iter().any(|message| message.contains(&commit)));
    repo.json("--apply --no-commit --prefer file");
    assert!(repo.read(ROADMAP).contains("[x] **Phase 2"));
}

#[test]
fn a_phase_is_complete_only_when_gsd_would_say_so() {
    fn with_tests(repo: &Repo, result: &str) {
        repo.write(
            ".planning/phases/02-night-log/02-UAT.md",
            format!("### 1. It logs\nresult: {result}\n"),
        );
    }
    fn with_fingerprint(repo: &Repo) {
        let paths = repo.git("ls-files .planning/phases/02-night-log/02-0* log.c");
        let line = |path| format!("{path}\n{}\n", hex::encode(Sha256::digest(repo.bytes(path))));
        let digest = hex::encode(Sha256::digest(format!(
            "v1\n{}",
            String::from_iter(paths.lines().map(line))
        )));
        let files = paths.replace('\n', ", ");
        repo.write(VERIFICATION, format!("---\nstatus: passed\ncovered_files: [{files}]\ncovered_digest: 'v1:sha256:{digest}'\n---\n"));
    }
    type Change = fn(&Repo);
    let changes: [(Change, bool); 6] = [
        (|_| (), true),
        (|repo| with_tests(repo, "pass"), true),
        (|repo| with_tests(repo, "issue"), false),
        (|repo| repo.append(SUMMARY, "More.\n"), false),
        (with_fingerprint, true),
        (
            |repo| {
                with_fingerprint(repo);
                repo.append("log.c", "more\n")
            },
            false,
        ),
    ];
    for (n, (change, is_complete)) in changes.into_iter().enumerate() {
        let repo = finished_phase();
        repo.write("log.c", "code\n");
        repo.commit("Code");
        change(&repo);
        repo.git("add -A");
        repo.git("commit -qm Later --allow-empty");
        assert_eq!(completes_the_phase(&repo), is_complete, "change {n}");
    }
}

#[test]
fn a_verified_summary_is_not_mended() {
    let repo = finished_phase();
    repo.write(SUMMARY, "---\nprovides:\n  - `rotate` for the log\n---\n");
    repo.append(VERIFICATION, "Checked.\n");
    repo.commit("Both");
    assert!(text(&repo.finding("malformed-frontmatter")["withheld"]).contains("stale"));
    repo.remove(VERIFICATION);
    assert_eq!(repo.finding("malformed-frontmatter")["fix"], "safe");
}

#[test]
fn a_row_follows_only_its_own_record_and_only_if_that_is_no_older() {
    let fix = |change: fn(&Repo)| {
        let repo = Repo::healthy();
        change(&repo);
        repo.finding("status-mismatch")["fix"].take()
    };
    assert_eq!(fix(|repo| repo.edit(TASK_3, "pending", "completed")), "safe");
    assert_eq!(fix(|repo| repo.edit(TASKS, "[📋] **Task 003", "[🔄] **Task 003")), "review");
    assert_eq!(fix(|repo| repo.edit(TASKS, "[✅] **Task 001", "[📋] **Task 001")), Value::Null);
    let retitled = |repo: &Repo| {
        repo.edit(TASK_3, "pending", "completed");
        repo.edit(TASK_3, "Log each night", "Paint the tower");
    };
    assert_eq!(fix(retitled), "review");
}

#[test]
fn of_three_holders_the_stale_copy_goes_and_the_rival_is_renumbered() {
    let repo = merged(|repo| add(repo, "3", "Chime", "dependencies: [TASK-2]\n"));
    let finished = repo.read(HORN).replace("To Do", "Done").replace("Horn it.", "Built of brass.");
    repo.write("backlog/completed/task-2-Horn.md", &finished);
    repo.write("README.md", format!("[Horn]({HORN})\n"));
    repo.commit("Finish by copying");
    assert!(repo.medic("check").stdout.contains("      Horn it.\n"));
    let before = repo.files();
    repo.json(RENUMBER);
    assert!(!repo.path(HORN).exists() && repo.read("backlog/completed/task-2-Horn.md") == finished);
    assert_eq!(repo.read("README.md"), "[Horn](backlog/completed/task-2-Horn.md)\n");
    assert_eq!(id_of(&repo, "Bell"), "4");
    assert!(repo.read("backlog/tasks/task-3-Chime.md").contains("[TASK-4]"));
    repo.json("undo");
    assert!(repo.files() == before);
}

#[test]
fn what_meant_the_copy_of_a_task_with_another_id_means_that_task() {
    let repo = merged(|repo| add(repo, "3", "Chime", "dependencies: [TASK-2]\n"));
    add(&repo, "9", "Bell", "");
    repo.commit("File it again");
    repo.json(RENUMBER);
    assert!(!repo.path(BELL).exists() && repo.path(HORN).exists());
    assert!(repo.read("backlog/tasks/task-3-Chime.md").contains("[TASK-9]"));
}

#[test]
fn the_open_twin_of_a_ticked_line_goes() {
    let repo = Repo::speckit();
    let open = "- [ ] T003 [US1] Start a new file each month (FR-002)\n";
    let done = open.replace("[ ]", "[X]").replace('\n', " - done\n");
    let expected = repo.read(speckit::TASKS).replace(open, &done);
    repo.edit(speckit::TASKS, open, &format!("{open}{done}"));
    repo.commit("Tick by copying");
    repo.json(RENUMBER);
    assert_eq!(repo.read(speckit::TASKS), expected);
}

#[test]
fn a_phase_takes_the_number_of_its_own_heading_and_a_late_summary_follows_it() {
    let repo = Repo::gsd();
    repo.edit(ROADMAP, "## Progress", "### Phase 7: Storm Bell\n\n## Progress");
    repo.write(
        ".planning/phases/02-storm-bell/02-01-PLAN.md",
        "---\nphase: 02-storm-bell\n---\nAfter Phase 2.\n",
    );
    repo.commit("Plan under the wrong number");
    let roadmap = repo.read(ROADMAP);
    repo.json(RENUMBER);
    let plan = repo.read(".planning/phases/07-storm-bell/07-01-PLAN.md");
    assert_eq!(plan, "---\nphase: 07-storm-bell\n---\nAfter Phase 2.\n");
    assert_eq!(repo.read(ROADMAP), roadmap);

    repo.write(".planning/phases/02-storm-bell/02-01-SUMMARY.md", "Done.\n");
    repo.commit("Finish in the old folder");
    repo.json(RENUMBER);
    assert_eq!(repo.read(".planning/phases/07-storm-bell/07-01-SUMMARY.md"), "Done.\n");
}

#[test]
#[cfg(unix)]
fn new_numbers_go_in_order_of_creation_and_an_alias_stops_none() {
    let repo = Repo::speckit();
    repo.link("specs/first", "001-dusk-switch");
    for name in ["002-valve", "001-pump", "002-gate"] {
        feature(&repo, name, "");
        repo.commit(name);
    }
    repo.json(RENUMBER);
    for name in ["003-valve", "004-pump", "005-gate"] {
        assert!(repo.path(&format!("specs/{name}")).exists(), "{name}");
    }
}

#[test]
fn a_task_that_only_resembles_another_is_not_dropped() {
    for (finished, body) in [(false, "Bump it to 19.1"), (true, "Bump it to 18.2")] {
        let repo = merged(|repo| repo.append(BELL, &format!("{body}\n")));
        let text = repo.read(BELL).replace("TASK-2", "TASK-1").replace(body, "Bump it to 18.2");
        repo.remove("backlog/tasks/task-1-Lamp.md");
        repo.write(
            "backlog/tasks/task-1-Bell.md",
            text.replace("To Do", if finished { "Done" } else { "To Do" }),
        );
        repo.commit("Earlier work");
        repo.json(RENUMBER);
        assert!(repo.read("backlog/tasks/task-3-Bell.md").contains(body));
    }
}

#[test]
fn a_copy_that_may_be_a_reopening_waits_for_a_choice() {
    let repo = board();
    let open = repo.read("backlog/tasks/task-1-Lamp.md");
    repo.remove("backlog/tasks/task-1-Lamp.md");
    repo.write("backlog/completed/task-1-Lamp.md", open.replace("To Do", "Done"));
    repo.commit("Finish");
    repo.write("backlog/tasks/task-1-Lamp.md", open + "It flickers.\n");
    repo.commit("Reopen");
    assert!(text(&repo.finding("duplicate-id")["withheld"]).contains(&repo.head()[..7]));
    repo.json(&format!("{RENUMBER} --keep backlog/tasks/task-1-Lamp.md"));
    assert!(!repo.path("backlog/completed/task-1-Lamp.md").exists());
}

#[test]
fn a_branch_is_known_by_its_number_and_its_folder() {
    let repo = Repo::speckit();
    repo.git("branch 002-night-log");
    repo.git("checkout -q -b 002-night");
    feature(&repo, "002-night", "");
    repo.commit("Plan");
    let warnings = repo.medic(RENUMBER).stderr;
    assert_eq!(Vec::from_iter(warnings.matches("git branch -m")).len(), 1, "{warnings}");
    assert!(warnings.contains("-m 002-night 003-night`"), "{warnings}");
}

#[test]
fn a_folder_with_a_file_whose_changes_git_overlooks_does_not_move() {
    let repo = Repo::speckit();
    feature(&repo, "002-storm-horn", "");
    repo.commit("Horn");
    repo.git("update-index --skip-worktree specs/002-storm-horn/plan.md");
    assert!(text(&repo.finding("duplicate-id")["withheld"]).contains("overlook"));
}

#[test]
fn a_shallow_clone_sees_a_reopening_that_it_has() {
    let repo = finished_phase();
    repo.json("--apply");
    repo.edit(ROADMAP, "[x] **Phase 2", "[ ] **Phase 2");
    repo.commit("Reopen");
    repo.git(&format!("clone -q --depth 2 --no-local . {}", repo.beside("shallow").display()));
    let finding = repo.at(repo.beside("shallow")).json("check")["findings"][0].take();
    assert!(finding["fix"].is_null() && text(&finding["message"]).contains("reopened"));
}
