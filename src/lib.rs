//! `git medic` finds drift in the Markdown task boards that coding agents keep in git, and
//! repairs it as commits that can be undone.
//!
//! The interface is the command line and its JSON; this library only holds the program.
//! `docs/architecture.md` maps the modules.

mod board;
mod catalogue;
mod cli;
mod config;
mod context;
mod curate;
mod digest;
mod error;
mod finding;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod gate;
mod git;
mod grid;
mod harden;
mod heal;
mod history;
mod install;
mod merge;
mod neighbours;
mod path;
mod progress;
mod publish;
mod report;
mod rules;
mod run;
mod scope;
mod series;
mod shell;
mod snapshot;
mod syntax;
mod transaction;
mod upgrade;
mod words;

/// Runs the program on this process's arguments.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
