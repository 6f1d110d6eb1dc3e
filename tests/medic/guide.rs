//! The first things that a newcomer sees stay true: the guide, the picture and `-h`.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{Ran, Repo};

fn doc(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name)
}

/// Each `$` line of the page's console blocks, with the output that is shown below it.
fn commands(page: &str) -> Vec<(&str, &str)> {
    let blocks = page.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    let commands = blocks.flat_map(|block| block.split("\n$ ").skip(1));
    commands.map(|text| text.split_once('\n').unwrap_or((text, ""))).collect()
}

#[test]
fn the_guides_commands_print_what_it_shows() {
    let page = std::fs::read_to_string(doc("guide.md")).unwrap();
    let mut repo = Repo::empty(&[]);
    for (line, shown) in commands(&page) {
        let mut shell = repo.command("sh");
        shell.args(["-c", &format!("exec 2>&1; {line}")]);
        shell.envs(["TMPDIR", "TEMP"].map(|name| (name, repo.home())));
        let output = Ran::of(&mut shell).stdout;
        let pattern = regex::escape(shown).replace('…', ".*");
        let pattern = Regex::new(&format!("(?s)^{pattern}$")).unwrap();
        assert!(pattern.is_match(output.trim_end()), "$ {line}\n{output}");
        if let Some((_, folder)) = output.split_once("the repository is kept in ") {
            repo = repo.at(folder.trim().into());
        }
    }
    assert_eq!(repo.git("log -1 --format=%s"), "Plan the tide table");
    assert_eq!(repo.findings("check --level 2"), [""; 0]);
}

/// `UPDATE_DOCS=1 cargo test picture` draws it again.
#[test]
#[cfg(unix)]
fn the_picture_is_of_todays_demo() {
    let demo = Repo::empty(&[]).medic("demo speckit --color=always").stdout;
    let lines: Vec<_> = demo.lines().collect();
    let at = |words| lines.iter().position(|line| line.contains(words)).unwrap();
    let status = Repo::speckit().medic("status --color=always").stdout;
    let parts = [
        &["\x1b[1m$ git medic status\x1b[0m", &status][..],
        &lines[at("$ git medic")..at("Proposal")],
        &lines[at("[1/2]")..=at("+See")],
        &["…", ""],
        &lines[at("$ git medic apply")..=at("(stale-path)")],
    ];
    let picture = anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE);
    let picture = picture.render_svg(&parts.concat().join("\n"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(doc("demo.svg"), &picture).unwrap();
    }
    let stored = std::fs::read_to_string(doc("demo.svg")).unwrap();
    assert!(stored == picture, "docs/demo.svg is stale: run `UPDATE_DOCS=1 cargo test picture`");
}

#[test]
fn short_help_fits_sixty_lines_and_the_long_one_has_the_rest() {
    let repo = Repo::empty(&[]);
    let help = |flag| Ran::of(repo.medic_command(flag).env("COLUMNS", "80")).stdout;
    let short = help("-h");
    assert!(short.lines().count() <= 60, "{short}");
    assert!(short.lines().all(|line| line.chars().count() <= 80), "{short}");
    assert!(!short.contains("--means") && help("--help").contains("--means"));
}
