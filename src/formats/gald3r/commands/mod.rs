//! The commands that only gald3r has. Unlike the rest of `formats/`, they may use every layer.

mod curate;
mod heal;
mod init;
mod survey_text;
mod upgrade;

use std::ffi::OsString;

use clap::Subcommand;

use crate::base::error::Result;
use crate::cli::args::Action;
use crate::cli::{App, Verdict};
use crate::engine::FollowUp;

pub const HELP_GROUP: (&str, &[&str]) =
    ("For gald3r boards", &["init", "heal", "curate", "upgrade"]);
pub const FOLLOW_UPS: &[FollowUp] = &[heal::FOLLOW_UP, curate::FOLLOW_UP, upgrade::FOLLOW_UP];

#[derive(Subcommand)]
pub enum Command {
    /// Propose a new board, or the identity that a board lacks
    Init(Action),
    /// Propose the files that an older project lacks
    Heal(heal::HealArgs),
    /// Suggest how to group features and specs, or make those moves
    Curate(curate::Curate),
    /// Propose the structural changes between two releases of gald3r
    Upgrade(upgrade::UpgradeArgs),
}

impl Command {
    pub fn run<'a>(&self, app: impl Fn() -> Result<App<'a>>) -> Result<Verdict> {
        match self {
            Self::Init(args) => init::run(&app()?, args)?,
            Self::Heal(args) => heal::run(&app()?, args)?,
            Self::Curate(args) => curate::run(&app()?, args)?,
            Self::Upgrade(args) => upgrade::run(&app()?, args)?,
        }
        Ok(Verdict::Pass)
    }
}

/// Accepts the spellings of gald3r's own scripts: `-Json`, `--curate`, `--heal-NAME` and their like.
pub fn respelled(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut respelled = Vec::new();
    for argument in arguments {
        match argument.to_str().map(|text| (text, text.strip_prefix("--heal-"))) {
            Some(("-Json", _)) => respelled.push("--json".into()),
            Some(("-ProposalJson", _)) => respelled.push("--proposal-json".into()),
            Some(("--curate", _)) if !respelled.is_empty() => respelled.insert(1, "curate".into()),
            Some(("-NoReportFiles", _)) => respelled.push("--no-report-files".into()),
            Some((_, Some(name))) if !respelled.is_empty() => {
                drop(respelled.splice(1..1, ["heal".into(), name.into()]))
            }
            _ => respelled.push(argument),
        }
    }
    respelled
}
