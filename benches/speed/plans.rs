//! Spec Kit features and GSD phases, with files of the sizes that public ones have.

use std::io::Write;
use std::path::PathBuf;

use fastrand::Rng;

use crate::Result;
use crate::boards::{Kind, commit, repository, words, write_file};

pub fn plans(kind: Kind, count: usize) -> Result<PathBuf> {
    repository(kind, &format!("{kind:?}-{count}"), |out, _| {
        commit(out, 1)?;
        let random = &mut Rng::with_seed(1);
        match kind {
            Kind::SpecKit => (1..=count).try_for_each(|n| feature(out, random, n)),
            _ => phases(out, random, count),
        }
    })
}

/// Decision records with an index, or else rules for agents that name the files beside them.
pub fn documents(are_decisions: bool, count: usize) -> Result<PathBuf> {
    repository(Kind::SpecKit, &format!("documents-{are_decisions}-{count}"), |out, _| {
        commit(out, 1)?;
        let (random, mut index) = (&mut Rng::with_seed(1), String::new());
        for n in 1..=count {
            let (title, text) = (words(random, 4), prose(random, 30));
            if are_decisions {
                index += &format!("- [{n}. {title}]({n:04}-choice.md)\n");
                write_file(
                    out,
                    &format!("docs/adr/{n:04}-choice.md"),
                    &format!("# {n}. {title}\n\n## Status\n\nAccepted\n\n## Context\n\n{text}"),
                )?;
            } else {
                write_file(out, &format!("src/part{n}/lib.c"), &text)?;
                write_file(
                    out,
                    &format!(".claude/rules/part{n}.md"),
                    &format!("# {title}\n\nSee `src/part{n}/lib.c`.\n\n{}", prose(random, 30)),
                )?;
            }
        }
        write_file(out, if are_decisions { "docs/adr/README.md" } else { "AGENTS.md" }, &index)
    })
}

fn prose(random: &mut Rng, lines: usize) -> String {
    (0..lines).map(|_| words(random, 14) + "\n").collect()
}

fn feature(out: &mut dyn Write, random: &mut Rng, n: usize) -> Result {
    let folder = format!("specs/{n:03}-feature-{n}");
    let mut spec = format!("# Feature Specification: Part {n}\n\n**Status**: Draft\n\n");
    for story in 1..=3 {
        spec += &format!("### User Story {story} - Light\n\n{}\n", prose(random, 25));
    }
    for id in 1..=15 {
        spec += &format!("- **FR-{id:03}**: {}\n", words(random, 14));
    }
    let mut tasks =
        format!("# Tasks: Part {n}\n\n**Input**: `/{folder}/`\n\n## Phase 1: Build\n\n");
    for id in 1..=40 {
        let cites = if id % 10 == 0 {
            format!(" (FR-003, depends on T{:03})", id - 1)
        } else {
            String::new()
        };
        tasks += &format!("- [ ] T{id:03} [P] [US{}] {}{cites}\n", id % 3 + 1, words(random, 16));
    }
    tasks += &format!("\n## Notes\n\n{}", prose(random, 50));
    for (name, text) in [
        ("spec", spec),
        ("tasks", tasks),
        ("plan", prose(random, 60)),
        ("research", prose(random, 70)),
        ("quickstart", prose(random, 40)),
    ] {
        write_file(out, &format!("{folder}/{name}.md"), &text)?;
    }
    Ok(())
}

fn phases(out: &mut dyn Write, random: &mut Rng, count: usize) -> Result {
    let (mut boxes, mut sections, mut rows) = (String::new(), String::new(), String::new());
    for n in 1..=count {
        let folder = format!(".planning/phases/{n:02}-part-{n}");
        let before = if n == 1 { "Nothing".into() } else { format!("Phase {}", n - 1) };
        boxes += &format!("- [x] **Phase {n}: Part {n}** - {}\n", words(random, 8));
        sections += &format!(
            "\n### Phase {n}: Part {n}\n**Goal**: {}\n**Depends on**: {before}\n\n",
            words(random, 14)
        );
        rows += &format!("| {n}. Part {n} | 3/3 | Complete | 2026-02-01 |\n");
        let mut file = |name: String, keys: &str, lines| {
            let list: String = (0..12).map(|_| format!("  - {}\n", words(random, 10))).collect();
            let text = format!(
                "---\nphase: {n:02}-part-{n}\n{keys}\nprovides:\n{list}---\n\n{}",
                prose(random, lines)
            );
            write_file(out, &format!("{folder}/{n:02}-{name}.md"), &text)
        };
        for plan in 1..=3 {
            sections += &format!("- [x] {n:02}-0{plan}-PLAN.md - Build it\n");
            let first = if plan == 1 { String::new() } else { format!("{n:02}-01") };
            file(format!("0{plan}-PLAN"), &format!("depends_on: [{first}]"), 110)?;
            file(format!("0{plan}-SUMMARY"), "duration: 3min", 50)?;
        }
        file("VERIFICATION".into(), "status: passed", 90)?;
        write_file(out, &format!("{folder}/{n:02}-RESEARCH.md"), &prose(random, 200))?;
    }
    let header = "| Phase | Plans Complete | Status | Completed |\n|---|---|---|---|";
    write_file(
        out,
        ".planning/ROADMAP.md",
        &format!("# Roadmap\n\n{boxes}{sections}\n## Progress\n\n{header}\n{rows}"),
    )
}
