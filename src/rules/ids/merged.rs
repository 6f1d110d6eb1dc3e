//! References that one side of a merge wrote, to a record that the other side has renumbered.

use std::collections::{HashMap, HashSet};

use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::numbering::{Certainty, Numbering};
use crate::model::snapshot::Snapshot;
use crate::model::{Collection, Item, ItemId, Location};
use crate::rules::{Context, Need, Outcome, Rule};

pub const CHANGED_TARGET: Rule = Rule {
    info: RuleInfo {
        name: "changed-target",
        check: "L1-E",
        level: 1,
        severity: Severity::Error,
        summary: "After a merge, a reference leads to another record",
        explanation: "One branch renumbered a record, and the other went on using its old id. Git merges \
            both without a conflict, and the reference then means whichever record kept the id.\n\n\
            `check --merge` finds it beforehand, and `check --since` where the latest commit is the merge. \
            Write the new id after the merge. It is a warning in a sentence, and where the branch had \
            both records.",
        example: "dependencies: [TASK-2]\n(and main has made that task TASK-3)",
        repair: None,
    },
    needs: &[Need::Change],
    check: changed_target,
};

fn changed_target(context @ &Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let [ours, theirs] = &(env.merged_sides)()[..] else { return };
    for collection in &board.collections {
        let Some(numbering) = board.numbering(collection.kind) else { continue };
        for sides in [[ours, theirs], [theirs, ours]] {
            written_on_one_side(context, (collection, numbering), sides, out);
        }
    }
}

fn written_on_one_side(
    &Context { board, env }: &Context<'_>,
    (collection, numbering): (&Collection, &dyn Numbering),
    [writer, other]: [&Snapshot; 2],
    out: &mut Outcome,
) {
    // By each slug that it has had, since its title may have changed too.
    let (log, mut new) = (env.file_history.and_then(|history| history.log().ok()), HashMap::new());
    for item in
        collection.items.iter().filter(|item| item.part.is_none() && !writer.exists(item.home()))
    {
        let former = log.into_iter().flat_map(|log| log.files.names(item.path.as_str(), |_| true));
        let names =
            former.chain([item.path.as_str()]).filter_map(|path| numbering.name_parts(path));
        new.extend(names.map(|name| (name.slug, &**item)));
    }
    let (mut renumbered, mut holders) =
        (HashMap::<ItemId, &Item>::new(), HashMap::<_, HashSet<_>>::new());
    for (path, _) in writer.below(&collection.folder) {
        let Some(old) = numbering.name_parts(path.as_str()) else { continue };
        holders.entry(old.id.clone()).or_default().insert(old.slug);
        if let Some(item) =
            new.get(old.slug).filter(|item| item.id != old.id && !board.snapshot.exists(path))
        {
            renumbered.insert(old.id, item);
        }
    }
    for (path, document) in board.documents().filter(|_| !renumbered.is_empty()) {
        let known: HashSet<_> =
            other.document(path).into_iter().flat_map(|text| text.source().lines()).collect();
        for mention in numbering.mentions(board, path, document).ids {
            let Some(item) = renumbered.get(&mention.id) else { continue };
            if mention.certainty == Certainty::Doubtful
                || known.contains(&document.source()[mention.line_span.clone()])
            {
                continue;
            }
            let (old, is_sure) = (item.kind.subject(&mention.id), holders[&mention.id].len() == 1);
            let meant = if is_sure { "meant" } else { "may have meant" };
            let message = format!(
                "{old} {meant} {} on its branch, and that is {} after the merge",
                item.shown(),
                item.subject()
            );
            let fault = Fault::new(Location::span(path, document, &mention.span), message)
                .about(board.subject_at(path));
            let max_severity = (!is_sure || mention.certainty != Certainty::Structured)
                .then_some(Severity::Warning);
            out.add(
                fault
                    .aspect(mention.id.as_str())
                    .related([item.id_location()])
                    .at_most(max_severity),
            );
        }
    }
}
