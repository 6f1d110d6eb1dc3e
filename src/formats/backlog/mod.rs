//! Backlog.md boards, whose task files are the whole board.

mod board;
mod config;
mod dialect;
mod ids;
mod others;
mod rules;
mod statuses;
mod suggestion;
mod tasks;

use include_dir::{Dir, include_dir};

use self::board::Board;
use self::config::{CONFIGS, Config, FOLDERS, KEYS, ROOT_CONFIG, Setting};
use super::common::records;
use super::{Claim, FormatSpec};
use crate::base::path::RepoPath;
use crate::model::snapshot::{Interest, Snapshot};
use crate::rules::Need;

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/backlog");
static DRIFT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/drifted/backlog");

pub static BACKLOG: FormatSpec = FormatSpec {
    provides: &[
        Need::Paths,
        Need::Tasks,
        Need::Frontmatter,
        Need::StatusWords,
        Need::StatusFolders,
        Need::Dependencies,
        Need::Parents,
        Need::DiscardingArchive,
    ],
    rules: &[rules::RULES],
    folders: &FOLDERS,
    config: Some((ROOT_CONFIG, config::named_folder)),
    markers: &[CONFIGS[0], CONFIGS[1], ROOT_CONFIG],
    claim,
    roots: |folder| [vec![folder.clone()], config::root_configs(folder)].concat(),
    interest,
    item_named: |name| Some(tasks::TASK.subject(&ids::in_file_name(name)?.id).key()),
    server_name: Some("backlog"),
    demo: (&[&SAMPLE, &DRIFT], ""),
    ..FormatSpec::new("backlog", "Backlog.md", |folder, snapshot| {
        Box::new(Board::read(folder, snapshot))
    })
};

fn interest(folder: &RepoPath, path: &RepoPath) -> Interest {
    match path.below(folder) {
        Some(inside) if records::is_examined(folder, path) || CONFIGS.contains(&inside) => {
            Interest::Content
        }
        Some(_) => Interest::Existence,
        None if path.file_name() == ROOT_CONFIG => Interest::Content,
        None => Interest::None,
    }
}

/// Any project may have a folder called backlog, so it takes a config.
fn claim(folder: &RepoPath, snapshot: &Snapshot) -> Option<Claim> {
    let path = Config::find(folder, snapshot)?;
    if !path.is_within(folder) {
        return Some(Claim::Declared);
    }
    let has_own_key = |document| KEYS.iter().any(|key| Setting::find(document, key).is_some());
    let is_ours =
        FOLDERS.contains(&folder.file_name()) || snapshot.document(&path).is_none_or(has_own_key);
    is_ours.then_some(Claim::Likely)
}
