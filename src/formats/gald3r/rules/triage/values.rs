//! L1-F and L1-L's validation: values that are misspelt, aliased or not allowed.

use crate::base::words::quote;
use crate::formats::gald3r::project::validated::{self};
use crate::formats::gald3r::project::verdicts::{self, Verdict};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::finding::{Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::fields::Value;

/// What to say of a verdict that is the rule's own, and the value to write instead if there is one.
type Describe = for<'v> fn(Verdict<'v>) -> Option<(String, Option<&'v str>)>;

fn report(context: &Context<'_>, out: &mut Outcome, describe: Describe) {
    out.readable(context.board.records());
    for file in validated::files(context.board) {
        for (key, text, verdict) in verdicts::of(&file) {
            let Some((predicate, replacement)) = describe(verdict) else { continue };
            let value = if text.is_empty() { String::new() } else { quote(text) + " " };
            let fault = file.fault(key, format!("{key} {value}{predicate}")).aspect(key);
            out.add(match replacement {
                Some(word) => fault.fix(Proof::SameValue, file.set(&[(key, Value::text(word))])),
                None => fault,
            });
        }
    }
}

fn has_standard(Context { board, .. }: &Context<'_>, out: &mut Outcome) -> bool {
    board.schemas.built_in.is_some() || out.need(&board.schemas.registry).is_some()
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
            Optional fields and the statuses of workflow profiles are never rewritten. Where no \
            schemas are installed, built-in lists of statuses, priorities and aliases stand in.",
        example: "priority: urgent",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Replace aliases with the schema's values",
        }),
    },
    needs: &[],
    check: value_alias,
};

fn value_alias(context: &Context<'_>, out: &mut Outcome) {
    if has_standard(context, out) {
        report(context, out, |verdict| match verdict {
            Verdict::Alias(word) => Some((format!("stands for `{word}`"), Some(word))),
            _ => None,
        });
    }
}

pub const INVALID_VALUE: Rule = Rule {
    info: RuleInfo {
        name: "invalid-value",
        check: "L1-L",
        level: 1,
        severity: Severity::Note,
        summary: "A value does not fit the schema",
        explanation: "The value is not among those listed, is too short, or is not a date or number. \
            Boards often use more types than their schema lists, so the value is kept.",
        example: "type: chore-ish",
        repair: None,
    },
    needs: &[],
    check: invalid_value,
};

fn invalid_value(context: &Context<'_>, out: &mut Outcome) {
    if has_standard(context, out) {
        report(context, out, |verdict| {
            if let Verdict::Invalid(cause) = verdict { Some((cause, None)) } else { None }
        });
    }
}
