//! GSD plans: phase folders that are the evidence, and a roadmap that restates them.

mod board;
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
mod unlisted;
mod verification;

use self::board::Board;
use self::phases::PHASE;
use super::common::folders;
use super::{Claim, Format, FormatBoard};
use crate::base::path::RepoPath;
use crate::model::snapshot::{File, Interest, Snapshot};
use crate::rules::{AnyRule, Need};

const NAME: &str = "gsd";
const FOLDER: &str = ".planning";
const ROADMAP: &str = "ROADMAP.md";
const REQUIREMENTS: &str = "REQUIREMENTS.md";
const STATE: &str = "STATE.md";
const CONFIG: &str = "config.json";
const PHASES: &str = "phases";
const MILESTONES: &str = "milestones";
const WORKSTREAMS: &str = "workstreams";

pub struct Gsd;

/// The `.planning/` to which a workstream belongs, or the folder itself.
fn outermost(folder: &RepoPath) -> RepoPath {
    if folder.parent().file_name() == WORKSTREAMS {
        folder.parent().parent()
    } else {
        folder.clone()
    }
}

impl Format for Gsd {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "GSD"
    }

    fn provides(&self) -> &'static [Need] {
        &[Need::Paths]
    }

    fn rules(&self) -> &'static [&'static dyn AnyRule] {
        rules::RULES
    }

    fn usual_folders(
        &self,
        project: &RepoPath,
        _: &dyn Fn(&RepoPath) -> Option<File>,
    ) -> Vec<RepoPath> {
        vec![project.join(FOLDER)]
    }

    fn markers(&self) -> &'static [&'static str] {
        &[ROADMAP, STATE, "PROJECT.md"]
    }

    /// Any folder may have a roadmap.
    fn marked_by(&self, file: &RepoPath) -> Option<RepoPath> {
        let folder = self.markers().contains(&file.file_name()).then(|| file.parent())?;
        (folder.file_name() == FOLDER).then_some(folder)
    }

    fn has_common_name(&self) -> bool {
        true
    }

    fn inner_boards(&self, folder: &RepoPath, snapshot: &Snapshot) -> Vec<RepoPath> {
        let workstreams = folders::subfolders(snapshot, &folder.join(WORKSTREAMS)).into_iter();
        workstreams
            .map(|(folder, _)| folder)
            .filter(|one| self.claim(one, snapshot).is_some())
            .collect()
    }

    fn roots(&self, folder: &RepoPath) -> Vec<RepoPath> {
        vec![folder.clone(), outermost(folder).join(CONFIG)]
    }

    fn interest(&self, folder: &RepoPath, path: &RepoPath) -> Interest {
        let is_config =
            path.file_name() == CONFIG && outermost(&path.parent()) == outermost(folder);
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

    fn claim(&self, folder: &RepoPath, snapshot: &Snapshot) -> Option<Claim> {
        let has = |name| snapshot.exists(&folder.join(name));
        let signs = [ROADMAP, STATE, PHASES, MILESTONES, WORKSTREAMS]
            .into_iter()
            .filter(|name| has(name))
            .count();
        if outermost(folder).file_name() == FOLDER {
            (signs > 0 || (has("PROJECT.md") && has(CONFIG))).then_some(Claim::Certain)
        } else {
            (has(ROADMAP) && (has(STATE) || has(PHASES)) && !has("TASKS.md"))
                .then_some(Claim::Likely)
        }
    }

    fn read(&self, folder: &RepoPath, snapshot: Snapshot) -> Box<dyn FormatBoard> {
        Box::new(Board::read(folder, snapshot))
    }

    fn file_key(&self, path: &str) -> Option<String> {
        let (folder, file) = path.rsplit_once("phases/")?.1.split_once('/')?;
        Some(format!("{}/{file}", PHASE.subject(&ids::in_folder_name(folder)?.id).key()))
    }

    fn record<'p>(&self, folder: &RepoPath, path: &'p RepoPath) -> Option<(String, &'p str)> {
        let name = folders::name_below(&folder.join(PHASES), path.as_str())?;
        Some((PHASE.subject(&ids::in_folder_name(name)?.id).key(), name))
    }
}
