//! Features that share a number, and tasks or requirements of one feature that share an id.

use std::collections::{BTreeMap, HashMap};

use super::{Context, Rule, each_feature};
use crate::base::words::words;
use crate::base::words::{list, quote};
use crate::formats::speckit::board::Board;
use crate::formats::speckit::entries::{Definition, Role};
use crate::formats::speckit::features::{Feature, Part, SPEC, TASKS};
use crate::formats::speckit::ids::{LocalId, Series, Written};
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Severity};
use crate::model::proof::Proof;
use crate::model::renumbering::{FileLine, Renumbered};
use crate::rules::{self, Outcome, ids};
use crate::syntax::{Checkbox, Splice, markdown};

pub const DUPLICATE_ID: Rule =
    Rule { info: ids::DUPLICATE_ID.info, needs: ids::DUPLICATE_ID.needs, check: duplicate_id };

fn duplicate_id(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    ids::duplicates_in(&rules::Context { board, env }, board.feature_items(), out);
    each_feature(board, out, |feature, out| {
        for name in [SPEC, TASKS] {
            out.pass_over(&board.snapshot, &board.snapshot.named(feature.folder(), name));
        }
        if let Some(spec) = &feature.spec {
            in_list(board, feature, (spec, &spec.content), out);
        }
        if let Some(tasks) = &feature.tasks {
            let entries = &tasks.content.entries;
            if entries.is_empty() && tasks.document.prose().any(|line| Checkbox::of(line).is_some())
            {
                out.skip(format!("the tasks in {} have no ids such as T001", tasks.path));
            }
            if let Some(line) = tasks.content.unread {
                out.skip(format!("the task at {}:{line} is no item of a checklist", tasks.path));
            }
            in_list(board, feature, (tasks, entries), out);
        }
    });
}

#[derive(Default)]
struct Citations {
    /// Every line of the feature that writes each id.
    lines: HashMap<LocalId, Vec<FileLine>>,
    highest: HashMap<Series, u32>,
}

fn in_list<T>(
    board: &Board,
    feature: &Feature,
    (file, entries): (&Part<T>, &[Definition]),
    out: &mut Outcome,
) {
    let mut clashes = BTreeMap::<usize, Vec<&Definition>>::new();
    for entry in entries {
        match entry.role {
            Role::Clashes(first) => clashes.entry(first).or_default().push(entry),
            Role::Twin(first) => out.add(twin(feature, file, [&entries[first], entry])),
            Role::Unclear => out.skip(format!(
                "{}:{} may repeat {}, or define it again",
                file.path,
                entry.line,
                file.spelling(&entry.written)
            )),
            Role::Defines | Role::Repeats => {}
        }
    }
    if clashes.is_empty() {
        return;
    }
    let mut citations = citations(board, feature);
    for (first, later) in clashes {
        let (first, source) = (&entries[first], file.document.source());
        let holders = || [first].into_iter().chain(later.iter().copied());
        let titles = list(holders().map(|entry| quote(entry.title(source))));
        let message = format!(
            "{} is defined {} times: {titles}",
            file.spelling(&first.written),
            later.len() + 1
        );
        let mut fault = feature.fault(Some(&first.written.id), "", file.definition(first), message);
        fault.parts = (0..later.len()).map(|n| format!("{} {n}", fault.parts[0])).collect();
        fault.max_severity = holders().all(Definition::is_done).then_some(Severity::Note);
        fault.related.extend(later.iter().map(|entry| file.definition(entry)));
        let edits = renumber(feature, file, (first, &later), &mut citations, &mut fault);
        out.add(fault.fix(Proof::History, edits));
    }
}

/// The open line is the stale one, or else the later.
fn twin<T>(feature: &Feature, file: &Part<T>, [first, later]: [&Definition; 2]) -> Fault {
    let is_same = first.is_done() == later.is_done();
    let (done, open) = if first.is_done() || is_same { (first, later) } else { (later, first) };
    let id = file.spelling(&open.written);
    let message = match is_same {
        true => format!("{id} stands twice, on lines {} and {}", done.line, open.line),
        false => format!(
            "{id} is ticked on line {}, and its copy on line {} is still open",
            done.line, open.line
        ),
    };
    let mut fault = feature.fault(Some(&open.written.id), "twin", file.definition(open), message);
    if is_same {
        fault.max_severity = Some(if done.is_done() { Severity::Note } else { Severity::Warning });
    }
    let lines = markdown::lines(file.document.source(), 0).skip(open.line - 1);
    let lines: Vec<_> =
        lines.take_while(|line| line.number == open.line || line.start < open.text.end).collect();
    fault.advice.push("This goes:".into());
    fault.advice.extend(lines.iter().map(|line| format!("  {}", line.text)));
    let removals = lines.iter().map(|line| Splice::replace(line.start..line.next, "")).collect();
    let edit = Edit::splice(&file.path, &file.document, removals);
    fault.related([file.definition(done)]).fix(Proof::Copy, edit.map(|edit| vec![edit]))
}

fn citations(board: &Board, feature: &Feature) -> Citations {
    let mut citations = Citations::default();
    for (path, file) in
        board.snapshot.below(feature.folder()).filter(|(path, _)| path.has_extension("md"))
    {
        for line in file.document().into_iter().flat_map(|text| markdown::lines(text.source(), 0)) {
            for written in Written::all_in(line.piece()) {
                // `T005-based` cites T005.
                let id = if written.id.suffix.len() > 4 { written.id.base() } else { written.id };
                let highest = citations.highest.entry(id.series).or_default();
                *highest = id.number.max(*highest);
                citations
                    .lines
                    .entry(id)
                    .or_default()
                    .push(FileLine { path: path.clone(), line: line.number });
            }
        }
    }
    citations
}

/// Gives each later holder a number above all that the feature mentions.
fn renumber<T>(
    feature: &Feature,
    file: &Part<T>,
    (first, later): (&Definition, &[&Definition]),
    citations: &mut Citations,
    fault: &mut Fault,
) -> Result<Vec<Edit>, Withheld> {
    let (old, source) = (&first.written.id, file.document.source());
    let said = |entry: &Definition| words(&source[entry.text.clone()]);
    if let Some(copy) = later.iter().find(|entry| said(entry) == said(first)) {
        return Err(format!("line {} says the same, so delete it", copy.line));
    }
    if first.written.is_dotted() {
        return Err(
            "its number gives its place in the list, so number the later ones by hand".into()
        );
    }
    let mut mentions = citations.lines.get(old).cloned().unwrap_or_default();
    mentions.dedup();
    mentions.retain(|place| {
        place.path != file.path || [first].iter().chain(later).all(|entry| entry.line != place.line)
    });
    let highest = citations.highest.get(&old.series).copied().unwrap_or_default();
    let (mut splices, mut renumbered, mut moves) = (Vec::new(), Vec::new(), Vec::new());
    for (entry, step) in later.iter().zip(1..) {
        let Written { span, digits, .. } = &entry.written;
        let new = LocalId {
            number: highest.checked_add(step).ok_or("no higher id is left")?,
            ..old.base()
        };
        let spelled = format!(
            "{}{:0>width$}",
            &source[span.start..digits.start],
            new.number,
            width = digits.len()
        );
        if let Some(line) = unclear_dependency(feature, old, entry) {
            return Err(format!(
                "line {line} may wait for either; give the one on line {} a new id, such as {spelled}, and correct that line",
                entry.line
            ));
        }
        moves.push(format!(
            "{} → {spelled} for {}",
            file.spelling(&entry.written),
            quote(entry.title(source))
        ));
        splices.push(Splice::replace(span.clone(), spelled));
        let [old_id, new_id] = [old, &new].map(|id| feature.subject_of(id));
        renumbered.push(Renumbered {
            kind: old_id.kind.into(),
            old_id: old_id.id,
            new_id: new_id.id,
            old_path: file.path.clone(),
            new_path: file.path.clone(),
            mentions: mentions.clone(),
        });
        citations.highest.insert(new.series, new.number);
    }
    let edit = Edit::splice(&file.path, &file.document, splices)?;
    fault.message =
        format!("{}; {} keeps the id, as it comes first", list(moves), quote(first.title(source)));
    if !mentions.is_empty() {
        fault.advice.push(format!(
            "These may mean either, and will still say {}:",
            file.spelling(&first.written)
        ));
        fault.advice.extend(mentions.iter().map(|place| format!("  {place}")));
    }
    fault.renumbered = renumbered;
    Ok(vec![edit])
}

/// A task waits for one above it, so only a line below the later holder can mean that.
fn unclear_dependency(feature: &Feature, id: &LocalId, later: &Definition) -> Option<usize> {
    let tasks = &feature.tasks.as_ref().filter(|_| id.series == Series::Task)?.content;
    let mut below = tasks.dependencies.iter().filter(|one| one.target.span.start > later.text.end);
    let unclear = below.find(|one| {
        let is_in_range =
            one.range_start.is_some_and(|start| (start..one.target.id.number).contains(&id.number));
        let is_about_it =
            one.waiting.as_ref() == Some(id) && tasks.entry_at(one.target.span.start).is_none();
        one.target.id == *id || is_in_range || is_about_it
    });
    unclear.map(|one| one.line)
}
