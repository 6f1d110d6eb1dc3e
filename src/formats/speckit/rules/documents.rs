//! A feature's files as a whole: one that is missing, an unfilled title, a wrong total.

use std::sync::LazyLock;

use regex::Regex;

use super::{Context, Rule, each_feature};
use crate::base::regex;
use crate::base::words::{count, some};
use crate::formats::common::rules as shared;
use crate::formats::speckit::features::{PLAN, SPEC, TASKS};
use crate::formats::speckit::ids::Written;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{AnyBoard as _, ItemChange, Location};
use crate::rules::Outcome;
use crate::rules::ids::copies;
use crate::syntax::{Checkbox, Document, Span, Splice};

pub const MISSING_SPEC: Rule = Rule {
    info: RuleInfo {
        name: "missing-spec",
        check: "L1-B",
        level: 1,
        severity: Severity::Note,
        summary: "A Spec Kit feature has a plan or tasks, and no spec",
        explanation: "The later steps read spec.md for the stories and requirements. Restore it, or \
            move the files to the feature that they belong to.\n\n\
            Where one other feature has the same name and a spec, this is a stray part of it. The fix \
            moves the files there, and drops those that it has already.",
        example: "specs/004-export/tasks.md, and no specs/004-export/spec.md",
        repair: Some(Repair { proof: Proof::Copy, subject: "Bring stray files to their feature" }),
    },
    needs: &[],
    check: missing_spec,
};

fn missing_spec(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for feature in &board.features {
        let path = &feature.item.path;
        if let Some(name) = path.below(feature.folder())
            && [PLAN, TASKS].contains(&&*name.to_ascii_lowercase())
        {
            let message = format!("{} has {name}, and no {SPEC}", feature.folder().file_name());
            let mut fault = feature.fault(None, "", Location::line(path, 1), message);
            let namesakes = board
                .features
                .iter()
                .filter(|other| other.spec.is_some() && other.slug() == feature.slug());
            if let [whole] = Vec::from_iter(namesakes)[..] {
                fault.message += &format!("; it may be a part of {}", whole.folder().file_name());
                let edits = board.edit(&feature.item, ItemChange::MergeInto(&whole.item));
                fault = copies::offer(board, fault, Proof::Copy, edits);
            }
            out.add(fault);
        }
    }
}

pub const SPLIT_BOARD: Rule = Rule {
    info: RuleInfo {
        name: "split-board",
        check: "L1-B",
        level: 1,
        severity: Severity::Warning,
        summary: "Spec Kit features lie in both specs/ and .specify/specs/",
        explanation: "Spec Kit looks only into specs/, so it gives the numbers of the others out again. Move \
            them there with `git mv`; `--fix duplicate-id` then settles the numbers that clash.",
        example: "specs/001-bell/spec.md\n.specify/specs/001-pump/spec.md",
        repair: None,
    },
    needs: &[],
    check: split_board,
};

fn split_board(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let others = board.other_features();
    let Some(first) = others.first() else { return };
    let names = some(others.iter().map(|folder| folder.file_name()));
    let message =
        format!("{}/ has {} too: {names}", first.parent(), count(others.len(), "feature"));
    out.add(Fault::new(Location::file(&first.parent()), message));
}

pub const PLACEHOLDER: Rule = Rule { info: shared::PLACEHOLDER, needs: &[], check: placeholder };

fn placeholder(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    each_feature(board, out, |feature, out| {
        for name in [SPEC, PLAN, TASKS] {
            let path = board.snapshot.named(feature.folder(), name);
            let Ok(document) = board.snapshot.trusted(&path) else { continue };
            let Some(title) = document.prose().find(|line| line.heading().is_some()) else {
                continue;
            };
            let parts = title.plain_parts();
            let is_in_title = |blank: &&str| parts.iter().any(|part| part.text.contains(blank));
            if let Some(blank) = ["[FEATURE]", "[FEATURE NAME]"].into_iter().find(is_in_title) {
                let message = format!("the title still says {blank}");
                out.add(feature.fault(None, name, Location::line(&path, title.number), message));
            }
        }
    });
}

pub const WRONG_COUNT: Rule = Rule {
    info: RuleInfo { severity: Severity::Note, ..shared::WRONG_COUNT },
    needs: &[],
    check: wrong_count,
};

fn wrong_count(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    each_feature(board, out, |feature, out| {
        let Some(file) = feature.tasks.as_ref().filter(|file| !file.content.entries.is_empty())
        else {
            return;
        };
        let [(span, section)] = &totals(&file.document)[..] else { return };
        let Ok(stated) = file.document.source()[span.clone()].parse::<usize>() else { return };
        let tasks = file.content.entries.iter().filter(|entry| entry.counts()).count();
        let lines = |range: Span| {
            file.content.entries.iter().filter(|entry| range.contains(&entry.text.start)).count()
        };
        // Among the tasks, or under a part's heading, it sums up a part, unless it closes the list and cannot.
        let (before, after) = (lines(0..span.start), lines(span.end..usize::MAX));
        let is_of_part =
            |start: usize| after > 0 || [0, stated].contains(&lines(start..span.start));
        if (before > 0 && after > 0) || section.is_some_and(is_of_part) {
            return;
        }
        // Boxes without an id may have been counted too, and one box may stand for several tasks.
        let is_for_several = |line| {
            Checkbox::of(line).is_some_and(|(_, text)| {
                Written::opening(text).is_some() && file.content.entry_at(text.start).is_none()
            })
        };
        let boxes = || {
            file.document
                .prose()
                .filter(|line| line.indent() == 0 && Checkbox::of(*line).is_some())
                .count()
        };
        if stated == tasks
            || file.content.unread.is_some()
            || (stated == boxes() && file.content.entries.len() == tasks)
            || file.document.prose().any(is_for_several)
        {
            return;
        }
        let message = format!("the total says {stated}, and the list has {}", count(tasks, "task"));
        let fault =
            feature.fault(None, "", Location::span(&file.path, &file.document, span), message);
        let edit = if is_explained(file.document.source(), span) {
            Err("other figures rest on it; recount them by hand".into())
        } else {
            let splice = Splice::replace(span.clone(), tasks.to_string());
            Edit::splice(&file.path, &file.document, vec![splice])
        };
        out.add(fault.fix(Proof::Heuristic, edit.map(|edit| vec![edit])));
    });
}

/// Whether other figures rest on the total, as `(30 + 12)`, `(3 deferred)` or a table's column do.
fn is_explained(source: &str, total: &Span) -> bool {
    let mut above = source[..total.start].lines().rev();
    let is_row = above.next().is_some_and(|line| line.starts_with('|'));
    let is_under_figures = is_row && above.next().is_some_and(|row| row.contains(char::is_numeric));
    let rest = source[total.end..].split(['\n', '\r']).next().unwrap_or_default().to_lowercase();
    let mut counted =
        rest.split(|c: char| c.is_ascii_digit()).skip(1).filter(|unit| !unit.is_empty());
    let is_other_unit = |unit: &str| {
        ["phase", "user stor", "stor"].iter().any(|word| unit.trim_start().starts_with(word))
    };
    is_under_figures || rest.ends_with(|c: char| c.is_ascii_digit()) || !counted.all(is_other_unit)
}

/// The numbers in lines such as `**Total Tasks**: 42` and `Total: 42 tasks`, each with the start of the numbered
/// section that it is in. An MVP's total is left out.
fn totals(document: &Document) -> Vec<(Span, Option<usize>)> {
    static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i-u)^[-#*| ]*total(?:(?: number of)? tasks?(?: count)?[*:| ]+([0-9]+)(?:[*| .]*$|[* ]*(?:\(|\||tasks))|[*:| ]+([0-9]+)[* ]+tasks\b)",
        )
    });
    let (mut totals, mut is_of_part, mut section) = (Vec::new(), false, None);
    for line in document.prose() {
        if let Some((depth, title)) = line.heading() {
            is_of_part = title.text.contains("MVP") || title.text.contains("Increment");
            let names_part = title.text.contains(char::is_numeric)
                || ["Phase ", "User Story "].iter().any(|word| title.text.starts_with(word));
            let is_numbered = depth > 1 && names_part && !title.text.contains("Total");
            section = is_numbered.then_some(line.start).or(section.filter(|_| depth > 2));
        }
        let is_candidate =
            line.text.trim_start_matches(['-', '#', '*', '|', ' ']).starts_with(['T', 't']);
        let found = if is_candidate && !is_of_part { TOTAL.captures(line.text) } else { None };
        if let Some(digits) = found.and_then(|found| found.get(1).or(found.get(2))) {
            totals.push((line.start + digits.start()..line.start + digits.end(), section));
        }
    }
    totals
}
