//! Shows what became of a series, and the next command to type.

use super::App;
use super::args::Action;
use crate::base::path::RepoPath;
use crate::base::words::list;
use crate::engine::{Delivery, Examination, Readiness};
use crate::report::verdict::{next, verdict};
use crate::report::{Page, Role, series as text};
use crate::series::Series;

impl App<'_> {
    pub fn show_delivery(&self, page: &mut Page, delivery: &Delivery, if_empty: &str) {
        if !self.console.is_quiet() {
            text::delivery(page, delivery, if_empty);
        }
    }

    /// The files that were written about the board, and how it stands.
    pub fn show_aftermath(
        &self,
        page: &mut Page,
        examination: Option<&Examination>,
        reports: &[RepoPath],
    ) {
        if self.console.is_quiet() {
            return;
        }
        if !reports.is_empty() {
            page.wrapped(Role::Faint, "", "  ", &format!("Wrote {}", list(reports)));
        }
        if let Some(examination) = examination {
            verdict(page, examination);
        }
    }

    pub fn show_next(&self, page: &mut Page, examination: &Examination) {
        if !self.console.is_quiet() {
            next(page, examination);
        }
    }

    pub fn hint_next(&self, delivery: &Delivery, action: &Action) {
        let advice = |command| self.how_to_apply(&delivery.series, command, action.flags.no_commit);
        if delivery.proposal.is_some() {
            self.console.hint(&advice("git medic apply"));
        } else if action.dry_run && !delivery.series.is_empty() {
            self.console.hint(&format!(
                "nothing was stored; in place of `--dry-run`, {}",
                advice("--apply")
            ));
        }
    }

    /// Names the flag that apply will need on this tree.
    pub fn how_to_apply(&self, series: &Series, command: &str, no_commit: bool) -> String {
        match self.readiness(series) {
            Readiness::WorktreeOnly => {
                format!("`{command}` writes these files, and stages and commits nothing")
            }
            _ if no_commit => {
                format!("`{command} --no-commit` changes the files without committing")
            }
            Readiness::Untracked => format!(
                "`{command}` changes the files; git does not track them, so nothing is committed"
            ),
            Readiness::DirtyInside => format!(
                "`{command} --no-commit` repairs the board, which has uncommitted changes, without committing"
            ),
            Readiness::DirtyOutside => format!(
                "`{command} --allow-dirty` commits this and leaves your other changes as they are"
            ),
            Readiness::Clean => {
                format!("`{command}` commits this, and `git medic undo` takes it back")
            }
        }
    }
}
