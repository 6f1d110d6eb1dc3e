//! Tasks that cite a story, a requirement or another task that is not there.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{Context, Rule, each_feature};
use crate::base::regex;
use crate::base::words::quote;
use crate::formats::common::rules as shared;
use crate::formats::speckit::entries::Definition;
use crate::formats::speckit::features::{Feature, Part, SPEC, TASKS};
use crate::formats::speckit::ids::{LocalId, Series, Written};
use crate::formats::speckit::tasks::{self, Tasks};
use crate::model::Location;
use crate::model::finding::{BlindSpot, Fault, RuleInfo, Severity};
use crate::rules::{self, Outcome, dependencies};
use crate::syntax::{Checkbox, Document, Piece, Role, Span, wording};

pub const UNKNOWN_REFERENCE: Rule =
    Rule { info: shared::UNKNOWN_REFERENCE, needs: &[], check: unknown_reference };

fn unknown_reference(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    each_feature(board, out, |feature, out| {
        for name in [SPEC, TASKS] {
            out.pass_over(&board.snapshot, &board.snapshot.named(feature.folder(), name));
        }
        out.faults.extend(feature.tasks.as_ref().and_then(|tasks| endless_range(feature, tasks)));
        match (&feature.spec, &feature.tasks) {
            (Some(spec), Some(tasks)) => {
                unknown_stories(feature, spec, tasks, out);
                unknown_requirements(feature, spec, tasks, out);
            }
            (None, Some(tasks)) => out.blind_spots.push(BlindSpot::File(tasks.path.clone())),
            _ => {}
        }
    });
}

/// A range that starts among the tasks and ends beyond the last of them.
fn endless_range(feature: &Feature, file: &Part<Tasks>) -> Option<Fault> {
    let entries = &file.content.entries;
    let last = entries.iter().max_by_key(|entry| entry.written.id.number)?;
    let highest = last.written.id.number;
    if file.content.unread.is_some() || last.written.is_dotted() {
        return None;
    }
    // `missing-dependency` has those that a task waits for.
    let is_dependency =
        |end: &Written| file.content.dependencies.iter().any(|one| one.target.span == end.span);
    let lines = file.document.prose().filter(|line| !tasks::names_feature(line.text));
    let mut runs = lines.flat_map(|line| tasks::runs_in(line.piece()));
    let (first, end) = runs.find_map(|run| {
        let end =
            run.last.filter(|end| run.first.id.number <= highest && end.id.number > highest)?;
        (!is_dependency(&end) && !in_other_forms(file).contains(&end.id))
            .then_some((run.first, end))
    })?;
    let range = &file.document.source()[first.span.start..end.span.end];
    let message =
        format!("{} ends nowhere: the last task is {}", quote(range), file.spelling(&last.written));
    let is_finished = entries.iter().all(Definition::is_done);
    Some(
        feature
            .fault(None, "range", file.location(&end), message)
            .at_most(is_finished.then_some(Severity::Note)),
    )
}

fn fault(
    feature: &Feature,
    tasks: &Part<Tasks>,
    entry: &Definition,
    span: Span,
    what: &str,
) -> Fault {
    let message = format!("{} cites {what}, which {SPEC} lacks", tasks.spelling(&entry.written));
    let location = Location::span(&tasks.path, &tasks.document, &span);
    feature
        .fault(Some(&entry.written.id), what, location, message)
        .at_most(entry.is_done().then_some(Severity::Note))
}

/// The numbers of the spec's stories, or an empty set if their form is not known.
fn stories(spec: &Document) -> HashSet<u32> {
    static STORY: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i-u)\b(?:(?:user )?story|US)(?:[ #-]|(?u:\xA0)){0,2}([0-9]+)"));
    let (mut stories, mut is_english, mut headings) = (HashSet::new(), false, Vec::new());
    for line in spec.prose() {
        let is_title = line.heading().is_some()
            || line.is_in_table()
            || line.text.starts_with('*')
            || line.text.starts_with("- **");
        if !is_title || line.text.starts_with("- **FR") || line.text.starts_with("- **SC") {
            continue;
        }
        if let Some(found) = STORY.captures(line.text) {
            // A spec in another language may mention `US1` in passing.
            let opens = !line.text[..found.get_match().start()].contains(char::is_alphabetic);
            is_english |= opens || (line.heading().is_some() && found[0].contains("Story"));
            stories.extend(found[1].parse::<u32>());
        }
        headings.extend(line.heading().and_then(|(_, title)| numbered(title.text)));
    }
    // In any language, the template's first story has a label, a 1 and a priority.
    let label = headings.iter().find(|(_, number, rest)| {
        *number == 1 && ["P1", "P2", "P3"].iter().any(|rank| rest.contains(rank))
    });
    let Some((label, ..)) = label else {
        return if is_english { stories } else { HashSet::new() };
    };
    stories.extend(headings.iter().filter(|(own, ..)| own == label).map(|(_, number, _)| number));
    stories
}

/// The words before a title's first number, the number, and the rest.
fn numbered(title: &str) -> Option<(&str, u32, &str)> {
    let (label, rest) = title.split_at(title.find(|c: char| c.is_ascii_digit())?);
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let label = label.trim_matches(|c: char| !c.is_alphabetic());
    (!label.is_empty() && !wording::is_in("phase step milestone", label)).then_some((
        label,
        rest[..rest.len() - after.len()].parse().ok()?,
        after,
    ))
}

/// The stories in the labels that open a task: `[P] [US1]`, `[US-2]` or `[US1, US2]`.
fn labels(mut text: Piece<'_>) -> Vec<(u32, Span)> {
    let mut found = Vec::new();
    while let Some((mut label, rest)) = text
        .skip_while(|c| " *`".contains(c) || !(c.is_ascii() || c.is_alphanumeric()))
        .strip("[")
        .and_then(|rest| rest.split_once(']'))
    {
        while let Some(number) = label.strip("US").map(|rest| rest.skip(&['-', ' '])) {
            let digits = number.text.bytes().take_while(u8::is_ascii_digit).count();
            found.extend(
                number.text[..digits]
                    .parse()
                    .ok()
                    .map(|story| (story, label.start..number.start + digits)),
            );
            label = number.suffix(&number.text[digits..]).skip(&[',', '/', '+', '-', ' ']);
        }
        text = rest;
    }
    found
}

fn unknown_stories(
    feature: &Feature,
    spec: &Part<Vec<Definition>>,
    tasks: &Part<Tasks>,
    out: &mut Outcome,
) {
    let known = stories(&spec.document);
    for entry in tasks.content.entries.iter().filter(|entry| entry.counts()) {
        for (story, span) in labels(tasks.document.piece(&entry.text)) {
            if known.is_empty() {
                return out.skip(format!("{} has no heading such as `User Story 1`", spec.path));
            }
            // US0 is a usual label for groundwork.
            if !known.contains(&story) && story > 0 {
                out.add(fault(feature, tasks, entry, span, &format!("user story {story}")));
            }
        }
    }
}

fn unknown_requirements(
    feature: &Feature,
    spec: &Part<Vec<Definition>>,
    tasks: &Part<Tasks>,
    out: &mut Outcome,
) {
    let defined: HashSet<_> = spec.content.iter().map(|entry| &entry.written.id).collect();
    // It may be defined in a table, a heading or some other form.
    let mentioned = LazyCell::new(|| {
        let all = spec.document.prose().flat_map(|line| Written::all_in(line.piece()));
        all.map(|written| written.id.base()).collect::<HashSet<LocalId>>()
    });
    for entry in tasks.content.entries.iter().filter(|entry| entry.counts()) {
        let text = tasks.document.piece(&entry.text);
        let mut seen = HashSet::new();
        for cited in Written::all_in(text).filter(|one| one.id.series != Series::Task) {
            if defined.contains(&cited.id)
                || mentioned.contains(&cited.id.base())
                || !seen.insert(cited.id.clone())
            {
                continue;
            }
            if mentioned.iter().all(|id| id.series != cited.id.series) {
                out.skip(format!(
                    "{} defines nothing in the form of {}",
                    spec.path,
                    &tasks.spelling(&cited)[..2]
                ));
            } else if tasks.document.places().is_plain(cited.span.start)
                && !names_other_feature(feature, text.text)
            {
                out.add(fault(feature, tasks, entry, cited.span.clone(), tasks.spelling(&cited)));
            }
        }
    }
}

fn names_other_feature(feature: &Feature, text: &str) -> bool {
    tasks::names_feature(&text.replace(feature.folder().file_name(), ""))
}

/// Dependencies are read from prose, so their faults are no errors.
pub const MISSING_DEPENDENCY: Rule = Rule {
    info: RuleInfo { severity: Severity::Warning, ..dependencies::MISSING_DEPENDENCY.info },
    needs: &[],
    check: missing_dependency,
};

pub const DEPENDENCY_CYCLE: rules::Rule = rules::Rule {
    info: RuleInfo { severity: Severity::Warning, ..dependencies::DEPENDENCY_CYCLE.info },
    ..dependencies::DEPENDENCY_CYCLE
};

fn missing_dependency(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    each_feature(board, out, |feature, out| {
        out.pass_over(&board.snapshot, &board.snapshot.named(feature.folder(), TASKS));
        let Some(file) =
            feature.tasks.as_ref().filter(|file| !file.content.dependencies.is_empty())
        else {
            return;
        };
        let Tasks { entries, dependencies, .. } = &file.content;
        if entries.is_empty() {
            return out.skip(format!("the tasks in {} have no ids such as T001", file.path));
        }
        let mut known: HashSet<_> = entries.iter().map(|entry| entry.written.id.clone()).collect();
        if dependencies.iter().all(|one| known.contains(&one.target.id)) {
            return;
        }
        // T010 may have been split into T010a and T010b.
        known.extend(entries.iter().map(|entry| entry.written.id.base()));
        known.extend(in_other_forms(file));
        let done: HashSet<_> =
            entries.iter().filter(|entry| entry.is_done()).map(|entry| &entry.written.id).collect();
        let mut seen = HashSet::new();
        for one in dependencies.iter().filter(|one| {
            !known.contains(&one.target.id)
                && (one.target.id.suffix.len() < 4 || !known.contains(&one.target.id.base()))
                && seen.insert((&one.waiting, &one.target.id))
        }) {
            let waiting = one.waiting.as_ref();
            let subject = waiting.map_or_else(|| feature.subject(), |id| feature.subject_of(id));
            let message =
                format!("{subject} depends on {}, which {TASKS} lacks", file.spelling(&one.target));
            let fault = feature.fault(
                waiting,
                &one.target.id.to_string(),
                file.location(&one.target),
                message,
            );
            out.add(fault.at_most(waiting.filter(|id| done.contains(id)).map(|_| Severity::Note)));
        }
    });
}

/// The tasks that open a heading, a row or a box for several.
fn in_other_forms(file: &Part<Tasks>) -> Vec<LocalId> {
    let mut ids = Vec::new();
    for line in file.document.prose() {
        let text = line.piece().skip(&[' ', '#', '|', '-', '*', '[', ']', 'x', 'X', '~', '`']);
        if line.text.contains("epend")
            || matches!(line.role, Role::Wrapped)
            || Written::opening(text).is_none()
        {
            continue;
        }
        let is_box = Checkbox::of(line).is_some();
        let opening = Written::all_in(text)
            .take(if is_box && file.content.entry_at(text.start).is_none() { 2 } else { 1 });
        match &Vec::from_iter(opening)[..] {
            [first, last] => {
                let numbers = (first.id.number..=last.id.number).take(1_000);
                ids.extend(numbers.map(|number| LocalId { number, ..first.id.base() }));
            }
            [only] if is_box || line.list_item().is_none() || line.text.contains("~~") => {
                ids.push(only.id.clone())
            }
            _ => {}
        }
    }
    ids
}
