//! The comments that open and close each section of a task's body.

use super::{Context, Rule};
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::{Document, Line, Span, Splice, markdown};

/// The `X` of each `<!-- X:BEGIN -->` that needs its `<!-- X:END -->`, and the heading above it.
const SECTIONS: [(&str, &str); 7] = [
    ("SECTION:DESCRIPTION", "Description"),
    ("AC", "Acceptance Criteria"),
    ("DOD", "Definition of Done"),
    ("SECTION:PLAN", "Implementation Plan"),
    ("SECTION:NOTES", "Implementation Notes"),
    ("COMMENTS", "Comments"),
    ("SECTION:FINAL_SUMMARY", "Final Summary"),
];

pub const UNBALANCED_SECTION: Rule = Rule {
    info: RuleInfo {
        name: "unbalanced-section",
        check: "L1-F",
        level: 1,
        severity: Severity::Warning,
        summary: "A section's BEGIN and END markers do not pair up",
        explanation: "Backlog.md finds a section by its markers, so it loses that section, or overwrites \
            what follows it on the next edit. Only a marker alone on its line counts.\n\n\
            Where the headings show the section's bounds, the fix adds the missing marker there, takes \
            out those that are repeated inside, or gives one a line of its own. It changes no other text.",
        example: "<!-- AC:BEGIN -->\n- [ ] #1 It exports\n(and no <!-- AC:END -->)",
        repair: Some(Repair { proof: Proof::SameValue, subject: "Pair up section markers" }),
    },
    needs: &[],
    check: unbalanced_section,
};

struct Marker<'a> {
    name: &'static str,
    is_begin: bool,
    line: Line<'a>,
    span: Span,
}

impl Marker<'_> {
    fn is_alone(&self) -> bool {
        self.line.text.trim_end().len() == self.span.len()
    }
}

struct Flaw<'m, 'a> {
    marker: &'m Marker<'a>,
    /// With `X` for the section.
    words: &'static str,
    mend: Option<Vec<Splice>>,
}

fn unbalanced_section(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for task in &board.tasks.collection.items {
        let Some(document) = task.document().filter(|one| one.conflict_line().is_none()) else {
            continue;
        };
        // A fence may quote a marker, and a stray fence may hide a real one.
        let everywhere = markers(markdown::lines(document.source(), 0));
        if everywhere.iter().all(Marker::is_alone) && flaws(document, &everywhere).is_empty() {
            continue;
        }
        let markers = markers(document.prose());
        let flaws = flaws(document, &markers);
        let Some(Flaw { marker, words, .. }) =
            flaws.iter().min_by_key(|flaw| flaw.marker.span.start)
        else {
            continue;
        };
        let fault = Fault::new(
            Location::line(&task.path, marker.line.number),
            words.replace('X', marker.name),
        );
        // The tool reads a section with a second end all the same.
        let is_harmless = flaws.iter().all(|flaw| flaw.words.ends_with("twice"));
        let mends = flaws.into_iter().map(|flaw| flaw.mend).collect::<Option<Vec<_>>>();
        let edits = match mends.filter(|_| markers.len() == everywhere.len()) {
            Some(splices) => {
                Edit::splice(&task.path, document, splices.concat()).map(|edit| vec![edit])
            }
            None => Err("the headings do not show where the section starts and ends".into()),
        };
        out.add(
            fault
                .about(task.subject())
                .at_most(task.max_severity().or(is_harmless.then_some(Severity::Note)))
                .fix(Proof::SameValue, edits),
        );
    }
}

/// Those that start or end a line.
fn markers<'a>(lines: impl Iterator<Item = Line<'a>>) -> Vec<Marker<'a>> {
    let mut markers = Vec::new();
    for line in lines {
        let text = line.piece().trim();
        if !text.text.starts_with("<!-- ") && !text.text.ends_with(" -->") {
            continue;
        }
        for (at, _) in text.text.match_indices("<!-- ") {
            let Some((inner, after)) = text.text[at + 5..].split_once(" -->") else { break };
            if let Some((name, side @ ("BEGIN" | "END"))) = inner.rsplit_once(':')
                && let Some((name, _)) = SECTIONS.into_iter().find(|(own, _)| *own == name)
                && (at == 0 || after.is_empty())
            {
                let span = text.start + at..text.end() - after.len();
                markers.push(Marker { name, is_begin: side == "BEGIN", line, span });
            }
        }
    }
    markers
}

/// At most one for each section.
fn flaws<'m, 'a>(document: &Document, markers: &'m [Marker<'a>]) -> Vec<Flaw<'m, 'a>> {
    let mut flaws = Vec::new();
    for (name, _) in SECTIONS {
        let (alone, joined): (Vec<_>, Vec<_>) = markers
            .iter()
            .filter(|marker| marker.name == name)
            .partition(|marker| marker.is_alone());
        let stray = out_of_turn(alone.iter().copied());
        let pair_up = || out_of_turn(markers.iter().filter(|marker| marker.name == name)).is_none();
        let has_heading = || document.prose().any(|line| opened_by(line) == Some(Some(name)));
        if let [marker, ..] = joined[..]
            && (stray.is_some() || (alone.is_empty() && has_heading()))
            && pair_up()
        {
            let mend = joined.iter().flat_map(|marker| set_apart(document, marker)).collect();
            flaws.push(Flaw {
                marker,
                words: "a marker of `X` is not alone on its line",
                mend: Some(mend),
            });
        } else if let Some((marker, words)) = stray {
            let mend = mend(document, markers, name).filter(|_| joined.is_empty());
            flaws.push(Flaw { marker, words, mend });
        }
    }
    flaws
}

fn out_of_turn<'m, 'a>(
    markers: impl Iterator<Item = &'m Marker<'a>>,
) -> Option<(&'m Marker<'a>, &'static str)> {
    let (mut open, mut has_ended) = (None, false);
    for marker in markers {
        open = match (open, marker.is_begin) {
            (None, true) => Some(marker),
            (Some(_), false) => None,
            (None, false) if has_ended => return Some((marker, "`X:END` stands twice")),
            (None, false) => return Some((marker, "`X:END` has no `X:BEGIN`")),
            (Some(_), true) => return Some((marker, "`X:BEGIN` comes again before its end")),
        };
        has_ended = open.is_none();
    }
    open.map(|marker| (marker, "`X:BEGIN` has no `X:END`"))
}

fn set_apart(document: &Document, Marker { line, span, .. }: &Marker<'_>) -> Vec<Splice> {
    let (source, line_end) = (document.source(), document.line_end_at(line.start));
    let (before, after) = (&source[line.start..span.start], &source[span.end..line.end()]);
    let mut splices = Vec::new();
    if !before.trim().is_empty() {
        splices.push(Splice::insert(span.start, line_end));
    } else if !before.is_empty() {
        splices.push(Splice::replace(line.start..span.start, ""));
    }
    if !after.trim().is_empty() {
        splices.push(Splice::insert(span.end, line_end));
    }
    splices
}

/// The section that a heading opens; `Some(None)` for another heading of that depth.
fn opened_by(line: Line<'_>) -> Option<Option<&'static str>> {
    let (_, title) = line.heading().filter(|(depth, _)| *depth <= 2)?;
    let title = title.text.trim_end_matches(" (Optional)");
    Some(
        SECTIONS.into_iter().find(|(_, own)| own.eq_ignore_ascii_case(title)).map(|(name, _)| name),
    )
}

/// Makes one pair of the section's markers, if all of them stand under its heading.
fn mend(document: &Document, markers: &[Marker<'_>], name: &str) -> Option<Vec<Splice>> {
    let own: Vec<_> = markers.iter().filter(|marker| marker.name == name).collect();
    let (first, last) = (own.first()?, own.last()?);
    let headings: Vec<_> =
        document.prose().filter_map(|line| Some((line, opened_by(line)?))).collect();
    let (above, below) =
        headings.split_at(headings.partition_point(|(line, _)| line.start < first.span.start));
    let (heading, _) = above
        .iter()
        .rfind(|(_, section)| section.is_some())
        .filter(|(_, section)| *section == Some(name))?;
    let is_checklist = ["AC", "DOD"].contains(&name);
    let next = below.iter().find(|(line, section)| {
        line.start > last.span.start && (is_checklist || section.is_some())
    });
    let end = next.map_or(document.source().len(), |(line, _)| line.start);
    let is_inside = |start: usize| heading.start < start && start < end;
    let has_other_heading = headings.iter().any(|(line, section)| {
        // Prose may have headings between its markers. Beyond them, one may be the section's end.
        let is_between =
            first.is_begin && first.span.start < line.start && line.start < last.span.start;
        let is_in_doubt = if line.start < first.span.start {
            !first.is_begin
        } else {
            !is_between && last.is_begin
        };
        is_inside(line.start) && section.map_or(is_checklist || is_in_doubt, |other| other != name)
    });
    if has_other_heading
        || markers.iter().any(|other| other.name != name && is_inside(other.span.start))
    {
        return None;
    }

    let line_end = document.line_end_at(first.span.start);
    let mut splices = Vec::new();
    for (n, marker) in own.iter().enumerate() {
        if (n > 0 || !marker.is_begin) && (n + 1 < own.len() || marker.is_begin) {
            splices.push(Splice::replace(marker.line.start..marker.line.next, ""));
        }
    }
    let is_kept = |line: &Line<'_>| {
        !line.is_blank()
            && !splices
                .iter()
                .any(|gone| gone.span.start == line.start && gone.span.end == line.next)
    };
    let lines = document.lines().filter(|line| (heading.start..end).contains(&line.start));
    let kept: Vec<_> = lines.filter(is_kept).collect();
    if !first.is_begin {
        splices.push(match kept.get(1) {
            Some(line) => Splice::insert(line.start, format!("<!-- {name}:BEGIN -->{line_end}")),
            None => Splice::insert(heading.end(), format!("{line_end}<!-- {name}:BEGIN -->")),
        });
    }
    if last.is_begin {
        splices.push(Splice::insert(kept.last()?.end(), format!("{line_end}<!-- {name}:END -->")));
    }
    Some(splices)
}
