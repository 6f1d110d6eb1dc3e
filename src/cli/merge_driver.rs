//! `git medic merge-driver`. Whatever it cannot merge by row, git merges as it always would.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Verdict;
use crate::board::Kind;
use crate::board::gald3r::Layout;
use crate::error::{Context, Result};
use crate::git::Git;
use crate::merge;
use crate::path::RepoPath;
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
    /// The file's path, whose name says which index it is (%P)
    #[arg(default_value = "TASKS.md")]
    path: PathBuf,
}

pub fn run(MergeDriver { base, ours, theirs, marker_size, path }: &MergeDriver) -> Result<Verdict> {
    let git = Git::ambient();
    let read = |file: &Path| std::fs::read(file).cannot("read", file).map(Text::decode);
    let kind = Kind::ALL
        .into_iter()
        .find(|&kind| path.ends_with(Layout::new(RepoPath::root()).places(kind).1.as_str()));
    let style = git.call(&["config", "merge.conflictStyle"]).answer()?;
    let merged = match (kind, read(base)?, read(ours)?, read(theirs)?) {
        (Some(kind), Some(base), Some(ours), Some(theirs)) => merge::by_row(
            kind,
            [base, ours, theirs],
            (*marker_size).into(),
            style.is_some_and(|style| style.ends_with("diff3")),
        )?,
        _ => None,
    };
    let is_clean = match merged {
        Some(merged) => std::fs::write(ours, merged.bytes)
            .cannot("write", ours)
            .map(|()| !merged.has_conflicts)?,
        None => {
            let labels = ["-L", "ours", "-L", "base", "-L", "theirs", "--"];
            let mut command = git.program("git");
            command
                .args(["merge-file", &format!("--marker-size={marker_size}")])
                .args(labels)
                .args([ours, base, theirs]);
            command.status().context("cannot run git")?.success()
        }
    };
    Ok(if is_clean { Verdict::Pass } else { Verdict::Findings })
}
