//! The report file and the backlog, in full, with a board's text escaped.

use chrono::{DateTime, Utc};

use super::ecosystem::{METHOD, member_rows, sides};
use super::findings::{by_reason, server_rows, tally, title};
use super::series::leftovers_in_order;
use super::verdict::{coverage, headline, progress};
use crate::base::words::{inert, list};
use crate::engine::{BACKLOG_MARKER, Examination, Standing};
use crate::formats::BoardSummary;
use crate::formats::gald3r::{Ecosystem, OpenTask};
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
    let level = if found.level > 0 { format!(", level {}", found.level) } else { String::new() };
    let mut page =
        format!("# git medic{level}\n\n{}. {}\n", time.format("%F %T UTC"), verdict(found));
    for (board, standing) in found.standings() {
        page += &format!("\n## {}\n\n- mode {}\n", text(&title(board)), board.mode.name());
        page.extend(board.facts.iter().map(|fact| format!("- {fact}\n")));
        page += &health(board, standing);
        if let Some(details) = &board.gald3r {
            page.extend(details.ecosystem.as_ref().map(ecosystem));
            page += &table(
                "### MCP servers",
                ["Server", "Tools", "Access", "Advice"],
                details.mcp.iter().flat_map(server_rows),
            );
        }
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

pub fn backlog(tasks: &[OpenTask]) -> String {
    let tasks = tasks
        .iter()
        .map(|task| [&task.id, &task.status, &task.priority, &task.title].map(String::clone));
    match table("# Active Backlog", ["Task", "Status", "Priority", "Title"], tasks) {
        table if table.is_empty() => {
            format!("{BACKLOG_MARKER}\n\n# Active Backlog\n\nNo task is unfinished.\n")
        }
        table => format!("{BACKLOG_MARKER}\n{table}"),
    }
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

fn ecosystem(ecosystem: &Ecosystem) -> String {
    let mut page = format!("\n### Ecosystem\n\n{}\n", ecosystem.mode);
    page.extend(
        ecosystem
            .score
            .zip(ecosystem.grade)
            .map(|(score, grade)| format!("\nEcosystem health {score}/100, {grade}: {METHOD}.\n")),
    );
    page += &table(
        "#### Members",
        ["Member", "State", "Branch", "Upstream", "Worktree"],
        member_rows(ecosystem),
    );
    for (name, side) in sides(ecosystem) {
        let rows = [["100".into(), "the base".into()]]
            .into_iter()
            .chain(side.penalties.iter().map(penalty));
        page += &table(&format!("#### {name} health {}/100", side.score), ["Points", "For"], rows);
    }
    page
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
pub(super) fn table<const N: usize>(
    heading: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let body: String =
        rows.map(|row| format!("| {} |\n", row.map(|cell| text(&cell)).join(" | "))).collect();
    if body.is_empty() {
        body
    } else {
        format!("\n{heading}\n\n| {} |\n{}|\n{body}", columns.join(" | "), "|---".repeat(N))
    }
}

/// In a code span wherever it could be markup, a link, or a mention that notifies someone.
fn text(text: &str) -> String {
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
