//! What to examine and by which rules, and the two things to do with that: check and plan.

use std::any::Any;

use chrono::{DateTime, Utc};

use super::boards::{Loaded, LoadedBoards};
use super::places::Places;
use super::settings::Settings;
use super::{Examination, load};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::progress;
use crate::formats::{self, FORMATS, FormatSpec};
use crate::git::ObjectId;
use crate::git::Repository;
use crate::git::load::Blobs;
use crate::model::finding::{Finding, RuleInfo, Severity};
use crate::model::renumbering::{Answer, Question};
use crate::model::{AnyBoard, Item};
use crate::rules::Purpose;
use crate::rules::ids::{self, DUPLICATE_ID};
use crate::rules::{AnyRule, Choices, Need};
use crate::series::{self, Series};

#[derive(Debug, Clone)]
pub enum Source {
    Worktree,
    Index,
    Revision(String),
}

#[derive(Clone)]
pub struct Request<'a> {
    pub repository: &'a Repository,
    pub settings: &'a Settings,
    pub source: Source,
    pub level: u8,
    /// The folders and globs of `--board`.
    pub boards: Vec<RepoPath>,
    /// Where the command was started, unless that is the root.
    pub start: Option<RepoPath>,
    /// For an earlier commit: where boards were that have since moved.
    pub former_boards: Vec<RepoPath>,
    pub now: DateTime<Utc>,
    pub only: Vec<&'static RuleInfo>,
    pub skip: Vec<&'static RuleInfo>,
    pub choices: Choices,
    pub blobs: Blobs,
    pub purpose: Purpose,
    /// In a comparison: the commits that the change starts from, the nearest first.
    pub baselines: Vec<ObjectId>,
    pub platform: Option<String>,
    /// In a hook: the files that were just written.
    pub focus: Vec<RepoPath>,
    /// Files beside the board that the snapshot is to hold as well.
    pub also_reads: &'static [&'static str],
}

impl Request<'_> {
    pub fn check(&self) -> Result<Examination> {
        self.settings.require_valid()?;
        load::to_examine(self, |boards| Ok(boards.require_usable()?.examine()))
    }

    pub fn plan(&self) -> Result<(Examination, Series)> {
        self.plan_for(&[])
    }

    /// Examines by every rule. If any are `named`, it plans their fixes alone.
    pub(super) fn plan_for(&self, named: &[String]) -> Result<(Examination, Series)> {
        self.settings.require_valid()?;
        load::to_examine(self, |boards| {
            let mut boards = boards.require_usable()?;
            let mut examination = boards.examine();
            boards.keep_to_picks(&examination);
            self.require_contested(&boards, &examination)?;
            self.require_answerable(&boards)?;
            progress::step("Planning the repair");
            let rules: Vec<_> = self
                .rules()
                .map(|rule| rule.info())
                .filter(|rule| named.is_empty() || named.iter().any(|name| name == rule.name))
                .collect();
            let (roots, beside) = (boards.folders(), boards.editable_folders());
            boards.pin_loaded_files();
            let mut plan = series::plan(boards, &rules, roots)?;
            // Only a folder that is written to has to be clean.
            for folder in beside {
                if !plan.series.roots.contains(&folder) && plan.series.touches(&folder) {
                    plan.series.roots.push(folder);
                }
            }
            plan.series.allow_followed_paths();
            plan.series.rewrite_command = self.rewrite_command(&plan.series);
            plan.revise_offers(&mut examination.findings);
            self.require_new_id_given(&examination, &plan.series)?;
            tracing::info!(patches = plan.series.patches.len(), "planned the series");
            Ok((examination, plan.series))
        })
    }

    /// What stands in the way of renumbering duplicates, if that was asked for.
    pub fn questions(&self) -> Result<Vec<Question>> {
        let rule = formats::rule(DUPLICATE_ID.info.name).map(AnyRule::info);
        let Some(rule) =
            rule.filter(|rule| self.choices.fixes(rule) && self.severity(rule).is_some())
        else {
            return Ok(Vec::new());
        };
        let findings = Self { only: vec![rule], ..self.clone() }.check()?.findings;
        Ok(findings.into_iter().flat_map(|finding| finding.fault.questions).collect())
    }

    /// For the commands that work on one board.
    pub fn with_board<T>(&self, work: impl FnOnce(&dyn AnyBoard) -> Result<T>) -> Result<T> {
        self.settings.require_valid()?;
        load::with_boards(self, |boards| {
            work(&*self.nearest(&boards.require_usable()?.boards).board)
        })
    }

    pub fn on_each_board<T>(&self, work: impl Fn(&dyn AnyBoard) -> T) -> Result<Vec<T>> {
        self.settings.require_valid()?;
        load::with_boards(self, |boards| {
            Ok(boards.require_usable()?.boards.iter().map(|loaded| work(&*loaded.board)).collect())
        })
    }

    pub fn board_folders(&self) -> Result<Vec<RepoPath>> {
        let ids = self.on_each_board(|board| board.id.clone())?;
        Ok(ids.into_iter().filter(|id| !id.is_scattered()).map(|id| id.folder).collect())
    }

    /// The same as `with_board`, for a command that only one format has.
    pub fn with_own_board<B: AnyBoard, T>(&self, work: impl FnOnce(&B) -> Result<T>) -> Result<T> {
        self.settings.require_valid()?;
        load::with_boards(self, |boards| {
            let boards = boards.require_usable()?;
            let first = self.nearest(&boards.boards);
            match (&*first.board as &dyn Any).downcast_ref() {
                Some(board) => work(board),
                None => Err(Error::usage(format!(
                    "there is nothing to work on: a {} board has none of what this command maintains",
                    first.format.title
                ))),
            }
        })
    }

    /// The folders and files that a change has to touch, to be worth examining.
    pub fn scope(&self) -> Result<Vec<RepoPath>> {
        let mut scope = Places::of(self, &self.source)?.watched(self);
        if self.settings.honours_waivers && !scope.is_empty() {
            scope.push(super::accepted::file::path());
        }
        Ok(scope)
    }

    pub(super) fn named_boards(&self) -> &[RepoPath] {
        if self.boards.is_empty() { &self.settings.boards } else { &self.boards }
    }

    /// The board of the innermost project around where the command was started, or else the first.
    pub(super) fn nearest<'b>(&self, boards: &'b [Loaded]) -> &'b Loaded {
        let depth = |loaded: &&Loaded| {
            let folder = &loaded.board.id.folder;
            let project = if loaded.format.is_auxiliary { folder.clone() } else { folder.parent() };
            self.start
                .as_ref()
                .is_some_and(|start| start.is_within(&project))
                .then_some(project.as_str().len())
        };
        boards.iter().rev().max_by_key(depth).unwrap_or(&boards[0])
    }

    /// The rules that run, wherever they apply.
    pub(super) fn rules(&self) -> impl Iterator<Item = &'static dyn AnyRule> {
        let all = formats::rules().iter().copied();
        all.filter(|rule| self.reaches(*rule) && self.severity(rule.info()).is_some())
    }

    /// Whether any format's version of the rule is part of this kind of examination.
    pub(super) fn reaches(&self, rule: &'static dyn AnyRule) -> bool {
        FORMATS.iter().any(|format| self.version(format, rule).is_some())
    }

    /// The format's version of the rule, if that is part of this kind of examination.
    pub(super) fn version(
        &self,
        format: &FormatSpec,
        rule: &'static dyn AnyRule,
    ) -> Option<&'static dyn AnyRule> {
        let (rule, is_named) = (format.version_of(rule)?, rule.info().is_in(&self.only));
        let unwanted = match self.purpose {
            Purpose::Examination if !is_named => Some(Need::Change),
            Purpose::Hook => Some(Need::Clock),
            _ => None,
        };
        ((rule.info().level <= self.level || is_named)
            && unwanted.is_none_or(|need| !rule.needs().contains(&need)))
        .then_some(rule)
    }

    /// `None` for a rule that is left out.
    pub(super) fn severity(&self, rule: &RuleInfo) -> Option<Severity> {
        if rule.is_in(&self.skip) || !(self.only.is_empty() || rule.is_in(&self.only)) {
            return None;
        }
        // Naming a rule on the command line outranks a setting that turns it off.
        let is_named = rule.is_in(&self.only) || self.choices.fixes(rule);
        self.settings.severity(rule).or(is_named.then_some(rule.severity))
    }

    /// For an earlier commit, which matters only to the rules that have found something.
    pub(super) fn narrowed_to(&self, findings: &[Finding]) -> Self {
        let mut only: Vec<_> = findings.iter().map(|finding| finding.rule).collect();
        only.dedup_by_key(|rule| rule.name);
        Self { only, ..self.clone() }
    }

    /// A mistyped `--means` must not pass for an answer.
    fn require_answerable(&self, boards: &LoadedBoards<'_>) -> Result<()> {
        let id = |path: &RepoPath| boards.holder_at(path).map(Item::subject);
        for Answer { place, holder } in &self.choices.answers {
            let is_rival = |other: &Answer| {
                other.place == *place && other.holder != *holder && id(&other.holder) == id(holder)
            };
            if self.choices.answers.iter().any(is_rival) {
                return Err(Error::usage(format!("`--means` gives {place} two holders of one id")));
            }
            let boards = boards.boards.iter().map(|loaded| &*loaded.board as &dyn AnyBoard);
            if let Err(reason) =
                ids::check_answer(boards, place, holder, self.choices.merge.is_some())
            {
                return Err(Error::usage(format!("`--means {place}={holder}` is wrong: {reason}"))
                    .hint(
                        "`git medic check --only duplicate-id` prints the lines and their holders",
                    ));
            }
        }
        Ok(())
    }

    /// A mistyped `--keep` must not leave the choice to history.
    fn require_contested(
        &self,
        boards: &LoadedBoards<'_>,
        examination: &Examination,
    ) -> Result<()> {
        let names = |path: &RepoPath, finding: &Finding| {
            let Some(holder) = boards.holder_at(path) else { return false };
            finding.fault.subject == Some(holder.subject())
                && finding.fault.sources().any(|source| *source == holder.path)
        };
        let duplicates = || {
            examination
                .findings
                .iter()
                .filter(|finding| finding.rule.name == DUPLICATE_ID.info.name)
        };
        let kept = |finding: &Finding| {
            self.choices.keep.iter().filter(|path| names(path, finding)).count()
        };
        if duplicates().map(kept).any(|n| n > 1) {
            return Err(Error::usage("`--keep` names two holders of one id"));
        }
        let stray =
            self.choices.keep.iter().find(|path| !duplicates().any(|finding| names(path, finding)));
        stray.map_or(Ok(()), |path| {
            Err(Error::usage(format!("`--keep` names {path}, which holds no duplicated id")))
        })
    }
}
