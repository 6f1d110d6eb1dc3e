//! L1-D: the subsystem registry against the tasks and spec files.

use std::collections::HashSet;

use crate::base::words::{fold, quote};
use crate::formats::gald3r::project::subsystems::{is_placeholder, subject};
use crate::formats::gald3r::records::stubs;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;

pub const UNREGISTERED_SUBSYSTEM: Rule = Rule {
    info: RuleInfo {
        name: "unregistered-subsystem",
        check: "L1-D",
        level: 1,
        severity: Severity::Note,
        summary: "A subsystem is in use but not in the registry",
        explanation: "A task names it or a spec file describes it, and SUBSYSTEMS.md does not. The \
            fix adds a row to the index table, where there is one.\n\n\
            Names are compared without letter case, spaces, hyphens or underscores.",
        example: "A task has `subsystems: [export]`, and SUBSYSTEMS.md has no such row",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Register the subsystems that are in use",
        }),
    },
    needs: &[],
    check: unregistered_subsystem,
};

fn unregistered_subsystem(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let subsystems = &board.subsystems;
    let Some(registry) = out.need(&subsystems.registry) else { return };
    let mut known = registry.known.clone();
    let mut report = |location, name: &str, status: &str, spec: Option<&str>| {
        let row = registry.insertion(name, status, spec);
        let edits = row.and_then(|row| {
            Ok(vec![Edit::splice(&subsystems.path, &registry.document, vec![row])?])
        });
        let fault =
            Fault::new(location, format!("subsystem {} is not in SUBSYSTEMS.md", quote(name)));
        out.add(fault.about(subject(name)).fix(Proof::Missing, edits));
    };
    for spec in &subsystems.specs {
        // A file without frontmatter may be any note; a broken one has its own finding.
        let fields = spec.fields();
        if let Some(fields) = fields.filter(|_| {
            !spec.keys().iter().any(|key| known.contains(key)) && !is_placeholder(&spec.name)
        }) {
            let status = fields.text("status").unwrap_or("planned");
            report(
                Location::line(&spec.path, 1),
                &spec.name,
                status,
                spec.path.below(&board.layout.work),
            );
        }
        known.extend(spec.keys());
    }
    let mut seen = HashSet::new();
    for task in &board.tasks.records {
        for name in task
            .subsystems()
            .filter(|name| seen.insert(*name) && !is_placeholder(name) && known.insert(fold(name)))
        {
            let key = if task.line_of("subsystems").is_some() { "subsystems" } else { "subsystem" };
            report(task.location_of(key), name, "planned", None);
        }
    }
}

pub const MISSING_SUBSYSTEM_SPEC: Rule = Rule {
    info: RuleInfo {
        name: "missing-subsystem-spec",
        check: "L1-D",
        level: 1,
        severity: Severity::Note,
        summary: "The registry names a spec file that does not exist",
        explanation: "Agents are told to read a subsystem's spec before they change it. A row that \
            names no file, or a subsystem that is described under its heading, is fine. \
            At level 2 the fix makes a stub.",
        example: "| export | active | `subsystems/export.md` | CSV writer |",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Create the spec files that the registry names",
        }),
    },
    needs: &[],
    check: missing_subsystem_spec,
};

fn missing_subsystem_spec(context @ Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(registry) = out.need(&board.subsystems.registry) else { return };
    for entry in board.subsystems.without_spec(registry) {
        if let Some(file) = &entry.spec_file {
            let message = format!(
                "subsystem {} has no {} under subsystems/",
                quote(&entry.name),
                quote(file)
            );
            let fault = Fault::new(Location::line(&board.subsystems.path, entry.line), message)
                .about(subject(&entry.name));
            out.add(
                fault.fix(
                    Proof::Missing,
                    context
                        .env
                        .require_level(2)
                        .and_then(|()| spec_stub(context, &entry.name, Some(file))),
                ),
            );
        }
    }
}

pub fn spec_stub(
    Context { board, .. }: &Context<'_>,
    name: &str,
    file: Option<&str>,
) -> Result<Vec<Edit>, Withheld> {
    let file = file.map_or_else(|| stubs::slug(name, "-") + ".md", str::to_owned);
    let path = board
        .layout
        .folder
        .child(&format!("subsystems/{file}"))
        .map_err(|error| error.message())?;
    let text = stubs::subsystem(board, &path, name);
    Ok(vec![Edit::create(&board.snapshot, path, text)?])
}
