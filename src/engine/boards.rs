//! The boards of one snapshot, under one request's choice of rules.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rayon::prelude::*;
use regex::Regex;

use super::Source;
use super::discovery::Markers;
use super::places::{Place, Places};
use super::succession::Outline;
use super::{Coverage, Examination, Request, Standing, Verdict};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::{list, shell_word};
use crate::formats::{self, Format, FormatBoard};
use crate::git::ObjectId;
use crate::git::load::{self, Checkout};
use crate::model::Board;
use crate::model::edit::{Safety, Withheld};
use crate::model::finding::{Fault, Finding, NotChecked, RuleInfo, Severity};
use crate::model::snapshot::{File, Opaque, Snapshot};
use crate::model::{BoardId, IdGroup, Item, Location};
use crate::rules::{AnyRule, Environment, Need, Outcome, ids};
use crate::series::Repairable;

pub struct LoadedBoards<'a> {
    request: &'a Request<'a>,
    env: &'a Environment<'a>,
    snapshot: Snapshot,
    pub boards: Vec<Loaded>,
    /// The named folders and globs in which there is no board.
    pub unmatched: Vec<RepoPath>,
    /// What the rules that search the repository have found, since planning asks them again.
    searched: Mutex<HashMap<&'static str, Vec<Fault>>>,
}

pub struct Loaded {
    pub format: &'static dyn Format,
    pub board: Box<dyn FormatBoard>,
}

impl Loaded {
    pub fn place(&self) -> Place {
        Place { format: self.format, folder: self.board.id().folder.clone() }
    }

    /// `here` is where the command was started.
    fn require_usable(&self, here: &RepoPath) -> Result<()> {
        let (folder, snapshot) = (&self.board.id().folder, self.board.snapshot());
        if let Some(file) = snapshot.file(folder) {
            let what = match file {
                File::Opaque(why) if *why != Opaque::NotNeeded => why.to_string(),
                _ => "is not a folder".into(),
            };
            return Err(Error::input(format!("{folder} {what}"))
                .hint("`--board DIR` names the board's real folder"));
        }
        match self.format.identity(folder).filter(|path| !snapshot.exists(path)) {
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
            let board = format.read(&folder, snapshot);
            // A reader may have parsed some files again, as its own tool would.
            snapshot = board.snapshot().clone();
            boards.push(Loaded { format, board });
        }
        Self { request, env, snapshot, boards, unmatched: Vec::new(), searched: Mutex::default() }
    }

    pub fn with_places(&self, places: Vec<Place>, snapshot: Snapshot) -> Self {
        let mut boards = Self::read(self.request, self.env, places, snapshot);
        boards.unmatched.clone_from(&self.unmatched);
        boards
    }

    /// Refuses to go on without a board, or with one that was never set up.
    pub fn require_usable(self) -> Result<Self> {
        if self.boards.is_empty() || !self.unmatched.is_empty() {
            let Request { source, .. } = self.request;
            let folders = match &self.unmatched[..] {
                [] => Places::of(self.request, source)?.folders(),
                named => named.to_vec(),
            };
            let folders = list(folders.iter().map(|folder| format!("{folder}/")));
            let error = Error::usage(format!("there is no board: looked for {folders}"));
            return Err(Markers::of(self.request, source)?.offer(error).hint(
                "`git medic init` starts one, and `--board DIR` names one that is elsewhere",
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

    pub fn env(&self) -> &Environment<'a> {
        self.env
    }

    pub fn ids(&self) -> Vec<BoardId> {
        self.boards.iter().map(|loaded| loaded.board.id().clone()).collect()
    }

    pub fn holder_at(&self, path: &RepoPath) -> Option<&Item> {
        self.boards.iter().find_map(|loaded| (&*loaded.board as &dyn Board).holder_at(path))
    }

    pub fn outlines(&self) -> Vec<Outline> {
        self.boards.iter().map(|loaded| Outline::of(&*loaded.board)).collect()
    }

    pub fn folders(&self) -> Vec<RepoPath> {
        self.ids().into_iter().map(|id| id.folder).collect()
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
            for rule in self.request.rules().filter_map(|rule| self.request.version(*format, rule))
            {
                for need in rule.needs() {
                    if let Need::Edits(names) = need {
                        folders
                            .extend(names.iter().map(|name| board.id().folder.parent().join(name)));
                    }
                }
            }
        }
        folders
    }

    /// Whether a rule may want to change ids, and so needs history and the rest of the repository.
    pub fn may_renumber(&self) -> bool {
        let collections = || self.boards.iter().flat_map(|loaded| loaded.board.collections());
        let has_duplicates =
            || collections().any(|one| one.groups().any(|group| group.is_duplicated()));
        let mut rules =
            self.request.rules().filter(|rule| rule.needs().contains(&Need::TrackedFiles));
        self.env.file_history.is_some()
            && rules.any(|rule| {
                rule.info().is_in(&self.request.fix)
                    || self.env.incoming.is_some()
                    || has_duplicates()
            })
    }

    /// The items' folders that may have to move, with all that is in them.
    pub fn contested_folders(&self) -> Vec<RepoPath> {
        let incoming = self.env.incoming.iter().flat_map(|incoming| &incoming.boards);
        let mut folders = Vec::new();
        for collection in self.boards.iter().flat_map(|loaded| loaded.board.collections()) {
            let theirs: Vec<_> =
                incoming.clone().filter_map(|board| board.collection(collection.kind)).collect();
            for group in collection.groups() {
                for folder in group.items().filter_map(|item| item.folder.as_ref()) {
                    let mut rivals = theirs
                        .iter()
                        .filter_map(|all| all.group(group.id))
                        .flat_map(IdGroup::items);
                    if group.is_duplicated() || rivals.any(|rival| *rival.home() != folder.path) {
                        folders.push(folder.path.clone());
                    }
                }
            }
        }
        folders
    }

    /// The same boards, with the content of those of `files` that were not read.
    pub fn with_unread(self, files: &Snapshot) -> Self {
        let unread = files.files().filter(|(path, _)| is_unread(&self.snapshot, path));
        let unread: Vec<_> =
            unread.map(|(path, file)| (path.clone(), Some(file.clone()))).collect();
        if unread.is_empty() { self } else { self.with_snapshot(self.snapshot.with(unread)) }
    }

    /// The same boards, in a snapshot that also has each tracked file that names one of their ids.
    pub fn with_tracked_files(self) -> Result<Self> {
        let boards = self.boards.iter().map(|loaded| &*loaded.board as &dyn Board);
        let Some(pattern) = ids::pattern(boards) else { return Ok(self) };
        Ok(self.extended(&self.snapshot, &pattern)?.unwrap_or(self))
    }

    /// The boards of `snapshot` with the tracked files that match and that it lacks, if there are any.
    pub fn extended(&self, snapshot: &Snapshot, pattern: &Regex) -> Result<Option<Self>> {
        let Request { repository, source, .. } = self.request;
        let mut entries = match source {
            Source::Revision(name) => {
                repository.objects()?.tree_entries(repository.require_commit(name)?, &[])?
            }
            _ => repository.git.index_entries(&[])?,
        };
        entries
            .retain(|entry| is_unread(snapshot, &entry.path) && !formats::is_report(&entry.path));
        let root = if let Source::Worktree = source { Some(repository.root()?) } else { None };
        let mut found = load::search(repository, root, entries, pattern)?;
        found.retain(|(path, file)| file.document().is_some() || snapshot.file(path).is_none());
        let files = found.iter().map(|(path, file)| (path.clone(), Some(file.clone())));
        Ok((!found.is_empty()).then(|| self.with_snapshot(snapshot.with(files))))
    }

    fn applies(&self, rule: &'static dyn AnyRule) -> bool {
        self.boards.iter().any(|loaded| self.request.version(loaded.format, rule).is_some())
    }

    /// The outcome of each board's version of the rule.
    fn run(&self, rule: &'static dyn AnyRule) -> Vec<(&BoardId, &'static RuleInfo, Outcome)> {
        let start = Instant::now();
        let key = |fault: &Fault| (fault.location.to_string(), fault.identity());
        let mut outcomes = Vec::<(_, _, Outcome)>::new();
        for Loaded { board, format } in &self.boards {
            let Some(rule) = self.request.version(*format, rule) else { continue };
            let mut outcome = rule.run(&**board, self.env);
            // Two boards in one project both see the files beside them.
            let seen: HashSet<_> =
                outcomes.iter().flat_map(|(.., earlier)| &earlier.faults).map(key).collect();
            outcome.faults.retain(|fault| seen.is_empty() || !seen.contains(&key(fault)));
            outcomes.push((board.id(), rule.info(), outcome));
        }
        if rule.needs().contains(&Need::TrackedFiles) {
            let faults = outcomes.iter().flat_map(|(.., outcome)| outcome.faults.iter().cloned());
            self.searched().insert(rule.info().name, faults.collect());
        }
        tracing::debug!(rule = rule.info().name, took = ?start.elapsed(), "checked");
        outcomes
    }

    fn searched(&self) -> MutexGuard<'_, HashMap<&'static str, Vec<Fault>>> {
        self.searched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn examine(&self) -> Examination {
        let summaries =
            || self.boards.iter().map(|loaded| loaded.board.summary(self.env)).collect();
        let (examination, boards) = rayon::join(|| self.findings(), summaries);
        Examination { boards, verdict: Some(self.verdict(&examination)), ..examination }
    }

    fn verdict(&self, examination: &Examination) -> Verdict {
        let request = self.request;
        let versions = |rule: &'static dyn AnyRule| {
            self.boards.iter().filter_map(move |loaded| loaded.format.version_of(rule))
        };
        let all = formats::rules()
            .iter()
            .filter(|rule| !rule.needs().contains(&Need::Change) || self.applies(**rule));
        // Each rule that has a meaning for these boards, with its level for them.
        let applying: Vec<_> = all
            .filter_map(|&rule| Some((rule, versions(rule).map(|own| own.info().level).max()?)))
            .collect();
        let runs = |rule: &'static dyn AnyRule| {
            self.applies(rule) && request.severity(rule.info()).is_some()
        };
        let boards = || self.boards.iter().map(|loaded| &*loaded.board as &dyn Board);
        let block = boards()
            .find_map(Board::block)
            .filter(|_| self.env.honours_blocks && request.level > 1);
        let rules = applying.iter().filter(|(rule, _)| runs(*rule)).count();
        let examined = Coverage {
            level: request.level,
            records: boards().map(|board| board.items().count()).sum(),
            files: boards().map(|board| board.files().count()).sum(),
            rules,
            rules_left_out: applying.iter().filter(|(rule, _)| self.applies(*rule)).count() - rules,
            highest_level: applying.iter().map(|(_, level)| *level).max().unwrap_or(1),
            complete: block.is_none()
                && applying
                    .iter()
                    .all(|&(rule, level)| level > 2 || (level <= request.level && runs(rule))),
        };
        let standing = |board: &dyn Board| {
            let findings = examination.findings.iter();
            Standing::of(findings.filter(|finding| finding.board.as_ref() == Some(board.id())))
        };
        let here = request.repository.current_folder();
        let named = request
            .boards
            .iter()
            .map(|board| format!(" --board {}", shell_word(&board.seen_from(&here))));
        let level = examination
            .findings
            .iter()
            .map(|finding| finding.rule.level)
            .chain([request.level])
            .max();
        let level = level.filter(|level| *level > 1).map(|level| format!(" --level {level}"));
        let options = level.into_iter().chain(named).collect();
        Verdict {
            standings: boards().map(standing).collect(),
            examined,
            is_of_change: false,
            block,
            options,
            is_of_merge: false,
        }
    }

    /// An examination without the boards' summaries.
    pub fn findings(&self) -> Examination {
        let request = self.request;
        let reached = formats::rules().iter().copied().filter(|rule| request.reaches(*rule));
        let (rules, others): (Vec<_>, Vec<_>) = reached.partition(|rule| self.applies(*rule));
        let outcomes = rules
            .par_iter()
            .with_max_len(1)
            .map(|rule| request.severity(rule.info()).map(|_| self.run(*rule)));
        let (outcomes, outlines) = rayon::join(|| outcomes.collect::<Vec<_>>(), || self.outlines());

        let mut all = Examination { level: request.level, outlines, ..Examination::default() };
        for rule in others.into_iter().map(|rule| rule.info()) {
            let has_meaning = |loaded: &Loaded| {
                formats::rule(rule.name).and_then(|rule| loaded.format.version_of(rule)).is_some()
            };
            if (rule.is_in(&request.only) || rule.is_in(&request.fix))
                && !self.boards.iter().any(has_meaning)
            {
                all.inapplicable.push(rule.name);
            }
        }
        for (rule, outcomes) in rules.into_iter().map(|rule| rule.info()).zip(outcomes) {
            let mut reasons = Vec::new();
            match outcomes {
                None => reasons.push("left out by an option or a setting".into()),
                Some(outcomes) => {
                    for (board, rule, outcome) in outcomes {
                        let severity = request.severity(rule).unwrap_or(rule.severity);
                        for fault in outcome.faults {
                            all.add(rule, severity, Some(board), fault);
                        }
                        reasons.extend(outcome.not_checked);
                        all.blind_spots.extend(
                            outcome
                                .blind_spots
                                .into_iter()
                                .map(|spot| (board.clone(), rule.name, spot)),
                        );
                    }
                }
            }
            let mut seen = HashSet::new();
            reasons.retain(|reason| seen.insert(reason.clone()));
            all.not_checked
                .extend(reasons.into_iter().map(|reason| NotChecked { rule: rule.name, reason }));
        }
        let locations = all.findings.iter_mut().flat_map(|finding| finding.fault.locations_mut());
        Location::cover_lines(locations, &self.snapshot);
        let mut lines = HashMap::new();
        for Finding { fault, .. } in
            all.findings.iter_mut().filter(|one| one.severity == Severity::Error)
        {
            fault.excerpt = fault.location.last_line(&self.snapshot, &mut lines);
        }
        tracing::info!(findings = all.findings.len(), "ran the rules");
        all.ranked()
    }
}

fn is_unread(snapshot: &Snapshot, path: &RepoPath) -> bool {
    matches!(snapshot.file(path), None | Some(File::Opaque(Opaque::NotNeeded)))
}

/// Freeing a large board takes a tenth as long as examining it, and nobody has to wait for that.
impl Drop for LoadedBoards<'_> {
    fn drop(&mut self) {
        let garbage = (std::mem::take(&mut self.boards), std::mem::take(&mut self.snapshot));
        rayon::spawn(|| drop(garbage));
    }
}

impl Repairable for LoadedBoards<'_> {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn with_snapshot(&self, snapshot: Snapshot) -> Self {
        self.with_places(self.boards.iter().map(Loaded::place).collect(), snapshot)
    }

    fn objection(&self, path: &RepoPath) -> Option<&'static str> {
        self.boards.iter().find_map(|loaded| {
            let board = &*loaded.board as &dyn Board;
            board
                .objection(path)
                .filter(|_| self.boards.len() == 1 || path.is_within(&board.id().folder))
        })
    }

    fn changed_meanings(&self, after: &Self, fixed: &[&Fault]) -> Vec<(usize, Withheld)> {
        let boards = self.boards.iter().zip(&after.boards);
        boards
            .flat_map(|(old, new)| ids::changed_meanings(&*old.board, &*new.board, fixed))
            .collect()
    }

    fn fixable(&self, rule: &'static RuleInfo) -> Vec<Fault> {
        let is_reviewed = rule.is_in(&self.request.fix);
        let definition = formats::rule(rule.name);
        // Such a rule has no fix but one that needs review, and is slow to ask.
        if !is_reviewed && definition.is_some_and(|rule| rule.needs().contains(&Need::TrackedFiles))
        {
            return Vec::new();
        }
        let known = self.searched().get(rule.name).cloned();
        let mut faults = known.unwrap_or_else(|| {
            let outcomes = definition.map(|rule| self.run(rule)).unwrap_or_default();
            outcomes.into_iter().flat_map(|(.., outcome)| outcome.faults).collect()
        });
        faults.retain(|fault| {
            fault.offered_fix().is_some_and(|fix| fix.safety == Safety::Safe || is_reviewed)
        });
        faults
    }
}
