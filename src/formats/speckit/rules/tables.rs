//! Tables that restate a feature's requirements, and the table that lists the features.

use std::collections::HashSet;

use super::{Context, Rule, each_feature};
use crate::base::words::{quote, some};
use crate::formats::common::rules as shared;
use crate::formats::speckit::board::Board;
use crate::formats::speckit::features::Feature;
use crate::formats::speckit::ids::{Series, Written};
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::{Line, Splice};

pub const STALE_ROW: Rule = Rule {
    info: RuleInfo { severity: Severity::Note, ..shared::STALE_ROW },
    needs: &[],
    check: stale_row,
};

fn stale_row(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    each_feature(board, out, |feature, out| without_requirement(board, feature, out));
    torn_rows(board, out);
}

fn removal(line: &Line<'_>) -> Splice {
    Splice::replace(line.start..line.next, "")
}

fn without_requirement(board: &Board, feature: &Feature, out: &mut Outcome) {
    let Some(spec) = feature.spec.as_ref().filter(|spec| !spec.content.is_empty()) else { return };
    let known = std::cell::LazyCell::new(|| {
        let all = spec.document.prose().flat_map(|line| Written::all_in(line.piece()));
        all.map(|written| written.id).collect::<HashSet<_>>()
    });
    for (path, file) in board.snapshot.below(feature.folder()) {
        let Some(document) = file.document().filter(|text| text.source().contains("| FR-")) else {
            continue;
        };
        let (mut gone, mut right) = (Vec::new(), 0);
        for (line, row) in document.rows() {
            let Some(cell) = row.cells.first() else { continue };
            match Written::opening(*cell)
                .filter(|one| one.id.series == Series::Requirement && one.span == cell.span())
            {
                Some(written) if !known.contains(&written.id) => gone.push((line, *cell)),
                Some(_) => right += 1,
                None => {}
            }
        }
        // Where few match, the table is about another spec.
        let Some((_, first)) = gone.first().filter(|_| gone.len() < right) else { continue };
        let message = format!(
            "a table has {}, which the spec lacks",
            some(gone.iter().map(|(_, id)| id.text))
        );
        let fault = feature.fault(
            None,
            path.file_name(),
            Location::span(path, document, &first.span()),
            message,
        );
        let edit =
            Edit::splice(path, document, gone.iter().map(|(line, _)| removal(line)).collect());
        out.add(fault.fix(Proof::Heuristic, edit.map(|edit| vec![edit])));
    }
}

/// The end of a row on a line of its own, as a faulty rewrite leaves it.
fn torn_rows(board: &Board, out: &mut Outcome) {
    let path = board.file("README.md");
    let Ok(document) = board.snapshot.trusted(&path) else { return };
    let lines: Vec<_> = document.prose().collect();
    for pair in lines.windows(2) {
        let [above, text] = [pair[0], pair[1]].map(|line| line.text.trim());
        if above.starts_with('|')
            && above.ends_with('|')
            && text.ends_with('|')
            && !text.starts_with('|')
            && text.matches('|').count() + 1 < above.matches('|').count()
        {
            let fault = Fault::new(
                Location::line(&path, pair[1].number),
                format!("{} is only the end of a row", quote(text)),
            )
            .aspect(text);
            let edit = match above.ends_with(text) {
                true => {
                    Edit::splice(&path, document, vec![removal(&pair[1])]).map(|edit| vec![edit])
                }
                false => Err("the row above does not end so; join it to its own row".into()),
            };
            out.add(fault.fix(Proof::Heuristic, edit));
        }
    }
}
