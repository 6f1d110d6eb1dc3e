//! Hooks, man pages and completions.

use crate::gate::Team;
use crate::support::{Ran, Repo, TASK_3, column, read_tree};

#[test]
fn installs_a_working_hook_pages_and_completions_and_removes_them() {
    let repo = Repo::healthy();
    repo.git("config core.hooksPath .githooks");
    let run = |args: &str| {
        Ran::of(
            repo.medic_command(&format!("install --prefix ../home/.local {args}"))
                .env("SHELL", "/bin/bash"),
        )
    };
    assert_eq!(run("").status, Some(0));
    assert!(repo.read("../home/.local/share/man/man1/git-medic.1").contains("EXIT STATUS"));
    assert!(!run("").stdout.contains("Installed"));

    // As git's completion calls it for `git -C . medic check --sin<tab>`.
    let script = ". ~/.local/share/bash-completion/completions/git-medic
        words=(git -C . medic check --sin) cword=5 __git_cmd_idx=3 cur=--sin prev=check; _git_medic; echo ${COMPREPLY[*]}";
    assert_eq!(Ran::of(repo.command("bash").args(["-c", script])).stdout, "--since\n");
    repo.remove(TASK_3);
    assert!(
        Ran::of(repo.command("git").args(["commit", "-qam", "Lose it"])).stderr.contains("phantom")
    );

    assert_eq!(run("--uninstall").status, Some(0));
    assert!(
        read_tree(&repo.home()).keys().all(|path| path.ends_with('/'))
            && !repo.path(".githooks/pre-commit").exists()
    );
}

#[test]
fn someone_elses_hook_is_neither_replaced_nor_removed() {
    let repo = Repo::healthy();
    repo.json("install --hook pre-push");
    repo.append(".git/hooks/pre-push", "echo mine\n");
    let before = repo.everything();
    repo.refuses(
        "install --hook pre-commit,pre-push",
        &["another hook", "git medic hook pre-push"],
    );
    assert_eq!(
        column(&repo.json("install --uninstall --hook pre-push")["files"], "action"),
        ["kept"]
    );
    assert!(repo.everything() == before);
}

#[test]
#[cfg(unix)]
fn a_servers_hook_works_without_git_medic_on_the_path() {
    let Team { client, server } = Team::ungated(Repo::healthy());
    assert_eq!(column(&server.json("install")["files"], "action"), ["installed"]);
    client.remove(TASK_3);
    client.commit("Lose it");
    let ran = Ran::of(
        client
            .command("git")
            .args(["push", "origin", "main"])
            .env("PATH", "/usr/local/bin:/usr/bin:/bin"),
    );
    assert!(ran.status == Some(1) && ran.stderr.contains("error[phantom]"), "{ran}");
}

#[test]
fn the_line_for_an_existing_push_hook_feeds_both() {
    let Team { client, server } = Team::ungated(Repo::healthy());
    let hook = |first: &str, last: &str| {
        server.write(
            "hooks/pre-receive",
            format!("#!/bin/sh\n{first}\nwhile read a b ref; do echo saw $ref; done\n{last}\n"),
        );
        server.make_executable("hooks/pre-receive");
    };
    let push = || Ran::of(client.command("git").args(["push", "origin", "main"])).stderr;
    hook("", "git medic hook pre-receive");
    client.commit("Nothing");
    assert!(push().contains("given no ref updates"));

    let advice = server.medic("install").stderr;
    hook(advice.lines().find_map(|line| line.split_once("first command: ")).unwrap().1, "");
    assert!(push().contains("saw refs/heads/main"));
    client.remove(TASK_3);
    client.commit("Lose it");
    assert!(push().contains("error[phantom]"));
}

#[test]
#[cfg(unix)]
fn man_pages_go_beside_the_link_that_a_tool_installer_made() {
    let repo = Repo::healthy();
    repo.write("../home/.local/bin/other", "");
    repo.link("../home/.local/bin/git-medic", assert_cmd::cargo::cargo_bin!("git-medic"));
    let path =
        format!("{}:{}", repo.home().join(".local/bin").display(), std::env::var("PATH").unwrap());
    Ran::of(repo.medic_command("install --man").env("PATH", path));
    assert!(repo.home().join(".local/share/man/man1/git-medic.1").exists());
}

#[test]
fn a_program_inside_the_project_is_warned_of() {
    let repo = Repo::healthy();
    let program = repo.path(&format!("local{}", std::env::consts::EXE_SUFFIX));
    let copy = ["-c", "cp \"$(command -v git-medic)\" \"$0\""];
    assert_eq!(Ran::of(repo.command("sh").args(copy).arg(&program)).status, Some(0));
    let ran = Ran::of(repo.command(program).args(["install", "--hook", "pre-commit"]));
    assert!(ran.status == Some(0) && ran.stderr.contains("inside this project"), "{ran}");
}
