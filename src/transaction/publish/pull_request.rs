//! Opens or updates the one pull request for the proposal's branch, through `gh`.

use serde::Deserialize;

use super::Movement;
use crate::base::error::{Context, Error, Result};
use crate::git::Git;

/// GitHub takes 65,536 characters, and no character is shorter than a byte.
pub const MAX_BODY_BYTES: usize = 65_536;

pub struct PullRequest<'a> {
    pub head: &'a str,
    /// `None` leaves it to the repository's default branch.
    pub base: Option<&'a str>,
    pub title: &'a str,
    pub body: &'a str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    number: u64,
    url: String,
    is_cross_repository: bool,
}

impl PullRequest<'_> {
    /// Returns its address.
    pub fn open_or_update(&self, git: &Git) -> Result<(Movement, String)> {
        self.through_gh(git).map_err(|error| {
            let base = self.base.map(|base| format!(" into {base}")).unwrap_or_default();
            error
                .hint(format!(
                    "the branch is pushed; to go on by hand, open a pull request from {}{base}",
                    self.head
                ))
                .hint("`git medic --dry-run --format markdown` prints a body for it")
        })
    }

    fn through_gh(&self, git: &Git) -> Result<(Movement, String)> {
        let gh = |args: &[&str]| git.call_program("gh", args);
        let list = gh(&[
            "pr",
            "list",
            "--head",
            self.head,
            "--state",
            "open",
            "--json",
            "number,url,isCrossRepository",
        ])
        .text()?;
        let listed: Vec<Listed> =
            serde_json::from_str(&list).invalid("cannot understand `gh pr list`")?;
        let content = ["--title", self.title, "--body-file", "-"];
        // Anyone's fork may have a branch of the same name.
        if let Some(open) = listed.into_iter().find(|open| !open.is_cross_repository) {
            gh(&["pr", "edit", &open.number.to_string()])
                .args(content)
                .input(self.body)
                .run()
                .map_err(|error| error.hint("`gh pr edit` fails in a gh older than 2.82.1"))?;
            return Ok((Movement::Updated, open.url));
        }
        let base = self.base.into_iter().flat_map(|base| ["--base", base]);
        let said = gh(&["pr", "create", "--head", self.head])
            .args(base)
            .args(content)
            .input(self.body)
            .text()?;
        let url = said
            .lines()
            .last()
            .ok_or_else(|| Error::system("`gh pr create` printed no address"))?;
        Ok((Movement::Created, url.to_owned()))
    }
}
