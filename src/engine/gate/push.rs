//! Finds what each pushed ref is to be compared with.
//!
//! Only guarded refs count as existing history, so damage never gets in by way of an unguarded one.

use super::{Gate, Ruling};
use crate::base::error::{Error, Result};
use crate::engine::{Comparison, Request, Source};
use crate::git::{ObjectId, parse_id};

/// One ref of a push. `None` stands for git's all-zero id.
pub struct Update {
    pub name: String,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
}

/// Where the history that the receiver already has is to be found.
#[derive(Clone, Copy)]
pub enum Known<'a> {
    OwnRefs,
    /// As the pusher last saw it, by the remote's name.
    Remote(&'a str),
}

impl Update {
    /// Reads pre-receive's `old new ref`, or pre-push's `local-ref new ref old`.
    pub fn parse(line: &str) -> Result<Self> {
        let (name, old, new) = match line.rsplitn(4, ' ').collect::<Vec<_>>()[..] {
            [name, new, old] | [old, name, new, _] => (name, old, new),
            _ => {
                return Err(Error::input(format!("`{line}` is not a ref update"))
                    .hint("git runs this command as a hook; see `git medic install -h`"));
            }
        };
        let id = |hex| parse_id(hex).map(|id| (!id.is_null()).then_some(id));
        Ok(Self { name: name.to_owned(), old: id(old)?, new: id(new)? })
    }
}

impl Gate<'_> {
    /// A ruling for each guarded ref whose board differs from what was there, and for each branch
    /// that collides with the pusher's main branch.
    pub fn push(&self, updates: &[Update], known: Known<'_>) -> Result<Vec<Ruling>> {
        let mut rulings = Vec::new();
        for update @ Update { name, new, .. } in updates {
            let mut ruling = None;
            if self.request.settings.guards(name) {
                let outcome = self.judge(update, known);
                ruling =
                    outcome.map_err(|error| error.within(format_args!("cannot check {name}")))?;
            }
            // A notice is a courtesy, and its failure stops no push.
            let may_collide = ruling.is_some()
                || matches!(known, Known::Remote(_))
                || !self.request.settings.guards(name);
            if let (true, Some(tip), true) = (may_collide, new, name.starts_with("refs/heads/"))
                && let Ok(Some(notice)) = self.collision_notice(name, *tip)
            {
                let passing = || Ruling {
                    name: Some(name.clone()),
                    comparison: Comparison::default(),
                    blocks: false,
                };
                ruling.get_or_insert_with(passing).comparison.notices.push(notice);
            }
            rulings.extend(ruling);
        }
        Ok(rulings)
    }

    /// The patterns of `medic.refs` that guard nothing, and so are probably mistyped.
    pub fn idle_patterns(&self, updates: &[Update], known: Known<'_>) -> Result<Vec<&str>> {
        let settings = self.request.settings;
        if !settings.has_ref_patterns() {
            return Ok(Vec::new());
        }
        let mut names: Vec<_> = updates.iter().map(|update| update.name.clone()).collect();
        for (_, name) in self.request.repository.git.refs(&[])? {
            if let Known::Remote(remote) = known {
                names.extend(branch_on(remote, &name).map(|branch| format!("refs/heads/{branch}")));
            }
            names.push(name);
        }
        Ok(settings.unmatched_refs(&Vec::from_iter(names.iter().map(String::as_str))))
    }

    fn judge(&self, update: &Update, known: Known<'_>) -> Result<Option<Ruling>> {
        let (Some(tip), old) = (
            self.commit_of(update, update.new, known)?,
            self.commit_of(update, update.old, known)?,
        ) else {
            return Ok(None);
        };
        let source = Source::Revision(tip.to_string());
        let scope = Request { source: source.clone(), ..self.request.clone() }.scope()?;
        let objects = self.request.repository.objects()?;
        let is_unchanged_since = |commit: Option<ObjectId>| match commit {
            Some(commit) if !scope.is_empty() => {
                objects.rewritten(commit, tip, &scope).map(|paths| paths.is_empty())
            }
            _ => Ok(commit.is_some()),
        };
        if is_unchanged_since(old)? {
            return Ok(None);
        }
        let baselines = self.baselines(tip, old, known)?;
        if old.is_none() && is_unchanged_since(baselines.first().copied())? {
            return Ok(None);
        }
        self.rule(Some(update.name.clone()), source, &baselines).map(Some)
    }

    /// `None` for a tag of something else, or a remote's tip that was never fetched.
    fn commit_of(
        &self,
        update: &Update,
        id: Option<ObjectId>,
        known: Known<'_>,
    ) -> Result<Option<ObjectId>> {
        match (id, known) {
            (Some(_), Known::OwnRefs) if update.name.starts_with("refs/heads/") => Ok(id),
            (Some(id), _) => self.request.repository.commit(&id.to_string()),
            (None, _) => Ok(None),
        }
    }

    /// The old tip, then the other places where the push meets existing history.
    fn baselines(
        &self,
        tip: ObjectId,
        old: Option<ObjectId>,
        known: Known<'_>,
    ) -> Result<Vec<ObjectId>> {
        let git = &self.request.repository.git;
        let guarded = |name: &str| self.request.settings.guards(name);
        let mut forks = self.forks(tip, self.tips(known, &[], guarded)?.into_iter().chain(old))?;
        if old.is_some() && forks == [tip] {
            // A ref moves to an existing commit, but only tips were ever checked.
            forks = self.tips(known, &[&format!("--contains={tip}")], guarded)?;
        } else if old.is_none() && forks.is_empty() {
            // The first of the guarded refs, such as a release cut from an unguarded main.
            forks =
                self.forks(tip, self.tips(known, &[], |name| name.starts_with("refs/heads/"))?)?;
        }
        let mut baselines: Vec<_> =
            old.into_iter().chain(forks.into_iter().filter(|fork| Some(*fork) != old)).collect();
        if baselines.len() > 1 {
            // What a side had is no excuse once a later one has repaired it.
            let latest = git.merge_bases(&["--independent"], &baselines)?;
            baselines.retain(|commit| Some(*commit) == old || latest.contains(commit));
        }
        Ok(baselines)
    }

    /// The receiver's refs for whose names `is_wanted` holds.
    fn tips(
        &self,
        known: Known<'_>,
        options: &[&str],
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<ObjectId>> {
        let refs = self.request.repository.git.refs(options)?;
        let wanted = refs.into_iter().filter(|(_, name)| match known {
            Known::OwnRefs => is_wanted(name),
            Known::Remote(remote) => branch_on(remote, name)
                .is_some_and(|branch| is_wanted(&format!("refs/heads/{branch}"))),
        });
        Ok(wanted.map(|(id, _)| id).collect())
    }

    /// Where the commits that `existing` lacks meet it, newest first; `tip` itself if there are none.
    fn forks(
        &self,
        tip: ObjectId,
        existing: impl IntoIterator<Item = ObjectId>,
    ) -> Result<Vec<ObjectId>> {
        let stops: String = existing.into_iter().map(|id| format!("^{id}\n")).collect();
        let call = self.request.repository.git.call(&[
            "rev-list",
            "--boundary",
            "--date-order",
            "--stdin",
        ]);
        let listing = call.arg(tip.to_string()).input(stops).text()?;
        if listing.is_empty() {
            return Ok(vec![tip]);
        }
        listing.lines().filter_map(|line| line.strip_prefix('-')).map(parse_id).collect()
    }
}

/// The branch that a remote-tracking ref stands for. Every remote counts, since a push may
/// go to a bare URL or to a fork that has no refs yet.
fn branch_on<'a>(remote: &str, name: &'a str) -> Option<&'a str> {
    let tracked = name.strip_prefix("refs/remotes/")?;
    let own = tracked.strip_prefix(remote).and_then(|rest| rest.strip_prefix('/'));
    own.or_else(|| tracked.split_once('/').map(|(_, branch)| branch))
}
