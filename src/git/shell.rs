//! Runs a command line that the user has asked for by flag, with a time limit.

use std::fmt;
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::Git;
use super::command::in_own_group;
use crate::base::error::{Context, Error, Result};
use crate::base::interrupts::allow_interrupts;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Passed,
    Failed,
    TimedOut,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::TimedOut => "timed out",
        })
    }
}

/// In the directory and environment of `git`. Its output goes to stderr, since stdout may be JSON.
pub fn run(git: &Git, line: &str, timeout: Duration) -> Result<Ending> {
    let mut shell = git.shell(line);
    shell.stdin(Stdio::null()).stdout(std::io::stderr());
    // A group of its own can be ended whole, but does not hear Ctrl-C, so we listen for it.
    in_own_group(&mut shell);
    let interrupted = Arc::new(AtomicBool::new(false));
    allow_interrupts(false);
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, interrupted.clone()).ok();
    }
    let ending = shell.spawn().context("cannot run sh").and_then(|mut child| {
        let ending = wait(&mut child, timeout, &interrupted);
        end_group(&mut child);
        ending
    });
    allow_interrupts(true);
    ending
}

fn wait(child: &mut Child, timeout: Duration, interrupted: &AtomicBool) -> Result<Ending> {
    let start = Instant::now();
    loop {
        match child.try_wait().context("cannot wait for sh")? {
            Some(status) => {
                return Ok(if status.success() { Ending::Passed } else { Ending::Failed });
            }
            None if interrupted.load(Ordering::SeqCst) => return Err(Error::system("interrupted")),
            None if start.elapsed() > timeout => return Ok(Ending::TimedOut),
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}

fn end_group(child: &mut Child) {
    #[cfg(unix)]
    rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    )
    .ok();
    #[cfg(windows)]
    std::process::Command::new("taskkill")
        .args(["/T", "/F", "/PID", &child.id().to_string()])
        .output()
        .ok();
    child.kill().and_then(|()| child.wait()).ok();
}
