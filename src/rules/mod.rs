//! The rules. Each holds its check, its fix and its explanation, and [`all`] lists them.
//!
//! A rule never touches the disk, the clock or git: what it needs of them is handed in.

mod diagnosis;
mod ecosystem;
pub mod health;
mod numbering;
mod outcome;
mod surgery;
mod triage;

use chrono::{DateTime, Utc};

pub use self::diagnosis::{UNUSED_HARNESS, graph};
pub use self::ecosystem::score::{self as ecosystem_score, Ecosystem};
pub use self::outcome::Outcome;
pub use self::triage::{Mode, SKELETON};
use crate::board::Board;
use crate::finding::{Fault, Remedy, RuleInfo, Withheld};
use crate::history::{Genealogy, History};
use crate::neighbours::Neighbours;
use crate::path::RepoPath;
use crate::series::Edit;
use crate::snapshot::File;
use crate::syntax::Document;

/// In the order of repair: a fix may uncover work for a later rule, never for an earlier one.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    [triage::RULES, diagnosis::RULES, surgery::RULES, ecosystem::RULES]
        .into_iter()
        .flatten()
        .copied()
}

pub fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.info.name == name)
}

pub struct Rule {
    pub info: RuleInfo,
    check: fn(&Context<'_>, &mut Outcome),
}

/// Which side wins where a finished row stands over an unfinished file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    File,
    Index,
}

/// All that a rule may know beyond the board.
pub struct Surroundings<'a> {
    pub now: DateTime<Utc>,
    pub history: &'a dyn History,
    /// `None` where no fix will be planned, as in a hook.
    pub genealogy: Option<&'a dyn Genealogy>,
    /// The rules whose `review` fixes are wanted.
    pub reviewed: Vec<&'static str>,
    /// The files that are to keep a duplicated id.
    pub keep: &'a [RepoPath],
    pub neighbours: &'a dyn Neighbours,
    /// Whether git ignores a file of the worktree, or is told to overlook its changes.
    pub is_ignored: &'a (dyn Fn(&RepoPath) -> bool + Sync),
    pub level: u8,
    /// The agent platform in use, if the user has named one.
    pub platform: Option<&'a str>,
    pub honours_waivers: bool,
    pub prefer: Option<Side>,
    pub crawl_max_age_days: u32,
    pub peer_max_age_days: u32,
    /// The name of the repository's folder, when the worktree is examined.
    pub folder_name: Option<&'a str>,
    /// `~/.cursor/mcp.json`, likewise.
    pub home_mcp_config: Option<File>,
}

impl Surroundings<'_> {
    /// For a fix that belongs to a higher level than its finding.
    fn require_level(&self, level: u8) -> Result<(), Withheld> {
        if self.level >= level {
            Ok(())
        } else {
            Err(format!("a stub is made only with `--level {level}`"))
        }
    }
}

/// The rules whose verdict depends on the time. A hook leaves them out.
pub const CLOCKED: [&Rule; 7] = [
    &triage::EXPIRED_CLAIM,
    &triage::VERIFICATION_TIMEOUT,
    &triage::STALE_PLATFORM_DOCS,
    &diagnosis::LONG_BLOCKED,
    &diagnosis::UNPLANNED_TASK,
    &ecosystem::STALE_PEER_SNAPSHOT,
    &ecosystem::LONG_BLOCKED_ON_PEER,
];

pub struct Context<'a> {
    pub board: &'a Board,
    pub around: &'a Surroundings<'a>,
}

impl Rule {
    fn unwaived(&self, context: &Context<'_>) -> Outcome {
        let mut outcome = Outcome::default();
        let mut on_records = triage::ON_RECORDS.iter().chain(diagnosis::ON_RECORDS);
        match &context.board.project_files {
            Err(reason) if !on_records.any(|rule| rule.info.name == self.info.name) => {
                outcome.skip(reason)
            }
            _ => (self.check)(context, &mut outcome),
        }
        outcome
    }

    pub fn run(&self, context: &Context<'_>) -> Outcome {
        let mut outcome = self.unwaived(context);
        if context.around.honours_waivers {
            outcome.faults.retain(|fault| !is_waived(context.board, self.info.name, fault));
        }
        for fault in &mut outcome.faults {
            let mut edits = fault.offered_fix().into_iter().flat_map(|fix| &fix.edits);
            let objection = |edit: &Edit| {
                context.board.protection(&edit.path).or_else(|| leak(context.around, fault, edit))
            };
            if let Some(reason) = edits.find_map(objection) {
                fault.remedy = Remedy::Withheld(reason.into());
            }
        }
        outcome
    }
}

/// What an ignored file says must not be copied into one that gets committed.
fn leak(around: &Surroundings<'_>, fault: &Fault, edit: &Edit) -> Option<&'static str> {
    let is_leak = fault.sources().any(|source| *source != edit.path && (around.is_ignored)(source))
        && !(around.is_ignored)(&edit.path);
    is_leak.then_some("git ignores the file that it rests on")
}

/// Whether the fault's file, or the record that it is about, says `medic_ignore: [rule]`.
fn is_waived(board: &Board, rule: &str, fault: &Fault) -> bool {
    let waives = |document: Option<&Document>| {
        document
            .and_then(Document::fields)
            .is_some_and(|fields| fields.texts("medic_ignore").contains(&rule))
    };
    let holding = fault.subject.as_ref().and_then(|subject| {
        let ledger =
            board.ledgers().into_iter().find(|ledger| ledger.kind.name() == subject.kind)?;
        ledger.holding(&ledger.dialect.parse(&subject.id)?)
    });
    waives(fault.location.path.as_ref().and_then(|path| board.snapshot.document(path)))
        || holding.is_some_and(|holding| holding.records().any(|record| waives(record.document())))
}
