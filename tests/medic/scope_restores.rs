//! `scope check --apply` removes only what it knows the worker made, and restores exactly.

use std::process::Stdio;

use wait4::Wait4;

use crate::support::{Ran, Repo, column};

const SECRET: &str = "TOKEN=correct-horse-battery\n";

fn project() -> Repo {
    let repo = Repo::empty(&[]);
    repo.write("src/a", "a\n");
    repo.write("README.md", "one\ntwo\n");
    repo.write("TASK.md", "## Allowed edit surfaces\n- src/\n");
    repo.write(".gitignore", "data/\n.env\n*.log\n.tmp/\ndist/\n");
    let repo = repo.committed();
    repo.write("data/db", "precious\n");
    repo.write("data/other", "more\n");
    repo.write(".env", SECRET);
    repo
}

/// Starts a scope, lets the worker run `script`, and repairs.
fn after(repo: &Repo, script: &str) -> Ran {
    repo.json("scope start TASK.md");
    let worker = Ran::of(repo.command("sh").args(["-ec", script]));
    assert_eq!(worker.status, Some(0), "{worker}");
    repo.medic("scope check --apply")
}

#[test]
fn what_was_there_before_stays_under_any_name() {
    for (script, kept) in [
        ("mv data var", "var/db"),
        ("mv data/db db", "db"),
        ("cat data/db >copy; echo x >>copy; rm data/db", "copy"),
        ("mv ../notes notes", "notes"),
        ("mv .env settings; echo B=2 >>settings", "settings"),
        ("cp .env settings", "settings"),
        ("cp data/db db; echo 'It has moved elsewhere.' >data/db", "db"),
        ("cp dist/notes n; rm dist/notes", "n"),
        ("echo 'key = \"staple-horse-battery\";' >code", "code"),
        ("cat .env >>README.md", "README.md"),
        ("mv src/mine mine; sed -i s/idea/plan/ mine", "mine"),
        ("mv src/a moved; sed -i '$a b' moved", "moved"),
        ("mv .tmp/draft draft; sed -i s/rough/fine/ draft", "draft"),
        ("mv data/db db; sed -i s/p/P/ db; echo >data/db", "db"),
        ("cp .env settings; echo TOKEN=x >.env", "settings"),
        ("echo 'key = \"correct-horse-battery\";' >code", "code"),
    ] {
        let repo = project();
        repo.write("../notes", "mine\n");
        repo.write("src/mine", "idea\n");
        repo.write(".tmp/draft", "rough\n");
        repo.write("dist/notes", "by hand\n");
        repo.append(".env", "KEY=\"staple-horse-battery\" # live\n");
        let ran = after(&repo, script);
        assert!(ran.status == Some(1) && ran.stdout.contains(kept), "{script}: {ran}");
        assert!(repo.path(kept).exists() && !ran.stdout.contains("horse"), "{script}: {ran}");
    }
}

#[test]
fn against_a_commit_only_what_was_committed_is_put_back() {
    let repo = project();
    repo.git("checkout -q -b work");
    repo.write("extra", "x\n");
    repo.commit("Work");
    repo.write("notes.txt", "mine\n");
    repo.append("README.md", "wip\n");
    repo.json("scope check --task TASK.md --since main --apply");
    assert!(!repo.path("extra").exists() && repo.path("notes.txt").exists());
    assert!(repo.read("README.md").ends_with("wip\n"));
}

#[test]
#[cfg(unix)]
fn bytes_and_modes_come_back_whatever_became_of_attributes_and_ignore_rules() {
    let repo = project();
    repo.write("private", "pw\n");
    repo.chmod("private", 0o600);
    repo.chmod("README.md", 0o640);
    let before = repo.files();
    let ran = after(
        &repo,
        "echo '* text eol=crlf' >.gitattributes; rm README.md private; chmod 755 TASK.md
         mkdir -p tools .git/info; echo true >tools/run; chmod 750 tools/run
         echo x >hidden; echo hidden >>.git/info/exclude",
    );
    assert!(repo.files() == before, "{ran}");
    assert_eq!(
        ["private", "README.md", "TASK.md"].map(|path| repo.mode(path)),
        [0o600, 0o640, 0o644]
    );
    repo.json("undo");
    assert_eq!([repo.mode("tools/run"), repo.mode("TASK.md")], [0o750, 0o755]);
}

#[test]
fn what_the_old_rules_ignore_is_no_change() {
    let repo = project();
    let ran = after(&repo, "echo x >build.log; echo y >>data/db; echo z >data/new");
    assert_eq!(ran.status, Some(0), "{ran}");
}

#[test]
fn a_large_file_is_streamed() {
    let repo = project();
    let file = std::fs::File::create(repo.path("large")).unwrap();
    file.set_len(120 << 20).unwrap();
    let peak = |arguments| {
        let mut command = repo.medic_command(arguments);
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let usage = child.unwrap().wait4().unwrap();
        assert!(usage.status.success());
        usage.rusage.maxrss
    };
    // A child's peak is never below that of this process, which an idle child shows.
    let (streaming, idle) = (peak("scope start TASK.md"), peak("--version"));
    assert!(streaming <= idle.max(100 << 20), "{streaming}");
    file.set_len(17 << 20).unwrap();
    let findings = &repo.json("scope check")["findings"];
    assert_eq!(
        column(findings, "withheld"),
        ["no exact copy of it is kept: it is ignored, too large, or converted by git"]
    );
}

#[test]
fn a_rebuild_is_no_change_and_holds_nothing_back() {
    let repo = project();
    repo.write("dist/app.1a.js", "old\n");
    let ran = after(&repo, "rm dist/*; echo new >dist/app.2b.js; echo stray >>README.md");
    assert_eq!((ran.status, &*repo.read("README.md")), (Some(0), "one\ntwo\n"), "{ran}");
}

#[test]
fn a_proposal_does_not_outlive_its_scope_or_a_commit_of_its_files() {
    let repo = project();
    repo.json("scope start TASK.md");
    repo.write("extra", "x\n");
    repo.json("scope finish");
    let committed = repo.copy();
    committed.commit("Keep it");
    committed.refuses("apply", &["is stale"]);
    repo.json("scope start TASK.md");
    repo.refuses("apply", &["proposed nothing"]);
}
