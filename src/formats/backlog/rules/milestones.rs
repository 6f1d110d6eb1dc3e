//! Tasks in a milestone that does not exist. A milestone may also be a free name, which always does.

use std::collections::{BTreeMap, HashSet};

use super::{Context, Rule};
use crate::base::words::some;
use crate::formats::backlog::ids;
use crate::formats::common::rules as shared;
use crate::model::Location;
use crate::model::finding::{Fault, RuleInfo, Severity, Subject};
use crate::rules::Outcome;

pub const UNKNOWN_REFERENCE: Rule = Rule {
    info: RuleInfo { level: 2, severity: Severity::Note, ..shared::UNKNOWN_REFERENCE },
    needs: &[],
    check: unknown_milestone,
};

fn unknown_milestone(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let mut known = HashSet::new();
    for folder in ["milestones", "archive/milestones"] {
        for (path, file) in board.snapshot.below(&board.id.folder.join(folder)) {
            let fields = file.document().and_then(|document| document.fields());
            let declared =
                ["id", "title"].into_iter().filter_map(|key| ids::any("m", fields?.text(key)?));
            known.extend(
                declared.chain(ids::in_file_name(path.file_name()).map(|spelled| spelled.id)),
            );
        }
    }
    let mut missing = BTreeMap::<_, Vec<_>>::new();
    for task in board.tasks.collection.items.iter().filter(|task| task.is_open()) {
        let Some((document, fields)) =
            task.document().and_then(|text| Some((text, text.fields()?)))
        else {
            continue;
        };
        let id = fields
            .text("milestone")
            .filter(|text| text.starts_with("m-"))
            .and_then(|text| ids::parse("m", text));
        if let Some(id) = id.filter(|id| !known.contains(id)) {
            missing
                .entry(id)
                .or_default()
                .push((task.subject(), Location::field(&task.path, document, "milestone")));
        }
    }
    for (id, tasks) in missing {
        let (subjects, mut places): (Vec<_>, Vec<_>) = tasks.into_iter().unzip();
        let message = format!("milestone {id} does not exist, and is named by {}", some(&subjects));
        let parts = subjects.iter().map(|task| format!("{} {id}", task.key())).collect();
        let fault = Fault::new(places.remove(0), message)
            .about(Subject::named("milestone", id.to_string()));
        out.add(Fault { parts, involved: subjects, ..fault }.related(places));
    }
}
