//! `git medic merge-driver`. Whatever it cannot settle, git merges as it always would.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Verdict;
use crate::base::error::{Context, Result};
use crate::git::{Git, merge_text};
use crate::series::merge;
use crate::syntax::Text;

#[derive(Args)]
pub struct MergeDriver {
    /// The common ancestor's version (%O)
    base: PathBuf,
    /// Our version, which receives the result (%A)
    ours: PathBuf,
    /// Their version (%B)
    theirs: PathBuf,
    /// The length of conflict markers (%L)
    #[arg(default_value_t = 7)]
    marker_size: u8,
    /// The file's path (%P)
    #[arg(default_value = "file.md")]
    path: PathBuf,
}

pub fn run(MergeDriver { base, ours, theirs, marker_size, path }: &MergeDriver) -> Result<Verdict> {
    let is_clean = merge_files(path, [base, ours, theirs], *marker_size)?;
    Ok(if is_clean { Verdict::Pass } else { Verdict::Findings })
}

/// Merges base, ours and theirs of the file at `path` into ours. Returns whether that was clean.
fn merge_files(path: &Path, [base, ours, theirs]: [&Path; 3], marker_size: u8) -> Result<bool> {
    let git = Git::ambient();
    let read = |file: &Path| std::fs::read(file).cannot("read", file).map(Text::decode);
    let style = git.call(&["config", "merge.conflictStyle"]).answer()?;
    let shows_base = style.is_some_and(|style| style.ends_with("diff3"));
    if let (Some(old), Some(own), Some(other)) = (read(base)?, read(ours)?, read(theirs)?)
        && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
        && let Some(merged) =
            merge::by_entry([old, own, other], marker_size.into(), shows_base, &merge_text)?
    {
        std::fs::write(ours, merged.bytes).cannot("write", ours)?;
        return Ok(!merged.has_conflicts);
    }
    let mut command = git.program("git");
    command
        .args(["merge-file", &format!("--marker-size={marker_size}")])
        .args(["-L", "ours", "-L", "base", "-L", "theirs", "--"])
        .args([ours, base, theirs]);
    Ok(command.status().context("cannot run git")?.success())
}
