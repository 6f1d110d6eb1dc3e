//! Files that cannot be read or trusted. Each gives one finding, and other rules leave it alone.

use super::{Context, Outcome, Rule};
use crate::base::path::RepoPath;
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{BlindSpot, Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::snapshot::{File, Opaque};
use crate::syntax::Encoding;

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
    needs: &[],
    check: unreadable_file,
};

fn unreadable_file(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let is_relied_on = |path: &RepoPath| {
        let mut indexes = board.collections.iter().filter_map(|one| one.index.as_ref());
        path.parent() == board.id.folder
            || indexes.any(|index| index.path.parent() == path.parent())
            || board.subject_at(path).is_some()
    };
    let files =
        board.files().filter(|(path, file)| file.document().is_none() && is_relied_on(path));
    let folders = board.collections.iter().filter_map(|one| one.blind_spot.as_ref());
    let folders = folders.filter_map(|path| Some((path, board.snapshot.file(path)?)));
    let has_folders = board.items().any(|item| item.folder.is_some());
    for (path, file) in files.chain(folders) {
        if let File::Opaque(why) = file {
            let fault =
                Fault::new(Location::file(path), format!("it {why}")).about(board.subject_at(path));
            // A link among folders is a second name for one, or leads to one that is kept elsewhere.
            let is_among_folders = has_folders
                && matches!(why, Opaque::Symlink(_))
                && !path.has_extension("md")
                && board.collections.iter().any(|all| all.folder == path.parent());
            out.add(fault.at_most(is_among_folders.then_some(Severity::Note)));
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
    needs: &[],
    check: conflict_markers,
};

fn conflict_markers(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let unreadable = board.files().filter(|(_, file)| file.document().is_none());
    out.blind_spots.extend(unreadable.map(|(path, _)| BlindSpot::File(path.clone())));
    let is_data = |path: &RepoPath| {
        !board.is_examined(path)
            && (board.data_files.contains(path)
                || (path.parent() == board.id.folder && path.has_extension("json")))
    };
    let data = board
        .snapshot
        .files()
        .filter(|(path, _)| is_data(path))
        .filter_map(|(path, file)| Some((path, file.document()?)));
    for (path, document) in board.documents().chain(data) {
        if let Some(line) = document.conflict_line() {
            out.add(
                Fault::new(Location::line(path, line), "a merge left conflict markers")
                    .about(board.subject_at(path)),
            );
        }
    }
}

pub const ENCODING: Rule = Rule {
    info: RuleInfo {
        name: "encoding",
        check: "L1-H",
        level: 1,
        severity: Severity::Note,
        summary: "A file is not UTF-8",
        explanation: "Agents and git expect UTF-8. git medic also reads UTF-16 and Windows-1252, and \
            its other fixes keep a file's encoding.\n\n\
            Converting needs review, since Windows-1252 is a guess and since some tool may \
            rely on UTF-16. Stray bytes in a UTF-8 file are left to you.",
        example: "An index, rewritten with PowerShell's > operator, is now UTF-16",
        repair: Some(Repair { proof: Proof::Heuristic, subject: "Convert files to UTF-8" }),
    },
    needs: &[],
    check: encoding,
};

fn encoding(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (path, document) in board.documents() {
        let fault = || {
            Fault::new(Location::line(path, 1), format!("is {}", document.encoding()))
                .about(board.subject_at(path))
        };
        match document.encoding() {
            Encoding::Utf8 { .. } => {}
            Encoding::DamagedUtf8 { .. } => out.add(fault()),
            _ => out.add(
                fault().fix(Proof::Heuristic, Ok(vec![Edit::reencode(path, Encoding::PLAIN)])),
            ),
        }
    }
}
