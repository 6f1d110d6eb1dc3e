//! Recurring findings, from the tally to a rule.

use std::io::Write;

use serde_json::{Value, json};

use crate::cases::CompanionCase;
use crate::support::{Ran, Repo, column, text};
#[cfg(unix)]
use crate::terminal::terminal;

const SWALLOWED: &str = "holistic/swallowed-error";
const RULE: &str = ".claude/rules/swallowed-error.md";
const LEDGER: &str = ".gaia/local/harden/declines.json";
const FROM: &str = "--from ../prs.json";

fn comment(findings: &[(&str, &str)]) -> Value {
    let findings: Vec<_> = findings.iter().map(|(class, severity)| json!({"finding_class": class, "severity": severity, "area_tags": ["web/forms", "a11y"]})).collect();
    let block = json!({"schema": 1, "auditor": "ci", "findings": findings});
    json!({"body": format!("<!-- gaia-harden:findings:start -->\n<!--\n{block}\n-->\n<!-- gaia-harden:findings:end -->"), "author": {"login": "auditor"}, "authorAssociation": "MEMBER"})
}

pub fn pull(number: u32, merged: &str, classes: &[&str]) -> Value {
    let findings: Vec<_> = classes.iter().map(|class| (*class, "warning")).collect();
    json!({"number": number, "mergedAt": merged, "comments": [comment(&findings)]})
}

pub fn three(classes: &[&str]) -> Vec<Value> {
    (1..=3).map(|number| pull(number, "2026-02-01T00:00:00Z", classes)).collect()
}

pub fn project(pulls: &[Value]) -> Repo {
    let repo = Repo::empty(&[]);
    repo.write("web/forms/a.tsx", "");
    repo.write("../prs.json", json!(pulls).to_string());
    repo.committed()
}

fn candidates(repo: &Repo, pulls: &[Value]) -> Vec<String> {
    repo.write("../prs.json", json!(pulls).to_string());
    column(&repo.json(&format!("harden list {FROM}"))["candidates"], "finding_class")
        .into_iter()
        .map(Into::into)
        .collect()
}

/// Two promoted rules. The second has this class, text and folder.
pub fn promoted(class: &str, wording: &str, folder: &str) -> Repo {
    let rule = |class: &str, wording: &str, folder: &str| {
        format!(
            "---\npaths:\n  - '{folder}/**/*'\n---\n<!-- gaia-harden: promoted from recurring finding_class {class}; pruned by hand -->\n\n{wording}\n"
        )
    };
    let repo = project(&[]);
    repo.write(RULE, rule(SWALLOWED, "Log it.", "web/forms"));
    repo.write(".claude/rules/twin.md", rule(class, wording, folder));
    repo
}

pub const CASES: &[CompanionCase] = &[
    CompanionCase {
        rule: "duplicate-rule",
        command: "harden audit",
        fires: || promoted(SWALLOWED, "Rethrow it.", "web/forms"),
        quiet: || promoted("holistic/swallowed-warning", "Log it too.", "web/forms"),
    },
    CompanionCase {
        rule: "unmatched-rule",
        command: "harden audit",
        fires: || promoted("rule/label", "Label it.", "web/form"),
        quiet: || promoted("rule/label", "Label it.", "web"),
    },
];

#[test]
fn a_class_needs_three_pull_requests_within_the_window() {
    let mut pulls = three(&[SWALLOWED, SWALLOWED, "holistic/unclassified"]);
    let repo = project(&pulls);
    insta::assert_snapshot!(format!("{:#}", repo.json(&format!("harden list {FROM}"))));
    for (merged, counts) in [
        ("2025-12-02T00:00:00Z", true),
        ("2025-12-01T23:59:59Z", false),
        ("2026-03-03T00:00:00Z", false),
    ] {
        pulls[0] = pull(1, merged, &[SWALLOWED]);
        assert_eq!(candidates(&repo, &pulls).len(), usize::from(counts), "{merged}");
    }
    assert_eq!(repo.json(&format!("harden why {SWALLOWED} {FROM}"))["standing"], "rare");
    for comments in [
        vec![comment(&[(SWALLOWED, "suggestion")])],
        vec![comment(&[(SWALLOWED, "error")]), comment(&[])],
    ] {
        pulls[0] = json!({"number": 1, "mergedAt": "2026-02-01T00:00:00Z", "comments": comments});
        assert_eq!(candidates(&repo, &pulls), [""; 0]);
    }
    repo.git("config medic.harden.minPrs 2");
    assert_eq!(candidates(&repo, &pulls), [SWALLOWED]);
}

#[test]
fn a_strangers_comment_is_counted_as_left_out() {
    let mut pulls = three(&[SWALLOWED]);
    pulls[0]["comments"][0]["authorAssociation"] = "NONE".into();
    let repo = project(&pulls);
    let tally = repo.json(&format!("harden {FROM}"));
    assert_eq!(json!([tally["candidate_count"], tally["comments_left_out"]]), json!([0, 1]));
    repo.git("config medic.harden.bots auditor[bot]");
    assert_eq!(candidates(&repo, &pulls), [SWALLOWED]);
}

#[test]
#[cfg_attr(windows, ignore = "the stand-in for gh is a shell script")]
fn gh_is_asked_again_past_its_caps_and_its_failure_is_no_empty_list() {
    let repo = project(&[]);
    let chatter = vec![json!({"body": "Nice"}); 100];
    repo.write(
        "../full.json",
        json!(
            (10..1010).map(|number| pull(number, "2026-02-01T00:00:00Z", &[])).collect::<Vec<_>>()
        )
        .to_string(),
    );
    repo.write("../early.json", json!(three(&[SWALLOWED])[..2]).to_string());
    repo.write(
        "../late.json",
        json!([{"number": 3, "mergedAt": "2026-02-01T00:00:00Z", "comments": chatter}]).to_string(),
    );
    repo.write("../view.json", three(&[SWALLOWED])[2].to_string());
    let gh = |script: &str| {
        repo.write("../bin/gh", format!("#!/bin/sh\n{script}"));
        repo.make_executable("../bin/gh");
        Ran::of(
            repo.command("sh")
                .args(["-c", "PATH=$PWD/../bin:$PATH git-medic harden list --now 2026-03-02"]),
        )
    };
    let ran = gh(
        "case $* in *'merged:>=2025-12-02 '*) cat ../full.json;; *2025-12-02..2026-01-15*) cat ../early.json;; *2026-01-16..2026-03-02*) cat ../late.json;; 'pr view 3 '*) cat ../view.json;; esac",
    );
    assert!(ran.stdout.contains("3 pull requests: #3, #2, #1"), "{ran}");
    let ran = gh("echo 'gh auth login' >&2; exit 4");
    assert!(
        ran.status == Some(2) && ran.stdout.is_empty() && ran.stderr.contains("gh auth login"),
        "{ran}"
    );
}

#[test]
fn an_edit_comes_before_the_lightest_new_form() {
    let repo = project(&three(&[
        "axe/label",
        SWALLOWED,
        "rule/stale-closure",
        "rule/unused-import",
        "workflow/skipped-gate",
    ]));
    repo.write(".claude/rules/hooks.md", "---\npaths: ['web/**']\n---\nMind stale closures.\n");
    let tally = repo.json(&format!("harden list {FROM}"));
    assert_eq!(column(&tally["candidates"], "form"), ["oracle", "rule", "rule", "check", "skill"]);
    assert_eq!(column(&tally["candidates"], "edit"), ["", "", ".claude/rules/hooks.md", "", ""]);
    let before = repo.files();
    for class in ["axe/label", "rule/unused-import", "workflow/skipped-gate", "rule/stale-closure"]
    {
        repo.json(&format!("harden approve {class} --text Words --apply {FROM}"));
    }
    assert!(repo.read(".claude/rules/hooks.md").ends_with("non-recurrence -->\n\nWords\n"));
    assert!(
        repo.files().keys().all(|path| before.contains_key(path) || path.starts_with(".gaia/"))
    );
    assert_eq!(
        Ran::of(repo.command("find").args([".gaia", "-type", "f", "-perm", "-100"])).stdout,
        ""
    );
    repo.refuses(
        &format!("harden approve axe/label --form rule --text No {FROM}"),
        &["never gets prose"],
    );
}

#[test]
fn an_approved_rule_is_a_proposal_that_only_writes_the_worktree() {
    let repo = project(&three(&[SWALLOWED]));
    let (approve, before) = (format!("harden approve {SWALLOWED} {FROM}"), repo.state());
    repo.refuses(&approve, &["--text"]);
    repo.refuses(&format!("{approve} --text Log --path **/*"), &["**/*"]);
    let ran = Ran::of(repo.medic_command(&approve).env("GIT_EDITOR", "echo Log it. >"));
    assert!(ran.stdout.contains("+Log it.") && repo.state() == before, "{ran}");
    assert_eq!(repo.medic("harden status").stdout, "Run git medic harden (1 recurring pattern)\n");

    repo.refuses("review", &["only writes the worktree"]);
    repo.json("apply");
    assert!(repo.read(RULE).starts_with("---\npaths:\n  - 'web/forms/**/*'\n---\n<!-- gaia-harden: promoted from recurring finding_class holistic/swallowed-error; pruned by"));
    assert_eq!(
        (repo.status(), repo.git("rev-list --count HEAD")),
        ("?? .claude/".into(), "1".into())
    );
    assert_eq!(repo.medic("harden status").stdout, "");
    let audit = repo.json("harden audit");
    assert_eq!(json!([audit["findings"], audit["not_checked"]]), json!([[], []]));
    repo.json("undo");
    assert!(repo.state() == before);
}

#[test]
fn a_decline_is_local_and_lapses_after_three_more() {
    let mut pulls = three(&[SWALLOWED]);
    let repo = project(&pulls);
    repo.json(&format!("harden decline {SWALLOWED} {FROM} --now 2026-02-10"));
    assert_eq!(repo.status(), "");
    for number in 4..=6 {
        assert_eq!(candidates(&repo, &pulls), [""; 0]);
        // The old ones ageing out must not keep it hidden.
        pulls.remove(0);
        pulls.push(pull(number, "2026-02-11T00:00:00Z", &[SWALLOWED]));
    }
    assert_eq!(candidates(&repo, &pulls), [SWALLOWED]);
    repo.write(LEDGER, "{");
    repo.refuses(&format!("harden list {FROM}"), &[LEDGER]);
}

#[test]
#[cfg(unix)]
fn the_walk_approves_declines_defers_and_redirects() {
    let repo = project(&three(&["axe/label", "rule/b", "rule/c", "rule/d"]));
    let (mut keyboard, input) = terminal();
    keyboard.write_all(b"r\nrule\na\nd\nf\nr\ncheck\n").unwrap();
    let ran = Ran::of(repo.medic_command(&format!("harden {FROM}")).stdin(input));
    assert!(ran.stderr.contains("never gets prose"), "{ran}");
    assert_eq!(
        column(&repo.json("show")["patches"], "subject"),
        ["Harden axe/label: oracle", "Harden rule/d: check"]
    );
    let ledger: Value = serde_json::from_str(&repo.read(LEDGER)).unwrap();
    assert_eq!(column(&ledger["declines"], "finding_class"), ["rule/b"]);
    assert_eq!(text(&ledger["declines"][0]["declined_at"]), crate::support::NOW);
}

#[test]
fn the_hint_for_a_bot_admits_it_and_a_setting_counts_suggestions() {
    let mut pulls = three(&[SWALLOWED]);
    for pull in &mut pulls {
        pull["comments"] = json!([comment(&[(SWALLOWED, "suggestion")])]);
        pull["comments"][0]["authorAssociation"] = "NONE".into();
    }
    let repo = project(&pulls);
    let said = repo.medic(&format!("harden list {FROM}")).stdout.replace('\n', " ");
    let command = said.split('`').nth(1).unwrap();
    assert_eq!(command, "git config --add medic.harden.bots auditor");
    repo.git(&command[4..]);
    assert_eq!(candidates(&repo, &pulls), [""; 0]);
    repo.git("config medic.harden.countSuggestions true");
    assert_eq!(candidates(&repo, &pulls), [SWALLOWED]);
}

#[test]
fn a_rule_is_edited_if_it_loads_in_the_area_and_names_the_pattern() {
    for (glob, wording, is_edited) in [
        ("web/**/*.tsx", "Never swallow an error.", true),
        ("web/forms/**", "Errors are not to be swallowed.", true),
        ("api/**/*", "A swallowed error is a bug.", false),
        ("**/*.bats", "Never swallow an error.", false),
        ("web/*.tsx", "Never swallow an error.", false),
        ("web/**/*", "Show each error. Never swallow a click.", false),
    ] {
        let (repo, rule) = (project(&three(&[SWALLOWED])), ".claude/rules/failures.md");
        repo.write(rule, format!("---\npaths: ['{glob}']\n---\n{wording}\n"));
        repo.json(&format!("harden approve {SWALLOWED} {FROM} --text Rethrow. --apply"));
        assert_eq!(repo.read(rule).contains("Rethrow."), is_edited, "{glob}: {wording}");
        assert_eq!(repo.path(RULE).exists(), !is_edited);
    }
}

#[cfg(unix)]
#[test]
fn a_decline_follows_the_users_own_link_but_no_tracked_one() {
    use std::os::unix::fs::symlink;
    let decline = format!("harden decline {SWALLOWED} {FROM}");
    let linked = |target: &str| {
        let repo = project(&three(&[SWALLOWED]));
        repo.write("../common/keep", "");
        repo.write(".gaia/keep", "");
        symlink("../common", repo.path("hop")).unwrap();
        repo.git("add hop .gaia/keep");
        symlink(target, repo.path(".gaia/local")).unwrap();
        repo
    };
    let own = linked("../../common");
    own.json(&decline);
    assert!(own.read("../common/harden/declines.json").contains(SWALLOWED));
    assert_eq!(candidates(&own, &three(&[SWALLOWED])), [""; 0]);
    assert!(!own.git("status --short").contains("??"));

    let tracked = linked("../../common");
    tracked.git("add .gaia/local");
    for repo in [tracked, linked("../hop")] {
        repo.refuses(&decline, &["that git tracks"]);
        assert!(!repo.path("../common/harden").exists());
    }
}
