//! Files past the limits, and a board's content as data.

use serde_json::Value;

use crate::support::{Ran, Repo, TASK_2, TASK_3, TASKS, column, task, text};

#[test]
fn a_file_past_a_limit_is_named_and_the_others_are_examined() {
    let bomb: String = (1..30)
        .map(|n| format!("k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(9)))
        .collect();
    for (yaml, words) in [
        (format!("a: {}", "x".repeat(33 << 20)), "larger than 32 MiB"),
        (format!("a: {}", "x".repeat(2 << 20)), "more than 1 MiB"),
        (format!("a: {}{}", "[".repeat(200), "]".repeat(200)), "32 levels"),
        (format!("k0: &k0 x\n{bomb}"), "100 aliases"),
    ] {
        let repo = Repo::healthy();
        repo.write(TASK_2, format!("---\n{yaml}\n---\n"));
        repo.remove(TASK_3);
        let ran = Ran::of(
            repo.command("sh")
                .args(["-c", "ulimit -d 262144 && RAYON_NUM_THREADS=2 git-medic check"]),
        );
        assert_eq!(ran.status, Some(1), "{words}: {ran}");
        assert!(
            [TASK_2, words, "task 3 is listed"].iter().all(|part| ran.stdout.contains(part)),
            "{words}: {ran}"
        );
    }
}

#[test]
fn an_alias_is_never_turned_into_text() {
    let repo = Repo::healthy();
    let aliases = String::from_iter((0..101).map(|n| format!("k{n}: *who\n")));
    repo.edit(TASK_2, "title:", &format!("owner: &who me\n{aliases}title:"));
    repo.edit(TASK_3, "title:", "owner: &who me\nreviewer: *who\nnote: a: b\ntitle:");
    repo.commit("Share an owner");
    let before = repo.read(TASK_2);
    let ran = repo.medic("--apply --only malformed-frontmatter");
    assert_eq!(repo.read(TASK_2), before, "{ran}");
    assert!(repo.read(TASK_3).contains("reviewer: *who\nnote: \"a: b\"\n"), "{ran}");
}

#[test]
fn an_index_with_too_many_rows_is_not_read() {
    let repo = Repo::healthy();
    repo.append(TASKS, &"- [ ] T5\n".repeat(1_000_001));
    repo.edit(TASK_2, "title:", "title: a:");
    let ran = repo.medic("check --only unreadable-file,malformed-frontmatter --json");
    assert_eq!(ran.status, Some(1), "{ran}");
    let found = serde_json::from_str::<Value>(&ran.stdout).unwrap()["findings"].take();
    assert_eq!(column(&found, "rule"), ["malformed-frontmatter", "unreadable-file"]);
    assert_eq!(column(&found, "path"), [TASK_2, TASKS]);
    assert!(text(&found[1]["message"]).contains("more than 1000000 lines"), "{found}");
}

#[test]
fn ids_titles_and_links_never_lead_a_write_out_of_the_board() {
    let repo = Repo::healthy();
    repo.append(
        TASKS,
        "- [📋] **Task 005**: ../../../escape\n- [📋] [**Task 006**](../../task006_out.md): Out\n",
    );
    repo.write(TASK_3, repo.read(TASK_3).replace("id: 3", "id: ../../3"));
    repo.commit("Hostile");
    let outside = || {
        let mut files = repo.at(repo.beside(".")).everything();
        files.retain(|path, _| !path.contains("/.git/") && !path.contains("/.gald3r/"));
        files
    };
    let before = outside();
    assert!(before.contains_key("lighthouse/README.md"));
    let ran = repo.medic("--level 2 --apply");
    assert_eq!(ran.status, Some(0), "{ran}");
    assert_eq!(
        repo.git("diff --name-only --diff-filter=A :/Hostile HEAD"),
        ".gald3r/tasks/task005_escape.md\n.gald3r/tasks/task006_out.md"
    );
    assert_eq!(outside(), before);
}

#[test]
fn a_title_stays_text_everywhere() {
    let repo = Repo::healthy();
    repo.write(TASKS, "| Status | ID | Title |\n|---|---|---|\n| [✅] | 1 | Dusk |\n");
    let title = r#""a | b\n::error::boom \e[31m ##[error]x""#;
    repo.write(
        ".gald3r/tasks/task005_x.md",
        task("5", title, "pending") + "::error::in the context\n",
    );
    repo.edit(".gald3r/tasks/task005_x.md", "priority: low\n", "");
    repo.edit(
        ".gald3r/tasks/task005_x.md",
        "---\n\n## Objective",
        "---\n::warning::near the change\n## Objective",
    );
    repo.edit(TASK_3, "pending", &title.replace("boom", "odd"));
    repo.commit("Hostile");
    // Annotations carry no diff, so they show only the status that a finding quotes.
    for (format, shown) in [
        ("text", &["boom", "near the change", "odd"][..]),
        ("markdown", &["boom", "near the change", "odd"]),
        ("github", &["odd"]),
    ] {
        let ran = Ran::of(
            repo.medic_command(&format!("-n --format {format}")).env("GITHUB_ACTIONS", "true"),
        );
        assert_eq!(ran.status, Some(0), "{ran}");
        let output = ran.stdout;
        assert!(shown.iter().all(|words| output.contains(words)), "{format}: {output}");
        assert!(!output.contains('\x1b'), "{output}");
        for line in output.lines() {
            // The runner takes the rest of such a line as its message.
            let is_ours = format == "github"
                && (line.contains(",title=git medic") || line.starts_with("::debug::not checked"));
            let is_command = line.trim_start().starts_with("::") || line.contains("##[");
            assert!(is_ours || !is_command, "{format}: {line}");
        }
    }
    let ran = repo.medic("--apply");
    assert_eq!(ran.status, Some(0), "{ran}");
    assert_eq!(
        repo.read(TASKS).lines().last(),
        Some(r"| [📋] | 5 | a \| b ::error::boom [31m ##[error]x |")
    );
    let log = repo.git("log");
    assert!(log.contains("Medic-Rule: orphan") && !log.contains("boom"), "{log}");
}
