//! The one error type: why a command could not run, and the way out.
//!
//! Damage in a board is never an error. It is a finding.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

type Source = dyn std::error::Error + Send + Sync;

/// Who has to act for the command to succeed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The arguments do not fit together, or name something that is not there.
    Usage,
    /// The command is understood, but the repository's state makes it unsafe.
    Refused,
    /// A file, a setting or something stored cannot be understood.
    Input,
    /// The file system, git or another program failed.
    System,
    Bug,
}

#[derive(Debug, Clone)]
pub struct Error {
    pub kind: ErrorKind,
    what: String,
    source: Option<Arc<Source>>,
    /// The files concerned or a child process's output, one line each.
    pub details: Vec<String>,
    pub hints: Vec<String>,
}

impl Error {
    fn new(kind: ErrorKind, what: impl Into<String>) -> Self {
        Self { kind, what: what.into(), source: None, details: Vec::new(), hints: Vec::new() }
    }

    pub fn usage(what: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, what)
    }

    pub fn refused(what: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, what)
    }

    pub fn input(what: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, what)
    }

    pub fn system(what: impl Into<String>) -> Self {
        Self::new(ErrorKind::System, what)
    }

    pub fn bug(what: impl Into<String>) -> Self {
        Self::new(ErrorKind::Bug, what)
    }

    pub fn caused_by(mut self, source: impl Into<Box<Source>>) -> Self {
        self.source = Some(source.into().into());
        self
    }

    /// Whether the system would not let a file be written.
    pub fn is_denied(&self) -> bool {
        use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        let cause =
            self.source.as_deref().and_then(|source| source.downcast_ref::<std::io::Error>());
        cause.is_some_and(|cause| matches!(cause.kind(), PermissionDenied | ReadOnlyFilesystem))
    }

    pub fn details(mut self, lines: impl IntoIterator<Item = impl ToString>) -> Self {
        self.details.extend(lines.into_iter().map(|line| line.to_string()));
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Says what the failure meant to the user, and keeps its kind, source and details.
    pub fn retold(mut self, what: impl Into<String>) -> Self {
        self.what = what.into();
        self
    }

    /// Puts what was being done in front of the message.
    pub fn within(self, doing: impl fmt::Display) -> Self {
        let what = format!("{doing}: {}", self.what);
        self.retold(what)
    }

    /// What failed and its cause, on one line.
    pub fn message(&self) -> String {
        match &self.source {
            Some(source) => format!("{}: {source}", self.what),
            None => self.what.clone(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message())?;
        self.details.first().map_or(Ok(()), |detail| write!(f, ": {detail}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}

/// Turns a library's failure into one that names what was being done.
pub trait Context<T>: Sized {
    /// For a failure of the file system or of git.
    fn context(self, what: impl fmt::Display) -> Result<T>;

    /// For text that does not parse.
    fn invalid(self, what: impl fmt::Display) -> Result<T> {
        self.context(what).map_err(|error| Error { kind: ErrorKind::Input, ..error })
    }

    /// `cannot <verb> <path>: <cause>`
    fn cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.context(format_args!("cannot {verb} {}", path.display()))
    }
}

impl<T, E: Into<Box<Source>>> Context<T> for Result<T, E> {
    fn context(self, what: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| Error::system(what.to_string()).caused_by(cause))
    }
}
