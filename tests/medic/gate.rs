//! Real pushes to a real bare repository, the client's hooks, and `check --since`.

use crate::cases::{depend, link_to_parent};
use crate::support::{IDENTITY, Ran, Repo, TASK_1, TASK_2, TASK_3, TASKS, column, task};

const PHANTOM: &str = "- [📋] **Task 005**: Gone\n";

pub struct Team {
    pub client: Repo,
    pub server: Repo,
}

pub fn ready_hook(repo: &Repo, folder: &str, name: &str) {
    let path = format!("{folder}/{name}");
    repo.write(
        &path,
        std::fs::read(format!("{}/hooks/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap(),
    );
    repo.make_executable(&path);
}

impl Team {
    /// The server has what the client has committed so far, and no gate.
    pub fn ungated(client: Repo) -> Self {
        // A colon makes git quote the path when it passes it to the hook.
        let server = client.at(client.beside("a:b/server.git"));
        client.git(&format!("clone -q --bare --template= . {}", server.root.display()));
        client.git(&format!("remote add origin {}", server.root.display()));
        client.git("fetch -q origin");
        Self { client, server }
    }

    pub fn of(client: Repo) -> Self {
        let team = Self::ungated(client);
        ready_hook(&team.server, "hooks", "pre-receive");
        team
    }

    fn push(&self, args: &str) -> Ran {
        if !self.client.status().is_empty() {
            self.client.commit("Work");
        }
        Ran::of(self.client.command("git").args(["push", "origin"]).args(args.split(' ')))
    }

    #[track_caller]
    fn accepts(&self, args: &str) -> String {
        let ran = self.push(args);
        assert_eq!(ran.status, Some(0), "{ran}");
        ran.stderr
    }

    /// Leaves the server byte for byte as it was, and takes the client's last commit back.
    #[track_caller]
    pub fn rejects(&self, args: &str, words: &[&str]) {
        let before = self.server.everything();
        let ran = self.push(args);
        let said = format!("{}{}", ran.stdout, ran.stderr);
        assert!(ran.status == Some(1) && words.iter().all(|word| said.contains(word)), "{ran}");
        assert!(self.server.everything() == before, "the server changed");
        self.client.git("reset -q --hard HEAD^");
    }
}

#[test]
fn a_clean_push_is_accepted_in_silence_and_new_damage_is_rejected() {
    for options in [&[][..], &["--object-format=sha256"]] {
        let team = Team::of(Repo::empty(options).with("healthy").committed());
        let repo = &team.client;
        repo.append(TASK_3, "More.\n");
        assert!(!team.accepts("main").contains("remote:"));

        // From here the pushed objects stay packed.
        team.server.git("config receive.unpackLimit 1");
        repo.append(TASKS, PHANTOM);
        team.rejects(
            "main",
            &[".gald3r/TASKS.md:11", "task 5", "git medic --only phantom --apply"],
        );
        repo.write(".gald3r/tasks/task003_twin.md", task("3", "Twin", "pending"));
        team.rejects("main", &["duplicate-id"]);
        depend(repo, TASK_2, "3");
        depend(repo, TASK_3, "2");
        team.rejects("main", &["task 2 → 3 → 2"]);
        repo.edit(TASK_3, "Log each", "Fix: log each");
        team.rejects("main", &["git medic --only malformed-frontmatter --apply"]);
    }
}

#[test]
fn old_damage_blocks_nothing_until_it_grows() {
    let repo = Repo::sick();
    repo.write(".gald3r/tasks/task001_twin.md", task("1", "Twin", "completed"));
    depend(&repo, TASK_2, "3");
    depend(&repo, TASK_3, "2, 6");
    repo.write(
        ".gald3r/tasks/task006_a.md",
        task("6", "Six", "pending").replace("type:", "dependencies: [3]\ntype:"),
    );
    let team = Team::of(repo.committed());
    let repo = &team.client;
    repo.append("README.md", "Unrelated.\n");
    team.accepts("main");
    repo.edit(TASKS, "# Tasks\n", "# Tasks\n\nShifted.\n");
    repo.rename(".gald3r/tasks/task004_bulb.md", ".gald3r/tasks/open/task4_renamed.md");
    team.accepts("main");

    repo.write(".gald3r/tasks/task001_third.md", task("1", "Third", "completed"));
    team.rejects("main", &["held by 3 files"]);
    repo.edit(TASK_2, "dependencies: [3]", "dependencies: [3, 6]");
    team.rejects("main", &["dependency-cycle"]);
    repo.edit(TASK_2, "dependencies: [3]", "dependencies: []");
    team.accepts("main");
}

#[test]
fn a_repair_is_not_rejected_for_what_it_uncovers_and_excuses_nothing_else() {
    let markers = "<<<<<<< a\n=======\n>>>>>>> b\n";
    let repo = Repo::healthy();
    repo.append(TASKS, &format!("{PHANTOM}{markers}"));
    repo.edit(TASK_3, "Log each", "Fix: log each");
    depend(&repo, TASK_3, "9");
    let team = Team::of(repo.committed());
    let repo = &team.client;
    repo.append(".gald3r/BUGS.md", "| [🔴] | BUG-002 | Gone | low |\n");
    team.rejects("main", &["bug 2", "task rows could not be checked"]);
    repo.edit(TASKS, markers, "");
    let said = team.accepts("main");
    assert!(said.contains("Uncovered") && said.contains("task 5"), "{said}");

    depend(repo, TASK_2, "8");
    repo.edit(TASK_3, "Fix: log", "Log");
    team.rejects("main", &["adds 1 error", "task 2 depends on task 8"]);
    repo.edit(TASK_3, "Fix: log", "Log");
    assert!(team.accepts("main").contains("task 3 depends on task 9"));
}

#[test]
fn branches_merges_force_pushes_tags_and_deletions() {
    let repo = Repo::healthy();
    repo.git("switch -qc damaged");
    repo.append(TASKS, PHANTOM);
    repo.commit("Old damage");
    let team = Team::of(repo);
    let repo = &team.client;
    repo.git("switch -qc topic");
    repo.append(TASK_1, "More.\n");
    team.accepts("topic");
    repo.git("commit -q --amend -m Amended");
    team.accepts("+topic");
    repo.git("switch -q main");
    repo.append(TASK_2, "More.\n");
    repo.commit("Diverge");
    repo.git("merge -q --no-edit topic");
    team.accepts("main");

    // Neither a tag nor a merge launders what the server never let in.
    repo.git("switch -qc side");
    repo.remove(TASK_3);
    repo.commit("New damage");
    repo.git("tag -am Tag v1");
    repo.git("tag blob HEAD:README.md");
    team.accepts("v1 blob :topic");
    repo.git("switch -q main");
    repo.git("merge -q --no-ff --no-edit side");
    team.rejects("main damaged:refs/heads/copy", &["refs/heads/main", "task 3"]);
    team.server.git("config medic.refs refs/*");
    repo.git("tag other-blob HEAD:.gald3r/PLAN.md");
    team.accepts("other-blob");
}

#[test]
fn the_first_push_introduces_all_that_it_holds() {
    let client = Repo::healthy();
    let server = client.at(client.beside("server.git"));
    client.git("init -q --bare ../server.git");
    client.git("remote add origin ../server.git");
    ready_hook(&server, "hooks", "pre-receive");
    let team = Team { client, server };
    team.client.append(TASKS, PHANTOM);
    team.rejects("main", &["task 5"]);
    team.accepts("main");
}

#[test]
fn a_board_may_come_and_go_but_not_lose_its_identity() {
    let team = Team::of(Repo::empty(&[]).committed());
    let repo = team.client.clone().with("sick");
    let identity = repo.read(IDENTITY);
    repo.remove(IDENTITY);
    assert!(team.accepts("main").contains("was not checked"));
    repo.write(IDENTITY, identity);
    assert!(team.accepts("main").contains("Uncovered"));
    repo.remove(IDENTITY);
    team.rejects("main", &["removed-identity", "git checkout"]);
    repo.remove(".gald3r");
    assert!(team.accepts("main").contains("notice: the board in .gald3r/ was removed"));
}

#[test]
fn nothing_that_is_pushed_can_switch_the_gate_off() {
    let repo = Repo::healthy();
    repo.write(
        ".gitmedic",
        "[medic]\nfailOn = never\nwarnOnly\nlevel = 1\nallowIgnore\nskip = missing-dependency\n",
    );
    link_to_parent(&repo, "## [CONFLICT]\n- [ ] Open\n");
    let mut team = Team::of(repo.committed());
    let sneak = |repo: &Repo| {
        repo.edit(TASK_3, "type:", "medic_ignore: [missing-dependency]\ndependencies: [9]\ntype:")
    };
    sneak(&team.client);
    team.rejects("main", &["missing-dependency"]);

    // A server with a worktree has that file on its disk.
    team.client.git("clone -q . ../checkout");
    team.client.git("remote set-url origin ../checkout");
    team.server = team.client.at(team.client.beside("checkout"));
    ready_hook(&team.server, ".git/hooks", "pre-receive");
    sneak(&team.client);
    team.rejects("main:refs/heads/other", &["missing-dependency"]);
}

#[test]
fn the_server_sets_the_policy() {
    for setting in [
        "level 1",
        "failOn never",
        "skip missing-dependency",
        "refs release/*",
        "warnOnly true",
        "allowIgnore true",
    ] {
        let team = Team::of(Repo::healthy());
        team.server.git(&format!("config medic.{setting}"));
        team.client.edit(
            TASK_3,
            "type:",
            "medic_ignore: [missing-dependency]\ndependencies: [9]\ntype:",
        );
        let is_shown = ["failOn", "warnOnly"].iter().any(|key| setting.starts_with(key));
        assert_eq!(team.accepts("main").contains("task 9"), is_shown, "{setting}");
    }
    let team = Team::of(Repo::healthy());
    team.server.git("config medic.failOn warning");
    team.client.edit(TASK_2, "2026-03-02T", "2020-01-01T");
    team.accepts("main");
    team.client.edit(TASK_3, "pending", "paused");
    team.rejects("main", &["status-mismatch"]);
    team.server.git("config medic.level 9");
    team.client.append("README.md", "Anything.\n");
    team.rejects("main", &["medic.level", "must be 1 to 4"]);
}

#[test]
fn an_untouched_board_starts_no_git_beyond_finding_the_repository() {
    let team = Team::of(Repo::sick());
    team.server.edit("hooks/pre-receive", "git medic hook", "git medic -vv hook");
    team.client.append("README.md", "Unrelated.\n");
    let said = team.accepts("main");
    let calls = said.lines().filter_map(|line| line.split_once("args=[\"")?.1.split('"').next());
    assert_eq!(
        calls.filter(|call| !["rev-parse", "config"].contains(call)).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn pre_commit_judges_what_is_staged_and_new() {
    let repo = Repo::sick();
    ready_hook(&repo, ".git/hooks", "pre-commit");
    let commit = |args: &str| {
        Ran::of(repo.command("git").args(["commit", "-qm", "Work"]).args(args.split_whitespace()))
    };
    repo.append(TASK_1, "More.\n");
    repo.git("add -A");
    repo.edit(TASK_3, "Log each", "Fix: log each");
    assert_eq!(commit("").status, Some(0));
    let ran = commit("-a");
    assert!(ran.status == Some(1) && ran.stderr.contains("--apply --no-commit"), "{ran}");

    repo.git("switch -qc side");
    assert_eq!(commit("-a --no-verify").status, Some(0));
    repo.git("switch -q main");
    repo.git("merge -q --no-ff --no-commit side");
    assert_eq!(commit("").status, Some(0), "the other side had it already");
    repo.git("reset -q --hard HEAD^");
    repo.rename(".git/hooks/pre-commit", ".git/hooks/pre-merge-commit");
    repo.make_executable(".git/hooks/pre-merge-commit");
    repo.git("merge -q --no-ff --no-edit side");
    ready_hook(&repo, ".git/hooks", "pre-commit");
    repo.json("--apply");
}

#[test]
fn pre_push_stops_new_damage_before_it_leaves() {
    let team = Team::ungated(Repo::sick());
    ready_hook(&team.client, ".git/hooks", "pre-push");
    team.client.append(TASK_1, "More.\n");
    team.accepts("main:refs/heads/topic");
    team.client.remove(TASK_3);
    team.rejects("HEAD:main", &["task 3"]);
    team.accepts(":topic");
}

#[test]
fn since_keeps_what_the_branch_introduced() {
    let repo = Repo::sick();
    repo.git("branch topic");
    repo.edit(TASKS, "- [📋] **Task 005**: Sound the horn in fog\n", "");
    repo.commit("Repair it on main");
    repo.git("switch -q topic");
    assert_eq!(
        (repo.findings("check --since main").len(), repo.medic("check --since main").status),
        (0, Some(0))
    );

    repo.remove(TASK_1);
    repo.edit(
        ".gald3r/tasks/task004_bulb.md",
        "Fix: the spare bulb never lights\ntype: bug_fix",
        "A bulb",
    );
    let report = repo.json("check --since main");
    assert_eq!(
        (column(&report["findings"], "rule"), column(&report["uncovered"], "rule")),
        (vec!["phantom"], vec!["missing-field"])
    );
    repo.refuses("check --since nowhere", &["not a commit"]);
}

#[test]
fn outside_hooks_an_open_conflict_blocks_level_2_and_says_so() {
    let repo = Repo::healthy();
    depend(&repo, TASK_3, "3");
    assert_eq!(
        (repo.findings("check --level 1").len(), repo.findings("check")),
        (0, vec!["dependency-cycle 3".into()])
    );
    link_to_parent(&repo, "## [CONFLICT]\n- [ ] Open\n");
    assert_eq!(repo.findings("check --level 2"), ["inbox-conflict"]);
    assert_eq!(repo.findings("check --level 2 --since HEAD"), ["dependency-cycle 3"]);
    assert!(
        column(&repo.json("check --level 2")["not_checked"], "reason")
            .concat()
            .contains("blocks every level above 1")
    );
}

#[test]
fn damage_that_was_since_repaired_excuses_nothing() {
    let repo = Repo::healthy();
    let index = repo.read(TASKS);
    repo.append(TASKS, "<<<<<<< a\n=======\n>>>>>>> b\n");
    repo.commit("Break the index");
    repo.git("branch stale");
    repo.write(TASKS, format!("{index}{PHANTOM}"));
    repo.commit("Leave a phantom");
    repo.write(TASKS, index);
    repo.commit("Repair it");
    let team = Team::of(repo);
    let repo = &team.client;
    assert!(team.push("+HEAD^:main").stderr.contains("task 5"), "a rewind brings it back");

    repo.git("switch -q stale");
    repo.remove(TASK_3);
    repo.commit("Lose a task");
    repo.git("merge -q --no-edit main");
    team.rejects("HEAD:main", &["task 3"]);
}

#[test]
fn the_first_guarded_ref_is_compared_with_the_branch_that_it_was_cut_from() {
    let team = Team::of(Repo::sick());
    team.server.git("config medic.refs release/*");
    team.accepts("main:refs/heads/release/1");
}
