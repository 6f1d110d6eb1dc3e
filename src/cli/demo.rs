//! `git medic demo`: this very binary, run on a sample repository in a temporary folder.
//!
//! It never reads the user's git config or home folder, and nothing that it shows is canned.

use std::path::Path;

use include_dir::Dir;

use super::args::{Demo, Format};
use super::console::Console;
use crate::base::error::{Context, Error, Result};
use crate::formats::FORMATS;
use crate::git::Git;
use crate::report::Role;

const NOW: &str = "2026-03-02T09:00:00Z";

pub fn run(console: &Console, args: &Demo) -> Result<()> {
    if console.format == Format::Json {
        return Err(Error::usage("the demo has no JSON form")
            .hint("`git medic demo --keep` leaves a repository to try `--json` in"));
    }
    let home =
        tempfile::Builder::new().prefix("git-medic-demo-").disable_cleanup(args.keep).tempdir();
    let home = home.context("cannot create a temporary folder")?;
    let root = home.path().join("lighthouse");
    let format = FORMATS.iter().find(|format| format.name == args.sample);
    let ((layers, options), history) =
        format.map(|format| (format.demo, format.demo_history)).unwrap_or_default();
    let git = create_repository(home.path(), &root, layers)?;
    history.iter().try_for_each(|args| git.call(args).run())?;
    let program = std::env::current_exe().context("cannot find this program")?;

    let heading = |text: &str, command: &str| {
        let mut page = console.page();
        page.line(Role::Faint, format!("# {text}"));
        page.line(Role::Strong, format!("$ git {command}"));
        page.into_string()
    };
    let colour = if console.page().is_coloured { "--color=always" } else { "--color=never" };
    let mut transcript = Vec::new();
    for (text, command) in [
        ("Agents have let this board drift. Examine it:", format!("medic {options}").trim_end()),
        ("Nothing has changed yet. Commit exactly that diff:", "medic apply"),
        ("Take it all back:", "medic undo"),
        ("No history was rewritten:", "log --oneline"),
    ] {
        let mut process = match command.strip_prefix("medic") {
            Some(rest) => {
                let mut process = git.program(&program);
                process.args(rest.split_whitespace()).args(["--now", NOW]);
                process
            }
            None => {
                let mut process = git.program("git");
                process.args(command.split(' '));
                process
            }
        };
        let output =
            process.arg(colour).output().context(format_args!("cannot run `git {command}`"))?;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        if !matches!(output.status.code(), Some(0 | 1)) {
            return Err(Error::system(format!("`git {command}` failed in the demo"))
                .details(stderr.lines()));
        }
        transcript.push(format!("{}{stdout}{stderr}", heading(text, command)));
    }
    console.show(&transcript.join("\n"))?;
    console.hint(&match args.keep {
        true => format!("the repository is kept in {}", root.display()),
        false => "`git medic demo --keep` keeps the repository, to try things in".into(),
    });
    Ok(())
}

fn create_repository(home: &Path, root: &Path, layers: &[&Dir<'_>]) -> Result<Git> {
    std::fs::create_dir(root).cannot("write to", root)?;
    for layer in layers {
        layer.extract(root).cannot("write to", root)?;
    }
    let environment = [
        ("HOME", home),
        ("USERPROFILE", home),
        ("XDG_CONFIG_HOME", home),
        ("GIT_CONFIG_GLOBAL", &home.join("none")),
    ];
    let mut git = environment
        .into_iter()
        .fold(Git::isolated(root), |git, (name, value)| git.with_env(name, value));
    for (name, value) in [
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_CONFIG_PARAMETERS", ""),
        ("GIT_CONFIG_COUNT", "0"),
        ("GIT_AUTHOR_DATE", "2026-02-16T09:00:00Z"),
        ("GIT_COMMITTER_DATE", "2026-02-16T09:00:00Z"),
    ] {
        git = git.with_env(name, value);
    }
    for args in [
        &["init", "--quiet", "--initial-branch=main", "--template="][..],
        &["config", "user.name", "Demo"],
        &["config", "user.email", "demo@example.com"],
        &["add", "--all"],
        &["commit", "--quiet", "--message=Add the board"],
    ] {
        git.call(args).run()?;
    }
    Ok(git)
}
