//! L1-C and L1-I: the identity and its version.

use semver::Version;

use crate::base::words::{fold, list, quote};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::project::identity::Identity;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::{Document, Splice, Text};

const DEFAULTS: [(&str, &str); 3] =
    [("user_id", "unknown"), ("user_name", "unknown"), ("vault_location", "{LOCAL}")];

pub const MISSING_PROJECT_ID: Rule = Rule {
    info: RuleInfo {
        name: "missing-project-id",
        check: "L1-C",
        level: 1,
        severity: Severity::Error,
        summary: "The identity has no project id",
        explanation: "Other projects know this one by its id, so a repair must not pick one in \
            passing. `git medic init` proposes a new one.",
        example: "project_id={project_id}",
        repair: None,
    },
    needs: &[],
    check: missing_project_id,
};

fn missing_project_id(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if let Some(identity) =
        out.need(&board.identity).filter(|identity| identity.get("project_id").is_none())
    {
        out.add(Fault::new(
            place(board, identity, "project_id"),
            "`project_id` is not filled in; `git medic init` sets it",
        ));
    }
}

pub const INCOMPLETE_IDENTITY: Rule = Rule {
    info: RuleInfo {
        name: "incomplete-identity",
        check: "L1-C",
        level: 1,
        severity: Severity::Warning,
        summary: "The identity lacks a value that has a default",
        explanation: "Hooks and skills read these keys without checking for them. user_id and \
            user_name become \"unknown\", and vault_location becomes {LOCAL}.",
        example: "user_id={USER_ID}",
        repair: Some(Repair { proof: Proof::Missing, subject: "Fill in the identity's defaults" }),
    },
    needs: &[],
    check: incomplete_identity,
};

fn incomplete_identity(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some((identity, document)) = with_document(board, out) else {
        return;
    };
    if board.is_marker_only() {
        return;
    }
    let missing: Vec<_> =
        DEFAULTS.into_iter().filter(|(key, _)| identity.get(key).is_none()).collect();
    if let Some((first, _)) = missing.first() {
        let message = format!("not filled in: {}", list(missing.iter().map(|(key, _)| key)));
        let splices =
            missing.iter().map(|(key, value)| identity.set(document, key, value)).collect();
        let edit = Edit::splice(&board.layout.identity(), document, splices).map(Edit::in_data);
        out.add(
            Fault::new(place(board, identity, first), message)
                .fix(Proof::Missing, edit.map(|edit| vec![edit])),
        );
    }
}

pub const INVALID_IDENTITY: Rule = Rule {
    info: RuleInfo {
        name: "invalid-identity",
        check: "L1-C",
        level: 1,
        severity: Severity::Warning,
        summary: "A value of the identity is missing or has the wrong form",
        explanation: "project_id is a UUID, gald3r_version is a semantic version, and project_name \
            is filled in. Without a version, an upgrade cannot be detected.",
        example: "gald3r_version=latest",
        repair: None,
    },
    needs: &[],
    check: invalid_identity,
};

fn invalid_identity(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(identity) = out.need(&board.identity) else { return };
    let mut report = |key: &str, message: String| {
        out.add(Fault::new(place(board, identity, key), message).aspect(key))
    };
    if let Some(id) = identity.get("project_id").filter(|id| uuid::Uuid::try_parse(id).is_err()) {
        report("project_id", format!("`project_id` {} is not a UUID", quote(id)));
    }
    if identity.get("project_name").is_none() {
        report("project_name", "`project_name` is not filled in; `git medic init` sets it".into());
    }
    let key = Identity::VERSION_KEY;
    match (identity.get(key), identity.version()) {
        (None, _) if !board.is_marker_only() => report(key, format!("`{key}` is not filled in")),
        (Some(text), None) => {
            report(key, format!("`{key}` {} is not a version such as 1.2.0", quote(text)))
        }
        _ => {}
    }
}

pub const PROJECT_NAME: Rule = Rule {
    info: RuleInfo {
        name: "project-name",
        check: "L1-C",
        level: 1,
        severity: Severity::Note,
        summary: "The project's name differs from its folder's",
        explanation: "This can mean that the board was copied from another project along with its \
            id. A clone may have any name, so it is only a note.\n\n\
            Letter case and punctuation do not count, and a linked worktree is judged by \
            the main one.",
        example: "project_name=lighthouse, in a folder named harbour",
        repair: None,
    },
    needs: &[],
    check: project_name,
};

fn project_name(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let Some(identity) = out.need(&board.identity) else { return };
    let Some(folder) = Some(board.layout.project.file_name())
        .filter(|name| !name.is_empty())
        .or(env.surroundings.folder_name())
    else {
        return out.skip("only a worktree has a folder name");
    };
    if let Some(name) = identity.get("project_name").filter(|name| fold(name) != fold(folder)) {
        let message =
            format!("the project is named {}, but its folder {}", quote(name), quote(folder));
        out.add(Fault::new(place(board, identity, "project_name"), message));
    }
}

pub const OUTDATED_VERSION: Rule = Rule {
    info: RuleInfo {
        name: "outdated-version",
        check: "L1-I",
        level: 1,
        severity: Severity::Warning,
        summary: "A newer framework is installed than the identity records",
        explanation: "The framework's version is the highest that .gald3r_sys/VERSION and its template give. The fix records \
            it in .identity, and adds a line to reports/UPGRADE_LOG.md in the same commit.\n\n\
            A lower or unknown framework version changes nothing.",
        example: "gald3r_version=1.9.0, with framework 1.10.0 installed",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Record the installed gald3r version",
        }),
    },
    needs: &[],
    check: outdated_version,
};

fn outdated_version(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let Some((identity, document)) = with_document(board, out) else { return };
    let Some(installed) = &board.framework_version else {
        return out.skip("no framework version is installed");
    };
    let Some(recorded) = identity.version() else {
        return out.skip("the identity has no valid version");
    };
    if recorded.cmp_precedence(installed).is_lt() {
        let bump = vec![identity.set(document, Identity::VERSION_KEY, &installed.to_string())];
        let edits = [
            Edit::splice(&board.layout.identity(), document, bump).map(Edit::in_data),
            log_upgrade(board, env.now.date_naive(), &recorded, installed),
        ];
        let message = format!("the identity records {recorded}, and {installed} is installed");
        out.add(
            Fault::new(place(board, identity, Identity::VERSION_KEY), message)
                .fix(Proof::Missing, edits.into_iter().collect()),
        );
    }
}

fn log_upgrade(
    board: &Board,
    day: chrono::NaiveDate,
    from: &Version,
    to: &Version,
) -> Result<Edit, Withheld> {
    let (path, entry) = (board.layout.upgrade_log(), format!("- {day}: gald3r {from} to {to}"));
    let Some(log) = board.snapshot.document(&path) else {
        return Edit::create(
            &board.snapshot,
            path,
            Text::plain(format!("# Upgrade Log\n\n{entry}\n")),
        );
    };
    Edit::splice(&path, log, vec![Splice::append_line(log, &entry)])
}

fn with_document<'a>(board: &'a Board, out: &mut Outcome) -> Option<(&'a Identity, &'a Document)> {
    out.need(&board.identity).zip(board.snapshot.document(&board.layout.identity()))
}

fn place(board: &Board, identity: &Identity, key: &str) -> Location {
    Location::line(&board.layout.identity(), identity.entry(key).map_or(1, |entry| entry.line))
}
