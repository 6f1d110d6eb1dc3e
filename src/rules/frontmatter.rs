//! Frontmatter that does not parse, or is not there.

use super::{Context, Need, Outcome, Rule};
use crate::base::path::RepoPath;
use crate::base::words::list;
use crate::model::Location;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{BlindSpot, Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::syntax::fields::Value;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::yaml::YamlError;
use crate::syntax::{Document, Splice, apply_splices, heading_depth, markdown, quoting};

pub const MALFORMED_FRONTMATTER: Rule = Rule {
    info: RuleInfo {
        name: "malformed-frontmatter",
        check: "L1-F",
        level: 1,
        severity: Severity::Error,
        summary: "A record's frontmatter is not valid YAML",
        explanation: "Tools that cannot parse a record skip it. The usual cause is a value that \
            needed quotes or has an apostrophe between them, and the fix changes that value alone.\n\n\
            For review, it adds a missing `---`, and gives a task whose tool needs frontmatter \
            the id, title and status that its name and text suggest. Anything else, such as an \
            unclosed list or a key that appears twice, is left to you. The record keeps its id meanwhile.\n\n\
            In GSD it is a warning, and a bare `?` inside `[…]` counts too, since parsers of YAML 1.1 reject it.",
        example: "title: Fix: the thing",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Mend frontmatter that cannot be read",
        }),
    },
    needs: &[Need::Frontmatter],
    check: malformed_frontmatter,
};

fn malformed_frontmatter(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(expected) = board.field_rules() else { return };
    for (path, file) in expected.files() {
        let Some(document) = file.document().filter(|document| document.conflict_line().is_none())
        else {
            out.blind_spots.push(BlindSpot::File(path.clone()));
            continue;
        };
        let fault = match document.frontmatter() {
            Frontmatter::Absent if expected.is_mandatory() => {
                Fault::new(Location::line(path, 1), "there is no frontmatter")
                    .fix(Proof::Heuristic, begin(path, document, &expected.suggested(path)))
            }
            Frontmatter::Malformed { error, .. } => invalid(path, document, error),
            _ => continue,
        };
        out.add(fault.about(board.subject_at(path)).at_most(expected.max_severity(path)));
    }
}

pub fn invalid(path: &RepoPath, document: &Document, error: &YamlError) -> Fault {
    if error.is_past_limit {
        let location = Location::line(path, document.line_at(error.offset));
        return Fault::new(location, format!("the frontmatter is not read: {}", error.cause));
    }
    let edit = |splices| Edit::splice(path, document, splices).map(|edit| vec![edit]);
    if let Some(values) = quoting::unquoted_values(document)
        && let Some(first) = values.first()
    {
        let location = Location::span_on_line(path, document, &first.splice.span, first.line);
        let mut keys: Vec<_> = values.iter().map(|value| format!("`{}`", value.key)).collect();
        keys.dedup();
        let has_quotes = document.source()[first.splice.span.clone()].starts_with(['"', '\'']);
        let quotes = if has_quotes { "other quotes" } else { "quotes" };
        let splices = values.into_iter().map(|value| value.splice).collect();
        let message = format!("the value of {} needs {quotes}", list(keys));
        return Fault::new(location, message).fix(Proof::SameValue, edit(splices));
    }
    let location = Location::line(path, document.line_at(error.offset));
    let fault = Fault::new(location, format!("invalid YAML: {}", error.cause));
    match (spaces_for_tabs(document), closing_fence(document)) {
        (Some(splices), _) => fault.fix(Proof::SameValue, edit(splices)),
        (None, Some(splice)) => fault.fix(Proof::Heuristic, edit(vec![splice])),
        (None, None) => fault,
    }
}

/// Where a list is indented with tabs, and nothing else is wrong.
fn spaces_for_tabs(document: &Document) -> Option<Vec<Splice>> {
    let Frontmatter::Malformed { block: Some(block), .. } = document.frontmatter() else {
        return None;
    };
    let lines =
        markdown::lines(document.source(), block.start).take_while(|line| line.start < block.end);
    let items = lines.filter(|line| line.text.starts_with("\t- "));
    let splices: Vec<_> =
        items.map(|line| Splice::replace(line.start..line.start + 1, "  ")).collect();
    document.revised(apply_splices(document.source(), &splices)?).fields()?;
    Some(splices)
}

/// Where the keys end at a heading, with no `---` before it.
fn closing_fence(document: &Document) -> Option<Splice> {
    let lines = markdown::lines(document.source(), 0).skip_while(|line| line.is_blank()).skip(1);
    let block = lines.take_while(|line| heading_depth(line.text).is_none() || line.number <= 2);
    let block: Vec<_> = block.filter(|line| !line.is_blank()).collect();
    if block.iter().any(|line| line.text.starts_with("---")) {
        return None;
    }
    let end = block.last()?.end();
    let splice = Splice::insert(end, format!("{}---", document.line_end_at(end)));
    let mended = document.revised(apply_splices(document.source(), [&splice])?);
    mended.fields()?.has("id").then_some(splice)
}

/// Opens the keys that are there, or else writes the `suggested` ones.
fn begin(
    path: &RepoPath,
    document: &Document,
    suggested: &[(&'static str, Value)],
) -> Result<Vec<Edit>, Withheld> {
    let mut text = "---\n".to_owned();
    let opened = document.revised(format!("{text}{}", document.source()));
    if !opened.fields().is_some_and(|fields| fields.has("id")) {
        let has_key = |line: crate::syntax::Line<'_>| line.text.trim_start().starts_with("id:");
        if suggested.is_empty() || document.prose().any(has_key) {
            return Err("its keys have to be moved to the top, between `---` lines".into());
        }
        for (key, value) in suggested {
            text += &format!("{key}: {value}\n");
        }
        text += "---\n\n";
    }
    let splice = Splice::insert(0, text.replace('\n', document.line_end_at(0)));
    Ok(vec![Edit::splice_fields(path, document, vec![splice], &["id"])?])
}
