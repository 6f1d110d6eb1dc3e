//! Frontmatter that is ambiguous or lacks a field.
//!
//! A value is filled in only from something that the board or its history already says.

use super::{Context, Need, Outcome, Rule};
use crate::base::path::RepoPath;
use crate::base::words::{inert, list};
use crate::model::edit::Edit;
use crate::model::fields::Source;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Location};
use crate::syntax::dates::Moment;
use crate::syntax::fields::{self, Value};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Document, Splice};

pub const AMBIGUOUS_DATE: Rule = Rule {
    info: RuleInfo {
        name: "ambiguous-date",
        check: "L1-F",
        level: 1,
        severity: Severity::Warning,
        summary: "A date can be read with the day or the month first",
        explanation: "Nothing that depends on it is checked, since a guess could expire a live claim. \
            Write it as year, month, day.",
        example: "created_date: 03/04/2026",
        repair: None,
    },
    needs: &[Need::Frontmatter],
    check: ambiguous_date,
};

/// The keys that `ambiguous-date` reads, and that `invalid-value` therefore leaves to it.
pub fn is_date_key(key: &str) -> bool {
    ["_date", "_at", "created"].iter().any(|end| key.ends_with(end))
}

fn ambiguous_date(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (item, document, fields) in out.with_fields(board.items()) {
        for entry in fields.entries.iter().filter(|entry| is_date_key(&entry.key)) {
            let Some(ambiguity) = entry.value.text().and_then(Moment::ambiguity) else { continue };
            let key = &*entry.key;
            let location = Location::field(&item.path, document, key);
            let fault = Fault::new(location, format!("{key} {ambiguity}"));
            out.add(fault.about(item.subject()).aspect(key));
        }
    }
}

/// A file, with the fields that it lacks and that one rule is concerned with.
struct Lack<'a, T> {
    path: &'a RepoPath,
    document: &'a Document,
    fields: Vec<(&'a str, T)>,
}

impl<T> Lack<'_, T> {
    fn fault(&self, board: &dyn AnyBoard) -> Fault {
        let keys = list(self.fields.iter().map(|(key, _)| format!("`{key}`")));
        Fault::new(Location::line(self.path, 1), format!("no {keys}"))
            .about(board.subject_at(self.path))
    }
}

fn lacks<'a, T>(
    board: &'a dyn AnyBoard,
    out: &mut Outcome,
    pick: impl Fn(&'a Source) -> Option<T>,
) -> Vec<Lack<'a, T>> {
    out.readable(board.items());
    let mut lacks = Vec::new();
    for file in board.field_rules().map_or(&[][..], |expected| expected.incomplete()) {
        let picked = file.missing.iter().filter_map(|(key, source)| Some((&**key, pick(source)?)));
        let fields: Vec<_> = picked.collect();
        if !fields.is_empty()
            && let Some(document) = board.snapshot.document(&file.path)
        {
            lacks.push(Lack { path: &file.path, document, fields });
        }
    }
    lacks
}

pub const MISSING_DEFAULT: Rule = Rule {
    info: RuleInfo {
        name: "missing-default",
        check: "L1-F",
        level: 1,
        severity: Severity::Warning,
        summary: "A record lacks a required field whose value is known",
        explanation: "The id comes from the file's name, the status from its row, and any other \
            field from the schema's default. A priority without one becomes medium.",
        example: "A task has no `priority:` line",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Add required fields whose values are known",
        }),
    },
    needs: &[Need::Frontmatter],
    check: missing_default,
};

fn missing_default(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let known = |source: &Source| match source {
        Source::Known(value) => Some(value.clone()),
        _ => None,
    };
    for lack in lacks(board, out, known) {
        let edit = Edit::set_fields(lack.path, lack.document, &lack.fields);
        out.add(lack.fault(board).fix(Proof::Missing, edit.map(|edit| vec![edit])));
    }
}

pub const MISSING_CREATED_DATE: Rule = Rule {
    info: RuleInfo {
        name: "missing-created-date",
        check: "L1-L",
        level: 1,
        severity: Severity::Note,
        summary: "A task does not say when it was created",
        explanation: "The date is that of the commit that first added the file, under any earlier \
            name.\n\n\
            In a shallow clone, or for a file that was never committed, that date is \
            unknown and the fix is withheld. `created` and `created_at` count as the same \
            key.",
        example: "A task has no `created_date:` line",
        repair: Some(Repair { proof: Proof::Missing, subject: "Add creation dates from history" }),
    },
    needs: &[Need::Frontmatter],
    check: missing_created_date,
};

fn missing_created_date(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for lack in lacks(board, out, |source| matches!(source, Source::History).then_some(())) {
        let edits = env.history.added(lack.path).and_then(|day| {
            let keys = lack.fields.iter().map(|(key, ())| *key);
            let values: Vec<_> = keys.map(|key| (key, Value::Literal(day.to_string()))).collect();
            Ok(vec![Edit::set_fields(lack.path, lack.document, &values)?])
        });
        out.add(lack.fault(board).fix(Proof::Missing, edits));
    }
}

pub const MISSING_FIELD: Rule = Rule {
    info: RuleInfo {
        name: "missing-field",
        check: "L1-L",
        level: 1,
        severity: Severity::Warning,
        summary: "A record lacks a required field that only a person can fill in",
        explanation: "A title, a type or a severity cannot be derived. Where an installed schema \
            requires the field, the fix adds a TODO comment to the frontmatter, and the \
            finding stays until the value is there.\n\n\
            In JSON the finding has `schema_error` and `affected_fields`.",
        example: "A task has no `title:` line",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Mark required fields that need a person",
        }),
    },
    needs: &[Need::Frontmatter],
    check: missing_field,
};

fn missing_field(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(expected) = board.field_rules() else { return };
    for item in board.items().filter(|item| !item.is_readable && !expected.is_mandatory()) {
        let Some(document) = item.document() else { continue };
        if matches!(document.frontmatter(), Frontmatter::Absent)
            && document.conflict_line().is_none()
        {
            let mut fault = Fault::new(Location::line(&item.path, 1), "there is no frontmatter");
            fault.affected_fields =
                expected.required(item.kind).iter().map(|&key| key.into()).collect();
            out.add(fault.about(item.subject()));
        }
    }
    for lack in lacks(board, out, |source| match source {
        Source::Person { choices } => Some(choices.as_deref()),
        _ => None,
    }) {
        let mut fault = lack.fault(board);
        fault.affected_fields = lack.fields.iter().map(|&(key, _)| key.into()).collect();
        let reminders: Vec<_> = lack
            .fields
            .iter()
            .filter_map(|&(key, choices)| reminder(lack.document, key, choices?))
            .collect();
        if !reminders.is_empty() {
            let edit = Edit::splice(lack.path, lack.document, reminders);
            fault = fault.fix(Proof::Missing, edit.map(|edit| vec![edit]));
        }
        out.add(fault);
    }
}

/// A comment that asks for the field, unless the frontmatter has it already.
fn reminder(document: &Document, key: &str, choices: &[String]) -> Option<Splice> {
    let fields = document.fields()?;
    let mut line = format!("# TODO: set `{}`", inert(key));
    if document.source().get(fields.block.clone())?.contains(&line) {
        return None;
    }
    if !choices.is_empty() {
        line += &format!(" to one of {}", inert(&list(choices)));
    }
    Some(fields::append_line(document, fields, &line))
}
