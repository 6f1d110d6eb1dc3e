//! Which commits have brought code to the main branch, and have not been taken back.

use std::collections::HashMap;

use super::claims::{is_reverted, is_sideways};
use crate::base::path::RepoPath;
use crate::model::code::ChangedFile;
use crate::model::commits::{CommitId, CommitNo};
use crate::model::history::{Branch, FileHistory, Log, Unknown};
use crate::rules::Context;

pub struct MainLine<'a> {
    context: &'a Context<'a>,
    pub history: &'a dyn FileHistory,
    pub log: &'a Log,
    branches: &'a [Branch],
    forks: Vec<CommitNo>,
    arrivals: Vec<CommitNo>,
}

pub type Changes = HashMap<CommitId, Vec<ChangedFile>>;

impl<'a> MainLine<'a> {
    pub fn new(context: &'a Context<'a>) -> Result<Self, Unknown> {
        let history = context.env.file_history.ok_or("history was not read")?;
        let (log, branches) = (history.log()?, history.main_branches()?);
        let forks: Vec<_> =
            branches.iter().filter_map(|branch| log.commits.number(branch.fork?)).collect();
        let Some(main) = branches.first().zip(forks.first()) else {
            return Err("there is no main branch (`medic.mainBranch` names it)".into());
        };
        let arrivals = log.commits.arrivals(Some((&main.0.name, *main.1)));
        Ok(Self { context, history, log, branches, forks, arrivals })
    }

    /// The commit itself, or the merge that brought it.
    pub fn arrival(&self, commit: CommitNo) -> CommitNo {
        self.arrivals[commit.0]
    }

    /// Whether `later` descends from `earlier`, and is another commit.
    pub fn is_before(&self, earlier: CommitNo, later: CommitNo) -> bool {
        earlier != later && self.log.commits.leads_to(earlier, later)
    }

    /// The files of these commits, and of the merges that brought them.
    pub fn changes(&self, commits: impl Iterator<Item = CommitNo>) -> Result<Changes, Unknown> {
        let both = commits.flat_map(|commit| [commit, self.arrival(commit)]);
        let ids: Vec<_> = both.map(|commit| self.log.commits[commit].id).collect();
        self.context.env.code.changed_files(&ids)
    }

    /// What a merge dropped or a revert took back has not shipped.
    pub fn ships_code(&self, commit: CommitNo, changes: &Changes) -> bool {
        let commits = &self.log.commits;
        let stands = |one: CommitNo| {
            let mut files = changes.get(&commits[one].id).into_iter().flatten();
            !commits.is_undone(one) && files.any(|file| self.is_own_code(&file.path))
        };
        stands(commit)
            && stands(self.arrival(commit))
            && !is_sideways(&commits[commit], self.branches)
            && self.forks.iter().any(|fork| commits.leads_to(commit, *fork))
            && !is_reverted(commits, commit)
    }

    /// Code that has a nearer board is that board's.
    fn is_own_code(&self, path: &RepoPath) -> bool {
        let Context { board, env } = self.context;
        let folder = &board.id.folder;
        let mut boards =
            path.with_ancestors().filter_map(|project| project.child(folder.file_name()).ok());
        !path.is_within(folder)
            && !path.has_extension("md")
            && !board.data_files.contains(path)
            && (folder.parent() == RepoPath::root()
                || !boards.any(|other| other != *folder && env.code.exists(&other)))
    }
}
