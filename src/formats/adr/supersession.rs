//! "Superseded by" and "Supersedes", held against the records that they name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::board::Board;
use super::numbering::{links, numbers};
use super::records::{self, DECISION};
use crate::base::regex;
use crate::base::words::quote;
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::{Item, ItemId, Status};
use crate::rules::{Context, Outcome, Rule};
use crate::syntax::{Document, Piece, Span};

pub const BROKEN_SUPERSESSION: Rule<Board> = Rule {
    info: RuleInfo {
        name: "broken-supersession",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "A decision's successor does not exist, or the two records disagree",
        explanation: "A reader follows a decision that no longer holds, or cannot find the one that does. Correct the number, \
            or say it in both records.\n\n\
            It is a note where only the new record is silent about the old one, which misleads nobody.",
        example: "Status: superseded by ADR-0012\n(and there is no record 12)",
        repair: None,
    },
    needs: &[],
    check: broken_supersession,
};

/// The two statements, where they open a status or a field.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)^[\W_]*(?:status[\W_]*)?(?:(super[sc]eded[ _-]by)|super[sc]edes)[*_:|\s]*")
});

pub fn is_statement(line: &str) -> bool {
    STATEMENT.is_match(line)
}

/// The records that one statement names, before any remark.
struct Statement {
    is_by: bool,
    targets: Vec<(ItemId, Span, bool)>,
    /// Whether words follow, which may limit it to a part.
    has_remark: bool,
}

fn statements(board: &Board, item: &Item, document: &Document) -> Vec<Statement> {
    static TARGETS: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?i)^(?:\[[^\]]*\]\([^)]*\)|\[?adr[-_ #]{0,2}[0-9]+\]?|[0-9]+\b|and\b|[\s,&*`"'.|])*"#,
        )
    });
    let opening = document.lines().take(30).filter(|line| !line.is_fenced());
    let status = document.section(|title| title.eq_ignore_ascii_case("status"));
    let lines = BTreeMap::from_iter(opening.chain(status).map(|line| (line.start, line.piece())));
    let statement = |line: Piece<'_>| {
        let found = STATEMENT.captures(line.text)?;
        let rest = line.from(line.start + found.get(0)?.end());
        let list = rest.prefix(TARGETS.find(rest.text)?.as_str());
        let mut targets = Vec::new();
        for (span, target) in links(&item.path, document, &list.span()) {
            let id = records::in_name(target.file_name())
                .filter(|_| target.parent() == board.id.folder)
                .map(|parts| parts.id);
            targets.extend(id.map(|id| (id, span, board.snapshot.exists(&target))));
        }
        if !list.text.contains("](") {
            targets.extend(numbers(list).into_iter().map(|(id, span, _)| (id, span, true)));
        }
        Some(Statement {
            is_by: found.get(1).is_some(),
            targets,
            has_remark: rest.text[list.text.len()..].contains(char::is_alphabetic),
        })
    };
    lines.into_values().filter_map(statement).collect()
}

fn names(item: &Item, other: &Item) -> bool {
    let text = item.source().unwrap_or_default();
    text.contains(other.path.file_stem())
        || numbers(Piece { text, start: 0 }).iter().any(|(id, ..)| *id == other.id)
}

fn broken_supersession(&Context { board, .. }: &Context<'_, Board>, out: &mut Outcome) {
    let decisions = board.decisions();
    for item in &decisions.items {
        let Some(document) = item.document().filter(|_| item.is_readable) else { continue };
        let mut seen = Vec::new();
        for Statement { is_by, targets, has_remark } in statements(board, item, document) {
            for (id, span, is_alive) in targets.into_iter().filter(|(id, ..)| *id != item.id) {
                let (subject, target) = (item.subject(), DECISION.subject(&id));
                let claim = format!(
                    "{subject} {} {target}",
                    if is_by { "is superseded by" } else { "supersedes" }
                );
                let other = decisions
                    .group(&id)
                    .and_then(|group| group.sole_item())
                    .filter(|other| other.is_readable);
                let (trouble, is_light) = match other {
                    // A record that was replaced may have been deleted.
                    _ if !decisions.knows(&id) => (", which does not exist".into(), !is_by),
                    _ if !is_alive => {
                        (format!(", but there is no {}", quote(document.piece(&span).text)), !is_by)
                    }
                    Some(other) if is_by && !names(other, item) => {
                        (", which does not name it".into(), true)
                    }
                    Some(other)
                        if !is_by
                            && !has_remark
                            && !names(other, item)
                            && [&**item, other]
                                .iter()
                                .all(|one| one.status() == Some(Status::Completed)) =>
                    {
                        (
                            format!(
                                ", which is still {}",
                                quote(other.written_status().unwrap_or_default())
                            ),
                            false,
                        )
                    }
                    _ => continue,
                };
                if !seen.contains(&claim) {
                    let fault = Fault::new(item.location(&span), format!("{claim}{trouble}"))
                        .about(subject)
                        .aspect(&claim);
                    out.add(
                        fault
                            .related(other.map(Item::status_location))
                            .at_most(is_light.then_some(Severity::Note)),
                    );
                    seen.push(claim);
                }
            }
        }
    }
}
