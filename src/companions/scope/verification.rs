//! Runs the task's verification commands, one at a time, and only when asked to.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::Contract;
use super::rules::VERIFICATION_FAILED;
use crate::base::error::Result;
use crate::git::Git;
use crate::git::shell::{self, Ending};
use crate::model::Location;
use crate::model::finding::{Fault, Observations};

#[derive(Serialize)]
pub struct Verified {
    pub command: String,
    /// `None` if it was not run.
    pub result: Option<Ending>,
    pub is_known_failure: bool,
}

impl Verified {
    pub fn counts_as_failed(&self) -> bool {
        self.result.is_some_and(|ending| ending != Ending::Passed) && !self.is_known_failure
    }
}

/// Without a `timeout`, nothing runs.
pub fn verify(
    root: &Path,
    contract: &Contract,
    timeout: Option<Duration>,
    out: &mut Observations,
) -> Result<Vec<Verified>> {
    match timeout {
        _ if contract.commands.is_empty() => {
            out.skip(&VERIFICATION_FAILED, "the task has no verification command")
        }
        None => out.skip(&VERIFICATION_FAILED, "commands run only with `--run`"),
        Some(_) => {}
    }
    let verified = contract.commands.iter().map(|command| {
        let result = timeout
            .map(|timeout| shell::run(&Git::isolated(root), command, timeout))
            .transpose()?;
        let verified = Verified {
            command: command.clone(),
            result,
            is_known_failure: contract.excuses(command),
        };
        if let Some(ending) = result
            && verified.counts_as_failed()
        {
            out.add(
                &VERIFICATION_FAILED,
                Fault::new(Location::default(), format!("`{command}` {ending}")).aspect(command),
            );
        }
        Ok(verified)
    });
    verified.collect()
}
