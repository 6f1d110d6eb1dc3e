//! Finds the repository and answers questions about its layout.

use std::path::{Component, Path, PathBuf};

use super::{Git, ObjectId, Objects, parse_id};
use crate::base::error::{Context, Error, Result};
use crate::base::path::{RepoPath, real};

#[derive(Debug, Clone)]
pub struct Repository {
    pub git: Git,
    /// This worktree's own git directory.
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
    pub index_file: PathBuf,
    pub hooks_dir: PathBuf,
    pub hash: gix::hash::Kind,
    pub is_bare: bool,
    pub is_shallow: bool,
    pub(super) objects_dir: PathBuf,
    root: Option<PathBuf>,
    /// The current directory, from the root.
    prefix: PathBuf,
}

impl Repository {
    pub fn discover() -> Result<Self> {
        Self::open(&Git::ambient())
    }

    /// The repository that holds `directory`, whatever the environment says.
    pub fn at(directory: &Path) -> Result<Self> {
        Self::open(&Git::isolated(directory))
    }

    /// Gemini CLI turns hooks off with an empty `core.hooksPath`, which git cannot make absolute.
    fn open(start: &Git) -> Result<Self> {
        Self::locate(start).or_else(|error| {
            match start.call(&["config", "core.hooksPath"]).answer() {
                Ok(Some(path)) if path.is_empty() => {
                    Self::locate(&start.clone().with_setting("core.hooksPath=/dev/null"))
                }
                _ => Err(error),
            }
        })
    }

    fn locate(start: &Git) -> Result<Self> {
        let ask = |questions: &str| {
            start.call(&["rev-parse", "--path-format=absolute"]).args(questions.split(' ')).text()
        };
        let answers = ask("--is-bare-repository --is-inside-work-tree --is-shallow-repository --show-object-format \
            --git-dir --git-common-dir --git-path objects --git-path index --git-path hooks")
        .map_err(|error| match error.details.is_empty() {
            true => error,
            false => error
                .retold("cannot open a git repository here")
                .hint("run it inside a repository, or try `git medic demo`"),
        })?;
        let [bare, inside, shallow, hash, git_dir, common_dir, objects, index, hooks] =
            answers.lines().collect::<Vec<_>>()[..]
        else {
            return Err(Error::system("cannot understand `git rev-parse`")
                .hint("git 2.39 or later is needed"));
        };
        let mut git = start.clone().with_env("GIT_DIR", git_dir).with_env("GIT_INDEX_FILE", index);
        let (mut root, mut prefix) = (None, PathBuf::new());
        if inside == "true" {
            let place = ask("--show-toplevel --show-prefix")?;
            let (top, below) = place.split_once('\n').unwrap_or((&place, ""));
            git = git.with_env("GIT_WORK_TREE", top).in_directory(Path::new(top));
            (root, prefix) = (Some(top.into()), below.into());
        }
        Ok(Self {
            git,
            git_dir: git_dir.into(),
            common_dir: common_dir.into(),
            index_file: index.into(),
            hooks_dir: hooks.into(),
            hash: hash.parse().invalid("unknown object format")?,
            is_bare: bare == "true",
            is_shallow: shallow == "true",
            objects_dir: objects.into(),
            root,
            prefix,
        })
    }

    pub fn root(&self) -> Result<&Path> {
        self.root.as_deref().ok_or_else(|| {
            Error::usage("there is no worktree here")
                .hint("`git medic check --rev HEAD` examines a commit without one")
        })
    }

    pub fn objects(&self) -> Result<Objects> {
        Objects::open(&self.objects_dir, &alternate_directories(), self.hash)
    }

    /// `main`, or `worktrees/<name>` for a linked worktree.
    pub fn worktree_name(&self) -> String {
        match self.git_dir.file_name().filter(|_| self.git_dir != self.common_dir) {
            Some(name) => format!("worktrees/{}", name.to_string_lossy()),
            None => "main".into(),
        }
    }

    /// Where the main worktree is, if the git directory lies in it.
    pub fn main_root(&self) -> Option<&Path> {
        self.common_dir.parent().filter(|_| self.common_dir.ends_with(".git"))
    }

    /// The name of the main worktree's folder, which a linked worktree's need not resemble.
    pub fn folder_name(&self) -> Option<&str> {
        self.main_root()?.file_name()?.to_str()
    }

    /// Where the command was started.
    pub fn current_folder(&self) -> RepoPath {
        self.resolve(Path::new(".")).unwrap_or_default()
    }

    /// Resolves a path from the command line, as git would: from the current directory.
    pub fn resolve(&self, argument: &Path) -> Result<RepoPath> {
        let outside =
            || Error::usage(format!("{} is not inside the repository", argument.display()));
        // On Windows, `\board` and `D:board` are not absolute, and yet do not start here.
        let from_root = match argument.components().next() {
            Some(Component::RootDir | Component::Prefix(_)) => {
                let inside = real(argument).strip_prefix(real(self.root()?)).map(Path::to_owned);
                inside.map_err(|_| outside())?
            }
            _ => self.prefix.join(argument),
        };
        let mut names = Vec::new();
        for component in from_root.components() {
            match component {
                Component::ParentDir => drop(names.pop().ok_or_else(outside)?),
                Component::Normal(name) => names.push(name.to_str().ok_or_else(outside)?),
                _ => {}
            }
        }
        RepoPath::new(&names.join("/")).map_err(|_| outside())
    }

    pub fn commit(&self, revision: &str) -> Result<Option<ObjectId>> {
        // A commit's whole id needs no process.
        if let Ok(id) = parse_id(revision)
            && self.objects().is_ok_and(|objects| objects.is_commit(id))
        {
            return Ok(Some(id));
        }
        let call = self.git.call(&["rev-parse", "--quiet", "--verify", "--end-of-options"]);
        call.arg(format!("{revision}^{{commit}}")).answer()?.as_deref().map(parse_id).transpose()
    }

    pub fn require_commit(&self, revision: &str) -> Result<ObjectId> {
        self.commit(revision)?.ok_or_else(|| Error::usage(format!("`{revision}` is not a commit")))
    }

    /// `None` on an unborn branch.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        self.commit("HEAD")
    }

    /// The checked-out branch's short name; `None` on a detached HEAD.
    pub fn branch(&self) -> Result<Option<String>> {
        let name = self.git.call(&["symbolic-ref", "--quiet", "HEAD"]).answer()?;
        Ok(name.and_then(|name| name.strip_prefix("refs/heads/").map(str::to_owned)))
    }

    /// The other sides of a merge that is being concluded.
    pub fn merge_heads(&self) -> Result<Vec<ObjectId>> {
        let file = std::fs::read_to_string(self.git_dir.join("MERGE_HEAD")).unwrap_or_default();
        // `git merge` runs its own hook before it writes that file, and names the sides in variables.
        let named: Vec<_> = std::env::vars_os()
            .filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()))
            .collect();
        file.lines().chain(named.iter().map(String::as_str)).map(parse_id).collect()
    }

    /// The unfinished operation that owns the worktree, named as its git command is.
    pub fn operation_in_progress(&self) -> Result<Option<&'static str>> {
        let files = [
            ("rebase-merge", "rebase"),
            ("rebase-apply/applying", "am"),
            ("rebase-apply", "rebase"),
            ("MERGE_HEAD", "merge"),
        ];
        if let Some((_, operation)) =
            files.iter().find(|(file, _)| self.git_dir.join(file).exists())
        {
            return Ok(Some(operation));
        }
        // With reftable these two are refs, not files.
        for (name, operation) in [("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert")] {
            let may_exist = [name, "reftable"].iter().any(|file| self.git_dir.join(file).exists());
            if may_exist && self.commit(name)?.is_some() {
                return Ok(Some(operation));
            }
        }
        Ok(None)
    }
}

/// In a pre-receive hook, the pushed objects are in quarantine and all the others are here.
fn alternate_directories() -> Vec<PathBuf> {
    let list = std::env::var("GIT_ALTERNATE_OBJECT_DIRECTORIES").unwrap_or_default();
    let separator = if cfg!(windows) { ';' } else { ':' };
    let mut directories = Vec::new();
    let mut rest = list.as_str();
    while !rest.is_empty() {
        // Git quotes an entry that holds the separator.
        let (entry, length) = match gix::quote::ansi_c::undo(rest.into()) {
            Ok((entry, length)) if rest.starts_with('"') => (entry.to_string(), length),
            _ => rest
                .split(separator)
                .next()
                .map(|entry| (entry.to_owned(), entry.len()))
                .unwrap_or_default(),
        };
        directories.push(PathBuf::from(entry));
        rest = rest.get(length + 1..).unwrap_or_default();
    }
    directories.retain(|directory| directory.is_dir());
    directories
}
