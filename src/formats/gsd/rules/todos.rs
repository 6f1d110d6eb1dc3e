//! Todos and quick tasks, which lie outside the roadmap.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{Context, Rule};
use crate::base::path::RepoPath;
use crate::base::regex;
use crate::base::words::count;
use crate::formats::gsd::board::Board;
use crate::formats::gsd::phases::PHASE;
use crate::formats::gsd::{PENDING_TODOS, ids};
use crate::model::edit::Edit;
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{ItemId, Location, Status};
use crate::rules::{Outcome, fields, shipped};
use crate::syntax::fields::Value;
use crate::syntax::{Document, Splice};

fn pending(board: &Board) -> Vec<(&RepoPath, &Document)> {
    let folder = board.id.folder.join(PENDING_TODOS);
    let files = board
        .snapshot
        .below(&folder)
        .filter(|(path, _)| path.parent() == folder && path.has_extension("md"));
    files.filter_map(|(path, file)| Some((path, file.document()?))).collect()
}

/// The fault, if `Pending Todos` gives another number than the folder has.
pub fn count_in_state(board: &Board, path: &RepoPath, state: &Document) -> Option<Fault> {
    static COUNT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i-u)^\**([0-9]+)\** (?:todos? )?pending\b"));
    // A workstream's todos are the project's.
    if !board.snapshot.exists(&board.id.folder.join(PENDING_TODOS).parent()) {
        return None;
    }
    let mut lines = state.section(|title| title.eq_ignore_ascii_case("pending todos"));
    let first = lines.find(|line| !line.is_blank() && line.heading().is_none())?.content();
    let digits = COUNT.captures(first.text)?.get(1)?;
    let (span, todos) = (first.start + digits.start()..first.start + digits.end(), pending(board));
    if digits.as_str().parse() == Ok(todos.len()) {
        return None;
    }
    let mut splices = vec![Splice::replace(span.clone(), todos.len().to_string())];
    let folder = board.id.folder.join(PENDING_TODOS).parent();
    let mut lines = lines.peekable();
    while let Some(line) = lines.next() {
        let name = line.list_item().map_or("", |item| item.text.trim_matches([' ', '`']));
        let has_name = |todo: &RepoPath| name.contains('-') && todo.file_name().contains(name);
        let has_more =
            lines.peek().is_some_and(|next| !next.is_blank() && next.indent() > line.indent());
        let is_done = board.snapshot.below(&folder).any(|(todo, _)| has_name(todo))
            && !todos.iter().any(|(todo, _)| has_name(todo));
        if is_done && !has_more {
            splices.push(Splice::replace(line.start..line.next, ""));
        }
    }
    let message = format!(
        "the state counts {} pending, and {PENDING_TODOS}/ has {}",
        digits.as_str(),
        count(todos.len(), "todo")
    );
    let fault = Fault::new(Location::span(path, state, &span), message).aspect("todos");
    Some(fault.fix(Proof::Heuristic, Edit::splice(path, state, splices).map(|edit| vec![edit])))
}

pub const SHIPPED_BUT_OPEN: Rule =
    Rule { info: shipped::SHIPPED_BUT_OPEN.info, needs: &[], check: resolved_todos };

fn resolved_todos(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let mut by_phase = BTreeMap::<ItemId, Vec<_>>::new();
    for (path, todo) in pending(board) {
        let phase =
            todo.fields().and_then(|fields| fields.text("resolves_phase")).unwrap_or_default();
        if let Some((id, _)) = ids::phase(phase).filter(|(_, length)| *length == phase.len()) {
            by_phase
                .entry(id)
                .or_default()
                .push((path, Location::field(path, todo, "resolves_phase")));
        }
    }
    // Earlier releases of GSD call the folder `done`.
    let [done, completed] =
        ["todos/done", "todos/completed"].map(|name| board.id.folder.join(name));
    let folder = if board.snapshot.exists(&done) && !board.snapshot.exists(&completed) {
        done
    } else {
        completed
    };
    for (id, todos) in by_phase {
        let phase = board.phase_items().group(&id).and_then(|group| group.sole_item());
        if phase.and_then(|phase| phase.status()) != Some(Status::Completed) {
            continue;
        }
        let subject = PHASE.subject(&id);
        let message = format!(
            "{subject} is complete, and was to resolve {} still pending",
            count(todos.len(), "todo")
        );
        let moves = todos.iter().map(|(path, _)| {
            let to = folder.child(path.file_name()).map_err(|error| error.message())?;
            Edit::rename(&board.snapshot, path, to)
        });
        let fault = Fault::new(todos[0].1.clone(), message).about(subject);
        let others = todos[1..].iter().map(|(_, place)| place.clone());
        out.add(fault.related(others).fix(Proof::Heuristic, moves.collect()));
    }
}

pub const MISSING_DEFAULT: Rule = Rule {
    info: RuleInfo { severity: Severity::Note, ..fields::MISSING_DEFAULT.info },
    needs: &[],
    check: quick_summaries,
};

/// GSD's audit counts a quick task as open until its summary says that it is complete.
fn quick_summaries(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let folder = board.id.folder.join("quick");
    let (mut places, mut edits) = (Vec::new(), Vec::new());
    for (path, file) in board.snapshot.below(&folder) {
        if path.file_name().ends_with("SUMMARY.md")
            && let Some(summary) = file.document()
            && summary.fields().is_some_and(|fields| fields.entry("status").is_none())
        {
            places.push(Location::line(path, 1));
            edits.push(Edit::set_fields(path, summary, &[("status", Value::text("complete"))]));
        }
    }
    let Some((first, others)) = places.split_first() else { return };
    let message = format!(
        "GSD's audit counts {} as open, for want of a `status` in the summary",
        count(places.len(), "quick task")
    );
    let fault = Fault::new(first.clone(), message).related(others.iter().cloned());
    out.add(fault.fix(Proof::Heuristic, edits.into_iter().collect()));
}
