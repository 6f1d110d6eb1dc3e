//! L2-E: the links between features and tasks. A link from either side counts for both.

use std::collections::{HashMap, HashSet};

use crate::base::words::fold;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::records::Kind;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::{ItemId, Location, Status};
use crate::rules::Outcome;
use crate::syntax::markdown;

pub(super) const FEATURE_KEYS: [&str; 3] = ["features", "feature", "feature_id"];
const CRITERIA_WITHOUT_SPEC: usize = 2;

/// The features that have a task, and the tasks that have a feature.
fn linked(board: &Board) -> (HashSet<ItemId>, HashSet<ItemId>) {
    let (mut features, mut tasks) = (HashSet::new(), HashSet::new());
    let mut link = |feature: &ItemId, mut named: Vec<ItemId>| {
        // "A T4 GPU" is no link where there is no task 4.
        named.retain(|id| board.tasks.group(id).is_some() || board.tasks.retired.contains(id));
        features.extend((!named.is_empty()).then(|| feature.clone()));
        tasks.extend(named);
    };
    let titles = board
        .features
        .records
        .iter()
        .filter_map(|feature| Some((fold(feature.text("title")?), &feature.id)));
    let by_title: HashMap<_, _> = titles.collect();
    for task in board.tasks.records.iter().chain(board.tasks.archived.iter()) {
        // Older boards give the feature's title.
        let titled = task.text("feature").and_then(|title| by_title.get(&fold(title)));
        for feature in task.ids(Kind::Feature, &FEATURE_KEYS).iter().chain(titled.copied()) {
            link(feature, vec![task.id.clone()]);
        }
    }
    for feature in &board.features.records {
        let mentioned = feature
            .document()
            .into_iter()
            .flat_map(|document| document.prose())
            .flat_map(|line| board.tasks.references(line));
        link(&feature.id, mentioned.chain(feature.ids(Kind::Task, &["tasks"])).collect());
    }
    for (index, row) in
        board.features.index.iter().flat_map(|index| index.rows.iter().map(move |row| (index, row)))
    {
        let Some(line) = markdown::lines(index.text(&row.span), 0).next() else { continue };
        let cell = index.named_cells(row).into_iter().find(|(column, _)| *column == "tasks");
        let listed = cell.into_iter().flat_map(|(_, cell)| board.tasks.listed(cell));
        link(&row.id, listed.chain(board.tasks.references(line)).collect());
    }
    (features, tasks)
}

pub const UNLINKED_FEATURE: Rule = Rule {
    info: RuleInfo {
        name: "unlinked-feature",
        check: "L2-E",
        level: 2,
        severity: Severity::Note,
        summary: "A specced or committed feature has no task",
        explanation: "Nobody will build it. A link is a task's `features:`, or a task that the \
            feature's file or row names.",
        example: "feat-003 is committed, and no task has `features: [feat-003]`",
        repair: None,
    },
    needs: &[],
    check: unlinked_feature,
};

fn unlinked_feature(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if board.features.records.is_empty() {
        return out.skip("the board has no features");
    }
    let (with_tasks, _) = linked(board);
    for (feature, ..) in out.with_fields(&board.features.records) {
        if matches!(feature.status(), Some(Status::Speccing | Status::InProgress))
            && !with_tasks.contains(&feature.id)
        {
            let message = format!(
                "{} is {}, but has no task",
                feature.subject(),
                feature.term.as_ref().map_or("", |term| term.word())
            );
            out.add(Fault::new(feature.location_of("status"), message).about(feature.subject()));
        }
    }
}

pub const TASK_WITHOUT_FEATURE: Rule = Rule {
    info: RuleInfo {
        name: "task-without-feature",
        check: "L2-E",
        level: 2,
        severity: Severity::Note,
        summary: "An open task with over 2 criteria belongs to no feature",
        explanation: "Work of that size is being built without a specification. A board that keeps \
            no features is not checked.",
        example: "A pending task has 5 criteria and no `features:`",
        repair: None,
    },
    needs: &[],
    check: task_without_feature,
};

fn task_without_feature(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if board.features.records.is_empty() {
        return out.skip("the board has no features");
    }
    let (_, with_feature) = linked(board);
    for (task, _, fields) in out.with_fields(&board.tasks.records) {
        let is_linked = with_feature.contains(&task.id)
            || FEATURE_KEYS.iter().any(|key| !fields.texts(key).is_empty());
        if task.is_open() && !is_linked && task.criteria().len() > CRITERIA_WITHOUT_SPEC {
            let message =
                format!("{} has {} criteria and no feature", task.subject(), task.criteria().len());
            out.add(Fault::new(Location::line(&task.path, 1), message).about(task.subject()));
        }
    }
}
