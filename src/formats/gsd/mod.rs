//! GSD plans: phase folders that are the evidence, and a roadmap that restates them.

mod board;
mod current;
mod entries;
mod frontmatter;
mod ids;
mod items;
mod mentions;
mod milestones;
mod numbering;
mod pairing;
mod phases;
mod progress;
mod requirements;
mod roadmap;
mod rules;
mod state;
mod state_edits;
mod unlisted;
mod verification;

use include_dir::{Dir, include_dir};

use self::board::Board;
use self::phases::PHASE;
use super::common::folders;
use super::{Claim, FormatSpec};
use crate::base::path::RepoPath;
use crate::model::snapshot::{Interest, Snapshot};
use crate::rules::Need;

const FOLDER: &str = ".planning";
const ROADMAP: &str = "ROADMAP.md";
const REQUIREMENTS: &str = "REQUIREMENTS.md";
const STATE: &str = "STATE.md";
const CONFIG: &str = "config.json";
const PHASES: &str = "phases";
const MILESTONES: &str = "milestones";
const PENDING_TODOS: &str = "todos/pending";
const WORKSTREAMS: &str = "workstreams";

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/gsd");
static DRIFT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/drifted/gsd");

pub static GSD: FormatSpec = FormatSpec {
    provides: &[Need::Paths],
    rules: &[rules::RULES],
    folders: &[FOLDER],
    has_common_name: true,
    markers: &[ROADMAP, STATE, "PROJECT.md"],
    // Any folder may have a roadmap.
    marked: |file| Some(file.parent()).filter(|folder| folder.file_name() == FOLDER),
    claim,
    inner_boards,
    roots: |folder| vec![folder.clone(), outermost(folder).join(CONFIG)],
    interest,
    item_named: |name| Some(PHASE.subject(&ids::in_folder_name(name)?.id).key()),
    item_folders: Some(PHASES),
    demo: (&[&SAMPLE, &DRIFT], ""),
    ..FormatSpec::new("gsd", "GSD", |folder, snapshot| Box::new(Board::read(folder, snapshot)))
};

/// The `.planning/` to which a workstream belongs, or the folder itself.
fn outermost(folder: &RepoPath) -> RepoPath {
    if folder.parent().file_name() == WORKSTREAMS {
        folder.parent().parent()
    } else {
        folder.clone()
    }
}

/// Workstreams, and the projects of `GSD_PROJECT`. Beside a roadmap, a folder with another is more often an old copy.
fn inner_boards(folder: &RepoPath, snapshot: &Snapshot) -> Vec<RepoPath> {
    let below =
        |parent: &RepoPath| folders::subfolders(snapshot, parent).into_iter().map(|(path, _)| path);
    let mut inner = Vec::from_iter(below(&folder.join(WORKSTREAMS)));
    if folder.file_name() == FOLDER && !snapshot.exists(&snapshot.named(folder, ROADMAP)) {
        for project in below(folder)
            .filter(|path| ![MILESTONES, PHASES, WORKSTREAMS].contains(&path.file_name()))
        {
            inner.extend(below(&project.join(WORKSTREAMS)).chain([project]));
        }
    }
    inner
}

fn interest(folder: &RepoPath, path: &RepoPath) -> Interest {
    let owner = outermost(&path.parent());
    let is_config =
        path.file_name() == CONFIG && [owner.parent(), owner].contains(&outermost(folder));
    // Of a shipped milestone's phases, the names are enough.
    let is_archived = || {
        path.below(folder)
            .is_some_and(|rest| rest.contains("milestones/") && rest.contains("-phases/"))
    };
    match path.is_within(folder) {
        _ if is_config => Interest::Content,
        true if path.has_extension("md") && !is_archived() => Interest::Content,
        true => Interest::Existence,
        false => Interest::None,
    }
}

fn claim(folder: &RepoPath, snapshot: &Snapshot) -> Option<Claim> {
    let has = |name| snapshot.exists(&snapshot.named(folder, name));
    let signs = [ROADMAP, STATE, PHASES, MILESTONES, WORKSTREAMS]
        .into_iter()
        .filter(|name| has(name))
        .count();
    if outermost(folder).file_name() == FOLDER {
        (signs > 0 || (has("PROJECT.md") && has(CONFIG))).then_some(Claim::Certain)
    } else {
        (has(ROADMAP) && (has(STATE) || has(PHASES)) && !snapshot.exists(&folder.join("TASKS.md")))
            .then_some(Claim::Likely)
    }
}
