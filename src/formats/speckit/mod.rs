//! Spec Kit features: a numbered folder for each, with a spec, a plan and a checklist of tasks.

mod board;
mod entries;
mod features;
mod ids;
mod numbering;
mod rules;
mod tasks;

use include_dir::{Dir, include_dir};

use self::board::Board;
use self::features::{FEATURE, PLAN, SPEC, TASKS};
use super::common::folders;
use super::{Claim, FormatSpec};
use crate::base::path::RepoPath;
use crate::model::snapshot::{Interest, Snapshot};
use crate::rules::Need;

const MARKER: &str = ".specify";
/// Points at the feature that is being worked on.
const POINTER: &str = ".specify/feature.json";
const OPTIONS: &str = ".specify/init-options.json";
/// The files beside the board that send an agent to a feature.
const SIGNPOSTS: &[&str] = &[
    POINTER,
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "README.md",
    ".github/copilot-instructions.md",
];

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/speckit");
static DRIFT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/drifted/speckit");

pub static SPEC_KIT: FormatSpec = FormatSpec {
    provides: &[Need::Tasks],
    rules: &[rules::RULES],
    folders: &["specs"],
    has_common_name: true,
    markers: &[PLAN, TASKS],
    marked: |file| ids::is_feature_name(file.parent().file_name()).then(|| file.parent().parent()),
    claim,
    is_promised: |folder, snapshot| {
        let marker = folder.parent().join(MARKER);
        folder.file_name() == "specs"
            && snapshot.exists(&marker)
            && !snapshot.exists(&marker.join("specs"))
            && folders::subfolders(snapshot, folder).is_empty()
            && snapshot.file(folder).is_none()
    },
    roots: |folder| vec![folder.clone(), folder.parent().join(MARKER)],
    interest,
    item_named: |name| Some(FEATURE.subject(&ids::in_folder_name(name)?.id).key()),
    item_folders: Some(""),
    demo: (&[&SAMPLE, &DRIFT], "--fix duplicate-id"),
    ..FormatSpec::new("speckit", "Spec Kit", |folder, snapshot| {
        Box::new(Board::read(folder, snapshot))
    })
};

fn interest(folder: &RepoPath, path: &RepoPath) -> Interest {
    let project = folder.parent();
    match (path.below(folder), path.below(&project)) {
        (Some(_), _) if path.has_extension("md") => Interest::Content,
        (_, Some(beside)) if SIGNPOSTS.contains(&beside) || beside == OPTIONS => Interest::Content,
        (None, _) if !path.is_within(&project.join(MARKER)) && path != folder => Interest::None,
        _ => Interest::Existence,
    }
}

/// Many projects have a `specs/` of another kind.
fn claim(folder: &RepoPath, snapshot: &Snapshot) -> Option<Claim> {
    let is_installed = snapshot.exists(&folder.parent().join(MARKER));
    let is_feature = |(feature, _): &(RepoPath, _)| {
        let [spec, plan, tasks] =
            [SPEC, PLAN, TASKS].map(|name| snapshot.file(&snapshot.named(feature, name)).is_some());
        if is_installed {
            spec || plan || tasks
        } else {
            ids::is_feature_name(feature.file_name()) && spec && (plan || tasks)
        }
    };
    folders::subfolders(snapshot, folder).iter().any(is_feature).then_some(Claim::Likely)
}
