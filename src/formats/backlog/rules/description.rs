//! A task's text that Backlog.md does not show, since it stands in no section.

use super::{Context, Rule};
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::{Document, Line, Splice};

pub const HIDDEN_DESCRIPTION: Rule = Rule {
    info: RuleInfo {
        name: "hidden-description",
        check: "L1-F",
        level: 1,
        severity: Severity::Note,
        summary: "An open task's description stands in no section, so its tool does not show it",
        explanation: "An agent that reads the task through Backlog.md gets its title alone. The fix puts the \
            text above the first section under a Description heading, between the tool's markers.",
        example: "# Export\n\nWrite each night as one line of CSV.",
        repair: Some(Repair {
            proof: Proof::Heuristic,
            subject: "Put descriptions into their section",
        }),
    },
    needs: &[],
    check: hidden_description,
};

fn hidden_description(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for task in board.tasks.collection.items.iter().filter(|task| task.max_severity().is_none()) {
        let Some(document) = task.document().filter(|text| text.fields().is_some()) else {
            continue;
        };
        let Some((first, last)) = loose_text(document) else { continue };
        let line_end = document.line_end_at(first.start);
        let opening =
            ["## Description", "", "<!-- SECTION:DESCRIPTION:BEGIN -->", ""].join(line_end);
        let splices = vec![
            Splice::insert(first.start, opening),
            Splice::insert(last.end(), format!("{line_end}<!-- SECTION:DESCRIPTION:END -->")),
        ];
        let message = format!("{} has text, and no Description section", task.subject());
        let fault =
            Fault::new(Location::line(&task.path, first.number), message).about(task.subject());
        out.add(fault.fix(
            Proof::Heuristic,
            Edit::splice(&task.path, document, splices).map(|edit| vec![edit]),
        ));
    }
}

/// The first and the last line between the title and the first section.
fn loose_text(document: &Document) -> Option<(Line<'_>, Line<'_>)> {
    if document.source().contains("# Description")
        || document.source().contains("SECTION:DESCRIPTION")
    {
        return None;
    }
    let body = document.lines().skip_while(|line| {
        !line.is_prose()
            || line.is_blank()
            || line.is_thematic_break()
            || line.heading().is_some_and(|(depth, _)| depth == 1)
    });
    let loose = body.take_while(|line| {
        line.heading().is_none_or(|(depth, _)| depth > 2) && !line.text.starts_with("<!--")
    });
    let lines: Vec<_> = loose.filter(|line| !line.is_blank()).collect();
    Some((*lines.first()?, *lines.last()?))
}
