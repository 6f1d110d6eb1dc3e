//! `git medic` finds drift in the Markdown task boards that coding agents keep in git, and
//! repairs it as commits that can be undone.
//!
//! The interface is the command line and its JSON; this library only holds the program.
//! `docs/architecture.md` maps the modules.

mod base;
mod cli;
mod companions;
mod engine;
mod formats;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod git;
mod model;
mod references;
mod report;
mod rules;
mod series;
mod syntax;
mod transaction;

/// Runs the program on this process's arguments.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
