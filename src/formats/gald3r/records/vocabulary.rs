//! The status words, markers and folders of gald3r, and those that a workflow profile adds.
//!
//! It never drops a built-in word: old boards keep theirs under a new profile.

use std::sync::Arc;

use serde::Deserialize;

use super::Kind;
use crate::formats::gald3r::Layout;
use crate::model::snapshot::Snapshot;
use crate::model::{Status, Term, Vocabulary};
use crate::syntax::yaml;

/// A status with its words, markers and folders, each separated by spaces.
type TermRow = (Status, &'static str, &'static str, &'static str);

const WORKING: [TermRow; 8] = [
    (Status::Waiting, "waiting", "⌛ ⏳", "open"),
    (Status::Speccing, "speccing", "📝", "open in-progress"),
    (Status::InProgress, "in-progress coding", "🔄", "in-progress"),
    (
        Status::AwaitingVerification,
        "awaiting-verification code_ready",
        "🔍",
        "awaiting-verification awaiting verification",
    ),
    (
        Status::Verifying,
        "verification-in-progress qa_testing",
        "🕵️ 🕵️‍♂️ 🕵️‍♀️",
        "awaiting-verification in-progress awaiting verification",
    ),
    (Status::Paused, "paused", "⏸️", "paused"),
    (Status::Waiting, "resource-gated resource_gated", "⏳", "open failed"),
    (Status::Waiting, "requires-user-attention", "🚨", "open"),
];

const TASKS: [TermRow; 5] = [
    (Status::Pending, "pending ready created specced", "📋", "open"),
    (
        Status::Completed,
        "completed verified closed done qa_complete release_ready released",
        "✅ x X ✔️ ✓",
        "completed done closed",
    ),
    (Status::Failed, "failed", "❌", "failed"),
    (Status::Cancelled, "cancelled canceled", "🚫 ❌", "cancelled"),
    (Status::Completed, "harvested", "🌾", ""),
];

const BUGS: [TermRow; 5] = [
    (Status::Pending, "open pending", "📋 🔴 🟠 🟡 ⚪", "open"),
    (
        Status::Completed,
        "resolved fixed completed verified closed done",
        "✅ x X ✔️ ✓",
        "done closed completed",
    ),
    // The status list counts this as finished, and the legend shows it as 📋.
    (Status::Completed, "documented", "✅ 📋", ""),
    (
        Status::Cancelled,
        "cancelled canceled wont_fix wont-fix wontfix won't-fix archived",
        "❌ 🚫",
        "cancelled closed",
    ),
    (Status::Failed, "failed", "❌", ""),
];

/// Each marks an open bug, and says how bad it is.
pub const SEVERITY_MARKERS: [(&str, &str); 4] =
    [("critical", "🔴"), ("high", "🟠"), ("medium", "🟡"), ("low", "⚪")];

const FEATURES: [TermRow; 4] = [
    (Status::Pending, "staging", "", ""),
    (Status::Speccing, "specced", "", ""),
    (Status::InProgress, "committed", "", ""),
    (Status::Completed, "shipped", "✅ x X", ""),
];

#[derive(Deserialize)]
struct Profile {
    #[serde(default)]
    task_statuses: Vec<ProfileStatus>,
}

#[derive(Deserialize)]
struct ProfileStatus {
    id: String,
    symbol: Option<String>,
}

pub fn read(kind: Kind, layout: &Layout, snapshot: &Snapshot) -> Vocabulary {
    let split = |list: &str| list.split_whitespace().map(str::to_owned).collect();
    let term = |&(status, words, markers, folders): &TermRow| Term {
        status,
        words: split(words),
        markers: split(markers),
        folders: split(folders),
    };
    // A bug stays in open/ while it is worked on.
    let bug_term =
        |entry: &TermRow| Term { folders: split(&format!("open {}", entry.3)), ..term(entry) };
    let mut terms: Vec<_> = match kind {
        Kind::Task => TASKS.iter().chain(&WORKING).map(term).collect(),
        Kind::Bug => {
            let working = WORKING
                .iter()
                .map(|entry| if entry.0 == Status::Paused { term(entry) } else { bug_term(entry) });
            BUGS.iter().map(term).chain(working).collect()
        }
        Kind::Feature => FEATURES.iter().map(term).collect(),
    };
    let mut added_words = Vec::new();
    for ProfileStatus { id, symbol } in
        profile_statuses(layout, snapshot).filter(|_| kind == Kind::Task)
    {
        let symbol = symbol.as_deref().map(|symbol| symbol.trim_matches(['[', ']', ' ']));
        let symbol = symbol
            .filter(|symbol| !symbol.is_empty() && !symbol.contains(['|', ']', '\n', '\r']))
            .map(str::to_owned);
        match terms.iter_mut().find(|term| term.spelling_of(&id).is_some()) {
            Some(term) => term.markers.extend(symbol),
            None => terms.push(Term {
                status: Status::Custom,
                words: vec![id.clone()],
                markers: symbol.into_iter().collect(),
                folders: Vec::new(),
            }),
        }
        added_words.push(id);
    }
    Vocabulary { terms: terms.into_iter().map(Arc::new).collect(), added_words }
}

fn profile_statuses(layout: &Layout, snapshot: &Snapshot) -> impl Iterator<Item = ProfileStatus> {
    profiles(layout, snapshot)
        .filter_map(|(_, profile)| profile.ok())
        .flat_map(|profile| profile.task_statuses)
}

fn profiles<'a>(
    layout: &Layout,
    snapshot: &'a Snapshot,
) -> impl Iterator<Item = (&'a crate::base::path::RepoPath, Result<Profile, yaml::YamlError>)> + use<'a>
{
    let files = snapshot.below(&layout.folder.join("config/workflow_profiles"));
    let files = files.filter(|(path, _)| path.has_extension("yaml") || path.has_extension("yml"));
    files.filter_map(|(path, file)| Some((path, yaml::read(file.document()?.source()))))
}

/// The profiles that do not parse, whose statuses are therefore unknown.
pub fn broken_profiles(
    layout: &Layout,
    snapshot: &Snapshot,
) -> Vec<(crate::base::path::RepoPath, yaml::YamlError)> {
    profiles(layout, snapshot)
        .filter_map(|(path, profile)| Some((path.clone(), profile.err()?)))
        .collect()
}
