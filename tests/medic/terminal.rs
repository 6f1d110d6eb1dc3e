//! What happens only on a terminal: questions, colour and the pager.

use std::fs::File;
use std::io::Write;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::{Ran, Repo};

/// The keyboard's end, and the program's.
pub fn terminal() -> (File, File) {
    let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
    let name = ptsname(&keyboard, Vec::new()).unwrap().into_string().unwrap();
    (keyboard.into(), File::options().read(true).write(true).open(name).unwrap())
}

#[test]
fn interactive_apply_takes_the_patches_that_get_a_yes() {
    for (keys, status, rules) in
        [("y\nwhat\nn\nyes\nn\n", 0, "status-mismatch malformed-frontmatter"), ("y\nq\n", 2, "")]
    {
        let repo = Repo::sick();
        repo.json("");
        let (mut keyboard, input) = terminal();
        keyboard.write_all(keys.as_bytes()).unwrap();
        let ran = Ran::of(repo.medic_command("apply -i").stdin(input));
        assert!(ran.status == Some(status) && ran.stdout.starts_with("[1/4]"), "{ran}");
        let applied = repo.git("log --format=%(trailers:key=Medic-Rule,valueonly)");
        assert_eq!(applied.split_whitespace().collect::<Vec<_>>().join(" "), rules);
    }
}

#[test]
fn long_output_is_coloured_and_goes_through_gits_pager() {
    let repo = Repo::sick();
    repo.git_with(&["config", "core.pager", "{ echo $LESS; cat; } > ../paged"]);
    let (_keyboard, screen) = terminal();
    Ran::of(repo.medic_command("--dry-run").env("TERM", "xterm").stdout(screen));
    assert!(repo.read("../paged").starts_with("FRX\n\x1b[1mgit medic"));
}

#[test]
fn long_work_says_what_it_is_doing_and_clears_the_line() {
    let repo = Repo::sick();
    repo.hook("reference-transaction", "sleep 0.5");
    let (mut keyboard, screen) = terminal();
    assert_eq!(
        Ran::of(repo.medic_command("--apply").env("TERM", "xterm").stderr(screen)).status,
        Some(1)
    );
    let mut shown = Vec::new();
    // Reading ends with an error once the program's end is closed.
    std::io::Read::read_to_end(&mut keyboard, &mut shown).ok();
    let shown = String::from_utf8(shown).unwrap();
    assert!(
        shown.rsplit_once("Updating files…").is_some_and(|(_, rest)| rest.contains("\x1b[2K")),
        "{shown:?}"
    );
}

#[test]
fn stepping_takes_skips_and_accepts_single_fixes() {
    let (one, two) = ("backlog/tasks/task-1 - One.md", "backlog/tasks/task-2 - Two.md");
    for (keys, changed) in [
        ("what\ns\nt\n", vec![two]),
        ("t\nq\n", vec![one]),
        ("r\n", vec![one, two]),
        ("a\nIt Is Meant\nt\n", vec![".gitattributes", ".gitmedic-accepted", two]),
    ] {
        let repo = crate::accept::damaged();
        let (start, (mut keyboard, input)) = (repo.head(), terminal());
        keyboard.write_all(keys.as_bytes()).unwrap();
        let ran = Ran::of(repo.medic_command("-i").stdin(input));
        assert!(ran.stdout.contains("(1/2)") && ran.stdout.contains("+status: To Do"), "{ran}");
        repo.json("apply");
        assert_eq!(repo.git(&format!("diff --name-only {start}")), changed.join("\n"));
        if changed.len() == 3 {
            assert_eq!(repo.json("check")["accepted"][0]["reason"], "It Is Meant");
        }
    }
    crate::accept::damaged().refuses("-i", &["needs a terminal"]);
}

#[test]
fn status_has_bars_only_on_a_terminal() {
    let repo = Repo::gsd();
    let (mut keyboard, screen) = terminal();
    Ran::of(repo.medic_command("status").stdout(screen));
    let mut shown = Vec::new();
    std::io::Read::read_to_end(&mut keyboard, &mut shown).ok();
    assert!(String::from_utf8(shown).unwrap().contains("█████░░░░░ 1 of 2 plans"));
    assert!(!repo.medic("status").stdout.contains('█'));
}
