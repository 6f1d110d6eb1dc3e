//! Reads the state of someone else's repository. It never runs a command that its config names.

use std::path::{Path, PathBuf};

use super::{Git, split_records};
use crate::base::error::{Error, Result};
use crate::model::surroundings::Upstream;

const NOTHING: &str = "GIT_MEDIC_NOTHING";

pub struct Foreign(Git);

pub struct ForeignStatus {
    pub branch: Option<String>,
    pub upstream: Upstream,
    pub dirty_files: usize,
}

impl Foreign {
    pub fn at(directory: &Path) -> Self {
        let settings = ["core.fsmonitor=false", "core.hooksPath=/dev/null", "protocol.allow=never"];
        Self(
            settings.iter().fold(Git::isolated(directory).with_env(NOTHING, ""), Git::with_setting),
        )
    }

    pub fn root(&self) -> Result<PathBuf> {
        self.0.call(&["rev-parse", "--show-toplevel"]).text().map(Into::into)
    }

    /// Submodules are passed over, since each has a config of its own.
    pub fn listing(&self) -> Result<String> {
        let options = [
            "--no-renames",
            "--ignore-submodules=all",
            "--untracked-files=normal",
            "--ahead-behind",
        ];
        self.without_filters()?
            .call(&["status", "--porcelain=v2", "--branch", "-z"])
            .args(options)
            .text()
    }

    pub fn status(&self) -> Result<ForeignStatus> {
        let listing = self.listing()?;
        let header = |name| {
            split_records(&listing)
                .find_map(|record| record.strip_prefix("# branch.")?.strip_prefix(name))
        };
        let counts = header("ab +").and_then(|text| text.split_once(" -"));
        let counts = counts.and_then(|(ahead, behind)| ahead.parse().ok().zip(behind.parse().ok()));
        Ok(ForeignStatus {
            branch: header("head ").filter(|name| *name != "(detached)").map(Into::into),
            upstream: match (header("upstream ").map(Into::into), counts) {
                (None, _) => Upstream::Unset,
                (Some(name), None) => Upstream::Gone(name),
                (Some(name), Some((ahead, behind))) => Upstream::Tracked { name, ahead, behind },
            },
            dirty_files: split_records(&listing).filter(|record| !record.starts_with('#')).count(),
        })
    }

    /// Status cleans a file through its filter when the time stamp is in doubt.
    fn without_filters(&self) -> Result<Git> {
        let keys = self
            .0
            .call(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."])
            .answer()?
            .unwrap_or_default();
        if keys.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Error::refused("it has a filter whose name is not UTF-8"));
        }
        // Unlike `-c`, this takes a driver with `=` in its name.
        Ok(split_records(&keys).fold(self.0.clone(), |git, key| {
            git.with_option(format!("--config-env={key}={NOTHING}"))
        }))
    }
}
