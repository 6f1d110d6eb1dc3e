//! Sums an examination up: how each board stands, and how much of it was examined.

use super::LoadedBoards;
use crate::base::words::shell_word;
use crate::engine::{Coverage, Examination, Standing, Verdict};
use crate::formats;
use crate::model::AnyBoard;
use crate::rules::{AnyRule, Need};

impl LoadedBoards<'_> {
    pub(super) fn verdict(&self, examination: &Examination) -> Verdict {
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
        let boards = || self.boards.iter().map(|loaded| &*loaded.board as &dyn AnyBoard);
        let block = boards()
            .find_map(|board| board.block.clone())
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
        let standing = |board: &dyn AnyBoard| {
            let findings = examination.findings.iter();
            Standing::of(findings.filter(|finding| finding.board.as_ref() == Some(&board.id)))
        };
        let here = request.repository.current_folder();
        let named = request
            .boards
            .iter()
            .map(|board| format!(" --board {}", shell_word(&board.seen_from(&here))));
        let levels = examination.findings.iter().map(|finding| finding.rule.level);
        let level = levels.chain([request.level]).max();
        let level = level
            .filter(|level| *level != request.settings.default_level())
            .map(|level| format!(" --level {level}"));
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
}
