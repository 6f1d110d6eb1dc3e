//! L1-F, L1-G and L1-L's population: what a record lacks.
//!
//! A value is filled in only from something that the board or its history already says.

use super::validated::{self, Validated, status_word};
use crate::board::gald3r::stubs;
use crate::board::{CREATED_KEYS, Says, Status};
use crate::finding::{Fault, Location, Repair, RuleInfo, Safety, Severity};
use crate::rules::{Context, Outcome, Rule};
use crate::series::Edit;
use crate::syntax::Document;
use crate::syntax::fields::{self, Value};
use crate::syntax::frontmatter::Frontmatter;
use crate::words::{fold, list};

/// Where a missing field's value can come from.
#[derive(PartialEq)]
enum Source {
    Known(Value),
    History,
    Person,
}

fn missing<'a>(file: &Validated<'a>) -> impl Iterator<Item = (&'a str, Source)> {
    let is_present = |key: &str| match key {
        "created_date" => CREATED_KEYS.iter().any(|key| file.fields.has(key)),
        _ => file.fields.has(key),
    };
    let absent: Vec<_> = file.required().iter().copied().filter(|key| !is_present(key)).collect();
    absent.into_iter().map(|key| (key, source(file, key)))
}

fn source(file: &Validated<'_>, key: &str) -> Source {
    let field = file.field(key);
    let populate = field.and_then(|field| field.auto_populate.as_deref());
    if key == "created_date" || populate == Some("git_creation_date") {
        return Source::History;
    }
    let value = match key {
        "id" => file.record.map(|record| record.dialect.id_value(&record.id)),
        "status" => status_from_row(file),
        "schema_version" => file.registered.map(|registered| Value::Text(registered.stamp())),
        "gald3r_rel_version" => {
            file.board.recorded_version().map(|version| Value::Text(version.to_string()))
        }
        _ => field.and_then(|field| field.default_value()),
    };
    let medium = (key == "priority" && field.is_none_or(|field| field.accepts("medium")))
        .then(|| Value::text("medium"));
    value.or(medium).map_or(Source::Person, Source::Known)
}

fn status_from_row(file: &Validated<'_>) -> Option<Value> {
    let record = file.record?;
    let ledger = file.board.ledger(record.kind);
    let (_, rows) = ledger.rows_of(record).ok()?;
    let term = match rows[..] {
        [row] if *row.says() == Says::NoFileYet => ledger.vocabulary.by_status(Status::Pending)?,
        // ❌ may mean failed or cancelled, and is not guessed at.
        [row] => match row.says() {
            Says::OneOf(terms) if terms.len() == 1 => terms.first()?,
            _ => return None,
        },
        _ => return None,
    };
    Some(status_word(file.board, file.path, term))
}

fn names<'a>(keys: impl IntoIterator<Item = &'a str>) -> String {
    list(keys.into_iter().map(|key| format!("`{key}`")))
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
            safety: Safety::Safe,
            subject: "Add required fields whose values are known",
        }),
    },
    check: missing_default,
};

fn missing_default(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for file in validated::files(board, out) {
        let known = missing(&file).filter_map(|(key, source)| {
            if let Source::Known(value) = source { Some((key, value)) } else { None }
        });
        let values: Vec<_> = known.collect();
        if !values.is_empty() {
            let message = format!("no {}", names(values.iter().map(|(key, _)| *key)));
            out.add(file.fault(None, message).fix(Safety::Safe, file.set(&values)));
        }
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
        repair: Some(Repair { safety: Safety::Safe, subject: "Add creation dates from history" }),
    },
    check: missing_created_date,
};

fn missing_created_date(Context { board, around }: &Context<'_>, out: &mut Outcome) {
    for file in validated::files(board, out) {
        let keys: Vec<_> = missing(&file)
            .filter(|(_, source)| *source == Source::History)
            .map(|(key, _)| key)
            .collect();
        if !keys.is_empty() {
            let edits = around.history.added(file.path).and_then(|day| {
                file.set(
                    &keys
                        .iter()
                        .map(|key| (*key, Value::Literal(day.to_string())))
                        .collect::<Vec<_>>(),
                )
            });
            out.add(file.fault(None, format!("no {}", names(keys))).fix(Safety::Safe, edits));
        }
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
            safety: Safety::Safe,
            subject: "Mark required fields that need a person",
        }),
    },
    check: missing_field,
};

fn missing_field(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for record in board.records() {
        let Some(document) =
            record.document().filter(|document| document.conflict_line().is_none())
        else {
            continue;
        };
        if matches!(document.frontmatter(), Frontmatter::Absent) && !record.dialect.is_strict {
            let mut fault = Fault::new(Location::line(&record.path, 1), "there is no frontmatter")
                .about(record.subject());
            fault.affected_fields =
                record.dialect.required.iter().map(|&key| key.to_owned()).collect();
            out.add(fault);
        }
    }
    for file in validated::files(board, out) {
        let keys: Vec<_> = missing(&file)
            .filter(|(_, source)| *source == Source::Person)
            .map(|(key, _)| key)
            .collect();
        if keys.is_empty() {
            continue;
        }
        let mut fault = file.fault(None, format!("no {}", names(keys.iter().copied())));
        let block = file.document.source().get(file.fields.block.clone()).unwrap_or_default();
        let reminders = keys.iter().filter_map(|key| {
            let (field, opening) =
                (file.field(key)?, format!("# TODO: set `{}`", crate::words::inert(key)));
            let choices = if field.values.is_empty() {
                String::new()
            } else {
                format!(" to one of {}", list(&field.values))
            };
            let line = format!("{opening}{}", crate::words::inert(&choices));
            (!block.contains(&opening))
                .then(|| fields::append_line(file.document, file.fields, &line))
        });
        let reminders: Vec<_> = reminders.collect();
        if !reminders.is_empty() {
            fault = fault.fix(
                Safety::Safe,
                Edit::splice(file.path, file.document, reminders).map(|edit| vec![edit]),
            );
        }
        fault.affected_fields = keys.into_iter().map(str::to_owned).collect();
        out.add(fault);
    }
}

pub const EMPTY_STUB: Rule = Rule {
    info: RuleInfo {
        name: "empty-stub",
        check: "L1-G",
        level: 1,
        severity: Severity::Warning,
        summary: "An open task or bug does not say what is wanted",
        explanation: "An agent that picks it up has only the title to go by. Any one of the sections \
            Objective, Description, Requirements, Goal, Summary or Acceptance Criteria is \
            enough, and for a bug Reproduction is too. Finished records are left alone.",
        example: "A pending task whose body is only \"# Task 007: Export\"",
        repair: None,
    },
    check: empty_stub,
};

fn empty_stub(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (record, document, _) in out.readable(board.tasks.records.iter().chain(&board.bugs.records))
    {
        if !record.status().is_some_and(Status::is_finished) && !states_its_goal(document) {
            let message =
                format!("{} has neither an objective nor acceptance criteria", record.subject());
            out.add(Fault::new(Location::line(&record.path, 1), message).about(record.subject()));
        }
    }
}

fn states_its_goal(document: &Document) -> bool {
    const SECTIONS: [&str; 7] =
        ["objective", "description", "requirement", "goal", "summary", "criteria", "reproduc"];
    document.prose().any(|line| {
        line.heading().is_some_and(|(depth, title)| {
            let title = fold(title.text);
            let next = document.source()[line.next..].trim_start();
            let next_depth = next.len() - next.trim_start_matches('#').len();
            depth > 1
                && SECTIONS.iter().any(|section| title.contains(section))
                && !next.is_empty()
                && !next.starts_with(stubs::NOTICE)
                && !(1..=depth).contains(&next_depth)
        })
    })
}
