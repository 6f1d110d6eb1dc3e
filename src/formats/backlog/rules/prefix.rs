//! References under an id prefix that the board has left behind.

use super::{Context, Rule};
use crate::base::words::quote;
use crate::formats::backlog::config::DEFAULT_PREFIX;
use crate::formats::backlog::tasks::{PARENT_KEY, TASK, Tasks};
use crate::formats::common::records;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::ids::prefix;
use crate::model::numbering::Numbering;
use crate::model::proof::Proof;
use crate::model::{Item, ItemId, Location};
use crate::references::mentions::{self, Grammar};
use crate::rules::Outcome;
use crate::syntax::{Document, Splice};

pub const STALE_PREFIX: Rule = Rule {
    info: RuleInfo {
        name: "stale-prefix",
        check: "L1-E",
        level: 1,
        severity: Severity::Warning,
        summary: "A reference uses an id prefix that the board has left behind",
        explanation: "After task_prefix changes, the old references no longer reach their tasks. The fix \
            changes the prefix and nothing else.\n\n\
            It needs review unless the old prefix is the default, or history shows a file that \
            had it. On a finished task it is a note.",
        example: "dependencies: [task-100]\n(and the task is now BACK-100)",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Move references to the board's id prefix",
        }),
    },
    needs: &[],
    check: stale_prefix,
};

fn stale_prefix(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let tasks = &board.tasks;
    if out.need(&board.config.prefix).is_none() {
        return;
    }
    for (task, document, fields) in out.with_fields(&tasks.collection.items) {
        for key in ["dependencies", "subtasks", PARENT_KEY] {
            for text in fields.texts(key) {
                let Some(old) = tasks.parse(text) else { continue };
                let Some(new) = tasks.under_own_prefix(&old) else { continue };
                let was_ours = prefix(&old).strip_suffix('-') == Some(DEFAULT_PREFIX)
                    || env.history.last_file(&TASK.subject(&old).key()).is_some();
                let message = format!(
                    "{} has {} under `{key}`, which is now {}",
                    task.subject(),
                    quote(text),
                    TASK.subject(&new)
                );
                let written =
                    records::references(document, key, |text| Some((TASK, tasks.parse(text)?)));
                let location = match written.iter().find(|reference| reference.id == old) {
                    Some(reference) => task.location(&reference.span),
                    None => Location::field(&task.path, document, key),
                };
                let fault = Fault::new(location, message)
                    .about(task.subject())
                    .aspect(format!("{key} {old}"))
                    .at_most(task.max_severity());
                let proof = if was_ours { Proof::SameValue } else { Proof::Heuristic };
                let edits = if was_ours
                    || key != PARENT_KEY
                    || <dyn Numbering>::is_within(tasks, &task.id, &new)
                {
                    reprefix(tasks, task, document, key, (&old, &new))
                } else {
                    Err("nothing shows that this is its parent; write the parent's id there".into())
                };
                out.add(fault.fix(proof, edits));
            }
        }
    }
}

fn reprefix(
    tasks: &Tasks,
    task: &Item,
    document: &Document,
    key: &str,
    (old, new): (&ItemId, &ItemId),
) -> Result<Vec<Edit>, Withheld> {
    let mentions =
        mentions::in_field(tasks, document, key).into_iter().filter(|mention| mention.id == *old);
    let splices = mentions.map(|mention| {
        let start = mention.span.start.saturating_sub(prefix(old).len());
        Splice::replace(start..mention.span.start, prefix(new).to_uppercase())
    });
    let key =
        document.fields().and_then(|fields| fields.entry(key)).map_or(key, |entry| &entry.key);
    Ok(vec![Edit::splice_fields(&task.path, document, splices.collect(), &[key])?])
}
