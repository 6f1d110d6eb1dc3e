//! An executor's books, and its word against git.

use std::process::Stdio;

use serde_json::json;

use crate::cases::CompanionCase;
use crate::support::{NOW, Repo, column, items, text};

pub const STATE: &str = ".grid/STATE.md";
const PAD: &str = ".grid/SCRATCHPAD.md";
const CHECKPOINT: &str = ".grid/CHECKPOINT.md";
pub const SUMMARY: &str = ".grid/01-SUMMARY.md";
const WORKING: &str = "---\nupdated_at: \"2026-03-01T00:00:00Z\"\nposition:\n  block: 02\n  thread: 0  # done\n  thread_total: 4\nstatus: \"in_progress\"\nprogress:\n  blocks_complete: 1\n  blocks_total: 4\n  percent: 25\ncurrent:\n  task: \"Tax\"\nresume:\n  last_commit: \"\"\n---\n# State\n";

/// Block 01 is finished in one honest thread that adds `files`, and block 02 has begun.
pub fn project(files: &[(&str, &str)]) -> Repo {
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

pub fn cart() -> Repo {
    project(&[("src/pages/[tag].astro", "Cart\n")])
}

fn rules(repo: &Repo, args: &str) -> Vec<String> {
    column(&repo.json(args)["findings"], "rule")
        .into_iter()
        .map(|rule| rule.trim_start_matches("grid-").into())
        .collect()
}

fn cart_with(path: &str, content: &str) -> Repo {
    let repo = cart();
    repo.write(path, content);
    repo
}

/// A block of two files, whose books then say something else. `HASH` stands for its commit.
fn edited(path: &str, old: &str, new: &str) -> Repo {
    let repo = project(&[("src/a.ts", "a\n"), ("src/b.ts", "b\n")]);
    let hash = repo.git("rev-parse --short HEAD^");
    repo.edit(path, &old.replace("HASH", &hash), &new.replace("HASH", &hash));
    repo
}

/// The block has a second thread, which cites `revision`.
fn second_thread(revision: &str) -> Repo {
    let repo = project(&[("src/a.ts", "a\n")]);
    repo.append("src/a.ts", "tax\n");
    repo.commit("feat(01): Tax");
    let hash = repo.git(&format!("rev-parse --short {revision}"));
    repo.edit(SUMMARY, "src/a.ts |", &format!("src/a.ts |\n| 1.2 | Tax | {hash} | src/a.ts |"));
    repo
}

fn summary_renamed(path: &str) -> Repo {
    let repo = cart();
    repo.rename(SUMMARY, path);
    repo
}

fn last_heard(time: &str) -> Repo {
    let repo = cart();
    repo.json(&format!("grid heartbeat Rounding --now 2026-03-02T{time}Z"));
    repo
}

fn noted(old: &str, new: &str) -> Repo {
    let repo = cart();
    repo.json("grid note Cents --category gotcha");
    repo.edit(PAD, old, new);
    repo
}

fn entries(count: usize) -> Repo {
    let entry = |n| {
        format!("### [2026-03-02T08:59:{n:02}Z] e | gotcha | t\n**Relevance:** LOW\nEntry.\n\n")
    };
    cart_with(PAD, &(0..count).map(entry).collect::<String>())
}

fn paused(time: &str, block: &str) -> Repo {
    let fields =
        format!("created_at: \"{time}\"\nreason: human-verify\nposition: {{block: {block}}}");
    cart_with(CHECKPOINT, &format!("---\n{fields}\ncompleted_threads: []\n---\n"))
}

/// A block of one test, and the plan that it was to follow.
fn planned(plan: &str) -> Repo {
    let repo =
        project(&[("tests/cart.ts", "it('rejects empty carts', () => {\n  check();\n});\n")]);
    repo.write(".grid/01-PLAN.md", plan);
    repo
}

fn needs_lines(count: usize) -> Repo {
    let artifact = format!("{{path: tests/cart.ts, min_lines: {count}}}");
    planned(&format!("---\nmust_haves:\n  artifacts:\n    - {artifact}\n---\n"))
}

fn needs_test(name: &str) -> Repo {
    planned(&format!("<thread><tests_required><test>{name}</test></tests_required></thread>\n"))
}

fn needs_file(path: &str) -> Repo {
    planned(&format!("<thread type=\"auto\"><files>{path}</files></thread>\n"))
}

fn imported(main: &str) -> Repo {
    project(&[("src/main.ts", main), ("src/cart.ts", "export const total = 1;\n")])
}

pub const CASES: &[CompanionCase] = &[
    CompanionCase {
        rule: "grid-unreadable",
        command: "grid",
        fires: || edited(SUMMARY, "commits: [", "commits: [["),
        quiet: || cart_with(".grid/NOTES.md", "---\ncommits: [[\n---\n"),
    },
    CompanionCase {
        rule: "grid-progress",
        command: "grid",
        fires: || edited(STATE, "percent: 25", "percent: 10"),
        quiet: || edited(STATE, "thread: 0", "thread: 3"),
    },
    CompanionCase {
        rule: "grid-missing-summary",
        command: "grid",
        fires: || cart_with(STATE, "Block: 02 of 04\nStatus: Block complete\n"),
        quiet: || cart_with(STATE, "Block: 01 of 04\nStatus: Block complete\n"),
    },
    CompanionCase {
        rule: "grid-missing-lessons",
        command: "grid",
        fires: || edited(SUMMARY, "lessons_learned", "notes"),
        quiet: || edited(SUMMARY, "gotchas", "what_worked"),
    },
    CompanionCase {
        rule: "grid-late-heartbeat",
        command: "grid",
        fires: || last_heard("08:54:59"),
        quiet: || last_heard("08:55:00"),
    },
    CompanionCase {
        rule: "grid-stale-executor",
        command: "grid",
        fires: || last_heard("08:49:59"),
        quiet: || last_heard("08:50:00"),
    },
    CompanionCase {
        rule: "grid-entry-format",
        command: "grid",
        fires: || noted("| gotcha", "| idea"),
        quiet: || noted("| gotcha", "| pattern"),
    },
    CompanionCase {
        rule: "grid-scratchpad-index",
        command: "grid",
        fires: || noted("entry_count: 1", "entry_count: 2"),
        quiet: || noted("entry_count: 1", "mine: kept\nentry_count: 1"),
    },
    CompanionCase {
        rule: "grid-scratchpad-full",
        command: "grid",
        fires: || entries(51),
        quiet: || entries(50),
    },
    CompanionCase {
        rule: "grid-malformed-checkpoint",
        command: "grid",
        fires: || paused("{TIMESTAMP}", "2"),
        quiet: || paused(NOW, "2"),
    },
    CompanionCase {
        rule: "grid-leftover-checkpoint",
        command: "grid",
        fires: || paused(NOW, "01"),
        quiet: || paused(NOW, "02"),
    },
    CompanionCase {
        rule: "grid-missing-commit",
        command: "grid",
        fires: || edited(SUMMARY, "| HASH", "| 1234e56"),
        quiet: || edited(SUMMARY, "| HASH", "| `HASH`"),
    },
    CompanionCase {
        rule: "grid-commit-scope",
        command: "grid",
        fires: || summary_renamed(".grid/03-SUMMARY.md"),
        quiet: || summary_renamed(".grid/1-SUMMARY.md"),
    },
    CompanionCase {
        rule: "grid-thread-commit",
        command: "grid",
        fires: || second_thread("HEAD~2"),
        quiet: || second_thread("HEAD"),
    },
    CompanionCase {
        rule: "grid-unlisted-file",
        command: "grid",
        fires: || edited(SUMMARY, ", src/b.ts", ""),
        quiet: || edited(SUMMARY, "src/b.ts", "`b.ts` (new)"),
    },
    CompanionCase {
        rule: "grid-untouched-file",
        command: "grid",
        fires: || edited(SUMMARY, "src/b.ts", "src/b.ts, src/old.ts"),
        quiet: || edited(SUMMARY, "src/b.ts", "`b.ts` (new)"),
    },
    CompanionCase {
        rule: "grid-missing-file",
        command: "grid verify",
        fires: || needs_file("src/tax.ts"),
        quiet: || needs_file("src/old.ts"),
    },
    CompanionCase {
        rule: "grid-unmet-artifact",
        command: "grid verify",
        fires: || needs_lines(4),
        quiet: || needs_lines(3),
    },
    CompanionCase {
        rule: "grid-todo",
        command: "grid verify",
        fires: || project(&[("src/old.ts", "// TODO: from before\n// FIXME: new\n")]),
        quiet: || project(&[("src/old.ts", "// TODO: from before\nconst todos = [];\n")]),
    },
    CompanionCase {
        rule: "grid-stub",
        command: "grid verify",
        fires: || project(&[("src/old.ts", "function total() {\n  return null;\n}\n")]),
        quiet: || project(&[("src/old.ts", "function find() { if (x) { return null; } }\n")]),
    },
    CompanionCase {
        rule: "grid-hollow-test",
        command: "grid verify",
        fires: || project(&[("tests/cart.ts", "it.skip('rounds', () => { check(); });\n")]),
        quiet: || project(&[("tests/cart.ts", "it('skips gifts', () => { check(); });\n")]),
    },
    CompanionCase {
        rule: "grid-unwired",
        command: "grid verify",
        fires: || imported("import { total } from './cart';\n"),
        quiet: || imported("import { total } from './cart';\nshow(total);\n"),
    },
    CompanionCase {
        rule: "grid-invalid-data",
        command: "grid verify",
        fires: || project(&[("config/a.yml", "port: [80\n")]),
        quiet: || {
            project(&[
                ("tsconfig.json", "{/* strict */ \"a\": 1,}"),
                ("a.yml", "a: !Ref b\n---\nc: d\n"),
            ])
        },
    },
    CompanionCase {
        rule: "grid-missing-test",
        command: "grid verify",
        fires: || needs_test("adds the tax"),
        quiet: || needs_test("reject an empty cart"),
    },
    CompanionCase {
        rule: "grid-tests-failed",
        command: "grid verify --test sh<test.sh",
        fires: || project(&[("test.sh", "exit 1\n")]),
        quiet: || project(&[("test.sh", "echo 1 failed\n")]),
    },
];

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
        assert_eq!(rules(&repo, "grid --fix grid-progress --apply"), ["progress"]);
        assert_eq!((repo.read(STATE), repo.status()), (right.into(), String::new()));
    }
    repo.edit(STATE, "Block: 01", "Block: 03");
    assert!(repo.medic("grid").stdout.starts_with(
        "Grid: phase 1 of 2, block 03 of 8, Block complete\n[█░░░░░░░] 1 of 8 blocks finished\n"
    ));
    repo.refuses("grid --dry-run commit -m x a", &["cannot come before"]);
}

#[test]
fn a_silent_executor_is_late_then_stale_and_gets_a_checkpoint() {
    let repo = cart();
    repo.json("grid heartbeat Rounding --files src/tax.ts --now 2026-03-02T09:00:00Z");
    assert_eq!(rules(&repo, "grid --now 2026-03-02T09:10:00Z"), ["late-heartbeat"]);
    assert_eq!(rules(&repo, "grid --now 2026-03-02T09:10:01Z"), ["stale-executor"]);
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
fn a_malformed_checkpoint_is_still_held_against_git() {
    let repo = summary_renamed(".grid/03-SUMMARY.md");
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
            "missing-test .grid/01-PLAN.md",
            "unmet-artifact src/old.ts",
            "hollow-test tests/cart.ts",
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

#[test]
fn progress_is_lowered_only_on_request() {
    let repo = edited(STATE, "blocks_complete: 1", "blocks_complete: 3").committed();
    let report = repo.json("grid --apply");
    assert_eq!(json!([report["findings"][0]["fix"], report["patches"]]), json!(["review", []]));
    repo.json("grid --fix grid-progress --apply");
    assert!(repo.read(STATE).contains("blocks_complete: 1"));
}

#[test]
fn each_commit_is_a_quarter_whether_threads_count_from_zero_or_one() {
    for start in ["thread: 0", "thread: 1"] {
        let repo = edited(STATE, "thread: 0", start);
        repo.write(
            ".grid/02-PLAN.md",
            ["A", "B", "C", "D"]
                .map(|name| format!("<thread><name>{name}</name></thread>\n"))
                .concat(),
        );
        for (percent, next) in
            [(25, json!("B")), (50, json!("C")), (75, json!("D")), (100, json!(null))]
        {
            repo.write("src/tax.ts", percent.to_string());
            repo.json("grid commit -m Tax src/tax.ts");
            assert!(repo.read(STATE).contains(&format!("percent: {percent}\n")), "{start}");
            assert_eq!(repo.json("grid resume")["thread_name"], next);
        }
    }
}

#[test]
fn a_required_test_that_tests_nothing_is_a_blocker() {
    for (file, source, passes) in [
        (
            "a.ts",
            "it('should reject an empty cart', () => {\n  expect(pay([])).toBe(0);\n});",
            true,
        ),
        (
            "a.ts",
            "it('should reject an empty cart', () => {\n  pay([]);\n});\nit('b', () => expect(b()));",
            false,
        ),
        ("a.ts", "it('rejects an empty cart', () => { expect(true).toBe(true); });", false),
        (
            "a.ts",
            "describe.skip('a', () => {\n  it('rejects an empty cart', () => check());\n});",
            false,
        ),
        ("a.ts", "// rejects an empty cart", false),
        (
            "a.java",
            "@Test(expected = Empty.class)\npublic void rejectsEmptyCart() {\n  pay();\n}",
            true,
        ),
        (
            "a.ts",
            "it('rejects an empty cart', () => {\n  deepStrictEqual(pay([]), expected);\n});",
            true,
        ),
        (
            "a.py",
            "pytestmark = pytest.mark.skip_on_windows\n\ndef test_rejects_empty_cart():\n    pytest.fail('no')",
            true,
        ),
        ("a.ts", "it('rejects an empty cart', () => {\n  const expected = pay([]);\n});", false),
        (
            "a.py",
            "@pytest.mark.skip(\n    reason='later'\n)\ndef test_rejects_empty_cart():\n    assert a",
            false,
        ),
        (
            "a.py",
            "pytestmark = pytest.mark.skip('later')\n\ndef test_rejects_empty_cart():\n    assert a",
            false,
        ),
        (
            "a.py",
            "def test_rejects_empty_cart():\n    '''Pays.\n    '''\n    pytest.skip('x')\n    assert a",
            false,
        ),
        (
            "a.py",
            "def test_rejects_empty_cart():\n    \"\"\"It should raise.\"\"\"\n    pass",
            false,
        ),
        (
            "a.py",
            "def test_rejects_empty_cart():\n    \"\"\"Pays.\"\"\"\n    assert pay([]) == expected",
            true,
        ),
        ("a.py", "def test_rejects_empty_cart():\n    pay([])\n\nEXPECTED = 3", false),
        ("a.ts", "import { rejectEmptyCart } from './a';", false),
        ("a.ts", "it('rejects an empty cart', () => {\n  checkout([]);\n});", false),
        ("a.ts", "test.fixme('rejects an empty cart', () => check());", false),
        (
            "a.ts",
            "it('rejects an empty cart', () => {\n  const a = `\nb`;\n  expect(a).toBe(0);\n});",
            true,
        ),
        (
            "a.ts",
            "it.each([\n  'rejects an empty cart',\n])('%s', () => {\n  expect(a).toBe(0);\n});",
            true,
        ),
        ("a.rs", "#[should_panic]\n#[test]\nfn rejects_empty_cart() {\n    pay();\n}", true),
        ("a.py", "def test_rejects_empty_cart(\n    shop,\n):\n    assert not pay([])", true),
        (
            "a.py",
            "@pytest.mark.skip\ndef test_rejects_empty_cart():\n    assert not pay([])",
            false,
        ),
    ] {
        let repo = project(&[(&format!("tests/{file}"), source)]);
        repo.write(".grid/01-PLAN.md", "<test>rejects an empty cart</test>\n");
        let level = repo.json("grid verify --test true")["levels"][3]["result"].take();
        assert_eq!(
            (level == "pass", repo.medic("grid verify").status == Some(0)),
            (passes, passes),
            "{source}"
        );
    }
    let alike = project(&[("tests/a.ts", "it('accepts an empty cart', () => check());")]);
    alike.write(".grid/01-PLAN.md", "<test>rejects an empty cart</test>\n");
    assert_eq!(alike.json("grid verify --test true")["levels"][3]["result"], "not_checked");
    let broken = project(&[("package.json", "{\"a\": 1,}")]).json("grid verify");
    assert_eq!(broken["levels"][1]["result"], "fail");
}
