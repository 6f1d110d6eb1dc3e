//! `.identity`: `key=value` lines that say whose board this is.

use semver::Version;

use crate::base::path::RepoPath;
use crate::model::snapshot::Snapshot;
use crate::syntax::{Document, Span, Splice, markdown};

pub struct Identity {
    entries: Vec<IdentityLine>,
}

pub struct IdentityLine {
    key: String,
    pub value: String,
    pub line: usize,
    span: Span,
}

impl Identity {
    pub const VERSION_KEY: &str = "gald3r_version";

    pub fn parse(document: &Document) -> Self {
        let entries = markdown::lines(document.source(), 0).filter_map(|line| {
            let (key, value) = line
                .piece()
                .split_once('=')
                .filter(|(key, _)| !key.text.trim().starts_with('#'))?;
            // As in a shell, a comment may follow a value.
            let remark =
                [" # ", " ; ", "\t#"].iter().filter_map(|mark| value.text.find(mark)).min();
            let remark = remark
                .filter(|at| value.text[..*at].matches(['"', '\'']).count().is_multiple_of(2));
            let value = value
                .prefix(&value.text[..remark.unwrap_or(value.text.len())])
                .trim()
                .skip(&['"', '\'']);
            let value = value.prefix(value.text.trim_end_matches(['"', '\'']));
            let key = key.text.trim().to_ascii_lowercase().replace("galdr_", "gald3r_");
            Some(IdentityLine {
                key,
                value: value.text.to_owned(),
                line: line.number,
                span: value.span(),
            })
        });
        Self { entries: entries.collect() }
    }

    /// As in a shell, the last assignment counts.
    pub fn entry(&self, key: &str) -> Option<&IdentityLine> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    /// The value, unless it is empty or still the template's `{PLACEHOLDER}`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let value = self.entry(key)?.value.as_str();
        let is_placeholder = value.starts_with('{')
            && value.ends_with('}')
            && value != "{LOCAL}"
            && uuid::Uuid::try_parse(value).is_err();
        (!value.is_empty() && !is_placeholder).then_some(value)
    }

    pub fn version(&self) -> Option<Version> {
        Version::parse(self.get(Self::VERSION_KEY)?.trim_start_matches('v')).ok()
    }

    pub fn is_marker_only(&self) -> bool {
        self.get("member_gald3r_marker_only").map_or_else(
            || self.get("workspace_role") == Some("controlled_member"),
            |flag| flag.eq_ignore_ascii_case("true"),
        )
    }

    /// Replaces the key's value, or appends the key.
    pub fn set(&self, document: &Document, key: &str, value: &str) -> Splice {
        match self.entry(key) {
            Some(entry) => Splice::replace(entry.span.clone(), value),
            None => Splice::append_line(document, &format!("{key}={value}")),
        }
    }
}

/// The version of the pristine board in `folder`, by its identity and by its files' stamps.
pub fn release_version(snapshot: &Snapshot, folder: &RepoPath) -> Option<Version> {
    let documents = snapshot.below(folder).filter_map(|(_, file)| file.document());
    let stamps = documents
        .filter_map(|document| document.fields()?.text("gald3r_rel_version")?.parse().ok());
    let identity = snapshot.document(&folder.join(".identity"));
    stamps.chain(identity.and_then(|document| Identity::parse(document).version())).max()
}
