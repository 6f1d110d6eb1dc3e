//! Files past the limits, and a board's content as data.

use crate::support::{Ran, Repo, TASK_2, TASK_3, TASKS, task};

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
                .args(["-c", "ulimit -d 262144; RAYON_NUM_THREADS=2 git-medic check"]),
        );
        assert!(
            [TASK_2, words, "task 3 is listed"].iter().all(|part| ran.stdout.contains(part)),
            "{words}: {ran}"
        );
    }
}

#[test]
fn an_index_with_too_many_rows_is_not_read() {
    let repo = Repo::healthy();
    repo.append(TASKS, &"- [ ] T5\n".repeat(1_000_001));
    repo.edit(TASK_2, "title:", "title: a:");
    assert_eq!(
        repo.findings("check --only unreadable-file,malformed-frontmatter"),
        ["malformed-frontmatter 2", "unreadable-file"]
    );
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
        repo.at(repo.beside("."))
            .everything()
            .into_keys()
            .filter(|path| !path.contains("/.git/") && !path.contains("/.gald3r/"))
            .collect::<Vec<_>>()
    };
    let before = outside();
    repo.json("--level 2 --apply");
    assert!(repo.path(".gald3r/tasks/task005_escape.md").exists());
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
    repo.commit("Hostile");
    for format in ["text", "markdown", "github"] {
        let output = Ran::of(
            repo.medic_command(&format!("-n --format {format}")).env("GITHUB_ACTIONS", "true"),
        )
        .stdout;
        let is_command = |line: &&str| {
            line.trim_start().starts_with("::")
                && !(format == "github"
                    && (line.contains(",title=git medic")
                        || line.starts_with("::debug::not checked")))
        };
        assert!(
            !output.contains('\x1b')
                && !output.contains("##[")
                && !output.lines().any(|line| is_command(&line)),
            "{output}"
        );
    }
    repo.json("--apply");
    assert_eq!(
        repo.read(TASKS).lines().last(),
        Some(r"| [📋] | 5 | a \| b ::error::boom [31m ##[error]x |")
    );
    assert!(!repo.git("log").contains("boom"));
}
