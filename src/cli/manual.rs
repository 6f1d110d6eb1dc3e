//! Generates `man/`, the packaged completions and `docs/rules.md` from the command line and the
//! rules, and fails when they are stale. `UPDATE_DOCS=1 cargo test manual` rewrites them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use clap::{CommandFactory, ValueEnum};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::args::Cli;
use super::install::completions::Shell;
use crate::engine::REMOVED_IDENTITY;
use crate::model::finding::RuleInfo;
use crate::report::catalogue::fix_name;
use crate::report::names::{self, PatchName};

const SECTIONS: [(&str, &[(&str, &str)]); 4] = [
    (
        "EXAMPLES",
        &[
            ("git medic", "Examine the board and show the repair as a diff."),
            ("git medic apply", "Commit that diff, one commit for each rule."),
            (
                "git medic --apply --no-commit",
                "Repair a board that has uncommitted changes, without committing.",
            ),
            (
                "git medic --fix duplicate-id --merge main",
                "Renumber this branch's records that collide with main's.",
            ),
            ("git medic propose --pr", "Open or refresh a pull request with the repair."),
            (
                "git medic check --fail-on warning",
                "In CI: write nothing, and fail on warnings too.",
            ),
        ],
    ),
    (
        "UNDOING",
        &[
            (
                "git medic undo [ID]",
                "Adds a commit that takes a run back, and keeps later work. It goes by content, so it works after a rebase or squash. A run without commits is undone in the worktree.",
            ),
            ("git medic log --patch", "Lists the runs and what each changed."),
            (
                "After a crash",
                "The next git medic completes the run or rolls it back. Text that was saved to a file during a run is kept under .git/medic/rescue.",
            ),
        ],
    ),
    (
        "CONFIGURATION",
        &[
            (
                "Sources",
                "Later wins: system and global git config, the tracked .gitmedic file, the repository's git config, options. The pre-receive hook never reads .gitmedic.",
            ),
            ("medic.<rule>.severity", "error, warning, note or off."),
            ("medic.failOn", "The default for --fail-on."),
            ("medic.level", "The default for --level."),
            ("medic.skip", "Rules to leave out."),
            (
                "medic.refs",
                "Patterns for the refs that the push hooks guard; every branch by default.",
            ),
            ("medic.warnOnly", "Hooks report, and never reject."),
            (
                "medic.allowIgnore",
                "Whether medic_ignore counts; by default it does, except on a server.",
            ),
            ("medic.board", "The default for --board, from the repository's root."),
            (
                "medic.mainBranch",
                "The branch whose records keep a duplicated id; by default origin/HEAD, main or master.",
            ),
            (
                "medic.commitPrefix",
                "Opens the subject of each commit, such as chore(board): for commitlint.",
            ),
            ("medic.crawlMaxAgeDays", "The days after which platform docs are overdue; 7."),
            ("medic.peerMaxAgeDays", "The days after which a peer's snapshot is stale; 7."),
            (
                "medic.harden.minPrs, windowDays, lapsePrs, bots",
                "When a class is a candidate, when a decline lapses, and which bots count; 3, 90, 3 and none.",
            ),
            ("medic.autoApply", "Apply level 1 at once on a clean tree. Not read from .gitmedic."),
            (
                "medic.atomicExchange",
                "Set to false to swap files with plain renames. Not read from .gitmedic.",
            ),
            ("color.medic, pager.medic", "As for git's own commands."),
        ],
    ),
    (
        "EXIT STATUS",
        &[
            ("0", "Nothing at or above --fail-on was found, or the command does not examine."),
            ("1", "Such findings exist, or with --apply remain."),
            ("2", "The command could not run or refused, or its usage was wrong."),
        ],
    ),
];

fn rules_by_name() -> Vec<&'static RuleInfo> {
    let mut rules: Vec<_> = names::rules().collect();
    rules.sort_by_key(|rule| rule.name);
    rules
}

fn man_page(command: clap::Command) -> String {
    let mut page = Vec::new();
    Man::new(command).source("git-medic").manual("Git Manual").render(&mut page).unwrap();
    String::from_utf8(page).unwrap()
}

fn closing_sections() -> String {
    let mut roff = Roff::new();
    let mut section = |title: &str, items: Vec<(String, String)>| {
        roff.control("SH", [title]);
        for (term, text) in items {
            roff.control("TP", []).text([bold(term)]).text([roman(text)]);
        }
    };
    for (title, items) in SECTIONS {
        section(title, items.iter().map(|&(term, text)| (term.into(), text.into())).collect());
    }
    let rule = |rule: &RuleInfo| {
        (format!("{} ({})", rule.name, rule.severity.name()), format!("{}.", rule.summary))
    };
    section("RULES", rules_by_name().into_iter().map(rule).collect());
    roff.to_roff()
}

fn rules_page() -> String {
    let mut page = String::from(
        "# Rules\n\n<!-- Generated by `UPDATE_DOCS=1 cargo test manual`. -->\n\n\
         ```sh\ngit medic explain stale-path    # a rule's reason and an example\n```\n\nA `safe` fix is in the\n\
         series by default; a `review` fix joins it with `--fix RULE`. The first column is the\n\
         companion, or the check's name in the medic skill that inspired them. Some of its names have no rule: L2-H is the fix of\n\
         `phantom`, L3-G is [`upgrade`](maintenance.md#upgrade), and L4-0, L4-P6 and the ecosystem score\n\
         are parts of [level 4's report](levels.md#level-4).\n\n\
         | Check | Rule | Severity | Fix | Finds |\n|---|---|---|---|---|\n",
    );
    let mut rules = rules_by_name();
    rules.sort_by_key(|rule| rule.check);
    for rule in rules {
        let RuleInfo { check, name, severity, summary, .. } = rule;
        let mark = if rule.explanation.contains("heuristic") { " (heuristic)" } else { "" };
        page += &format!(
            "| {check} | `{name}` | {} | {} | {summary}{mark} |\n",
            severity.name(),
            fix_name(rule).unwrap_or_default()
        );
    }
    page += &format!(
        "\nThe hooks also report `{}`, which no setting can turn off. {}.\n\n\
         ## Patches that commands make\n\n| Name | Command | Does |\n|---|---|---|\n",
        REMOVED_IDENTITY.name, REMOVED_IDENTITY.summary
    );
    for PatchName { name, command, summary } in &names::PATCHES {
        page += &format!("| `{name}` | `{command}` | {summary} |\n");
    }
    page
}

#[test]
fn generated_docs_are_current() {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let mut files = BTreeMap::from([
        ("docs/rules.md".to_owned(), rules_page()),
        ("man/git-medic.1".to_owned(), man_page(command.clone()) + &closing_sections()),
    ]);
    let commands = command.get_subcommands().flat_map(|sub| sub.get_subcommands().chain([sub]));
    files.extend(
        commands.map(|sub| {
            (format!("man/{}.1", sub.get_display_name().unwrap()), man_page(sub.clone()))
        }),
    );

    let pages = files.len() - 1;
    for shell in Shell::value_variants() {
        files.insert(
            format!("packaging/wheel/data/share/{}", shell.place_in_share()),
            shell.script(),
        );
    }

    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (path, content) in &files {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(root.join(path), content).unwrap();
        }
        let stored = fs::read_to_string(root.join(path)).unwrap_or_default();
        assert!(stored == *content, "{path} is stale: run `UPDATE_DOCS=1 cargo test manual`");
    }
    assert_eq!(fs::read_dir(root.join("man")).unwrap().count(), pages, "man/ has a page too many");
}
