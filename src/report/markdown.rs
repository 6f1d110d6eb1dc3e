//! The report file and the overview, in full, with a board's text escaped.

use chrono::{DateTime, Utc};

use super::findings::{by_reason, tally, title};
use super::series::leftovers_in_order;
use super::verdict::{coverage, headline, progress};
use crate::base::words::{inert, list};
use crate::engine::{Examination, Standing};
use crate::formats::{BoardSummary, Section};
use crate::model::finding::{Finding, Remedy};
use crate::rules::health::Penalty;
use crate::series::{Series, diff};
use crate::syntax::markdown::inline;
use crate::transaction::Manifest;

/// `outcome` is the run that repaired `found`, and the examination after it.
pub fn report(
    found: &Examination,
    outcome: Option<(&Manifest, &Examination)>,
    time: DateTime<Utc>,
) -> String {
    let level = if found.boards.iter().any(|board| board.is_scored) {
        format!(", level {}", found.level)
    } else {
        String::new()
    };
    let mut page =
        format!("# git medic{level}\n\n{}. {}\n", time.format("%F %T UTC"), verdict(found));
    for (board, standing) in found.standings() {
        page += &format!("\n## {}\n\n", text(&title(board)));
        if board.is_scored {
            page += &format!("- mode {}\n", board.mode.name());
        }
        page.extend(board.facts.iter().map(|fact| format!("- {fact}\n")));
        page.extend((!board.id.is_scattered()).then(|| health(board, standing)));
        page.extend(board.sections.iter().map(|one| section("###", one)));
        let archive = board.archive.iter().map(|file| {
            [
                file.subject.to_string(),
                file.path.to_string(),
                list(file.origin.iter().map(|(key, value)| format!("{key}: {value}"))),
            ]
        });
        page += &table("### Archival inventory", ["Record", "File", "Origin"], archive);
    }
    page += &findings("## Findings", &found.findings);
    let advice = found.findings.iter().map(|finding| &finding.fault).flat_map(|fault| {
        fault.advice.iter().map(|line| [fault.location.to_string(), line.clone()])
    });
    page += &table("## Proposed by hand", ["For", "Proposal"], advice);
    let skipped = by_reason(&found.not_checked)
        .into_iter()
        .map(|(reason, rules)| [reason.to_owned(), list(rules)]);
    page += &table("## Not checked", ["Reason", "Rules"], skipped);
    if let Some((run, after)) = outcome {
        let patches = run.patches.iter().map(|patch| {
            [patch.rule.clone(), patch.commit.clone().unwrap_or_default(), list(&patch.files)]
        });
        page +=
            &table(&format!("## Applied in run {}", run.id), ["Rule", "Commit", "Files"], patches);
        page += &format!("\nAfterwards: {}\n", verdict(after));
        page += &findings("## Remaining", &after.findings);
    }
    page
}

/// The patches as a table, then each one's diff.
pub fn series(series: &Series) -> String {
    let rows = series
        .patches
        .iter()
        .map(|patch| [patch.rule.clone(), patch.subject.clone(), patch.changes.len().to_string()]);
    let left =
        leftovers_in_order(series).into_iter().map(|one| [one.place.to_string(), one.text.clone()]);
    let mut page = table("## Not rewritten", ["Where", "A path that moves"], left);
    page.extend(
        series
            .rewrite_command
            .iter()
            .map(|command| format!("\nTo rewrite them too: {}\n", text(command))),
    );
    page += &table("## Patches", ["Rule", "Commit", "Files"], rows);
    for patch in &series.patches {
        let lines = diff::lines(patch)
            .into_iter()
            .map(|(_, line)| format!("{}\n", inert(line.trim_end_matches('\r'))));
        let diff: String = lines.collect();
        let fence = ticks(&diff, 3);
        page += &format!("\n### {}\n\n", text(&patch.subject));
        for one in &patch.renumbered {
            page += &format!("- {}\n", text(&one.summary()));
            for place in &one.mentions {
                page += &format!("  - may still mean it: {}\n", text(&place.to_string()));
            }
        }
        if !patch.renumbered.is_empty() {
            page += "\n";
        }
        page += &format!("{fence}diff\n{diff}{fence}\n");
    }
    page
}

/// Whole lines up to `limit` bytes, with an open fence closed and a word on what is missing.
pub fn cut(page: &str, limit: usize) -> String {
    const NOTE: &str =
        "\n*Cut to fit. `git medic --dry-run --format markdown` prints all of it.*\n";
    if page.len() <= limit {
        return page.to_owned();
    }
    let (mut kept, mut fence) = (String::new(), "");
    for line in page.split_inclusive('\n') {
        let next = if line.starts_with("```") {
            line.strip_suffix("diff\n").unwrap_or_default()
        } else {
            fence
        };
        if kept.len() + line.len() + next.len() + 1 + NOTE.len() > limit {
            break;
        }
        kept += line;
        fence = next;
    }
    format!("{kept}{fence}\n{NOTE}")
}

/// `level` is the marks of its heading.
pub fn section(level: &str, Section { title, columns, rows, scores }: &Section) -> String {
    let heading = format!("{level} {}", text(title));
    let mut page = table(&heading, columns, rows.iter().cloned());
    if page.is_empty() {
        page = format!("\n{heading}\n");
    }
    for score in scores {
        let rows = [["100".into(), "the base".into()]]
            .into_iter()
            .chain(score.penalties.iter().map(penalty));
        let heading = format!("{level}# {} health {}/100", score.name, score.points);
        page += &if score.grade.is_some() {
            format!("\n{heading}\n")
        } else {
            table(&heading, ["Points", "For"], rows)
        };
    }
    page
}

fn verdict(examination: &Examination) -> String {
    match &examination.verdict {
        Some(verdict) => {
            format!("{} {}", headline(examination, verdict), coverage(verdict))
        }
        None => format!("Found {}.", tally(examination)),
    }
}

fn health(board: &BoardSummary, standing: Standing) -> String {
    let penalties =
        table("### Penalties", ["Points", "For"], board.health.penalties.iter().map(penalty));
    format!("- {}\n{penalties}", progress(board, standing))
}

fn penalty(Penalty { reason, points, items }: &Penalty) -> [String; 2] {
    [format!("-{points}"), format!("{reason}: {}", list(items))]
}

pub fn findings(heading: &str, findings: &[Finding]) -> String {
    let rows = findings.iter().map(|finding| {
        let fault = &finding.fault;
        let fix = match &fault.remedy {
            Remedy::None => String::new(),
            Remedy::Fix(fix) if fix.is_safe() => "safe".into(),
            Remedy::Fix(_) => "review".into(),
            Remedy::Withheld(reason) => format!("withheld: {reason}"),
        };
        [
            finding.severity.name().into(),
            finding.rule.name.into(),
            fault.location.to_string(),
            fault.message.clone(),
            fix,
        ]
    });
    table(heading, ["Severity", "Rule", "Where", "What", "Fix"], rows)
}

/// Nothing at all if there are no rows.
pub fn table<'c>(
    heading: &str,
    columns: impl AsRef<[&'c str]>,
    rows: impl Iterator<Item = impl AsRef<[String]>>,
) -> String {
    let line = |row: &[String]| {
        format!("| {} |\n", Vec::from_iter(row.iter().map(|cell| text(cell))).join(" | "))
    };
    let (body, columns) = (String::from_iter(rows.map(|row| line(row.as_ref()))), columns.as_ref());
    if body.is_empty() {
        body
    } else {
        format!(
            "\n{heading}\n\n| {} |\n{}|\n{body}",
            columns.join(" | "),
            "|---".repeat(columns.len())
        )
    }
}

/// In a code span wherever it could be markup, a link, or a mention that notifies someone.
pub(super) fn text(text: &str) -> String {
    const ACTIVE: [&str; 14] =
        ["@", "#", "<", "*", "&", "~", "$", "][", "[^", "](", "://", "www.", "GH-", "``"];
    let line = inert(&inline(text, true)).into_owned();
    // Within a word, an underscore is no emphasis.
    let may_open = |(at, _): (usize, _)| !line[..at].ends_with(char::is_alphanumeric);
    if !ACTIVE.iter().any(|part| line.contains(part)) && !line.match_indices('_').any(may_open) {
        return line;
    }
    let ticks = ticks(&line, 1);
    format!("{ticks} {line} {ticks}")
}

/// More backticks than any run in `text`.
fn ticks(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(at_least.max(longest + 1))
}
