//! A task's acceptance criteria, against its status.

use rayon::prelude::*;

use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::{Collection, Item, Location, Status};
use crate::rules::{Context, Need, Outcome, Purpose, Rule};
use crate::syntax::Checkbox;

pub fn boxes(item: &Item) -> Vec<Checkbox> {
    let Some(document) = item.document() else { return Vec::new() };
    let lines = document.section(|title| title.to_lowercase().starts_with("acceptance criteria"));
    lines.filter_map(Checkbox::of).map(|(checkbox, _)| checkbox).collect()
}

/// How many of its criteria are ticked, and how many it has.
fn criteria(item: &Item) -> (usize, usize) {
    let boxes = boxes(item);
    (boxes.iter().filter(|checkbox| checkbox.is_ticked == Some(true)).count(), boxes.len())
}

/// Whether it has criteria, and no box anywhere in it is open.
pub fn are_met(item: &Item) -> bool {
    let Some(document) = item.document() else { return false };
    (document.source().contains("[x]") || document.source().contains("[X]"))
        && matches!(criteria(item), (ticked, all) if all > 0 && ticked == all)
        && !document.prose().filter_map(Checkbox::of).any(|(checkbox, _)| checkbox.is_open())
}

/// Whoever reopened it saw the ticks.
pub fn was_finished(&Context { env, .. }: &Context<'_>, tasks: &Collection, item: &Item) -> bool {
    let (Some(history), Ok(words)) = (env.file_history, &tasks.vocabulary) else { return false };
    let Some(done) = words.by_status(Status::Completed) else { return false };
    let revisions = history.log().map(|log| log.files.revisions(item.path.as_str()));
    let mut versions = revisions
        .into_iter()
        .flatten()
        .filter_map(|change| history.read(change.new.as_ref()?.blob).ok()?);
    versions.any(|version| {
        // By the line, since a board's own tool may take YAML that a parser does not.
        let status = version.source().lines().find_map(|line| line.strip_prefix("status:"));
        status.is_some_and(|word| done.spelling_of(word.trim_matches([' ', '"', '\''])).is_some())
    })
}

pub const FINISHED_UNTICKED: Rule = Rule {
    info: RuleInfo {
        name: "finished-unticked",
        check: "L2-D",
        level: 2,
        severity: Severity::Note,
        summary: "A change finishes a task whose criteria are open",
        explanation: "Tick the criteria that are met, or say why the others no longer hold. Many teams \
            never tick them, so it is reported only for the change that finishes the task: under `--since` and \
            `--merge`, and in the agent hook.",
        example: "status: Done\n- [ ] #1 The lamp lights at dusk",
        repair: None,
    },
    needs: &[Need::Frontmatter, Need::StatusWords, Need::Change],
    check: finished_unticked,
};

fn finished_unticked(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    if env.purpose == Purpose::Examination {
        return out.skip("it judges a change, as under `--since`");
    }
    let Some(tasks) = board.collections.first() else { return };
    // A write finishes no task but its own, which may have changed folders.
    let is_written = |item: &Item| {
        env.written.is_empty()
            || env.written.iter().any(|file| file.file_name() == item.path.file_name())
    };
    let finished = tasks
        .items
        .par_iter()
        .filter(|item| item.status() == Some(Status::Completed) && is_written(item));
    out.faults.par_extend(finished.filter_map(|item| {
        // What was finished before is not finished by this change, whatever its criteria were.
        if env.purpose == Purpose::Baseline {
            return Some(Fault::new(Location::file(&item.path), "").about(item.subject()));
        }
        let (ticked, all) =
            if item.source()?.contains("[ ]") { criteria(item) } else { return None };
        let message = || {
            format!(
                "{} is finished, with {} of its {all} criteria open",
                item.subject(),
                all - ticked
            )
        };
        (ticked < all).then(|| Fault::new(item.status_location(), message()).about(item.subject()))
    }));
}
