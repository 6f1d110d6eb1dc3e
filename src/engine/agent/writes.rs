//! Tells an agent what its last write did to a board: once, and only what HEAD does not have.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;

use super::{Event, Owners, key};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::engine::Request;
use crate::git::load;
use crate::model::finding::{Finding, Severity};
use crate::rules::Purpose;

/// At a conversation's first command, an older change is not taken for that command's.
const RECENT: Duration = Duration::from_secs(10 * 60);

impl Event {
    /// The findings that this agent is to hear now, as `word` puts them. They count as told from here on.
    pub fn news(
        &self,
        mut request: Request<'_>,
        word: impl Fn(&[Finding]) -> String,
    ) -> Result<Option<String>> {
        let (repository, root) = (request.repository, request.repository.root()?);
        request.purpose = Purpose::Hook;
        let written = self.file.as_ref().map(|file| repository.resolve(file)).transpose()?;
        request.focus = Vec::from_iter(written.clone());
        let scope = request.scope()?;
        if written.as_ref().is_some_and(|file| !scope.iter().any(|folder| file.is_within(folder))) {
            return Ok(None);
        }
        let (file, mut memory) = self.recall(root)?;
        let agent = self.agent.clone();
        memory.is_idle = false;
        if written.is_none() {
            let (stamp, is_recent) = stamp(root, scope);
            if memory.stamps.insert(agent.clone(), stamp).map_or(!is_recent, |last| last == stamp) {
                return file.write(&memory).map(|()| None);
            }
        }
        let head = repository.head()?;
        let head_name = head.map(|head| head.to_string()).unwrap_or_default();
        memory.first_head.get_or_insert_with(|| head_name.clone());
        if memory.head != head_name {
            (memory.head, memory.old) = (head_name, BTreeSet::new());
        }

        // Another agent's findings reach a subagent only in a file that it has written or named itself.
        let has_heard = |finding: &Finding, key: &String| {
            let is_own_file = finding.fault.sources().any(|source| {
                Some(source) == written.as_ref() || self.command.contains(source.file_name())
            });
            let is_its_concern = |(hearer, _): &(&String, _)| {
                **hearer == agent || !(is_own_file || (agent.is_empty() && written.is_some()))
            };
            memory.old.contains(key)
                || memory.inherited.as_ref().is_some_and(|keys| keys.contains(key))
                || (memory.counted.contains(key) && !is_own_file)
                || memory.told.iter().filter(is_its_concern).any(|(_, told)| told.contains(key))
        };
        let (mut unheard, mut mended) = (BTreeSet::new(), memory.errors.clone());
        let mut news = request.uncommitted(head, |findings| {
            findings.iter().for_each(|finding| _ = mended.remove(&key(finding)));
            findings.retain(|finding| !has_heard(finding, &key(finding)));
            unheard.extend(findings.iter().map(key));
        })?;
        for keys in memory.told.values_mut().chain([&mut memory.errors]) {
            keys.retain(|key| !mended.contains(key));
        }
        // No commit shows what was old in a board that git does not track.
        if let Some(written) = written.as_ref()
            && memory.told.is_empty()
        {
            let objects = repository.objects()?;
            let is_tracked = |folder: &RepoPath| {
                head.is_some_and(|head| matches!(objects.entry(head, folder.as_str()), Ok(Some(_))))
            };
            news.retain(|one| {
                one.board.as_ref().is_some_and(|board| is_tracked(&board.folder))
                    || one.fault.sources().any(|source| source == written)
            });
        }
        memory.errors.extend(news.iter().filter(|one| one.severity == Severity::Error).map(key));
        // What an unfinished merge or rebase has brought is nobody's here.
        if !news.is_empty() && repository.operation_in_progress()?.is_none() {
            let is_caused = |finding: &Finding| {
                finding.fault.sources().any(|source| {
                    Some(source) == written.as_ref() || self.command.contains(source.as_str())
                })
            };
            Owners::amend(root, |owners| {
                for finding in &news {
                    // A write to another file, or a command, only comes upon what somebody else has caused.
                    if is_caused(finding)
                        || (written.is_none() && !owners.contains_key(&key(finding)))
                    {
                        owners.insert(key(finding), self.owner());
                    }
                }
            })?;
        }
        let brief = word(&news);
        let told = memory.told.entry(agent).or_default();
        for finding in &news {
            let is_shown = finding
                .fault
                .location
                .path
                .as_ref()
                .is_none_or(|path| brief.contains(path.as_str()));
            let key = key(finding);
            unheard.remove(&key);
            if is_shown {
                told.insert(key);
            } else {
                memory.counted.insert(key);
            }
        }
        memory.old.extend(unheard);
        // What cannot be remembered would be said after every write.
        file.write(&memory).map(|()| (!news.is_empty()).then_some(brief))
    }
}

/// A hash of the files' names, sizes and times, and whether any of them has just changed.
pub(super) fn stamp(root: &Path, scope: Vec<RepoPath>) -> (u64, bool) {
    let files = load::paths(root, scope);
    let folders: BTreeSet<_> =
        files.iter().map(RepoPath::parent).filter(|folder| *folder != RepoPath::root()).collect();
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let one = |path: &RepoPath| {
        let facts = path
            .on_disk(root)
            .symlink_metadata()
            .ok()
            .and_then(|file| Some((file.len(), file.modified().ok()?)));
        let age = facts.map(|(_, time)| SystemTime::now().duration_since(time).unwrap_or_default());
        (hasher.hash_one((path.as_str(), facts)), age.is_some_and(|age| age < RECENT))
    };
    files
        .par_iter()
        .chain(&folders)
        .map(one)
        .reduce(|| (0, false), |a, b| (a.0.wrapping_add(b.0), a.1 || b.1))
}
