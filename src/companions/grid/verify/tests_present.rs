//! Whether each test that the plan requires is there, by the words of its description, and tests something.

use std::collections::HashSet;
use std::ops::Range;

use regex::Regex;

use super::Work;
use super::sources::{Language, is_test, language};
use crate::base::regex;
use crate::base::words::quote;
use crate::companions::grid::rules::GRID_MISSING_TEST;
use crate::model::Location;
use crate::model::finding::Observations;

const OPENING: &str = r"^\s*(?:[xf]?(?:it|test|describe)\b[\w.]*\s*[(`'\x22]|[\]`]\)?\(|(?:pub |async )*(?:fn|def|func|fun) |(?:public |private )?void )";
const SKIPPED: &str = r"\b(?:it|test|describe)\.(?:skip|todo|fixme)\b|\bskip: true|^\s*x(?:it|describe|test)\b|@(?:pytest\.mark|unittest)\.skip\b|#\[ignore\b|@(?:Disabled|Ignore)\b|^pytestmark\b.*mark\.skip\b|^pytest\.skip\(";
/// As a test's first statement.
const SKIPS: [&str; 4] = ["pytest.skip(", "self.skipTest(", "t.Skip", "test.skip()"];
/// A helper with such a name is taken to assert.
const ASSERTION: &str = r"(?i:assert|expect|snapshot|raises|throws|panic|unwrap)|\b(?:should|verify|check|require|ensure|must|raise|throw|fail)(?:\b|[A-Z_])|(?:get|find)(?:All)?By|\bt\.(?:Error|Fatal|Fail|is|not|ok|true|false|like|\w*[eE]qual)";
/// What only looks like an assertion.
const TAUTOLOGY: &str = r"^\s*(?:const |let |var )?(?i:expected)\w*\s*[:=]|expect\((?:true|1)\)\.to\w+\((?:true|1)?\)|\bassert True\b|\bassert!?\(true\)";
const TITLE: &str = r#"'[^']*'|"[^"]*"|`[^`]*`|(?:fn|def|func|fun|void) \w+"#;

/// From the least to the most that a plan could ask.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Missing,
    Skipped,
    Hollow,
    Real,
}

pub(super) fn judge(work: &Work<'_>, out: &mut Observations) {
    let Some((file, plan)) = work.plan else { return };
    let sources =
        work.tree.files().filter_map(|(path, file)| Some((path, file.document()?.source())));
    let tests: Vec<(_, Vec<_>, Vec<_>)> = sources
        .filter(|(path, source)| {
            is_test(path) || source.contains("#[test]") || source.contains("::test]")
        })
        .map(|(path, source)| (path, source.lines().collect(), source.lines().map(stems).collect()))
        .collect();
    let reader = Reader([OPENING, SKIPPED, ASSERTION, TAUTOLOGY, TITLE].map(regex));
    for required in plan.tagged("test") {
        let wanted = stems(required);
        // Only the closest lines count, or a neighbour with a like name would stand in for it.
        let (mut best, mut is_alike) = ((0, Worth::Missing), false);
        for (path, lines, stems) in &tests {
            for (n, line) in stems.iter().enumerate() {
                let shared = line.intersection(&wanted).count();
                if shared == 0 {
                    continue;
                }
                let Some((worth, body)) = reader.test_at(lines, n) else {
                    // A language that is not known here gets the benefit of the doubt.
                    is_alike |= language(path) == Some(Language::Other)
                        && shared * 2 > wanted.len()
                        && !is_comment(lines[n]);
                    continue;
                };
                let in_body = wanted
                    .iter()
                    .filter(|word| stems[body.clone()].iter().any(|line| line.contains(*word)));
                is_alike |= worth == Worth::Real && in_body.count() * 2 >= wanted.len();
                if shared * 4 >= wanted.len() * 3
                    || (shared * 2 > wanted.len() && worth != Worth::Real)
                {
                    best = best.max((shared, worth));
                }
            }
        }
        let message = match best.1 {
            _ if wanted.is_empty() => continue,
            Worth::Real => continue,
            Worth::Missing if is_alike => {
                out.skip(
                    &GRID_MISSING_TEST,
                    format!("only a person can tell whether a like test is {}", quote(required)),
                );
                continue;
            }
            Worth::Missing => format!("no test reads like {}", quote(required)),
            Worth::Skipped => format!("the test {} is skipped", quote(required)),
            Worth::Hollow => format!("the test {} asserts nothing", quote(required)),
        };
        out.add(&GRID_MISSING_TEST, work.fault(Location::file(file), message));
    }
}

struct Reader([Regex; 5]);

impl Reader {
    /// The test that line `n` opens or lies in, with its lines.
    fn test_at(&self, lines: &[&str], n: usize) -> Option<(Worth, Range<usize>)> {
        let [opening, skipped, assertion, tautology, title] = &self.0;
        let mut around = vec![n];
        for above in (0..n).rev().filter(|above| !lines[*above].trim().is_empty()) {
            if around.last().is_some_and(|inner| indent(lines[above]) < indent(lines[*inner])) {
                around.push(above);
            }
        }
        let start = around.iter().copied().find(|line| opening.is_match(lines[*line]))?;
        if start != n && lines[start].contains("describe") {
            return None;
        }
        // A string may go on at any indentation, and a table of cases is followed by its test.
        let quotes = |line: &str| line.matches('`').count() + line.matches("\"\"\"").count();
        let (mut body, mut open) = (start..start + 1, quotes(lines[start]));
        for line in &lines[start + 1..] {
            let goes_on = line.trim().is_empty() || line.trim_start().starts_with([']', ')', '{']);
            if indent(line) <= indent(lines[start]) && open % 2 == 0 && !goes_on {
                break;
            }
            (body.end, open) = (body.end + 1, open + quotes(line));
        }
        let code = statements(&lines[body.clone()]);
        let marks = |line: usize| {
            // A mark's arguments may take several lines.
            let is_argument = move |text: &str| {
                indent(text) > indent(lines[line]) || text.trim_start().starts_with([')', ']'])
            };
            let above = lines[..line].iter().rev().filter(move |text| !is_argument(text));
            above.take_while(|mark| mark.trim().starts_with(['@', '#'])).chain([&lines[line]])
        };
        let skips_file = |line: &&str| line.starts_with("pytest") && skipped.is_match(line);
        let asserts = |line: &&str| {
            let code =
                if opening.is_match(line) { title.replace_all(line, "") } else { (*line).into() };
            assertion.is_match(&tautology.replace_all(&code, ""))
        };
        let first = code.get(1).map_or("", |line| line.trim());
        let worth =
            if around.iter().flat_map(|line| marks(*line)).any(|mark| skipped.is_match(mark))
                || SKIPS.iter().any(|skip| first.starts_with(skip))
                || lines.iter().any(skips_file)
            {
                Worth::Skipped
            } else if code.iter().any(asserts)
                || marks(start)
                    .any(|mark| mark.contains("should_panic") || mark.contains("(expected"))
            {
                Worth::Real
            } else {
                Worth::Hollow
            };
        Some((worth, body))
    }
}

/// Without blank lines, comments and docstrings.
fn statements<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let (mut kept, mut in_docstring) = (Vec::new(), false);
    for &line in lines {
        let text = line.trim();
        let quotes = text.matches("\"\"\"").count() + text.matches("'''").count();
        // Other strings do not follow a colon.
        let opens = kept.last().is_some_and(|last: &&str| last.trim_end().ends_with(':'))
            && (text.starts_with("\"\"\"") || text.starts_with("'''"));
        if in_docstring || opens {
            in_docstring ^= quotes % 2 == 1;
        } else if !text.is_empty() && !is_comment(line) {
            kept.push(line);
        }
    }
    kept
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_comment(line: &str) -> bool {
    ["//", "# ", "/*", "* "].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// `rejectsEmptyCarts` and "reject an empty cart" come out alike.
fn stems(text: &str) -> HashSet<String> {
    let spaced: String = text
        .chars()
        .zip(" ".chars().chain(text.chars()))
        .flat_map(|(c, before)| {
            (c.is_uppercase() && before.is_lowercase())
                .then_some(' ')
                .into_iter()
                .chain(c.to_lowercase())
        })
        .collect();
    let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| {
        word.len() > 2 && !["the", "and", "for", "with", "when", "should", "test"].contains(word)
    });
    words.map(|word| word.trim_end_matches('s').chars().take(5).collect()).collect()
}
