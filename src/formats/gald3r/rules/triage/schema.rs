//! L1-L: the installed schemas themselves, and the version that each record is stamped with.
//!
//! A file from a newer schema is never touched.

use crate::formats::gald3r::project::{schemas, validated};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::fields::Value;

pub const MALFORMED_SCHEMA: Rule = Rule {
    info: RuleInfo {
        name: "malformed-schema",
        check: "L1-L",
        level: 1,
        severity: Severity::Error,
        summary: "A schema file or workflow profile cannot be read",
        explanation: "What the file would have checked or allowed is unknown. The other rules still \
            run, with the fields and statuses that gald3r itself defines.",
        example: "_registry.yaml has an unclosed list",
        repair: None,
    },
    needs: &[],
    check: malformed_schema,
};

fn malformed_schema(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if board.schemas.broken.is_empty() {
        out.need(&board.schemas.registry);
    }
    for (location, cause) in &board.schemas.broken {
        out.add(Fault::new(location.clone(), format!("cannot be used: {cause}")));
    }
}

pub const NEWER_SCHEMA: Rule = Rule {
    info: RuleInfo {
        name: "newer-schema",
        check: "L1-L",
        level: 1,
        severity: Severity::Note,
        summary: "A file follows a newer schema than the installed one",
        explanation: "It was written by a later gald3r, whose rules are unknown here. It is not \
            validated, and no fix touches it.",
        example: "schema_version: task-file-v2, with v1 in the registry",
        repair: None,
    },
    needs: &[],
    check: newer_schema,
};

fn newer_schema(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if out.need(&board.schemas.registry).is_none() {
        return;
    }
    for (path, document) in
        board.documents().filter(|(path, document)| board.schemas.is_newer(path, document))
    {
        let message = format!(
            "has schema version {}, which is newer than the registry's",
            schemas::version_of(document)
        );
        out.add(Fault::new(Location::line(path, 1), message).about(board.subject_at(path)));
    }
}

pub const OLD_SCHEMA: Rule = Rule {
    info: RuleInfo {
        name: "old-schema",
        check: "L1-L",
        level: 1,
        severity: Severity::Note,
        summary: "A record is stamped with an older schema, or with none",
        explanation: "The stamp tells later releases which migrations a record still needs. The fix \
            sets schema_version from the registry and gald3r_rel_version from the \
            identity, after the fields that the schema has added since are filled in.",
        example: "A task has no `schema_version:` line",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Stamp records with the current schema",
        }),
    },
    needs: &[],
    check: old_schema,
};

fn old_schema(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(registry) = out.need(&board.schemas.registry) else { return };
    for registered in registry.iter().filter(|registered| !registered.is_installed) {
        out.skip(format!("the schema `{}` is not installed", registered.id));
    }
    out.readable(board.records());
    for file in validated::files(board).filter(|file| file.schema().is_some()) {
        let Some(registered) =
            file.registered.filter(|registered| file.version() < registered.version)
        else {
            continue;
        };
        let mut values = vec![("schema_version", Value::Text(registered.stamp()))];
        let stamped = file
            .fields
            .text("gald3r_rel_version")
            .and_then(|text| semver::Version::parse(text).ok());
        values.extend(
            board
                .recorded_version()
                .filter(|version| stamped.as_ref() < Some(version))
                .map(|version| ("gald3r_rel_version", Value::Text(version.to_string()))),
        );
        let message = format!(
            "has schema version {}, and the current one is {}",
            file.version(),
            registered.version
        );
        out.add(file.fault("schema_version", message).fix(Proof::Missing, file.set(&values)));
    }
}
