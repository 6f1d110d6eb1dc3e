//! A rule: its description, what it needs, and its check. Waivers and protections apply here.

use std::any::Any;

use super::{Environment, Outcome};
use crate::model::edit::{Action, Edit, Withheld};
use crate::model::finding::{BlindSpot, Fault, RuleInfo};
use crate::model::{AnyBoard, ItemId, Kind};
use crate::syntax::Document;

/// `B` is the board as the rule sees it: any board, or one format's own type.
pub struct Rule<B: ?Sized = dyn AnyBoard> {
    pub info: RuleInfo,
    pub needs: &'static [Need],
    pub check: fn(&Context<'_, B>, &mut Outcome),
}

pub struct Context<'a, B: ?Sized = dyn AnyBoard> {
    pub board: &'a B,
    pub env: &'a Environment<'a>,
}

/// What a rule cannot do without. A rule does not apply to a format that lacks one of its needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Its verdict depends on the time, so a hook leaves it out.
    Clock,
    /// These files and folders beside the board, which are loaded only for rules that run.
    Reads(&'static [&'static str]),
    /// The same, and its fixes may write there.
    Edits(&'static [&'static str]),
    /// Each tracked file that names an id. They are searched for once ids are to change.
    TrackedFiles,
    /// It judges a change, so it runs only in a comparison.
    Change,
    /// The first collection holds tasks, which commits name.
    Tasks,
    /// Items are files that name paths.
    Paths,
    /// Items are files with frontmatter.
    Frontmatter,
    /// Items have a status word, from a known list.
    StatusWords,
    /// A status has its folder.
    StatusFolders,
    /// Work can be cancelled or fail.
    Cancellation,
    Dependencies,
    /// An item can name its parent.
    Parents,
    /// Archiving an item abandons it, rather than finishes it.
    DiscardingArchive,
    /// An index lists the items.
    Index,
}

impl Need {
    /// Whether it is a format that meets this need, rather than the engine.
    pub fn is_of_format(self) -> bool {
        !matches!(
            self,
            Self::Clock | Self::Change | Self::Reads(_) | Self::Edits(_) | Self::TrackedFiles
        )
    }
}

/// A rule with its board's type hidden, so that one list can hold neutral rules and a format's own.
pub trait AnyRule: Sync {
    fn info(&self) -> &RuleInfo;

    fn needs(&self) -> &'static [Need];

    fn is_neutral(&self) -> bool;

    /// The bare check, before waivers and protections.
    fn check(&self, board: &dyn AnyBoard, env: &Environment<'_>) -> Outcome;

    fn run(&self, board: &dyn AnyBoard, env: &Environment<'_>) -> Outcome {
        let mut outcome = Outcome::default();
        if env.honours_blocks
            && self.info().level > 1
            && let Some(reason) = board.block.clone()
        {
            outcome.skip(reason);
            outcome.blind_spots.push(BlindSpot::Everywhere);
            return outcome;
        }
        outcome = self.check(board, env);
        if env.honours_waivers {
            outcome.faults.retain(|fault| !is_waived(board, self.info().name, fault));
        }
        for fault in &mut outcome.faults {
            if let Some(reason) =
                fault.edits().iter().find_map(|edit| objection(board, env, fault, edit))
            {
                fault.withhold(reason);
            }
        }
        outcome
    }
}

impl AnyRule for Rule {
    fn info(&self) -> &RuleInfo {
        &self.info
    }

    fn needs(&self) -> &'static [Need] {
        self.needs
    }

    fn is_neutral(&self) -> bool {
        true
    }

    fn check(&self, board: &dyn AnyBoard, env: &Environment<'_>) -> Outcome {
        let mut outcome = Outcome::default();
        (self.check)(&Context { board, env }, &mut outcome);
        outcome
    }
}

impl<B: AnyBoard> AnyRule for Rule<B> {
    fn info(&self) -> &RuleInfo {
        &self.info
    }

    fn needs(&self) -> &'static [Need] {
        self.needs
    }

    fn is_neutral(&self) -> bool {
        false
    }

    fn check(&self, board: &dyn AnyBoard, env: &Environment<'_>) -> Outcome {
        let mut outcome = Outcome::default();
        match (board as &dyn Any).downcast_ref::<B>() {
            Some(board) => (self.check)(&Context { board, env }, &mut outcome),
            None => outcome.skip(format!("{}/ has another format", board.id.folder)),
        }
        outcome
    }
}

/// Why the fault's fix must not make this edit, if there is a reason.
fn objection(
    board: &dyn AnyBoard,
    env: &Environment<'_>,
    fault: &Fault,
    edit: &Edit,
) -> Option<Withheld> {
    let path = &edit.path;
    if let Some(reason) = board.objection(path) {
        return Some(reason.into());
    }
    if let Some(seal) = board.sealed_by(path)
        && fault.edits().iter().all(|other| other.path != *seal)
    {
        return Some(format!("the board's tool would then call {} stale", seal.file_name()));
    }
    // What an ignored file says must not be copied into one that gets committed.
    let is_leak = fault.sources().any(|source| source != path && (env.is_ignored)(source))
        && !matches!(edit.action, Action::FolderTo(_))
        && !(env.is_ignored)(path);
    is_leak.then(|| "git ignores the file that it rests on".into())
}

/// Whether the fault's file, or the item that it is about, says `medic_ignore: [rule]`.
fn is_waived(board: &dyn AnyBoard, rule: &str, fault: &Fault) -> bool {
    let waives = |document: Option<&Document>| {
        document
            .and_then(Document::fields)
            .is_some_and(|fields| fields.texts("medic_ignore").contains(&rule))
    };
    let group = fault
        .subject
        .as_ref()
        .and_then(|subject| board.collection(Kind(subject.kind))?.group(&ItemId::new(&subject.id)));
    waives(fault.location.path.as_ref().and_then(|path| board.snapshot.document(path)))
        || group.is_some_and(|group| group.items().any(|item| waives(item.document())))
}
