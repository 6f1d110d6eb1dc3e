//! Warns when a pushed branch uses ids that the main branch has given to other records.
//!
//! It goes by file names alone, so that a push does not wait for two boards to be read.

use std::collections::{BTreeMap, BTreeSet};

use super::Gate;
use crate::base::error::Result;
use crate::base::words::{list, shell_word};
use crate::engine::Source;
use crate::engine::places::Places;
use crate::git::ObjectId;
use crate::model::finding::Subject;
use crate::rules::ids::DUPLICATE_ID;

impl Gate<'_> {
    pub(super) fn collision_notice(&self, ref_name: &str, tip: ObjectId) -> Result<Option<String>> {
        let (repository, settings) = (self.request.repository, self.request.settings);
        if self.request.severity(&DUPLICATE_ID.info).is_none() {
            return Ok(None);
        }
        let places = Places::of(&self.request, &Source::Revision(tip.to_string()))?;
        // The names of the files with each id.
        let names = |commit| -> Result<BTreeMap<_, BTreeSet<_>>> {
            let mut names = BTreeMap::<_, BTreeSet<_>>::new();
            for entry in repository.objects()?.tree_entries(commit, &places.folders())? {
                if let Some((key, name)) = places.record(&entry.path) {
                    names.entry(key).or_default().insert(name.to_owned());
                }
            }
            Ok(names)
        };
        for (main, commit) in repository.main_branches(settings.main_branch.as_deref())? {
            if ref_name.strip_prefix("refs/heads/") == Some(main.trim_start_matches("origin/")) {
                break;
            }
            let Some(&fork) = repository.git.merge_bases(&[], &[tip, commit])?.first() else {
                continue;
            };
            if fork == tip || fork == commit {
                continue;
            }
            let (shared, theirs) = (names(fork)?, names(commit)?);
            let mut ours = names(tip)?;
            ours.retain(|key, own| {
                !shared.contains_key(key)
                    && theirs.get(key).is_some_and(|other| other.is_disjoint(own))
            });
            if !ours.is_empty() {
                return Ok(Some(format!(
                    "{main} has given {} to other records; `git medic --fix duplicate-id --merge {}` renumbers this branch's",
                    list(ours.keys().map(|(_, key)| Subject::shown(key))),
                    shell_word(&main),
                )));
            }
        }
        Ok(None)
    }
}
