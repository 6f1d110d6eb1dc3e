//! L1-A and L1-B: required folders, root files and their sections.

use crate::base::words::fold;
use crate::formats::gald3r::layout::LINKING;
use crate::formats::gald3r::project::skeleton::{self, FOLDERS, ROOT_FILES, Restoration};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::formats::gald3r::{Board, Layout};
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;

pub const MISSING_FOLDER: Rule = Rule {
    info: RuleInfo {
        name: "missing-folder",
        check: "L1-A",
        level: 1,
        severity: Severity::Note,
        summary: "A required folder is missing",
        explanation: "Agents move records into these folders and fail when one is not there. Git \
            stores no empty folder, so each gets a .gitkeep.\n\n\
            The folder is restored from .gald3r_sys/template_verification/ where that has \
            it.",
        example: ".gald3r/tasks/ has no paused/",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Create the board's missing folders",
        }),
    },
    needs: &[],
    check: missing_folder,
};

fn missing_folder(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if !has_structure(board, out) {
        return;
    }
    for name in FOLDERS {
        let path = board.layout.path(name);
        if LINKING.contains(&name) && !board.layout.each_of(&board.snapshot, &LINKING).is_empty() {
            continue;
        }
        // A missing parent is the one cause; the folders inside it follow in the next round.
        if !board.snapshot.exists(&path)
            && board.snapshot.exists(&path.parent())
            && board.snapshot.obstacle(&path).is_none()
        {
            let restoration = skeleton::folder_restoration(&board.layout, &board.snapshot, name);
            out.add(restore(board, Location::file(&path), "folder", restoration).aspect(name));
        }
    }
}

pub const MISSING_FILE: Rule = Rule {
    info: RuleInfo {
        name: "missing-file",
        check: "L1-B",
        level: 1,
        severity: Severity::Warning,
        summary: "A required root file is missing",
        explanation: "Agents read the eight root files at the start of a session. A missing one is \
            restored from the framework's template, or else created as an empty stub.\n\n\
            The fix invents no content. If the file was deleted by mistake, `git restore` \
            is the better cure.",
        example: ".gald3r/ has no BUGS.md",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Restore the board's missing root files",
        }),
    },
    needs: &[],
    check: missing_file,
};

fn missing_file(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if !has_structure(board, out) {
        return;
    }
    for file in &ROOT_FILES {
        let path = board.layout.path(file.name);
        if !board.snapshot.exists(&path) {
            out.add(restore(
                board,
                Location::file(&path),
                "file",
                file.restoration(&board.layout, &board.snapshot),
            ));
        }
    }
}

pub const MISSING_SECTION: Rule = Rule {
    info: RuleInfo {
        name: "missing-section",
        check: "L1-B",
        level: 1,
        severity: Severity::Note,
        summary: "A root file lacks the section that agents look for",
        explanation: "PLAN.md needs Current Focus or Current Phase; FEATURES.md, Features Index or \
            PRD Index; PROJECT.md, Goals; CONSTRAINTS.md, Architectural Constraints or \
            Constraint Index; IDEA_BOARD.md, Active Ideas or Ideas.",
        example: "PLAN.md has a title and milestones, but no \"## Current Focus\"",
        repair: None,
    },
    needs: &[],
    check: missing_section,
};

fn missing_section(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    if !has_structure(board, out) {
        return;
    }
    for file in ROOT_FILES.iter().filter(|file| !file.sections.is_empty()) {
        let path = board.layout.path(file.name);
        let document = board.trusted(&path);
        let Some(document) = out.need(&document) else { continue };
        let mut headings = document.headings().filter(|(depth, _)| *depth > 1);
        if !headings.any(|(_, title)| {
            file.sections.iter().any(|name| fold(title.text).contains(&fold(name)))
        }) {
            out.add(Fault::new(
                Location::line(&path, 1),
                format!("no `## {}` section", file.sections[0]),
            ));
        }
    }
}

pub const MIXED_LAYOUT: Rule = Rule {
    info: RuleInfo {
        name: "mixed-layout",
        check: "L1-A",
        level: 1,
        severity: Severity::Warning,
        summary: "Records lie both in project/ and beside it",
        explanation: "Since version 5, gald3r keeps its records under project/, and those are the ones \
            that are examined. Move the others there, and import them with `gald3r db backfill`.",
        example: ".gald3r/project/tasks/task001_a.md and .gald3r/tasks/task002_b.md",
        repair: None,
    },
    needs: &[],
    check: mixed_layout,
};

fn mixed_layout(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Layout { folder, work, .. } = &board.layout;
    if work != folder
        && let Some(path) = Layout::new(folder.clone()).first_record(&board.snapshot)
    {
        let message = format!("this and any other record outside {work}/ is not examined");
        out.add(Fault::new(Location::file(path), message));
    }
}

fn has_structure(board: &Board, out: &mut Outcome) -> bool {
    if board.is_marker_only() {
        out.skip("a workspace member's board is only a marker");
        return false;
    }
    // The identity's absence says why; a damaged one is no reason to stop.
    board.layout.has_structure() || out.need(&board.identity).is_some()
}

fn restore(board: &Board, location: Location, noun: &str, restoration: Restoration) -> Fault {
    let source = if restoration.from_template { "; the template has a copy" } else { "" };
    let edits =
        restoration.files.into_iter().map(|(path, text)| Edit::create(&board.snapshot, path, text));
    Fault::new(location, format!("the {noun} is missing{source}"))
        .fix(Proof::Missing, edits.collect())
}
