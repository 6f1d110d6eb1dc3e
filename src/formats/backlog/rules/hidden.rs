//! Files that look like records, and that the tool does not list for their name or their place.

use std::collections::BTreeMap;

use super::{Context, Rule};
use crate::base::path::RepoPath;
use crate::base::words::words;
use crate::base::words::{count, quote, some};
use crate::formats::backlog::board::Board;
use crate::formats::backlog::config::Setting;
use crate::formats::backlog::tasks::{LIVE_FOLDERS, TASK, is_sample};
use crate::formats::backlog::{ids, others, statuses};
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::ids::prefix as prefix_of;
use crate::model::proof::Proof;
use crate::model::snapshot::File;
use crate::model::{Item, ItemId, Location};
use crate::rules::{Environment, Outcome, names};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Document, Splice};

pub const HIDDEN_RECORD: Rule = Rule {
    info: RuleInfo {
        name: "hidden-record",
        check: "L1-D",
        level: 1,
        severity: Severity::Error,
        summary: "The board's own tool does not list a record, for its name or its place",
        explanation: "Backlog.md lists only <prefix>-*.md, in lower case and directly in tasks/ or \
            completed/. The fix renames a task whose id has the board's prefix, and links to it follow.\n\n\
            Where no task has that prefix, the fix sets task_prefix to the one that they all have, for \
            review. It is an error for an open task in tasks/, a warning for other tasks, and a note for \
            finished ones in a subfolder and for documents, decisions and milestones.",
        example: "tasks/TASK-4 - Export.md",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Name tasks so that their tool lists them",
        }),
    },
    needs: &[],
    check: hidden_record,
};

fn hidden_record(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let Some(prefix) = out.need(&board.config.prefix) else { return };
    let (tasks, start) = (&board.tasks.collection, format!("{prefix}-"));
    let mut foreign = BTreeMap::<_, Vec<&Item>>::new();
    for task in &tasks.items {
        let name = task.path.file_name();
        let is_duplicate = || tasks.group(&task.id).is_some_and(|group| group.is_duplicated());
        if name.starts_with(&start) && name.ends_with(".md") {
            continue;
        } else if !task.id.as_str().starts_with(&start) {
            foreign
                .entry(task.id.as_str().split('-').next().unwrap_or_default())
                .or_default()
                .push(task);
        } else if !is_duplicate() {
            let message = format!("the tool lists only {start}*.md, and so not {}", task.subject());
            let fault = Fault::new(Location::file(&task.path), message).about(task.subject());
            out.add(
                fault.at_most(max_severity(task)).fix(Proof::SameValue, rename(board, env, task)),
            );
        }
    }
    for (other, group) in &foreign {
        out.add(under_other_prefix(board, prefix, other, group));
    }
    let (mut elsewhere, mut by_name) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for (path, file) in board.snapshot.below(&board.id.folder) {
        if board.item_at(path).is_some() || is_sample(path, file) {
            continue;
        }
        match stray(board, prefix, path, file) {
            Some(Stray::Alone(message, severity)) => {
                out.add(Fault::new(Location::file(path), message).at_most(severity));
            }
            Some(Stray::Elsewhere(task)) => {
                elsewhere.entry(path.parent()).or_default().push(task);
                if let Some((id, _)) = path.file_name().split_once(" - ") {
                    by_name.entry((path.parent(), id)).or_default().push(path);
                }
            }
            None => {}
        }
    }
    // No other rule reads these files.
    for ((_, id), paths) in by_name.into_iter().filter(|(_, paths)| paths.len() > 1) {
        let message = format!(
            "{} files here have {id} in their names, and the tool lists none of them",
            paths.len()
        );
        let fault =
            Fault::new(Location::file(paths[0]), message).aspect(id).at_most(Severity::Note);
        out.add(fault.related(paths[1..].iter().copied().map(Location::file)));
    }
    for (folder, tasks) in elsewhere {
        out.add(in_other_folder(&folder, tasks));
    }
}

enum Stray {
    Alone(String, Severity),
    /// A task in a folder that the tool does not read, and whether it is finished.
    Elsewhere((ItemId, bool)),
}

fn in_other_folder(folder: &RepoPath, mut tasks: Vec<(ItemId, bool)>) -> Fault {
    let severity = if tasks.iter().all(|(_, is_finished)| *is_finished) {
        Severity::Note
    } else {
        Severity::Warning
    };
    tasks.sort();
    tasks.dedup_by(|one, other| one.0 == other.0);
    let involved: Vec<_> = tasks.iter().map(|(id, _)| TASK.subject(id)).collect();
    let message = format!("the tool does not look into this folder, which has {}", some(&involved));
    let parts = involved.iter().map(|subject| format!("{} elsewhere", subject.key())).collect();
    Fault { involved, parts, ..Fault::new(Location::file(folder), message).at_most(severity) }
}

fn max_severity(task: &Item) -> Option<Severity> {
    let is_past = task.max_severity().is_some() || task.path.parent().file_name() == "completed";
    (is_past || !task.is_readable).then_some(Severity::Warning)
}

fn rename(board: &Board, env: &Environment<'_>, task: &Item) -> Result<Vec<Edit>, Withheld> {
    let stem = task.path.file_stem();
    let written = task.document().and_then(Document::fields).and_then(|fields| fields.text("id"));
    let written = written.map(str::to_lowercase).filter(|id| id.starts_with(prefix_of(&task.id)));
    let name = match ids::in_file_name(stem).filter(|spelled| spelled.id == task.id) {
        Some(spelled) => {
            format!("{}{}{}.md", prefix_of(&task.id), spelled.digits.text, spelled.rest.text)
        }
        None => {
            let number = stem.trim_start_matches(|c: char| !c.is_ascii_digit());
            let is_labelled = !stem[..stem.len() - number.len()]
                .trim_end_matches([' ', '-', '_'])
                .contains([' ', '-', '_']);
            let slug = if is_labelled && !number.is_empty() { number } else { stem };
            let slug = slug.trim_start_matches(|c: char| c.is_ascii_digit() || " .-_".contains(c));
            let gap = if slug.is_empty() { "" } else { " - " };
            format!("{}{gap}{slug}.md", written.unwrap_or(task.id.to_string()))
        }
    };
    if env.ignores_case && name.eq_ignore_ascii_case(task.path.file_name()) {
        return Err(format!(
            "this file system ignores letter case; `git mv` can rename it to {name}"
        ));
    }
    if names::flaw(&name).is_some() && names::flaw(task.path.file_name()).is_none() {
        return Err(format!("Windows cannot hold a file named {}", quote(&name)));
    }
    let to = task.path.parent().child(&name).map_err(|error| error.message())?;
    Ok(vec![Edit::rename(&board.snapshot, &task.path, to)?])
}

/// One finding for all the tasks that have the prefix `other`.
fn under_other_prefix(board: &Board, prefix: &str, other: &str, group: &[&Item]) -> Fault {
    let (path, tasks) = (&board.config.path, count(group.len(), "task"));
    let subjects = group.iter().map(|task| task.subject());
    let mut fault = Fault {
        parts: subjects.clone().map(|subject| subject.key()).collect(),
        involved: subjects.collect(),
        max_severity: group
            .iter()
            .map(|task| max_severity(task))
            .try_fold(Severity::Note, |most, one| Some(most.max(one?))),
        ..Fault::new(
            Location::file(&group[0].path),
            format!(
                "the tool lists only {prefix}-*.md, and so not the {tasks} with the prefix {}",
                quote(other)
            ),
        )
    };
    let is_whole_board = group.len() == board.tasks.collection.items.len();
    let edits = match board
        .snapshot
        .document(path)
        .filter(|_| is_whole_board && path.is_within(&board.id.folder))
    {
        Some(document) => {
            let value = format!("\"{other}\"");
            let splice = match Setting::find(document, "task_prefix") {
                Some(setting) => {
                    Splice::replace(setting.key.end()..setting.value.end(), format!(": {value}"))
                }
                None => Splice::append_line(document, &format!("task_prefix: {value}")),
            };
            fault.location = Location::span(path, document, &splice.span);
            Edit::splice(path, document, vec![splice]).map(|edit| vec![edit.in_data()])
        }
        None => Err(format!(
            "each needs an unused id that starts with {prefix}-, in its name and its frontmatter"
        )),
    };
    let places: Vec<_> = group
        .iter()
        .map(|task| Location::file(&task.path))
        .filter(|place| *place != fault.location)
        .collect();
    fault
        .related(places)
        .about(TASK.subject(&group[0].id))
        .aspect("prefix")
        .fix(Proof::Heuristic, edits)
}

/// What to say of a file that is no live record, if it looks like one.
fn stray(board: &Board, prefix: &str, path: &RepoPath, file: &File) -> Option<Stray> {
    let start = &format!("{prefix}-");
    let inside = path.below(&board.id.folder)?;
    let (top, rest) = inside.split_once('/').unwrap_or(("", inside));
    let (name, fields) = (path.file_name(), file.document().and_then(Document::fields));
    let named = ids::in_file_name(name).map(|spelled| spelled.id);
    let declared = fields.and_then(|fields| ids::any(prefix, fields.text("id")?));
    if let Some(other) = others::ALL.iter().find(|other| other.folder == top) {
        let is_read =
            matches!(file.document()?.frontmatter(), Frontmatter::Parsed(_) | Frontmatter::Absent);
        let is_draft = board.tasks.collection.drafts.iter().any(|draft| draft.path == *path);
        let is_named = name.to_lowercase().starts_with(&format!("{}-", other.prefix));
        let message = match declared {
            None if is_named => {
                format!("the tool cannot open a {} without an id", other.kind.name())
            }
            Some(_) => format!("the tool lists only {top}/{}-*.md", other.prefix),
            None => return None,
        };
        return (is_read && !is_draft).then_some(Stray::Alone(message, Severity::Note));
    }
    let is_archive = |folder: &str| {
        let words = words(folder);
        let is_filler = |word: &String| {
            ["tasks", "old", "done"].contains(&&**word) || word.contains(char::is_numeric)
        };
        words.iter().any(|word| word.starts_with("archiv"))
            && words.iter().all(|word| word.starts_with("archiv") || is_filler(word))
    };
    if top == "assets" || inside.split('/').rev().skip(1).any(is_archive) {
        return None;
    }
    if LIVE_FOLDERS.contains(&top) && !rest.contains('/') {
        if let Some(other) = declared.or(named.clone()).as_ref().and_then(others::kind_of) {
            let message =
                format!("the tool looks for a {} only in {}/", other.kind.name(), other.folder);
            return Some(Stray::Alone(message, Severity::Note));
        }
        let is_text = ["md", "markdown", "mdx", "txt"].iter().any(|one| path.has_extension(one));
        let looks_like_task = named.is_some()
            || name.starts_with(|c: char| c.is_ascii_digit())
            || fields.is_some_and(|fields| fields.has("status"));
        let severity = if looks_like_task { Severity::Warning } else { Severity::Note };
        let message = format!(
            "the tool lists only {start}*.md, and this has no id that would give it such a name"
        );
        let message =
            if named.is_some() { format!("the tool lists only {start}*.md") } else { message };
        return (is_text && (looks_like_task || path.has_extension("md")))
            .then_some(Stray::Alone(message, severity));
    }
    let status = fields.and_then(|fields| fields.text("status"));
    let is_task =
        declared.as_ref().is_some_and(|id| id.as_str().starts_with(start)) && status.is_some();
    let is_named =
        LIVE_FOLDERS.contains(&top) && name.starts_with(start) && path.has_extension("md");
    let vocabulary = board.tasks.collection.vocabulary.as_ref().ok();
    let term = status
        .zip(vocabulary)
        .and_then(|(word, all)| all.by_word(word).or(statuses::near(all, word)));
    let is_finished = top == "completed" || term.is_some_and(|term| term.status.is_finished());
    let id = declared.or(named).or_else(|| ids::any(prefix, path.file_stem()))?;
    (is_task || is_named).then_some(Stray::Elsewhere((id, is_finished)))
}
