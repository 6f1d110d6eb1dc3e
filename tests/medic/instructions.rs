//! The agents' instruction files.

use crate::support::{Repo, column};

fn sample() -> Repo {
    Repo::empty(&[]).with("instructions").committed()
}

fn move_the_lamp(repo: &Repo) {
    repo.git("mv src/lamp.c src/beacon.c");
    repo.commit("Rename the lamp");
}

/// The severity and the fix of each finding.
fn found(repo: &Repo) -> Vec<String> {
    let report = repo.json("check");
    let findings = crate::support::items(&report["findings"]).iter();
    findings.map(|one| format!("{} {}", one["severity"], one["fix"]).replace('"', "")).collect()
}

#[test]
fn only_a_path_that_once_existed_is_reported_and_its_place_decides_the_fix() {
    for (text, expected, mended) in [
        ("See [the lamp](src/lamp.c).", "warning safe", "See [the lamp](src/beacon.c)."),
        ("See `./src/lamp.c:12`.", "warning review", "See `./src/beacon.c:12`."),
        ("**src/lamp.c** has it.", "warning review", "**src/beacon.c** has it."),
        ("@src/lamp.c", "warning review", "@src/beacon.c"),
        ("```sh\ncc src/lamp.c\n```", "warning null", "```sh\ncc src/lamp.c\n```"),
    ] {
        let repo = sample();
        let never = "\n\nMake `src/horn.c`, and/or read https://example.com/src/lamp.c.\n";
        repo.write("AGENTS.md", format!("{text}{never}"));
        repo.commit("Instruct");
        assert_eq!(found(&repo), [""; 0]);
        move_the_lamp(&repo);
        assert_eq!(found(&repo), [expected], "{text}");
        assert!(
            repo.finding("stale-path")["message"]
                .to_string()
                .contains(&format!("src/beacon.c in {}", &repo.head()[..7]))
        );
        repo.json("--fix stale-path --apply");
        assert_eq!(repo.read("AGENTS.md"), format!("{mended}{never}"));
    }
}

#[test]
fn a_line_that_is_newer_than_the_removal_is_a_note() {
    let repo = sample();
    repo.git("rm -q src/lamp.c");
    repo.commit("Drop the lamp");
    assert_eq!(found(&repo), ["warning null"]);
    let building = repo.copy();
    building.write("AGENTS.md", "The build writes `src/`.\n");
    building.write(".gitignore", "src/\n");
    assert_eq!(found(&building), [""; 0]);
    repo.git("mv AGENTS.md CLAUDE.md");
    repo.commit("Rename the instructions");
    assert_eq!(found(&repo), ["warning null"]);
    repo.write("CLAUDE.md", "There is no `src/lamp.c` any more.\n");
    assert_eq!(found(&repo), ["note null"]);
}

#[test]
fn a_glob_that_has_stopped_matching_is_reported() {
    let repo = sample();
    repo.write("AGENTS.md", "");
    repo.write(".cursor/rules/c.mdc", "---\nglobs: src/*.{c,h}, tests/**\n---\n");
    repo.write(".claude/rules/c.md", "---\npaths:\n  - \"src/**/*.c\"\n---\n");
    repo.write(".github/instructions/c.instructions.md", "---\napplyTo: '**/*.c'\n---\n");
    repo.commit("Add rules");
    repo.git("mv src firmware");
    repo.commit("Move the code");
    let report = repo.json("check");
    assert_eq!(column(&report["findings"], "path"), [".claude/rules/c.md", ".cursor/rules/c.mdc"]);
    assert!(
        column(&report["findings"], "message")
            .iter()
            .all(|one| one.ends_with("src is now firmware"))
    );
}

#[test]
fn vendored_skills_and_second_names_are_passed_over() {
    let repo = sample();
    for n in 0..10 {
        repo.write(&format!(".claude/skills/tool-{n}/SKILL.md"), "Look at `src/lamp.c`.\n");
    }
    repo.commit("Install a tool");
    repo.write(".claude/skills/own/SKILL.md", "Look at `src/lamp.c`.\n");
    repo.write("src/AGENTS.md", "Look at `lamp.c`.\n");
    repo.write("templates/AGENTS.md", "Look at `src/lamp.c`.\n");
    #[cfg(unix)]
    repo.link("CLAUDE.md", "AGENTS.md");
    repo.commit("Add our own");
    move_the_lamp(&repo);
    assert_eq!(
        column(&repo.json("check")["findings"], "path"),
        [".claude/skills/own/SKILL.md", "AGENTS.md", "src/AGENTS.md"]
    );
}

#[test]
fn the_commit_that_moves_a_file_hears_of_it_and_later_ones_do_not() {
    let repo = sample();
    repo.git("mv src/lamp.c src/beacon.c");
    let ran = repo.medic("hook pre-commit");
    assert!(ran.status == Some(0) && ran.stdout.contains("src/beacon.c"), "{ran}");
    repo.commit("Rename the lamp");
    assert_eq!(repo.findings("check --since HEAD~1"), ["stale-path"]);
    repo.append("AGENTS.md", "More.\n");
    repo.commit("Say more");
    assert_eq!(repo.findings("check --since HEAD~1"), [""; 0]);
    repo.json("accept --all -m history --apply");
    assert_eq!(found(&repo), [""; 0]);
}

#[test]
fn it_neither_hides_a_board_nor_stands_in_the_way_of_its_repair() {
    let repo = Repo::sick().with("instructions").committed();
    repo.append("AGENTS.md", "Not committed.\n");
    repo.json("--apply --allow-dirty");

    let repo = Repo::backlog().with("instructions");
    repo.write("app/README.md", "");
    repo.git("mv backlog app/backlog");
    repo.refuses("check", &["medic.board app/backlog"]);
    assert_eq!(column(&repo.json("check --board .")["boards"], "format"), ["instructions"]);
}
