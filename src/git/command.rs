//! Runs `git` against one repository, whatever the environment says. It never uses a shell.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;

/// What would point git at another repository than the one that is meant.
const LOCATION_VARIABLES: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
];

#[derive(Debug, Clone, Default)]
pub struct Git {
    directory: Option<PathBuf>,
    /// `None` unsets the variable.
    environment: Vec<(&'static str, Option<OsString>)>,
    settings: Vec<OsString>,
}

impl Git {
    /// Git as the user's shell would run it.
    pub fn ambient() -> Self {
        Self::default()
    }

    /// Git for whichever repository holds `directory`.
    pub fn isolated(directory: &Path) -> Self {
        let environment = LOCATION_VARIABLES.map(|name| (name, None)).into();
        Self { environment, ..Self::default() }.in_directory(directory)
    }

    pub fn in_directory(mut self, directory: &Path) -> Self {
        self.directory = Some(directory.to_owned());
        self
    }

    pub fn with_env(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((name, Some(value.as_ref().to_owned())));
        self
    }

    /// Adds a `-c key=value`.
    pub fn with_setting(mut self, setting: impl AsRef<OsStr>) -> Self {
        self.settings.extend(["-c".into(), setting.as_ref().to_owned()]);
        self
    }

    /// Adds an option before the subcommand.
    pub fn with_option(mut self, option: impl Into<OsString>) -> Self {
        self.settings.push(option.into());
        self
    }

    /// Any program, in the directory and environment that git would get.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// A command line for the shell that git uses, which on Windows is not on the PATH.
    pub fn shell(&self, line: &str) -> Command {
        let mut shell = self.program(gix::path::env::shell());
        shell.args(["-c", line]);
        shell
    }

    pub fn call(&self, args: &[&str]) -> Call {
        let mut command = self.program("git");
        if matches!(
            args.first(),
            Some(&("log" | "rev-list" | "diff-tree" | "format-patch" | "show"))
        ) {
            command.args(["-c", "i18n.logOutputEncoding=UTF-8"]);
        }
        command.args(&self.settings).args(args).stdout(Stdio::piped());
        // Reading must not rewrite the index, nor fetch into a partial clone.
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1");
        // gix reads objects as they are stored, and so does a clone, so git must not see others.
        command.env("GIT_NO_REPLACE_OBJECTS", "1").env("GIT_GRAFT_FILE", "");
        for name in ["LITERAL", "GLOB", "NOGLOB", "ICASE"] {
            command.env_remove(format!("GIT_{name}_PATHSPECS"));
        }
        Call::new(command, &["git", args.first().copied().unwrap_or_default()])
    }

    /// A call of a program that works with git, such as `gh`.
    pub fn call_program(&self, program: &str, args: &[&str]) -> Call {
        let mut command = self.program(program);
        command.args(args).stdout(Stdio::piped());
        Call::new(command, &[&[program], args.get(..2).unwrap_or(args)].concat())
    }
}

/// Keeps Ctrl-C, and a kill of our process group, from reaching the command.
pub(super) fn in_own_group(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

pub struct Call {
    command: Command,
    name: String,
    input: Option<Vec<u8>>,
}

impl Call {
    fn new(command: Command, name: &[&str]) -> Self {
        Self { command, name: name.join(" "), input: None }
    }

    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.command.arg(arg);
        self
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn paths(self, paths: &[RepoPath]) -> Self {
        self.arg("--").args(paths.iter().map(|path| format!(":(top,literal){path}")))
    }

    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = Some(bytes.into());
        self
    }

    /// Input for `-z --stdin`.
    pub fn records(self, records: impl IntoIterator<Item = impl std::fmt::Display>) -> Self {
        self.input(records.into_iter().map(|record| format!("{record}\0")).collect::<String>())
    }

    /// Lets the call outlive a kill of our process group, so that it leaves no `.lock` behind.
    /// It holds `lock`, as its standard output, until it ends.
    pub fn detached(mut self, lock: std::fs::File) -> Self {
        in_own_group(&mut self.command);
        self.command.stdout(lock);
        self
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        self.finish(&[0]).map(|output| output.stdout)
    }

    pub fn run(self) -> Result<()> {
        self.bytes().map(drop)
    }

    pub fn text(self) -> Result<String> {
        self.bytes().map(|bytes| to_text(&bytes))
    }

    /// For the commands that report conflicts with these exit statuses.
    pub fn text_despite(self, statuses: &[i32]) -> Result<String> {
        let output = self.finish(&[&[0], statuses].concat())?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// For the commands that say "no" with exit status 1.
    pub fn answer(self) -> Result<Option<String>> {
        let output = self.finish(&[0, 1])?;
        Ok(output.status.success().then(|| to_text(&output.stdout)))
    }

    fn finish(mut self, accepted: &[i32]) -> Result<Output> {
        tracing::debug!(args = ?self.command.get_args().collect::<Vec<_>>(), "git");
        let stdin = if self.input.is_some() { Stdio::piped() } else { Stdio::null() };
        let spawned = self.command.stdin(stdin).stderr(Stdio::piped()).spawn();
        let failure = format!("cannot run {}", self.command.get_program().display());
        let mut child = spawned.context(&failure)?;
        let feed = child.stdin.take().zip(self.input);
        let output = std::thread::scope(|scope| {
            if let Some((mut stdin, input)) = feed {
                // A child that stops reading explains itself through its exit status.
                scope.spawn(move || stdin.write_all(&input).ok());
            }
            child.wait_with_output()
        });
        let output = output.context(&failure)?;
        if output.status.code().is_some_and(|code| accepted.contains(&code)) {
            return Ok(output);
        }
        let said = to_text(&output.stderr);
        let error = Error::system(format!("{} failed", self.name)).details(said.lines());
        let lacks_object = said.contains("promisor") || said.contains("unable to read tree");
        Err(if lacks_object { error.hint(FILL_CLONE) } else { error })
    }
}

pub const FILL_CLONE: &str =
    "in a partial clone, `git fetch --refetch --no-filter` brings what is missing";

fn to_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned()
}

/// The records of `-z` output.
pub fn split_records(output: &str) -> impl Iterator<Item = &str> {
    output.split('\0').filter(|record| !record.is_empty())
}
