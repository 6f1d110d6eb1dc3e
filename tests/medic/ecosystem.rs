//! Level 4, on a workspace of three repositories and on a linked project's snapshot.

use crate::cases::Case;
use crate::diagnosis::{FEATURE, set};
use crate::support::{Repo, TASK_3, column, read_tree, text};
use crate::surgery::constraint;

const MANIFEST: &str = ".gald3r/linking/workspace_manifest.yaml";
const SNAPSHOT: &str = ".gald3r/linking/peers/harbour_capabilities.md";

/// Sets up the two members beside `repo`, each level with its upstream, and returns the buoy.
pub fn workspace(repo: &Repo) -> Repo {
    repo.clone().with("workspace/lighthouse");
    let [buoy, _] = ["buoy", "harbour"].map(|name| {
        let member = repo.at(repo.beside(name)).with(&format!("workspace/{name}"));
        member.git("init -q -b main --template=");
        member.commit("Start");
        member.git("branch trunk");
        member.git("branch -q --set-upstream-to=trunk");
        member
    });
    buoy
}

fn with_manifest(repo: &Repo, old: &str, new: &str) {
    workspace(repo);
    repo.edit(MANIFEST, old, new);
}

pub fn link(repo: &Repo, synced: &str, body: &str) {
    repo.write(
        ".gald3r/linking/link_topology.md",
        "---\nsiblings: [{project_name: harbour, project_path: ../harbour}]\n---\n",
    );
    repo.write(SNAPSHOT, format!("---\nlast_updated: {synced}\n---\n{body}"));
}

fn radio(repo: &Repo, status: &str) {
    link(repo, "2026-03-01", &format!("| Name | Status |\n|-|-|\n| radio | {status} |\n"));
    set(repo, TASK_3, "capabilities: [radio]");
}

fn docker(repo: &Repo, own: &str) {
    link(repo, "2026-03-01", "## Constraints\n\n- No Docker\n");
    constraint(repo, own, "");
}

fn share(repo: &Repo, format: &str) {
    link(repo, "2026-03-01", "");
    repo.edit(
        FEATURE,
        "status:",
        &format!("cross_project_ref: {{slug: signals}}\noutput_format: {format}\nstatus:"),
    );
}

fn share_by_copy(repo: &Repo, format: &str) {
    share(repo, format);
    repo.write(
        ".gald3r/linking/peers/harbour_signals.md",
        "---\ncross_project_ref: signals\noutput_format: JSON\n---\n",
    );
}

fn order(repo: &Repo, status: &str) {
    link(repo, "2026-03-01", "");
    set(
        repo,
        TASK_3,
        &format!("cross_project_ref: [{{order_id: 1, project: harbour, status: {status}}}]"),
    );
}

const ACTIVE: &str =
    "../buoy\n    workspace_role: controlled_member\n    lifecycle_status: active_member";
const PLANNED: &str =
    "../later\n    workspace_role: controlled_member\n    lifecycle_status: planned_clean_member";

pub const CASES: &[Case] = &[
    Case {
        rule: "invalid-manifest",
        fires: |r| with_manifest(r, "autonomous_child", "boss"),
        quiet: |r| drop(workspace(r)),
    },
    Case {
        rule: "broken-member",
        fires: |r| with_manifest(r, "../buoy", "../buoy/.gald3r"),
        quiet: |r| with_manifest(r, ACTIVE, PLANNED),
    },
    Case {
        rule: "planned-member",
        fires: |r| with_manifest(r, ACTIVE, PLANNED),
        quiet: |r| with_manifest(r, "active_member", "planned_clean_member"),
    },
    Case {
        rule: "member-branch",
        fires: |r| drop(workspace(r).git("switch -q --detach")),
        quiet: |r| drop(workspace(r).git("switch -q trunk")),
    },
    Case {
        rule: "member-upstream",
        fires: |r| workspace(r).commit("More"),
        quiet: |r| drop(workspace(r)),
    },
    Case {
        rule: "dirty-member",
        fires: |r| workspace(r).append("README.md", "More"),
        quiet: |r| drop(workspace(r)),
    },
    Case {
        rule: "member-with-board",
        fires: |r| workspace(r).write(".gald3r/tasks/task001_x.md", ""),
        quiet: |r| drop(workspace(r)),
    },
    Case {
        rule: "member-without-board",
        fires: |r| workspace(r).remove(".gald3r"),
        quiet: |r| drop(workspace(r)),
    },
    Case {
        rule: "peer-not-ready",
        fires: |r| radio(r, "in-progress"),
        quiet: |r| radio(r, "ready"),
    },
    Case {
        rule: "peer-constraint-conflict",
        fires: |r| docker(r, "Releases require Docker"),
        quiet: |r| docker(r, "Builds must not use Docker"),
    },
    Case {
        rule: "contract-mismatch",
        fires: |r| share_by_copy(r, "csv"),
        quiet: |r| share_by_copy(r, "json"),
    },
    Case {
        rule: "stale-peer-snapshot",
        fires: |r| link(r, "2026-02-22", ""),
        quiet: |r| link(r, "2026-02-23", ""),
    },
    Case {
        rule: "long-blocked-on-peer",
        fires: |r| order(r, "sent"),
        quiet: |r| order(r, "completed"),
    },
];

#[test]
fn each_of_the_four_modes_says_what_ran() {
    let repo = Repo::healthy();
    let mode =
        || text(&repo.json("check --ecosystem")["boards"][0]["ecosystem"]["mode"]).to_owned();
    let (off, on) = (
        "PCAC: not active; PCAC topology/inbox checks skipped.",
        "PCAC: active; PCAC topology/inbox checks ran.",
    );
    let ran = "Workspace-Control: active; L4 workspace checks ran using workspace_manifest.yaml.";
    assert_eq!(
        mode(),
        format!(
            "{off} Workspace-Control: not active; L4 has no workspace or PCAC coordination surface."
        )
    );
    workspace(&repo);
    assert_eq!(mode(), format!("{off} {ran}"));
    link(&repo, "2026-03-01", "");
    assert_eq!(mode(), format!("{on} {ran}"));
    repo.remove(MANIFEST);
    assert_eq!(mode(), format!("{on} Workspace-Control: not active; L4 workspace checks skipped."));
}

#[test]
fn reports_a_workspace_and_its_peers_apart() {
    let repo = Repo::healthy();
    workspace(&repo).append("README.md", "More");
    share(&repo, "csv");
    radio(&repo, "planned");
    insta::assert_snapshot!(repo.medic("check --ecosystem"));
    let skipped = repo.json("check --ecosystem --skip dirty-member");
    assert_eq!(skipped["boards"][0]["ecosystem"]["workspace"]["score"], 95);
    let report = repo.json("--ecosystem --report");
    assert!(repo.read(text(&report["reports"][0])).contains("[SYNC] to harbour"));
}

#[test]
fn reading_a_member_runs_and_writes_nothing() {
    let repo = Repo::healthy();
    let buoy = workspace(&repo);
    let trace = repo.beside("ran");
    let touch = format!("touch '{}'; cat", trace.display());
    for key in ["core.fsmonitor", "filter.a=b.clean", "filter.other.process"] {
        buoy.git_with(&["config", key, &touch]);
    }
    buoy.git("config filter.other.required true");
    buoy.write(".git/info/attributes", "README.md filter=a=b\nPROJECT.md filter=other\n");
    for path in ["README.md", ".gald3r/PROJECT.md"] {
        buoy.backdate(path);
    }
    let before = read_tree(&buoy.root);
    let report = repo.json("check --ecosystem");
    assert_eq!(
        column(&report["boards"][0]["ecosystem"]["members"], "state"),
        ["self", "present", "present"]
    );
    assert!(!trace.exists() && read_tree(&buoy.root) == before);
    buoy.command("git").arg("status").output().unwrap();
    assert!(trace.exists(), "plain git would have run them");
}

#[test]
fn a_manifest_that_does_not_parse_is_one_error_and_a_commit_visits_nobody() {
    let repo = Repo::healthy();
    with_manifest(&repo, "../buoy", "../gone");
    repo.commit("Workspace");
    assert_eq!(repo.findings("check --ecosystem"), ["broken-member buoy"]);
    assert_eq!(repo.findings("check --ecosystem --rev HEAD"), [""; 0]);
    repo.edit(MANIFEST, "[buoy]", "[buoy");
    assert_eq!(repo.findings("check --ecosystem"), ["invalid-manifest"]);
}

#[test]
fn a_manifest_with_one_path_twice_or_a_one_word_policy_is_invalid() {
    let repo = Repo::healthy();
    let entry = |id: &str, policy: &str| {
        format!(
            "  - {{id: {id}, local_path: ../a, workspace_role: controlled_member, lifecycle_status: active, allowed_write_policy: {policy}}}\n"
        )
    };
    repo.write(
        ".gald3r/linking/workspace_manifest.yaml",
        format!("repositories:\n{}{}", entry("a", "{write_allowed: true}"), entry("b", "banana")),
    );
    let report = repo.json("check --only invalid-manifest");
    assert_eq!(
        crate::support::column(&report["findings"], "message"),
        [
            "b's `allowed_write_policy` is one word, and has no `write_allowed`",
            "b has the same path as a"
        ]
    );
}

#[test]
fn a_misspelt_list_and_an_unknown_repository_are_reported() {
    let repo = Repo::healthy();
    workspace(&repo);
    set(&repo, TASK_3, "workspace_repos: [buoy, bouy]");
    assert!(text(&repo.finding("unknown-reference")["message"]).contains("`bouy`"));
    repo.edit(MANIFEST, "repositories:", "repositores:");
    assert!(text(&repo.finding("invalid-manifest")["message"]).contains("`repositores`"));
}

#[test]
fn a_suggested_message_names_the_command_that_is_installed() {
    for name in ["g-wpac-notify", "g-pcac-notify"] {
        let repo = Repo::healthy();
        radio(&repo, "planned");
        repo.write(&format!(".claude/commands/{name}.md"), "Notify.\n");
        assert!(repo.finding("peer-not-ready")["advice"].to_string().contains(name));
    }
}
