//! One task that stands on the board under two ids.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::successors;

use super::copies;
use crate::base::words::{fold, words};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{Item, ItemChange};
use crate::rules::{Context, Need, Outcome, Rule};

/// A title that more tasks share is that of a chore which recurs.
const MAX_NAMESAKES: usize = 3;
/// Fewer words than this are alike by chance.
const MIN_WORDS: usize = 8;

pub const DUPLICATE_TASK: Rule = Rule {
    info: RuleInfo {
        name: "duplicate-task",
        check: "L2-D",
        level: 2,
        severity: Severity::Warning,
        summary: "One task stands under two ids",
        explanation: "Two agents may each build it. This is a heuristic: both are open, and have one title, \
            one parent and nine words in ten in common. The fix deletes the later one, unless a task waits for it, \
            and shows what it alone holds.",
        example: "task-7 - Export.md and task-8 - Export.md, with the same text",
        repair: Some(Repair { proof: Proof::Copy, subject: "Delete tasks that stand twice" }),
    },
    needs: &[Need::Frontmatter, Need::Tasks],
    check: duplicate_task,
};

/// Without numbers, since a copy's ids may have shifted.
fn body_words(item: &Item) -> HashSet<String> {
    let lines = item.document().into_iter().flat_map(|text| text.prose());
    let lines = lines.filter(|line| line.heading().is_none() && !line.text.starts_with("<!--"));
    lines
        .flat_map(|line| words(line.text))
        .filter(|word| !word.contains(char::is_numeric))
        .collect()
}

fn duplicate_task(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some((tasks, numbering)) =
        board.collections.first().and_then(|all| Some((all, board.numbering(all.kind)?)))
    else {
        return;
    };
    let mut by_title = BTreeMap::<_, Vec<_>>::new();
    for item in tasks.groups().filter_map(|group| group.sole_item()).filter(|item| item.is_open()) {
        if let Some(title) = &item.title {
            let parent = item
                .parent
                .as_ref()
                .map(|parent| parent.id.clone())
                .or_else(|| numbering.parent(&item.id));
            by_title.entry((fold(title), parent)).or_default().push(item);
        }
    }
    // For each id, the first task that waits for it or is part of it.
    let referrers = LazyCell::new(|| {
        let mut referrers = HashMap::new();
        for item in &tasks.items {
            let named = item.depends_on.iter().chain(&item.parent);
            let named = named.map(|one| board.resolve(one.kind, &one.id));
            let above = successors(numbering.parent(&item.id), |id| numbering.parent(id));
            for id in named.chain(above) {
                referrers.entry(id).or_insert(item);
            }
        }
        referrers
    });
    for namesakes in by_title.into_values().filter(|all| (2..=MAX_NAMESAKES).contains(&all.len())) {
        let (original, own) = (namesakes[0], body_words(namesakes[0]));
        for copy in &namesakes[1..] {
            let other = body_words(copy);
            if own.len() < MIN_WORDS
                || own.intersection(&other).count() * 10 < own.len().max(other.len()) * 9
            {
                continue;
            }
            let message = format!(
                "{} seems to be a copy of {}, {} (a heuristic, from their titles and words)",
                copy.subject(),
                original.subject(),
                original.shown()
            );
            let fault = Fault::new(copy.id_location(), message)
                .about(copy.subject())
                .related([original.id_location()]);
            let is_listed =
                tasks.group(&copy.id).is_some_and(|group| group.listings().next().is_some());
            let edits = match referrers.get(&copy.id) {
                Some(item) => Err(format!(
                    "{} refers to it; point that at {} first",
                    item.subject(),
                    original.subject()
                )),
                None if is_listed => Err("the index lists it; delete its row and its file".into()),
                None => board.edit(copy, ItemChange::MergeInto(original)),
            };
            out.add(copies::offer(board, fault, Proof::Copy, edits));
        }
    }
}
