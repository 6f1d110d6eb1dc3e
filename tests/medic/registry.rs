//! One test for each rule: it is explained, fires, passes a near miss, and its fix can be undone.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::cases::{self, Case, CompanionCase};
use crate::support::{Repo, column, items, text};
use crate::{
    backlog, code, context, diagnosis, ecosystem, grid, gsd, harden, scope, speckit, surgery,
};

const LEVEL: &str = "--level 4 --platform claude";

const GALD3R_CASES: [&[Case]; 4] =
    [cases::CASES, diagnosis::CASES, surgery::CASES, ecosystem::CASES];
const COMPANION_CASES: [&[CompanionCase]; 7] = [
    crate::changes::CLAIMS,
    code::CHANGES,
    crate::proof::MERGES,
    harden::CASES,
    scope::CASES,
    grid::CASES,
    context::CASES,
];

/// Takes the rules' names, with `_` for `-`.
macro_rules! test_each {
    ($($rule:ident)*) => {
        const TESTED: &[&str] = &[$(stringify!($rule)),*];
        $(
            #[test]
            fn $rule() {
                test_rule(&stringify!($rule).replace('_', "-"));
            }
        )*
    };
}

test_each! {
    ambiguous_date
    ambiguous_reference
    archived_but_open
    archived_reference
    bom
    broken_member
    broken_supersession
    capability_gap
    changed_meaning
    changed_target
    complex_task
    conflict_markers
    conflicting_rows
    constraint_violation
    context_drift
    contract_mismatch
    dead_dependency
    dead_skill_reference
    dependency_cycle
    dirty_member
    done_not_last
    duplicate_id
    duplicate_row
    duplicate_rule
    duplicate_task
    empty_milestone
    empty_stub
    encoding
    execution_waste
    expired_claim
    false_completion
    finished_unticked
    format_mismatch
    grid_commit_scope
    grid_entry_format
    grid_hollow_test
    grid_invalid_data
    grid_late_heartbeat
    grid_leftover_checkpoint
    grid_malformed_checkpoint
    grid_missing_commit
    grid_missing_file
    grid_missing_lessons
    grid_missing_summary
    grid_missing_test
    grid_progress
    grid_scratchpad_full
    grid_scratchpad_index
    grid_stale_executor
    grid_stub
    grid_tests_failed
    grid_thread_commit
    grid_todo
    grid_unlisted_file
    grid_unmet_artifact
    grid_unreadable
    grid_untouched_file
    grid_unwired
    handoff_evidence
    handoff_files
    handoff_schema
    handoff_specs
    handoff_validation
    hidden_description
    hidden_record
    id_gap
    id_mismatch
    id_order
    inbox_conflict
    incomplete_identity
    incomplete_milestone
    interface_mismatch
    invalid_identity
    invalid_manifest
    invalid_value
    leftover_cache
    long_blocked
    long_blocked_on_peer
    loose_surface
    lost_work
    malformed_config
    malformed_frontmatter
    malformed_mcp_config
    malformed_schema
    mcp_count
    mcp_elevated
    member_branch
    member_upstream
    member_with_board
    member_without_board
    memory_fragmentation
    misread_form
    missing_created_date
    missing_cross_project_ref
    missing_default
    missing_dependency
    missing_field
    missing_file
    missing_folder
    missing_parent
    missing_project_id
    missing_section
    missing_skill
    missing_spec
    missing_subsystem_spec
    mixed_layout
    newer_schema
    old_schema
    open_subtask
    orphan
    outdated_version
    output_entropy
    outside_scope
    own_parent
    parity
    peer_constraint_conflict
    peer_not_ready
    phantom
    placeholder
    planned_member
    platform_health
    position_loss
    possible_violation
    prior_work_altered
    project_name
    rejected_frontmatter
    repeated_section
    scope_creep
    sensitive_file
    shifted_row
    shipped_but_open
    split_board
    stale_path
    stale_peer_snapshot
    stale_platform_docs
    stale_prefix
    stale_row
    stale_state
    status_mismatch
    status_spelling
    stub_product_systems
    subsystem_sprawl
    subsystem_without_locations
    subsystem_without_spec
    target_inversion
    task_without_feature
    token_bloat
    token_pressure
    unbalanced_section
    unclear_surfaces
    unclear_verification
    unconfirmed_completion
    undescribed_subsystem
    unfilled_project_name
    unfounded_claim
    ungrouped_subsystems
    unknown_marker
    unknown_reference
    unknown_status
    unlinked_feature
    unlisted_capability
    unlogged_task
    unmatched_rule
    unplanned_task
    unportable_name
    unreadable_file
    unregistered_subsystem
    unused_harness
    value_alias
    verification_failed
    verification_timeout
    wave_conflict
    worker_commit
    worker_staging
    wrong_count
    wrong_folder
}

#[test]
fn every_listed_rule_has_a_test_and_every_case_is_run() {
    let catalogue = Repo::empty(&[]).json("rules");
    let mut listed = BTreeSet::new();
    for rule in column(&catalogue["rules"], "name") {
        assert!(listed.insert(rule), "{rule} is listed twice");
        let name = rule.replace('-', "_");
        assert!(TESTED.contains(&&*name), "{rule} needs a case, and `{name}` in `test_each!`");
    }
    for case in GALD3R_CASES
        .into_iter()
        .flatten()
        .chain(backlog::CASES)
        .chain(code::CASES)
        .chain(speckit::CASES)
        .chain(crate::changes::CASES)
        .chain(gsd::CASES)
        .chain(crate::adr::CASES)
    {
        assert!(listed.contains(case.rule), "{} has a case, and is no rule", case.rule);
    }
    for case in COMPANION_CASES.into_iter().flatten() {
        assert!(listed.contains(case.rule), "{} has a case, and is no rule", case.rule);
    }
}

fn test_rule(rule: &str) {
    // Its case needs a file that Windows cannot have.
    if cfg!(windows) && rule == "unportable-name" {
        return;
    }
    let explained = Repo::empty(&[]).json(&format!("explain {rule}"));
    for key in ["summary", "explanation", "example"] {
        assert!(text(&explained[key]).len() > 10, "{rule} has no {key}");
    }

    let mut has_case = false;
    for case in GALD3R_CASES.into_iter().flatten().filter(|case| case.rule == rule) {
        test_on_board(case, Repo::healthy(), &explained);
        has_case = true;
    }
    // With a gald3r board beside it, there would be no telling which one was not checked.
    for case in backlog::CASES.iter().chain(code::CASES).filter(|case| case.rule == rule) {
        test_on_board(case, Repo::backlog(), &explained);
        has_case = true;
    }
    // A format's version of a rule may have a more careful fix, or none.
    for case in speckit::CASES.iter().chain(crate::changes::CASES).filter(|case| case.rule == rule)
    {
        let fix = if rule == "wrong-count" { json!("review") } else { explained["fix"].clone() };
        test_on_board(case, Repo::speckit(), &json!({ "fix": fix }));
        has_case = true;
    }
    for case in crate::adr::CASES.iter().filter(|case| case.rule == rule) {
        test_on_board(case, crate::adr::sample(), &explained);
        has_case = true;
    }
    for case in gsd::CASES.iter().filter(|case| case.rule == rule) {
        let fix = if ["orphan", "duplicate-row"].contains(&rule) {
            Value::Null
        } else if rule == "missing-default" {
            json!("review")
        } else {
            explained["fix"].clone()
        };
        test_on_board(case, Repo::gsd(), &json!({ "fix": fix }));
        has_case = true;
    }
    for case in COMPANION_CASES.into_iter().flatten().filter(|case| case.rule == rule) {
        test_companion(case, &explained);
        has_case = true;
    }
    assert!(has_case, "{rule} has no case");
}

/// The entries of a report's `findings` or `not_checked` that belong to the rule.
fn of_rule<'a>(entries: &'a Value, rule: &str) -> Vec<&'a Value> {
    items(entries).iter().filter(|entry| entry["rule"] == rule).collect()
}

#[track_caller]
fn assert_checked_and_quiet(report: &Value, rule: &str) {
    let found = of_rule(&report["findings"], rule);
    assert!(found.is_empty(), "{rule} fires on its near miss: {found:#?}");
    let skipped = of_rule(&report["not_checked"], rule);
    assert!(skipped.is_empty(), "{rule} did not check its near miss: {skipped:?}");
}

fn test_companion(case: &CompanionCase, explained: &Value) {
    let (rule, command) = (case.rule, case.command);
    assert_checked_and_quiet(&(case.quiet)().json(command), rule);

    let repo = (case.fires)();
    let report = repo.json(command);
    let found = of_rule(&report["findings"], rule);
    assert!(!found.is_empty(), "{rule} does not fire");
    assert_eq!(found[0]["fix"], explained["fix"], "{rule} offers another fix than it declares");
    if explained["fix"].is_null() {
        return;
    }

    let before = repo.state();
    let applied = repo.json(&format!("{command} --only {rule} --apply --no-commit"));
    assert_eq!(column(&applied["patches"], "rule"), [rule]);
    assert!(of_rule(&repo.json(command)["findings"], rule).is_empty(), "{rule} remains");
    repo.json("undo --no-commit");
    assert!(repo.state() == before, "{rule} is not undone byte for byte");
}

fn test_on_board(case: &Case, repo: Repo, explained: &Value) {
    let rule = case.rule;
    let near_miss = repo.copy();
    (case.quiet)(&near_miss);
    assert_checked_and_quiet(&near_miss.json(&format!("check {LEVEL} --only {rule}")), rule);

    (case.fires)(&repo);
    repo.commit("Drift");
    let found = repo.json(&format!("check {LEVEL} --only {rule}"))["findings"].take();
    assert!(!items(&found).is_empty(), "{rule} does not fire");
    assert_eq!(found[0]["fix"], explained["fix"], "{rule} offers another fix than it declares");
    // A commit has no folder name to compare with, and no folders beside it.
    if rule != "project-name" && !rule.contains("member") {
        assert_eq!(
            repo.json(&format!("check {LEVEL} --only {rule} --rev HEAD"))["findings"],
            found,
            "{rule} on a commit"
        );
        assert_eq!(
            repo.json(&format!("check {LEVEL} --only {rule} --staged"))["findings"],
            found,
            "{rule} on the index"
        );
    }
    if explained["fix"] != Value::Null {
        fix_and_undo(&repo, rule);
    }
}

fn fix_and_undo(repo: &Repo, rule: &str) {
    let (files, tree) = (repo.files(), repo.git("rev-parse HEAD^{tree}"));
    let options = format!("{LEVEL} --fix {rule} --no-report-files");
    let applied = repo.json(&format!("--apply {options}"));
    let patches = column(&applied["patches"], "rule");
    assert!(patches.contains(&rule), "{rule} made no patch");
    assert_eq!(
        patches.iter().collect::<BTreeSet<_>>().len(),
        patches.len(),
        "{rule}: a rule has two commits"
    );
    assert!(repo.files() != files, "{rule} changed nothing");
    assert_eq!(repo.status(), "", "{rule} left dirt");
    // A comment only points at what a person has to do.
    assert_eq!(
        column(&applied["remaining"], "rule").contains(&rule),
        ["missing-field", "interface-mismatch"].contains(&rule),
        "{rule} remains"
    );
    assert_eq!(
        repo.json(&format!("--dry-run {options}"))["patches"],
        Value::Array(Vec::new()),
        "{rule} does not converge"
    );

    repo.json("undo");
    assert!(repo.files() == files, "{rule} is not undone byte for byte");
    assert_eq!((repo.git("rev-parse HEAD^{tree}"), repo.status()), (tree, String::new()), "{rule}");
}

#[test]
fn the_healthy_fixture_has_no_finding() {
    for repo in [Repo::healthy(), Repo::speckit(), Repo::gsd()] {
        assert_eq!(repo.findings("check --level 4"), [""; 0]);
    }
}
