//! The boards of one snapshot, under one request's choice of rules.

mod checking;
mod coverage;
mod selecting;
mod tracked;
mod vetting;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use self::selecting::Picks;
use self::tracked::Outside;
use super::Request;
use super::accepted::file::AcceptFile;
use super::discovery::Markers;
use super::places::{Place, Places};
use super::succession::BoardKey;
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::{list, shell_word};
use crate::formats::{self, FormatBoard, FormatSpec};
use crate::git::ObjectId;
use crate::git::load::Checkout;
use crate::model::edit::{Edit, Fix, Withheld};
use crate::model::finding::{Fault, RuleInfo};
use crate::model::snapshot::{File, Opaque, Snapshot};
use crate::model::{AnyBoard, BoardId, Item};
use crate::rules::{Environment, Need, ids};
use crate::series::Repairable;

pub struct LoadedBoards<'a> {
    request: &'a Request<'a>,
    env: &'a Environment<'a>,
    snapshot: Snapshot,
    pub boards: Vec<Loaded>,
    /// The named folders and globs in which there is no board.
    pub unmatched: Vec<RepoPath>,
    /// What each rule has found, if it has a fix for any of it. Planning asks again.
    found: Mutex<HashMap<&'static str, Vec<Fault>>>,
    /// Shared with the boards that planning derives from these.
    outside: Arc<Outside>,
    /// The accepted findings, or why they cannot be read.
    pub accept_file: Arc<Result<AcceptFile, Box<Fault>>>,
    picks: Option<Arc<Picks>>,
}

pub struct Loaded {
    pub format: &'static FormatSpec,
    pub board: Box<dyn FormatBoard>,
}

impl Loaded {
    pub fn place(&self) -> Place {
        Place { format: self.format, folder: self.board.id.folder.clone() }
    }

    /// `here` is where the command was started.
    fn require_usable(&self, here: &RepoPath) -> Result<()> {
        let (folder, snapshot) = (&self.board.id.folder, &self.board.snapshot);
        if let Some(file) = snapshot.file(folder) {
            let what = match file {
                File::Opaque(why) if *why != Opaque::NotNeeded => why.to_string(),
                _ => "is not a folder".into(),
            };
            return Err(Error::input(format!("{folder} {what}"))
                .hint("`--board DIR` names the board's real folder"));
        }
        match (self.format.identity)(folder).filter(|path| !snapshot.exists(path)) {
            Some(path) => {
                let mut init = "git medic init".to_owned();
                if folder.parent() != RepoPath::root() {
                    init += &format!(" --board {}", shell_word(&folder.seen_from(here)));
                }
                Err(Error::input(format!("{path} is missing, so the board was never set up"))
                    .hint(format!("`{init}` proposes one and leaves the other files as they are")))
            }
            None => Ok(()),
        }
    }
}

impl<'a> LoadedBoards<'a> {
    pub fn read(
        request: &'a Request<'a>,
        env: &'a Environment<'a>,
        places: Vec<Place>,
        mut snapshot: Snapshot,
    ) -> Self {
        let mut boards = Vec::new();
        for Place { format, folder } in places {
            let board = (format.read)(&folder, snapshot);
            // A reader may have parsed some files again, as its own tool would.
            snapshot = board.snapshot.clone();
            boards.push(Loaded { format, board });
        }
        let (unmatched, found, outside) = Default::default();
        let accept_file = Arc::new(Ok(AcceptFile::default()));
        Self { request, env, snapshot, boards, unmatched, found, outside, accept_file, picks: None }
    }

    pub fn with_places(&self, places: Vec<Place>, snapshot: Snapshot) -> Self {
        let mut boards = Self::read(self.request, self.env, places, snapshot);
        boards.unmatched.clone_from(&self.unmatched);
        boards.outside = self.outside.clone();
        boards.accept_file = self.accept_file.clone();
        boards.picks.clone_from(&self.picks);
        boards
    }

    /// Refuses to go on without a board, or with one that was never set up.
    pub fn require_usable(self) -> Result<Self> {
        let Request { source, .. } = self.request;
        // The project's own board may be in a subfolder, and must not go unchecked behind these.
        let is_minor =
            |one: &Loaded| one.format.is_auxiliary || !self.snapshot.exists(&one.board.id.folder);
        let is_elsewhere = !self.boards.is_empty()
            && self.boards.iter().all(is_minor)
            && self.request.named_boards().is_empty()
            && !Markers::of(self.request, source)?.boards().is_empty();
        if self.boards.is_empty() || !self.unmatched.is_empty() || is_elsewhere {
            let folders = match &self.unmatched[..] {
                [] => Places::of(self.request, source)?.main_folders(),
                named => named.to_vec(),
            };
            let folders = list(folders.iter().map(|folder| format!("{folder}/")));
            let error = Error::usage(format!("there is no board: looked for {folders}"));
            let error = Markers::of(self.request, source)?.offer(error);
            let error = if is_elsewhere {
                error.hint("`--board .` examines only what is at the root")
            } else {
                error
            };
            return Err(error.hint(
                "`git medic init` starts one, and `--board DIR` names one that is elsewhere, or a folder of decision records",
            ));
        }
        let here = self.request.repository.current_folder();
        self.boards.iter().try_for_each(|loaded| loaded.require_usable(&here))?;
        Ok(self)
    }

    /// Leaves out the boards that `require_usable` would refuse, and returns their places.
    pub fn set_aside_unusable(&mut self) -> Vec<Place> {
        let unusable =
            self.boards.extract_if(.., |loaded| loaded.require_usable(&RepoPath::root()).is_err());
        unusable.map(|loaded| loaded.place()).collect()
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn env(&self) -> &Environment<'a> {
        self.env
    }

    pub fn ids(&self) -> Vec<BoardId> {
        self.boards.iter().map(|loaded| loaded.board.id.clone()).collect()
    }

    pub fn holder_at(&self, path: &RepoPath) -> Option<&Item> {
        self.boards.iter().find_map(|loaded| (&*loaded.board as &dyn AnyBoard).holder_at(path))
    }

    pub fn outlines(&self) -> Vec<BoardKey> {
        self.boards.iter().map(|loaded| BoardKey::of(&*loaded.board)).collect()
    }

    /// A scattered board has none.
    pub fn folders(&self) -> Vec<RepoPath> {
        self.ids().into_iter().filter(|id| !id.is_scattered()).map(|id| id.folder).collect()
    }

    /// The worktree's files, for a process that ends soon: the boards are not freed.
    pub fn into_checkout(self, head: ObjectId) -> Checkout {
        let paths = self.snapshot.files().map(|(path, _)| path);
        let overlooked = paths.filter(|path| (self.env.is_ignored)(path)).cloned().collect();
        let (roots, files) = (self.folders(), self.snapshot.clone());
        std::mem::forget(self);
        Checkout { head, roots, files, overlooked }
    }

    /// The folders beside the boards in which some rule's fixes may write.
    pub fn editable_folders(&self) -> Vec<RepoPath> {
        let mut folders = Vec::new();
        for Loaded { format, board } in &self.boards {
            folders.extend(board.members.iter().cloned());
            for rule in self.request.rules().filter_map(|rule| self.request.version(format, rule)) {
                for need in rule.needs() {
                    if let Need::Edits(names) = need {
                        folders
                            .extend(names.iter().map(|name| board.id.folder.parent().join(name)));
                    }
                }
            }
        }
        folders
    }
}

/// Freeing a large board takes a tenth as long as examining it, and nobody has to wait for that.
impl Drop for LoadedBoards<'_> {
    fn drop(&mut self) {
        let garbage = (std::mem::take(&mut self.boards), std::mem::take(&mut self.snapshot));
        rayon::spawn(|| drop(garbage));
    }
}

impl Repairable for LoadedBoards<'_> {
    fn with_snapshot(&self, snapshot: Snapshot) -> Self {
        self.with_places(self.boards.iter().map(Loaded::place).collect(), snapshot)
    }

    fn following(&self, edits: &[&Edit]) -> Result<(Vec<Fix>, Snapshot), Withheld> {
        let snapshot = self.with_namers(edits)?;
        let scene = self.scene(&snapshot);
        let fixes = scene
            .references(edits)
            .iter()
            .filter_map(|one| scene.fix(one))
            .collect::<Result<_, _>>()?;
        Ok((fixes, snapshot))
    }

    fn changed_meanings(&self, after: &Self, fixed: &[&Fault]) -> Vec<(usize, Withheld)> {
        let boards = self.boards.iter().zip(&after.boards);
        boards
            .flat_map(|(old, new)| ids::changed_meanings(&*old.board, &*new.board, fixed))
            .collect()
    }

    fn fixable(&self, rule: &'static RuleInfo) -> Vec<Fault> {
        let is_reviewed = self.request.choices.fixes(rule);
        let definition = formats::rule(rule.name);
        let has_safe_fixes = |loaded: &Loaded| {
            let version = definition.and_then(|rule| self.request.version(loaded.format, rule));
            version.is_some_and(|rule| rule.info().has_safe_fixes())
        };
        if !is_reviewed && !self.boards.iter().any(has_safe_fixes) {
            return Vec::new();
        }
        let known = self.found().get(rule.name).cloned();
        let faults = known.unwrap_or_else(|| {
            let outcomes = definition.map(|rule| self.run(rule)).unwrap_or_default();
            outcomes.into_iter().flat_map(|(.., outcome)| outcome.faults).collect()
        });
        let mut faults = self.wanted(rule, faults);
        faults.retain(|fault| fault.offered_fix().is_some_and(|fix| fix.is_safe() || is_reviewed));
        faults
    }
}
