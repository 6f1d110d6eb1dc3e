//! Reserved ids. Each is a ref that only one caller can create, here and perhaps on a remote.
//!
//! The ref's name says all that a reader needs. Its commit has the time, and differs from any other caller's.

use std::time::SystemTime;

use chrono::{DateTime, Utc};

use super::{Git, ObjectId, Past, Repository, parse_id};
use crate::base::digest::Digest;
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::model::history::NamesElsewhere;
use crate::model::{ItemId, Kind};

/// With the format's version.
const ROOT: &str = "refs/medic/ids/v1";
/// How often a busy ref store is tried.
const ATTEMPTS: usize = 5;

/// The reservations of one kind on one board.
pub struct Reservations<'a> {
    repository: &'a Repository,
    prefix: String,
}

/// A refusal to create a ref is a lost race only if the ref is then there.
fn attempt(
    create: impl Fn() -> Result<()>,
    holder: impl Fn() -> Result<Option<ObjectId>>,
    own: ObjectId,
) -> Result<bool> {
    let mut attempts = 1;
    loop {
        let Err(error) = create() else { return Ok(true) };
        match holder()? {
            Some(holder) => return Ok(holder == own),
            None if attempts == ATTEMPTS => return Err(error),
            None => attempts += 1,
        }
    }
}

fn remote_refs(git: &Git, remote: &str, pattern: &str) -> Result<Vec<(ObjectId, String)>> {
    let listing = git.call(&["ls-remote", "--refs", "--end-of-options", remote, pattern]).text();
    let listing =
        listing.map_err(|error| error.retold(format!("cannot reach the remote {remote}")))?;
    let refs = listing.lines().filter_map(|line| line.split_once('\t'));
    refs.map(|(id, name)| Ok((parse_id(id)?, name.to_owned()))).collect()
}

/// Gets the refs' objects, and moves no ref here.
fn fetch(git: &Git, remote: &str, refs: &[(ObjectId, String)]) -> Result<()> {
    for some in refs.chunks(100) {
        let call =
            git.call(&["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--refmap="]);
        let call = call.args(["--recurse-submodules=no", "--end-of-options", remote]);
        call.args(some.iter().map(|(_, name)| name)).run()?;
    }
    Ok(())
}

/// The names and the board's files of those of the remote's branches that this clone has not fetched.
pub fn unfetched(
    repository: &Repository,
    remote: &str,
    board: &RepoPath,
) -> Result<NamesElsewhere> {
    let git = &repository.git;
    let known = git.refs(&["refs/heads", "refs/remotes"])?;
    let mut heads = remote_refs(git, remote, "refs/heads/*")?;
    let branches = heads.iter().filter_map(|(_, name)| Some(name.rsplit('/').next()?.to_owned()));
    let mut names = NamesElsewhere { branches: branches.collect(), ..NamesElsewhere::default() };
    heads.retain(|(tip, _)| known.iter().all(|(own, _)| own != tip));
    fetch(git, remote, &heads)?;
    if !heads.is_empty() {
        let tips: Vec<_> = heads.iter().map(|(tip, _)| tip.to_string()).collect();
        let added = Past::read(repository, &[], &tips)?.additions(std::slice::from_ref(board))?;
        names.files.extend(added.into_iter().map(|(_, path)| path));
    }
    Ok(names)
}

/// `expected` is what the remote must have there: nothing, for `None`.
fn push(
    git: &Git,
    remote: &str,
    name: &str,
    (expected, new): (Option<ObjectId>, Option<ObjectId>),
) -> Result<()> {
    let [expected, new] = [expected, new].map(|id| id.map(|id| id.to_string()).unwrap_or_default());
    let call = git.call(&[
        "push",
        "--quiet",
        "--no-verify",
        "--no-follow-tags",
        "--recurse-submodules=no",
    ]);
    let call = call
        .arg(format!("--force-with-lease={name}:{expected}"))
        .args(["--end-of-options", remote]);
    call.arg(format!("{new}:{name}"))
        .run()
        .map_err(|error| error.retold(format!("{remote} did not take {name}")))
}

impl<'a> Reservations<'a> {
    pub fn of(repository: &'a Repository, board: &RepoPath, kind: Kind) -> Self {
        let board = board.as_str().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Self { repository, prefix: format!("{ROOT}/{board}/{}/", kind.name()) }
    }

    fn ids(&self, refs: Vec<(ObjectId, String)>) -> Vec<ItemId> {
        refs.iter()
            .filter_map(|(_, name)| name.strip_prefix(&self.prefix))
            .map(ItemId::new)
            .collect()
    }

    pub fn here(&self) -> Result<Vec<ItemId>> {
        Ok(self.ids(self.repository.git.refs(&[&self.prefix])?))
    }

    pub fn on(&self, remote: &str) -> Result<Vec<ItemId>> {
        Ok(self.ids(remote_refs(&self.repository.git, remote, &format!("{}*", self.prefix))?))
    }

    fn ticket(&self, id: &ItemId, now: DateTime<Utc>) -> Result<ObjectId> {
        let mut git = self.repository.git.clone();
        for [name, email, date] in [
            ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE"],
            ["GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "GIT_COMMITTER_DATE"],
        ] {
            git = git
                .with_env(name, "git medic")
                .with_env(email, "")
                .with_env(date, format!("@{} +0000", now.timestamp()));
        }
        // Git takes the push of a commit that the remote has there already for a success.
        let caller = format!(
            "{:?} {} {}",
            SystemTime::now(),
            std::process::id(),
            self.repository.git_dir.display()
        );
        let message =
            format!("Reserve {id}\n\nMedic-Caller: {}", Digest::of(caller.as_bytes()).short(32));
        let tree = git.call(&["mktree"]).input("").text()?;
        parse_id(&git.call(&["commit-tree", "--no-gpg-sign", "-m", &message, &tree]).text()?)
    }

    /// Whether the id is now ours. If the remote has given it to another, it stays taken here too.
    pub fn reserve(&self, id: &ItemId, remote: Option<&str>, now: DateTime<Utc>) -> Result<bool> {
        let (git, name, ticket) =
            (&self.repository.git, format!("{}{id}", self.prefix), self.ticket(id, now)?);
        let waiting = git
            .clone()
            .with_setting("core.filesRefLockTimeout=2000")
            .with_setting("reftable.lockTimeout=2000");
        let create = || waiting.call(&["update-ref", &name, &ticket.to_string(), ""]).run();
        let first = |refs: Vec<(ObjectId, String)>| {
            refs.into_iter().find(|(_, other)| *other == name).map(|(id, _)| id)
        };
        if !attempt(create, || git.refs(&[&name]).map(first), ticket)? {
            return Ok(false);
        }
        let Some(remote) = remote else { return Ok(true) };
        let outcome = attempt(
            || push(git, remote, &name, (None, Some(ticket))),
            || remote_refs(git, remote, &name).map(first),
            ticket,
        );
        if outcome.is_err() {
            git.call(&["update-ref", "-d", &name, &ticket.to_string()]).run()?;
        }
        outcome
    }
}

/// Deletes the reservations that were made up to `limit`, and returns their refs.
pub fn prune(
    repository: &Repository,
    remote: Option<&str>,
    limit: DateTime<Utc>,
) -> Result<Vec<String>> {
    let (git, mut pruned) = (&repository.git, Vec::new());
    let is_old = |ticket: ObjectId| -> Result<bool> {
        let time = git
            .call(&["log", "-1", "--no-show-signature", "--format=%ct", &ticket.to_string()])
            .text()?;
        Ok(time.parse::<i64>().map_err(|_| Error::system("cannot understand `git log`"))?
            <= limit.timestamp())
    };
    if let Some(remote) = remote {
        let refs = remote_refs(git, remote, &format!("{ROOT}/*"))?;
        fetch(git, remote, &refs)?;
        for (ticket, name) in refs {
            if is_old(ticket)? {
                push(git, remote, &name, (Some(ticket), None))?;
                pruned.push(name);
            }
        }
    }
    for (ticket, name) in git.refs(&[ROOT])? {
        if is_old(ticket)? {
            git.call(&["update-ref", "-d", &name, &ticket.to_string()]).run()?;
            pruned.push(name);
        }
    }
    pruned.sort();
    pruned.dedup();
    Ok(pruned)
}
