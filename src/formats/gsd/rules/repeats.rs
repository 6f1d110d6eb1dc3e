//! Text that a faulty update has written into `STATE.md` again.

use std::collections::HashMap;

use super::{Context, Rule};
use crate::base::path::RepoPath;
use crate::base::words::quote;
use crate::formats::gsd::STATE;
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::{Document, Span, Splice};

pub const REPEATED_SECTION: Rule = Rule {
    info: RuleInfo {
        name: "repeated-section",
        check: "L1-F",
        level: 1,
        severity: Severity::Warning,
        summary: "GSD's STATE.md holds a section or its frontmatter several times",
        explanation: "Every session loads this file, and a section that doubles with each update soon fills \
            the context. The fix deletes the sections that repeat an earlier one byte for byte.\n\n\
            GSD reads only the first frontmatter. Either may be the right one, so delete the other by hand.",
        example: "### Decisions\n- Probes sit at root depth.\n\n### Decisions\n- Probes sit at root depth.",
        repair: Some(Repair { proof: Proof::Copy, subject: "Delete repeated sections" }),
    },
    needs: &[],
    check: repeated_section,
};

fn repeated_section(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let path = board.file(STATE);
    out.pass_over(&board.snapshot, &path);
    let Ok(document) = board.snapshot.trusted(&path) else { return };
    // A key that is underlined by the closing `---` reads as a heading.
    let mut lines = document.lines().filter(|line| line.is_prose());
    if let Some(line) = lines.find(|line| line.text.starts_with("gsd_state_version:"))
        && document.fields().is_some()
    {
        let message = "this is a second frontmatter, and GSD reads only the first";
        out.add(Fault::new(Location::line(&path, line.number), message).aspect("frontmatter"));
    }
    out.faults.extend(sections(&path, document));
}

fn sections(path: &RepoPath, document: &Document) -> Option<Fault> {
    let headings: Vec<_> =
        document.prose().filter_map(|line| Some((line, line.heading()?))).collect();
    let (mut seen, mut repeats) = (HashMap::new(), Vec::<(Span, usize)>::new());
    let mut above = Vec::<(usize, &str)>::new();
    for (n, (line, (depth, title))) in headings.iter().enumerate() {
        let end = headings.get(n + 1).map_or(document.source().len(), |(next, _)| next.start);
        above.retain(|(outer, _)| outer < depth);
        // Two parts of the file may each have a `### Blockers` that says `None`.
        let key = (above.last().copied(), document.source()[line.start..end].trim_end());
        let has_parts = headings.get(n + 1).is_some_and(|(_, (next, _))| next > depth);
        if key.1.len() > line.text.len() && !has_parts {
            let first = *seen.entry(key).or_insert(n);
            if first != n {
                repeats.push((line.start..end, first));
            }
        }
        above.push((*depth, title.text));
    }
    let (span, first) = repeats.first()?;
    let (line, (_, title)) = &headings[*first];
    let times = 1 + repeats.iter().filter(|(_, other)| other == first).count();
    let size = repeats.iter().map(|(span, _)| span.len()).sum::<usize>().div_ceil(1000);
    let message = format!(
        "the section {} stands {times} times; repeats take up {size} kB",
        quote(title.text)
    );
    let fault = Fault::new(Location::line(path, document.line_at(span.start)), message);
    let removals = repeats.iter().map(|(span, _)| Splice::replace(span.clone(), "")).collect();
    let edit = Edit::splice(path, document, removals).map(|edit| vec![edit]);
    Some(fault.related([Location::line(path, line.number)]).fix(Proof::Copy, edit))
}
