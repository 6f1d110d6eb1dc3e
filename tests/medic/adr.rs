//! Decision records.

use crate::cases::Case;
use crate::support::{Ran, Repo, column};

const OIL: &str = "docs/adr/0001-burn-oil.md";
const LAMP: &str = "docs/adr/0002-use-an-electric-lamp.md";
const INDEX: &str = "docs/adr/README.md";

pub fn sample() -> Repo {
    Repo::empty(&[]).with("adr").committed()
}

fn record(number: u32, title: &str, status: &str) -> String {
    format!("# {number}. {title}\n\n## Status\n\n{status}\n\n## Context\n\nWe need to {title}.\n")
}

pub const CASES: &[Case] = &[Case {
    rule: "broken-supersession",
    fires: |repo| repo.write(OIL, record(1, "Burn oil", "Superseded by ADR-0009")),
    quiet: |repo| repo.write(OIL, record(1, "Burn oil", "Superseded by ADR-0002")),
}];

#[test]
fn the_records_are_held_against_each_other_and_their_index() {
    type Change = fn(&Repo);
    let cases: [(Change, &[&str]); 11] = [
        (|repo| repo.edit(INDEX, "| 0002 |", "| 0002b |"), &[]),
        (
            |repo| repo.append(INDEX, "| 0003 | [Ring](0003-ring.md) | Accepted |\n"),
            &["stale-path"],
        ),
        (
            |repo| {
                repo.write(
                    "docs/adr/0002-bocina.md",
                    "# 2. Bocina\n\n## Estado\n\n## Contexto\n\n## Decisión\n",
                )
            },
            &["duplicate-id 2"],
        ),
        (|_| {}, &[]),
        (|repo| repo.edit(LAMP, "# 2.", "# ADR-0003:"), &["id-mismatch 2"]),
        (
            |repo| repo.edit(OIL, "(0002-use-an-electric-lamp.md)", "(0002-gone.md)"),
            &["broken-supersession 1"],
        ),
        (
            |repo| repo.edit(LAMP, "Supersedes [1. Burn oil](0001-burn-oil.md)", ""),
            &["broken-supersession 1"],
        ),
        (
            |repo| repo.write(OIL, record(1, "Burn oil", "Accepted")),
            &["broken-supersession 2", "status-mismatch 1"],
        ),
        (
            |repo| repo.write(OIL, "---\nstatus: 'superseded by ADR-0007'\n---\n\n# Burn oil\n"),
            &["broken-supersession 1"],
        ),
        (
            |repo| {
                repo.write(OIL, "# Burn oil\n\n* Status: superseded by [ADR-0002](0002-use-an-electric-lamp.md)\n")
            },
            &[],
        ),
        (|repo| repo.write("docs/adr/0003-ring.md", record(3, "Ring", "Proposed")), &["orphan 3"]),
    ];
    for (n, (change, expected)) in cases.into_iter().enumerate() {
        let repo = sample();
        change(&repo);
        assert_eq!(repo.findings("check"), expected, "case {n}");
    }
}

#[test]
fn what_only_looks_like_a_shared_number_is_none() {
    let repo = sample();
    for (name, text) in [
        ("0002-use-an-electric-lamp.de.md", record(2, "Strom nutzen", "Accepted")),
        ("0002-appendix-a.md", "# Appendix A\n\n## Figures\n".into()),
        ("0002-use-an-electric-lamp-costs.md", record(2, "Costs", "Accepted")),
        ("2026-01-05-paint.md", record(0, "Paint", "Accepted")),
        ("2026-01-06-scrub.md", record(0, "Scrub", "Accepted")),
        ("harbour/0001-dredge.md", record(1, "Dredge", "Accepted")),
    ] {
        repo.write(&format!("docs/adr/{name}"), text);
    }
    let report = repo.json("check");
    assert_eq!(column(&report["findings"], "rule"), [""; 0]);
    assert!(report["not_checked"].to_string().contains("2026-01-05-paint.md"));
    repo.write("docs/adr/harbour/0001-moor.md", record(1, "Moor", "Accepted"));
    assert_eq!(repo.findings("check"), ["duplicate-id 1"]);
}

#[test]
fn of_two_branches_the_later_is_renumbered_with_all_that_meant_it() {
    let repo = sample();
    let add = |slug: &str, title: &str| {
        repo.write(&format!("docs/adr/0003-{slug}.md"), record(3, title, "Accepted"));
        repo.write(&format!("docs/{slug}.md"), format!("See [ADR-0003](adr/0003-{slug}.md).\n"));
    };
    repo.git("switch -qc topic");
    add("horn", "Sound a horn");
    repo.write("docs/adr/0003-horn.de.md", record(3, "Ein Horn", "Accepted"));
    repo.append(LAMP, "\nIn fog, ADR-0003 applies.\n");
    repo.write("src/horn.c", "/* ADR-0003 */\n");
    repo.commit_on("2026-02-18");
    repo.git("switch -q main");
    add("bell", "Ring a bell");
    repo.append(INDEX, "| 0003 | [Ring a bell](0003-bell.md) | Accepted |\n");
    repo.append(OIL, "\nADR-3 needs no fuel.\n");
    repo.commit_on("2026-02-17");
    assert_eq!(repo.medic("next-id").stdout, "0004\n");
    assert!(repo.findings("check --merge topic").contains(&"duplicate-id 3".into()));
    assert!(repo.medic("status").stdout.contains("Ids that would collide"));
    repo.git("merge -q --no-edit topic");

    let before = repo.files();
    repo.json("--fix duplicate-id --keep docs/adr/0003-bell.md --apply");
    assert!(repo.read("docs/adr/0004-horn.md").starts_with("# 4. Sound"));
    assert!(repo.read("docs/adr/0004-horn.de.md").starts_with("# 4. Ein"));
    assert!(repo.read(LAMP).contains("ADR-0004 applies") && repo.read(OIL).contains("ADR-3 needs"));
    assert_eq!(repo.read("docs/horn.md"), "See [ADR-0004](adr/0004-horn.md).\n");
    assert_eq!(repo.read("docs/bell.md"), "See [ADR-0003](adr/0003-bell.md).\n");
    assert_eq!(repo.read("src/horn.c"), "/* ADR-0003 */\n");
    assert!(repo.read(INDEX).ends_with("| 0004 | [Sound a horn](0004-horn.md) | Accepted |\n"));
    assert_eq!(repo.findings("check"), [""; 0]);
    repo.json("undo");
    assert!(repo.files() == before);
}

#[test]
fn a_new_row_is_in_the_style_of_the_others_or_is_left_to_a_person() {
    for (row, added) in [
        (
            "* [2. Use an electric lamp](0002-use-an-electric-lamp.md)",
            Some("* [3. Ring](0003-ring.md)"),
        ),
        (
            "- [ADR-0002](./0002-use-an-electric-lamp.md) - Use an electric lamp",
            Some("- [ADR-0003](./0003-ring.md) - Ring"),
        ),
        ("- [ADR-0002](0002-use-an-electric-lamp.md): why we have a cable", None),
    ] {
        let repo = sample();
        repo.write(INDEX, format!("- [One](0001-burn-oil.md)\n{row}\n"));
        repo.write("docs/adr/0003-ring.md", record(3, "Ring", "Accepted"));
        repo.json("--apply --no-commit");
        assert_eq!(repo.read(INDEX).lines().nth(2), added);
    }
}

#[test]
fn it_is_found_where_it_is_named_and_stands_behind_a_board() {
    let repo = Repo::backlog();
    for folder in ["notes/why", "backlog/decisions", "elsewhere"] {
        repo.write(&format!("{folder}/0001-paint.md"), record(1, "Paint", "Proposed"));
    }
    repo.write(".adr-dir", "notes/why\n");
    assert_eq!(
        column(&repo.json("check")["boards"], "path"),
        ["backlog", "backlog/decisions", "notes/why"]
    );
    assert_eq!(column(&repo.json("check --board elsewhere")["boards"], "format"), ["adr"]);
    assert_eq!(
        [repo.medic("next-id").stdout, repo.medic("next-id --kind adr").stdout],
        ["LAMP-4\n", "0002\n"]
    );
    assert!(!repo.medic("status --ready").stdout.contains("decision"));
}

#[test]
fn a_hook_rejects_only_a_new_shared_number() {
    let repo = sample().with("drifted/adr").committed();
    let commit = |name: &str, number, title| {
        repo.write(&format!("docs/adr/{name}"), record(number, title, "Accepted"));
        repo.git("add -A");
        Ran::of(&mut repo.medic_command("hook pre-commit")).status
    };
    assert_eq!(
        [commit("0003-paint.md", 3, "Paint"), commit("0001-scrub.md", 1, "Scrub")],
        [Some(0), Some(1)]
    );
}
