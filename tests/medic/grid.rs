//! An executor's books, and its word against git.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Repo, column, items, text};

const STATE: &str = ".grid/STATE.md";
const PAD: &str = ".grid/SCRATCHPAD.md";
const CHECKPOINT: &str = ".grid/CHECKPOINT.md";
const SUMMARY: &str = ".grid/01-SUMMARY.md";
const WORKING: &str = "---\nupdated_at: \"2026-03-01T00:00:00Z\"\nposition:\n  block: 02\n  thread: 0  # done\n  thread_total: 4\nstatus: \"in_progress\"\nprogress:\n  blocks_complete: 1\n  blocks_total: 4\n  percent: 25\ncurrent:\n  task: \"Tax\"\nresume:\n  last_commit: \"\"\n---\n# State\n";

/// Block 01 is finished in one honest thread that adds `files`, and block 02 has begun.
fn project(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::empty(&[]);
    repo.write("src/old.ts", "// TODO: from before\n");
    repo.commit("Start");
    files.iter().for_each(|(path, content)| repo.write(path, content));
    repo.commit("feat(01): Cart");
    let (hash, names) = (
        repo.git("rev-parse --short HEAD"),
        files.iter().map(|(path, _)| *path).collect::<Vec<_>>().join(", "),
    );
    let assessment = "| Factor | Status |\n|---|---|\n| Tests pass | YES |\n| No stubs | YES |\n| All wired | NO |\n";
    repo.write(SUMMARY, format!("---\ncommits: [{hash}]\nlessons_learned:\n  gotchas: [\"Prices are cents\"]\n---\n| Thread | Name | Commit | Files |\n|---|---|---|---|\n| 1.1 | Cart | {hash} | {names} |\n\n{assessment}"));
    repo.write(STATE, WORKING);
    repo.committed()
}

fn cart() -> Repo {
    project(&[("src/pages/[tag].astro", "Cart\n")])
}

fn rules(repo: &Repo, args: &str) -> Vec<String> {
    column(&repo.json(args)["findings"], "rule")
        .into_iter()
        .map(|rule| rule.trim_start_matches("grid-").into())
        .collect()
}

#[test]
fn progress_is_corrected_in_both_shapes() {
    let repo = cart();
    assert_eq!(rules(&repo, "grid"), [""; 0]);
    let plain = "Phase: 1 of 2 (Core)\r\nBlock: 01 of 08\r\nStatus: Block complete\r\nProgress: [█░░░░░░░] 12.5%\r\n";
    for (right, wrong) in [
        (WORKING, WORKING.replace("complete: 1", "complete: 3").replace("25", "75")),
        (plain, plain.replace("█░░", "███").replace("12.5", "37.5")),
    ] {
        repo.write(STATE, wrong);
        repo.commit("Boast");
        assert_eq!(rules(&repo, "grid --apply"), ["progress"]);
        assert_eq!((repo.read(STATE), repo.status()), (right.into(), String::new()));
    }
    repo.edit(STATE, "Block: 01", "Block: 03");
    assert_eq!(rules(&repo, "grid"), ["missing-summary"]);
    assert!(repo.medic("grid").stdout.starts_with(
        "Grid: phase 1 of 2, block 03 of 8, Block complete\n[█░░░░░░░] 1 of 8 blocks finished\n"
    ));
    repo.refuses("grid --dry-run commit -m x a", &["cannot come before"]);
}

#[test]
fn a_silent_executor_is_late_then_stale_and_gets_a_checkpoint() {
    let repo = cart();
    repo.json("grid heartbeat Rounding --files src/tax.ts --now 2026-03-02T09:00:00Z");
    for (time, expected) in [
        ("05:00", &[][..]),
        ("05:01", &["late-heartbeat"]),
        ("10:00", &["late-heartbeat"]),
        ("10:01", &["stale-executor"]),
    ] {
        assert_eq!(rules(&repo, &format!("grid --now 2026-03-02T09:{time}Z")), expected, "{time}");
    }
    repo.json("apply --no-commit");
    assert_eq!(rules(&repo, "grid --now 2026-03-03"), [""; 0]);
    assert_eq!(repo.json("grid resume")["last_action"], "Rounding");
    repo.remove(CHECKPOINT);
    repo.edit(STATE, "in_progress", "blocked");
    assert_eq!(rules(&repo, "grid --now 2026-03-03"), [""; 0]);
}

#[test]
fn the_scratchpad_is_reindexed_and_archived_around_the_last_heartbeat() {
    let entry = |n: usize| {
        format!(
            "### [2026-03-02T08:59:{n:02}.5Z] e | {} | t\n**Relevance:** LOW\nEntry {n}.\n\n",
            if n == 3 { "heartbeat" } else { "gotcha" }
        )
    };
    let repo = cart();
    repo.write(
        PAD,
        format!(
            "---\nmine: kept\nindex:\n  recent:\n  - 9\n  own: too\n---\n{}{}",
            entry(1),
            entry(2).replace("gotcha", "idea")
        ),
    );
    assert_eq!(rules(&repo, "grid --apply --no-commit"), ["entry-format", "scratchpad-index"]);
    assert!(repo.read(PAD).starts_with("---\nmine: kept\nindex:\n  recent: [2, 1]\n  own: too\nentry_count: 2\nby_topic:\n  t: [1, 2]\n"));

    repo.write(PAD, (1..=51).map(entry).collect::<String>());
    assert_eq!(rules(&repo, "grid --apply --no-commit"), ["scratchpad-full"]);
    let (pad, archive) = (repo.read(PAD), repo.read(".grid/memory/scratchpad-archive.md"));
    for n in 1..=51 {
        assert_eq!(
            [&pad, &archive].map(|text| text.contains(entry(n).trim_end())),
            [n == 3 || n > 26, n != 3 && n <= 26],
            "{n}"
        );
    }
    assert!(pad.contains("archived_count: 25\n") && pad.contains("entry_count: 26\n"));
    assert_eq!(rules(&repo, "grid"), [""; 0]);
}

#[test]
fn parallel_writers_lose_no_entry() {
    let repo = cart();
    let write = |n| {
        repo.medic_command(&format!("grid note --agent e{n}"))
            .arg(format!("Note {n}.\n### [x] a | b\n```"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    (0..8)
        .map(write)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|mut child| assert!(child.wait().unwrap().success()));
    assert!(
        (0..8).all(|n| repo.read(PAD).contains(&format!("Note {n}.")))
            && repo.read(PAD).contains("entry_count: 8\n")
    );
    assert_eq!(rules(&repo, "grid"), [""; 0]);
}

#[test]
fn claims_are_held_against_git() {
    let repo = project(&[("src/a.ts", "a\n"), ("src/b.ts", "b\n")]);
    let (honest, hash) = (repo.read(SUMMARY), repo.git("rev-parse --short HEAD^"));
    for (old, new, expected) in [
        (&*hash, "1234e56", &["missing-commit"][..]),
        (", src/b.ts", "", &["unlisted-file"]),
        ("src/b.ts", "`b.ts` (new), src/c.ts", &["untouched-file"]),
        (", src/b.ts |", &format!(" |\n| 1.2 | Tax | {hash} | src/b.ts |"), &["thread-commit"]),
        ("lessons_learned", "notes", &["missing-lessons"]),
        ("commits: [", "commits: [[", &["unreadable"]),
    ] {
        repo.write(SUMMARY, honest.replace(old, new));
        assert_eq!(rules(&repo, "grid"), expected, "{new}");
    }
    repo.remove(SUMMARY);
    repo.write(".grid/03-SUMMARY.md", honest);
    assert_eq!(rules(&repo, "grid"), ["commit-scope"]);
    repo.write(CHECKPOINT, "---\ncreated_at: \"{TIMESTAMP}\"\nreason: human-verify\nposition: {block: 3}\ncompleted_threads:\n  - {thread: 1, commit: abcdef1}\n---\n");
    assert_eq!(
        rules(&repo, "grid --skip grid-commit-scope"),
        ["malformed-checkpoint", "missing-commit", "leftover-checkpoint"]
    );
}

#[test]
fn a_commit_takes_only_its_files_and_only_then_clears_the_checkpoint() {
    let repo = cart();
    repo.json("grid checkpoint --name Tax");
    repo.write("src/tax.ts", "tax\n");
    repo.append("src/old.ts", "Someone else's\n");
    repo.git("add src/old.ts");
    repo.hook("pre-commit", "exit 1");
    repo.refuses("grid commit -m Tax src/tax.ts", &["the checkpoint stays"]);
    repo.remove(".git/hooks/pre-commit");
    repo.json("grid commit --type fix -m Tax src/tax.ts");
    assert_eq!(repo.git("show --name-only --format=%s"), "fix(02): Tax\n\nsrc/tax.ts");
    assert_eq!(repo.status(), " M .grid/STATE.md\nM  src/old.ts");
    assert!(
        repo.read(STATE).contains("thread: 1  # done\n")
            && repo.read(STATE).ends_with(" fix(02): Tax\n")
    );

    repo.json("grid note Mind --category gotcha");
    repo.json("grid checkpoint --reason decision --name Rounding");
    assert_eq!(rules(&repo, "grid"), [""; 0]);
    let resume = repo.json("grid resume");
    assert_eq!(
        json!([resume["block"], resume["thread"], resume["thread_name"], resume["lessons"]]),
        json!(["02", 2, "Rounding", {"gotchas": ["Prices are cents", "Mind"]}])
    );
    repo.edit(CHECKPOINT, &repo.git("rev-parse --short HEAD"), "abcdef1");
    let resume = repo.json("grid resume");
    assert_eq!(
        json!([resume["thread"], resume["findings"][0]["rule"]]),
        json!([1, "grid-missing-commit"])
    );
}

fn verified(repo: &Repo) -> Vec<String> {
    items(&repo.json("grid verify")["findings"])
        .iter()
        .map(|finding| format!("{} {}", &text(&finding["rule"])[5..], text(&finding["path"])))
        .collect()
}

#[test]
fn wiring_is_followed_in_four_languages() {
    let repo = project(&[
        (
            "src/main.ts",
            "import { total } from './cart.js';\nimport {\n  unused,\n} from '@/idle';\nconst tax = require('./tax');\ntotal(tax);\n",
        ),
        ("src/cart.ts", "export const total = 1;\n"),
        ("src/idle/index.tsx", "export const unused = 1;\n"),
        ("src/tax.js", "module.exports = 1;\n"),
        ("src/lone.ts", "export const lone = 1;\n"),
        ("src/lone.test.ts", "import { lone } from './lone';\nlone;\n"),
        ("shop/main.py", "from . import cart\nfrom shop.idle import (a,\n b)\ncart.total()\n"),
        ("shop/cart.py", "total = 1\n"),
        ("shop/idle.py", "a = b = 1\n"),
        ("rs/main.rs", "mod cart;\nmod idle;\nfn main() { cart::total() }\n"),
        ("rs/cart.rs", "pub fn total() {}\n"),
        ("rs/idle.rs", "pub fn unused() {}\n"),
        ("go/cart.go", "package cart\n"),
    ]);
    assert_eq!(
        verified(&repo),
        [
            "unwired rs/idle.rs",
            "unwired shop/idle.py",
            "unwired src/idle/index.tsx",
            "unwired src/lone.ts"
        ]
    );
    assert!(repo.medic("grid verify").stdout.contains("go/cart.go"));
}

#[test]
fn a_block_is_verified_at_its_last_commit_beside_its_self_assessment() {
    let repo = project(&[
        (
            "src/old.ts",
            "// TODO: from before\n// FIXME: new\nfunction total() {\n  return null;\n}\nfunction find() { if (x) { return null; } }\n",
        ),
        (
            "tests/cart.ts",
            "it('rejects empty carts', () => { check(); });\nit.skip('rounds', round);\n",
        ),
    ]);
    repo.remove("tests");
    repo.write(".grid/01-PLAN.md", "---\nmust_haves:\n  artifacts:\n    - {path: src/old.ts, min_lines: 20}\n  key_links:\n    - {from: src/old.ts, to: src/tax.ts, pattern: \"tax\\\\(\"}\n---\n<thread type=\"auto\"><files>src/tax.ts</files><tests_required><test>reject an empty cart</test><test>adds the tax</test></tests_required></thread>\n");
    repo.commit("Later");
    assert_eq!(
        verified(&repo),
        [
            "missing-file .grid/01-SUMMARY.md",
            "unmet-artifact src/old.ts",
            "hollow-test tests/cart.ts",
            "missing-test .grid/01-PLAN.md",
            "stub src/old.ts",
            "todo src/old.ts",
            "unwired .grid/01-PLAN.md"
        ]
    );
    insta::assert_snapshot!(repo.medic("grid verify 1 --only grid-stub").stdout);

    repo.remove(".grid/01-PLAN.md");
    let tested = |command: &str| {
        repo.json(&format!("grid verify --test {command}"))["levels"][3]["result"].take()
    };
    assert_eq!([tested("cat<tests/cart.ts"), tested("false")], ["pass", "fail"]);
    assert_eq!(repo.git("worktree list").lines().count(), 1);
}

#[test]
fn the_books_survive_renames_resets_and_other_blocks() {
    let repo = cart();
    repo.json("grid checkpoint --block 03 --reason decision");
    repo.refuses("grid checkpoint", &["a pause of block 03"]);
    repo.git("mv src/old.ts src/new.ts");
    repo.json("grid commit -m Move src/old.ts src/new.ts");
    assert!(repo.read(CHECKPOINT).contains("decision"));
    repo.write(
        ".grid/02-SUMMARY.md",
        format!(
            "| Thread | Commit | Files |\n|---|---|---|\n| 1 | {} | src/old.ts, src/new.ts |\n",
            repo.head()
        ),
    );
    let state = repo.read(STATE);
    repo.json("grid commit --type docs -m Books .grid/STATE.md");
    assert_eq!(repo.read(STATE), state);
    let claims = "--skip grid-progress,grid-missing-lessons";
    assert_eq!(
        [rules(&repo, &format!("grid {claims}")), rules(&repo, "grid verify")],
        [[""; 0]; 2]
    );
    repo.git("reset -q HEAD~2");
    assert_eq!(rules(&repo, &format!("grid {claims}")), ["missing-commit"]);
}
