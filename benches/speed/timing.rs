//! Runs whole processes in turn, so that a busy moment weighs on each alike.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

use crate::Result;

pub struct Job {
    folder: PathBuf,
    words: Vec<String>,
    input: String,
    /// A shell command that runs before each round, and is not timed.
    reset: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    pub mebibytes: f64,
}

pub fn command(folder: &Path, program: &str) -> Command {
    let mut command = Command::new(if program == "git-medic" {
        env!("CARGO_BIN_EXE_git-medic")
    } else {
        program
    });
    command.current_dir(folder).env("HOME", folder.join(".git")).env("GIT_ADVICE", "0");
    command
}

pub fn shell(folder: &Path, script: &str) -> Result<String> {
    let output = command(folder, "sh")
        .args(["-ec", script])
        .env("MEDIC", env!("CARGO_BIN_EXE_git-medic"))
        .output()?;
    if !output.status.success() {
        return Err(
            format!("`{script}` failed: {}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

impl Job {
    pub fn new(folder: &Path, line: &str) -> Self {
        Self {
            folder: folder.into(),
            words: line.split(' ').map(Into::into).collect(),
            input: String::new(),
            reset: None,
        }
    }

    pub fn input(self, input: String) -> Self {
        Self { input, ..self }
    }

    pub fn after(self, reset: &str) -> Self {
        Self { reset: Some(reset.into()), ..self }
    }

    fn run(&self) -> Result<Cost> {
        self.reset.iter().try_for_each(|reset| shell(&self.folder, reset).map(drop))?;
        let mut command = command(&self.folder, &self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::piped()).stdout(Stdio::null());
        let start = Instant::now();
        let mut child = command.spawn()?;
        child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(self.input.as_bytes()))?;
        let usage = child.wait4()?;
        // Status 1 only says that a linter found something.
        if !matches!(usage.status.code(), Some(0 | 1)) {
            return Err(format!("`{}` failed", self.words.join(" ")).into());
        }
        Ok(Cost {
            time: start.elapsed(),
            mebibytes: usage.rusage.maxrss as f64 / f64::from(1 << 20),
        })
    }
}

/// Each job's median round, after one to warm up.
pub fn race<const N: usize>(rounds: usize, jobs: [Job; N]) -> Result<[Cost; N]> {
    let mut costs = [(); N].map(|()| Vec::new());
    for round in 0..=rounds {
        for (job, costs) in jobs.iter().zip(&mut costs) {
            costs.extend(Some(job.run()?).filter(|_| round > 0));
        }
    }
    Ok(costs.map(|mut costs| *costs.select_nth_unstable_by_key(rounds / 2, |cost| cost.time).1))
}
