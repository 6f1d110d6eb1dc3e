//! The GitHub action's scripts, against a release in a local folder.

use std::path::Path;

use crate::gate::Team;
use crate::support::{Ran, Repo, TASK_3};

const ARCHIVE: &str = "git-medic-aarch64-apple-darwin.tar.gz";
const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));

fn step(repo: &Repo, name: &str, variables: &[(&str, &str)]) -> Ran {
    let action = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut bash = repo.command("bash");
    bash.arg(action.join("packaging/action").join(name)).env("GITHUB_ACTION_PATH", action);
    bash.env("GITHUB_SERVER_URL", format!("file://{}", repo.beside("forge").display()));
    for name in ["RUNNER_TEMP", "GITHUB_PATH", "GITHUB_OUTPUT"] {
        bash.env(name, repo.beside(name));
    }
    bash.envs([("RUNNER_OS", "macOS"), ("RUNNER_ARCH", "ARM64"), ("ACTION_REPOSITORY", "medic")]);
    Ran::of(bash.envs(variables.iter().copied()))
}

#[test]
fn the_action_takes_only_a_release_that_matches_its_ref_and_its_checksum() {
    let repo = Repo::healthy();
    repo.git(&format!("tag -a -m Release {TAG}"));
    repo.git("clone -q --bare . ../forge/medic");
    let folder = format!("../forge/medic/releases/download/{TAG}");
    repo.write(&format!("{folder}/bin/git-medic"), "released");
    let pack = format!(
        "cd {folder}; tar -czf {ARCHIVE} bin; (sha256sum {ARCHIVE} || shasum -a 256 {ARCHIVE}) >{ARCHIVE}.sha256"
    );
    assert_eq!(Ran::of(repo.command("sh").args(["-ec", &pack])).status, Some(0));
    let program = repo.path("../RUNNER_TEMP/git-medic/bin/git-medic");
    let download = |reference: &str| {
        repo.write("../GITHUB_OUTPUT", "");
        std::fs::remove_file(&program).ok();
        (
            step(&repo, "download", &[("ACTION_REF", reference)]).status,
            repo.read("../GITHUB_OUTPUT"),
        )
    };

    for reference in [TAG, TAG.split('.').next().unwrap(), &repo.head()] {
        assert_eq!(download(reference), (Some(0), "found=true\n".into()), "{reference}");
        assert!(program.exists());
    }
    for reference in ["main", "", &"1".repeat(40)] {
        let (status, output) = download(reference);
        assert!(status == Some(0) && output.starts_with("key=git-medic-") && !program.exists());
    }
    repo.write(&format!("{folder}/{ARCHIVE}"), "tampered");
    assert_eq!(download(TAG), (Some(1), String::new()));
    repo.remove(&folder);
    assert!(download(TAG).1.starts_with("key="));
}

#[test]
fn the_action_annotates_and_fails_only_what_a_pull_request_introduces() {
    let Team { client: repo, .. } = Team::ungated(Repo::sick());
    let check = |options| {
        step(&repo, "run", &[("MODE", "check"), ("GITHUB_BASE_REF", "main"), ("OPTIONS", options)])
    };
    assert_eq!([check("").status, check("-- .gald3r").status], [Some(0); 2]);
    repo.write("../event.json", format!(r#"{{"merge_group": {{"base_sha": "{}"}}}}"#, repo.head()));
    let event = repo.beside("event.json");
    let queue = [
        ("MODE", "check"),
        ("OPTIONS", ""),
        ("GITHUB_EVENT_NAME", "merge_group"),
        ("GITHUB_EVENT_PATH", event.to_str().unwrap()),
    ];
    assert_eq!(step(&repo, "run", &queue).status, Some(0));
    repo.remove(crate::support::TASK_1);
    repo.commit("Lose a task");
    let ran = check("");
    assert!(ran.status == Some(1) && ran.stdout.contains("::error file=.gald3r/TASKS.md"), "{ran}");
    assert_eq!(check("--fail-on 'never'\n--level 1 --format=concise\n").status, Some(0));
    assert_eq!(step(&repo, "run", &[("MODE", "chekc"), ("OPTIONS", "")]).status, Some(2));
}

#[test]
#[cfg_attr(windows, ignore = "the stand-in for gh is a shell script")]
fn the_action_opens_the_repair() {
    let repo = Repo::healthy();
    repo.edit(TASK_3, "title: ", "title: Log: ");
    let Team { client: repo, server } = Team::ungated(repo.committed());
    repo.write("../bin/gh", "#!/bin/sh\ntest $2 = list && echo [] && exit\ncat >/dev/null\necho https://example.com/pull/7\n");
    repo.make_executable("../bin/gh");
    let shell = Ran::of(repo.command("sh").args(["-c", "printf %s \"$PATH\""]));
    let path = format!("{}:{}", repo.beside("bin").display(), shell.stdout);
    let ran = step(&repo, "run", &[("MODE", "propose"), ("OPTIONS", ""), ("PATH", &path)]);
    assert!(ran.status == Some(0) && ran.stdout.contains("pull/7"), "{ran}");
    assert_eq!(server.git("log -1 --format=%an medic/main"), "github-actions[bot]");
}
