//! The rules that judge a change: what it lost, what it claims, and what it leaves stale.

mod claims;
mod losses;
mod meanings;
mod restoring;

pub use self::claims::UNFOUNDED_CLAIM;
pub use self::losses::LOST_WORK;
pub use self::meanings::CHANGED_MEANING;
use super::{Context, Outcome};
use crate::model::change::{Step, Version};
use crate::model::entry::{self, Entry};

/// The steps that touch the board. A repair, and a commit that takes another back, are meant as they are.
fn steps<'a>(&Context { board, env }: &Context<'a>, out: &mut Outcome) -> Vec<&'a Step> {
    let all = env.changes.steps().inspect_err(|reason| out.skip(reason)).unwrap_or_default();
    let is_meant = |step: &Step| {
        let says = |text| step.message.contains(text);
        // A squash's body speaks for only one of its commits.
        step.message.starts_with("Revert")
            || (!step.is_squash() && (says("This reverts commit ") || says("\nMedic-Run: ")))
    };
    let touches = |step: &Step| step.files.iter().any(|file| file.path.is_within(&board.id.folder));
    all.iter().filter(|step| touches(step) && !is_meant(step)).collect()
}

/// Those in the files that the step changed.
fn entries_in(&Context { board, env }: &Context<'_>, step: &Step, version: Version) -> Vec<Entry> {
    env.changes
        .changed_part(board, step, version)
        .map(|part| entry::entries(&*part))
        .unwrap_or_default()
}
