//! Checks the threads that an executor lists against the commits that git has.

use std::collections::BTreeSet;

use super::books::{Books, CHECKPOINT};
use super::rules::{
    GRID_COMMIT_SCOPE, GRID_MISSING_COMMIT, GRID_THREAD_COMMIT, GRID_UNLISTED_FILE,
    GRID_UNTOUCHED_FILE,
};
use super::summary::{Block, Thread, names};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::base::words::{list, quote};
use crate::git::{ObjectId, Repository, split_records};
use crate::model::Location;
use crate::model::finding::{Fault, Observations, Subject};

/// Stands for the old name in a rename, which a thread may list and need not.
const RENAMED_FROM: char = 'r';

pub struct Cited {
    pub id: ObjectId,
    pub subject: String,
    /// Git's status letter for each path.
    pub changes: Vec<(char, RepoPath)>,
}

impl Cited {
    pub fn find(repository: &Repository, hash: &str) -> Result<Option<Self>> {
        let Some(id) = repository.commit(hash)? else { return Ok(None) };
        let call = repository.git.call(&[
            "diff-tree",
            "-r",
            "-z",
            "-M",
            "--root",
            "--always",
            "--name-status",
            "--diff-merges=first-parent",
            "--format=%x01%s",
        ]);
        let output = call.arg(id.to_string()).text()?;
        let mut records = split_records(&output).map(|record| record.trim_start_matches('\n'));
        let subject = records.next().unwrap_or_default().trim_start_matches('\x01').to_owned();
        let mut changes = Vec::new();
        while let Some(letter) = records.next().and_then(|status| status.chars().next()) {
            let letters = if letter == 'R' { &[RENAMED_FROM, letter][..] } else { &[letter] };
            changes.extend(
                letters
                    .iter()
                    .filter_map(|&letter| Some((letter, RepoPath::new(records.next()?).ok()?))),
            );
        }
        Ok(Some(Self { id, subject, changes }))
    }

    /// Without the executor's own books.
    pub fn files(&self) -> impl Iterator<Item = &RepoPath> {
        self.changes
            .iter()
            .filter(|(letter, _)| *letter != RENAMED_FROM)
            .map(|(_, path)| path)
            .filter(|path| !path.as_str().starts_with(".grid/"))
    }

    /// A commit that was reset away lingers for weeks, and is no part of the work.
    fn is_reachable(&self, repository: &Repository) -> Result<bool> {
        let is_on_head = repository
            .head()?
            .map_or(Ok(false), |head| repository.git.is_ancestor(self.id, head))?;
        Ok(is_on_head
            || !repository
                .git
                .refs(&[
                    "--count=1",
                    &format!("--contains={}", self.id),
                    "refs/heads",
                    "refs/remotes",
                    "refs/tags",
                ])?
                .is_empty())
    }

    pub fn short(&self) -> String {
        self.id.to_hex_with_len(7).to_string()
    }
}

/// The block and the description in `type(block): description`.
fn scope(subject: &str) -> Option<(Block, &str)> {
    let (kind, rest) = subject.split_once('(')?;
    let (block, rest) = rest.split_once(')')?;
    let description = rest
        .trim_start_matches('!')
        .strip_prefix(": ")
        .filter(|_| !kind.is_empty() && kind.bytes().all(|byte| byte.is_ascii_lowercase()))?;
    Some((Block::parse(block).ok()?, description))
}

/// The threads that history shows for a block, oldest first.
pub fn committed_threads(
    repository: &Repository,
    books: &Books,
    block: &Block,
) -> Result<Vec<Thread>> {
    // An earlier phase had a block of this number too.
    let others = books.summaries().into_iter().filter(|summary| summary.block != *block);
    let taken: Vec<_> = others
        .flat_map(|summary| {
            [
                summary.listed_commits(),
                summary.threads.into_iter().flat_map(|thread| thread.commits).collect(),
            ]
        })
        .flatten()
        .collect();
    let Some(head) = repository.head()? else { return Ok(Vec::new()) };
    let log = repository
        .git
        .call(&[
            "rev-list",
            "--max-count=1000",
            "--reverse",
            "--no-commit-header",
            "--format=%H %s",
            &head.to_string(),
        ])
        .text()?;
    let own = log.lines().filter_map(|line| line.split_once(' ')).filter_map(|(hash, subject)| {
        Some((hash, scope(subject).filter(|(scope, _)| scope == block)?.1))
    });
    let mut threads = Vec::new();
    for (hash, name) in own.filter(|(hash, _)| !taken.iter().any(|cited| hash.starts_with(cited))) {
        if let Some(commit) =
            Cited::find(repository, hash)?.filter(|commit| commit.files().next().is_some())
        {
            threads.push(Thread {
                id: (threads.len() + 1).to_string(),
                name: name.into(),
                commits: vec![commit.short()],
                files: commit.files().map(ToString::to_string).collect(),
                line: 0,
            });
        }
    }
    Ok(threads)
}

/// One file's claims about one block.
pub struct Claims<'a> {
    pub path: &'a RepoPath,
    pub block: &'a Block,
    pub threads: &'a [Thread],
    /// Hashes that are cited apart from any thread.
    pub others: Vec<String>,
}

impl Claims<'_> {
    pub fn fault(&self, line: usize, message: String) -> Fault {
        let subject = Subject::named("block", self.block.to_string());
        Fault::new(Location::line(self.path, line), &message).about(subject).aspect(message)
    }

    /// Each cited commit that exists, once, with the threads that cite it.
    pub fn commits(
        &self,
        repository: &Repository,
        out: &mut Observations,
    ) -> Result<Vec<(Cited, Vec<&Thread>)>> {
        let by_thread = self
            .threads
            .iter()
            .flat_map(|thread| thread.commits.iter().map(move |hash| (hash, Some(thread))));
        let (mut found, mut missing) = (Vec::<(Cited, Vec<_>)>::new(), BTreeSet::new());
        for (hash, thread) in by_thread.chain(self.others.iter().map(|hash| (hash, None))) {
            match Cited::find(repository, hash)? {
                Some(commit) if !commit.is_reachable(repository)? => {
                    let fault = self.fault(
                        thread.map_or(1, |thread| thread.line),
                        format!("no branch has commit {hash}"),
                    );
                    out.faults
                        .extend(missing.insert(hash).then_some((&GRID_MISSING_COMMIT, fault)));
                }
                Some(commit) => match found.iter_mut().find(|(known, _)| known.id == commit.id) {
                    Some((_, threads)) => threads.extend(thread),
                    None => found.push((commit, Vec::from_iter(thread))),
                },
                None if !missing.insert(hash) => {}
                None if repository.is_shallow => {
                    out.skip(&GRID_MISSING_COMMIT, format!("this shallow clone lacks {hash}"))
                }
                None => out.add(
                    &GRID_MISSING_COMMIT,
                    self.fault(
                        thread.map_or(1, |thread| thread.line),
                        format!("there is no commit {hash}"),
                    ),
                ),
            }
        }
        Ok(found)
    }

    pub fn judge(&self, repository: &Repository, out: &mut Observations) -> Result<()> {
        let commits = self.commits(repository, out)?;
        let is_vague = |thread: &Thread| thread.commits.is_empty() || thread.files.is_empty();
        if self.threads.iter().any(is_vague)
            || (self.threads.is_empty() && self.path.as_str() != CHECKPOINT)
        {
            out.skip(
                &GRID_UNLISTED_FILE,
                format!("{} does not give each thread's commit and files", self.path),
            );
        }
        // A thread that lists no file, such as a human's check, needs no commit.
        for thread in self.threads.iter().filter(|thread| {
            thread.commits.len() > 1 || (thread.commits.is_empty() && !thread.files.is_empty())
        }) {
            out.add(
                &GRID_THREAD_COMMIT,
                self.fault(
                    thread.line,
                    format!(
                        "thread {} cites {}",
                        thread.id,
                        crate::base::words::count(thread.commits.len(), "commit")
                    ),
                ),
            );
        }
        for (commit, threads) in &commits {
            let (hash, line) = (commit.short(), threads.first().map_or(1, |thread| thread.line));
            if threads.len() > 1 {
                out.add(
                    &GRID_THREAD_COMMIT,
                    self.fault(
                        line,
                        format!(
                            "threads {} share {hash}",
                            list(threads.iter().map(|thread| &thread.id))
                        ),
                    ),
                );
            }
            if !scope(&commit.subject).is_some_and(|(scope, _)| {
                self.block.is_named_by(&scope) || scope.is_named_by(self.block)
            }) {
                out.add(
                    &GRID_COMMIT_SCOPE,
                    self.fault(
                        line,
                        format!("block {} cites {hash}, {}", self.block, quote(&commit.subject)),
                    ),
                );
            }
            // Where a shallow clone ends, a commit seems to add everything.
            let is_whole =
                !repository.is_shallow || repository.commit(&format!("{}^", commit.id))?.is_some();
            let listed: Vec<_> = threads.iter().flat_map(|thread| &thread.files).collect();
            for path in commit.files().filter(|path| {
                is_whole && !listed.is_empty() && !listed.iter().any(|name| names(name, path))
            }) {
                out.add(
                    &GRID_UNLISTED_FILE,
                    self.fault(
                        line,
                        format!("{hash} touches {path}, which its thread does not list"),
                    ),
                );
            }
        }
        for thread in self.threads {
            let own: Vec<_> = commits
                .iter()
                .filter(|(_, threads)| threads.iter().any(|own| std::ptr::eq(*own, thread)))
                .collect();
            let is_touched = |name: &&String| {
                own.iter()
                    .flat_map(|(commit, _)| &commit.changes)
                    .any(|(_, path)| names(name, path))
            };
            for name in thread.files.iter().filter(|name| {
                !own.is_empty() && own.len() == thread.commits.len() && !is_touched(name)
            }) {
                out.add(
                    &GRID_UNTOUCHED_FILE,
                    self.fault(
                        thread.line,
                        format!(
                            "thread {} lists {name}, which {} does not touch",
                            thread.id,
                            list(&thread.commits)
                        ),
                    ),
                );
            }
        }
        Ok(())
    }
}
