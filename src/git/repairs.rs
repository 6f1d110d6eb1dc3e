//! Finds git medic's own commits in history, by their trailers.

use chrono::{DateTime, Utc};

use super::{ObjectId, Repository, parse_id, split_records};
use crate::base::error::Result;
use crate::base::path::RepoPath;

const MAX_COMMITS: usize = 100;

pub struct RepairCommit {
    pub id: ObjectId,
    pub parent: ObjectId,
    pub time: DateTime<Utc>,
    pub message: String,
}

impl RepairCommit {
    /// A squash has them in its body, once for each commit that it stands for.
    pub fn values(&self, key: &str) -> Vec<&str> {
        self.message
            .lines()
            .filter_map(|line| line.trim().strip_prefix(key)?.strip_prefix(": "))
            .collect()
    }

    /// Whether it is a squash that lists other work too.
    pub fn has_other_work(&self) -> bool {
        let listed = self
            .message
            .lines()
            .filter(|line| line.starts_with("* ") || line.starts_with("Author: "));
        listed.count() > self.values("Medic-Run").len()
    }
}

impl Repository {
    /// The latest that lead to `tip` and change something below `paths`, newest first.
    pub fn repair_commits(&self, tip: ObjectId, paths: &[RepoPath]) -> Result<Vec<RepairCommit>> {
        let call = self.git.call(&[
            "log",
            "-z",
            "--no-merges",
            "--no-show-signature",
            "--encoding=UTF-8",
            "--basic-regexp",
        ]);
        let call = call.args([
            "--grep=^ *Medic-Run: ",
            "--format=%H %P %ct%n%B",
            &format!("-n{MAX_COMMITS}"),
        ]);
        // With the paths git would compare the trees of every commit.
        let (output, objects) = (call.arg(tip.to_string()).arg("--").text()?, self.objects()?);
        let mut commits = Vec::new();
        for (header, message) in split_records(&output).filter_map(|record| record.split_once('\n'))
        {
            let [id, parent, time] = header.split_whitespace().collect::<Vec<_>>()[..] else {
                continue;
            };
            let time = time
                .parse()
                .ok()
                .and_then(|time| DateTime::from_timestamp(time, 0))
                .unwrap_or_default();
            let (id, parent) = (parse_id(id)?, parse_id(parent)?);
            let differs = |path: &RepoPath| {
                objects.entry(id, path.as_str()).ok() != objects.entry(parent, path.as_str()).ok()
            };
            if paths.is_empty() || paths.iter().any(differs) {
                commits.push(RepairCommit { id, parent, time, message: message.into() });
            }
        }
        Ok(commits)
    }
}
