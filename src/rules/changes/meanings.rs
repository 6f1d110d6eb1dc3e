//! References that a change left as they were, while their ids came to mean something else.

use std::collections::{BTreeMap, HashMap, HashSet};

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::{entries_in, steps};
use crate::base::path::RepoPath;
use crate::base::words::{fold, quote, some};
use crate::model::Location;
use crate::model::change::{Step, Version};
use crate::model::edit::Edit;
use crate::model::entry::{self, Entry, REQUIREMENT};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::{Context, Outcome, Rule};
use crate::syntax::{Document, Line, Place, Span, Splice};

pub const CHANGED_MEANING: Rule = Rule {
    info: RuleInfo {
        name: "changed-meaning",
        check: "L2-B",
        level: 2,
        severity: Severity::Warning,
        summary: "An id has come to mean something else, and older lines still cite it",
        explanation: "A requirement was renumbered, rewritten or removed, or a task's id went to another task. \
            The citations still look right, so agents build or wait for the wrong thing. Only lines that are unchanged since \
            then count.\n\n\
            Where a requirement's text moved unchanged to another id, the fix makes its citations follow. One that was rewritten or \
            removed is a note, and only for the change that does it.",
        example: "-- **FR-002**: The lamp goes out at dawn\n+- **FR-003**: The lamp goes out at dawn\n(and T004 still cites FR-002)",
        repair: Some(Repair {
            proof: Proof::History,
            subject: "Make citations follow their requirements",
        }),
    },
    needs: &[],
    check: changed_meaning,
};

fn changed_meaning(context @ &Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let steps = steps(context, out);
    let steps: Vec<_> = steps.into_iter().filter(|step| !step.is_merge()).collect();
    for step in &steps {
        if step
            .files
            .iter()
            .any(|file| file.was_there && file.is_there && board.defines_requirements(&file.path))
        {
            requirements(context, step, out);
        }
    }
    reused_ids(context, &steps, out);
}

struct Citation<'a> {
    path: &'a RepoPath,
    document: &'a Document,
    span: Span,
    requirement: &'a Entry,
    /// Whether it opens or ends a range, which another number would change as a whole.
    is_in_range: bool,
}

fn requirements(context @ &Context { board, .. }: &Context<'_>, step: &Step, out: &mut Outcome) {
    let [mut old, new] =
        [Version::Before, Version::After].map(|version| entries_in(context, step, version));
    old.retain(|entry| entry.kind == REQUIREMENT && !board.has_archived(entry));
    let (mut moved, mut altered) =
        (BTreeMap::<_, HashMap<_, _>>::new(), BTreeMap::<_, HashMap<_, _>>::new());
    for (entry, next) in old.iter().zip(entry::successors(&old, &new)) {
        match next.map(|n| &new[n]) {
            // It may have moved again since.
            Some(next)
                if next.id != entry.id
                    && board
                        .snapshot
                        .document(&next.path)
                        .is_some_and(|now| now.source().contains(next.text())) =>
            {
                moved.entry(&entry.path).or_default().insert(&*entry.name, (entry, Some(next)));
            }
            Some(next) if next.id != entry.id || entry.is_like(next) => {}
            next if step.is_examined => {
                altered.entry(&entry.path).or_default().insert(&*entry.name, (entry, next));
            }
            _ => {}
        }
    }
    for (is_moved, by_file) in [(true, moved), (false, altered)] {
        for (file, changed) in by_file {
            let citations = citations(context, step, file, &changed);
            let Some((first, others)) = citations.split_first() else { continue };
            let mut seen = HashSet::new();
            let cited = citations
                .iter()
                .map(|one| &*one.requirement.name)
                .filter(|name| seen.insert(*name));
            let what = some(cited.map(|name| match changed[name].1 {
                Some(next) if is_moved => format!("renumbered {name} to {}", next.name),
                Some(_) => format!("rewrote {name}"),
                None => format!("removed {name}"),
            }));
            let place = |one: &Citation<'_>| Location::span(one.path, one.document, &one.span);
            let places = some(citations.iter().map(|one| {
                format!("{}:{}", one.path.file_name(), one.document.line_at(one.span.start))
            }));
            let fault = Fault::new(
                place(first),
                format!("{} {what}; the old meaning is cited at {places}", step.name()),
            );
            let fault = fault
                .aspect(format!("{} {} {is_moved}", step.name(), first.requirement.scope_key()))
                .related(others.iter().map(place));
            if !is_moved {
                out.add(fault.at_most(Severity::Note));
                continue;
            }
            let mut splices = BTreeMap::<_, (_, Vec<_>)>::new();
            for one in &citations {
                let new = changed[&*one.requirement.name].1.map_or("", |next| &next.name);
                splices
                    .entry(one.path)
                    .or_insert((one.document, Vec::new()))
                    .1
                    .push(Splice::replace(one.span.clone(), new));
            }
            let edits = match citations.iter().find(|one| one.is_in_range) {
                Some(one) => Err(format!("{} has a range; correct that by hand first", place(one))),
                None => splices
                    .into_iter()
                    .map(|(path, (document, splices))| Edit::rewrite(path, document, splices))
                    .collect(),
            };
            out.add(fault.fix(Proof::History, edits));
        }
    }
}

/// The places that write one of these requirements, on lines that are as they were before the step.
fn citations<'a>(
    &Context { board, env }: &Context<'a>,
    step: &Step,
    definitions: &RepoPath,
    changed: &HashMap<&str, (&'a Entry, Option<&Entry>)>,
) -> Vec<Citation<'a>> {
    let folder = changed
        .values()
        .find_map(|(entry, _)| entry.scope.as_ref())
        .map_or(&board.id.folder, |scope| &scope.folder);
    let mut citations = Vec::new();
    for (path, file) in board.snapshot.below(folder).filter(|(path, _)| {
        board.is_examined(path)
            && board.objection(path).is_none()
            && board.sealed_by(path).is_none()
    }) {
        let Some(document) =
            file.document().filter(|text| changed.keys().any(|name| text.source().contains(name)))
        else {
            continue;
        };
        let Some(before) = env.changes.before(step, path) else { continue };
        // A box may have been ticked since.
        let plain = |line: &str| fold(&line.replace("[x]", "").replace("[X]", ""));
        let [old, new] = [&*before, document]
            .map(|text| Vec::from_iter(text.lines().map(|line| plain(line.text))));
        let diff = capture_diff_slices(Algorithm::Myers, &old, &new);
        let kept = diff.iter().filter(|op| op.tag() == DiffTag::Equal);
        let kept: HashSet<_> = kept.flat_map(DiffOp::new_range).collect();
        let cites = |line, name| cited_on(document, line, name, path == definitions);
        // Whoever wrote a new id here has seen to this file, and its other lines may mean the new numbers.
        let new_names =
            || changed.values().filter_map(|(old, new)| new.filter(|new| new.id != old.id));
        let mut written = document.lines().enumerate().filter(|(n, _)| !kept.contains(n));
        if written.any(|(_, line)| new_names().any(|new| !cites(line, &new.name).is_empty())) {
            continue;
        }
        for (_, line) in document.lines().enumerate().filter(|(n, _)| kept.contains(n)) {
            for (name, (requirement, _)) in changed {
                for span in cites(line, name) {
                    let (head, rest) =
                        (&document.source()[..span.start], &document.source()[span.end..]);
                    let is_in_range = head.ends_with(['-', '–', '.'])
                        || rest.starts_with(['-', '–'])
                        || rest.starts_with("..");
                    citations.push(Citation { path, document, span, requirement, is_in_range });
                }
            }
        }
    }
    citations.sort_by_key(|one| (one.path, one.span.start));
    citations
}

/// Where the line has the name as a word, outside code, and not as the head of its definition.
fn cited_on(document: &Document, line: Line<'_>, name: &str, may_define: bool) -> Vec<Span> {
    let mut spans = Vec::new();
    for (at, _) in line.text.match_indices(name) {
        let (head, rest) = (&line.text[..at], &line.text[at + name.len()..]);
        let is_whole =
            !head.ends_with(char::is_alphanumeric) && !rest.starts_with(char::is_alphanumeric);
        let follows_text = head
            .trim_end_matches(['*', ' '])
            .ends_with(|c: char| c.is_alphanumeric() || c == '(' || c == ',');
        let defines_it = may_define && !line.is_in_table() && !follows_text;
        let is_text =
            !matches!(document.place_at(line.start + at), Place::CodeBlock | Place::Comment);
        if is_whole && is_text && !defines_it {
            spans.push(line.start + at..line.start + at + name.len());
        }
    }
    spans
}

/// An open task's dependency, which is older than the task that now has that id.
fn reused_ids(&Context { board, env }: &Context<'_>, steps: &[&Step], out: &mut Outcome) {
    let Some((tasks, history)) = board.collections.first().zip(env.file_history) else { return };
    let Some(numbering) = board.numbering(tasks.kind) else { return };
    let mut added = HashMap::new();
    for (n, step) in steps.iter().enumerate() {
        added.extend(step.files.iter().filter(|file| !file.was_there).map(|file| (&file.path, n)));
    }
    let gone_in = |step: &&Step| {
        let files = step.files.iter().filter(|file| !file.is_there);
        files.filter_map(|file| Some(numbering.name_parts(file.path.as_str())?.id)).collect()
    };
    let gone: Vec<HashSet<_>> = steps.iter().map(gone_in).collect();
    let archived: HashSet<_> = tasks.archived_ids().collect();
    for item in tasks.items.iter().filter(|item| item.is_open()) {
        for reference in &item.depends_on {
            let id = board.resolve(reference.kind, &reference.id);
            let Some(target) = tasks.group(&id).and_then(|group| group.sole_item()) else {
                continue;
            };
            let Some(&n) = added.get(&target.path).filter(|n| added.get(&item.path) < Some(*n))
            else {
                continue;
            };
            let slug = |path: &str| {
                numbering
                    .name_parts(path)
                    .filter(|parts| parts.id == id)
                    .map(|parts| fold(parts.slug))
            };
            let was_cited = || {
                env.changes
                    .before(steps[n], &item.path)
                    .is_some_and(|old| numbering.ids_under(&old, reference.label).contains(&id))
            };
            // A task that was retitled or filed elsewhere is the same task.
            if gone[n].contains(&id) || archived.contains(&id) || !was_cited() {
                continue;
            }
            let changes = history.log().map(|log| log.files.changes()).unwrap_or_default();
            let mut holders =
                changes.iter().filter_map(|change| change.old.as_ref()).map(|old| &*old.path);
            let own = history
                .log()
                .map(|log| log.files.names(target.path.as_str(), |_| true))
                .unwrap_or_default();
            if let Some(earlier) = holders.rfind(|path| {
                !own.contains(path)
                    && slug(path).is_some_and(|other| Some(other) != slug(target.path.as_str()))
            }) {
                let earlier = quote(earlier.rsplit('/').next().unwrap_or(earlier));
                let message = format!(
                    "{} depends on {}, which was {earlier} until {} gave that id to {}",
                    item.subject(),
                    target.subject(),
                    steps[n].name(),
                    target.shown()
                );
                out.add(
                    Fault::new(item.location_of(reference), message)
                        .about(item.subject())
                        .aspect(id.as_str())
                        .related([target.id_location()]),
                );
            }
        }
    }
}
