//! The branches that HEAD has not merged, and where each left it.

use std::collections::{HashMap, HashSet};

use super::{Git, ObjectId, parse_id};
use crate::base::error::Result;

impl Git {
    /// For each tip that has commits which `head` lacks, the newest commit that they share.
    ///
    /// One walk serves all of them, except those that have merged `head`'s line again.
    pub fn forks(&self, head: ObjectId, tips: &[ObjectId]) -> Result<HashMap<ObjectId, ObjectId>> {
        let revisions = tips.iter().map(|tip| format!("{tip}\n")).chain([format!("^{head}\n")]);
        let listing = self
            .call(&["rev-list", "--parents", "--stdin"])
            .input(String::from_iter(revisions))
            .text()?;
        let mut parents = HashMap::new();
        for line in listing.lines() {
            if let [commit, rest @ ..] =
                &line.split(' ').map(parse_id).collect::<Result<Vec<_>>>()?[..]
            {
                parents.insert(*commit, rest.to_vec());
            }
        }
        let mut forks = HashMap::new();
        for &tip in tips.iter().filter(|tip| parents.contains_key(*tip)) {
            let (mut pending, mut seen, mut shared) = (vec![tip], HashSet::new(), Vec::new());
            while let Some(commit) = pending.pop() {
                match parents.get(&commit) {
                    _ if !seen.insert(commit) => {}
                    Some(earlier) => pending.extend(earlier),
                    None => shared.push(commit),
                }
            }
            if shared.len() > 1 {
                shared = self.merge_bases(&[], &[head, tip])?;
            }
            forks.extend(shared.first().map(|fork| (tip, *fork)));
        }
        Ok(forks)
    }
}
