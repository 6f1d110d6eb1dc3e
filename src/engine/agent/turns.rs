//! The start of a conversation, and the end of each turn.

use std::collections::BTreeSet;

use super::writes::stamp;
use super::{Event, Owners, key};
use crate::base::error::Result;
use crate::engine::Request;
use crate::engine::status::Overview;
use crate::git::{Git, ObjectId};
use crate::model::finding::{Finding, Severity};
use crate::rules::Purpose;
use crate::rules::changes::UNFOUNDED_CLAIM;

/// A second start within this many seconds is the same event, through another settings file.
const ECHO_SECONDS: i64 = 20;
/// However many new faults it makes, a conversation is held no more often.
const MAX_HOLDS: u32 = 3;

impl Event {
    /// Notes what is wrong already, and returns the status unless it was just given.
    pub fn greeting(&self, request: &Request<'_>) -> Result<Option<Overview>> {
        let (repository, root) = (request.repository, request.repository.root()?);
        let (file, mut memory) = self.recall(root)?;
        if (request.now.timestamp() - memory.greeted).abs() < ECHO_SECONDS {
            return Ok(None);
        }
        let head = repository.head()?;
        let hook = Request { purpose: Purpose::Hook, blobs: Default::default(), ..request.clone() };
        let mut found: BTreeSet<_> = hook.uncommitted(head, |_| {})?.iter().map(key).collect();
        // A conversation that resumes, or is compacted, still answers for what it did before.
        Owners::amend(root, |owners| {
            owners
                .retain(|finding, owner| found.contains(finding) || owner.session == self.session);
            found.retain(|finding| {
                owners.get(finding).is_none_or(|owner| owner.session != self.session)
            });
        })?;
        memory.inherited.get_or_insert_default().extend(found);
        memory
            .first_head
            .get_or_insert_with(|| head.map(|head| head.to_string()).unwrap_or_default());
        memory.stamps.insert(self.agent.clone(), stamp(root, hook.scope()?).0);
        memory.greeted = request.now.timestamp();
        file.write(&memory)?;
        Ok(Some(request.status(None)?).filter(|overview| !overview.boards.is_empty()))
    }

    /// The errors and unfounded claims of this agent's own work, committed or not, for which it was not held before.
    pub fn debts(&self, mut request: Request<'_>) -> Result<Vec<Finding>> {
        let (repository, root) = (request.repository, request.repository.root()?);
        let (file, mut memory) = self.recall(root)?;
        let (head, (now, is_recent)) = (repository.head()?, stamp(root, request.scope()?));
        let is_first = memory.first_head.is_none();
        let is_as_at_start = memory.told.is_empty()
            && memory.inherited.is_some()
            && memory.stamps.get(&self.agent) == Some(&now);
        let was_idle = std::mem::replace(&mut memory.is_idle, self.agent.is_empty());
        if memory.holds >= MAX_HOLDS
            || was_idle
            || is_as_at_start
            || (is_first && !is_recent)
            || repository.operation_in_progress()?.is_some()
        {
            return file.write(&memory).map(|()| Vec::new());
        }
        let first = memory.first_head.as_ref().and_then(|first| first.parse().ok());
        let base = head.map(|head| {
            memory
                .first_head
                .as_ref()
                .map_or(head, |first| before_own_commits(&repository.git, head, first))
        });
        request.purpose = Purpose::Hook;
        let since = |base: Option<ObjectId>| -> Result<Vec<Finding>> {
            let mut findings = Request { baselines: Vec::from_iter(base), ..request.clone() }
                .introduced()?
                .examination
                .findings;
            findings.retain(|one| {
                one.severity == Severity::Error || one.rule.name == UNFOUNDED_CLAIM.info.name
            });
            Ok(findings)
        };
        let mut findings = since(base)?;
        let recent: BTreeSet<_> = findings.iter().map(key).collect();
        // After a rebase or a switch, only what it was seen to cause is known to be its own.
        if first.is_some() && first != base && !memory.told.is_empty() {
            findings.extend(since(first)?.into_iter().filter(|one| !recent.contains(&key(one))));
        }
        let (owners, objects) =
            (Owners::amend(root, |owners| owners.clone())?, repository.objects()?);
        findings.retain(|finding| {
            let key = key(finding);
            let is_tracked = || {
                finding.board.as_ref().zip(base).is_some_and(|(board, base)| {
                    matches!(objects.entry(base, board.folder.as_str()), Ok(Some(_)))
                })
            };
            let is_own = match (owners.get(&key), &memory.inherited) {
                (_, Some(inherited)) if inherited.contains(&key) => false,
                (Some(owner), _) => {
                    owner.session == self.session
                        && (self.agent.is_empty() || owner.agent == self.agent)
                }
                (None, Some(_)) => self.agent.is_empty() && recent.contains(&key),
                (None, None) => self.agent.is_empty() && is_first && is_tracked(),
            };
            is_own && memory.held.insert(key)
        });
        memory.holds += u32::from(!findings.is_empty());
        // What cannot be remembered would hold it again and again.
        file.write(&memory).map(|()| findings)
    }
}

/// Goes back over the commits that were made here since `first`. What a pull, a merge or a switch brought is not the agent's.
fn before_own_commits(git: &Git, head: ObjectId, first: &str) -> ObjectId {
    if first.parse().is_ok_and(|first: ObjectId| first == head) {
        return head;
    }
    let call = git.call(&[
        "log",
        "--walk-reflogs",
        "--max-count=200",
        "--no-show-signature",
        "--format=%H %gs",
        "HEAD",
        "--",
    ]);
    let log = call.text().unwrap_or_default();
    let mut entries = log.lines().filter_map(|line| line.split_once(' '));
    let base = entries.find(|(id, reason)| {
        *id == first || !(reason.starts_with("commit:") || reason.starts_with("commit (amend):"))
    });
    base.and_then(|(id, _)| id.parse().ok()).unwrap_or(head)
}
