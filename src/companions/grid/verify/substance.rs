//! Whether the lines that a block added are real work or stubs.

use super::Work;
use super::sources::{is_test, language, uses};
use crate::base::path::RepoPath;
use crate::base::regex;
use crate::base::words::quote;
use crate::companions::grid::rules::{GRID_HOLLOW_TEST, GRID_STUB, GRID_TODO, GRID_UNMET_ARTIFACT};
use crate::model::Location;
use crate::model::finding::Observations;
use crate::syntax::markdown;
use crate::syntax::yaml::Node;

const TODO: &str =
    r"(?:(?:^|\s)(?://|#|--)|/\*|^\s*\*|<!--).*\b(?:TODO|FIXME|XXX|HACK|PLACEHOLDER)\b";
const STUBS: [&str; 6] = [
    r"(?i)lorem ipsum|(?:throw|raise|panic!|//|#).*not (?:yet )?implemented\b",
    r"\b(?:todo|unimplemented)!\(",
    r"(?://|#|/\*)\s*(?:\.\.\.|…)\s*(?:\*/\}?)?\s*$",
    r"(?:\bfunction\s+\w[^{};\n]*|\bconst \w+[^=\n]*=[^=\n]*=>\s*)\{\s*(?:return\s+(?:null|undefined|\[\]|\{\})\s*;?\s*)?\}\s*;?\s*$",
    r"\bexport const \w+[^=\n]*=[^=\n]*=>\s*(?:null|undefined)\s*;?\s*$|\bon[A-Z]\w*=\{\(\)\s*=>\s*\{\s*\}\}",
    // A method may be abstract, so only functions count.
    r"^(?:async )?def \w+\(.*:\s*(?:pass|\.\.\.|return (?:None|\[\]|\{\})|raise NotImplementedError.*)\s*$",
];
const HOLLOW: [&str; 4] = [
    r"\b(?:it|test|describe)\.(?:skip|todo)\b|\bx(?:it|describe|test)\(|@(?:pytest\.mark|unittest)\.skip\b|#\[ignore\b",
    r"expect\((?:true|1)\)\.to\w+\((?:true|1)?\)|\bassert True\s*$|\bassert!\(true\)",
    r"\b(?:it|test)\(.*(?:=>|function\s*\(\))\s*\{\s*\}\s*\)|#\[test\]\s*fn \w+\(\)\s*\{\s*\}",
    r#"def test\w*\(.*:\s*(?:(?:pass|\.\.\.)\s*$|"""[^"]*"""\s*(?:\z|\n\S))"#,
];

pub(super) fn judge(work: &Work<'_>, out: &mut Observations) {
    let [todo, stub, hollow] = [&[TODO][..], &STUBS, &HOLLOW]
        .map(|parts| regex(&format!("(?mR)(?:{})", parts.join(")|(?:"))));
    for (path, document) in work
        .changed
        .iter()
        .filter(|path| language(path).is_some())
        .filter_map(|path| Some((*path, work.tree.document(path)?)))
    {
        let source = document.source();
        if source.trim().is_empty() && path.file_stem() != "__init__" && work.created.contains(path)
        {
            out.add(&GRID_STUB, work.fault(Location::file(path), "the file is empty".into()));
        }
        // A test may well be a stub on purpose, and Rust keeps tests beside the code.
        let kinds = [
            (&GRID_TODO, &todo, true),
            (&GRID_STUB, &stub, !is_test(path)),
            (&GRID_HOLLOW_TEST, &hollow, is_test(path) || path.has_extension("rs")),
        ];
        for (rule, pattern, _) in kinds.into_iter().filter(|(.., applies)| *applies) {
            for found in pattern.captures_iter(source).map(|found| found.get_match()) {
                let start = source[..found.end()]
                    .trim_end()
                    .rfind('\n')
                    .map_or(0, |at| at + 1)
                    .min(source[..found.start()].rfind('\n').map_or(0, |at| at + 1));
                let lines: Vec<_> = markdown::lines(source, start)
                    .take_while(|line| line.start < found.end())
                    .collect();
                if let Some(first) = lines.first().filter(|_| {
                    lines.iter().any(|line| {
                        line.text.trim().len() > 2 && work.added.contains(line.text.trim())
                    })
                }) {
                    out.add(
                        rule,
                        work.fault(Location::line(path, first.number), quote(first.text.trim())),
                    );
                }
            }
        }
    }
    for artifact in work.plan.iter().flat_map(|(_, plan)| plan.must_have("artifacts")) {
        let Some(path) = artifact.text_at("path").and_then(|path| RepoPath::new(path).ok()) else {
            continue;
        };
        for lack in work
            .tree
            .document(&path)
            .into_iter()
            .flat_map(|document| lacks(artifact, document.source()))
        {
            out.add(&GRID_UNMET_ARTIFACT, work.fault(Location::file(&path), lack));
        }
    }
}

fn lacks(artifact: &Node, source: &str) -> Vec<String> {
    let (lines, least) = (
        source.lines().count(),
        artifact.text_at("min_lines").and_then(|text| text.parse().ok()).unwrap_or(0),
    );
    let short =
        (lines < least).then(|| format!("it has {lines} lines, and the plan asks for {least}"));
    let text = artifact
        .text_at("contains")
        .filter(|text| !source.contains(text))
        .map(|text| format!("it does not contain {}", quote(text)));
    let exports = artifact
        .get("exports")
        .into_iter()
        .flat_map(Node::texts)
        .filter(|name| uses(source, name) == 0);
    short
        .into_iter()
        .chain(text)
        .chain(exports.map(|name| format!("it does not export {}", quote(name))))
        .collect()
}
