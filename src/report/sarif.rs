//! Findings as SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::names;
use crate::model;
use crate::model::finding::{Finding, NotChecked, RuleInfo, Severity};

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
pub struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    column_kind: &'static str,
    tool: Tool,
    invocations: [Invocation; 1],
    results: Vec<Outcome>,
}

#[derive(Serialize)]
struct Tool {
    driver: Driver,
}

#[derive(Serialize)]
struct Driver {
    name: &'static str,
    version: &'static str,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    id: &'static str,
    short_description: Text,
    full_description: Text,
    help: Text,
    default_configuration: Configuration,
}

#[derive(Serialize)]
struct Configuration {
    level: Severity,
}

#[derive(Serialize)]
struct Text {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invocation {
    execution_successful: bool,
    tool_execution_notifications: Vec<Notification>,
}

#[derive(Serialize)]
struct Notification {
    level: Severity,
    message: Text,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    rule_id: &'static str,
    level: Severity,
    message: Text,
    locations: Vec<Location>,
    related_locations: Vec<Location>,
    partial_fingerprints: Fingerprints,
}

#[derive(Serialize)]
struct Fingerprints {
    #[serde(rename = "gitMedic/v1")]
    own: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: Artifact,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Region>,
}

#[derive(Serialize)]
struct Artifact {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    #[serde(flatten)]
    columns: Option<Columns>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Columns {
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

/// GitHub refuses an upload with more results, or with 1,000 locations in one.
const MAX_RESULTS: usize = 25_000;
const MAX_RELATED: usize = 100;

/// Uncovered findings are listed as notes, since they do not count.
pub fn log(findings: &[Finding], uncovered: &[Finding], not_checked: &[NotChecked]) -> Log {
    let counted = findings.iter().map(|finding| outcome(finding, finding.severity));
    let all = counted.chain(uncovered.iter().map(|finding| outcome(finding, Severity::Note)));
    let results = all.take(MAX_RESULTS).collect();
    let skipped = not_checked
        .iter()
        .map(|NotChecked { rule, reason }| format!("{rule} was not checked: {reason}"));
    let left_out = (findings.len() + uncovered.len()).saturating_sub(MAX_RESULTS);
    let cut = (left_out > 0)
        .then(|| format!("the {left_out} lightest findings are left out; `--json` has all"));
    let skipped = skipped
        .chain(cut)
        .map(|text| Notification { level: Severity::Note, message: message(&text) });
    let driver = Driver {
        name: "git-medic",
        version: env!("CARGO_PKG_VERSION"),
        rules: names::rules().map(describe).collect(),
    };
    let invocation =
        Invocation { execution_successful: true, tool_execution_notifications: skipped.collect() };
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run {
            column_kind: "unicodeCodePoints",
            tool: Tool { driver },
            invocations: [invocation],
            results,
        }],
    }
}

fn describe(rule: &RuleInfo) -> Rule {
    Rule {
        id: rule.name,
        short_description: Text { text: rule.summary.into() },
        full_description: Text { text: rule.reason().into() },
        help: Text { text: format!("{}\n\nExample:\n{}", rule.explanation, rule.example) },
        default_configuration: Configuration { level: rule.severity },
    }
}

fn outcome(finding: &Finding, level: Severity) -> Outcome {
    let fault = &finding.fault;
    Outcome {
        rule_id: finding.rule.name,
        level,
        message: message(&fault.message),
        locations: location(&fault.location).or_else(|| stand_in(finding)).into_iter().collect(),
        related_locations: fault.related.iter().filter_map(location).take(MAX_RELATED).collect(),
        partial_fingerprints: Fingerprints { own: finding.fingerprint() },
    }
}

/// GitHub rejects an upload with a result that has no place, so one about no file gets its board or the root.
fn stand_in(finding: &Finding) -> Option<Location> {
    let related = finding.fault.related.iter().find_map(location);
    related.or_else(|| {
        let folder = finding.board.as_ref().map_or(".", |board| board.folder.as_str());
        let uri = utf8_percent_encode(folder, NOT_IN_A_PATH).to_string();
        Some(Location {
            physical_location: PhysicalLocation {
                artifact_location: Artifact { uri },
                region: None,
            },
        })
    })
}

/// SARIF reads `[text](target)` in a message as a link.
fn message(text: &str) -> Text {
    let text = crate::base::words::inert(text);
    let is_link = text.contains("](");
    Text {
        text: if is_link {
            text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
        } else {
            text.into()
        },
    }
}

fn location(place: &model::Location) -> Option<Location> {
    let uri = utf8_percent_encode(place.path.as_ref()?.as_str(), NOT_IN_A_PATH).to_string();
    let columns = place.columns.map(|columns| Columns {
        start_column: columns.start,
        end_line: columns.end_line,
        end_column: columns.end,
    });
    let region = place.line.map(|start_line| Region { start_line, columns });
    Some(Location {
        physical_location: PhysicalLocation { artifact_location: Artifact { uri }, region },
    })
}
