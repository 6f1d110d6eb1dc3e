//! Stages a series' files, and turns its patches into commits that no ref points at yet.
//!
//! It never touches the worktree, the real index or a branch.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::journal::Stage;
use super::placement::Placement;
use super::store::Id;
use super::{disk, seal, verify};
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::inert;
use crate::git::{CommitBuilder, Hooks, ObjectId, Repository};
use crate::series::{Patch, Series};

/// What the result must pass before it goes anywhere.
#[derive(Clone, Copy, Default)]
pub struct Checks<'a> {
    pub run_hooks: bool,
    /// A shell command, from the user's own command line.
    pub verify: Option<&'a str>,
    /// `medic.commitPrefix`
    pub commit_prefix: &'a str,
}

impl Checks<'_> {
    /// commitlint refuses a line of over 100 characters, even where it is one path.
    fn fitted(&self, line: &str) -> String {
        if self.commit_prefix.is_empty() {
            return line.to_owned();
        }
        textwrap::fill(line, textwrap::Options::new(100).subsequent_indent("      "))
    }

    fn explain(&self, refusal: Error) -> Error {
        if !self.commit_prefix.is_empty() {
            return refusal;
        }
        refusal
            .hint("for conventional commits, run `git config medic.commitPrefix 'chore(board): '`")
    }

    /// Conventional commits want no capital after their prefix.
    fn subject(&self, subject: &str) -> String {
        match subject.split_at_checked(1) {
            Some((first, rest)) if !self.commit_prefix.is_empty() => {
                format!("{}{}{rest}", self.commit_prefix, first.to_lowercase())
            }
            _ => subject.to_owned(),
        }
    }
}

/// The commits of a run, ready to land.
pub struct Chain {
    pub base: Option<ObjectId>,
    pub tip: ObjectId,
    /// For each patch, its commit unless all its files are uncommitted.
    pub commits: Vec<Option<ObjectId>>,
    pub index_entries: Vec<String>,
}

pub struct Draft<'a> {
    pub repository: &'a Repository,
    pub stage: &'a Stage,
    pub series: &'a Series,
    pub placement: &'a Placement,
    pub run: &'a Id,
    pub checks: Checks<'a>,
    /// Whether each commit names its own tree and message, so that a later change to either shows.
    pub is_sealed: bool,
    pub is_undo: bool,
}

impl Draft<'_> {
    /// Leaves every file's final content in the stage. `None` if nothing is to be committed.
    pub fn build(&self, base: Option<ObjectId>) -> Result<Option<Chain>> {
        let chain = self.commit(base)?;
        if let Some(command) = self.checks.verify {
            crate::base::progress::stop();
            verify::run(self, chain.as_ref().map(|chain| chain.tip).or(base), command)?;
        }
        Ok(chain)
    }

    fn commit(&self, base: Option<ObjectId>) -> Result<Option<Chain>> {
        let (repository, incoming) = (self.repository, self.stage.incoming());
        fs::create_dir_all(&incoming).cannot("create", &incoming)?;
        if self.placement.committed.is_empty() {
            return self
                .series
                .patches
                .iter()
                .try_for_each(|patch| self.write(patch, &incoming))
                .map(|()| None);
        }
        let builder = CommitBuilder::new(
            repository,
            base,
            &incoming,
            &self.stage.folder.join("index.commits"),
        )?;
        let mut tree = builder.update(&[], &[])?;
        let mut trees = Vec::new();
        for patch in &self.series.patches {
            self.write(patch, &incoming)?;
            let paths = patch.changes.iter().map(|change| &change.path);
            let next = builder.update(
                &paths.filter(|path| self.placement.committed.contains(*path)).collect::<Vec<_>>(),
                &patch.moves,
            )?;
            trees.push((next != tree).then_some(next));
            tree = next;
        }

        // A hook or a signer may want the terminal.
        crate::base::progress::stop();
        let hooks =
            self.checks.run_hooks.then(|| Hooks::new(repository, &self.stage.folder, self.is_undo));
        if let Some(hooks) = &hooks {
            hooks.pre_commit(&self.stage.worktree(), base, tree)?;
        }
        let mut commits = Vec::new();
        let mut tip = None;
        for (patch, tree) in self.series.patches.iter().zip(trees) {
            let commit = |tree| {
                let message = self.message(patch)?;
                let mut message = match &hooks {
                    Some(hooks) => {
                        hooks.commit_msg(message).map_err(|error| self.checks.explain(error))?
                    }
                    None => message.into_bytes(),
                };
                // A hook may have changed the message, so it is sealed last.
                if self.is_sealed {
                    message =
                        seal::add(&message, tree, patch.authorship.as_ref().map(|_| self.run));
                }
                let author = patch.authorship.as_ref().map(|by| [&*by.name, &*by.email, &*by.date]);
                builder.commit(tree, tip.or(base), &message, author)
            };
            let commit = tree.map(commit).transpose()?;
            tip = commit.or(tip);
            commits.push(commit);
        }
        let paths: Vec<_> = self.placement.committed.iter().collect();
        let index_entries =
            builder.index_info(&paths, &self.series.roots, repository.hash.null())?;
        Ok(tip.map(|tip| Chain { base, tip, commits, index_entries }))
    }

    fn message(&self, patch: &Patch) -> Result<String> {
        let trailers = [format!("Medic-Rule: {}", patch.rule), format!("Medic-Run: {}", self.run)];
        let Some(by) = &patch.authorship else {
            let mut paragraphs =
                vec![self.checks.subject(&patch.subject), textwrap::fill(&patch.reason, 72)];
            for one in &patch.renumbered {
                // A folder may have moved.
                if self.placement.committed.iter().any(|path| path.is_within(&one.new_path)) {
                    let lines = one.lines();
                    let lines = lines.iter().map(|line| self.checks.fitted(&inert(line)));
                    paragraphs.push(Vec::from_iter(lines).join("\n"));
                }
            }
            paragraphs.push(trailers.join("\n"));
            return Ok(paragraphs.join("\n\n") + "\n");
        };
        let call = self.repository.git.call(&[
            "interpret-trailers",
            "--no-divider",
            "--if-exists=replace",
        ]);
        Ok(call
            .args(trailers.iter().map(|trailer| format!("--trailer={trailer}")))
            .input(by.message.clone() + "\n")
            .text()?
            + "\n")
    }

    fn write(&self, patch: &Patch, incoming: &Path) -> Result<()> {
        let root = self.repository.root()?;
        let moved_from: HashMap<_, _> =
            self.series.moves().map(|step| (&step.to, &step.from)).collect();
        // An earlier patch may have moved the file already, so the first of its names is on disk.
        let original = |path| {
            let names = std::iter::successors(Some(path), |path| moved_from.get(path).copied());
            names
                .take(self.series.patches.len() + 1)
                .find_map(|name: &RepoPath| name.on_disk(root).metadata().ok())
        };
        for change in &patch.changes {
            let staged = change.path.on_disk(incoming);
            let Some(bytes) = &change.after else {
                if staged.exists() {
                    fs::remove_file(&staged).cannot("remove", &staged)?;
                }
                continue;
            };
            disk::create_parent(&staged)?;
            fs::write(&staged, bytes).cannot("write", &staged)?;
            if let Some(original) = original(&change.path) {
                // Only root can give a file away; everyone else's files are theirs already.
                #[cfg(unix)]
                {
                    use std::os::unix::fs::MetadataExt;
                    std::os::unix::fs::chown(&staged, Some(original.uid()), Some(original.gid()))
                        .ok();
                }
                fs::set_permissions(&staged, original.permissions()).cannot("write", &staged)?;
            }
            if let Some(mode) = self.series.modes.get(&change.path) {
                mode.set(&staged).cannot("write", &staged)?;
            }
        }
        Ok(())
    }
}
