//! Lists commits with one `git log`, and compares their trees as far as questions need.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::difference::{Difference, Filter, within};
use super::renames::Renames;
use super::{ObjectId, Objects, Repository, parse_id, split_records};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::model::commits::{Commit, CommitNo, Commits};
use crate::model::file_log::{FileChange, FileLog, Version};

/// Fewer commits than this are not worth a thread.
const MIN_SHARE: usize = 100;

/// Some commits, and what each did. No side of a merge is left out, and a merge has what it wrote itself.
pub struct Past {
    pub commits: Arc<Commits>,
    /// Each commit's tree against those of its parents, in the order of `commits`.
    trees: Mutex<(Objects, Vec<Difference>)>,
}

impl Past {
    /// The commits of `tip` that `bases` lack.
    pub fn between(repository: &Repository, bases: &[ObjectId], tip: ObjectId) -> Result<Self> {
        let bases = bases.iter().map(|base| format!("^{base}"));
        Self::read(repository, &[], &Vec::from_iter(bases.chain([tip.to_string()])))
    }

    /// `options`, such as `--branches`, may select further commits.
    pub(super) fn read(
        repository: &Repository,
        options: &[&str],
        revisions: &[String],
    ) -> Result<Self> {
        // Into a pipe, git would write each commit on its own.
        let git = repository.git.clone().with_env("GIT_FLUSH", "0");
        let call = git.call(&["log", "--date-order", "--no-show-signature", "-z", "--stdin"]);
        let call = call.arg("--format=%H%n%T%n%P%n%at %ct %as %ae%n%B");
        let names = String::from_iter(revisions.iter().map(|name| format!("{name}\n")));
        let output = call.args(options).arg("--").input(names).text()?;

        let objects = repository.objects()?;
        let (mut known, mut commits, mut trees) = (HashMap::new(), Vec::new(), Vec::new());
        for record in Vec::from_iter(split_records(&output)).into_iter().rev() {
            let mut lines = record.splitn(5, '\n');
            let [id, tree, parents, facts, message] =
                std::array::from_fn(|_| lines.next().unwrap_or(""));
            let (mut numbers, mut bases) = (Vec::new(), Vec::new());
            for parent in parents.split_whitespace() {
                match known.get(parent) {
                    Some(&(number, tree)) => {
                        numbers.push(number);
                        bases.push(tree);
                    }
                    None => bases.push(objects.tree_of(parse_id(parent)?)?),
                }
            }
            let mut facts = facts.splitn(4, ' ');
            let [authored, committed, day, author] =
                std::array::from_fn(|_| facts.next().unwrap_or(""));
            let tree = parse_id(tree)?;
            known.insert(id, (CommitNo(commits.len()), tree));
            trees.push(Difference::of_trees(tree, bases));
            commits.push(Commit {
                id: parse_id(id)?,
                parents: numbers,
                author: author.into(),
                authored: authored.parse().unwrap_or_default(),
                committed: committed.parse().unwrap_or_default(),
                day: day.parse().unwrap_or_default(),
                message: message.into(),
            });
        }
        Ok(Self { commits: Commits::new(commits).into(), trees: Mutex::new((objects, trees)) })
    }

    pub(super) fn trees(&self) -> MutexGuard<'_, (Objects, Vec<Difference>)> {
        self.trees.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What `take` makes of each file that one of the chosen commits changed, oldest commit first.
    ///
    /// It has threads of its own, since the thread pool may be waiting for the answer.
    pub(super) fn gather<T: Send>(
        &self,
        is_chosen: impl Fn(CommitNo) -> bool,
        filter: Filter<'_>,
        take: impl Fn(CommitNo, &Difference) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let (objects, trees) = &mut *self.trees();
        let numbered = trees.iter_mut().enumerate().map(|(n, tree)| (CommitNo(n), tree));
        let mut chosen: Vec<_> = numbered.filter(|(commit, _)| is_chosen(*commit)).collect();
        let search = |share: &mut [(CommitNo, &mut Difference)], objects: Objects| {
            let mut found = Vec::new();
            // Git stores an older tree as its difference from a newer one, which is then at hand.
            for (commit, tree) in share.iter_mut().rev() {
                tree.each_file(&objects, filter, |file| {
                    found.extend(take(*commit, file).map(|one| (*commit, one)))
                })?;
            }
            Ok::<_, Error>(found)
        };
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let size = chosen.len().div_ceil(cores).max(MIN_SHARE);
        let mut found = Vec::new();
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for share in chosen.chunks_mut(size) {
                let (search, objects) = (&search, objects.clone());
                threads.push(scope.spawn(move || search(share, objects)));
            }
            for thread in threads {
                found.extend(thread.join().map_err(|_| Error::system("a thread failed"))??);
            }
            Ok::<_, Error>(())
        })?;
        found.sort_by_key(|(commit, _)| *commit);
        Ok(found.into_iter().map(|(_, one)| one).collect())
    }

    /// The files within `roots` that any of the commits added, each with that commit.
    pub fn additions(&self, roots: &[RepoPath]) -> Result<Vec<(CommitNo, RepoPath)>> {
        self.gather(
            |_| true,
            &within(roots),
            |commit, file| file.is_addition().then(|| (commit, file.path.clone())),
        )
    }

    /// The files within `roots` that the chosen commits deleted, each with its commit, oldest first.
    pub(super) fn deletions(
        &self,
        is_chosen: impl Fn(CommitNo) -> bool,
        roots: &[RepoPath],
    ) -> Result<Vec<(CommitNo, RepoPath)>> {
        let is_within = within(roots);
        // A new folder has lost nothing.
        let filter = |one: &Difference| !one.is_addition() && is_within(one);
        self.gather(is_chosen, &filter, |commit, file| {
            file.new.is_none().then(|| (commit, file.path.clone()))
        })
    }

    /// What the commits did within `roots`.
    pub(super) fn file_log(&self, roots: &[RepoPath], renames: &Renames<'_>) -> Result<FileLog> {
        let all =
            self.gather(|_| true, &within(roots), |commit, file| Some(change(commit, file)))?;
        let (mut all, mut changes) = (all.into_iter().peekable(), Vec::new());
        while let Some(commit) = all.peek().map(|change| change.commit) {
            let own = std::iter::from_fn(|| all.next_if(|change| change.commit == commit));
            changes.extend(renames.paired(own.collect()));
        }
        Ok(FileLog::new(changes))
    }
}

pub(super) fn change(commit: CommitNo, file: &Difference) -> FileChange {
    let version = |blob| Version { path: file.path.as_str().into(), blob };
    let mut merged: Vec<ObjectId> = file.old_ids().collect();
    let (old, new) = (merged.pop().map(version), file.new.map(version));
    FileChange { commit, keeps_id: old.is_some() && new.is_some(), old, merged, new }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::git::Git;

    /// Git sorts a folder as if its name ended in a slash, and here a name is a file or a folder by turns.
    const PATHS: [&str; 9] = ["a", "a/b", "a/b/c", "a/d", "a-b", "a.b/c", "a0", "e/f/g", "e/h"];

    /// A stream for `git fast-import`: commits with up to three parents, and any files.
    fn history(random: &mut fastrand::Rng, commits: usize) -> String {
        let mut stream = String::new();
        for n in 1..=commits {
            stream += &format!(
                "commit refs/heads/main\nmark :{n}\ncommitter A <a@example.com> {n} +0000\ndata 0\n"
            );
            for parent in random.choose_multiple(1..n.max(2) - 1, n % 3) {
                stream += &format!("merge :{parent}\n");
            }
            for path in random.choose_multiple(PATHS, 3) {
                stream += &match random.u8(..3) {
                    0 => format!("D {path}\n"),
                    version => format!("M 644 inline {path}\ndata 1\n{version}\n"),
                };
            }
        }
        stream
    }

    #[test]
    fn finds_the_changes_that_git_log_shows() {
        let folder = tempfile::tempdir().unwrap();
        let git = Git::isolated(folder.path()).with_env("HOME", folder.path());
        git.call(&["init", "--bare", "--quiet"]).run().unwrap();
        let stream = history(&mut fastrand::Rng::with_seed(1), 3 * MIN_SHARE);
        git.call(&["fast-import", "--quiet"]).input(stream).run().unwrap();
        let past = Past::read(&Repository::at(folder.path()).unwrap(), &["main"], &[]).unwrap();

        for roots in [&["a/b"][..], &["e", "a.b"], &[]] {
            let roots = Vec::from_iter(roots.iter().map(|root| RepoPath::new(root).unwrap()));
            let found = past.gather(
                |_| true,
                &within(&roots),
                |commit, file| Some(format!("{} {}", past.commits[commit].id, file.path)),
            );
            let log = git.call(&["log", "--full-history", "-c", "--no-renames", "--name-only"]);
            let log = log.args(["--format=:%H", "main"]).paths(&roots).text().unwrap();
            let mut shown = BTreeSet::new();
            for (commit, paths) in log.split(':').filter_map(|one| one.split_once('\n')) {
                shown.extend(paths.split_whitespace().map(|path| format!("{commit} {path}")));
            }
            assert!(shown.len() > 20, "{shown:?}");
            assert_eq!(BTreeSet::from_iter(found.unwrap()), shown);
        }
    }
}
