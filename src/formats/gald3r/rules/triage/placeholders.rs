//! L1-J: a template's placeholders that nobody filled in.

use std::collections::HashSet;

use crate::base::path::RepoPath;
use crate::base::words::{count, quote};
use crate::formats::common::rules as shared;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::fields::{self, Value};
use crate::syntax::{Document, Line, Piece, Splice, markdown};

const NAMES: [&str; 2] = ["{project_name}", "{PROJECT_NAME}"];
const DATE: &str = "YYYY-MM-DD";

pub const UNFILLED_PROJECT_NAME: Rule = Rule {
    info: RuleInfo {
        name: "unfilled-project-name",
        check: "L1-J",
        level: 1,
        severity: Severity::Note,
        summary: "A file still says {project_name}",
        explanation: "The template leaves the project's name open, in lower or upper case. The fix \
            takes it from the identity, and quotes it where YAML needs that.\n\n\
            A task or bug may be talking about the placeholder, so there the fix needs \
            review.",
        example: "# PLAN.md — {PROJECT_NAME}",
        repair: Some(Repair { proof: Proof::Placeholder, subject: "Fill in the project's name" }),
    },
    needs: &[],
    check: unfilled_project_name,
};

fn unfilled_project_name(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(identity) = out.need(&board.identity) else { return };
    for (path, document) in swept(board, &NAMES) {
        let in_prose: Vec<_> = own_lines(board, path, document)
            .flat_map(|line| names_in(line).map(move |name| (line, name)))
            .collect();
        let in_fields = fields_with_name(document);
        let first_field = in_fields.first().map(|(offset, ..)| document.line_at(*offset));
        let Some(line) = first_field.or(in_prose.first().map(|(line, _)| line.number)) else {
            continue;
        };
        let fill = |name: &str| -> Result<Vec<Edit>, Withheld> {
            let filled = |text: &str| {
                NAMES
                    .iter()
                    .fold(text.to_owned(), |text, placeholder| text.replace(placeholder, name))
            };
            let values: Vec<_> =
                in_fields.iter().map(|(_, key, text)| (*key, Value::Text(filled(text)))).collect();
            let splices = in_prose.iter().map(|(line, at)| {
                Splice::replace(at.span(), markdown::inline(name, line.is_in_table()))
            });
            let fields = (!values.is_empty()).then(|| Edit::set_fields(path, document, &values));
            fields.into_iter().chain([Edit::splice(path, document, splices.collect())]).collect()
        };
        let proof =
            if board.record_at(path).is_some() { Proof::Heuristic } else { Proof::Placeholder };
        let name = identity
            .get("project_name")
            .ok_or_else(|| "the identity has no project name".to_owned());
        let message = format!(
            "the project's name is open in {}",
            count(in_prose.len() + in_fields.len(), "place")
        );
        out.add(
            Fault::new(Location::line(path, line), message)
                .about(board.subject_at(path))
                .fix(proof, name.and_then(fill)),
        );
    }
}

/// `${project_name}` and `{{project_name}}` belong to some other template language.
fn names_in(line: Line<'_>) -> impl Iterator<Item = Piece<'_>> {
    line.plain_parts().into_iter().flat_map(|part| {
        let matches = NAMES.into_iter().flat_map(move |name| part.text.match_indices(name));
        let own = matches.filter(move |(at, _)| !part.text[..*at].ends_with(['$', '{']));
        own.map(move |(at, text)| Piece { text, start: part.start + at })
    })
}

/// The offset, key and text of each top-level value that holds the placeholder.
fn fields_with_name(document: &Document) -> Vec<(usize, &str, &str)> {
    let entries = document.fields().into_iter().flat_map(|fields| &fields.entries);
    let texts = entries.filter_map(|entry| {
        let text = entry
            .value
            .text()
            .or_else(|| Some(fields::flow_map(document.source(), entry)?.text))?;
        Some((entry.key_span.start, &*entry.key, text))
    });
    texts
        .filter(|(_, _, text)| markdown::lines(text, 0).flat_map(names_in).next().is_some())
        .collect()
}

pub const PLACEHOLDER: Rule = Rule { info: shared::PLACEHOLDER, needs: &[], check: placeholder };

fn placeholder(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (path, document) in swept(board, &[DATE, "{Goal"]) {
        let in_fields =
            document.fields().into_iter().flat_map(|fields| &fields.entries).filter_map(|entry| {
                let text =
                    entry.value.text().filter(|text| text.trim_matches(['{', '}']) == DATE)?;
                Some((document.line_at(entry.key_span.start), text))
            });
        let in_prose = own_lines(board, path, document).filter_map(|line| {
            Some((
                line.number,
                line.plain_parts().into_iter().find_map(|part| placeholder_in(part.text))?,
            ))
        });
        let found: Vec<_> = in_fields.chain(in_prose).collect();
        if let Some(&(line, first)) = found.first() {
            let more = if found.len() > 1 {
                format!(", like {} more", found.len() - 1)
            } else {
                String::new()
            };
            let message = format!("{} is not filled in{more}", quote(first));
            out.add(Fault::new(Location::line(path, line), message).about(board.subject_at(path)));
        }
    }
}

fn placeholder_in(text: &str) -> Option<&str> {
    if let Some(goal) = text.find("{Goal").map(|at| &text[at..]) {
        return goal.find('}').map(|end| &goal[..=end]);
    }
    let (before, after) = text.split_once(DATE)?;
    let (before, after) = (
        before.trim_end_matches([' ', '*', '{', '[', '\\']),
        after.trim_start_matches([' ', '}', ']', '\\']),
    );
    let is_value = before.ends_with([':', '|']) && (after.is_empty() || after.starts_with('|'));
    (is_value && !before.to_lowercase().contains("format")).then_some(DATE)
}

fn swept<'a>(
    board: &'a Board,
    needles: &'a [&str],
) -> impl Iterator<Item = (&'a RepoPath, &'a Document)> {
    let finders: Vec<_> = needles.iter().map(memchr::memmem::Finder::new).collect();
    board.documents().filter(move |(path, document)| {
        let is_documentation = || {
            let inside = path.below(&board.layout.folder).unwrap_or_default().to_lowercase();
            board.record_at(path).is_none()
                && ["readme", "template", "archive/", ".identity"]
                    .iter()
                    .any(|word| inside.contains(word))
        };
        finders.iter().any(|finder| finder.find(document.source().as_bytes()).is_some())
            && document.conflict_line().is_none()
            && !is_documentation()
    })
}

/// The prose without indented code, and without rows, whose titles belong to their records.
fn own_lines<'a>(
    board: &Board,
    path: &RepoPath,
    document: &'a Document,
) -> impl Iterator<Item = Line<'a>> + use<'a> {
    let indexes = board
        .ledgers()
        .into_iter()
        .filter(|ledger| ledger.index_path == *path)
        .flat_map(|ledger| &ledger.index);
    let rows: HashSet<_> = indexes.flat_map(|index| &index.rows).map(|row| row.line).collect();
    let is_sound = !matches!(
        document.frontmatter(),
        crate::syntax::frontmatter::Frontmatter::Malformed { .. }
    );
    document.prose().filter(move |line| {
        is_sound
            && !rows.contains(&line.number)
            && (line.indent() < 4 || line.list_item().is_some())
    })
}
