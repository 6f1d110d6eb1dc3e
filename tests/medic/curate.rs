//! Curation: the survey, approved moves, and each refusal.

use serde_json::{Value, json};

use crate::diagnosis::{FEATURE, LAMP};
use crate::support::{IDENTITY, Repo, TASK_3, column, text};

const MOVED: &str = ".gald3r/subsystems/light/lamp.md";
const APPLY: &str = "curate --apply --proposal-json ../moves.json";

fn approve(repo: &Repo, moves: &[(&str, &str)]) {
    let moves: Vec<_> = moves.iter().map(|(from, to)| json!({"from": from, "to": to})).collect();
    std::fs::write(repo.beside("moves.json"), json!({"moves": moves}).to_string()).unwrap();
}

#[test]
fn the_survey_suggests_and_moves_nothing() {
    let repo = Repo::healthy();
    repo.write(
        ".gald3r/features/feat002_horn.md",
        "---\nid: feat-002\ntitle: Horn\nstatus: staging\n---\n",
    );
    repo.append(".gald3r/FEATURES.md", "- **feat-001** Again\n");
    repo.commit("More");
    let before = repo.everything();
    assert!(repo.medic("--curate -NoReportFiles").stdout.contains("\"suggested_moves\""));
    assert!(repo.everything() == before);

    assert_eq!(repo.json("curate")["reports"].as_array().unwrap().len(), 3);
    let latest: Value =
        serde_json::from_str(&repo.read(".gald3r/reports/medic_curate_latest.json")).unwrap();
    insta::assert_snapshot!(serde_json::to_string_pretty(&latest).unwrap());
    assert_eq!(repo.status(), "");
    repo.refuses(
        "curate --apply -ProposalJson .gald3r/reports/medic_curate_latest.json",
        &["`moves` is empty"],
    );
    repo.refuses("curate --apply", &["--proposal-json"]);
}

#[test]
fn approved_moves_are_renames_with_their_references_and_can_be_undone() {
    let repo = Repo::healthy();
    let references = |path: &str| {
        format!(
            "See .gald3r/{path}, [it](../{path}#top) and `{path}`. Not old/subsystems/lamp.md or subsystems/lamp.md.bak\n"
        )
    };
    repo.append(TASK_3, &references("subsystems/lamp.md"));
    repo.append(LAMP, "[f](../features/feat001_lamp.md#a) [t](../TASKS.md) [w](https://example.com/a) `[c](x.md)`\n");
    repo.append(".gald3r/PLAN.md", "subsystems/lamp.md\n");
    repo.commit("Links");
    let before = repo.files();
    approve(&repo, &[(LAMP, MOVED), (FEATURE, r".gald3r\features\night sky\feat001_lamp.md")]);
    let applied = repo.json(APPLY);

    assert!(repo.read(TASK_3).ends_with(&references("subsystems/light/lamp.md")));
    assert!(repo.read(".gald3r/SUBSYSTEMS.md").contains("`subsystems/light/lamp.md`"));
    assert!(repo.read(MOVED).ends_with("[f](../../features/night%20sky/feat001_lamp.md#a) [t](../../TASKS.md) [w](https://example.com/a) `[c](x.md)`\n"));
    assert!(
        repo.read(".gald3r/subsystems/DEPENDENCY_GRAPH.md")
            .contains("subgraph g0[\"light\"]\n        s0[\"lamp\"]")
    );
    assert_eq!(applied["unpatched"], json!([".gald3r/PLAN.md"]));
    assert!(repo.git(&format!("log --follow --format=%s -- {MOVED}")).ends_with("Add the board"));
    assert_eq!((repo.status(), repo.findings("check --level 3")), (String::new(), Vec::new()));

    let path = text(&applied["reports"][0]);
    let manifest: Value = serde_json::from_str(&repo.read(path)).unwrap();
    assert_eq!(column(&manifest["moves"], "from"), [FEATURE, LAMP]);
    assert!(
        repo.git(&format!("show {}:before/{LAMP}", text(&manifest["backup_directory"])))
            .contains("(../TASKS.md)")
    );
    repo.remove(path);
    repo.json("undo");
    assert!(repo.files() == before);
}

#[test]
#[cfg(unix)]
fn a_wrong_move_refuses_them_all() {
    let repo = Repo::healthy();
    repo.link(".gald3r/features/out", "../..");
    repo.write(".gitignore", "tmp/\n");
    repo.commit("Link");
    let other = ".gald3r/features/a/feat001_lamp.md";
    for (from, to, words) in [
        (FEATURE, MOVED, "two moves"),
        (LAMP, other, "two moves"),
        (".gald3r/features/none.md", other, "there is no"),
        (FEATURE, ".gald3r/subsystems/LAMP.md", "exists already"),
        (FEATURE, ".gald3r/features/../tasks/x.md", "outside"),
        (FEATURE, r".gald3r\features\..\x.md", "outside"),
        (FEATURE, "/tmp/.gald3r/features/x.md", "outside"),
        (FEATURE, ".gald3r/features-old/x.md", "outside"),
        (TASK_3, other, "outside"),
        (FEATURE, ".gald3r/features/archive/feat001_lamp.md", "live board"),
        (FEATURE, ".gald3r/subsystems/feat001_lamp.md", "live board"),
        (FEATURE, ".gald3r/features/tmp/feat001_lamp.md", "git ignores"),
        (FEATURE, ".gald3r/features/out/x.md", "in the way"),
    ] {
        approve(&repo, &[(LAMP, MOVED), (from, to)]);
        repo.refuses(APPLY, &[words]);
    }
    approve(&repo, &[(LAMP, MOVED)]);
    repo.append("README.md", "Dirt");
    repo.refuses(APPLY, &["uncommitted"]);
    repo.append(IDENTITY, "member_gald3r_marker_only=true\n");
    repo.commit("Marker");
    repo.refuses(APPLY, &["marker"]);
}

#[test]
fn odd_links_keep_their_targets_and_the_diagram_its_prose() {
    let repo = Repo::healthy();
    let links = |up: &str| {
        format!(
            "[a]({up}docs/a(1).md) [b]({up}a%23b.md) [c]({up}../x.md) <img src=\"{up}a.png\">\n"
        )
    };
    repo.append(LAMP, &links("../../"));
    repo.append(TASK_3, "[r](../../.gald3r/subsystems/lamp.md) .gald3r\\subsystems\\lamp.md\n");
    let (diagram, prose) =
        (".gald3r/subsystems/DEPENDENCY_GRAPH.md", "````\nMine\n```\ncode\n```\n");
    repo.write(diagram, format!("```mermaid\nold\n{prose}"));
    repo.commit("Links");
    approve(&repo, &[(LAMP, MOVED)]);
    repo.json(APPLY);
    assert!(repo.read(MOVED).ends_with(&links("../../../")), "{}", repo.read(MOVED));
    assert!(repo.read(TASK_3).ends_with(
        "(../../.gald3r/subsystems/light/lamp.md) .gald3r\\subsystems\\light\\lamp.md\n"
    ));
    assert!(repo.read(diagram).ends_with(prose));
}

#[test]
fn a_stored_move_is_refused_once_there_is_more_to_follow_it() {
    let repo = Repo::healthy();
    approve(&repo, &[(LAMP, MOVED)]);
    repo.json("curate --proposal-json ../moves.json");
    repo.write(".gald3r/tasks/task009_new.md", format!("See {LAMP}\n"));
    repo.commit("Later");
    repo.refuses("apply", &["is stale"]);
}
