//! The first things that a newcomer sees stay true: the manual's transcripts, the picture and `-h`.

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

/// Runs the page's commands, and returns the repository as they leave it.
fn follow(page: &str) -> Repo {
    let mut repo = Repo::empty(&[]);
    for (line, shown) in commands(page) {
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
    repo
}

#[test]
fn the_guides_commands_print_what_it_shows() {
    let repo = follow(&std::fs::read_to_string(doc("guide.md")).unwrap());
    assert_eq!(repo.git("log -1 --format=%s"), "Plan the tide table");
    assert_eq!(repo.findings("check --level 2"), [""; 0]);
}

fn pages() -> Vec<PathBuf> {
    let files = std::fs::read_dir(doc("")).unwrap().map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain([doc("../README.md"), doc("../CHANGELOG.md")]).collect()
}

#[test]
fn each_transcript_from_a_demo_is_real() {
    let pages = pages().into_iter().filter(|path| !path.ends_with("guide.md"));
    let mut pages: Vec<_> = pages.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    pages.retain(|page| page.contains("```console\n$ git medic demo "));
    assert!(pages.len() > 10);
    for page in pages {
        follow(&page);
    }
}

#[test]
fn each_link_in_the_manual_leads_to_a_page_and_a_heading() {
    let link = Regex::new(r"\]\(([\w./-]*\.md)?(?:#([\w-]+))?\)").unwrap();
    let slug = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for path in pages() {
        let page = std::fs::read_to_string(&path).unwrap();
        // Code has sample links.
        let prose = String::from_iter(page.split("```").step_by(2));
        for found in link.captures_iter(&prose) {
            let target =
                found.get(1).map_or(path.clone(), |name| path.with_file_name(name.as_str()));
            let text = std::fs::read_to_string(target).unwrap_or_default();
            let mut headings = text.lines().filter(|line| line.starts_with('#')).map(slug);
            let is_there = |heading| found.get(2).is_none_or(|anchor| anchor.as_str() == heading);
            assert!(headings.any(is_there), "{}: {}", path.display(), &found[0]);
        }
    }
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
