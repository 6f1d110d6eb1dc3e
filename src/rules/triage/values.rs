//! L1-F and L1-L's validation: values that are misspelt, aliased or not allowed.
//!
//! Each value gets one verdict. One that cannot be mapped is reported and never replaced.

use super::validated::{self, Validated};
use crate::board::RecordId;
use crate::board::gald3r::schemas::Field;
use crate::finding::{Fault, Repair, RuleInfo, Safety, Severity};
use crate::rules::{Context, Outcome, Rule};
use crate::syntax::dates::Moment;
use crate::syntax::fields::Value;
use crate::syntax::yaml::Node;
use crate::words::{list, quote};

enum Verdict<'a> {
    Misspelt(&'a str),
    Alias(&'a str),
    UnknownStatus,
    Invalid(String),
}

/// Each value of the file that is not as it should be, with its key and text.
fn verdicts<'a>(file: &Validated<'a>) -> impl Iterator<Item = (&'a str, &'a str, Verdict<'a>)> {
    let described =
        file.schema().into_iter().flat_map(|schema| schema.required.iter().chain(&schema.optional));
    let keys =
        described.map(|(key, _)| key.as_str()).filter(|key| *key != "status").chain(["status"]);
    keys.filter_map(|key| {
        let node = file.fields.get(key).filter(|node| !node.is_blank())?;
        let text = node.text().unwrap_or_default();
        let verdict = if key == "status" && file.record.is_some() {
            judge_status(file, text)
        } else {
            judge(file, key, node)
        };
        Some((key, text, verdict?))
    })
}

fn judge_status<'a>(file: &Validated<'a>, text: &str) -> Option<Verdict<'a>> {
    let record = file.record?;
    let vocabulary = &file.board.ledger(record.kind).vocabulary;
    let field = file.field("status").filter(|field| !field.values.is_empty());
    if vocabulary.is_from_profile(text) || field.is_some_and(|field| field.accepts(text)) {
        return None;
    }
    let accepts = |word: &&str| field.is_none_or(|field| field.accepts(word));
    let spelling = record.term.as_ref().and_then(|term| term.spelling_of(text));
    if let Some(word) = spelling.filter(accepts) {
        return (!word.eq_ignore_ascii_case(text)).then_some(Verdict::Misspelt(word));
    }
    // A mapping's target may be a word that this schema no longer has; a synonym then stands in.
    let target =
        file.board.schemas.alias("status", text).filter(|_| field.is_some()).and_then(|target| {
            let synonyms = vocabulary
                .by_word(target)
                .into_iter()
                .flat_map(|term| &term.words)
                .map(String::as_str);
            [target].into_iter().chain(synonyms).find(accepts)
        });
    match (target, spelling, field) {
        (Some(target), ..) => Some(Verdict::Alias(target)),
        (None, Some(_), Some(field)) => Some(not_listed(field)),
        _ => Some(Verdict::UnknownStatus),
    }
}

fn judge<'a>(file: &Validated<'a>, key: &str, node: &Node) -> Option<Verdict<'a>> {
    let field = file.field(key)?;
    let invalid = |cause: &str| Some(Verdict::Invalid(cause.to_owned()));
    let Some(text) = node.text() else {
        return if ["integer", "string", "enum", "date"].contains(&field.kind.as_str()) {
            invalid("is not a single value")
        } else {
            None
        };
    };
    if !field.accepts(text) {
        let is_required = file.schema()?.required.iter().any(|(required, _)| required == key);
        let target = file
            .board
            .schemas
            .alias(key, text)
            .filter(|target| is_required && field.accepts(target));
        return Some(target.map_or_else(|| not_listed(field), Verdict::Alias));
    }
    // Ids are integers by the schema, and spelled in many ways by everyone.
    let is_id =
        || crate::board::Kind::ALL.into_iter().any(|kind| RecordId::parse(kind, text).is_some());
    match field.kind.as_str() {
        "date"
            if file.record.is_some() && is_date_key(key) && Moment::ambiguity(text).is_some() =>
        {
            None
        }
        "date" if !text.contains("YYYY") => Moment::parse(text)
            .err()
            .map(|cause| Verdict::Invalid(cause.replacen(&(quote(text) + " "), "", 1))),
        "integer" if text.parse::<i64>().is_err() && !is_id() => invalid("is not a whole number"),
        _ if text.chars().count() < field.min_length => {
            invalid(&format!("is shorter than {} characters", field.min_length))
        }
        _ => None,
    }
}

fn not_listed(field: &Field) -> Verdict<'static> {
    Verdict::Invalid(format!("is not one of {}", list(&field.values)))
}

/// What to say of a verdict that is the rule's own, and the value to write instead if there is one.
type Describe = for<'v> fn(Verdict<'v>) -> Option<(String, Option<&'v str>)>;

fn report(context: &Context<'_>, out: &mut Outcome, describe: Describe) {
    for file in validated::files(context.board, out) {
        for (key, text, verdict) in verdicts(&file) {
            let Some((predicate, replacement)) = describe(verdict) else { continue };
            let value = if text.is_empty() { String::new() } else { quote(text) + " " };
            let fault = file.fault(Some(key), format!("{key} {value}{predicate}")).aspect(key);
            out.add(match replacement {
                Some(word) => fault.fix(Safety::Safe, file.set(&[(key, Value::text(word))])),
                None => fault,
            });
        }
    }
}

pub const STATUS_SPELLING: Rule = Rule {
    info: RuleInfo {
        name: "status-spelling",
        check: "L1-F",
        level: 1,
        severity: Severity::Warning,
        summary: "A status is written with the wrong separator",
        explanation: "Tools that compare statuses as text do not find in_progress when they look for \
            in-progress. Letter case is not a fault.",
        example: "status: in_progress",
        repair: Some(Repair { safety: Safety::Safe, subject: "Spell statuses the standard way" }),
    },
    check: status_spelling,
};

fn status_spelling(context: &Context<'_>, out: &mut Outcome) {
    report(context, out, |verdict| match verdict {
        Verdict::Misspelt(word) => Some((format!("is spelled `{word}`"), Some(word))),
        _ => None,
    });
}

pub const VALUE_ALIAS: Rule = Rule {
    info: RuleInfo {
        name: "value-alias",
        check: "L1-L",
        level: 1,
        severity: Severity::Warning,
        summary: "A value that the schema rejects has a known replacement",
        explanation: "_fix_mappings.yaml lists what such values mean. Only a value that the schema \
            rejects is replaced, and only by one that it accepts.\n\n\
            Optional fields and the statuses of workflow profiles are never rewritten.",
        example: "priority: urgent",
        repair: Some(Repair {
            safety: Safety::Safe,
            subject: "Replace aliases with the schema's values",
        }),
    },
    check: value_alias,
};

fn value_alias(context: &Context<'_>, out: &mut Outcome) {
    if out.need(&context.board.schemas.registry).is_some() {
        report(context, out, |verdict| match verdict {
            Verdict::Alias(word) => Some((format!("stands for `{word}`"), Some(word))),
            _ => None,
        });
    }
}

pub const UNKNOWN_STATUS: Rule = Rule {
    info: RuleInfo {
        name: "unknown-status",
        check: "L1-F",
        level: 1,
        severity: Severity::Warning,
        summary: "A record's status is not one that the board knows",
        explanation: "Neither gald3r, the installed schema nor a workflow profile has this status, \
            so the record cannot be compared with its row. To add one, list it under \
            task_statuses in config/workflow_profiles/, or under statuses in Backlog.md's config.",
        example: "status: nearly",
        repair: None,
    },
    check: unknown_status,
};

fn unknown_status(context: &Context<'_>, out: &mut Outcome) {
    if context.board.config.as_ref().is_some_and(|config| out.need(&config.statuses).is_none()) {
        return;
    }
    report(context, out, |verdict| {
        matches!(verdict, Verdict::UnknownStatus).then(|| ("is not a known status".into(), None))
    });
}

pub const INVALID_VALUE: Rule = Rule {
    info: RuleInfo {
        name: "invalid-value",
        check: "L1-L",
        level: 1,
        severity: Severity::Note,
        summary: "A value does not fit the installed schema",
        explanation: "The value is not among those listed, is too short, or is not a date or number. \
            Boards often use more types than their schema lists, so the value is kept.",
        example: "type: chore-ish",
        repair: None,
    },
    check: invalid_value,
};

fn invalid_value(context: &Context<'_>, out: &mut Outcome) {
    if out.need(&context.board.schemas.registry).is_some() {
        report(context, out, |verdict| {
            if let Verdict::Invalid(cause) = verdict { Some((cause, None)) } else { None }
        });
    }
}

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
    check: ambiguous_date,
};

/// The keys that `ambiguous-date` reads, and that `invalid-value` therefore leaves to it.
fn is_date_key(key: &str) -> bool {
    ["_date", "_at", "created"].iter().any(|end| key.ends_with(end))
}

fn ambiguous_date(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (record, _, fields) in out.readable(board.records()) {
        let dates = fields.entries.iter().filter(|entry| is_date_key(&entry.key));
        for (key, ambiguity) in
            dates.filter_map(|entry| Some((&*entry.key, Moment::ambiguity(entry.value.text()?)?)))
        {
            out.add(
                Fault::new(record.location_of(key), format!("{key} {ambiguity}"))
                    .about(record.subject())
                    .aspect(key),
            );
        }
    }
}
