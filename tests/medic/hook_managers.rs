//! Apply, undo and install beside other people's hooks. Shell scripts stand in for the managers.

use crate::duplicates::diverge;
use crate::support::{Ran, Repo, TASKS, task};

#[test]
fn our_own_hook_lets_an_undo_through() {
    let repo = Repo::sick();
    repo.json("install --hook pre-commit");
    repo.json("--apply");
    assert!(repo.json("undo")["run"].is_object());
}

#[test]
#[cfg(unix)]
fn a_hook_finds_the_ignored_tools_and_they_survive() {
    let repo = Repo::sick();
    repo.write(".gitignore", "node_modules/\n");
    repo.commit("Ignore");
    repo.write(
        "node_modules/lint/cli",
        "#!/bin/sh\ntest -z \"$(git ls-files --others --exclude-standard)\"\n",
    );
    repo.chmod("node_modules/lint/cli", 0o755);
    repo.write("node_modules/.bin/keep", "");
    repo.link("node_modules/.bin/lint", "../lint/cli");
    repo.hook("pre-commit", "PATH=node_modules/.bin:$PATH lint");
    assert!(repo.json("--apply --verify node_modules/.bin/lint")["run"].is_object());
    assert!(
        repo.path("node_modules/.bin/lint").exists()
            && repo.path("node_modules/.bin/keep").exists()
    );
}

#[test]
fn a_prefix_makes_every_subject_conventional() {
    let repo = Repo::sick();
    repo.hook("commit-msg", "head -1 \"$1\" | grep -q '^chore(board): [a-z]'");
    repo.refuses("--apply", &["medic.commitPrefix"]);
    repo.write(".gitmedic", "[medic]\n\tcommitPrefix = chore(board): \n");
    repo.git("add -A");
    repo.git("commit -q --no-verify -m Settings");
    for command in ["propose", "--apply", "undo"] {
        assert!(matches!(repo.medic(command).status, Some(0 | 1)), "{command}");
    }
    assert!(repo.git("log -1 --format=%s").starts_with("chore(board): undo"));
}

#[test]
fn install_names_the_file_that_a_manager_reads() {
    let repo = Repo::healthy();
    repo.git("config core.hooksPath .husky/_");
    repo.refuses("install", &["add this line to .husky/pre-commit: git medic hook pre-commit"]);

    // A fresh clone, in which neither has run yet.
    for (file, advice) in
        [(".husky/pre-commit", "line to .husky/pre-commit"), ("lefthook.yml", "`scripts:`")]
    {
        let repo = Repo::healthy();
        repo.write(file, "");
        repo.refuses("install", &[advice]);
    }

    let repo = Repo::healthy();
    repo.hook("commit-msg", "call_lefthook run commit-msg");
    repo.refuses("install", &["lefthook.yml", "git medic hook pre-merge-commit"]);
    repo.write("lefthook.toml", "");
    repo.refuses("install", &["lefthook.toml"]);

    let repo = Repo::healthy();
    repo.git(&format!("config --global core.hooksPath {}", repo.beside("hooks").display()));
    assert!(repo.medic("install --hook pre-commit").stderr.contains("core.hooksPath is global"));
}

#[test]
fn a_clean_merge_is_gated_and_can_be_repaired_before_it_is_committed() {
    let repo = Repo::healthy();
    let add = |name: &str| {
        repo.write(&format!(".gald3r/tasks/task005_{name}.md"), task("5", name, "pending"))
    };
    diverge(&repo, || add("horn"), || add("bell"));
    repo.json(&format!("install --prefix {}", repo.beside("prefix").display()));
    let merge = Ran::of(repo.command("git").args(["merge", "--no-edit", "topic"]));
    assert!(merge.status == Some(1) && merge.stderr.contains("duplicate-id"), "{merge}");
    repo.json("--fix duplicate-id --apply --no-commit");
    repo.commit("Merge");
    assert!(repo.path(".gald3r/tasks/task006_bell.md").exists());
    assert_eq!(repo.git("log -1 --format=%P").split(' ').count(), 2);
}

#[test]
fn the_frameworks_range_is_checked() {
    let repo = Repo::healthy();
    repo.append(TASKS, "- [📋] **Task 005**: Gone\n");
    repo.commit("Drift");
    repo.commit("More");
    for (from, status) in [("HEAD~2", 1), ("HEAD~1", 0)] {
        let mut hook = repo.medic_command("hook pre-commit");
        let ran = Ran::of(hook.env("PRE_COMMIT_FROM_REF", from).env("PRE_COMMIT_TO_REF", "HEAD"));
        assert_eq!(ran.status, Some(status), "{ran}");
    }
}

#[test]
fn a_pattern_that_guards_nothing_is_reported() {
    let repo = Repo::healthy();
    repo.git("config medic.refs mian");
    repo.write("../input", format!("{0} {0} refs/heads/main\n", repo.head()));
    let input = std::fs::File::open(repo.beside("input")).unwrap();
    let ran = Ran::of(repo.medic_command("hook pre-receive").stdin(input));
    assert!(ran.stderr.contains("`refs/heads/mian`, which matches no ref"), "{ran}");
}

#[test]
fn a_build_in_the_scratch_worktree_leaves_the_users_programs_alone() {
    let repo = Repo::sick();
    repo.write(".gitignore", "bin/\nenv/\n");
    repo.commit("Ignore");
    for path in ["bin/app", "bin/Debug/app", "env/pyvenv.cfg", "env/bin/lint"] {
        repo.write(path, "mine\n");
    }
    repo.hook(
        "pre-commit",
        "grep mine bin/app env/bin/lint && echo built >bin/app && rm -f bin/Debug/*",
    );
    assert!(repo.json("--apply")["run"].is_object());
    assert_eq!([repo.read("bin/app"), repo.read("bin/Debug/app")], ["mine\n"; 2]);
}

#[test]
fn with_a_prefix_no_line_of_a_message_is_too_long() {
    let repo = Repo::healthy();
    let add = |name: &str| {
        repo.write(
            &format!(".gald3r/tasks/task005_{}.md", name.repeat(25)),
            task("5", name, "pending"),
        );
    };
    diverge(&repo, || add("horn"), || add("bell"));
    repo.git("merge -q --no-edit topic");
    repo.git("config medic.commitPrefix chore:");
    repo.hook("commit-msg", "! grep -E '.{101}' \"$1\"");
    assert!(repo.json("--only duplicate-id --fix duplicate-id --apply")["run"].is_object());

    repo.edit(".gald3r/tasks/task003_log.md", "type:", "dependencies: [6]\ntype:");
    repo.commit("Depend on the new id");
    assert!(repo.medic("undo").stderr.contains("task 3 depends on task 6, which does not exist"));
}
