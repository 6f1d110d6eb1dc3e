//! The framework's inheritable constraints that the project has not adopted. The heal appends a
//! comment that names them.

use std::collections::BTreeSet;

use chrono::NaiveDate;

use super::{Finding, Outcome, Status, input};
use crate::base::words::{fold, list};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::project::constraints::leading_id;
use crate::series::Change;
use crate::syntax::{Document, Splice, apply_splices};

pub const FRAMEWORK_FILE: &str = ".gald3r_sys/constraints/framework_inheritable_constraints.md";
const POINTER: &str = "framework constraints to consider adopting:";

pub fn plan(board: &Board, today: NaiveDate) -> Outcome {
    let offered = inheritable(input(board, &board.layout.project.join(FRAMEWORK_FILE))?);
    let path = board.layout.constraints();
    let local = input(board, &path)?;
    let missing = &offered - &listed(local);
    if missing.is_empty() {
        return Ok(Finding::nothing(Status::Ok, "no inheritable constraint is missing"));
    }
    let mut finding =
        Finding::nothing(Status::NeedsAttention, format!("not adopted: {}", names(&missing)));
    let unnamed = &missing - &pointed_at(local);
    if !unnamed.is_empty() {
        let pointer = Splice::append_line(
            local,
            &format!("<!-- {today}: {POINTER} {}. See {FRAMEWORK_FILE} -->", names(&unnamed)),
        );
        let after = apply_splices(local.source(), [&pointer])
            .and_then(|text| local.encoding().encode(&text));
        let (before, after) =
            local.text().encode().zip(after).ok_or_else(|| {
                Finding::nothing(Status::Error, format!("{path} cannot be edited"))
            })?;
        finding.changes.push(Change {
            path,
            before: Some(before.into()),
            after: Some(after.into()),
        });
    }
    Ok(finding)
}

fn number(text: &str) -> Option<u32> {
    leading_id(text).map(|(number, _)| number)
}

fn names(numbers: &BTreeSet<u32>) -> String {
    list(numbers.iter().map(|number| format!("C-{number:03}")))
}

fn inheritable(framework: &Document) -> BTreeSet<u32> {
    let mut current = None;
    let scoped = framework.prose().filter_map(|line| {
        if let Some((..=3, title)) = line.heading() {
            current = number(title.text);
        }
        let scope = fold(line.field("scope")?.text);
        current.filter(|_| scope.starts_with("inheritable") || scope.starts_with("ecosystemwide"))
    });
    scoped.collect()
}

/// An archived constraint counts too: it was adopted once, and then given up.
fn listed(local: &Document) -> BTreeSet<u32> {
    let openings = local.prose().filter_map(|line| {
        line.heading().map(|(_, title)| title).or_else(|| line.row()?.cells.first().copied())
    });
    openings.filter_map(|opening| number(opening.text)).collect()
}

/// Any comment on adoption counts, since gald3r's own heal words its pointer differently.
fn pointed_at(local: &Document) -> BTreeSet<u32> {
    let comments =
        local.source().split("<!--").skip(1).filter_map(|rest| Some(rest.split_once("-->")?.0));
    let pointers = comments.filter(|comment| {
        ["framework", "inherit", "adopt"].iter().any(|word| comment.to_lowercase().contains(word))
    });
    pointers.flat_map(|comment| comment.split([' ', ',', '(', '\n'])).filter_map(number).collect()
}
