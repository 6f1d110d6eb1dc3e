//! Finds what each pushed ref is to be compared with.
//!
//! Only guarded refs count as existing history, so damage never gets in by way of an unguarded one.

use super::{Gate, Ruling};
use crate::error::{Error, Result};
use crate::git::{ObjectId, parse_id};
use crate::run::Source;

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
                return Err(Error::new(format!("`{line}` is not a ref update"))
                    .hint("git runs this command as a hook; see `git medic install -h`"));
            }
        };
        let id = |hex| parse_id(hex).map(|id| (!id.is_null()).then_some(id));
        Ok(Self { name: name.to_owned(), old: id(old)?, new: id(new)? })
    }
}

impl Gate<'_> {
    /// A ruling for each guarded ref whose board differs from what was there.
    pub fn push(&self, updates: &[Update], known: Known<'_>) -> Result<Vec<Ruling>> {
        let guarded = updates.iter().filter(|update| self.request.settings.guards(&update.name));
        let rulings = guarded.map(|update| {
            self.judge(update, known).map_err(|error| {
                let message = format!("cannot check {}: {}", update.name, error.message);
                error.retold(message)
            })
        });
        rulings.filter_map(Result::transpose).collect()
    }

    fn judge(&self, update: &Update, known: Known<'_>) -> Result<Option<Ruling>> {
        let (repository, scope) = (self.request.repository, self.request.scope());
        let Some(new) = update.new else { return Ok(None) };
        let is_same_board =
            |old| Ok::<_, Error>(repository.git.differing_files(old, new, &scope)?.is_empty());
        // A branch on the server always points at a commit that is there, so it needs no look-up.
        let is_plain = matches!(known, Known::OwnRefs) && update.name.starts_with("refs/heads/");
        let commit =
            |id: ObjectId| if is_plain { Ok(Some(id)) } else { repository.commit(&id.to_string()) };
        let (Some(tip), old) = (commit(new)?, update.old.map(commit).transpose()?.flatten()) else {
            return Ok(None);
        };
        if old.map_or(Ok(false), is_same_board)? {
            return Ok(None);
        }
        let Some(forks) = self.forks(tip, old, known)? else { return Ok(None) };
        if old.is_none() && forks.first().map_or(Ok(false), |&fork| is_same_board(fork))? {
            return Ok(None);
        }
        let baselines: Vec<_> =
            old.into_iter().chain(forks.into_iter().filter(|fork| Some(*fork) != old)).collect();
        self.rule(Some(update.name.clone()), Source::Revision(tip.to_string()), &baselines)
            .map(Some)
    }

    /// Where the pushed commits meet existing history, newest first. `None` if no commit is new.
    fn forks(
        &self,
        tip: ObjectId,
        old: Option<ObjectId>,
        known: Known<'_>,
    ) -> Result<Option<Vec<ObjectId>>> {
        let git = &self.request.repository.git;
        let refs = git.call(&["for-each-ref", "--format=%(objectname) %(refname)"]).text()?;
        let refs: Vec<_> = refs.lines().filter_map(|line| line.split_once(' ')).collect();
        let existing = refs.iter().filter(|(_, name)| match known {
            Known::OwnRefs => self.request.settings.guards(name),
            Known::Remote(remote) => branch_on(remote, name).is_some_and(|branch| {
                self.request.settings.guards(&format!("refs/heads/{branch}"))
            }),
        });
        let stops = existing.map(|(id, _)| (*id).to_owned()).chain(old.map(|id| id.to_string()));
        let input: String = stops.map(|id| format!("^{id}\n")).collect();
        let listing = git
            .call(&["rev-list", "--boundary", "--date-order", "--stdin"])
            .arg(tip.to_string())
            .input(input)
            .text()?;
        let forks = listing.lines().filter_map(|line| line.strip_prefix('-')).map(parse_id);
        (!listing.is_empty()).then(|| forks.collect()).transpose()
    }
}

/// The branch that a remote-tracking ref stands for. Every remote counts, since a push may
/// go to a bare URL or to a fork that has no refs yet.
fn branch_on<'a>(remote: &str, name: &'a str) -> Option<&'a str> {
    let tracked = name.strip_prefix("refs/remotes/")?;
    let own = tracked.strip_prefix(remote).and_then(|rest| rest.strip_prefix('/'));
    own.or_else(|| tracked.split_once('/').map(|(_, branch)| branch))
}
