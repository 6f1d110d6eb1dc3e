//! L3-B: commands against the skills that they call.

use std::collections::{BTreeMap, HashSet};

use crate::base::words::{fold, quote};
use crate::formats::gald3r::project::harness;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::finding::{Fault, RuleInfo, Severity, Subject};
use crate::model::snapshot::File;
use crate::rules::{Need, Outcome};
use crate::syntax::Document;

const PREFIX: &str = "g-skl-";
const VERBS: [&str; 11] = [
    "activat", "invok", "delegat", "trigger", "follow", "call", "use", "run", "load", "read", "via",
];
const ARROWS: [&str; 3] = ["→", "->", "=>"];
const DECORATION: [char; 3] = ['*', '`', ' '];

pub const DEAD_SKILL_REFERENCE: Rule = Rule {
    info: RuleInfo {
        name: "dead-skill-reference",
        check: "L3-B",
        level: 3,
        severity: Severity::Warning,
        summary: "A command calls a skill or an operation that does not exist",
        explanation: "The agent is sent to instructions that are gone, and improvises. Commands are read \
            from the commands folders of .claude, .cursor and .agent.\n\n\
            A call is a g-skl- name or a skills/NAME/SKILL.md path, after a word such as \
            \"activates\" or before an operation. An operation is in capitals, after an arrow or \
            before the word \"operation\". It exists if a heading of the skill has it, or its \
            text does in capitals.",
        example: "Activates **g-skl-tasks** → ARCHIVE operation.\n\
            (and that skill has no ARCHIVE)",
        repair: None,
    },
    needs: &[Need::Reads(&harness::COMMAND_FOLDERS), Need::Reads(&harness::SKILL_FOLDERS)],
    check: dead_skill_reference,
};

fn dead_skill_reference(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    // A skill may keep its operations in other files of its folder.
    let mut skills = BTreeMap::<&str, Vec<&Document>>::new();
    for skill in harness::skills(board) {
        let files = board.snapshot.below(&skill.path.parent());
        skills.entry(skill.name).or_default().extend(files.filter_map(|(_, file)| file.document()));
    }
    let is_closed = |folder| {
        board.snapshot.obstacle(&folder).is_some()
            || board.snapshot.file(&folder).is_some()
            || board.snapshot.below(&folder).any(|(_, file)| matches!(file, File::Opaque(_)))
    };
    if harness::skill_folders(&board.layout.project).any(is_closed) {
        return out.skip("a skill is behind a link or cannot be read");
    }
    if skills.is_empty() || harness::commands(board).next().is_none() {
        return out.skip("there are no commands and skills to compare");
    }
    let mut seen = HashSet::new();
    for (path, document) in harness::commands(board) {
        for line in document.prose() {
            for (skill, operations) in calls(line.text) {
                let dead: Vec<_> = match skills.get(skill) {
                    None => vec![format!("the skill {}", quote(skill))],
                    Some(files) => (operations.into_iter())
                        .filter(|operation| !files.iter().any(|file| offers(file, operation)))
                        .map(|operation| format!("{} of {skill}", quote(operation)))
                        .collect(),
                };
                // Each platform has a copy of the command.
                for target in dead
                    .into_iter()
                    .filter(|target| seen.insert((path.file_stem(), target.clone())))
                {
                    let command = Subject::named("command", path.file_stem().into());
                    let message = format!("{command} calls {target}, which does not exist");
                    out.add(
                        Fault::new(Location::line(path, line.number), message)
                            .about(command)
                            .aspect(target),
                    );
                }
            }
        }
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}

/// Each skill that the line calls, with the operations that it asks for.
fn calls(line: &str) -> Vec<(&str, Vec<&str>)> {
    let starts = line
        .match_indices(PREFIX)
        .map(|(at, _)| at)
        .chain(line.match_indices("skills/").map(|(at, text)| at + text.len()));
    let calls = starts.filter_map(|at| {
        let (before, text) = line.split_at(at);
        let (name, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
        let is_whole = !name.is_empty() && !name.ends_with('-') && !before.ends_with(is_in_name);
        let rest = rest.strip_prefix("/SKILL.md").or(name.starts_with(PREFIX).then_some(rest))?;
        if !is_whole {
            return None;
        }
        let operations = operations(rest);
        let mut lead =
            before.rsplit(' ').filter(|word| word.contains(char::is_alphabetic)).take(3).map(fold);
        let is_call = !operations.is_empty()
            || lead.any(|word| {
                VERBS.iter().any(|verb| {
                    word.strip_prefix(verb).is_some_and(|ending| {
                        ["", "e", "s", "d", "ed", "es", "ing"].contains(&ending)
                    })
                })
            });
        // A path under the home folder names a skill that the repository cannot show.
        (is_call && !before.contains("~/")).then_some((name, operations))
    });
    calls.collect()
}

/// `→ CAPTURE or REFRESH operation` names two.
fn operations(after_name: &str) -> Vec<&str> {
    let rest = after_name.trim_start_matches(DECORATION).trim_start_matches("skill").trim_start();
    let pointed = ARROWS.iter().find_map(|arrow| rest.strip_prefix(arrow));
    let mut rest = pointed.unwrap_or(rest.trim_start_matches(['—', ':', '-']));
    let mut operations = Vec::new();
    loop {
        rest = rest.trim_start_matches(DECORATION);
        let words = rest.split_inclusive(|c| !is_in_name(c));
        let mut length = 0;
        for word in words.take_while(|word| {
            word.starts_with(char::is_uppercase)
                && !word.contains(char::is_lowercase)
                && !matches!(word.trim(), "A" | "I")
        }) {
            length += word.len();
            if !word.ends_with(' ') {
                break;
            }
        }
        let operation = rest[..length].trim_end_matches(|c| !is_in_name(c));
        rest = rest[operation.len()..].trim_start_matches(DECORATION);
        // `TASKS.md` is a file.
        let is_file =
            rest.strip_prefix('.').is_some_and(|more| more.starts_with(char::is_alphabetic));
        let is_file =
            is_file || ["output", "format", "file"].iter().any(|noun| rest.starts_with(noun));
        operations.extend(Some(operation).filter(|operation| operation.len() > 2 && !is_file));
        match ["or ", "and ", "/", ","].iter().find_map(|joint| rest.strip_prefix(joint)) {
            Some(next) if !operation.is_empty() => rest = next,
            _ => break,
        }
    }
    if pointed.is_some() || rest.starts_with("operation") { operations } else { Vec::new() }
}

fn offers(skill: &Document, operation: &str) -> bool {
    let has = |text: &str, operation: &str| {
        text.match_indices(operation).any(|(at, _)| {
            !text[..at].ends_with(is_in_name)
                && !text[at + operation.len()..].starts_with(is_in_name)
        })
    };
    let spaced = |text: &str| text.to_uppercase().replace(['_', '-'], " ");
    let mut titles = skill.headings();
    has(skill.source(), operation)
        || titles.any(|(_, title)| has(&spaced(title.text), &spaced(operation)))
}
