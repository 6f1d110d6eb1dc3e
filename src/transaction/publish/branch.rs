//! The proposal's branch, here and on a remote.
//!
//! It is replaced only if each commit that would be lost is ours and still has the tree and the
//! message that it names. So nobody's commit or amendment is ever overwritten.

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::git::{ObjectId, Repository, parse_id};
use crate::transaction::{Id, Range, seal};

pub struct Branch<'a> {
    repository: &'a Repository,
    pub name: String,
    local: Option<ObjectId>,
    /// The proposal whose review is being published.
    reviewed: Option<&'a Id>,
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
        reviewed: Option<&'a Id>,
    ) -> Result<Self> {
        let name = match name {
            Some(name) => name.to_owned(),
            // Flat, since `medic/a` and `medic/a/b` cannot both exist.
            None => format!(
                "medic/{}",
                repository.branch()?.map_or("repair".into(), |branch| branch.replace('/', "-"))
            ),
        };
        let mut branch = Self { repository, name, local: None, reviewed, remote: None };
        let (git, full) = (&repository.git, branch.full_name());
        if branch.name.starts_with('-')
            || branch.name == "HEAD"
            || git.call(&["check-ref-format", &full]).answer()?.is_none()
        {
            return Err(Error::usage(format!("`{}` is not a valid branch name", branch.name)));
        }
        if git
            .call(&["worktree", "list", "--porcelain"])
            .text()?
            .lines()
            .any(|line| line.strip_prefix("branch ") == Some(&full))
        {
            return Err(Error::refused(format!("{} is checked out", branch.name))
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
        // A remote may push to another address than it fetches from; a bare URL has only itself.
        let address = |which: &[&str]| {
            git.call(&["remote", "get-url"]).args(which).args(["--", remote]).text().ok()
        };
        let other = address(&["--push"]).filter(|push| Some(push) != address(&[]).as_ref());
        let remote = other.as_deref().unwrap_or(remote);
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
        // Under any other name, even a merged branch is somebody's: it may be main itself.
        let mut foreign = self.foreign(&["--max-count=1"], tip, Vec::new())?;
        let is_reserved = self.name.starts_with("medic/");
        if is_reserved || foreign.is_empty() {
            // A shallow clone cannot tell the branch's base from commits on top of it.
            let limit: &[_] =
                if is_reserved && self.repository.is_shallow { &["--max-count=1"] } else { &[] };
            foreign = self.foreign(limit, tip, self.kept_elsewhere(is_reserved)?)?;
        }
        if foreign.is_empty() {
            return Ok(());
        }
        Err(Error::refused(format!(
            "{place} has commits that git medic did not make, or that were changed since"
        ))
        .details(foreign)
        .hint("merge or delete that branch, or pick another with `--branch NAME`"))
    }

    /// Describes each commit of `tip`, short of `stops`, that is not ours to replace.
    fn foreign(&self, options: &[&str], tip: ObjectId, stops: Vec<String>) -> Result<Vec<String>> {
        let call = self.repository.git.call(&["log", "--no-show-signature", "--stdin"]);
        let stops: String = stops.iter().map(|id| format!("^{id}\n")).collect();
        let call = call.arg("--format=%H %T %h %an: %s").args(options).arg(tip.to_string());
        let (objects, mut foreign) = (self.repository.objects()?, Vec::new());
        for line in call.input(stops).text()?.lines() {
            let [commit, tree, description] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            if !seal::is_whole(&objects.message(parse_id(commit)?)?, parse_id(tree)?, self.reviewed)
            {
                foreign.push(description.to_owned());
            }
        }
        Ok(foreign)
    }

    /// HEAD; and for a branch of ours, whatever else it may have been based on.
    fn kept_elsewhere(&self, is_reserved: bool) -> Result<Vec<String>> {
        let git = &self.repository.git;
        let mut commits: Vec<_> = self.repository.head()?.iter().map(ToString::to_string).collect();
        if is_reserved {
            let refs = git.refs(&["refs/heads", "refs/remotes"])?;
            let others = refs.iter().filter(|(_, name)| !name.contains("/medic/"));
            commits.extend(others.map(|(id, _)| id.to_string()));
            // The current branch may have been amended or rebased since.
            let past = self.repository.branch()?.and_then(|name| {
                git.call(&["rev-list", "--walk-reflogs", &format!("refs/heads/{name}")]).text().ok()
            });
            commits.extend(past.unwrap_or_default().lines().map(str::to_owned));
        }
        Ok(commits)
    }

    /// How many commits under the proposal the remote lacks, if its branches are known.
    pub fn unpushed_commits(&self) -> Result<Option<usize>> {
        let Some((remote, _)) = self.remote else { return Ok(None) };
        let (git, known) = (&self.repository.git, format!("--remotes={remote}"));
        if git.call(&["rev-parse", &known]).text()?.is_empty() {
            return Ok(None);
        }
        Ok(git.call(&["rev-list", "--count", "HEAD", "--not", &known]).text()?.parse().ok())
    }

    /// The branch's present commits if they make the same changes on the same base, so that
    /// running again does not restart reviews and CI. Otherwise `range`.
    pub fn reuse(&self, range: Range) -> Result<Range> {
        let steps = |tip| {
            let call = self.repository.git.call(&[
                "rev-list",
                "--no-commit-header",
                if self.reviewed.is_some() { "--format=%T %an %ae %B" } else { "--format=%T %s" },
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
        call.args([tip, old].map(|id| id.to_string()))
            .run()
            .map(|()| Movement::of(self.local, tip))
            .map_err(|error| error.hint("`--branch NAME` picks another"))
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
