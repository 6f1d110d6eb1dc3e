//! What the roadmap, the requirements and the summaries say, for the rules that judge a change.

use super::board::Board;
use super::phases::{PHASE, PLAN};
use super::progress::Stage;
use super::requirements;
use super::roadmap::{self, Roadmap};
use crate::base::path::RepoPath;
use crate::model::entry::{Entry, Form, REQUIREMENT};
use crate::model::{Claims, Status};
use crate::syntax::{Checkbox, Piece};

fn status(is_done: bool) -> Option<Status> {
    Some(if is_done { Status::Completed } else { Status::Pending })
}

fn boxed(entry: Entry, checkbox: &Checkbox) -> Entry {
    Entry {
        status: checkbox.is_ticked.and_then(status),
        mark: Some(checkbox.span.clone()),
        ..entry
    }
}

pub fn in_roadmap(roadmap: &Roadmap) -> Vec<Entry> {
    let (file, source, mut all) =
        ((&roadmap.path, &roadmap.document), roadmap.source(), Vec::new());
    for phase in &roadmap.entries {
        let id = &phase.number.id;
        let entry = |noun| Entry {
            form: Form::Restatement(noun),
            title: phase.title.to_string(),
            ..Entry::on_lines(PHASE, id.clone(), file, &phase.number.span)
        };
        all.push(match &phase.form {
            roadmap::Form::Box(checkbox) => boxed(entry("box"), checkbox),
            roadmap::Form::Heading(_) => entry("heading"),
            roadmap::Form::Row(row) => Entry {
                status: row
                    .stage(source)
                    .filter(|stage| stage.is_under_way() || *stage == Stage::Complete)
                    .and_then(|stage| status(stage == Stage::Complete)),
                mark: row.cell(source, row.columns.status).map(Piece::span),
                ..entry("row")
            },
        });
        for plan in &phase.plans {
            let entry = Entry::on_lines(PLAN, plan.name.id_in(id), file, &plan.span);
            // Its phase's title tells it from the plan of that number in another milestone.
            let title = format!("{} {}", phase.title, plan.name.key);
            all.push(boxed(
                Entry { form: Form::Restatement("box"), title, ..entry },
                &plan.checkbox,
            ));
        }
    }
    all
}

pub fn in_requirements(board: &Board) -> Vec<Entry> {
    let Some(Ok(file)) = &board.requirements else { return Vec::new() };
    let mut all = Vec::new();
    for (id, requirement) in &file.by_id {
        let [(checkbox, _)] = &requirement.boxes[..] else { continue };
        let entry =
            Entry::on_lines(REQUIREMENT, id.clone(), (&file.path, &file.document), &checkbox.span);
        let line = file.document.piece(&entry.lines);
        let Some((_, span)) = requirements::ids_in(line).next() else { continue };
        let (name, title) = (
            file.document.piece(&span).text.into(),
            line.from(span.end).skip(&['*', ':', ' ']).text.into(),
        );
        all.push(boxed(Entry { name, title, ..entry }, checkbox));
    }
    all
}

pub fn is_archived(board: &Board, entry: &Entry) -> bool {
    if entry.kind == REQUIREMENT {
        let mut files =
            board.history.requirements.iter().filter_map(|path| board.snapshot.document(path));
        return files.any(|file| file.source().contains(&entry.name));
    }
    let phase = entry.id.as_str().split('-').next().unwrap_or_default();
    let phase = crate::model::ItemId::new(phase);
    board.history.phases.has(&phase)
        || board.legible_roadmap().is_some_and(|roadmap| roadmap.mentioned.has_in_range(&phase))
}

/// A summary's `key-files.created`, and the hashes under its `Task Commits`.
pub fn claims(board: &Board, path: &RepoPath) -> Claims {
    let Some(summary) =
        board.snapshot.document(path).filter(|_| path.file_name().ends_with("SUMMARY.md"))
    else {
        return Claims::default();
    };
    let created = ["key-files", "key_files"]
        .into_iter()
        .find_map(|key| summary.fields()?.nested(&[key, "created"]));
    let files =
        created.into_iter().flat_map(|entry| entry.value.scalars()).map(|value| value.span.clone());
    let mut commits = Vec::new();
    for line in summary.section(|title| title.eq_ignore_ascii_case("task commits")) {
        let mut rest = line.piece();
        while let Some((code, after)) =
            rest.split_once('`').and_then(|(_, inside)| inside.split_once('`'))
        {
            if (7..=40).contains(&code.text.len())
                && code.text.bytes().all(|byte| byte.is_ascii_hexdigit())
            {
                commits.push(code.span());
            }
            rest = after;
        }
    }
    Claims { files: files.collect(), commits }
}
