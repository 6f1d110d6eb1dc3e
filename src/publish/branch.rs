//! The proposal's branch, here and on a remote.
//!
//! It is replaced only while its tip is a commit of ours that still has the tree that it names,
//! or is already merged. So nobody's commit or amendment is ever overwritten.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::git::{ObjectId, Repository, parse_id};
use crate::transaction::{Range, SEAL};

pub struct Branch<'a> {
    repository: &'a Repository,
    pub name: String,
    local: Option<ObjectId>,
    /// The remote, and its tip as it was seen.
    remote: Option<(&'a str, Option<ObjectId>)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Movement {
    Created,
    Updated,
    Unchanged,
}

impl Movement {
    fn of(old: Option<ObjectId>, new: ObjectId) -> Self {
        old.map_or(Self::Created, |old| if old == new { Self::Unchanged } else { Self::Updated })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Updated => "updated",
            Self::Unchanged => "unchanged",
        }
    }
}

impl<'a> Branch<'a> {
    /// Looks at the branch everywhere that it will move, and refuses before any of it does.
    pub fn claim(
        repository: &'a Repository,
        name: Option<&str>,
        remote: Option<&'a str>,
    ) -> Result<Self> {
        let name = match name {
            Some(name) => name.to_owned(),
            // Flat, since `medic/a` and `medic/a/b` cannot both exist.
            None => format!(
                "medic/{}",
                repository.branch()?.map_or("repair".into(), |branch| branch.replace('/', "-"))
            ),
        };
        let mut branch = Self { repository, name, local: None, remote: None };
        let (git, full) = (&repository.git, branch.full_name());
        if branch.name.starts_with('-')
            || branch.name == "HEAD"
            || git.call(&["check-ref-format", &full]).answer()?.is_none()
        {
            return Err(Error::new(format!("`{}` is not a valid branch name", branch.name)));
        }
        if git
            .call(&["worktree", "list", "--porcelain"])
            .text()?
            .lines()
            .any(|line| line.strip_prefix("branch ") == Some(&full))
        {
            return Err(Error::new(format!("{} is checked out", branch.name))
                .hint("`--branch NAME` picks another; `git medic apply` commits here"));
        }
        branch.local = repository.commit(&full)?;
        branch.require_ours(branch.local, &branch.name)?;
        if let Some(remote) = remote {
            let tip = branch.fetch(remote)?;
            branch.require_ours(tip, &format!("{} on {remote}", branch.name))?;
            branch.remote = Some((remote, tip));
        }
        Ok(branch)
    }

    fn full_name(&self) -> String {
        format!("refs/heads/{}", self.name)
    }

    fn fetch(&self, remote: &str) -> Result<Option<ObjectId>> {
        let (git, full) = (&self.repository.git, self.full_name());
        let unreachable = |error: Error| error.retold(format!("cannot read from {remote}"));
        let listing = git.call(&["ls-remote", "--", remote, &full]).text().map_err(unreachable)?;
        let Some((tip, _)) = listing
            .lines()
            .filter_map(|line| line.split_once('\t'))
            .find(|(_, name)| *name == full)
        else {
            return Ok(None);
        };
        if self.repository.commit(tip)?.is_none() {
            let fetch = git.call(&[
                "fetch",
                "--quiet",
                "--no-tags",
                "--no-write-fetch-head",
                "--no-recurse-submodules",
                "--",
                remote,
                &full,
            ]);
            fetch.run().map_err(unreachable)?;
        }
        parse_id(tip).map(Some)
    }

    fn require_ours(&self, tip: Option<ObjectId>, place: &str) -> Result<()> {
        let Some(tip) = tip else { return Ok(()) };
        let git = &self.repository.git;
        let format =
            format!("--format=%T%x00%(trailers:key={SEAL},valueonly,separator=%x2C)%x00%h %an: %s");
        let described = git
            .call(&["log", "-1", "--no-show-signature", "--encoding=UTF-8", &format])
            .arg(tip.to_string())
            .text()?;
        let mut parts = described.split('\0');
        // Only under medic/ does a merged branch count as free: elsewhere it may be main itself.
        let is_free =
            |head| Ok::<_, Error>(self.name.starts_with("medic/") && git.is_ancestor(tip, head)?);
        if parts.next() == parts.next() || self.repository.head()?.map_or(Ok(false), is_free)? {
            return Ok(());
        }
        Err(Error::new(format!(
            "{place} has commits that git medic did not make, or that were changed since"
        ))
        .details(parts)
        .hint("merge or delete that branch, or pick another with `--branch NAME`"))
    }

    /// The branch's present commits if they make the same changes on the same base, so that
    /// running again does not restart reviews and CI. Otherwise `range`.
    pub fn reuse(&self, range: Range) -> Result<Range> {
        let steps = |tip| {
            let call = self.repository.git.call(&[
                "rev-list",
                "--no-commit-header",
                "--format=%T %s",
                "--boundary",
            ]);
            call.args([format!("{tip}"), format!("^{}", range.base)]).text()
        };
        let wanted = steps(range.tip)?;
        for tip in self.remote.and_then(|(_, tip)| tip).into_iter().chain(self.local) {
            if self.repository.git.is_ancestor(range.base, tip)? && steps(tip)? == wanted {
                return Ok(Range { tip, ..range });
            }
        }
        Ok(range)
    }

    pub fn move_to(&self, tip: ObjectId) -> Result<Movement> {
        let old = self.local.unwrap_or(tip.kind().null());
        let call = self.repository.git.durable().call(&[
            "update-ref",
            "-m",
            "medic: propose",
            &self.full_name(),
        ]);
        call.args([tip, old].map(|id| id.to_string())).run().map(|()| Movement::of(self.local, tip))
    }

    /// Pushes with a lease on the tip that was examined. `None` if no remote was named.
    pub fn push(&self, tip: ObjectId) -> Result<Option<Movement>> {
        let Some((remote, old)) = self.remote else { return Ok(None) };
        let full = self.full_name();
        if old != Some(tip) {
            let lease = format!(
                "--force-with-lease={full}:{}",
                old.map(|id| id.to_string()).unwrap_or_default()
            );
            let git = crate::git::Git::isolated(self.repository.root()?);
            let push = git.call(&[
                "push",
                "--quiet",
                "--no-follow-tags",
                "--recurse-submodules=no",
                &lease,
                "--",
                remote,
                &format!("{tip}:{full}"),
            ]);
            push.run().map_err(|error| {
                error
                    .retold(format!("cannot push {} to {remote}", self.name))
                    .hint("the local branch has the commits")
            })?;
        }
        Ok(Some(Movement::of(old, tip)))
    }
}
