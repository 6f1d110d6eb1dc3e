//! The first page of help: the commands in groups, and in `-h` only the daily options.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Every day", &["status", "check", "apply", "accept", "undo", "show", "log", "next-id"]),
    ("Getting started", &["demo", "install", "rules", "explain", "help"]),
    ("With a team", &["diff", "propose", "review", "drop", "graph", "hook", "merge-driver"]),
    super::registry::HELP_GROUP,
    ("Checking what agents do", &["scope", "grid", "harden", "context"]),
];
const DAILY_OPTIONS: [&str; 7] =
    ["interactive", "dry_run", "apply", "no_commit", "fix", "merge", "level"];

pub fn grouped(command: Command) -> Command {
    let styles = command.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut page = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (title, names) in GROUPS {
        writeln!(page, "{header}{title}:{header:#}").ok();
        for name in names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.map_or("Show every option of a command".into(), ToString::to_string);
            writeln!(page, "  {literal}{name:<12}{literal:#}  {about}").ok();
        }
    }
    write!(page, "\n{header}Options:{header:#}\n{{options}}").ok();
    command.help_template(page).mut_args(|arg| {
        let is_daily = arg.is_global_set() || DAILY_OPTIONS.contains(&arg.get_id().as_str());
        if is_daily { arg } else { arg.hide_short_help(true) }
    })
}

#[test]
fn every_command_is_in_a_group() {
    let command = <super::args::Cli as clap::CommandFactory>::command();
    for name in command.get_subcommands().map(Command::get_name) {
        assert!(GROUPS.iter().any(|(_, names)| names.contains(&name)), "{name}");
    }
}
