//! Files that cannot be read or trusted. Each gives one finding, and other rules leave it alone.

use crate::finding::{BlindSpot, Fault, Location, Repair, RuleInfo, Safety, Severity};
use crate::rules::{Context, Outcome, Rule};
use crate::series::Edit;
use crate::snapshot::File;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::quoting;
use crate::words::list;

pub const UNREADABLE_FILE: Rule = Rule {
    info: RuleInfo {
        name: "unreadable-file",
        check: "L1-F",
        level: 1,
        severity: Severity::Error,
        summary: "A record or root file cannot be read",
        explanation: "The file is a symbolic link, is not text, is over 32 MiB, or cannot be opened. \
            It keeps its id, so its row is no phantom, but nothing in it is checked and no \
            fix that depends on it is made.",
        example: "tasks/task004_export.md is a link to a file outside the board",
        repair: None,
    },
    check: unreadable_file,
};

fn unreadable_file(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let folders = board.ledgers().into_iter().filter_map(|ledger| ledger.blind_spot.as_ref());
    let folders = folders.filter_map(|path| Some((path, board.snapshot.file(path)?)));
    let files =
        board.files().filter(|(path, file)| file.document().is_none() && board.relies_on(path));
    for (path, file) in files.chain(folders) {
        if let File::Opaque(why) = file {
            out.add(
                Fault::new(Location::file(path), format!("it {why}")).about(board.subject_at(path)),
            );
        }
    }
}

pub const CONFLICT_MARKERS: Rule = Rule {
    info: RuleInfo {
        name: "conflict-markers",
        check: "L1-F",
        level: 1,
        severity: Severity::Error,
        summary: "A file holds an unresolved merge conflict",
        explanation: "The file says two things at once. No fix touches it, and if it is an index, \
            every check and fix that depends on its rows waits until it is resolved.\n\n\
            Markers inside a fenced code block are taken for a sample.",
        example: "<<<<<<< HEAD\n\
            - [✅] **Task 004**: Export\n\
            =======\n\
            - [🔄] **Task 004**: Export\n\
            >>>>>>> topic",
        repair: None,
    },
    check: conflict_markers,
};

fn conflict_markers(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let unreadable = board.files().filter(|(_, file)| file.document().is_none());
    out.blind_spots.extend(unreadable.map(|(path, _)| BlindSpot::File(path.clone())));
    for (path, document) in board.documents() {
        if let Some(line) = document.conflict_line() {
            out.add(
                Fault::new(Location::line(path, line), "a merge left conflict markers")
                    .about(board.subject_at(path)),
            );
        }
    }
}

pub const MALFORMED_FRONTMATTER: Rule = Rule {
    info: RuleInfo {
        name: "malformed-frontmatter",
        check: "L1-F",
        level: 1,
        severity: Severity::Error,
        summary: "A record's frontmatter is not valid YAML",
        explanation: "Tools that cannot parse a record skip it. The usual cause is a value that \
            needed quotes, and the fix adds them to that value alone.\n\n\
            Anything else, such as an unclosed list or a key that appears twice, is left \
            to you. The record keeps its id meanwhile.",
        example: "title: Fix: the thing",
        repair: Some(Repair {
            safety: Safety::Safe,
            subject: "Quote values that break their frontmatter",
        }),
    },
    check: malformed_frontmatter,
};

fn malformed_frontmatter(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let records =
        board.records().chain(&board.tasks.drafts).map(|record| (&record.path, &record.file));
    for (path, file) in
        records.chain(board.subsystems.specs.iter().map(|spec| (&spec.path, &spec.file)))
    {
        let Some(document) = file.document().filter(|document| document.conflict_line().is_none())
        else {
            out.blind_spots.push(BlindSpot::File(path.clone()));
            continue;
        };
        if matches!(document.frontmatter(), Frontmatter::Absent) && board.tasks.dialect.is_strict {
            out.add(
                Fault::new(Location::line(path, 1), "there is no frontmatter")
                    .about(board.subject_at(path)),
            );
        }
        let Frontmatter::Malformed { error, .. } = document.frontmatter() else { continue };
        let fault = match quoting::unquoted_values(document) {
            Some(values) => {
                let location = Location::line(path, values.first().map_or(1, |value| value.line));
                let message = format!(
                    "the value of {} needs quotes",
                    list(values.iter().map(|value| format!("`{}`", value.key)))
                );
                let edit = Edit::splice(
                    path,
                    document,
                    values.into_iter().map(|value| value.splice).collect(),
                );
                Fault::new(location, message).fix(Safety::Safe, edit.map(|edit| vec![edit]))
            }
            None => Fault::new(
                Location::line(path, document.line_at(error.offset)),
                format!("invalid YAML: {}", error.cause),
            ),
        };
        out.add(fault.about(board.subject_at(path)));
    }
}
