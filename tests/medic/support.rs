//! A repository in a temporary folder, made from one of `fixtures-repos/`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Output};
use std::rc::Rc;
use std::sync::Mutex;

use serde_json::Value;
use tempfile::TempDir;

pub const NOW: &str = "2026-03-02T09:00:00Z";
pub const TASKS: &str = ".gald3r/TASKS.md";
pub const IDENTITY: &str = ".gald3r/.identity";
/// In the healthy fixture: completed, in progress with a live claim, and pending.
pub const TASK_1: &str = ".gald3r/tasks/task001_dusk.md";
pub const TASK_2: &str = ".gald3r/tasks/task002_dawn.md";
pub const TASK_3: &str = ".gald3r/tasks/task003_log.md";

pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone)]
pub struct Repo {
    pub root: PathBuf,
    scratch: Rc<TempDir>,
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// This build, unless a release is being recorded. See `tests/released/README.md`.
fn binary() -> PathBuf {
    match std::env::var_os("GIT_MEDIC_TEST_BINARY") {
        Some(path) => path.into(),
        None => assert_cmd::cargo::cargo_bin!("git-medic").into(),
    }
}

impl Repo {
    /// A repository without commits or files.
    pub fn empty(init_options: &[&str]) -> Self {
        let scratch = Rc::new(TempDir::new().unwrap());
        let repo =
            Self { root: dunce::canonicalize(scratch.path()).unwrap().join("lighthouse"), scratch };
        fs::create_dir(&repo.root).unwrap();
        fs::create_dir(repo.home()).unwrap();
        repo.git_with(&[&["init", "-q", "-b", "main", "--template="], init_options].concat());
        repo
    }

    pub fn healthy() -> Self {
        Self::empty(&[]).with("healthy").committed()
    }

    /// Has a phantom, which stays, and four faults with safe fixes.
    pub fn sick() -> Self {
        Self::empty(&[]).with("sick").committed()
    }

    pub fn backlog() -> Self {
        Self::empty(&[]).with("backlog").committed()
    }

    pub fn speckit() -> Self {
        Self::empty(&[]).with("speckit").committed()
    }

    pub fn gsd() -> Self {
        Self::empty(&[]).with("gsd").committed()
    }

    /// Copies a fixture over the worktree.
    pub fn with(self, fixture: &str) -> Self {
        for (path, bytes) in
            read_tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures-repos").join(fixture))
        {
            if !path.ends_with('/') {
                self.write(&path, bytes);
            }
        }
        // Level 2 would give its phantom a stub, and most tests want a fault that stays.
        if fixture == "sick" {
            self.git("config medic.level 1");
        }
        self
    }

    pub fn committed(self) -> Self {
        self.commit("Add the board");
        self
    }

    /// The whole repository again, in a temporary folder of its own.
    pub fn copy(&self) -> Self {
        self.copy_into(&std::env::temp_dir())
    }

    pub fn copy_into(&self, folder: &Path) -> Self {
        let scratch = Rc::new(TempDir::new_in(folder).unwrap());
        assert!(
            Command::new("cp")
                .arg("-a")
                .arg(self.beside("."))
                .arg(scratch.path())
                .status()
                .unwrap()
                .success()
        );
        Self { root: dunce::canonicalize(scratch.path()).unwrap().join("lighthouse"), scratch }
    }

    /// Another folder, seen with the same home and identity.
    pub fn at(&self, root: PathBuf) -> Self {
        Self { root, scratch: self.scratch.clone() }
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        dunce::canonicalize(self.scratch.path()).unwrap().join(name)
    }

    pub fn home(&self) -> PathBuf {
        self.beside("home")
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let binary = binary();
        let path = std::env::var_os("PATH").unwrap();
        let path =
            [binary.parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&path));
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", std::env::join_paths(path).unwrap());
        // Windows starts no program without the first, and has other names for the usual folders.
        for name in ["SYSTEMROOT", "TEMP"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command.env("USERPROFILE", self.home());
        command.env("HOME", self.home()).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test");
            command.env(format!("GIT_{role}_EMAIL"), "test@example.com");
            command.env(format!("GIT_{role}_DATE"), "2026-02-16T09:00:00Z");
        }
        command
    }

    pub fn medic_command(&self, args: &str) -> Command {
        let mut command = self.command(binary());
        command.args(args.split_whitespace());
        if !args.contains("--now") {
            command.args(["--now", NOW]);
        }
        command
    }

    pub fn medic(&self, args: &str) -> Ran {
        Ran::of(&mut self.medic_command(args))
    }

    /// Runs a command that must not be refused, and returns its JSON.
    #[track_caller]
    pub fn json(&self, args: &str) -> Value {
        let ran = self.medic(&format!("{args} --json"));
        assert!(matches!(ran.status, Some(0 | 1)), "{ran:#?}");
        let output = serde_json::from_str(&ran.stdout).unwrap();
        self.assert_explained(&output);
        output
    }

    /// Whichever test makes the product print a rule's or a patch's name, `explain` must know it.
    fn assert_explained(&self, output: &Value) {
        static KNOWN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        if let Some(name) = output["rule"].as_str()
            && KNOWN.lock().unwrap().insert(name.to_owned())
        {
            let this_build = assert_cmd::cargo::cargo_bin!("git-medic");
            let ran = Ran::of(self.command(this_build).args(["explain", name]));
            assert!(ran.status == Some(0) && ran.stdout.contains(name), "{name}: {ran}");
        }
        match output {
            Value::Object(object) => object.values().for_each(|inner| self.assert_explained(inner)),
            Value::Array(array) => array.iter().for_each(|inner| self.assert_explained(inner)),
            _ => {}
        }
    }

    /// Each finding as `rule id`, or `rule` where it has no id.
    #[track_caller]
    pub fn findings(&self, args: &str) -> Vec<String> {
        let describe = |finding: &Value| {
            format!("{} {}", text(&finding["rule"]), text(&finding["id"])).trim().to_owned()
        };
        items(&self.json(args)["findings"]).iter().map(describe).collect()
    }

    /// The one finding of `rule`.
    #[track_caller]
    pub fn finding(&self, rule: &str) -> Value {
        match items(&self.json(&format!("check --only {rule}"))["findings"]) {
            [only] => only.clone(),
            other => panic!("expected one {rule}, found {other:#?}"),
        }
    }

    /// Asserts that the command is refused, saying `words`, and changes nothing.
    #[track_caller]
    pub fn refuses(&self, args: &str, words: &[&str]) {
        let before = self.state();
        let ran = self.medic(args);
        assert_eq!(ran.status, Some(2), "{ran:#?}");
        assert!(words.iter().all(|word| ran.stderr.contains(word)), "{ran:#?}");
        assert_eq!(ran.stdout, "");
        assert!(self.state() == before, "`{args}` changed something");
    }

    #[track_caller]
    pub fn git(&self, args: &str) -> String {
        self.git_with(&args.split_whitespace().collect::<Vec<_>>())
    }

    #[track_caller]
    pub fn git_with(&self, args: &[&str]) -> String {
        let ran = Ran::of(self.command("git").args(args));
        assert_eq!(ran.status, Some(0), "git {args:?}: {ran:#?}");
        ran.stdout.trim_end().to_owned()
    }

    pub fn commit(&self, message: &str) {
        self.git("add -A");
        self.git_with(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    pub fn commit_on(&self, day: &str) {
        self.git("add -A");
        self.git(&format!("commit -q -m Work --date {day}T12:00:00Z"));
    }

    pub fn head(&self) -> String {
        self.git("rev-parse HEAD")
    }

    pub fn status(&self) -> String {
        self.git("--no-optional-locks status --porcelain")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let content = self.read(path);
        assert!(content.contains(old), "{path} lacks {old:?}");
        self.write(path, content.replacen(old, new, 1));
    }

    pub fn remove(&self, path: &str) {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        self.write(to, self.bytes(from));
        self.remove(from);
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    #[cfg(unix)]
    pub fn chmod(&self, path: &str, mode: u32) {
        let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
        fs::set_permissions(self.path(path), permissions).unwrap();
    }

    #[cfg(unix)]
    pub fn mode(&self, path: &str) -> u32 {
        std::os::unix::fs::MetadataExt::mode(&self.path(path).metadata().unwrap()) & 0o777
    }

    pub fn backdate(&self, path: &str) {
        let file = fs::File::options().write(true).open(self.path(path)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }

    /// Git for Windows runs any file that opens with `#!`.
    pub fn make_executable(&self, path: &str) {
        assert!(self.path(path).is_file());
        #[cfg(unix)]
        self.chmod(path, 0o755);
    }

    pub fn hook(&self, name: &str, script: &str) {
        let path = format!(".git/hooks/{name}");
        self.write(&path, format!("#!/bin/sh\n{script}\n"));
        self.make_executable(&path);
    }

    /// The worktree's files and folders, without `.git` and without our reports.
    pub fn files(&self) -> Files {
        let mut files = read_tree(&self.root);
        files.retain(|path, _| {
            !(path == ".git"
                || path.starts_with(".git/")
                || path.contains("_MEDIC_L")
                || path.ends_with("ACTIVE_BACKLOG.md"))
        });
        files
    }

    /// Everything, `.git` included.
    pub fn everything(&self) -> Files {
        read_tree(&self.root)
    }

    /// What a user would call the state of the repository.
    pub fn state(&self) -> (Files, String, String) {
        (self.files(), self.git("for-each-ref"), self.git("ls-files --stage"))
    }
}

impl Ran {
    /// Its output on one line, wherever that was wrapped.
    pub fn unwrapped(&self) -> String {
        Vec::from_iter(self.stdout.split_whitespace()).join(" ")
    }

    pub fn of(command: &mut Command) -> Self {
        Self::from(command.output().unwrap())
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "status: {:?}\n--- stdout\n{}--- stderr\n{}",
            self.status, self.stdout, self.stderr
        )
    }
}

/// A folder is listed with a trailing slash, and a link with its target.
pub fn read_tree(root: &Path) -> Files {
    let mut files = Files::new();
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name =
                path.strip_prefix(root).unwrap().to_string_lossy().replace(MAIN_SEPARATOR, "/");
            if let Ok(target) = path.read_link() {
                files.insert(name, target.into_os_string().into_encoded_bytes());
            } else if path.is_dir() {
                files.insert(name + "/", Vec::new());
                pending.push(path);
            } else {
                files.insert(name, fs::read(path).unwrap());
            }
        }
    }
    files
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// One key of each object in an array.
pub fn column<'a>(array: &'a Value, key: &str) -> Vec<&'a str> {
    items(array).iter().map(|item| text(&item[key])).collect()
}

/// A task that breaks no rule.
pub fn task(id: &str, title: &str, status: &str) -> String {
    format!(
        "---\nid: {id}\ntitle: {title}\ntype: feature\nstatus: {status}\npriority: low\n\
         created_date: 2026-02-01\n---\n\n## Objective\n\nDo it.\n"
    )
}
